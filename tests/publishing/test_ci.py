"""The bundle's CI files, run in a fresh clone."""

import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml

from tests.support import CORRECT, IMPORTS, NORM, notebook, run_cli, write

HW1, HW2 = "assignments/hw1/hw1.ipynb", "assignments/hw2/hw2.ipynb"


def ci(bundle, *arguments):
    return run_cli("ci", *arguments, cwd=bundle, script="grade.py", env={"GITHUB_ACTIONS": ""})


@pytest.fixture
def clone(bundle, tmp_path):
    """As Git on Windows checks it out."""
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "core.autocrlf=true"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"], ["clone", ".", tmp_path / "clone"]):
        subprocess.run([*git, *step], cwd=bundle, check=True, capture_output=True)
    return tmp_path / "clone"


def test_the_workflows_grading_step_reports_to_github(clone, tmp_path):
    workflow = yaml.safe_load((clone / ".github/workflows/check.yml").read_text())
    assert workflow["permissions"] == {"contents": "read"}
    (step,) = [step["run"] for step in workflow["jobs"]["check"]["steps"] if "grade.py" in step.get("run", "")]
    write(tmp_path / "python/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"').chmod(0o755)
    shouting = r"raise ValueError('x\n::error::forged\n  ::add-mask::5\n##[error]old </pre><img src=x>')"
    write(clone / HW1, notebook(*CORRECT, f"def rescale(x, factor):\n    print(x)\n    {shouting}"))
    runner = {"GITHUB_ACTIONS": "true", "RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    run = subprocess.run(["bash", "-ec", step], cwd=clone, env=os.environ | runner, capture_output=True, text=True)

    assert run.returncode == 1
    stop, resume, annotation = re.findall(r"^\s*::.*", run.stdout, re.MULTILINE)
    assert resume.strip() == f"::{stop.removeprefix('::stop-commands::')}::"
    assert re.match(rf"::error file={HW1},line=\d\d,title=Question 2%3A Rescaling \(0 / 5\)::", annotation)
    assert "##[" not in run.stdout
    summary = (tmp_path / "summary").read_text()
    assert "| 5 / 10 |" in summary
    assert "hw2" not in summary
    assert "<img" not in summary
    assert ElementTree.parse(clone / "feedback/junit.xml").getroot().get("failures") == "1"
    assert "<svg" in (clone / "feedback/assignments/hw1/hw1.html").read_text()


def test_gitlabs_grading_step_writes_the_report_that_it_names(clone):
    job = yaml.safe_load((clone / ".gitlab-ci.yml").read_text())["public-checks"]
    write(clone / HW1, notebook(*CORRECT))
    assert ci(clone, *job["script"][-1].removeprefix("python grade.py ci ").split()).returncode == 0
    report = ElementTree.parse(clone / job["artifacts"]["reports"]["junit"]).getroot()
    assert report.attrib == {"tests": "3", "failures": "0", "errors": "0", "skipped": "0"}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_workflow(template):
    subprocess.run(["actionlint", template / ".github/workflows/check.yml"], check=True)


def test_untouched_starters_and_stray_notebooks_are_green(bundle):
    write(bundle / "scratch.ipynb", notebook("print(1)"))
    write(bundle / "broken.ipynb", "{")
    write(bundle / "assignments/hw1/.ipynb_checkpoints/hw1-checkpoint.ipynb", notebook("def rescale(x, f): return 0"))
    run = ci(bundle)
    assert run.returncode == 0
    assert "No notebook holds work yet" in run.stdout


def test_a_copy_counts_only_while_the_starter_is_untouched(bundle):
    write(bundle / "Copy of hw2.ipynb", notebook("def norm(x): return 0"))
    assert ci(bundle).returncode == 1
    write(bundle / HW2, notebook(IMPORTS, NORM))
    assert ci(bundle).returncode == 0


def test_a_merge_conflict_is_red_and_a_fault_is_the_graders(bundle):
    write(bundle / HW1, "<<<<<<< HEAD\n")
    run = ci(bundle)
    assert run.returncode == 2
    assert "merge-conflict" in run.stdout
    write(bundle / HW2, notebook(IMPORTS, NORM))
    (bundle / "course/graders/hw2/answers.bin").unlink()
    assert ci(bundle).returncode == 3
