"""`grade.py session`, which `check()` calls from a notebook."""

import argparse
import json
from pathlib import Path

from slopegrade.cli.options import add_sandbox
from slopegrade.files import write_atomically


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="HW")
    parser.add_argument("history", type=Path, help="a JSON list of the cells that have run, in order")
    parser.add_argument("feedback", type=Path, help="where to write the output cell, as JSON by MIME type")
    parser.add_argument("--question", action="append", default=[], metavar="N", help="check only this question")
    add_sandbox(parser)


def execute(arguments: argparse.Namespace) -> int:
    from msgspec.structs import replace

    from slopegrade.bundled.history import current_cells
    from slopegrade.course import Course
    from slopegrade.grading.grader import Grader
    from slopegrade.grading.job import Job
    from slopegrade.notebook.submission import Submission, find_helpers
    from slopegrade.reports.feedback import feedback_fragment
    from slopegrade.reports.terminal import render

    course = Course.load(arguments.course)
    with Grader(course, arguments.sandbox) as grader:
        graded = grader.catalogue.starter(arguments.assignment).names
        cells = current_cells(json.loads(arguments.history.read_bytes()), graded)
        content = json.dumps({"cells": [{"cell_type": "code", "source": source} for source in cells]}).encode()
        submission = Submission("session", content, find_helpers(content, _read_if_there))
        result = grader.grade(Job(submission, arguments.assignment, public=True, questions=tuple(arguments.question)))
    # A session holds no Markdown, and no hidden check has run, so the fault is the student's to read.
    result = replace(result, written=[], notes=[*result.notes, *filter(None, [result.fault])], fault="")
    text = "\n".join("".join(piece for piece, _ in line) for line in render(result, "as it now stands"))
    write_atomically(arguments.feedback, json.dumps({"text/html": feedback_fragment(result), "text/plain": text}))
    return result.exit_code


def _read_if_there(name: str) -> bytes | None:
    return Path(name).read_bytes() if Path(name).is_file() else None
