"""Which homework a notebook answers, and whether it holds any work."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from slopegrade.course import Course
from slopegrade.errors import UnreadableError
from slopegrade.notebook.naming import name_pattern
from slopegrade.notebook.program import Program
from slopegrade.notebook.reading import Notebook, read_notebook
from slopegrade.notebook.starter import Starter
from slopegrade.notebook.submission import Submission
from slopegrade.text import listed


@dataclass(frozen=True)
class Identified:
    notebook: Notebook
    program: Program
    starter: Starter
    has_work: bool


class Catalogue:
    """A course's starters, each read when first needed."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._starters: dict[str, Starter] = {}

    def starter(self, name: str) -> Starter:
        if name not in self._starters:
            self._starters[name] = Starter(self._course.assignment(name))
        return self._starters[name]

    def identify(self, submission: Submission, assignment: str | None = None) -> Identified:
        """Read a submission, and recognise its homework unless one is named. Raises UnreadableError."""
        notebook = read_notebook(submission.content)
        program = Program(notebook)
        if assignment is None:
            # A homework that has no starter yet cannot have been handed in.
            names = [name for name, each in self._course.assignments.items() if each.starter.exists()]
            starters = {name: self.starter(name) for name in names or self._course.assignments}
            assignment = _recognise(submission, notebook, program, starters)
        starter = self.starter(assignment)
        if program.bindings.keys().isdisjoint(starter.names):
            _refuse_other_languages(notebook, program)
        return Identified(notebook, program, starter, _has_work(submission, program, starter))


def _recognise(submission: Submission, notebook: Notebook, program: Program, starters: Mapping[str, Starter]) -> str:
    """The homework with the largest share of its names defined. Work done, metadata and file name break ties."""
    defined = {*program.bindings, *program.broken_definitions, *_defined_in_helpers(submission)}
    shares = {name: _share(starter.names, defined) for name, starter in starters.items()}
    if not any(shares.values()):
        _refuse_other_languages(notebook, program)
        shares = {
            name: _share(starter.names, {each for each in starter.names if near_miss(each, program)})
            for name, starter in starters.items()
        }
    tied = [name for name, share in shares.items() if share == max(shares.values())]
    for breaks_tie in (
        lambda name: _has_work(submission, program, starters[name]),
        lambda name: name == notebook.assignment,
        lambda name: name_pattern(name).search(submission.name),
    ):
        if len(tied) > 1:
            tied = [name for name in tied if breaks_tie(name)] or tied
    if len(tied) == 1:
        return tied[0]
    if any(shares.values()):
        raise UnreadableError(
            f"This notebook fits {listed(tied)} equally. Name one in its file name, or with --assignment."
        )
    raise UnreadableError(
        "This notebook holds no work: it defines no function of any homework. Is it the right file, and is it saved?"
    )


def _has_work(submission: Submission, program: Program, starter: Starter) -> bool:
    elsewhere = {*program.broken_definitions, *_defined_in_helpers(submission)}
    return any(
        name in elsewhere
        or any(not starter.is_untouched(statement) for statement in program.bindings.get(name, []))
        or near_miss(name, program, exclude=set(starter.program.bindings)) is not None
        for name in starter.names
    )


def near_miss(name: str, program: Program, exclude: set[str] | None = None) -> str | None:
    """A function of the notebook whose name looks like a misspelling of this one."""
    others = program.bindings.keys() - {name} - (exclude or set())
    candidates = {other.lower(): other for other in sorted(others) if program.definitions(other)}
    matches = get_close_matches(name.lower(), candidates, n=1, cutoff=0.8)
    return candidates[matches[0]] if matches else None


def _share(names: list[str], defined: set[str]) -> float:
    return len(defined.intersection(names)) / max(len(names), 1)


def _defined_in_helpers(submission: Submission) -> list[str]:
    modules = (content for name, content in submission.helpers.items() if name.endswith(".py"))
    return [name.decode() for content in modules for name in re.findall(rb"^def +(\w+)", content, re.MULTILINE)]


def _refuse_other_languages(notebook: Notebook, program: Program) -> None:
    looks_like_r = any(re.search(r"<- *function *\(", source) for source in program.sources.values())
    language = "R" if looks_like_r else notebook.language
    if language and "python" not in language.lower():
        raise UnreadableError(f"This notebook is written in {language}, not Python. Start again from the starter.")
