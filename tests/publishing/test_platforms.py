"""The bundles for Gradescope and Classroom 50, run on each platform's own layout."""

import json
import os
import shutil
import stat
import subprocess
import sys
import tomllib
import zipfile

import pytest

from tests.support import CORRECT, HW1_STARTER, IMPORTS, MEAN, notebook, write

RUNNER = {
    "CLASSROOM": "stats",
    "ASSIGNMENT": "means",
    "SUBMISSION_TAG": "submit/1",
    "COMMIT_URL": "https://example.invalid/commit",
    "RELEASE_URL": "https://example.invalid/release",
}


@pytest.fixture(scope="module")
def archive(release):
    return release("hw1", "--for", "gradescope") / "hw1.zip"


@pytest.fixture
def autograder(archive, tmp_path):
    """As Gradescope lays it out, with this Python where setup.sh puts its own."""
    if sys.platform != "linux":
        pytest.skip("run_autograder is for Linux")
    root = tmp_path / "autograder"
    shutil.unpack_archive(archive, root / "source")
    shutil.copy(root / "source/run_autograder", root)
    write(root / "submission_metadata.json", "{}")
    write(tmp_path / "home/python/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"').chmod(0o755)
    return root


def gradescope(root, files):
    for name, content in files.items():
        write(root / "submission" / name, content)
    environment = os.environ | {"SLOPEGRADE_HOME": str(root.parent / "home")}
    run = subprocess.run(["bash", "run_autograder"], cwd=root, env=environment, capture_output=True, check=False)
    return run.returncode, json.loads((root / "results/results.json").read_text())


def test_the_zip_has_its_scripts_at_the_root_and_one_homework(archive):
    with zipfile.ZipFile(archive) as files:
        assert all(files.getinfo(name).external_attr >> 16 & stat.S_IXUSR for name in ("setup.sh", "run_autograder"))
        assert not [name for name in files.namelist() if "hw2" in name or "solutions" in name]
        assert tomllib.loads(files.read("course/course.toml").decode())["limits"]["memory_mb"] == 219


def test_gradescope_shows_public_checks_and_keeps_hidden_ones(autograder):
    leaky = "def rescale(x, factor):\n    assert len(x) == 5, f'secret {x}'\n    return x * factor"
    code, results = gradescope(autograder, {"folder/My work.ipynb": notebook(IMPORTS, MEAN, leaky)})
    assert (code, results["score"]) == (0, 15)
    points = dict.fromkeys(("visible", "after_published"), 0)
    for test in results["tests"]:
        points[test["visibility"]] += test["score"]
    assert points == {"visible": 10, "after_published": 5}
    assert results["output"].startswith("Public checks: 10 / 10.")
    assert "15" not in results["output"]
    assert "secret" not in json.dumps(results)
    assert (results["stdout_visibility"], results["output_format"]) == ("hidden", "text")
    for name in ("source", "results", "submission_metadata.json"):
        assert (autograder / name).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"hw1.pdf": "%PDF"}, "No notebook was handed in"),
        ({"mine.ipynb": "%PDF"}, "is a PDF"),
        ({"hw1.ipynb": notebook(*HW1_STARTER)}, "holds no work"),
        ({"a.ipynb": notebook(*CORRECT), "b.ipynb": notebook(MEAN)}, "a.ipynb and b.ipynb"),
    ],
)
def test_gradescope_explains_a_hand_in_that_cannot_earn_points(autograder, files, words):
    code, results = gradescope(autograder, files)
    assert (code, results["score"]) == (0, 0)
    assert words in results["output"]


@pytest.mark.parametrize(
    "broken", ["source/course/reference/hw1.py", "source/course/course.toml", "../home/python/bin/python"]
)
def test_a_fault_on_gradescope_is_no_score(autograder, broken):
    (autograder / broken).write_text("(")
    code, results = gradescope(autograder, {"hw1.ipynb": notebook(*CORRECT)})
    assert code != 0
    assert "score" not in results
    assert results["tests"] == []
    assert "not your fault" in results["output"]


@pytest.fixture(scope="module")
def classroom(release):
    return release("hw1", "--for", "classroom50") / "hw1"


def classroom50(folder, checkout):
    command = [sys.executable, folder / "autograder.py"]
    return subprocess.run(command, cwd=checkout, env=os.environ | RUNNER, capture_output=True, check=False).returncode


def test_classroom50_gets_its_result_and_exit_0_for_lost_points(classroom, bundle):
    assert sorted(path.name for path in classroom.glob("course/graders/*/*")) == ["answers.bin", "test_public.py"]
    assert "seed" not in (classroom / "course/course.toml").read_text()
    write(bundle / "assignments/hw1/hw1.ipynb", notebook(IMPORTS, MEAN))
    write(bundle / "course/graders/hw1/test_public.py", "")  # the checkout's own checks play no part
    assert classroom50(classroom, bundle) == 0
    result = json.loads((bundle / "result.json").read_text())
    assert (result["score"], result["max-score"], result["review"]) == (5, 10, RUNNER["COMMIT_URL"])
    assert [test["passed"] for test in result["tests"]] == [True, True, False]
    assert "5 / 10" in (bundle / "release-body.md").read_text()


def test_a_fault_on_classroom50_leaves_no_result(classroom, tmp_path):
    broken = shutil.copytree(classroom, tmp_path / "broken")
    write(broken / "course/graders/hw1/answers.bin", "")
    write(tmp_path / "checkout/hw1.ipynb", notebook(*CORRECT))
    committed = write(tmp_path / "checkout/result.json", '{"score": 10}')
    assert classroom50(broken, tmp_path / "checkout") == 3
    assert not committed.exists()
