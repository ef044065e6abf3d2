"""A Sphinx extension: link a term's first use in a chapter to the glossary.

It also sets the glossary's entries as a definition list, and tells the search where each term is defined
and where it is taught.
"""

import functools
import itertools
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

_GLOSSARY = "book/glossary"
_PAGES_OF_ENTRIES = {_GLOSSARY, "book/mistakes", "book/references"}

# A term of one word may have an everyday sense too (score, round, sound), so it is linked only where the
# chapter that teaches it sets it in bold. These have no other sense in the book.
_ONE_SENSE = set(
    """accuracy auc autocorrelation bandwidth binning boosting bootstrap
    calibrated classifier confounder cross-entropy cross-validation entropy
    histogram hyperparameter kde kernel likelihood log-likelihood mae nat odds
    one-hot overconfident overfitting oversampling overtrained overtraining
    p-value posterior recalibration regularisation resubstitution rmse softmax
    spline splitter stratified t-test underfit xor
    """.split()  # noqa: SIM905
)
_EVERYDAY_PHRASES = {"quotient alone"}
# In these phrases even such a word means something else.
_OTHER_SENSES = [
    "maximum likelihood",
    "log likelihood",
    "fresh kernel",
    "new kernel",
    "restart the kernel",
]
_NOT_PROSE = (
    nodes.title,
    nodes.reference,
    nodes.literal,
    nodes.math,
    nodes.FixedTextElement,
    nodes.thead,
)


@dataclass(frozen=True)
class Term:
    anchor: str
    names: tuple[str, ...]  # "exclusive or (XOR)" has two
    other_names: tuple[
        str, ...
    ]  # for the search: "Also called ...", and symbols
    chapter: str  # the file name of the chapter that teaches it


def make_definition_lists(app: Sphinx, doctree: nodes.document) -> None:
    """Set each paragraph of the form `**term**: meaning` as an entry in a definition list.

    JupyterLab has no definition lists, and would run the term and its meaning together.
    """
    if app.env.docname not in _PAGES_OF_ENTRIES:
        return
    for paragraph in list(doctree.findall(nodes.paragraph)):
        if item := _as_entry(paragraph):
            before = paragraph.previous_sibling()
            if isinstance(before, nodes.definition_list):
                before += item
                paragraph.parent.remove(paragraph)
            else:
                paragraph.replace_self(nodes.definition_list("", item))


def _as_entry(paragraph: nodes.paragraph) -> nodes.definition_list_item | None:
    pieces = [node for node in paragraph if node.astext()]
    match pieces:
        case [nodes.strong() as bold, nodes.Text() as text, *rest] if (
            text.startswith(":")
        ):
            opening = nodes.Text(text[1:].lstrip())
            meaning = nodes.paragraph("", "", opening, *rest)
            return nodes.definition_list_item(
                "",
                nodes.term("", "", *bold.children),
                nodes.definition("", meaning),
            )
    return None


