"""The site's own extensions, on a small book built with the real settings and a real kernel."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from bs4 import BeautifulSoup
from nbformat import v4, write

import learnq
import learnq.book
from book._tools.site_api import chapter_of, link_to
from learnq import datasets, plots, textbook
from tests.book.chapters import BOOK

TERMS = ["exclusive or (XOR)", "kernel", "likelihood", "likelihood ratio", "round", "score"]
GLOSSARY = "\n\n".join(
    [
        "# Glossary",
        "**Bold** words in a paragraph are no entry.",
        *(f"**{term}**: A meaning. [Chapter 1](01-one.ipynb)" for term in TERMS),
        "**wide kernel**:\nA *later* meaning. [Interlude A](01a-two.ipynb)",
    ]
)
PROSE = r"""# 1. The kernel and `assess`

A round number, $kernel$, "Kernels" and `kernel`. Likelihood
ratios and kernels give a **score**, and another kernel gives XOR.
Pass `auc` to `assess(X, y)`, as `assess` asks.
The maximum likelihood is the likelihood at its peak. Wide kernels blur.

\begin{equation*} a = b \tag{1.1} \end{equation*}
"""
STORED = v4.new_output("stream", text="A stored line")
DRAW = """import matplotlib.pyplot as plt, pandas as pd
print("A line")
plt.plot([0, 1])
plt.show()
pd.DataFrame({"a": [1]})"""


def exercise(number, kind):
    return [
        v4.new_markdown_cell(f"## Exercise {number}: A title ({kind})"),
        v4.new_code_cell("answer = None", metadata={"tags": ["starter"]}),
        v4.new_code_cell(f'check("{number}", answer)', metadata={"tags": ["check"]}),
    ]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    (root / "book").mkdir()
    config = yaml.safe_load((BOOK.parent / "_config.yml").read_text("utf-8"))
    config["sphinx"]["local_extensions"] = {"site_hooks": str(BOOK / "_tools")}
    settings = config["sphinx"]["config"]
    settings.update(templates_path=[], html_static_path=[], html_favicon=None, html_extra_path=[])
    settings["site_address"] = "https://example.org/book/"
    settings["repository_address"] = "https://github.com/example/book.git"
    (root / "_config.yml").write_text(yaml.safe_dump(config))
    pages = [{"file": f"book/{name}"} for name in ("01a-two", "glossary", "api", "run")]
    toc = {"format": "jb-book", "root": "book/01-one", "chapters": pages}
    (root / "_toc.yml").write_text(yaml.safe_dump(toc))
    (root / "book" / "run.md").write_text("# Run the book")
    (root / "book" / "glossary.md").write_text(GLOSSARY)
    (root / "book" / "api.md").write_text("# API\n```{eval-rst}\n.. py:function:: learnq.assess()\n```\n")
    figure = {"image": {"alt": "A rising line."}, "figure": {"caption": "It rises."}}
    cells = [
        v4.new_markdown_cell(PROSE),
        v4.new_code_cell(DRAW, metadata={"tags": ["hide-input"], "mystnb": figure}, outputs=[STORED]),
        v4.new_code_cell("from learnq.book import check"),
        *exercise("1.1", "by hand"),
        *exercise("2.3", "in code"),
        *exercise("1.3", "on data"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    write(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), root / "book" / "01-one.ipynb")
    later = [v4.new_markdown_cell("# Interlude A\n\nA wide kernel is a term here.")]
    write(v4.new_notebook(cells=later), root / "book" / "01a-two.ipynb")
    return root


def parsed(root, name):
    return BeautifulSoup(
        (root / "_build" / "html" / "book" / f"{name}.html").read_text("utf-8"), "html.parser"
    )


def build(root, execute):
    programs = Path(sys.executable).parent
    run = subprocess.run(
        [programs / "jupyter-book", "build", root, "--warningiserror"],
        env={
            **os.environ,
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "EXECUTE": execute,
            "MATERIALS": "",
        },
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout
    return parsed(root, "01-one"), run.stdout


@pytest.fixture(scope="module")
def stored(root):
    return build(root, execute="")


@pytest.fixture(scope="module")
def built(root, stored):
    """Built second, so that it also shows that a build from stored outputs is not taken for a run."""
    return build(root, execute="1")


def test_notebooks_are_run_only_when_that_is_asked_for(stored, built):
    assert "Executed notebook" not in stored[1]
    assert "A stored line" in stored[0].text
    assert "A stored line" not in built[0].text


def test_the_kernel_runs_with_no_warning_about_encryption(built):
    _, log = built
    assert "Executed notebook" in log
    assert "without encryption" not in log


def test_only_a_first_use_in_the_books_sense_is_linked(built):
    page, _ = built
    assert [(link.text, link["href"]) for link in page.select("article p:not(.needs-kit) a.reference")] == [
        ("Likelihood\nratios", "glossary.html#term-likelihood-ratio"),
        ("kernels", "glossary.html#term-kernel"),
        ("score", "glossary.html#term-score"),
        ("XOR", "glossary.html#term-exclusive-or-xor"),
        ("assess(X, y)", "api.html#learnq.assess"),
    ]
    assert not page.select("article h1 a.reference")


def test_a_phrase_is_linked_only_from_the_chapter_that_defines_it_onwards(root, built):
    assert not built[0].select("a[href$='#term-wide-kernel']")
    assert parsed(root, "01a-two").select("a[href$='#term-wide-kernel']")


def test_the_glossarys_paragraphs_become_one_definition_list(root, built):
    [entries] = parsed(root, "glossary").select("article dl")
    assert [term.text for term in entries.select("dt")] == [*TERMS, "wide kernel"]
    assert entries.select("dd")[-1].text.strip() == "A later meaning. Interlude A"


def test_every_entry_of_the_real_glossary_reads_well_in_jupyterlab():
    _, _, entries = (BOOK / "glossary.md").read_text("utf-8").partition("\n## ")
    paragraphs = [text for text in entries.split("\n\n")[1:] if not text.startswith("#")]
    assert [text for text in paragraphs if not re.match(r"\*\*[^*\n]+\*\*:\s", text)] == []


@pytest.mark.parametrize(
    "number, has_box, needs_kit", [("1.1", True, False), ("2.3", False, True), ("1.3", True, True)]
)
def test_an_exercise_has_a_box_or_says_that_it_needs_the_kit(built, number, has_box, needs_kit):
    page, _ = built
    [section] = page.select(f"section[id^='exercise-{number.replace('.', '-')}']")
    assert "not attempted" not in section.text
    assert bool(section.select(".answer-box")) == has_box
    assert bool(section.select(".needs-kit a[href='run.html']")) == needs_kit
    assert len(section.select(".cell")) == (2 if needs_kit else 0)


def test_a_plain_build_links_to_no_deck_and_no_pdf(built):
    assert not built[0].select("[href$='.pptx'], [href$='.pdf']")


def test_an_equations_number_is_text_beside_its_formula(built):
    [equation] = built[0].select(".numbered-equation")
    assert equation.p.text == "(1.1)"
    assert "tag" not in equation.select_one(".math").text


def test_a_caption_goes_under_the_figure_alone(built):
    page, _ = built
    [figure] = page.select("article figure")
    assert (figure.img["alt"], figure.select_one(".caption-text").text) == ("A rising line.", "It rises.")
    assert page.select("article table") and not figure.select("table, pre")


def test_the_two_addresses_switch_on_their_links(built):
    page, _ = built
    assert {link["href"] for link in page.select("[href^='https:']")} >= {
        "https://example.org/book/book/01-one.html",
        "https://github.com/example/book",
        "https://github.com/example/book/edit/main/book/01-one.ipynb",
        "https://colab.research.google.com/github/example/book/blob/main/book/01-one.ipynb",
        "https://mybinder.org/v2/gh/example/book/main?urlpath=lab/tree/book/01-one.ipynb",
    }


@pytest.mark.parametrize("module", [learnq, datasets, plots, textbook, learnq.book])
def test_every_public_name_has_a_chapter(module):
    written = [n for n, f in vars(module).items() if getattr(f, "__module__", "").startswith(module.__name__)]
    members = {name: getattr(module, name) for name in getattr(module, "__all__", written) if name[0] != "_"}
    assert members
    missing = [
        name
        for name, member in members.items()
        if not inspect.ismodule(member) and not chapter_of(f"{module.__name__}.{name}", member.__doc__)
    ]
    assert missing == [], "Give these a chapter in book/_tools/site_api.py."


@pytest.mark.parametrize(
    "equation, link",
    [
        ("7.3", ":doc:`chapter 7 </book/07-loss>`"),
        ("A.2", ":doc:`interlude A </book/07a-logistic>`"),
        ("B.1", ":doc:`interlude B </book/08b-sampling>`"),
        ("14.1", "chapter 14"),
    ],
)
def test_an_equation_links_to_its_chapter_or_interlude(equation, link):
    pages = ["book/07a-logistic", "book/08b-sampling", "book/07-loss", "book/api"]
    assert link_to(chapter_of("learnq.textbook.name", f"Equation {equation}: a rule."), pages) == link
