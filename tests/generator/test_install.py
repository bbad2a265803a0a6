import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, program

PIP = [sys.executable, "-m", "pip", "-q"]
# The dependencies are this environment's, so that the test needs no network.
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def wheel():
    subprocess.run([*PIP, "wheel", *OFFLINE, ROOT], check=True)
    return next(Path().glob("*.whl"))


def git_url():
    git = [
        program("git"),
        "-C",
        "repo",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
    ]
    for folder in ("generator", "question_bank", "templates"):
        shutil.copytree(ROOT / folder, Path("repo", folder))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, "repo")
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        subprocess.run([*git, *command], check=True)
    return f"git+{Path('repo').resolve().as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_outside_the_checkout_makes_a_set(source):
    subprocess.run([*PIP, "install", *OFFLINE, "--target", "site", source()], check=True)
    env = os.environ | {"PYTHONPATH": str(Path("site").resolve())}
    where = "import examdrill as a, examdrill_bank as b, examdrill_templates as c; print(a, b, c)"
    found = subprocess.check_output([sys.executable, "-c", where], env=env, text=True)
    assert str(ROOT) not in found
    for arguments in (["make", "-n", "3"], ["new", "loss-ratio"]):
        subprocess.run([sys.executable, "-m", "examdrill", *arguments], env=env, check=True)
    assert len(list(Path("output").glob("*/*"))) == 5
