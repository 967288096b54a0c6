"""Results as JUnit XML, which CI services show as a table of tests. It is safe for students."""

from collections import Counter
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from slopegrade.reports.wording import feedback_text, tally
from slopegrade.results import Result
from slopegrade.text import printable

_TAGS = {"failed": "failure", "blocked": "skipped", "error": "error"}


def junit(results: Mapping[str, Result]) -> str:
    """A suite for each notebook, by its file name, and a case for each check."""
    root = Element("testsuites")
    seen: Counter[tuple[str, str]] = Counter()
    for file, result in results.items():
        suite = _suite(file, result.for_student())
        for case in suite.iter("testcase"):  # GitLab drops a case whose names repeat
            key = case.attrib["classname"], case.attrib["name"]
            seen[key] += 1
            if seen[key] > 1:
                case.set("name", f"{key[1]} ({seen[key]})")
        root.append(_counted(suite))
    indent(_counted(root))
    return printable(f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n')


def _suite(file: str, result: Result) -> Element:
    name = result.assignment or file
    suite = Element("testsuite", name=name, file=file)
    if result.status != "graded":  # so that a report without a grade never reads as green
        case = SubElement(suite, "testcase", classname=name, name="The notebook can be graded.", file=file)
        tag = "failure" if result.status == "unreadable" else "error"
        SubElement(case, tag, message=result.notes[0]).text = "\n".join(result.notes)
    for check in result.checks:
        case = SubElement(suite, "testcase", classname=f"{name}: {check.question}", name=check.title, file=file)
        if check.outcome in _TAGS:
            text = feedback_text(check) or check.title
            SubElement(case, _TAGS[check.outcome], message=" ".join(text.split())[:300]).text = text
        SubElement(case, "system-out").text = f"{tally([check])} points"
    SubElement(suite, "system-out").text = "\n".join(result.notes)
    return suite


def _counted(element: Element) -> Element:
    for attribute, tag in {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}.items():
        element.set(attribute, str(len(list(element.iter(tag)))))
    return element
