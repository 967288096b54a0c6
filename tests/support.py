"""A tiny course that grades in a tenth of a second, and ways to make and grade notebooks for it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parents[1]

IMPORTS = "import numpy as np"
MEAN = "def sample_mean(x):\n    return np.sum(x) / len(x)"
SCALE = "def rescale(x, factor):\n    return np.asarray(x) * factor"
CORRECT = (IMPORTS, MEAN, SCALE)  # hw1: 10 points for sample_mean and 10 for rescale, half of each hidden
NORM = "def norm(x):\n    return float(np.sqrt(np.sum(np.square(x))))"  # hw2: 10 points

SETTINGS = """
name = "Tiny course"
seed = 918273645

[assignments.hw1]
title = "Means"

[assignments.hw2]
title = "Norms"

[policy]
best_of = [["hw1", "hw2"]]

[limits]
cell_seconds = 2
call_seconds = 1
"""

HW1_PUBLIC = '''
import pytest
from slopegrade import as_array, assert_close, assert_rate


@pytest.mark.points(2)
@pytest.mark.hint("Divide by the number of entries.")
def test_mean(student, reference, rng):
    """The mean of a small sample."""
    x = rng.normal(size=7)
    assert_close(student.sample_mean(x), reference.sample_mean(x))


@pytest.mark.points(3)
@pytest.mark.needs("test_mean")
def test_mean_rate(student, rng):
    """The mean's squared error falls like 1/n."""

    def squared_errors(n, replicates):
        estimates = student.sample_mean.map([(sample,) for sample in rng.normal(size=(replicates, n))])
        return as_array(estimates, (replicates,)) ** 2

    assert_rate(squared_errors, ns=(2, 16, 256), exponent=-1, label="MSE")


@pytest.mark.points(5)
def test_rescale(student, reference, rng):
    """Rescaling multiplies every entry."""
    x = rng.normal(size=5)
    assert_close(student.rescale(x, 3.0), reference.rescale(x, 3.0))
'''

HW1_HIDDEN = '''
import pytest
from slopegrade import assert_close


@pytest.mark.points(5)
def test_mean_hidden(student, reference, rng):
    """The mean of a larger sample."""
    x = rng.normal(size=41)
    assert_close(student.sample_mean(x), reference.sample_mean(x))


@pytest.mark.points(2.5)
@pytest.mark.parametrize("size", [12, 23])
def test_rescale_hidden(student, reference, rng, size):
    """Rescaling by other factors."""
    x, factor = rng.normal(size=size), rng.uniform(4, 9)
    assert_close(student.rescale(x, factor), reference.rescale(x, factor))
'''

HW1_MISTAKES = """
import numpy as np
from slopegrade import mistake


@mistake("sample_mean", "a sum divided by n - 1")
def divides_by_one_less(x):
    return np.sum(x) / (len(x) - 1)


@mistake("rescale", "dividing by the factor")
def divides(x, factor):
    return x / factor
"""

HW2_CHECK = '''
import pytest
from slopegrade import assert_close


@pytest.mark.points(5)
def test_norm(student, reference, rng):
    """The Euclidean norm."""
    x = rng.normal(size=6)
    assert_close(student.norm(x), reference.norm(x))
'''


def markdown(text):
    return {"cell_type": "markdown", "source": text, "metadata": {}}


def stub(signature):
    return f'def {signature}:\n    """Your code."""\n    raise NotImplementedError'


HW1_STARTER = (
    IMPORTS,
    "from selfcheck import check",
    markdown("## Question 1: The mean (10 points)"),
    stub("sample_mean(x)"),
    "check(1)",
    markdown("## Question 2: Rescaling (10 points)"),
    stub("rescale(x, factor)"),
    markdown("## Question 3: Why (written)\n\nExplain why the mean converges."),
    markdown("*Write your answer here.*"),
)


def notebook(*cells, **fields):
    """A notebook's bytes. A cell is code, or a dict such as `markdown` makes."""
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    made = [cell if isinstance(cell, dict) else {**code, "source": dedent(cell)} for cell in cells]
    return json.dumps({"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 4, **fields}, indent=1).encode()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return path


def make_course(root):
    files = {
        "course.toml": SETTINGS,
        "assignments/hw1/hw1.ipynb": notebook(*HW1_STARTER),
        "assignments/hw1/weights.csv": "1,2,3\n",
        "reference/hw1.py": "\n\n\n".join(CORRECT) + "\n",
        "graders/hw1/test_public.py": HW1_PUBLIC,
        "graders/hw1/test_hidden.py": HW1_HIDDEN,
        "graders/hw1/mistakes.py": HW1_MISTAKES,
        "graders/hw1/solutions/loops.py": """
            def sample_mean(values):
                return sum(values) / len(values)


            def rescale(values, by):
                return [value * by for value in values]
        """,
        "assignments/hw2/hw2.ipynb": notebook(IMPORTS, markdown("## Question 1: Norm (10 points)"), stub("norm(x)")),
        "reference/hw2.py": f"{IMPORTS}\n\n\n{NORM}\n",
        "graders/hw2/test_public.py": HW2_CHECK,
        "graders/hw2/test_hidden.py": HW2_CHECK.replace("test_norm", "test_norm_hidden"),
    }
    for name, content in files.items():
        write(root / name, content)
    return root


def run_cli(*arguments, cwd=None, env=None, script=ROOT / "grade.py"):
    """Run the real command, as a user would."""
    return subprocess.run(
        [sys.executable, script, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        timeout=900,
        check=False,
    )
