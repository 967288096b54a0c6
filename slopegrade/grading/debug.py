"""`pytest graders/hw1 --submission FILE`: the checks under plain pytest, for an author who wants -k, -s or --pdb."""

from contextlib import ExitStack
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", type=Path, help="the notebook that a slopegrade course's checks run against")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.submission is None:
        return
    # Imported here, because every pytest run on the machine loads this module.
    from slopegrade.course import Course
    from slopegrade.errors import SlopegradeError
    from slopegrade.grading.grader import Grader
    from slopegrade.grading.job import Job
    from slopegrade.grading.plugin import CheckPlugin
    from slopegrade.notebook.submission import Submission

    target = Path(config.args[0].partition("::")[0]).resolve()
    folder = target if target.is_dir() else target.parent
    config.option.importmode = "importlib"
    resources = ExitStack()
    config.add_cleanup(resources.close)
    try:
        grader = resources.enter_context(Grader(Course.load(folder.parent.parent)))
        assignment = grader.course.assignment(folder.name)
        job = Job(Submission.from_file(config.option.submission, grader.course.private_paths))
        work = grader.catalogue.identify(job.submission, assignment.name)
        sitting = resources.enter_context(grader.sitting(job, work, grader.oracle(assignment), lambda _: None))
    except SlopegradeError as error:
        raise pytest.UsageError(str(error)) from None
    plugin = CheckPlugin(work.starter)

    class Start:
        def pytest_collection_finish(self, session: pytest.Session) -> None:
            plugin.begin(sitting, session.items)  # a check that -k leaves out blocks nothing

    config.pluginmanager.register(plugin)
    config.pluginmanager.register(Start())
