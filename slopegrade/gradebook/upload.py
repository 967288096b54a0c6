"""Filling in the sheet that Canvas or Moodle exported, so that it can be uploaded again."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from slopegrade.errors import UsageError
from slopegrade.gradebook.book import Gradebook, best_heading
from slopegrade.gradebook.matching import Directory, work_by_author
from slopegrade.gradebook.records import Person
from slopegrade.gradebook.roster import participant, people_of, read_class_sheet
from slopegrade.gradebook.sheets import Row, Sheet, plain
from slopegrade.gradebook.students import Student
from slopegrade.notebook.naming import assignment_named
from slopegrade.text import counted, listed

_MOODLE_GRADE = "grade|bewertung|note|calificación|nota|valutazione|cijfer"
_MOODLE_MAXIMUM = "maximumgrade|bestwertung|notemaximale|calificaciónmáxima|notamáxima|votomassimo|maximumcijfer"


@dataclass
class Upload:
    content: bytes = b""
    filled: Counter[str] = field(default_factory=Counter)  # by column heading
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Value:
    score: float | None
    out_of: float | None
    status: str


def fill(book: Gradebook, platform: str, path: Path, chosen: Mapping[str, str], missing_as_zero: bool) -> Upload:
    """`chosen` maps a gradebook column to the sheet's heading for it, or to "" if that is to be found."""
    sheet = read_class_sheet(path)
    people = people_of(sheet)
    if platform == "moodle":
        rows = (row for row in sheet.rows if row.index in people)
        people = {row.index: replace(people[row.index], aliases=(participant(sheet, row),)) for row in rows}
    students = _students_by_row(book, people)
    columns = _columns(book, sheet, platform, chosen, students)
    upload, values = Upload(), {}
    mark = _decimal_mark(sheet)
    for name, column in columns.items():
        left: defaultdict[str, list[str]] = defaultdict(list)
        for row in (row for row in sheet.rows if row.index in people):
            value = _value_for(book, students[row.index], name)
            score = 0.0 if missing_as_zero and value.status == "missing" else value.score
            if row[column] == "N/A" or (row[column].upper() == "EX" and score is not None):
                left[f"{row[column]} in the sheet"].append(people[row.index].name)
            elif value.status == "excused" and platform == "canvas":
                values[row.index, column] = "EX"
            elif score is None:
                left[value.status].append(people[row.index].name or people[row.index].label)
            else:
                if (most := _sheet_maximum(sheet, platform, row, column)) and value.out_of and most != value.out_of:
                    score *= most / value.out_of
                    upload.notes.append(f"{name}: scaled from {value.out_of:g} points to the sheet's {most:g}.")
                values[row.index, column] = f"{score:.2f}".replace(".", mark)
        upload.filled[f"{name} → {sheet.header[column]}"] = sum(place[1] == column for place in values)
        for reason, names in left.items():
            upload.notes.append(f"{name}: {counted(len(names), 'row')} left unchanged ({reason}): {'; '.join(names)}")
        placed = {student for found in students.values() for student in found}
        for student in book.grades:
            if student not in placed and _has_grade(book, student, name):
                upload.notes.append(f"{name}: no row of the sheet is surely {student.label}. Enter this grade by hand.")
    upload.content, upload.notes = sheet.filled(values), list(dict.fromkeys(upload.notes))
    return upload


def _students_by_row(book: Gradebook, people: dict[int, Person]) -> dict[int, list[Student]]:
    directory, indexes = Directory(list(people.values())), list(people)
    matches = directory.match(work_by_author(hand_in for student in book.grades for hand_in in student.hand_ins))
    namesakes = Counter(student.name for student in book.grades)
    students: dict[int, list[Student]] = {index: [] for index in indexes}
    for student in book.grades:
        found = {position for author in student.authors for position in matches.get(author, ())}
        if len(found) != 1 and student.person:
            found = directory.identify(student.person) or found
        if not found and student.person and namesakes[student.name] == 1:
            found = directory.resemble(student.person)
        if len(found) == 1 or any(found == directory.members(author.name) for author in student.authors):
            for position in found:
                students[indexes[position]].append(student)
    return students


