"""What an author can write, and what happens when they get it wrong."""

import subprocess
import sys
from textwrap import dedent

import pytest

from slopegrade.course import Course
from slopegrade.execution.launcher import default_launcher
from slopegrade.grading.grader import Grader
from slopegrade.grading.job import Job
from slopegrade.notebook.submission import Submission
from tests.support import CORRECT, IMPORTS, MEAN, ROOT, SCALE, notebook, write

HEADER = "import numpy as np\nimport pytest\nfrom slopegrade import *\n\n"


@pytest.fixture(scope="module")
def launcher():
    shared = default_launcher()
    yield shared
    shared.close()


@pytest.fixture
def grade_with(course_root, launcher):
    """Grade cells against one check of 4 points, given by its body, or against a whole file of checks."""

    def grade(body, *cells, markers="", whole=False):
        indented = dedent(body).strip().replace("\n", "\n    ")
        check = f"{markers}\n@pytest.mark.points(4)\ndef test_it(student, reference, rng, part):\n    {indented}\n"
        write(course_root / "graders/hw1/test_public.py", HEADER + (dedent(body) if whole else check))
        job = Job(Submission("a.ipynb", notebook(*(cells or CORRECT))), "hw1", public=True)
        return Grader(Course.load(course_root), launcher=launcher).grade(job)

    return grade


def test_functions_travel_as_arguments(grade_with):
    body = """
        assert student.apply(student.sample_mean, [1, 3]) == 2
        assert_close(student.apply(student.rescale.bind(..., 2), [1, 3]), reference.rescale.bind(..., 2)([1, 3]))
        assert student.apply(lambda x: student.sample_mean(x) + 1, [1, 3]) == 3
        assert student.apply(lambda generator: generator.random(), rng) == rng.random()
    """
    check = grade_with(body, *CORRECT, "def apply(f, x):\n    return f(x)").checks[0]
    assert (check.outcome, sorted(check.functions)) == ("passed", ["apply", "rescale", "sample_mean"]), check.message


def test_each_call_of_a_batch_gets_its_own_copies(grade_with):
    body = "x = np.ones(2)\nassert_close(student.rescale.map([(x, 2), (x, 3)]), [[2, 2], [3, 3]])\nassert x[0] == 1"
    in_place = "out = np.zeros(2)\ndef rescale(x, factor):\n    x *= factor\n    out[:] = x\n    return out"
    assert grade_with(body, IMPORTS, in_place).score == 4


@pytest.mark.parametrize(
    ("cell", "score", "words"), [("answer = 0.5", 4, ""), ("answer = 2", 0, "got 2"), ("", 0, "does not define answer")]
)
def test_a_check_can_read_a_variable(grade_with, cell, score, words):
    result = grade_with('assert_close(student["answer"], 0.5)', MEAN, cell)
    assert (result.score, result.checks[0].functions) == (score, ["answer"])
    assert words in result.checks[0].message


def test_partial_credit(grade_with):
    body = """
        with part(1):
            assert_close(student.sample_mean([1, 3]), 2)
        with part(3):
            assert_close(student.rescale([1], 2), [2])
    """
    result = grade_with(body, IMPORTS, SCALE)
    assert (result.score, result.checks[0].outcome) == (3, "failed")
    assert "sample_mean" in result.checks[0].message


def test_a_malformed_answer_that_crashes_a_careless_check_is_the_students(grade_with):
    result = grade_with("assert student.sample_mean([1, 3]) - 2 == 0", "def sample_mean(x):\n    pass")
    assert (result.status, result.score) == ("graded", 0)
    assert "should return a number, but returned None" in result.checks[0].message


