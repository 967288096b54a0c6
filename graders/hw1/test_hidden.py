"""Hidden checks of homework 1."""

import numpy as np
import pytest

from graders.designs import random_signs
from graders.hw1.designs import (
    SOLVER_ACCURACY,
    assert_neighbour_rate,
    assert_solves_dual,
    misspecified_regression,
    separable_classes,
    skewed_values,
)
from slopegrade import as_array, as_number, assert_between, assert_close


def assert_minimises_pinball(answer, y, alpha):
    """The loss is convex and bends only at data points, so the best of those span all its minimisers."""
    residuals = y - y[:, None]
    losses = np.maximum(alpha * residuals, (alpha - 1) * residuals).mean(axis=1)
    best = y[losses <= losses.min() + 1e-9]
    constant = as_number(answer, what="best_constant")
    assert best.min() - SOLVER_ACCURACY <= constant <= best.max() + SOLVER_ACCURACY, (
        f"Got {constant:.6g}, but the minimisers run from {best.min():.6g} to {best.max():.6g} "
        f"(n = {len(y)}, level {alpha})."
    )


@pytest.mark.points(5)
@pytest.mark.hint("Check which side of the prediction costs alpha. pred may be one number or one for each observation.")
def test_pinball_loss_varied(student, reference, rng):
    """The pinball loss is right at other levels and sizes."""
    for n in (1, 4, 60):
        y, alpha = rng.normal(1, 3, n), rng.uniform(0.05, 0.4)
        partly_exact = np.where(np.arange(n) % 3 == 1, y, rng.normal(size=n))
        for call in [(y, partly_exact, alpha), (y, rng.normal(), 1 - alpha), (y, 2, 0.5)]:
            assert_close(student.pinball_loss(*call), reference.pinball_loss(*call))


@pytest.mark.points(2)
@pytest.mark.hint("Differentiate the mean squared loss. The answer need not be a data point, and alpha plays no part.")
def test_best_constant_squared(student, reference, rng):
    """The best constant for the squared loss is right on other samples."""
    for call in [
        (skewed_values(rng, 30), "squared"),
        (skewed_values(rng, 4) - 20, "squared", 0.9),
        (rng.normal(size=1), "squared"),
    ]:
        assert_close(student.best_constant(*call), reference.best_constant(*call), rtol=0, atol=SOLVER_ACCURACY)


@pytest.mark.points(2)
@pytest.mark.hint("At a minimiser, at most half the data lie on either side. y is not sorted, and alpha plays no part.")
def test_best_constant_absolute(student, rng):
    """The best constant for the absolute loss is right on other samples."""
    for y in (skewed_values(rng, 21) - 20, skewed_values(rng, 8), np.repeat(skewed_values(rng, 5), [1, 3, 1, 2, 2])):
        assert_minimises_pinball(student.best_constant(y, "absolute"), y, 0.5)
        assert_minimises_pinball(student.best_constant(y, "absolute", 0.15), y, 0.5)


@pytest.mark.points(4)
@pytest.mark.hint(
    "Count the points on each side of your answer. Interpolating or rounding a rank can miss the minimum."
)
def test_best_constant_pinball(student, rng):
    """The best constant for the pinball loss is right at every level."""
    # n·alpha falls just above, just below and on a whole number, and beyond both ends of the data.
    for n, alpha in [(13, 0.1), (9, 0.3), (12, 0.85), (14, 0.7), (8, 0.25), (6, 0.04), (6, 0.97), (50, 0.91), (1, 0.6)]:
        y = skewed_values(rng, n)
        assert_minimises_pinball(student.best_constant(y, "pinball", alpha), y, alpha)
    tied = rng.permutation(np.repeat(skewed_values(rng, 5), [6, 1, 1, 2, 1]))
    assert_minimises_pinball(student.best_constant(tied, "pinball", 0.4), tied, 0.4)
    y = -skewed_values(rng, 15)
    assert_minimises_pinball(student.best_constant(y, "pinball"), y, 0.5)


@pytest.mark.points(5)
@pytest.mark.hint("Return one coefficient for each column, in any dimension, with no intercept, centring or penalty.")
def test_best_linear_predictor_varied(student, reference, rng):
    """The best linear predictor is right for other shapes of data."""
    for n, d in [(8, 1), (4, 4), (12, 2), (60, 6)]:
        X, y = misspecified_regression(rng, n, d)
        X *= random_signs(rng, d)
        expected = as_array(reference.best_linear_predictor(X, y), (d,))
        assert_close(
            student.best_linear_predictor(X, y), expected, rtol=0, atol=SOLVER_ACCURACY * np.abs(expected).max()
        )


