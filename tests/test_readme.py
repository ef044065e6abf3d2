"""The README shows what the program really does, and the changelog is for this version."""

import re
import tomllib
from pathlib import Path

import pytest

from learnq._cli import main

ROOT = Path(__file__).parents[1]
README, CHANGELOG = ((ROOT / name).read_text("utf-8") for name in ("README.md", "CHANGELOG.md"))
NUMBER = r"-?\d+\.\d+|\d+"


def test_the_example_s_output_is_real(capsys):
    command, shown = re.search(r"\$ learnq (.*?)\n(.*?)\.\.\.\n```", README, re.DOTALL).groups()
    assert main(command.split()) == 0
    printed = "\n".join(capsys.readouterr().out.splitlines()[: shown.count("\n")])
    assert re.findall("[A-Za-z]+", shown) == re.findall("[A-Za-z]+", printed)
    # Last digits vary between processors, and a few cases may then cross the threshold.
    ours, real = ([float(number) for number in re.findall(NUMBER, text)] for text in (shown, printed))
    assert ours == pytest.approx(real, rel=0.05, abs=0.005)


def test_the_python_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], {})
    assert "Moderate signal" in capsys.readouterr().out


@pytest.mark.parametrize("page", [README, CHANGELOG], ids=["README", "CHANGELOG"])
def test_links_lead_to_files(page):
    links = re.findall(r"\]\(([^)]+)\)", page)
    assert links and all((ROOT / link).exists() for link in links)


@pytest.mark.parametrize("page", [README, CHANGELOG], ids=["README", "CHANGELOG"])
def test_every_flag_exists(page, capsys):
    with pytest.raises(SystemExit):
        main(["report", "--help"])
    flags = re.compile(r"--[a-z][a-z-]+")
    assert set() < set(flags.findall(page)) <= set(flags.findall(capsys.readouterr().out))


def test_the_changelog_leads_to_this_major_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.search(r"^## From \S+ to (\d+)", CHANGELOG, re.MULTILINE)[1] == version.partition(".")[0]
