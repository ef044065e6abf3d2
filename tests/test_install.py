"""Installed outside the checkout, from a wheel or a git URL, the package is whole and works."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
USE = """
import learnq
from learnq import datasets
from learnq.book import check

print(learnq.__file__)
for name in dir(datasets):
    if name.startswith(("load_", "make_")):
        assert len(getattr(datasets, name)())
assert (datasets.load_loans()["outcome"] == "default").sum() == 5
assert learnq.learning_quotient(datasets.make_churn("separated"), "outcome").q > 0.8
check("1.1", None)
"""


def run(*command, cwd, **environment):
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(package):
    files = [path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return {path.relative_to(package) for path in files if not path.name.startswith(".")}


def wheel(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    [built] = (source / "dist").glob("*-py3-none-any.whl")
    return built


def git_url(source):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "The package"]):
        run("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_installed_package_works(package, tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT / "learnq", source / "learnq")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, package(source), cwd=tmp_path)

    assert files_in(target / "learnq") == files_in(source / "learnq")
    printed = run(sys.executable, "-c", USE, cwd=tmp_path, PYTHONPATH=str(target))
    assert printed.splitlines()[0] == str(target / "learnq" / "__init__.py")
