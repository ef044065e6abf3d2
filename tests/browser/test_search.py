"""A search leads to the place that a reader means, and describes it in plain text."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.built import PAGES, SITE, soup

expect.set_options(timeout=60_000)


def results(visit, words):
    return visit("search", query=f"?q={words}").locator("#search-results li > a")


def test_search_is_reached_from_a_page(visit):
    page = visit(PAGES[1])
    page.locator(".search-button-field:visible").click()
    page.keyboard.type("bandwidth")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=bandwidth")


@pytest.mark.parametrize(
    "words, chapter", [("bandwidth", "06"), ("Prior", "01"), ("AUC", "02"), ("cross-entropy", "07")]
)
def test_search_puts_the_glossary_and_the_teaching_chapter_first(visit, words, chapter):
    found = results(visit, words)
    expect(found.nth(0)).to_have_attribute("href", f"book/glossary.html#term-{words.lower()}")
    expect(found.nth(1)).to_have_attribute("href", re.compile(f"^book/{chapter}-"))


@pytest.mark.parametrize(
    "words, address",
    [
        ("install", r"^book/run\.html"),
        ("how to install", r"^book/run\.html"),
        ("Exercise 3.2", r"^book/03-.*#exercise-3-2-"),
        ("3.2", r"^book/03-.*#exercise-3-2-"),
        ("equation 2.1", r"^book/02-.*#"),
        ("chapter 14", r"^book/14-"),
        ("Chapter 1", r"^book/01-"),
        ("interlude B", r"^book/08b-"),
        ("R2", r"^book/glossary\.html#.*r-2"),
        ("R²", r"^book/glossary\.html#.*r-2"),
        ("naïve Bayes", r"^book/glossary\.html#term-naive-bayes"),
        ("regularization", r"^book/glossary\.html#term-regularisation"),
    ],
)
def test_the_first_result(visit, words, address):
    expect(results(visit, words).first).to_have_attribute("href", re.compile(address))


def test_a_glossary_result_bears_its_term_as_the_glossary_spells_it(visit):
    terms = {f"#{term['id']}": term.text for term in soup("book/glossary").select("dt:not(:has(.math))")}
    titles = visit("search", query="?q=prior").evaluate(
        """(anchors) => anchors.map((anchor) => {
          const result = ["book/glossary", "Glossary", anchor, null, 0];
          Scorer.score(result);
          return new DOMParser().parseFromString(result[1], "text/html").body.textContent;
        })""",
        list(terms),
    )
    assert titles == [f"Glossary > {term}" for term in terms.values()]


def test_no_extract_can_hold_raw_latex(visit):
    """A page opened from disk fetches no extracts, so each page is handed to the function that makes them."""
    page = visit("search", query="?q=prior")
    extract = "([html, anchor]) => Search.htmlToText(html, anchor)"
    for name in set(PAGES) - {"book/contributing"}:  # which shows LaTeX as code, on purpose
        text = page.evaluate(extract, [(SITE / f"{name}.html").read_text("utf-8"), ""])
        assert len(text) > 100
        assert re.findall(r".{0,20}\\(?:[(\[]|frac|begin|text|hat|sum).{0,20}", text) == []
    entry = r'<article class="bd-article"><dt id="a">loss</dt><dd><span class="math">\(L_0 \le \ln 2\)</span>'
    assert page.evaluate(extract, [entry, "#a"]) == "loss: L₀ ≤ ln 2"
