"""Filling in the text templates beside this file."""

import json
import sys
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from slopegrade.publishing.order import Files

_FOLDER = Path(__file__).with_name("templates")
_SUFFIX = ".jinja"

_environment = Environment(
    loader=FileSystemLoader(_FOLDER), undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True
)
_environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
# CI and Gradescope get the staff's version of Python, and so the same versions of the packages.
_environment.globals["python"] = f"{sys.version_info.major}.{sys.version_info.minor}"


def fill(template: str, **values: object) -> bytes:
    return _environment.get_template(template + _SUFFIX).render(values).encode()


def fill_folder(folder: str, **values: object) -> Files:
    """Every template in a folder. A name that starts with `dot-` stands for a hidden one, which Git would obey here."""
    paths = sorted((_FOLDER / folder).rglob(f"*{_SUFFIX}"))
    names = [path.relative_to(_FOLDER / folder).as_posix().removesuffix(_SUFFIX) for path in paths]
    return {name.replace("dot-", "."): fill(f"{folder}/{name}", **values) for name in names}
