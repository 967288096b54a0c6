"""From a check's entry in pytest-json-report's report to its points."""

from typing import Any

import msgspec

from slopegrade.grading.collecting import PlannedCheck
from slopegrade.grading.plugin import Finding
from slopegrade.results import Check
from slopegrade.text import printable, shortened

MAX_MESSAGE_CHARS = 6_000


def score(planned: PlannedCheck, entry: dict[str, Any]) -> Check:
    """Points need a pass in every stage. The entry's overall outcome says "passed" even for an interrupted test."""
    recorded = entry.get("metadata", {}).get("finding")
    finding = msgspec.convert(recorded, Finding) if recorded else Finding(message="The check left no report.")
    stages = [entry.get(stage, {}).get("outcome") for stage in ("setup", "call", "teardown")]
    passed = stages == ["passed"] * 3 and recorded is not None
    outcome = "passed" if passed else finding.outcome
    if outcome == "failed" and "failed" not in stages:  # marked as an expected failure
        outcome = "error"
    return Check(
        id=planned.id,
        title=planned.title,
        question=planned.question,
        hidden=planned.hidden,
        functions=list(dict.fromkeys(planned.functions + finding.functions)),
        outcome=outcome,
        score=planned.points if passed else 0.0 if outcome == "error" else finding.earned,
        max_score=planned.points,
        message=printable(shortened(finding.message, MAX_MESSAGE_CHARS)),
        hint=planned.hint if outcome == "failed" else "",
        diagnosis=finding.diagnosis,
        rates=finding.rates,
        statistics=finding.statistics,
    )
