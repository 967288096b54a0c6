"""Bringing the ledger up to date: what is new, what has gone, and which homework each notebook answers."""

import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from pathlib import PurePath

from slopegrade.batch.fingerprints import Fingerprints
from slopegrade.batch.intake import Intake
from slopegrade.batch.store import Store
from slopegrade.course import Course
from slopegrade.errors import UnreadableError
from slopegrade.gradebook.records import HandIn, Ledger
from slopegrade.notebook.naming import assignment_named
from slopegrade.notebook.submission import Submission
from slopegrade.text import printable


def add(ledger: Ledger, intakes: list[Intake]) -> None:
    """Enter this run's hand-ins. Earlier ones stay, and are marked if their source no longer has them."""
    known = {_place(each): each for each in ledger.hand_ins}
    # The same work under another path is no resubmission.
    runs = {_substance(each): each.run for each in ledger.hand_ins if not each.is_gone}
    this_run = max((each.run for each in ledger.hand_ins), default=0) + 1
    sources = {intake.source for intake in intakes}
    for hand_in in ledger.hand_ins:
        hand_in.is_gone |= hand_in.source in sources
    for intake in intakes:
        ledger.other_files[intake.source] = intake.other_files
        for found in intake.hand_ins:
            hand_in = known.setdefault(_place(found), found)
            hand_in.run = runs.get(_substance(found), this_run)
            hand_in.is_gone, hand_in.warnings = False, found.warnings
    ledger.hand_ins = list(known.values())


def _substance(hand_in: HandIn) -> Hashable:
    return hand_in.receipt, hand_in.content or hand_in.problem, frozenset(hand_in.helpers.items())


def _place(hand_in: HandIn) -> Hashable:
    return hand_in.source, hand_in.path, _substance(hand_in)


def submission_of(hand_in: HandIn, store: Store) -> Submission:
    helpers = {name: store.copy(digest) for name, digest in hand_in.helpers.items()}
    return Submission(hand_in.name, store.copy(hand_in.content), helpers)


def recognise(
    ledger: Ledger, course: Course, store: Store, fingerprints: Fingerprints, on_notebook: Callable[[], None]
) -> None:
    """Settle each hand-in's homework, its kind, and the key of its result. Nothing is run."""
    copies = [each for each in ledger.hand_ins if each.content]
    if stale := [each for each in copies if each.recognised_with != fingerprints.of_recognition(each)]:
        from slopegrade.notebook.recognition import Catalogue

        catalogue = Catalogue(course)
        for hand_in in stale:
            try:
                work = catalogue.identify(submission_of(hand_in, store))
                hand_in.assignment, hand_in.problem = work.starter.assignment.name, ""
                hand_in.kind = "work" if work.has_work else "untouched"
            except UnreadableError as error:
                hand_in.kind, hand_in.assignment, hand_in.problem = "unreadable", None, str(error)
            except Exception:  # our fault, which must neither stop the others nor be remembered
                hand_in.kind, hand_in.problem = "fault", printable(traceback.format_exc())
            on_notebook()
    _place_unreadable(ledger.hand_ins, course)
    _flag_removed(ledger.hand_ins)
    for hand_in in copies:
        hand_in.recognised_with = "" if hand_in.kind == "fault" else fingerprints.of_recognition(hand_in)
        hand_in.result = fingerprints.of_result(hand_in) if hand_in.kind in ("work", "untouched") else ""


def _flag_removed(hand_ins: list[HandIn]) -> None:
    """Work taken from among its classmates' may have been misfiled. A whole homework cleared away is no surprise."""
    present = {(each.source, each.assignment) for each in hand_ins if each.kind == "work" and not each.is_gone}
    for each in hand_ins:
        text = f"{each.path} has been removed or replaced, but its kept copy counts. To drop it, set an `override`."
        if each.is_gone and (each.source, each.assignment) in present and text not in each.warnings:
            each.warnings = [*each.warnings, text]


def _place_unreadable(hand_ins: list[HandIn], course: Course) -> None:
    """A file that cannot be read belongs to the homework that its path names, or to that of all its download."""
    names = list(course.assignments)
    seen: defaultdict[Hashable, Counter[str | None]] = defaultdict(Counter)
    for each in hand_ins:
        if each.kind == "work":
            for download in _downloads(each):
                seen[download][each.assignment] += 1
    for each in hand_ins:
        if each.kind in ("unreadable", "fault") and each.assignment is None:
            clues = [*reversed(each.path.split("/")), PurePath(each.source).name]
            named = [assignment_named(clue, names) for clue in clues]
            around = [_nearly_all(seen[download]) for download in _downloads(each)]
            each.assignment = next(filter(None, [*named, *around]), None if names[1:] else names[0])


def _downloads(hand_in: HandIn) -> list[Hashable]:
    """The folder at the top of its source, then the source."""
    return [(hand_in.source, hand_in.run, hand_in.path.partition("/")[0]), (hand_in.source, hand_in.run)]


def _nearly_all(counts: Counter[str | None]) -> str | None:
    return next((name for name, count in counts.items() if count >= 0.9 * counts.total()), None)
