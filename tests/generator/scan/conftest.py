import shutil
from pathlib import Path

import pytest

from examdrill.sets import file
from tests.generator.scan.paper import with_answer_sheets
from tests.support import run


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """Makes a set once for all the tests that ask for it."""
    folders = {}

    def once(*arguments, names=()):
        if (arguments, names) not in folders:
            folder = folders[arguments, names] = tmp_path_factory.mktemp("scan") / "set"
            roster = folder.with_suffix(".csv")
            rows = "".join(f"{name},{n}\n" for n, name in enumerate(names, 1))
            roster.write_text(f"Name,ID\n{rows}", "utf-8")
            who = ("--roster", roster) if names else ("--versions", 2)
            run("make", *arguments, *who, "--seed", 3, "-f", "html", "-o", folder)
            with_answer_sheets(folder)
        shutil.copytree(folders[arguments, names], "set")
        return file.load(Path("set/set.json"))

    return once
