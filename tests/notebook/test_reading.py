import json

import pytest

from slopegrade.errors import UnreadableError
from slopegrade.grading.job import Job
from slopegrade.notebook.reading import MAX_FILE_MB, read_file
from slopegrade.notebook.submission import Submission
from tests.support import CORRECT, HW1_STARTER, IMPORTS, MEAN, NORM, SCALE, markdown, notebook, write

CLEAN = notebook(markdown("Größe β"), *CORRECT).decode().replace("\\u00f6", "ö")


def with_cells(**fields):
    return notebook(*({"cell_type": "code", "source": source.splitlines(True), **fields} for source in CORRECT))


FORMAT_3 = {
    "nbformat": 3,
    "nbformat_minor": 0,
    "metadata": {"name": ""},
    "worksheets": [
        {
            "cells": [
                {"cell_type": "heading", "level": 1, "source": ["Title"]},
                *({"cell_type": "code", "input": source.splitlines(True), "outputs": []} for source in CORRECT),
            ]
        }
    ],
}

READABLE = {
    "byte-order mark": lambda: CLEAN.encode("utf-8-sig"),
    "UTF-16": lambda: CLEAN.encode("utf-16"),
    "UTF-16 without a mark": lambda: CLEAN.encode("utf-16-be"),
    "Windows-1252": lambda: CLEAN.encode("cp1252"),
    "CRLF": lambda: CLEAN.replace("\n", "\r\n").replace("\\n", "\\r\\n").encode(),
    "format 3": lambda: json.dumps(FORMAT_3).encode(),
    "format 4.0": lambda: notebook(*CORRECT, nbformat_minor=0),
    "4.5 without ids": lambda: notebook(*CORRECT, nbformat_minor=5),
    "duplicate ids": lambda: with_cells(id="same"),
    "no cell metadata": with_cells,
    "no notebook metadata": lambda: json.dumps({"cells": json.loads(CLEAN)["cells"]}).encode(),
    "invalid metadata": lambda: notebook(*CORRECT, metadata={"kernelspec": 7, "widgets": [], "language_info": None}),
    "foreign kernel": lambda: notebook(*CORRECT, metadata={"kernelspec": {"name": "ir", "language": "R"}}),
    "skip tags": lambda: with_cells(metadata={"tags": ["skip-execution"]}),
    "50 MB of images": lambda: with_cells(
        outputs=[{"output_type": "display_data", "data": {"image/png": "A" * 17_000_000}}]
    ),
}

UNREADABLE = {
    "empty": (b"", "is empty"),
    "blank": (b" \n\0", "is empty"),
    "truncated": (CLEAN[:200].encode(), "truncated: it stops at line"),
    "conflict": (CLEAN.replace("\n", "\n<<<<<<< HEAD\n", 1).encode(), "conflict markers, first at line 2"),
    "damaged": (CLEAN.replace(",", "", 1).encode(), "damaged at line"),
    "web page": (b"\n<!DOCTYPE html><html></html>", "web page"),
    "PDF": (b"%PDF-1.7\n\xe2\xe3\xcf\xd3", "PDF"),
    "zip": (b"PK\x03\x04\x14\x00\x00\x00", "zip archive"),
    "LFS": (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 1", "git lfs pull"),
    "script": (b"import numpy as np\n", "script"),
    "other JSON": (b'{"name": "x"}', "not a Jupyter notebook"),
    "JSON list": (b"[1, 2]", "not a Jupyter notebook"),
    "odd cells": (b'{"cells": [1]}', "not a Jupyter notebook"),
    "R": (notebook("sample_mean <- function(x) {\n  mean(x)\n}"), "written in R"),
    "Julia": (notebook("f(x) = 1", metadata={"kernelspec": {"language": "julia"}}), "written in julia"),
    "deep": (b'{"cells": ' + b"[" * 200_000, "nested"),
    "many cells": (notebook(*["1"] * 5001), "5,000 cells"),
    "much code": (notebook("x = 1\n" * 400_000), "2 MB of code"),
    "no work": (notebook("print(1)"), "holds no work"),
}


@pytest.mark.parametrize("form", READABLE)
def test_every_form_of_notebook_gets_its_marks(grader, form):
    result = grader.grade(Job(Submission("work.ipynb", READABLE[form]())))
    assert (result.score, result.notes) == (20, [])


@pytest.mark.parametrize("form", UNREADABLE)
def test_what_cannot_be_graded_names_its_cause(grader, form):
    content, words = UNREADABLE[form]
    result = grader.grade(Job(Submission("work.ipynb", content)))
    assert (result.status, result.score, result.exit_code) == ("unreadable", None, 2)
    assert words in result.notes[0]


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.ipynb").open("wb") as file:
        file.truncate(MAX_FILE_MB * 2**20 + 1)
    with pytest.raises(UnreadableError, match="over the limit"):
        read_file(tmp_path / "huge.ipynb")


def test_content_beats_the_file_name_and_the_metadata(grader):
    content = notebook(IMPORTS, NORM, metadata={"slopegrade": {"assignment": "hw1"}})
    assert grader.grade(Job(Submission("hw1.ipynb", content))).assignment == "hw2"


def test_a_tie_is_broken_by_the_file_name_or_asks(grade):
    assert "--assignment" in grade(*CORRECT, NORM).notes[0]
    assert grade(*CORRECT, NORM, name="Homework 02 (1).ipynb").assignment == "hw2"
    assert grade(*CORRECT, NORM, assignment="HW1").score == 20


def test_the_untouched_starter_says_so(grade):
    result = grade(*HW1_STARTER)
    assert (result.score, result.has_work) == (0, False)
    assert len(result.notes) == 1
    assert "no work" in result.notes[0]


def test_a_written_answer_is_what_the_student_added(grade):
    cells = [*HW1_STARTER[:-1], markdown("By *Chebyshev*.\n$$\nx\n$$"), markdown("And more."), MEAN, SCALE]
    assert grade(*cells[:-2]).written[0].answer == "By *Chebyshev*.\n$$\nx\n$$\n\nAnd more."
    assert grade(*HW1_STARTER).written[0].answer == ""


def test_only_the_helper_files_that_a_notebook_names_come_along(tmp_path):
    for name in ("utils.py", "deeper.py", "data/points.csv", "unrelated.py", "secret.txt", "private/key.txt"):
        write(tmp_path / "work" / name, "import deeper" if name == "utils.py" else "1")
    write(tmp_path / "outside.txt", "1")
    write(tmp_path / "work/result.json", '{\n "format": 1,\n "assignment": "hw1"}')
    (tmp_path / "work/link.txt").symlink_to(tmp_path / "outside.txt")
    code = "from utils import *\n'./data/points.csv', 'link.txt', '../outside.txt', 'private/key.txt', 'result.json'"
    submission = Submission.from_file(write(tmp_path / "work/a.ipynb", notebook(code)), [tmp_path / "work/private"])
    assert sorted(submission.helpers) == ["data/points.csv", "deeper.py", "utils.py"]
