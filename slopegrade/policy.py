"""The course's rules: what lateness costs, and the sum, over groups of homeworks, of each group's best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import ceil, fsum
from zoneinfo import ZoneInfo

from slopegrade.course import LatePolicy, Policy


@dataclass(frozen=True)
class Best:
    group: tuple[str, ...]
    score: float | None  # None: undecided
    source: str | None  # the homework that gave the score


@dataclass(frozen=True)
class Standing:
    groups: tuple[Best, ...]
    total: float | None


def standing(groups: Sequence[Sequence[str]], scores: Mapping[str, float | None]) -> Standing:
    """Apply the policy. A homework absent from `scores` counts 0; a None leaves its group and the total undecided."""
    bests = tuple(_best(tuple(group), scores) for group in groups)
    decided = [best.score for best in bests if best.score is not None]
    return Standing(bests, fsum(decided) if len(decided) == len(bests) else None)


def _best(group: tuple[str, ...], scores: Mapping[str, float | None]) -> Best:
    handed_in = [name for name in group if name in scores]
    known = {name: score for name in handed_in if (score := scores[name]) is not None}
    if len(known) < len(handed_in):
        return Best(group, None, None)
    if not known:
        return Best(group, 0.0, None)
    source = max(known, key=known.__getitem__)
    return Best(group, known[source], source)


def days_late(handed_in: datetime, due: datetime, policy: Policy) -> int:
    """The periods of 24 hours begun since the deadline and its grace. A time with no offset is the course's."""
    zone = ZoneInfo(policy.time_zone) if policy.time_zone else due.tzinfo or handed_in.tzinfo or UTC
    # In UTC, because Python subtracts two times of one zone as if the clocks never changed.
    end, start = (moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC) for moment in (handed_in, due))
    return max(ceil((end - start - timedelta(minutes=policy.late.grace_minutes)) / timedelta(days=1)), 0)


def penalty_percent(days: int, late: LatePolicy) -> float:
    """The share of the earned score that is lost."""
    if late.max_days is not None and days > late.max_days:
        return 100.0
    return min(days * late.percent_per_day, 100.0)
