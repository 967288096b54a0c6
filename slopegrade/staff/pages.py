"""The pages for staff: the class, one student's full detail, and all the answers to a written question."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from statistics import fmean, median

from msgspec.structs import replace

from slopegrade.errors import GraderError
from slopegrade.gradebook.book import Gradebook
from slopegrade.gradebook.grades import Grade
from slopegrade.gradebook.records import HandIn
from slopegrade.gradebook.sheets import cell_text
from slopegrade.gradebook.students import Student
from slopegrade.reports.markup import render
from slopegrade.reports.plots import histogram
from slopegrade.results import Result, WrittenAnswer
from slopegrade.staff.pictures import has_pictures, illustrated
from slopegrade.staff.tally import Tally
from slopegrade.staff.typesetting import typeset


def index_page(book: Gradebook, tallies: Mapping[str, Tally]) -> str:
    homeworks = []
    for name in book.collected:
        grades = [row[name] for row in book.grades.values()]
        scores = [grade.score for grade in grades if grade.score is not None]
        homeworks.append(
            {
                "name": name,
                "title": book.course.assignments[name].title,
                "tally": tallies[name],
                "statuses": sorted(Counter(grade.status for grade in grades).items()),
                "histogram": histogram(scores, book.maxima.get(name, 0)),
                "median": median(scores) if scores else None,
                "mean": fmean(scores) if scores else None,
            }
        )
    return render("index.html", book=book, homeworks=homeworks)


def detail_page(result: Result, student: Student, grade: Grade) -> str:
    """With the hidden checks' messages and plots."""
    return render("detail.html", result=result, student=student, grade=grade)


def answers_page(
    book: Gradebook, name: str, number: str, results: Iterable[tuple[Student, Result]], copy: Callable[[str], bytes]
) -> str:
    """`copy` gives the notebook that is kept under a digest."""

    def with_pictures(answer: WrittenAnswer, hand_in: HandIn | None) -> WrittenAnswer:
        if not hand_in or not has_pictures(answer):
            return answer
        from slopegrade.notebook.starter import Starter

        try:
            starter = Starter(book.course.assignments[name])
            return replace(answer, answer=illustrated(answer, copy(hand_in.content), starter))
        except (OSError, GraderError):  # the text can still be marked
            return answer

    answers = [
        (
            student,
            with_pictures(answer, book.grades[student][name].counted),
            book.grades[student][name].ruling.marks.get(number),
        )
        for student, result in results
        for answer in result.written
        if answer.number == number and (answer.answer or result.has_work)
    ]
    unmarked = [cell_text(student.label) for student, _, mark in answers if not mark or mark.points is None]
    return render("answers.html", name=name, number=number, answers=answers, unmarked=unmarked, typeset=typeset)
