"""The checks of homework 5 whose inputs come from the private seed."""

import numpy as np
import pytest

from graders.hw5.comparisons import (
    assert_accurate,
    assert_best_scores,
    assert_lasso,
    assert_ridge,
    assert_same_ks,
    assert_winner,
)
from graders.hw5.designs import curved_data, linear_data, predictors, rough_fit_predict, shuffled_folds
from slopegrade import as_array, assert_between


def decoy_data(rng, n, p):
    """The best single column is a blurred sum of the two true ones, so a search that adds one at a time goes wrong."""
    X = rng.normal(1, 1, (n, p))
    X[:, 2] = X[:, 0] + X[:, 1] + 0.4 * rng.normal(size=n)
    y = 4 + 3 * (X[:, 0] + X[:, 1]) + 0.5 * rng.normal(size=n)
    return X[:, rng.permutation(p)], y


def twin_columns(rng, n):
    """Two columns of correlation exactly 0.9 and opposite effects, on which a few sweeps fall short on any seed."""
    _, first, second, noise = np.sqrt(n) * np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, 3))]))[0].T
    X = np.column_stack([first, 0.9 * first + np.sqrt(1 - 0.9**2) * second])
    return X + 1, 3 + X @ [4, -4] + 0.3 * noise


def strongest_pull(X, y):
    """The smallest lasso penalty at which every slope is zero."""
    return float(np.abs((X - X.mean(axis=0)).T @ y).max() / len(y))


@pytest.mark.points(3)
@pytest.mark.hint("Return the intercept first, then one slope for each column, on the columns' own scales.")
def test_ols_dimensions(student, reference, rng):
    """Least squares is right for any number of columns."""
    for n, p in [(9, 1), (40, 4), (25, 10)]:
        X, y = linear_data(rng, n, rng.normal(size=p))
        assert_accurate(student.ols(X, y), reference.ols(X, y))


@pytest.mark.points(2)
@pytest.mark.hint("Each response has its own intercept and slopes, in a column of the result.")
def test_ols_many_responses(student, reference, rng):
    """Least squares is right for any number of responses."""
    for n, p, q in [(20, 3, 4), (12, 1, 5), (30, 6, 2)]:
        X, Y = predictors(rng, n, p), rng.normal(np.arange(1, q + 1), 2, (n, q))
        assert_accurate(student.ols(X, Y), reference.ols(X, Y))


@pytest.mark.points(2)
@pytest.mark.needs("test_ols_two_responses", "test_ols_many_responses")
@pytest.mark.hint("Any shrinkage adds bias, and any weighting or dropping of rows adds variance.")
def test_sampling_distribution(student, rng):
    """Least squares is unbiased and has the covariance that the theory gives."""
    n, replicates, sigma, theta = 12, 800, 1.5, rng.uniform(2, 4, 3)
    X = predictors(rng, n, 2)
    A = np.column_stack([np.ones(n), X])
    Y = (A @ theta)[:, None] + sigma * rng.normal(size=(n, replicates))
    errors = as_array(student.ols(X, Y), (3, replicates)) - theta[:, None]
    # If the law holds, these rows are independent standard normal draws.
    whitened = np.linalg.cholesky(A.T @ A).T @ errors / sigma
    for j, row in enumerate(whitened):
        assert_between(row.mean(), -0.26, 0.26, f"mean of whitened error {j}")
        assert_between(row.var(), 0.64, 1.4, f"variance of whitened error {j}")
        assert_between(np.mean(row * whitened[j - 1]), -0.26, 0.26, f"covariance of whitened errors {(j - 1) % 3}, {j}")


@pytest.mark.points(6)
@pytest.mark.hint("Count the degrees of freedom with the intercept, take the square root, and keep the signs.")
def test_z_scores_dimensions(student, reference, rng):
    """The z-scores are right for any size of problem and level of noise."""
    for n, p, sigma in [(10, 1, 0.4), (20, 5, 3), (120, 3, 1), (12, 6, 2)]:
        X, y = linear_data(rng, n, rng.uniform(1, 2, p) * (-1) ** np.arange(1, p + 1), sigma)
        assert_accurate(student.z_scores(X, y), reference.z_scores(X, y))


