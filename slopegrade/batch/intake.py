"""Turning a source's files into hand-ins, with an account of every file that is not one."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from slopegrade.batch.owners import Owned, Owners
from slopegrade.batch.platforms import before_renaming
from slopegrade.batch.sources import Entry, Lister, Parts, is_archive
from slopegrade.batch.store import Store
from slopegrade.course import Course
from slopegrade.errors import UnreadableError
from slopegrade.gradebook.records import Author, HandIn, OtherFile, Receipt
from slopegrade.notebook.reading import require_size
from slopegrade.notebook.submission import MAX_HELPERS_MB, Submission, find_helpers
from slopegrade.text import listed, printable

MAX_NOTEBOOKS = 100  # from one student in one download


@dataclass
class Intake:
    source: str
    hand_ins: list[HandIn] = field(default_factory=list)
    other_files: list[OtherFile] = field(default_factory=list)


class Reader:
    """Reads one source, and keeps a copy of each notebook and helper."""

    def __init__(self, source: Path, course: Course, store: Store) -> None:
        self._source, self._course, self._store = source, course, store
        self._intake = Intake(printable(str(source)))
        self._helped: dict[str, str] = {}  # a helper's path, and its notebook's
        self._data_files = {name for each in course.assignments.values() for name in each.data_files()}

    def read(self, lister: Lister, on_notebook: Callable[[], None]) -> Intake:
        entries = sorted(lister.entries(self._source), key=lambda entry: entry.parts)
        bundles: defaultdict[tuple[Parts, tuple[Author, ...]], list[Owned]] = defaultdict(list)
        ownerless: dict[Parts, Entry] = {}
        for each in Owners(self._source, entries, self._course.assignments).assign():
            if isinstance(each, Owned):
                bundles[each.download, each.receipt.authors].append(each)
            else:
                ownerless[each.parts] = each
        for bundle in bundles.values():
            for hand_in in self._hand_ins(bundle, ownerless):
                self._intake.hand_ins.append(hand_in)
                on_notebook()
        handed_in = {each.path for each in self._intake.hand_ins if each.kind != "absent"}
        self._intake.other_files = [self._account_for(entry) for entry in entries if entry.path not in handed_in]
        return self._intake

    def _hand_ins(self, bundle: list[Owned], ownerless: dict[Parts, Entry]) -> Iterator[HandIn]:
        files = [each for each in bundle if not each.entry.litter and not each.entry.is_notebook]
        notebooks = [each for each in bundle if each.entry.is_notebook]
        if not notebooks:
            yield self._in_place_of_notebook(files[0] if files else bundle[0], files)
        # Canvas lists one attempt's files, each with a number of its own.
        serial = max(each.receipt.serial for each in bundle)
        for count, notebook in enumerate(sorted(notebooks, key=lambda each: len(each.inner)), 1):
            hand_in = self._blank(notebook, serial)
            try:
                if count > MAX_NOTEBOOKS:
                    raise UnreadableError(f"This student handed in over {MAX_NOTEBOOKS} notebooks.")
                require_size(notebook.entry.size)
                content = notebook.entry.read()
            except UnreadableError as error:
                hand_in.problem = str(error)
            else:
                hand_in.content = self._store.keep(content)
                helpers = self._helpers(notebook, content, files)
                hand_in.helpers = {name: self._store.keep(helper) for name, helper in helpers.items()}
                hand_in.warnings = self._warnings(notebook, content, ownerless)
            yield hand_in

    def _blank(self, file: Owned, serial: int = 0) -> HandIn:
        receipt = Receipt(file.receipt.authors, file.receipt.time, file.receipt.is_late, serial)
        name = (file.inner or file.entry.parts)[-1]
        return HandIn(source=self._intake.source, path=file.entry.path, name=name, receipt=receipt)

    def _in_place_of_notebook(self, first: Owned, files: list[Owned]) -> HandIn:
        hand_in = self._blank(first, first.receipt.serial)
        if not files:
            hand_in.kind = "absent"
        names = listed(["/".join(each.inner) or each.entry.parts[-1] for each in files[:5]] or ["nothing"])
        hand_in.problem = first.entry.problem or f"No notebook was handed in, only {names}. Hand in the .ipynb file."
        return hand_in

    def _helpers(self, notebook: Owned, content: bytes, files: list[Owned]) -> dict[str, bytes]:
        if notebook.is_loose:
            return {}
        if self._source.is_file() and not is_archive(self._source.name):  # one notebook, given by itself
            is_own_folder = notebook.receipt.authors[0].platform == "folder"
            return Submission.from_file(self._source, self._course.private_paths).helpers if is_own_folder else {}
        if not files:
            return {}
        by_path: dict[str, Entry] = {}
        for file in sorted(files, key=lambda file: _distance(file.receipt, notebook.receipt)):
            path = "/".join(file.inner)
            for name in (path, before_renaming(path) if file.receipt.serial else path):
                by_path.setdefault(name, file.entry)
        folder = "/".join(notebook.inner[:-1])

        def fetch(name: str) -> bytes | None:
            entry = by_path.get(posixpath.join(folder, name))
            try:
                return entry.read() if entry and entry.size <= MAX_HELPERS_MB * 2**20 else None
            except UnreadableError:
                return None

        helpers = find_helpers(content, fetch)
        self._helped |= {by_path[posixpath.join(folder, name)].path: notebook.entry.path for name in helpers}
        return helpers

    def _warnings(self, notebook: Owned, content: bytes, ownerless: dict[Parts, Entry]) -> list[str]:
        warnings = ["Its name does not say whose it is."] if notebook.is_nameless else []
        if notebook.is_loose and (ownerless or self._source.is_file()):

            def lies_beside(name: str) -> bytes | None:
                is_there = (*notebook.download, *name.split("/")) in ownerless
                return b"" if is_there or (self._source.is_file() and (self._source.parent / name).is_file()) else None

            if wanted := sorted(find_helpers(content, lies_beside).keys() - self._data_files):
                warnings.append(
                    f"It uses {listed(wanted)}, which could be anyone's in a shared folder, and was not given to it. "
                    "Put this student's files in a folder of their own."
                )
        return warnings

    def _account_for(self, entry: Entry) -> OtherFile:
        if entry.path in self._helped:
            return OtherFile(entry.path, "helper", f"used by {self._helped[entry.path]}")
        return OtherFile(entry.path, "skipped", entry.litter or entry.problem or "not a notebook, nor used by one")


def _distance(first: Receipt, second: Receipt) -> float:
    """How far apart two uploads were, so that a notebook gets the helper that came with it."""
    if first.time and second.time:
        return abs((first.time - second.time).total_seconds())
    return abs(first.serial - second.serial)
