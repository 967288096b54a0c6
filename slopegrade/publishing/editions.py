"""What `release` writes for each audience. Each function returns files that it has tried."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from slopegrade.course import Course, Limits
from slopegrade.errors import GraderError, UsageError
from slopegrade.files import write_atomically
from slopegrade.grading.grader import Grader
from slopegrade.grading.job import Job
from slopegrade.notebook.submission import Submission
from slopegrade.publishing.engine import engine_files
from slopegrade.publishing.leaks import leaks
from slopegrade.publishing.material import data_files, handouts, private_course, public_course, under
from slopegrade.publishing.order import Files, Order, UnfitError
from slopegrade.publishing.solutions import solution_notebook
from slopegrade.publishing.templating import fill, fill_folder
from slopegrade.publishing.trial import staged, try_engine, try_full_marks, try_parity
from slopegrade.reports.gradescope import gradescope_results
from slopegrade.results import Result
from slopegrade.verifying.submissions import correct_submissions

COURSE = "course"  # a bundle's folder for the grader's own copy, since students write in their starters

_GRADER_MB = 330  # the grader, and a kernel that has imported all that students may
_SMALLEST_ALLOWANCE_MB = 64
_GRADESCOPE_SECONDS = 240  # of CPU: at half a CPU, it leaves a margin within Gradescope's ten minutes


def for_students(order: Order) -> Files:
    selfchecks = {f"assignments/{name}/selfcheck.py": fill("selfcheck.py", assignment=name) for name in order.names}
    extras = fill_folder("students", name=order.course.settings.name, assignments=order.assignments)
    return _public_bundle(order) | handouts(order) | selfchecks | extras


def for_classroom50(order: Order) -> Files:
    files: Files = {}
    for name in order.names:
        files |= under(name, _public_bundle(replace(order, names=[name])) | fill_folder("classroom50"))
    return files


def for_gradescope(order: Order) -> Files:
    return {f"{name}.zip": _zipped(_gradescope_bundle(replace(order, names=[name]))) for name in order.names}


def solutions(order: Order) -> Files:
    files: Files = {}
    jobs = []
    for assignment in order.assignments:
        notebook = solution_notebook(assignment)
        files |= under(assignment.name, data_files(assignment) | {f"{assignment.name}_solution.ipynb": notebook})
        jobs.append(Job(Submission("The solution notebook", notebook), assignment.name))
    try_full_marks(order, order.course, jobs, "Does the reference reuse a name that the starter has for another thing?")
    return files


EDITIONS: dict[str, Callable[[Order], Files]] = {
    "students": for_students,
    "gradescope": for_gradescope,
    "classroom50": for_classroom50,
    "solutions": solutions,
}


def _public_bundle(order: Order) -> Files:
    material = public_course(order)
    if found := list(leaks(order, material)):
        raise UnfitError("\n".join(found))
    files = engine_files(order.course) | under(COURSE, material)
    with staged(files) as folder:
        shipped = Course.load(folder / COURSE)
        with Grader(order.course, order.sandbox) as grader:
            for assignment in order.assignments:
                order.progress(f"{assignment.name}: recording the reference's answers")
                try:
                    recorder = grader.record(Job(correct_submissions(assignment)[0], assignment.name, public=True))
                except GraderError as error:
                    raise UnfitError(f"The answers of {assignment.name} cannot be recorded. {error}") from None
                copy = shipped.assignment(assignment.name)
                files[copy.recording.relative_to(folder).as_posix()] = recording = recorder.to_bytes(copy)
                write_atomically(copy.recording, recording)
        try_parity(order, shipped)
        try_engine(order, folder)
    return files


def _gradescope_bundle(order: Order) -> Files:
    (assignment,) = order.assignments
    material = private_course(order, _gradescope_limits(order.course.settings.limits, order.container_mb))
    files = engine_files(order.course) | under(COURSE, material) | fill_folder("gradescope")
    files["withheld.json"] = gradescope_results(Result.withheld("")).encode()
    with staged(files) as folder:
        jobs = [Job(submission, assignment.name) for submission in correct_submissions(assignment)]
        advice = "If it ran out of memory, raise Gradescope's setting and --container-mb."
        try_full_marks(order, Course.load(folder / COURSE), jobs, advice)
        try_engine(order, folder)
    return files


def _gradescope_limits(limits: Limits, container_mb: int) -> Limits:
    allowance = (container_mb - _GRADER_MB) // 2  # a notebook has it once for its cells, and once more for the checks
    if allowance < _SMALLEST_ALLOWANCE_MB:
        raise UsageError(f"--container-mb must be at least {_GRADER_MB + 2 * _SMALLEST_ALLOWANCE_MB}.")
    return structs.replace(
        limits,
        memory_mb=min(limits.memory_mb, allowance),
        returned_mb=min(limits.returned_mb, allowance // 8),  # the grader holds several copies of an answer
        submission_seconds=min(limits.submission_seconds, _GRADESCOPE_SECONDS),
    )


def _zipped(files: Files) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts wherever the zip was made
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
