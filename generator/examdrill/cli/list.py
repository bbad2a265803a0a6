from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say, say_json, warn
from examdrill.errors import QuestionError

if TYPE_CHECKING:
    from examdrill.bank.discovery import Entry


@click.command("list")
@options.json_option
@options.bank_option
def command(as_json: bool) -> None:
    """List the topics and their questions.

    \b
    Examples:
      examdrill list
      examdrill list --json --bank my-questions
    """
    bank = options.open_bank()
    titles = {entry: title for entry in bank.entries.values() if (title := _title(entry))}
    if as_json:
        say_json([{"id": e.id, "topic": e.topic, "title": title} for e, title in titles.items()])
        return
    width = max(len(entry.id) for entry in titles)
    for topic in bank.topics.values():
        say(f"{topic.name}: {topic.title}")
        for entry in bank.in_topic(topic.name):
            if entry in titles:
                say(f"  {entry.id:{width}}  {titles[entry]}")
        say("")


def _title(entry: "Entry") -> str | None:
    try:
        return entry.question.title
    except QuestionError as error:
        warn(str(error))
        return None
