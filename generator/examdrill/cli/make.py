from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say, say_written, warn, with_progress
from examdrill.errors import UserError

if TYPE_CHECKING:
    from examdrill.bank.discovery import Bank
    from examdrill.model.problem import Level, Problem
    from examdrill.model.sheets import Paper, PracticeSet, Space
    from examdrill.sets.building import Member
    from examdrill.sets.recipes.model import Line, Recipe

# An option, those that it rules out, and why.
_CLASHES = (
    ("versions", "roster", "Use --versions or --roster, not both: a roster gives a version each."),
    (
        "mock",
        "what for_exam count minutes level given choices recipe_file save_recipe",
        "--mock sets the whole paper, so WHAT, --for, -n, --minutes, --level, --given, --choices "
        "and recipes do not apply.",
    ),
    ("minutes", "count", "Use -n or --minutes, not both: each says how long the sheet is."),
    (
        "recipe_file",
        "what count minutes given",
        "--recipe has its own problems, so WHAT, -n, --minutes and --given do not apply.",
    ),
    (
        "for_exam",
        "recipe_file given",
        "--for chooses the problems, so --recipe and --given do not apply.",
    ),
    (
        "given",
        "several roster minutes save_recipe",
        "--given poses one problem, so -n, --versions, --roster, --minutes and --save-recipe do "
        "not apply.",
    ),
)


@click.command("make")
@options.what_argument
@options.for_option
@options.mock_option
@options.count_option
@click.option("--minutes", type=float, metavar="M", help="As many problems as fill this time.")
@click.option("--recipe", "recipe_file", type=options.FILE, help="A TOML file of your own quiz.")
@click.option(
    "--save-recipe",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this set's recipe, to edit. Keep it from students.",
)
@options.seed_option
@options.level_option
@options.format_option
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="The set's folder.  [default: a new one under output/]",
)
@click.option("--title", help="The title on every page.  [default: Practice set]")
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
    for_exam: str | None,
    mock: str | None,
    count: int | None,
    minutes: float | None,
    recipe_file: Path | None,
    save_recipe: Path | None,
    seed: str | None,
    level: "Level | None",
    formats: tuple[str, ...],
    output: Path | None,
    title: str | None,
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

    WHAT is questions or topics, each with an optional count, or problems' codes; none means the
    whole bank. Levels are mixed and the formats are html and pdf, unless you say otherwise.

    \b
    Examples:
      examdrill make
      examdrill make --for pa --minutes 60
      examdrill make --mock srm
      examdrill make cutoffs:6 auc-pairs:2 --level hard -f latex
      examdrill make glm --versions 4 --seed week3 --title "Quiz 3" -o quiz3
      examdrill make trees --minutes 45 --save-recipe quiz4.toml
      examdrill make --recipe quiz4.toml
      examdrill make metrics --roster students.csv --choices
      examdrill make rescale-cutoff --given textbook.json
    """
    from examdrill.bank.request import Request
    from examdrill.markup.prose import printable
    from examdrill.pages.formats import DEFAULT_FORMATS
    from examdrill.pages.printer import Printer
    from examdrill.sets import folder, replacing
    from examdrill.sets.head_start import HeadStart
    from examdrill.sets.making import Maker, checked_title

    _refuse_clashes()
    title = title and checked_title(title)
    options.require_minutes(minutes)
    old = replacing.set_to_replace(output, force=force) if output else None
    if save_recipe:
        _require_place_for_recipe(save_recipe, output, force=force)

    bank = options.open_bank()
    typed_paper = click.get_current_context().get_parameter_source("paper")
    recipe = _recipe(
        recipe_file,
        bank,
        level,
        title=title,
        seed=seed and printable(seed),
        versions=1 if roster else versions,
        choices=choices or None,
        paper=None if typed_paper is click.core.ParameterSource.DEFAULT else paper,
        space=space,
        font_size=font_size,
    )
    seed, is_inherited = _seed(recipe, old, has_roster=bool(roster))
    members: Sequence[Member] = ()
    if roster:
        from examdrill.classroom.roster import read_roster

        members = read_roster(roster, name_columns, id_column, warn, encoding=encoding)
    printer = Printer(options.templates_folder(), warn)
    wanted = list(dict.fromkeys(formats or DEFAULT_FORMATS))
    head_start = HeadStart(wanted, printer)
    click.get_current_context().call_on_close(head_start.close)
    maker = Maker(recipe, seed, warn, members, with_progress, head_start.begin)
    if mock is not None:
        practice = maker.mock(bank, mock, is_titled=bool(title))
    elif given:
        practice = maker.given(_posed(bank, what, given))
    else:
        if not recipe.lines:
            maker.plan(Request(bank, what, level, for_exam), count, minutes)
        practice = maker.drawn()

    output = output or _new_folder(practice.sheets[0].id)
    written = folder.write_new(
        practice,
        old,
        output,
        wanted,
        printer,
        with_progress,
        force=force,
        roster=roster,
        begun=head_start.hand_over(),
    )
    if is_inherited:
        warn("The folder's seed was kept, and with it the numbers. For new ones, give a --seed.")
    _warn_of_lines(maker.recipe.lines, several_sheets=len(practice.sheets) > 1)
    _say_made(practice, output, written)
    if save_recipe:
        _save(maker.recipe, practice, save_recipe, force=force)


def _refuse_clashes() -> None:
    values = click.get_current_context().params
    typed = options.names_typed()
    if max(values["count"] or 1, values["versions"] or 1) > 1:
        typed.add("several")
    if typed & {"name_columns", "id_column", "encoding"} and "roster" not in typed:
        raise UserError("--name-column, --id-column and --encoding go with --roster.")
    for option, others, why in _CLASHES:
        if option in typed and typed.intersection(others.split()):
            raise UserError(why)


def _recipe(path: Path | None, bank: "Bank", level: "Level | None", **typed: object) -> "Recipe":
    """The file's recipe or an empty one, with the options that were typed in place of its own."""
    from msgspec.structs import replace

    from examdrill.sets.recipes.model import Recipe

    recipe = Recipe()
    if path:
        from examdrill.sets.recipes.reading import read_recipe

        recipe = read_recipe(path, bank, level)
        if level and any(line.slot.level != level for line in recipe.lines):
            warn("--level sets only the recipe's questions that have no level of their own.")
    changes = {key: value for key, value in typed.items() if value is not None}
    return replace(recipe, settings=replace(recipe.settings, **changes))


