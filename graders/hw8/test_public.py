"""Public checks of homework 8."""

import numpy as np
import pytest

from graders.designs import random_signs
from graders.hw8.designs import (
    assert_interpolation_rate,
    assert_kernel_ridge_rate,
    assert_mmd_rate,
    assert_optimal_penalty,
    assert_plan,
    assert_robust_risk,
    exact_points,
    laplace_gram,
    transport_on_a_line,
)
from slopegrade import as_array, assert_between, assert_close


@pytest.mark.points(2)
@pytest.mark.hint("Weight only the k nearest rows, by distance to the power -gamma, and divide by the weights' sum.")
def test_singular_weights(student, reference, rng):
    """Predictions between the data points use the singular weights."""
    for d, k, gamma in [(2, 4, 0.7), (3, 6, 2.0)]:
        call = rng.normal(size=(20, d)), rng.normal(size=20), rng.normal(size=(5, d)), k, gamma
        what = f"interpolating_knn with k = {k} and gamma = {gamma}"
        assert_close(student.interpolating_knn(*call), reference.interpolating_knn(*call), what=what)


@pytest.mark.points(2)
@pytest.mark.hint("A distance of zero makes a weight infinite. Treat that query apart, and return the row's response.")
def test_fit_interpolates(student, rng):
    """The fit passes through every training point."""
    X, y = exact_points(rng, 12, 2), rng.normal(size=12)
    assert_close(student.interpolating_knn(X, y, X[3:9], 4, 1.5), y[3:9], what="interpolating_knn at rows of X")


@pytest.mark.points(2)
@pytest.mark.needs("test_singular_weights")
@pytest.mark.hint("With k = 1 the only weight is 1, so the prediction is the nearest row's response, noise and all.")
def test_one_neighbour_doubles_the_error(student, rng):
    """The prediction error of 1-NN is close to 2σ²."""
    n, m, sigma = 150, 100, 1.5
    X, Xq = rng.random((n, 1)), rng.random((m, 1))
    y = np.sin(3 * X[:, 0]) + sigma * random_signs(rng, n)
    predictions = as_array(student.interpolating_knn(X, y, Xq, 1, 0.3), (m,), what="the predictions")
    # A new response's noise is independent of the fit, so it adds exactly σ².
    error = sigma**2 + np.mean((predictions - np.sin(3 * Xq[:, 0])) ** 2)
    assert_between(error / sigma**2, 1.95, 2.05, label="prediction error over σ²")


@pytest.mark.points(4)
@pytest.mark.needs("test_singular_weights")
@pytest.mark.hint(
    "Average over all k neighbours, with the gamma that you are given. Return an array even for one query."
)
def test_interpolation_is_consistent(student, rng):
    """Weighted interpolation has risk n^(-1/2) in two dimensions."""
    assert_interpolation_rate(student, rng, d=2, gamma=0.4, ks={16: 4, 64: 8, 256: 16})


@pytest.mark.points(2)
@pytest.mark.hint("R is not uniform: the chance that it is below r is the share of the ball's volume within r.")
def test_variance_factor(student, reference):
    """The variance factor is right in three and four dimensions."""
    for call in [(3, 1.2), (4, 0.5)]:
        actual, expected = student.interpolation_variance_factor(*call), reference.interpolation_variance_factor(*call)
        assert_close(actual, expected, what=f"interpolation_variance_factor{call}")


@pytest.mark.points(2)
@pytest.mark.hint("Rows follow X and columns follow Z. Square both the distance and h, and do not normalise.")
def test_gaussian_gram(student, reference, rng):
    """The Gram matrix holds the Gaussian kernel's values."""
    X, Z = rng.normal(size=(5, 2)), rng.normal(size=(3, 2))
    assert_close(
        student.gaussian_gram(X, Z, 1.5), reference.gaussian_gram(X, Z, 1.5), what="gaussian_gram with h = 1.5"
    )


