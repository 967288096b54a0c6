import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from slopegrade import as_array, as_number, as_parts, assert_close
from slopegrade.errors import GraderError

WANT = np.array([1.0, 2.0, 4.0, 8.0])
finite_arrays = arrays(float, array_shapes(min_dims=0, max_dims=3), elements=st.floats(-1e100, 1e100))
anything = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.text(max_size=3)
    | st.complex_numbers()
    | finite_arrays,
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=6,
)


def complaint(actual, expected, **options):
    with pytest.raises(AssertionError) as caught:
        assert_close(actual, expected, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    "actual", [list(WANT), tuple(WANT), pd.Series(WANT), WANT[:, None], WANT.astype(int), WANT + 1e-17j, [1, [2], 4, 8]]
)
def test_any_container_is_as_good_as_an_array(actual):
    assert as_array(actual, (4,)).tolist() == WANT.tolist()
    assert_close(actual, WANT)


@pytest.mark.parametrize("actual", [3, np.float32(3), [3.0], np.array([[3.0]])])
def test_a_single_entry_is_as_good_as_a_number(actual):
    assert as_number(actual) == 3.0


@pytest.mark.parametrize(
    ("actual", "expected", "words"),
    [
        (None, WANT, "`return` missing"),
        ("1 2 4 8", WANT, "the text"),
        (["1", "2", "4", "8"], WANT, "a list of length 4"),
        (1.0, np.ones(4), "the number 1"),
        (1.0, np.ones(1), "the number 1"),
        (np.ones(1), np.ones(4), "shape (1,)"),
        (np.empty(0), WANT, "empty array"),
        (np.empty(0), 1.0, "a single number"),
        (WANT[None, :], WANT, "shape (1, 4)"),
        (WANT + 1j, WANT, "complex"),
        ([1, np.nan, 4, np.inf], WANT, "NaN or infinite in 2 of 4 entries, first at [1]"),
        (np.ones((3, 2)), np.ones((2, 3)), "transposed"),
        ((WANT,), (WANT, WANT), "a tuple of 2 values"),
        ((WANT, (1.0, 3.0)), (WANT, (1.0, 2.0)), "result[1][1] is wrong: got 3, expected 2"),
        ({"a": 1}, {"b": 1}, "keys ['b']"),
        ([1, 2, 4.5, 8], WANT, "1 of 4 entries, most at [2]: got 4.5, expected 4 (off by 0.5"),
        (WANT * 3, WANT, "3 times the expected one"),
        (-WANT, WANT, "sign is flipped"),
        (WANT - 0.25, WANT, "off by -0.25: a constant offset"),
        (WANT[::-1], WANT, "reverse order"),
        (WANT[[1, 0, 2, 3]], WANT, "another order"),
        (WANT.reshape(2, 2).T, WANT.reshape(2, 2), "transposed"),
        (1e300, np.inf, "expected inf"),
        (2e-9, 1e-9, "2 times"),
    ],
)
def test_the_message_says_what_differs(actual, expected, words):
    assert words in complaint(actual, expected)


def test_rounding_near_zero_is_forgiven_on_the_scale_of_the_rest():
    assert_close([1e6, 1e-3], [1e6, 0.0])
    assert "differs" in complaint([1e-6, 1e-9], [1e-6, 0.0])


def test_nan_in_the_expected_value_is_the_graders_fault():
    with pytest.raises(GraderError):
        assert_close(np.nan, np.nan)


def test_parts_may_come_in_any_sequence():
    assert as_parts(np.array([1, 2]), 2) == as_parts([1, 2], 2) == (1, 2)


@given(finite_arrays, st.floats(-9e-6, 9e-6))
def test_a_value_matches_itself_within_the_tolerance(expected, error):
    assert_close((expected * (1 + error)).tolist(), expected)


@given(finite_arrays, st.data())
def test_one_wrong_entry_is_always_found(expected, data):
    actual = expected.copy()
    actual.flat[data.draw(st.integers(0, expected.size - 1))] += 1e-4 * np.abs(expected).max() + 1e-11
    assert "got" in complaint(actual, expected)


@given(finite_arrays, array_shapes(max_dims=3))
def test_nothing_is_broadcast(expected, shape):
    assume(np.prod(shape) != expected.size)
    assert "should be" in complaint(np.zeros(shape), np.zeros_like(expected))


@given(anything)
def test_junk_fails_the_check_and_never_crashes_it(junk):
    for expected in (1.2345, WANT + 0.12345, (WANT + 0.12345, 1.2345), {"key": 1.2345}):
        assert complaint(junk, expected)
