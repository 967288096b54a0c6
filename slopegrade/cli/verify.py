"""`grade.py verify`."""

import argparse
import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING

from slopegrade.cli.options import add_jobs, add_sandbox, positive

if TYPE_CHECKING:
    from slopegrade.course import Course


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="HW", help="the homeworks to prove (default: all)")
    parser.add_argument("--seeds", type=positive, default=0, metavar="N", help="repeat on N fresh seeds, with margins")
    parser.add_argument("--seed", type=int, metavar="N", help="the first of those seeds (default: random)")
    add_jobs(parser)
    add_sandbox(parser)


def execute(arguments: argparse.Namespace) -> int:
    from slopegrade.course import Course

    first = secrets.randbelow(10**9) if arguments.seed is None else arguments.seed
    seeds = range(first, first + (arguments.seeds or int(arguments.seed is not None)))
    course = Course.load(arguments.course)
    return 0 if verify(course, arguments.assignments, seeds, arguments.jobs, arguments.sandbox) else 1


def verify(course: "Course", names: list[str], seeds: Sequence[int], jobs: int | None, sandbox: bool) -> bool:
    """Prove the named homeworks, or all, and print each proof as it ends. Returns whether all hold."""
    from slopegrade.grading.pool import Pool
    from slopegrade.reports.terminal import progress_line, show
    from slopegrade.verifying.proof import prove
    from slopegrade.verifying.report import render

    assignments = [course.assignment(name) for name in names or course.assignments]
    holds = True
    with Pool(course, jobs, sandbox) as pool:
        for assignment in assignments:
            with progress_line() as progress:
                proof = prove(assignment, pool, seeds, progress)
            show(render(proof, len(seeds)))
            holds &= not proof.problems
    return holds
