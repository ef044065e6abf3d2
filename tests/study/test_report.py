import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from learnq import assess
from learnq._study.report.sections import percent

NAMES = ["<b>bold</b>", "$x^2$", '"><script>1</script>', "年齢\x1b[31m"]


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 4)), columns=NAMES)
    table[NAMES[0]] = rng.choice(["<i>", r"$\broken{$"], 300)
    table["<u>y"] = np.where(table["$x^2$"] > rng.normal(size=300), "_<s>", "$a$")
    return assess(table, "<u>y", positive="_<s>", costs=(1, 2), by=NAMES[0])


@pytest.mark.parametrize("view", ["to_html", "_repr_html_"])
def test_users_text_stays_text_in_html(study, view):
    page = BeautifulSoup(getattr(study, view)(), "html.parser")
    assert not page.select("b, i, u, s, script")
    assert all(name in page.text for name in [*NAMES[:3], "<u>y", "_<s>", "<i>"])


def test_the_page_is_self_contained(study):
    html = study.to_html()
    assert all(address.startswith("data:") for address in re.findall(r'(?:src|href)="([^"]*)"', html))
    assert len(BeautifulSoup(html, "html.parser").select(".bar")) > 10


def test_the_page_and_the_summary_go_in_a_manager_s_order(study):
    titles = [title.text for title in BeautifulSoup(study.to_html(), "html.parser").select("[role=heading]")]
    assert titles == [line for line in str(study).splitlines() if line[:1].strip()]
    openings = ["Decision", "Moderate signal", "What would a model save", "Does it hold", "Which way"]
    assert all(map(str.startswith, titles, openings)) and titles[-2:] == ["The models", "The table"]


def test_the_summary_holds_no_terminal_codes(study):
    assert "\x1b" not in str(study) and r"\x1b[31m" in str(study)


def test_many_classes_and_long_names_keep_the_summary_narrow():
    rng = np.random.default_rng(0)
    number = np.arange(120) % 12
    stem = "How satisfied were you with the service that you received, question "
    table = pd.DataFrame({f"{stem}{k}": number + rng.normal(0, 2, 120) for k in (1, 2)})
    lines = str(assess(table, [f"Department of rather long names {k:02}" for k in number])).splitlines()
    assert max(map(len, lines)) <= 79
    assert all(any(f"question {k}  " in line for line in lines) for k in (1, 2))


def test_a_rare_class_s_share_is_not_rounded_away():
    assert [percent(share) for share in (0, 0.00044, 0.25)] == ["0.0%", "0.04%", "25.0%"]
