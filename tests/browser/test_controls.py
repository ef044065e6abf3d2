"""Everything that a reader can press does something."""

import io
import re

import pytest
from matplotlib.colors import rgb_to_hsv, to_rgb
from matplotlib.image import imread
from playwright.sync_api import expect

from learnq.plots import class_colours
from tests.browser.built import CHAPTERS, PAGES, ROOT, soup

expect.set_options(timeout=60_000)
FRAMES = """async (box) => {
  const [input, image, value] = ["input", "img", "b"].map((tag) => box.querySelector(tag));
  const frames = [];
  for (let position = 0; position <= input.max; position++) {
    input.value = position;
    input.dispatchEvent(new Event("input"));
    await image.decode();
    frames.push([image.src, image.width, image.height, input.ariaValueText, value.textContent]);
  }
  return frames;
}"""


def test_the_front_door_leads_to_the_landing_page(visit):
    page = visit("index")
    page.wait_for_url("**/book/index.html")
    expect(page.locator("article h1")).to_contain_text(re.compile("learning quotient", re.IGNORECASE))


@pytest.mark.parametrize("number", ["01", "02", "06", "08", "10"])
def test_these_chapters_have_a_slider(number):
    [name] = [name for name in CHAPTERS if name.startswith(f"book/{number}-")]
    assert soup(name).select(".learnq-slider")


@pytest.mark.parametrize("name", PAGES)
def test_every_slider_is_small_and_changes_its_figure_by_keyboard(visit, name):
    sliders = soup(name).select(".learnq-slider")
    page = visit(name, maths=False) if sliders else None
    for position, markup in enumerate(sliders):
        assert len(str(markup).encode()) < 400_000
        box = page.locator(".learnq-slider").nth(position)
        control = box.get_by_role("slider", name=markup.label.span.text)
        expect(control).to_have_attribute("aria-valuetext", re.compile("^" + re.escape(markup.b.text)))
        control.press("Home")
        control.press("ArrowRight")
        expect(control).to_have_value("1")
        frames = box.evaluate(FRAMES)
        assert all(spoken.startswith(shown) for *_, spoken, shown in frames)
        assert len({source for source, *_ in frames}) > len(frames) / 2
        assert len({(width, height) for _, width, height, *_ in frames}) == 1


def test_a_solution_opens(visit):
    solution = visit(CHAPTERS[0], maths=False).locator("details:has(> summary:text-is('Solution'))").first
    expect(solution.locator("p").first).to_be_hidden()
    solution.locator("summary").press("Enter")
    expect(solution.locator("p").first).to_be_visible()


def test_a_tap_or_a_key_enlarges_a_figure_or_a_slider(visit):
    page = visit(CHAPTERS[1], width=390, maths=False)
    large = page.locator("dialog[open] img")
    for kind in (".enlarge:not(.learnq-slider *)", ".learnq-slider .enlarge"):
        button = page.locator(kind).first
        button.click()
        assert large.bounding_box()["width"] > 1.7 * button.bounding_box()["width"]
        assert large.get_attribute("src") == button.locator("img").evaluate("image => image.src")
        large.click()
        expect(large).to_have_count(0)
        button.press("Enter")
        expect(large).to_be_visible()
        page.keyboard.press("Escape")
        expect(large).to_have_count(0)
        expect(button).to_be_focused()


def test_in_the_dark_a_figure_has_a_dark_ground_and_the_classes_keep_their_hues(visit):
    image = visit(CHAPTERS[0], theme="dark", maths=False).locator("article .cell_output img").first

    def shown(colour):
        svg = f"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9' style='background:{colour}'/>"
        image.evaluate("(image, svg) => { image.src = 'data:image/svg+xml,' + encodeURIComponent(svg) }", svg)
        pixels = imread(io.BytesIO(image.screenshot()))
        return rgb_to_hsv(pixels[len(pixels) // 2, pixels.shape[1] // 2, :3])

    assert shown("white")[2] < 0.15
    for pale_grey in ("#EEEEEE", "#DDDDDD"):
        assert shown(pale_grey)[2] > shown("white")[2] + 0.1
    for colour in class_colours("abc").values():
        hue, saturation, brightness = shown(colour)
        assert hue == pytest.approx(rgb_to_hsv(to_rgb(colour))[0], abs=10 / 360)
        assert min(saturation, brightness) > 0.6


def test_a_page_in_the_dark_theme_is_printed_dark_on_white(visit):
    page = visit(CHAPTERS[0], maths=False)
    page.evaluate("""() => {
      Object.assign(document.documentElement.dataset, { mode: "dark", theme: "dark" });
      const style = (selector) => getComputedStyle(document.querySelector(selector));
      addEventListener("beforeprint", () => {
        window.printed = [style("article section > p:not([class])").color, style(".cell_output img").filter];
      });
    }""")
    page.pdf(page_ranges="1")
    ink, figure_filter = page.evaluate("printed")
    assert max(map(int, re.findall(r"\d+", ink))) < 80
    assert figure_filter == "none"
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_download_button_gives_the_notebook_that_the_tests_run(visit):
    page = visit(CHAPTERS[0], maths=False)
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as started:
        page.locator("a.btn-download-source-button").click()
    assert started.value.suggested_filename.endswith(".ipynb")
    assert started.value.path().read_bytes() == (ROOT / f"{CHAPTERS[0]}.ipynb").read_bytes()


def test_a_problem_set_downloads(visit):
    page = visit("book/coursework/index")
    with page.expect_download() as started:
        page.locator("article a[href$='.ipynb']").first.click()
    student_copy = ROOT / "_build" / "coursework" / started.value.suggested_filename
    assert started.value.path().read_bytes() == student_copy.read_bytes()


def test_the_theme_button_changes_the_theme(visit):
    page = visit(PAGES[0])
    page.locator(".theme-switch-button:visible").click()
    if (choice := page.locator("[data-mode=dark].dropdown-item:visible")).count():
        choice.click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


@pytest.mark.parametrize(("button", "menu"), [("primary", ".bd-docs-nav"), ("secondary", ".page-toc")])
def test_on_a_phone_a_menu_opens_and_closes_after_a_choice(visit, button, menu):
    page = visit(CHAPTERS[0], width=390, maths=False)
    link = page.locator(f"{menu} a").first
    expect(link).not_to_be_in_viewport()
    page.locator(f".{button}-toggle:visible").click()
    expect(link).to_be_in_viewport()
    page.locator(f"dialog[open] {menu} a[href^='#']").first.click()
    expect(link).not_to_be_in_viewport()


@pytest.mark.parametrize("width", [390, 1280])
def test_the_menu_shows_the_page_that_is_open(visit, width):
    page = visit(PAGES[-1], width=width, maths=False)
    if width < 960:
        page.locator(".primary-toggle:visible").click()
    expect(page.locator(".bd-docs-nav a.current")).to_be_in_viewport()


def test_on_a_wide_screen_the_menu_folds_away(visit):
    page = visit(CHAPTERS[0], maths=False)
    link = page.locator(".bd-docs-nav a").first
    expect(link).to_be_in_viewport()
    page.locator(".primary-toggle:visible").click()
    expect(link).not_to_be_in_viewport()
