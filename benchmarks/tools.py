"""The three tools, each set up with the same assignment. Every timed run must end in full marks."""

import csv
import json
import shutil
import sys
from pathlib import Path
from tempfile import mkdtemp

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from benchmarks.assignment import (
    FULL_MARKS,
    HIDDEN_SIZE,
    IMPORTS,
    QUESTIONS,
    VISIBLE_SIZE,
    Question,
    solve,
    write_course,
    write_notebook,
)
from benchmarks.timing import GRADE, ROOT, Command, run


def _install(environments: Path, requirement: str) -> Path:
    """A peer in an environment of its own, with the same NumPy and kernel as ours. Returns its programs' folder."""
    programs = environments / requirement / "bin"
    if not (programs / "installed").exists():
        run([sys.executable, "-m", "venv", "--clear", programs.parent])
        pins = [
            line
            for line in (ROOT / "constraints.txt").read_text().split("\n")
            if line.startswith(("numpy=", "ipykernel="))
        ]
        run([programs / "pip", "install", requirement, *pins])
        (programs / "installed").touch()
    return programs


def _require_full_marks(tool: str, scores: list[float], students: int) -> None:
    if scores != [FULL_MARKS] * students:
        raise SystemExit(f"{tool} gave {scores}, not full marks to each of {students}.")


def _column(sheet: Path, name: str) -> list[float]:
    with sheet.open(encoding="utf-8-sig") as file:
        return [float(row[name]) for row in csv.DictReader(file)]


def _marked_solution(question: Question, marker: str) -> str:
    return f"{question.header}\n    {marker} BEGIN SOLUTION\n{question.body}\n    {marker} END SOLUTION"


class Slopegrade:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.course = folder / "course"
        self.starter = write_course(self.course)

    def one(self) -> float:
        work = Path(mkdtemp(dir=self.folder))
        reports = ["--json", work / "result.json", "--html", work / "feedback.html"]
        seconds = run([*GRADE, solve(self.starter, 0, work / "ps1.ipynb"), "--course", self.course, *reports])
        _require_full_marks("slopegrade", [json.loads((work / "result.json").read_text())["score"]], 1)
        return seconds

    def batch_command(self, students: int) -> tuple[Command, Path]:
        """The command that grades a new class, and its output folder, which is still empty."""
        work = Path(mkdtemp(dir=self.folder))
        for student in range(students):
            solve(self.starter, student, work / f"class/s{student:04}/ps1.ipynb")
        return [*GRADE, "batch", work / "class", "--out", work / "out", "--course", self.course], work / "out"

    def confirm(self, out: Path, students: int) -> None:
        _require_full_marks("slopegrade", _column(out / "gradebook.csv", "total"), students)

    def many(self, students: int, *options: str) -> float:
        command, out = self.batch_command(students)
        seconds = run([*command, *options])
        self.confirm(out, students)
        return seconds


class Otter:
    REQUIREMENT = "otter-grader==7.0.0"

    def __init__(self, folder: Path, environments: Path) -> None:
        self.folder = folder
        self.program = _install(environments, self.REQUIREMENT) / "otter"
        cells = [new_raw_cell("# ASSIGNMENT CONFIG\ngenerate: true\nexport_cell: false"), new_code_cell(IMPORTS)]
        for question in QUESTIONS:
            cells += [
                new_raw_cell(f"# BEGIN QUESTION\nname: {question.name}\npoints: 2"),
                new_markdown_cell(question.name),
                new_raw_cell("# BEGIN SOLUTION"),
                new_code_cell(_marked_solution(question, "#")),
                new_raw_cell("# END SOLUTION"),
                new_raw_cell("# BEGIN TESTS"),
                new_code_cell(question.assertion(VISIBLE_SIZE)),
                new_code_cell(f"# HIDDEN\n{question.assertion(HIDDEN_SIZE)}"),
                new_raw_cell("# END TESTS"),
                new_raw_cell("# END QUESTION"),
            ]
        run([self.program, "assign", write_notebook(folder / "ps1.ipynb", cells), folder / "dist"], cwd=folder)

    def one(self) -> float:
        work = Path(mkdtemp(dir=self.folder))
        notebook = solve(self.folder / "dist/student/ps1.ipynb", 0, work / "ps1.ipynb")
        autograder = next(self.folder.glob("dist/autograder/*.zip"))
        seconds = run([self.program, "run", "--autograder", autograder, "--output-dir", work, notebook], cwd=work)
        tests = json.loads((work / "results.json").read_text())["tests"]
        _require_full_marks("Otter", [sum(test.get("score", 0) for test in tests)], 1)
        return seconds


class Nbgrader:
    REQUIREMENT = "nbgrader==0.9.6"

    def __init__(self, folder: Path, environments: Path) -> None:
        self.folder = folder
        self.course = folder / "course"
        self.program = _install(environments, self.REQUIREMENT) / "nbgrader"
        cells = [new_code_cell(IMPORTS)]
        for question in QUESTIONS:
            hidden = f"### BEGIN HIDDEN TESTS\n{question.assertion(HIDDEN_SIZE)}\n### END HIDDEN TESTS"
            cells += [
                new_markdown_cell(question.name),
                self._cell(_marked_solution(question, "###"), question.name, is_check=False),
                self._cell(question.assertion(VISIBLE_SIZE), f"{question.name}_visible", is_check=True),
                self._cell(hidden, f"{question.name}_hidden", is_check=True),
            ]
        write_notebook(self.course / "source/ps1/ps1.ipynb", cells)
        (self.course / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'course'\n")
        run([self.program, "generate_assignment", "ps1"], cwd=self.course)

    @staticmethod
    def _cell(source: str, name: str, is_check: bool) -> NotebookNode:
        marks = {"grade": is_check, "locked": is_check, "solution": not is_check, "task": False}
        points = {"points": 1} if is_check else {}
        return new_code_cell(source, metadata={"nbgrader": {"schema_version": 3, "grade_id": name, **marks, **points}})

    def one(self) -> float:
        return self.many(1)

    def many(self, students: int) -> float:
        work = shutil.copytree(self.course, Path(mkdtemp(dir=self.folder)) / "course")
        for student in range(students):
            solve(work / "release/ps1/ps1.ipynb", student, work / f"submitted/s{student:04}/ps1/ps1.ipynb")
        seconds = run([self.program, "autograde", "ps1"], cwd=work)
        run([self.program, "export"], cwd=work)
        _require_full_marks("nbgrader", _column(work / "grades.csv", "score"), students)
        return seconds
