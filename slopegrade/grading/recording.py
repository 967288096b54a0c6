"""Recorded answers, which let a students' bundle run the public checks without the reference or the mistakes."""

import copy
import hashlib
import zlib
from collections.abc import Callable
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
from slopegrade.grading.sketches import fingerprint

# Inputs made on another processor or BLAS differ by rounding, some 1e-15. Different inputs differ by far more.
_SAME_INPUT = 1e-10
_STALE = "The recorded answers do not fit the checks. Get a fresh copy of the graders folder from the course staff."


class _Table:
    """Values by key and call, where calls that differ only by rounding are the same."""

    def __init__(self, rows: dict[str, list[tuple[Array, Any]]]) -> None:
        self.rows = rows

    def find(self, key: str, call: Call | None, missing: Callable[[], Any], keep: bool = False) -> Any:
        outline, values = fingerprint(call)
        rows = self.rows.setdefault(f"{key} {hashlib.sha256(outline.encode()).hexdigest()[:16]}", [])
        scale = np.abs(values[np.isfinite(values)]).max(initial=0.0)
        for known, value in rows:
            if np.allclose(values, known, rtol=_SAME_INPUT, atol=1e-3 * _SAME_INPUT * scale, equal_nan=True):
                return value
        value = missing()
        if keep:
            rows.append((values, value))
        return value


class Recorder(LiveOracle):
    """A live oracle that keeps all that it is asked."""

    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment)
        self._table = _Table({})

    def answer(self, name: str, call: Call | None) -> Any:
        message = wire.encode([super().answer(name, call)])
        kept = self._table.find(f"answer {name}", call, lambda: wire.decode(message)[0], keep=True)
        if wire.encode([kept]) != message:
            raise GraderError(f"Two calls of the reference's {name} look alike, but differ in their answers.")
        return copy.deepcopy(kept)

    def sketch_of(self, name: str, mistake: Mistake | None, call: Call) -> Array | None:
        live = super().sketch_of
        key = _sketch_key(name, mistake, self.mistakes)
        return self._table.find(key, call, lambda: live(name, mistake, call), keep=True)

    def to_bytes(self, shipped: Assignment) -> bytes:
        """The recording, tied to the checks as they stand in the bundle that `shipped` belongs to."""
        # A mistake's name may tell too much of its code.
        mistakes = [astuple(replace(each, name=str(index), code=None)) for index, each in enumerate(self.mistakes)]
        return zlib.compress(wire.encode([_digest(shipped), mistakes, self._table.rows]))


class RecordedOracle:
    def __init__(self, assignment: Assignment) -> None:
        try:
            digest, mistakes, rows = wire.decode(zlib.decompress(assignment.recording.read_bytes()))
        except (OSError, ValueError, zlib.error, wire.WireError):
            raise GraderError(_STALE) from None
        if digest != _digest(assignment):
            raise GraderError(_STALE)
        self.mistakes = [Mistake(*fields) for fields in mistakes]
        self._table = _Table(rows)

    def answer(self, name: str, call: Call | None) -> Any:
        return copy.deepcopy(self._table.find(f"answer {name}", call, _refuse_as_stale))

    def sketch_of(self, name: str, mistake: Mistake | None, call: Call) -> Array | None:
        return self._table.find(_sketch_key(name, mistake, self.mistakes), call, lambda: None)


def _refuse_as_stale() -> None:
    raise GraderError(_STALE)


def _sketch_key(name: str, mistake: Mistake | None, mistakes: list[Mistake]) -> str:
    return f"sketch {name} {mistakes.index(mistake) if mistake else 'reference'}"


def _digest(assignment: Assignment) -> str:
    """Of the public checks and the modules that they may import, whatever Git has done to their line endings."""
    files = [*assignment.graders.parent.glob("*.py"), *assignment.graders.glob("*.py")]
    texts = sorted(path.read_text("utf-8") for path in files)
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
