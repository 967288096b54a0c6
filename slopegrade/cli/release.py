"""`grade.py release`."""

import argparse
from pathlib import Path

from slopegrade.cli.options import add_jobs, add_sandbox, positive
from slopegrade.cli.verify import verify
from slopegrade.text import counted, printable

NEXT_STEPS = {
    "students": "Push this folder to a template repository, or zip it.",
    "gradescope": "Upload each zip as its assignment's autograder. They hold the solutions: keep them from students.",
    "classroom50": "Copy each folder's contents to CLASSROOM/autograders/ASSIGNMENT/ in the classroom50 repository.",
    "solutions": "These are the solutions: keep them from students until every deadline has passed.",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="HW", help="the homeworks to release (default: all)")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write or to update")
    parser.add_argument("--for", dest="audience", choices=NEXT_STEPS, default="students", help="(default: students)")
    parser.add_argument(
        "--container-mb", type=positive, default=768, metavar="N", help="Gradescope's memory setting (default: 768)"
    )
    add_jobs(parser)
    add_sandbox(parser)


def execute(arguments: argparse.Namespace) -> int:
    from slopegrade.course import Course
    from slopegrade.publishing.destination import Destination
    from slopegrade.publishing.editions import EDITIONS
    from slopegrade.publishing.order import Order, UnfitError
    from slopegrade.reports.terminal import progress_line

    course = Course.load(arguments.course)
    names = list(dict.fromkeys(course.assignment(name).name for name in arguments.assignments or course.assignments))
    destination = Destination(arguments.out, arguments.audience, course)
    try:
        if not verify(course, names, (), arguments.jobs, arguments.sandbox):
            raise UnfitError("The course does not pass `verify`.")
        with progress_line() as progress:
            order = Order(course, names, arguments.jobs, arguments.sandbox, arguments.container_mb, progress)
            files = EDITIONS[arguments.audience](order)
    except UnfitError as error:
        print(printable(f"\n{error}\nNothing was written."))
        return 1
    # A students' bundle is one whole. The other editions have a part for each homework, which can be added one by one.
    removed = destination.write(files, replaces_all=arguments.audience == "students")
    gone = f" Removed {counted(len(removed), 'file')} of the last release." if removed else ""
    print(printable(f"\nTried and wrote {counted(len(files), 'file')} to {arguments.out}.{gone}"))
    print(NEXT_STEPS[arguments.audience])
    return 0
