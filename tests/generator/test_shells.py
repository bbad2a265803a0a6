"""The commands that we show can be pasted into sh, PowerShell 5.1 and cmd."""

import re
import sys
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from examdrill.cli import COMMANDS
from examdrill.cli.output import shell_word
from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# PowerShell 5.1 has no && or <, and respells what is piped; cmd keeps ', # and $.
UNPORTABLE = re.compile(r"&&|[|<'$\\]|\s#|^\w+=")


def unportable(lines):
    return [line for line in lines if UNPORTABLE.search(line)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    assert unportable("".join(blocks).splitlines()) == []


@pytest.mark.parametrize("command", COMMANDS)
def test_the_helps_examples(command):
    assert unportable(re.findall(r"^ +(examdrill .*)", run(command, "--help").stdout, re.M)) == []


@pytest.mark.parametrize(
    ("platform", "path", "typed"),
    [
        ("linux", PurePosixPath("my-questions"), "my-questions"),
        ("linux", PurePosixPath("a $b"), "'a $b'"),
        ("win32", PureWindowsPath(r"C:\Users\Zoë\bank"), "C:/Users/Zoë/bank"),
        ("win32", PureWindowsPath(r"R&D\Ann's bank"), '"R&D/Ann\'s bank"'),
    ],
)
def test_a_path_is_quoted_for_its_systems_shells(platform, path, typed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        assert shell_word(path) == typed
