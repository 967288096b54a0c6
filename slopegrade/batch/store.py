"""An output folder's `records/`: the ledger, a copy of every hand-in, and every result. Each write is atomic."""

import hashlib
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from slopegrade.course import Course
from slopegrade.errors import UsageError
from slopegrade.files import write_atomically
from slopegrade.gradebook.records import HandIn, Ledger
from slopegrade.results import Result

FORMAT = 1
OUTPUTS = ("results", "feedback", "staff", "written", "index.html", "gradebook.csv", "files.csv")

Record = TypeVar("Record")


class Published(Struct, kw_only=True):
    """What the pages showed when a run last finished, by student's folder and homework."""

    format: int = FORMAT
    scores: dict[str, float | str] = {}  # or the status, where there was no score
    stamps: dict[str, str] = {}  # digests of all that each page was made from


class _Versioned(Struct):
    format: int


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._records = folder / "records"
        self._ledger, self._published = self._records / "ledger.json", self._records / "published.json"

    @property
    def is_new(self) -> bool:
        return not self._ledger.exists()

    def create(self) -> None:
        taken = [name for name in OUTPUTS if (self.folder / name).exists()]
        if taken and not self._records.is_dir():
            raise UsageError(
                f"{self.folder} already has a {taken[0]} that `batch` did not write. Choose another folder."
            )
        self.folder.mkdir(0o700, parents=True, exist_ok=True)  # grades are not for the machine's other users
        self._records.mkdir(exist_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system releases the lock if this process is killed."""
        from filelock import FileLock, Timeout

        lock = FileLock(self._records / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print(f"Waiting for another run on {self.folder} to finish.", file=sys.stderr, flush=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        folder = self._records / "scratch"
        folder.mkdir(exist_ok=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def ledger(self, course: Course) -> Ledger:
        name, root = course.settings.name, str(course.root)
        if self.is_new:
            return Ledger(course=name, course_folder=root)
        ledger = _load(self._ledger, Ledger)
        unknown = {each.assignment for each in ledger.hand_ins if each.assignment} - course.assignments.keys()
        if unknown or (ledger.course != name and ledger.course_folder != root):
            detail = f", with {min(unknown)}" if unknown else ""
            raise UsageError(
                f"{self.folder} holds the grades of another course: {ledger.course!r}{detail}, last seen in "
                f"{ledger.course_folder}. Name it with --course."
            )
        ledger.course, ledger.course_folder = name, root
        return ledger

    def published(self) -> Published:
        return _load(self._published, Published) if self._published.exists() else Published()

    def save(self, record: Ledger | Published) -> None:
        write_if_changed(self._ledger if isinstance(record, Ledger) else self._published, msgspec.json.encode(record))

    def keep(self, content: bytes) -> str:
        """Keep a copy of a file, and return the digest by which to ask for it."""
        name = hashlib.sha256(content).hexdigest()
        path = self._records / "files" / name
        if not path.exists() or path.stat().st_size != len(content):  # a power cut can leave a file empty
            write_atomically(path, content)
        return name

    def copy(self, name: str) -> bytes:
        path = self._records / "files" / name
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != name:
            path.unlink()
            raise OSError(f"The kept copy {path} was damaged. Run `batch` on its download again.")
        return content

    def result(self, hand_in: HandIn) -> Result:
        if hand_in.kind == "fault":
            return Result.withheld(hand_in.problem, hand_in.assignment)
        if hand_in.kind == "unreadable":
            return Result.unreadable(hand_in.problem, hand_in.assignment)
        try:
            return Result.from_json(self._result_path(hand_in.result).read_bytes())
        except (FileNotFoundError, msgspec.DecodeError):
            return Result.withheld("It has not been graded yet. Run `batch` again.", hand_in.assignment)

    def save_result(self, key: str, result: Result) -> None:
        write_atomically(self._result_path(key), result.to_json())

    def drop_unused(self, ledger: Ledger) -> None:
        """Results that no hand-in refers to any more, and what a killed run left half written."""
        used = {self._result_path(each.result) for each in ledger.hand_ins}
        for path in [*self._records.glob("graded/*"), *self._records.glob("files/.*"), *self._records.glob(".*")]:
            if path not in used:
                path.unlink()

    def _result_path(self, key: str) -> Path:
        return self._records / "graded" / f"{key}.json"


def write_if_changed(path: Path, content: bytes | str) -> None:
    content = content.encode() if isinstance(content, str) else content
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)


def _load(path: Path, kind: type[Record]) -> Record:
    content = path.read_bytes()
    try:
        if (version := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
            raise UsageError(f"{path} has format {version}, from a later release of slopegrade. Upgrade to open it.")
        return msgspec.json.decode(content, type=kind)
    except msgspec.DecodeError as error:
        raise UsageError(f"{path} is damaged ({error}). Restore it, or grade into a new folder.") from None
