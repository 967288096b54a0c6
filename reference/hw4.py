"""Homework 4: the derivative of a density, and two root-n estimators for contrast."""

from collections.abc import Callable

import numpy as np


def derivative_kernel(u: np.ndarray, beta: int) -> np.ndarray:
    """The polynomial of lowest degree on [-1, 1] with first moment 1 and moments 0, 2, ..., beta zero.

    An odd function has no even moments, so the kernel for beta = 3 serves beta = 4 as well.
    """
    polynomial = 3 * u / 2 if beta == 2 else u * (75 - 105 * u**2) / 8
    return np.where(np.abs(u) <= 1, polynomial, 0.0)


def derivative_kde(x: np.ndarray, xq: np.ndarray, h: float, kernel: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """The sum of K((x_i - q) / h) over the sample, divided by n h^2, at each query q."""
    return np.array([np.sum(kernel((x - q) / h)) for q in xq]) / (len(x) * h**2)


def derivative_bandwidth(n: int, beta: int) -> float:
    """The h at which the squared bias h^(2 beta - 2) equals the variance 1 / (n h^3)."""
    return n ** (-1 / (2 * beta + 1))


def derivative_mse_exponent(beta: int) -> float:
    """The power of n in the squared bias, and so in the variance, at that bandwidth."""
    return -2 * (beta - 1) / (2 * beta + 1)


def fit_rate(ns: np.ndarray, errors: np.ndarray) -> float:
    """The least-squares slope of log error on log n."""
    centred = np.log(ns) - np.mean(np.log(ns))
    return float(centred @ np.log(errors) / (centred @ centred))


def ate_ipw(y: np.ndarray, treated: np.ndarray, propensity: np.ndarray) -> float:
    """The Horvitz-Thompson estimate of E[Y(1) - Y(0)]."""
    return float(np.mean(treated * y / propensity - (1 - treated) * y / (1 - propensity)))


def logistic_mle(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The root of the logistic score equations, by Newton's method from zero."""
    theta = np.zeros(X.shape[1])
    for _ in range(100):
        probability = 1 / (1 + np.exp(-X @ theta))
        score = X.T @ (y - probability)
        information = (X.T * probability * (1 - probability)) @ X
        step = np.linalg.solve(information, score)
        theta += step
        if np.abs(step).max() < 1e-8:
            return theta
    raise ValueError("Newton's method did not converge: the classes may be separable.")
