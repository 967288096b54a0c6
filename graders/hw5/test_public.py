"""The checks of homework 5 that students can run."""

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
from slopegrade import as_array, as_parts, assert_between, assert_rate


@pytest.mark.points(2)
@pytest.mark.hint("X has no column of ones: add one, in front.")
def test_ols(student, reference, rng):
    """Least squares returns the intercept and then the slopes."""
    X, y = linear_data(rng, 12, [2, -1])
    assert_accurate(student.ols(X, y), reference.ols(X, y))


@pytest.mark.points(1)
@pytest.mark.hint("The result has one row for each coefficient and one column for each response.")
def test_ols_two_responses(student, reference, rng):
    """Least squares fits two responses at once."""
    X, y = linear_data(rng, 15, [1, 0.5])
    Y = np.column_stack([y, rng.normal(size=15)])
    assert_accurate(student.ols(X, Y), reference.ols(X, Y))


@pytest.mark.points(2)
@pytest.mark.needs("test_ols")
@pytest.mark.hint("A risk that levels off is a bias. Is every row used, with no penalty?")
def test_excess_risk_rate(student, rng):
    """The excess risk of least squares falls like 1/n."""
    theta = np.array([3.0, 1.0, -2.0, 0.5, 0.0, 1.5])

    def excess_risks(n, replicates):
        X = predictors(rng, n, len(theta) - 1)
        responses = theta[0] + X @ theta[1:] + rng.normal(size=(replicates, n))
        errors = np.array([as_array(fit, theta.shape) for fit in student.ols.map([(X, y) for y in responses])]) - theta
        return np.mean((errors[:, :1] + errors[:, 1:] @ X.T) ** 2, axis=1)

    assert_rate(excess_risks, (12, 36, 108, 324), -1, replicates=48, label="excess risk")


@pytest.mark.points(2)
@pytest.mark.hint("The intercept uses a degree of freedom too, and its column belongs in the matrix you invert.")
def test_z_scores(student, reference, rng):
    """The z-scores are right on a small sample."""
    X, y = linear_data(rng, 14, [1.5, 0, -1])
    assert_accurate(student.z_scores(X, y), reference.z_scores(X, y))


@pytest.mark.points(2)
@pytest.mark.needs("test_z_scores")
@pytest.mark.hint("Standard errors that are too small reject too often, and ones that are too large too seldom.")
def test_size_of_the_test(student, rng):
    """The 5% test rejects about 5% of the slopes that are really zero."""
    n, p, critical_value = 39, 8, 2.0423  # the 97.5% quantile of Student's t with 30 degrees of freedom
    results = student.z_scores.map([linear_data(rng, n, np.zeros(p), sigma=3) for _ in range(300)])
    slopes = np.array([as_array(scores, (p + 1,))[1:] for scores in results])
    assert_between(np.mean(np.abs(slopes) > critical_value), 0.015, 0.09, "share of true nulls rejected")


@pytest.mark.points(2)
@pytest.mark.hint("Leave the intercept out of the penalty, and do not divide the RSS by n.")
def test_ridge(student, reference, rng):
    """Ridge minimises the penalised RSS on a small sample."""
    assert_ridge(student, reference, *linear_data(rng, 15, [2, -1, 1]), 6.0)


@pytest.mark.points(3)
@pytest.mark.hint("The RSS is divided by 2n, the intercept is free, and the columns do not have unit variance.")
def test_lasso(student, reference, rng):
    """The lasso comes within 0.1% of the lowest objective on a small sample."""
    assert_lasso(student, reference, *linear_data(rng, 25, [2, 0, -1.5, 0]), 0.4)


