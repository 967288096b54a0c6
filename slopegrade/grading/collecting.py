"""What pytest collected, as a plan: each check's title, points, question and prerequisites."""

import dis
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType

import pytest

from slopegrade.errors import GraderError, UsageError
from slopegrade.grading.job import Job
from slopegrade.notebook.starter import Starter
from slopegrade.text import listed

MARKERS = (
    "points(value): what the check is worth",
    "hint(text): what to try when it fails",
    "needs(*names): the earlier checks that must pass first",
    "question(number): the starter's question that it counts towards",
)


@dataclass(frozen=True)
class PlannedCheck:
    id: str
    name: str  # with its case, as in test_moments[3]
    title: str
    number: str
    question: str
    hidden: bool
    functions: list[str]
    points: float
    hint: str
    needs: list[str]  # ids


def plan(items: list[pytest.Item], starter: Starter) -> dict[pytest.Item, PlannedCheck]:
    """The checks to run, in order. Every public one comes before the first hidden one, whose inputs could be kept."""
    planned: dict[pytest.Item, PlannedCheck] = {}
    for item in sorted(items, key=lambda item: item.path.name != starter.assignment.public_checks.name):
        planned[item] = _plan(item, starter, list(planned.values()))
    return planned


def selected(planned: dict[pytest.Item, PlannedCheck], job: Job) -> dict[pytest.Item, PlannedCheck]:
    """The checks that a job asks for, with those that they need."""
    if not job.questions and not job.functions:
        return planned
    numbers = list(dict.fromkeys(check.number for check in planned.values()))
    for number in set(job.questions) - set(numbers):
        raise UsageError(f"Question {number} has no checks. Choose from {listed(sorted(numbers), 'or')}.")
    wanted: set[str] = set()
    for check in reversed(planned.values()):
        if check.id in wanted or check.number in job.questions or set(check.functions) & set(job.functions):
            wanted |= {check.id, *check.needs}
    return {item: check for item, check in planned.items() if check.id in wanted}


def _plan(item: pytest.Item, starter: Starter, earlier: list[PlannedCheck]) -> PlannedCheck:
    assert isinstance(item, pytest.Function)
    identifier = f"{starter.assignment.name}/{item.path.name}::{item.nodeid.partition('::')[2]}"
    points = _argument(item, "points")
    if not isinstance(points, int | float) or not 0 <= points < 1e9:
        raise GraderError(f"{identifier} needs @pytest.mark.points(…) with a number, 0 or more.")
    cases = item.callspec.params if hasattr(item, "callspec") else {}
    mentioned = {*_names_in(item.function), *(value for value in cases.values() if isinstance(value, str))}
    functions = [name for name in starter.names if name in mentioned]
    question = starter.question_of(functions)
    if (number := _argument(item, "question")) is not None and not (question := starter.questions.get(str(number))):
        raise GraderError(f"{identifier} counts towards question {number}, which the starter does not have.")
    fallback = functions[-1] if functions else "Other checks"
    return PlannedCheck(
        id=identifier,
        name=item.name,
        title=_title(item, cases),
        number=question.number if question else fallback,
        question=question.title if question else fallback,
        hidden=item.path.name != starter.assignment.public_checks.name,
        functions=functions,
        points=float(points),
        hint=str(_argument(item, "hint") or ""),
        needs=list(_prerequisites(item, identifier, earlier)),
    )


def _argument(item: pytest.Item, marker: str) -> object:
    mark = item.get_closest_marker(marker)
    return mark.args[0] if mark and mark.args else None


def _title(item: pytest.Function, cases: dict[str, object]) -> str:
    written = (inspect.getdoc(item.function) or "").partition("\n")[0]
    written = written or item.originalname.removeprefix("test_").replace("_", " ").capitalize()
    title = re.sub(r"\{(\w+)\}", lambda match: str(cases.get(match[1], match[0])), written)
    return f"{title} {item.name.removeprefix(item.originalname)}".strip() if title == written else title


def _prerequisites(item: pytest.Item, identifier: str, earlier: list[PlannedCheck]) -> Iterator[str]:
    for name in (name for mark in item.iter_markers("needs") for name in mark.args):
        matches = [check.id for check in earlier if name in (check.name, check.name.partition("[")[0])]
        if not matches:
            raise GraderError(f"{identifier} needs {name}, but no check of that name runs before it.")
        yield from matches


@lru_cache(maxsize=1)  # the cases of a parametrised check come one after another
def _names_in(check: FunctionType) -> set[str]:
    """What a check and its helpers take from `student`, so that even a blocked check is known by its functions."""
    names: set[str] = set()
    pending, seen = [(check.__code__, check.__globals__)], {check}
    while pending:
        code, scope = pending.pop()
        pending += [(constant, scope) for constant in code.co_consts if isinstance(constant, CodeType)]
        uses_student = "student" in code.co_varnames + code.co_freevars
        instructions = dis.get_instructions(code) if uses_student else ()
        steps = [step.argval for step in instructions if step.opname != "EXTENDED_ARG"]
        for loaded, following in pairwise(steps):
            # One instruction may load two locals, and then the attribute is taken from the second.
            if (loaded[-1] if isinstance(loaded, tuple) and loaded else loaded) == "student":
                names.add(str(following))
        for helper in map(scope.get, code.co_names):
            if isinstance(helper, FunctionType) and helper.__module__.startswith("graders.") and helper not in seen:
                seen.add(helper)
                pending.append((helper.__code__, helper.__globals__))
    return names
