"""A Sphinx extension: search for a chapter, exercise or equation by number, and name what is found."""

import html
import json
import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

_NUMBERED = re.compile(r"(?P<chapter>\d+)\. |(?P<interlude>Interlude \w)\. ")


def index_numbers(app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx's own search drops the digits of a query."""
    entries = []
    for section in doctree.findall(nodes.section):
        names, heading = [], section[0].astext()
        if exercise := re.match(r"Exercise (\w+\.\d+)", heading):
            names += [exercise[0], exercise[1]]
        if step := re.match(r"Project step \w+", heading):
            names += [step[0]]
        if section.parent is doctree and (page := _NUMBERED.match(heading)):
            names += [page["interlude"] or f"chapter {page['chapter']}"]
        for node in section:
            if isinstance(node, nodes.math_block):
                numbers = re.findall(r"\\tag\{(.+?)\}", node.astext())
                names += [f"equation {number}" for number in numbers]
        anchor = section["ids"][0]
        entries += [("single", name, anchor, "main", None) for name in names]
    doctree += addnodes.index(entries=entries)


def _place_names(doctree: nodes.document) -> dict[str, str]:
    """The heading or the term at each anchor, as HTML, which is how the search shows a title."""
    headings = [
        (section["ids"], section[0])
        for section in doctree.findall(nodes.section)
        if section.parent is not doctree
    ]
    terms = [(term["ids"], term) for term in doctree.findall(nodes.term)]
    return {
        anchor: html.escape(without_latex(name.astext()))
        for anchors, name in headings + terms
        for anchor in anchors
    }


def without_latex(name: str) -> str:
    return re.sub(r"[\\{}]", "", name).replace("^2", "²").replace("_0", "₀")


def add_script(app: Sphinx, pagename: str, *_: Any) -> None:
    if pagename == "search":
        names = {
            page: _place_names(app.env.get_doctree(page))
            for page in sorted(app.env.found_docs)
        }
        app.add_js_file(None, body=f"const PLACE_NAMES = {json.dumps(names)};")
        app.add_js_file("search.js", priority=800)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", index_numbers)
    app.connect("html-page-context", add_script)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
