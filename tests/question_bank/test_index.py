"""The committed index says what the questions do today."""

import pytest

from examdrill.bank import index
from tests.question_bank.write_index import COMMAND
from tests.support import BANK


@pytest.mark.parametrize("question", BANK.entries)
def test_the_index_is_current(question):
    measured = index.measure(BANK.entry(question))
    assert index.read().get(question) == measured, f"run: {COMMAND} {question}"


def test_every_line_has_its_question():
    assert index.read().keys() <= BANK.entries.keys(), f"run: {COMMAND}"
