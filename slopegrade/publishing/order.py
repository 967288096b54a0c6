"""What to release."""

from collections.abc import Callable
from dataclasses import dataclass

from slopegrade.course import Assignment, Course
from slopegrade.errors import SlopegradeError

Files = dict[str, bytes]  # by relative path, with forward slashes


class UnfitError(SlopegradeError):
    """The course cannot be released as it is. The message says what to change."""

    exit_code = 1


@dataclass(frozen=True)
class Order:
    course: Course
    names: list[str]
    jobs: int | None = None
    sandbox: bool = True
    container_mb: int = 768
    progress: Callable[[str], None] = lambda _: None

    @property
    def assignments(self) -> list[Assignment]:
        return [self.course.assignment(name) for name in self.names]
