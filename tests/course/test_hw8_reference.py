"""Homework 8's reference against libraries, closed forms and general-purpose solvers."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy import integrate, optimize, special
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsRegressor

from reference import hw8


@pytest.fixture
def rng():
    return np.random.default_rng(8)


@pytest.mark.parametrize(("k", "gamma"), [(1, 1), (5, 0), (5, 0.6), (30, 3)])
def test_interpolating_knn_agrees_with_scikit_learn(rng, k, gamma):
    X, y, Xq = rng.normal(size=(30, 3)), rng.normal(size=30), rng.normal(size=(8, 3))
    expected = KNeighborsRegressor(k, weights=lambda distances: distances**-gamma).fit(X, y).predict(Xq)
    assert hw8.interpolating_knn(X, y, Xq, k, gamma) == pytest.approx(expected)
    assert hw8.interpolating_knn(X, y, X, k, gamma) == pytest.approx(y)


@pytest.mark.parametrize(("d", "gamma"), [(1, 0.2), (3, 1.2), (10, 0), (10, 4)])
def test_variance_factor_agrees_with_quadrature(d, gamma):
    first, second = (integrate.quad(lambda r, s: d * r ** (d - 1 - s), 0, 1, args=(s,))[0] for s in (gamma, 2 * gamma))
    assert hw8.interpolation_variance_factor(d, gamma) == pytest.approx(second / first**2)


def test_gaussian_gram_agrees_with_scikit_learn(rng):
    X, Z = rng.normal(size=(5, 3)), rng.normal(size=(7, 3))
    assert hw8.gaussian_gram(X, Z, 2) == pytest.approx(rbf_kernel(X, Z, gamma=1 / 8))


def test_kernel_ridge_and_its_trace_agree_with_scikit_learn(rng):
    X, y, Xq = rng.normal(size=(20, 2)), rng.normal(size=20), rng.normal(size=(6, 2))
    model = KernelRidge(alpha=20 * 0.03, kernel="rbf")
    assert hw8.kernel_ridge_predict(rbf_kernel(X), y, rbf_kernel(Xq, X), 0.03) == pytest.approx(
        model.fit(X, y).predict(Xq)
    )
    assert hw8.effective_dimension(rbf_kernel(X), 0.03) == pytest.approx(np.trace(model.fit(X, np.eye(20)).predict(X)))


@pytest.mark.parametrize("decay", [1.2, 2, 4])
def test_penalty_is_an_allowed_constant_times_the_minimiser_of_the_bound(decay):
    grid = np.geomspace(1e-8, 1, 100_000)
    ratios = [
        grid[np.argmin(grid + grid ** (-1 / decay) / n)] / hw8.kernel_ridge_penalty(n, decay) for n in (10, 10**6)
    ]
    assert ratios[0] == pytest.approx(ratios[1], rel=1e-3)
    assert 0.3 < ratios[0] < 3


def test_mmd_is_the_mean_of_its_four_point_kernel(rng):
    X, Z = rng.normal(size=(4, 2)), rng.normal(1, 1, (3, 2))
    K = rbf_kernel(np.vstack([X, Z]), gamma=1 / 8)
    pairs = product(permutations(range(4), 2), permutations(range(4, 7), 2))
    expected = np.mean([K[i, j] + K[s, t] - K[i, t] - K[j, s] for (i, j), (s, t) in pairs])
    assert hw8.mmd_squared(X, Z, 2) == pytest.approx(expected)


@pytest.mark.parametrize("rho", [0.01, 0.4, 1.5, 4, 100])
@pytest.mark.parametrize("tied", [False, True])
def test_robust_risk_agrees_with_the_primal_and_the_dual(rng, rho, tied):
    losses = rng.integers(0, 4, 12) / 3 if tied else rng.normal(size=12)
    constraints = [
        {"type": "eq", "fun": lambda q: q.sum() - 1},
        {"type": "ineq", "fun": lambda q: rho - np.mean((12 * q - 1) ** 2)},
    ]
    primal = optimize.minimize(
        lambda q: -q @ losses, np.full(12, 1 / 12), bounds=[(0, 1)] * 12, constraints=constraints, tol=1e-9
    )
    dual = optimize.minimize_scalar(lambda eta: eta + np.sqrt((1 + rho) * np.mean(np.maximum(losses - eta, 0) ** 2)))
    assert [-primal.fun, dual.fun] == pytest.approx([hw8.chi2_robust_risk(losses, rho)] * 2, abs=1e-5)


def test_sinkhorn_plan_minimises_the_entropic_cost(rng):
    a, b, C = np.array([0.2, 0.5, 0.3]), np.array([0.1, 0.2, 0.3, 0.4]), rng.random((3, 4))

    def marginal_errors(flat):
        plan = flat.reshape(3, 4)
        return np.append(plan.sum(axis=1) - a, (plan.sum(axis=0) - b)[1:])

    fit = optimize.minimize(
        lambda flat: flat @ C.ravel() + 0.3 * np.sum(special.xlogy(flat, flat) - flat),
        np.outer(a, b).ravel(),
        bounds=[(1e-9, 1)] * 12,
        constraints={"type": "eq", "fun": marginal_errors},
        tol=1e-12,
    )
    assert hw8.sinkhorn_plan(a, b, C, 0.3) == pytest.approx(fit.x.reshape(3, 4), abs=1e-5)
