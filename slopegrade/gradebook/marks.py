"""`marks.csv`, in which staff mark written answers, comment, override, excuse and extend. It is only ever read."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from slopegrade.course import Course, end_of
from slopegrade.errors import UsageError
from slopegrade.gradebook.matching import Directory
from slopegrade.gradebook.records import Person
from slopegrade.gradebook.sheets import Row, Sheet, plain
from slopegrade.gradebook.students import Student
from slopegrade.text import listed

COLUMNS = (
    *("student", "assignment", "question", "points", "comment"),
    *("override", "excused", "extension", "days_late", "reason"),
)
_SYNONYMS = {"assignment": "assignment|homework|hw", "points": "points|marks?", "comment": "comments?"}


@dataclass
class Mark:
    points: float | None = None
    comment: str = ""


@dataclass
class Ruling:
    """All that staff have decided about one student's homework."""

    marks: dict[str, Mark] = field(default_factory=dict)  # by question number
    comment: str = ""
    override: float | None = None
    excused: bool = False
    extension: timedelta | datetime | None = None
    days_late: int | None = None
    reason: str = ""  # for staff only


class Marks:
    """The sheet's rulings, by student and homework, and remarks on what it could not use."""

    def __init__(self, path: Path, course: Course, students: list[Student]) -> None:
        self.rulings: dict[tuple[Student, str], Ruling] = {}
        self.unused: list[str] = []
        if not path.exists():
            return
        patterns = {name: _SYNONYMS.get(name, plain(name)) for name in COLUMNS}
        known = re.compile("|".join(patterns.values()))
        self._sheet = sheet = Sheet.read(path, lambda heading: bool(known.fullmatch(heading)), listed(COLUMNS))
        self._columns = {name: sheet.column(pattern) for name, pattern in patterns.items()}
        self._check_columns(known)
        directory = Directory([_as_person(student) for student in students])
        by_label = {student.label: {position} for position, student in enumerate(students)}
        for row in sheet.rows:
            who = self._cell(row, "student")
            found = by_label.get(who) or directory.find(who)
            assignment, given = self._assignment(row, course), list(self._decisions(row, course))
            if len(found) != 1 and not (found and found == directory.members(who)):
                problem = "fits several students" if found else "fits no student"
                self.unused.append(f"marks.csv, row {row.index + 1}: {who!r} {problem}, so the row is unused.")
                continue
            for position in found:
                ruling = self.rulings.setdefault((students[position], assignment), Ruling())
                for question, name, value in given:
                    self._set(row, ruling.marks.setdefault(question, Mark()) if question else ruling, name, value)

    def _check_columns(self, known: re.Pattern[str]) -> None:
        sheet = self._sheet
        for name in ("student", "assignment"):
            if self._columns[name] is None:
                raise UsageError(f"{sheet.path} has no {name!r} column.")
        for row in sheet.rows:
            for column in range(len(row.cells)):
                heading = plain(sheet.header[column])
                if not row[column] or column in self._columns.values() or heading in ("name", "notes"):
                    continue
                if not heading or known.fullmatch(heading):
                    raise sheet.error(row, column, "is in a column whose heading is missing or repeated")
                remark = f"marks.csv: the column {sheet.header[column]!r} is unused. Only {listed(COLUMNS)} count."
                if remark not in self.unused:
                    self.unused.append(remark)

    def _assignment(self, row: Row, course: Course) -> str:
        for name in course.assignments:
            if name.casefold() == self._cell(row, "assignment").casefold():
                return name
        raise self._error(row, "assignment", f"is not one of {listed(course.assignments, 'or')}")

    def _decisions(self, row: Row, course: Course) -> Iterator[tuple[str, str, object]]:
        """What the row sets: the question, if any, the field and its value."""
        question = re.sub(r"(?i)^q(uestion)? *(?=\d)|\.0$", "", self._cell(row, "question"))
        if (points := self._number(row, "points")) is not None:
            if not question:
                raise self._error(row, "points", "needs a question. To set the homework's score, use `override`")
            name = self._assignment(row, course)
            if points > (most := course.assignments[name].settings.written.get(question, 0)):
                key = f"assignments.{name}.written.{question}"
                raise self._error(row, "points", f"is more than the {most:g} that `{key}` gives in course.toml")
            yield question, "points", points
        if comment := self._cell(row, "comment"):
            yield question, "comment", comment
        if (override := self._number(row, "override")) is not None:
            if question or not self._cell(row, "reason"):
                raise self._error(row, "override", "sets the whole homework's score: give a reason, and no question")
            yield "", "override", override
        excused = self._cell(row, "excused").casefold()
        if excused in ("yes", "y", "x", "ex", "excused", "true", "1"):
            yield "", "excused", True
        elif excused not in ("", "no", "n", "false", "0"):
            raise self._error(row, "excused", "is neither yes nor no")
        if self._cell(row, "extension"):
            yield "", "extension", self._extension(row)
        if (days := self._number(row, "days_late")) is not None:
            if not days.is_integer():
                raise self._error(row, "days_late", "is not a whole number of days")
            yield "", "days_late", int(days)
        if reason := self._cell(row, "reason"):
            yield "", "reason", reason

    def _extension(self, row: Row) -> timedelta | datetime:
        text = self._cell(row, "extension")
        if days := re.fullmatch(r"(?i)(\d{1,3}([.,]\d{1,2})?) *(days?)?", text):
            return timedelta(days=float(days[1].replace(",", ".")))
        readings = _readings_of_date(text)
        if len(readings) != 1:
            problem = "could be day first or month first" if readings else "is neither a number of days nor a date"
            raise self._error(row, "extension", f"{problem}. Write it as 3, or as 2027-01-31 17:00")
        return readings.pop()

    def _set(self, row: Row, target: Ruling | Mark, name: str, value: object) -> None:
        earlier = getattr(target, name)
        if isinstance(earlier, str):
            value = f"{earlier}\n{value}" if earlier and earlier != value else value
        elif earlier is not None and earlier is not False and earlier != value:
            raise self._error(row, name, "contradicts an earlier row for this student. Keep one of them")
        setattr(target, name, value)

    def _cell(self, row: Row, name: str) -> str:
        return row[self._columns[name]].replace("\r\n", "\n")

    def _number(self, row: Row, name: str) -> float | None:
        return self._sheet.number(row, self._columns[name])

    def _error(self, row: Row, name: str, problem: str) -> UsageError:
        return self._sheet.error(row, self._columns[name], problem)


def _readings_of_date(text: str) -> set[datetime]:
    """Excel saves a date in the local form, whichever way it was typed."""
    from dateutil.parser import parse

    if not re.search(r"\b20\d\d\b|^\d+/\d+/\d\d\b", text):
        return set()
    is_year_first = re.match(r"\d{4}", text) is not None
    try:
        with warnings.catch_warnings(action="error"):  # as for a time zone's unknown abbreviation
            # Two defaults, so that a date with no day or month has two readings.
            moments = {parse(text, default=datetime(2000, n, n), dayfirst=n == 2 and not is_year_first) for n in (1, 2)}
    except (ValueError, OverflowError, RuntimeWarning):
        return set()
    return {each if re.search(r"(?i):|[ap]m\b", text) else end_of(each.date()) for each in moments}


def _as_person(student: Student) -> Person:
    aliases = [student.label, student.folder, *(author.label for author in student.authors)]
    group = student.person.group if student.person else ""
    return Person(name=student.name, ids=student.ids, email=student.email, aliases=tuple(aliases), group=group)
