"""`assert_close`: type, shape, finiteness, then values, with a message that describes the difference."""

from collections.abc import Iterator

import numpy as np

from slopegrade.checks.forms import (
    Array,
    WrongValueError,
    as_parts,
    described,
    failure,
    numbers,
    position,
    preview,
    require_finite,
    shaped,
)
from slopegrade.errors import GraderError


def assert_close(
    actual: object, expected: object, rtol: float = 1e-5, atol: float | None = None, what: str = "the result"
) -> None:
    """Require `|actual - expected| <= atol + rtol * |expected|` in every entry, without broadcasting.

    `atol` defaults to 1e-7 of the largest expected entry, and at least 1e-12, so that rounding near zero is forgiven
    on any scale. An expected infinity must be met exactly.
    """
    __tracebackhide__ = True
    try:
        for name, got, want in aligned(actual, expected, what):
            _compare(got, want, rtol, atol, name)
    except WrongValueError as error:
        error.value = actual
        raise


def aligned(actual: object, expected: object, what: str) -> Iterator[tuple[str, Array, Array]]:
    """Each numeric piece of `expected` with its counterpart. Fails where type, shape or finiteness differ."""
    if isinstance(expected, dict):
        if not isinstance(actual, dict) or actual.keys() != expected.keys():
            found = f"has the keys {preview(list(actual))}" if isinstance(actual, dict) else f"is {described(actual)}"
            raise failure(f"{what} should be a dict with the keys {list(expected)}, but {found}.")
        for key in expected:
            yield from aligned(actual[key], expected[key], f"{what}[{key!r}]")
    elif expected is None or isinstance(expected, str):
        if not (isinstance(actual, str | None) and actual == expected):
            raise failure(f"{what} should be {expected!r}, but is {described(actual)}.")
    elif not isinstance(expected, tuple) and (want := numbers(expected)) is not None:
        if np.isnan(want).any():
            raise GraderError(f"The expected value of {what} holds NaN.")
        got = shaped(actual, want.shape, what)
        require_finite(got, np.isfinite(got) | (got == want), what)
        yield what, got, want
    elif isinstance(expected, tuple | list):
        for index, part in enumerate(as_parts(actual, len(expected), what)):
            yield from aligned(part, expected[index], f"{what}[{index}]")
    else:
        raise GraderError(f"The expected value of {what} is {described(expected)}, which cannot be compared.")


def _compare(got: Array, want: Array, rtol: float, atol: float | None, what: str) -> None:
    size = np.where(np.isfinite(want), np.abs(want), 0.0)
    if atol is None:
        atol = max(1e-7 * size.max(initial=0.0), 1e-12)
    allowed = atol + rtol * size
    with np.errstate(all="ignore"):
        gap = np.where(got == want, 0.0, np.abs(got - want))
        wrong = gap > allowed
        if not wrong.any():
            return
        pattern = _pattern(got, want, allowed)
    worst = np.unravel_index(np.argmax(np.where(wrong, gap, -1.0)), gap.shape)
    values = f"got {got[worst]:.8g}, expected {want[worst]:.8g} (off by {gap[worst]:.3g}, allowed {allowed[worst]:.2g})"
    if want.ndim == 0:
        lines = [f"{what} is wrong: {values}."]
    else:
        lines = [
            f"{what} differs in {np.count_nonzero(wrong):,} of {want.size:,} entries, most at "
            f"{position(tuple(map(int, worst)))}: {values}.",
            f"Got:      {preview(got)}",
            f"Expected: {preview(want)}",
        ]
    raise failure("\n".join([*lines, pattern] if pattern else lines))


def _pattern(got: Array, want: Array, allowed: Array) -> str:
    """A simple relation between the two, if there is one."""

    def repaired_by(candidate: Array) -> bool:
        return bool((np.abs(candidate - want) <= allowed).all())

    if repaired_by(-got):
        return "The sign is flipped."
    if want.ndim == 2 and want.shape[0] == want.shape[1] and repaired_by(got.T):
        return "The matrix is transposed."
    if want.ndim and repaired_by(got[::-1]):
        return "The entries are in reverse order."
    factor = float(np.sum(got * want) / np.sum(want * want))
    if want.size == 1:
        return f"It is {factor:.6g} times the expected value." if np.isfinite(factor) and factor else ""
    if np.count_nonzero(np.abs(want) > allowed) > 1 and repaired_by(got / factor):
        return f"Every entry is {factor:.6g} times the expected one: a constant factor is wrong."
    offset = float(np.mean(got - want))
    if repaired_by(got - offset):
        return f"Every entry is off by {offset:+.6g}: a constant offset."
    if want.ndim == 1 and repaired_by(np.sort(got)[np.argsort(np.argsort(want))]):
        return "The values are right, but in another order."
    if np.ptp(got) == 0:
        return f"Every entry is {got.flat[0]:.6g}."
    return ""
