"""Homework 1's reference against libraries, closed forms and brute force."""

import numpy as np
import pytest
from scipy import spatial, special, stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_pinball_loss
from sklearn.svm import SVC

from graders.hw1.designs import assert_solves_dual, separable_classes
from reference import hw1


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_pinball_loss_agrees_with_scikit_learn(rng):
    y, pred = rng.normal(size=(2, 30))
    assert hw1.pinball_loss(y, pred, 0.2) == pytest.approx(mean_pinball_loss(y, pred, alpha=0.2))
    assert hw1.pinball_loss(y, 0.3, 0.9) == pytest.approx(mean_pinball_loss(y, np.full(30, 0.3), alpha=0.9))


@pytest.mark.parametrize("n", [1, 2, 7, 10])
@pytest.mark.parametrize("alpha", [0.05, 0.3, 0.5, 0.85])
def test_no_constant_beats_the_best(rng, n, alpha):
    y = rng.exponential(size=n)
    rivals = np.append(y, np.linspace(0, y.max(), 500))[:, None]
    losses = {"squared": np.square, "absolute": np.abs, "pinball": lambda r: np.maximum(alpha * r, (alpha - 1) * r)}
    for name, loss in losses.items():
        assert loss(y - hw1.best_constant(y, name, alpha)).mean() <= loss(y - rivals).mean(axis=1).min() + 1e-12


def test_an_unknown_loss_is_refused():
    with pytest.raises(ValueError, match="hinge"):
        hw1.best_constant(np.ones(3), "hinge")


def test_best_linear_predictor_agrees_with_scikit_learn(rng):
    X, y = rng.normal(1, 1, (30, 4)), rng.normal(3, 1, 30)
    assert hw1.best_linear_predictor(X, y) == pytest.approx(LinearRegression(fit_intercept=False).fit(X, y).coef_)


def test_studentized_mean_is_a_rescaled_t_statistic(rng):
    x = rng.normal(size=9)
    assert hw1.studentized_mean(x, 0.7) == pytest.approx(stats.ttest_1samp(x, 0.7).statistic * np.sqrt(9 / 8))


def test_monte_carlo_mean_approaches_the_integral(rng):
    assert hw1.monte_carlo_mean(np.sin, 200_000, rng) == pytest.approx(1 - np.cos(1), abs=3e-3)


@pytest.mark.parametrize("k", [1, 4, 20])
def test_nn_distance_agrees_with_a_kd_tree(rng, k):
    X, Xq = rng.normal(size=(20, 3)), rng.normal(size=(6, 3))
    assert hw1.nn_distance(X, Xq, k) == pytest.approx(spatial.KDTree(X).query(Xq, [k])[0][:, 0])


@pytest.mark.parametrize("d", [1, 2, 10])
def test_exponent_agrees_with_the_exact_mean_distance(d):
    # The nearest distance to the power d is Beta(1, n), so its mean is n B(1 + 1/d, n).
    small, large = (np.log(n) + special.betaln(1 + 1 / d, n) for n in (1e5, 1e6))
    assert hw1.nn_distance_exponent(d) == pytest.approx((large - small) / np.log(10), rel=1e-4)


def test_geometric_margin_of_a_worked_example():
    X, theta = np.array([[3.0, 4.0], [0.0, 0.0]]), np.array([3.0, 4.0])
    assert hw1.geometric_margin(X, np.array([1, -1]), theta, -10) == pytest.approx(2)
    assert hw1.geometric_margin(X, np.array([-1, -1]), theta, -10) == pytest.approx(-3)


@pytest.mark.parametrize("d", [1, 2, 6])
def test_svm_dual_agrees_with_libsvm(rng, d):
    y = np.repeat([-1.0, 1.0], [25, 35])
    X = rng.uniform(-1, 1, (60, d)) + 1.1 * y[:, None] * np.eye(d)[0] + 2
    fit, expected = SVC(kernel="linear", C=1e8, tol=1e-8).fit(X, y), np.zeros(60)
    expected[fit.support_] = np.abs(fit.dual_coef_[0])
    assert hw1.svm_dual(X, y) == pytest.approx(expected, abs=1e-3 * expected.max())


@pytest.mark.parametrize("d", [1, 2, 3, 9])
def test_the_planted_margin_is_the_largest(rng, d):
    X, y = separable_classes(rng, 20, d, margin=0.3)
    assert np.linalg.norm(SVC(kernel="linear", C=1e8, tol=1e-8).fit(X, y).coef_) == pytest.approx(1 / 0.3, rel=1e-4)
    assert_solves_dual(hw1.svm_dual(X, y), X, y, margin=0.3)
