from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.errors import UserError

if TYPE_CHECKING:
    from examdrill.model.problem import Level
    from examdrill.study.progress.shelf import Shelved
    from examdrill.study.progress.store import Store
    from examdrill.study.quiz.sitting import Sitting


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
@click.option("--coach", is_flag=True, help="With --set: show each problem, and give second tries.")
@click.option("--exam", is_flag=True, help="No hints, and no marks until you hand in.")
@options.mock_option
@click.option("--resume", is_flag=True, help="Go on with a sitting that was stopped.")
@click.option("--review", is_flag=True, help="Go through your last exam again.")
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
    coach: bool,
    exam: bool,
    mock: str | None,
    resume: bool,
    review: bool,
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
      examdrill quiz --mock srm
      examdrill quiz --resume
      examdrill quiz --set quiz3 --sheet K7M2QX
    """
    from datetime import date

    from examdrill.markup.prose import printable
    from examdrill.study.progress.database import default_path
    from examdrill.study.progress.plan import in_force, plan_path
    from examdrill.study.progress.store import Store
    from examdrill.study.quiz.opening import Order, deck_for
    from examdrill.study.quiz.rules import Rules
    from examdrill.study.quiz.sitting import Sitting
    from examdrill.terminal import quiz
    from examdrill.terminal.keyboard import Keyboard
    from examdrill.terminal.prompter import Prompter
    from examdrill.terminal.screen import Screen

    _refuse_clashes()
    options.require_minutes(minutes)
    bank, today = options.open_bank(), date.today()
    order = Order(
        what=what,
        count=count,
        level=level,
        seed=seed and printable(seed),
        for_exam=for_exam,
        mistake=mistake,
        choices=choices,
        mock=mock,
        saved=saved,
        sheet=sheet,
    )
    with Store(None if no_save else default_path()) as store:
        screen, keyboard = Screen(describes_plots=describe_plots), Keyboard()
        if resume or review:
            store.restore_cards(today)
            if resume:
                chosen = quiz.pick(store.shelf.unfinished(), screen, keyboard)
            else:
                chosen = _last_exam(store)
            sitting = Sitting.open(chosen.id, bank, store)
        else:
            # With any of these, the sheet is being worked now, or is not as it was printed.
            by_hand = bool(saved) and not (coach or exam or minutes or written or choices)
            rules = Rules(keyboard.live, exam or mock is not None, minutes, written, by_hand)
            is_planned = not (no_save or saved) and mock is None
            plan = in_force(plan_path(), bank, today) if is_planned else None
            deck = deck_for(order, rules, bank, store, plan, today)
            quiz.mention_unfinished_exams(store.shelf.unfinished(), screen)
            sitting = Sitting.start(deck, rules, bank, store)
        with _folder_for_files(sitting, kept=not no_save) as folder:
            prompter = Prompter(sitting, screen, keyboard, Path(folder), kept=not no_save)
            quiz.hold(prompter, bank, again=resume)


def _folder_for_files(sitting: "Sitting", *, kept: bool) -> AbstractContextManager[Path | str]:
    """Where a mock's data and script go: beside the store, unless the sitting is not `kept`."""
    from examdrill.study.progress.database import default_path

    if not kept and (paper := sitting.paper()) and paper.files:
        from tempfile import TemporaryDirectory

        return TemporaryDirectory(prefix="examdrill-", ignore_cleanup_errors=True)
    return nullcontext(default_path().with_name("papers") / sitting.id)


def _refuse_clashes() -> None:
    given = options.names_typed() - {"describe_plots"}
    if given & {"resume", "review"} and len(given) > 1:
        flag = "--resume" if "resume" in given else "--review"
        raise UserError(
            f"{flag} opens a saved sitting as it was, so only --bank and --describe-plots apply."
        )
    if "mock" in given and given - {"mock", "seed", "minutes", "exam", "no_save"}:
        raise UserError(
            "--mock sets the whole paper, so WHAT, --for, -n, --level, --choices, --mistake, "
            "--written and --set do not apply."
        )
    if "saved" in given and given & {"what", "count", "level", "seed"}:
        raise UserError("--set has its own problems, so WHAT, -n, --seed and --level do not apply.")
    if "saved" in given and given & {"for_exam", "mistake"}:
        raise UserError("--set has its own problems, so --for and --mistake do not apply.")
    if "written" in given and given & {"choices", "mistake"}:
        raise UserError("--written asks no part that --choices or --mistake applies to.")
    for name in ("sheet", "coach"):
        if name in given and "saved" not in given:
            raise UserError(f"--{name} goes with --set.")
    if given >= {"coach", "exam"}:
        raise UserError("An exam has no hints or second tries, so use --coach or --exam, not both.")


def _last_exam(store: "Store") -> "Shelved":
    for sitting in store.shelf.sittings():
        if sitting.exam and sitting.stage == "ended":
            return sitting
    raise UserError("No exam has been finished. To go on with one: examdrill quiz --resume")
