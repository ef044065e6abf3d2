"""Join the built web pages into one long page, ready to print."""

import posixpath
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import yaml
from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, FileSystemLoader

_TOOLS = Path(__file__).parent
_SCREEN_ONLY = (
    "script, style, .headerlink, .toctree-wrapper, .answer-box, .materials"
)
_NOT_PRINTED = "book/progress"  # it is empty until a browser fills it in


@dataclass
class Entry:
    """A part, a page or a section: a line of the contents, and a bookmark."""

    title: str
    anchor: str
    children: list["Entry"] = field(default_factory=list)
    body: str = ""  # only a page has one


def read_book(root: Path) -> list[Entry]:
    """The built pages in the order of `_toc.yml`, grouped into its parts."""
    toc = yaml.safe_load((root / "_toc.yml").read_text("utf-8"))
    for part in toc["parts"]:
        part["chapters"] = [
            c for c in part["chapters"] if c["file"] != _NOT_PRINTED
        ]
    names = [toc["root"]]
    names += [c["file"] for part in toc["parts"] for c in part["chapters"]]
    entries = [_read_page(root, toc["root"], names)]
    for part in toc["parts"]:
        pages = [_read_page(root, c["file"], names) for c in part["chapters"]]
        if "caption" in part:
            pages = [Entry(part["caption"], pages[0].anchor, pages)]
        entries += pages
    return entries


def render(root: Path, entries: list[Entry]) -> str:
    """The title page, the contents and every page, as one HTML document."""
    config = yaml.safe_load((root / "_config.yml").read_text("utf-8"))
    loader = FileSystemLoader(_TOOLS.parent / "_templates")
    templates = Environment(loader=loader, autoescape=True)
    return templates.get_template("pdf.html.jinja").render(
        title=config["title"],
        author=config["author"],
        style=(_TOOLS / "pdf.css").read_text("utf-8"),
        entries=entries,
        pages=[p for e in entries for p in ([e] if e.body else e.children)],
    )


def _anchor(name: str, fragment: str = "") -> str:
    """Every chapter has a #summary, so ids take their page's name too."""
    return name.replace("/", "-") + (f"--{fragment}" if fragment else "")


def _read_page(root: Path, name: str, names: list[str]) -> Entry:
    path = root / "_build" / "html" / f"{name}.html"
    if not path.exists():
        raise SystemExit(f"{path} is missing. Build it first: make book")
    soup = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    canonical = soup.select_one("link[rel=canonical]")
    address = str(canonical["href"]) if canonical else ""
    [article] = soup.select("article.bd-article")
    for tag in article.select(_SCREEN_ONLY):
        tag.extract()
    # Folded cells hold drawing code: keep the figure, and say where it is.
    for folded in article.select("details.hide"):
        note = soup.new_tag("p", attrs={"class": "folded"})
        note.string = "The code of this cell is in the chapter’s notebook."
        folded.replace_with(note)
    for details in article.select("details"):
        details["open"] = ""
    for tag in article.select("[id]"):
        tag["id"] = _anchor(name, str(tag["id"]))
    for link in article.select("a[href]"):
        _point_inside(link, name, names, address)
    for image in article.select("img:not([src^='data:'])"):
        image["src"] = "html/" + _from_site_root(name, str(image["src"]))

    sections = [
        Entry(_words(section.select("h2")[0]), str(section["id"]))
        for section in article.select("section[id]:has(> h2)")
    ]
    title = _words(article.select("h1")[0])
    return Entry(title, _anchor(name), sections, article.decode_contents())


def _point_inside(
    link: Tag, name: str, names: list[str], address: str
) -> None:
    """Make a link lead within the PDF, or to the web, or else plain text."""
    url = urlsplit(str(link["href"]))
    if url.scheme in ("http", "https", "mailto"):
        return
    target = _from_site_root(name, url.path) if url.path else name
    target = target.removesuffix(".html")
    if target in names:
        link["href"] = "#" + _anchor(target, unquote(url.fragment))
    elif address:  # a download, on the published site
        link["href"] = urljoin(address, url.geturl())
    else:
        link.unwrap()


def _from_site_root(name: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))


def _words(heading: Tag) -> str:
    """A heading as plain text, since a bookmark cannot hold maths."""
    text = heading.get_text()
    for mark in ("\\(", "\\)", "\\", "{", "}"):
        text = text.replace(mark, "")
    return " ".join(text.split())
