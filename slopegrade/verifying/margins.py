"""How far correct solutions stay from failing each statistical check, measured over seeds (see docs/fairness.md)."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

from slopegrade.checks.rates import BANDS
from slopegrade.results import Rate, Result, Statistic

SAFE_MARGIN = 4.9  # a normal variable is this many standard deviations from its mean once in a million draws
WRONG_BY = 0.2  # the error in a slope that must be caught
SAFE_POWER = 0.99


@dataclass(frozen=True)
class Margin:
    """Each figure is the worst among the correct solutions."""

    check: str
    label: str
    runs: int
    failures: int
    deviations: float
    power: float | None  # the chance of catching a slope that is off by WRONG_BY

    @property
    def is_safe(self) -> bool:
        return self.deviations >= SAFE_MARGIN and (self.power is None or self.power >= SAFE_POWER)


class Tally:
    def __init__(self) -> None:
        self._seen: dict[tuple[str, int], dict[str, list[Rate | Statistic]]] = defaultdict(lambda: defaultdict(list))

    def add(self, solution: str, result: Result) -> None:
        for check in result.checks:
            observations: list[Rate | Statistic] = [*check.rates, *check.statistics]
            for index, observation in enumerate(observations):
                self._seen[check.id, index][solution].append(observation)

    def margins(self) -> list[Margin]:
        margins = []
        for (check, _), by_solution in sorted(self._seen.items()):
            runs = [observation for observations in by_solution.values() for observation in observations]
            figures = [_figures(observations) for observations in by_solution.values() if len(observations) > 1]
            powers = [power for _, power in figures if power is not None]
            deviations = min((deviations for deviations, _ in figures), default=math.nan)
            failures = sum(not observation.passed for observation in runs)
            margins.append(Margin(check, runs[0].label, len(runs), failures, deviations, min(powers, default=None)))
        return margins


def _figures(observations: list[Rate | Statistic]) -> tuple[float, float | None]:
    if rates := [each for each in observations if isinstance(each, Rate)]:
        return _rate_figures(rates)
    statistics = [each for each in observations if isinstance(each, Statistic)]
    # An end may itself depend on the seed, so it is the distance to it whose spread counts.
    above = [each.value - each.low for each in statistics if each.low is not None]
    below = [each.high - each.value for each in statistics if each.high is not None]
    return min((_ratio(fmean(room), stdev(room)) for room in (above, below) if len(room) > 1), default=math.inf), None


def _rate_figures(rates: list[Rate]) -> tuple[float, float]:
    """A correct slope fails only if it is outside the tolerance at the last stage; a wrong one escapes at any."""
    gaps = [rate.first_slope - rate.expected for rate in rates]
    offset, spread, tolerance = abs(fmean(gaps)), stdev(gaps), rates[0].tolerance
    bands = BANDS if rates[0].first_replicates > 1 else BANDS[-1:]
    spreads = [spread / math.sqrt(2**stage) for stage in range(len(bands))]
    escapes = [
        NormalDist().cdf(max(min(_ratio(band * tolerance + offset - WRONG_BY, deviation), 40), -40))
        for band, deviation in zip(bands, spreads, strict=True)
    ]
    return _ratio(tolerance - offset, spreads[-1]), max(1 - sum(escapes), 0.0)


def _ratio(distance: float, deviation: float) -> float:
    return distance / deviation if deviation > 0 else math.copysign(math.inf, distance)
