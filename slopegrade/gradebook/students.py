"""Who is in the class, and which hand-ins are whose."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import reduce
from itertools import combinations, count, permutations

from slopegrade.errors import UsageError
from slopegrade.gradebook.matching import Directory, Work, are_different, squashed, work_by_author
from slopegrade.gradebook.records import Author, HandIn, Ledger, Person
from slopegrade.notebook.naming import name_pattern

_MAX_FOLDER_CHARS = 50  # of up to four bytes each, and file systems allow 255
_WINDOWS_DEVICE = re.compile(r"^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", re.IGNORECASE)

NOT_ON_ROSTER = "Not matched to exactly one row of the roster. Put this label in the right row's `aliases` column."
NAMESAKE = "Shares a name with another student, so Moodle's numbers cannot link their homeworks. Use roster `aliases`."
ANONYMOUS = "The download hides whose work this is. Download it again with names, or link it by roster `aliases`."


@dataclass(eq=False)
class Student:
    label: str  # unique in the class
    folder: str = ""  # safe and unique on every file system
    person: Person | None = None
    authors: list[Author] = field(default_factory=list)  # those that are this student alone, and not a group
    hand_ins: list[HandIn] = field(default_factory=list)
    warning: str = ""

    @property
    def name(self) -> str:
        return (self.person.name if self.person else "") or next((each.name for each in self.authors), "")

    @property
    def email(self) -> str:
        return (self.person.email if self.person else "") or next((each.email for each in self.authors), "")

    @property
    def ids(self) -> tuple[str, ...]:
        own = [author.id for author in self.authors if author.id and author.platform != "moodle"]
        return tuple(dict.fromkeys([*(self.person.ids if self.person else ()), *own]))

    @property
    def strays(self) -> list[HandIn]:
        """Files that cannot be read, and whose homework is unknown."""
        return [each for each in self.handed_in(None) if not each.is_gone]

    def handed_in(self, assignment: str | None) -> list[HandIn]:
        return [each for each in self.hand_ins if each.assignment == assignment and each.kind != "absent"]


def enrol(ledger: Ledger) -> list[Student]:
    """Everyone on the roster, and everyone else who handed something in."""
    work = work_by_author(ledger.hand_ins)
    directory = Directory(ledger.roster)
    matches = directory.match(work)
    namesakes = _moodle_namesakes(work)
    students: dict[Hashable, Student] = {row: Student("", person=person) for row, person in enumerate(ledger.roster)}
    credited: dict[Author, list[Student]] = {}
    for author in work:
        is_known_by_name = author.platform == "moodle" and author.name and author.name not in namesakes
        label = author.name if is_known_by_name else author.label
        if author in matches:
            credited[author] = [students[row] for row in sorted(matches[author])]
            if directory.members(author.name):
                continue
        else:
            warning = ANONYMOUS if author.is_anonymous else NAMESAKE if author.name in namesakes else ""
            warning = NOT_ON_ROSTER if ledger.roster else warning
            key = ("folder", label) if is_known_by_name else author.key
            credited[author] = [students.setdefault(key, Student(label, warning=warning))]
        student = credited[author][0]
        student.label = student.label or label
        student.authors.append(author)
    for hand_in in ledger.hand_ins:
        for student in {student for author in hand_in.receipt.authors for student in credited[author]}:
            student.hand_ins.append(hand_in)
    _flag_lookalikes([student for student in students.values() if not student.person], work)
    _name_apart(sorted(students.values(), key=lambda student: not student.authors))
    return sorted(students.values(), key=lambda student: (student.label.casefold(), student.label))


def forget(ledger: Ledger, labels: list[str]) -> None:
    """Drop these students' own hand-ins. Their groups' stay."""
    students = {student.label: student for student in enrol(ledger)} if labels else {}
    for label in labels:
        if label not in students:
            raise UsageError(f"There is no student {label!r}. Use the name in the gradebook's first column.")
        authors = set(students[label].authors)
        ledger.hand_ins = [each for each in ledger.hand_ins if not authors.issuperset(each.receipt.authors)]


def _moodle_namesakes(work: Work) -> set[str]:
    by_name = defaultdict(list)
    for author in work:
        if author.platform == "moodle" and author.name:
            by_name[author.name].append(author)
    return {
        name
        for name, authors in by_name.items()
        if any(are_different(first, second, work) for first, second in combinations(authors, 2))
    }


def _flag_lookalikes(students: list[Student], work: Work) -> None:
    """`Ada_hw1` and `ada_hw2` may be one student, whose total is then split over two rows. Only a person can tell."""
    homeworks = [name_pattern(name) for name in set().union(*work.values()) if name]
    by_name = defaultdict(list)
    for student in students:
        name = reduce(lambda text, homework: homework.sub("", text), homeworks, student.name)
        by_name[squashed(name)].append(student)
    by_name.pop("", None)
    for alike in by_name.values():
        for student, other in permutations(alike, 2):
            if not any(are_different(first, second, work) for first in student.authors for second in other.authors):
                text = f"May be the same student as {other.label}. If so, link them by roster `aliases`."
                student.warning = student.warning or text


def _name_apart(students: list[Student]) -> None:
    labels: set[str] = set()
    folders: set[str] = set()
    for student in students:
        wanted = student.label or (student.person.label if student.person else "")
        options = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
        student.label = next(label for label in options if label not in labels)
        labels.add(student.label)
        folder = _WINDOWS_DEVICE.sub("_", re.sub(r"[^\w .,'@()-]", "_", student.label))
        folder = folder[:_MAX_FOLDER_CHARS].lstrip(" .-").rstrip(" .")
        if folder != student.label or _as_compared(folder) in folders:
            folder += f"~{hashlib.sha256(student.label.encode()).hexdigest()[:10]}"  # no label keeps its own ~
        student.folder = folder
        folders.add(_as_compared(folder))


def _as_compared(folder: str) -> str:
    """A name as the least discerning file system sees it."""
    return unicodedata.normalize("NFKD", folder.upper().casefold())
