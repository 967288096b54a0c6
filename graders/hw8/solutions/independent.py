"""A correct solution in another style, written from the starter's text alone."""

import math
from itertools import combinations, product

import numpy as np
from scipy.integrate import quad
from scipy.linalg import eigvalsh, solve
from scipy.optimize import minimize_scalar


def interpolating_knn(X, y, Xq, k, gamma):
    rows = X.tolist()
    predictions = []
    for query in Xq.tolist():
        distances = [math.dist(row, query) for row in rows]
        nearest = sorted(range(len(rows)), key=distances.__getitem__)[:k]
        if distances[nearest[0]] == 0:
            predictions.append(y[nearest[0]])
            continue
        weights = {i: distances[i] ** -gamma for i in nearest}
        predictions.append(sum(weight * y[i] for i, weight in weights.items()) / sum(weights.values()))
    return predictions


def interpolation_variance_factor(dimension, power):
    def moment(exponent):
        return quad(lambda r: dimension, 0, 1, weight="alg", wvar=(dimension - 1 + exponent, 0))[0]

    return moment(-2 * power) / moment(-power) ** 2


def similarity(a, b, h):
    return math.exp(-((math.dist(a, b) / h) ** 2) / 2)


def gaussian_gram(X, Z, h):
    others = Z.tolist()
    return [[similarity(x, z, h) for z in others] for x in X.tolist()]


def kernel_ridge_predict(gram, responses, query_gram, penalty):
    n = len(responses)
    alpha = solve(gram / n + penalty * np.eye(n), responses / n, assume_a="pos")
    return query_gram @ alpha.reshape(-1, 1)


def effective_dimension(K, lam):
    return np.array([sum(value / (value + len(K) * lam) for value in eigvalsh(K))])


def kernel_ridge_penalty(n, decay):
    constant = 2.95 if decay <= 2 else 0.31
    return constant * n ** (1 / (decay + 1)) / n


def mmd_squared(X, Z, h):
    def mean_similarity(pairs):
        values = [similarity(a, b, h) for a, b in pairs]
        return sum(values) / len(values)

    xs, zs = X.tolist(), Z.tolist()
    within = mean_similarity(combinations(xs, 2)) + mean_similarity(combinations(zs, 2))
    return within - 2 * mean_similarity(product(xs, zs))


def chi2_robust_risk(losses, rho):
    low, high = min(losses), max(losses)
    scaled = [(loss - low) / (high - low) for loss in losses]

    def dual(eta):
        return eta + math.sqrt((1 + rho) * sum(max(loss - eta, 0) ** 2 for loss in scaled) / len(scaled))

    best = minimize_scalar(dual, bounds=(-1 / math.sqrt(rho), 1), method="bounded")
    return low + (high - low) * best.fun


def sinkhorn_plan(a, b, C, epsilon):
    plan = [[math.exp(-cost / epsilon) for cost in row] for row in C]
    while True:
        for i, row in enumerate(plan):
            factor = a[i] / sum(row)
            plan[i] = [entry * factor for entry in row]
        for j, needed in enumerate(b):
            factor = needed / sum(row[j] for row in plan)
            for row in plan:
                row[j] *= factor
        if all(abs(sum(row) - held) <= 1e-6 for row, held in zip(plan, a, strict=True)):
            return plan
