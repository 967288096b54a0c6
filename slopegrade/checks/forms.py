"""Turning what a student returned into the form that a check expects, or saying why it is not that."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from slopegrade.text import shortened

Array = NDArray[np.float64]
Shape = Sequence[int | None]


class WrongValueError(AssertionError):
    value: object = None  # what was compared, by which the feedback finds the call that returned it


def as_array(value: object, shape: Shape | int, what: str = "the result") -> Array:
    """The value as a finite float array of this shape, in which None stands for any length."""
    array = shaped(value, (shape,) if isinstance(shape, int) else tuple(shape), what)
    require_finite(array, np.isfinite(array), what)
    return array


def as_number(value: object, what: str = "the result") -> float:
    return float(as_array(value, (), what))


def as_parts(value: object, count: int, what: str = "the result") -> tuple[object, ...]:
    """The value as a tuple of `count` things."""
    parts = list(value) if isinstance(value, np.ndarray) and value.ndim > 0 else value
    if isinstance(parts, tuple | list) and len(parts) == count:
        return tuple(parts)
    raise failure(f"{what} should be a tuple of {count} values, but is {described(value)}.")


def shaped(value: object, shape: tuple[int | None, ...], what: str) -> Array:
    array = numbers(value)
    if array is None:
        advice = " Is a `return` missing?" if value is None else ""
        raise failure(f"{what} should be {_shape_in_words(shape)}, but is {described(value)}.{advice}")
    if shape == () and array.size == 1:
        return array.reshape(())
    if len(shape) == 1 and array.shape[1:] == (1,):
        array = array[:, 0]
    if array.ndim == len(shape) and all(want in (None, have) for have, want in zip(array.shape, shape, strict=True)):
        return array
    advice = " Is it transposed?" if array.ndim == 2 and array.shape[::-1] == shape else ""
    raise failure(f"{what} should be {_shape_in_words(shape)}, but is {described(value)}.{advice}")


def require_finite(array: Array, acceptable: NDArray[np.bool_], what: str) -> None:
    if acceptable.all():
        return
    if array.ndim == 0:
        raise failure(f"{what} is {array}, not a finite number. Look for a division by zero or the log of zero.")
    first = tuple(map(int, np.argwhere(~acceptable)[0]))
    raise failure(
        f"{what} is NaN or infinite in {np.count_nonzero(~acceptable):,} of {array.size:,} entries, first at "
        f"{position(first)} ({array[first]}). Look for a division by zero or the log of zero."
    )


def numbers(value: object) -> Array | None:
    """The value as a float array, or None if it is not real numbers in a rectangle."""
    try:
        array = np.asarray(value)
    except ValueError:
        # Length-one arrays count as numbers, so they may be mixed with numbers.
        items = [numbers(item) for item in value] if isinstance(value, list | tuple) else [None]
        singles = [item.item() for item in items if item is not None and item.size == 1]
        return np.array(singles) if len(singles) == len(items) else None
    if array.dtype.kind == "c" and np.abs(array.imag).max(initial=0) <= 1e-9 * np.abs(array.real).max(initial=0):
        array = array.real  # as np.linalg.eigvals gives for a symmetric matrix
    return array.astype(float) if array.dtype.kind in "biuf" else None


def failure(message: str) -> WrongValueError:
    return WrongValueError(message[0].upper() + message[1:] if message.startswith("the ") else message)


def position(index: tuple[int, ...]) -> str:
    return "[" + ", ".join(map(str, index)) + "]"


def described(value: object) -> str:
    """What kind of thing a value is, in words."""
    if value is None:
        return "None"
    if isinstance(value, str):
        return f"the text {shortened(value, 40)!r}"
    if isinstance(value, complex) or (isinstance(value, np.ndarray) and value.dtype.kind == "c"):
        return "complex"
    if isinstance(value, int | float | np.number | np.bool_):
        return f"the number {preview(value)}"
    if isinstance(value, np.ndarray):
        return f"an {'empty ' if value.size == 0 else ''}array of shape {value.shape}"
    if isinstance(value, list | tuple | dict):
        return f"a {type(value).__name__} of length {len(value)}"
    return f"a {type(value).__name__}"


def preview(value: object, depth: int = 2) -> str:
    """A value on one short line."""
    if isinstance(value, np.ndarray):
        if value.ndim == 0:
            return preview(value.item())
        if value.size <= 8 and value.ndim <= 2:
            return preview(value.tolist())
        start = f": [{', '.join(map(preview, value[:3].tolist()))}, …]" if value.ndim == 1 else ""
        return f"<array {value.shape}{start}>"
    if isinstance(value, list | tuple):
        items = [preview(item, depth - 1) for item in value[:8]] if depth else []
        inside = ", ".join(items + ["…"] * (len(value) > len(items)))
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if isinstance(value, float | np.floating):
        return f"{value:.6g}"
    if isinstance(value, np.generic):
        return preview(value.item())
    if isinstance(value, np.random.Generator):
        return "<Generator>"
    if callable(value):
        return getattr(value, "label", "<function>")
    return shortened(repr(value), 60)


def _shape_in_words(shape: tuple[int | None, ...]) -> str:
    return f"an array of shape {shape}".replace("None", "any") if shape else "a single number"
