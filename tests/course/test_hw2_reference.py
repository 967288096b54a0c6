"""Homework 2's reference against closed forms, enumeration, SciPy and scikit-learn."""

import itertools
import statistics

import numpy as np
import pytest
from scipy.linalg import null_space
from sklearn.neighbors import KNeighborsRegressor

from reference import hw2


@pytest.fixture
def rng():
    return np.random.default_rng(2)


def test_bias_and_variance_add_up_to_the_squared_error(rng):
    predictions, truth = rng.normal(size=(7, 4)), rng.normal(size=4)
    squared_bias, variance = hw2.bias_variance(predictions, truth)
    assert variance == pytest.approx([statistics.pvariance(column) for column in predictions.T.tolist()])
    assert squared_bias + variance == pytest.approx(np.mean((predictions - truth) ** 2, axis=0))


@pytest.mark.parametrize(("d", "k"), [(1, 1), (3, 5), (6, 30)])
def test_knn_matches_scikit_learn(rng, d, k):
    X, y, Xq = rng.normal(size=(30, d)), rng.normal(size=30), rng.normal(size=(9, d))
    assert hw2.knn_predict(X, y, Xq, k) == pytest.approx(KNeighborsRegressor(k).fit(X, y).predict(Xq))


@pytest.mark.parametrize("k", [1, 3, 6])
def test_epe_is_the_mean_over_every_sign_of_the_noise(rng, k):
    X, f_values, x0, f_x0, sigma = rng.normal(size=(6, 2)), rng.normal(size=6), rng.normal(size=2), 0.4, 0.7
    noise = sigma * np.array(list(itertools.product([-1, 1], repeat=7))).T
    predictions = KNeighborsRegressor(k).fit(X, f_values[:, None] + noise[:6]).predict([x0])
    assert hw2.knn_epe(X, f_values, x0, f_x0, k, sigma) == pytest.approx(np.mean((f_x0 + noise[6] - predictions) ** 2))


@pytest.mark.parametrize("d", [1, 2, 5])
def test_k_balances_the_two_terms_of_the_bound(d):
    n = 10**12
    k = hw2.choose_k(n, d)
    assert (k / n) ** (2 / d) * k == pytest.approx(1, rel=1e-3)
    assert all(1 <= hw2.choose_k(small, d) <= small for small in range(1, 20))


@pytest.mark.parametrize("degree", [0, 3, 9])
def test_poly_fit_matches_numpy_up_to_interpolation(rng, degree):
    x, y = np.linspace(-1, 1.2, 10), rng.normal(size=10)
    assert hw2.poly_fit(x, y, degree) == pytest.approx(np.polyfit(x, y, degree)[::-1])


def test_poly_fit_interpolates_with_no_part_in_the_null_space(rng):
    x, y = np.linspace(-1, 1.2, 4), rng.normal(size=4)
    coefficients = hw2.poly_fit(x, y, 8)
    assert np.polynomial.Polynomial(coefficients)(x) == pytest.approx(y)
    assert coefficients @ null_space(x[:, None] ** np.arange(9)) == pytest.approx(np.zeros(5), abs=1e-10)


@pytest.mark.parametrize("iters", [0, 1, 8, 2000])
@pytest.mark.parametrize("shape", [(12, 3), (4, 9)])
def test_descent_matches_its_spectral_form(rng, shape, iters):
    X, y, step = rng.normal(size=shape), rng.normal(size=shape[0]), 0.1
    left, singular, right = np.linalg.svd(X, full_matrices=False)
    progress = 1 - (1 - step * singular**2 / len(y)) ** iters
    assert hw2.gradient_descent(X, y, step, iters) == pytest.approx((progress / singular * (y @ left)) @ right)


@pytest.mark.parametrize(("rho", "k"), [(0.3, 1), (0.3, 8), (-0.25, 5), (1.0, 4)])
def test_bagged_variance_is_the_mean_of_the_covariance_matrix(rho, k):
    covariance = 2.5 * np.where(np.eye(k), 1, rho)
    assert hw2.bagged_variance(2.5, rho, k) == pytest.approx(covariance.mean())
