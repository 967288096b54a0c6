"""The engine as a bundle carries it, with the packages that it needs."""

import tomllib
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from slopegrade.bundled.launch import SUPPORTED
from slopegrade.course import Course
from slopegrade.execution.environment import BUILT_IN_COURSE, ENGINE
from slopegrade.publishing.order import Files, UnfitError
from slopegrade.publishing.templating import fill

_PROJECT = BUILT_IN_COURSE if BUILT_IN_COURSE.is_dir() else ENGINE.parent  # installed, or a checkout

# What grading one student's work takes. The built-in course, which holds the solutions, is not among them.
_PACKAGES = ("bundled", "checks", "execution", "grading", "notebook", "reports")
_COMMANDS = ("__init__", "autograde", "ci", "doctor", "grade", "options", "outputs", "session")
_SUFFIXES = (".py", ".html", ".css", ".js")


def engine_files(course: Course) -> Files:
    paths = [
        *ENGINE.glob("*.py"),
        *(ENGINE / "cli" / f"{name}.py" for name in _COMMANDS),
        *(path for name in _PACKAGES for path in (ENGINE / name).rglob("*") if path.suffix in _SUFFIXES),
    ]
    project = tomllib.loads((_PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = _requirement_lines(course.root / "requirements.txt")
    return {
        **{f"slopegrade/{path.relative_to(ENGINE).as_posix()}": path.read_bytes() for path in sorted(paths)},
        f"slopegrade/bundled/{SUPPORTED}": _text([*project["dependencies"], *extras]),
        "requirements.txt": _text([*_pinned(project["dependencies"]), *extras]),
        "grade.py": fill("grade.py"),
    }


def _pinned(dependencies: list[str]) -> list[str]:
    """The pins of these packages and of all that they need on any platform, without the developers' tools."""
    constraints = [(_name(line), line) for line in _requirement_lines(_PROJECT / "constraints.txt")]
    pins: dict[str, list[str]] = {}
    pending = list(dependencies)
    while pending:
        requirement = Requirement(line := pending.pop())
        if (name := _name(line)) in pins or "extra ==" in str(requirement.marker):
            continue
        pins[name] = [pin for pinned, pin in constraints if pinned == name]
        with suppress(PackageNotFoundError):  # it is for another platform
            pending += requires(name) or []
            marker = f" ; {requirement.marker}" if requirement.marker else ""
            pins[name] = pins[name] or [f"{name}=={version(name)}{marker}"]
    return [line for name in sorted(pins) for line in pins[name]]


def _requirement_lines(path: Path) -> list[str]:
    """Only plain requirements: an index or an address in them could carry a password."""
    lines = (
        [line.partition("#")[0].strip() for line in path.read_text("utf-8-sig").splitlines()] if path.exists() else []
    )
    for line in filter(None, lines):
        try:
            is_plain = Requirement(line).url is None
        except InvalidRequirement:
            is_plain = False
        if not is_plain:
            raise UnfitError(f"{path}: {line!r} is not a package's name with its version, as in seaborn==0.13.2.")
    return list(filter(None, lines))


def _name(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)


def _text(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
