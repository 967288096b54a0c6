"""`grade.py gradebook`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from slopegrade.errors import UsageError
from slopegrade.files import write_atomically

if TYPE_CHECKING:
    from slopegrade.gradebook.book import Gradebook


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the output folder of `batch`")
    parser.add_argument("--roster", type=Path, metavar="FILE", help="a new class list, as CSV")
    parser.add_argument("--forget", action="append", default=[], metavar="STUDENT", help="drop a student's hand-ins")
    parser.add_argument("--for", dest="platform", choices=["canvas", "moodle"], help="fill in this platform's sheet")
    parser.add_argument("--sheet", type=Path, metavar="FILE", help="the sheet that the platform exported")
    parser.add_argument("--out", type=Path, metavar="FILE", help="the filled sheet (default: DIR/PLATFORM.csv)")
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="NAME[=HEADING]",
        help="fill in only this column of gradebook.csv, under this heading of the sheet",
    )
    parser.add_argument("--missing-as-zero", action="store_true", help="enter 0 where nothing was handed in")


def execute(arguments: argparse.Namespace) -> int:
    from slopegrade.batch.outputs import Outputs
    from slopegrade.batch.store import Store
    from slopegrade.course import Course
    from slopegrade.gradebook.roster import read_roster
    from slopegrade.gradebook.students import forget
    from slopegrade.reports.terminal import show
    from slopegrade.staff.summary import render

    wants_sheet = (
        arguments.platform or arguments.sheet or arguments.out or arguments.column or arguments.missing_as_zero
    )
    if wants_sheet and not (arguments.platform and arguments.sheet):
        raise UsageError("To fill in a platform's sheet, give both --for and --sheet.")
    course, store = Course.load(arguments.course), Store(arguments.folder)
    if store.is_new:
        raise UsageError(f"{store.folder} holds no grades. Run `batch` with --out {store.folder} first.")
    with store.locked():
        ledger = store.ledger(course)
        forget(ledger, arguments.forget)
        if arguments.roster:
            ledger.roster = read_roster(arguments.roster)
        outputs = Outputs(store, course, ledger)
        store.save(ledger)
        book, moves = outputs.finish()
    show(render(book, moves, store.folder))
    if wants_sheet:
        _fill_sheet(book, arguments)
    return 0


def _fill_sheet(book: "Gradebook", arguments: argparse.Namespace) -> None:
    from slopegrade.gradebook.upload import fill
    from slopegrade.reports.terminal import show
    from slopegrade.text import counted

    target = arguments.out or arguments.folder / f"{arguments.platform}.csv"
    if target.resolve() == (arguments.folder / "marks.csv").resolve():
        raise UsageError(f"{target} holds your marks. Choose another name.")
    chosen = {name: heading for name, _, heading in (each.partition("=") for each in arguments.column)}
    upload = fill(book, arguments.platform, arguments.sheet, chosen, arguments.missing_as_zero)
    write_atomically(target, upload.content)
    lines = [f"{column}: {counted(count, 'grade')}" for column, count in upload.filled.items()] + upload.notes
    show([[(f"Upload {target}", "bold")], *([("  • ", ""), (" ".join(line.split()), "")] for line in lines)])
