import click

from examdrill.cli import options
from examdrill.cli.output import say_json


@click.command("progress")
@options.json_option
@options.bank_option
def command(as_json: bool) -> None:
    """Show your mastery, your commonest mistakes, the trend and what is due.

    Mastery counts only answers that were right at the first try, with no hint. The history is in
    your data folder, or in EXAMDRILL_HOME if that is set.

    \b
    Examples:
      examdrill progress
      examdrill progress --json
    """
    from datetime import date

    import msgspec

    from examdrill.study.progress.database import default_path
    from examdrill.study.progress.report import report
    from examdrill.study.progress.store import Store

    path, today = default_path(), date.today()
    with Store(path, writing=False) as store:
        found = report(store.records(), store.cards_on(today), options.open_bank(), today)
    if as_json:
        say_json({**msgspec.to_builtins(found), "store": str(path)})
        return
    from examdrill.terminal.progress import show_progress
    from examdrill.terminal.screen import Screen

    show_progress(Screen(), found, today)
