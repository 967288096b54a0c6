"""Wrong versions of homework 5's functions, each with what a student is told when their answers match it."""

from functools import partial

import numpy as np

from reference import hw5 as reference
from reference.hw5 import _design, _knn_predict, _ols_predict, _select_and_predict, _subsets, _training_rss
from slopegrade import mistake

POOLED = "squared errors averaged over all the rows, which gives large folds more weight than small ones"
STANDARDISED = "slopes that were penalised after standardising the columns"
GREEDY = "a forward search that adds one column at a time, instead of trying every subset"


def _pooled_score(fit_predict, X, y, folds):
    tests = [folds == fold for fold in np.unique(folds)]
    return sum(np.sum((y[test] - fit_predict(X[~test], y[~test], X[test])) ** 2) for test in tests) / len(y)


def _on_standardised_columns(fit, X, y, lam):
    spreads = X.std(axis=0)
    return fit(X / spreads, y, lam) / np.append(1, spreads)


def _exhaustive_path(score, p):
    return [min(_subsets(p, size), key=score) for size in range(p + 1)]


def _forward_path(score, p):
    path = [[]]
    for _ in range(p):
        path.append(min((sorted([*path[-1], j]) for j in range(p) if j not in path[-1]), key=score))
    return path


def _select(score, X, y, search=_exhaustive_path):
    """What `best_subset_cv` returns, for another score of a subset or another search."""
    path = search(score, X.shape[1])
    winner = min(path, key=score)
    return np.array([score(subset) for subset in path]), winner, reference.ols(X[:, winner], y)


@mistake("ols", "a fit with no intercept")
def no_intercept(X, Y):
    return np.linalg.lstsq(X, Y)[0]


@mistake("ols", "coefficients with the intercept last instead of first")
def intercept_last(X, Y):
    return np.roll(reference.ols(X, Y), -1, axis=0)


@mistake("ols", "an intercept equal to the mean response, which is right only for centred columns")
def mean_for_intercept(X, Y):
    return reference.ols(X - X.mean(axis=0), Y)


@mistake("ols", "a result with one row for each response instead of one column")
def responses_in_rows(X, Y):
    return reference.ols(X, Y).T


@mistake("z_scores", "a noise variance that divides the RSS by n - p, which forgets the intercept")
def intercept_not_counted(X, y):
    n, p = X.shape
    return reference.z_scores(X, y) * np.sqrt((n - p) / (n - p - 1))


@mistake("z_scores", "a noise variance that divides the RSS by n instead of the residual degrees of freedom")
def rss_over_n(X, y):
    n, p = X.shape
    return reference.z_scores(X, y) * np.sqrt(n / (n - p - 1))


@mistake("z_scores", "coefficients divided by their variances instead of their standard errors")
def no_square_root(X, y):
    return reference.z_scores(X, y) ** 2 / reference.ols(X, y)


@mistake("z_scores", "standard errors that take the noise variance to be 1")
def noise_not_estimated(X, y):
    return reference.ols(X, y) / np.sqrt(np.diag(np.linalg.inv(_design(X).T @ _design(X))))


@mistake("ridge", "a penalty that shrinks the intercept as well as the slopes")
def intercept_penalised(X, y, lam):
    A = _design(X)
    return np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ y)


@mistake("ridge", "a penalty added to the mean squared error instead of the RSS, which makes it n times too strong")
def ridge_on_the_mean(X, y, lam):
    return reference.ridge(X, y, lam * len(y))


@mistake("ridge", STANDARDISED)
def ridge_standardised(X, y, lam):
    return _on_standardised_columns(reference.ridge, X, y, lam)


@mistake("lasso", "a penalty of half the strength, as when the RSS is divided by n instead of 2n", rtol=5e-3)
def half_penalty(X, y, lam):
    return reference.lasso(X, y, lam / 2)


@mistake("lasso", "a penalty n times too weak, as when the RSS is not divided by n", rtol=5e-3)
def lasso_on_the_sum(X, y, lam):
    return reference.lasso(X, y, lam / len(y))


@mistake("lasso", STANDARDISED, rtol=5e-3)
def lasso_standardised(X, y, lam):
    return _on_standardised_columns(reference.lasso, X, y, lam)


@mistake("lasso", "an intercept that was not moved back after centring the columns", rtol=5e-3)
def lasso_left_centred(X, y, lam):
    return reference.lasso(X - X.mean(axis=0), y, lam)


@mistake("cv_score", POOLED)
def pooled_errors(fit_predict, X, y, folds):
    return _pooled_score(fit_predict, X, y, folds)


