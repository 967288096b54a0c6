"""Which of a student's notebooks for one homework counts."""

from datetime import UTC

from slopegrade.gradebook.records import HandIn

# A file on which the grader failed might be the real work.
_PRECEDENCE = {"work": 0, "fault": 0, "unreadable": 1, "untouched": 2}


def contenders(hand_ins: list[HandIn]) -> list[HandIn]:
    """The latest real work. Where no record tells which that is, all are graded and the highest score counts."""
    if not hand_ins:
        return []
    first = min(_PRECEDENCE[each.kind] for each in hand_ins)
    left = [each for each in hand_ins if _PRECEDENCE[each.kind] == first]
    left = [each for each in left if not each.is_gone] or left
    for order in (_time, _serial):
        if all(values := [order(each) for each in left]):
            left = [each for each, value in zip(left, values, strict=True) if value == max(values)]
    newest = max(left, key=lambda each: each.run)
    return [each for each in left if each.run == newest.run or (each.source == newest.source and not each.is_gone)]


def _time(hand_in: HandIn) -> float:
    time = hand_in.receipt.time
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if time else 0


def _serial(hand_in: HandIn) -> float:
    return hand_in.receipt.serial