@pytest.mark.points(3)
@pytest.mark.hint("The objective averages the squared residuals, so n meets lam in the linear system.")
def test_kernel_ridge(student, reference, rng):
    """Kernel ridge predictions minimise the penalised mean squared error."""
    X, Xq = rng.normal(size=(15, 2)), rng.normal(size=(6, 2))
    call = laplace_gram(X, X), rng.normal(2, 1, 15), laplace_gram(Xq, X), 0.05
    what = "kernel_ridge_predict with n = 15 and lam = 0.05"
    assert_close(student.kernel_ridge_predict(*call), reference.kernel_ridge_predict(*call), what=what)


@pytest.mark.points(2)
@pytest.mark.hint("Use the eigenvalues of K/n, not those of K, and not its diagonal.")
def test_effective_dimension(student, reference, rng):
    """The effective dimension is the trace of the smoother."""
    X = rng.normal(size=(12, 2))
    K, what = laplace_gram(X, X), "effective_dimension with n = 12 and lam = 0.1"
    assert_close(student.effective_dimension(K, 0.1), reference.effective_dimension(K, 0.1), what=what)


@pytest.mark.points(2)
@pytest.mark.hint("Set the squared bias equal to the variance, and solve for lam as a power of n.")
def test_penalty(student, reference):
    """The penalty is the right power of n when the decay is 2."""
    assert_optimal_penalty(student, reference, (8, 128, 10_000), decay=2.0)


@pytest.mark.points(4)
@pytest.mark.needs("test_kernel_ridge", "test_penalty")
@pytest.mark.hint("Use lam as the objective of Question 4 defines it, at every sample size.")
def test_kernel_ridge_rate(student, rng):
    """Kernel ridge regression with your penalty has risk n^(-2/3) when the decay is 2."""
    assert_kernel_ridge_rate(student, rng, decay=2.0, exponent=-2 / 3, replicates=32)


@pytest.mark.points(2)
@pytest.mark.hint("Leave out the diagonal within each sample, but keep every pair across them. Do not clip at zero.")
def test_mmd(student, reference, rng):
    """The MMD estimate is right for samples that are far apart and for samples that nearly agree."""
    X = rng.normal(size=(7, 2))
    for Z, kind in [(rng.normal(1.5, 1, (5, 2)), "distant"), (X + rng.normal(0, 0.1, X.shape), "similar")]:
        assert_close(
            student.mmd_squared(X, Z, 1.3), reference.mmd_squared(X, Z, 1.3), what=f"mmd_squared of {kind} samples"
        )


@pytest.mark.points(4)
@pytest.mark.needs("test_mmd")
@pytest.mark.hint("Average over all pairs, not a fixed number of them, and return the squared discrepancy.")
def test_mmd_rate(student, rng):
    """The RMSE of the MMD estimate falls like n^(-1/2)."""
    assert_mmd_rate(student, rng, d=3, h=0.8)


@pytest.mark.points(2)
@pytest.mark.hint("The variance divides by n. If you solve the dual, let the search go far below the smallest loss.")
def test_robust_risk_small_ball(student, reference, rng):
    """For small rho, the robust risk is the mean plus a penalty on the spread."""
    for n, rho in [(5, 0.2), (12, 0.02)]:
        assert_robust_risk(student, reference, rng.uniform(1, 4, n), rho)


@pytest.mark.points(2)
@pytest.mark.hint("Weights cannot be negative, so for large rho the smallest losses drop out altogether.")
def test_robust_risk_large_ball(student, reference, rng):
    """For large rho, the adversary's weights stay non-negative."""
    for rho in (2.0, 30.0):
        assert_robust_risk(student, reference, rng.uniform(1, 4, 10), rho)


@pytest.mark.points(2)
@pytest.mark.parametrize("epsilon", [0.5, 0.04])
@pytest.mark.hint("Rows sum to a and columns to b. A small epsilon needs many rounds, so stop on the sums' error.")
def test_sinkhorn(student, reference, rng, epsilon):
    """The transport plan between two histograms is right at epsilon = {epsilon}."""
    assert_plan(student, reference, *transport_on_a_line(rng, 4, 6), epsilon)
