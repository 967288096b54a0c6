"""A student's feedback on one notebook, as HTML that holds nothing private."""

from slopegrade.reports.markup import render
from slopegrade.results import Result


def feedback_page(result: Result) -> str:
    """A whole, self-contained page."""
    return render("feedback.html", result=result.for_student())


def feedback_fragment(result: Result) -> str:
    """The same for a notebook's output cell: its styles touch nothing else, and follow the editor's theme."""
    return render("fragment.html", result=result.for_student())
