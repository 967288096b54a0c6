"""Homework 7: the checks that students can run."""

import numpy as np
import pytest

from graders.designs import random_signs
from graders.hw7.designs import (
    assert_power_law,
    assert_same_rows,
    assert_series_rate,
    assert_size_rate,
    unit_sphere,
)
from slopegrade import as_array, assert_close, assert_rate


def uniform_cdf(q):
    return np.clip(q, 0, 1)


@pytest.mark.points(2)
@pytest.mark.hint("Sort the sample, and compare F with both the top and the foot of each jump.")
def test_kolmogorov_distance(student, reference):
    """The Kolmogorov distance is right whether the sample lies too high or too low."""
    x = np.array([0.95, 0.45, 0.62, 0.85, 0.7])
    calls = [(x, uniform_cdf), (1 - x, uniform_cdf)]
    assert_close(
        student.kolmogorov_distance.map(calls), reference.kolmogorov_distance.map(calls), what="the pair of distances"
    )


@pytest.mark.points(3)
@pytest.mark.hint("A sample value equal to the query counts. Solve the two-sided bound for ε, and clip to [0, 1].")
def test_dkw_band(student, reference, rng):
    """The band is right between, at and beyond the sample's values."""
    x = rng.normal(size=30)
    xq = np.array([0.3, -9.0, x[0], 9.0, -0.5, x[1]])
    assert_close(student.dkw_band(x, xq, 0.1), reference.dkw_band(x, xq, 0.1), what="(lower, upper)")


@pytest.mark.points(4)
@pytest.mark.needs("test_kolmogorov_distance")
@pytest.mark.hint("Return the distance itself, not scaled by √n, and use the whole sample.")
def test_kolmogorov_rate(student, rng):
    """The Kolmogorov distance from the true F falls like n^(−1/2)."""

    def distances(n, replicates):
        calls = [(x, uniform_cdf) for x in rng.random((replicates, n))]
        return as_array(student.kolmogorov_distance.map(calls), (replicates,))

    assert_rate(distances, ns=(16, 64, 256), exponent=-0.5, replicates=32, label="Kolmogorov distance")


@pytest.mark.points(3)
@pytest.mark.hint("For each row of signs find the best function, with no absolute value. Average only after that.")
def test_finite_complexity(student, reference, rng):
    """The complexity of a finite class has the right value."""
    values, signs = rng.normal(size=(4, 10)), random_signs(rng, (25, 10))
    assert_close(student.rademacher_finite(values, signs), reference.rademacher_finite(values, signs))


@pytest.mark.points(3)
@pytest.mark.needs("test_finite_complexity")
@pytest.mark.hint("Divide each signed sum by the number of points.")
def test_finite_complexity_rate(student, rng):
    """The complexity of a finite class falls like n^(−1/2)."""

    def complexities(n, replicates):
        calls = [(random_signs(rng, (8, n)), random_signs(rng, (8, n))) for _ in range(replicates)]
        return as_array(student.rademacher_finite.map(calls), (replicates,))

    assert_rate(complexities, ns=(16, 64, 256), exponent=-0.5, replicates=8, label="complexity")


@pytest.mark.points(3)
@pytest.mark.hint("p constrains the weights. Which norm of a vector is its largest inner product with such weights?")
def test_linear_complexity(student, reference, rng):
    """The complexity of a linear class has the right value for each norm."""
    X, signs = rng.normal(size=(12, 4)), random_signs(rng, (20, 12))
    for p in (1, 2, np.inf):
        arguments = X, signs, 2.5, p
        assert_close(student.rademacher_linear(*arguments), reference.rademacher_linear(*arguments))


@pytest.mark.points(3)
@pytest.mark.needs("test_linear_complexity")
@pytest.mark.hint("Add up the signed points before taking a norm, so that they can cancel.")
def test_linear_complexity_rate(student, rng):
    """The complexity of a linear class falls like n^(−1/2)."""

    def complexities(n, replicates):
        calls = [(X, random_signs(rng, (8, n)), 1.0, 2) for X in unit_sphere(rng, (replicates, n, 4))]
        return as_array(student.rademacher_linear.map(calls), (replicates,))

    assert_rate(complexities, ns=(16, 64, 256), exponent=-0.5, replicates=8, label="complexity")


@pytest.mark.points(3)
@pytest.mark.hint("Compare each row with all the rows kept so far, and with no others. Return indices.")
def test_packing(student, reference, rng):
    """The packing keeps the right rows."""
    X = rng.random((40, 2))
    assert_same_rows(student.greedy_packing(X, 0.25), reference.greedy_packing(X, 0.25), len(X))


@pytest.mark.points(3)
@pytest.mark.hint("Count only uncovered rows, again at each step, but let a covered row be a centre too.")
def test_cover(student):
    """The cover chooses the right centres, in order, when there are no ties."""
    # Row 5 covers six rows. Row 8 then covers three, row 1 (already covered) two, and row 0 only itself.
    loner, star = [(20, 20)], [(9, 0), (-9, 0), (0, 9), (0, -9), (0, 0), (-6, 6)]
    line, beyond_row_1 = [(-9, 30), (0, 30), (9, 30)], [(14, 8), (14, -8)]
    X = np.array(loner + star + line + beyond_row_1, dtype=float)
    assert_same_rows(student.greedy_cover(X, 10.0), [5, 8, 1, 0], len(X))


@pytest.mark.points(3)
@pytest.mark.needs("test_packing")
@pytest.mark.hint("Use every coordinate in the distance, and go on to the last row.")
@pytest.mark.parametrize("d", [1, 2])
def test_packing_rate(student, rng, d):
    """On a surface of dimension {d}, the size of the packing grows like ε^(−{d})."""
    assert_size_rate(student.greedy_packing, rng, d, resolutions={1: (2, 4, 8), 2: (1, 2, 4)}[d], replicates=4)


@pytest.mark.points(2)
@pytest.mark.hint("The first basis function is the constant 1. The others carry √2, and the j-th has j half-periods.")
def test_series_coefficients(student, reference, rng):
    """The estimated coefficients have the right values."""
    x = rng.beta(2, 5, size=30)
    assert_close(student.series_coefficients(x, 5), reference.series_coefficients(x, 5))


@pytest.mark.points(2)
@pytest.mark.hint("Use the same basis at the queries as for the coefficients, and keep negative values.")
def test_series_density(student, reference, rng):
    """The series estimate has the right values, even where it is negative."""
    x, xq = rng.beta(8, 20, size=30), np.linspace(0, 1, 9)
    assert_close(student.series_density(x, xq, 4), reference.series_density(x, xq, 4))


@pytest.mark.points(2)
@pytest.mark.hint("Balance the variance against the squared bias, solve for J, and round.")
def test_series_terms(student, reference):
    """The number of terms grows at the optimal rate."""
    for m in (1, 2):
        assert_power_law(student, reference, [2 * 10**9, 3 * 10**12, 10**15], m)


@pytest.mark.points(4)
@pytest.mark.needs("test_series_density", "test_series_terms")
@pytest.mark.hint("Use every observation and every term, and let the number of terms grow with n.")
def test_series_rate(student, rng):
    """For smoothness 1, your series estimator's MISE falls like n^(−2/3)."""
    assert_series_rate(student, rng, m=1)
