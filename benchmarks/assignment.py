"""The assignment that all three tools grade: three functions, each with a visible and a hidden check of one point."""

from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

IMPORTS = "import numpy as np"
FULL_MARKS = 6


@dataclass(frozen=True)
class Question:
    name: str
    parameters: str
    body: str
    arguments: str  # code, in which `rng` is a generator and `n` a sample size

    @property
    def header(self) -> str:
        return f"def {self.name}({self.parameters}):"

    @property
    def solution(self) -> str:
        return f"{self.header}\n{self.body}"

    def assertion(self, n: int) -> str:
        """The check as the peers take it: seeded inputs, and the answer written out."""
        setup = f"{IMPORTS}\nrng, n = np.random.default_rng({n}), {n}\n"
        scope: dict[str, object] = {}
        exec(f"{setup}{self.solution}\nanswer = {self.name}({self.arguments}).tolist()", scope)
        return f"{setup}assert np.allclose({self.name}({self.arguments}), {scope['answer']})"


_DISTANCES = "    distances = np.linalg.norm(Xq[:, None] - X[None], axis=2)\n"
QUESTIONS = (
    Question(
        "knn_predict",
        "X, y, Xq, k",
        _DISTANCES + "    return y[np.argsort(distances, axis=1)[:, :k]].mean(axis=1)",
        "rng.normal(size=(n, 3)), rng.normal(size=n), rng.normal(size=(8, 3)), 5",
    ),
    Question(
        "kde",
        "X, Xq, h",
        _DISTANCES
        + "    return np.exp(-distances**2 / (2 * h**2)).mean(axis=1) / (2 * np.pi * h**2) ** (X.shape[1] / 2)",
        "rng.normal(size=(n, 2)), rng.normal(size=(8, 2)), 0.5",
    ),
    Question(
        "ridge",
        "X, y, lam",
        "    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)",
        "rng.normal(size=(n, 4)), rng.normal(size=n), 2.0",
    ),
)
VISIBLE_SIZE, HIDDEN_SIZE = 50, 200


def write_notebook(path: Path, cells: list[nbformat.NotebookNode]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
    return path


def solve(starter: Path, student: int, path: Path) -> Path:
    """Fill in any tool's starter, so that no two students' notebooks are alike."""
    notebook = nbformat.read(starter, 4)
    for cell in notebook.cells:
        for question in QUESTIONS:
            if cell.cell_type == "code" and cell.source.startswith(question.header):
                cell.source = (
                    question.solution.replace("return ", f"answer_{student} = ") + f"\n    return answer_{student}"
                )
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


def write_course(root: Path) -> Path:
    """The assignment as a slopegrade course. Returns its starter."""
    for folder in ("reference", "graders/ps1"):
        (root / folder).mkdir(parents=True)
    (root / "course.toml").write_text("seed = 73105\n\n[assignments.ps1]\n")
    (root / "reference/ps1.py").write_text("\n\n".join([IMPORTS, *(question.solution for question in QUESTIONS)]))
    for kind, size in (("public", VISIBLE_SIZE), ("hidden", HIDDEN_SIZE)):
        checks = [
            f"@pytest.mark.points(1)\ndef test_{each.name}_{kind}(student, reference, rng, n={size}):\n"
            f"    arguments = {each.arguments}\n"
            f"    assert_close(student.{each.name}(*arguments), reference.{each.name}(*arguments))\n"
            for each in QUESTIONS
        ]
        header = "import pytest\nfrom slopegrade import assert_close\n"
        (root / f"graders/ps1/test_{kind}.py").write_text("\n".join([header, *checks]))
    cells = [new_code_cell(IMPORTS), new_code_cell("from selfcheck import check")]
    for number, question in enumerate(QUESTIONS, 1):
        cells += [
            new_markdown_cell(f"## Question {number} (2 points)"),
            new_code_cell(f"{question.header}\n    raise NotImplementedError"),
            new_code_cell(f"check({number})"),
        ]
    return write_notebook(root / "assignments/ps1/ps1.ipynb", cells)
