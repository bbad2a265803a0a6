from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from examdrill.cli import options
from examdrill.cli.output import say, say_written, warn, with_progress
from examdrill.errors import UserError

if TYPE_CHECKING:
    from examdrill.model.problem import Level, Problem
    from examdrill.model.sheets import Paper, PracticeSet, Space
    from examdrill.sets.recipes.model import Line, Recipe

_SHEETS_TIMED = 30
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
    from msgspec.structs import replace

    from examdrill.bank.drawing import fresh_seed
    from examdrill.bank.request import Request
    from examdrill.markup.prose import printable
    from examdrill.model.sheets import MAX_TITLE_LENGTH, PracticeSet
    from examdrill.numbers.notation import counted
    from examdrill.pages.formats import DEFAULT_FORMATS
    from examdrill.pages.printer import Printer
    from examdrill.sets import building, folder, replacing
    from examdrill.sets.recipes.model import Line

    _refuse_clashes()
    if len(title or "") > MAX_TITLE_LENGTH:
        raise UserError(f"A title has at most {MAX_TITLE_LENGTH} characters.")
    options.require_minutes(minutes)
    old = replacing.set_to_replace(output, force=force) if output else None
    if save_recipe:
        _require_place_for_recipe(save_recipe, output, force=force)

    imitated = None
    if mock is not None:
        from examdrill.sets import mocks

        bank = options.open_bank()
        exam = bank.exam(mock)
        imitated = mocks.mock_of(exam)
        title = title or mocks.title_of(exam)
    typed_paper = click.get_current_context().get_parameter_source("paper")
    recipe = _recipe(
        recipe_file,
        level,
        title=title and printable(title),
        seed=seed and printable(seed),
        versions=1 if roster else versions,
        choices=choices or None,
        paper=None if typed_paper is click.core.ParameterSource.DEFAULT else paper,
        space=space,
        font_size=font_size,
    )
    settings = recipe.settings
    for_a_class, seed = bool(roster) or settings.versions > 1, settings.seed
    inherited = old.seed if old and old.is_for_a_class and for_a_class and seed is None else None
    seed = inherited if seed is None else seed
    seed = fresh_seed() if seed is None else printable(seed)
    builder = building.Builder(seed, choices=settings.choices, warn=warn, lines=recipe.lines)
    lines = recipe.lines
    members = None
    if roster:
        from examdrill.classroom.roster import read_roster

        members = read_roster(roster, name_columns, id_column, warn, encoding=encoding)
    total = settings.versions if members is None else len(members)
    if imitated:
        papers = mocks.draw_mocks(bank, exam, seed, members or range(total))
        sheets = list(with_progress(papers, total, "Drawing"))
    elif given:
        sheets = [builder.sheet([_posed(what, given)], 0)]
    else:
        if not lines:
            request = Request(options.open_bank(), what, level, for_exam)
            lines = tuple(map(Line, builder.plan(request, count, minutes)))
        slots = [line.slot for line in lines]
        drawn = builder.for_class(slots, members) if members else builder.versions(slots, total)
        building.require_size(total, len(slots))
        sheets = list(with_progress(drawn, total, "Drawing"))

    practice = PracticeSet(
        settings.title,
        None if given else seed,
        settings.paper,
        sheets,
        space=settings.space,
        font_size=settings.font_size,
        course=settings.course,
        instructions=settings.instructions,
        logo=recipe.logo,
        mock=imitated,
    )
    output = output or _new_folder(sheets[0].id)
    printer = Printer(options.templates_folder(), warn)
    wanted = list(dict.fromkeys(formats or DEFAULT_FORMATS))
    written = folder.write_new(
        practice, old, output, wanted, printer, with_progress, force=force, roster=roster
    )
    if inherited is not None:
        warn("The folder's seed was kept, and with it the numbers. For new ones, give a --seed.")
    _warn_of_lines(lines, several_sheets=len(sheets) > 1)
    size = f"{counted(len(sheets), 'sheet')} of {counted(len(sheets[0].problems), 'problem')}"
    say(f"Wrote {size}{'' if given else f' (seed {seed})'} to {output}")
    say_written(output, written)
    say(_length(practice))
    if save_recipe:
        made = replace(recipe, settings=replace(settings, seed=seed), lines=lines)
        _save(made, practice, save_recipe, force=force)


def _refuse_clashes() -> None:
    values = click.get_current_context().params
    typed = {name for name, value in values.items() if value not in (None, False, ())}
    if max(values["count"] or 1, values["versions"] or 1) > 1:
        typed.add("several")
    if typed & {"name_columns", "id_column", "encoding"} and "roster" not in typed:
        raise UserError("--name-column, --id-column and --encoding go with --roster.")
    for option, others, why in _CLASHES:
        if option in typed and typed.intersection(others.split()):
            raise UserError(why)


def _recipe(path: Path | None, level: "Level | None", **typed: object) -> "Recipe":
    """The file's recipe or an empty one, with the options that were typed in place of its own."""
    from msgspec.structs import replace

    from examdrill.sets.recipes.model import Recipe

    recipe = Recipe()
    if path:
        from examdrill.sets.recipes.reading import read_recipe

        recipe = read_recipe(path, options.open_bank(), level)
        if level and any(line.slot.level != level for line in recipe.lines):
            warn("--level sets only the recipe's questions that have no level of their own.")
    changes = {key: value for key, value in typed.items() if value is not None}
    return replace(recipe, settings=replace(recipe.settings, **changes))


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


def _length(practice: "PracticeSet") -> str:
    from examdrill.model.timing import minutes
    from examdrill.numbers.notation import counted

    if practice.mock:
        return f"The time allowed is {counted(practice.mock.minutes, 'minute')}."
    # Versions are alike, so a few stand for all.
    sheets = practice.sheets[:_SHEETS_TIMED]
    mean = sum(minutes(problem) for sheet in sheets for problem in sheet.problems) / len(sheets)
    return f"A sheet should take about {counted(max(1, round(mean)), 'minute')}."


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
