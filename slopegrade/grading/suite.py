"""A homework's checks in pytest: collected once, apart from the user's pytest setup, and run for each submission."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import _prepareconfig
from pytest_jsonreport import plugin as json_report

from slopegrade.errors import GraderError, Interrupted
from slopegrade.grading import modules
from slopegrade.grading.collecting import selected
from slopegrade.grading.plugin import CheckPlugin, Sitting
from slopegrade.grading.scoring import score
from slopegrade.notebook.starter import Starter
from slopegrade.results import Check

# These cost time at every start, and `subtests` would let a check pass with a failure inside it.
_UNUSED_PLUGINS = """
    assertion cacheprovider capture debugging doctest faulthandler junitxml logging pastebin recwarn setuponly
    setupplan stepwise subtests terminal terminalprogress threadexception unittest unraisableexception warnings
"""


class Suite:
    """`pytest.main` takes longer to start than most checks take to run, so this keeps one session open."""

    def __init__(self, starter: Starter, files: list[Path]) -> None:
        self._root = root = starter.assignment.root
        self._plugin, self._reporter = CheckPlugin(starter), json_report.JSONReport()
        arguments = [
            *map(str, files),
            *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
            *("-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}", "--noconftest"),
            *("--import-mode=importlib", "--strict-markers", "--disable-plugin-autoload"),
            *("--json-report-file=none", "--json-report-omit", "log", "streams", "keywords", "traceback"),
        ]
        with self._isolated():
            modules.forget(files)  # pytest keeps a module that failed half-way, and would collect that half
            self._config = _prepareconfig(arguments, [json_report, self._reporter, _WithoutTerminal(), self._plugin])
            self._config._do_configure()
            self._session = pytest.Session.from_config(self._config)
            self._session.exitstatus = pytest.ExitCode.OK
            self._config.hook.pytest_sessionstart(session=self._session)
            with self._reported() as report:
                self._config.hook.pytest_collection(session=self._session)
        for collector in report.get("collectors", []):
            if collector["outcome"] != "passed":
                raise GraderError(f"{collector['nodeid']} cannot be loaded.\n{collector.get('longrepr', '')}")
            if collector["nodeid"].endswith(".py") and not collector["result"]:
                raise GraderError(f"{collector['nodeid']} holds no checks.")

    def run(self, sitting: Sitting) -> list[Check]:
        planned = selected(self._plugin.planned, sitting.job)
        items = list(planned)
        self._plugin.begin(sitting, items)
        with self._isolated(), self._reported() as report:
            for item, following in zip(items, [*items[1:], None], strict=True):
                self._config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        entries = {entry["nodeid"]: entry for entry in report["tests"]}
        return [score(check, entries.get(item.nodeid, {})) for item, check in planned.items()]

    @contextmanager
    def _reported(self) -> Iterator[dict[str, Any]]:
        """pytest-json-report's report of what happens inside the block."""
        json_report.JSONReport.__init__(self._reporter, self._config)  # so that it holds nothing of the last submission
        self._reporter.pytest_sessionstart(self._session)
        report: dict[str, Any] = {}
        yield report
        self._reporter.pytest_sessionfinish(self._session)
        report.update(self._reporter.report)

    @contextmanager
    def _isolated(self) -> Iterator[None]:
        modules.activate(self._root)
        hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
        try:
            with (
                redirect_stdout(io.StringIO()),
                redirect_stderr(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
            ):
                yield
        except Interrupted:
            raise
        except (KeyboardInterrupt, SystemExit, pytest.exit.Exception, pytest.UsageError) as error:
            raise GraderError(f"The checks stopped pytest: {error!r}") from None
        finally:
            os.environ.update(hidden)


class _WithoutTerminal:
    """What pytest-json-report needs from pytest's terminal reporter, which would keep every report for ever."""

    def pytest_addoption(self, parser: pytest.Parser) -> None:
        parser.addoption("--tb", dest="tbstyle", default="no")

    @pytest.hookimpl(trylast=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str]:
        return report.outcome, "", ""
