"""The format in which values leave the kernel: plain, bounded data that is safe to decode.

A message is a JSON outline followed by the raw bytes of its arrays, in the order in which the outline names them.
Scalars stand for themselves in the outline; anything else is a list that starts with a tag.
"""

import json
import math
import numbers
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from slopegrade.execution.channel import LENGTH, WireError

MAX_DEPTH = 32
MAX_OUTLINE_BYTES = 4 * 2**20  # decoded, an outline takes up to 25 times its size
MAX_DIMENSIONS = 16

_DTYPES = {"b": np.dtype("?"), "i": np.dtype("<i8"), "f": np.dtype("<f8"), "c": np.dtype("<c16")}


class NotPlainError(Exception):
    """A value cannot be sent. The message says what it is, as in "a generator"."""


class Encoder:
    """Collects values into one message, copying each at once, since a function may reuse its output array."""

    def __init__(self, limit: int, already_sent: int = 0) -> None:
        self.limit = limit
        self.size = already_sent
        self.items = 0
        self._outlines: list[object] = []
        self._blocks: list[bytes] = []

    def add(self, value: object) -> None:
        self._outlines.append(self._outline(value, 1))

    def message(self) -> bytes:
        """The values so far, as a list."""
        outline = json.dumps(["list", *self._outlines], separators=(",", ":")).encode()
        if len(outline) > MAX_OUTLINE_BYTES:
            raise NotPlainError("too many separate items")
        return b"".join([LENGTH.pack(len(outline)), outline, *self._blocks])

    def _outline(self, value: Any, depth: int) -> object:
        self.items += 1
        if depth > MAX_DEPTH or self.items > MAX_OUTLINE_BYTES // 2:
            raise NotPlainError("too deeply nested data" if depth > MAX_DEPTH else "too many separate items")
        if isinstance(value, np.generic):
            value = float(value) if isinstance(value, np.floating) else value.item()
        if value is None or isinstance(value, bool | float | str):
            return value
        if isinstance(value, int):
            return int(value) if abs(value) < 2**1023 else math.inf if value > 0 else -math.inf
        if isinstance(value, complex):
            return ["complex", value.real, value.imag]
        if isinstance(value, list | tuple | range):
            tag = "tuple" if isinstance(value, tuple) else "list"
            self._require_room(8 * len(value))
            if len(value) > 16 and (packed := _packed(value)) is not None:
                return ["packed", tag, self._array(packed, depth)]
            return [tag, *(self._outline(item, depth + 1) for item in value)]
        if isinstance(value, set | frozenset) and all(isinstance(item, numbers.Integral) for item in value):
            return self._outline(sorted(value), depth)  # a subset of indices
        if isinstance(value, Mapping):
            return ["dict", *(self._outline(item, depth + 1) for pair in value.items() for item in pair)]
        if isinstance(value, np.ma.MaskedArray):
            return self._array(np.ma.filled(value.astype(float), np.nan), depth)
        if hasattr(value, "__array__") and not isinstance(value, type):
            return self._array(np.asarray(value), depth)
        if hasattr(value, "toarray"):  # a sparse matrix
            return self._array(value.toarray(), depth)
        if isinstance(value, numbers.Number):
            return float(value)  # type: ignore[arg-type]
        raise NotPlainError("a function" if callable(value) else f"an object of type {type(value).__name__}")

    def _array(self, array: np.ndarray, depth: int) -> object:
        self._require_room(array.size * (1 if array.dtype.kind == "b" else 8))
        kind = "i" if array.dtype.kind == "u" and array.max(initial=0) < 2**63 else array.dtype.kind.replace("u", "f")
        if kind not in _DTYPES or array.ndim > MAX_DIMENSIONS:
            return self._outline(array.tolist(), depth + 1)
        self._blocks.append(array.astype(_DTYPES[kind], copy=False).tobytes())
        self.size += len(self._blocks[-1])
        return ["array", kind, array.shape]

    def _require_room(self, size: int) -> None:
        if self.size + size > self.limit:
            raise NotPlainError(f"more than the limit of {self.limit / 2**20:g} MB of data")


def _packed(items: Any) -> np.ndarray | None:
    """A long list of numbers of one type, as an array, so that a loop's answer travels as cheaply as NumPy's."""
    kinds = set(map(type, items))
    if kinds <= {float, np.float64, int, np.int64} or kinds <= {bool, np.bool_}:
        array = np.array(items)
        return array if array.dtype.kind in "bif" else None
    return None


def encode(values: list[Any], limit: int = 2**40) -> bytes:
    encoder = Encoder(limit)
    for value in values:
        encoder.add(value)
    return encoder.message()


def decode(message: bytes) -> list[Any]:
    """The values in a message. Raises nothing but WireError, and uses memory in proportion to the message."""
    try:
        (length,) = LENGTH.unpack_from(message)
        if length > min(MAX_OUTLINE_BYTES, len(message) - LENGTH.size):
            raise WireError("the outline is too long")
        decoder = _Decoder(message, LENGTH.size + length)
        values = decoder.value(json.loads(message[LENGTH.size : decoder.offset].decode("ascii")), 0)
    except (ValueError, TypeError, OverflowError, RecursionError, struct.error) as error:
        raise WireError(f"malformed message ({type(error).__name__})") from None
    if not isinstance(values, list) or decoder.offset != len(message):
        raise WireError("the outline does not match the data")
    return values


class _Decoder:
    def __init__(self, message: bytes, offset: int) -> None:
        self.message = message
        self.offset = offset

    def value(self, outline: Any, depth: int) -> Any:
        if isinstance(outline, int) and abs(outline) >= 2**1023:
            raise WireError("an integer is too large")
        if not isinstance(outline, list | dict):
            return outline
        if depth > MAX_DEPTH:
            raise WireError("the data is nested too deeply")
        match outline:
            case ["array", str(kind), list(shape)]:
                return self._array(kind, shape)
            case ["packed", "list" | "tuple" as tag, ["array", str(kind), [length]]]:
                items = self._array(kind, [length]).tolist()
                return items if tag == "list" else tuple(items)
            case ["list", *items]:
                return [self.value(item, depth + 1) for item in items]
            case ["tuple", *items]:
                return tuple(self.value(item, depth + 1) for item in items)
            case ["dict", *items]:
                decoded = [self.value(item, depth + 1) for item in items]
                return dict(zip(decoded[::2], decoded[1::2], strict=True))
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
        raise WireError("an item has an unknown form")

    def _array(self, kind: str, shape: list[Any]) -> np.ndarray:
        if kind not in _DTYPES or len(shape) > MAX_DIMENSIONS or not all(type(n) is int and n >= 0 for n in shape):
            raise WireError("an array has a wrong type or shape")
        # An empty array costs no bytes, but looping over one of shape (10**12, 0) would cost for ever.
        if math.prod(max(n, 1) for n in shape) > max(len(self.message), 10**6):
            raise WireError("an array is larger than its data")
        array = np.frombuffer(self.message, "u1" if kind == "b" else _DTYPES[kind], math.prod(shape), self.offset)
        self.offset += array.nbytes
        return array.astype(_DTYPES[kind]).reshape(shape)
