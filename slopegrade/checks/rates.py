"""Statistical checks: the slope at which an error falls, and random quantities that must stay in an interval."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
from numpy.typing import ArrayLike

from slopegrade.checks.forms import Array, as_number
from slopegrade.errors import GraderError
from slopegrade.results import Rate, Statistic

# Each stage doubles the replicates, and passes within this share of the tolerance. Early bands are narrow because
# early slopes are noisy: a wrong slope must not wander in.
BANDS = (0.4, 0.7, 0.9, 1.0)
# A slope this many standard errors outside the tolerance is beyond doubt, even with heavy-tailed losses.
HOPELESS = 10

_observations: ContextVar[list[Rate | Statistic] | None] = ContextVar("observations", default=None)
_stops_early = ContextVar("stops_early", default=True)


@contextmanager
def observed() -> Iterator[list[Rate | Statistic]]:
    """Collect what the statistical checks inside the block measure, whether they pass or fail."""
    observations: list[Rate | Statistic] = []
    token = _observations.set(observations)
    try:
        yield observations
    finally:
        _observations.reset(token)


@contextmanager
def every_stage() -> Iterator[None]:
    """Let no rate check inside the block stop early, so that a recording holds all that a slower verdict needs."""
    token = _stops_early.set(False)
    try:
        yield
    finally:
        _stops_early.reset(token)


def assert_rate(
    simulate: Callable[[int, int], ArrayLike],
    ns: Sequence[int],
    exponent: float,
    tolerance: float = 0.1,
    replicates: int = 128,
    root: bool = False,
    label: str = "error",
    variable: str = "n",
) -> Rate:
    """Require the mean of `simulate(n, replicates)`, or its square root, to scale as `n ** exponent`.

    `simulate` returns one non-negative loss for each fresh replicate. With `replicates=1` the loss is taken to be
    exact, and is computed once.
    """
    __tracebackhide__ = True
    if len(set(ns)) < 2 or min(ns) <= 0:
        raise GraderError(f"A rate needs at least two different positive values of {variable}, not {ns}.")
    power = 0.5 if root else 1.0
    losses = np.empty((len(ns), 0))
    slopes = []
    for band in BANDS if replicates > 1 else BANDS[-1:]:
        count = losses.shape[1] or replicates
        with np.errstate(all="ignore"):
            losses = np.hstack([losses, [_losses(simulate(n, count), count) for n in ns]])
            means = losses.mean(axis=1)
        _require_loggable(means, ns, label, variable)
        slope, intercept, standard_error = (power * value for value in _fit(ns, losses, means))
        slopes.append(slope)
        gap = abs(slope - exponent)
        passed = gap <= band * tolerance
        if _stops_early.get() and (passed or gap > 2 * tolerance + HOPELESS * standard_error):
            break
    rate = Rate(
        label=label,
        variable=variable,
        ns=[float(n) for n in ns],
        errors=(means**power).tolist(),
        slope=slope,
        intercept=intercept,
        standard_error=standard_error,
        expected=float(exponent),
        tolerance=float(tolerance),
        replicates=losses.shape[1],
        first_slope=slopes[0],
        first_replicates=int(replicates),
        passed=bool(passed),
    )
    _observe(rate)
    if not passed:
        points = ", ".join(f"{error:.3g} at {n:,g}" for n, error in zip(rate.ns, rate.errors, strict=True))
        raise AssertionError(
            f"Your {label} has log-log slope {slope:.3f} (standard error {standard_error:.3f}) for {variable} from "
            f"{min(ns):,g} to {max(ns):,g}; expected {exponent:.3f} ± {tolerance:g}.\nMeasured: {points}."
        )
    return rate


def assert_between(value: object, low: float = -math.inf, high: float = math.inf, label: str = "value") -> None:
    """Require a random quantity to lie in [low, high], and record it so that its margin can be measured."""
    __tracebackhide__ = True
    if not low <= high:
        raise GraderError(f"The interval for the {label} is empty: [{low}, {high}].")
    number = as_number(value, f"the {label}")
    bottom, top = (float(end) if math.isfinite(end) else None for end in (low, high))
    passed = bool(low <= number <= high)
    _observe(Statistic(label=label, value=number, low=bottom, high=top, passed=passed))
    if not passed:
        wanted = f"between {low:.4g} and {high:.4g}"
        if bottom is None or top is None:
            wanted = f"at most {high:.4g}" if bottom is None else f"at least {low:.4g}"
        raise AssertionError(f"The {label} came out as {number:.4g}; it should be {wanted}.")


def _losses(values: ArrayLike, count: int) -> Array:
    losses = np.atleast_1d(np.asarray(values, dtype=float))
    if losses.shape != (count,):
        raise GraderError(f"The simulation should return {count} losses, one a replicate, not shape {losses.shape}.")
    return losses


def _require_loggable(means: Array, ns: Sequence[int], label: str, variable: str) -> None:
    for n, mean in zip(ns, means, strict=True):
        if not np.isfinite(mean):
            raise AssertionError(
                f"Your {label} is NaN or infinite at {variable} = {n:,g}, so it has no rate. "
                "Look for a division by zero or an overflow."
            )
        if mean <= 0:
            raise AssertionError(
                f"Your {label} is {mean:.3g} at {variable} = {n:,g}, where it should be positive, so it has no rate. "
                "Does the result depend on the data?"
            )


def _fit(ns: Sequence[int], losses: Array, means: Array) -> tuple[float, float, float]:
    """The least-squares slope and intercept of log mean on log n, and the slope's delta-method standard error."""
    x, y = np.log(np.asarray(ns, dtype=float)), np.log(means)
    weights = (x - x.mean()) / np.sum((x - x.mean()) ** 2)
    slope = float(weights @ y)
    count = losses.shape[1]
    variances = (losses / means[:, None]).var(axis=1, ddof=1) / count if count > 1 else np.zeros(len(ns))
    return slope, float(y.mean() - slope * x.mean()), math.sqrt(weights**2 @ variances)


def _observe(observation: Rate | Statistic) -> None:
    if (observations := _observations.get()) is not None:
        observations.append(observation)
