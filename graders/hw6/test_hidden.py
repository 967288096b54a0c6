"""Homework 6: the checks on inputs drawn from the private seed."""

import math

import numpy as np
import pytest

from graders.hw6.designs import (
    assert_best_row,
    assert_same_interval,
    coverage,
    images,
    interval_ends,
    planted_errors,
)
from slopegrade import as_array, as_number, assert_between, assert_close, assert_rate


def binomial_tail(n, p, count):
    """P(Binomial(n, p) ≥ count), through logarithms because the coefficients overflow."""
    return sum(
        math.exp(
            math.lgamma(n + 1)
            - math.lgamma(j + 1)
            - math.lgamma(n - j + 1)
            + j * math.log(p / (1 - p))
            + n * math.log1p(-p)
        )
        for j in range(count, n + 1)
    )


def variance_cases(rng):
    """Arguments (n, t, variance, b) from the Gaussian regime to the exponential one, with bounds above 1e-5."""
    for n, ratio in [(12, 1.0), (1, 3.0), (150, 8.0), (4000, 0.2), (50_000, 40.0)]:
        b, u = rng.uniform(0.3, 4), ratio * rng.uniform(0.8, 1.2)
        variance = rng.uniform(1, 6) * b**2 / (n * u * math.log1p(u))
        yield n, u * variance / b, variance, b
    yield 9, 0.0, rng.uniform(0.5, 1), 2.0


@pytest.mark.points(3)
@pytest.mark.hint("Use every argument. The range need not start at zero, and the formula holds for every t ≥ 0.")
def test_hoeffding_bound_on_any_range(student, reference, rng):
    """Hoeffding's bound is right for any sample size and range."""
    for n, a, length in [(15, -7, 3), (1, 2, 0.4), (300, -0.5, 1.7), (100_000, 10, 25)]:
        b = a + length * rng.uniform(0.8, 1.2)
        t = (b - a) * rng.uniform(1.1, 2) / math.sqrt(n)
        for arguments in [(n, t, a, b), (n, t / 10, a, b)]:
            assert_close(student.hoeffding_bound(*arguments), reference.hoeffding_bound(*arguments))


@pytest.mark.points(2)
@pytest.mark.needs("test_hoeffding_bound")
@pytest.mark.hint("The bound must stay accurate when it is tiny: do not round it.")
def test_hoeffding_bound_against_a_coin(student, rng):
    """Hoeffding's bound lies just above a fair coin's exact tail, on a log scale."""
    n = int(rng.integers(900, 1100))
    count = int(0.62 * n)
    tail, bound = binomial_tail(n, 0.5, count), as_number(student.hoeffding_bound(n, count / n - 0.5, 0.0, 1.0))
    assert tail <= bound <= tail**0.85, f"The bound is {bound:.3g}; it should be from {tail:.3g} to {tail**0.85:.3g}."


@pytest.mark.points(4)
@pytest.mark.hint("Keep b and the variance apart: they enter both the factor in front of h and its argument.")
def test_bennett_bound_in_every_regime(student, reference, rng):
    """Bennett's bound is right for small and large deviations."""
    for arguments in variance_cases(rng):
        assert_close(student.bennett_bound(*arguments), reference.bennett_bound(*arguments))


@pytest.mark.points(4)
@pytest.mark.hint("Both terms of the denominator matter, and one takes over from the other as t grows.")
def test_bernstein_bound_in_every_regime(student, reference, rng):
    """Bernstein's bound is right for small and large deviations."""
    for arguments in variance_cases(rng):
        assert_close(student.bernstein_bound(*arguments), reference.bernstein_bound(*arguments))


@pytest.mark.points(4)
@pytest.mark.needs("test_bennett_bound", "test_bernstein_bound")
@pytest.mark.hint("Both bounds must stay accurate when they are tiny: do not round them.")
def test_bounds_against_a_rare_event(student, rng):
    """For a rare event, Bennett's bound lies just above the exact tail, and below Bernstein's."""
    n, p, count = 1000, rng.uniform(0.008, 0.012), int(rng.integers(50, 60))
    arguments = n, count / n - p, p * (1 - p), 1 - p
    tail = binomial_tail(n, p, count)
    bennett, bernstein = as_number(student.bennett_bound(*arguments)), as_number(student.bernstein_bound(*arguments))
    assert tail <= bennett <= tail**0.85, (
        f"Bennett's bound is {bennett:.3g}; it should be from {tail:.3g} to {tail**0.85:.3g}."
    )
    assert bennett < bernstein <= tail**0.6, (
        f"Bernstein's bound is {bernstein:.3g}; it should be from Bennett's {bennett:.3g} to {tail**0.6:.3g}."
    )


