"""The pictures pasted into written answers, which a result leaves out."""

import json
import re
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from slopegrade.results import WrittenAnswer

if TYPE_CHECKING:
    from slopegrade.notebook.starter import Starter

MAX_PICTURES_MB = 8  # in one answer, as they are encoded

# Jupyter and VS Code attach a picture to its cell, and Colab writes it into the text.
_ADDRESS = r"(?:attachment:|data:image/)"
_PASTED = re.compile(
    rf"""!\[[^\[\]\n]*\]\(({_ADDRESS}[^()\[\n]*)\)|<img\s[^<>]{{0,200}}?src=["']({_ADDRESS}[^"'<>]*)["'][^<>]*>"""
)
_RASTER = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")


class Illustrated(str):
    """An answer's text, in which `![](picture:INDEX)` stands for one of its `data:` addresses."""

    pictures: list[str]

    def __new__(cls, text: str, pictures: list[str]) -> "Illustrated":
        answer = super().__new__(cls, text)
        answer.pictures = pictures
        return answer


def has_pictures(answer: WrittenAnswer) -> bool:
    return re.search(_ADDRESS, answer.answer) is not None


def illustrated(answer: WrittenAnswer, content: bytes, starter: "Starter") -> Illustrated:
    """The answer's text, read again from its notebook."""
    from slopegrade.notebook.reading import read_notebook

    notebook, found = read_notebook(content), list[str]()
    stored = json.loads(content.decode(json.detect_encoding(content), "replace"), strict=False, parse_int=str)
    given = {cell.source.strip() for cell in starter.notebook.cells}
    cells = [
        replace(cell, source=_set_aside(cell.source, raw.get("attachments"), found))
        if cell.kind == "markdown" and cell.source.strip() not in given
        else cell
        for cell, raw in zip(notebook.cells, stored.get("cells") or [{}] * len(notebook.cells), strict=True)
    ]
    answers = starter.written_answers(replace(notebook, cells=tuple(cells)))
    pictures: list[str] = []
    room = MAX_PICTURES_MB * 2**20

    def keep(match: re.Match[str]) -> str:
        nonlocal room
        picture = found[int(match[1])] if int(match[1]) < len(found) else ""
        room -= len(picture)
        if room < 0 or not _RASTER.fullmatch(picture):
            return "(a picture that cannot be shown here: open the notebook)"
        pictures.append(picture)
        return f"![](picture:{len(pictures) - 1})"

    text = next((each.answer for each in answers if each.number == answer.number), answer.answer)
    return Illustrated(re.sub(r"!\[\]\(picture:(\d{1,9})\)", keep, text), pictures)


def _set_aside(source: str, attachments: Any, found: list[str]) -> str:
    attached = cache(partial(_attached, attachments=attachments))  # one picture may be named many times

    def placeholder(match: re.Match[str]) -> str:
        address = (match[1] or match[2]).partition(' "')[0]  # without its title
        found.append(attached(address) if address.startswith("attachment:") else address)
        return f"![](picture:{len(found) - 1})"

    return _PASTED.sub(placeholder, source)


def _attached(address: str, attachments: Any) -> str:
    name = address.removeprefix("attachment:")
    try:
        kind, data = next(iter((attachments.get(name) or attachments[unquote(name)]).items()))
        return f"data:{kind};base64,{''.join(''.join(data).split())}"
    except (AttributeError, KeyError, StopIteration, TypeError):  # nothing has checked a cell's attachments
        return ""
