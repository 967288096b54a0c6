"""Homework 4's reference and simulation designs against quadrature, closed forms, SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from sklearn.linear_model import LogisticRegression

from graders.hw4 import designs
from reference import hw4

BETAS = [2, 3, 4]


@pytest.fixture
def rng():
    return np.random.default_rng(4)


@pytest.mark.parametrize("beta", BETAS)
def test_kernel_moments_by_quadrature(beta):
    for j in range(beta + 1):
        moment, _ = integrate.quad(lambda u, j=j: u**j * hw4.derivative_kernel(u, beta), -3, 3, points=[-1, 1])
        assert moment == pytest.approx(float(j == 1), abs=1e-10)


def test_estimator_is_the_derivative_of_scipys_density_estimate(rng):
    x, xq, h, step = rng.normal(size=50), np.linspace(-2, 2, 9), 0.4, 1e-5
    density = stats.gaussian_kde(x, bw_method=h / x.std(ddof=1))
    slopes = (density(xq + step) - density(xq - step)) / (2 * step)
    np.testing.assert_allclose(hw4.derivative_kde(x, xq, h, lambda u: u * stats.norm.pdf(u)), slopes, atol=1e-8)


@pytest.mark.parametrize("beta", [2, 3, 4, 7])
def test_exponents_match_a_numerical_minimum_of_the_bound(beta):
    def minimum(n):
        def log_bound(log_h):
            return np.logaddexp(2 * (beta - 1) * log_h, -np.log(n) - 3 * log_h)

        best = optimize.minimize_scalar(log_bound)
        return np.array([best.x, best.fun])

    h_ratio, bound_ratio = np.exp(minimum(10**6) - minimum(10**3))
    assert hw4.derivative_bandwidth(10**6, beta) / hw4.derivative_bandwidth(10**3, beta) == pytest.approx(h_ratio)
    assert 1000 ** hw4.derivative_mse_exponent(beta) == pytest.approx(bound_ratio)


def test_fit_rate_matches_scipy(rng):
    ns, errors = rng.integers(5, 5000, 9), rng.lognormal(size=9)
    assert hw4.fit_rate(ns, errors) == pytest.approx(stats.linregress(np.log(ns), np.log(errors)).slope)


def test_ipw_is_unbiased_over_every_assignment(rng):
    with_treatment, without, propensity = rng.normal(size=4), rng.normal(size=4), rng.uniform(0.1, 0.9, 4)
    expectation = sum(
        np.where(treated, propensity, 1 - propensity).prod()
        * hw4.ate_ipw(np.where(treated, with_treatment, without), treated, propensity)
        for treated in np.array(list(np.ndindex(2, 2, 2, 2)))
    )
    assert expectation == pytest.approx(np.mean(with_treatment - without))


@pytest.mark.parametrize("d", [1, 2, 6])
def test_logistic_matches_scikit_learn(rng, d):
    X, y = designs.overlapping_classes(rng, 120, d)
    model = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-10).fit(X, y)
    np.testing.assert_allclose(hw4.logistic_mle(X, y), model.coef_[0], atol=1e-5)


@pytest.mark.parametrize("beta", BETAS)
def test_cusp_samples_have_the_stated_density_and_slope(rng, beta):
    tilt, cusp = designs.CUSPS[beta]
    x = np.linspace(-3, 3, 60_001)
    density = (1 + tilt * cusp(x / 3)) / 6
    distribution = integrate.cumulative_trapezoid(density, x, initial=0)
    samples = designs.cusp_samples(rng, beta, 3, (20_000,))
    assert density.min() > 0
    assert designs.cusp_slope(beta, 3) == pytest.approx(np.gradient(density, x)[30_000], rel=1e-3)
    assert stats.kstest(samples, lambda points: np.interp(points, x, distribution)).pvalue > 0.001
