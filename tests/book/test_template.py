"""Chapter 12's template runs by itself on a reader's own file, and gives the study's decision."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest

from tests.book.chapters import BOOK, tagged

MONEY = {"POSITIVE": "yes", "COSTS": (2, 5)}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the cell with no other names defined, and return its study and the decision that it prints."""
    monkeypatch.chdir(tmp_path)

    def run_alone(table=None, **settings):
        if table is not None:
            table.to_csv("my orders.csv", index=False)
            settings = {"FILE": "my orders.csv", "LABEL": "returned", **settings}
        [cell] = tagged(BOOK / "12-your-own-table.ipynb", "template")
        source, names = cell.source, {}
        for name, value in settings.items():
            source, n_changed = re.subn(rf"^{name} = .*", f"{name} = {value!r}", source, flags=re.MULTILINE)
            assert n_changed == 1
        with warnings.catch_warnings(action="error"):  # the report alone gives the warnings
            exec(source, names)
        decisions = re.findall(r"^Decision: (.+)", capsys.readouterr().out, re.MULTILINE)
        assert set(decisions) == {names["mine"].decision}
        return names["mine"], decisions[-1]

    return run_alone


@pytest.fixture
def orders():
    rng = np.random.default_rng(0)
    price = rng.normal(50, 10, 400).round(2)
    returned = np.where(rng.normal(price, 8) > 55, "yes", "no")
    return pd.DataFrame({"price": price, "shop": rng.integers(1, 4, 400), "returned": returned})


def test_the_settings_that_the_chapter_suggests_reach_a_decision_and_write_nothing(run, tmp_path):
    assert run(POSITIVE="churned", COSTS=(15, 85))[1] == "build it"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("running_cost, decision", [(0, "build it"), (5, "do not build it")])
def test_the_cell_and_its_page_allow_for_the_running_cost(run, orders, tmp_path, running_cost, decision):
    assert run(orders, **MONEY, KNOWN=["price"], RUNNING_COST=running_cost)[1] == decision
    page = (tmp_path / "my orders.report.html").read_text("utf-8").lower()
    assert decision in page and ("do not build it" in page) == bool(running_cost)


def test_the_roles_of_the_columns_reach_the_study(run, orders):
    orders = orders.assign(note="none", buyer=np.arange(400) // 2)
    study, _ = run(orders, DROP=["note"], CODES=["shop"], GROUPS="buyer")
    assert study.columns["kind"].to_dict() == {"price": "number", "shop": "category"}


def test_doubtful_dates_and_numbers_can_be_settled(run, orders):
    days = [f"{day:02}/{month:02}/2024" for month in range(1, 11) for day in range(1, 11) for _ in range(4)]
    orders = orders.assign(day=days, price=[f"{price:.3f}" for price in orders["price"]])
    with pytest.raises(ValueError, match="dayfirst"):
        run(orders, TIME="day")
    study, _ = run(orders, TIME="day", DAYFIRST=True, DECIMAL=",")
    assert study.probabilities.index.min() > 100  # the first months only train
    assert re.search(r"\d\d,?\d\d\d to ", str(study.outcomes["price"]))


def test_an_amount_needs_only_a_file_and_a_label(run, orders):
    orders["returned"] = orders["price"] + np.random.default_rng(1).normal(0, 20, 400)
    study, decision = run(orders)
    assert (study.task, decision) == ("regression", "work out what it is worth")


def test_a_suspected_leak_holds_up_the_decision_until_it_is_answered(run, orders):
    orders["refund"] = orders["price"] * (orders["returned"] == "yes")
    assert run(orders, **MONEY)[1] == "check the table first"
    assert run(orders, **MONEY, KNOWN=["refund"])[1] == "build it"


def test_noise_is_not_worth_building_on(run, orders):
    orders["returned"] = np.random.default_rng(1).permutation(orders["returned"])
    assert run(orders, **MONEY)[1] == "do not build it"
