"""Every other command, and notebooks unlike the benchmark's."""

import json
import shutil
from functools import partial
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_output

from benchmarks.timing import GRADE, ROOT, Command, heading, medians, row, run
from benchmarks.tools import Slopegrade

EXAMPLE = ROOT / "examples/hw4_correct.ipynb"
STUDENTS = 200


def measure(folder: Path) -> None:
    _commands(folder)
    _notebooks(folder)


def _commands(folder: Path) -> None:
    bundle, history = folder / "bundle", folder / "history.json"
    once = {
        "`verify`, all eight homeworks": run([*GRADE, "verify"]),
        "`release`, which verifies first": run([*GRADE, "release", "--out", bundle]),
    }
    history.write_text(
        json.dumps([cell.source for cell in nbformat.read(EXAMPLE, 4).cells if cell.cell_type == "code"])
    )
    ours = Slopegrade(folder / "class")
    batch, out = ours.batch_command(STUDENTS)
    run(batch)
    gradebook: Command = [*GRADE, "gradebook", out, "--course", ours.course]

    def all_pages() -> float:
        for name in ("feedback", "staff"):
            shutil.rmtree(out / name)
        return run(gradebook)

    session = [bundle / "slopegrade/bundled/launch.py", "session", "hw4", history, folder / "cell.json"]
    commands: dict[str, Command] = {
        "`--help`": [*GRADE, "--help"],
        "`doctor`": [*GRADE, "doctor"],
        "hw4 with `--public`": [*GRADE, EXAMPLE, "--public"],
        "hw4 in the students' bundle": [GRADE[0], bundle / "grade.py", EXAMPLE],
        "The process behind `check(2)` in hw4": [GRADE[0], *session, "--question=2"],
        "The process behind `check()` in hw4": [GRADE[0], *session],
        f"An unchanged rerun of {STUDENTS}": batch,
        f"`gradebook` for {STUDENTS}": gradebook,
    }
    measures = {name: partial(run, command) for name, command in commands.items()}
    heading("Command", "Time")
    for name, seconds in (medians({**measures, "The same, writing every page": all_pages}, 3) | once).items():
        row(name, f"{seconds:.2f} s")


def _notebooks(folder: Path) -> None:
    cells = nbformat.read(EXAMPLE, 4).cells
    image = new_output("display_data", {"image/png": "A" * 10**6})
    libraries = "import pandas as pd\nfrom sklearn.linear_model import LogisticRegression"
    names = [cell.source.split("(")[0][4:] for cell in cells if cell.source.startswith("def ")]
    wrong = [f"def {name}(*arguments):\n    return 1.0" for name in names]
    variants = {
        "As solved, with its plot": cells,
        "With 150 more cells": cells + [new_code_cell(f"x{index} = np.arange({index}).sum()") for index in range(150)],
        "With pandas and scikit-learn too": [new_code_cell(libraries), *cells],
        "With 20 MB of saved output": cells + [new_code_cell("1", outputs=[image]) for _ in range(20)],
        "Plain loops, with no plot": [
            new_code_cell((ROOT / "graders/hw4/solutions/independent.py").read_text("utf-8"))
        ],
        "Every answer wrong": cells + [new_code_cell(source) for source in wrong],
    }
    measures = {}
    for index, (name, variant) in enumerate(variants.items()):
        nbformat.write(nbformat.v4.new_notebook(cells=variant), path := folder / f"{index}.ipynb")
        measures[name] = partial(run, [*GRADE, path], exit_code=int("wrong" in name))
    heading("hw4", "Time")
    for name, seconds in medians(measures, 3).items():
        row(name, f"{seconds:.2f} s")
