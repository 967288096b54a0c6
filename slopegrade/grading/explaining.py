"""Putting into words why a call into the notebook failed, and where in the notebook the cause lies."""

import re

from slopegrade.checks.forms import preview
from slopegrade.execution.protocol import NOT_CALLABLE, NOT_PLAIN, UNDEFINED, Failure
from slopegrade.execution.requests import Call
from slopegrade.execution.session import Session
from slopegrade.notebook.program import Place, Program, parameters
from slopegrade.notebook.recognition import near_miss
from slopegrade.notebook.starter import Starter
from slopegrade.text import listed, shortened


class Explainer:
    def __init__(self, program: Program, starter: Starter, session: Session) -> None:
        self._program = program
        self._starter = starter
        self._session = session

    def call(self, name: str, call: Call | None) -> str:
        """As in `kde(X=<array (50, 2)>, h=0.3)`."""
        if call is None:
            return name
        arguments, keywords = call
        labels = [f"{parameter}=" for parameter in self._wanted_parameters(name)] + [""] * len(arguments)
        shown = [label + preview(value) for label, value in zip(labels, arguments, strict=False)]
        return f"{name}({', '.join(shown + [f'{key}={preview(value)}' for key, value in keywords.items()])})"

    def stop(self, name: str, call: Call | None, reason: str) -> str:
        advice = " Look for a loop that never ends, or vectorise a slow one." if "ran for" in reason else ""
        return f"Called {self.call(name, call)}\nIt {reason}.{advice}"

    def failure(self, name: str, call: Call | None, failure: Failure) -> str:
        if failure.kind == UNDEFINED:
            cause = self._why_missing(failure.missing) or "Define it at the top level of a cell, as the starter does."
            return f"Your notebook does not define {failure.missing}. {cause}"
        if failure.kind == NOT_CALLABLE:
            return f"{failure.missing} should be a function, but it is of type {failure.message}."
        if failure.kind == "NotImplementedError" and failure.frames:
            return self._not_written(*failure.frames[-1])
        lines = [f"Called {self.call(name, call)}"] if call else []
        if failure.kind == NOT_PLAIN:
            subject = "It returned" if call else f"{name} holds"
            return "\n".join([*lines, f"{subject} {failure.message}. Use numbers, arrays, lists, tuples or dicts."])
        lines.append(f"It raised {self.exception(failure)}")
        for where, line, function in failure.frames[-6:]:
            source = f": {shortened(self._program.line(where, line), 120)}" if isinstance(where, int) else ""
            place = f"cell {where}" if isinstance(where, int) else where
            lines.append(f"  {place}, line {line}, in {function}{source}")
        if failure.kind == "NameError":
            lines.append(self._why_missing(failure.missing))
        if failure.kind == "TypeError" and not failure.frames:
            lines.append(self.signature_difference(name))
        lines.append(self._replaced_builtins(failure))
        if failure.printed.strip():
            lines += ["It printed:", *(f"  {line}" for line in failure.printed.strip().split("\n")[:10])]
        return "\n".join(filter(None, lines))

    def exception(self, failure: Failure) -> str:
        package = failure.missing.partition(".")[0]
        if failure.kind == "ModuleNotFoundError" and package == "google":
            return "ModuleNotFoundError: Colab's tools exist only in Colab."
        if failure.kind == "ModuleNotFoundError" and package == failure.missing != "":
            return f"ModuleNotFoundError: the course does not install {package}, and no {package}.py was handed in."
        if failure.kind == "EOFError" and "reading a line" in failure.message:
            return "input() has nobody to ask during grading."
        if failure.kind == "MemoryError":
            return "MemoryError: it needs more memory than the limit allows."
        return f"{failure.kind}: {failure.message}" if failure.message else failure.kind

    def signature_difference(self, name: str) -> str:
        definitions, wanted = self._program.definitions(name), self._wanted_parameters(name)
        if not definitions or not wanted or (own := parameters(definitions[-1].node)) == wanted:
            return ""
        return (
            f"Cell {definitions[-1].cell} defines {name}({', '.join(own)}), "
            f"but the checks call it as {name}({', '.join(wanted)})."
        )

    def what_happened(self, place: Place) -> str:
        """Why a statement did not finish, as in "Cell 7 stopped at line 2 (`…`): …". Empty if it did."""
        cell, line = place[0], self._program.statements[place].node.lineno
        failures = self._session.failures.get(place, [])
        if failures and failures[0].frames and failures[0].frames[0][0] == cell:
            line = failures[0].frames[0][1]
        start = f"Cell {cell} stopped at line {line} (`{shortened(self._program.line(cell, line), 60)}`): "
        if place in self._session.stopped:
            return f"{start}it {self._session.stopped[place]}, so it was left out."
        return start + shortened(" ".join(self.exception(failures[0]).split()), 300) if failures else ""

    def _wanted_parameters(self, name: str) -> list[str]:
        stub = self._starter.definition(name)
        return parameters(stub.node) if stub else []

    def _not_written(self, cell: int | str, line: int, name: str) -> str:
        if any(each.cell == cell and not each.is_stub for each in self._program.definitions(name)):
            return f"{name} still raises NotImplementedError, in cell {cell} at line {line}. Delete that line."
        return f"{name} is not written yet: it raises NotImplementedError. {self._why_missing(name)}".strip()

    def _replaced_builtins(self, failure: Failure) -> str:
        """`from numpy import *` gives `min` and `max` another meaning, even in cells that ran before it."""
        code = " ".join(self._program.line(cell, line) for cell, line, _ in failure.frames if isinstance(cell, int))
        used = sorted(set(re.findall(r"(?<![\w.])(min|max|round|sum|any|all|pow)\(", code)))
        if not used or not (stars := self._program.bindings.get("*")):
            return ""
        return f"The `import *` in cell {stars[-1].cell} may have replaced Python's own {listed(used)}."

    def _why_missing(self, name: str) -> str:
        if name in self._program.broken_definitions:
            cell, line, message = self._program.broken_definitions[name]
            return f"The definition of {name} in cell {cell} has an error at line {line}: {message}"
        for statement in reversed(self._program.bindings.get(name, [])):
            if cause := self.what_happened(statement.place):
                return cause
        if similar := near_miss(name, self._program, exclude={*self._starter.program.bindings}):
            cell = self._program.definitions(similar)[-1].cell
            return f"Cell {cell} defines {similar}: should it be called {name}?"
        for cell, source in self._program.sources.items():
            if name not in self._program.bindings and f" def {name}(" in source:
                return f"Cell {cell} defines it inside a class or another function. Move it to the top level."
        return ""
