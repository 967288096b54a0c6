"""Whether the starter says what the reference and the checks do."""

import ast
from collections.abc import Iterator
from math import fsum, isclose

from slopegrade.notebook.program import Program, Statement, parameters
from slopegrade.notebook.starter import Starter
from slopegrade.results import Result


def signature_problems(starter: Starter, reference: Program) -> Iterator[str]:
    for name in starter.functions:
        stub, solutions = starter.definition(name), reference.definitions(name)
        if stub is None or not solutions:
            yield f"{name} is not defined in the {'starter' if stub is None else 'reference'}."
        elif (given := _signature(stub)) != (solved := _signature(solutions[-1])):
            yield f"The starter has {name}({given}), but the reference has {name}({solved})."


def points_problems(starter: Starter, result: Result) -> Iterator[str]:
    checks = result.by_question()
    for question in starter.questions.values():
        worth = fsum(check.max_score for check in checks.pop(question.title, []))
        if question.points is not None and not isclose(worth, question.points, abs_tol=1e-6):
            yield f"The starter gives {question.title} {question.points:g} points, but its checks give {worth:g}."
    if any(question.points is not None for question in starter.questions.values()):
        for homeless in (check for rest in checks.values() for check in rest):
            yield f"{homeless.id} belongs to no question of the starter. Mark it with `question(…)`."
    checked = {name for check in result.checks for name in check.functions}
    yield from (f"No check uses {name}." for name in starter.functions if name not in checked)


def _signature(definition: Statement) -> str:
    """Parameters and defaults, without annotations."""
    assert isinstance(definition.node, ast.FunctionDef)
    arguments = definition.node.args
    names = parameters(definition.node)
    defaults = [""] * (len(names) - len(arguments.defaults)) + [f"={ast.unparse(each)}" for each in arguments.defaults]
    keyword_only = ["*", *(each.arg for each in arguments.kwonlyargs)] if arguments.kwonlyargs else []
    return ", ".join([*map("".join, zip(names, defaults, strict=True)), *keyword_only])
