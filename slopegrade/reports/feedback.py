"""A student's feedback on one notebook, as HTML that holds nothing private."""

from typing import TYPE_CHECKING

from slopegrade.reports.markup import render
from slopegrade.results import Result

if TYPE_CHECKING:
    from slopegrade.gradebook.grades import Grade


def feedback_page(result: Result, student: str = "", grade: "Grade | None" = None) -> str:
    """A whole, self-contained page. `grade` adds the marks, comments and lateness, but never the staff's reasons."""
    return render("feedback.html", result=result.for_student(), student=student, grade=grade)


def feedback_fragment(result: Result) -> str:
    """The same for a notebook's output cell: its styles touch nothing else, and follow the editor's theme."""
    return render("fragment.html", result=result.for_student())
