"""What to grade, and how."""

from dataclasses import dataclass

from slopegrade.notebook.submission import Submission

PUBLIC_SEED = 0


@dataclass(frozen=True)
class Job:
    submission: Submission
    assignment: str | None = None  # recognised from the notebook if None
    public: bool = False  # run the public checks only
    seed: int | None = None  # replaces the course's private seed
    public_seed: int = PUBLIC_SEED
    questions: tuple[str, ...] = ()  # run only the checks of these questions, by number, and what they need
    functions: tuple[str, ...] = ()  # likewise, by the functions that they use
    time_share: float = 1.0  # scales every time limit
