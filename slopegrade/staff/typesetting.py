"""A written answer's Markdown and LaTeX as HTML and MathML, which a browser shows with no script or network."""

import re
from collections.abc import Sequence
from functools import cache
from html import unescape
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from slopegrade.staff.pictures import Illustrated

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MAX_FORMULA_CHARS = 3000
_MACRO = re.compile(r"\\(def|(re)?new|Declare)")  # expanding one need not end
_TAG = re.compile(r"m(ath|i|n|o|text|space|row|frac|sqrt|root|style|su[bp]|subsup|under|over|underover|t(able|r|d))")
_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness"}


def typeset(answer: str) -> Markup:
    """The only images shown are those pasted into this answer."""
    pictures = answer.pictures if isinstance(answer, Illustrated) else []
    return Markup(_markdown().render(answer, {"pictures": pictures, "shown": set()}))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("js-default").disable(["link", "autolink", "reference"])  # this preset escapes HTML
    parser.add_render_rule("image", _picture)
    return parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)


def _picture(_renderer: Any, tokens: Sequence[Any], index: int, _options: Any, page: dict[str, Any]) -> str:
    address = tokens[index].attrs["src"]
    number = int(match[1]) if (match := re.fullmatch(r"picture:(\d{1,9})", address)) else -1
    if tokens[index].content or number in page["shown"] or not 0 <= number < len(page["pictures"]):
        return str(escape(f"![{tokens[index].content}]({address})"))
    page["shown"].add(number)
    return f'<img src="{escape(page["pictures"][number])}" alt="A pasted picture" style="max-width: 100%">'


def _formula(latex: str, options: dict[str, Any]) -> str:
    """What cannot be typeset is shown as it was written."""
    from latex2mathml.converter import convert_to_element

    source = Markup("<code>${}$</code>").format(latex)
    if len(latex) > _MAX_FORMULA_CHARS or _MACRO.search(latex):
        return source
    try:
        return _serialised(convert_to_element(latex, display="block" if options["display_mode"] else "inline"))
    except Exception:  # its errors have no common base
        return source


def _serialised(element: Element) -> str:
    """The converter's own output passes a student's markup and links through, so only known parts are kept."""
    tag = element.tag if _TAG.fullmatch(element.tag) else "mrow"
    kept = [(name, value) for name, value in element.items() if name in _ATTRIBUTES]
    kept += [("width", width)] if re.fullmatch(r"\d(\.\d+)?em", width := element.get("width", "")) else []
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept)
    return f"<{tag}{attributes}>{escape(unescape(element.text or ''))}{''.join(map(_serialised, element))}</{tag}>"
