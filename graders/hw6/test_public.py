"""Homework 6: the checks that students can run."""

import numpy as np
import pytest

from graders.hw6.designs import (
    assert_best_row,
    assert_same_interval,
    coverage,
    excess_risks,
    images,
    planted_errors,
)
from slopegrade import as_array, assert_between, assert_close, assert_rate


@pytest.mark.points(3)
@pytest.mark.hint("The bound is one-sided, is about the mean, and depends on the square of the range's length.")
def test_hoeffding_bound(student, reference):
    """Hoeffding's bound has the right values."""
    for arguments in [(40, 0.5, -1.0, 2.0), (100, 0.1, 0.0, 1.0), (7, 0.0, 2.0, 5.0)]:
        assert_close(student.hoeffding_bound(*arguments), reference.hoeffding_bound(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint("The argument is already a variance. Check both the factor in front of h and the argument of h.")
def test_bennett_bound(student, reference):
    """Bennett's bound has the right values."""
    for arguments in [(30, 0.25, 0.4, 2.0), (200, 0.03, 0.02, 1.0), (7, 0.0, 0.5, 3.0)]:
        assert_close(student.bennett_bound(*arguments), reference.bennett_bound(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint("The factor 2 multiplies both terms of the denominator, and the argument is already a variance.")
def test_bernstein_bound(student, reference):
    """Bernstein's bound has the right values."""
    for arguments in [(30, 0.25, 0.4, 2.0), (200, 0.03, 0.02, 1.0), (7, 0.0, 0.5, 3.0)]:
        assert_close(student.bernstein_bound(*arguments), reference.bernstein_bound(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint("Each tail gets half of delta, and the width grows with the range. Do not clip the ends.")
def test_hoeffding_interval(student, reference, rng):
    """Hoeffding's interval has the right ends."""
    for n, a, b, delta in [(6, -1.0, 2.0, 0.01), (80, 0.0, 1.0, 0.1)]:
        arguments = rng.uniform(a, b, n), a, b, delta
        assert_same_interval(student.hoeffding_interval(*arguments), reference.hoeffding_interval(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint("Taking logarithms leaves a quadratic equation in t. Put your root back into the bound to test it.")
def test_bernstein_interval(student, reference, rng):
    """Bernstein's interval has the right ends."""
    for n, variance, b, delta in [(25, 0.5, 2.0, 0.05), (200, 0.4, 1.0, 0.2)]:
        arguments = rng.uniform(0, 2, n), variance, b, delta
        assert_same_interval(student.bernstein_interval(*arguments), reference.bernstein_interval(*arguments))


@pytest.mark.points(3)
@pytest.mark.needs("test_hoeffding_interval")
@pytest.mark.hint("A fair coin is the hardest case for this interval, which must still cover the mean.")
def test_hoeffding_coverage(student, rng):
    """Hoeffding's 80% interval covers the mean of a fair coin at least 80% of the time."""
    samples = rng.choice([-1.0, 3.0], size=(300, 40))
    intervals = student.hoeffding_interval.map([(x, -1.0, 3.0, 0.2) for x in samples])
    assert_between(coverage(intervals, mean=1.0), low=0.8, label="coverage")


@pytest.mark.points(4)
@pytest.mark.hint("Each row is one classifier. A wrong label counts once, however far its number is from the true one.")
def test_erm_finds_the_best_row(student, rng):
    """ERM returns the row with the fewest errors, and its training error."""
    for labels, n, counts in [([0, 1, 5], 20, np.array([9, 14, 3, 7, 5, 11])), ([0, 1], 8, np.array([3, 5, 2, 0]))]:
        assert_best_row(student.finite_class_erm(*planted_errors(rng, labels, n, counts)), counts, n)


@pytest.mark.points(4)
@pytest.mark.needs("test_erm_finds_the_best_row")
@pytest.mark.hint("When some classifier is perfect, your choice must make no training error. Search every row.")
def test_erm_realisable_rate(student, rng):
    """On realisable problems, ERM's excess risk falls like 1/n."""

    def risks(n, replicates):
        # No label is noisy, but three points are so rare that the sample often misses them.
        rare = 0.5 / n
        masses = np.array([rare, rare, rare, 1 - 3 * rare])
        return excess_risks(student.finite_class_erm, rng, n, replicates, masses, edges=np.ones(4))

    assert_rate(risks, ns=(8, 32, 128), exponent=-1, replicates=192, label="excess risk")


@pytest.mark.points(4)
@pytest.mark.needs("test_erm_finds_the_best_row")
@pytest.mark.hint("When every classifier errs, return the one that errs least, counting over the whole sample.")
def test_erm_noisy_rate(student, rng):
    """On noisy problems, ERM's excess risk falls like n^(−1/2)."""

    def risks(n, replicates):
        # At three points the better label wins so narrowly that the sample often favours the other.
        narrow = 0.5 / np.sqrt(n)
        edges = np.array([narrow, narrow, narrow, 1])
        return excess_risks(student.finite_class_erm, rng, n, replicates, np.array([0.2, 0.2, 0.2, 0.4]), edges)

    assert_rate(risks, ns=(16, 64, 256), exponent=-0.5, replicates=128, label="excess risk")


@pytest.mark.points(3)
@pytest.mark.hint("Draw one matrix for all the rows, and scale it so that a squared length is preserved on average.")
def test_projection_is_linear(student, rng):
    """The projection is one linear map, which roughly preserves lengths."""
    d, k = 80, 10
    weights = rng.normal(size=(5, d))
    Z = images(student.random_projection(np.vstack([np.eye(d), weights]), k, rng.spawn(1)[0]), d + 5, k)
    assert_between(np.sum(Z[:d] ** 2) / d, 0.5, 1.6, label="mean squared length of a unit vector's image")
    assert_close(Z[d:], weights @ Z[:d], atol=1e-4, what="the image of a combination of rows")


@pytest.mark.points(3)
@pytest.mark.hint(
    "Compare squared distances, over all pairs of different rows. Shrinking counts as well as stretching."
)
def test_distortion(student, reference, rng):
    """The distortion is the largest relative change in a squared distance."""
    X = rng.normal(size=(9, 5))
    for Z in [0.9 * X[:, :3], 1.5 * X[:, 1:], X]:
        assert_close(student.pairwise_distortion(X, Z), reference.pairwise_distortion(X, Z), atol=1e-9)


@pytest.mark.points(4)
@pytest.mark.needs("test_projection_is_linear", "test_distortion")
@pytest.mark.hint("Each of the k coordinates needs its own random direction, with entries of mean zero.")
def test_distortion_rate(student, rng):
    """The distortion of your projection falls like k^(−1/2)."""

    def distortions(k, replicates):
        clouds = rng.normal(size=(replicates, 3, 48))
        answers = student.random_projection.map(
            [(X, k, own) for X, own in zip(clouds, rng.spawn(replicates), strict=True)]
        )
        pairs = [(X, images(Z, 3, k)) for X, Z in zip(clouds, answers, strict=True)]
        return as_array(student.pairwise_distortion.map(pairs), (replicates,))

    assert_rate(distortions, ns=(3, 12, 48), exponent=-0.5, replicates=80, label="distortion", variable="k")


@pytest.mark.points(2)
@pytest.mark.hint("Which number in the singular value decomposition is the largest stretch?")
def test_operator_norm(student, reference, rng):
    """The operator norm is right for square, tall and wide matrices."""
    for shape in [(5, 5), (8, 3), (2, 6)]:
        A = rng.normal(size=shape)
        assert_close(student.operator_norm(A), reference.operator_norm(A), rtol=1e-3)


@pytest.mark.points(2)
@pytest.mark.needs("test_operator_norm")
@pytest.mark.hint("If you iterate, go on until the value settles: larger matrices need more steps.")
def test_gaussian_norm_rate(student, rng):
    """The norm of an n × n Gaussian matrix grows like √n."""

    def norms(n, replicates):
        return as_array(student.operator_norm.map([(A,) for A in rng.normal(size=(replicates, n, n))]), (replicates,))

    assert_rate(norms, ns=(16, 32, 64), exponent=0.5, replicates=6, label="operator norm")
