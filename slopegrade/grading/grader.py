"""The one path from a submission to its result."""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from math import fsum
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from slopegrade.checks.rates import every_stage
from slopegrade.course import Assignment, Course, Limits
from slopegrade.errors import GraderError, UnreadableError, UsageError
from slopegrade.execution.connection import Kernel, Surroundings
from slopegrade.execution.launcher import Launcher, default_launcher
from slopegrade.execution.protocol import Greeting
from slopegrade.execution.session import Session
from slopegrade.grading.evidence import Evidence
from slopegrade.grading.explaining import Explainer
from slopegrade.grading.guarding import confinement_for, require_sandbox
from slopegrade.grading.job import Job
from slopegrade.grading.notes import NO_WORK, notes_on_run
from slopegrade.grading.oracle import LiveOracle, Oracle
from slopegrade.grading.plugin import Progress, Sitting
from slopegrade.grading.recording import RecordedOracle, Recorder
from slopegrade.grading.student import StudentAnswerer
from slopegrade.grading.suite import Suite
from slopegrade.notebook.imports import imported_modules
from slopegrade.notebook.program import Place, Program
from slopegrade.notebook.purity import leaves_no_trace
from slopegrade.notebook.recognition import Catalogue, Identified
from slopegrade.notebook.starter import Starter
from slopegrade.results import WITHHELD, Check, Result
from slopegrade.text import printable