@pytest.mark.points(4)
@pytest.mark.hint("Use the stated range and not the sample's, centre on the mean, and do not clip.")
def test_hoeffding_interval_on_any_sample(student, reference, rng):
    """Hoeffding's interval is right for any sample size, range and level."""
    for n, a, delta in [(9, -6.0, 0.03), (1, 0.0, 0.5), (3, 40.0, 1e-6), (500, -0.2, 0.8)]:
        b = a + rng.uniform(1.5, 5)
        arguments = a + (b - a) * rng.beta(1, 4, n), a, b, delta * rng.uniform(0.8, 1.2)
        assert_same_interval(student.hoeffding_interval(*arguments), reference.hoeffding_interval(*arguments))


@pytest.mark.points(4)
@pytest.mark.hint("Use the given variance and the exact root. With little data, the root can be far larger than b.")
def test_bernstein_interval_on_any_sample(student, reference, rng):
    """Bernstein's interval is right for any sample size, variance and level."""
    for n, mean, scale, delta in [
        (14, -6.0, 3.0, 0.03),
        (1, 0.0, 1.0, 0.5),
        (3, 40.0, 8.0, 1e-6),
        (500, 0.3, 0.2, 0.8),
    ]:
        b = scale * rng.uniform(0.8, 1.2)
        x = mean + b * (rng.beta(1, 4, n) - 0.2)
        arguments = x, b**2 * rng.uniform(0.05, 0.5), b, delta * rng.uniform(0.8, 1.2)
        assert_same_interval(student.bernstein_interval(*arguments), reference.bernstein_interval(*arguments))


@pytest.mark.points(4)
@pytest.mark.needs("test_bernstein_interval")
@pytest.mark.hint("A sample can miss a rare event altogether. The interval must not collapse when it does.")
def test_bernstein_coverage(student, rng):
    """Bernstein's interval covers the probability of a rare event as often as it promises."""
    p, delta = 0.02, 0.2
    samples = (rng.random((300, 50)) < p).astype(float)
    intervals = student.bernstein_interval.map([(x, p * (1 - p), 1 - p, delta) for x in samples])
    assert_between(coverage(intervals, mean=p), low=1 - delta, label="coverage")


@pytest.mark.points(3)
@pytest.mark.needs("test_bernstein_interval")
@pytest.mark.hint("The width must shrink with the given variance, as well as with the sample size.")
def test_bernstein_width_rate(student, rng):
    """When the variance is 1/n, the width of Bernstein's interval falls like 1/n."""

    def width(n, replicates):
        x = (rng.random(n) < 1 / n).astype(float)
        low, high = interval_ends(student.bernstein_interval(x, 1 / n, 1.0, 0.05))
        return [high - low]

    assert_rate(width, ns=(16, 128, 1024), exponent=-1, tolerance=0.01, replicates=1, label="width")


@pytest.mark.points(4)
@pytest.mark.hint("Labels are only names, so compare them for equality. The best row may be anywhere.")
def test_erm_with_any_labels(student, rng):
    """ERM is right for any labels and any size of class."""
    for labels, size, n in [([-2, 0, 3, 7], 12, 30), ([-1, 1], 40, 55), ([1, 2, 3], 9, 9), ([0, 1], 1, 6)]:
        counts = np.sort(rng.choice(np.arange(1, n + 1), size, replace=False))
        for order in (rng.permutation(counts), counts, counts[::-1]):
            assert_best_row(student.finite_class_erm(*planted_errors(rng, labels, n, order)), order, n)


@pytest.mark.points(4)
@pytest.mark.hint("Return one index when several rows tie, and return one even when every row is poor.")
def test_erm_with_ties(student, rng):
    """ERM returns one of the best rows when several tie."""
    for n, counts in [(17, [8, 4, 12, 4, 6, 4]), (10, [3, 0, 0, 7]), (5, [5, 5, 5]), (1, [1, 0, 1, 0])]:
        order = rng.permutation(counts)
        assert_best_row(student.finite_class_erm(*planted_errors(rng, [0, 1, 4], n, order)), order, n)


