"""Small numerical summaries of answers and arguments, which can be stored and compared with a tolerance."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from functools import partial
from types import FunctionType

import numpy as np

from slopegrade.checks.forms import Array, numbers

_SAMPLES = 96
_LANDMARKS = 12
_MAX_DEPTH = 8
# Inputs made on another processor or BLAS differ by rounding, some 1e-15. Different inputs differ by far more.
_ROUNDING = 1e-10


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


@dataclass(frozen=True)
class Fingerprint:
    """What tells one call from another on any machine: an exact outline, and numbers that may differ by rounding."""

    outline: str
    values: Array
    slack: Array  # how far each value may move


def fingerprint(arguments: object) -> Fingerprint:
    values: list[Array] = [np.empty(0)]
    slack: list[Array] = [np.empty(0)]

    def outline(value: object, depth: int) -> str:
        if depth > _MAX_DEPTH:
            return "…"
        if value is None or isinstance(value, str | bytes | range | int | np.integer | np.bool_):
            return str(value)
        if isinstance(value, list | tuple):
            return f"[{','.join(outline(item, depth + 1) for item in value)}]"
        if (isinstance(value, float) or hasattr(value, "__array__")) and (array := numbers(value)) is not None:
            finite = np.where(np.isfinite(array), array, 0.0).ravel()
            values.append(_landmarks(finite))
            slack.append(_ROUNDING * (np.abs(values[-1]) + 0.01 * np.abs(finite).max(initial=0.0)))
            odd = np.flatnonzero(~np.isfinite(array))[:_LANDMARKS]  # NaN and infinity must match exactly
            return f"{array.shape}{odd.tolist()}{array.ravel()[odd].tolist()}"
        if (parts := _parts(value)) is not None:
            return outline(parts, depth)
        return getattr(value, "__name__", None) or getattr(value, "label", type(value).__name__)

    return Fingerprint(outline(arguments, 0), np.concatenate(values), np.concatenate(slack))


def _landmarks(flat: Array) -> Array:
    if flat.size <= _LANDMARKS:
        return flat
    weights = np.linspace(1, 2, flat.size) / flat.size
    return np.append(flat[np.linspace(0, flat.size - 1, _LANDMARKS).astype(int)], [flat, np.abs(flat)] @ weights)


def _parts(value: object) -> list[object] | None:
    """What a compound argument is made of. Bytecode is left out, because it differs between versions of Python."""
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, complex | np.ndarray):
        array = np.asarray(value)
        return [array.real, array.imag] if array.dtype.kind == "c" else [array.tolist()]
    if isinstance(value, np.random.Generator):
        return [value.bit_generator.state]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, FunctionType):
        code = value.__code__
        name = code.co_firstlineno if code.co_name == "<lambda>" else code.co_name
        return [name, value.__defaults__, [cell.cell_contents for cell in value.__closure__ or ()]]
    if is_dataclass(value) and not isinstance(value, type):
        return [type(value).__name__, *(getattr(value, each.name) for each in fields(value))]
    return None
