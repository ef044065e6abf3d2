"""A Sphinx extension: what each exercise's check becomes on a page, where no Python runs.

A key that is a plain value gets an answer box. The box holds the key's verdicts, and `_static/answers.js`
finds the first that fits what was typed. An exercise that needs Python says so.
"""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from jinja2 import Template
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

from learnq.book import _typed
from learnq.book._check import key_of
from learnq.book._compare import flattened
from learnq.book._keys import Menu, Value
from learnq.book._precision import Near

_CHECK = re.compile(r'^check\(\s*"(\w+\.\d+)"', re.MULTILINE)
_NEEDS_NO_PYTHON = re.compile(r"\((by hand|judgement)")
_BOX = Path(__file__).parents[1] / "_templates" / "answer_box.html.jinja"


def checked_by(root: nodes.Element) -> Iterator[tuple[nodes.container, str]]:
    """Each check cell, with the number of the exercise that it checks."""
    for cell in _tagged(root, "check"):
        if call := _CHECK.search(cell.next_node(nodes.literal_block).astext()):
            yield cell, call[1]


def rewrite_checks(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for cell in _tagged(doctree, "project"):
        _drop_outputs(cell)
        note = _kit_note(app, docname, "to write it and to check it.", "step")
        cell.parent.replace(cell, [cell, note])
    for cell, number in checked_by(doctree):
        section = cell.parent
        key = key_of(number)
        _drop_outputs(cell)
        if not isinstance(key, Value):
            note = _kit_note(app, docname, "to work it and to check it.")
            section.replace(cell, [cell, note])
            continue
        form = nodes.raw("", box(number, key), format="html")
        if _NEEDS_NO_PYTHON.search(section.next_node(nodes.title).astext()):
            section.replace(cell, form)
            for starter in _tagged(section, "starter"):
                starter.parent.remove(starter)
        else:
            note = _kit_note(app, docname, "to work it.")
            section.replace(cell, [cell, note, form])


def _drop_outputs(cell: nodes.container) -> None:
    """All that a stored check says is "not attempted"."""
    for output in _with_class(cell, "cell_output"):
        output.parent.remove(output)


def _with_class(root: nodes.Element, name: str) -> list[nodes.container]:
    return [n for n in root.findall(nodes.container) if name in n["classes"]]


def _tagged(root: nodes.Element, tag: str) -> list[nodes.container]:
    return _with_class(root, f"tag_{tag}")


def _kit_note(
    app: Sphinx, docname: str, purpose: str, task: str = "exercise"
) -> nodes.paragraph:
    words = nodes.Text("the student kit")
    note = nodes.paragraph(classes=["needs-kit"])
    note += nodes.Text(f"This {task} needs Python. Open the chapter in ")
    note += make_refnode(app.builder, docname, "book/run", "", words)
    note += nodes.Text(f" {purpose}")
    return note


def box(number: str, key: Value) -> str:
    """A form with a field for each part of the answer."""
    right = flattened(key.right)
    labels = key.labels() or [""]
    if len(labels) != len(right):
        raise ValueError(
            f"The key of exercise {number} has {len(right)} parts. "
            "Give each a label or a Menu, in `parts`."
        )
    parts = zip(labels, key.parts or labels, right, strict=True)
    fields = [_field(*part) for part in parts]
    judging = {
        "accepted": [part_tests(value) for value in key.accepted()],
        "hinted": [(part_tests(value), hint) for value, hint in key.hinted()],
        "hint": key.hint,
        "rules": reading_rules(),
    }
    template = Template(_BOX.read_text("utf-8"), autoescape=True)
    return template.render(
        number=number, fields=fields, key=json.dumps(judging)
    )


def _field(label: str, part: str | Menu, right: Any) -> dict[str, Any]:
    if isinstance(part, Menu):
        kind = "ticks" if isinstance(right, set | frozenset) else "menu"
        return {"kind": kind, "label": label, "choices": part.choices}
    if isinstance(right, bool):
        return {"kind": "menu", "label": label, "choices": ["Yes", "No"]}
    kind = "word" if isinstance(right, str) else "number"
    return {"kind": kind, "label": label}


def part_tests(value: Any) -> list[dict[str, Any]]:
    return [_test(item) for item in flattened(value)]


def _test(item: Near | str | bool | set[str]) -> dict[str, Any]:
    """The words to be given, or the (centre, margin) pairs that a number may fall in."""
    if isinstance(item, set | frozenset):
        return {"words": [_typed.word(name) for name in sorted(item)]}
    if isinstance(item, str | bool):
        return {"words": [_typed.word(item)]}
    ranges = item.ranges
    centre = ranges[0][0]
    if not math.isfinite(centre):  # JSON has no such number, so it is spelt
        return {"ranges": [(json.dumps(centre), 0)]}
    return {"ranges": ranges}


def reading_rules() -> dict[str, Any]:
    """The patterns by which `check` reads text. JavaScript calls a group $1, where Python has \\1."""

    def translated(rewrites: _typed.Rewrites) -> _typed.Rewrites:
        return [(old, new.replace("\\", "$")) for old, new in rewrites]

    return {
        "wordRewrites": translated(_typed.WORD_REWRITES),
        "numberRewrites": translated(_typed.NUMBER_REWRITES),
        "number": _typed.NUMBER,
        "joined": _typed.JOINED,
    }


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", rewrite_checks, priority=600)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
