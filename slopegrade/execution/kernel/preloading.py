"""Importing slow, common libraries before a kernel starts.

This happens outside the sandbox, and lasts for later submissions, so only the modules listed here are ever loaded.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

_SUBMODULES = {
    "matplotlib": "pyplot",
    "numpy": "polynomial",
    "pandas": "",
    "scipy": "integrate interpolate linalg optimize spatial special stats",
    "seaborn": "",
    "sklearn": "datasets kernel_ridge linear_model metrics model_selection neighbors preprocessing svm",
    "statsmodels": "api",
}
_ALLOWED = {*_SUBMODULES, *(f"{package}.{name}" for package, names in _SUBMODULES.items() for name in names.split())}
_PLOTTING = {"matplotlib", "seaborn"}


def worth_preloading(modules: Iterable[str]) -> list[str]:
    prefixes = {".".join(module.split(".")[:depth]) for module in modules for depth in (1, 2)}
    return sorted(prefixes & _ALLOWED)


def preload(modules: list[str], font_cache: str) -> None:
    if _PLOTTING.intersection(modules):
        # Matplotlib would otherwise list the machine's fonts again in each new kernel.
        os.environ["MPLCONFIGDIR"] = font_cache
        modules = ["matplotlib.font_manager", *modules]
    if "matplotlib.pyplot" in modules:
        modules = [*modules, "matplotlib.backends.backend_agg"]
    for module in modules:
        with suppress(Exception):  # the student's own import will report it
            import_module(module)
    os.environ.pop("MPLCONFIGDIR", None)
