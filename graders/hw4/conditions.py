"""What makes a kernel or a bandwidth valid. Both leave the student a choice, so neither has one right answer."""

from collections.abc import Sequence

import numpy as np

from slopegrade import as_array, as_number

OUTSIDE = np.outer([-1, 1], [1.0001, 1.01, 1.2, 1.5, 1.9, 2.5, 4, 30]).ravel()
NEAR_POLES = np.outer([-1, 1], [1e-12, 1 - 1e-12]).ravel()  # where an unbounded kernel is likely to blow up
MOMENT_TOLERANCE = 0.002
LARGEST_QUADRATURE_ALLOWANCE = 0.02
EXPONENT_TOLERANCE = 0.001


def assert_valid_kernel(student, beta: int, grid: np.ndarray, rng: np.random.Generator | None = None) -> None:
    """Check support, boundedness and moments on a midpoint grid of [-1, 1], which is shuffled if `rng` is given."""
    points = np.concatenate([grid, OUTSIDE, NEAR_POLES])
    order = np.arange(len(points)) if rng is None else rng.permutation(len(points))
    values = np.empty(len(points))
    values[order] = as_array(student.derivative_kernel(points[order], beta), points.shape)
    inside, outside, near_poles = np.split(values, [len(grid), len(grid) + len(OUTSIDE)])

    leak = np.argmax(np.abs(outside))
    assert abs(outside[leak]) <= 1e-12, f"K({OUTSIDE[leak]:g}) is {outside[leak]:.4g}, but K must be 0 outside [-1, 1]."
    peak = np.argmax(np.abs(near_poles))
    assert abs(near_poles[peak]) <= 10 * (1 + np.abs(inside).max()), (
        f"K reaches {near_poles[peak]:.3g} next to u = {round(NEAR_POLES[peak])}, but K must be bounded."
    )

    width = 2 / len(grid)
    wrong = []
    for j in range(beta + 1):
        integrand, expected = grid**j * inside, int(j == 1)
        moment = width * integrand.sum()
        # The midpoint rule can miss by half a cell for each unit of variation, and a valid kernel may jump.
        allowance = min(width / 2 * np.abs(np.diff(integrand)).sum(), LARGEST_QUADRATURE_ALLOWANCE)
        if not abs(moment - expected) <= MOMENT_TOLERANCE + allowance:
            wrong.append(f"The integral of u^{j} K(u) is {round(moment, 4) + 0:g}; it should be {expected}.")
    assert not wrong, "\n".join(wrong)


def assert_optimal_bandwidth(student, reference, beta: int, ns: Sequence[int]) -> None:
    """Check that the bandwidth is one allowed constant times the optimal power of n, at each of the increasing `ns`."""
    calls = [(n, beta) for n in ns]
    hs = np.array([as_number(h, "the bandwidth") for h in student.derivative_bandwidth.map(calls)])
    optimal = np.array(reference.derivative_bandwidth.map(calls))
    assert hs.min() > 0, f"The bandwidth is {hs.min():.4g} at n = {ns[hs.argmin()]:,}; it should be positive."

    exponents, expected = np.diff(np.log([hs, optimal])) / np.diff(np.log(ns))
    i = np.argmax(np.abs(exponents - expected))
    assert abs(exponents[i] - expected[i]) <= EXPONENT_TOLERANCE, (
        f"The bandwidth goes from {hs[i]:.4g} at n = {ns[i]:,} to {hs[i + 1]:.4g} at n = {ns[i + 1]:,}, "
        f"so it scales as n^{exponents[i]:.4f}; it should scale as n^{expected[i]:.4f}."
    )
    constant = hs[0] / optimal[0]
    assert 0.3 * 0.99 <= constant <= 3 * 1.01, (
        f"The exponent is right, but the constant is {constant:.4g}; it should be from 0.3 to 3."
    )
