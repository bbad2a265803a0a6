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

    It exits with 1 if any has a fault, or if their choices together can be guessed. A note,
    such as of a conclusion that never changes, is no fault.

    \b
    Examples:
      examdrill check
      examdrill check mine --bank my-questions --draws 500
    """
    from contextlib import closing

    from examdrill.bank.checking import tells
    from examdrill.bank.checking.mock_steps import unfit_steps
    from examdrill.bank.checking.outcomes import unknown_outcomes
    from examdrill.bank.checking.spreading import examine_all
    from examdrill.bank.selection import questions
    from examdrill.numbers.notation import counted

    bank = options.open_bank()
    entries = questions(bank, what, usable_only=False)
    with closing(examine_all(entries, draws, options.bank_folders())) as each:
        findings = dict(zip(entries, with_progress(each, len(entries), "Checking"), strict=True))
    banks = "".join(f" --bank {shell_word(folder)}" for folder in options.bank_folders())
    for entry, found in findings.items():
        found.faults.extend(unknown_outcomes(entry, bank.exams.values()))
        found.faults.extend(unfit_steps(entry))
        for kind, reports in (("", found.faults), ("Note: ", found.notes)):
            for message, example in reports:
                say(
                    f"{entry.id}: {kind}{message}\n  To see it: examdrill show {example} "
                    f"--solution{banks}"
                )
    seen = [sighting for found in findings.values() for sighting in found.sightings]
    leads = [tells.best_tell(seen), tells.combination(seen)] if seen else []
    for label, lead in zip(("The best tell is ", "Guessing by "), leads, strict=False):
        say(f"{label}{lead.rule}: {100 * lead.share:+.1f} points on chance with --choices.")
    faulty = sum(bool(found.faults) for found in findings.values()) + (0 if what else bank.skipped)
    outcomes = [f"{faulty} with faults"] * bool(faulty)
    if any(lead.is_too_great_for_a_bank for lead in leads):
        outcomes.append(f"guessing beats chance by over {100 * tells.BANK_MARGIN:.0f} points")
    outcome = ", and ".join(outcomes) or "no faults"
    say(f"Checked {counted(len(entries), 'question')}, {draws:,} draws at each level: {outcome}.")
    click.get_current_context().exit(1 if outcomes else 0)
