"""A known wrong version of a graded function: both a diagnosis for students and a test of the checks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Mistake:
    name: str
    function: str
    diagnosis: str
    any_constant: bool
    rtol: float
    code: Callable[..., Any] | None = None  # a students' bundle has its answers instead

    @property
    def sentence(self) -> str:
        return f"This matches {self.diagnosis.rstrip('.')}."


def mistake(
    function: str, diagnosis: str, any_constant: bool = False, rtol: float = 1e-5
) -> Callable[[Callable[..., Any]], Mistake]:
    """Mark a function as a wrong version of `function`. `diagnosis` completes the sentence "This matches …"."""
    return lambda code: Mistake(code.__name__, function, diagnosis, any_constant, rtol, code)
