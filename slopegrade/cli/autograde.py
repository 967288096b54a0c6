"""`grade.py autograde`, which the scripts in a platform's bundle call."""

import argparse
import os
from pathlib import Path

from slopegrade.cli.options import add_sandbox
from slopegrade.files import write_atomically


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("platform", choices=["gradescope", "classroom50"])
    parser.add_argument("submission", type=Path, help="the folder that was handed in")
    parser.add_argument("results", type=Path, help="the folder for the platform's files")
    add_sandbox(parser)


def execute(arguments: argparse.Namespace) -> int:
    """Both platforms want 0 whenever there is a grade, however low."""
    from slopegrade.bundled.finding import grade_hand_in
    from slopegrade.course import Course
    from slopegrade.grading.grader import Grader
    from slopegrade.reports import github, terminal
    from slopegrade.reports.classroom50 import classroom50_result
    from slopegrade.reports.gradescope import gradescope_results

    is_gradescope = arguments.platform == "gradescope"
    private = [arguments.results] if is_gradescope else []
    with Grader(Course.load(arguments.course), arguments.sandbox, private) as grader:
        name, result = grade_hand_in(grader, arguments.submission, public=not is_gradescope)
    terminal.show(terminal.render(result, name))
    is_withheld = result.status == "grader_error"
    if is_gradescope:
        write_atomically(arguments.results / "results.json", gradescope_results(result))
    elif not is_withheld:
        write_atomically(arguments.results / "result.json", classroom50_result(result, os.environ))
        write_atomically(arguments.results / "release-body.md", github.summary({name: result}))
    return result.exit_code if is_withheld else 0
