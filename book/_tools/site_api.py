"""A Sphinx extension: what the API page shows, and the links between it and the chapters."""

import inspect
import re
from collections.abc import Iterable
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

_API = "book/api"

# The chapter or interlude that teaches each public name.
# A function of `textbook` goes by its equation's number.
_TEACHES = {
    1: "bayes_table count_table datasets.load_loans plots.class_colours "
    "book.check book.load_table book.show_source book.slider book.use_style "
    "book.project.start book.project.check book.project.solution",
    2: "plots.roc",
    4: "MixedNB datasets.load_ages plots.class_densities",
    5: "datasets.make_xor plots.calibration book.check_problem_set",
    6: "KDE datasets.make_churn",
    7: "KDEClassifier datasets.churn_posterior",
    8: "learning_quotient LearningQuotient datasets.churn_quotient",
    "B": "permutation_test PermutationTest",
    9: "LearnqWarning book.progress book.project.load book.project.compare",
    10: "check_overtraining OvertrainingCheck",
    11: "feature_importance compare_subsets select_features q_classif plots.importance",
    12: "assess Assessment read_table datasets.make_subscribers",
    13: "KernelBayesClassifier",
}


def chapter_of(name: str, docstring: str) -> str | None:
    """The chapter number, or interlude letter, that teaches a name such as "learnq.plots.roc"."""
    for number, names in _TEACHES.items():
        if name.removeprefix("learnq.") in names.split():
            return str(number)
    equation = re.match(r"Equation (\d+|[A-Z])\.", docstring)
    return equation[1] if equation else None


def link_to(number: str, pages: Iterable[str]) -> str:
    """The name of a chapter or interlude, linked to its page: 07-... for "7", and 07a-... for "A"."""
    if number.isdigit():
        words, prefix = f"chapter {number}", number.zfill(2)
    else:
        words, prefix = f"interlude {number}", rf"\d\d{number.lower()}"
    for page in pages:
        if re.match(f"book/{prefix}-", page):
            return f":doc:`{words} </{page}>`"
    return words


def name_the_chapter(
    app: Sphinx,
    what: str,
    name: str,
    member: Any,
    options: Any,
    lines: list[str],
) -> None:
    if number := chapter_of(name, "\n".join(lines)):
        words = link_to(number, app.env.found_docs)
        after_summary = [*lines, ""].index("")
        lines[after_summary:after_summary] = ["", f"Taught in {words}."]


def skip_member(
    app: Sphinx, what: str, name: str, member: Any, skip: bool, options: Any
) -> bool | None:
    """Of a class, show the methods and properties written in learnq. Its docstring lists the fields."""
    if what == "module":
        return None
    function = (
        getattr(member, "fget", None)
        or getattr(member, "func", None)
        or member
    )
    ours = inspect.isroutine(function) and str(
        getattr(function, "__module__", "")
    ).startswith("learnq")
    return name.startswith("_") or not ours


def link_names(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Link a page's first mention of each public name to its entry."""
    if docname == _API:
        return
    entries = dict(app.env.domaindata["py"]["objects"])
    for code in list(doctree.findall(nodes.literal)):
        written = re.sub(r"^learnq\.|\(.*\)$", "", code.astext())
        # Names in `textbook` and `plots` need their prefix: a bare `auc` or `importance` is a variable.
        homes = ("learnq", "learnq.datasets", "learnq.book")
        known = [n for h in homes if (n := f"{h}.{written}") in entries]
        if known and not _in_heading_or_link(code):
            entry = entries.pop(known[0])
            if entry.objtype != "module" or "." in code.astext():
                link = make_refnode(
                    app.builder, docname, _API, entry.node_id, code.deepcopy()
                )
                code.parent.replace(code, link)


def _in_heading_or_link(node: nodes.Node) -> bool:
    while node := node.parent:
        if isinstance(node, nodes.title | nodes.reference):
            return True
    return False


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("autodoc-skip-member", skip_member)
    app.connect("autodoc-process-docstring", name_the_chapter)
    app.connect("doctree-resolved", link_names)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
