"""A last look through what students will get, for the private seed and for copies of a solution."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from slopegrade.notebook.starter import Starter
from slopegrade.publishing.order import Files, Order

_SHORTEST_SEED = 6  # digits: a shorter number turns up by chance
_SMALLEST_SOLUTION = 20  # nodes of syntax: `return np.mean(x)` turns up by chance too


def leaks(order: Order, files: Files) -> Iterator[str]:
    """It finds a function that was copied, even under other names, but not one that was rewritten."""
    seed = str(order.course.settings.seed)
    solutions = {}
    for assignment in order.assignments:
        graded = Starter(assignment).functions
        for function in _functions(assignment.reference.read_bytes()):
            if function.name in graded and len(shape := _shape(function)) >= _SMALLEST_SOLUTION:
                solutions[shape] = f"{assignment.name}'s {function.name}"
    for name, content in files.items():
        if len(seed) >= _SHORTEST_SEED and re.search(rb"(?<![\d.])%b(?!\d)" % seed.encode(), content):
            yield f"{name} holds the private seed."
        for function in _functions(content) if name.endswith(".py") else ():
            if solution := solutions.get(_shape(function)):
                yield f"{name} gives away {solution}: its function {function.name} is a copy of the reference's."


def _functions(source: bytes) -> list[ast.FunctionDef]:
    with suppress(SyntaxError, ValueError):  # a handout may be unfinished on purpose
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    return []


def _shape(function: ast.FunctionDef) -> tuple[str, ...]:
    """The syntax of its body, without the docstring and the names of variables."""
    body = function.body[1:] if ast.get_docstring(function) else function.body
    nodes = (node for statement in body for node in ast.walk(statement) if not isinstance(node, ast.expr_context))
    return tuple(
        repr(node.value) if isinstance(node, ast.Constant) else getattr(node, "attr", type(node).__name__)
        for node in nodes
    )