@mistake("cv_score", "a model that is trained on all the rows, the held-out ones included")
def trained_on_every_row(fit_predict, X, y, folds):
    return reference.cv_score(lambda _X, _y, X_test: fit_predict(X, y, X_test), X, y, folds)


@mistake("cv_score", "the sum of the folds' scores instead of their mean")
def folds_summed(fit_predict, X, y, folds):
    return reference.cv_score(fit_predict, X, y, folds) * (folds.max() + 1)


@mistake("cv_score", "a loop that stops before the last fold")
def last_fold_skipped(fit_predict, X, y, folds):
    tests = [folds == fold for fold in range(folds.max())]
    return np.mean([np.mean((y[test] - fit_predict(X[~test], y[~test], X[test])) ** 2) for test in tests])


@mistake("cv_knn", "the position of the best k in the list instead of its value")
def position_for_value(X, y, ks, folds):
    return list(ks).index(reference.cv_knn(X, y, ks, folds))


@mistake("cv_knn", "the k with the highest error instead of the lowest")
def worst_k(X, y, ks, folds):
    return max(ks, key=lambda k: reference.cv_score(partial(_knn_predict, k), X, y, folds))


@mistake("cv_knn", "always the smallest k, as when a held-out row can be its own neighbour")
def own_neighbour(X, y, ks, folds):
    return min(ks)


@mistake("cv_knn", POOLED)
def knn_pooled(X, y, ks, folds):
    return min(ks, key=lambda k: _pooled_score(partial(_knn_predict, k), X, y, folds))


@mistake("best_subset_cv", POOLED)
def subsets_pooled(X, y, folds):
    return _select(lambda subset: _pooled_score(_ols_predict, X[:, subset], y, folds), X, y)


@mistake("best_subset_cv", "subsets scored by their training error, which always prefers every column")
def subsets_by_training_error(X, y, folds):
    return _select(lambda subset: _training_rss(X[:, subset], y) / len(y), X, y)


@mistake("best_subset_cv", GREEDY)
def forward_search(X, y, folds):
    return _select(lambda subset: reference.cv_score(_ols_predict, X[:, subset], y, folds), X, y, _forward_path)


@mistake("best_subset_cv", "scores that start at size 1, leaving out the intercept-only model")
def size_zero_left_out(X, y, folds):
    scores, subset, coefficients = reference.best_subset_cv(X, y, folds)
    return scores[1:], subset, coefficients


@mistake("best_subset_cv", "coefficients from the last training set, instead of a new fit to all the rows")
def winner_not_refitted(X, y, folds):
    scores, subset, _ = reference.best_subset_cv(X, y, folds)
    train = folds != folds.max()
    return scores, subset, reference.ols(X[train][:, subset], y[train])


@mistake("best_subset_cv", "columns numbered from 1 instead of 0")
def columns_from_one(X, y, folds):
    scores, subset, coefficients = reference.best_subset_cv(X, y, folds)
    return scores, [column + 1 for column in subset], coefficients


@mistake("nested_subset_cv", "the lecture's scores, in which the held-out rows help to choose the subset")
def not_nested(X, y, folds):
    return reference.best_subset_cv(X, y, folds)[0]


@mistake("nested_subset_cv", "subsets chosen once on all the rows, instead of afresh on each training set")
def chosen_before_splitting(X, y, folds):
    path = _exhaustive_path(lambda subset: _training_rss(X[:, subset], y), X.shape[1])
    return np.array([reference.cv_score(_ols_predict, X[:, subset], y, folds) for subset in path])


@mistake("nested_subset_cv", POOLED)
def nested_pooled(X, y, folds):
    return np.array([_pooled_score(partial(_select_and_predict, size), X, y, folds) for size in range(X.shape[1] + 1)])


@mistake("nested_subset_cv", GREEDY)
def nested_forward_search(X, y, folds):
    def fit_predict(size, X_train, y_train, X_test):
        subset = _forward_path(lambda subset: _training_rss(X_train[:, subset], y_train), X.shape[1])[size]
        return _ols_predict(X_train[:, subset], y_train, X_test[:, subset])

    return np.array([reference.cv_score(partial(fit_predict, size), X, y, folds) for size in range(X.shape[1] + 1)])


@mistake("lasso", "coordinate descent that stops after five sweeps, whether or not it has converged")
def lasso_stops_early(X, y, lam):
    centred, slopes = X - X.mean(axis=0), np.zeros(X.shape[1])
    for _ in range(5):
        for j, column in enumerate(centred.T):
            pull = column @ (y - centred @ slopes + column * slopes[j]) / len(y)
            slopes[j] = np.sign(pull) * max(abs(pull) - lam, 0) / np.mean(column**2)
    return np.r_[y.mean() - X.mean(axis=0) @ slopes, slopes]
