"""The outcome of grading one notebook. Every report is rendered from a `Result`."""

from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

Outcome = Literal["passed", "failed", "blocked", "error"]
Status = Literal["graded", "unreadable", "grader_error"]

WITHHELD = "The grader failed, so there is no score yet. This is not your fault: please tell the course staff."


class Rate(Struct, frozen=True, kw_only=True):
    """A fitted log-log slope, with the points behind it."""

    label: str
    variable: str
    ns: list[float]
    errors: list[float]
    slope: float
    intercept: float  # of log(error) on log(n), in natural logarithms
    standard_error: float
    expected: float
    tolerance: float
    replicates: int
    first_slope: float  # before any doubling: unbiased by the stopping rule, so margins are measured on it
    first_replicates: int
    passed: bool


class Statistic(Struct, frozen=True, kw_only=True):
    """A random quantity and the interval that it had to fall in. An open end is None."""

    label: str
    value: float
    low: float | None
    high: float | None
    passed: bool


class Check(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    question: str
    hidden: bool
    functions: list[str]
    outcome: Outcome
    score: float
    max_score: float
    message: str = ""  # may quote the student's code and the check's inputs
    hint: str = ""  # the author's words
    diagnosis: str = ""  # the author's words
    rates: list[Rate] = []
    statistics: list[Statistic] = []


class WrittenAnswer(Struct, frozen=True, kw_only=True):
    """An answer for a person to mark. Its points are outside `Result.score`."""

    number: str
    question: str
    max_score: float
    answer: str


class Result(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    assignment: str | None
    title: str = ""
    status: Status
    score: float | None = None
    max_score: float | None = None
    public_only: bool = False
    has_work: bool = True
    checks: list[Check] = []
    notes: list[str] = []
    written: list[WrittenAnswer] = []
    fault: str = ""  # for staff: why the grader failed

    @classmethod
    def unreadable(cls, reason: str, assignment: str | None = None) -> "Result":
        return cls(assignment=assignment, status="unreadable", notes=[reason])

    @classmethod
    def withheld(cls, fault: str, assignment: str | None = None) -> "Result":
        return cls(assignment=assignment, status="grader_error", notes=[WITHHELD], fault=fault)

    @classmethod
    def from_json(cls, data: bytes) -> "Result":
        return msgspec.json.decode(data, type=cls)

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"

    @property
    def exit_code(self) -> int:
        if self.status == "graded":
            return 0 if self.score == self.max_score else 1
        return 2 if self.status == "unreadable" else 3

    def by_question(self) -> dict[str, list[Check]]:
        questions: dict[str, list[Check]] = {}
        for check in self.checks:
            questions.setdefault(check.question, []).append(check)
        return questions

    def for_student(self) -> "Result":
        """Without anything that could carry a hidden input or the graders' code. Every student's report starts here."""
        checks = [
            replace(check, message="", rates=[], statistics=[]) if check.hidden or check.outcome == "error" else check
            for check in self.checks
        ]
        return replace(self, checks=checks, fault="")
