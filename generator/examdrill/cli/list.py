from itertools import groupby
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say, say_json, warn
from examdrill.errors import QuestionError

if TYPE_CHECKING:
    from examdrill.bank.blueprint import Blueprint
    from examdrill.bank.discovery import Entry
    from examdrill.bank.index import Facts
    from examdrill.model.problem import Level


@click.command("list")
@options.what_argument
@options.for_option
@options.json_option
@options.bank_option
def command(what: tuple[str, ...], for_exam: str | None, as_json: bool) -> None:
    """List the topics and their questions.

    WHAT is questions or topics; none means the whole bank. The numbers are the minutes that an
    easy, a medium and a hard problem should take. With --for, it lists the exam's areas and
    outcomes, each with its questions.

    \b
    Examples:
      examdrill list
      examdrill list glm trees
      examdrill list --for pa
      examdrill list --json --bank my-questions
    """
    from examdrill.bank.blueprint import Blueprint
    from examdrill.bank.selection import questions

    bank = options.open_bank()
    named = set(questions(bank, what, usable_only=False))
    listed = {e: known for e in bank.entries.values() if e in named and (known := _facts(e))}
    blueprint = None if for_exam is None else Blueprint.of(bank.exam(for_exam), bank)
    if blueprint:
        serving = blueprint.serving(list(listed), f"'{' '.join(what)}'" if what else "the bank")
        listed = {entry: listed[entry] for entry in serving}
    keyed_only = bool(blueprint and not blueprint.exam.written)
    minutes = {
        entry: {
            level: at.minutes_asked(keyed_only=keyed_only) for level, at in known.levels.items()
        }
        for entry, known in listed.items()
    }
    if as_json:
        say_json([_record(entry, known, minutes[entry]) for entry, known in listed.items()])
        return
    width = max((len(entry.id) for entry in listed), default=0)
    lines = {}
    for entry, known in listed.items():
        times = " ".join(f"{each:2.0f}" for each in minutes[entry].values())
        lines[entry] = f"  {entry.id:{width}}  {times} min  {known.title}"
    if blueprint:
        _say_by_area(blueprint.within(listed), lines, whole=not what)
    else:
        for topic, entries in groupby(listed, lambda entry: entry.topic):
            say(
                "\n".join(
                    [f"{topic}: {bank.topics[topic].title}", *map(lines.__getitem__, entries), ""]
                )
            )
    say("The minutes are for an easy, a medium and a hard problem.")


def _say_by_area(blueprint: "Blueprint", lines: "dict[Entry, str]", *, whole: bool) -> None:
    """A question comes under each outcome that it is drawn for."""
    for area in blueprint.exam.areas:
        said = []
        for outcome, title in area.outcomes.items():
            under = [lines[cell.entry] for cell in blueprint.cells if cell.outcome == outcome]
            if under or whole:
                said += [f"{outcome}: {title}", *(under or ["  No question serves this."])]
        if said:
            heading = "{} {} ({:g} to {:g}%)".format(area.id, area.title, *area.weight)
            say("\n".join([heading, "-" * len(heading), *said, ""]))


def _facts(entry: "Entry") -> "Facts | None":
    from examdrill.bank.index import facts

    try:
        return facts(entry)
    except QuestionError as error:
        warn(str(error))
        return None


def _record(entry: "Entry", known: "Facts", minutes: "dict[Level, float]") -> dict[str, object]:
    return {
        "id": entry.id,
        "topic": entry.topic,
        "title": known.title,
        "summary": known.summary,
        "minutes": minutes,
        "outcomes": known.serves,
    }
