"""Public checks of homework 1."""

from statistics import NormalDist

import numpy as np
import pytest

from graders.hw1.designs import (
    SOLVER_ACCURACY,
    assert_neighbour_rate,
    assert_solves_dual,
    misspecified_regression,
    separable_classes,
    skewed_values,
)
from slopegrade import as_array, as_number, assert_between, assert_close, assert_rate


@pytest.mark.points(3)
@pytest.mark.hint("Predicting too low costs alpha a unit, and too high costs 1 - alpha. Average over the observations.")
def test_pinball_loss(student, reference, rng):
    """The pinball loss is right for an array of predictions and for a single one."""
    y = rng.normal(size=9)
    for pred, alpha, form in [(rng.normal(size=9), 0.8, "an array"), (0.4, 0.25, "a number")]:
        what = f"pinball_loss with {form} as pred and alpha = {alpha}"
        assert_close(student.pinball_loss(y, pred, alpha), reference.pinball_loss(y, pred, alpha), what=what)


@pytest.mark.points(2)
@pytest.mark.parametrize("loss", ["squared", "absolute", "pinball"])
@pytest.mark.hint("Find where the mean loss stops falling and starts to rise. Only the pinball loss uses alpha.")
def test_best_constant(student, reference, rng, loss):
    """The best constant minimises the {loss} loss."""
    for n, alpha in [(7, 0.8), (11, 0.3)]:  # each has a single minimiser
        y = skewed_values(rng, n)
        what = f"best_constant for the {loss} loss with n = {n} and alpha = {alpha}"
        actual, expected = student.best_constant(y, loss, alpha), reference.best_constant(y, loss, alpha)
        assert_close(actual, expected, rtol=0, atol=SOLVER_ACCURACY, what=what)


@pytest.mark.points(3)
@pytest.mark.hint(
    "Set the gradient to zero and solve for all coefficients together. Add no intercept, and do not centre."
)
def test_best_linear_predictor(student, reference, rng):
    """The coefficients minimise the mean squared residual."""
    X, y = misspecified_regression(rng, 20, 3)
    expected = as_array(reference.best_linear_predictor(X, y), (3,))
    atol = SOLVER_ACCURACY * np.abs(expected).max()
    assert_close(student.best_linear_predictor(X, y), expected, rtol=0, atol=atol, what="best_linear_predictor")


@pytest.mark.points(2)
@pytest.mark.hint("s is the standard deviation about the sample mean, and its square divides by n.")
def test_studentized_mean(student, reference, rng):
    """The studentized mean is right on small samples."""
    for n, mu in [(6, -1.0), (15, 5.0)]:
        x = rng.normal(2, 3, n)
        what = f"studentized_mean with n = {n} and mu = {mu}"
        assert_close(student.studentized_mean(x, mu), reference.studentized_mean(x, mu), what=what)


@pytest.mark.points(3)
@pytest.mark.needs("test_studentized_mean")
@pytest.mark.hint(
    "The statistic should have mean near 0 and variance near 1, whatever the data's scale and sample size."
)
def test_normal_limit(student, rng):
    """The studentized mean of uniform data is close to standard normal."""
    count = 1000
    answers = student.studentized_mean.map([(x, 4.0) for x in rng.uniform(1, 7, (count, 50))])
    levels = np.array([NormalDist().cdf(t) for t in np.sort(as_array(answers, (count,), what="the statistics"))])
    gap = np.abs(levels - (np.arange(count) + 0.5) / count).max() + 0.5 / count
    # By the DKW inequality, sampling alone opens a gap of 0.09 with probability below 2e-7.
    assert_between(gap, high=0.1, label="largest gap from the normal distribution function")


@pytest.mark.points(2)
@pytest.mark.hint("Draw exactly n points in [0, 1], apply f to each, and average the n values.")
def test_monte_carlo_averages(student, rng):
    """The estimate is an average of n values of f on [0, 1]."""
    inside = student.monte_carlo_mean(lambda u: 2.5 * (np.abs(np.asarray(u) - 0.5) <= 0.5), 40, rng.spawn(1)[0])
    assert_close(inside, 2.5, what="monte_carlo_mean of an f that is 2.5 on [0, 1] and 0 elsewhere")
    calls = [(lambda u: 1.0 * (np.asarray(u) < 0.5), 7, child) for child in rng.spawn(20)]
    shares = as_array(student.monte_carlo_mean.map(calls), (20,), what="the estimates")
    what = "monte_carlo_mean of a 0-or-1 function with n = 7"
    assert np.allclose(7 * shares, np.round(7 * shares)), f"{what} must be a multiple of 1/7; got {shares[:6]}."
    assert np.any((shares > 0) & (shares < 1)), f"{what} was 0 or 1 in all of 20 runs; it should be near 1/2."


