"""What the sandbox must protect for a course, and what to do when it cannot."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from slopegrade.course import Course
from slopegrade.errors import GraderError
from slopegrade.execution.environment import BUILT_IN_COURSE
from slopegrade.execution.protocol import Confinement, Greeting
from slopegrade.execution.sandbox.paths import installation
from slopegrade.text import listed


def confinement_for(course: Course, private: Iterable[Path]) -> Confinement:
    others = [path.resolve() for path in [*private, *_installed_courses()] if path.exists()]
    secrets = [course.root / "course.toml"]
    for assignment in course.assignments.values():
        secrets += [assignment.reference, *assignment.check_files()]
    samples = [file for path in others for file in islice(filter(Path.is_file, path.rglob("*")), 1)]
    probes = [path.resolve() for path in [*secrets, *others, *samples] if path.is_file()]
    folders = [(course.root / name).resolve() for name in ("", "reference", "graders")]
    confinement = Confinement(private=[*map(str, folders + others + probes)], probes=[*map(str, probes)])
    # A separate user may be unable to read Python itself, which is no risk to take with nothing to protect.
    return confinement if course.is_private else replace(confinement, mechanisms=("landlock", "seatbelt"))


def _installed_courses() -> Iterator[Path]:
    """An installed slopegrade carries the solutions, whether or not it is the copy that is running."""
    yield BUILT_IN_COURSE
    for path in installation():
        for packages in [path, *path.glob("python3*/*-packages")]:
            yield packages / "slopegrade" / BUILT_IN_COURSE.name


def require_sandbox(greeting: Greeting) -> None:
    broken = [guard for guard, holds in greeting.guards.items() if not holds]
    if not broken:
        return
    if not greeting.mechanism:
        cause = "This machine offers no sandbox (Landlock or root on Linux, Seatbelt on macOS)."
    else:
        cause = f"The sandbox ({greeting.mechanism}) does not ensure that student code {listed(broken)}."
    if "separate user" in greeting.mechanism:
        cause += " Close the course, submissions and results to other users (chmod o-rwx), and open Python to them."
    raise GraderError(
        f"{cause} This course holds private material, so nothing was run. See `doctor` for details, or add "
        "--no-sandbox if you trust the notebook."
    )
