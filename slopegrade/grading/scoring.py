"""Running pytest in isolation from its surroundings, and scoring pytest-json-report's report."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import msgspec
import pytest
from pytest_jsonreport import plugin as json_report

from slopegrade.errors import GraderError
from slopegrade.grading.collecting import PlannedCheck
from slopegrade.grading.plugin import CheckPlugin, Finding
from slopegrade.results import Check
from slopegrade.text import printable, shortened

MAX_MESSAGE_CHARS = 6_000

# Some cost time at every start; `subtests` would let a check pass with a failure inside it.
_UNUSED_PLUGINS = """
    assertion cacheprovider capture debugging doctest faulthandler junitxml logging pastebin recwarn
    setuponly setupplan stepwise subtests threadexception unittest unraisableexception warnings
"""


def run_checks(root: Path, files: list[Path], plugin: CheckPlugin) -> list[Check]:
    reporter = json_report.JSONReport()
    arguments = [
        *map(str, files),
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
        *("-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}", "--noconftest", "--import-mode=importlib"),
        *("--strict-markers", "--disable-plugin-autoload", "-qq", "--no-header", "--no-summary", "--tb=no"),
        *("--json-report-file=none", "--json-report-omit", "log", "streams", "keywords", "traceback"),
    ]
    with _isolated() as output:
        status = pytest.main(arguments, plugins=[json_report, reporter, plugin])
    if plugin.fatal:
        raise plugin.fatal
    report = reporter.report or {}
    for collector in report.get("collectors", []):
        if collector["outcome"] != "passed":
            raise GraderError(f"{collector['nodeid']} cannot be loaded.\n{collector.get('longrepr', '')}")
        if collector["nodeid"].endswith(".py") and not collector["result"]:
            raise GraderError(f"{collector['nodeid']} holds no checks.")
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise GraderError(f"pytest stopped with status {int(status)}.\n{output.getvalue()[-MAX_MESSAGE_CHARS:]}")
    entries = {entry["nodeid"]: entry for entry in report.get("tests", [])}
    return [score(planned, entries.get(node, {})) for node, planned in plugin.planned.items()]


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


@contextmanager
def _isolated() -> Iterator[io.StringIO]:
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    output = io.StringIO()
    try:
        with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings(action="ignore"):
            yield output
    finally:
        os.environ.update(hidden)
