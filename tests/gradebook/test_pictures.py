"""Pictures pasted into written answers, as a browser shows them to whoever marks."""

import base64
import io
import shutil

import numpy as np
from matplotlib.image import imsave
from playwright.sync_api import sync_playwright

from tests.support import CORRECT, markdown, notebook


def picture(width):
    """Noise, so that a wide one is longer than a result's answer may be."""
    imsave(buffer := io.BytesIO(), np.random.default_rng(0).random((60, width, 3)), format="png")
    return base64.b64encode(buffer.getvalue()).decode()


def attached(width, text="![image.png](attachment:image.png)"):
    return {**markdown(text), "attachments": {"image.png": {"image/png": picture(width)}}}


def test_each_answer_shows_its_own_pictures(desk):
    answers = {
        "a": [attached(11), attached(12, '<img width="9" src="attachment:image.png">')],
        "b": [markdown(f"![image.png](data:image/png;base64,{picture(400)})\n\nSo it converges.")],
        "c": [markdown("![x](picture:0) ![x](attachment:lost.png) ![<b>](plot.png) ![](data:image/svg+xml;base64,AA)")],
    }
    before = [markdown("## Question 2: Rescaling"), attached(5), markdown("## Question 3: Why (written)")]
    desk.run(desk.put("in", {f"{who}/x.ipynb": notebook(*CORRECT, *before, *cells) for who, cells in answers.items()}))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        page.goto((desk.out / "written/hw1-3.html").as_uri())
        shown = page.locator(".answer")
        widths = shown.evaluate_all("all => all.map(one => [...one.querySelectorAll('img')].map(i => i.naturalWidth))")
        assert widths == [[11, 12], [400], []]
        assert "So it converges." in shown.nth(1).inner_text()
        assert shown.nth(2).inner_text().count("cannot be shown here") == 2
        assert "![<b>](plot.png)" in shown.nth(2).inner_text()
