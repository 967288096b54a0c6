"""What the public and the hidden checks of homework 3 share. Students get this file, so it holds no solution."""

import math

import numpy as np

from graders.designs import jittered_grid, midpoints, uniform_ball
from slopegrade import as_array, as_number, assert_rate

LOWEST_CONSTANT, HIGHEST_CONSTANT = 0.3, 3.0
QUADRATURE_NODES = 10_000


def inside_cells(rng, cells, bins):
    """A point well inside each histogram cell, given the cells' whole-number coordinates."""
    return (cells + rng.uniform(0.02, 0.98, cells.shape)) / bins


def queries_near(rng, X, count, h):
    """Queries within 2.5h of some row of X. The first is a row itself."""
    offsets = 2.5 * h * uniform_ball(rng, (count, X.shape[1]))
    offsets[0] = 0
    return rng.choice(X, count) + offsets


def line_design(rng, n, m, low, high, h):
    """n points spread over [low, high], and m queries: one on a point, one beyond each end and the rest between."""
    x = jittered_grid(rng, n, low, high)
    return x, rng.permutation(np.r_[x[0], low - h / 5, high + h / 5, rng.uniform(low, high, m - 3)])


def hill_errors(estimator, rng, n, d, tuning, replicates, width=1.0):
    """Estimates of a density estimator's integrated squared error, one for each fresh sample of n points.

    The density is a product of Beta(2, 2) hills on [0, width]^d. The queries are stratified along every axis.
    """
    # Small samples give the noisiest errors, and are the cheapest to query.
    queries = 48 if n < 32 else 8
    samples = rng.beta(2, 2, size=(replicates, n, d))
    strata = rng.permuted(np.tile(np.arange(queries)[:, None], (replicates, 1, d)), axis=1)
    points = (strata + rng.random(strata.shape)) / queries
    answers = estimator.map([(width * X, width * Xq, tuning) for X, Xq in zip(samples, points, strict=True)])
    estimates = np.array([as_array(answer, (queries,)) for answer in answers])
    truth = np.prod(6 * points * (1 - points) / width, axis=2)
    return width**d * np.mean((estimates - truth) ** 2, axis=1)


def assert_histogram_rate(student, rng, d, bins_by_size, exponent):
    """Measure the histogram's MISE at each sample size, with the number of bins given for it."""

    def errors(n, replicates):
        return hill_errors(student.histogram_density, rng, n, d, bins_by_size[n], replicates)

    assert_rate(errors, tuple(bins_by_size), exponent, tolerance=0.12, replicates=24, label="histogram's MISE")


def bandwidths(student, ns, d, beta):
    """The student's bandwidth for each sample size."""
    answers = student.kde_bandwidth.map([(n, d, beta) for n in ns])
    by_size = {n: as_number(answer, "the bandwidth") for n, answer in zip(ns, answers, strict=True)}
    for n, h in by_size.items():
        assert h > 0, f"kde_bandwidth({n}, {d}, {beta}) is {h:.4g}, but a bandwidth must be positive."
    return by_size


def assert_bandwidth_rule(student, reference, ns, d, beta):
    """Require the bandwidth to be one allowed constant times the reference's, whose constant is 1, at every n."""
    expected = np.array(reference.kde_bandwidth.map([(n, d, beta) for n in ns]))
    actual = np.array(list(bandwidths(student, ns, d, beta).values()))
    constants = actual / expected
    slope, expected_slope = (np.log(hs[-1] / hs[0]) / np.log(ns[-1] / ns[0]) for hs in (actual, expected))
    assert np.ptp(constants) <= 2e-5 * constants.max(), (
        f"For d = {d} and beta = {beta}, your bandwidth goes from {actual[0]:.4g} at n = {ns[0]:,} to {actual[-1]:.4g} "
        f"at n = {ns[-1]:,}, like n^{slope:.4f}. Expected one constant times n^{expected_slope:.4f} at every n."
    )
    assert LOWEST_CONSTANT * (1 - 1e-5) <= constants[0] <= HIGHEST_CONSTANT * (1 + 1e-5), (
        f"For d = {d} and beta = {beta}, your constant is {constants[0]:.4g}; "
        f"expected one from {LOWEST_CONSTANT} to {HIGHEST_CONSTANT}."
    )


