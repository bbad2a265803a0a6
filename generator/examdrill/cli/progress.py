import click

from examdrill.cli import options
from examdrill.cli.output import say_json
from examdrill.errors import UserError


@click.command("progress")
@options.what_argument
@click.option("--written", is_flag=True, help="Read your past written answers, on WHAT or on all.")
@options.for_option
@options.json_option
@options.bank_option
def command(what: tuple[str, ...], written: bool, for_exam: str | None, as_json: bool) -> None:
    """Show your mastery, mock scores, commonest mistakes, the trend and what is due.

    Mastery counts only answers that were right at the first try, with no hint. With a plan or
    --for, it is also weighed by the exam's syllabus. The history is in your data folder, or in
    EXAMDRILL_HOME if that is set.

    \b
    Examples:
      examdrill progress
      examdrill progress --for pa
      examdrill progress --written glm
      examdrill progress --json
    """
    from datetime import date

    import msgspec

    from examdrill.study.progress.database import default_path
    from examdrill.study.progress.plan import in_force, plan_path
    from examdrill.study.progress.report import report
    from examdrill.study.progress.store import Store

    if what and not written:
        raise UserError("WHAT goes with --written. Without it, progress shows every topic.")
    if written:
        _show_writing(what, for_exam, as_json)
        return
    path, today, bank = default_path(), date.today(), options.open_bank()
    plan = in_force(plan_path(), bank, today)
    with Store(path, writing=False) as store:
        cards = store.cards_on(today)
        found = report(store.records(), cards, bank, today, plan, for_exam, store.mocks())
    if as_json:
        say_json({**msgspec.to_builtins(found), "store": str(path)})
        return
    from examdrill.terminal.progress import show_progress
    from examdrill.terminal.screen import Screen

    show_progress(Screen(), found, today)


def _show_writing(what: tuple[str, ...], for_exam: str | None, as_json: bool) -> None:
    from datetime import date

    import msgspec

    from examdrill.study.progress.database import default_path
    from examdrill.study.progress.store import Store
    from examdrill.study.progress.written_answers import past_answers
    from examdrill.terminal.screen import Screen
    from examdrill.terminal.written_answers import show_past_answers

    with Store(default_path(), writing=False) as store:
        records = store.written_records()
    answers = past_answers(records, options.open_bank(), date.today(), what, for_exam)
    if as_json:
        say_json(msgspec.to_builtins(answers))
    else:
        show_past_answers(Screen(), answers)
