"""`grade.py batch`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from slopegrade.cli.options import add_jobs, add_sandbox, add_seed
from slopegrade.errors import UsageError

if TYPE_CHECKING:
    from slopegrade.batch.cluster import Cluster
    from slopegrade.course import Course


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="folders, downloads or notebooks (with none, what DIR already holds is brought up to date)",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the output folder; later runs add to it"
    )
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the class list, as CSV; DIR remembers it")
    add_jobs(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    add_seed(parser)
    add_sandbox(parser)


def execute(arguments: argparse.Namespace) -> int:
    from slopegrade.batch.store import Store
    from slopegrade.course import Course
    from slopegrade.grading.pool import Pool

    course, store = Course.load(arguments.course), Store(arguments.out.resolve())
    sources = _sources(arguments.paths, store.folder)
    if store.is_new and not sources:
        raise UsageError(f"Name the folders or downloads to grade: {arguments.out} holds none yet.")
    store.create()
    with store.locked():
        ledger = store.ledger(course)
        private = [store.folder, *sources, *map(Path, ledger.other_files), *filter(None, [arguments.roster])]
        pool = Pool(course, arguments.jobs, arguments.sandbox, private)
        with _cluster(arguments, course) if arguments.scheduler else pool as graders:
            if store.is_new and graders is pool:
                pool.start()  # they load while this process imports the rest and reads the notebooks

            from slopegrade.batch.running import Run
            from slopegrade.gradebook.roster import read_roster
            from slopegrade.reports.terminal import show
            from slopegrade.staff.summary import progress_bar, render
            from slopegrade.text import counted

            if arguments.roster:
                ledger.roster = read_roster(arguments.roster)
            with progress_bar() as stage:
                summary = Run(course, store, ledger, graders, arguments.seed, arguments.sandbox, stage).grade(sources)
    headline = f"Graded {counted(summary.graded, 'notebook')}; {summary.reused:,} unchanged."
    show([[(headline, "bold")], *render(summary.book, summary.moves, arguments.out)])
    if summary.faults:
        show([[(f"The grader failed on {counted(summary.faults, 'notebook')}. Mend the cause and run again.", "red")]])
    return 3 if summary.faults else 0


def _sources(paths: list[Path], out: Path) -> list[Path]:
    from slopegrade.batch.store import OUTPUTS

    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist.")
        if path.resolve() == out or any(path.resolve().is_relative_to(out / name) for name in (*OUTPUTS, "records")):
            raise UsageError(f"{path} would be overwritten by the output. Give --out a folder of its own.")
        if not path.is_dir() and not path.name.lower().endswith((".zip", ".ipynb")):
            raise UsageError(f"{path} is not a folder, a zip archive or a notebook.")
    return list(dict.fromkeys(path.resolve() for path in paths))


def _cluster(arguments: argparse.Namespace, course: "Course") -> "Cluster":
    if arguments.jobs:
        raise UsageError("With --scheduler, each worker grades as many at once as it has threads. Leave out --jobs.")
    try:
        from slopegrade.batch.cluster import Cluster
    except ModuleNotFoundError:
        raise UsageError("--scheduler needs Dask: in slopegrade's folder, run pip install '.[cluster]'") from None
    return Cluster(arguments.scheduler, course, arguments.sandbox)
