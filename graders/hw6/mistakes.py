"""Homework 6: wrong versions that students write, each with its diagnosis."""

import numpy as np

from reference import hw6 as reference
from slopegrade import mistake


def around_mean(x, t):
    return np.mean(x) - t, np.mean(x) + t


def squared_ratios(X, Z):
    i, j = np.triu_indices(len(X), k=1)
    return np.sum((Z[i] - Z[j]) ** 2, axis=1) / np.sum((X[i] - X[j]) ** 2, axis=1)


@mistake("hoeffding_bound", "the two-sided bound, which is twice the one-sided one")
def hoeffding_two_sided(n, t, a, b):
    return 2 * reference.hoeffding_bound(n, t, a, b)


@mistake("hoeffding_bound", "a range whose length is not squared")
def range_not_squared(n, t, a, b):
    return np.exp(-2 * n * t**2 / (b - a))


@mistake("hoeffding_bound", "the bound for the sum of the variables instead of their mean")
def hoeffding_for_the_sum(n, t, a, b):
    return reference.hoeffding_bound(n, t / n, a, b)


@mistake("hoeffding_bound", "a range taken to have length 1, whatever a and b are")
def unit_range(n, t, a, b):
    return reference.hoeffding_bound(n, t, 0, 1)


@mistake("bennett_bound", "a variance that is squared again, as if it were a standard deviation")
def bennett_variance_squared(n, t, variance, b):
    return reference.bennett_bound(n, t, variance**2, b)


@mistake("bennett_bound", "a function h that lacks its last term")
def h_without_last_term(n, t, variance, b):
    return reference.bennett_bound(n, t, variance, b) * np.exp(-n * t / b)


@mistake("bennett_bound", "a factor in front of h that divides by b instead of its square")
def b_not_squared(n, t, variance, b):
    return reference.bennett_bound(n, t, variance, b) ** b


@mistake("bernstein_bound", "a denominator in which only the variance is doubled")
def only_variance_doubled(n, t, variance, b):
    return reference.bernstein_bound(n, t, variance, b / 2)


@mistake("bernstein_bound", "a variance that is squared again, as if it were a standard deviation")
def bernstein_variance_squared(n, t, variance, b):
    return reference.bernstein_bound(n, t, variance**2, b)


@mistake("bernstein_bound", "the two-sided bound, which is twice the one-sided one")
def bernstein_two_sided(n, t, variance, b):
    return 2 * reference.bernstein_bound(n, t, variance, b)


@mistake("hoeffding_interval", "an interval that gives all of delta to each tail")
def hoeffding_one_tail(x, a, b, delta):
    return reference.hoeffding_interval(x, a, b, 2 * delta)


@mistake("hoeffding_interval", "the sample's own range used in place of the known one")
def sample_range(x, a, b, delta):
    return reference.hoeffding_interval(x, x.min(), x.max(), delta)


@mistake("hoeffding_interval", "an interval clipped to the range of the data")
def clipped_interval(x, a, b, delta):
    return tuple(np.clip(reference.hoeffding_interval(x, a, b, delta), a, b))


@mistake("hoeffding_interval", "a half-width that grows with the square root of the range's length")
def range_under_the_root(x, a, b, delta):
    return reference.hoeffding_interval(x, 0, np.sqrt(b - a), delta)


@mistake("bernstein_interval", "the books' simpler half-width, which is only an upper bound on the root")
def relaxed_root(x, variance, b, delta):
    level = np.log(2 / delta) / len(x)
    return around_mean(x, np.sqrt(2 * variance * level) + 2 * b * level / 3)


@mistake("bernstein_interval", "a half-width that keeps the variance term and drops the one in b")
def gaussian_term_only(x, variance, b, delta):
    return reference.bernstein_interval(x, variance, 0, delta)


@mistake("bernstein_interval", "the sample's variance used in place of the given one")
def sample_variance(x, variance, b, delta):
    return reference.bernstein_interval(x, np.var(x), b, delta)


@mistake("bernstein_interval", "an interval that gives all of delta to each tail")
def bernstein_one_tail(x, variance, b, delta):
    return reference.bernstein_interval(x, variance, b, 2 * delta)


@mistake("finite_class_erm", "the number of errors instead of their share of the sample")
def error_count(predictions, y):
    index, error = reference.finite_class_erm(predictions, y)
    return index, error * len(y)


@mistake("finite_class_erm", "the accuracy returned in place of the training error")
def accuracy_returned(predictions, y):
    index, error = reference.finite_class_erm(predictions, y)
    return index, 1 - error


@mistake("finite_class_erm", "labels subtracted as numbers, so that some wrong labels count more than others")
def labels_subtracted(predictions, y):
    errors = np.mean(np.abs(predictions - y), axis=1)
    return errors.argmin(), errors.min()


@mistake("finite_class_erm", "the index and the training error in the wrong order")
def pair_swapped(predictions, y):
    return reference.finite_class_erm(predictions, y)[::-1]


@mistake("random_projection", "a random matrix that is not scaled at all")
def unscaled(X, k, rng):
    return reference.random_projection(X, k, rng) * np.sqrt(k)


@mistake("random_projection", "entries whose standard deviation, instead of their variance, is 1/k")
def variance_as_deviation(X, k, rng):
    return reference.random_projection(X, k, rng) / np.sqrt(k)


@mistake("random_projection", "a matrix scaled by the old dimension d instead of the new one k")
def scaled_by_d(X, k, rng):
    return reference.random_projection(X, k, rng) * np.sqrt(k / X.shape[1])


@mistake("random_projection", "entries that are uniform between 0 and 1, so that their mean is not zero")
def uniform_entries(X, k, rng):
    return X @ rng.random((X.shape[1], k)) / np.sqrt(k)


@mistake("random_projection", "a new random matrix for each row")
def matrix_for_each_row(X, k, rng):
    return np.vstack([reference.random_projection(row[None], k, rng) for row in X])


@mistake("random_projection", "a generator with a fixed seed in place of the one that is passed in")
def fixed_seed(X, k, rng):
    return reference.random_projection(X, k, np.random.default_rng(0))


@mistake("pairwise_distortion", "a ratio of distances instead of squared distances")
def distances_not_squared(X, Z):
    return np.max(np.abs(np.sqrt(squared_ratios(X, Z)) - 1))


@mistake("pairwise_distortion", "a maximum with no absolute value, which misses pairs that shrink")
def stretching_only(X, Z):
    return np.max(squared_ratios(X, Z) - 1)


@mistake("pairwise_distortion", "the mean over the pairs instead of the worst pair")
def mean_over_pairs(X, Z):
    return np.mean(np.abs(squared_ratios(X, Z) - 1))


@mistake("operator_norm", "the Frobenius norm, which is NumPy's default for a matrix")
def frobenius(A):
    return np.linalg.norm(A)


@mistake("operator_norm", "the square of the norm, as when a square root is left out", rtol=1e-3)
def norm_squared(A):
    return reference.operator_norm(A) ** 2


@mistake("operator_norm", "the largest stretch along a coordinate axis, instead of along any direction")
def longest_column(A):
    return np.linalg.norm(A, axis=0).max()


@mistake("operator_norm", "the smallest singular value instead of the largest")
def smallest_singular_value(A):
    return np.linalg.svd(A, compute_uv=False)[-1]
