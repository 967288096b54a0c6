"""Trying a finished bundle, in a temporary folder, before it is handed out."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from slopegrade.course import Assignment, Course
from slopegrade.files import write_atomically
from slopegrade.grading.job import Job
from slopegrade.grading.modules import load_mistakes
from slopegrade.grading.pool import Pool
from slopegrade.notebook.starter import Starter
from slopegrade.publishing.order import Files, Order, UnfitError
from slopegrade.results import Result
from slopegrade.verifying.submissions import correct_submissions, mistaken_submission, worthless_submissions

_PARITY_ADVICE = (
    "Students run against recorded answers. In a public check, the inputs must not depend on the student's answers "
    "or on how far a rate check ran, and any file that it reads must lie beside the starter."
)


@contextmanager
def staged(files: Files) -> Iterator[Path]:
    with TemporaryDirectory(prefix="slopegrade-release-") as name:
        folder = Path(name).resolve()
        for path, content in files.items():
            write_atomically(folder / path, content)
        yield folder


def try_engine(order: Order, bundle: Path) -> None:
    """The bundle's own `grade.py` must give the reference full marks, and draw its page."""
    for assignment in order.assignments:
        order.progress(f"{assignment.name}: running the bundle's grade.py")
        with staged({assignment.starter.name: correct_submissions(assignment)[0].content}) as folder:
            command = [sys.executable, str(bundle / "grade.py"), assignment.starter.name, "--html", "feedback.html"]
            command += ["--assignment", assignment.name, *([] if order.sandbox else ["--no-sandbox"])]
            run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
        if run.returncode:
            raise UnfitError(f"The reference of {assignment.name} fails in the bundle.\n{run.stdout}{run.stderr}")


def try_full_marks(order: Order, course: Course, jobs: list[Job], advice: str) -> None:
    for job, result in zip(jobs, _results(order, course, jobs), strict=True):
        if result.exit_code:
            lost = (f"{check.id}: {check.message}" for check in result.checks if check.outcome == "failed")
            why = result.fault or next(lost, " ".join(result.notes))
            raise UnfitError(f"{job.submission.name} of {job.assignment} loses points. {why}\n{advice}")


def try_parity(order: Order, shipped: Course) -> None:
    """Right, wrong and empty work must get the verdicts and diagnoses in the bundle that `--public` gives staff."""
    jobs = [job for assignment in order.assignments for job in _public_trials(assignment)]
    live, recorded = _results(order, order.course, jobs), _results(order, shipped, jobs)
    for job, ours, theirs in zip(jobs, live, recorded, strict=True):
        if (difference := _difference(ours, theirs)) is not None:
            raise UnfitError(
                f"{job.submission.name} of {job.assignment} is judged differently in the bundle. {difference}\n"
                f"{_PARITY_ADVICE}"
            )


def _public_trials(assignment: Assignment) -> Iterator[Job]:
    for submission in [*correct_submissions(assignment), *worthless_submissions(Starter(assignment))]:
        yield Job(submission, assignment.name, public=True)
    for mistake in load_mistakes(assignment):
        yield Job(mistaken_submission(assignment, mistake), assignment.name, public=True, functions=(mistake.function,))


def _results(order: Order, course: Course, jobs: list[Job]) -> list[Result]:
    results: dict[int, Result] = {}
    with Pool(course, order.jobs, order.sandbox) as pool:
        for index, result in pool.grade_all(enumerate(jobs)):
            results[index] = result
            order.progress(f"{result.assignment}: trying the release, {len(results)} of {len(jobs)}")
    return [results[index] for index in range(len(jobs))]


def _difference(ours: Result, theirs: Result) -> str | None:
    if ours.status != theirs.status or len(ours.checks) != len(theirs.checks):
        return theirs.fault or ours.fault or "It runs other checks."
    for check, other in zip(ours.checks, theirs.checks, strict=True):
        for field in ("id", "outcome", "score", "diagnosis"):
            if (wanted := getattr(check, field)) != (got := getattr(other, field)):
                return f"In {check.id}, its {field} is {got!r} instead of {wanted!r}."
    return None
