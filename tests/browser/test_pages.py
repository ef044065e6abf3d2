"""What must hold on every page."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.built import CHAPTERS, PAGES

PROSE = """() => {
  const article = document.querySelector("article.bd-article").cloneNode(true);
  article.querySelectorAll("pre, code, script, style, mjx-container").forEach((node) => node.remove());
  return article.textContent;
}"""
# An unknown command is no error to MathJax: it prints the command in red.
BAD_MATHS = "mjx-merror, mjx-assistive-mml mtext[mathcolor=red], article .math:not(:has(mjx-container))"
STICKING_OUT = """() => [...document.querySelectorAll("article.bd-article *")].filter((node) => {
  if (node.getBoundingClientRect().right <= innerWidth || node.closest("mjx-assistive-mml")) return false;
  const box = node.parentElement.closest("article [tabindex='0']");
  return !(box && ["auto", "scroll"].includes(getComputedStyle(box).overflowX));
}).map((node) => node.outerHTML.slice(0, 150)).slice(0, 5)"""
# These must be read whole, even where the box around them scrolls.
CUT_OFF = """() => [...document.querySelectorAll("article :is(.sentence, .numbered-equation > p)")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1 || box.getBoundingClientRect().right > innerWidth)
  .map((node) => node.textContent)"""
NO_CUE = """() => [...document.querySelectorAll("article pre")]
  .filter((box) => box.scrollWidth > box.clientWidth && !box.closest(".scrolls"))
  .map((node) => node.textContent.slice(0, 80))"""

# axe's time goes by the number of elements, and most are glyphs of maths, tokens of code or like paragraphs.
# Keep one of each kind: two are alike if they and all that is around and inside them have the same markup.
DROP_REPEATS = """() => {
  document.querySelectorAll("mjx-container").forEach((maths) => maths.replaceChildren("x"));
  const name = (node) => `${node.tagName} ${node.className} ${node.getAttribute("style")}`;
  const place = (node) => (node ? place(node.parentElement) + name(node) : "");
  for (const repeated of ["pre > span", "p, li, tbody tr, dl.py, .cell:not(:has(img, form))"]) {
    const seen = new Set();
    for (const node of document.querySelectorAll(`article :is(${repeated})`)) {
      if (!node.isConnected || !node.textContent.trim()) continue;
      const kind = place(node) + [...new Set([...node.querySelectorAll("*")].map(name))].sort();
      if (seen.has(kind) && !node.id) node.remove();
      seen.add(kind);
    }
  }
}"""


def open_everything(page):
    """An opened cell fades in, and its contrast means nothing until it has."""
    page.evaluate("""async () => {
      document.querySelectorAll("article details").forEach((details) => details.open = true);
      for (const _ of [1, 2, 3, 4]) await new Promise(requestAnimationFrame);
      document.getAnimations().forEach((animation) => animation.finish());
    }""")


def serious_violations(page):
    # axe would fetch the stylesheets again, which a page opened from disk may not do.
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, options=options).response["violations"]
    return [
        (rule["id"], node["html"][:150], node["failureSummary"][:250])
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"][:3]
    ]


@pytest.mark.parametrize("name", [*PAGES, "search"])
def test_the_page_fits_a_phone_renders_its_maths_and_is_accessible_in_both_themes(visit, name):
    page = visit(name, width=390, theme="dark")
    assert page.locator("html").get_attribute("data-theme") == "dark"
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for width in (390, 320):
        page.set_viewport_size({"width": width, "height": 850})
        open_everything(page)
        assert page.evaluate(STICKING_OUT) == []
        assert page.evaluate(CUT_OFF) == []
        assert page.evaluate(NO_CUE) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    if name != "search":  # a dollar before a digit is money; unrendered maths also ends with one
        assert page.locator(BAD_MATHS).all_text_contents() == []
        assert re.findall(r".{0,30}(?:\$(?!\d)|\\[A-Za-z(\[]|\*\*).{0,30}", page.evaluate(PROSE)) == []

    page.evaluate(DROP_REPEATS)
    assert serious_violations(page) == []
    page.set_viewport_size({"width": 1280, "height": 850})
    page.emulate_media(color_scheme="light")
    page.wait_for_selector("html[data-theme=light]")
    open_everything(page)
    assert serious_violations(page) == []


def test_on_a_phone_a_printed_note_wraps_and_a_printed_table_keeps_its_lines(visit):
    note = (
        "Note: Found 834 duplicate rows that chance cannot explain. Where learnq\n  chooses, copies stay.\n"
    )
    table = "    mean loss\nthe first column" + 60 * " " + "1.5\nthe next one" + 64 * " " + "2.5\n"
    table += "L0001;GOOD ;17;rent;60;58;widow;no;fixed;48;131;0;0;1000;1.658,00;0\n"
    page = visit(CHAPTERS[0], width=390, maths=False)
    printed = page.locator("article .output:is(.stream, .text_plain) pre").first
    show = "(pre, text) => { pre.textContent = text; markSentences(pre); fitBoxes() }"
    printed.evaluate(show, note)
    assert printed.evaluate("pre => pre.scrollWidth <= pre.clientWidth")
    printed.evaluate(show, note + table)
    assert printed.locator(".sentence").all_text_contents() == [note]
    assert printed.text_content() == note + table
    expect(printed).to_have_class("scrolls")


def test_on_a_phone_the_first_table_of_posteriors_is_seen_whole(visit):
    page = visit("book/03-naive-bayes-counts", width=390, maths=False)
    open_everything(page)
    table = page.locator("article .text_html:has(th:text('posterior'))").first
    assert table.evaluate("box => box.scrollWidth <= box.clientWidth")