def _seed(recipe: "Recipe", old: "PracticeSet | None", *, has_roster: bool) -> tuple[str, bool]:
    """The seed, and whether it is the folder's, by which a class keeps its numbers."""
    from examdrill.bank.drawing import fresh_seed
    from examdrill.markup.prose import printable

    if recipe.settings.seed is not None:
        return printable(recipe.settings.seed), False
    is_for_a_class = has_roster or recipe.settings.versions > 1
    if is_for_a_class and old and old.is_for_a_class and old.seed is not None:
        return printable(old.seed), True
    return fresh_seed(), False


def _warn_of_lines(lines: "Sequence[Line]", *, several_sheets: bool) -> None:
    from string import ascii_lowercase

    from examdrill.numbers.notation import listing

    numbered = [(str(number), line) for number, line in enumerate(lines, 1)]
    if several_sheets and (fixed := [number for number, line in numbered if line.slot.code]):
        warn(
            f"A code gives every sheet the same problem (here, {listing(fixed)}). For different "
            "numbers on each, name its question."
        )
    if gaps := [n for n, line in numbered if not ascii_lowercase.startswith("".join(line.parts))]:
        warn(
            "Where an earlier part is left out, a later one may lean on its wording. Read problem "
            f"{listing(gaps)} before you hand the sheet out."
        )


def _say_made(practice: "PracticeSet", output: Path, written: Sequence[Path]) -> None:
    from examdrill.numbers.notation import counted
    from examdrill.sets.making import minutes_for

    sheets, seed = practice.sheets, "" if practice.seed is None else f" (seed {practice.seed})"
    item = "task" if practice.mock and practice.mock.form != "choices" else "problem"
    size = f"{counted(len(sheets), 'sheet')} of {counted(len(sheets[0].problems), item)}"
    say(f"Wrote {size}{seed} to {output}")
    say_written(output, written)
    lead = "The time allowed is" if practice.mock else "A sheet should take about"
    say(f"{lead} {counted(minutes_for(practice), 'minute')}.")


def _require_place_for_recipe(path: Path, output: Path | None, *, force: bool) -> None:
    from examdrill.system.files import refuse_existing

    if path.suffix.lower() != ".toml":
        raise UserError("--save-recipe needs a file whose name ends in .toml.")
    if output and path.resolve().is_relative_to((output / "worksheets").resolve()):
        raise UserError("A recipe gives the solutions, so it cannot go among the worksheets.")
    refuse_existing(path, force=force)


def _save(recipe: "Recipe", practice: "PracticeSet", path: Path, *, force: bool) -> None:
    from examdrill.sets.recipes.writing import recipe_text
    from examdrill.system.files import write_file

    write_file(path, recipe_text(recipe, practice, path.parent).encode(), force=force)
    say(f"Wrote its recipe to {path}. It gives the solutions, so keep it from students.")


def _posed(bank: "Bank", what: Sequence[str], given: Path) -> "Problem":
    from examdrill.bank.drawing import pose
    from examdrill.bank.selection import questions
    from examdrill.bank.values import read_file

    entries = questions(bank, what)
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
