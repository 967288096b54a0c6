"""A correct solution in another style, written from the starter's text alone."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.linear_model import Lasso, Ridge


def with_ones(X):
    return np.hstack([np.ones((len(X), 1)), X])


def ols(features, responses):
    design = with_ones(features)
    return np.linalg.solve(design.T @ design, design.T @ responses).tolist()


def mean_squared_error(coefficients, X, y):
    residuals = y - with_ones(X) @ coefficients
    return residuals @ residuals / len(y)


def z_scores(X, y):
    n, p = X.shape
    coefficients = ols(X, y)
    noise_variance = n * mean_squared_error(coefficients, X, y) / (n - p - 1)
    inverse = np.linalg.inv(with_ones(X).T @ with_ones(X))
    scores = {"intercept": coefficients[0] / math.sqrt(noise_variance * inverse[0, 0])}
    for j in range(1, p + 1):
        scores[f"x{j}"] = coefficients[j] / math.sqrt(noise_variance * inverse[j, j])
    return pd.Series(scores)


def ridge(X, y, penalty):
    model = Ridge(alpha=penalty).fit(X, y)
    return (model.intercept_, *model.coef_)


def lasso(X, y, lam):
    # The default stopping rule can miss the 0.1% when there are more columns than rows.
    model = Lasso(alpha=lam, tol=1e-7, max_iter=100_000).fit(X, y)
    return np.append(model.intercept_, model.coef_).reshape(-1, 1)


def splits(folds):
    for label in sorted(set(folds), reverse=True):
        yield folds != label, folds == label


def cv_score(fit_predict, X, y, folds):
    errors = []
    for train, test in splits(folds):
        predictions = fit_predict(X[train], y[train], X[test])
        squares = [(actual - predicted) ** 2 for actual, predicted in zip(y[test], predictions, strict=True)]
        errors.append(sum(squares) / len(squares))
    return sum(errors) / len(errors)


def cv_knn(X, y, ks, folds):
    def score(k):
        def predict(X_train, y_train, X_test):
            rows = X_train.tolist()
            predictions = []
            for query in X_test.tolist():
                ranked = sorted((math.dist(row, query), value) for row, value in zip(rows, y_train, strict=True))
                predictions.append(sum(value for _, value in ranked[:k]) / k)
            return predictions

        return cv_score(predict, X, y, folds)

    return min(ks, key=score)


def predict_by_ols(X_train, y_train, X_test):
    return with_ones(X_test) @ ols(X_train, y_train)


def best_subset_cv(X, y, folds):
    p = X.shape[1]
    winners = []
    for size in range(p + 1):
        subsets = combinations(range(p), size)
        winners.append(min((cv_score(predict_by_ols, X[:, list(s)], y, folds), s) for s in subsets))
    _, subset = min(winners)
    return [score for score, _ in winners], subset, ols(X[:, list(subset)], y)


def nested_subset_cv(X, y, folds):
    p = X.shape[1]
    scores = []
    for size in range(p + 1):
        errors = []
        for train, test in splits(folds):
            lowest, held_out = math.inf, None
            for subset in combinations(range(p), size):
                columns = X[:, list(subset)]
                coefficients = ols(columns[train], y[train])
                error = mean_squared_error(coefficients, columns[train], y[train])
                if error < lowest:
                    lowest, held_out = error, mean_squared_error(coefficients, columns[test], y[test])
            errors.append(held_out)
        scores.append(sum(errors) / len(errors))
    return tuple(scores)
