"""The course score: the sum, over groups of homeworks, of each group's best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import fsum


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
