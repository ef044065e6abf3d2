"""`make lab`, as a student meets it, in a copy of the repository, because JupyterLab saves changes."""

import io
import shutil

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.book.chapters import BOOK, CHAPTERS, cells
from tests.lab_server import new_user, serving

ROOT = BOOK.parent
START, NOTEBOOK = ".jp-MarkdownViewer", ".jp-NotebookPanel"
PATIENCE = 180_000  # milliseconds: room for a slow, busy machine
CALL_OUTS = "\n\n".join(
    f'<div class="alert alert-{kind}">\n\n{text}\n\n</div>'
    for kind in ("info", "warning")
    for text in ("Plain words", "[A link](run.md)", "`some_code`")
)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    copy = tmp_path_factory.mktemp("repository")
    shutil.copytree(BOOK, copy / "book", ignore=shutil.ignore_patterns("problem-sets", "start.md"))
    for name in ("Makefile", "pyproject.toml", "requirements.txt", ".venv"):
        (copy / name).symlink_to(ROOT / name)
    return copy


@pytest.fixture(scope="module")
def server(repository, tmp_path_factory):
    with serving("make lab", repository, new_user(tmp_path_factory.mktemp("home"))) as started:
        yield started


@pytest.fixture
def lab(browser, server):
    """Open an address of the server, such as `lab/tree/run.md`."""
    address, token = server
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)

    def open_at(path=""):
        page.goto(f"{address}{path}?token={token}&reset")  # with no tab left from an earlier test
        page.locator(".jp-RenderedMarkdown").first.wait_for()
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        return page

    yield open_at
    expect.set_options(timeout=None)
    page.close()


def choose(page, menu, *items):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def save_notebook(path, *content):
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(nbformat.v4.new_notebook(cells=list(content), metadata={"kernelspec": kernel}), path)


def wait_for_kernel(page):
    expect(page.locator(f"{NOTEBOOK} .jp-Notebook-ExecutionIndicator")).to_have_attribute(
        "data-status", "idle"
    )


def contrast(element):
    """WCAG's ratio between the lightest and the darkest pixel: the text and its background."""
    pixels = np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("RGB")) / 255
    linear = np.where(pixels <= 0.04045, pixels / 12.92, ((pixels + 0.055) / 1.055) ** 2.4)
    luminance = linear @ [0.2126, 0.7152, 0.0722]
    return (luminance.max() + 0.05) / (luminance.min() + 0.05)


def test_the_start_page_leads_to_the_student_copies_and_no_master_is_in_sight(lab):
    page = lab()
    for chapter in CHAPTERS:
        expect(page.locator(f"{START} a[href*='{chapter.name}']")).to_be_visible()
    listing = page.locator(".jp-DirListing-itemText")
    expect(listing.get_by_text("problem-sets")).to_be_visible()
    assert "coursework" not in listing.all_inner_texts()

    page.get_by_role("link", name="Problem set 1").click()
    notebook = page.locator(f"{NOTEBOOK} .jp-Notebook")
    expect(notebook).to_contain_text("YOUR CODE HERE")
    expect(notebook).not_to_contain_text("BEGIN SOLUTION")
    expect(page.locator(f"{NOTEBOOK} .jp-Toolbar").first).not_to_contain_text("Validate")


def test_a_stored_slider_moves_and_run_all_survives_a_changed_example(lab):
    page = lab()
    page.locator(f"{START} a[href*='{CHAPTERS[0].name}']").click()
    slider = page.locator(f"{NOTEBOOK} .learnq-slider").first
    before = slider.locator("img").get_attribute("src")
    slider.locator("input").press("Home")
    expect(slider.locator("img")).not_to_have_attribute("src", before)

    example = page.locator(f"{NOTEBOOK} .jp-CodeCell", has_text="loans = datasets.load_loans()").first
    example.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text('\nloans.loc[1, "outcome"] = "default"\nprint("changed", 6 * 7)')
    wait_for_kernel(page)
    choose(page, "Run", "Run All Cells")
    expect(example.locator(".jp-OutputArea")).to_contain_text("changed 42")
    prompts = page.locator(f"{NOTEBOOK} .jp-CodeCell .jp-InputPrompt")
    code_cells = sum(cell.cell_type == "code" for cell in cells(CHAPTERS[0]))
    expect(prompts.last).to_have_text(f"[{code_cells}]:")
    expect(page.locator(f"{NOTEBOOK} [data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_call_outs_are_readable_in_a_notebook_that_is_not_trusted(lab, repository, theme):
    save_notebook(repository / "book" / f"{theme}.ipynb", nbformat.v4.new_markdown_cell(CALL_OUTS))
    page = lab(f"lab/tree/{theme}.ipynb")
    choose(page, "Settings", "Theme", f"JupyterLab {theme}")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    lines = page.locator(f"{NOTEBOOK} .alert p")
    expect(lines).to_have_count(6)
    assert min(contrast(line) for line in lines.all()) >= 4.5


def test_use_style_mends_the_call_outs_of_any_jupyterlab_and_a_loop_shows_progress(lab, repository):
    code = (
        "from learnq.book import progress, use_style\nuse_style()\n"
        "import os, time\nfor step in progress([1, 2], 'Waiting'):\n"
        "    while not os.path.exists('go'):\n        time.sleep(0.1)\nprint('finished')"
    )
    content = nbformat.v4.new_markdown_cell(CALL_OUTS), nbformat.v4.new_code_cell(code)
    save_notebook(repository / "book" / "hosted.ipynb", *content)
    page = lab("lab/tree/hosted.ipynb")
    page.locator("link[href$='custom.css']").evaluate("link => link.remove()")
    lines = page.locator(f"{NOTEBOOK} .alert p").all()
    assert min(map(contrast, lines)) < 4.5

    wait_for_kernel(page)
    choose(page, "Run", "Run All Cells")
    output = page.locator(f"{NOTEBOOK} .jp-OutputArea")
    expect(output).to_contain_text("0/2")
    (repository / "book" / "go").touch()
    expect(output).to_contain_text("finished")
    expect(output).not_to_contain_text("Waiting")
    assert min(map(contrast, lines)) >= 4.5