def _columns(
    book: Gradebook, sheet: Sheet, platform: str, chosen: Mapping[str, str], students: dict[int, list[Student]]
) -> dict[str, int]:
    """The sheet's column for each gradebook column to be filled in."""
    known = [*book.course.assignments, *(best_heading(tuple(group)) for group in book.groups), "total"]
    for name in chosen:
        if name not in known:
            raise UsageError(f"The gradebook has no column {name!r}. Choose from {listed(known)}.")
    if platform == "moodle":
        if len(chosen) > 1:
            raise UsageError("A Moodle worksheet holds one grade. Choose one column.")
        chosen = chosen or {_moodle_homework(book, sheet, students): ""}
    columns = {}
    for name, heading in (chosen or dict.fromkeys(book.collected, "")).items():
        if heading:
            titles = [{plain(cell), plain(_title(cell))} for cell in sheet.header.cells]
            found = [column for column, forms in enumerate(titles) if plain(heading) in forms]
        else:
            found = sheet.columns(_MOODLE_GRADE) if platform == "moodle" else _canvas_columns(book, sheet, name)
        if len(found) > 1 or (chosen and not found):
            problem = "several columns" if found else "no column"
            raise UsageError(f'{sheet.path} has {problem} for {name}. Name one with --column "{name}=HEADING".')
        if found:
            columns[name] = found[0]
    if not columns:
        raise UsageError(f'No column of {sheet.path} names a graded homework. Name one with --column "hw1=HEADING".')
    return columns


def _canvas_columns(book: Gradebook, sheet: Sheet, name: str) -> list[int]:
    assignments = book.course.assignments
    title = plain(assignments[name].title if name in assignments else name)
    return [
        column
        for column, cell in enumerate(sheet.header.cells)
        if _title(cell) != cell
        and (plain(_title(cell)) == title or assignment_named(_title(cell), assignments) == name)
    ]


def _title(heading: str) -> str:
    """A Canvas heading without its assignment's id. Columns that have none are totals, and cannot be set."""
    return re.sub(r"\s*\(\d+\)\s*$", "", heading)


def _moodle_homework(book: Gradebook, sheet: Sheet, students: dict[int, list[Student]]) -> str:
    """The homework whose download had the sheet's participant numbers, else the one that the file's name gives."""
    votes = Counter(
        hand_in.assignment
        for row in sheet.rows
        for student in students.get(row.index, [])
        for hand_in in student.hand_ins
        for author in hand_in.receipt.authors
        if hand_in.assignment and author.platform == "moodle"
        if [author.id] == re.findall(r"\d+$", participant(sheet, row))
    )
    for name, count in votes.items():
        if 2 * count > votes.total():
            return name
    if named := assignment_named(sheet.path.stem, book.course.assignments):
        return named
    if len(book.collected) == 1:
        return book.collected[0]
    raise UsageError(f"Which homework is {sheet.path} for? Say so with --column, as in --column hw1.")


def _has_grade(book: Gradebook, student: Student, name: str) -> bool:
    grades = book.grades[student]
    return any(grade.status != "missing" for grade in ([grades[name]] if name in grades else grades.values()))


def _value_for(book: Gradebook, students: list[Student], name: str) -> _Value:
    students = [student for student in students if _has_grade(book, student, name)]
    if len(students) != 1:
        return _Value(None, None, "fits several students" if students else "missing")
    if grade := book.grades[students[0]].get(name):
        return _Value(grade.score, book.maxima.get(name), grade.status)
    standing = book.standing(students[0])
    if name == "total":
        return _Value(standing.total, book.out_of(students[0]), "undecided")
    for best in standing.groups:
        if best_heading(best.group) == name:
            return _Value(best.score, max(book.maxima.get(each, 0) for each in best.group), "undecided")
    return _Value(None, None, "excused")


def _sheet_maximum(sheet: Sheet, platform: str, row: Row, column: int) -> float | None:
    if platform == "moodle":
        return sheet.number(row, sheet.column(_MOODLE_MAXIMUM))
    possible = next((each for each in sheet.rows[:2] if plain(each[0]) == "pointspossible"), None)
    return sheet.number(possible, column) if possible else None


def _decimal_mark(sheet: Sheet) -> str:
    """The one that the sheet's own numbers use."""
    marks = (match[1] for row in sheet.rows for cell in row.cells if (match := re.fullmatch(r"\d+([.,])\d\d?", cell)))
    return next(marks, ".")
