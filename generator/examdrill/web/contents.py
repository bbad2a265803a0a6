"""The bank as a table of contents, with how the learner stands on each question."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from examdrill.bank.discovery import Entry
from examdrill.bank.index import Facts, facts
from examdrill.errors import QuestionError
from examdrill.study.progress.report import QuestionReport, Report


class Listed(NamedTuple):
    """`standing` is None for a question that has not been tried."""

    entry: Entry
    facts: Facts
    standing: QuestionReport | None


def listed(entries: Iterable[Entry], report: Report) -> list[Listed]:
    """A broken question is left out."""
    tried = {question.id: question for topic in report.topics for question in topic.questions}
    found = []
    for entry in entries:
        with suppress(QuestionError):
            found.append(Listed(entry, facts(entry), tried.get(entry.id)))
    return found
