"""A notebook's code as a list of top-level statements, with the names that each one binds and uses."""

import ast
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from slopegrade.notebook.parsing import ParsedCell, parse_cell
from slopegrade.notebook.reading import Notebook

Place = tuple[int, int]  # a cell's number, and a statement's index within it
Function = ast.FunctionDef | ast.AsyncFunctionDef
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


@dataclass(frozen=True)
class Statement:
    cell: int
    index: int
    node: ast.stmt

    @property
    def place(self) -> Place:
        return self.cell, self.index

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, Function | ast.ClassDef | ast.Import | ast.ImportFrom)

    @property
    def is_stub(self) -> bool:
        """A function that does nothing but raise, pass or return None."""
        return isinstance(self.node, ast.FunctionDef) and all(map(_is_placeholder, self.node.body))

    @cached_property
    def text(self) -> str:
        """The code without its comments and layout, for comparing."""
        try:
            return ast.dump(self.node)
        except RecursionError:
            return str(self.place)

    @cached_property
    def binds(self) -> frozenset[str]:
        names: set[str] = set()
        for node in _outside_functions(self.node):
            if isinstance(node, Function | ast.ClassDef):
                names.add(node.name)
            elif isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
        return frozenset(names)

    @cached_property
    def changes(self) -> frozenset[str]:
        """The names that it binds or may alter in place, as `table[k] = …` and `table.append(…)` do."""
        altered = set()
        for node in _outside_functions(self.node):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                node = node.value.func
            elif not isinstance(getattr(node, "ctx", None), ast.Store):
                continue
            if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.value, ast.Name):
                altered.add(node.value.id)
        return self.binds | altered

    @cached_property
    def uses(self) -> dict[str, set[str]]:
        """The global names that it reads, each with the attributes taken from it. A call takes `__call__`."""
        uses: dict[str, set[str]] = {}
        pending: list[tuple[ast.AST, frozenset[str]]] = [(self.node, frozenset())]
        while pending:
            node, local = pending.pop()
            if isinstance(node, Function | ast.Lambda):
                pending.append((node.args, local))  # defaults are evaluated outside the function
                local |= _local_names(node)
            owner, attribute = node, None
            if isinstance(node, ast.Call):
                owner, attribute = node.func, "__call__"
            elif isinstance(node, ast.Attribute):
                owner, attribute = node.value, node.attr
            if isinstance(owner, ast.Name) and isinstance(owner.ctx, ast.Load) and owner.id not in local:
                uses.setdefault(owner.id, set()).update([attribute] if attribute else [])
            pending.extend((child, local) for child in ast.iter_child_nodes(node))
        return uses


class Program:
    def __init__(self, notebook: Notebook) -> None:
        self.sources = {cell.number: cell.source for cell in notebook.cells if cell.kind == "code"}
        self.cells: dict[int, ParsedCell] = {number: parse_cell(source) for number, source in self.sources.items()}
        self.statements = {
            (number, index): Statement(number, index, node)
            for number, cell in self.cells.items()
            for index, node in enumerate(cell.statements)
        }

    @cached_property
    def bindings(self) -> dict[str, list[Statement]]:
        """For each top-level name, the statements that bind it, in order."""
        bindings: dict[str, list[Statement]] = {}
        for statement in self.statements.values():
            for name in statement.binds:
                bindings.setdefault(name, []).append(statement)
        return bindings

    @cached_property
    def broken_definitions(self) -> dict[str, tuple[int, int, str]]:
        """The cell, line and error of each definition that has a syntax error."""
        return {
            name: (number, block.line, block.message)
            for number, cell in self.cells.items()
            for block in cell.broken
            for name in block.defines
        }

    def definitions(self, name: str) -> list[Statement]:
        return [each for each in self.bindings.get(name, []) if isinstance(each.node, ast.FunctionDef)]

    def line(self, cell: int, number: int) -> str:
        lines = self.sources.get(cell, "").split("\n")
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""

    def behind(self, names: Iterable[str]) -> list[Statement]:
        """The statements that these names may depend on, directly or not."""
        modules = {name for each in self.statements.values() if each.is_definition for name in each.binds}
        changers: dict[str, list[Statement]] = {}
        for statement in self.statements.values():
            for name in statement.binds | (statement.changes - modules):
                changers.setdefault(name, []).append(statement)
        found: dict[Place, Statement] = {}
        pending = list(names)
        while pending:
            for statement in changers.pop(pending.pop(), []):
                if statement.place not in found:
                    found[statement.place] = statement
                    pending.extend(statement.uses)
        return [found[place] for place in sorted(found)]

    def python(self, cell: int, without: Collection[Place] = ()) -> str:
        """A cell's code, with some statements replaced by `pass`. The others keep their index and their lines."""
        parsed = self.cells[cell]
        lines = parsed.python.encode().split(b"\n")  # ast counts columns in bytes
        for index, node in reversed(list(enumerate(parsed.statements))):
            if (cell, index) in without:
                first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
                last = (node.end_lineno or node.lineno) - 1
                before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
                lines[first : last + 1] = [before + b"pass" + after] + [b""] * (last - first)
        return b"\n".join(lines).decode()


def parameters(function: ast.stmt) -> list[str]:
    arguments = function.args if isinstance(function, Function) else None
    return [each.arg for each in arguments.posonlyargs + arguments.args] if arguments else []


def _is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    if isinstance(node, ast.Return):
        return node.value is None or (isinstance(node.value, ast.Constant) and node.value.value in (None, ...))
    return isinstance(node, ast.Pass | ast.Raise)


def _outside_functions(root: ast.AST) -> Iterator[ast.AST]:
    """The nodes in one scope: functions and classes are included, but not their insides."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (*_SCOPES, ast.comprehension)):
            pending.extend(ast.iter_child_nodes(node))


def _local_names(function: Function | ast.Lambda) -> set[str]:
    local, shared = set(), set()
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            local.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            local.add(node.id)
        elif isinstance(node, ast.alias):
            local.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, Function) and node is not function:
            local.add(node.name)
        elif isinstance(node, ast.Global):
            shared.update(node.names)
    return local - shared
