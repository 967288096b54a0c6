"""Whose each file of a source is, from a platform's record or else from the names of its folders."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from slopegrade.batch import platforms
from slopegrade.batch.sources import Entry, Parts, is_archive, stem
from slopegrade.errors import UnreadableError, UsageError
from slopegrade.gradebook.records import Author, Receipt
from slopegrade.notebook.naming import name_pattern
from slopegrade.text import printable

_SEPARATORS = " _-."
_WRAPPER = re.compile(
    r"(?:[\W_]|submissions?|assignments?|downloads?|export|notebooks?|canvas|moodle|gradescope|blackboard|brightspace)*"
    r"(?:\(\d+\))?|assignment_\d+_export|assignment[\W_]?\d+|.*[\W_]submissions",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"\(\d+\)|^copy of |"
    r"(?<![^\W_])(final|copy ?\d*|v\d+|untitled\d*|solutions?|submission|notebook|homework)(?![^\W_])",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Owned:
    entry: Entry
    receipt: Receipt
    download: Parts  # the folder that holds this student's work among the others'
    inner: Parts  # the path as the student made it
    is_loose: bool = False  # it lies among other students' files, so none of its neighbours is surely its helper
    is_nameless: bool = False


class Owners:
    def __init__(self, source: Path, entries: list[Entry], assignments: Iterable[str]) -> None:
        self._source, self._entries = source, entries
        self._patterns = [name_pattern(name) for name in assignments]
        self._repositories = {entry.parts[:-1] for entry in entries if entry.parts[-1] == ".git"}
        self._as_named = self._folders_to_take_as_named()
        self._gradescope = {
            (*entry.parts[:-1], folder): receipt
            for entry in entries
            if entry.parts[-1] == platforms.GRADESCOPE_METADATA
            for folder, receipt in self._read_export(entry).items()
        }
        self._canvas: defaultdict[Parts, dict[str, Receipt]] = defaultdict(dict)
        for entry in entries:
            for depth, name in enumerate(entry.parts):
                if named := platforms.read_canvas_name(name):
                    self._canvas[entry.parts[:depth]][name] = named[0]
        self._canvas_folders = {folder: self._is_canvas(folder) for folder in self._canvas}
        self._wrapper = self._archive_wrapper()

    def assign(self) -> list[Owned | Entry]:
        """Each entry, with its owner if it has one."""
        found = [self._from_platform(entry) or self._from_names(entry) or entry for entry in self._entries]
        notebooks = [each for each in found if isinstance(each, Owned) and each.entry.is_notebook]
        if notebooks and all(each.is_nameless for each in notebooks) and (name := self._name_of_source()):
            receipt = Receipt((Author("folder", name),))
            return [Owned(entry, receipt, (), entry.parts) for entry in self._entries]
        return found

    def _from_platform(self, entry: Entry) -> Owned | None:
        for depth, name in enumerate(entry.parts):
            above, below = entry.parts[:depth], entry.parts[depth + 1 :]
            if above and above in self._repositories and self._name_in_folder(above):
                break  # the names within are the student's own
            if receipt := self._gradescope.get((*above, name)):
                return Owned(entry, receipt, above, below)
            named = platforms.read_name(name)
            if not named and self._canvas_folders.get(above):
                named = platforms.read_canvas_name(name)
            if named:
                return Owned(entry, named[0], above, (named[1], *below) if named[1] else below)
        return None

    def _from_names(self, entry: Entry, start: int | None = None) -> Owned | None:
        parts = entry.parts
        for depth in range(self._wrapper if start is None else start, len(parts) - (not entry.is_folder)):
            if name := self._name_in_folder(parts[: depth + 1]):
                receipt, is_unclear = Receipt((Author("folder", name),)), not self._student_in(name)
                is_unclear |= (
                    _is_submission(name) and bool(self._gradescope) and parts[: depth + 1] not in self._gradescope
                )
                return Owned(entry, receipt, parts[:depth], parts[depth + 1 :], is_nameless=is_unclear)
        if not entry.is_notebook:
            return None
        name = self._name_in_file(parts[-1])
        author = Author("folder", name or "/".join([*parts[:-1], stem(parts[-1])]))
        return Owned(entry, Receipt((author,)), parts[:-1], parts[-1:], is_loose=True, is_nameless=not name)

    def _name_in_folder(self, folder: Parts) -> str:
        """The student whom a folder is named for, or "" if it only gathers students, as `hw1/` does."""
        name = stem(folder[-1])
        if folder in self._as_named:
            return name
        if folder in self._repositories:  # cloned as <assignment>-<user>, perhaps into <assignment>-submissions
            parent = folder[-2] if folder[1:] else self._source.name
            name = name.removeprefix(parent.removesuffix("submissions")) if parent.endswith("-submissions") else name
            for pattern in self._patterns:
                name = pattern.split(name)[-1].strip(_SEPARATORS) or name
        return self._student_in(name)

    def _student_in(self, name: str) -> str:
        name = self._without_homework(name)
        return "" if _WRAPPER.fullmatch(name) else name

    def _folders_to_take_as_named(self) -> set[Parts]:
        """Beside a folder such as `ada/`, `only_hw1/` is a student's whole name, and even `hw1/` may be one."""
        contents: defaultdict[Parts, list[Parts]] = defaultdict(list)
        for parts in (entry.parts for entry in self._entries if entry.is_notebook):
            for end in range(1, len(parts)):
                if not is_archive(parts[end - 1]) and parts[:end] not in self._repositories:
                    contents[parts[:end]].append(parts[end:])
        by_student = {folder[:-1] for folder in contents if self._student_in(folder[-1]) == folder[-1]}
        return {
            folder
            for folder, notebooks in contents.items()
            if folder[:-1] in by_student and (self._student_in(folder[-1]) or not self._gathers_students(notebooks))
        }

    def _gathers_students(self, notebooks: list[Parts]) -> bool:
        if any(self._student_in(name) for parts in notebooks for name in parts[:-1]):
            return True
        files = [parts[-1] for parts in notebooks]
        return any(map(platforms.read_canvas_name, files)) or len(set(map(self._name_in_file, files)) - {""}) > 1

    def _name_in_file(self, file: str) -> str:
        name = self._without_homework(stem(file))
        return re.sub(r"([ _.-])[ _.-]+", r"\1", _VERSION.sub("", name)).strip(_SEPARATORS)

    def _without_homework(self, name: str) -> str:
        for pattern in self._patterns:
            if len(pieces := pattern.split(name)) > 1:
                name = "_".join(filter(None, (piece.strip(_SEPARATORS) for piece in pieces)))
        return name

    def _name_of_source(self) -> str:
        """For a source in which no notebook names a student, and which is therefore one student's."""
        is_notebook = self._source.is_file() and not is_archive(self._source.name)
        nearest = reversed(self._source.parts[1 : -1 if is_notebook else None][-3:])
        return next(filter(None, (self._name_in_folder((printable(name),)) for name in nearest)), "")

    def _archive_wrapper(self) -> int:
        """1 if the source is an archive of a folder that holds several students, and otherwise 0."""
        files = [entry for entry in self._entries if not entry.litter]
        if not is_archive(self._source.name) or len({entry.parts[0] for entry in files}) != 1:
            return 0
        inside = (self._from_names(entry, 1) for entry in files if entry.is_notebook)
        return int(len({each.receipt for each in inside if each and not each.is_nameless}) > 1)

    def _is_canvas(self, folder: Parts) -> bool:
        receipts = self._canvas[folder].values()
        if len({receipt.authors[0].id for receipt in receipts}) > 1:
            return True
        if any((*folder, name) in self._as_named for name in self._canvas[folder]) and any(
            each[:-1] == folder and each[-1] not in self._canvas[folder] for each in self._as_named
        ):
            return False  # one student's folder among the others', which happens to have Canvas's form
        return not self._is_students_own(folder) and len({receipt.serial for receipt in receipts}) == len(receipts)

    def _is_students_own(self, folder: Parts) -> bool:
        return any(self._name_in_folder(folder[:end]) for end in range(1, len(folder) + 1))

    def _read_export(self, entry: Entry) -> dict[str, Receipt]:
        """Only a file beside `submission_N` folders is the platform's: a student's own must not name the authors."""
        above = entry.parts[:-1]
        beside = (each.parts[len(above)] for each in self._entries if each.parts[: len(above)] == above)
        if any(map(_is_submission, above)) or not any(map(_is_submission, beside)):
            return {}
        try:
            return platforms.read_gradescope(entry.read())
        except UnreadableError as error:
            if self._is_students_own(above):
                return {}
            raise UsageError(f"{self._source / entry.path}: {error}") from None


def _is_submission(name: str) -> bool:
    return re.fullmatch(r"submission_\d+", name) is not None
