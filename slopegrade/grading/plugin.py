"""The pytest plugin: it supplies the fixtures, and records for each check what happened and whose fault it was."""

import hashlib
import re
import traceback
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

import msgspec
import numpy as np
import pytest

from slopegrade.checks.rates import observed
from slopegrade.errors import BlockedError, GraderError, SlopegradeError, StudentError
from slopegrade.grading.collecting import MARKERS, PlannedCheck, plan
from slopegrade.grading.fixtures import Namespace, Parts, ReferenceAnswerer
from slopegrade.grading.job import Job
from slopegrade.grading.oracle import Oracle
from slopegrade.grading.student import StudentAnswerer
from slopegrade.notebook.starter import Starter
from slopegrade.results import Outcome, Rate, Statistic
from slopegrade.text import listed

Progress = Callable[[str], None]


@dataclass
class Finding:
    """What the plugin adds to pytest's report of a check. It never says "passed": only the report itself can."""

    outcome: Outcome = "error"
    earned: float = 0.0
    message: str = ""
    diagnosis: str = ""
    functions: list[str] = field(default_factory=list)
    rates: list[Rate] = field(default_factory=list)
    statistics: list[Statistic] = field(default_factory=list)


@dataclass(frozen=True)
class Sitting:
    """A notebook that has been run, and waits for the checks."""

    job: Job
    seed: int | None
    student: StudentAnswerer
    oracle: Oracle
    progress: Progress
    notes: list[str]


class CheckPlugin:
    def __init__(self, starter: Starter) -> None:
        self.planned: dict[pytest.Item, PlannedCheck] = {}
        self._starter = starter

    def begin(self, sitting: Sitting, items: list[pytest.Item]) -> None:
        """Get ready to run these checks on one submission."""
        self._sitting = sitting
        self._student = sitting.student
        self._items = items
        self._unpassed = {self.planned[item].id: self.planned[item].title for item in items}

    @pytest.fixture
    def student(self) -> Namespace:
        return Namespace(self._student)

    @pytest.fixture
    def reference(self) -> Namespace:
        return Namespace(ReferenceAnswerer(self._sitting.oracle))

    @pytest.fixture
    def part(self) -> Parts:
        return self._parts

    @pytest.fixture
    def rng(self) -> np.random.Generator:
        seed = self._sitting.seed if self._check.hidden else self._sitting.job.public_seed
        if seed is None:
            raise GraderError("course.toml: `seed` is missing, and the hidden checks draw their inputs from it.")
        # Hashed, so that a generator handed to the student's code does not carry the seed itself.
        digest = hashlib.sha256(f"{seed} {self._check.id}".encode()).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def pytest_configure(self, config: pytest.Config) -> None:
        for marker in MARKERS:
            config.addinivalue_line("markers", marker)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self.planned = plan(items, self._starter)
        items[:] = self.planned

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._check = self.planned[item]
        self._parts = Parts(self._check.points, self._explain)
        self._finding = Finding()
        self._sitting.progress(f"Check {self._items.index(item) + 1} of {len(self._items)}: {self._check.title}")
        try:
            return (yield)
        finally:
            self._student.end_check()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        if unmet := [self._unpassed[needed] for needed in self._check.needs if needed in self._unpassed]:
            titles = listed(f"“{title.rstrip('.')}”" for title in unmet[:3])
            self._finding = Finding("blocked", message=f"Not run until these pass: {titles}.")
            pytest.skip(self._finding.message)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        with observed() as observations:
            try:
                yield
            except BaseException as error:
                self._record_failure(error)
                raise
            finally:
                self._finding.functions = list(self._student.used)
                self._finding.rates = [each for each in observations if isinstance(each, Rate)]
                self._finding.statistics = [each for each in observations if isinstance(each, Statistic)]
        if self._parts.messages:
            self._blame_student(self._check.points - self._parts.lost, self._parts.messages)
            pytest.fail(self._finding.message, pytrace=False)
        del self._unpassed[self._check.id]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, object, object]:
        if call.excinfo and call.when != "call" and self._finding.outcome != "blocked":
            self._record_failure(call.excinfo.value)  # in an author's own fixture
        return (yield)

    @pytest.hookimpl(optionalhook=True)
    def pytest_json_runtest_metadata(self, call: pytest.CallInfo[None]) -> dict[str, Any]:
        return {"finding": msgspec.to_builtins(self._finding)} if call.when == "teardown" else {}

    def _record_failure(self, error: BaseException) -> None:
        if isinstance(error, BlockedError):
            self._finding.outcome, self._finding.message = "blocked", str(error)
            self._finding.earned = self._parts.earned
        elif (message := self._explain(error)) is not None:
            self._blame_student(self._parts.earned, [*self._parts.messages, message])
        else:
            self._finding.outcome, self._finding.message = "error", _own_traceback(error)

    def _blame_student(self, earned: float, messages: list[str]) -> None:
        self._finding.diagnosis = self._student.evidence.diagnosis()
        self._finding.outcome, self._finding.earned = "failed", earned
        self._finding.message = "\n".join(dict.fromkeys(messages))

    def _explain(self, error: BaseException) -> str | None:
        """What to tell the student, or None if the error is not of their making."""
        if isinstance(error, StudentError):
            return str(error)
        if not self._student.used or isinstance(error, SlopegradeError | BlockedError | pytest.xfail.Exception):
            return None
        if isinstance(error, AssertionError | pytest.fail.Exception):
            message = str(error).strip() or f"This does not hold: {_statement(error)}"
        elif not isinstance(error, Exception) or not (message := self._student.evidence.malformed_answer()):
            return None
        call = self._student.describe_call(getattr(error, "value", None))
        return f"Called {call}\n{message}" if call else message


def _statement(error: BaseException) -> str:
    return (traceback.extract_tb(error.__traceback__)[-1].line or "the check").removeprefix("assert ")


def _own_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not re.search(r"[/\\](_pytest|pluggy)[/\\]", frame.filename)]
    return "".join(report.format()).strip()
