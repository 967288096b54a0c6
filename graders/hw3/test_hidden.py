"""Homework 3: the checks on private inputs."""

import numpy as np
import pytest

from graders.hw3.designs import (
    assert_bandwidth_rule,
    assert_histogram_rate,
    assert_kde_rate,
    assert_kernel_bias_rate,
    assert_kernel_order,
    inside_cells,
    line_design,
    queries_near,
)
from slopegrade import as_array, assert_close, assert_rate

# Size, queries, interval, bandwidth and degree. Each is well conditioned even in uncentred powers of x.
LOCAL_FITS = [(40, 9, (-2, 2), 0.6, 3), (30, 6, (0, 1), 0.12, 1), (10, 10, (-3, 3), 1.4, 2), (8, 13, (1, 4), 0.5, 0)]


@pytest.mark.points(3)
@pytest.mark.hint("A cell's volume depends on the dimension, and the axes are not independent.")
def test_histogram_in_other_dimensions(student, reference, rng):
    """The histogram is right for other dimensions and numbers of bins."""
    for n, d, bins in [(120, 3, 4), (70, 4, 2), (45, 1, 13), (90, 2, 7)]:
        cells = rng.integers(bins, size=(n, d))
        X, Xq = inside_cells(rng, cells, bins), inside_cells(rng, cells[:20], bins)
        assert_close(student.histogram_density(X, Xq, bins), reference.histogram_density(X, Xq, bins))


