"""The inputs and simulated data of homework 4."""

from collections.abc import Callable

import numpy as np

# Odd functions on [-1, 1] with slope 1 at zero, scaled by a tilt that keeps the density positive. Each has a cusp that
# no valid kernel cancels, so the bias falls at the worst-case rate. A cusp must be odd for an odd kernel to see it,
# which at beta = 3 takes a logarithm.
CUSPS = {
    2: (3.6, lambda t: t * (1 - np.abs(t))),
    3: (3.1, lambda t: t * (1 - t * t * (1 - np.log(np.abs(t) + 1e-300)))),
    4: (2.1, lambda t: t * (1 - t * t * (1 + np.abs(t)) / 2)),
}
TREATMENT_EFFECT = 2.0


def cusp_samples(rng: np.random.Generator, beta: int, half_width: float, shape: tuple[int, ...]) -> np.ndarray:
    """Draws from the density (1 + tilt * cusp(x / half_width)) / (2 * half_width) on [-half_width, half_width]."""
    tilt, cusp = CUSPS[beta]
    t = rng.random(shape)
    return half_width * np.where(rng.uniform(-1, 1, shape) < tilt * cusp(t), t, -t)


def cusp_slope(beta: int, half_width: float) -> float:
    """The derivative of that density at zero."""
    tilt, _ = CUSPS[beta]
    return tilt / (2 * np.square(half_width))


def lopsided_kernel(u: np.ndarray) -> np.ndarray:
    """Neither odd nor even, so that reversing its argument differs from changing its sign."""
    u = np.asarray(u, dtype=float)
    return np.maximum(1 - u * u, 0.0) * (0.5 + u)


def on_any_shape(kernel: Callable[[np.ndarray], np.ndarray]) -> Callable[[np.ndarray], np.ndarray]:
    """A kernel that need only take a flat array, as Question 1 asks, made to take all that Question 2 promises.

    Without this, a correct kernel and a correct estimator could fail together, over an empty window or a list.
    """

    def entry_by_entry(u: np.ndarray) -> np.ndarray:
        if isinstance(u, float) and abs(u) > 1:  # most of a plain loop's calls
            return np.float64(0)
        u = np.asarray(u, dtype=float)
        values, inside = np.zeros(u.shape), np.abs(u) <= 1
        if inside.any():
            values[inside] = np.ravel(kernel(u[inside]))
        return values[()]

    return entry_by_entry


def observational_study(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Outcomes, treatments and propensities, where one covariate raises both the outcome and the propensity."""
    covariate = rng.uniform(-1, 1, n)
    propensity = 0.45 + 0.3 * covariate
    treated = np.zeros(n, dtype=int)
    while treated.min() == treated.max():
        treated = (rng.random(n) < propensity).astype(int)
    return 1 + 2 * covariate + TREATMENT_EFFECT * treated + rng.normal(size=n), treated, propensity


def logistic_labels(rng: np.random.Generator, X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return (X @ theta + rng.logistic(size=X.shape[:-1]) > 0).astype(int)


def overlapping_classes(rng: np.random.Generator, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Logistic data with uncentred columns, and a likelihood that has a well-marked maximum on any seed."""
    X = rng.uniform(0.7, 1.2, d) * rng.normal(size=(n - 2 * d, d)) + 0.4
    y = logistic_labels(rng, X, 1.8 / np.sqrt(d) * (-1.0) ** np.arange(d))
    # A point on each axis that occurs with both labels: no plane separates the classes.
    X, y = np.vstack([X, 2 * np.eye(d), 2 * np.eye(d)]), np.concatenate([y, np.repeat([0, 1], d)])
    order = rng.permutation(n)
    return X[order], y[order]
