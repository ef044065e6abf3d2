"""A Sphinx extension: the list of the book's exercises, for `_static/progress.js`.

A browser keeps an answer under its chapter's file name and the id of the cell with the exercise's heading,
so the answer follows an exercise whose number changes.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from site_answers import checked_by, part_tests, reading_rules
from site_search import without_latex
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from learnq.book._check import key_of
from learnq.book._keys import Value

_LABEL = r"Exercise \w+\.\d+|Project step \w+"
_SCRIPT = "exercises.js"
# Version 1.2 of the site kept answers by number. This says which exercise each number was, and what was
# right. Browsers still hold such answers, so never edit it.
_NUMBERED = Path(__file__).with_name("numbered_answers.json")


def _cell_ids(path: Path) -> dict[str, str]:
    """From a heading's label, such as "Exercise 3.2", to the id of its cell."""
    return {
        label: cell.id
        for cell in nbformat.read(path, as_version=4).cells
        if cell.cell_type == "markdown"
        for label in re.findall(rf"^#+ ({_LABEL})", cell.source, re.MULTILINE)
    }


def _exercises(env: BuildEnvironment, page: str) -> Iterator[dict[str, Any]]:
    path = Path(env.doc2path(page))
    ids = _cell_ids(path)
    for section in env.get_doctree(page).findall(nodes.section):
        name = without_latex(section[0].astext())
        if label := re.match(_LABEL, name):
            yield {
                "id": f"{path.stem}/{ids[label[0]]}",
                "name": name,
                "anchor": section["ids"][0],
                "accepted": _accepted(section),
            }


def _accepted(section: nodes.section) -> list[Any] | None:
    """The right answers, if the exercise has a box. Any other is ticked by hand."""
    for _, number in checked_by(section):
        if isinstance(key := key_of(number), Value):
            return [part_tests(value) for value in key.accepted()]
    return None


def write_exercises(app: Sphinx, env: BuildEnvironment) -> None:
    """Before any page is written, since a page's link to a script holds the script's checksum."""
    chapters = [
        {
            "page": page,
            "title": without_latex(env.titles[page].astext()),
            "exercises": list(_exercises(env, page)),
        }
        for page in sorted(env.found_docs)
        if re.match(r"book/\d\d", page)
    ]
    numbered = {
        old["id"]: {"number": number, "name": old["name"]}
        for number, old in json.loads(_NUMBERED.read_bytes()).items()
    }
    book = {
        "chapters": chapters,
        "numbered": numbered,
        "rules": reading_rules(),
    }
    script = Path(app.outdir, "_static", _SCRIPT)
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(f"const BOOK = {json.dumps(book)};\n", "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_js_file(_SCRIPT)
    app.connect("env-updated", write_exercises)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
