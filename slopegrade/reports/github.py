"""Results for GitHub Actions: annotations for the log, and a summary in Markdown. Students' text stays text."""

import html
import re
from collections.abc import Iterator, Mapping

from slopegrade.reports.wording import feedback_text, tally
from slopegrade.results import Check, Result
from slopegrade.text import printable, shortened

MAX_SUMMARY_BYTES = 1_000_000  # GitHub drops a summary of over 1 MiB
NOTHING_YET = "No notebook holds work yet, so there is nothing to check."


def annotations(file: str, result: Result, source: str) -> Iterator[str]:
    """One for each question that lost points, since a step may show only ten. `source` is the notebook file's text."""
    result = result.for_student()
    if result.status != "graded":
        title = "Cannot be read" if result.status == "unreadable" else "The grader failed"
        yield _command(result.notes[0], file=file, title=title)
        return
    for question, checks in result.by_question().items():
        if lost := [check for check in checks if check.outcome != "passed"]:
            first = min(lost, key=lambda check: check.outcome != "failed")
            message = f"{first.title}\n{feedback_text(first)}"
            yield _command(message, file=file, line=str(_line_of(first, source)), title=f"{question} ({tally(checks)})")


def summary(results: Mapping[str, Result]) -> str:
    """A score table, then each notebook's questions and what to fix."""
    if not results:
        return f"{NOTHING_YET}\n"
    text = "## Public checks\n\n| Homework | Notebook | Score |\n|---|---|--:|\n"
    for file, result in results.items():
        score = {"unreadable": "cannot be read", "grader_error": "none: the grader failed"}.get(result.status)
        text += f"| {_literal(result.assignment or '')} | {_literal(file)} | {score or tally(result.checks)} |\n"
    text += "\nFinal marks come from the course staff, who also run the hidden checks.\n"
    room = MAX_SUMMARY_BYTES - len(text.encode())
    for block in (block for file, result in results.items() for block in _details(file, result.for_student())):
        if (room := room - len(block.encode()) - 2) < 0:
            return f"{text}\nThe rest is in the log.\n"
        text += f"\n{block}\n"
    return text


def _details(file: str, result: Result) -> Iterator[str]:
    yield f"### {_literal(file)}"
    if result.status == "graded":
        rows = [
            f"| {'✅' if all(check.outcome == 'passed' for check in checks) else '❌'} {_literal(question)} "
            f"| {tally(checks)} |"
            for question, checks in result.by_question().items()
        ]
        yield "\n".join(["| Question | Score |", "|---|--:|", *rows])
    for check in result.checks:
        if check.outcome == "failed":
            yield f"**{_literal(check.title)}**\n\n{_block(feedback_text(check))}"
    if result.notes:
        yield "**Notes**\n\n" + _block("\n".join(result.notes))


def _literal(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(printable(text).split()))


def _block(text: str) -> str:
    return f"<pre>{html.escape(printable(text), quote=False)}</pre>"


def _line_of(check: Check, source: str) -> int:
    """Where the check's latest function is defined in the notebook's file, or 1."""
    starts = (source.rfind(f'"def {name}(') for name in reversed(check.functions))
    return source.count("\n", 0, next((start for start in starts if start >= 0), 0)) + 1


def _command(message: str, **properties: str) -> str:
    settings = (f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items())
    return f"::error {','.join(settings)}::{_escaped(shortened(message, 2000))}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A").replace("##[", "## [")
