"""The students' bundle: what it holds, and that it judges as the staff's course does."""

import os
import platform
import re
import subprocess
import sys
import zlib

import pytest

from slopegrade.course import Course
from slopegrade.grading.grader import Grader
from slopegrade.grading.job import Job
from slopegrade.grading.modules import load_mistakes
from slopegrade.verifying.submissions import correct_submissions, mistaken_submission
from tests.support import CORRECT, IMPORTS, MEAN, ROOT, SCALE, notebook, run_cli, write

WORK = "assignments/hw1/hw1.ipynb"


def check(bundle, *cells, env=None):
    write(bundle / WORK, notebook(*cells))
    return run_cli(WORK, cwd=bundle, script="grade.py", env=env)


def test_it_holds_nothing_private(template):
    files = {path.relative_to(template).as_posix(): path.read_bytes() for path in template.rglob("*") if path.is_file()}
    assert {name for name in files if name.startswith("course/")} == {
        "course/course.toml",
        "course/assignments/hw1/weights.csv",
        *(f"course/assignments/{name}/{name}.ipynb" for name in ("hw1", "hw2")),
        *(f"course/graders/{name}/{file}" for name in ("hw1", "hw2") for file in ("test_public.py", "answers.bin")),
    }
    assert not [name for name in files if re.search("_course|publishing|reference|hidden|solution", name)]
    everything = b"".join(zlib.decompress(data) if name.endswith(".bin") else data for name, data in files.items())
    for secret in (b"918273645", b"np.sum(x) / len(x)", b"test_mean_hidden", b"divides_by_one_less"):
        assert secret not in everything


def test_its_requirements_are_pinned_and_only_the_graders(template):
    lines = (template / "requirements.txt").read_text().splitlines()
    assert all(re.match(r"[\w.-]+==[\w.]+( ;|$)", line) for line in lines)
    names = {line.partition("==")[0] for line in lines}
    assert {"numpy", "nbclient", "tornado", "colorama", "appnope"} <= names
    assert names.isdisjoint({"slopegrade", "ruff", "playwright", "distributed"})


def test_right_and_wrong_work_is_judged_as_staff_judge_it(staff_course, template):
    course = Course.load(staff_course)
    hw1 = course.assignment("hw1")
    submissions = [*correct_submissions(hw1), *(mistaken_submission(hw1, each) for each in load_mistakes(hw1))]
    with Grader(course) as staff, Grader(Course.load(template / "course")) as student:
        live = [staff.grade(Job(each, public=True)) for each in submissions]
        assert [student.grade(Job(each)) for each in submissions] == live
    assert [result.score for result in live] == [10, 10, 5, 5]
    assert live[2].checks[0].diagnosis == "This matches a sum divided by n - 1."
    assert live[3].checks[2].diagnosis == "This matches dividing by the factor."


def test_a_student_works_in_the_starter_itself(bundle):
    run = check(bundle, IMPORTS, "from selfcheck import check", MEAN, "check(1)", SCALE, "check()")
    assert (run.returncode, run.stderr) == (0, "")
    assert "Question 2: Rescaling" in run.stdout
    assert "Notes" not in run.stdout


def test_stray_modules_and_changed_data_change_no_verdict(bundle):
    for folder in (".", "assignments/hw1"):
        for name in ("numpy.py", "random.py", "conftest.py"):
            write(bundle / folder / name, "raise SystemExit('stray')")
    write(bundle / "assignments/hw1/weights.csv", "9,9,9\n")
    weighted = "first = np.loadtxt('weights.csv', delimiter=',')[0]\ndef rescale(x, factor): return x * factor * first"
    assert check(bundle, IMPORTS, MEAN, weighted).returncode == 0


def test_it_survives_windows_line_endings(bundle):
    for path in bundle.rglob("*"):
        if path.suffix in (".py", ".toml", ".ipynb", ".txt", ".html"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert check(bundle, *CORRECT).returncode == 0


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("graders/hw1/test_public.py", lambda data: data.replace(b"size=7", b"size=8")),
        ("graders/hw1/answers.bin", lambda data: data[:-20]),
        ("assignments/hw1/hw1.ipynb", lambda data: data.replace(b"raise NotImplementedError", b"return 1")),
    ],
)
def test_a_stale_recording_is_a_grader_error(bundle, name, change):
    path = bundle / "course" / name
    path.write_bytes(change(path.read_bytes()))
    run = check(bundle, *CORRECT)
    assert run.returncode == 3
    assert "stale" in run.stdout


def test_its_help_lists_only_commands_that_it_has(bundle):
    commands = run_cli("--help", script=bundle / "grade.py").stdout.partition("other commands")[2]
    assert re.findall(r"^  (\w+)", commands, re.MULTILINE) == ["doctor", "ci", "autograde", "session"]


BLAS_CHECK = '''
import numpy as np
import pytest
from slopegrade import assert_close


def vector(rng):
    A = rng.normal(size=(150, 150))
    return np.linalg.solve(A @ A.T + np.eye(150), A @ rng.normal(size=150))


@pytest.mark.points(5)
def test_norm(student, reference, rng):
    """The norm of a vector that BLAS computed."""
    x = vector(rng)
    assert_close(student.norm(x), reference.norm(x))
'''


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names OpenBLAS kernels for x86-64")
def test_recordings_survive_another_blas_kernel(course_root, tmp_path):
    here, there = {"OPENBLAS_CORETYPE": "Sandybridge"}, {"OPENBLAS_CORETYPE": "Prescott"}
    program = [sys.executable, "-c", f"{BLAS_CHECK}\nprint(vector(np.random.default_rng(0)).tolist())"]
    first, second = (subprocess.check_output(program, env=os.environ | env, cwd=ROOT) for env in (here, there))
    if first == second:
        pytest.skip("this NumPy cannot switch its BLAS kernel")
    write(course_root / "graders/hw2/test_public.py", BLAS_CHECK)
    assert run_cli("release", "hw2", "--course", course_root, "--out", tmp_path / "out", env=here).returncode == 0
    work = write(tmp_path / "work.ipynb", notebook(IMPORTS, "def norm(x): return np.linalg.norm(x)"))
    assert run_cli(work, script=tmp_path / "out/grade.py", env=there).returncode == 0
