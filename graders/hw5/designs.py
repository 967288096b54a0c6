"""The simulated data of homework 5."""

from collections.abc import Sequence

import numpy as np

Problem = tuple[np.ndarray, np.ndarray]


def predictors(rng: np.random.Generator, n: int, p: int) -> np.ndarray:
    """Correlated columns with unequal spreads and means away from zero, so that centring and scaling both matter."""
    spreads = rng.permutation(np.geomspace(1.8, 0.6, p))
    return spreads * (rng.normal(size=(n, p)) + 0.4 * rng.normal(size=(n, 1))) + rng.uniform(0.4, 1, p)


def linear_data(rng: np.random.Generator, n: int, slopes: Sequence[float], sigma: float = 1.0) -> Problem:
    """A linear model with these slopes, an intercept well away from zero, and normal noise."""
    X = predictors(rng, n, len(slopes))
    return X, rng.uniform(3, 5) + X @ slopes + sigma * rng.normal(size=n)


def curved_data(rng: np.random.Generator, n: int, p: int) -> Problem:
    """A wave in the first column under enough noise that the best number of neighbours varies between samples."""
    X = predictors(rng, n, p)
    return X, 2 * np.sin(X[:, 0]) + rng.normal(size=n)


def shuffled_folds(rng: np.random.Generator, sizes: Sequence[int]) -> np.ndarray:
    """Labels for folds of these sizes, in random order."""
    return rng.permutation(np.repeat(np.arange(len(sizes)), sizes))


def rough_fit_predict(X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """A crude regression that depends on every entry of its arguments, but not on the order of the training rows."""
    X_train, y_train, X_test = np.asarray(X_train), np.ravel(y_train), np.asarray(X_test)
    return y_train.mean() + np.tanh(X_test @ np.tanh(X_train.T @ (y_train - y_train.mean()) / len(y_train)))
