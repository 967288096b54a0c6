"""Homework 5's reference against scikit-learn and statsmodels."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from statsmodels.regression.linear_model import OLS

from graders.hw5.designs import curved_data, linear_data, shuffled_folds
from reference import hw5

SCORING = "neg_mean_squared_error"


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.fixture
def problem(rng):
    return *linear_data(rng, 30, [0.8, 0, -0.4]), shuffled_folds(rng, [5, 9, 16])


def coefficients(model):
    return np.concatenate([[model.intercept_], model.coef_.T])


def library_score(model, X, y, folds):
    return -cross_val_score(model, X, y, cv=PredefinedSplit(folds), scoring=SCORING).mean()


def statsmodels_fit(X, y):
    return OLS(y, np.insert(X, 0, 1, axis=1)).fit()


@pytest.mark.parametrize("shape", [(20,), (20, 3)])
def test_ols_matches_scikit_learn(rng, shape):
    X, Y = rng.normal(1, 2, (20, 4)), rng.normal(3, 1, shape)
    np.testing.assert_allclose(hw5.ols(X, Y), coefficients(LinearRegression().fit(X, Y)))


def test_z_scores_match_statsmodels(problem):
    X, y, _ = problem
    np.testing.assert_allclose(hw5.z_scores(X, y), statsmodels_fit(X, y).tvalues)


@pytest.mark.parametrize(("n", "p", "lam"), [(30, 4, 0.05), (30, 4, 50), (10, 16, 0.5)])
def test_penalised_fits_match_scikit_learn(rng, n, p, lam):
    X, y = linear_data(rng, n, rng.normal(size=p))
    np.testing.assert_allclose(hw5.ridge(X, y, lam), coefficients(Ridge(lam).fit(X, y)))
    np.testing.assert_allclose(hw5.lasso(X, y, lam), coefficients(Lasso(lam, tol=1e-12).fit(X, y)), atol=1e-6)


def test_cv_score_matches_scikit_learn(problem):
    score = hw5.cv_score(lambda X, y, X_test: Ridge().fit(X, y).predict(X_test), *problem)
    assert score == pytest.approx(library_score(Ridge(), *problem))


@pytest.mark.parametrize("p", [1, 2, 4])
def test_cv_knn_matches_a_grid_search(rng, p):
    (X, y), ks, folds = curved_data(rng, 30, p), [7, 1, 4, 2, 12], shuffled_folds(rng, [4, 10, 16])
    search = GridSearchCV(KNeighborsRegressor(), {"n_neighbors": ks}, cv=PredefinedSplit(folds), scoring=SCORING)
    assert hw5.cv_knn(X, y, ks, folds) == search.fit(X, y).best_params_["n_neighbors"]


def test_best_subset_matches_scoring_every_subset_with_scikit_learn(problem):
    X, y, folds = problem
    table = {
        subset: library_score(LinearRegression() if subset else DummyRegressor(), X[:, subset], y, folds)
        for size in range(4)
        for subset in combinations(range(3), size)
    }
    scores, winner, fit = hw5.best_subset_cv(X, y, folds)
    np.testing.assert_allclose(scores, [min(table[s] for s in table if len(s) == size) for size in range(4)])
    assert tuple(winner) == min(table, key=table.get)
    np.testing.assert_allclose(fit, statsmodels_fit(X[:, winner], y).params)


def test_nested_scores_match_a_search_with_statsmodels(rng):
    (X, y), folds = linear_data(rng, 30, np.zeros(4)), shuffled_folds(rng, [5, 9, 16])
    errors = np.zeros((3, 5))
    for fold, (train, test) in enumerate(PredefinedSplit(folds).split()):
        for size in range(5):
            fits = {s: statsmodels_fit(X[train][:, s], y[train]) for s in combinations(range(4), size)}
            subset, fit = min(fits.items(), key=lambda item: item[1].ssr)
            errors[fold, size] = np.mean((y[test] - fit.predict(np.insert(X[test][:, subset], 0, 1, axis=1))) ** 2)
    np.testing.assert_allclose(hw5.nested_subset_cv(X, y, folds), errors.mean(axis=0))
    assert not np.allclose(errors.mean(axis=0), hw5.best_subset_cv(X, y, folds)[0])
