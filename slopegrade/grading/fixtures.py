"""The objects that a check receives: `student`, `reference` and `part`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from slopegrade.errors import GraderError
from slopegrade.execution.requests import Call, bound
from slopegrade.grading.oracle import Oracle


class Answerer(Protocol):
    def call(self, name: str, calls: list[Call]) -> list[Any]: ...

    def read(self, name: str) -> Any: ...


class Function:
    """A function of the notebook or of the reference."""

    def __init__(self, answerer: Answerer, name: str) -> None:
        self.answerer = answerer
        self.label = name

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.answerer.call(self.label, [(arguments, keywords)])[0]

    def map(self, argument_tuples: Iterable[Iterable[Any]]) -> list[Any]:
        calls: list[Call] = [(tuple(arguments), {}) for arguments in argument_tuples]
        return self.answerer.call(self.label, calls) if calls else []

    def bind(self, *template: Any) -> Callable[..., Any]:
        function: Any = bound(self, *template)
        function.label = self.label
        return function

    def __deepcopy__(self, memo: object) -> "Function":
        return self


class Namespace:
    """`student` or `reference`: functions are attributes, and variables are items."""

    def __init__(self, answerer: Answerer) -> None:
        self._answerer = answerer

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):
            raise AttributeError(name)
        return Function(self._answerer, name)

    def __getitem__(self, name: str) -> Any:
        return self._answerer.read(name)


class ReferenceAnswerer:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle

    def call(self, name: str, calls: list[Call]) -> list[Any]:
        return [self._oracle.answer(name, call) for call in calls]

    def read(self, name: str) -> Any:
        return self._oracle.answer(name, None)


class Parts:
    """Partial credit. A failure inside `with part(points):` costs those points, and the check goes on."""

    def __init__(self, max_score: float, explain: Callable[[BaseException], str | None]) -> None:
        self.earned = 0.0
        self.lost = 0.0
        self.messages: list[str] = []
        self._max_score = max_score
        self._explain = explain

    @contextmanager
    def __call__(self, points: float) -> Iterator[None]:
        if not 0 < points <= self._max_score - self.earned - self.lost + 1e-9:
            raise GraderError(f"A part of {points} points does not fit in a check of {self._max_score:g}.")
        try:
            yield
        except BaseException as error:
            if (message := self._explain(error)) is None:
                raise
            self.lost += points
            self.messages.append(message)
        else:
            self.earned += points
