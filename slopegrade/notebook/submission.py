"""A notebook as handed in, with the helper files that came with it."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from slopegrade.errors import UnreadableError
from slopegrade.notebook.imports import imported_modules
from slopegrade.notebook.reading import read_file, read_notebook

MAX_HELPER_FILES = 100
MAX_HELPERS_MB = 50

_SUFFIXES = "py|csv|tsv|txt|dat|data|json|npy|npz|mat|xlsx|parquet|pkl|gz"
_FILE_NAME = re.compile(rf"""(?:["']|%run +(?:-i +)?)(?:\./)?([\w][\w ./-]{{0,200}}\.(?:{_SUFFIXES}))\b""")
_GRADES = re.compile(rb'\A\s*\{\s*"format": *\d+,\s*"assignment"')


@dataclass(frozen=True)
class Submission:
    """Self-contained, so that any process or machine can grade it."""

    name: str
    content: bytes
    helpers: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def from_file(cls, path: Path, private: Collection[Path] = ()) -> "Submission":
        content = read_file(path)
        folder = path.resolve().parent

        def beside(name: str) -> bytes | None:
            file = folder / name
            try:
                usable = file.is_file() and file.resolve() == file and file.stat().st_size <= MAX_HELPERS_MB * 2**20
                return file.read_bytes() if usable and not any(map(file.is_relative_to, private)) else None
            except OSError:
                return None

        return cls(path.name, content, find_helpers(content, beside))


def find_helpers(notebook: bytes, fetch: Callable[[str], bytes | None]) -> dict[str, bytes]:
    """The modules and data files that a notebook names, of those that `fetch` can find by relative path.

    Only named files are taken, because the notebook's folder may be someone's Downloads.
    """
    try:
        sources = ["\n".join(cell.source for cell in read_notebook(notebook).cells if cell.kind == "code")]
    except UnreadableError:
        return {}
    helpers: dict[str, bytes] = {}
    tried: set[str] = set()
    room = MAX_HELPERS_MB * 2**20
    while sources:
        for name in sorted(_named_files(sources.pop()) - tried):
            tried.add(name)
            content = fetch(name)
            if content is None or len(content) > room or len(helpers) >= MAX_HELPER_FILES or _GRADES.match(content):
                continue
            helpers[name] = content
            room -= len(content)
            if name.endswith(".py"):
                package = ".".join(PurePosixPath(name).parent.parts)
                sources.append(content.decode(errors="replace").replace("from .", f"from {package}."))
    return helpers


def _named_files(source: str) -> set[str]:
    names = set(_FILE_NAME.findall(source))
    for module in imported_modules(source):
        parts = [part for part in module.split(".") if part][:8]
        for depth in range(1, len(parts) + 1):
            names |= {"/".join(parts[:depth]) + ending for ending in (".py", "/__init__.py")}
    return {name for name in names if all(part and not part.startswith(".") for part in name.split("/"))}
