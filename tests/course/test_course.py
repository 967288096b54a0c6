"""The eight homeworks and the examples, through the real command."""

import json

import pytest

from slopegrade.course import Course
from slopegrade.grading.grader import Grader
from slopegrade.grading.job import Job
from slopegrade.verifying.submissions import submission_of
from tests.support import ROOT, run_cli

COURSE = Course.load(ROOT)


@pytest.fixture(scope="module")
def course_grader():
    with Grader(COURSE) as grader:
        yield grader


def with_changed_answers(name, function, change):
    """The reference, with each number that one function returns replaced by `change` of it."""
    wrapper = f"""
import numpy
def _changed(answer):
    if isinstance(answer, tuple):
        return tuple(map(_changed, answer))
    value = numpy.asarray(answer, dtype=float)
    return {change}
{function} = lambda *arguments, _right={function}: _changed(_right(*arguments))
"""
    return Job(submission_of("work", COURSE.assignment(name).reference.read_text("utf-8"), wrapper), name)


@pytest.mark.parametrize("name", COURSE.assignments)
def test_the_homework_verifies(name):
    run = run_cli("verify", name, "--seeds", 2, "--seed", 1)
    assert run.returncode == 0, run.stdout
    assert "2 solutions at 100 points" in run.stdout
    assert int(run.stdout.partition("points (")[2].split()[0]) >= 50  # hidden


@pytest.mark.parametrize("name", COURSE.assignments)
def test_absurd_answers_cost_their_own_checks_and_never_break_the_grader(course_grader, name):
    for function in course_grader.catalogue.starter(name).functions:
        for change in ("0 * value", "-1 - value", "1e300 * (1 + value**2)"):
            result = course_grader.grade(with_changed_answers(name, function, change))
            assert result.status == "graded", (function, change, result.fault)
            assert any(check.outcome == "failed" for check in result.checks if function in check.functions)


def test_the_correct_example_gets_full_marks(tmp_path):
    run = run_cli(ROOT / "examples/hw4_correct.ipynb", "--json", tmp_path / "result.json")
    result = json.loads((tmp_path / "result.json").read_text("utf-8"))
    assert (run.returncode, result["score"], result["notes"]) == (0, 100, [])
    assert result["written"][0]["answer"]


@pytest.mark.parametrize(
    ("function", "redefinition", "words"),
    [
        ("derivative_kde", "lambda x, xq, h, k, f=derivative_kde: f(x, xq, h, k) * h", "This matches"),
        ("derivative_kde", "lambda x, xq, h, k, f=derivative_kde: -f(x, xq, h, k)", "sign is flipped"),
        ("derivative_bandwidth", "lambda n, beta: 0.7 * n ** (-1 / (2 * beta + 3))", "should scale as"),
    ],
)
def test_a_slip_in_hw4_loses_only_the_checks_of_its_function(course_grader, function, redefinition, words):
    reference = COURSE.assignment("hw4").reference.read_text("utf-8")
    result = course_grader.grade(Job(submission_of("work", reference, f"{function} = {redefinition}")))
    assert [check.outcome != "passed" for check in result.checks] == [
        function in each.functions for each in result.checks
    ]
    assert any(words in check.message + check.diagnosis for check in result.checks)


def test_a_correct_kernel_and_estimator_pass_together_whatever_shapes_they_use(course_grader):
    pieces = """
flat_only = lambda u, beta, K=derivative_kernel: list(np.vectorize(lambda v: K(np.array([v]), beta)[0])(u))
derivative_kernel, derivative_bandwidth = flat_only, lambda n, beta: 0.3 * n ** (-1 / (2 * beta + 1))
def derivative_kde(x, xq, h, kernel):
    return [kernel((x[abs(x - q) <= h, None] - q) / h).sum() / (len(x) * h**2) for q in xq]
"""
    work = submission_of("work", COURSE.assignment("hw4").reference.read_text("utf-8"), pieces)
    assert course_grader.grade(Job(work, questions=("5",))).exit_code == 0
