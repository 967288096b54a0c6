"""Inputs, simulations and comparisons for the checks of homework 7."""

from functools import cache

import numpy as np

from graders.designs import midpoints
from slopegrade import as_array, as_number, assert_rate


def row_indices(answer: object, n: int) -> np.ndarray:
    """The answer as at least one index of a row, with no repeats."""
    indices = as_array(answer, (None,), "the list of row indices")
    assert indices.size, "The list of row indices is empty; it should hold at least one."
    strays = indices[~np.isin(indices, np.arange(n))]
    assert not strays.size, f"{strays[0]:g} is not a row index; each should be a whole number from 0 to {n - 1}."
    assert len(set(indices)) == len(indices), "A row is chosen more than once; each should appear at most once."
    return indices.astype(int)


def assert_same_rows(answer: object, expected: object, n: int) -> None:
    chosen, wanted = row_indices(answer, n).tolist(), row_indices(expected, n).tolist()
    assert chosen == wanted, f"You chose the rows {chosen}; expected {wanted}, in that order."


def unit_sphere(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Points uniform on the unit sphere of the space whose dimension is the last entry of `shape`."""
    points = rng.normal(size=shape)
    return points / np.linalg.norm(points, axis=-1, keepdims=True)


def assert_size_rate(greedy, rng: np.random.Generator, d: int, resolutions: tuple[int, ...], replicates: int) -> None:
    """Require the number of rows that `greedy` chooses on the d-dimensional sphere to grow like ε^(−d)."""

    def sizes(resolution: int, count: int) -> np.ndarray:
        # Every ball holds the same number of points on average, so no ε is sampled more densely than another.
        n = 24 * resolution**d
        # Coarse radii are noisier and cheaper, so a replicate averages several of their samples.
        samples = unit_sphere(rng, (count * (max(resolutions) // resolution), n, d + 1))
        answers = greedy.map([(X, 1 / resolution) for X in samples])
        found = [len(row_indices(answer, n)) for answer in answers]
        # The sample itself grows at the expected rate, so keeping most of it must not pass.
        room = {1: 7, 2: 16}[d] * resolution**d
        assert max(found) <= room, f"You chose {max(found)} centres at eps = 1/{resolution}; {room} are always enough."
        return np.reshape(found, (count, -1)).mean(axis=1)

    assert_rate(sizes, ns=resolutions, exponent=d, replicates=replicates, label="number of centres", variable="1/ε")


def whole_terms(answer: object, n: int, m: float) -> int:
    terms = as_number(answer, "the number of terms")
    assert terms >= 1 and terms.is_integer(), (
        f"For n = {n:,} and m = {m:g} the number of terms is {terms:.10g}; it should be a whole number, at least 1."
    )
    return int(terms)


def assert_power_law(student, reference, ns: list[int], m: float) -> None:
    """Require one constant from 0.3 to 3 that explains the number of terms at every n, up to rounding."""
    answers = student.series_terms.map([(n, m) for n in ns])
    terms = np.array([whole_terms(answer, n, m) for answer, n in zip(answers, ns, strict=True)])
    # Read the reference's power of n where its rounding is negligible.
    power = np.log(as_number(reference.series_terms(1e45, m))) / np.log(1e45)
    growth = np.array(ns, dtype=float) ** power
    lowest, highest = max(0.3, *((terms - 1) / growth)), min(3, *((terms + 1) / growth))
    found = ", ".join(f"{count:,} at n = {n:.3g}" for count, n in zip(terms, ns, strict=True))
    assert lowest <= highest * (1 + 1e-5), (
        f"For m = {m:g} your numbers of terms are {found}. No constant from 0.3 to 3 times the optimal power of n "
        "rounds to all of these."
    )


@cache
def rough_density(m: int) -> tuple[np.ndarray, np.ndarray]:
    """A density whose first 64 coefficients fall as slowly as smoothness m allows.

    Returns its values at 1,024 midpoints, and its distribution function at the edges of their cells.
    """
    frequencies = np.arange(1, 65)
    values = 1 + np.cos(np.pi * np.outer(midpoints(1024), frequencies)) @ frequencies ** -(m + 0.5)
    return values, np.append(0, np.cumsum(values)) / values.sum()


def assert_series_rate(student, rng: np.random.Generator, m: int) -> None:
    """Require the student's estimator and number of terms to reach the optimal MISE."""
    values, distribution = rough_density(m)
    grid = midpoints(64)
    truth = np.interp(grid, midpoints(len(values)), values)

    def unrounded_terms(n: int) -> int:
        # A small constant rounds to 1 or 2 terms at every n that can be simulated, so read the rule much farther out.
        return whole_terms(student.series_terms(n * 10**12, m), n * 10**12, m)

    # Rescaling to 7 cosines at n = 16 cancels the constant and keeps the power.
    scale = 7 / unrounded_terms(16)

    def squared_errors(n: int, replicates: int) -> list[float]:
        terms = 1 + round(scale * unrounded_terms(n))  # the constant adds no variance
        assert terms < len(grid), f"Rescaled to 8 terms at n = 16, your rule keeps {terms:,} at n = {n}."
        samples = np.interp(rng.random((replicates, n)), distribution, np.linspace(0, 1, len(distribution)))
        estimates = student.series_density.map([(x, grid, terms) for x in samples])
        return [np.mean((as_array(estimate, grid.shape) - truth) ** 2) for estimate in estimates]

    assert_rate(squared_errors, ns=(16, 80, 512), exponent=-2 * m / (2 * m + 1), replicates=44, label="MISE")
