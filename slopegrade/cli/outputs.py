"""Options that name a report to write."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from slopegrade.errors import UsageError


def add_junit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--junit", type=Path, metavar="FILE", help="write JUnit XML for a CI service")


def require_harmless(reports: Iterable[Path | None], notebook: Path | None = None) -> None:
    """Refuse, before any grading, reports that would overwrite a notebook or each other."""
    taken: set[Path] = set()
    for report in filter(None, reports):
        if report.suffix.lower() == ".ipynb" or (notebook and report.resolve() == notebook.resolve()):
            raise UsageError(f"A report written to {report} would overwrite a notebook. Choose another name.")
        if report.is_dir():
            raise UsageError(f"{report} is a folder. Name a file for the report.")
        if report.resolve() in taken:
            raise UsageError(f"Two reports would be written to {report}. Give each a name of its own.")
        taken.add(report.resolve())
