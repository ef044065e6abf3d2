"""The PDF itself. tests/book/test_pdf.py tests how its pages are put together."""

import re
import unicodedata

import pytest
from pypdf import PdfReader

from tests.browser.built import PRINTED, ROOT, soup


@pytest.fixture(scope="module")
def pdf():
    return PdfReader(ROOT / "_build" / "learnq.pdf")


@pytest.fixture(scope="module")
def texts(pdf):
    return [page.extract_text() for page in pdf.pages]


def letters(text):
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", text))  # NFKC parts the letters of a ligature


def flattened(outline):
    return [mark for item in outline for mark in (flattened(item) if isinstance(item, list) else [item])]


def test_every_page_of_the_site_starts_where_the_contents_and_the_bookmarks_say(pdf, texts):
    assert letters("The Learning Quotient") in letters(texts[0])
    marks = [(letters(mark.title), pdf.get_destination_page_number(mark)) for mark in flattened(pdf.outline)]
    contents = letters("".join(texts[1 : marks[0][1]]))
    start = 0
    for name in PRINTED:
        title = letters(soup(name).select_one("article h1").text)
        start = next(index for mark, index in marks if mark == title and index > start)
        assert letters(texts[start]).count(title) == 2  # the heading, and the running head
        assert f"{title}{start + 1}" in contents


def test_every_solution_is_open(texts):
    solutions = [s for name in PRINTED for s in soup(name).select("article details:not(.hide)")]
    assert solutions
    printed = letters("".join(texts))
    openings = [letters(next(s.p.stripped_strings))[:15] for s in solutions if not s.p.select(".math")]
    assert [words for words in openings if words not in printed] == []


def test_no_link_points_at_this_machine(pdf):
    links = [note.get_object() for page in pdf.pages for note in page.get("/Annots", [])]
    addresses = [link["/A"]["/URI"] for link in links if "/A" in link]
    assert [url for url in addresses if not re.match(r"https?://(?!localhost|127\.)|mailto:", url)] == []
    inside = {link["/Dest"] for link in links if "/Dest" in link}
    assert inside
    assert inside <= set(pdf.named_destinations)


def test_nothing_is_clipped_and_every_figure_and_formula_is_drawn(visit):
    page = visit("../pdf")
    page.emulate_media(media="print")
    page.evaluate("prepare()")
    wide = """[...document.querySelectorAll("article :is(pre, table, img, div.math, p)")]
      .filter((box) => box.scrollWidth > box.clientWidth + 2
        || box.getBoundingClientRect().right > document.body.clientWidth + 2)
      .map((box) => box.outerHTML.slice(0, 150))"""
    assert page.evaluate(wide) == []
    drawn = page.evaluate("[...document.images].filter((image) => image.naturalWidth).length")
    assert drawn == sum(len(soup(name).select("article img")) for name in PRINTED)
    assert page.locator("mjx-merror, .math:not(:has(mjx-container))").count() == 0
    assert page.locator("input, button, .answer-box").count() == 0
