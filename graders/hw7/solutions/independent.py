"""A correct solution in another style, written from the starter's text alone."""

import math
from bisect import bisect_right

import numpy as np


def kolmogorov_distance(sample, distribution):
    n = len(sample)
    largest = 0.0
    for below, value in enumerate(sorted(sample)):
        height = distribution(value)
        largest = max(largest, height - below / n, (below + 1) / n - height)
    return largest


def dkw_band(x, xq, delta):
    ordered = sorted(x)
    margin = math.sqrt(-math.log(delta / 2) / 2 / len(x))
    lower, upper = [], []
    for q in xq:
        share = bisect_right(ordered, q) / len(x)
        lower.append(max(share - margin, 0))
        upper.append(min(share + margin, 1))
    return [tuple(lower), np.array(upper).reshape(-1, 1)]


def rademacher_finite(values, signs):
    total = 0.0
    for draw in signs:
        total += max(np.dot(row, draw) for row in values)
    return np.array([total / signs.size])


def rademacher_linear(points, draws, bound, norm):
    total = 0.0
    for draw in draws:
        sums = [abs(np.dot(column, draw)) for column in points.T]
        if norm == 1:
            total += max(sums)
        elif norm == 2:
            total += math.hypot(*sums)
        else:
            total += sum(sums)
    return bound * total / draws.size


def greedy_packing(X, eps):
    rows = X.tolist()
    kept = []
    for i, row in enumerate(rows):
        if all(math.dist(row, rows[j]) > eps for j in kept):
            kept.append(i)
    return tuple(kept)


def greedy_cover(X, eps):
    rows = X.tolist()
    balls = [{j for j, other in enumerate(rows) if math.dist(row, other) <= eps} for row in rows]
    uncovered = set(range(len(rows)))
    centres = []
    while uncovered:
        # The last of the tied rows wins.
        _, centre = max((len(ball & uncovered), i) for i, ball in enumerate(balls))
        centres.append(centre)
        uncovered -= balls[centre]
    return centres


def cosine(j, value):
    return math.sqrt(2) * math.cos(math.pi * j * value) if j else 1.0


def series_coefficients(x, terms):
    sample = x.tolist()
    return [sum(cosine(j, value) for value in sample) / len(sample) for j in range(terms)]


def series_density(x, xq, terms):
    coefficients = series_coefficients(x, terms)
    return np.array([[sum(theta * cosine(j, q) for j, theta in enumerate(coefficients))] for q in xq])


def series_terms(n, m):
    ideal = n ** (1 / (2 * m + 1))
    return math.ceil(2.95 * ideal) if m < 2 else max(1, math.floor(0.31 * ideal))
