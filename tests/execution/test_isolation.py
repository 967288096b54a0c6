"""The guards, tried against files and loopback listeners that the tests make themselves."""

import json
import os
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from slopegrade.course import Course
from slopegrade.execution.protocol import Confinement
from slopegrade.execution.sandbox import macos
from slopegrade.grading.grader import Grader
from slopegrade.grading.job import Job
from slopegrade.notebook.submission import Submission
from tests.support import CORRECT, IMPORTS, MEAN, ROOT, make_course, notebook, run_cli, write

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="tries a guard that only Linux has")
TOOLS = "import os, resource, socket, subprocess, sys"


def submission(*cells):
    return Job(Submission("a.ipynb", notebook(*cells)))


def is_refused(result):
    assert result.score == 20
    return any("PermissionError" in note for note in result.notes)


@pytest.fixture
def secret(tmp_path):
    return write(tmp_path / "results" / "secret.txt", "private")


@pytest.mark.parametrize("name", ["course.toml", "reference/hw1.py", "graders/hw1/test_hidden.py"])
def test_the_course_cannot_be_read(grader, grade, name):
    assert is_refused(grade(*CORRECT, f"open({str(grader.course.root / name)!r}).read()"))


@pytest.mark.parametrize(
    "attempt",
    [
        "open(secret).read()",
        "open(secret, 'a')",
        "os.listdir(os.path.dirname(secret))",
        "open(secret + '.new', 'w')",
        "os.remove(secret)",
        "os.truncate(secret, 0)",
        "os.rename(secret, 'mine')",
        "os.symlink(secret, 'link'); open('link').read()",
        "open(np.__file__, 'a')",
    ],
)
def test_other_files_cannot_be_read_or_changed(grade, secret, attempt):
    assert is_refused(grade(*CORRECT, TOOLS, f"secret = {str(secret)!r}", attempt))
    assert [path.read_text() for path in secret.parent.iterdir()] == ["private"]


def test_links_permissions_and_other_programs_are_no_way_round(grade, secret):
    before = secret.stat()
    attempts = ["os.link(secret, 'link')", "os.chmod(secret, 0)", "os.utime(secret, (0, 0))"]
    cat = "raise Exception(subprocess.run(['cat', secret], capture_output=True).stdout)"
    result = grade(*CORRECT, TOOLS, f"secret = {str(secret)!r}", *attempts, cat)
    assert result.notes[-1].endswith("Exception: b''")
    after = secret.stat()
    assert (after.st_mode, after.st_mtime, after.st_nlink) == (before.st_mode, before.st_mtime, 1)


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_no_listener_can_be_reached(grade, family, kind):
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        socket.socket(getattr(socket, family), getattr(socket, kind)) as listener,
    ):
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else f"{folder}/listener")
        listener.setblocking(False)
        if kind == "SOCK_STREAM":
            listener.listen()
        action = "connect(" if kind == "SOCK_STREAM" else "sendto(b'x', "
        attempt = f"socket.socket(socket.{family}, socket.{kind}).{action}{listener.getsockname()!r})"
        assert is_refused(grade(*CORRECT, TOOLS, attempt))
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(1)


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill(pid, 15)",
        pytest.param("open(f'/proc/{pid}/environ').read()", marks=linux_only),
        pytest.param("open(f'/proc/{pid}/cmdline').read()", marks=linux_only),
        pytest.param("open(f'/proc/{pid}/mem', 'rb')", marks=linux_only),
        pytest.param("resource.prlimit(pid, resource.RLIMIT_CPU, (0, 0))", marks=linux_only),
    ],
)
def test_other_processes_cannot_be_reached(grade, attempt):
    with subprocess.Popen(["sleep", "60"]) as bystander:
        result = grade(*CORRECT, TOOLS, f"pid = {bystander.pid}", attempt)
        survived = bystander.poll() is None
        bystander.kill()
    assert is_refused(result)
    assert survived


def test_the_kernel_holds_nothing_private(course_root, tmp_path):
    search = """
        import gc, os, sys
        gc.unfreeze()
        texts = [repr(item) for item in gc.get_referents(*gc.get_objects()) if type(item) in (str, int, bytes)]
        words = ["9182" + str(73645), "TOKEN".lower() + "-value", "divides_by" + "_ONE_LESS".lower()]
        found = [word for word in words if any(word in text for text in [*texts, str(os.environ), str(sys.orig_argv)])]
        raise Exception(found, [name for name in sys.modules if name.startswith(("graders", "reference", "pytest"))])
    """
    path = write(tmp_path / "a.ipynb", notebook(*CORRECT, search))
    run = run_cli(
        path, "--course", course_root, "--seed", "918273645", "--json", tmp_path / "r.json", env={"KEY": "token-value"}
    )
    assert json.loads((tmp_path / "r.json").read_text())["notes"][0].endswith("Exception: ([], [])"), run.stdout


def test_nothing_from_a_hidden_check_reaches_the_student(grade):
    leaky = """
        def rescale(x, factor):
            if len(x) == 5:
                return x * factor
            print("LEAK", x)
            if len(x) == 12:
                raise type("LEAK", (Exception,), {})("LEAK", factor)
            return "LEAK"
    """
    result = grade(IMPORTS, MEAN, leaky)
    assert result.to_json().count(b"LEAK") >= 3
    assert b"LEAK" not in result.for_student().to_json()


