"""One submission's time in the kernel: running its notebook to the end whatever it does, then serving calls.

There is one remedy for a statement that hangs, crashes or passes a limit: start a new kernel and run the notebook
again without it. That needs no cooperation from the student's code, and leaves no half-finished state behind.
"""

import ast
import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any

from slopegrade.errors import GraderError
from slopegrade.execution.connection import Kernel, StoppedError, Surroundings
from slopegrade.execution.protocol import Failure, Greeting
from slopegrade.notebook.program import Place, Program, Statement

RESTARTS_PER_SCOPE = 6
LATE_SECONDS = 1.0  # for each call, once the submission's time is spent
_LOOPS = (ast.For, ast.While, ast.comprehension)


class Scope(IntEnum):
    """How much of the notebook is run. It narrows when the notebook's time, or its restarts, are used up."""

    EVERYTHING = 0
    NEEDED = 1  # definitions, and the statements that graded names depend on
    QUICK = 2  # those without a loop
    NOTHING = 3


class Session:
    def __init__(
        self,
        program: Program,
        surroundings: Surroundings,
        left_out: set[Place],
        approve: Callable[[Greeting], None],
        on_cell: Callable[[int], None],
    ) -> None:
        self.failures: dict[Place, list[Failure]] = {}
        self.stopped: dict[Place, str] = {}
        self.restored: list[str] = []
        self.scope = Scope.EVERYTHING
        self._program = program
        self._surroundings = surroundings
        self._limits = surroundings.limits
        self._left_out = left_out
        self._approve = approve
        self._on_cell = on_cell
        self._needed = {statement.place for statement in program.behind(surroundings.graded)}
        self._kernel: Kernel | None = None
        self._check_seconds = self._submission_seconds = 0.0

    def run_notebook(self) -> Kernel:
        """Bring a new kernel to the end of the notebook."""
        seconds_left, restarts = self._limits.notebook_seconds, 0
        crashed: set[Place] = set()  # what the answers need gets a second try, as a call does
        while True:
            self.close()
            self._kernel = kernel = Kernel(self._surroundings)
            self._approve(kernel.greeting)
            try:
                self._run_cells(kernel, seconds_left)
                self.restored = kernel.finish_notebook()
                return kernel
            except StoppedError as stop:
                seconds_left -= kernel.watchdog.charged
                restarts += 1
                culprit = kernel.last_statement()
                if culprit not in self._program.statements and self.scope == Scope.NOTHING:
                    raise GraderError(f"With no student code in it, the kernel {stop}.") from stop
                # When the whole notebook's time ends, the statement that happened to be running is not to blame.
                if culprit in self._program.statements and seconds_left > 0:
                    if stop.passed_a_limit or culprit in crashed or culprit not in self._needed:
                        self.stopped.setdefault(culprit, str(stop))
                    crashed.add(culprit)
            if seconds_left <= 0 or restarts >= RESTARTS_PER_SCOPE:
                self.scope = Scope(min(self.scope + 1, Scope.NOTHING))
                seconds_left, restarts = self._limits.notebook_seconds, 0

    def call(self, request: bytes, count: int) -> list[Any]:
        """Raises CallFailedError or StoppedError when the student's code does not answer."""
        try:
            return self._call(request, count)
        except StoppedError as stop:
            if stop.passed_a_limit:
                raise
        return self._call(request, count)  # the machine may have killed it, and a real crash will happen again

    def _call(self, request: bytes, count: int) -> list[Any]:
        kernel = self._kernel or self.run_notebook()
        seconds, total = self._limits.call_seconds, self._limits.check_seconds - self._check_seconds
        if self._submission_seconds > self._limits.submission_seconds:
            # Quick functions still earn their points after slow ones have used up the submission's time.
            seconds, total = min(seconds, LATE_SECONDS), min(total, 3 * LATE_SECONDS - self._check_seconds)
        before = kernel.watchdog.charged
        try:
            return kernel.call(request, count, seconds, max(total, 1e-3))
        except StoppedError:
            self._end_calls()
            raise
        finally:
            self._check_seconds += kernel.watchdog.charged - before

    def end_check(self) -> None:
        self._submission_seconds += self._check_seconds
        self._check_seconds = 0.0
        self._end_calls()

    def close(self) -> None:
        kernel, self._kernel = self._kernel, None
        if kernel:
            kernel.close()

    def _end_calls(self) -> None:
        if self._kernel:
            self._kernel.end_check()
            if not self._kernel.is_sound:
                self.close()

    def _run_cells(self, kernel: Kernel, seconds: float) -> None:
        def run(cell: int, places: set[Place]) -> None:
            without = {(cell, index) for index in range(len(self._program.cells[cell].statements))} - places
            self._on_cell(cell)
            failures = kernel.run_cell(
                cell, self._program.python(cell, without), max(seconds - kernel.watchdog.charged, 1e-3)
            )
            for place in places:
                self.failures.pop(place, None)
            for index, failure in failures:
                if (cell, index) in places:
                    self.failures.setdefault((cell, index), []).append(failure)

        wanted: dict[int, set[Place]] = {}
        for statement in filter(self._is_wanted, self._program.statements.values()):
            wanted.setdefault(statement.cell, set()).add(statement.place)
        for cell, places in wanted.items():
            run(cell, places)
        # A definition may use a name from further down, if the cells were run out of order.
        previous = None
        while (early := sorted(filter(self._ran_too_early, self.failures))) and early != previous:
            previous = early
            for place in early:
                run(place[0], {place})

    def _is_wanted(self, statement: Statement) -> bool:
        if statement.place in self._left_out or statement.place in self.stopped or self.scope == Scope.NOTHING:
            return False
        if statement.is_definition or self.scope == Scope.EVERYTHING:
            return True
        if statement.place in self._needed:
            return self.scope == Scope.NEEDED or not any(isinstance(node, _LOOPS) for node in ast.walk(statement.node))
        line = self._program.line(statement.cell, statement.node.lineno)
        return re.match(r"%run|%%writefile|sys\.path", line) is not None

    def _ran_too_early(self, place: Place) -> bool:
        statement = self._program.statements[place]
        if place not in self._needed or not self._is_wanted(statement) or self.failures[place][0].kind != "NameError":
            return False
        later = (each for name in statement.binds for each in self._program.bindings[name] if each.place > place)
        return not any(self._is_wanted(each) and each.place not in self.failures for each in later)
