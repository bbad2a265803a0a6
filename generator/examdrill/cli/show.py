from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import tell
from examdrill.errors import UserError

if TYPE_CHECKING:
    from examdrill.bank.discovery import Bank, Topic
    from examdrill.model.problem import Level


@click.command("show")
@click.argument("name", metavar="QUESTION|CODE|TOPIC")
@options.seed_option
@options.level_option
@options.given_option
@click.option("--solution", is_flag=True, help="Show the worked solution too.")
@options.describe_plots_option
@options.bank_option
def command(
    name: str,
    seed: str | None,
    level: "Level | None",
    given: Path | None,
    solution: bool,
    describe_plots: bool,
) -> None:
    """Show one problem, or a topic's refresher.

    A word such as pca or forest finds the topic that is about it.

    \b
    Examples:
      examdrill show cutoffs
      examdrill show pca
      examdrill show rescale-cutoff --level hard --seed 7 --solution
      examdrill show count-outcomes --given textbook.json --solution
    """
    from examdrill.bank import drawing
    from examdrill.bank.values import read_file
    from examdrill.terminal import views
    from examdrill.terminal.screen import Screen

    bank = options.open_bank()
    topic = bank.topic(name)
    is_code = not topic and name not in bank.entries and drawing.looks_like_code(name)
    if not (is_code or bank.knows(name) or given or level or seed is not None or solution):
        topic = _topic_about(bank, name)
    if (topic or is_code) and (given or level or seed is not None):
        raise UserError("--seed, --level and --given go with a question, not a topic or a code.")
    screen = Screen(describes_plots=describe_plots)
    if topic:
        views.show_article(screen, topic.refresher())
        return
    if is_code:
        problem = drawing.from_code(bank, name)
    elif given:
        problem = drawing.pose(bank.entry(name), read_file(given))
    else:
        seed = drawing.fresh_seed() if seed is None else seed
        problem = drawing.draw(bank.entry(name), level or "medium", seed)
    views.show_problem(screen, problem)
    if solution:
        views.show_solution(screen, problem)
    elif problem.code:
        tell(f"For its solution: examdrill show {problem.code} --solution")


def _topic_about(bank: "Bank", phrase: str) -> "Topic | None":
    from examdrill.bank.searching import topics_about

    found = topics_about(bank, phrase)
    if len(found) > 1:
        commands = "".join(f"\n  examdrill show {topic.name}  ({topic.title})" for topic in found)
        raise UserError(f"Several topics speak of '{phrase}'. Choose one:{commands}")
    if found:
        name = found[0].name
        tell(f"'{phrase}' is in the topic {name}. To practise it: examdrill quiz {name}")
    return found[0] if found else None
