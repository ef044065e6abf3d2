"""The built site: `make browser-test` builds it, and its PDF, before these tests run."""

from pathlib import Path

import yaml
from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
_TOC = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
SETTINGS = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))["sphinx"]["config"]
PAGES = [_TOC["root"], *(chapter["file"] for part in _TOC["parts"] for chapter in part["chapters"])]
PRINTED = [name for name in PAGES if name != "book/progress"]
CHAPTERS = [name for name in PAGES if Path(name).name[0].isdigit()]


def soup(name):
    return BeautifulSoup((SITE / f"{name}.html").read_text("utf-8"), "html.parser")
