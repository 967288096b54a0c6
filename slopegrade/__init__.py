"""A notebook autograder. This namespace is what a course's checks import (see docs/authors.md)."""

import os
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from slopegrade.checks.compare import assert_close
    from slopegrade.checks.forms import as_array, as_number, as_parts
    from slopegrade.checks.mistakes import mistake
    from slopegrade.checks.rates import assert_between, assert_rate

__all__ = ["as_array", "as_number", "as_parts", "assert_between", "assert_close", "assert_rate", "mistake"]

_HOMES = {
    "as_array": "forms",
    "as_number": "forms",
    "as_parts": "forms",
    "assert_between": "rates",
    "assert_close": "compare",
    "assert_rate": "rates",
    "mistake": "mistakes",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a kernel can start before NumPy has been imported here.
    if name not in _HOMES:
        raise AttributeError(f"module 'slopegrade' has no attribute {name!r}")
    return getattr(import_module(f"slopegrade.checks.{_HOMES[name]}"), name)


def forget_script_folder(path: list[str]) -> None:
    """Take the running script's folder off the import path, where a student's `numpy.py` would replace NumPy."""
    if path and os.path.isfile(os.path.join(path[0], "grade.py")):  # noqa: PTH113, PTH118 (pathlib could be shadowed)
        del path[0]
