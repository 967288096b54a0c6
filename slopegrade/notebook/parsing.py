"""From a cell's text, which may be IPython or half broken, to plain Python on the same lines."""

import ast
import re
import warnings
from dataclasses import dataclass

MAX_REPAIRS = 25

# Cell magics whose body is ordinary code, and is run as if the magic were not there.
_WRAPPER = re.compile(r"\A(\s*(#.*\n\s*)*)%%(time|capture|prun)\b.*")
# Installs and display settings change nothing here. Matched on unindented lines only, where dropping one is safe.
_INERT = re.compile(r"^(([!%] *)?(pip3?|conda|mamba|uv) +[-a-z].*|%(matplotlib|(re)?load_ext|autoreload)\b.*)$", re.M)
_BLOCK_START = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class BrokenCode:
    """A top-level block that was left out because it is not valid Python."""

    line: int
    message: str
    defines: tuple[str, ...]


@dataclass(frozen=True)
class ParsedCell:
    python: str
    statements: list[ast.stmt]
    broken: list[BrokenCode]


def parse_cell(source: str) -> ParsedCell:
    """Parse a cell, leaving out each top-level block that has a syntax error so that the others still count."""
    broken: list[BrokenCode] = []
    try:
        return ParsedCell(source, _statements(source), broken)
    except _UNPARSABLE:
        lines = _INERT.sub(_commented, _WRAPPER.sub(lambda match: match[1], source)).split("\n")
    for _ in range(MAX_REPAIRS):
        try:
            return ParsedCell(*_translated("\n".join(lines)), broken)
        except _UNPARSABLE as error:
            line = min(max(getattr(error, "lineno", None) or 1, 1), len(lines))
            block = _block_around(lines, line - 1)
            defines = re.findall(r"^(?:def|class) +(\w+)", "\n".join(lines[block]), re.MULTILINE)
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            broken.append(BrokenCode(line, message, tuple(defines)))
            lines[block] = [""] * len(lines[block])
    return ParsedCell("", [], broken)


def _commented(match: re.Match[str]) -> str:
    return match[0] if match[0].endswith("\\") else "#"


def _translated(source: str) -> tuple[str, list[ast.stmt]]:
    try:
        return source, _statements(source)
    except _UNPARSABLE:
        from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

        blank = re.match(r"([ \t]*\n)*", source)
        padding = "\n" * (blank[0].count("\n") if blank else 0)  # IPython drops leading blank lines
        with warnings.catch_warnings(action="ignore"):
            python = padding + TransformerManager().transform_cell(source)
        return python, _statements(python)


def _statements(python: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(python).body


def _block_around(lines: list[str], index: int) -> slice:
    """The top-level block, such as a whole `def`, that holds this line."""
    starts = [number for number, line in enumerate(lines) if _BLOCK_START.match(line)]
    first = max((start for start in starts if start <= index), default=0)
    if index == first and _awaits_body(lines, first):
        index = first = max((start for start in starts if start < first), default=0)
    end = min((start for start in starts if start > index), default=len(lines))
    while first > 0 and lines[first - 1].startswith("@"):
        first -= 1
    return slice(first, end)


def _awaits_body(lines: list[str], index: int) -> bool:
    """Whether the code above this line ends in a header with no body. Python blames that on the line after it."""
    above = [code for line in lines[:index] if (code := line.partition("#")[0].rstrip())]
    return bool(above) and above[-1].endswith(":")