@pytest.mark.points(4)
@pytest.mark.hint("Keep the sign, measure the spread about the sample mean, and check what your variance divides by.")
def test_studentized_mean_varied(student, reference, rng):
    """The studentized mean is right at other sizes and scales."""
    for n, scale, side in [(2, 1, 1), (5, 0.1, -1), (24, 30, 1), (300, 1, -1)]:
        x = scale * skewed_values(rng, n)
        mu = x.mean() + side * scale * rng.uniform(0.5, 2)
        assert_close(student.studentized_mean(x, mu), reference.studentized_mean(x, mu))


@pytest.mark.points(3)
@pytest.mark.needs("test_studentized_mean", "test_studentized_mean_varied")
@pytest.mark.hint("In large samples the statistic should be centred at 0 with standard deviation 1, for any data.")
def test_normal_limit_skewed(student, rng):
    """The normal limit holds for skewed data too."""
    count, scale = 600, rng.uniform(2, 5)
    answers = student.studentized_mean.map([(x, 4 * scale) for x in rng.gamma(4, scale, (count, 150))])
    statistics = as_array(answers, (count,), what="the statistics")
    # Skewness moves the mean to about -0.04 at this sample size.
    assert_between(statistics.mean(), -0.33, 0.25, label="mean of the statistic")
    assert_between(statistics.std(), 0.8, 1.24, label="standard deviation of the statistic")


@pytest.mark.points(3)
@pytest.mark.hint("Use exactly n draws, however small or large n is, and give each value of f the same weight.")
def test_monte_carlo_counts(student, rng):
    """The estimate averages exactly n values of f."""
    low, jump = rng.uniform(1, 2, 2)

    def step(u):
        return low + jump * (np.asarray(u) < 0.5)

    for n in (1, 2, 5, 101, 9973):
        runs = 40 if n < 1000 else 6
        estimates = as_array(student.monte_carlo_mean.map([(step, n, child) for child in rng.spawn(runs)]), (runs,))
        hits = n * (estimates - low) / jump
        assert np.allclose(hits, np.clip(np.round(hits), 0, n), rtol=0, atol=0.01), (
            f"With n = {n}, the draws below 1/2 should number a whole 0 to n, but the estimates imply {hits[:4]}."
        )
        if runs == 40:  # all forty counts have the same parity with probability 2e-12
            assert np.ptp(np.round(hits) % 2), f"With n = {n}, the draws below 1/2 are always odd or always even."


@pytest.mark.points(2)
@pytest.mark.needs("test_monte_carlo_averages", "test_monte_carlo_uses_rng")
@pytest.mark.hint("The draws must be continuous and uniform over the whole interval. Apply f before you average.")
def test_monte_carlo_is_unbiased(student, rng):
    """The estimate is centred on the integral."""
    n = 10_000
    integrands = {  # each with its integral and its variance
        "mass near 0": (lambda u: 1.0 * (np.asarray(u) < 0.02), 0.02, 0.02 * 0.98),
        "mass near 1": (lambda u: 1.0 * (np.abs(np.asarray(u) - 0.99) < 0.01), 0.02, 0.02 * 0.98),
        "second moment": (np.square, 1 / 3, 4 / 45),
        "fast wave": (lambda u: np.cos(2000 * np.pi * np.asarray(u)), 0, 1 / 2),
    }
    for (name, (f, integral, variance)), child in zip(integrands.items(), rng.spawn(4), strict=True):
        error = as_number(student.monte_carlo_mean(f, n, child)) - integral
        assert_between(error / np.sqrt(variance / n), -7, 7, label=f"standardised error for the {name}")


@pytest.mark.points(2)
@pytest.mark.needs("test_monte_carlo_averages", "test_monte_carlo_uses_rng")
@pytest.mark.hint("The n draws must be independent: no grid, strata, mirrored pairs or repeats.")
def test_monte_carlo_variance(student, rng):
    """The mean squared error is the variance of f over n."""
    n, count = 12, 600
    estimates = student.monte_carlo_mean.map([(np.sqrt, n, child) for child in rng.spawn(count)])
    mean_squared_error = np.mean((as_array(estimates, (count,)) - 2 / 3) ** 2)
    assert_between(mean_squared_error * n * 18, 0.6, 1.45, label="ratio of the MSE to its theoretical value")


