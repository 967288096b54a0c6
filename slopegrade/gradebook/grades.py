"""One student's grade on one homework: the checks' score, written marks, lateness and the staff's rulings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import fsum
from typing import Literal

from slopegrade.course import Assignment, Policy
from slopegrade.gradebook.choosing import contenders
from slopegrade.gradebook.marks import Ruling
from slopegrade.gradebook.records import HandIn, Receipt
from slopegrade.policy import days_late, penalty_percent
from slopegrade.results import Result
from slopegrade.text import counted

Status = Literal["graded", "zero", "missing", "unreadable", "withheld", "pending", "overridden", "excused"]


@dataclass
class Grade:
    status: Status = "missing"
    score: float | None = None
    max_score: float | None = None
    earned: float | None = None  # before any penalty or override
    days_late: int = 0
    penalty_percent: float = 0
    ruling: Ruling = field(default_factory=Ruling)
    counted: HandIn | None = None
    concerns: list[str] = field(default_factory=list)  # what a person should look at

    @property
    def is_undecided(self) -> bool:
        return self.status in ("withheld", "pending")


def decide(
    hand_ins: list[HandIn], load: Callable[[HandIn], Result], ruling: Ruling, assignment: Assignment, policy: Policy
) -> tuple[Grade, Result | None]:
    """The grade, and the result behind it if anything was handed in."""
    options = []
    for hand_in in contenders(hand_ins):
        result, grade = load(hand_in), Grade(ruling=ruling, counted=hand_in, concerns=list(hand_in.warnings))
        _score(grade, result, hand_in.receipt, assignment, policy)
        options.append((grade, result))
    grade, best = max(options, key=lambda option: _rank(*option)) if options else (Grade(ruling=ruling), None)
    grade.concerns += _concerns_about_others(grade.counted, hand_ins)
    if best and best.status == "graded":
        numbers = {answer.number for answer in best.written}
        for number in sorted(ruling.marks.keys() - numbers):
            grade.concerns.append(f"marks.csv comments on question {number}, which is not a written question.")
    elif grade.status != "withheld" and any(mark.points for mark in ruling.marks.values()):
        grade.concerns.append("marks.csv gives points, but there is no graded notebook to add them to. Use `override`.")
    if ruling.excused:
        grade.status, grade.score, grade.concerns = "excused", None, []
    elif ruling.override is not None:
        grade.status, grade.score, grade.concerns = "overridden", ruling.override, []
        if grade.max_score is not None and ruling.override > grade.max_score:
            grade.concerns.append(f"The override of {ruling.override:g} is above the maximum, {grade.max_score:g}.")
    return grade, best


def _rank(grade: Grade, result: Result) -> tuple[bool, float]:
    """A withheld result comes first, since it might have been the highest."""
    return grade.status == "withheld", (result.score or 0) * (100 - grade.penalty_percent)


def _score(grade: Grade, result: Result, receipt: Receipt, assignment: Assignment, policy: Policy) -> None:
    if result.status == "unreadable":
        grade.status = "unreadable"
        grade.concerns += result.notes
        return
    if result.score is None:
        grade.status = "withheld"
        grade.concerns.append(f"The grader failed: {result.fault.strip().rpartition(chr(10))[2]}")
        return
    grade.max_score = (result.max_score or 0) + fsum(answer.max_score for answer in result.written)
    _apply_lateness(grade, receipt, assignment.settings.due, policy)
    marked = {number: mark.points for number, mark in grade.ruling.marks.items() if mark.points is not None}
    # An answer may have been put where it is not found, so only an untouched starter needs no marking.
    due_marks = [each.number for each in result.written if each.max_score and (each.answer or result.has_work)]
    if any(number not in marked for number in due_marks):
        grade.status = "pending"
        return
    grade.earned = result.score + fsum(marked.values())
    grade.score = round(grade.earned * (100 - grade.penalty_percent) / 100, 6)
    grade.status = "graded" if grade.score else "zero"
    if result.has_work and not grade.earned:
        grade.concerns.append("The notebook holds work, yet earns nothing.")
    elif not result.has_work and receipt.authors[0].platform != "folder":
        grade.concerns.append("The upload is the untouched starter. Was it the wrong file?")


def _apply_lateness(grade: Grade, receipt: Receipt, due: datetime | None, policy: Policy) -> None:
    extension = grade.ruling.extension
    if isinstance(extension, timedelta):
        due = due and due + extension
    elif extension:
        due = extension if extension.tzinfo or policy.time_zone or not due else extension.replace(tzinfo=due.tzinfo)
    if grade.ruling.days_late is not None:
        grade.days_late = grade.ruling.days_late
    elif receipt.time and due:
        grade.days_late = days_late(receipt.time, due, policy)
    elif receipt.is_late:
        grade.days_late = 0 if extension else 1  # the least that the record allows
        if policy.late.percent_per_day or policy.late.max_days is not None:
            days = counted(grade.days_late, "day")
            grade.concerns.append(
                f"Canvas says late, but not by how much. Taken as {days}: set `days_late` in marks.csv."
            )
    grade.penalty_percent = penalty_percent(grade.days_late, policy.late)


def _concerns_about_others(chosen: HandIn | None, hand_ins: list[HandIn]) -> list[str]:
    if chosen is None:
        return []
    others = [each for each in hand_ins if each is not chosen and not each.is_gone]
    # Every repository holds the starters, so one is worth a word only where it has replaced the work.
    others = [each for each in others if each.kind != "untouched" or chosen.is_gone]
    if others := [each for each in others if each.content != chosen.content or each.helpers != chosen.helpers]:
        shown = ", ".join(f"{each.path} ({each.kind})" if each.kind != "work" else each.path for each in others[:5])
        return [f"Several notebooks: {chosen.path} counts, not {shown}{', …' if others[5:] else ''}."]
    return []
