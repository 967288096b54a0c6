"""What the student's functions answered, kept so that a failure can be traced to a known mistake."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from slopegrade.checks.forms import Array, described
from slopegrade.checks.mistakes import Mistake
from slopegrade.execution.requests import Call
from slopegrade.grading.oracle import Oracle
from slopegrade.grading.sketches import sketch

CALLS_PER_CHECK = 48  # of each function; a simulation's thousands of calls would say no more
MAX_REQUEST_BYTES = 4 * 2**20


@dataclass
class Exchange:
    """One round trip. Its calls stay pickled until a check fails, so a passing check pays nothing."""

    function: str
    pickled_calls: bytes
    answers: list[Any]
    _sketches: dict[Mistake | None, list[Array | None]] = field(default_factory=dict)

    @cached_property
    def calls(self) -> list[Call]:
        return pickle.loads(self.pickled_calls)[: len(self.answers)]

    @cached_property
    def observed(self) -> list[Array | None]:
        return [sketch(answer) for answer in self.answers]

    def predicted(self, oracle: Oracle, mistake: Mistake | None) -> Iterator[Array | None]:
        known = self._sketches.setdefault(mistake, [])
        for index, call in enumerate(self.calls):
            if index == len(known):
                known.append(oracle.sketch_of(self.function, mistake, call))
            yield known[index]


class Evidence:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        self._earlier: list[Exchange] = []
        self._current: list[Exchange] = []

    def add(self, function: str, pickled_calls: bytes, answers: list[Any]) -> None:
        room = CALLS_PER_CHECK - sum(len(each.answers) for each in self._current if each.function == function)
        if room > 0 and len(pickled_calls) <= MAX_REQUEST_BYTES:
            self._current.append(Exchange(function, pickled_calls, answers[:room]))

    def end_check(self) -> None:
        self._earlier += self._current
        self._current = []

    def diagnosis(self) -> str:
        """For each function of the current check, the one known mistake that explains all its answers so far."""
        sentences = []
        for function in dict.fromkeys(each.function for each in self._current):
            current = [each for each in self._current if each.function == function]
            everything = current + [each for each in self._earlier if each.function == function]
            matches = [
                mistake
                for mistake in self._oracle.mistakes
                if mistake.function == function
                and self._explains(mistake, everything, mistake)
                and not self._explains(None, current, mistake)
            ]
            if len({mistake.diagnosis for mistake in matches}) == 1:
                sentences.append(matches[0].sentence)
        return " ".join(sentences)

    def malformed_answer(self) -> str:
        """Why an answer in the current check is of no use to any check, if one is."""
        for exchange in self._current:
            references = exchange.predicted(self._oracle, None)
            for answer, got, want in zip(exchange.answers, exchange.observed, references, strict=True):
                if want is None:
                    continue
                if got is None or got[0] != want[0]:
                    wanted = "a number" if want[0] == 1 else f"{want[0]:,.0f} numbers"
                    return f"{exchange.function} should return {wanted}, but returned {described(answer)}."
                if np.isfinite(want).all() and not np.isfinite(got).all():
                    return f"{exchange.function} returned NaN or infinity."
        return ""

    def consult_everything(self) -> None:
        """Ask the oracle all that a diagnosis of these calls could ask, so that a recording holds it."""
        for exchange in self._earlier:
            for mistake in [None, *(each for each in self._oracle.mistakes if each.function == exchange.function)]:
                list(exchange.predicted(self._oracle, mistake))

    def _explains(self, source: Mistake | None, exchanges: list[Exchange], manner: Mistake) -> bool:
        """Whether a mistake, or the reference, gives the student's answers, compared in the manner of a mistake."""
        factor = None if manner.any_constant else 1.0
        compared = 0
        for exchange in exchanges:
            for got, want in zip(exchange.observed, exchange.predicted(self._oracle, source), strict=True):
                if got is None or want is None or got[0] != want[0]:
                    return False
                got, want = got[1:], want[1:]
                size = np.where(np.isfinite(want), np.abs(want), 0.0)
                compared += int(np.count_nonzero(size))
                with np.errstate(all="ignore"):
                    if factor is None and size.any():
                        factor = got[size.argmax()] / want[size.argmax()]
                        if not 0 < factor < np.inf:
                            return False
                    slack = max(1e-7 * size.max(initial=0.0), 1e-14)
                    if not np.allclose(got / (factor or 1.0), want, manner.rtol, slack, equal_nan=True):
                        return False
        return not manner.any_constant or compared > 1  # one number equals any other, up to a constant
