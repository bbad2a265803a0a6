"""Writes the recipe of a set, a problem to a line."""

import json
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import asdict, replace

from examdrill.model.sheets import PracticeSet
from examdrill.sets.recipes.model import Line, Recipe, Settings

_HEADING = """\
# Anyone who has this file can make the solutions, so keep it from students.
# Change a line, and run: examdrill make --recipe FILE
"""
_FOR_A_ROSTER = "# Give the same --roster again, and each student keeps their numbers.\n"
_HOW_TO_SWAP = '# To swap a problem, write in its place: { question = "NAME", level = "medium" },'
_HOW_TO_VARY = "# For other numbers in one problem, change its variant to any other whole number."


def recipe_text(recipe: Recipe, practice: PracticeSet, folder: Path) -> str:
    """The recipe that makes `practice` again, for a file in `folder`.

    One sheet's problems are named by their codes. A class's differ from sheet to sheet, so each
    is named by its question and variant, which with the seed decide it on every sheet.
    """
    settings = replace(recipe.settings, logo=_seen_from(folder, recipe.settings.logo))
    usual = asdict(Settings()) | {"title": None}
    lines = [
        _HEADING + _FOR_A_ROSTER * (practice.sheets[0].student is not None),
        *(_pair(key, value) for key, value in asdict(settings).items() if value != usual[key]),
        "",
        _HOW_TO_VARY if practice.is_for_a_class else _HOW_TO_SWAP,
        "problems = [",
    ]
    problems = practice.sheets[0].problems
    for number, (line, problem) in enumerate(zip(recipe.lines, problems, strict=True), 1):
        code = line.slot.code if practice.is_for_a_class else problem.code
        lines.append(f"  {{ {', '.join(_pairs(line, code, number))} }},")
    return "\n".join([*lines, "]", ""])


def _pairs(line: Line, code: str | None, number: int) -> Iterator[str]:
    if code:
        yield _pair("code", code)
    else:
        yield _pair("question", line.slot.entry.id)
        yield _pair("level", line.slot.level)
        yield _pair("variant", line.slot.variant or number)
    if line.slot.area:
        yield _pair("area", line.slot.area)
    if line.slot.keyed_only:
        yield _pair("written", False)
    if line.parts:
        yield _pair("parts", line.parts)
    if line.marks:
        yield _pair("marks", line.marks)


def _pair(key: str, value: object) -> str:
    # JSON writes printable text, numbers, flags and lists of them just as TOML does.
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


def _seen_from(folder: Path, logo: str) -> str:
    if not logo:
        return ""
    picture, folder = Path(logo).resolve(), folder.resolve()
    return (picture.relative_to(folder) if picture.is_relative_to(folder) else picture).as_posix()
