"""The HTML pages."""

import math
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from slopegrade.reports.feedback import feedback_fragment, feedback_page
from slopegrade.reports.plots import rate_plot
from slopegrade.results import Rate
from slopegrade.staff.typesetting import typeset
from tests.batch.desk import HALF, HW2, RIGHT, Desk
from tests.support import IMPORTS, MEAN, markdown, notebook

MARKUP = "<img src=x onerror=alert(1)>"
HOSTILE = notebook(
    IMPORTS,
    MEAN,
    f"raise ValueError('{MARKUP}')",
    f"def rescale(x, factor):\n    raise ValueError('{MARKUP} size %d' % len(x))",
    markdown("## Question 3: Why (written)"),
    markdown(f"{MARKUP} ![x](x.png) $\\text{{{MARKUP}}}$"),
)


@pytest.mark.parametrize("render", [feedback_page, feedback_fragment])
def test_feedback_shows_public_messages_and_nothing_hidden(grade, render):
    result = grade(IMPORTS, MEAN, "def rescale(x, factor):\n    raise ValueError('size %d' % len(x))")
    assert b"size 12" in result.to_json()
    page = render(result)
    assert "size 5" in page
    assert "size 12" not in page
    assert f"Fitted slope {next(rate for check in result.checks for rate in check.rates).slope:.3f}" in page


def test_the_fragment_styles_only_itself(grade):
    style = re.search(r"<style>(.*)</style>", feedback_fragment(grade(IMPORTS, MEAN)), re.DOTALL)[1]
    assert all(selector.strip().startswith(".sg") for selector in re.findall(r"([^{}]+)\{", style))


@pytest.mark.parametrize(("scale", "slope"), [(3, -1), (1e-200, -0.5), (7, 0), (1e200, 2)])
def test_the_fitted_line_runs_through_an_exact_power_law(scale, slope):
    ns = [10.0, 100.0, 1000.0]
    fit = {"slope": slope, "first_slope": slope, "intercept": math.log(scale), "standard_error": 0}
    rest = {"label": "e", "variable": "n", "tolerance": 0.1, "replicates": 1, "first_replicates": 1, "passed": False}
    plot = rate_plot(Rate(ns=ns, errors=[scale * n**slope for n in ns], expected=-2, **fit, **rest))
    first, _, last = re.findall(r'cx="([\d.]+)" cy="([\d.]+)"', plot)
    line = f'd="M{first[0]} {first[1]}L{last[0]} {last[1]}"'
    assert f'class="sg-fit" {line}' in plot
    assert f'class="sg-theory" {line}' not in plot


def test_an_answer_is_typeset_and_its_markup_stays_text():
    assert "<mfrac><mrow><mi>α</mi></mrow><mrow><mi>n</mi></mrow></mfrac>" in typeset(r"So $\frac{\alpha}{n}$.")
    assert "<code>$x^$</code>" in typeset("$x^$")
    page = typeset(r"<b>[a](page.html) $\href{page.html}{x} \style{position:fixed}{y} \text{<b>&lt;b&gt;}$")
    assert not re.search("<b>|<a|href=|style=", page)


def test_the_pages_in_a_browser(tmp_path, course_root, grader):
    desk = Desk(tmp_path, course_root, grader)
    files = {"a/x.ipynb": RIGHT, "b/x.ipynb": HALF, "c/x.ipynb": HW2, f"{MARKUP} #1/x.ipynb": HOSTILE}
    desk.run(desk.put("in.zip", files))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        problems = []
        page.on("pageerror", problems.append)
        page.on("console", problems.append)
        for path in desk.out.rglob("*.html"):
            page.goto(path.as_uri())
            assert page.locator("img, [src]").count() == 0
        page.goto((desk.out / "index.html").as_uri())
        assert "dividing by the factor" in page.inner_text("#on-hw1")
        assert "33%" in page.text_content("#on-hw1")
        scores = page.locator("#students td:nth-child(2)")
        page.click("#students button:text('hw1')")
        assert scores.all_inner_texts() == ["missing", "10", "10", "20"]
        page.click("#students button:text('hw1')")
        assert scores.all_inner_texts() == ["20", "10", "10", "missing"]
        page.fill("#students input", "onerror")
        page.click("#students tr:visible a")
        assert f"{MARKUP} size 12" in page.inner_text("main")
        page.click("text=What the student sees")
        assert "size 12" not in page.content()
        assert page.locator("svg circle").count() == 3
    assert problems == []
