"""Filling in the HTML templates. Every value is escaped, so that a student's text stays text."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from math import fsum
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from platformdirs import user_cache_path

from slopegrade.reports.plots import rate_plot
from slopegrade.text import counted, printable


def render(template: str, **values: object) -> str:
    return printable(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_compiled_templates(),
    )
    environment.filters.update(prose=_prose, points=_points, total=_total, counted=counted, url=quote)
    environment.globals.update(rate_plot=rate_plot)
    return environment


def _compiled_templates() -> FileSystemBytecodeCache | None:
    """Compiling the templates would take a tenth of a short run."""
    folder = user_cache_path("slopegrade") / "templates"
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return FileSystemBytecodeCache(str(folder)) if os.access(folder, os.W_OK) else None


def _prose(text: str) -> Markup:
    """Text in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _points(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2):.10g}"


def _total(items: Iterable[object], attribute: str) -> float:
    return round(fsum(getattr(item, attribute) for item in items), 6)
