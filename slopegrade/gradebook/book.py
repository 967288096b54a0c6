"""The gradebook: every student's grades, each group's best, and the total."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import fsum

from slopegrade.course import Course
from slopegrade.gradebook.grades import Grade
from slopegrade.gradebook.sheets import to_csv
from slopegrade.gradebook.students import Student
from slopegrade.policy import Standing, standing
from slopegrade.text import counted

Cell = str | float | None


@dataclass(frozen=True)
class Concern:
    """Something that needs a person."""

    student: Student | None
    assignment: str | None
    text: str


@dataclass(frozen=True)
class Move:
    """A score, or else a status, that differs from when a run last finished."""

    student: Student
    assignment: str
    before: float | str
    after: float | str


@dataclass(frozen=True)
class Gradebook:
    course: Course
    grades: dict[Student, dict[str, Grade]]
    unused_marks: list[str]

    @cached_property
    def collected(self) -> list[str]:
        """The homeworks that anyone has handed in or has a grade for. Starters lying in repositories do not count."""
        found = [
            (name, grade.status == "zero" and grade.counted is not None and grade.counted.kind == "untouched")
            for row in self.grades.values()
            for name, grade in row.items()
            if grade.status != "missing"
        ]
        names = {name for name, is_starter in found if not is_starter} or {name for name, _ in found}
        return [name for name in self.course.assignments if name in names]

    @cached_property
    def maxima(self) -> dict[str, float]:
        """What each homework is out of, where any result tells."""
        return {name: grade.max_score for row in self.grades.values() for name, grade in row.items() if grade.max_score}

    @cached_property
    def groups(self) -> list[list[str]]:
        return self.course.groups

    def standing(self, student: Student) -> Standing:
        """Over the groups from which the student is not wholly excused."""
        row = self.grades[student]
        groups = [group for group in self.groups if any(row[name].status != "excused" for name in group)]
        scores = {name: grade.score for name, grade in row.items() if grade.score is not None or grade.is_undecided}
        if any(each.kind == "fault" for each in student.strays):  # it could be any homework
            scores = dict.fromkeys(row)
        return standing(groups, scores)

    def out_of(self, student: Student) -> float:
        maxima = {name: most for name, most in self.maxima.items() if name in self.collected}
        return fsum(max(maxima.get(name, 0) for name in best.group) for best in self.standing(student).groups)

    @cached_property
    def concerns(self) -> list[Concern]:
        concerns = [Concern(None, None, text) for text in self.unused_marks]
        for name in self.collected:
            if pending := sum(row[name].status == "pending" for row in self.grades.values()):
                concerns.append(Concern(None, name, f"Written answers to mark, from {counted(pending, 'student')}."))
        for student, row in self.grades.items():
            concerns += [Concern(student, None, text) for text in _general_concerns(student)]
            concerns += [Concern(student, name, text) for name, grade in row.items() for text in grade.concerns]
        return concerns

    def to_csv(self) -> bytes:
        return to_csv(self._table())

    def _table(self) -> Iterator[list[Cell]]:
        names = list(self.course.assignments)
        choices = [tuple(group) for group in self.groups if len(group) > 1]
        yield [
            *("student", "name", "id", "email", *names),
            *(best_heading(group) + ending for group in choices for ending in ("", "_from")),
            *("total", "out_of", "status"),
            *(f"{name}_status" for name in names),
            "notes",
        ]
        for student, row in self.grades.items():
            ranking = self.standing(student)
            bests = {best.group: (best.score, best.source) for best in ranking.groups}
            yield [
                *(student.label, student.name, next(iter(student.ids), ""), student.email),
                *(row[name].score for name in names),
                *(cell for group in choices for cell in bests.get(group, (None, "excused"))),
                *(ranking.total, self.out_of(student), self._status(student)),
                *(row[name].status for name in names),
                " ".join([*_general_concerns(student), *(note for name in names for note in _notes(name, row[name]))]),
            ]

    def _status(self, student: Student) -> str:
        """The one word about a student that most needs attention."""
        statuses = {grade.status for grade in self.grades[student].values()}
        statuses |= {"withheld" if each.kind == "fault" else "unreadable" for each in student.strays}
        statuses |= {"graded"} if "overridden" in statuses else set()
        order = ("withheld", "pending", "unreadable", "graded", "zero", "excused", "missing")
        return next(status for status in order if status in statuses)


def best_heading(group: tuple[str, ...]) -> str:
    return "_".join(["best", *group])


def _general_concerns(student: Student) -> list[str]:
    strays = [f"{each.path}: {each.problem}" for each in student.strays]
    return [student.warning, *strays] if student.warning else strays


def _notes(name: str, grade: Grade) -> Iterator[str]:
    if grade.counted and grade.counted.kind == "untouched" and not grade.concerns:
        yield f"{name}: the untouched starter."
    if grade.days_late:
        yield f"{name}: days late {grade.days_late}, penalty {grade.penalty_percent:g}%."
    for text in filter(None, [grade.ruling.reason, *grade.concerns]):
        yield f"{name}: {text}"
