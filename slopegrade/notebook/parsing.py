"""From a cell's text, which may be IPython or half broken, to plain Python on the same lines."""

import ast
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass

MAX_REPAIRS = 25
MAX_MAGICS = 30  # in one cell: IPython reads the whole cell again for each

# Cell magics whose body is ordinary code, and is run as if the magic were not there.
_WRAPPER = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(time|capture|prun)\b.*")
# Installs and display settings change nothing here. Matched on unindented lines only, where dropping one is safe.
_INERT = re.compile(r"^(([!%] *)?(pip3?|conda|mamba|uv) +[-a-z].*|%(matplotlib|(re)?load_ext|autoreload)\b.*)$", re.M)
_MAGIC = re.compile(r"^([ \t]*)(?:[\w, ]+= *)?[!%?].*|^([ \t]*)[\w.*]+\?+$", re.M)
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
        lines = _translated(_INERT.sub(_commented, _WRAPPER.sub(lambda match: match[1], source))).split("\n")
    for _ in range(MAX_REPAIRS):
        try:
            return ParsedCell(python := "\n".join(lines), _statements(python), broken)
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


def _translated(source: str) -> str:
    magics = len(_MAGIC.findall(source))
    if magics > MAX_MAGICS and not source.lstrip().startswith("%%"):
        return _MAGIC.sub(r"\1\2pass", source)
    if not magics and not source.lstrip("\n").startswith((" ", "\t", ">>>", "In [")):
        return source
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import, and seldom needed

    # IPython drops leading blank lines, and takes a cell magic only on the first line.
    code = re.sub(r"\A([ \t]*(#.*)?\n)*", "", source)
    with suppress(*_UNPARSABLE, RuntimeError), warnings.catch_warnings(action="ignore"):
        return "\n" * (source.count("\n") - code.count("\n")) + TransformerManager().transform_cell(code)
    return source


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
