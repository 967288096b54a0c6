"""The checks of homework 4 that students can run."""

import numpy as np
import pytest

from graders.designs import midpoints, random_signs
from graders.hw4.conditions import assert_optimal_bandwidth, assert_valid_kernel
from graders.hw4.designs import (
    TREATMENT_EFFECT,
    cusp_samples,
    cusp_slope,
    logistic_labels,
    lopsided_kernel,
    observational_study,
    on_any_shape,
    overlapping_classes,
)
from slopegrade import as_array, as_number, assert_close, assert_rate

BETAS = (2, 3, 4)
SAMPLE_SIZES = (16, 64, 256, 1024)


@pytest.mark.points(2)
@pytest.mark.parametrize("beta", BETAS)
@pytest.mark.hint("Each moment condition is one linear equation in a polynomial's coefficients. Cut it off at ±1.")
def test_kernel(student, beta):
    """The kernel has the right support and moments for beta = {beta}."""
    assert_valid_kernel(student, beta, midpoints(12_000, -1, 1))


@pytest.mark.points(4)
@pytest.mark.hint("Compare with the formula: the order of the subtraction, the kernel you were given, the power of h.")
def test_estimator(student, reference):
    """The estimator follows the formula on a small sample."""
    arguments = np.array([0.3, -0.4, 1.1, 0.0, 0.75, -0.15]), np.array([-0.2, 0.1, 0.5, 0.9]), 0.5, lopsided_kernel
    assert_close(student.derivative_kde(*arguments), reference.derivative_kde(*arguments))


@pytest.mark.points(1)
@pytest.mark.parametrize("beta", BETAS)
@pytest.mark.hint("Set the squared bias equal to the variance in the bound (1), and solve for h.")
def test_bandwidth(student, reference, beta):
    """The bandwidth shrinks at the optimal rate for beta = {beta}."""
    assert_optimal_bandwidth(student, reference, beta, SAMPLE_SIZES)


@pytest.mark.points(2)
@pytest.mark.hint("Put the optimal bandwidth into either term of the bound (1), and read off the power of n.")
def test_mse_exponent(student, reference):
    """The exponent of the optimal MSE is right for beta = 2, 3 and 4."""
    for beta in BETAS:
        assert_close(student.derivative_mse_exponent(beta), reference.derivative_mse_exponent(beta))


@pytest.mark.points(2)
@pytest.mark.hint("Take the same logarithm of both arguments, fit a line with an intercept, and return its slope.")
def test_fit_rate(student, reference):
    """The fitted rate is the least-squares slope through five points."""
    ns, errors = np.array([10, 30, 100, 200, 1000]), np.array([0.9, 0.31, 0.22, 0.08, 0.05])
    assert_close(student.fit_rate(ns, errors), reference.fit_rate(ns, errors))


def once_its_pieces_pass(beta):
    return pytest.param(
        beta, marks=pytest.mark.needs(f"test_kernel[{beta}]", "test_estimator", f"test_bandwidth[{beta}]")
    )


@pytest.mark.points(5)
@pytest.mark.question(5)
@pytest.mark.parametrize("beta", [once_its_pieces_pass(beta) for beta in BETAS])
@pytest.mark.hint("Each piece passed alone. Does your kernel take a short array, and your estimator one query?")
def test_mse_rate(student, reference, rng, beta):
    """Your kernel, estimator and bandwidth reach the optimal MSE rate for beta = {beta}."""
    bandwidths = {n: as_number(student.derivative_bandwidth(n, beta), "the bandwidth") for n in SAMPLE_SIZES}
    kernel = on_any_shape(student.derivative_kernel.bind(..., beta))
    # Stretching the density with the bandwidth cancels the student's constant, and keeps each window inside it.
    half_width = 6 * bandwidths[SAMPLE_SIZES[0]]

    def squared_errors(n, replicates):
        samples = cusp_samples(rng, beta, half_width, (replicates, n))
        estimates = student.derivative_kde.map([(x, np.zeros(1), bandwidths[n], kernel) for x in samples])
        return (np.array([as_number(estimate) for estimate in estimates]) - cusp_slope(beta, half_width)) ** 2

    assert_rate(squared_errors, SAMPLE_SIZES, reference.derivative_mse_exponent(beta), replicates=192, label="MSE")


@pytest.mark.points(2)
@pytest.mark.hint("Divide each outcome by the probability of that person's own group, and average over all n people.")
def test_ipw(student, reference):
    """The inverse-propensity estimate is right for five people."""
    study = np.array([3.0, 1.0, 4.0, 2.5, 2.0]), np.array([1, 0, 1, 0, 0]), np.array([0.5, 0.2, 0.8, 0.6, 0.25])
    assert_close(student.ate_ipw(*study), reference.ate_ipw(*study))


@pytest.mark.points(3)
@pytest.mark.needs("test_ipw")
@pytest.mark.hint("An error that levels off is a bias. Does every person count, with their own propensity?")
def test_ipw_rate(student, rng):
    """The inverse-propensity estimate has root-n error despite confounding."""

    def squared_errors(n, replicates):
        estimates = student.ate_ipw.map([observational_study(rng, n) for _ in range(replicates)])
        return (np.array([as_number(estimate) for estimate in estimates]) - TREATMENT_EFFECT) ** 2

    assert_rate(squared_errors, (25, 100, 400, 1600), -0.5, replicates=48, root=True, label="RMSE")


@pytest.mark.points(2)
@pytest.mark.hint("Use no intercept and no penalty, and iterate until the gradient of the log-likelihood vanishes.")
def test_logistic(student, reference, rng):
    """The logistic fit maximises the likelihood of a small sample."""
    X, y = overlapping_classes(rng, 40, 2)
    assert_close(student.logistic_mle(X, y), reference.logistic_mle(X, y), rtol=0, atol=0.01)


@pytest.mark.points(3)
@pytest.mark.needs("test_logistic")
@pytest.mark.hint(
    "The gradient of a sum grows with n, so a step size that suits a small sample can fail on a large one."
)
def test_logistic_rate(student, rng):
    """The logistic fit has root-n error."""
    theta = np.array([0.4, -0.3, 0.2, 0.0])

    def squared_errors(n, replicates):
        designs = random_signs(rng, (replicates, n, len(theta)))
        fits = student.logistic_mle.map([(X, logistic_labels(rng, X, theta)) for X in designs])
        return [np.sum((as_array(fit, theta.shape) - theta) ** 2) for fit in fits]

    assert_rate(squared_errors, (100, 450, 2000), -0.5, replicates=32, root=True, label="RMSE")
