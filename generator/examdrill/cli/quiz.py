from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.errors import UserError

if TYPE_CHECKING:
    from examdrill.model.problem import Level


@click.command("quiz")
@options.what_argument
@options.for_option
@click.option("--mistake", metavar="NAME", help="Drill one mistake, by its name in `progress`.")
@click.option("--written", is_flag=True, help="Drill only the written parts.")
@options.count_option
@options.seed_option
@options.level_option
@click.option(
    "--set", "saved", type=options.SET, metavar="SET", help="Mark a printed worksheet as you type."
)
@click.option("--sheet", metavar="ID", help="Which of the set's sheets, by its printed id.")
@click.option("--exam", is_flag=True, help="No hints, one try, and no marks until the end.")
@click.option("--minutes", type=float, metavar="M", help="A time limit.")
@options.choices_option
@click.option("--no-save", is_flag=True, help="Ignore your history and plan, and add nothing.")
@options.describe_plots_option
@options.bank_option
def command(
    what: tuple[str, ...],
    for_exam: str | None,
    mistake: str | None,
    written: bool,
    count: int | None,
    seed: str | None,
    level: "Level | None",
    saved: Path | None,
    sheet: str | None,
    exam: bool,
    minutes: float | None,
    choices: bool,
    no_save: bool,
    describe_plots: bool,
) -> None:
    """Test yourself, one problem at a time.

    WHAT is questions or topics, each with an optional count; none means the whole bank. Your
    history chooses among them (what is due, then weak, then new) and sets the level. With --seed
    you get the problems that `make` prints for that seed. A problem's code asks that very problem.
    With a plan and no WHAT, the quiz follows the plan's exam and fits its minutes a day.

    At a prompt, type ? for a hint, or skip, another, quit or help. Piped input is read as one
    line a part.

    \b
    Examples:
      examdrill quiz
      examdrill quiz --for srm
      examdrill quiz --written
      examdrill quiz --mistake kept-cutoff
      examdrill quiz cutoffs -n 5 --level hard
      examdrill quiz --exam --minutes 30 --choices
      examdrill quiz --set quiz3 --sheet K7M2QX
    """
    from datetime import date

    from examdrill.markup.prose import printable
    from examdrill.study.progress.database import default_path
    from examdrill.study.progress.plan import in_force, plan_path
    from examdrill.study.progress.store import Store
    from examdrill.study.quiz import decks
    from examdrill.study.quiz.opening import Order, deck_for
    from examdrill.study.quiz.rules import Rules
    from examdrill.study.quiz.sitting import Sitting
    from examdrill.study.quiz.writing import only_written
    from examdrill.terminal.dialogue import Dialogue
    from examdrill.terminal.keyboard import Keyboard
    from examdrill.terminal.results import show_results
    from examdrill.terminal.screen import Screen

    if saved and (what or count or level or seed is not None):
        raise UserError("--set has its own problems, so WHAT, -n, --seed and --level do not apply.")
    if saved and (for_exam is not None or mistake is not None):
        raise UserError("--set has its own problems, so --for and --mistake do not apply.")
    if written and (choices or mistake is not None):
        raise UserError("--written asks no part that --choices or --mistake applies to.")
    if sheet is not None and not saved:
        raise UserError("--sheet goes with --set.")
    options.require_minutes(minutes)
    bank = options.open_bank()
    with Store(None if no_save else default_path()) as store:
        today, screen, keyboard = date.today(), Screen(describes_plots=describe_plots), Keyboard()
        rules = Rules(keyboard.live, exam, minutes, written)
        if saved:
            store.restore_cards(today)
            deck = decks.printed(saved, sheet, choices=choices)
            deck = only_written(deck) if written else deck
        else:
            order = Order(
                what=what,
                count=count,
                level=level,
                seed=seed and printable(seed),
                for_exam=for_exam,
                mistake=mistake,
                choices=choices,
            )
            plan = None if no_save else in_force(plan_path(), bank, today)
            deck = deck_for(order, rules, bank, store, plan, today)
        sitting = Sitting.start(deck, rules, bank, store)
        try:
            Dialogue(sitting, screen, keyboard).hold()
        finally:
            show_results(screen, sitting.end(), bank)
