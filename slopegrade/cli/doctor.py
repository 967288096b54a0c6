"""`grade.py doctor`."""

import argparse
import platform
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options of its own."""


def execute(arguments: argparse.Namespace) -> int:
    from msgspec.structs import asdict

    from slopegrade.course import Course
    from slopegrade.grading.grader import Grader
    from slopegrade.grading.guarding import require_sandbox
    from slopegrade.reports.terminal import Line, show

    course = Course.load(arguments.course)
    with Grader(course) as grader:
        greeting = grader.probe()
    material = "holds private material" if course.is_private else "holds nothing private, so it needs no sandbox"
    lines: list[Line] = [
        [("Course   ", "bold"), (f"{course.settings.name}, which {material}", "")],
        [("Machine  ", "bold"), (f"{platform.system()} {platform.release()}, Python {platform.python_version()}", "")],
        [("Kernels  ", "bold"), ("forked from a warm process" if sys.platform == "linux" else "started fresh", "")],
        [("Sandbox  ", "bold"), (greeting.mechanism or "none", "")],
        [],
        [("Student code, as tried just now", "bold")],
        *(
            [("  ✓ ", "green") if holds else ("  ✗ not enforced: ", "red"), (guard, "")]
            for guard, holds in greeting.guards.items()
        ),
        [],
        [("Limits", "bold")],
        *([(f"  {name:<20}{value:,g}", "")] for name, value in asdict(course.settings.limits).items()),
    ]
    show(lines)
    if course.is_private:
        require_sandbox(greeting)
    return 0
