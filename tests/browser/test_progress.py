"""A reader's work is kept, counted, carried to another device, and never lost."""

import json
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from learnq.book._check import key_of
from tests.book import chapters
from tests.browser.built import CHAPTERS, ROOT, SETTINGS, SITE, soup
from tests.browser.test_pages import serious_violations

expect.set_options(timeout=60_000)
FIRST = CHAPTERS[0]
NUMBERED = json.loads((ROOT / "book" / "_tools" / "numbered_answers.json").read_bytes())
STORED = "Object.entries(localStorage).filter(([name]) => name.startsWith('learnq')).sort()"


@dataclass
class Reader:
    """One browser, with storage of its own."""

    page: object
    site: str

    def open(self, name):
        self.page.goto(f"{self.site}/{name}.html")
        return self.page

    def box(self, number):
        return self.page.locator(f".answer-box[data-exercise='{number}']")

    def answer(self, number, *texts):
        for field, text in zip(self.box(number).get_by_role("textbox").all(), texts, strict=True):
            field.fill(text)
        self.box(number).get_by_role("button", name="Check").click()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def count(self):
        return self.page.locator(".tally").first

    def save(self):
        self.open("book/progress")
        with self.page.expect_download() as started:
            self.press("Save to a file")
        return started.value.path().read_bytes()

    def load(self, content):
        self.open("book/progress")
        with self.page.expect_file_chooser() as chooser:
            self.press("Load from a file")
        chooser.value.set_files({"name": "work.json", "mimeType": "application/json", "buffer": content})
        return self.page.locator(".said")


class Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        if "/mathjax/" in self.path:  # typesetting is most of the time that a page takes to open
            self.send_error(404)
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    """Served, as it is when published, so that all its pages share one origin and its storage."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=SITE)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def new_reader(browser, site):
    contexts, errors = [], []

    def make(script=""):
        contexts.append(context := browser.new_context())
        context.set_default_timeout(60_000)
        context.add_init_script(script)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        return Reader(page, site)

    yield make
    for context in contexts:
        context.close()
    ours = [f"/{script}" for script in SETTINGS["html_js_files"]]  # without storage, the theme's own fail
    assert [error for error in errors if any(script in error for script in ours)] == []


@pytest.fixture
def reader(new_reader):
    """With 1.1 right, 1.2 wrong, and the first exercise that has no box ticked."""
    reader = new_reader()
    page = reader.open(FIRST)
    reader.answer("1.1", str(key_of("1.1").right))
    reader.answer("1.2", "7", "8", "9")
    page.get_by_label("I have done").first.check()
    return reader


def tasks_in(name):
    return [h for h in soup(name).select("h2, h3") if h.text.startswith(("Exercise ", "Project step "))]


def test_work_is_counted_in_its_chapter_and_in_the_whole_book(reader):
    page = reader.open(FIRST)
    expect(reader.count()).to_have_text(f"2 of {len(tasks_in(FIRST))} exercises done, 1 still wrong")
    expect(reader.box("1.1").get_by_role("status")).to_have_text("Exercise 1.1: right.")
    expect(reader.box("1.2").get_by_role("textbox").last).to_have_value("9")
    expect(page.get_by_label("I have done").first).to_be_checked()
    assert page.locator(".answer-box, .tick").count() == len(tasks_in(FIRST))

    reader.open("book/progress")
    total = sum(len(tasks_in(name)) for name in CHAPTERS)
    expect(reader.count()).to_have_text(f"2 of {total} exercises done, 1 still wrong")
    page.locator("#progress-chapters summary").first.click()
    page.get_by_label("I have done Project step 1").check()
    expect(page.locator(".menu-count:not(:empty)")).to_have_text(f"3/{len(tasks_in(FIRST))} done")
    assert serious_violations(page) == []
    page.locator("#progress-wrong a").click()
    expect(page.locator("section:target h3")).to_contain_text("Exercise 1.2")
    expect(page.get_by_label("I have done project step 1")).to_be_checked()


def test_an_answer_that_is_changed_is_not_done_until_it_is_checked_again(reader):
    reader.box("1.1").get_by_role("textbox").fill("0.5")
    reader.open(FIRST)
    expect(reader.count()).to_contain_text("1 of")
    expect(reader.box("1.1").get_by_role("textbox")).to_have_value("0.5")
    expect(reader.box("1.1").get_by_role("status")).to_be_empty()


def test_the_front_page_leads_back_to_the_section_last_read(new_reader):
    reader = new_reader()
    expect(reader.open("book/index").locator(".resume")).to_be_empty()
    page = reader.open(CHAPTERS[2])
    section = page.locator("article section:has(> h2)").nth(2)
    anchor = section.get_attribute("id")
    section.evaluate("section => section.scrollIntoView({ behavior: 'instant' })")
    page.wait_for_function("anchor => lastPlace().anchor === anchor", arg=anchor)
    reader.open("book/glossary")
    reader.open("book/index").get_by_role("link", name="Continue where you left off").click()
    page.wait_for_url(f"**/{CHAPTERS[2]}.html#{anchor}")


@pytest.mark.parametrize(
    "name, clear, done",
    [
        (FIRST, "Clear exercise 1.1", 1),
        (FIRST, "Clear this page", 0),
        ("book/progress", "Clear all my work", 0),
    ],
)
def test_clearing_can_be_undone_after_a_second_click_and_a_reload(reader, name, clear, done):
    before = reader.save()
    reader.open(name)
    reader.press(clear)
    reader.press(clear)
    reader.open(name)
    expect(reader.count()).to_contain_text(f"{done} of")
    reader.press("Undo clearing")
    expect(reader.count()).to_contain_text("2 of")
    assert json.loads(reader.save())["exercises"] == json.loads(before)["exercises"]


def test_undoing_leaves_newer_work_alone(reader):
    reader.press("Clear this page")
    reader.answer("1.2", "1", "2", "3")
    reader.press("Undo clearing")
    expect(reader.box("1.1").get_by_role("status")).to_contain_text("right")
    expect(reader.box("1.2").get_by_role("textbox").last).to_have_value("3")


def test_a_file_adds_to_the_work_on_another_device_and_loading_can_be_undone(reader, new_reader):
    saved, other = reader.save(), new_reader()
    other.open(FIRST)
    other.answer("1.1", "0.5")  # later, but wrong
    other.answer("1.2", "1", "2", "3")  # later, and no worse
    expect(other.load(saved)).to_contain_text("Loaded 2 exercises")
    expect(other.count()).to_contain_text("2 of")
    other.open(FIRST)
    expect(other.box("1.1").get_by_role("status")).to_contain_text("right")
    expect(other.box("1.2").get_by_role("textbox").last).to_have_value("3")
    other.open("book/progress")
    other.press("Undo loading")
    other.open(FIRST)
    expect(other.box("1.1").get_by_role("textbox")).to_have_value("0.5")


def test_a_bad_file_is_refused_whole_with_its_reason(reader):
    good = reader.save()
    saved = json.loads(good)
    records = {"new": {"name": "A good record", "time": 1, "ticked": True}, "bad": {"given": "0.5"}}
    cases = {
        b"": "not a progress file",
        good[:-20]: "cut short",
        b"null": "not a progress file from this book",
        (ROOT / "book" / "index.ipynb").read_bytes(): "not a progress file from this book",
        good + b" " * 2_000_000: "too large",
        json.dumps(saved | {"version": 3}).encode(): "newer version",
        json.dumps(saved | {"exercises": records}).encode(): "damaged",
        json.dumps(saved | {"place": 3}).encode(): "damaged",
    }
    before = reader.page.evaluate(STORED)
    for content, reason in cases.items():
        said = reader.load(content)
        expect(said).to_contain_text(reason)
        expect(said).to_contain_text("Nothing has changed")
        assert reader.page.evaluate(STORED) == before


def test_work_on_an_exercise_that_has_gone_is_shown_as_text_and_saved_again(new_reader):
    record = {"name": "Exercise 9.9: <b>Gone</b>", "time": 1, "given": [["<i>1</i>"]], "checked": True}
    reader, saved = new_reader(), {"format": "learnq-progress", "version": 2, "exercises": {"x/y": record}}
    expect(reader.load(json.dumps(saved).encode())).to_contain_text("Loaded 1 exercise")
    expect(reader.page.locator(".left li")).to_have_text("Exercise 9.9: <b>Gone</b>. Your answer: <i>1</i>")
    assert json.loads(reader.save())["exercises"] == saved["exercises"]


def test_two_tabs_keep_each_others_work(reader):
    second = Reader(reader.page.context.new_page(), reader.site)
    second.open(FIRST).get_by_label("I have done").last.check()
    expect(reader.count()).to_contain_text("3 of")
    reader.answer("1.2", "1", "2", "3")
    expect(second.box("1.2").get_by_role("textbox").last).to_have_value("3")
    expect(second.count()).to_contain_text("3 of")


@pytest.mark.parametrize(
    "refusal",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Denied') } })",
        "Storage.prototype.setItem = () => { throw new Error('Full') }",
    ],
)
def test_without_storage_the_boxes_work_and_the_page_says_that_nothing_is_kept(new_reader, refusal):
    reader = new_reader(refusal)
    page = reader.open(FIRST)
    reader.answer("1.1", str(key_of("1.1").right))
    expect(reader.count()).to_contain_text("1 of")
    expect(page.locator(".answers-kept")).to_contain_text("will be lost")


def hold_numbered_answers(reader, answers):
    """As version 1.2 of the site wrote them."""
    items = {
        f"learnq-answer-{n}": json.dumps({"given": given, "checked": True}) for n, given in answers.items()
    }
    reader.open("book/progress").evaluate("items => Object.assign(localStorage, items)", items)


def test_answers_kept_by_number_stay_with_their_own_exercises_or_are_listed_as_gone(new_reader):
    reader = new_reader()
    hold_numbered_answers(reader, {number: old["right"] for number, old in NUMBERED.items()})
    gone = {old["id"]: old for old in NUMBERED.values()}
    for name in CHAPTERS:
        path = ROOT / f"{name}.ipynb"
        page = reader.open(name)
        for number, cells in chapters.exercises(path).items():
            if old := gone.pop(f"{path.stem}/{cells[0].id}", None):
                assert (
                    reader.box(number).evaluate("box => readParts(box).map((part) => part.given.sort())")
                    == old["right"]
                )
                expect(reader.box(number).get_by_role("status")).to_have_text(f"Exercise {number}: right.")
            elif reader.box(number).count():
                assert (
                    reader.box(number).evaluate("box => readParts(box).flatMap((part) => part.given)") == []
                )
    reader.open("book/progress")
    expect(reader.count()).to_contain_text(f"{len(NUMBERED) - len(gone)} of")
    listed = [row.partition(". Your answer")[0] for row in page.locator(".left li").all_text_contents()]
    assert listed == [old["name"] for old in gone.values()]
    assert len(json.loads(reader.save())["exercises"]) == len(NUMBERED)


def test_an_answer_kept_by_number_can_be_cleared_and_a_damaged_one_stops_nothing(new_reader):
    reader = new_reader()
    hold_numbered_answers(reader, {"1.1": [["0.9"]], "1.4": 5})
    reader.page.evaluate("localStorage['learnq-answer-1.2'] = '{\"given'")
    reader.open(FIRST)
    reader.press("Clear exercise 1.1")
    reader.open(FIRST)
    expect(reader.box("1.1").get_by_role("textbox")).to_have_value("")
    reader.press("Undo clearing")
    expect(reader.box("1.1").get_by_role("textbox")).to_have_value("0.9")
