"""A result as Gradescope's `results.json`."""

import json

from slopegrade.reports.wording import feedback_text, tally
from slopegrade.results import Check, Result


def gradescope_results(result: Result) -> str:
    """Hidden checks appear once grades are published, and until then Gradescope also hides the total."""
    result = result.for_student()
    document: dict[str, object] = {
        "output": "\n\n".join([*_headline(result), *result.notes]),
        "output_format": "text",  # the default would render a student's HTML
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"status": result.status},
        "tests": [_test(check) for check in result.checks] if result.status == "graded" else [],
    }
    if result.status != "grader_error":  # a fault of ours has no score, not a score of 0
        document["score"] = result.score or 0.0
    return json.dumps(document, indent=1) + "\n"


def _headline(result: Result) -> list[str]:
    if result.status != "graded":
        return []
    public = [check for check in result.checks if not check.hidden]
    later = " The hidden checks appear when grades are published." if len(public) < len(result.checks) else ""
    return [f"Public checks: {tally(public)}.{later}"]


def _test(check: Check) -> dict[str, object]:
    return {
        "name": f"{check.question} · {check.title}",
        "score": check.score,
        "max_score": check.max_score,
        "status": "passed" if check.outcome == "passed" else "failed",
        "output": feedback_text(check),
        "visibility": "after_published" if check.hidden else "visible",
    }
