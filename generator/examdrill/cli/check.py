import click

from examdrill.cli import options
from examdrill.cli.output import say, shell_word, with_progress


@click.command("check")
@options.what_argument
@click.option(
    "--draws",
    type=click.IntRange(1, 100_000),
    default=100,
    show_default=True,
    metavar="N",
    help="Draws of each question at each level.",
)
@options.bank_option
def command(what: tuple[str, ...], draws: int) -> None:
    """Test questions by drawing them many times.

    It exits with 1 if any has a fault.

    \b
    Examples:
      examdrill check
      examdrill check mine --bank my-questions --draws 500
    """
    from examdrill.checking import check
    from examdrill.notation import counted
    from examdrill.selection import questions

    bank = options.open_bank()
    entries = questions(bank, what, usable_only=False)
    faults = {e: check(e, draws) for e in with_progress(entries, len(entries), "Checking")}
    banks = "".join(f" --bank {shell_word(folder)}" for folder in options.bank_folders())
    for entry, found in faults.items():
        for fault in found:
            say(
                f"{entry.id}: {fault.message}\n  To see it: examdrill show {fault.example} "
                f"--solution{banks}"
            )
    faulty = sum(map(bool, faults.values())) + (0 if what else bank.skipped)
    outcome = f"{faulty} with faults" if faulty else "no faults"
    say(f"Checked {counted(len(entries), 'question')}, {draws:,} draws at each level: {outcome}.")
    click.get_current_context().exit(1 if faulty else 0)
