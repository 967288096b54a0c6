"""Listing the files in a folder or a zip archive. An archive is read in place, so its names never become paths."""

import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from shutil import copyfileobj
from tempfile import mkstemp
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from slopegrade.errors import UnreadableError, UsageError
from slopegrade.text import printable, shortened

MAX_ARCHIVE_FILES = 100_000
MAX_ARCHIVE_DEPTH = 3  # a student's archive, in a download, in an archive of downloads
MAX_INNER_ARCHIVE_MB = 1000
MAX_FOLDER_DEPTH = 40
# The notebooks and archives in an archive may unpack to this much, plus a multiple of its own size.
UNPACKED_MB, UNPACKED_RATIO = 500, 50

_LITTER = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|venv|site-packages|node_modules|.*-checkpoint\.ipynb",
    re.IGNORECASE,
)
_NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)  # browsers add these endings
_ZIP_ERRORS = (BadZipFile, EOFError, NotImplementedError, OSError, ValueError, zlib.error)

Parts = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Entry:
    parts: Parts  # its path in the source, in which an archive is a folder
    size: int = 0
    opener: Callable[[], bytes] = bytes
    problem: str = ""  # why it cannot be read
    litter: str = ""  # why it is of no interest
    is_folder: bool = False

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_notebook(self) -> bool:
        """Or an archive that cannot be opened, and so may hold one."""
        return not self.litter and _may_hold_work(self.parts[-1])

    def read(self) -> bytes:
        if self.problem:
            raise UnreadableError(self.problem)
        try:
            return self.opener()
        except _ZIP_ERRORS as error:
            raise UnreadableError(f"This file cannot be read: {printable(str(error))}.") from None


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def stem(name: str) -> str:
    return re.sub(r"(?i)\.zip$", "", _NOTEBOOK.sub("", name))


def _may_hold_work(name: str) -> bool:
    return is_archive(name) or _NOTEBOOK.search(name) is not None


