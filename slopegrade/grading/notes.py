"""Remarks on the notebook's run. They cost nothing, and are fixed before any check runs, so they leak nothing."""

from collections.abc import Iterator

from slopegrade.execution.session import Scope, Session
from slopegrade.grading.explaining import Explainer
from slopegrade.notebook.program import Place, Program, parameters
from slopegrade.notebook.starter import Starter
from slopegrade.text import counted, listed, printable

MAX_NOTES = 20
NO_WORK = "This notebook holds no work yet: it is the untouched starter, or was not saved."


def notes_on_run(
    program: Program, starter: Starter, session: Session, explainer: Explainer, left_out: set[Place]
) -> list[str]:
    notes = [*_on_cells(program, session, explainer), *_on_definitions(program, starter, session, explainer, left_out)]
    if session.scope > Scope.EVERYTHING:
        notes.insert(0, "The notebook took too long, or crashed too often, so only what your answers need was run.")
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"And {counted(len(notes) - MAX_NOTES, 'more note')}."]
    return [printable(note) for note in notes]


def _on_cells(program: Program, session: Session, explainer: Explainer) -> Iterator[str]:
    troubled: dict[int, list[Place]] = {}
    for place in sorted({*session.failures, *session.stopped}):
        troubled.setdefault(place[0], []).append(place)
    for number, cell in program.cells.items():
        for block in cell.broken[:3]:
            yield f"Cell {number} has an error at line {block.line}, so that part was left out: {block.message}"
        # A cell's later errors mostly follow from its first, and an unwritten function is reported by its checks.
        places = troubled.get(number, [])
        for place in places:
            is_first = place == places[0] and place in session.failures
            if place in session.stopped or (is_first and session.failures[place][0].kind != "NotImplementedError"):
                yield explainer.what_happened(place)


def _on_definitions(
    program: Program, starter: Starter, session: Session, explainer: Explainer, left_out: set[Place]
) -> Iterator[str]:
    for name in starter.functions:
        definitions = [each for each in program.definitions(name) if each.place not in left_out]
        if any(each.text != definitions[-1].text for each in definitions[:-1]):
            cells = listed(dict.fromkeys(each.cell for each in definitions[-9:]))
            yield f"{name} has differing definitions (cell {cells}). The last one counts."
        if name in session.restored:
            yield f"A later cell reuses the name {name} for something else. Your function was graded."
        if definitions and (stub := starter.definition(name)):
            own, wanted = parameters(definitions[-1].node), parameters(stub.node)
            if own != wanted and sorted(own) == sorted(wanted):
                yield explainer.signature_difference(name)
