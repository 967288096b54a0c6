"""Recorded answers, which let a students' bundle run the public checks without the reference or the mistakes."""

import copy
import hashlib
import zlib
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from slopegrade.checks.forms import Array
from slopegrade.checks.mistakes import Mistake
from slopegrade.course import Assignment
from slopegrade.errors import GraderError
from slopegrade.execution import wire
from slopegrade.execution.requests import Call
from slopegrade.grading.oracle import LiveOracle
from slopegrade.grading.sketches import fingerprint, sketch
from slopegrade.notebook.starter import Starter

_ANSWER, _REFERENCE = "answer", "reference"
_CHANGED = (
    "The recorded answers are stale: a file in the `course` folder has changed. Restore that folder, from Git or from "
    "a fresh copy. Your own work belongs in the `assignments` folder beside it."
)
_UNKNOWN = (
    "The recorded answers are stale: they hold none for this call of {}. Install the versions in requirements.txt, "
    "and tell the course staff if that does not help."
)

Entry = dict[str | int, Any]  # about one call: the reference's answer, its sketch, and each mistake's by number


class _Table:
    """An entry for each call, where calls that differ only by rounding are the same."""

    def __init__(self, groups: dict[str, tuple[Array, list[Entry]]]) -> None:
        self.groups = groups  # by name and outline: a row of numbers for each call, and its entry

    def entry(self, name: str, call: Call | None, keep: bool = False) -> Entry:
        wanted = fingerprint(call)
        key = f"{name} {hashlib.sha256(wanted.outline.encode()).hexdigest()[:16]}"
        rows, entries = self.groups.get(key, (np.empty((0, wanted.values.size)), []))
        for index in np.flatnonzero((np.abs(rows - wanted.values) <= wanted.slack).all(axis=1)):
            return entries[index]
        entry: Entry = {}
        if keep:
            self.groups[key] = np.vstack([rows, wanted.values]), [*entries, entry]
        return entry


class Recorder(LiveOracle):
    """A live oracle that keeps all that it is asked."""

    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment)
        self._table = _Table({})

    def answer(self, name: str, call: Call | None) -> Any:
        try:
            (answer,) = wire.decode(wire.encode([super().answer(name, call)]))
        except wire.NotPlainError as error:
            raise GraderError(f"The reference's {name} gives {error}, which cannot be recorded.") from None
        kept = self._table.entry(name, call, keep=True).setdefault(_ANSWER, answer)
        if not _agree(kept, answer):
            raise GraderError(
                f"Two calls of the reference's {name} look alike, but differ in their answers. Give it a generator "
                "if it draws random numbers, and write each lambda that it takes on a line of its own."
            )
        return copy.deepcopy(answer)

    def sketch_of(self, name: str, mistake: Mistake | None, call: Call) -> Array | None:
        entry = self._table.entry(name, call, keep=True)
        key: str | int = self.mistakes.index(mistake) if mistake else _REFERENCE
        if key not in entry:
            entry[key] = super().sketch_of(name, mistake, call)
        return entry[key]

    def to_bytes(self, shipped: Assignment) -> bytes:
        """The recording, tied to the checks as they stand in the bundle that `shipped` belongs to."""
        asked = {key for _, entries in self._table.groups.values() for entry in entries for key in entry}
        # A mistake's name may tell too much of its code, and one that no public check can show stays private.
        mistakes = {
            number: astuple(replace(mistake, name=str(number), code=None))
            for number, mistake in enumerate(self.mistakes)
            if number in asked
        }
        return zlib.compress(wire.encode([_digest(shipped), mistakes, self._table.groups]))


class RecordedOracle:
    def __init__(self, assignment: Assignment) -> None:
        try:
            digest, mistakes, groups = wire.decode(zlib.decompress(assignment.recording.read_bytes()))
            if digest != _digest(assignment):
                raise GraderError(_CHANGED)
        except (OSError, ValueError, zlib.error, wire.WireError):
            raise GraderError(_CHANGED) from None
        self.mistakes = [Mistake(*fields) for fields in mistakes.values()]
        self._table = _Table(groups)

    def answer(self, name: str, call: Call | None) -> Any:
        if _ANSWER not in (entry := self._table.entry(name, call)):
            raise GraderError(_UNKNOWN.format(name))
        return copy.deepcopy(entry[_ANSWER])

    def sketch_of(self, name: str, mistake: Mistake | None, call: Call) -> Array | None:
        return self._table.entry(name, call).get(int(mistake.name) if mistake else _REFERENCE)


def _agree(first: object, second: object) -> bool:
    """Whether two answers are the same but for rounding, as those to inputs that differ by rounding are."""
    one, other = sketch(first), sketch(second)
    if one is None or other is None or one.shape != other.shape:
        return wire.encode([first]) == wire.encode([second])
    size = np.abs(one[1:][np.isfinite(one[1:])]).max(initial=0.0)
    return np.allclose(one, other, rtol=1e-8, atol=1e-10 * size, equal_nan=True)


def _digest(assignment: Assignment) -> str:
    """Of the starter's cells, the public checks and the modules beside them, whatever their line endings."""
    files = [*assignment.graders.parent.glob("*.py"), *assignment.graders.glob("*.py")]
    texts = sorted(path.read_text("utf-8") for path in files if not path.name.startswith("."))
    texts += [cell.source for cell in Starter(assignment).notebook.cells]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
