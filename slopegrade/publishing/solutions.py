"""A solution notebook: the starter, with the reference's code in place of each stub."""

import ast

import nbformat

from slopegrade.course import Assignment
from slopegrade.notebook.program import Place, Program, Statement
from slopegrade.notebook.reading import read_notebook
from slopegrade.notebook.starter import Starter
from slopegrade.publishing.material import clean_starter, notebook_bytes
from slopegrade.verifying.submissions import correct_submissions


class _Reference:
    """Hands out the reference's code by name, each statement once."""

    def __init__(self, starter: Starter) -> None:
        self._starter = starter
        self._program = Program(read_notebook(correct_submissions(starter.assignment)[0].content))
        self._given: set[Place] = set()

    def take(self, names: list[str]) -> str:
        """Their definitions and the helpers that those need. Other questions' functions wait for their own cells."""
        futures = [each for each in self._program.statements.values() if _imports_from(each, "__future__")]
        statements = futures + self._program.behind(names)
        if all(each.is_definition or each.uses.keys().isdisjoint(self._starter.names) for each in statements):
            later = set(self._starter.functions) - set(names)
            statements = [each for each in statements if each.binds.isdisjoint(later)]
        text = ""
        for statement in statements:
            if statement.place not in self._given and not self._is_in_starter(statement):
                self._given.add(statement.place)
                lines = "\n".join(self._program.sources[statement.cell].split("\n")[_span(statement)])
                text += f"\n\n{lines}\n\n" if isinstance(statement.node, ast.FunctionDef) else f"{lines}\n"
        return text.replace("\n\n\n\n", "\n\n\n").strip("\n")

    def _is_in_starter(self, statement: Statement) -> bool:
        return statement.is_definition and self._starter.is_untouched(statement)


def solution_notebook(assignment: Assignment) -> bytes:
    starter, notebook = Starter(assignment), clean_starter(assignment)
    reference = _Reference(starter)
    cells = []
    for number, cell in enumerate(notebook.cells, 1):
        was_empty = not cell.source.strip()
        if cell.cell_type == "code":
            cell.source = _solved(starter, number, reference)
        if was_empty or cell.source:
            cells.append(cell)
    if rest := reference.take(starter.names):
        cells.append(nbformat.v4.new_code_cell(rest, id="remaining-answers"))
        if notebook.nbformat_minor < 5:
            del cells[-1]["id"]
    notebook.cells = cells
    return notebook_bytes(notebook)


def _solved(starter: Starter, cell: int, reference: _Reference) -> str:
    """The cell with its answers, and without self-checks, which work only inside a bundle."""
    edits = []
    for statement in (each for each in starter.program.statements.values() if each.cell == cell):
        if graded := [name for name in starter.names if name in statement.binds]:
            if statement.is_stub or not statement.is_definition:
                edits.append((_span(statement), reference.take(graded)))
        elif _is_selfcheck(statement, starter.program):
            edits.append((_span(statement), ""))
    lines = starter.program.sources[cell].split("\n")
    for span, text in reversed(edits):
        lines[span] = text.splitlines()
    return "\n".join(lines).strip("\n")


def _is_selfcheck(statement: Statement, program: Program) -> bool:
    if isinstance(statement.node, ast.Expr):
        return any(
            _imports_from(each, "selfcheck") for name in statement.uses for each in program.bindings.get(name, [])
        )
    return _imports_from(statement, "selfcheck")


def _imports_from(statement: Statement, module: str) -> bool:
    return isinstance(statement.node, ast.ImportFrom) and statement.node.module == module


def _span(statement: Statement) -> slice:
    node = statement.node
    return slice(min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1, node.end_lineno)