@pytest.mark.points(3)
@pytest.mark.hint("The penalty multiplies the squared slopes as it is, with no factor of n or 2 and no rescaling.")
def test_ridge_penalties(student, reference, rng):
    """Ridge is right for light and heavy penalties."""
    for n, p, lam in [(30, 4, 25), (12, 1, 8), (20, 6, 0.3), (50, 3, 400)]:
        assert_ridge(student, reference, *linear_data(rng, n, rng.uniform(2, 4, p)), lam * rng.uniform(0.8, 1.2))


@pytest.mark.points(3)
@pytest.mark.hint("The penalty makes the slopes unique even when least squares is not. The intercept stays free.")
def test_ridge_wide(student, reference, rng):
    """Ridge is right with more columns than rows."""
    for n, p in [(8, 14), (15, 25)]:
        assert_ridge(student, reference, *linear_data(rng, n, rng.normal(size=p)), rng.uniform(2, 8))


@pytest.mark.points(4)
@pytest.mark.hint("Check the scaling of the objective, and keep the intercept out of the penalty.")
def test_lasso_penalties(student, reference, rng):
    """The lasso reaches the minimum for light and heavy penalties."""
    for n, slopes, share in [(40, [2, -1.5, 0, 0, 1], 0.3), (20, [-2], 0.5), (30, [1, 1, -1], 0.05), (25, [1, 2], 1.5)]:
        X, y = linear_data(rng, n, slopes)
        assert_lasso(student, reference, X, y, share * strongest_pull(X, y))


@pytest.mark.points(3)
@pytest.mark.hint("Correlated columns pull on each other, so keep iterating until the coefficients stop moving.")
def test_lasso_hard_designs(student, reference, rng):
    """The lasso reaches the minimum with correlated columns, and with more columns than rows."""
    wide = linear_data(rng, 12, rng.permutation([3, -2, 2] + [0] * 13))
    for X, y in [decoy_data(rng, 40, 5), wide, twin_columns(rng, 30)]:
        assert_lasso(student, reference, X, y, 0.2 * strongest_pull(X, y))


