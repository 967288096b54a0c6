"""A result in the terminal: coloured for a person, plain when piped."""

import sys
import textwrap
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from shutil import get_terminal_size

from slopegrade.reports.wording import hint, slopes, tally
from slopegrade.results import Check, Result
from slopegrade.text import printable, shortened

Line = list[tuple[str, str]]  # pieces of text, each with a rich style

_WIDTH = 100
_PATIENCE = 0.5  # seconds before progress is worth showing
_MARKS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "blocked": ("–", "yellow"), "error": ("!", "magenta")}
_GUTTER = "      │ "  # also keeps a student's text from starting a line, where a CI runner looks for commands


def show(lines: Iterable[Line]) -> None:
    cleaned = [[(_inert(text), style) for text, style in line] for line in lines]
    if not sys.stdout.isatty():
        print("\n".join("".join(text for text, _ in line) for line in cleaned))
        return
    from rich.console import Console
    from rich.text import Text

    Console().print(Text("\n").join(Text.assemble(*line) for line in cleaned), soft_wrap=True)


def render(result: Result, file_name: str) -> Iterator[Line]:
    width = max(min(get_terminal_size((_WIDTH, 0)).columns, _WIDTH), 50)
    name = " ".join(file_name.split())
    if result.status == "unreadable":
        yield [("Cannot grade ", "bold red"), (name, "bold")]
        yield from _bullets(result.notes, width)
        return
    yield [(": ".join(filter(None, [result.assignment, result.title])) or "Grading", "bold"), (f"  ({name})", "dim")]
    for question, checks in result.by_question().items():
        yield []
        yield from _question(question, checks, width)
    for written in result.written:
        state = "marked by staff" if written.answer else "no answer found"
        yield []
        yield _row([(written.question, "bold")], f"written, {state}", "dim", width)
    if result.notes:
        yield []
        yield [("Notes", "bold")]
        yield from _bullets(result.notes, width)
    if result.fault:
        yield from _quoted(result.fault, "magenta", width)
    yield []
    if result.score is None:
        yield [("No score: the grader failed.", "bold magenta")]
    else:
        scope = " on the public checks" if result.public_only else ""
        yield [(f"Score: {result.score:g} / {result.max_score:g}{scope}", _colour(result.exit_code == 0))]


def _question(question: str, checks: list[Check], width: int) -> Iterator[Line]:
    yield _row(
        [(question, "bold")], tally(checks), _colour(all(each.score == each.max_score for each in checks)), width
    )
    said: set[str] = set()
    for check in checks:
        mark, colour = _MARKS[check.outcome]
        title = [("  ", ""), (mark, colour), (f" {check.title}", ""), (" (hidden)" if check.hidden else "", "dim")]
        yield _row(title, tally([check]), "dim", width)
        for slope in slopes(check) if check.outcome == "passed" else ():
            yield [(f"      {slope}", "dim")]
        for text, style in ((check.message, ""), (check.diagnosis, "bold yellow"), (hint(check), "cyan")):
            if text and text not in said and check.outcome != "error":
                said.add(text)  # one mistake often fails several checks in the same way
                yield from _quoted(text, style, width)


def _row(left: Line, right: str, style: str, width: int) -> Line:
    gap = width - sum(len(text) for text, _ in left) - len(right)
    return [*left, (" " * max(gap, 2), ""), (right, style)]


def _quoted(text: str, style: str, width: int) -> Iterator[Line]:
    for line in text.split("\n"):
        for piece in textwrap.wrap(line, width - len(_GUTTER), subsequent_indent="  ", break_on_hyphens=False):
            yield [(_GUTTER, "dim"), (piece, style)]


def _bullets(notes: list[str], width: int) -> Iterator[Line]:
    for note in notes:
        for piece in textwrap.wrap(
            note, width, initial_indent="  • ", subsequent_indent="  │ ", break_on_hyphens=False
        ):
            yield [(piece, "")]


def _colour(is_full: bool) -> str:
    return "bold green" if is_full else "bold red"


def _inert(text: str) -> str:
    return printable(text).replace("##[", "## [")  # GitHub's older commands count anywhere in a line


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Show what is being done, on one line that is wiped afterwards, once the work proves to be long."""
    stream, started = sys.stderr, time.monotonic()
    if not stream.isatty():
        yield lambda _: None
        return
    latest, done = [""], threading.Event()

    def draw() -> None:
        done.wait(_PATIENCE)
        while not done.wait(0.1):
            text = f"{time.monotonic() - started:3.0f} s  {printable(latest[0])}"
            stream.write(f"\r\x1b[K{shortened(text, get_terminal_size().columns - 1)}")
            stream.flush()
        stream.write("\r\x1b[K")
        stream.flush()

    drawer = threading.Thread(target=draw, daemon=True)
    drawer.start()
    try:
        yield lambda text: latest.__setitem__(0, text)
    finally:
        done.set()
        drawer.join()
