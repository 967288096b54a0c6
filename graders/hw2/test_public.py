"""Homework 2: the checks that students can run."""

import numpy as np
import pytest

from graders.designs import jittered_grid, random_signs
from graders.hw2.designs import assert_k_follows, assert_knn_risk_rate
from slopegrade import as_array, as_parts, assert_close, assert_rate


@pytest.mark.points(5)
@pytest.mark.hint("Average over the fits (the rows) before you square the bias, and divide the variance by R.")
def test_bias_variance(student, reference, rng):
    """The error of 6 fits splits into squared bias and variance."""
    truth = rng.normal(size=4)
    predictions = truth + rng.normal(size=4) + rng.normal(size=(6, 4))
    squared_bias, variance = as_parts(student.bias_variance(predictions, truth), 2)
    expected = reference.bias_variance(predictions, truth)
    assert_close(squared_bias, expected[0], what="the squared bias")
    assert_close(variance, expected[1], what="the variance")


@pytest.mark.points(5)
@pytest.mark.hint(
    "For each query, rank the rows by Euclidean distance and take the plain mean of the first k responses."
)
def test_knn(student, reference, rng):
    """k-NN averages the k nearest responses."""
    for n, d, k in [(40, 3, 4), (15, 1, 2)]:
        X, y, Xq = rng.normal(size=(n, d)), rng.normal(size=n), rng.normal(size=(8, d))
        assert_close(student.knn_predict(X, y, Xq, k), reference.knn_predict(X, y, Xq, k))


@pytest.mark.points(3)
@pytest.mark.needs("test_knn")
@pytest.mark.hint("Each of the k neighbours should have the same weight, however large k is.")
def test_knn_variance(student, rng):
    """On a fixed design, k-NN's variance falls like 1/k."""
    # Far-apart clusters of k points give each query its own noise.
    centres = 100.0 * np.arange(3)[:, None]

    def squared_errors(k, replicates):
        X = np.repeat(centres, k, axis=0) + rng.normal(size=(3 * k, 1))
        fits = student.knn_predict.map([(X, y, centres, k) for y in random_signs(rng, (replicates, 3 * k))])
        return [np.mean(as_array(fit, (3,)) ** 2) for fit in fits]

    assert_rate(squared_errors, ns=(1, 8, 64), exponent=-1, replicates=40, label="variance", variable="k")


@pytest.mark.points(5)
@pytest.mark.hint("There are three terms, and only the estimate's variance shrinks with k. sigma is not yet squared.")
def test_epe(student, reference, rng):
    """The expected prediction error adds noise, squared bias and variance."""
    for n, d, k, sigma in [(30, 2, 4, 0.5), (12, 1, 3, 2.0)]:
        X, x0 = rng.normal(size=(n, d)), rng.normal(size=d)
        arguments = X, np.sum(X**2, axis=1), x0, float(x0 @ x0), k, sigma
        assert_close(student.knn_epe(*arguments), reference.knn_epe(*arguments))


@pytest.mark.points(4)
@pytest.mark.hint("Set the two terms of the bound equal and solve for k. Then round it.")
def test_k_grows_at_the_optimal_rate(student):
    """k grows at the optimal rate in one and two dimensions."""
    ns = [3 * 10**power for power in range(6, 12)]
    assert_k_follows(student, ns, d=1, exponent=2 / 3)
    assert_k_follows(student, ns, d=2, exponent=1 / 2)


@pytest.mark.points(4)
@pytest.mark.needs("test_knn", "test_k_grows_at_the_optimal_rate")
@pytest.mark.hint("The same rule for k must hold at moderate n, and knn_predict must use all the rows it is given.")
def test_knn_risk_on_a_line(student, rng):
    """With your k, the risk falls like n^(-2/3) in one dimension."""
    assert_knn_risk_rate(student, rng, d=1, exponent=-2 / 3)


@pytest.mark.points(3)
@pytest.mark.hint("Return degree + 1 coefficients, starting with the constant term.")
def test_poly_least_squares(student, reference, rng):
    """A cubic is fitted to 20 points by least squares."""
    x = jittered_grid(rng, 20, -1, 2)
    y = np.cos(2 * x) + 0.3 * rng.normal(size=20)
    assert_close(student.poly_fit(x, y, 3), reference.poly_fit(x, y, 3))


@pytest.mark.points(3)
@pytest.mark.hint(
    "Passing through the points is not enough. Look up the pseudo-inverse, and leave the powers unscaled."
)
def test_poly_minimum_norm(student, reference, rng):
    """Of the polynomials of degree 6 through 4 points, the fit has the smallest norm."""
    x, y = jittered_grid(rng, 4, -1, 1.4), rng.normal(size=4)
    assert_close(student.poly_fit(x, y, 6), reference.poly_fit(x, y, 6))


@pytest.mark.points(4)
@pytest.mark.hint("Differentiate the loss with its factor 1/(2n), start at zero, and count the steps.")
def test_descent_steps(student, reference, rng):
    """The weights are right after a few steps of descent."""
    X, y = rng.normal(size=(12, 3)), rng.normal(size=12)
    for step, iters in [(0.1, 5), (0.3, 1)]:
        assert_close(student.gradient_descent(X, y, step, iters), reference.gradient_descent(X, y, step, iters))


@pytest.mark.points(3)
@pytest.mark.needs("test_descent_steps")
@pytest.mark.hint("Start at exactly zero, add no penalty, and take every step.")
def test_descent_limit(student, rng):
    """With more weights than rows, descent converges to the solution of smallest norm."""
    # The large diagonal makes descent converge quickly. The one solution in the rows' span has the smallest norm.
    X = 3 * np.eye(4, 9) + rng.uniform(-0.3, 0.3, size=(4, 9))
    smallest = rng.normal(size=4) @ X
    assert_close(student.gradient_descent(X, X @ smallest, 0.3, 300), smallest, what="the limit of descent")


@pytest.mark.points(3)
@pytest.mark.hint("The variance of a sum adds up every entry of the covariance matrix, on and off the diagonal.")
def test_bagging(student, reference):
    """Correlation limits what averaging can gain."""
    for arguments in [(2.5, 0.3, 4), (4.0, 0.0, 10), (0.7, 1.0, 25)]:
        assert_close(student.bagged_variance(*arguments), reference.bagged_variance(*arguments))
