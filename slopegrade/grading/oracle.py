"""Where right and known-wrong answers come from: the course's own code, or a recording of it."""

import copy
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from slopegrade.checks.forms import Array
from slopegrade.checks.mistakes import Mistake
from slopegrade.course import Assignment
from slopegrade.errors import GraderError
from slopegrade.execution.requests import Call
from slopegrade.grading.modules import load_mistakes, load_reference
from slopegrade.grading.sketches import sketch


class Oracle(Protocol):
    @property
    def mistakes(self) -> list[Mistake]: ...

    def answer(self, name: str, call: Call | None) -> Any:
        """What the reference function returns, or with no call, the reference's variable."""

    def sketch_of(self, name: str, mistake: Mistake | None, call: Call) -> Array | None:
        """The sketch of a mistake's answer, or of the reference's. None if there is none."""


class LiveOracle:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._reference = load_reference(assignment)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return load_mistakes(self._assignment)

    def answer(self, name: str, call: Call | None) -> Any:
        try:
            value = getattr(self._reference, name)
            return copy.deepcopy(value) if call is None else _apply(value, call)
        except Exception as error:
            # Even a failed `assert` in the reference must not look like a failed check.
            raise GraderError(f"The reference's {name} failed: {error!r}") from error

    def sketch_of(self, name: str, mistake: Mistake | None, call: Call) -> Array | None:
        try:
            with np.errstate(all="ignore"):
                return sketch(_apply(mistake.code if mistake else getattr(self._reference, name), call))
        except Exception:
            return None


def _apply(function: Any, call: Call) -> Any:
    arguments, keywords = copy.deepcopy(call)
    return function(*arguments, **keywords)
