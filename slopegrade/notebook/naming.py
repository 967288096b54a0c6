"""Spotting a homework's name in the name of a file, a folder or a column."""

import re
from collections.abc import Iterable
from functools import cache


@cache
def name_pattern(assignment: str) -> re.Pattern[str]:
    """For `hw1`, this finds "HW_01", "AdaHW1" and "Homework 1", but not "hw10"."""
    pattern = re.sub(r"_?0*(\d+)", r"[\\W_]*0*\1", assignment.lower()).replace("hw", r"(?:hw|home[\W_]*work)")
    is_numbered = assignment[-1].isdigit()
    return re.compile(rf"{pattern}(?!\d)" if is_numbered else rf"(?<![a-z]){pattern}(?![a-z])", re.IGNORECASE)


def assignment_named(text: str, assignments: Iterable[str]) -> str | None:
    """The homework that the text names, if it names just one."""
    named = [name for name in assignments if name_pattern(name).search(text)]
    return named[0] if len(named) == 1 else None
