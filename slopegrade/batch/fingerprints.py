"""Digests of all that a result depends on. A stored result is reused only while its digest stays the same."""

import hashlib
import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec

from slopegrade.course import Assignment, Course
from slopegrade.execution.environment import BUILT_IN_COURSE, ENGINE, package_folders
from slopegrade.gradebook.records import HandIn
from slopegrade.notebook.imports import imported_modules

_COURSE_FOLDERS = ("assignments", "graders", "reference")


def digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:32]


@cache
def engine_digest() -> str:
    return _digest_of_files(ENGINE, [path for path in _files_under(ENGINE) if not path.is_relative_to(BUILT_IN_COURSE)])


def course_files(course: Course) -> list[Path]:
    return [path for folder in _COURSE_FOLDERS for path in _files_under(course.root / folder)]


class Fingerprints:
    def __init__(self, course: Course, seed: int | None, sandbox: bool) -> None:
        files, settings = course_files(course), course.settings
        common = (engine_digest(), _environment(), settings.limits, settings.seed if seed is None else seed, sandbox)
        self._by_assignment: dict[str | None, str] = {
            name: digest(
                common,
                _digest_of_files(course.root, _files_behind(assignment, course, files)),
                (name, assignment.title, assignment.settings.written),
            )
            for name, assignment in course.assignments.items()
        }
        self._by_assignment[None] = digest(list(self._by_assignment.values()))
        starters = [each.starter for each in course.assignments.values() if each.starter.is_file()]
        self._starters = _digest_of_files(course.root, starters)

    def of_result(self, hand_in: HandIn) -> str:
        return digest(self._by_assignment[hand_in.assignment], hand_in.content, hand_in.helpers)

    def of_recognition(self, hand_in: HandIn) -> str:
        return digest(self._starters, self._by_assignment[hand_in.assignment])


def _files_behind(assignment: Assignment, course: Course, files: list[Path]) -> list[Path]:
    """A homework's own files, the shared modules, and the files of any other homework that these import."""
    homeworks = set(course.assignments)
    owners = {path: path.relative_to(course.root).parts[1].removesuffix(".py") for path in files}
    handouts = course.root / "assignments"
    wanted: set[str] = set()
    found = {assignment.name}
    while found - wanted:
        wanted |= found
        chosen = [
            path
            for path, owner in owners.items()
            if owner in wanted or not (owner in homeworks or path.is_relative_to(handouts))
        ]
        code = "\n".join(path.read_text("utf-8", errors="replace") for path in chosen if path.suffix == ".py")
        found = homeworks.intersection(part for module in imported_modules(code) for part in module.split("."))
    return chosen


def _files_under(folder: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(filter(Path.is_file, files))


def _digest_of_files(root: Path, files: Iterable[Path]) -> str:
    return digest({path.relative_to(root).as_posix(): hashlib.sha256(path.read_bytes()).digest() for path in files})


def _environment() -> list[str]:
    """Python's version and every package's, since installing what a student imports can change their score."""
    folders = map(Path, package_folders())
    return [sys.version, *sorted(path.name for folder in folders for path in folder.glob("*.dist-info"))]
