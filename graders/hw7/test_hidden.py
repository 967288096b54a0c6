"""Homework 7: the checks on inputs drawn from the private seed."""

import numpy as np
import pytest

from graders.designs import random_signs
from graders.hw7.designs import (
    assert_power_law,
    assert_same_rows,
    assert_series_rate,
    assert_size_rate,
    row_indices,
)
from slopegrade import as_array, as_number, as_parts, assert_between, assert_close


def logistic_cdf(location, scale):
    return lambda q: (1 + np.tanh((np.asarray(q) - location) / (2 * scale))) / 2


def clouds(rng):
    """Pairs (X, eps): several dimensions and scales, repeated rows, one row, and radii that take in all or none."""
    yield rng.random((50, 3)), rng.uniform(0.35, 0.45)
    yield rng.normal(0, 10, size=(60, 2)), rng.uniform(5, 7)
    yield rng.random((40, 1)), rng.uniform(0.05, 0.1)
    yield rng.normal(size=(30, 7)), rng.uniform(2.5, 3)
    yield rng.random((12, 2))[rng.integers(12, size=30)], rng.uniform(0.2, 0.3)
    yield rng.normal(size=(1, 4)), 0.5
    yield rng.random((8, 2)), 3.0
    yield rng.permutation(8)[:, None] + rng.random((8, 2)) / 4, 0.5


@pytest.mark.points(4)
@pytest.mark.hint("The largest gap can be on either side of any jump. The sample is unsorted and may repeat values.")
def test_kolmogorov_distance_of_any_sample(student, reference, rng):
    """The Kolmogorov distance is right for any sample and distribution."""
    repeats = rng.permutation(np.repeat(np.array([-3, 0, 3]) + rng.uniform(-0.2, 0.2, 3), [2, 15, 3]))
    for x in [rng.normal(size=25), rng.normal(size=1), repeats, rng.normal(size=150)]:
        # Far to either side, the largest gap is at the first jump or the last.
        for location in (-0.7, 0.0, 0.7, -6.0, 6.0):
            cdf = logistic_cdf(location, rng.uniform(0.5, 1.5))
            assert_close(student.kolmogorov_distance(x, cdf), reference.kolmogorov_distance(x, cdf))


@pytest.mark.points(4)
@pytest.mark.hint("Count every sample value at or below each query, keep the queries' order, and clip both curves.")
def test_dkw_band_of_any_sample(student, reference, rng):
    """The band is right for any sample, queries and level."""
    for x, delta in [(rng.integers(8, size=40) / 2, 0.2), (rng.normal(size=1), 0.7), (rng.normal(5, 20, 200), 0.001)]:
        xq = rng.permutation([*rng.choice(x, 5), *rng.uniform(x.min() - 1, x.max() + 1, 6), x.min() - 3, x.max()])
        arguments = x, xq, delta * rng.uniform(0.8, 1.2)
        assert_close(student.dkw_band(*arguments), reference.dkw_band(*arguments), what="(lower, upper)")


@pytest.mark.points(5)
@pytest.mark.needs("test_dkw_band")
@pytest.mark.hint("The width must follow the sample size and delta, and the curves must jump at the sample's values.")
def test_dkw_coverage(student, rng):
    """The band contains the whole distribution function about as often as it promises."""
    samples = rng.random((750, 20))
    # F(q) = q escapes the band, if it ever does, at a jump or just before one.
    queries = np.hstack([samples, samples - 1e-9]).clip(0)
    bands = student.dkw_band.map([(x, xq, 0.3) for x, xq in zip(samples, queries, strict=True)])
    curves = np.array([[as_array(curve, (40,)) for curve in as_parts(band, 2)] for band in bands])
    covered = np.all((curves[:, 0] <= queries) & (queries <= curves[:, 1]), axis=1)
    # The exact coverage is 0.741, and the limits are over six standard errors from it.
    assert_between(covered.mean(), 0.62, 0.86, label="coverage of the 70% band")


@pytest.mark.points(4)
@pytest.mark.hint("Rows of values are functions, and rows of signs are draws. The best correlation can be negative.")
def test_finite_complexity_of_any_class(student, reference, rng):
    """The complexity of a finite class is right for any values and sizes."""
    for size, n, draws in [(6, 15, 30), (1, 8, 5), (9, 9, 9), (20, 30, 1), (3, 1, 7)]:
        values, signs = rng.normal(1, 3, size=(size, n)), random_signs(rng, (draws, n))
        for arguments in [(values, signs), (np.abs(values), -np.abs(signs))]:
            assert_close(student.rademacher_finite(*arguments), reference.rademacher_finite(*arguments), atol=1e-9)


