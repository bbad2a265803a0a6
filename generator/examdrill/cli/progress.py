import click

from examdrill.cli import options
from examdrill.cli.output import say_json


@click.command("progress")
@options.for_option
@options.json_option
@options.bank_option
def command(for_exam: str | None, as_json: bool) -> None:
    """Show your mastery, your commonest mistakes, the trend and what is due.

    Mastery counts only answers that were right at the first try, with no hint. With a plan or
    --for, it is also weighed by the exam's syllabus. The history is in your data folder, or in
    EXAMDRILL_HOME if that is set.

    \b
    Examples:
      examdrill progress
      examdrill progress --for pa
      examdrill progress --json
    """
    from datetime import date

    import msgspec

    from examdrill.study.progress.database import default_path
    from examdrill.study.progress.plan import in_force, plan_path
    from examdrill.study.progress.report import report
    from examdrill.study.progress.store import Store

    path, today, bank = default_path(), date.today(), options.open_bank()
    plan = in_force(plan_path(), bank, today)
    with Store(path, writing=False) as store:
        found = report(store.records(), store.cards_on(today), bank, today, plan, for_exam)
    if as_json:
        say_json({**msgspec.to_builtins(found), "store": str(path)})
        return
    from examdrill.terminal.progress import show_progress
    from examdrill.terminal.screen import Screen

    show_progress(Screen(), found, today)
