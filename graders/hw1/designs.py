"""Inputs and properties that the public and hidden checks of homework 1 share."""

import numpy as np

from graders.designs import uniform_ball
from slopegrade import as_array, assert_rate

SOLVER_ACCURACY = 1e-3  # what the starter asks of every function that may be solved numerically


def skewed_values(rng: np.random.Generator, n: int) -> np.ndarray:
    """Shuffled values at least 0.05 apart, whose gaps widen to the right, so that mean and median differ."""
    gaps = 0.05 + rng.uniform(0.5, 1, n) * np.linspace(0, 1, n) ** 2 * 20 / n
    return rng.permutation(np.cumsum(gaps)) + rng.uniform(1, 2)


def misspecified_regression(rng: np.random.Generator, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Correlated, uncentred, well-conditioned features, and a response that is curved and has an offset."""
    X = rng.uniform(-0.5, 1.5, (n, d)) + rng.uniform(0, 0.5, (n, 1))
    X[:d] = 2 * np.eye(d) + rng.uniform(0, 1 / d, (d, d))  # full rank on every seed, even when n = d
    return X, 2 + X @ rng.uniform(1, 2, d) + X[:, 0] ** 2 + rng.normal(0, 0.3, n)


def separable_classes(rng: np.random.Generator, n: int, d: int, margin: float) -> tuple[np.ndarray, np.ndarray]:
    """Two classes of unequal size whose largest margin is exactly `margin`, away from the origin; n ≥ 6."""
    y = np.where(np.arange(n) % 3 == 0, -1.0, 1.0)
    X = rng.uniform(-1.5, 1.5, (n, d))
    X[:, 0] = y * (margin + rng.uniform(0.3, 1.5, n))
    # The support vectors of each class straddle the first axis, so the two hulls are nearest on that axis.
    for axis, label in enumerate((1, -1), start=1):
        rows = np.flatnonzero(y == label)[: 2 if axis < d else 1]
        X[rows] = 0
        X[rows, 0] = label * margin
        if axis < d:
            X[rows, axis] = rng.uniform(0.4, 1.2, 2) * [1, -1]
    X[:, 0] += rng.uniform(1, 2)
    mirror = rng.normal(size=d)
    X -= 2 * np.outer(X @ mirror, mirror) / (mirror @ mirror)
    order = rng.permutation(n)
    return X[order], y[order]


def assert_solves_dual(answer: object, X: np.ndarray, y: np.ndarray, margin: float) -> None:
    """Require the starter's three conditions, on data whose largest margin is known."""
    alpha = as_array(answer, (len(y),), what="the result of svm_dual")
    assert alpha.min() >= -SOLVER_ACCURACY * alpha.max(), (
        f"The multipliers must not be negative, but the smallest is {alpha.min():.4g}."
    )
    assert abs(alpha @ y) <= SOLVER_ACCURACY * alpha.sum(), (
        f"The two classes' multipliers must have equal sums, but they sum to {alpha[y > 0].sum():.5g} for y = +1 "
        f"and {alpha[y < 0].sum():.5g} for y = -1."
    )
    objective, best = alpha.sum() - np.sum(((alpha * y) @ X) ** 2) / 2, 1 / (2 * margin**2)
    assert abs(objective - best) <= SOLVER_ACCURACY * best, (
        f"Your multipliers give the dual objective {objective:.6g}, but its maximum is {best:.6g} "
        f"({len(y)} points in {X.shape[1]} dimensions, margin {margin:g})."
    )


def assert_neighbour_rate(student, reference, rng: np.random.Generator, d: int, k: int) -> None:
    """Measure the distance from the centre of the unit ball, where no boundary bends the slope."""

    def distances(n, replicates):
        calls = [(X, np.zeros((1, d)), k) for X in uniform_ball(rng, (replicates, n, d))]
        return [
            as_array(answer, (1,), what="the result of nn_distance")[0] for answer in student.nn_distance.map(calls)
        ]

    # The slope and its noise both shrink with the dimension, so the tolerance does too.
    exponent = reference.nn_distance_exponent(d)
    assert_rate(distances, (32, 128, 512), exponent, tolerance=0.12 / d, replicates=20, label="mean neighbour distance")
