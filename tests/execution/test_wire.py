import io
import json
import struct
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from slopegrade.execution.channel import Channel, WireError
from slopegrade.execution.wire import NotPlainError, decode, encode

scalars = st.none() | st.booleans() | st.integers(-(2**200), 2**200) | st.floats() | st.text() | st.complex_numbers()
plain = st.recursive(
    scalars
    | arrays(st.sampled_from([bool, np.int64, float, complex]), array_shapes(min_dims=0, min_side=0))
    | st.lists(st.floats(), min_size=17, max_size=20),
    lambda inner: st.lists(inner, max_size=4) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)
outlines = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["array", "packed", "list", "dict", "complex", "f", "O"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=1), inner, max_size=1),
)


def frame(outline, data=b""):
    text = outline if isinstance(outline, bytes) else json.dumps(outline).encode()
    return struct.pack("<Q", len(text)) + text + data


def decodes_or_refuses(message):
    try:
        assert isinstance(decode(message), list)
    except WireError as error:
        assert str(error)


@given(plain)
def test_plain_data_arrives_unchanged(value):
    assert repr(decode(encode([value]))) == repr([value])


@given(st.binary(max_size=200))
def test_random_bytes_never_crash_the_decoder(message):
    decodes_or_refuses(message)


@given(outlines, st.binary(max_size=32))
def test_random_outlines_never_crash_the_decoder(outline, data):
    decodes_or_refuses(frame(["list", outline], data))


@given(plain, st.data())
def test_a_damaged_message_never_crashes_the_decoder(value, data):
    message = bytearray(encode([value]))
    message[data.draw(st.integers(0, len(message) - 1))] = data.draw(st.integers(0, 255))
    decodes_or_refuses(bytes(message))


@given(plain, st.data())
def test_a_truncated_message_is_refused(value, data):
    message = encode([value])
    with pytest.raises(WireError):
        decode(message[: data.draw(st.integers(0, len(message) - 1))])


@pytest.mark.parametrize(
    "message",
    [
        frame(["list", ["array", "f", [10**12]]]),
        frame(["list", ["array", "f", [10**12, 0]]]),
        frame(["list", ["array", "f", [-1]]], bytes(8)),
        frame(["list", ["array", "O", [1]]], bytes(8)),
        frame(["list", ["dict", ["list"], 1]]),
        frame(["list", 10**400]),
        frame(["list"], b"left over"),
        frame(b'["list",' * 100 + b"1" + b"]" * 100),
        frame(b"[" * 100_000),
        frame(b'["list"' + b",1" * 2**22 + b"]"),
    ],
    ids=range(10),
)
def test_hostile_messages_are_refused(message):
    with pytest.raises(WireError):
        decode(message)


@pytest.mark.parametrize(
    ("value", "arrives"),
    [
        (pd.Series([1.0, 2.0]), [1.0, 2.0]),
        (pd.DataFrame({"a": [1, 2]}), [[1], [2]]),
        (np.array([1, 2], dtype=object), [1, 2]),
        (np.array([1, 2], dtype=np.uint8), [1, 2]),
        (np.ma.array([1.0, 2.0]), [1.0, 2.0]),
        (scipy.sparse.eye_array(2), [[1, 0], [0, 1]]),
        (Fraction(1, 4), 0.25),
        ({np.int64(8), 1}, [1, 8]),
        (range(3), [0, 1, 2]),
        (np.longdouble(0.5), 0.5),
    ],
)
def test_other_containers_arrive_as_their_numbers(value, arrives):
    assert np.asarray(decode(encode([value]))[0]).tolist() == arrives


def test_what_is_not_plain_or_too_large_is_not_sent():
    cycle = []
    cycle.append(cycle)
    for value in (object(), len, iter([1]), cycle, np.zeros(1000), range(10**12)):
        with pytest.raises(NotPlainError):
            encode([value], limit=1000)


def test_a_channel_refuses_a_length_before_reading_it():
    with pytest.raises(WireError):
        Channel(io.BytesIO(struct.pack("<Q", 2**60)), io.BytesIO()).receive(limit=100)