def assert_kde_rate(student, rng, d, beta, exponent, hill_width):
    """Measure the MISE with the student's bandwidth, on a hill `hill_width` bandwidths wide: the constant cancels."""
    ns = (8, 64, 512)
    h = bandwidths(student, ns, d, beta)

    def errors(n, replicates):
        return hill_errors(student.kde, rng, n, d, h[n], replicates, hill_width * h[ns[0]])

    assert_rate(errors, ns, exponent, tolerance=0.12, replicates=32, label="MISE")


def kernel_moments(student, rng, order):
    """Moments 0..order+2 of the student's kernel, and the error allowed in each. Its support and bound are checked."""
    nodes, step = midpoints(QUADRATURE_NODES, -1, 1), 2 / QUADRATURE_NODES
    outside = np.outer([1, -1], [1.000001, 1.01, 1.2, 1.5, 2, 3.5, 40]).ravel()
    likely_poles = np.outer([1, -1], [1e-14, 1 - 1e-14]).ravel()
    u = np.concatenate([nodes, outside, likely_poles])
    # Shuffling exposes a kernel that is normalised on the grid it is given, and so is not elementwise.
    shuffle = rng.permutation(len(u))
    values = np.empty(len(u))
    values[shuffle] = as_array(student.higher_order_kernel(u[shuffle], order), (len(u),), "the kernel")

    leak, peak = np.argmax(np.abs(values) * (np.abs(u) > 1)), np.argmax(np.abs(values))
    assert abs(u[leak]) < 1 or abs(values[leak]) < 1e-12, (
        f"K({u[leak]:.7g}) is {values[leak]:.4g}, but the kernel must be zero outside [-1, 1]."
    )
    assert abs(values[peak]) < 1e5, f"K({u[peak]:.15g}) is {values[peak]:.4g}, but the kernel must be bounded."

    integrands = np.vander(nodes, order + 3, increasing=True).T * values[: len(nodes)]
    # Second differences bound the midpoint rule's error: by half a step times each jump, and by far less elsewhere.
    # The cap stops a wildly oscillating function from buying itself any tolerance it likes.
    errors = np.minimum(step / 4 * np.abs(np.diff(integrands, 2)).sum(axis=1), 0.02)
    sizes = np.r_[1, step * np.abs(integrands[1:]).sum(axis=1)]
    # Both shares favour the student: a wide one where a moment must vanish, and a narrow one where it must not.
    shares = np.where(np.arange(order + 3) < order, 1e-3, 1e-5)
    return step * integrands.sum(axis=1), errors + shares * sizes


def assert_kernel_order(student, rng, order):
    """Require integral 1, vanishing moments below `order`, and a moment `order` that does not vanish."""
    moments, allowed = kernel_moments(student, rng, order)
    assert abs(moments[0] - 1) <= allowed[0], f"Your kernel integrates to {moments[0]:.4g}; expected 1."
    for j in range(1, order):
        assert abs(moments[j]) <= allowed[j], (
            f"Moment {j} of your kernel is {moments[j]:.4g}; order {order} needs it to be 0 (within {allowed[j]:.1g})."
        )
    assert abs(moments[order]) > allowed[order], (
        f"Moment {order} of your kernel is 0 too, so its order is higher than the {order} asked for."
    )


def assert_kernel_bias_rate(student, rng, order):
    """Measure the bias on the density exp(−x) at x = 1, which has a Taylor term of every order.

    The series is summed from the kernel's moments, leaving out those within the error allowed. Integrating directly
    would let that error swamp h^6, and fail valid kernels that jump.
    """
    moments, allowed = kernel_moments(student, rng, order)
    moments[0] -= 1
    terms = [j for j, moment in enumerate(moments) if abs(moment) > allowed[j]]

    def bias(h, _replicates):
        return abs(sum(moments[j] * h**j / math.factorial(j) for j in terms)) / math.e

    assert_rate(bias, (0.001, 0.002, 0.004, 0.008), order, replicates=1, label="kernel's bias", variable="h")
