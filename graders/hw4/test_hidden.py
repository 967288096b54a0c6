"""The checks of homework 4 whose inputs come from the private seed."""

import numpy as np
import pytest

from graders.designs import midpoints
from graders.hw4.conditions import assert_optimal_bandwidth, assert_valid_kernel
from graders.hw4.designs import lopsided_kernel, observational_study, overlapping_classes
from slopegrade import assert_close


def wavy_kernel(frequency):
    """A kernel that jumps at the ends of its support, so that a window which is slightly too narrow shows."""

    def kernel(u):
        u = np.asarray(u, dtype=float)
        return (np.abs(u) <= 1) * (0.3 + np.sin(frequency * u + 1))

    return kernel


@pytest.mark.points(4)
@pytest.mark.parametrize("beta", [2, 3, 4])
@pytest.mark.hint("Check the support and every moment up to beta. Each value must depend on its own entry of u alone.")
def test_kernel_entry_by_entry(student, rng, beta):
    """The kernel is valid for beta = {beta}, wherever it is evaluated."""
    assert_valid_kernel(student, beta, midpoints(2 * rng.integers(6000, 7000), -1, 1), rng)


@pytest.mark.points(4)
@pytest.mark.hint("Both the kernel's argument and the factor in front depend on h.")
def test_estimator_bandwidths(student, reference, rng):
    """The estimator is right for narrow and wide bandwidths."""
    for n, m, scale in [(60, 9, 0.3), (25, 25, 2.5), (300, 5, 0.004), (12, 30, 40)]:
        x, xq = scale * rng.normal(size=n), scale * rng.uniform(-1, 1, m)
        arguments = x, xq, scale * rng.uniform(0.7, 1.3), lopsided_kernel
        assert_close(student.derivative_kde(*arguments), reference.derivative_kde(*arguments))


@pytest.mark.points(4)
@pytest.mark.hint("Use the kernel that is passed in, as it is: it need not be odd, continuous or normalised.")
def test_estimator_kernels(student, reference, rng):
    """The estimator uses whichever kernel it is given."""
    for n in (40, 150, 2500):
        arguments = rng.normal(3, 1, n), rng.uniform(2, 4, 7), rng.uniform(0.4, 0.8), wavy_kernel(rng.uniform(2, 6))
        assert_close(student.derivative_kde(*arguments), reference.derivative_kde(*arguments))


@pytest.mark.points(4)
@pytest.mark.hint("Return one value for each query, in order. Every sample point counts, and an empty window gives 0.")
def test_estimator_unusual_samples(student, reference, rng):
    """The estimator copes with the smallest inputs, repeated values and empty windows."""
    x, xq = rng.uniform(-1, 1, 8), rng.uniform(-1, 1, 3)
    for sample, queries in [
        (rng.choice(x, 20), np.array([xq[0], 9.0, x[0], xq[1], -7.0, xq[0]])),
        (x, x[:1] + 0.1),
        (x[:1], x[0] + 0.5 * xq),
    ]:
        arguments = sample, queries, rng.uniform(0.6, 0.9), lopsided_kernel
        assert_close(student.derivative_kde(*arguments), reference.derivative_kde(*arguments))


@pytest.mark.points(3)
@pytest.mark.parametrize("beta", [2, 3, 4])
@pytest.mark.hint("Balance the two terms of the bound (1). The result is a constant times a power of n, never clipped.")
def test_bandwidth_at_any_size(student, reference, rng, beta):
    """The bandwidth follows the optimal power law at every sample size for beta = {beta}."""
    ns = [int(rng.integers(low, 2 * low)) for low in (2, 20, 3000, 10**6, 5 * 10**8)]
    assert_optimal_bandwidth(student, reference, beta, ns)


@pytest.mark.points(4)
@pytest.mark.hint("Derive the exponent of the mean squared error, with its sign, as a formula in beta.")
def test_mse_exponent_at_any_smoothness(student, reference, rng):
    """The exponent of the optimal MSE is right for any smoothness."""
    for beta in [*rng.integers(5, 20, 4).tolist(), 2]:
        assert_close(student.derivative_mse_exponent(beta), reference.derivative_mse_exponent(beta))


@pytest.mark.points(3)
@pytest.mark.hint("Regress log error on log n, with an intercept. Every point counts equally, in any order.")
def test_fit_rate_noisy(student, reference, rng):
    """The fitted rate is the least-squares slope through noisy errors."""
    for count in (4, 7, 15):
        ns = rng.choice(np.arange(3, 90), count, replace=False) ** 2
        ns[2] = ns[1]
        errors = 5 * ns ** rng.uniform(-1, -0.4) * rng.lognormal(0, 0.3, count)
        assert_close(student.fit_rate(ns, errors), reference.fit_rate(ns, errors), atol=1e-6)


@pytest.mark.points(3)
@pytest.mark.hint("Keep the slope's sign, and take logarithms of the errors as they are, however small.")
def test_fit_rate_power_laws(student, rng):
    """The fitted rate recovers the exponent of an exact power law."""
    for ns, constant, exponent in [
        (np.array([20, 70, 500, 9000]), 1e-6, rng.uniform(-2.5, -1.5)),
        (np.array([8, 50, 300]), 7.0, rng.uniform(0.2, 0.8)),
        (np.array([400, 30]), 0.2, rng.uniform(-0.9, -0.2)),
    ]:
        assert_close(student.fit_rate(ns, constant * ns**exponent), exponent)


@pytest.mark.points(4)
@pytest.mark.hint("The two groups have different weights, and both sums are divided by the number of people in all.")
def test_ipw_studies(student, reference, rng):
    """The inverse-propensity estimate is right on studies of several sizes."""
    for n in (12, 75, 400):
        study = observational_study(rng, n)
        assert_close(student.ate_ipw(*study), reference.ate_ipw(*study), atol=1e-6)


@pytest.mark.points(3)
@pytest.mark.hint("Do not clip, drop or normalise any weight, and keep the sign of the effect.")
def test_ipw_extreme_weights(student, reference, rng):
    """The inverse-propensity estimate uses every propensity as it is."""
    y, treated, propensity = observational_study(rng, 30)
    y[:2], treated[:2], propensity[:2] = (-3, 2), (1, 0), (rng.uniform(0.002, 0.008), rng.uniform(0.992, 0.998))
    assert_close(student.ate_ipw(y, treated, propensity), reference.ate_ipw(y, treated, propensity))


@pytest.mark.points(4)
@pytest.mark.hint("A penalty or an intercept, which libraries add by default, moves the estimate.")
def test_logistic_small_samples(student, reference, rng):
    """The logistic fit is the unpenalised maximiser on small samples."""
    for n, d in [(50, 2), (70, 3), (40, 1)]:
        X, y = overlapping_classes(rng, n, d)
        assert_close(student.logistic_mle(X, y), reference.logistic_mle(X, y), rtol=0, atol=0.01)


@pytest.mark.points(4)
@pytest.mark.hint("Run the solver until it converges, whatever the numbers of rows and columns.")
def test_logistic_larger_samples(student, reference, rng):
    """The logistic fit converges on larger samples with more columns."""
    for n, d in [(250, 6), (900, 3)]:
        X, y = overlapping_classes(rng, n, d)
        assert_close(student.logistic_mle(X, y), reference.logistic_mle(X, y), rtol=0, atol=0.01)
