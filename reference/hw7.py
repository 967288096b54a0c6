"""Homework 7: the DKW band, Rademacher complexity, packings and covers, and series density estimation."""

from collections.abc import Callable

import numpy as np


def kolmogorov_distance(x: np.ndarray, cdf: Callable[[np.ndarray], np.ndarray]) -> float:
    """sup |Fₙ − F|, which is reached at the top or the foot of a jump of Fₙ."""
    truth = cdf(np.sort(x))
    steps = np.arange(len(x) + 1) / len(x)
    return float(max(np.max(steps[1:] - truth), np.max(truth - steps[:-1])))


def dkw_band(x: np.ndarray, xq: np.ndarray, delta: float) -> tuple[np.ndarray, np.ndarray]:
    """Fₙ ∓ ε at the queries, clipped to [0, 1], where 2·exp(−2nε²) = delta."""
    empirical = np.searchsorted(np.sort(x), xq, side="right") / len(x)
    eps = np.sqrt(np.log(2 / delta) / (2 * len(x)))
    return np.maximum(empirical - eps, 0), np.minimum(empirical + eps, 1)


def rademacher_finite(values: np.ndarray, signs: np.ndarray) -> float:
    """The mean, over the (R, n) signs, of the best correlation with one of the (M, n) rows of values."""
    correlations = signs @ values.T / values.shape[1]
    return float(np.mean(np.max(correlations, axis=1)))


def rademacher_linear(X: np.ndarray, signs: np.ndarray, radius: float, p: float) -> float:
    """The same for ‖w‖ₚ ≤ radius. By Hölder's inequality, the largest wᵀv is the radius times v's dual norm."""
    dual = {1: np.inf, 2: 2, np.inf: 1}[p]
    signed_means = signs @ X / len(X)
    return float(radius * np.mean(np.linalg.norm(signed_means, ord=dual, axis=1)))


def greedy_packing(X: np.ndarray, eps: float) -> list[int]:
    """The rows, taken in order, that are farther than eps from every row kept before them."""
    kept: list[int] = []
    for index, point in enumerate(X):
        if np.all(np.linalg.norm(X[kept] - point, axis=1) > eps):
            kept.append(index)
    return kept


def greedy_cover(X: np.ndarray, eps: float) -> list[int]:
    """Centres in the order chosen, each the first of the rows whose ball holds the most uncovered rows."""
    within = np.linalg.norm(X[:, None] - X, axis=2) <= eps
    uncovered = np.ones(len(X), dtype=bool)
    centres = []
    while uncovered.any():
        centre = int(np.argmax(within[:, uncovered].sum(axis=1)))
        centres.append(centre)
        uncovered &= ~within[centre]
    return centres


def _cosine_basis(x: np.ndarray, terms: int) -> np.ndarray:
    """The (n, terms) values φⱼ(xᵢ)."""
    basis = np.sqrt(2) * np.cos(np.pi * np.outer(x, np.arange(terms)))
    basis[:, 0] = 1
    return basis


def series_coefficients(x: np.ndarray, terms: int) -> np.ndarray:
    """The sample mean of each basis function."""
    return _cosine_basis(x, terms).mean(axis=0)


def series_density(x: np.ndarray, xq: np.ndarray, terms: int) -> np.ndarray:
    """The truncated series with estimated coefficients, at the queries."""
    return _cosine_basis(xq, terms) @ series_coefficients(x, terms)


def series_terms(n: int, m: float) -> int:
    """The J at which the variance J/n balances the squared bias J^(−2m)."""
    return max(1, round(n ** (1 / (2 * m + 1))))
