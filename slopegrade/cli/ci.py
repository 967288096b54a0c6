"""`grade.py ci`."""

import argparse
import os
import secrets
from pathlib import Path
from typing import TYPE_CHECKING

from slopegrade.cli.options import add_sandbox
from slopegrade.cli.outputs import add_junit, require_harmless
from slopegrade.files import write_atomically

if TYPE_CHECKING:
    from slopegrade.results import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="one student's repository (default: here)")
    add_junit(parser)
    parser.add_argument("--feedback", type=Path, metavar="DIR", help="write a page for each notebook, with its plots")
    add_sandbox(parser)


def execute(arguments: argparse.Namespace) -> int:
    from slopegrade.bundled.finding import grade_file, notebooks_with_work
    from slopegrade.course import Course
    from slopegrade.grading.grader import Grader
    from slopegrade.reports.feedback import feedback_page
    from slopegrade.reports.junit import junit

    require_harmless([arguments.junit])
    course, folder = Course.load(arguments.course), arguments.folder
    with Grader(course, arguments.sandbox) as grader:
        results = {
            path.relative_to(folder).as_posix(): grade_file(grader, path, assignment, public=True)
            for path, assignment in notebooks_with_work(folder, grader.catalogue, course).items()
        }
    if arguments.junit:
        write_atomically(arguments.junit, junit(results))
    for file, result in results.items() if arguments.feedback else ():
        write_atomically((arguments.feedback / file).with_suffix(".html"), feedback_page(result))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _report_to_github(results, folder)
    else:
        _show(results)
    return max((result.exit_code for result in results.values()), default=0)


def _show(results: "dict[str, Result]") -> None:
    from slopegrade.reports import terminal
    from slopegrade.reports.github import NOTHING_YET

    for file, result in results.items():
        terminal.show([*terminal.render(result, file), []])
    if not results:
        print(NOTHING_YET)


def _report_to_github(results: "dict[str, Result]", folder: Path) -> None:
    from slopegrade.reports.github import annotations, summary

    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}")
    _show(results)
    print(f"::{token}::")
    for file, result in results.items():
        source = (folder / file).read_text("utf-8", errors="replace") if result.status == "graded" else ""
        for line in annotations((folder / file).as_posix(), result, source):
            print(line)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as page:
            page.write(summary(results))
