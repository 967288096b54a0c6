"""Which notebooks in one student's folder are their homework."""

import os
from collections.abc import Iterator
from pathlib import Path

from slopegrade.course import Course
from slopegrade.errors import GraderError, UnreadableError, UsageError
from slopegrade.grading.grader import Grader
from slopegrade.grading.job import Job
from slopegrade.notebook.recognition import Catalogue
from slopegrade.notebook.submission import Submission
from slopegrade.results import Result
from slopegrade.text import listed, printable

MAX_NOTEBOOKS = 200


def notebooks_with_work(folder: Path, catalogue: Catalogue, course: Course) -> dict[Path, str]:
    """Each notebook to grade, with its homework.

    One with its starter's name stands for that homework, even if it cannot be read. Only where it is missing or
    untouched do renamed copies count.
    """
    named: dict[Path, str] = {}
    renamed: dict[Path, str] = {}
    by_file_name = {each.starter.name.casefold(): name for name, each in course.assignments.items()}
    for path in _notebooks(folder):
        name = by_file_name.get(path.name.casefold())
        try:
            work = catalogue.identify(Submission.from_file(path, course.private_paths), name)
        except UnreadableError:
            if name:
                named[path] = name
            continue
        if work.has_work:
            (named if name else renamed)[path] = work.starter.assignment.name
    return named | {path: name for path, name in renamed.items() if name not in named.values()}


def grade_file(grader: Grader, path: Path, assignment: str, public: bool) -> Result:
    try:
        return grader.grade(Job(Submission.from_file(path, grader.course.private_paths), assignment, public))
    except UnreadableError as error:
        return Result.unreadable(str(error), assignment)


def grade_hand_in(grader: Grader, folder: Path, public: bool) -> tuple[str, Result]:
    """The name and result of the one notebook in a folder, for a course of one homework."""
    assignment, *others = grader.course.assignments
    if others:
        raise UsageError("A platform grades one homework. Use the bundle that `release --for` writes.")
    try:
        paths = list(notebooks_with_work(folder, grader.catalogue, grader.course))
        # Without work, the grade of what was handed in says why.
        paths = paths or sorted(_notebooks(folder), key=lambda path: path.stem != assignment)[:1]
        if not paths:
            raise UnreadableError(f"No notebook was handed in. Hand in {assignment}.ipynb itself, not a PDF or script.")
        if len(paths) > 1:
            names = listed(printable(path.relative_to(folder).as_posix()) for path in paths[:5])
            raise UnreadableError(f"Several notebooks hold work: {names}. Name the one to grade {assignment}.ipynb.")
    except UnreadableError as error:
        return f"{assignment}.ipynb", Result.unreadable(str(error), assignment)
    except GraderError as error:
        return f"{assignment}.ipynb", Result.withheld(str(error), assignment)
    return paths[0].relative_to(folder).as_posix(), grade_file(grader, paths[0], assignment, public)


def _notebooks(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    paths = list(_walk(folder))
    if len(paths) > MAX_NOTEBOOKS:
        raise UnreadableError(f"This folder holds over {MAX_NOTEBOOKS} notebooks. Keep only the homework's.")
    return paths


def _walk(folder: Path) -> Iterator[Path]:
    """Without checkpoints, installed packages, the grader's own starters, and links, which could lead anywhere."""
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__"))
            and name != "site-packages"
            and not (here / name / "course.toml").exists()
        )
        paths = (here / name for name in sorted(files) if name.lower().endswith(".ipynb") and name[0] != ".")
        yield from (path for path in paths if not path.is_symlink())
