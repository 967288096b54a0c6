"""What an output folder remembers from run to run. Every later release must read these, so fields are only added."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

Platform = Literal["folder", "canvas", "moodle", "gradescope", "blackboard", "brightspace"]
# "absent" is an empty folder, and "fault" a file on which the grader itself failed.
Kind = Literal["work", "untouched", "unreadable", "absent", "fault"]


class Author(Struct, frozen=True, omit_defaults=True):
    """Whose a file is, as its source tells it."""

    platform: Platform
    name: str = ""
    id: str = ""  # Moodle's differs from one homework to the next
    email: str = ""

    @property
    def is_anonymous(self) -> bool:
        return (self.platform, self.name) in (("canvas", "anon"), ("moodle", ""))

    @property
    def key(self) -> tuple[str, str]:
        return self.platform, self.email.casefold() or self.id or self.name

    @property
    def label(self) -> str:
        return self.email or "_".join(filter(None, [self.name, self.id]))


class Receipt(Struct, frozen=True, omit_defaults=True):
    """The platform's record of a hand-in."""

    authors: tuple[Author, ...]
    time: datetime | None = None  # in the course's time zone, if it has no offset
    is_late: bool = False  # Canvas says this much, and gives no time
    serial: int = 0  # Canvas numbers its uploads in order


class HandIn(Struct, kw_only=True, omit_defaults=True):
    """One notebook from one student or group, or what came in its place."""

    source: str  # the folder or archive that the run was given
    path: str  # within the source
    name: str  # as the student named the file
    receipt: Receipt
    content: str = ""  # the digest under which a copy is kept
    helpers: dict[str, str] = {}  # likewise, by the name that the notebook uses
    kind: Kind = "unreadable"
    assignment: str | None = None
    problem: str = ""  # why it cannot be graded
    warnings: list[str] = []
    recognised_with: str = ""  # a digest of all that `kind` and `assignment` depend on
    result: str = ""  # a digest of all that the result depends on, and the name under which it is kept
    run: int = 0  # the first to see it
    is_gone: bool = False  # a later run did not find it in its source


class OtherFile(Struct, frozen=True):
    """A file that is no hand-in."""

    path: str
    fate: Literal["helper", "skipped"]
    reason: str


class Person(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A row of the roster."""

    name: str = ""
    ids: tuple[str, ...] = ()
    email: str = ""
    aliases: tuple[str, ...] = ()
    group: str = ""
    canvas_id: str = ""  # known from a Canvas export, where it could be mistaken for another's student number

    @property
    def label(self) -> str:
        return next(iter(self.ids), "") or self.email or self.name or self.aliases[0]


class Ledger(Struct, kw_only=True):
    format: int = 1
    course: str
    course_folder: str
    roster: list[Person] = []
    hand_ins: list[HandIn] = []
    other_files: dict[str, list[OtherFile]] = {}  # by source
