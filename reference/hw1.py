"""Homework 1: probability and optimisation review."""

from collections.abc import Callable

import numpy as np


def pinball_loss(y: np.ndarray, pred: np.ndarray | float, alpha: float) -> float:
    """The mean pinball loss at level alpha; pred is a number or an (n,) array."""
    residuals = y - pred
    return float(np.mean(np.where(residuals > 0, alpha * residuals, (alpha - 1) * residuals)))


def best_constant(y: np.ndarray, loss: str, alpha: float = 0.5) -> float:
    """A number that minimises the mean "squared", "absolute" or "pinball" loss on y."""
    if loss == "squared":
        return float(np.mean(y))
    if loss == "absolute":
        return float(np.median(y))
    if loss == "pinball":
        # The slope in c is (share of y below c) - alpha, which changes sign at the ceil(n alpha)-th smallest value.
        return float(np.quantile(y, alpha, method="inverted_cdf"))
    raise ValueError(f"Unknown loss {loss!r}.")


def best_linear_predictor(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The (d,) minimiser of the mean squared residual, with no intercept."""
    return np.linalg.lstsq(X, y)[0]


def studentized_mean(x: np.ndarray, mu: float) -> float:
    """√n (mean - mu) / s, where s² divides by n."""
    return float(np.sqrt(len(x)) * (np.mean(x) - mu) / np.std(x))


def monte_carlo_mean(f: Callable[[np.ndarray], np.ndarray], n: int, rng: np.random.Generator) -> float:
    """The mean of f at n independent uniform draws on [0, 1] from rng."""
    return float(np.mean(f(rng.random(n))))


def nn_distance(X: np.ndarray, Xq: np.ndarray, k: int) -> np.ndarray:
    """The (m,) distances from each query to its k-th nearest row of X."""
    distances = np.linalg.norm(Xq[:, None, :] - X[None, :, :], axis=2)
    return np.sort(distances, axis=1)[:, k - 1]


def nn_distance_exponent(d: int) -> float:
    """A ball of radius r holds about n r^d points, which is k when r = (k/n)^(1/d)."""
    return -1 / d


def geometric_margin(X: np.ndarray, y: np.ndarray, theta: np.ndarray, theta0: float) -> float:
    """The smallest signed distance from a labelled point to the hyperplane."""
    return float(np.min(y * (X @ theta + theta0)) / np.linalg.norm(theta))


def svm_dual(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The (n,) multipliers of the hard-margin SVM with an intercept, by sequential minimal optimisation.

    Raising alpha_i y_i and lowering alpha_j y_j by the same step keeps their sum at zero. Each round takes the pair
    along which the dual objective climbs fastest, and the best step that leaves both multipliers non-negative.
    """
    alpha = np.zeros(len(y))
    for _ in range(100_000):
        theta = (alpha * y) @ X
        slopes = y - X @ theta
        room_up, room_down = np.where(y > 0, np.inf, alpha), np.where(y > 0, alpha, np.inf)
        i = np.argmax(np.where(room_up > 0, slopes, -np.inf))
        j = np.argmin(np.where(room_down > 0, slopes, np.inf))
        climb = slopes[i] - slopes[j]
        if climb < 1e-6:
            return alpha
        step = min(climb / np.sum((X[i] - X[j]) ** 2), room_up[i], room_down[j])
        alpha[i] += step * y[i]
        alpha[j] -= step * y[j]
    raise ValueError("The multipliers did not converge. Are the classes separable?")