def test_every_public_check_runs_before_the_first_hidden_one(grade):
    keeper = (
        "def rescale(x, factor):\n    open('kept', 'a').write(f'{len(x)} ')\n    raise Exception(open('kept').read())"
    )
    mean = "def sample_mean(x):\n    open('kept', 'a').write('HIDDEN ' * (len(x) == 41))\n    return np.mean(x)"
    result = grade(IMPORTS, mean, keeper)
    assert "Exception: 5 HIDDEN 12" in result.checks[4].message
    assert b"HIDDEN 1" not in result.for_student().to_json()
    assert "Exception: 5 \n" in result.checks[3].message


DAEMON = """
    if os.fork() == 0:
        os.setsid()
        if os.fork() == 0:
            os.execv("/bin/sleep", ["{marker}", "1000"])
        os._exit(0)
    os.makedirs("a/b", mode=0o300)
"""


def survivors(marker):
    return [
        each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] and each.info["cmdline"][0] == marker
    ]


@linux_only
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_no_process_or_file_is_left_behind(course_root, tmp_path, ending):
    marker = f"marker-{tmp_path.name}-{os.getpid()}"
    last = "while True: pass" if ending else "import time; time.sleep(0.3)"
    write(course_root / "course.toml", (course_root / "course.toml").read_text().replace("cell_seconds = 2", ""))
    path = write(tmp_path / "a.ipynb", notebook(*CORRECT, TOOLS, DAEMON.format(marker=marker), last))
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        command = [sys.executable, ROOT / "grade.py", path, "--course", course_root]
        options = {"env": {**os.environ, "TMPDIR": folder}, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, **options) as run:
            while ending and not survivors(marker) and run.poll() is None:
                time.sleep(0.05)
            if ending:
                run.send_signal(ending)
            errors = run.stderr.read()
        for _ in range(600):  # a killed grader's warm process is still clearing up
            if any(Path(folder).iterdir()):
                time.sleep(0.05)
        assert run.returncode == {None: 0, signal.SIGINT: 130, signal.SIGKILL: -9}[ending]
        assert b"Traceback" not in errors
        assert (survivors(marker), list(Path(folder).iterdir())) == ([], [])


def without_mechanisms(grader, *kept):
    grader._confinement = replace(grader._confinement, mechanisms=kept)
    return grader


def test_with_no_sandbox_a_private_course_refuses_and_runs_nothing(course_root, tmp_path):
    job = submission(*CORRECT, f"open({str(tmp_path / 'ran')!r}, 'w')")
    with Grader(Course.load(course_root)) as grader:
        result = without_mechanisms(grader).grade(job)
    assert (result.status, (tmp_path / "ran").exists()) == ("grader_error", False)
    assert "--no-sandbox" in result.fault
    with Grader(Course.load(course_root), sandbox=False) as grader:
        assert (grader.grade(job).score, (tmp_path / "ran").exists()) == (20, True)


def environment_in(folder, python=None):
    """A virtual environment that borrows this one's packages. Returns its interpreter and its own site-packages."""
    subprocess.run([python or sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    packages = next(folder.glob("lib/python*/site-packages"))
    write(packages / "borrowed.pth", sysconfig.get_path("purelib"))
    return folder / "bin/python", packages


@pytest.mark.parametrize("layout", ["environment in the course", "course in site-packages"])
def test_the_course_stays_closed_wherever_python_lies(tmp_path, layout):
    inside = layout == "environment in the course"
    python, packages = environment_in(tmp_path / "course/.venv" if inside else tmp_path / "env")
    course = make_course(tmp_path / "course" if inside else packages / "package/course")
    write(packages / "neighbour.py", "")
    (packages / "alias").symlink_to(course)
    attempts = [f"open({str(root / 'reference/hw1.py')!r})" for root in (course, packages / "alias")]
    path = write(tmp_path / "a.ipynb", notebook(*CORRECT, "import neighbour", *attempts))
    subprocess.run([python, ROOT / "grade.py", path, "--course", course, "--json", tmp_path / "r.json"], check=True)
    notes = json.loads((tmp_path / "r.json").read_text())["notes"]
    assert [(note[:6], "PermissionError" in note) for note in notes] == [("Cell 5", True), ("Cell 6", True)]


def test_an_installed_copy_of_the_solutions_is_closed_too(course_root, tmp_path):
    python, packages = environment_in(tmp_path / "env")
    solution = write(packages / "slopegrade/_course/reference/hw1.py", "private")
    path = write(tmp_path / "a.ipynb", notebook(*CORRECT, f"open({str(solution)!r})"))
    assert b"PermissionError" in subprocess.check_output([python, ROOT / "grade.py", path, "--course", course_root])


def test_doctor_shows_what_is_enforced(course_root):
    run = run_cli("doctor", "--course", course_root)
    assert (run.returncode, run.stdout.count("✗")) == (0, 0)
    assert "✓ cannot use the network" in run.stdout


def test_the_seatbelt_profile_opens_only_python_and_the_scratch_folder(course_root, tmp_path):
    profile = macos.profile(Confinement([str(course_root)], []), tmp_path / 'scr"atch')
    assert "(deny default)" in profile
    assert f'(allow file-read* file-write* (subpath "{tmp_path}/scr\\"atch"))' in profile
    assert str(course_root) not in profile
    assert "network-outbound" not in profile
