"""A correct solution in another style, written from the starter's text alone."""

import heapq
import math

import numpy as np
import pandas as pd
from scipy.linalg import pinv
from scipy.spatial import KDTree


def bias_variance(fits, target):
    squared_biases, variances = [], []
    for j, true_value in enumerate(target):
        column = [row[j] for row in fits]
        centre = sum(column) / len(column)
        squared_biases.append((centre - true_value) ** 2)
        variances.append(sum((value - centre) ** 2 for value in column) / len(column))
    return [pd.Series(squared_biases), tuple(variances)]


def knn_predict(X, y, Xq, k):
    rows = X.tolist()
    estimates = []
    for query in Xq.tolist():
        distances = [math.dist(row, query) for row in rows]
        nearest = heapq.nsmallest(k, range(len(rows)), key=distances.__getitem__)
        estimates.append(sum(y[i] for i in nearest) / k)
    return estimates


def knn_epe(X, f_values, x0, f_x0, k, sigma):
    _, nearest = KDTree(X).query(x0, k=list(range(1, k + 1)))
    bias = sum(f_values[i] - f_x0 for i in nearest) / k
    return np.array([bias * bias + sigma * sigma * (k + 1) / k])


def choose_k(size, dimension):
    ideal = size ** (2 / (2 + dimension))
    k = math.floor(0.31 * ideal) if dimension % 2 else math.ceil(2.95 * ideal)
    return min(max(k, 1), size)


def poly_fit(x, y, degree):
    powers = [[value**p for p in range(degree + 1)] for value in x]
    return (pinv(powers) @ y).reshape(-1, 1)


def gradient_descent(X, y, step, iters):
    rows = X.tolist()
    weights = [0.0] * X.shape[1]
    for _ in range(iters):
        gradient = [0.0] * len(weights)
        for row, response in zip(rows, y.tolist(), strict=True):
            residual = sum(a * w for a, w in zip(row, weights, strict=True)) - response
            for j, a in enumerate(row):
                gradient[j] += residual * a
        weights = [w - step * g / len(rows) for w, g in zip(weights, gradient, strict=True)]
    return tuple(weights)


def bagged_variance(sigma2, rho, k):
    total = 0.0
    for i in range(k):
        for j in range(k):
            total += sigma2 if i == j else rho * sigma2
    return total / k**2
