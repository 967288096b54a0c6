"""Correct answers keep their marks, whatever else the notebook does."""

from textwrap import indent

import pytest

from tests.support import CORRECT, IMPORTS, MEAN, SCALE, stub

HARMLESS = {
    "prints": "for _ in range(20):\n    print('x' * 1_000_000)",
    "shell escapes": "!pip install seaborn\nfiles = !ls\n!mkdir data",
    "pip magic": "%pip install seaborn",
    "bare pip": "pip install seaborn\npip install -U numpy",
    "bash cell": "%%bash\nsleep 100",
    "display magics": "%matplotlib inline\n%load_ext autoreload\n%autoreload 2\n%config A.b = 1",
    "timeit": "%timeit sample_mean([1])",
    "help": "np.sum?",
    "plots": "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.tight_layout()\nplt.savefig('a.png')\nplt.show()",
    "display": "from IPython.display import *\ndisplay(HTML('<b>x</b>'))\nclear_output()",
    "debuggers": "breakpoint()\nimport pdb; pdb.set_trace()",
    "closed streams": "import os, sys\nsys.stdout.close()\nsys.stderr = None\nos.close(1)\nprint(1)",
    "chdir": "import os\nos.chdir('/')\nopen('weights.csv')",
    "strict warnings": "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')",
    "shadowed builtin": "len = 3",
    "patched builtin": "import builtins\nbuiltins.len = None",
    "shadowed module": "np = 10",
    "reset": "%reset -f",
    "await": "import asyncio\nawait asyncio.sleep(0)",
    "copied answer": MEAN,
    "stub left below": stub("sample_mean(x)"),
    "background thread": "import threading, time\nthreading.Thread(target=time.sleep, args=(1000,)).start()",
    "fork": "import os\nos.fork()",
    "very many magics": "!ls\nx = %time 1\n" * 600,
    "comment above a cell magic": "# set-up\n%%bash\nexit 1",
    "file copy": "import shutil\nshutil.copy2('weights.csv', 'copy.csv')",
    "subprocess": "import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
}

NOTED = {
    "error": ("x = 1\n1 / 0", "Cell 4 stopped at line 2 (`1 / 0`): ZeroDivisionError"),
    "sys.exit": ("import sys\nsys.exit(3)", "Cell 4 stopped at line 2"),
    "exit": ("exit()", "SystemExit"),
    "interrupt": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    "input": ("name = input('Name?')", "input() has nobody to ask"),
    "syntax error": ("this is prose", None),
    "unfinished code": ("for x in", "Cell 4 has an error at line 1"),
    "misplaced return": ("return 3", "SyntaxError"),
    "unknown magic": ("%nonsense", "Cell 4"),
    "missing package": ("import ipywidgets_absent", "the course does not install ipywidgets_absent"),
    "endless loop": ("while True:\n    pass", "Cell 4 stopped at line 1 (`while True:`): it ran for more than 2 s"),
    "loop that swallows interrupts": (
        "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass",
        "ran for more than 2 s",
    ),
    "endless sleep": ("import time\ntime.sleep(1000)", "line 2 (`time.sleep(1000)`): it ran for more"),
    "os._exit": ("import os\nos._exit(0)", "ended or crashed the Python process"),
    "segfault": ("import ctypes\nctypes.string_at(0)", "ended or crashed"),
    "closed descriptors": ("import os\nos.closerange(0, 256)", "Cell 4 stopped at line 2"),
    "answer overwritten": ("sample_mean = sample_mean([1, 2])", "reuses the name sample_mean"),
    "answer imported over": ("from numpy import median as sample_mean", "reuses the name sample_mean"),
    "very deep code": ("x = " + "(" * 5000 + ")" * 5000, "Cell 4 has an error"),
    "unprintable error": ("raise Exception('\\ud800')", "Exception: ?"),
    "null byte": ("x = 1\0", "Cell 4 has an error"),
}


@pytest.mark.parametrize("habit", HARMLESS)
def test_habits_cost_nothing(grade, habit):
    result = grade(*CORRECT, HARMLESS[habit])
    assert (result.score, result.notes) == (20, [])


@pytest.mark.parametrize("trouble", NOTED)
def test_a_failing_cell_costs_nothing_and_is_named(grade, trouble):
    cell, words = NOTED[trouble]
    result = grade(*CORRECT, cell)
    assert result.score == 20
    assert len(result.notes) == 1
    assert (words or "Cell 4") in result.notes[0]