@pytest.mark.points(4)
@pytest.mark.hint("Return one Euclidean distance for each query, for any dimension and any k from 1 to n.")
def test_nn_distance_varied(student, reference, rng):
    """Neighbour distances are right for other k and dimensions."""
    for n, m, d, k in [(20, 6, 1, 3), (9, 9, 4, 9), (40, 1, 12, 1), (1, 3, 2, 1), (2000, 3, 3, 700)]:
        X, Xq = rng.normal(0, 2, (n, d)), rng.normal(1, 3, (m, d))
        # Expanding the square, as libraries do, is good to about 1e-7 near a distance of zero.
        assert_close(student.nn_distance(X, Xq, k), reference.nn_distance(X, Xq, k), atol=1e-6)


@pytest.mark.points(2)
@pytest.mark.hint("Every row of X counts as a neighbour, even one that equals the query or another row.")
def test_nn_distance_counts_every_row(student, reference, rng):
    """Coinciding points count as neighbours."""
    points = rng.integers(-200, 200, (8, 3)) / 64  # exact in binary, so every way to a distance finds the zeros
    X = rng.permutation(np.vstack([points, points[:3]]))
    for Xq, k in [(points, 2), (X, 1), (X, 4)]:
        assert_close(student.nn_distance(X, Xq, k), reference.nn_distance(X, Xq, k), atol=1e-6)


@pytest.mark.points(3)
@pytest.mark.hint("Solve for the radius at which the ball holds k of the n points, and read off the power of n.")
def test_nn_distance_exponent_varied(student, reference, rng):
    """The exponent is right in other dimensions."""
    for d in (3, 1, int(rng.integers(6, 20)), int(rng.integers(20, 200))):
        assert_close(student.nn_distance_exponent(d), reference.nn_distance_exponent(d))


@pytest.mark.points(2)
@pytest.mark.needs("test_nn_distance", "test_nn_distance_varied")
@pytest.mark.hint("Use every coordinate and every row, however many there are.")
def test_nn_distance_rate_high_dimension(student, reference, rng):
    """The neighbour distance falls at the theoretical rate in a high dimension."""
    assert_neighbour_rate(student, reference, rng, d=12, k=10)


@pytest.mark.points(5)
@pytest.mark.hint("Rescaling theta and theta0 together must not change the margin, and a wrong side makes it negative.")
def test_geometric_margin_varied(student, reference, rng):
    """The margin is right for other hyperplanes and dimensions."""
    for n, d, scale in [(10, 1, 3), (30, 5, 0.05), (4, 4, 20), (1, 2, 1)]:
        X = rng.normal(0, 2, (n, d))
        theta, theta0 = scale * rng.uniform(0.5, 2, d) * random_signs(rng, d), scale * rng.uniform(-2, 2)
        separated = np.where(X @ theta + theta0 > 0, 1.0, -1.0)
        for y in (separated, -separated, random_signs(rng, n)):
            assert_close(student.geometric_margin(X, y, theta, theta0), reference.geometric_margin(X, y, theta, theta0))


@pytest.mark.points(5)
@pytest.mark.hint("Return a non-negative multiplier for every row, in order. The intercept is free, and not penalised.")
def test_svm_varied(student, rng):
    """The multipliers are feasible and optimal for other sizes and dimensions."""
    for n, d, sign in [(8, 1, 1), (20, 3, -1), (7, 9, 1), (45, 4, -1)]:
        margin = rng.uniform(0.5, 1.2)
        X, y = separable_classes(rng, n, d, margin)
        assert_solves_dual(student.svm_dual(X, sign * y), X, sign * y, margin)


@pytest.mark.points(5)
@pytest.mark.hint("A narrow margin needs large multipliers. Do not cap them, and stop on convergence, not on a count.")
def test_svm_narrow_margin(student, rng):
    """The multipliers are feasible and optimal when the classes are close."""
    for n, d in [(12, 2), (24, 5)]:
        margin = rng.uniform(0.11, 0.16)
        X, y = separable_classes(rng, n, d, margin)
        assert_solves_dual(student.svm_dual(X, y), X, y, margin)
