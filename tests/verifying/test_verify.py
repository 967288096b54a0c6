import numpy as np
import pytest

from slopegrade import assert_rate
from slopegrade.checks.rates import observed
from slopegrade.results import Check, Result
from slopegrade.verifying.margins import Tally
from tests.support import run_cli, write


def test_a_sound_course_verifies_with_margins(course_root):
    run = run_cli("verify", "hw1", "--course", course_root, "--seeds", 3, "--seed", 1)
    assert run.returncode == 0, run.stdout
    assert "2 solutions at 20 points (10 hidden), also on 3 fresh seeds" in run.stdout
    assert "mean_rate: MSE" in run.stdout
    assert "0/6" in run.stdout


def test_every_kind_of_flaw_is_reported(course_root):
    def edit(name, old, new):
        write(course_root / name, (course_root / name).read_text().replace(old, new))

    edit("assignments/hw1/hw1.ipynb", "The mean (10 points)", "The mean (12 points)")
    edit("assignments/hw1/hw1.ipynb", "rescale(x, factor)", "rescale(x, factor=1)")
    edit("graders/hw1/solutions/loops.py", "value * by", "value + by")
    edit("graders/hw1/mistakes.py", "x / factor", "x * factor")
    twin = "@mistake('sample_mean', 'a twin')\ndef twin(x):\n    return np.sum(x) / (len(x) - 1)\n\n\n"
    edit("graders/hw1/mistakes.py", '@mistake("rescale"', f'{twin}@mistake("rescale"')
    edit(
        "graders/hw1/test_public.py",
        "assert_close(student.sample_mean(x), reference.sample_mean(x))",
        "student.sample_mean(x)",
    )
    run = run_cli("verify", "hw1", "--course", course_root)
    assert run.returncode == 1
    for words in (
        "Question 1: The mean 12 points, but its checks give 10",
        "starter has rescale(x, factor=1), but the reference has rescale(x, factor)",
        "olutions/loops.py fails hw1/test_public.py::test_rescale",
        "mistake divides loses no points",
        "mistake twin is not diagnosed as itself",
        "answers NaN earns points in hw1/test_public.py::test_mean",
    ):
        assert words in run.stdout


def test_the_margin_agrees_with_theory():
    """For squared normal losses the log of a mean of R has variance 2/R, which fixes the slope's spread."""
    ns, rng, tally = np.array([64, 256, 1024, 4096]), np.random.default_rng(0), Tally()
    for _ in range(400):
        with observed() as rates:
            assert_rate(lambda n, count: rng.normal(size=count) ** 2 / n, ns, -1.02)
        check = Check(
            id="a",
            title="",
            question="",
            hidden=False,
            functions=[],
            outcome="passed",
            score=1,
            max_score=1,
            rates=rates,
        )
        tally.add("solution", Result(assignment="hw1", status="graded", checks=[check]))
    spread = np.sqrt(2 / 1024 / np.sum((np.log(ns) - np.log(ns).mean()) ** 2))
    (margin,) = tally.margins()
    assert margin.deviations == pytest.approx((0.1 - 0.02) / spread, rel=0.12)
    assert (margin.runs, margin.failures, margin.is_safe) == (400, 0, True)
