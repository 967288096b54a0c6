"""Homework 2: bias and variance for nearest neighbours, polynomials, gradient descent and bagging."""

import numpy as np


def bias_variance(predictions: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The squared bias and the variance at each of m queries, from (R, m) predictions. The variance divides by R."""
    return (predictions.mean(axis=0) - truth) ** 2, predictions.var(axis=0)


def knn_predict(X: np.ndarray, y: np.ndarray, Xq: np.ndarray, k: int) -> np.ndarray:
    """The (m,) mean responses of the k rows of X nearest to each query."""
    squared_distances = np.sum((Xq[:, None] - X) ** 2, axis=2)
    nearest = np.argpartition(squared_distances, k - 1, axis=1)[:, :k]
    return y[nearest].mean(axis=1)


def knn_epe(X: np.ndarray, f_values: np.ndarray, x0: np.ndarray, f_x0: float, k: int, sigma: float) -> float:
    """σ² + bias² + σ²/k. The estimate is linear in y, so its mean is the estimate from the noiseless values."""
    bias = knn_predict(X, f_values, x0[None], k)[0] - f_x0
    return float(sigma**2 + bias**2 + sigma**2 / k)


def choose_k(n: int, d: int) -> int:
    """n^(2/(2+d)), which balances the squared bias (k/n)^(2/d) against the variance 1/k. It always lies in 1..n."""
    return round(n ** (2 / (2 + d)))


def poly_fit(x: np.ndarray, y: np.ndarray, degree: int) -> np.ndarray:
    """Least-squares coefficients, lowest power first. Where many fit equally well, those of the smallest norm."""
    powers = np.vander(x, degree + 1, increasing=True)
    return np.linalg.pinv(powers) @ y


def gradient_descent(X: np.ndarray, y: np.ndarray, step: float, iters: int) -> np.ndarray:
    """The (d,) weights after `iters` steps from zero on ‖Xw − y‖²/(2n)."""
    n, d = X.shape
    weights = np.zeros(d)
    for _ in range(iters):
        weights -= step * X.T @ (X @ weights - y) / n
    return weights


def bagged_variance(sigma2: float, rho: float, k: int) -> float:
    """The variance of a mean of k predictors: k variances σ² and k(k−1) covariances ρσ², over k²."""
    return rho * sigma2 + (1 - rho) * sigma2 / k