class Grader:
    """Grades submissions in turn. `private` names what else, beside the course, student code must not read."""

    def __init__(
        self, course: Course, sandbox: bool = True, private: Iterable[Path] = (), launcher: Launcher | None = None
    ) -> None:
        self.course = course
        self.catalogue = Catalogue(course)
        self._launcher = launcher or default_launcher()
        self._confinement = confinement_for(course, private) if sandbox else None
        self._oracles: dict[str, Oracle] = {}
        self._suites: dict[tuple[str, bool], Suite] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._launcher.close()

    def grade(self, job: Job, progress: Progress = lambda _: None) -> Result:
        """Raises UsageError for a job that names no such assignment or question. Any other problem is in the result."""
        name = self.course.assignment(job.assignment).name if job.assignment else None
        try:
            work = self.catalogue.identify(job.submission, name)
            name = work.starter.assignment.name
            return self._grade(job, work, self.oracle(work.starter.assignment), progress)[0]
        except UnreadableError as error:
            return Result.unreadable(str(error), name)
        except UsageError:
            raise
        except GraderError as error:
            return Result.withheld(printable(str(error)), name)
        except Exception:
            return Result.withheld(printable(traceback.format_exc()), name)

    def record(self, job: Job) -> Recorder:
        """Run the public checks on a correct submission, keeping the answers that a students' bundle needs."""
        work = self.catalogue.identify(job.submission, job.assignment)
        recorder = Recorder(work.starter.assignment)
        with every_stage():
            result, evidence = self._grade(job, work, recorder, lambda _: None)
        if result.exit_code:
            raise GraderError(f"The reference does not pass the public checks of {result.assignment}. {result.fault}")
        evidence.consult_everything()
        return recorder

    def probe(self) -> Greeting:
        """Start an empty kernel, and report what its sandbox enforces."""
        surroundings = Surroundings(self._launcher, self.course.settings.limits, self._confinement, {}, [], {})
        with closing(Kernel(surroundings)) as kernel:
            return kernel.greeting

    @contextmanager
    def sitting(self, job: Job, work: Identified, oracle: Oracle, progress: Progress) -> Iterator[Sitting]:
        program, starter = work.program, work.starter
        self._launcher.preload(imported_modules("\n".join(program.sources.values())))
        left_out = _stale_stubs(program, starter.functions)
        with closing(
            Session(
                program,
                self._surroundings(job, work),
                left_out,
                approve=require_sandbox if self._confinement and self._is_private else lambda _: None,
                on_cell=lambda number: progress(f"Running cell {number} of {len(work.notebook.cells)}"),
            )
        ) as session:
            session.run_notebook()
            explainer = Explainer(program, starter, session)
            student = StudentAnswerer(session, explainer, Evidence(oracle))
            seed = self.course.settings.seed if job.seed is None else job.seed
            notes = notes_on_run(program, starter, session, explainer, left_out)
            yield Sitting(job, seed, student, oracle, progress, notes)

    def _grade(self, job: Job, work: Identified, oracle: Oracle, progress: Progress) -> tuple[Result, Evidence]:
        starter, assignment = work.starter, work.starter.assignment
        written = starter.written_answers(work.notebook)
        # Taken out while in use, so that a suite that was stopped half-way is never used again.
        suite = self._suites.pop((assignment.name, job.public), None) or _collected(starter, job.public)
        with self.sitting(job, work, oracle, progress) as sitting:
            checks = suite.run(sitting)
        self._suites[assignment.name, job.public] = suite
        order = [*(question.title for question in starter.questions.values()), *starter.names]
        checks.sort(key=lambda check: order.index(check.question) if check.question in order else len(order))
        has_work = work.has_work or any(check.score for check in checks)
        result = Result(
            assignment=assignment.name,
            title=assignment.title,
            status="graded",
            score=_total(check.score for check in checks),
            max_score=_total(check.max_score for check in checks),
            public_only=job.public or not self._is_private,
            has_work=has_work,
            checks=checks,
            notes=sitting.notes if has_work else [NO_WORK, *sitting.notes],
            written=[answer for answer in written if answer.number in job.questions or not job.questions],
        )
        return _withheld_on_error(result, checks), sitting.student.evidence

    @cached_property
    def _is_private(self) -> bool:
        return self.course.is_private

    def oracle(self, assignment: Assignment) -> Oracle:
        if assignment.name not in self._oracles:
            is_recorded = assignment.recording.exists() and not assignment.reference.exists()
            self._oracles[assignment.name] = (RecordedOracle if is_recorded else LiveOracle)(assignment)
        return self._oracles[assignment.name]

    def _surroundings(self, job: Job, work: Identified) -> Surroundings:
        data = {name: path.read_bytes() for name, path in work.starter.assignment.data_files().items()}
        helpers = {name: content for name, content in job.submission.helpers.items() if name not in data}
        usage = {name: {"__call__"} for name in work.starter.functions}
        for statement in work.program.behind(work.starter.functions):
            for name, attributes in statement.uses.items() if statement.is_definition else ():
                usage.setdefault(name, set()).update(attributes)
        return Surroundings(
            launcher=self._launcher,
            limits=_scaled(self.course.settings.limits, job.time_share),
            confinement=self._confinement,
            files=data | helpers,
            graded=work.starter.names,
            usage={name: sorted(attributes) for name, attributes in usage.items() if attributes},
            is_stateless=leaves_no_trace(work.program, work.starter.functions),
        )


def _collected(starter: Starter, public: bool) -> Suite:
    assignment = starter.assignment
    if not (files := assignment.check_files(public)):
        raise GraderError(f"{assignment.name} has no checks: {assignment.public_checks} is missing.")
    return Suite(starter, files)


def _stale_stubs(program: Program, functions: list[str]) -> set[Place]:
    """The starter's stubs that stand beside a real definition, which they must not replace."""
    stale: set[Place] = set()
    for name in functions:
        statements = program.bindings.get(name, [])
        stubs = {statement.place for statement in statements if statement.is_stub}
        if len(stubs) < len(statements):
            stale |= stubs
    return stale


def _scaled(limits: Limits, share: float) -> Limits:
    times = [name for name in limits.__struct_fields__ if name.endswith("_seconds")]
    return replace(limits, **{name: getattr(limits, name) * share for name in times})


def _total(points: Iterable[float]) -> float:
    return round(fsum(points), 6)


def _withheld_on_error(result: Result, checks: list[Check]) -> Result:
    if not (errors := [check for check in checks if check.outcome == "error"]):
        return result
    fault = f"{errors[0].id}: {errors[0].message or 'the check was skipped'}"
    return replace(result, status="grader_error", score=None, notes=[WITHHELD, *result.notes], fault=fault)
