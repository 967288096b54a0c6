"""A course folder and its `course.toml`."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct, field

from slopegrade.errors import GraderError, UsageError
from slopegrade.text import listed

Seconds = Annotated[float, Meta(gt=0, le=86_400)]
Count = Annotated[int, Meta(gt=0, le=1_000_000)]
Points = Annotated[float, Meta(ge=0, le=1_000_000)]


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of `course.toml`. A misspelt key is an error, never a silent default."""


class Limits(Table, frozen=True):
    """What one submission may use. Times count CPU use and sleep, but not waiting for a busy machine."""

    cell_seconds: Seconds = 20
    notebook_seconds: Seconds = 90
    call_seconds: Seconds = 10
    check_seconds: Seconds = 60
    submission_seconds: Seconds = 300
    memory_mb: Count = 2048
    processes: Count = 32
    output_chars: Count = 2000
    files_mb: Count = 200
    returned_mb: Count = 64


class AssignmentSettings(Table, frozen=True):
    title: str = ""
    written: dict[str, Points] = {}  # points by question number
    due: datetime | None = None  # in the policy's time zone, unless it has an offset


class LatePolicy(Table, frozen=True):
    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0  # of the score earned, for each day begun
    grace_minutes: Annotated[float, Meta(ge=0, le=1_000_000)] = 0
    max_days: Annotated[int, Meta(ge=0)] | None = None  # work later than this scores nothing


class Policy(Table, frozen=True):
    best_of: list[Annotated[list[str], Meta(min_length=1)]] = []
    time_zone: str | None = None
    late: LatePolicy = field(default_factory=LatePolicy)


class Settings(Table, frozen=True):
    assignments: Annotated[dict[str, AssignmentSettings], Meta(min_length=1)]
    name: str = "Course"
    seed: Annotated[int, Meta(ge=0)] | None = None
    policy: Policy = field(default_factory=Policy)
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True)
class Assignment:
    name: str
    settings: AssignmentSettings
    root: Path

    @property
    def title(self) -> str:
        return self.settings.title or self.name

    @property
    def handout(self) -> Path:
        return self.root / "assignments" / self.name

    @property
    def starter(self) -> Path:
        return self.handout / f"{self.name}.ipynb"

    @property
    def reference(self) -> Path:
        return self.root / "reference" / f"{self.name}.py"

    @property
    def graders(self) -> Path:
        return self.root / "graders" / self.name

    @property
    def public_checks(self) -> Path:
        return self.graders / "test_public.py"

    @property
    def recording(self) -> Path:
        """In a students' bundle, the recorded answers that stand in for the reference and the mistakes."""
        return self.graders / "answers.bin"

    def check_files(self, public: bool = False) -> list[Path]:
        """The public checks, then the hidden ones: every other `test_*.py`."""
        files = sorted(self.graders.glob("test_*.py"), key=lambda path: (path != self.public_checks, path))
        return [path for path in files if not public or path == self.public_checks]

    def data_files(self) -> dict[str, Path]:
        """What lies beside the starter, by relative path, without notebooks and litter."""
        found = {path.relative_to(self.handout).as_posix(): path for path in sorted(self.handout.rglob("*"))}
        return {
            name: path
            for name, path in found.items()
            if path.is_file() and not re.search(r"(^|/)(\.|__pycache__)|\.ipynb$", name)
        }


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings

    @classmethod
    def load(cls, root: Path) -> "Course":
        path = root / "course.toml"
        if not path.is_file():
            raise UsageError(f"{root} is not a course folder: it has no course.toml.")
        try:
            settings = _settings(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except ValueError as error:
            raise GraderError(f"{path}: {error}") from None
        return cls(root.resolve(), settings)

    @property
    def assignments(self) -> dict[str, Assignment]:
        return {name: Assignment(name, table, self.root) for name, table in self.settings.assignments.items()}

    def assignment(self, name: str) -> Assignment:
        for known, assignment in self.assignments.items():
            if name.casefold() == known.casefold():
                return assignment
        raise UsageError(f"There is no assignment {name!r}. This course has {listed(self.assignments)}.")

    @property
    def groups(self) -> list[list[str]]:
        """The policy's groups. A homework in none of them counts on its own."""
        groups = self.settings.policy.best_of
        return groups + [[name] for name in self.assignments if not any(name in group for group in groups)]

    @property
    def private_paths(self) -> list[Path]:
        """What must never be taken for a student's helper file, even if their notebook lies beside it."""
        return [self.root / name for name in ("course.toml", "reference", "graders", "examples")]

    @property
    def is_private(self) -> bool:
        """Whether the folder holds anything that students must not see."""
        return self.settings.seed is not None or any(
            assignment.reference.exists() or assignment.check_files() != assignment.check_files(public=True)
            for assignment in self.assignments.values()
        )


def _settings(document: dict[str, object]) -> Settings:
    # msgspec would report an error in one of these tables as `assignments[...]`, without the name.
    tables = document.get("assignments")
    for name, table in tables.items() if isinstance(tables, dict) else ():
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
            raise ValueError(f"`assignments.{name}`: a name must be a letter, then letters, digits or underscores")
        if isinstance(table, dict) and type(table.get("due")) is date:
            table["due"] = end_of(table["due"])
        _validate(table, AssignmentSettings, f"assignments.{name}")
    _validate(document, Settings, "")
    settings = msgspec.convert(document, Settings)
    grouped = [name for group in settings.policy.best_of for name in group]
    for name in grouped:
        if name not in settings.assignments:
            raise ValueError(f"`policy.best_of` names {name!r}, but there is no [assignments.{name}] table")
        if grouped.count(name) > 1:
            raise ValueError(f"`policy.best_of` names {name!r} more than once")
    _require_time_zone(settings)
    return settings


def end_of(day: date) -> datetime:
    """What a deadline means when it is only a date."""
    return datetime.combine(day, time.max)


def _require_time_zone(settings: Settings) -> None:
    if (zone := settings.policy.time_zone) is not None:
        try:
            ZoneInfo(zone)
        except (KeyError, OSError, ValueError):
            raise ValueError(f'`policy.time_zone`: {zone!r} is not a time zone such as "America/New_York"') from None
    for name, table in settings.assignments.items():
        if table.due and not table.due.tzinfo and not zone:
            raise ValueError(f'`assignments.{name}.due` needs `policy.time_zone`, such as "America/New_York"')


def _validate(table: object, schema: type[Table], key: str) -> None:
    try:
        msgspec.convert(table, schema)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$")
        problem = problem.replace("Object contains unknown field", "unknown key")
        problem = problem.replace("Object missing required field", "missing key")
        key = (key + where.rstrip("`")).lstrip(".")
        raise ValueError(f"`{key}`: {problem}" if key else problem) from None
