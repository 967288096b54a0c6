"""`check()` in a student's own kernel, and the code that it takes from the session."""

import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from slopegrade.bundled.history import current_cells
from tests.support import IMPORTS, MEAN, stub, write


def run_in_jupyter(folder, *sources):
    document = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(document, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return [cell.outputs for cell in document.cells if cell.source.startswith("check(")]


def test_check_follows_the_session_and_shows_plots(bundle):
    folder = bundle / "assignments/hw1"
    write(folder / "tools.py", "def times(x, factor):\n    return x * factor")
    wrong, right, everything, unknown = run_in_jupyter(
        folder,
        IMPORTS,
        "from selfcheck import check",
        "def sample_mean(x):\n    return np.sum(x) / (len(x) - 1)",
        "check(1)",
        "1 / 0",
        "def sample_mean(x:\n    return 0",
        MEAN,
        "check(1)",
        "from tools import times\ndef rescale(x, factor):\n    return times(x, factor)",
        "check()",
        "check(7)",
    )
    assert "This matches a sum divided by n - 1." in wrong[0].data["text/html"]
    assert "<svg" in right[0].data["text/html"]
    assert "Score: 5 / 5" in right[0].data["text/plain"]
    assert "Score: 10 / 10" in everything[0].data["text/plain"]
    assert "Notes" not in everything[0].data["text/plain"]
    assert "Choose from 1 or 2" in unknown[0].text


def test_a_python_without_the_packages_gets_a_clear_error_when_none_can_be_installed(bundle, tmp_path):
    write(bundle / "slopegrade/bundled/supported.txt", "numpy<1")
    run = subprocess.run(
        [sys.executable, bundle / "slopegrade/bundled/launch.py", "doctor"],
        env={"XDG_CACHE_HOME": str(tmp_path / "cache"), "PIP_NO_INDEX": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 3
    assert "could not be installed" in run.stdout
    assert not list(tmp_path.glob("cache/slopegrade/*/ready"))


F = "def f():\n    return table"


@pytest.mark.parametrize(
    ("history", "kept"),
    [
        ([stub("f()"), "plot(f())", "def f(): return 1", "slow = f()"], [3]),
        (["table = slow()", "table = [1]", F, "import matplotlib"], [2, 3]),
        (["table = [1]", "table = table + [2]", "table += [3]", "table.append(4)", F], [1, 2, 3, 4, 5]),
        (["def g(): return 1", "table = g()", "def g(): return 2", F], [1, 2, 3, 4]),
        (["def g(): return 1", "def f(): return g()", "def g(): return 2"], [2, 3]),
        (["k = 1", "def f(k=k): return k", "k = 2"], [1, 2, 3]),
        (["def f(): return 1", "from functools import cache", "f = cache(f)"], [1, 2, 3]),
        (["def fit():\n    global table\n    table = 1", "fit()", F], [1, 2, 3]),
        (["table = []", "def fill(rows): rows.append(1)", "fill(table)", F], [1, 2, 3, 4]),
        (["table = 3", F, "def show(k): print(k)", "show(table)"], [1, 2]),
        (["from numpy import *", "%run tools.py", "!ls", F], [1, 2, 4]),
        (["import scipy.stats", "import scipy.linalg", "def f(): return scipy"], [1, 2, 3]),
        (["%%time\ndef f(): return 1", "def f(): return 2\nif:"], [1]),
        (["def F(): return 1"], [1]),
    ],
)
def test_only_what_the_answers_still_depend_on_is_run_again(history, kept):
    assert [number for number, cell in enumerate(current_cells(history, ["f"]), 1) if cell] == kept
