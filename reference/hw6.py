"""Homework 6: tail bounds, confidence intervals, empirical risk minimisation and random matrices."""

import numpy as np


def hoeffding_bound(n: int, t: float, a: float, b: float) -> float:
    """Hoeffding's bound on P(mean − μ ≥ t) for n variables in [a, b]."""
    return float(np.exp(-2 * n * t**2 / (b - a) ** 2))


def bennett_bound(n: int, t: float, variance: float, b: float) -> float:
    """Bennett's bound on P(mean − μ ≥ t) for n variables at most b above their mean."""
    u = b * t / variance
    h = (1 + u) * np.log1p(u) - u
    return float(np.exp(-n * variance / b**2 * h))


def bernstein_bound(n: int, t: float, variance: float, b: float) -> float:
    """Bernstein's bound on the same probability."""
    return float(np.exp(-n * t**2 / (2 * variance + 2 * b * t / 3)))


def hoeffding_interval(x: np.ndarray, a: float, b: float, delta: float) -> tuple[float, float]:
    """The mean ± t, where twice Hoeffding's bound at t is delta."""
    t = (b - a) * np.sqrt(np.log(2 / delta) / (2 * len(x)))
    return float(np.mean(x) - t), float(np.mean(x) + t)


def bernstein_interval(x: np.ndarray, variance: float, b: float, delta: float) -> tuple[float, float]:
    """The mean ± t, where twice Bernstein's bound at t is delta."""
    # t is the positive root of t² = level·(2·variance + 2bt/3).
    level = np.log(2 / delta) / len(x)
    shift = b * level / 3
    t = shift + np.sqrt(shift**2 + 2 * variance * level)
    return float(np.mean(x) - t), float(np.mean(x) + t)


def finite_class_erm(predictions: np.ndarray, y: np.ndarray) -> tuple[int, float]:
    """The first of the (M, n) rows that disagree least with y, and its share of errors."""
    training_errors = np.mean(predictions != y, axis=1)
    index = int(np.argmin(training_errors))
    return index, float(training_errors[index])


def random_projection(X: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """The (n, k) images XG/√k, for a standard normal (d, k) matrix G."""
    G = rng.standard_normal((X.shape[1], k))
    return X @ G / np.sqrt(k)


def pairwise_distortion(X: np.ndarray, Z: np.ndarray) -> float:
    """The largest relative change in a squared distance, from the rows of X to those of Z."""
    i, j = np.triu_indices(len(X), k=1)
    before = np.sum((X[i] - X[j]) ** 2, axis=1)
    after = np.sum((Z[i] - Z[j]) ** 2, axis=1)
    return float(np.max(np.abs(after / before - 1)))


def operator_norm(A: np.ndarray) -> float:
    """The largest singular value."""
    return float(np.linalg.svd(A, compute_uv=False)[0])
