"""A correct solution in another style, written from the starter's text alone."""

import math
from itertools import combinations

import numpy as np
from scipy.optimize import brentq
from scipy.sparse.linalg import svds


def hoeffding_bound(size, deviation, low, high):
    return math.exp(-2 * size * (deviation / (high - low)) ** 2)


def bennett_bound(n, t, variance, b):
    u = b * t / variance
    return math.exp(n * t / b - n * (variance / b**2 + t / b) * math.log1p(u))


def bernstein_bound(n, t, variance, b):
    return np.array([math.exp(-1.5 * n * t * t / (3 * variance + b * t))])


def hoeffding_interval(x, a, b, delta):
    mean = sum(x) / len(x)
    half_width = (b - a) * math.sqrt((math.log(2) - math.log(delta)) / (2 * len(x)))
    return [mean - half_width, mean + half_width]


def bernstein_interval(x, variance, b, delta):
    def excess(t):
        return 2 * bernstein_bound(len(x), t, variance, b)[0] - delta

    upper = b
    while excess(upper) > 0:
        upper *= 2
    half_width = brentq(excess, 0, upper)
    mean = math.fsum(x) / len(x)
    return np.array([mean - half_width, mean + half_width])


def finite_class_erm(table, labels):
    labels = labels.tolist()
    best_row, fewest = 0, len(labels)
    for j, row in enumerate(table.tolist()):
        mistakes = sum(guess != label for guess, label in zip(row, labels, strict=True))
        if mistakes <= fewest:  # the last of the tied rows wins
            best_row, fewest = j, mistakes
    return [best_row, fewest / len(labels)]


def random_projection(X, k, rng):
    directions = [rng.choice([-1, 1], size=X.shape[1]) for _ in range(k)]
    return [[float(row @ direction) / math.sqrt(k) for direction in directions] for row in X]


def pairwise_distortion(X, Z):
    worst = 0.0
    for i, j in combinations(range(len(X)), 2):
        ratio = math.dist(Z[i], Z[j]) / math.dist(X[i], X[j])
        worst = max(worst, abs(ratio**2 - 1))
    return worst


def operator_norm(A):
    if min(A.shape) == 1:
        return math.hypot(*A.flat)
    return svds(A.astype(float), k=1, return_singular_vectors=False, random_state=0)
