"""A result as Classroom 50's `result.json`."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from math import floor, isclose

from slopegrade.errors import UsageError
from slopegrade.reports.wording import feedback_text
from slopegrade.results import Check, Result

_SCALES = (1, 10, 100, 1000)


def classroom50_result(result: Result, environment: Mapping[str, str]) -> str:
    """For a graded or unreadable notebook. The runner's environment names the submission, and it adds the owner."""
    result = result.for_student()
    # An unreadable notebook is 0 of 1, because 0 of 0 counts as a pass.
    tests = _tests(result.checks) or [_test("The notebook can be read.", False, 0, 1, "\n".join(result.notes))]
    try:
        identity = {
            "classroom": environment["CLASSROOM"],
            "assignment": environment["ASSIGNMENT"],
            "submission": environment["SUBMISSION_TAG"],
            "commit": environment["COMMIT_URL"],
            "release": environment["RELEASE_URL"],
            "review": environment.get("REVIEW_URL") or environment["COMMIT_URL"],
        }
    except KeyError as error:
        raise UsageError(f"{error.args[0]} is not set. Classroom 50's runner sets it.") from None
    document = {
        "schema": "classroom50/result/v1",
        **identity,
        "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": sum(test["score"] for test in tests),
        "max-score": sum(test["max-score"] for test in tests),
        "tests": tests,
    }
    return json.dumps(document, indent=1) + "\n"


def _tests(checks: list[Check]) -> list[dict]:
    """Scores must be whole, so a homework with half points counts in tenths. Partial credit is rounded down."""
    fits = (scale for scale in _SCALES if all(_is_whole(check.max_score * scale) for check in checks))
    scale = next(fits, _SCALES[-1])
    tests = []
    for check in checks:
        passed, most = check.outcome == "passed", round(check.max_score * scale)
        score = most if passed else min(floor(check.score * scale + 1e-9), most)
        tests.append(_test(f"{check.question} · {check.title}", passed, score, most, feedback_text(check)))
    return tests


def _test(name: str, passed: bool, score: int, most: int, output: str) -> dict:
    return {"test-name": name, "passed": passed, "score": score, "max-score": most, "output": output}


def _is_whole(number: float) -> bool:
    return isclose(number, round(number), abs_tol=1e-9)