@pytest.mark.points(2)
@pytest.mark.hint("Draw from the rng argument: not from np.random, a global generator or a new one.")
def test_monte_carlo_uses_rng(student, rng):
    """The draws come from the generator that is passed in."""
    one, other = rng.spawn(2)
    first, again, different = (
        as_number(student.monte_carlo_mean(lambda u: 10 + np.square(u), 25, generator), what="monte_carlo_mean")
        for generator in (one, one, other)
    )
    assert 10 <= first <= 11, f"This f lies between 10 and 11 on [0, 1], but its mean came back as {first:.6g}."
    assert abs(first - again) < 1e-12, (
        f"Generators in the same state gave {first:.8g} and {again:.8g}; they must agree."
    )
    assert first != different, f"Two different generators both gave {first:.8g}; the estimate should be random."


@pytest.mark.points(3)
@pytest.mark.needs("test_monte_carlo_averages", "test_monte_carlo_uses_rng")
@pytest.mark.hint("Use n fresh, independent uniform draws. Stratified points converge faster, and reused ones slower.")
def test_monte_carlo_rate(student, rng):
    """The Monte Carlo RMSE falls like n^(-1/2)."""

    def squared_errors(n, replicates):
        estimates = student.monte_carlo_mean.map([(np.exp, n, child) for child in rng.spawn(replicates)])
        return (as_array(estimates, (replicates,), what="the estimates") - (np.e - 1)) ** 2

    assert_rate(squared_errors, ns=(4, 16, 64, 256, 1024), exponent=-0.5, replicates=48, root=True, label="RMSE")


@pytest.mark.points(2)
@pytest.mark.hint(
    "For each query, order its Euclidean distances and take the k-th. k counts from 1, and indices from 0."
)
def test_nn_distance(student, reference, rng):
    """Each query gets the distance to its k-th nearest row."""
    for d, k in [(3, 4), (2, 1)]:
        X, Xq = rng.normal(size=(15, d)), rng.normal(size=(5, d))
        what = f"nn_distance with d = {d} and k = {k}"
        assert_close(student.nn_distance(X, Xq, k), reference.nn_distance(X, Xq, k), what=what)


@pytest.mark.points(1)
@pytest.mark.hint("Volume grows like the d-th power of the radius. More data should bring the neighbour closer.")
def test_nn_distance_exponent(student, reference):
    """The exponent is right in two and five dimensions."""
    for d in (2, 5):
        assert_close(
            student.nn_distance_exponent(d), reference.nn_distance_exponent(d), what=f"nn_distance_exponent({d})"
        )


@pytest.mark.points(2)
@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.needs("test_nn_distance")
@pytest.mark.hint("Search all n rows, in any dimension, and return an array even for a single query.")
def test_nn_distance_rate(student, reference, rng, d):
    """The neighbour distance falls at the theoretical rate when d = {d}."""
    assert_neighbour_rate(student, reference, rng, d, k=8)


@pytest.mark.points(3)
@pytest.mark.hint("Divide by the length of theta alone, and keep the sign: a misclassified point counts as negative.")
def test_geometric_margin(student, reference, rng):
    """The margin is the smallest signed distance to the hyperplane."""
    X, theta = rng.normal(size=(12, 2)), np.array([3.0, -4.0])
    y = np.sign(X @ theta + 1.5)
    for labels, kind in [(y, "separates the classes"), (y * np.repeat([-1, 1], [3, 9]), "misclassifies three points")]:
        actual, expected = (
            student.geometric_margin(X, labels, theta, 1.5),
            reference.geometric_margin(X, labels, theta, 1.5),
        )
        assert_close(actual, expected, what=f"geometric_margin of a hyperplane that {kind}")


@pytest.mark.points(2)
@pytest.mark.hint("Work this one on paper: with one point in each class, the two multipliers are equal.")
def test_svm_two_points(student):
    """The dual is solved for the two points (1, 1) and (4, 5)."""
    X, y = np.array([[1.0, 1.0], [4.0, 5.0]]), np.array([-1.0, 1.0])
    assert_solves_dual(student.svm_dual(X, y), X, y, margin=2.5)


@pytest.mark.points(4)
@pytest.mark.hint("Keep the equality constraint, put no cap on the multipliers, and run the solver until it converges.")
def test_svm_in_the_plane(student, rng):
    """The multipliers are feasible and optimal for 15 points in the plane."""
    X, y = separable_classes(rng, 15, 2, margin=0.4)
    assert_solves_dual(student.svm_dual(X, y), X, y, margin=0.4)
