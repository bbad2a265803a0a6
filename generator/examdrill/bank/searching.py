"""Finds the topics and the questions that a word such as "pca" is about."""

import re
from collections.abc import Iterable
from contextlib import suppress

from examdrill.bank.discovery import Bank, Entry, Topic
from examdrill.bank.index import facts
from examdrill.errors import QuestionError


def topics_about(bank: Bank, phrase: str) -> list[Topic]:
    """Those that declare it; failing that, those with it in their title, or in a question."""
    sought = _words(phrase)
    if not sought.strip():
        return []

    def mentions(texts: Iterable[str]) -> bool:
        return any(sought in _words(text) for text in texts)

    topics = bank.topics.values()
    return (
        [topic for topic in topics if sought in map(_words, topic.words)]
        or [topic for topic in topics if mentions([topic.name, topic.title, *topic.words])]
        or [topic for topic in topics if mentions(_of_questions(bank, topic))]
    )


def questions_about(bank: Bank, phrase: str) -> list[Entry]:
    """Those in which each of its words starts one of the id, the title or the summary."""
    sought, found = _words(phrase).split(), []
    for entry in bank.entries.values() if sought else ():
        with suppress(QuestionError):
            text = _words(f"{entry.id} {facts(entry).title} {facts(entry).summary}")
            if all(f" {word}" in text for word in sought):
                found.append(entry)
    return found


def _of_questions(bank: Bank, topic: Topic) -> Iterable[str]:
    for entry in bank.in_topic(topic.name):
        with suppress(QuestionError):
            yield from (entry.id, facts(entry).title, facts(entry).summary)


def _words(text: str) -> str:
    """Whole words between spaces, whatever their case, number and hyphens."""
    words = (word.removesuffix("s") for word in re.findall(r"[^\W_]+", text.casefold()))
    return f" {' '.join(words)} "
