"""Root on a kernel without Landlock, as in some containers. A seccomp filter makes this kernel look like one."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from tests.support import CORRECT, ROOT, make_course, notebook, write

# Another user must be able to read Python, which rules out one in root's home folder.
SYSTEM_PYTHON = Path(f"/usr/bin/python3.{sys.version_info.minor}")

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0 or not SYSTEM_PYTHON.exists(),
    reason="needs root on Linux, and this version of Python in /usr/bin",
)

WITHOUT_LANDLOCK = """
import errno, os, sys, seccompy
rules = seccompy.Filter()
rules.errno("landlock_create_ruleset", errno.ENOSYS)
rules.load()
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""


@pytest.fixture(scope="module")
def open_folder():
    """A folder that all users can enter, holding this environment's packages."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o755)
        linked = ["cp", "-al", sysconfig.get_path("purelib"), folder / "site-packages"]
        if subprocess.run(linked, check=False, stderr=subprocess.DEVNULL).returncode:  # another file system
            shutil.copytree(linked[2], linked[3], dirs_exist_ok=True)
        yield folder


def grade_without_landlock(folder, course, *cells):
    path, report = write(folder / "a.ipynb", notebook(*cells)), folder / "result.json"
    command = [SYSTEM_PYTHON, "-c", WITHOUT_LANDLOCK, ROOT / "grade.py", path, "--course", course, "--json", report]
    subprocess.run(command, env={"PYTHONPATH": str(folder / "site-packages")}, check=False)
    return json.loads(report.read_text())


def test_a_separate_user_keeps_a_closed_course_closed(open_folder):
    course = make_course(open_folder / "closed")
    course.chmod(0o700)
    litter = Path(f"/tmp/{open_folder.name}-litter")
    attempts = [f"open('{course}/reference/hw1.py')", "socket.socket()", "os.kill(os.getppid(), 0)"]
    setup = f"import os, socket, fractions, wave\nassert os.getuid() != 0\nopen('{litter}', 'w')"
    result = grade_without_landlock(open_folder, course, *CORRECT, setup, *attempts)
    assert result["score"] == 20, result["fault"]
    assert ["PermissionError" in note for note in result["notes"]] == [True] * 3
    assert not litter.exists()


def test_a_course_that_all_users_can_read_is_refused(open_folder):
    result = grade_without_landlock(open_folder, make_course(open_folder / "open"), *CORRECT)
    assert result["status"] == "grader_error"
    assert "cannot read private files" in result["fault"]
    assert "chmod" in result["fault"]