def anchor_terms(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname == _GLOSSARY:
        for term in doctree.findall(nodes.term):
            term["ids"].append(nodes.make_id(f"term {term.astext()}"))


def read_terms(env: BuildEnvironment) -> Iterator[Term]:
    glossary = env.get_doctree(_GLOSSARY)
    for item in glossary.findall(nodes.definition_list_item):
        term = item.next_node(nodes.term)
        name, _, aside = _plain(term.astext()).partition(" (")
        short = aside.rstrip(")")
        is_short_form = (
            short.isalpha() and f"({short.upper()})" in item.astext()
        )
        also = re.search(r"also called ([^.]+)", _plain(item.astext()))
        others = re.split(", | or ", also[1]) if also else []
        symbols = [_plain(one.astext()) for one in term.findall(nodes.math)]
        links = item.findall(addnodes.pending_xref)
        pages = [PurePosixPath(link["reftarget"]).stem for link in links]
        yield Term(
            term["ids"][-1],
            (name, short) if is_short_form else (name,),
            (*(other.removeprefix("the ") for other in others), *symbols),
            next((page for page in pages if page[:2].isdigit()), ""),
        )


def link_terms(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    page = PurePosixPath(docname).name
    if docname == _GLOSSARY:
        for term in read_terms(app.env):
            doctree += _search_entry(term, term.anchor)
        _point_at_sections(app.env, doctree)
    elif page[:2].isdigit():
        _join_lines(doctree)
        terms = list(read_terms(app.env))
        for term in terms:
            if term.chapter == page:
                doctree += _search_entry(term, _section(doctree, term))
        _link_first_uses(app, doctree, docname, terms)


def _point_at_sections(
    env: BuildEnvironment, glossary: nodes.document
) -> None:
    """An entry's link to a chapter leads to the section that teaches the term."""
    read = functools.cache(env.get_doctree)
    items = glossary.findall(nodes.definition_list_item)
    for item, term in zip(items, read_terms(env), strict=True):
        for link in item.findall(nodes.reference):
            page = re.fullmatch(r"(\d\d[\w-]+)\.html", link.get("refuri", ""))
            if page and (anchor := _section(read(f"book/{page[1]}"), term)):
                link["refuri"] += f"#{anchor}"


def _join_lines(doctree: nodes.document) -> None:
    """Each line of a paragraph is a node of its own, and a term may span two."""
    for text in list(doctree.findall(nodes.Text)):
        siblings = text.parent.children
        at = next(i for i, node in enumerate(siblings) if node is text)
        if at and isinstance(before := siblings[at - 1], nodes.Text):
            text.parent[at - 1 : at + 1] = [nodes.Text(before + text)]


def _link_first_uses(
    app: Sphinx, doctree: nodes.document, docname: str, terms: list[Term]
) -> None:
    page, linked = PurePosixPath(docname).name, set()
    senses: dict[str, list[Term]] = {name: [] for name in _OTHER_SENSES}
    for term in terms:
        for name in term.names:
            senses.setdefault(name, []).append(term)
    pattern = _pattern(senses)
    # After "leave-one-out likelihood", "the likelihood" may be short for that.
    shortened: set[str] = set()
    for text in [t for t in doctree.findall(nodes.Text) if _is_prose(t)]:
        words, end = str(text), 0
        pieces: list[nodes.Node] = []
        for found in pattern.finditer(words):
            if words[: found.start()].endswith("“"):  # a name being quoted
                continue
            name = _singular(found[0], senses)
            bold = isinstance(text.parent, nodes.strong) and found[0] == words
            is_whole = name not in shortened
            shortened.update(name.split()[1:][-1:])
            meant = [
                term
                for term in senses[name]
                if (is_whole and _has_one_sense(name, term, page))
                or (bold and term.chapter == page)
            ]
            if meant and (term := meant[0]) not in linked:
                linked.add(term)
                link = make_refnode(
                    app.builder,
                    docname,
                    _GLOSSARY,
                    term.anchor,
                    nodes.Text(found[0]),
                )
                link["classes"].append("glossary-term")
                pieces += [nodes.Text(words[end : found.start()]), link]
                end = found.end()
        if pieces:
            text.parent.replace(text, [*pieces, nodes.Text(words[end:])])


def _pattern(names: Collection[str]) -> re.Pattern[str]:
    """Any of the names, or its plural, as a whole word or phrase."""
    # Longest first, so that "likelihood ratio" is not taken for "likelihood".
    spelt = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    spelt = spelt.replace(r"\ ", r"\s+").replace("'", "['’]")
    return re.compile(
        rf"(?<![\w-])(?:{spelt})(?:e?s)?(?![\w-])", re.IGNORECASE
    )


def _singular(words: str, names: Collection[str]) -> str:
    words = _plain(words)
    return next(one for one in (words, words[:-1], words[:-2]) if one in names)


def _plain(words: str) -> str:
    return " ".join(words.lower().replace("’", "'").split())


def _has_one_sense(name: str, term: Term, page: str) -> bool:
    """A phrase is only its own words until a chapter defines it, as "wide kernels" are just wide."""
    is_phrase = " " in name and name not in _EVERYDAY_PHRASES
    return name in _ONE_SENSE or (is_phrase and term.chapter <= page)


def _ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    while node := node.parent:
        yield node


def _is_prose(text: nodes.Text) -> bool:
    """Not in a heading, link, formula or code, nor in the titles under "Further reading"."""
    return not any(
        isinstance(node, _NOT_PROSE) or "further-reading" in node["ids"]
        for node in _ancestors(text)
    )


def _section(doctree: nodes.document, term: Term) -> str:
    """The anchor of the section that sets the term in bold, or else of the first to mention it."""
    pattern = _pattern(term.names)
    bold = list(doctree.findall(nodes.strong))
    places = itertools.chain(
        (words for words in bold if pattern.fullmatch(words.astext())),
        (words for words in bold if pattern.search(words.astext())),
        (
            words
            for words in doctree.findall(_is_below_the_opening)
            if pattern.search(words.astext())
        ),
    )
    return next((_section_around(words)["ids"][0] for words in places), "")


def _section_around(node: nodes.Node) -> nodes.section:
    return next(n for n in _ancestors(node) if isinstance(n, nodes.section))


def _is_below_the_opening(node: nodes.Node) -> bool:
    """A chapter's opening names its terms before it teaches them."""
    is_text = isinstance(node, nodes.title | nodes.paragraph)
    return is_text and isinstance(_section_around(node).parent, nodes.section)


def _search_entry(term: Term, anchor: str) -> addnodes.index:
    # A symbol is typed without its markup: R2 for R^2.
    names = [
        re.sub(r"[\\^_{}]", "", name) for name in term.names + term.other_names
    ]
    return addnodes.index(
        entries=[("single", name, anchor, "main", None) for name in names]
    )


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", make_definition_lists, priority=400)
    app.connect("doctree-read", anchor_terms)
    app.connect("doctree-resolved", link_terms)
    # Write every page again, without running it, in case the glossary or the API has changed.
    app.connect("env-updated", lambda app, env: sorted(env.found_docs))
    return {"parallel_read_safe": True, "parallel_write_safe": True}