@pytest.mark.points(3)
@pytest.mark.needs("test_finite_complexity")
@pytest.mark.hint("Take the best of all the functions for each draw of the signs.")
def test_massart_bound(student, rng):
    """For a class of random labellings, the complexity lies a little below Massart's bound."""
    size, n = 16, 48
    complexity = as_number(student.rademacher_finite(random_signs(rng, (size, n)), random_signs(rng, (200, n))))
    assert_between(complexity / np.sqrt(2 * np.log(size) / n), 0.6, 1, label="share of Massart's bound")


@pytest.mark.points(3)
@pytest.mark.hint("Find the best weights for one draw of the signs, using the radius, and then average over the draws.")
@pytest.mark.parametrize("p", [1, 2, np.inf])
def test_linear_complexity_of_any_class(student, reference, rng, p):
    """The complexity of a linear class with p = {p} is right for any data and radius."""
    for n, d, draws in [(15, 3, 30), (6, 20, 4), (7, 7, 7), (25, 1, 10), (1, 4, 3), (10, 5, 1)]:
        arguments = rng.normal(-1, 2, size=(n, d)), random_signs(rng, (draws, n)), rng.uniform(0.2, 5), p
        assert_close(student.rademacher_linear(*arguments), reference.rademacher_linear(*arguments))


@pytest.mark.points(4)
@pytest.mark.hint("Keep the rows' order, start from the first, and use the Euclidean distance in every dimension.")
def test_packing_of_any_points(student, reference, rng):
    """The packing is right for any points and radius."""
    for X, eps in clouds(rng):
        assert_same_rows(student.greedy_packing(X, eps), reference.greedy_packing(X, eps), len(X))


@pytest.mark.points(5)
@pytest.mark.hint(
    "At each step, no row may cover more uncovered rows than your choice. Stop just when all are covered."
)
def test_cover_of_any_points(student, rng):
    """Every step of the cover is greedy, for any points and radius."""
    for X, eps in clouds(rng):
        balls = [set(np.flatnonzero(np.linalg.norm(X - point, axis=1) <= eps)) for point in X]
        uncovered = set(range(len(X)))
        for step, centre in enumerate(row_indices(student.greedy_cover(X, eps), len(X))):
            assert uncovered, f"The first {step} centres cover every row, so there should be no more."
            gain, best = len(balls[centre] & uncovered), max(len(ball & uncovered) for ball in balls)
            assert gain == best, f"Centre {step} (row {centre}) covers {gain} new rows; another would cover {best}."
            uncovered -= balls[centre]
        assert not uncovered, f"{len(uncovered)} of {len(X)} rows are left uncovered; there should be none."


@pytest.mark.points(3)
@pytest.mark.needs("test_cover")
@pytest.mark.hint("Go on until every row is covered, however many centres that takes.")
def test_cover_rate(student, rng):
    """On a circle, the size of the cover grows like 1/ε."""
    assert_size_rate(student.greedy_cover, rng, d=1, resolutions=(1, 2, 4), replicates=8)


@pytest.mark.points(4)
@pytest.mark.hint("The number of terms counts the constant, and does not depend on the sample size.")
def test_series_coefficients_of_any_sample(student, reference, rng):
    """The coefficients are right for any sample and number of terms."""
    for n, terms in [(20, 7), (1, 3), (15, 1), (6, 6), (120, 30)]:
        x = rng.beta(0.7, 2, size=n)
        assert_close(student.series_coefficients(x, terms), reference.series_coefficients(x, terms))


@pytest.mark.points(4)
@pytest.mark.hint("Evaluate the series at the given queries, in their order, and neither clip nor rescale it.")
def test_series_density_of_any_sample(student, reference, rng):
    """The series estimate is right for any sample, queries and number of terms."""
    for n, queries, terms in [(20, 12, 7), (1, 5, 3), (15, 4, 1), (6, 6, 6), (40, 1, 2), (60, 8, 30)]:
        arguments = rng.beta(6, 3, size=n), rng.random(queries), terms
        assert_close(student.series_density(*arguments), reference.series_density(*arguments), atol=1e-7)


@pytest.mark.points(4)
@pytest.mark.hint("The power depends on m, which need not be whole. Return a whole number, and never less than 1.")
def test_series_terms_for_any_smoothness(student, reference, rng):
    """The number of terms is right for any smoothness, in small samples and in large ones."""
    for m in (1, rng.uniform(1.2, 1.8), 2, rng.uniform(2.2, 2.8), 3, 4):
        assert_power_law(student, reference, [int(rng.uniform(1, 9) * 10**digits) for digits in range(1, 15)], m)


@pytest.mark.points(4)
@pytest.mark.needs("test_series_density", "test_series_terms")
@pytest.mark.hint("A smoother density needs fewer terms. The estimate must use every observation and every term.")
def test_smoother_series_rate(student, rng):
    """For smoothness 2, your series estimator's MISE falls like n^(−4/5)."""
    assert_series_rate(student, rng, m=2)
