"""What a starter notebook says about its homework: the questions, their points, and the functions to write."""

import re
from dataclasses import dataclass, field

from slopegrade.course import Assignment
from slopegrade.errors import GraderError, UnreadableError
from slopegrade.notebook.program import Program, Statement
from slopegrade.notebook.reading import Notebook, read_file, read_notebook
from slopegrade.results import WrittenAnswer
from slopegrade.text import printable, shortened

MAX_ANSWER_CHARS = 50_000

_HEADING = re.compile(r"^#{1,6} *Question +(\w+)\b(.*)$", re.MULTILINE | re.IGNORECASE)
_WORTH = re.compile(r"\((?:(\d+(?:\.\d+)?) points?|(written)[^()]*)\)\s*$", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    number: str
    title: str  # as in "Question 3: The bandwidth"
    points: float | None
    is_written: bool
    names: list[str] = field(default_factory=list)  # what the cells under its heading define


class Starter:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        try:
            self.notebook = read_notebook(read_file(assignment.starter))
        except UnreadableError as error:
            raise GraderError(f"The starter of {assignment.name} cannot be read. {error}") from None
        self.program = Program(self.notebook)
        self.questions = self._questions()
        self.functions, self.variables = self._graded_names()

    @property
    def names(self) -> list[str]:
        return self.functions + self.variables

    def definition(self, function: str) -> Statement | None:
        return next(iter(self.program.definitions(function)), None)

    def question_of(self, names: list[str]) -> Question | None:
        """The latest question that defines one of these names."""
        return next((each for each in reversed(self.questions.values()) if set(names) & set(each.names)), None)

    def is_untouched(self, statement: Statement) -> bool:
        """Whether a statement of a submission is a stub, or stands in the starter just so."""
        if statement.is_stub:
            return True
        originals = [each for name in statement.binds for each in self.program.bindings.get(name, [])]
        return any(not each.is_stub and each.text == statement.text for each in originals)

    def written_answers(self, submission: Notebook) -> list[WrittenAnswer]:
        """For each written question, the Markdown under its heading that the starter does not have."""
        written = {number: question for number, question in self.questions.items() if question.is_written}
        for number in self.assignment.settings.written.keys() - written.keys():
            key = f"assignments.{self.assignment.name}.written.{number}"
            raise GraderError(f"course.toml: `{key}`: the starter has no written question {number}.")
        given = {line.strip() for cell in self.notebook.cells for line in cell.source.split("\n")}
        given_cells = {cell.source.strip() for cell in self.notebook.cells}
        answers: dict[str, list[str]] = {number: [] for number in written}
        number = ""
        for cell in submission.cells:
            headings = _HEADING.findall(cell.source) if cell.kind == "markdown" else []
            number = headings[-1][0] if headings else number
            if number in answers and cell.source.strip() not in given_cells:
                # Short lines such as `$$` belong to the answer even though the starter has them too.
                lines = [line for line in cell.source.split("\n") if len(line) < 20 or line.strip() not in given]
                answers[number].append("\n".join(lines).strip())
        return [
            WrittenAnswer(
                number=number,
                question=question.title,
                max_score=self.assignment.settings.written.get(number, 0.0),
                answer=printable(shortened("\n\n".join(answers[number]).strip(), MAX_ANSWER_CHARS)),
            )
            for number, question in written.items()
        ]

    def _questions(self) -> dict[str, Question]:
        questions: dict[str, Question] = {}
        for cell in self.notebook.cells:
            for number, rest in _HEADING.findall(cell.source) if cell.kind == "markdown" else []:
                worth = _WORTH.search(rest)
                title = f"Question {number}{_WORTH.sub('', rest).rstrip()}".replace("`", "")
                points = float(worth[1]) if worth and worth[1] else None
                questions[number] = Question(number, title, points, is_written=bool(worth and worth[2]))
            if cell.kind == "code" and questions:
                taken = {name for question in questions.values() for name in question.names}
                for index in range(len(self.program.cells[cell.number].statements)):
                    binds = self.program.statements[cell.number, index].binds
                    next(reversed(questions.values())).names.extend(sorted(binds - taken))
        return questions

    def _graded_names(self) -> tuple[list[str], list[str]]:
        """The functions and the variables that the checks name, in the starter's order."""
        checks = "\n".join(path.read_text("utf-8", errors="replace") for path in self.assignment.check_files())
        called = re.findall(r"\bstudent\.(\w+)", checks)
        stubs = [name for name, statements in self.program.bindings.items() if statements[0].is_stub]
        order = {name: index for index, name in enumerate(self.program.bindings)}
        functions = {*stubs, *(called if not stubs else order.keys() & called)}
        variables = set(re.findall(r"\bstudent\[[\"'](\w+)[\"']\]", checks))
        return sorted(functions, key=lambda name: (order.get(name, len(order)), name)), sorted(variables)
