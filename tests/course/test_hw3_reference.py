"""Homework 3's reference against closed forms, NumPy, SciPy and statsmodels."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import multivariate_normal
from statsmodels.nonparametric.kernel_regression import KernelReg

from reference import hw3


@pytest.fixture
def rng():
    return np.random.default_rng(3)


@pytest.mark.parametrize(("d", "bins"), [(1, 7), (2, 4), (3, 1)])
def test_histogram_matches_numpy(rng, d, bins):
    X, Xq = rng.beta(2, 4, size=(60, d)), rng.random((25, d))
    densities, edges = np.histogramdd(X, bins=bins, range=[(0, 1)] * d, density=True)
    cells = np.searchsorted(edges[0], Xq) - 1
    assert hw3.histogram_density(X, Xq, bins) == pytest.approx(densities[tuple(cells.T)])


@pytest.mark.parametrize("d", [1, 2, 5])
def test_kde_is_a_mixture_of_gaussians(rng, d):
    X, Xq, h = rng.normal(size=(12, d)), rng.normal(size=(6, d)), 0.7
    assert hw3.kde(X, Xq, h) == pytest.approx(np.mean([multivariate_normal(x, h**2).pdf(Xq) for x in X], axis=0))


@pytest.mark.parametrize(("beta", "d"), [(2, 1), (1, 3), (3.5, 2)])
def test_exponents_match_a_numerical_minimum_of_the_bound(beta, d):
    small, large = (
        minimize_scalar(lambda log_h, n=n: np.logaddexp(2 * beta * log_h, -np.log(n) - d * log_h)) for n in (10, 10**6)
    )
    shrinkage = hw3.kde_bandwidth(10**6, d, beta) / hw3.kde_bandwidth(10, d, beta)
    assert np.log(shrinkage) == pytest.approx(large.x - small.x, rel=1e-5)
    assert hw3.mise_exponent(beta, d) == pytest.approx((large.fun - small.fun) / np.log(10**5))


def test_the_bandwidth_has_constant_one():
    """The checks measure a student's constant against it."""
    assert hw3.kde_bandwidth(32, 1, 2) == pytest.approx(0.5)


@pytest.mark.parametrize(("order", "first_moment_left"), [(2, 1 / 3), (4, -3 / 35), (6, 5 / 231)])
def test_kernel_moments_by_exact_quadrature(order, first_moment_left):
    nodes, weights = np.polynomial.legendre.leggauss(10)
    moments = [weights @ (nodes**j * hw3.higher_order_kernel(nodes, order)) for j in range(order + 1)]
    assert moments == pytest.approx([1, *[0] * (order - 1), first_moment_left])
    assert not hw3.higher_order_kernel(np.array([-3, -1.001, 1.001, 3]), order).any()


@pytest.mark.parametrize("d", [1, 3])
def test_nadaraya_watson_matches_statsmodels(rng, d):
    X, y, Xq = rng.normal(size=(30, d)), rng.normal(size=30), rng.normal(size=(6, d))
    expected, _ = KernelReg(y, X, "c" * d, reg_type="lc", bw=[0.6] * d, rng=rng).fit(Xq)
    assert hw3.nadaraya_watson(X, y, Xq, 0.6) == pytest.approx(expected)


@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_local_fit_and_its_matrix_match_weighted_polyfit(rng, degree):
    x, y, xq, h = rng.uniform(-1, 1, 20), rng.normal(size=20), np.array([0.3, -1.1, 0.0, 0.95]), 0.4

    def fit(responses):
        # polyfit weights the residuals before squaring them.
        return np.array([np.polyfit(x - q, responses, degree, w=np.exp(-((x - q) ** 2) / (4 * h**2)))[-1] for q in xq])

    assert hw3.local_polynomial(x, y, xq, h, degree) == pytest.approx(fit(y))
    assert hw3.smoother_matrix(x, xq, h, degree) == pytest.approx(fit(np.eye(20)))
