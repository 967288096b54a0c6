import os
import subprocess
import sys

import pytest

from slopegrade.course import Course
from slopegrade.execution.launcher import FreshLauncher
from slopegrade.grading.grader import Grader
from slopegrade.grading.job import Job
from slopegrade.notebook.program import Program
from slopegrade.notebook.purity import leaves_no_trace
from slopegrade.notebook.reading import read_notebook
from slopegrade.notebook.submission import Submission
from tests.support import CORRECT, IMPORTS, MEAN, SCALE, SETTINGS, make_course, notebook, write

TIGHT = (
    SETTINGS.partition("[limits]")[0]
    + """[limits]
cell_seconds = 1
notebook_seconds = 2.5
call_seconds = 0.5
memory_mb = 150
processes = 4
files_mb = 2
returned_mb = 1
output_chars = 50
"""
)

EXCESSES = {
    "time": ("while True: pass", "ran for more than"),
    "ignored signals": (
        "[signal.signal(number, signal.SIG_IGN) for number in (2, 14, 15)]; sum(range(10**14))",
        "ran for more than",
    ),
    "stopped process": ("os.kill(os.getpid(), signal.SIGSTOP)", "ran for more than"),
    "death": ("os._exit(0)", "ended or crashed"),
    "memory": ("while True: hoard.append(np.ones(10**6))", "memory"),
    "shared memory": ("while True: hoard.append(mmap.mmap(-1, 10**7)); hoard[-1].write(bytes(10**7))", "memory"),
    "processes": ("[os.fork() or time.sleep(100) for _ in range(10)]; time.sleep(100)", "more than 4 processes"),
    "files": ("[open(f'{n}.bin', 'wb').write(bytes(10**6)) for n in range(5)]; time.sleep(100)", "more than 2 MB"),
    "one large file": ("open('big.bin', 'wb').write(bytes(10**8))", ""),
}
TOOLS = "import mmap, os, signal, time\nhoard = []"


@pytest.fixture(scope="module")
def tight_course(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("tight"))
    write(root / "course.toml", TIGHT)
    return Course.load(root)


@pytest.fixture(scope="module")
def grader(tight_course):
    with Grader(tight_course) as tight:
        yield tight


def rescale_that(line):
    return f"def rescale(x, factor):\n    {line}\n    return x * factor"


def skip_linux_only(excess):
    if sys.platform != "linux" and excess == "shared memory":
        pytest.skip("only Linux counts shared pages as resident")


@pytest.mark.parametrize("excess", EXCESSES)
def test_a_cell_past_a_limit_costs_nothing(grade, excess):
    skip_linux_only(excess)
    line, words = EXCESSES[excess]
    result = grade(IMPORTS, TOOLS, MEAN, f"if True:\n    {line}", SCALE)
    assert result.score == 20
    assert "Cell 4" in result.notes[0]
    assert words in result.notes[0]


@pytest.mark.parametrize("excess", EXCESSES)
def test_a_function_past_a_limit_costs_only_its_own_points(grade, excess):
    skip_linux_only(excess)
    line, words = EXCESSES[excess]
    result = grade(IMPORTS, TOOLS, MEAN, rescale_that(line))
    assert {check.functions[0] for check in result.checks if check.outcome != "passed"} == {"rescale"}
    assert result.score == 10
    assert words in result.checks[3].message


def test_a_time_limit_is_paid_twice_at_most(grade):
    result = grade(IMPORTS, MEAN, rescale_that("while True: pass"))
    assert [check.outcome for check in result.checks[3:]] == ["failed", "failed", "blocked"]


def test_a_function_that_is_slow_on_one_input_keeps_its_other_points(grade):
    assert grade(IMPORTS, MEAN, rescale_that("while len(x) == 5: pass")).score == 15


def test_the_limit_is_on_each_call_of_a_batch(grade):
    slow = "import time\ndef sample_mean(x):\n    time.sleep(0.003)\n    return np.mean(x)"
    assert grade(IMPORTS, slow, SCALE).score == 20


