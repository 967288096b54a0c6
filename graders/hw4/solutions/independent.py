"""A correct solution in another style, written from the starter's text alone."""

import math
import statistics
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize

STEP_EDGES = {
    2: [-1.0, -0.3, 0.2, 0.9],
    3: [-1.0, -0.6, 0.0, 0.5, 0.9],
    4: [-1.0, -0.7, -0.2, 0.1, 0.6, 0.95],
}


def step_heights(beta):
    """Solve the beta + 1 moment conditions for the heights of beta + 1 uneven steps."""
    moments = []
    for j in range(beta + 1):
        moments.append([(b ** (j + 1) - a ** (j + 1)) / (j + 1) for a, b in pairwise(STEP_EDGES[beta])])
    return np.linalg.solve(moments, [0, 1] + [0] * (beta - 1))


STEP_HEIGHTS = {beta: step_heights(beta) for beta in STEP_EDGES}


def derivative_kernel(points, order):
    values = np.zeros(np.shape(points))
    for (left, right), height in zip(pairwise(STEP_EDGES[order]), STEP_HEIGHTS[order], strict=True):
        values[(points >= left) & (points < right)] = height
    return values


def derivative_kde(x, xq, h, kernel):
    estimates = []
    for q in xq:
        total = math.fsum(kernel((x - q) / h))
        estimates.append([total / len(x) / h / h])
    return np.array(estimates)


def derivative_bandwidth(n, beta):
    constant = {2: 0.31, 3: 2.95, 4: 0.3}[beta]
    return constant * math.exp(-math.log(n) / (2 * beta + 1))


def derivative_mse_exponent(beta):
    return 3 / (2 * beta + 1) - 1


def fit_rate(sizes, errs):
    return statistics.linear_regression([math.log10(n) for n in sizes], [math.log10(e) for e in errs]).slope


def ate_ipw(y, treated, propensity):
    total = 0.0
    for outcome, was_treated, chance in zip(y, treated, propensity, strict=True):
        if was_treated:
            total += outcome / chance
        else:
            total -= outcome / (1 - chance)
    return total / len(y)


def logistic_mle(X, y):
    signs = 2 * y - 1

    def negative_log_likelihood(theta):
        return np.logaddexp(0, -signs * (X @ theta)).sum()

    return tuple(minimize(negative_log_likelihood, [0.0] * X.shape[1]).x)
