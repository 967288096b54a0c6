"""Homework 3: the checks that students can run."""

import numpy as np
import pytest

from graders.designs import cone_design, midpoints, random_signs
from graders.hw3.designs import (
    assert_bandwidth_rule,
    assert_histogram_rate,
    assert_kde_rate,
    assert_kernel_bias_rate,
    assert_kernel_order,
    bandwidths,
    inside_cells,
    line_design,
    queries_near,
)
from slopegrade import as_number, assert_close, assert_rate


@pytest.mark.points(3)
@pytest.mark.hint("Count the rows that share the query's cell on every axis. Divide by n and by the cell's volume.")
def test_histogram(student, reference, rng):
    """The histogram is each cell's share of the data over its volume."""
    for n, d, bins in [(50, 2, 3), (30, 1, 5)]:
        X, Xq = (inside_cells(rng, rng.integers(bins, size=(count, d)), bins) for count in (n, 12))
        assert_close(student.histogram_density(X, Xq, bins), reference.histogram_density(X, Xq, bins))


@pytest.mark.points(3)
@pytest.mark.needs("test_histogram")
@pytest.mark.hint("The estimate must be right for any number of bins, and 0 in an empty cell.")
def test_histogram_rate_on_a_line(student, rng):
    """The histogram's MISE falls like n^(-2/3) in one dimension."""
    assert_histogram_rate(student, rng, d=1, bins_by_size={8: 10, 64: 20, 512: 40}, exponent=-2 / 3)


@pytest.mark.points(4)
@pytest.mark.hint("Each bump must integrate to 1 in d dimensions, with standard deviation h. Then average them.")
def test_kde(student, reference, rng):
    """The kernel estimate averages Gaussian bumps."""
    for n, d, h in [(30, 3, 0.6), (20, 1, 0.25)]:
        X = rng.normal(size=(n, d))
        Xq = queries_near(rng, X, 7, h)
        assert_close(student.kde(X, Xq, h), reference.kde(X, Xq, h))


@pytest.mark.points(2)
@pytest.mark.needs("test_kde")
@pytest.mark.hint("A small error in the normalising constant becomes a bias that no bandwidth removes.")
def test_kde_bias(student):
    """The kernel estimate's bias shrinks like h^2."""
    # On evenly spaced quantiles of the density cos(x)/2, the estimate equals its expected value.
    X = np.arcsin(midpoints(300, -1, 1))[:, None]

    def bias(h, _replicates):
        return abs(as_number(student.kde(X, np.zeros((1, 1)), h), "the estimate at one query") - 0.5)

    assert_rate(bias, (0.05, 0.1, 0.2, 0.4), exponent=2, replicates=1, label="bias", variable="h")


@pytest.mark.points(3)
@pytest.mark.hint("Set the two terms of the bound equal and solve for h. The exponent depends on both beta and d.")
def test_bandwidth(student, reference):
    """The bandwidth shrinks at the optimal rate."""
    for d, beta in [(2, 3), (1, 2), (2, 1)]:
        assert_bandwidth_rule(student, reference, (8, 500, 10**6), d, beta)


@pytest.mark.points(2)
@pytest.mark.hint(
    "Put the best bandwidth into either term of the bound. The exponent is negative, and beta comes first."
)
def test_mise_exponent(student, reference):
    """The MISE's exponent follows from the bound."""
    for beta, d in [(3, 2), (2, 1), (1, 4)]:
        assert_close(student.mise_exponent(beta, d), reference.mise_exponent(beta, d))


@pytest.mark.points(3)
@pytest.mark.needs("test_kde", "test_bandwidth")
@pytest.mark.hint("kde must use the bandwidth it is given and all the rows, on data of any scale.")
def test_kde_rate_on_a_line(student, rng):
    """With your bandwidth for beta = 2, the MISE falls like n^(-4/5) in one dimension."""
    assert_kde_rate(student, rng, d=1, beta=2, exponent=-4 / 5, hill_width=32)


@pytest.mark.points(3)
@pytest.mark.parametrize("order", [2, 4])
@pytest.mark.hint("Integrate your kernel's moments numerically over [-1, 1], and set it to zero on both sides of that.")
def test_kernel(student, rng, order):
    """The kernel of order {order} has the right support and moments."""
    assert_kernel_order(student, rng, order)