@pytest.mark.points(5)
@pytest.mark.hint("Take the folds from the labels, and give each fold the same weight whatever its size.")
def test_cv_score_unequal_folds(student, reference, rng):
    """The cross-validation score is right for folds of any size and order."""
    for p, sizes in [(3, [4, 15, 7, 11]), (1, [17, 5]), (5, [3, 9, 2, 6, 12, 4, 8])]:
        arguments = rough_fit_predict, *linear_data(rng, sum(sizes), rng.normal(size=p)), shuffled_folds(rng, sizes)
        assert_accurate(student.cv_score(*arguments), reference.cv_score(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint("Call the method you are given once for each fold, on exactly the rows outside that fold.")
def test_cv_score_any_method(student, reference, rng):
    """The cross-validation score is right for another method, and for as many folds as rows."""
    weight = rng.uniform(0.5, 1.5)

    def shifted_median(X_train, y_train, X_test):
        return np.median(y_train) + weight * (np.asarray(X_test)[:, -1] - np.mean(np.asarray(X_train)))

    for sizes in ([1] * 13, [5, 1, 8]):
        arguments = shifted_median, *linear_data(rng, sum(sizes), [1, 2]), shuffled_folds(rng, sizes)
        assert_accurate(student.cv_score(*arguments), reference.cv_score(*arguments))


@pytest.mark.points(4)
@pytest.mark.hint("Average exactly k responses, score by squared error, and give each fold the same weight.")
def test_cv_knn_close_calls(student, reference, rng):
    """Cross-validation picks the best k when the candidates are close."""
    calls = [(*curved_data(rng, 22, 2), [1, 2, 3, 4, 5, 6], shuffled_folds(rng, [2, 13, 7])) for _ in range(24)]
    assert_same_ks(student, reference, calls)


@pytest.mark.points(3)
@pytest.mark.hint("Use Euclidean distance on all the columns as they come, and return a value from the list.")
def test_cv_knn_any_candidates(student, reference, rng):
    """Cross-validation picks the best k from any list, in any dimension."""
    calls = [
        (*curved_data(rng, 26, p), (rng.choice(16, 4, replace=False) + 1).tolist(), shuffled_folds(rng, [9, 3, 10, 4]))
        for p in (1, 3, 5) * 5
    ]
    assert_same_ks(student, reference, calls)


@pytest.mark.points(5)
@pytest.mark.hint("Score every subset of each size, the empty one too, by the mean of the folds' errors.")
def test_best_scores_exhaustive(student, reference, rng):
    """Best subset finds the lowest score of each size, even where a greedy search would not."""
    for data, sizes in [
        (decoy_data(rng, 60, 4), [9, 21, 13, 17]),
        (linear_data(rng, 45, rng.normal(0, 0.4, 8)), [20, 25]),
        (linear_data(rng, 14, [2]), [3, 4, 7]),
    ]:
        arguments = *data, shuffled_folds(rng, sizes)
        assert_best_scores(student.best_subset_cv(*arguments), reference.best_subset_cv(*arguments))


@pytest.mark.points(4)
@pytest.mark.hint("The winner has the lowest score of any size. Sort its columns, and refit it on all the rows.")
def test_winner_of_any_size(student, reference, rng):
    """Best subset returns the winning columns and their fit, whether it keeps few or all."""
    problems = [decoy_data(rng, 40, 5), linear_data(rng, 40, [3, -3, 3]), linear_data(rng, 40, [0, 0, 3])]
    for data in problems + [linear_data(rng, 40, [0.3, -0.3, 0.3]) for _ in range(5)]:
        arguments = *data, shuffled_folds(rng, [4, 22, 14])
        assert_winner(student.best_subset_cv(*arguments), reference.best_subset_cv(*arguments))


@pytest.mark.points(2)
@pytest.mark.hint("The empty subset competes too. Its fit has one coefficient, the intercept.")
def test_intercept_alone_can_win(student, reference, rng):
    """Best subset keeps no column when none helps."""
    while True:  # the intercept wins about every other time
        arguments = *linear_data(rng, 24, [0, 0]), shuffled_folds(rng, [5, 8, 11])
        expected = reference.best_subset_cv(*arguments)
        if len(expected[1]) == 0:
            break
    assert_winner(student.best_subset_cv(*arguments), expected)


@pytest.mark.points(5)
@pytest.mark.hint("Each fold chooses its own subset, by the RSS on its training rows and nothing else.")
def test_nested_weak_signals(student, reference, rng):
    """The nested scores are right when the folds disagree on the best subset."""
    for p, sizes in [(5, [4, 9, 6, 11]), (7, [13, 17]), (3, [3, 5, 4, 6, 2])]:
        arguments = *linear_data(rng, sum(sizes), rng.normal(0, 0.15, p)), shuffled_folds(rng, sizes)
        assert_accurate(student.nested_subset_cv(*arguments), reference.nested_subset_cv(*arguments))


@pytest.mark.points(5)
@pytest.mark.hint("Search every subset of each size, from 0 to p, and give each fold the same weight.")
def test_nested_exhaustive(student, reference, rng):
    """The nested scores are right with strong signals, even where a greedy search would go wrong."""
    for data, sizes in [(decoy_data(rng, 60, 4), [12, 28, 20]), (linear_data(rng, 15, [2]), [4, 8, 3])]:
        arguments = *data, shuffled_folds(rng, sizes)
        assert_accurate(student.nested_subset_cv(*arguments), reference.nested_subset_cv(*arguments))