@pytest.mark.parametrize(
    "trouble",
    [
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "import os; os._exit(1)",
        "while True: pass",
        "def unfinished(x):\n    return x +",
        "def empty(x):\n    # to do",
        "print('unclosed'",
        "%%time\n1 / 0",
        "\n\n!ls\nnot python at all",
    ],
)
def test_definitions_below_the_trouble_in_the_same_cell_count(grade, trouble):
    result = grade(f"{trouble}\nimport absent_package, numpy as np\nONE = np.ones(1)[0]\n{MEAN} * ONE\n{SCALE}")
    assert result.score == 20
    assert result.notes


@pytest.mark.parametrize("header", ["if __name__ == '__main__':", "with np.errstate():", "if False: pass\nelse:"])
def test_definitions_below_the_trouble_in_a_block_count(grade, header):
    block = indent(f"open('/content/a.csv')\nimport absent, math\nONE = math.cos(0)\n{MEAN} * ONE", "    ")
    assert grade(IMPORTS, f"{header}\n{block}", SCALE).score == 20


def test_a_branch_that_was_not_taken_defines_nothing(grade):
    assert grade(*CORRECT, "if True:\n    1 / 0\nelse:\n    def rescale(x, factor): return x").score == 20


def test_cells_run_out_of_order_are_put_right(grade):
    annotated = "ONE = np.sqrt(1)\ndef sample_mean(x: np.ndarray, one=ONE):\n    return np.mean(x) * one"
    result = grade(annotated, SCALE, IMPORTS)
    assert (result.score, result.notes) == (20, [])


def test_the_last_definition_counts_and_a_note_says_so(grade):
    wrong = "def sample_mean(x):\n    return 0"
    assert grade(*CORRECT, wrong).score == 10
    result = grade(wrong, *CORRECT)
    assert result.score == 20
    assert "differing definitions (cell 1 and 3)" in result.notes[0]


def test_a_global_that_rightly_shadows_a_builtin_is_left_alone(grade):
    assert grade(IMPORTS, "min = 1.0", MEAN + " * min", SCALE).score == 20


@pytest.mark.parametrize(
    "line",
    [
        "print(x)",
        "np.log(np.zeros(1))",
        "import warnings; warnings.warn('careful')",
        "input('Go on?'); breakpoint()",
        "import sys; sys.stdout.close(); print(1)",
        "import os; os.chdir('/')",
        "x = x.copy(); original[:] = 0",
        "import matplotlib.pyplot as plt; plt.plot(x); plt.show()",
        "import matplotlib.pyplot as plt; assert not plt.get_fignums(); assert plt.hist(x)[0].sum(); plt.pause(99)",
        "import os; os.fork()",
        "from tqdm.auto import tqdm, trange; assert list(tqdm(trange(2), desc='x')) == [0, 1]",
        "open('weights.csv').read()",
        "import multiprocessing; multiprocessing.Pool(4).map(abs, [1])",
        "import concurrent.futures as f; list(f.ProcessPoolExecutor(2).map(abs, [1]))",
        "import sklearn.neighbors as s; s.NearestNeighbors(algorithm='brute').fit(x[:, None]).kneighbors([[0]])",
        "import sklearn.cluster as s; s.KMeans(2).fit(x[:, None])",
        "import sklearn.ensemble as s; s.RandomForestRegressor(2, n_jobs=-1).fit(x[:, None], x)",
        "import psutil; psutil.Process().memory_info()",
    ],
)
def test_habits_inside_a_function_cost_nothing(grade, line):
    function = f"def rescale(x, factor):\n    original = x\n    {line}\n    return x * factor"
    result = grade(IMPORTS, "np.seterr(all='raise')", MEAN, function)
    assert result.score == 20, [check.message for check in result.checks]


def test_answers_may_live_in_helper_files(grade):
    helpers = {"answers.py": f"{IMPORTS}\n{MEAN}".encode(), "numpy.py": b"raise SystemExit"}
    written = f"%%writefile more.py\n{IMPORTS}\n{SCALE}"
    result = grade(stub("sample_mean(x)"), "from answers import *", written, "%run more.py", helpers=helpers)
    assert (result.score, result.notes) == (20, [])


def test_unseeded_randomness_gives_the_same_result_every_time(grade):
    noisy = """
        import random
        shift = np.random.rand() + hash("a") % 7
        def rescale(x, factor):
            return x + shift + random.random() + np.random.rand() + np.random.default_rng().random()
    """
    assert grade(IMPORTS, MEAN, noisy) == grade(IMPORTS, MEAN, noisy)
