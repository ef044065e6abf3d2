import re

import pytest
from playwright.sync_api import sync_playwright

from book._tools.chromium import find_chromium
from tests.browser.built import SITE


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.fixture(scope="session")
def window(browser):
    """One window for all the tests, because a tab opens much sooner than a window."""
    context = browser.new_context()
    context.set_default_timeout(60_000)
    # Forgets the chosen theme, and any answers.
    context.add_init_script("if (location.protocol === 'file:') localStorage.clear()")
    context.new_page()  # keeps the window open
    return context


@pytest.fixture
def visit(window):
    """Open a page from disk, as a reader does. Any outside request or console error fails the test."""
    troubles, pages = [], []

    def block(route):
        troubles.append(f"outside request: {route.request.url}")
        route.abort()

    def open_page(name, width=1280, theme="light", query="", maths=True):
        page = window.new_page()
        pages.append(page)
        page.set_viewport_size({"width": width, "height": 850})
        page.emulate_media(color_scheme=theme)
        page.route(re.compile("^(?!file:|data:|blob:)"), block)
        if not maths:  # typesetting is most of the time that a page takes to open
            page.route("**/mathjax/*.js", lambda route: route.fulfill(body=""))
        page.on("pageerror", lambda error: troubles.append(f"script error: {error}"))
        page.on("console", lambda line: line.type == "error" and troubles.append(f"console: {line.text}"))
        page.goto((SITE / f"{name}.html").as_uri() + query)
        if name != "index":  # which only redirects
            page.evaluate(
                "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }"
            )
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not troubles
