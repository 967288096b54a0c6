"""A batch in the terminal: its progress, then what came of it."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from slopegrade.gradebook.book import Gradebook, Move
from slopegrade.reports.terminal import Line
from slopegrade.text import counted, shortened

_MOST_CONCERNS = 15


def render(book: Gradebook, moves: list[Move], folder: Path) -> Iterator[Line]:
    for name in book.collected:
        grades = [row[name] for row in book.grades.values()]
        statuses = ", ".join(f"{count} {status}" for status, count in Counter(g.status for g in grades).most_common())
        scores = [grade.score for grade in grades if grade.score is not None]
        yield [
            (f"  {name}", "bold"),
            (f"  {statuses}", ""),
            (f"  (median {median(scores):g})" if scores else "", "dim"),
        ]
    if moves:
        yield [(f"{counted(len(moves), 'score')} moved", "bold")]
    for move in moves:
        before, after = (each if isinstance(each, str) else f"{each:g}" for each in (move.before, move.after))
        yield [("  • ", ""), (f"{move.student.label} {move.assignment}: {before} → {after}", "")]
    if book.concerns:
        yield [(f"Needs a person: {len(book.concerns)}", "bold yellow")]
    for concern in book.concerns[:_MOST_CONCERNS]:
        about = " ".join(filter(None, [concern.student.label if concern.student else None, concern.assignment]))
        text = shortened(" ".join(concern.text.split()), 400)
        yield [("  • ", ""), (f"{' '.join(about.split())}: " if about else "", "bold"), (text, "")]
    if book.concerns[_MOST_CONCERNS:]:
        yield [(f"  and {len(book.concerns) - _MOST_CONCERNS} more in index.html", "dim")]
    yield [(f"{counted(len(book.grades), 'student')}: see {folder / 'index.html'} and {folder / 'gradebook.csv'}", "")]


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int | None], Callable[[], None]]]:
    """Yields a function that begins a stage of so many steps, and returns what to call after each step."""
    if not sys.stderr.isatty():
        yield lambda *_: lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress("{task.description}", *columns, console=Console(stderr=True), transient=True) as bar:

        def stage(description: str, steps: int | None) -> Callable[[], None]:
            for finished in bar.task_ids:
                bar.remove_task(finished)
            task = bar.add_task(description, total=steps)
            return lambda: bar.advance(task)

        yield stage
