"""Which parts of a chapter become slides. What does not fit is split, or left to the notes."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from book._tools.slides_equations import portable
from book._tools.slides_template import BODY, CAPTION, SENTENCE, TITLE
from book._tools.slides_text import (
    SPACE,
    Node,
    Paragraph,
    displayed,
    ending,
    node,
    pages,
    paragraphs,
    plain,
    split,
    words,
)

_TAG = re.compile(r"\\tag\{(.+?)\}")
_EXERCISE = re.compile(r"Exercise \w+\.\d|Project step \w")
_LONGEST_TITLE = int(1.5 * TITLE.letters)  # two lines, with a suffix
_LONGEST_LABEL = int(1.8 * TITLE.letters)  # two lines


@dataclass
class Slide:
    title: list[Node]
    content: list[Node]
    notes: list[Paragraph] = field(default_factory=list)

    def blocks(self) -> list[Node]:
        heading = node("Header", [2, ["", [], []], self.title])
        notes = _div("notes", [part.block() for part in self.notes])
        return [heading, *self.content, *([notes] if self.notes else [])]


def outline(blocks: list[Node]) -> Iterator[Slide]:
    for level, heading, section in _sections(blocks):
        if level == 1:
            yield from _opening(section)
        elif heading == "Quick questions":
            yield from _quick_questions(section)
        else:
            yield from _teaching(shorten(heading), section)


def shorten(title: str) -> str:
    return textwrap.shorten(title, _LONGEST_TITLE, placeholder="…")


def _div(name: str, blocks: list[Node]) -> Node:
    return node("Div", [["", [name], []], blocks])


def _is(block: Node, name: str) -> bool:
    return block["t"] == "Div" and name in block["c"][0][1]


def _sections(blocks: list[Node]) -> list[tuple[int, str, list[Node]]]:
    """Each heading's level, words and blocks. An exercise, down to its solution, is left out."""
    sections: list[tuple[int, str, list[Node]]] = []
    in_exercise = False
    for block in blocks:
        if block["t"] == "Header":
            level, _, heading = block["c"]
            in_exercise = bool(_EXERCISE.match(plain(heading)))
            if not in_exercise:
                sections.append((level, plain(heading), []))
        elif in_exercise:
            in_exercise = not _is(block, "details")
        elif sections:
            sections[-1][2].append(block)
    return sections


def _text_slides(
    title: str | list[Node], text: list[Paragraph]
) -> Iterator[Slide]:
    heading = words(title) if isinstance(title, str) else title
    for number, page in enumerate(pages(text, BODY)):
        suffix = [SPACE, *words("(continued)")] if number else []
        yield Slide(heading + suffix, [part.block() for part in page])


def _opening(section: list[Node]) -> Iterator[Slide]:
    """The paragraph with the chapter's question, which is in italics, and the list of aims."""
    prose = [block for block in section if block["t"] == "Para"]
    asking = [
        block
        for block in prose
        if any(n["t"] == "Emph" and "?" in plain(n) for n in block["c"])
    ]
    yield from _text_slides("The question", paragraphs((asking or prose)[:1]))
    for before, block in zip(section, section[1:], strict=False):
        if block["t"] == "BulletList" and plain(before).startswith("By the"):
            yield from _text_slides(
                shorten(plain(before)), paragraphs([block])
            )
    yield from _teaching("The question", section)


def _quick_questions(section: list[Node]) -> Iterator[Slide]:
    question: list[Node] = []
    number = 0
    for block in section:
        if not _is(block, "details"):
            question.append(block)
            continue
        number += 1
        first, *rest = paragraphs(question)
        if plain(first.inlines[0]) == f"{number}.":  # the title gives it
            first = Paragraph(first.inlines[2:])
        yield from _text_slides(f"Quick question {number}", [first, *rest])
        yield from _text_slides(f"Answer {number}", paragraphs([block]))
        question = []


def _teaching(heading: str, section: list[Node]) -> Iterator[Slide]:
    for place, block in enumerate(section):
        before = _prose(section[:place])[-1:]
        after = _prose(section[place + 1 :])[:1]
        if _is(block, "figure"):
            yield _figure(heading, block, before + after)
        elif _is(block, "alert"):
            for slide in _call_out(heading, block):
                yield replace(slide, notes=after)
        for text in paragraphs([block]):
            for tex in filter(_TAG.search, map(displayed, text.inlines)):
                yield _equation(heading, tex, before, after)


def _prose(blocks: list[Node]) -> list[Paragraph]:
    """The paragraphs of sentences, as opposed to lists, tables and formulas."""
    text = paragraphs([block for block in blocks if block["t"] == "Para"])
    return [part for part in text if not any(map(displayed, part.inlines))]


def _figure(heading: str, block: Node, notes: list[Paragraph]) -> Slide:
    *caption_blocks, picture = block["c"][1]
    caption = paragraphs(caption_blocks)
    shown = [split(part, CAPTION)[0].block() for part in caption[:1]]
    return Slide(words(heading), [*shown, picture], caption + notes)


def _call_out(heading: str, block: Node) -> Iterator[Slide]:
    """A common mistake or a key idea. The bold words that open it are its title, if they fit."""
    title, blocks = words(heading), block["c"][1]
    if blocks and blocks[0]["t"] == "Para":
        label, *rest = blocks[0]["c"]
        if label["t"] == "Strong" and len(plain(label)) <= _LONGEST_LABEL:
            title = _without_full_stop(label["c"])
            blocks = [node("Para", rest[1:]), *blocks[1:]]
        elif label["t"] == "Strong":
            title = words(shorten(plain(label).partition(":")[0]))
    yield from _text_slides(title, paragraphs(blocks))


def _without_full_stop(inlines: list[Node]) -> list[Node]:
    *earlier, last = inlines
    if last["t"] == "Str":
        last = node("Str", last["c"].removesuffix("."))
    return [*earlier, last]


def _equation(
    heading: str, tex: str, before: list[Paragraph], after: list[Paragraph]
) -> Slide:
    """The words that lead up to an equation, above the equation in a box of its own."""
    title = f"{heading} (equation {_TAG.findall(tex)[0]})"
    lead = [ending(part, SENTENCE).block() for part in before]
    formula = node("Math", [{"t": "DisplayMath"}, portable(_TAG.sub("", tex))])
    shown = Paragraph([formula]).block()
    columns = [_div("column", lead), _div("column", [shown])]
    content = _div("columns", columns) if lead else shown
    return Slide(words(title), [content], before + after)
