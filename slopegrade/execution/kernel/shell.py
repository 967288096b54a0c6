"""An IPython shell that runs a cell one statement at a time, so that one failure spoils nothing else."""

import ast
import builtins
import copy
import os
from pathlib import Path
from typing import Any

from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import ExecutionResult
from IPython.utils.text import SList

from slopegrade.execution.kernel import habits
from slopegrade.execution.kernel.failures import cell_file_name, describe
from slopegrade.execution.kernel.names import NameKeeper
from slopegrade.execution.kernel.stand_ins import ignore
from slopegrade.execution.protocol import (
    FILE_LIMIT,
    MEMORY_LIMIT,
    NO_LIMIT,
    PROGRESS,
    PROGRESS_FILE,
    WORK_FOLDER,
    Failure,
    Setup,
)
from slopegrade.execution.scratch import is_within

_INERT_LINE_MAGICS = (
    "matplotlib", "gui", "pip", "conda", "mamba", "micromamba", "uv", "load_ext", "reload_ext", "autoreload",
    "aimport", "config", "timeit", "debug", "pdb", "reset",
)  # fmt: skip
_INERT_CELL_MAGICS = ("timeit", "bash", "sh", "script", "sx", "system", "debug")
_MAX_FAILURES = 20  # reported for one cell


class CellCompiler(CachingCompiler):
    cell = 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return cell_file_name(self.cell)


class ForgivingShell(ZMQInteractiveShell):
    failures: list[tuple[int, Failure]]
    _is_running_cell = False

    def begin(self, setup: Setup) -> None:
        """Get ready for one notebook."""
        self.setup = setup
        self.work = Path(setup.scratch) / WORK_FOLDER
        self.names = NameKeeper(self.user_ns, setup, self.work)
        self.output = habits.Output(setup.output_chars)
        self._progress = (Path(setup.scratch) / PROGRESS_FILE).open("r+b", buffering=0)
        self._builtins = {name: value for name, value in vars(builtins).items() if name != "input"}  # see habits
        self.output.install()
        habits.seed()

    def start_cell(self, number: int) -> None:
        self.compile.cell = number
        self.failures = []
        habits.tidy_figures(saving=True)

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: Any = "none",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        if self._is_running_cell:  # a magic or the student runs code through the shell
            return await super().run_ast_nodes(nodelist, cell_name, interactivity, compiler, result)
        self._is_running_cell, kernel = True, os.getpid()
        for index, statement in enumerate(nodelist):
            self._record_progress(index)
            pending = _separately(statement)
            while pending:
                node, outcome = pending.pop(0), ExecutionResult(None)
                await super().run_ast_nodes([node], cell_name, "none", compiler, outcome)
                end_if_forked_from(kernel)
                self.undo_damage()
                if failure := self._note(index, outcome.error_in_exec or outcome.error_before_exec):
                    pending[:0] = _definitions_below(node, failure.frames[0][1] if failure.frames else 0)
            self.names.remember(by_import=isinstance(statement, ast.Import | ast.ImportFrom))
        self._is_running_cell = False
        return False

    def undo_damage(self) -> None:
        vars(builtins).update(self._builtins)
        self.output.install()
        try:
            is_at_home = Path.cwd().is_relative_to(self.work)
        except OSError:
            is_at_home = False
        if not is_at_home:
            self.work.mkdir(exist_ok=True)
            os.chdir(self.work)

    def _note(self, index: int, error: BaseException | None) -> Failure | None:
        is_over_quota = not is_within(self.work.parent, self.setup.file_bytes)
        if isinstance(error, MemoryError) or is_over_quota:
            # What it filled is still full. The grader starts again without this statement.
            self._record_progress(index, FILE_LIMIT if is_over_quota else MEMORY_LIMIT)
            os._exit(1)
        failure = None if error is None else describe(error, self.work, self.setup.output_chars)
        if failure and len(self.failures) < _MAX_FAILURES:
            self.failures.append((index, failure))
        return failure

    def _record_progress(self, index: int, limit: bytes = NO_LIMIT) -> None:
        self._progress.seek(0)
        self._progress.write(PROGRESS.pack(self.compile.cell, index, limit))

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        return None if magic_name in _INERT_LINE_MAGICS else super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        return None if magic_name in _INERT_CELL_MAGICS else super().run_cell_magic(magic_name, line, cell)

    def init_virtualenv(self) -> None:
        """The import path is already complete."""

    def init_display_pub(self) -> None:
        super().init_display_pub()
        self.display_pub.publish = self.display_pub.clear_output = ignore
        vars(self.display_formatter)["format"] = lambda *_, **__: ({}, {})

    def ask_exit(self) -> None:
        raise SystemExit

    def getoutput(self, *_: object, **__: object) -> SList:
        return SList()

    # Outputs are never read, so nothing is spent on making them.
    system = system_piped = showtraceback = showsyntaxerror = showindentationerror = ignore


def end_if_forked_from(original: int) -> None:
    """A process that the student's code forked must not go on to speak for the kernel."""
    if os.getpid() != original:
        os._exit(0)


def _definitions_below(statement: ast.stmt, line: int) -> list[ast.stmt]:
    """What a failure at this line kept an `if`, `with` or `try` block from defining."""
    if not isinstance(statement, ast.If | ast.With | ast.Try):
        return []
    for block in (statement.body, getattr(statement, "orelse", [])):
        for index, failed in enumerate(block):
            if failed.lineno <= line <= (failed.end_lineno or 0):
                later = [part for each in block[index + 1 :] if _defines(each) for part in _separately(each)]
                return _definitions_below(failed, line) + later
    return []


def _defines(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Assign)


def _separately(statement: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two imports, since one missing package must not take the other with it."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    parts: list[ast.stmt] = []
    for alias in statement.names:
        part = copy.copy(statement)
        part.names = [alias]
        parts.append(part)
    return parts
