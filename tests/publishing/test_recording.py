"""Telling calls apart in a recording."""

from dataclasses import make_dataclass
from functools import partial

import numpy as np
import pytest

from slopegrade.course import Course
from slopegrade.errors import GraderError
from slopegrade.grading.recording import RecordedOracle, Recorder
from tests.support import write

X = np.random.default_rng(0).normal(size=500)
Box = make_dataclass("Box", ["width"])


def changed(index, value):
    return np.where(np.arange(X.size) == index, value, X)


def scaler(factor):
    return lambda u: factor * u


@pytest.fixture
def hw2(course_root):
    write(course_root / "reference/hw2.py", "import random\nnorm = lambda *_: 7\ndraw = random.random")
    return Course.load(course_root).assignment("hw2")


def recorded(assignment, *arguments):
    recorder = Recorder(assignment)
    recorder.answer("norm", (arguments, {}))
    assignment.recording.write_bytes(recorder.to_bytes(assignment))
    return RecordedOracle(assignment)


def test_rounding_does_not_make_another_call(hw2):
    noise = 1e-14 * np.random.default_rng(1).normal(size=X.size)
    assert recorded(hw2, changed(0, 0.0), 0.3).answer("norm", ((changed(0, 0.0) + noise, 0.1 + 0.2), {})) == 7


@pytest.mark.parametrize(
    ("known", "other"),
    [
        ((X,), (changed(7, -X[7]),)),
        ((changed(7, np.nan),), (changed(7, np.inf),)),
        ((X + 1e9, 1e-6), (X + 1e9, 1.01e-6)),
        ((X, 3), (X, 4)),
        ((np.random.default_rng(1),), (np.random.default_rng(2),)),
        ((scaler(1.0),), (scaler(2.0),)),
        ((partial(max, 1),), (partial(max, 2),)),
        ((np.sin,), (np.cos,)),
        ((Box(1.0),), (Box(2.0),)),
        ((np.array(["a"]), 1j), (np.array(["b"]), 1j)),
    ],
)
def test_a_call_that_was_not_recorded_is_a_grader_error(hw2, known, other):
    oracle = recorded(hw2, *known)
    assert oracle.answer("norm", (known, {})) == 7
    with pytest.raises(GraderError, match="stale"):
        oracle.answer("norm", (other, {}))


def test_a_reference_that_answers_at_random_cannot_be_recorded(hw2):
    recorder = Recorder(hw2)
    recorder.answer("draw", ((), {}))
    with pytest.raises(GraderError, match="differ in their answers"):
        recorder.answer("draw", ((), {}))
