"""Calls on their way to the kernel. They are pickled, which is safe in this direction only."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Call = tuple[tuple[Any, ...], dict[str, Any]]

NEXT_CHECK = b""


class UndefinedError(Exception):
    """The notebook has no such name."""


class NotAFunctionError(Exception):
    """The name holds something else."""


@dataclass(frozen=True)
class Request:
    name: str
    calls: bytes | None  # a pickled list of calls, or None to read the name's value


def notebook_variable(name: str) -> Any:
    """Runs in the kernel, where the notebook is the main module."""
    try:
        return vars(sys.modules["__main__"])[name]
    except KeyError:
        raise UndefinedError(name) from None


def notebook_function(name: str) -> Callable[..., Any]:
    """What a student's function becomes when it is unpickled in the kernel."""
    function = notebook_variable(name)
    if not callable(function):
        raise NotAFunctionError(name, type(function).__name__)
    return function


class NotebookFunctions:
    """What the `student` fixture becomes in the kernel, when a lambda that uses it is sent there."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return notebook_function(name)


def bound(function: Callable[..., Any], *template: Any) -> Callable[..., Any]:
    """The function with some arguments fixed. Each `...` is a gap, and further arguments go at the end."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        rest = list(arguments)
        return function(*[rest.pop(0) if each is ... else each for each in template], *rest, **keywords)

    return call
