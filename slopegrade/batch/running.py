"""One run of `batch`: take in the sources, grade what has no valid result, and write the outputs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from slopegrade.batch import ledger as ledgers
from slopegrade.batch.fingerprints import Fingerprints
from slopegrade.batch.intake import Reader
from slopegrade.batch.outputs import Outputs
from slopegrade.batch.sources import Lister
from slopegrade.batch.store import Store
from slopegrade.course import Course
from slopegrade.errors import UsageError
from slopegrade.gradebook.book import Gradebook, Move
from slopegrade.gradebook.choosing import contenders
from slopegrade.gradebook.records import HandIn, Ledger
from slopegrade.gradebook.students import Student
from slopegrade.grading.job import Job
from slopegrade.results import Result

Stage = Callable[[str, int | None], Callable[[], None]]  # begins a stage of so many steps, and returns its ticker


class Graders(Protocol):
    def grade_all(self, jobs: Iterable[tuple[str, Job]]) -> Iterator[tuple[str, Result]]: ...


@dataclass(frozen=True)
class Summary:
    book: Gradebook
    moves: list[Move]
    graded: int
    reused: int
    faults: int


@dataclass(frozen=True)
class Run:
    course: Course
    store: Store
    ledger: Ledger
    graders: Graders
    seed: int | None
    sandbox: bool
    stage: Stage

    def grade(self, sources: list[Path]) -> Summary:
        fingerprints = Fingerprints(self.course, self.seed, self.sandbox)
        self._take_in(sources)
        ledgers.recognise(self.ledger, self.course, self.store, fingerprints, self.stage("Recognising", None))
        self.store.save(self.ledger)
        outputs = Outputs(self.store, self.course, self.ledger)
        graded, reused = self._grade_stale(outputs)
        self.stage("Writing pages", None)
        book, moves = outputs.finish()
        self.store.drop_unused(self.ledger)
        faults = sum(grade.status == "withheld" for row in book.grades.values() for grade in row.values())
        faults += sum(each.kind == "fault" for student in book.grades for each in student.strays)
        return Summary(book, moves, graded, reused, faults)

    def _take_in(self, sources: list[Path]) -> None:
        excluded = [self.store.folder, self.course.root, *self.course.private_paths]
        with self.store.scratch() as scratch, closing(Lister(scratch, excluded)) as lister:
            tick = self.stage("Reading", None)
            intakes = [Reader(source, self.course, self.store).read(lister, tick) for source in sources]
        if intakes and not any(each.kind != "absent" for intake in intakes for each in intake.hand_ins):
            raise UsageError(f"There are no notebooks in {', '.join(map(str, sources))}.")
        ledgers.add(self.ledger, intakes)

    def _grade_stale(self, outputs: Outputs) -> tuple[int, int]:
        """Returns how many notebooks were graded and how many reused. Identical ones share one grading."""
        stale: dict[str, HandIn] = {}
        waiting: defaultdict[str, list[tuple[Student, str, set[str]]]] = defaultdict(list)
        graded, reused = set(), set()
        for student in outputs.students:
            for name in self.course.settings.assignments:
                keys: set[str] = set()
                for each in (each for each in contenders(student.handed_in(name)) if each.result):
                    if self.store.result(each).status != "grader_error":  # an error is never reused
                        reused.add(id(each))
                    else:
                        graded.add(id(each))
                        keys.add(each.result)
                        stale[each.result] = each
                for key in keys:
                    waiting[key].append((student, name, keys))
        tick = self.stage("Grading", len(stale))
        for key, result in self.graders.grade_all(self._jobs(stale)) if stale else ():
            self.store.save_result(key, result)
            for student, name, keys in waiting.pop(key):
                keys.remove(key)
                if not keys:
                    outputs.publish(student, name)
            tick()
        return len(graded), len(reused)

    def _jobs(self, stale: dict[str, HandIn]) -> Iterator[tuple[str, Job]]:
        for key, hand_in in stale.items():
            try:
                submission = ledgers.submission_of(hand_in, self.store)
            except OSError as error:
                self.store.save_result(key, Result.withheld(str(error), hand_in.assignment))
            else:
                yield key, Job(submission, hand_in.assignment, seed=self.seed)
