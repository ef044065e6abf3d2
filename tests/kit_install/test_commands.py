"""The kit works by the very commands on the page Run the book, far from this checkout. Needs a network."""

import json
import os
import re
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from urllib.request import Request, urlopen

import nbformat
import pytest
from websocket import create_connection

from tests.book.chapters import BOOK
from tests.lab_server import new_user, serving

WINDOWS = os.name == "nt"
SCRIPTS = Path(".venv", "Scripts" if WINDOWS else "bin")
[BLOCK] = re.findall(
    rf"```{'bat' if WINDOWS else 'bash'}\n(.*?)```", (BOOK / "run.md").read_text("utf-8"), re.DOTALL
)
MAKE_ENVIRONMENT, START = BLOCK.splitlines()


def student(home, programs):
    """A new user, whose PATH has `programs` and the system's own, and none of this environment's."""
    environment = new_user(home)
    environment.pop("PYTHONPATH", None)
    system = os.path.expandvars(r"%SystemRoot%;%SystemRoot%\System32") if WINDOWS else os.defpath
    return environment | {"PATH": os.pathsep.join([str(programs), system])}


def open_kit(kit, home):
    # The Python from which this environment was made has none of the book's libraries.
    return serving(START, kit, student(home, Path(sys.base_prefix, "bin")))


def version_in_the_terminal(address, token):
    request = Request(f"{address}api/terminals?token={token}", method="POST")
    name = json.load(urlopen(request))["name"]
    socket_address = f"{address.replace('http', 'ws', 1)}terminals/websocket/{name}?token={token}"
    with closing(create_connection(socket_address, timeout=120)) as terminal:
        terminal.send(json.dumps(["stdin", "learnq --version\r"]))
        shown = ""
        while not (found := re.search(r"learnq (\d+\.\d+\.\d+)|not found|not recognized", shown)):
            kind, text = json.loads(terminal.recv())[:2]
            shown += text if kind == "stdout" else ""
    return found[1]


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    zipfile.ZipFile(BOOK.parent / "_build" / "kit" / "learnq-kit.zip").extractall(folder / "My Books")
    kit = folder / "My Books" / "learnq-kit"
    environment = student(folder / "first", Path(sys.base_prefix, "bin"))
    subprocess.run(MAKE_ENVIRONMENT, shell=True, cwd=kit, env=environment, check=True)
    with open_kit(kit, folder / "second"):  # the first start installs
        pass
    return kit


@pytest.fixture
def wheels_version(kit):
    [wheel] = kit.glob("*.whl")
    return wheel.name.split("-")[1]


def test_the_kit_opens_on_its_start_page_and_its_terminal_has_the_command(kit, wheels_version, tmp_path):
    with open_kit(kit, tmp_path) as (address, token):
        assert urlopen(f"{address}?token={token}").url.startswith(f"{address}lab/tree/start.md")
        listing = json.load(urlopen(f"{address}api/contents?token={token}"))["content"]
        assert {"start.md", "problem-sets", "01-bayes-theorem.ipynb"} <= {item["name"] for item in listing}
        assert version_in_the_terminal(address, token) == wheels_version


# The first chapter has a slider and a real table, and the twelfth reads files and runs the command line.
@pytest.mark.parametrize("number", ["01", "12"])
def test_a_chapter_runs(kit, number, tmp_path):
    [chapter] = kit.glob(f"{number}-*.ipynb")
    command = [kit / SCRIPTS / "python", "-m", "jupyter", "execute", "--output=ran", chapter]
    subprocess.run(command, cwd=kit, env=student(tmp_path, kit / SCRIPTS), check=True)
    code = [cell for cell in nbformat.read(kit / "ran.ipynb", 4).cells if cell.cell_type == "code"]
    assert all("execution" in cell.metadata for cell in code)


def test_a_renamed_kit_trusts_its_chapters_and_keeps_its_command(kit, wheels_version, tmp_path, capfd):
    renamed = kit.rename(kit.with_name("Bayes course"))
    try:
        with open_kit(renamed, tmp_path) as server:
            assert version_in_the_terminal(*server) == wheels_version
    finally:
        renamed.rename(kit)
    assert "Signing notebook" in capfd.readouterr().out


def test_a_new_kit_replaces_an_older_learnq(kit, wheels_version, tmp_path):
    [details] = kit.glob(".venv/**/site-packages/learnq-*.dist-info/METADATA")
    text = details.read_text("utf-8").replace(f"Version: {wheels_version}", "Version: 1.0.0")
    details.write_text(text, "utf-8")
    record = details.with_name("RECORD")  # by which pip removes the older one, this folder included
    record.write_text(record.read_text("utf-8").replace(f"-{wheels_version}.", "-1.0.0."), "utf-8")
    details.parent.rename(details.parent.with_name("learnq-1.0.0.dist-info"))
    with open_kit(kit, tmp_path) as server:
        assert version_in_the_terminal(*server) == wheels_version
