"""The bank still writes the solutions that are committed beside this file."""

from difflib import unified_diff
from itertools import islice

import pytest

from tests.question_bank.write_solutions import COMMAND, FOLDER, solutions
from tests.support import BANK


@pytest.mark.parametrize("question", BANK.entries)
def test_the_solutions_are_as_committed(question):
    path = FOLDER / f"{question}.md"
    committed = path.read_text("utf-8") if path.exists() else ""
    changes = unified_diff(committed.splitlines(), solutions(question).splitlines(), n=0)
    shown = "\n".join(islice(changes, 2, 40))
    assert not shown, f"If this change is meant, run: {COMMAND} {question}\n{shown}"


def test_every_file_has_its_question():
    assert {path.stem for path in FOLDER.iterdir()} <= set(BANK.entries)