@pytest.mark.points(2)
@pytest.mark.needs("test_kernel[4]")
@pytest.mark.hint("The first moment that does not vanish sets the rate. Return the same kernel on every call.")
def test_kernel_bias(student, rng):
    """With the kernel of order 4, the bias shrinks like h^4."""
    assert_kernel_bias_rate(student, rng, 4)


@pytest.mark.points(3)
@pytest.mark.hint("Use the Gaussian of standard deviation h, and divide by each query's own total weight.")
def test_nadaraya_watson(student, reference, rng):
    """Nadaraya-Watson is a kernel-weighted mean."""
    for n, d, h in [(30, 2, 0.6), (20, 1, 0.3)]:
        X, y = rng.normal(size=(n, d)), rng.normal(size=n)
        Xq = queries_near(rng, X, 7, h)
        assert_close(student.nadaraya_watson(X, y, Xq, h), reference.nadaraya_watson(X, y, Xq, h))


@pytest.mark.points(3)
@pytest.mark.needs("test_nadaraya_watson", "test_bandwidth")
@pytest.mark.hint("nadaraya_watson must use the bandwidth it is given and all the rows, on data of any scale.")
def test_nadaraya_watson_risk(student, rng):
    """With your bandwidth for beta = 1, the risk falls like n^(-1/2) in two dimensions."""
    ns = (16, 128, 1024)
    h = bandwidths(student, ns, d=2, beta=1)
    # Scaling the design and the noise to the widest bandwidth cancels its constant.
    radius, sigma = 3 * h[ns[0]], 2 * h[ns[0]]

    def squared_errors(n, replicates):
        X, cone = cone_design(rng, n, 2)
        responses = radius * cone + sigma * random_signs(rng, (replicates, n))
        fits = student.nadaraya_watson.map([(radius * X, y, np.zeros((1, 2)), h[n]) for y in responses])
        return np.square([as_number(fit, "the estimate at one query") for fit in fits])

    assert_rate(squared_errors, ns, exponent=-1 / 2, tolerance=0.12, replicates=64, label="risk")


@pytest.mark.points(3)
@pytest.mark.hint("Each squared residual gets the weight once. With powers of x - q, the value at q is the intercept.")
def test_local_polynomial(student, reference, rng):
    """Local quadratic and linear fits match weighted least squares."""
    for h, degree in [(0.5, 2), (0.3, 1)]:
        x, xq = line_design(rng, 25, 7, -1, 2, h)
        arguments = x, np.sin(2 * x) + 0.3 * rng.normal(size=25), xq, h, degree
        assert_close(student.local_polynomial(*arguments), reference.local_polynomial(*arguments), atol=1e-6)


def assert_edge_bias_rate(fit_at_zero, exponent):
    """Measure the bias of `fit_at_zero(x, y, h)` at the left edge of a noiseless curve that slopes and bends."""
    x = midpoints(100)

    def bias(h, _replicates):
        return abs(as_number(fit_at_zero(x, 5 * x + x**2, h), "the estimate at one query"))

    assert_rate(bias, (0.04, 0.07, 0.12, 0.2), exponent, replicates=1, label="bias at the edge", variable="h")


@pytest.mark.points(2)
@pytest.mark.question(6)
@pytest.mark.needs("test_nadaraya_watson")
@pytest.mark.hint("At the edge the weights must still sum to 1. Do not reflect or pad the data.")
def test_edge_bias_of_a_local_mean(student):
    """At the edge, the bias of Nadaraya-Watson shrinks only like h."""
    assert_edge_bias_rate(lambda x, y, h: student.nadaraya_watson(x[:, None], y, np.zeros((1, 1)), h), exponent=1)


@pytest.mark.points(2)
@pytest.mark.needs("test_local_polynomial")
@pytest.mark.hint("Any penalty shrinks the fitted slope, which brings back a bias of order h.")
def test_edge_bias_of_a_local_line(student):
    """At the edge, the bias of the local linear fit shrinks like h^2."""
    assert_edge_bias_rate(lambda x, y, h: student.local_polynomial(x, y, np.zeros(1), h, 1), exponent=2)


@pytest.mark.points(3)
@pytest.mark.hint(
    "Write the weighted least-squares solution as a matrix times y. Which of its rows gives the fit at q?"
)
def test_smoother_matrix(student, reference, rng):
    """Each row of the smoother matrix holds one query's weights."""
    for h, degree in [(0.6, 1), (0.8, 2)]:
        arguments = *line_design(rng, 12, 5, -1, 2, h), h, degree
        assert_close(student.smoother_matrix(*arguments), reference.smoother_matrix(*arguments), atol=1e-6)
