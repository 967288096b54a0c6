"""Whether a notebook's answers plainly leave no trace, so that one check cannot affect the next.

Such answers are checked in the kernel itself, which saves a fork for each check. Any doubt means no.
"""

import ast

from slopegrade.notebook.program import Program, Statement

_LIBRARIES = {"collections", "functools", "itertools", "math", "numpy", "pandas", "scipy", "sklearn", "typing"}
_BUILTINS = set(
    """
    abs all any bool callable dict divmod enumerate filter float frozenset int isinstance iter len list map max min
    next pow print range reversed round set slice sorted str sum tuple zip
    AssertionError Exception NotImplementedError RuntimeError TypeError ValueError ZeroDivisionError
    """.split()  # noqa: SIM905
)
_LASTING = (ast.Global, ast.ClassDef)


def leaves_no_trace(program: Program, functions: list[str]) -> bool:
    if any("*" in statement.binds for statement in program.statements.values()):
        return False
    statements = program.behind(functions)
    names = {*functions, *(name for statement in statements for name in statement.uses)}
    return names <= program.bindings.keys() | _BUILTINS and all(map(_is_stateless, statements))


def _is_stateless(statement: Statement) -> bool:
    node = statement.node
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Constant)
    if isinstance(node, ast.FunctionDef):
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        if node.decorator_list or not all(isinstance(default, ast.Constant) for default in defaults):
            return False
    elif not isinstance(node, ast.Import | ast.ImportFrom):
        return False
    return all(map(_is_harmless, ast.walk(node)))


def _is_harmless(node: ast.AST) -> bool:
    if isinstance(node, ast.Import):
        return all(alias.name.partition(".")[0] in _LIBRARIES for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").partition(".")[0] in _LIBRARIES
    if isinstance(node, ast.Attribute):
        return isinstance(node.ctx, ast.Load) and not node.attr.startswith(("__", "set"))
    return not isinstance(node, _LASTING)
