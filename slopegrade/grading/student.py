"""The way from a check to the student's code: pickling calls, and turning what goes wrong into feedback."""

import io
from collections import Counter
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from slopegrade.checks.forms import preview
from slopegrade.checks.mistakes import Mistake
from slopegrade.errors import BlockedError, GraderError, StudentError
from slopegrade.execution.connection import CallFailedError, StoppedError
from slopegrade.execution.protocol import BAD_REQUEST
from slopegrade.execution.requests import Call, NotebookFunctions, Request, notebook_function
from slopegrade.execution.session import Session
from slopegrade.grading.evidence import Evidence
from slopegrade.grading.explaining import Explainer
from slopegrade.grading.fixtures import Function, Namespace
from slopegrade.text import listed

# A function that passes a limit this often is not called again. Twice, because one input may just be too large.
STRIKES = 2
UNNAMED = "a function of yours"


class StudentAnswerer:
    def __init__(self, session: Session, explainer: Explainer, evidence: Evidence) -> None:
        self.evidence = evidence
        self.used: dict[str, None] = {}  # by the current check, in order
        self._session = session
        self._explainer = explainer
        self._strikes: Counter[frozenset[str]] = Counter()
        self._recent: list[tuple[str, list[Call], list[Any]]] = []

    def call(self, name: str, calls: list[Call]) -> list[Any]:
        pickled, passed_along = self._pickled(calls)
        answers = self._ask([name, *passed_along], Request(name, pickled), calls)
        self._recent = [*self._recent[-15:], (name, calls, answers)]
        if not passed_along:
            self.evidence.add(name, pickled, answers)
        return list(answers)

    def read(self, name: str) -> Any:
        return self._ask([name], Request(name, None), [])[0]

    def describe_call(self, value: object) -> str:
        """The call that returned this value, or else the latest ones."""
        for name, calls, answers in reversed(self._recent):
            for call, answer in zip(calls, answers, strict=True):
                if answer is value and value is not None:
                    return self._explainer.call(name, call)
        if not self._recent:
            return ""
        name, calls, answers = self._recent[-1]
        others = f" (the first of {len(calls):,} calls)" if len(calls) > 1 else ""
        return f"{self._explainer.call(name, calls[0])}, which returned {preview(answers[0])}{others}"

    def end_check(self) -> None:
        self.used, self._recent = {}, []
        self.evidence.end_check()
        self._session.end_check()

    def _ask(self, names: list[str], request: Request, calls: list[Call]) -> list[Any]:
        self.used.update(dict.fromkeys(name for name in names if name != UNNAMED))
        for culprits, strikes in self._strikes.items():
            if strikes >= STRIKES and culprits <= set(names):
                raise BlockedError(f"Not run, because {listed(sorted(culprits))} passed a limit in two earlier checks.")
        try:
            return self._session.call(cloudpickle.dumps(request), max(len(calls), 1))
        except CallFailedError as error:
            if error.failure.kind == BAD_REQUEST:
                raise GraderError(f"The kernel could not load a check's arguments: {error.failure.message}") from None
            call = calls[error.index] if 0 <= error.index < len(calls) else None
            raise StudentError(self._explainer.failure(names[0], call, error.failure)) from None
        except StoppedError as stop:
            self._strikes[frozenset(names)] += stop.passed_a_limit
            raise StudentError(self._explainer.stop(names[0], calls[0] if calls else None, str(stop))) from None

    def _pickled(self, calls: list[Call]) -> tuple[bytes, list[str]]:
        """The calls as bytes, and the student's functions among their arguments."""
        file = io.BytesIO()
        pickler = _OutgoingPickler(file, self)
        pickler.dump(calls)
        return file.getvalue(), list(pickler.student_functions)


class _OutgoingPickler(cloudpickle.Pickler):
    """Sends the student's functions by name, and refuses anything that would put a solution in the kernel."""

    def __init__(self, file: io.BytesIO, student: StudentAnswerer) -> None:
        super().__init__(file)
        self.student_functions: dict[str, None] = {}
        self._student = student

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray | np.dtype):  # most of what is sent
            return NotImplemented
        if isinstance(value, Function) and value.answerer is self._student:
            self.student_functions[value.label] = None
            return notebook_function, (value.label,)
        if isinstance(value, Namespace) and value._answerer is self._student:
            self.student_functions[UNNAMED] = None
            return NotebookFunctions, ()
        if isinstance(value, Function | Namespace | Mistake) or _is_from_the_reference(value):
            raise GraderError("A check passes part of the reference to the student's code, which could then read it.")
        return super().reducer_override(value)


def _is_from_the_reference(value: object) -> bool:
    if not isinstance(value, FunctionType | ModuleType | type):
        return False
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(module).partition(".")[0] == "reference"
