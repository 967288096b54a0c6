"""Grading every trial submission of a homework, and comparing each result with what it should be."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from slopegrade.checks.mistakes import Mistake
from slopegrade.course import Assignment
from slopegrade.grading.job import PUBLIC_SEED, Job
from slopegrade.grading.modules import load_mistakes
from slopegrade.grading.pool import Pool
from slopegrade.notebook.program import Program
from slopegrade.notebook.reading import read_notebook
from slopegrade.notebook.starter import Starter
from slopegrade.notebook.submission import Submission
from slopegrade.results import Result
from slopegrade.verifying.agreement import points_problems, signature_problems
from slopegrade.verifying.margins import Margin, Tally
from slopegrade.verifying.submissions import correct_submissions, mistaken_submission, worthless_submissions

TIME_SHARE = 0.2  # a correct solution must fit in this share of each time limit
SEEDS_FOR_MISTAKES = 2  # a mistake is caught by a wide margin or not at all, so more seeds would show nothing new
SEEDS_FOR_MARGINS = 100  # with fewer, a standard deviation is too uncertain to fail a course on

Judge = Callable[[Result], Iterator[str]]


@dataclass
class Proof:
    assignment: str
    correct: int = 0
    mistakes: int = 0
    max_score: float = 0.0
    hidden_score: float = 0.0
    problems: list[str] = field(default_factory=list)
    margins: list[Margin] = field(default_factory=list)


def prove(
    assignment: Assignment, pool: Pool, seeds: Sequence[int] = (), progress: Callable[[str], None] = lambda _: None
) -> Proof:
    """Try the homework on the course's own seed, then on each of `seeds`."""
    proof, tally = Proof(assignment.name), Tally()
    try:
        starter, correct, mistakes = Starter(assignment), correct_submissions(assignment), load_mistakes(assignment)
    except Exception as error:
        return Proof(assignment.name, problems=[f"{type(error).__name__}: {error}"])
    proof.correct, proof.mistakes = len(correct), len(mistakes)
    proof.problems += signature_problems(starter, Program(read_notebook(correct[0].content)))

    def job(submission: Submission, seed: int | None, functions: tuple[str, ...] = (), share: float = 1.0) -> Job:
        public_seed = PUBLIC_SEED if seed is None else seed
        return Job(submission, assignment.name, False, seed, public_seed, functions=functions, time_share=share)

    def run(trials: list[tuple[Judge, Job]]) -> None:
        found = {}
        for index, result in pool.grade_all((index, trial[1]) for index, trial in enumerate(trials)):
            judge, graded = trials[index]
            on_seed = "" if graded.seed is None else f" on seed {graded.seed}"
            problems = (
                judge(result) if result.status == "graded" else [f"is not graded: {result.fault or result.notes[0]}"]
            )
            found[index] = [f"{graded.submission.name}{on_seed} {problem}" for problem in problems]
            if judge is _full_marks and graded.seed is not None:
                tally.add(graded.submission.name, result)
            progress(f"{assignment.name}: {len(found)} of {len(trials)} trials")
        proof.problems += [problem for index in sorted(found) for problem in found[index]]

    def judge_reference(result: Result) -> Iterator[str]:
        proof.max_score = result.max_score or 0.0
        proof.hidden_score = sum(check.max_score for check in result.checks if check.hidden)
        proof.problems += points_problems(starter, result)
        return _full_marks(result)

    run([(judge_reference, job(correct[0], None, share=TIME_SHARE))])
    if not proof.max_score:  # broken checks would fail every other trial in the same way
        return proof
    wrong = [(mistake, mistaken_submission(assignment, mistake)) for mistake in mistakes]
    run(
        [
            *((_full_marks, job(each, None, share=TIME_SHARE)) for each in correct[1:]),
            *((_no_marks, job(each, None)) for each in worthless_submissions(starter)),
            *((partial(_diagnosed, mistake), job(each, None, (mistake.function,))) for mistake, each in wrong),
            *((_full_marks, job(each, seed, share=TIME_SHARE)) for seed in seeds for each in correct),
            *(
                (_caught, job(each, seed, (mistake.function,)))
                for seed in seeds[:SEEDS_FOR_MISTAKES]
                for mistake, each in wrong
            ),
        ]
    )
    proof.margins = tally.margins()
    if len(seeds) >= SEEDS_FOR_MARGINS:
        proof.problems += [
            f"{each.check} has too little margin or power." for each in proof.margins if not each.is_safe
        ]
    return proof


def _full_marks(result: Result) -> Iterator[str]:
    lost = [check for check in result.checks if check.outcome != "passed"]
    for check in [check for check in lost if check.outcome == "failed"][:3] or lost[:1]:
        yield f"fails {check.id}: {check.message}"


def _no_marks(result: Result) -> Iterator[str]:
    return (f"earns points in {check.id}." for check in result.checks if check.score)


def _caught(result: Result) -> Iterator[str]:
    if result.score == result.max_score:
        yield "loses no points."


def _diagnosed(mistake: Mistake, result: Result) -> Iterator[str]:
    yield from _caught(result)
    if result.score != result.max_score and not any(mistake.sentence in check.diagnosis for check in result.checks):
        failed = next((check for check in result.checks if check.outcome == "failed"), result.checks[0])
        yield (
            f"is not diagnosed as itself. Its answers must differ from the reference's in a failing check, and from "
            f"those of the other mistakes for {mistake.function}. It fails {failed.id}: {failed.message}"
        )
