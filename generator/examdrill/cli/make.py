from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say, say_written, warn, with_progress
from examdrill.errors import UserError

if TYPE_CHECKING:
    from examdrill.model.problem import Level, Problem
    from examdrill.model.sheets import Paper, Space


@click.command("make")
@options.what_argument
@options.count_option
@options.seed_option
@options.level_option
@options.format_option
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="The set's folder.  [default: a new one under output/]",
)
@click.option("--title", default="Practice set", help="The title on every page.")
@options.paper_option
@options.space_option
@options.font_size_option
@click.option(
    "--versions", type=click.IntRange(min=1), metavar="N", help="N different, equally hard sheets."
)
@click.option("--roster", type=options.FILE, help="A class list: one named sheet a student.")
@click.option(
    "--name-column",
    "name_columns",
    multiple=True,
    metavar="COL",
    help="The roster's column of names; repeat it for first and last names.",
)
@click.option("--id-column", metavar="COL", help="The roster's column of student ids.")
@options.encoding_option
@options.given_option
@options.choices_option
@click.option("--force", is_flag=True, help="Replace the folder's set, unless it has been sat.")
@options.bank_option
@options.templates_option
def command(
    what: tuple[str, ...],
    count: int | None,
    seed: str | None,
    level: "Level | None",
    formats: tuple[str, ...],
    output: Path | None,
    title: str,
    paper: "Paper",
    space: "Space | None",
    font_size: float | None,
    versions: int | None,
    roster: Path | None,
    name_columns: tuple[str, ...],
    id_column: str | None,
    encoding: str | None,
    given: Path | None,
    choices: bool,
    force: bool,
) -> None:
    """Write a worksheet and its solutions.

    WHAT is questions or topics, each with an optional count; none means the whole bank. Levels
    are mixed and the formats are html and pdf, unless you say otherwise.

    \b
    Examples:
      examdrill make
      examdrill make cutoffs:6 auc-pairs:2 --level hard -f latex
      examdrill make glm --versions 4 --seed week3 --title "Quiz 3" -o quiz3
      examdrill make metrics --roster students.csv --choices
      examdrill make rescale-cutoff --given textbook.json
    """
    from examdrill.bank.drawing import fresh_seed
    from examdrill.bank.selection import plan
    from examdrill.markup.prose import printable
    from examdrill.model.sheets import MAX_TITLE_LENGTH, PracticeSet
    from examdrill.numbers.notation import counted
    from examdrill.pages.formats import DEFAULT_FORMATS
    from examdrill.pages.printer import Printer
    from examdrill.sets import building, folder, replacing

    if versions and roster:
        raise UserError("Use --versions or --roster, not both: a roster gives a version each.")
    if (name_columns or id_column or encoding) and not roster:
        raise UserError("--name-column, --id-column and --encoding go with --roster.")
    if len(title) > MAX_TITLE_LENGTH:
        raise UserError(f"A title has at most {MAX_TITLE_LENGTH} characters.")
    old = replacing.set_to_replace(output, force=force) if output else None
    for_a_class = bool(roster) or (versions or 1) > 1
    inherited = old.seed if old and old.is_for_a_class and for_a_class and seed is None else None
    seed = inherited if seed is None else seed
    seed = fresh_seed() if seed is None else printable(seed)
    builder = building.Builder(seed, choices=choices, warn=warn)
    if given:
        if (count or 1) > 1 or (versions or 1) > 1 or roster:
            raise UserError(
                "--given poses one problem, so -n, --versions and --roster do not apply."
            )
        sheets = [builder.sheet([_posed(what, given)], 0)]
    else:
        slots = plan(options.open_bank(), what, count, level, seed)
        if roster:
            from examdrill.classroom.roster import read_roster

            members = read_roster(roster, name_columns, id_column, warn, encoding=encoding)
            total, drawn = len(members), builder.for_class(slots, members)
        else:
            total, drawn = versions or 1, builder.versions(slots, versions or 1)
        building.require_size(total, len(slots))
        sheets = list(with_progress(drawn, total, "Drawing"))

    practice = PracticeSet(
        printable(title), None if given else seed, paper, sheets, space or "normal", font_size
    )
    output = output or _new_folder(sheets[0].id)
    printer = Printer(options.templates_folder(), warn)
    wanted = list(dict.fromkeys(formats or DEFAULT_FORMATS))
    written = folder.write_new(
        practice, old, output, wanted, printer, with_progress, force=force, roster=roster
    )
    if inherited is not None:
        warn("The folder's seed was kept, and with it the numbers. For new ones, give a --seed.")
    size = f"{counted(len(sheets), 'sheet')} of {counted(len(sheets[0].problems), 'problem')}"
    say(f"Wrote {size}{'' if given else f' (seed {seed})'} to {output}")
    say_written(output, written)


def _posed(what: Sequence[str], given: Path) -> "Problem":
    from examdrill.bank.drawing import pose
    from examdrill.bank.selection import questions
    from examdrill.bank.values import read_file

    entries = questions(options.open_bank(), what)
    if len(entries) != 1:
        raise UserError(
            "--given needs one question, as in: examdrill make count-outcomes --given FILE"
        )
    return pose(entries[0], read_file(given))


def _new_folder(sheet_id: str) -> Path:
    from datetime import date
    from itertools import count

    name = f"{date.today()}-{sheet_id}"
    folders = (Path("output", name if n == 1 else f"{name}-{n}") for n in count(1))
    return next(folder for folder in folders if not folder.exists())
