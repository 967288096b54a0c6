"""`grade.py NOTEBOOK`."""

import argparse
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from slopegrade.cli.options import add_sandbox, add_seed
from slopegrade.cli.outputs import add_junit, require_harmless
from slopegrade.errors import GraderError, UnreadableError
from slopegrade.execution.launcher import Launcher, default_launcher
from slopegrade.files import write_atomically
from slopegrade.notebook.imports import imported_modules

if TYPE_CHECKING:
    from slopegrade.results import Result

_PEEK_BYTES = 300_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notebook", type=Path, help="the .ipynb file to grade")
    parser.add_argument("--assignment", metavar="NAME", help="the homework (default: recognised from the notebook)")
    parser.add_argument("--public", action="store_true", help="run the public checks only")
    parser.add_argument("--question", action="append", default=[], metavar="N", help="check only this question")
    add_seed(parser)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the full result, for staff")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a page of feedback, safe for the student")
    add_junit(parser)
    add_sandbox(parser)


def execute(arguments: argparse.Namespace) -> int:
    require_harmless([arguments.json, arguments.html, arguments.junit], arguments.notebook)
    # The kernel's libraries load on another core while this process imports its own.
    with closing(default_launcher()) as launcher:
        launcher.preload(_peek_at_imports(arguments.notebook))
        result = _grade(arguments, launcher)

    from slopegrade.reports import terminal

    _write_reports(arguments, result)
    terminal.show(terminal.render(result, arguments.notebook.name))
    return result.exit_code


def _write_reports(arguments: argparse.Namespace, result: "Result") -> None:
    if arguments.json:
        write_atomically(arguments.json, result.to_json())
    if arguments.html:
        from slopegrade.reports.feedback import feedback_page

        write_atomically(arguments.html, feedback_page(result))
    if arguments.junit:
        from slopegrade.reports.junit import junit

        write_atomically(arguments.junit, junit({arguments.notebook.name: result}))


def _peek_at_imports(notebook: Path) -> set[str]:
    with suppress(OSError):
        if notebook.is_file():
            with notebook.open("rb") as file:
                return imported_modules(file.read(_PEEK_BYTES).decode("latin-1"))
    return set()


def _grade(arguments: argparse.Namespace, launcher: Launcher) -> "Result":
    from slopegrade.course import Course
    from slopegrade.grading.grader import Grader
    from slopegrade.grading.job import Job
    from slopegrade.notebook.submission import Submission
    from slopegrade.reports.terminal import progress_line
    from slopegrade.results import Result

    try:
        course = Course.load(arguments.course)
        submission = Submission.from_file(arguments.notebook, course.private_paths)
    except UnreadableError as error:
        return Result.unreadable(str(error))
    except GraderError as error:
        return Result.withheld(str(error))
    job = Job(submission, arguments.assignment, arguments.public, arguments.seed, questions=tuple(arguments.question))
    with progress_line() as progress:
        return Grader(course, arguments.sandbox, launcher=launcher).grade(job, progress)
