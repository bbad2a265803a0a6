from itertools import groupby
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say, say_json, warn
from examdrill.errors import QuestionError

if TYPE_CHECKING:
    from examdrill.bank.discovery import Entry
    from examdrill.bank.index import Facts


@click.command("list")
@options.what_argument
@options.json_option
@options.bank_option
def command(what: tuple[str, ...], as_json: bool) -> None:
    """List the topics and their questions.

    WHAT is questions or topics; none means the whole bank. The numbers are the minutes that an
    easy, a medium and a hard problem should take.

    \b
    Examples:
      examdrill list
      examdrill list glm trees
      examdrill list --json --bank my-questions
    """
    from examdrill.bank.selection import questions

    bank = options.open_bank()
    named = set(questions(bank, what, usable_only=False))
    listed = {e: known for e in bank.entries.values() if e in named and (known := _facts(e))}
    if as_json:
        say_json([_record(entry, known) for entry, known in listed.items()])
        return
    width = max((len(entry.id) for entry in listed), default=0)
    for topic, entries in groupby(listed, lambda entry: entry.topic):
        say(f"{topic}: {bank.topics[topic].title}")
        for entry in entries:
            times = " ".join(f"{at.minutes:2.0f}" for at in listed[entry].levels.values())
            say(f"  {entry.id:{width}}  {times} min  {listed[entry].title}")
        say("")
    say("The minutes are for an easy, a medium and a hard problem.")


def _facts(entry: "Entry") -> "Facts | None":
    from examdrill.bank.index import facts

    try:
        return facts(entry)
    except QuestionError as error:
        warn(str(error))
        return None


def _record(entry: "Entry", known: "Facts") -> dict[str, object]:
    return {
        "id": entry.id,
        "topic": entry.topic,
        "title": known.title,
        "summary": known.summary,
        "minutes": {level: at.minutes for level, at in known.levels.items()},
        "outcomes": known.serves,
    }
