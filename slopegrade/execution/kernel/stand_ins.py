"""Modules that notebooks import, but that have nothing to do during grading."""

import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from typing import Any, Self


def ignore(*_: object, **__: object) -> None:
    """Stands in for what has no place in grading."""


class ProgressBar:
    """tqdm's bar, without the bar. Colab has tqdm, so students use it without knowing that it is a package."""

    def __init__(self, iterable: Iterable[Any] = (), *_: object, **__: object) -> None:
        self._iterable = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self._iterable)

    def __enter__(self) -> Self:
        return self

    __exit__ = update = close = refresh = set_description = set_postfix = set_postfix_str = write = ignore


def install() -> None:
    _provide("selfcheck", check=ignore)
    if find_spec("tqdm") is None:
        bars = {"tqdm": ProgressBar, "trange": lambda *bounds, **_: ProgressBar(range(*bounds))}
        styles = {style: _provide(f"tqdm.{style}", **bars) for style in ("auto", "notebook")}
        _provide("tqdm", tqdm_notebook=ProgressBar, **bars, **styles)


def _provide(name: str, **members: object) -> object:
    module = sys.modules[name] = module_from_spec(ModuleSpec(name, None, is_package=True))
    vars(module).update(members)
    return module
