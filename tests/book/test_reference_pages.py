"""The pages that gather from every chapter keep up with the chapters."""

import re

import pytest
from myst_parser.mdit_to_docutils.base import default_slugify

from tests.benchmarks.__main__ import TABLES
from tests.book.chapters import BOOK, CHAPTERS, cells

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def page(name):
    return " ".join((BOOK / name).read_text("utf-8").split())


def text(path, kind):
    return "\n".join(cell.source for cell in cells(path) if cell.cell_type == kind)


def sections(path):
    _, *parts = re.split(r"^#{2,3} (.+)$", text(path, "markdown"), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@each_chapter
def test_every_common_mistake_is_gathered_with_a_link_to_its_section(path):
    entries = (BOOK / "mistakes.md").read_text("utf-8").split("\n\n")
    links = {entry.partition("\n")[0].lower(): entry for entry in entries}
    for heading, body in sections(path).items():
        for mistake in re.findall(r"\*\*Common mistake: (.+?)\.\*\*", body):
            assert f"({path.name}#{default_slugify(heading)})" in links.get(mistake.lower(), ""), mistake


@each_chapter
def test_every_link_to_a_section_finds_its_heading(path):
    linked = re.findall(rf"\({re.escape(path.name)}#(.+?)\)", page("mistakes.md"))
    assert set(linked) - set(map(default_slugify, sections(path))) == set()


@each_chapter
def test_the_glossary_sends_a_reader_to_a_chapter_that_uses_the_term(path):
    entries = (BOOK / "glossary.md").read_text("utf-8").split("\n\n")
    terms = [entry.split("**")[1].partition(" (")[0] for entry in entries if path.name in entry]
    prose = text(path, "markdown").lower().replace("*", "")
    assert terms
    assert [term for term in terms if not all(word in prose for word in term.lower().split())] == []


def stems(term):
    """The start of each word, so that "leaves" finds "leaf" and "normalising" finds "normalise"."""
    words = re.findall(r"[a-z]{2,}", term.lower())
    return {word[:3] for word in words if word != "the"}


@each_chapter
def test_every_term_in_bold_is_in_the_glossary(path):
    headwords = [stems(term) for term in re.findall(r"\*\*(.+?)\*\*:", page("glossary.md"))]
    prose = re.sub(r"<details><summary>Solution.+?</details>", "", text(path, "markdown"), flags=re.DOTALL)
    # Bold also labels a table's rows, a paragraph or an item, and stresses a whole clause.
    prose = re.sub(r"^\|.+|^(- |- A |\d\. )?\*\*.+?\*\*", "", prose, flags=re.MULTILINE)
    terms = [bold for bold in re.findall(r"\*\*(.+?)\*\*", prose) if len(bold.split()) <= 4]
    assert [term for term in terms if not any(stems(term) <= headword for headword in headwords)] == []


@each_chapter
def test_every_table_and_further_reading_is_credited(path):
    tables = re.findall(r'load_table\(\s*"(.+?)", "(.+?)"', text(path, "code"))
    reading = sections(path)["Further reading"]
    wanted = [f"`{package}/{name}`" for package, name in tables]
    for item in re.findall(r"^- .+", reading, re.MULTILINE):
        wanted.append(re.search(r'https?://[^)>\s]+|".+?"|\*.+?\*', item)[0])
    assert [name for name in wanted if name not in page("references.md")] == []


def test_the_benchmarks_page_names_each_table_that_the_command_prints():
    lines = re.findall(r"^Tables?: .+", (BOOK / "benchmarks.md").read_text("utf-8"), re.MULTILINE)
    assert re.findall(r"`(\w+)`", " ".join(lines)) == [table.__name__ for table in TABLES]
