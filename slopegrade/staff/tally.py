"""How a class did on one homework's checks. It keeps counts only, so it stays small however large the class."""

from collections import Counter
from dataclasses import dataclass, field

from slopegrade.results import Result


@dataclass(frozen=True)
class CheckName:
    id: str
    question: str
    title: str
    hidden: bool


@dataclass
class Tally:
    notebooks: int = 0  # those that hold work
    passes: Counter[CheckName] = field(default_factory=Counter)
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)  # notebooks, by question and diagnosis
    written: dict[str, str] = field(default_factory=dict)  # the questions' titles, by number

    def add(self, result: Result) -> None:
        if result.status != "graded":
            return
        self.written |= {answer.number: answer.question for answer in result.written}
        if result.has_work:
            self.notebooks += 1
            for check in result.checks:
                self.passes[CheckName(check.id, check.question, check.title, check.hidden)] += check.outcome == "passed"
            questions = {check.diagnosis: check.question for check in reversed(result.checks) if check.diagnosis}
            self.mistakes.update((question, diagnosis) for diagnosis, question in questions.items())

    def commonest_mistakes(self, count: int) -> list[tuple[tuple[str, str], int]]:
        return sorted(self.mistakes.items(), key=lambda item: (-item[1], item[0]))[:count]
