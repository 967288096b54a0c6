"""A correct solution in another style, written from the starter's text alone."""

import math
from bisect import bisect_right
from collections import Counter
from itertools import pairwise

import numpy as np

STEP_EDGES = {
    2: [-0.4, 0.1, 1.0],
    4: [-1.0, -0.5, 0.1, 0.4, 0.9],
    6: [-0.9, -0.7, -0.3, 0.0, 0.4, 0.8, 1.0],
}


def histogram_density(data, queries, bins):
    def cell(point):
        return tuple(int(coordinate * bins) for coordinate in point)

    n, d = data.shape
    counts = Counter(cell(row) for row in data.tolist())
    return [counts[cell(query)] * bins**d / n for query in queries.tolist()]


def gaussian_weights(rows, query, h):
    return [math.exp(-0.5 * (math.dist(row, query) / h) ** 2) for row in rows]


def kde(X, Xq, h):
    n, d = X.shape
    rows = X.tolist()
    volume = (h * math.sqrt(2 * math.pi)) ** d
    return np.array([[sum(gaussian_weights(rows, query, h)) / n / volume] for query in Xq.tolist()])


def kde_bandwidth(size, dimension, smoothness):
    constant = 2.95 if dimension % 2 else 0.31
    return constant / size ** (1 / (2 * smoothness + dimension))


def mise_exponent(beta, d):
    return np.array([d / (2 * beta + d) - 1])


def higher_order_kernel(u, order):
    # Uneven steps, with heights that solve the moment conditions.
    edges = STEP_EDGES[order]
    moments = [[(b ** (j + 1) - a ** (j + 1)) / (j + 1) for a, b in pairwise(edges)] for j in range(order)]
    heights = [0.0, *np.linalg.solve(moments, [1] + [0] * (order - 1)), 0.0]
    return [heights[bisect_right(edges, value)] for value in u]


def nadaraya_watson(X, y, Xq, h):
    rows = X.tolist()
    estimates = []
    for query in Xq.tolist():
        weights = gaussian_weights(rows, query, h)
        estimates.append(sum(w * value for w, value in zip(weights, y, strict=True)) / sum(weights))
    return tuple(estimates)


def local_polynomial(x, y, xq, h, degree):
    estimates = []
    for q in xq:
        # polyfit weights the residuals, not their squares.
        root_weights = [math.exp(-(((value - q) / h) ** 2) / 4) for value in x]
        estimates.append(np.polyfit(x - q, y, degree, w=root_weights)[-1])
    return estimates


def smoother_matrix(x, xq, h, degree):
    columns = [local_polynomial(x, unit, xq, h, degree) for unit in np.eye(len(x))]
    return list(zip(*columns, strict=True))
