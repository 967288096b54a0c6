"""From all that a live session has run to a notebook that rebuilds the graded names as they now stand.

Replaying the whole history would repeat every experiment, and every old version that had to be interrupted.
"""

import ast
import re
from collections.abc import Sequence

from slopegrade.notebook.program import Place, Program, Statement
from slopegrade.notebook.reading import Cell, Notebook
from slopegrade.notebook.recognition import near_miss

# These change a session in ways that the names in a statement do not show.
_FAR_REACHING = re.compile(r"import \*|run_line_magic\('run'|\bexec\(|\bglobals\(\)|\.seed\(|\bsys\.path\b")


def current_cells(history: Sequence[str], graded: list[str]) -> list[str]:
    """The cells, numbered as they ran, with only the statements that the graded names still depend on."""
    cells = [Cell(number, "code", source) for number, source in enumerate(history, 1)]
    # IPython ran no part of a cell that has a syntax error.
    broken = {number for number, cell in _program(cells).cells.items() if cell.broken}
    program = _program([cell for cell in cells if cell.number not in broken])
    misspelt = [similar for name in graded if (similar := near_miss(name, program))]
    kept = _latest(program, _needed(program, {*graded, *misspelt}))
    dropped, in_use = program.statements.keys() - kept, {number for number, _ in kept}
    return [program.python(cell.number, dropped) if cell.number in in_use else "" for cell in cells]


def _program(cells: list[Cell]) -> Program:
    return Program(Notebook(tuple(cells), language="python", assignment=""))


def _needed(program: Program, names: set[str]) -> list[Statement]:
    while True:
        found = {each.place: each for each in program.behind(names)}
        found |= {each.place: each for each in program.statements.values() if _may_alter(program, each, names)}
        if (used := {name for each in found.values() for name in each.uses}) <= names:
            return [found[place] for place in sorted(found)]
        names = names | used


def _may_alter(program: Program, statement: Statement, names: set[str]) -> bool:
    """Whether a statement may change these names without assigning to them."""
    node = statement.node
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return False
    if _FAR_REACHING.search(ast.unparse(node)):
        return True
    if isinstance(node, ast.Assign) and statement.changes & names:  # as in `function.cache = {}`
        return True
    called = [each for name in statement.uses for each in program.definitions(name)]
    parts = [part for each in called for part in ast.walk(each.node)]
    reached = {name for part in parts if isinstance(part, ast.Global) for name in part.names}
    if called and isinstance(node, ast.Expr):  # as in `fill(table)`, which is called only for its effect
        mentioned = {name for each in [statement, *called] for name in each.uses}
        reached |= {name for name in mentioned if any(map(_holds_data, program.bindings.get(name, [])))}
    return not reached.isdisjoint(names)


def _holds_data(statement: Statement) -> bool:
    """Whether it binds a name to something that a function could alter in place."""
    return not statement.is_definition and not isinstance(getattr(statement.node, "value", None), ast.Constant)


def _latest(program: Program, statements: list[Statement]) -> set[Place]:
    """Without the definitions and assignments that a later one replaced before anything had used them."""
    kept: set[Place] = set()
    replaced: set[str] = set()
    for statement in reversed(statements):
        is_import = isinstance(statement.node, ast.Import)  # `import a.b` adds to `a`
        if statement.changes and statement.changes <= replaced and not is_import:
            continue
        kept.add(statement.place)
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.ImportFrom):
            replaced |= statement.binds
        if read := _read_at_once(statement):
            replaced -= read | {name for each in program.behind(read) for name in each.uses}
    return kept


def _read_at_once(statement: Statement) -> set[str]:
    """The names that running it reads. A function's body reads its own later."""
    node = statement.node
    if not isinstance(node, ast.FunctionDef):
        return {*statement.uses, *(statement.binds if isinstance(node, ast.AugAssign) else ())}
    parts = [*node.decorator_list, node.args, *filter(None, [node.returns])]
    return {each.id for part in parts for each in ast.walk(part) if isinstance(each, ast.Name)}
