import shutil

import pytest

from tests.support import make_course, run_cli


@pytest.fixture(scope="session")
def staff_course(tmp_path_factory):
    """The tiny course, for tests that do not change it."""
    return make_course(tmp_path_factory.mktemp("staff"))


@pytest.fixture(scope="session")
def release(staff_course, tmp_path_factory):
    """Run `release` on the tiny course, and give the folder that it wrote."""

    def released(*arguments):
        out = tmp_path_factory.mktemp("released")
        run = run_cli("release", *arguments, "--course", staff_course, "--out", out)
        assert run.returncode == 0, run.stdout + run.stderr
        return out

    return released


@pytest.fixture(scope="session")
def template(release):
    return release()


@pytest.fixture
def bundle(template, tmp_path):
    """A student's own copy of the students' bundle."""
    return shutil.copytree(template, tmp_path / "student's bundle")