@pytest.mark.points(4)
@pytest.mark.hint("The entries must be independent, with mean 0 and variance 1, and the scale depends on k alone.")
def test_projection_entries(student, rng):
    """The projection's entries are uncorrelated, with the right mean and variance."""
    d, k, draws = 16, 12, 320
    answers = student.random_projection.map([(np.eye(d), k, own) for own in rng.spawn(draws)])
    entries = math.sqrt(k) * np.array([images(Z, d, k).ravel() for Z in answers])
    assert_between(np.mean(entries**2), 0.96, 1.04, label="mean square of the entries")
    assert_between(np.mean(entries), -0.03, 0.03, label="mean of the entries")
    # Between independent entries, each of these sums has mean square 1.
    products = (entries.T @ entries)[np.triu_indices(d * k, k=1)] / math.sqrt(draws)
    assert_between(np.mean(products**2), high=1.3, label="dependence between entries")


@pytest.mark.points(2)
@pytest.mark.hint("Take all randomness from the generator that is passed in, and let the map depend on nothing else.")
def test_projection_follows_the_generator(student, rng):
    """Equal generators give the same map, and different ones give different maps."""
    for n, d, k in [(4, 9, 9), (1, 64, 1), (30, 25, 4)]:
        X = rng.normal(2, 3, size=(n, d))
        first, second = rng.spawn(2)
        Z, doubled, other = (
            images(student.random_projection(rows, k, own), n, k)
            for rows, own in [(X, first), (2 * X, first), (X, second)]
        )
        assert_close(doubled, 2 * Z, what="the image of 2X from an equal generator")
        assert not np.array_equal(other, Z), "Two different generators gave the same projection; they should differ."


@pytest.mark.points(4)
@pytest.mark.hint("Any one pair can be the worst, and it may have been shrunk or stretched.")
def test_distortion_of_any_map(student, reference, rng):
    """The distortion is right for any number of points and any dimensions."""
    for n, d, k, scale in [(12, 6, 4, 1.0), (2, 3, 1, 0.01), (5, 2, 7, 50.0), (25, 30, 12, 1.0)]:
        X = scale * rng.normal(size=(n, d))
        Z = X @ rng.normal(size=(d, k)) / math.sqrt(k)
        for arguments in [(X, 0.4 * Z), (X, 2 * Z), (X[::-1], 2 * Z[::-1])]:
            assert_close(student.pairwise_distortion(*arguments), reference.pairwise_distortion(*arguments), atol=1e-9)
    # Each pair of four points in turn is the one whose images coincide, and so the only one with distortion 1.
    for i, j in zip(*np.triu_indices(4, k=1), strict=True):
        Z = np.eye(4)
        Z[j] = Z[i]
        assert_close(student.pairwise_distortion(np.eye(4), Z), 1.0)


@pytest.mark.points(3)
@pytest.mark.hint(
    "The matrix may have any shape, scale or rank. If you iterate, start at random and run until it settles."
)
def test_operator_norm_of_any_matrix(student, reference, rng):
    """The operator norm is right for any shape, scale and rank."""
    low_rank = rng.normal(size=(9, 2)) @ rng.normal(size=(2, 14))
    shapes_and_scales = [((7, 7), 1), ((1, 6), 30), ((5, 1), 0.05), ((1, 1), 1), ((30, 20), 1), ((12, 25), 4)]
    for A in [*(scale * rng.normal(size=shape) for shape, scale in shapes_and_scales), low_rank]:
        assert_close(student.operator_norm(A), reference.operator_norm(A), rtol=1e-3)


@pytest.mark.points(3)
@pytest.mark.needs("test_operator_norm")
@pytest.mark.hint("The norm depends on both dimensions, and a matrix has the same norm as its transpose.")
def test_gaussian_norm_law(student, rng):
    """The mean norm of a Gaussian matrix lies just below √m + √n."""
    shapes = [(24, 6), (4, 30), (12, 12)] * 20
    norms = as_array(student.operator_norm.map([(rng.normal(size=shape),) for shape in shapes]), (len(shapes),))
    assert_between(np.mean(np.sqrt(shapes).sum(axis=1) - norms), 0, 1.3, label="mean gap below √m + √n")