class Lister:
    """Archives within archives are copied to `scratch`. What lies under `excluded` is never read."""

    def __init__(self, scratch: Path, excluded: Collection[Path]) -> None:
        self._scratch, self._excluded = scratch, {str(path) for path in excluded}
        self._open = lru_cache(8)(_open_archive)  # a class may have more archives than a process may keep open

    def close(self) -> None:
        self._open.cache_clear()

    def entries(self, source: Path) -> list[Entry]:
        if source.is_dir():
            return list(self._folder(source, ()))
        if not is_archive(source.name):
            return [Entry((_tidied(source.name),), source.stat().st_size, source.read_bytes)]
        try:
            return list(self._archive(source, (), 1))
        except UnreadableError as error:
            raise UsageError(f"{source}: {error}") from None

    def _folder(self, folder: Path, above: Parts) -> Iterator[Entry]:
        with os.scandir(folder) as listing:
            items = sorted(listing, key=lambda item: item.name)
        if above and not items:
            yield Entry(above, litter="an empty folder", is_folder=True)
        for item in items:
            parts, path = (*above, _tidied(item.name)), folder / item.name
            is_folder = item.is_dir(follow_symlinks=False)
            try:
                if item.path in self._excluded:
                    yield Entry(parts, litter="part of the course or of the output")
                elif _LITTER.fullmatch(item.name):
                    yield Entry(parts, litter=_why_litter(item.name))
                elif is_folder and len(parts) > MAX_FOLDER_DEPTH:
                    yield Entry(parts, problem=f"This folder is over {MAX_FOLDER_DEPTH} deep.", is_folder=True)
                elif is_folder:
                    yield from self._folder(path, parts)
                elif not item.is_file(follow_symlinks=False):  # a link could lead to the solutions
                    problem = "This is a link or a special file, which is never followed. Put the real one here."
                    yield Entry(parts, problem=problem, is_folder=item.is_dir())
                elif is_archive(item.name):
                    yield from self._archive(path, parts, 1)
                else:
                    yield Entry(parts, item.stat().st_size, path.read_bytes)
            except UnreadableError as error:
                yield Entry(parts, problem=str(error))
            except OSError as error:
                yield Entry(parts, problem=f"This cannot be read: {error.strerror}.", is_folder=is_folder)

    def _archive(self, path: Path, above: Parts, depth: int) -> Iterator[Entry]:
        members = self._open(path).infolist()
        if len(members) > MAX_ARCHIVE_FILES:
            raise UnreadableError(f"This archive holds over {MAX_ARCHIVE_FILES:,} files.")
        room = UNPACKED_MB * 2**20 + UNPACKED_RATIO * path.stat().st_size
        paths = [_member_parts(member) for member in members]
        parents, litter = {names[:end] for names in paths for end in range(len(names))}, set()
        if above and not any(paths):
            yield Entry(above, litter="an empty archive", is_folder=True)
        # Smallest first, so that one student's huge file cannot use up the room of the others.
        for member, names in sorted(zip(members, paths, strict=True), key=lambda pair: pair[0].file_size):
            parts = (*above, *names)
            if ".." in names:
                yield Entry(parts, litter="its path leads out of the archive")
            elif end := next((end for end, name in enumerate(names, 1) if _LITTER.fullmatch(name)), 0):
                litter.add(names[:end])
            elif not names or member.is_dir():
                if names and names not in parents:
                    yield Entry(parts, litter="an empty folder", is_folder=True)
            elif problem := _member_problem(member, parts, depth, room):
                yield Entry(parts, member.file_size, problem=problem)
            else:
                room -= member.file_size if _may_hold_work(names[-1]) else 0
                if is_archive(names[-1]):
                    yield from self._inner_archive(path, member, parts, depth)
                else:
                    yield Entry(parts, member.file_size, partial(self._read, path, member))
        yield from (Entry((*above, *names), litter=_why_litter(names[-1])) for names in litter)

    def _inner_archive(self, path: Path, member: ZipInfo, parts: Parts, depth: int) -> Iterator[Entry]:
        descriptor, copy = mkstemp(dir=self._scratch)
        try:
            with os.fdopen(descriptor, "wb") as target, self._open(path).open(member) as packed:
                copyfileobj(packed, target)
            yield from self._archive(Path(copy), parts, depth + 1)
        except UnreadableError as error:
            yield Entry(parts, problem=str(error))
        except _ZIP_ERRORS as error:
            yield Entry(parts, problem=f"This archive cannot be unpacked: {printable(str(error))}.")

    def _read(self, path: Path, member: ZipInfo) -> bytes:
        with self._open(path).open(member) as packed:
            return packed.read(member.file_size + 1)  # with no size given, zipfile unpacks all that is really there


def _open_archive(path: Path) -> ZipFile:
    try:
        try:
            return ZipFile(path, metadata_encoding="utf-8")  # macOS writes UTF-8 names without saying so
        except UnicodeDecodeError:
            return ZipFile(path)
    except _ZIP_ERRORS:
        raise UnreadableError("This is not a whole zip archive. Download or pack it again.") from None


def _member_parts(member: ZipInfo) -> Parts:
    return tuple(_tidied(name) for name in re.split(r"[/\\]", member.filename) if name not in ("", "."))


def _member_problem(member: ZipInfo, parts: Parts, depth: int, room: int) -> str:
    if member.flag_bits & 1:
        return "This file has a password. Pack it again without one."
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile cannot bound what the others unpack to
        return "This file is packed with an unusual method. Pack it again as an ordinary zip."
    if len(parts) > MAX_FOLDER_DEPTH or (is_archive(parts[-1]) and depth >= MAX_ARCHIVE_DEPTH):
        return "This file lies within too many folders or archives."
    if member.file_size > min(room, MAX_INNER_ARCHIVE_MB * 2**20):
        return f"This file would unpack to {member.file_size / 2**20:,.0f} MB, which is over the archive's limit."
    return ""


def _why_litter(name: str) -> str:
    return "Jupyter's checkpoints" if "checkpoint" in name else "hidden or system files"


def _tidied(name: str) -> str:
    return unicodedata.normalize("NFC", printable(shortened(name, 255))).replace("\n", " ").replace("\t", " ")
