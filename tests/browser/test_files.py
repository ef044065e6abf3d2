"""What the built site holds, and what it must not."""

import doctest
import functools
import inspect
import json
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

import learnq
import learnq.book
from learnq import datasets, plots, textbook
from tests.browser.built import CHAPTERS, PAGES, ROOT, SETTINGS, SITE, soup

parsed = functools.cache(soup)


def public_names(module):
    written_here = [
        name
        for name, member in vars(module).items()
        if not name.startswith("_") and getattr(member, "__module__", None) == module.__name__
    ]
    names = getattr(module, "__all__", written_here)
    return [name for name in names if not inspect.ismodule(getattr(module, name))]


PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (learnq, datasets, plots, textbook, learnq.book)
    for name in public_names(module)
}


@pytest.mark.parametrize("name", PAGES)
def test_links_anchors_images_and_downloads_resolve(name):
    page = SITE / f"{name}.html"
    broken = []
    for tag in parsed(name).select("a[href], link[href], img[src], script[src]"):
        url = urlsplit(tag.get("href", tag.get("src")))
        if url.scheme == "data" or (tag.name == "a" and url.scheme in ("http", "https", "mailto")):
            continue
        target = (page.parent / unquote(url.path)).resolve() if url.path else page
        if url.scheme or url.netloc or not target.is_file() or not target.is_relative_to(SITE):
            broken.append(url.geturl())
        elif url.fragment:
            other = parsed(target.relative_to(SITE).with_suffix("").as_posix())
            if not other.find(id=unquote(url.fragment)):
                broken.append(url.geturl())
    assert broken == []
    assert not parsed(name).select("article .xref.myst:not(a[href] *)")  # a link that found no target


@pytest.mark.parametrize("name", PAGES)
def test_figures_have_real_alt_text_and_buttons_follow_the_settings(name):
    assert [image.get("alt") for image in parsed(name).select("article img") if " " not in image["alt"]] == []
    assert not parsed(name).select("[class*=thebe]")
    if not SETTINGS["repository_address"]:
        assert not parsed(name).select("[class*=launch], [class*=source-repository]")


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_figure_and_slider_has_a_caption(name):
    images = parsed(name).select("article .cell_output img")
    assert images
    assert [image["alt"] for image in images if not image.css.closest("figure:has(figcaption)")] == []


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_links_each_term_once_and_never_in_a_heading(name):
    links = parsed(name).select("a.glossary-term")
    assert len({link["href"] for link in links}) == len(links) > 5
    assert not [link for link in links if link.find_parent(["h1", "h2", "h3", "code", "pre"])]


def test_a_glossary_entry_leads_to_the_section_that_teaches_it():
    links = [link["href"] for link in parsed("book/glossary").select("dd a") if link["href"][:2].isdigit()]
    assert sum("#" in link for link in links) > 0.9 * len(links)  # a few terms span a whole chapter
    [link, *_] = parsed("book/glossary").select("#term-bandwidth + dd a[href^='06-']")
    page, _, anchor = link["href"].partition(".html#")
    assert "bandwidth" in [bold.text for bold in parsed(f"book/{page}").find(id=anchor).select("strong")]


def test_the_pdf_and_the_decks_are_offered_where_a_lecturer_looks():
    def offered(name):
        return {Path(link["href"]).name for link in parsed(name).select("article .materials a")}

    decks = {name: f"{Path(name).name}.pptx" for name in CHAPTERS}
    assert offered("book/index") == {"learnq.pdf", "learnq-slides.zip"}
    assert offered("book/instructors") == {"learnq.pdf", "learnq-slides.zip", *decks.values()}
    assert [name for name, deck in decks.items() if offered(name) != {"learnq.pdf", deck}] == []
    with zipfile.ZipFile(SITE / "materials" / "learnq-slides.zip") as bundle:
        assert bundle.namelist() == list(decks.values())


def test_every_problem_set_can_be_downloaded_as_its_student_copy():
    def sources(path):
        return [cell["source"] for cell in json.loads(path.read_text("utf-8"))["cells"]]

    copies = sorted((ROOT / "_build" / "coursework").glob("*.ipynb"))
    links = parsed("book/coursework/index").select("article a[href$='.ipynb']")
    offered = {Path(link["href"]).name: SITE / "book" / "coursework" / link["href"] for link in links}
    assert copies
    for copy in copies:
        assert sources(offered[copy.name]) == sources(copy)


def test_the_site_holds_no_master_copy_and_no_answer_key():
    secret = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS)|^KEYS\b.* = \{", re.MULTILINE)
    masters = list((ROOT / "book" / "coursework" / "source").rglob("*.ipynb"))
    assert masters
    assert all(secret.search(master.read_text("utf-8")) for master in masters)
    # The pages for instructors may name the markers, so only notebooks and code are searched.
    files = [path for path in SITE.rglob("*") if path.suffix in (".ipynb", ".py")]
    assert [path for path in files if secret.search(path.read_text("utf-8"))] == []
    pages = {path.relative_to(SITE).with_suffix("").as_posix() for path in SITE.rglob("*.html")}
    assert {name for name in pages if not name.startswith("_static/")} == {*PAGES, "index", "search"}
    assert not [
        path for path in SITE.rglob("*") if {"source", "_answers"} & set(path.relative_to(SITE).parts)
    ]


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_is_in_the_reference_with_an_example_and_a_chapter(name):
    entry = parsed("book/api").find(id=name).find_next_sibling("dd").text
    assert re.search(r"Taught in (chapter \d|interlude [A-Z])", entry)
    assert doctest.DocTestParser().get_examples(PUBLIC[name].__doc__ or "")
    assert ">>>" in parsed("book/api").find(id=name).find_next_sibling("dd").text


def test_the_reference_shows_how_to_predict_and_none_of_the_metadata_routing():
    page = parsed("book/api")
    for classifier in ("KDEClassifier", "KernelBayesClassifier", "MixedNB"):
        for method in ("fit", "predict", "predict_proba"):
            assert page.find(id=f"learnq.{classifier}.{method}")
    assert not re.search(r"set_\w+_request|metadata_routing", page.text)
    assert "bandwidth_" in page.find(id="learnq.KDE").find_next_sibling("dd").text