def test_slow_experiments_do_not_use_up_the_checks_time(grade):
    mean = "def sample_mean(x, one=one):\n    return np.mean(x) * TABLE[one]"
    experiments = ["import time", *["time.sleep(0.7)"] * 50]
    result = grade(IMPORTS, *experiments, "TABLE = {}", "for k in range(2): TABLE[k] = k", "one = int(1)", mean, SCALE)
    assert result.score == 20
    assert "only what your answers need was run" in result.notes[0]


def test_a_notebook_that_crashes_again_and_again_is_still_graded(grade):
    assert grade("import os", *["os._exit(1)"] * 40, *CORRECT).score == 20


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the file that it leaves goes with the kernel")
def test_a_kernel_killed_once_from_outside_costs_nothing(grade):
    killed_once = "if not os.path.exists('killed'): open('killed', 'w'); os.kill(os.getpid(), 9)"
    assert grade(IMPORTS, TOOLS, MEAN, rescale_that(killed_once)).score == 20


def test_returned_data_and_printed_text_are_bounded(grade):
    assert "limit of 1 MB" in grade(IMPORTS, MEAN, rescale_that("x = np.zeros(10**6)")).checks[3].message
    message = grade(IMPORTS, MEAN, rescale_that("print('@' * 10**7); 1 / 0")).checks[3].message
    assert message.count("@") == 50 + 1  # and once in the line of code


@pytest.mark.parametrize(
    "damage",
    [
        "globals()['np'] = None",
        "import os; os.remove('weights.csv')",
        "import os; os.kill(os.getppid(), 9)",
        "np.sum = None",
        "import gc, socket; [s.send(b'junk' * 99) for s in gc.get_objects() if type(s) is socket.socket]",
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="only a forked copy undoes every kind of damage")
def test_one_checks_damage_does_not_reach_the_next(grade, damage):
    mean = "def sample_mean(x):\n    open('weights.csv')\n    return np.sum(x) / len(x)"
    result = grade(IMPORTS, mean, rescale_that(damage))
    assert [check.outcome for check in result.checks if "sample_mean" in check.functions] == ["passed"] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to a core")
def test_a_busy_machine_changes_no_score(tight_course):
    work = "import time; end = time.process_time() + 0.2\n    while time.process_time() < end: pass"
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    rivals = []
    try:
        with Grader(tight_course) as grader:
            grader.probe()
            # Each in a session of its own, as the kernel is, since Linux may share a core out by session.
            rivals += [subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in range(4)]
            result = grader.grade(Job(Submission("a.ipynb", notebook(IMPORTS, MEAN, rescale_that(work))), public=True))
    finally:
        os.sched_setaffinity(0, cores)
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert result.score == 10


def test_a_fresh_kernel_gives_the_same_result_as_a_forked_one(tight_course, grader):
    troubled = rescale_that("globals()['np'] = None\n    while len(x) == 12: pass")
    job = Job(Submission("a.ipynb", notebook(IMPORTS, "import os; os._exit(1)", "1 / 0", MEAN, troubled)))
    with Grader(tight_course, launcher=FreshLauncher()) as fresh:
        result = fresh.grade(job)
    assert result.score == 17.5
    assert result == grader.grade(job)


@pytest.mark.parametrize(
    ("code", "is_stateless"),
    [
        (SCALE, True),
        ("import math\nTWO = 2\ndef twice(x): return x * TWO\ndef rescale(x, f=1): return twice(math.exp(f))", True),
        ("seen = []\ndef rescale(x, f): seen.append(x)", False),
        ("def rescale(x, f, seen=[]): seen.append(x)", False),
        ("count = 0\ndef rescale(x, f):\n    global count\n    count += 1", False),
        ("def rescale(x, f): np.sum = None", False),
        ("def rescale(x, f): globals().clear()", False),
        ("def rescale(x, f):\n    import os\n    os.chdir('/')", False),
        ("import functools\n@functools.cache\ndef rescale(x, f): pass", False),
        ("from helper import *", False),
        ("%run helper.py", False),
    ],
)
def test_only_plainly_stateless_answers_share_a_kernel_between_checks(code, is_stateless):
    program = Program(read_notebook(notebook(IMPORTS, MEAN, code)))
    assert leaves_no_trace(program, ["sample_mean", "rescale"]) == is_stateless
