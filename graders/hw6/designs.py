"""Inputs, simulations and comparisons for the checks of homework 6."""

import numpy as np

from slopegrade import as_array, as_number, as_parts, assert_close

# Every 0/1 labelling of four points: the finite class of both ERM rates.
LABELLINGS = np.arange(16)[:, None] >> np.arange(4) & 1


def interval_ends(answer: object) -> tuple[float, float]:
    low, high = as_parts(answer, 2, "the interval")
    return as_number(low, "the lower end"), as_number(high, "the upper end")


def assert_same_interval(answer: object, expected: object) -> None:
    """The accuracy is relative to the half-width, because an end may be near zero or far from it."""
    low, high = interval_ends(expected)
    assert_close(interval_ends(answer), np.array([low, high]), rtol=0, atol=1e-4 * (high - low) / 2, what="(low, high)")


def coverage(answers: list[object], mean: float) -> float:
    """The share of the intervals that contain the mean."""
    return float(np.mean([low <= mean <= high for low, high in map(interval_ends, answers)]))


def planted_errors(
    rng: np.random.Generator, labels: list[int], n: int, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Predictions and true labels such that row j is wrong in exactly counts[j] places."""
    truth = rng.integers(len(labels), size=n)
    wrong = np.array([rng.permutation(n) < count for count in counts])
    guesses = (truth + wrong * rng.integers(1, len(labels), size=wrong.shape)) % len(labels)
    return np.array(labels)[guesses], np.array(labels)[truth]


def chosen_row(answer: object, size: int) -> int:
    index = as_number(as_parts(answer, 2)[0], "the index")
    assert index in range(size), f"The index is {index:g}; it should be a whole number from 0 to {size - 1}."
    return int(index)


def assert_best_row(answer: object, counts: np.ndarray, n: int) -> None:
    """Require any row with the fewest planted errors, and its training error."""
    index, fewest = chosen_row(answer, len(counts)), min(counts)
    assert counts[index] == fewest, (
        f"You chose row {index}, which gets {counts[index]} of {n} labels wrong; the best row gets {fewest} wrong."
    )
    assert_close(as_parts(answer, 2)[1], fewest / n, what="the training error")


def excess_risks(
    erm, rng: np.random.Generator, n: int, replicates: int, masses: np.ndarray, edges: np.ndarray
) -> np.ndarray:
    """The excess risk of `erm` over LABELLINGS, on fresh samples of size n.

    Point i has probability masses[i], and its label is the better one with probability (1 + edges[i])/2. The better
    labels are drawn afresh for each sample, so that no way of breaking ties has an advantage.
    """
    best = rng.integers(2, size=(replicates, 4))
    points = rng.choice(4, size=(replicates, n), p=masses)
    flipped = rng.random((replicates, n)) < (1 - edges[points]) / 2
    labels = np.take_along_axis(best, points, axis=1) ^ flipped
    answers = erm.map([(LABELLINGS[:, sample], y) for sample, y in zip(points, labels, strict=True)])
    chosen = LABELLINGS[[chosen_row(answer, len(LABELLINGS)) for answer in answers]]
    return (chosen != best) @ (masses * edges)


def images(answer: object, n: int, k: int) -> np.ndarray:
    return as_array(answer, (n, k), "the projection")