@pytest.mark.parametrize(
    ("body", "markers"),
    [
        ("student.sample_mean([1])\n1 / 0", ""),
        ("student.sample_mean([1])\nwith part(1):\n    undefined", ""),
        ("assert False", ""),
        ("student.sample_mean([1])\nraise KeyboardInterrupt", ""),
        ("student.sample_mean([1])\nraise SystemExit(0)", ""),
        ("student.sample_mean([1])\npytest.exit('stop', returncode=0)", ""),
        ("student.sample_mean([1])\npytest.skip()", ""),
        ("pass", "@pytest.mark.skip"),
        ("assert student.sample_mean([1]) == 2", "@pytest.mark.xfail"),
        ("pass", "@pytest.mark.needs('test_absent')"),
        ("pass", "@pytest.mark.question(9)"),
        ("pass", "@pytest.mark.pionts(1)"),
        ("pass", "@pytest.mark.usefixtures('absent')"),
        ("assert_close(student.sample_mean([1]), reference.sample_mean(None))", ""),
        ("student.rescale(reference.sample_mean, 1)", ""),
        ("from reference import hw1\nstudent.rescale(lambda: hw1.rescale, 1)", ""),
        ("student.rescale(lambda: assert_close, 1)", ""),
        ("syntax error", ""),
    ],
)
def test_a_broken_check_withholds_the_grade(grade_with, body, markers):
    result = grade_with(body, markers=markers)
    assert (result.status, result.score, result.exit_code) == ("grader_error", None, 3)
    assert result.fault
    assert result.for_student().fault == ""
    assert {check.message for check in result.for_student().checks} <= {""}


@pytest.mark.parametrize(
    "checks",
    [
        "",
        "def test_without_points(student): pass",
        "@pytest.mark.points(1)\nasync def test_never_runs(student): pass",
        "pytest.skip(allow_module_level=True)",
        "@pytest.mark.points(1)\ndef test_it(student, subtests):\n    with subtests.test():\n        assert False",
        "@pytest.fixture\ndef f():\n    yield\n    1 / 0\n@pytest.mark.points(1)\ndef test_it(f): pass",
    ],
)
def test_a_broken_file_of_checks_withholds_the_grade(grade_with, checks):
    assert grade_with(checks, whole=True).status == "grader_error"


def test_an_assertion_in_the_reference_is_not_the_students_failure(grade_with, course_root):
    write(course_root / "reference/hw1.py", "def sample_mean(x):\n    assert False")
    assert grade_with("assert_close(student.sample_mean([1]), reference.sample_mean([1]))").status == "grader_error"


def test_a_mistake_can_match_up_to_a_constant(grade_with, course_root):
    mistakes = (
        "from slopegrade import mistake\n@mistake('rescale', 'a square', any_constant=True)\ndef m(x, f): return x**2"
    )
    write(course_root / "graders/hw1/mistakes.py", mistakes)
    body = "assert_close(student.rescale.map([(2.0, 1), (3.0, 1)]), [2, 3])"
    assert grade_with(body, "def rescale(x, f): return 0.7 * x**2").checks[0].diagnosis == "This matches a square."
    assert grade_with(body, "def rescale(x, f): return 0.7 * x**3").checks[0].diagnosis == ""


def test_an_author_can_debug_with_plain_pytest(course_root, tmp_path):
    path = write(tmp_path / "a.ipynb", notebook(IMPORTS, MEAN, "def rescale(x, factor): return -x * factor"))
    options = ["-p", "slopegrade.grading.debug", "--submission", path, "-k", "rate or rescale"]
    command = [sys.executable, "-m", "pytest", course_root / "graders/hw1", *options]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    assert "3 failed, 1 passed" in output
    assert "sign is flipped" in output


def test_a_file_that_loads_only_in_part_withholds_every_grade(course_root, launcher):
    checks = course_root / "graders/hw1/test_hidden.py"
    write(checks, checks.read_text().replace("@pytest.mark.points(2.5)", "1 / 0\n@pytest.mark.points(2.5)"))
    grader, job = Grader(Course.load(course_root), launcher=launcher), Job(Submission("a.ipynb", notebook(*CORRECT)))
    assert [grader.grade(job).status for _ in range(2)] == ["grader_error"] * 2


def test_graders_may_be_packages_and_send_their_own_functions(course_root, grade_with):
    write(course_root / "graders/__init__.py", "")
    write(course_root / "graders/hw1/__init__.py", "")
    checks = """
        def double(x):
            return 2 * x

        @pytest.mark.points(1)
        def test_it(student):
            assert student.apply(double, 1) == 2
    """
    assert grade_with(checks, MEAN, "def apply(f, x): return f(x)", whole=True).score == 1