@pytest.mark.points(4)
@pytest.mark.hint("Train on the rows outside a fold, score on the rows inside, then average the folds' scores.")
def test_cv_score(student, reference, rng):
    """The cross-validation score is right for three folds of unequal size."""
    arguments = rough_fit_predict, *linear_data(rng, 8, [1, -1]), np.array([2, 0, 1, 0, 0, 2, 0, 0])
    assert_accurate(student.cv_score(*arguments), reference.cv_score(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint(
    "Score each k as in Question 5, with neighbours from the training rows only, and return the k itself."
)
def test_cv_knn(student, reference, rng):
    """Cross-validation picks the best number of neighbours."""
    calls = [(*curved_data(rng, 24, 2), [1, 2, 3, 5, 8], shuffled_folds(rng, [3, 8, 13])) for _ in range(10)]
    assert_same_ks(student, reference, calls)


@pytest.mark.points(3)
@pytest.mark.hint("Start at size 0, give every subset an intercept, and score it as in Question 5.")
def test_best_scores(student, reference, rng):
    """Best subset finds the lowest score of each size."""
    arguments = *linear_data(rng, 30, [0, 2, 0, -1.5]), shuffled_folds(rng, [6, 10, 14])
    assert_best_scores(student.best_subset_cv(*arguments), reference.best_subset_cv(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint("List the winner's columns in increasing order, from 0, and refit on those columns and all the rows.")
def test_winner(student, reference, rng):
    """Best subset returns the winning columns and their fit."""
    arguments = *linear_data(rng, 30, [1.5, 0, 0, -2]), shuffled_folds(rng, [12, 7, 11])
    assert_winner(student.best_subset_cv(*arguments), reference.best_subset_cv(*arguments))


@pytest.mark.points(3)
@pytest.mark.needs("test_winner")
@pytest.mark.hint("Training error always prefers more columns. Compare the subsets on held-out rows.")
def test_sparse_recovery(student, rng):
    """Best subset keeps the columns that matter and drops most of the others."""
    slopes = np.array([rng.permutation([4, -4, 0, 0]) for _ in range(32)])
    calls = [(*linear_data(rng, 48, row), shuffled_folds(rng, [22, 26])) for row in slopes]
    subsets = [as_array(as_parts(result, 3)[1], (None,), "the subset") for result in student.best_subset_cv.map(calls)]
    kept = np.array([np.isin(np.arange(4), subset) for subset in subsets])
    assert_between(kept[slopes != 0].mean(), low=0.9, label="share of true columns kept")
    assert_between(kept[slopes == 0].mean(), high=0.75, label="share of noise columns kept")


@pytest.mark.points(4)
@pytest.mark.hint("In each fold, choose the subset by its RSS on the training rows. Only then use the held-out rows.")
def test_nested_scores(student, reference, rng):
    """The nested scores are right on a small sample."""
    arguments = *linear_data(rng, 30, [0.5, 0, 0.4, 0, -0.5]), shuffled_folds(rng, [6, 10, 14])
    assert_accurate(student.nested_subset_cv(*arguments), reference.nested_subset_cv(*arguments))


@pytest.mark.points(4)
@pytest.mark.question(8)
@pytest.mark.needs("test_best_scores", "test_nested_scores")
@pytest.mark.hint(
    "The held-out rows choose the subset in Question 7, and must play no part in choosing it in Question 8."
)
def test_optimism_on_pure_noise(student, rng):
    """On pure noise the lecture's scores are optimistic and the nested ones are not."""
    p, half, replicates = 4, 10, 48
    noise = rng.normal(size=(replicates, 2 * half))
    # For normal noise this leaves every expected score as it is, and removes much of their variance.
    noise /= noise.std(axis=1, ddof=1, keepdims=True)
    calls = [(rng.normal(size=(2 * half, p)), y, shuffled_folds(rng, [half, half])) for y in noise]
    lecture = np.array([as_array(as_parts(result, 3)[0], (p + 1,)) for result in student.best_subset_cv.map(calls)])
    nested = np.array([as_array(scores, (p + 1,)) for scores in student.nested_subset_cv.map(calls)])

    sizes = np.arange(1, p)  # at sizes 0 and p there is nothing to choose
    blind_error = (1 + 1 / half) * (half - 2) / (half - sizes - 2)  # of least squares on that many normal columns
    lecture, nested = lecture[:, sizes], nested[:, sizes]
    assert_between(np.mean(lecture / blind_error), high=1, label="lecture's score over the error of a blind choice")
    assert_between(np.mean(nested), low=1, label="nested score over the noise variance")
    assert_between(np.mean(lecture / nested), high=0.9, label="lecture's score over the nested score")
