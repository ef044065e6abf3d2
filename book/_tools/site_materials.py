"""The PDF and the decks, as part of the site.

As a Sphinx extension it links to them, if MATERIALS=1 promises that they will be there. The PDF is printed
from the built pages, so `python -m book._tools.site_materials` copies them in afterwards.
"""

import os
import re
import shutil
import zipfile
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

_FOLDER, _PDF, _DECKS = "materials", "learnq.pdf", "learnq-slides.zip"
_CHAPTER = re.compile(r"book/(\d\d.*)")
# A page asks for the links with this, which shows nothing in JupyterLab or on GitHub.
_PLACE = re.compile(r'<div class="materials( each-deck)?"></div>')


def add_links(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if os.environ.get("MATERIALS") != "1":
        return
    if chapter := _CHAPTER.fullmatch(docname):
        deck = {"This chapter’s slides": f"{chapter[1]}.pptx"}
        links = _links(docname, deck | {"The book as a PDF": _PDF})
        doctree.next_node(nodes.section).insert(1, links)
    for place in list(doctree.findall(nodes.raw)):
        if asked := _PLACE.fullmatch(place.astext().strip()):
            whole = {"The book as a PDF": _PDF, "All the slides": _DECKS}
            links = _links(docname, _each_deck(app) if asked[1] else whole)
            links["classes"] += ["each-deck"] if asked[1] else []
            place.replace_self(links)


def _each_deck(app: Sphinx) -> dict[str, str]:
    return {
        app.env.titles[page].astext(): f"{chapter[1]}.pptx"
        for page in sorted(app.env.found_docs)
        if (chapter := _CHAPTER.fullmatch(page))
    }


def _links(docname: str, files: dict[str, str]) -> nodes.bullet_list:
    folder = "../" * docname.count("/") + _FOLDER
    links = nodes.bullet_list(classes=["materials"])
    for words, name in files.items():
        link = nodes.reference("", words, refuri=f"{folder}/{name}")
        links += nodes.list_item("", nodes.paragraph("", "", link))
    return links


def copy_in(build: Path, chapters: list[Path]) -> None:
    folder = build / "html" / _FOLDER
    folder.mkdir(exist_ok=True)
    shutil.copy(build / _PDF, folder)
    with zipfile.ZipFile(folder / _DECKS, "w") as decks:
        for chapter in chapters:
            deck = build / "slides" / f"{chapter.stem}.pptx"
            shutil.copy(deck, folder)
            decks.write(deck, deck.name)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", add_links)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


if __name__ == "__main__":
    from book._tools.start_page import BOOK, chapters_in

    copy_in(BOOK.parent / "_build", chapters_in(BOOK))
