"""From a file's bytes to its cells, or to the reason why it is not a notebook."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import nbformat

from slopegrade.errors import UnreadableError
from slopegrade.text import printable, shortened

MAX_FILE_MB = 200
MAX_CELLS = 5_000
MAX_SOURCE_MB = 2  # of code; a typical notebook has 0.02
MAX_CONTAINERS = 4_000_000  # JSON lists and objects, each of which takes some 20 times its size on disk to hold

_SAVE_AGAIN = "Hand in the .ipynb file itself (in Jupyter or Colab: File > Download)."
_SIGNATURES = {
    r"%PDF": f"This file is a PDF, not a notebook. {_SAVE_AGAIN}",
    r"<(!doctype|html|head|body|meta|\?xml|!--|div)": f"This file is a web page (HTML), not a notebook. {_SAVE_AGAIN}",
    r"PK\x03\x04": "This file is a zip archive or an Office document. Unpack it and hand in the .ipynb file.",
    r"version https://git-lfs": "This file is a Git LFS pointer, not the notebook. Run `git lfs pull` and try again.",
    r"\{\\rtf": f"This file is rich text (RTF), not a notebook. {_SAVE_AGAIN}",
    r"\x00\x05\x16\x07": f"This is a macOS shadow file (._name), not the notebook. {_SAVE_AGAIN}",
    r"(#|import |from |def |\"\"\")": f"This file is a script or plain text, not a notebook. {_SAVE_AGAIN}",
}


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, counting cells of every kind, as an editor does
    kind: str
    source: str


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    language: str  # as the metadata claims it: only ever used to explain a refusal
    assignment: str  # as the metadata claims it: only ever used to break a tie


def read_file(path: Path) -> bytes:
    """A submission's bytes. A file past the limit is refused without being loaded."""
    try:
        if not path.is_file():
            problem = "is a folder. To grade many notebooks, use `batch`" if path.is_dir() else "does not exist"
            raise UnreadableError(f"{printable(str(path))} {problem}.")
        require_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"{printable(str(path))} cannot be read: {error.strerror}.") from None


def require_size(size: int) -> None:
    if size > MAX_FILE_MB * 2**20:
        raise UnreadableError(f"This file is over the limit of {MAX_FILE_MB} MB. Clear its outputs and save it again.")


@lru_cache(maxsize=1)  # a submission is read for its helper files, and then again to be graded
def read_notebook(content: bytes) -> Notebook:
    require_size(len(content))
    document = _parse(content.decode(json.detect_encoding(content), errors="replace"))
    try:
        cells = nbformat.convert(_essentials(document), 4).cells
    except (AttributeError, KeyError, TypeError, ValueError):
        raise UnreadableError(
            f"This file is JSON, but not a Jupyter notebook of format 3 or 4. {_SAVE_AGAIN}"
        ) from None
    if sum(len(cell.source) for cell in cells if cell.cell_type == "code") > MAX_SOURCE_MB * 2**20:
        raise UnreadableError(f"This notebook has over {MAX_SOURCE_MB} MB of code. Move pasted data into a file.")
    metadata = document.get("metadata")
    return Notebook(
        tuple(Cell(number, cell.cell_type, _tidied(cell.source)) for number, cell in enumerate(cells, 1)),
        language=_lookup(metadata, "kernelspec", "language") or _lookup(metadata, "language_info", "name"),
        assignment=_lookup(metadata, "slopegrade", "assignment"),
    )


def _parse(text: str) -> Any:
    if not text.strip(" \t\r\n\0"):
        raise UnreadableError("This file is empty. Save the notebook again, and check its size before handing it in.")
    too_deep = UnreadableError("This file holds too much nested data. Clear the notebook's outputs and save it again.")
    if text.count("[") + text.count("{") > MAX_CONTAINERS:
        raise too_deep
    try:
        return json.loads(text, strict=False, parse_int=lambda digits: int(digits[:20]))
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise UnreadableError(_why_not_json(text, error)) from None


def _why_not_json(text: str, error: json.JSONDecodeError) -> str:
    if conflict := re.search(r"^(<{7}|>{7})( |\r?$)", text, re.MULTILINE):
        line = text.count("\n", 0, conflict.start()) + 1
        return (
            f"This file has Git merge-conflict markers, first at line {line}. Resolve the conflict and save it again."
        )
    start = text[:1000].lstrip()
    for signature, reason in _SIGNATURES.items():
        if re.match(signature, start, re.IGNORECASE):
            return reason
    if not start.startswith("{"):
        return f"This file is not a Jupyter notebook. {_SAVE_AGAIN}"
    if error.msg.startswith("Unterminated") or len(text[error.pos :].strip(" \t\r\n\0")) < len("false"):
        last = text.count("\n") + 1
        return f"This file is truncated: it stops at line {last}, in mid-notebook. Save or upload it again."
    return f"This file is damaged at line {error.lineno} ({error.msg}). Restore an earlier copy, or save it again."


def _essentials(document: Any) -> Any:
    """The notebook with only its cells' kinds and text, since metadata and outputs may be invalid or huge."""
    if "cells" in document:
        return nbformat.v4.to_notebook_json(_skeleton(4, 4, cells=_bare_cells(document["cells"], "source")))
    sheets = [{"cells": _bare_cells(sheet["cells"], "input"), "metadata": {}} for sheet in document["worksheets"]]
    return nbformat.v3.to_notebook_json(_skeleton(3, 0, worksheets=sheets))


def _skeleton(major: int, minor: int, **content: object) -> dict[str, object]:
    return {"nbformat": major, "nbformat_minor": minor, "metadata": {}, **content}


def _bare_cells(cells: Any, code_key: str) -> list[dict[str, object]]:
    if not isinstance(cells, list):
        raise TypeError(cells)
    if len(cells) > MAX_CELLS:
        raise UnreadableError(f"This notebook has over {MAX_CELLS:,} cells. Hand in only the homework's.")
    bare: list[dict[str, object]] = []
    for cell in cells:
        kind = cell.get("cell_type", "code")
        text = "".join(cell.get(code_key) or cell.get("source") or "")
        if kind == "code":
            bare.append({"cell_type": kind, code_key: text, "outputs": [], "language": "python", "metadata": {}})
        elif kind == "heading":
            bare.append({"cell_type": "markdown", "source": f"## {text}", "metadata": {}})
        else:
            bare.append({"cell_type": "markdown" if kind == "markdown" else "raw", "source": text, "metadata": {}})
    return bare


def _tidied(source: str) -> str:
    return re.sub(r"\r\n?", "\n", source).encode(errors="replace").decode()


def _lookup(tree: object, *keys: str) -> str:
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return printable(shortened(tree, 40)) if isinstance(tree, str) else ""
