"""Small numerical summaries of answers and arguments, which can be stored and compared with a tolerance."""

from collections.abc import Iterator
from functools import partial
from types import FunctionType

import numpy as np

from slopegrade.checks.forms import Array, numbers

_SAMPLES = 96


def sketch(answer: object) -> Array | None:
    """An answer's size, then evenly spaced entries and its mean size, whatever holds it. None if it is not numbers."""
    pieces = list(_pieces(answer))
    if any(piece is None for piece in pieces):
        return None
    flat = np.concatenate([np.empty(0), *(piece for piece in pieces if piece is not None)])
    return np.concatenate([[flat.size], _sampled(flat)])


def _pieces(value: object) -> Iterator[Array | None]:
    if (array := numbers(value)) is not None:
        yield array.ravel()
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _pieces(item)
    elif isinstance(value, dict):
        for key in sorted(value, key=str):
            yield from _pieces(value[key])
    else:
        yield None


def _sampled(flat: Array) -> Array:
    if flat.size <= _SAMPLES:
        return flat
    with np.errstate(all="ignore"):
        weighted = np.average(np.abs(flat), weights=np.linspace(1, 2, flat.size))  # sees every entry, and their order
    return np.append(flat[np.linspace(0, flat.size - 1, _SAMPLES).astype(int)], weighted)


def fingerprint(arguments: object) -> tuple[str, Array]:
    """What tells one call from another on any machine: an exact outline, and numbers that may differ by rounding."""
    values: list[Array] = [np.empty(0)]

    def outline(value: object, depth: int) -> str:
        if depth > 8:
            return "…"
        if isinstance(value, np.ndarray | float | np.floating) and (array := numbers(value)) is not None:
            values.append(_sampled(array.ravel()))
            return str(array.shape)
        if isinstance(value, list | tuple):
            return f"[{','.join(outline(item, depth + 1) for item in value)}]"
        if isinstance(value, dict):
            return outline(list(value.items()), depth)
        if isinstance(value, np.random.Generator):
            return outline(value.bit_generator.state, depth)
        if isinstance(value, partial):
            return outline([value.func, value.args, value.keywords], depth)
        if isinstance(value, FunctionType):
            enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
            code = value.__code__
            return outline([code.co_name, code.co_firstlineno, code.co_names, value.__defaults__, enclosed], depth)
        if value is None or isinstance(value, str | int | np.integer | np.bool_):
            return str(value)
        return getattr(value, "__name__", None) or getattr(value, "label", type(value).__name__)

    return outline(arguments, 0), np.concatenate(values)
