"""Plain-text wording that the terminal and the reports for other programs share."""

from collections.abc import Iterable
from math import fsum

from slopegrade.results import Check


def feedback_text(check: Check) -> str:
    """What happened and what to try. Pass a check of `Result.for_student()`."""
    parts = slopes(check) if check.outcome == "passed" else [check.message, check.diagnosis, hint(check)]
    return "\n".join(filter(None, parts))


def hint(check: Check) -> str:
    return f"Try: {check.hint}" if check.hint and "is not written yet" not in check.message else ""


def slopes(check: Check) -> list[str]:
    return [f"{rate.label}: slope {rate.slope:.3f}, theory {rate.expected:.3f}" for rate in check.rates]


def tally(checks: Iterable[Check]) -> str:
    """As in `7.5 / 10`."""
    points = [(check.score, check.max_score) for check in checks]
    return f"{fsum(score for score, _ in points):g} / {fsum(most for _, most in points):g}"
