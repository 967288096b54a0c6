"""Homework 7: wrong versions that students write, each with its diagnosis."""

import numpy as np

from reference import hw7 as reference
from slopegrade import mistake


def distances(X):
    return np.linalg.norm(X[:, None] - X, axis=2)


def cosines(x, terms):
    return np.cos(np.pi * np.outer(x, np.arange(terms)))


@mistake("kolmogorov_distance", "a comparison with only the top of each jump, and never its foot")
def tops_only(x, cdf):
    return np.max(np.abs(np.arange(1, len(x) + 1) / len(x) - cdf(np.sort(x))))


@mistake("kolmogorov_distance", "a comparison with only the foot of each jump, and never its top")
def feet_only(x, cdf):
    return np.max(np.abs(np.arange(len(x)) / len(x) - cdf(np.sort(x))))


@mistake("kolmogorov_distance", "a sample that is not sorted first")
def unsorted_sample(x, cdf):
    steps = np.arange(len(x) + 1) / len(x)
    return max(np.max(steps[1:] - cdf(x)), np.max(cdf(x) - steps[:-1]))


@mistake("kolmogorov_distance", "the test statistic, which is the distance multiplied by √n")
def scaled_statistic(x, cdf):
    return np.sqrt(len(x)) * reference.kolmogorov_distance(x, cdf)


@mistake("dkw_band", "a width from the one-sided inequality, which lacks the factor 2 in front")
def one_sided_band(x, xq, delta):
    return reference.dkw_band(x, xq, 2 * delta)


@mistake("dkw_band", "a count that leaves out the sample values equal to the query")
def strictly_below(x, xq, delta):
    return reference.dkw_band(x, np.nextafter(xq, -np.inf), delta)


@mistake("dkw_band", "a band that is not clipped to [0, 1]")
def unclipped_band(x, xq, delta):
    empirical, eps = np.mean(x <= xq[:, None], axis=1), np.sqrt(np.log(2 / delta) / (2 * len(x)))
    return empirical - eps, empirical + eps


@mistake("dkw_band", "a band given at the sorted queries instead of in their own order")
def sorted_queries(x, xq, delta):
    return reference.dkw_band(x, np.sort(xq), delta)


@mistake("rademacher_finite", "the definition with an absolute value inside the supremum")
def absolute_correlation(values, signs):
    return reference.rademacher_finite(np.vstack([values, -values]), signs)


@mistake("rademacher_finite", "an average over the signs taken before the supremum instead of after it")
def averaged_first(values, signs):
    return reference.rademacher_finite(values, signs.mean(axis=0, keepdims=True))


@mistake("rademacher_finite", "signed sums that are not divided by the number of points")
def finite_sum(values, signs):
    return reference.rademacher_finite(values, signs) * values.shape[1]


@mistake("rademacher_finite", "a maximum over the draws and a mean over the functions, instead of the reverse")
def axes_swapped(values, signs):
    return reference.rademacher_finite(signs, values)


@mistake("rademacher_linear", "the weights' own norm applied to the signed mean, instead of the dual norm")
def primal_norm(X, signs, radius, p):
    return radius * np.mean(np.linalg.norm(signs @ X / len(X), ord=p, axis=1))


@mistake("rademacher_linear", "the Euclidean norm, whatever p is")
def always_euclidean(X, signs, radius, p):
    return reference.rademacher_linear(X, signs, radius, 2)


@mistake("rademacher_linear", "a radius taken to be 1")
def unit_radius(X, signs, radius, p):
    return reference.rademacher_linear(X, signs, 1, p)


@mistake("rademacher_linear", "signed sums that are not divided by the number of points")
def linear_sum(X, signs, radius, p):
    return reference.rademacher_linear(X, signs, radius, p) * len(X)


@mistake("greedy_packing", "squared distances compared with a radius that is not squared")
def packing_squared_distance(X, eps):
    return reference.greedy_packing(X, np.sqrt(eps))


@mistake("greedy_packing", "the kept points themselves instead of their row indices")
def points_returned(X, eps):
    return X[reference.greedy_packing(X, eps)]


