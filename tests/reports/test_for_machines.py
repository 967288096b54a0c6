"""The reports that other programs read: JUnit, GitHub's, Gradescope's and Classroom 50's."""

import json
from collections import defaultdict
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from slopegrade.reports import github
from slopegrade.reports.classroom50 import classroom50_result
from slopegrade.reports.gradescope import gradescope_results
from slopegrade.reports.junit import junit
from slopegrade.results import Check, Result
from tests.support import CORRECT, notebook, run_cli, write

RUNNER = defaultdict(lambda: "given")
PIECES = [
    "\n",
    "\r",
    "\n\n",
    "::error::",
    "##[",
    "%0A",
    "</pre>",
    "<b>",
    "`",
    "|",
    "[a](b)",
    "\0",
    "\x1b",
    "\ud800",
    "a",
]
awkward = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def check(outcome="failed", score=0.0, most=5.0, **fields):
    given = {"id": "id", "title": "Title", "question": "Question 1", "hidden": False, "functions": ["f"]} | fields
    return Check(outcome=outcome, score=score, max_score=most, **given)


def graded(*checks, notes=()):
    score, most = sum(each.score for each in checks), sum(each.max_score for each in checks)
    return Result(assignment="hw1", status="graded", score=score, max_score=most, checks=[*checks], notes=[*notes])


@pytest.mark.parametrize(
    "render",
    [
        lambda result: junit({"a.ipynb": result}),
        lambda result: github.summary({"a.ipynb": result}),
        lambda result: "".join(github.annotations("a.ipynb", result, "")),
        lambda result: classroom50_result(result, RUNNER),
        gradescope_results,
    ],
)
def test_a_hidden_checks_message_is_in_no_report(render):
    text = render(graded(check(hidden=True, message="secret input", hint="prepared hint")))
    assert "secret input" not in text
    assert "prepared hint" in text


def test_junit_counts_outcomes_and_keeps_names_apart():
    root = ElementTree.fromstring(junit({"a.ipynb": graded(check("passed", 5), check(), check("blocked"))}))
    assert root.attrib == {"tests": "3", "failures": "1", "errors": "0", "skipped": "1"}
    assert [case.get("name") for case in root.iter("testcase")] == ["Title", "Title (2)", "Title (3)"]


def test_junit_is_never_green_without_a_grade():
    root = ElementTree.fromstring(junit({"a": Result.unreadable("Empty."), "b": Result.withheld("private trace")}))
    assert (root.get("failures"), root.get("errors")) == ("1", "1")
    assert "private trace" not in ElementTree.tostring(root, "unicode")


@given(awkward)
def test_a_students_text_stays_text(text):
    result = graded(check(message=text), notes=[text])
    assert len(ElementTree.fromstring(junit({text: result})).findall(".//failure")) == 1
    (line,) = github.annotations(text, result, "")
    assert line.splitlines() == [line]
    assert "##[" not in line
    assert line.split("::")[1].endswith(",line=1,title=Question 1 (0 / 5)")
    page = MarkdownIt("commonmark").enable("table").render(github.summary({f"{text}.ipynb": result}))
    assert [page.count(tag) for tag in ("<b>", "<a ", "<code>", "</pre>", "<td")] == [0, 0, 0, 2, 5]


def test_the_summary_stays_within_githubs_limit():
    text = github.summary({"a.ipynb": graded(*[check(message="é" * 6000)] * 200)})
    assert len(text.encode()) < 2**20
    assert text.endswith("The rest is in the log.\n")


def test_classroom50_counts_half_points_in_tenths():
    result = json.loads(classroom50_result(graded(check("passed", 2.5, 2.5), check(score=4.99)), RUNNER))
    assert [(test["score"], test["max-score"]) for test in result["tests"]] == [(25, 25), (49, 50)]
    assert (result["score"], result["max-score"]) == (74, 75)


def test_an_unreadable_notebook_is_no_vacuous_pass_on_classroom50():
    result = json.loads(classroom50_result(Result.unreadable("Empty."), RUNNER))
    assert (result["score"], result["max-score"], result["tests"][0]["passed"]) == (0, 1, False)


def test_the_command_writes_each_report_and_never_two_in_one_file(course_root, tmp_path):
    work = write(tmp_path / "work.ipynb", notebook(*CORRECT))
    page, report = tmp_path / "new/page.html", tmp_path / "report.xml"
    assert run_cli(work, "--course", course_root, "--html", page, "--junit", report).returncode == 0
    assert "<svg" in page.read_text()
    assert ElementTree.parse(report).getroot().get("tests") == "6"
    for options in (["--html", page, "--json", page], ["--junit", work], ["--html", tmp_path]):
        assert run_cli(work, "--course", course_root, *options).returncode == 2
