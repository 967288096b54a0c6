"""Homework 5: least squares, its penalised relatives, and subset selection by cross-validation."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

import numpy as np


def ols(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """The least-squares coefficients, intercept first, with one column for each column of Y."""
    return np.linalg.lstsq(_design(X), Y)[0]


def z_scores(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each least-squares coefficient over its standard error."""
    n, p = X.shape
    A = _design(X)
    inverse_gram = np.linalg.inv(A.T @ A)
    theta = inverse_gram @ A.T @ y
    noise_variance = np.sum((y - A @ theta) ** 2) / (n - p - 1)
    return theta / np.sqrt(noise_variance * np.diag(inverse_gram))


def ridge(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The minimiser of RSS + lam |slopes|^2. Centring takes the intercept out of the problem."""
    centred = X - X.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred + lam * np.eye(X.shape[1]), centred.T @ y)
    return _with_intercept(X, y, slopes)


def lasso(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """A minimiser of RSS / (2n) + lam |slopes|_1, by cyclic coordinate descent."""
    n, p = X.shape
    centred = X - X.mean(axis=0)
    gram, covariances = centred.T @ centred / n, centred.T @ y / n
    slopes = np.zeros(p)
    for _ in range(10_000):
        previous = slopes.copy()
        for j in range(p):
            # The covariance of column j with what the other columns leave unexplained, then soft thresholding.
            pull = covariances[j] - gram[j] @ slopes + gram[j, j] * slopes[j]
            slopes[j] = np.sign(pull) * max(abs(pull) - lam, 0.0) / gram[j, j]
        if np.abs(slopes - previous).max() < 1e-8:
            return _with_intercept(X, y, slopes)
    raise ValueError("Coordinate descent did not converge.")


def cv_score(fit_predict: Callable[..., np.ndarray], X: np.ndarray, y: np.ndarray, folds: np.ndarray) -> float:
    """The mean over the folds of the mean squared error on the fold, after training on the others."""
    errors = []
    for fold in range(folds.max() + 1):
        test = folds == fold
        residuals = y[test] - fit_predict(X[~test], y[~test], X[test])
        errors.append(residuals @ residuals / len(residuals))
    return float(sum(errors) / len(errors))


def cv_knn(X: np.ndarray, y: np.ndarray, ks: Sequence[int], folds: np.ndarray) -> int:
    """The number of neighbours with the lowest cross-validation score."""
    return min(ks, key=lambda k: cv_score(partial(_knn_predict, k), X, y, folds))


def best_subset_cv(X: np.ndarray, y: np.ndarray, folds: np.ndarray) -> tuple[np.ndarray, list[int], np.ndarray]:
    """Cross-validate every subset: the best score of each size, the overall winner, and its fit to all rows."""
    p = X.shape[1]
    winners = [
        min((cv_score(_ols_predict, X[:, subset], y, folds), subset) for subset in _subsets(p, size))
        for size in range(p + 1)
    ]
    _, best = min(winners)
    return np.array([score for score, _ in winners]), best, ols(X[:, best], y)


def nested_subset_cv(X: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Cross-validate the whole procedure "find the best subset of this size and fit it", for each size."""
    return np.array([cv_score(partial(_select_and_predict, size), X, y, folds) for size in range(X.shape[1] + 1)])


def _design(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])


def _with_intercept(X: np.ndarray, y: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """An unpenalised intercept puts the fitted plane through the point of means."""
    return np.append(y.mean() - X.mean(axis=0) @ slopes, slopes)


def _subsets(p: int, size: int) -> list[list[int]]:
    return [list(subset) for subset in combinations(range(p), size)]


def _knn_predict(k: int, X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    distances = np.linalg.norm(X_test[:, None] - X_train, axis=2)
    return y_train[np.argsort(distances, axis=1)[:, :k]].mean(axis=1)


def _ols_predict(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    theta = ols(X_train, y_train)
    return theta[0] + X_test @ theta[1:]


def _training_rss(X: np.ndarray, y: np.ndarray) -> float:
    residuals = y - _ols_predict(X, y, X)
    return float(residuals @ residuals)


def _select_and_predict(size: int, X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    best = min(_subsets(X_train.shape[1], size), key=lambda subset: _training_rss(X_train[:, subset], y_train))
    return _ols_predict(X_train[:, best], y_train, X_test[:, best])
