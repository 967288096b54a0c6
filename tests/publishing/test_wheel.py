"""The installed package, away from the checkout."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from tests.support import ROOT


def test_the_wheel_grades_the_built_in_course_and_releases_another(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name.partition("/")[0].partition("-")[0] for name in archive.namelist()} == {"slopegrade"}

    # The dependencies are borrowed from this environment, so that the test needs no network.
    home = tmp_path / "environment"
    venv.create(home, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    pip = [sys.executable, "-m", "pip", "--python", home]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", wheel], check=True)
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def slopegrade(*arguments, cwd=tmp_path):
        run = subprocess.run(
            [Path(paths["scripts"], "slopegrade"), *arguments], cwd=cwd, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout

    assert "Score: 100 / 100" in slopegrade(ROOT / "examples/hw4_correct.ipynb")
    slopegrade("new", "mine")
    slopegrade("release", "--out", "../bundle", cwd=tmp_path / "mine")
    assert "numpy==" in (tmp_path / "bundle/requirements.txt").read_text()
    assert not list((tmp_path / "bundle").rglob("_course"))