@pytest.mark.points(3)
@pytest.mark.hint("The cells divide the whole unit cube, wherever the data lie. Try extreme sizes too.")
def test_histogram_of_uneven_data(student, reference, rng):
    """The histogram is right when the data do not fill the cube."""
    for n, d, bins in [(25, 2, 6), (15, 1, 10), (1, 1, 3), (9, 3, 1)]:
        cells = rng.integers(bins // 3, bins - bins // 3, size=(n, d))
        query_cells = np.vstack([cells[:5], rng.integers(bins, size=(8, d)), [[0] * d, [bins - 1] * d]])
        X, Xq = inside_cells(rng, cells, bins), inside_cells(rng, query_cells, bins)
        assert_close(student.histogram_density(X, Xq, bins), reference.histogram_density(X, Xq, bins))


@pytest.mark.points(3)
@pytest.mark.needs("test_histogram")
@pytest.mark.hint("The estimate must be right for any number of bins on each axis, and 0 in an empty cell.")
def test_histogram_rate_in_the_plane(student, rng):
    """The histogram's MISE falls at the optimal rate beyond one dimension."""
    assert_histogram_rate(student, rng, d=2, bins_by_size={8: 4, 128: 8, 648: 12}, exponent=-1 / 2)


def clustered(rng, n, d, h):
    """Points off the origin, a few bandwidths across, with columns of unequal spread."""
    return h * (3 + rng.normal(size=(n, d)) * np.linspace(1.5, 0.7, d))


@pytest.mark.points(4)
@pytest.mark.hint("Both parts of the normalising constant depend on the dimension.")
def test_kde_in_other_dimensions(student, reference, rng):
    """The kernel estimate is right for other dimensions and bandwidths."""
    for n, m, d, h in [(60, 10, 2, 0.35), (15, 15, 5, 1.8), (8, 20, 4, 0.7), (80, 6, 1, 2.5)]:
        X = clustered(rng, n, d, h)
        arguments = X, queries_near(rng, X, m, h), h * rng.uniform(1, 1.2)
        assert_close(student.kde(*arguments), reference.kde(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint("Do not truncate the kernel, leave rows out or rescale h. Try extreme sizes too.")
def test_kde_at_the_extremes(student, reference, rng):
    """The kernel estimate is right on unusual samples and queries."""
    for n, d, h in [(12, 2, 0.02), (1, 3, 0.4), (2, 1, 30.0)]:
        X = clustered(rng, n, d, h)
        in_the_tail = X[np.argmax(X[:, 0])] + np.outer([3.3, 4.2], h * np.eye(d)[0])
        Xq = np.vstack([X, queries_near(rng, X, 4, h), in_the_tail])
        assert_close(student.kde(X, Xq, h), reference.kde(X, Xq, h))


@pytest.mark.points(3)
@pytest.mark.needs("test_kde")
@pytest.mark.hint("The estimate must average over all n rows, with bumps whose height depends on h and d.")
def test_kde_variance(student, rng):
    """The kernel estimate's variance falls like 1/(n h^d)."""
    # Both n and h vary. The data are uniform on the unit square, so away from its edges the estimate's mean is 1.
    settings = {n * h**2: (n, h, side) for n, h, side in [(32, 0.02, 8), (64, 0.035, 3), (256, 0.06, 2)]}

    def squared_errors(effective_size, replicates):
        n, h, side = settings[effective_size]
        axis = np.linspace(4 * h, 1 - 4 * h, side)
        Xq = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
        answers = student.kde.map([(X, Xq, h) for X in rng.random((replicates, n, 2))])
        return [np.mean((as_array(answer, (len(Xq),)) - 1) ** 2) for answer in answers]

    assert_rate(squared_errors, tuple(settings), -1, tolerance=0.12, replicates=32, label="variance", variable="n h^d")


@pytest.mark.points(4)
@pytest.mark.hint("Use one unclipped power of n at every size. beta need not be a whole number.")
def test_bandwidth_in_other_settings(student, reference, rng):
    """The bandwidth is right for other dimensions, smoothness and sizes."""
    ns = (2, int(rng.integers(10, 100)), int(rng.integers(10**3, 10**5)), 10**9)
    for d, beta in [(5, 4), (3, rng.uniform(1.2, 1.8)), (1, 0.5), (10, 6), (7, rng.uniform(2.2, 2.8))]:
        assert_bandwidth_rule(student, reference, ns, d, beta)


@pytest.mark.points(3)
@pytest.mark.hint("The exponent is that of the squared error, and depends on both arguments. beta need not be whole.")
def test_mise_exponent_in_other_settings(student, reference, rng):
    """The MISE's exponent is right for other dimensions and smoothness."""
    for beta, d in [(4, 3), (rng.uniform(1.2, 1.8), 7), (0.5, 2), (rng.uniform(5.2, 5.8), 10)]:
        assert_close(student.mise_exponent(beta, d), reference.mise_exponent(beta, d))


@pytest.mark.points(3)
@pytest.mark.needs("test_kde", "test_bandwidth")
@pytest.mark.hint("kde must use the bandwidth it is given, every row and every column, on data of any scale.")
def test_kde_rate_in_the_plane(student, rng):
    """With your bandwidth, the MISE falls at the optimal rate for another smoothness and dimension."""
    assert_kde_rate(student, rng, d=2, beta=1, exponent=-1 / 2, hill_width=13)


@pytest.mark.points(5)
@pytest.mark.hint("Integrate your kernel's moments numerically for every order that can occur, and check its support.")
def test_highest_kernel(student, rng):
    """The kernel of the highest order has the right support and moments."""
    assert_kernel_order(student, rng, 6)


@pytest.mark.points(2)
@pytest.mark.needs("test_highest_kernel")
@pytest.mark.hint("The first moment that does not vanish sets the rate. Return the same kernel on every call.")
def test_highest_kernel_bias(student, rng):
    """With the kernel of the highest order, the bias shrinks at that order."""
    assert_kernel_bias_rate(student, rng, 6)


@pytest.mark.points(4)
@pytest.mark.hint("Use every column in the distance, and normalise the weights for each query.")
def test_nadaraya_watson_in_other_dimensions(student, reference, rng):
    """Nadaraya-Watson is right for other dimensions and bandwidths."""
    for n, m, d, h in [(60, 10, 3, 0.45), (15, 15, 5, 0.3), (8, 20, 1, 2.0)]:
        X = clustered(rng, n, d, h)
        arguments = X, rng.normal(2, 1, n), queries_near(rng, X, m, h), h * rng.uniform(1, 1.2)
        assert_close(student.nadaraya_watson(*arguments), reference.nadaraya_watson(*arguments))


@pytest.mark.points(3)
@pytest.mark.hint(
    "Every row counts, even one that is far from the query or equal to it. Add nothing to the denominator."
)
def test_nadaraya_watson_at_the_extremes(student, reference, rng):
    """Nadaraya-Watson is right on unusual samples and queries."""
    for n, d, h in [(10, 2, 0.03), (1, 2, 0.5), (6, 1, 3.0)]:
        X = clustered(rng, n, d, h)
        beyond_the_data = X[np.argmax(X[:, 0])] + 2.8 * h * np.eye(d)[0]
        arguments = X, rng.normal(2, 1, n), np.vstack([X, beyond_the_data]), h
        assert_close(student.nadaraya_watson(*arguments), reference.nadaraya_watson(*arguments))


@pytest.mark.points(4)
@pytest.mark.hint("Try every degree that can occur, on unsorted data. Each squared residual gets the weight once.")
def test_local_polynomial_at_other_degrees(student, reference, rng):
    """The local fit is right for other degrees, bandwidths and designs."""
    for n, m, interval, h, degree in LOCAL_FITS:
        x, xq = line_design(rng, n, m, *interval, h)
        arguments = x, rng.normal(size=n), xq, h * rng.uniform(1, 1.2), degree
        assert_close(student.local_polynomial(*arguments), reference.local_polynomial(*arguments), atol=1e-6)


@pytest.mark.points(4)
@pytest.mark.needs("test_local_polynomial")
@pytest.mark.hint("Fit every power up to the degree, with no penalty. Try it on a noiseless polynomial yourself.")
def test_polynomials_are_reproduced(student, rng):
    """The local fit reproduces polynomials up to its degree."""
    for n, m, interval, h, degree in LOCAL_FITS:
        x, xq = line_design(rng, n, m, *interval, h)
        curve = np.polynomial.Polynomial(rng.uniform(0.5, 1.5, degree + 1))
        assert_close(student.local_polynomial(x, curve(x), xq, h, degree), curve(xq), atol=1e-5)


@pytest.mark.points(5)
@pytest.mark.hint("Rows follow the queries and columns the data, both in the order given. Try every degree.")
def test_smoother_matrix_at_other_degrees(student, reference, rng):
    """The smoother matrix is right for other degrees, bandwidths and designs."""
    for n, m, interval, h, degree in LOCAL_FITS:
        arguments = *line_design(rng, n, m, *interval, h), h * rng.uniform(1, 1.2), degree
        assert_close(student.smoother_matrix(*arguments), reference.smoother_matrix(*arguments), atol=1e-6)
