"""A correct solution in another style, written from the starter's text alone."""

import math
import statistics

import numpy as np
from sklearn.svm import SVC


def pinball_loss(y, pred, alpha):
    predictions = [pred] * len(y) if np.ndim(pred) == 0 else pred
    total = 0.0
    for actual, predicted in zip(y, predictions, strict=True):
        total += max(alpha * (actual - predicted), (alpha - 1) * (actual - predicted))
    return total / len(y)


def best_constant(values, kind, level=0.5):
    if kind == "squared":
        return statistics.fmean(values.tolist())
    if kind == "absolute":
        return statistics.median_high(values)
    # The upper end of the interval of minimisers.
    return sorted(values)[math.floor(level * len(values))]


def best_linear_predictor(X, y):
    orthonormal, triangular = np.linalg.qr(X)
    return np.linalg.solve(triangular, orthonormal.T @ y.reshape(-1, 1))


def studentized_mean(x, mu):
    n = len(x)
    mean = sum(x) / n
    spread = math.sqrt(sum((value - mean) ** 2 for value in x) / n)
    return np.array([(mean - mu) * math.sqrt(n) / spread])


def monte_carlo_mean(f, n, rng):
    total = 0.0
    for _ in range(n):
        total += f(1 - rng.random())
    return total / n


def nn_distance(points, queries, k):
    rows = points.tolist()
    return tuple(sorted(math.dist(row, query) for row in rows)[k - 1] for query in queries.tolist())


def nn_distance_exponent(d):
    return -(d**-1.0)


def geometric_margin(X, y, theta, theta0):
    worst = math.inf
    for row, label in zip(X, y, strict=True):
        score = theta0 + sum(a * b for a, b in zip(row, theta, strict=True))
        worst = min(worst, label * score)
    return worst / math.hypot(*theta)


def svm_dual(X, y):
    machine = SVC(kernel="linear", C=1e8).fit(X, y)
    multipliers = [0.0] * len(y)
    for index, signed in zip(machine.support_, machine.dual_coef_[0], strict=True):
        multipliers[index] = abs(signed)
    return multipliers