@mistake("greedy_packing", "a packing of disjoint balls, whose centres are twice eps apart")
def disjoint_balls(X, eps):
    return reference.greedy_packing(X, 2 * eps)


@mistake("greedy_packing", "a comparison with all earlier rows, including those that were not kept")
def all_earlier_rows(X, eps):
    return np.flatnonzero(~np.tril(distances(X) <= eps, k=-1).any(axis=1))


@mistake("greedy_packing", "a comparison with only the last row kept")
def last_kept_only(X, eps):
    kept = [0]
    for index, row in enumerate(distances(X)):
        if row[kept[-1]] > eps:
            kept.append(index)
    return kept


@mistake("greedy_cover", "a search for centres among only the uncovered rows")
def uncovered_candidates(X, eps):
    within, left, centres = distances(X) <= eps, np.arange(len(X)), []
    while left.size:
        centres.append(left[within[np.ix_(left, left)].sum(axis=1).argmax()])
        left = left[~within[centres[-1], left]]
    return centres


@mistake("greedy_cover", "balls ranked by all the rows in them, including those already covered")
def counts_not_updated(X, eps):
    within, left, centres = distances(X) <= eps, np.arange(len(X)), []
    while left.size:
        centres.append(np.argmax(within.sum(axis=1) * within[:, left].any(axis=1)))
        left = left[~within[centres[-1], left]]
    return centres


@mistake("greedy_cover", "centres sorted by index instead of in the order chosen")
def sorted_centres(X, eps):
    return sorted(reference.greedy_cover(X, eps))


@mistake("greedy_cover", "the first uncovered row taken as each centre, instead of the row that covers most")
def first_uncovered(X, eps):
    return reference.greedy_packing(X, eps)


@mistake("series_coefficients", "cosines without their factor √2")
def unnormalised_cosines(x, terms):
    return cosines(x, terms).mean(axis=0)


@mistake("series_coefficients", "a constant basis function that is √2 instead of 1")
def constant_scaled(x, terms):
    return np.sqrt(2) * cosines(x, terms).mean(axis=0)


@mistake("series_coefficients", "cosines of twice the frequency, with j whole periods instead of j half-periods")
def whole_periods(x, terms):
    return reference.series_coefficients(2 * x, terms)


@mistake("series_coefficients", "one coefficient too many, as if the constant were not counted")
def extra_coefficient(x, terms):
    return reference.series_coefficients(x, terms + 1)


@mistake("series_density", "an estimate whose negative values are set to zero")
def clipped_density(x, xq, terms):
    return np.maximum(reference.series_density(x, xq, terms), 0)


@mistake("series_density", "one term too many, as if the constant were not counted")
def extra_term(x, xq, terms):
    return reference.series_density(x, xq, terms + 1)


@mistake("series_density", "a factor √2 that is in the coefficients but missing at the queries, or the reverse")
def factor_used_once(x, xq, terms):
    return cosines(xq, terms) @ reference.series_coefficients(x, terms)


@mistake("series_density", "a constant basis function that is √2 instead of 1")
def constant_doubled(x, xq, terms):
    return reference.series_density(x, xq, terms) + 1


@mistake(
    "series_terms",
    "a squared bias balanced against 1/n, as if the variance did not grow with J",
    any_constant=True,
    rtol=0.02,
)
def variance_without_terms(n, m):
    return round(n ** (1 / (2 * m)))


@mistake(
    "series_terms",
    "the power of the error's rate instead of the power of the number of terms",
    any_constant=True,
    rtol=0.02,
)
def power_of_the_rate(n, m):
    return round(n ** (2 * m / (2 * m + 1)))


@mistake("series_terms", "a negative power, which is the rule for a bandwidth and not for a number of terms")
def bandwidth_rule(n, m):
    return max(1, round(n ** (-1 / (2 * m + 1))))


@mistake("series_terms", "a number of terms that is not rounded", rtol=1e-9)
def not_rounded(n, m):
    return n ** (1 / (2 * m + 1))
