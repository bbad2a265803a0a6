"""Reads a recipe. A fault is refused by its line, or by its problem and key."""

import re
import stat
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import fields, replace

from examdrill.bank.discovery import Bank
from examdrill.bank.selection import MAX_PER_SHEET, Slot, coded_slot, is_code
from examdrill.errors import UserError, suggestion
from examdrill.markup.prose import printable
from examdrill.model.logo import read_logo
from examdrill.model.problem import LEVELS, Level
from examdrill.model.sheets import (
    FONT_SIZES,
    MAX_INSTRUCTIONS_LENGTH,
    MAX_LOGO_BYTES,
    MAX_TITLE_LENGTH,
)
from examdrill.numbers.notation import listing
from examdrill.sets.recipes.model import Line, Recipe, Settings
from examdrill.system.toml import read_table

_SETTINGS = {field.name: field.type for field in fields(Settings)}
_LINE_KEYS = ("question", "code", "level", "variant", "parts", "marks", "area", "written")
_LENGTHS = {
    "title": MAX_TITLE_LENGTH,
    "course": MAX_TITLE_LENGTH,
    "instructions": MAX_INSTRUCTIONS_LENGTH,
}
_MUST_BE = {
    "versions": "a whole number from 1, with no quotes",
    "choices": "true or false, with no quotes",
    "paper": '"letter" or "a4"',
    "space": '"normal" or "compact"',
    "font_size": "a number from {} to {}, with no quotes".format(*FONT_SIZES),
}
_LETTER = re.compile(r"\(?([a-z])\)?")


def read_recipe(path: Path, bank: Bank, level: Level | None) -> Recipe:
    """`level` is for the questions that name none."""
    with _at(str(path)):
        table = read_table(path, "A recipe")
        _require_known(table, [*_SETTINGS, "problems"])
        lines = _lines(table.pop("problems", None), bank, level or "medium")
        settings = Settings(**{key: _setting(key, value) for key, value in table.items()})
        if not settings.logo:
            return Recipe(settings, lines)
        picture = path.parent / settings.logo
        return Recipe(replace(settings, logo=str(picture)), lines, _logo(picture))


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None


def _require_known(table: dict[str, Any], keys: Collection[str]) -> None:
    for key in table:
        if key not in keys:
            advice = suggestion(key, keys) or f" The keys are {listing(keys)}."
            if key in _SETTINGS:
                advice = " It is for the whole quiz, so put it above the problems."
            raise UserError(f"There is no key '{key[:100]}' here.{advice}")


def _setting(key: str, value: object) -> Any:
    if key == "seed" and type(value) is int:
        value = str(value)
    if key in ("paper", "space") and isinstance(value, str):
        value = value.strip().lower()
    try:
        value = msgspec.convert(value, _SETTINGS[key])
    except msgspec.ValidationError:
        raise UserError(f"'{key}' must be {_MUST_BE.get(key, 'text in quotes')}.") from None
    if not isinstance(value, str):
        return value
    lines = value.strip().split("\n") if key == "instructions" else [value]
    text = "\n".join(printable(line.strip("\r")) for line in lines)
    if len(text) > _LENGTHS.get(key, len(text)):
        raise UserError(f"'{key}' has at most {_LENGTHS[key]:,} characters.")
    return text


def _logo(path: Path) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ValueError("is not an ordinary file")
        with path.open("rb") as file:
            content = file.read(MAX_LOGO_BYTES + 1)
        if len(content) > MAX_LOGO_BYTES:
            raise ValueError(f"is over the limit of {MAX_LOGO_BYTES:,} bytes")
        return read_logo(content).content
    except OSError as error:
        raise UserError(f"The 'logo', {path}, cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise UserError(f"The 'logo', {path}, {error}.") from None


def _lines(problems: object, bank: Bank, level: Level) -> tuple[Line, ...]:
    if not isinstance(problems, list) or not 0 < len(problems) <= MAX_PER_SHEET:
        raise UserError(
            f"'problems' must list 1 to {MAX_PER_SHEET:,} problems, as in: "
            'problems = [{ question = "odds-ratio", level = "hard" }]'
        )
    lines = []
    codes: Counter[str | None] = Counter()
    for number, written in enumerate(problems, 1):
        with _at(f"problem {number}"):
            lines.append(_line(written, bank, level))
            codes[code := lines[-1].slot.code] += 1
            if code and codes[code] > 1:
                raise UserError("Its 'code' is that of an earlier problem.")
    return tuple(_numbered(lines))


def _numbered(lines: list[Line]) -> Iterator[Line]:
    """Give each question a variant that does not depend on where the other questions stand."""
    taken = {line.slot for line in lines}
    for line in lines:
        if line.slot.code is None and line.slot.variant is None:
            slots = (line.slot._replace(variant=variant) for variant in count(1))
            line = replace(line, slot=next(slot for slot in slots if slot not in taken))
            taken.add(line.slot)
        yield line


def _line(written: object, bank: Bank, usual: Level) -> Line:
    table = {"question": written} if isinstance(written, str) else written
    if not isinstance(table, dict):
        raise UserError('Write it as { question = "odds-ratio" } or { code = "..." }.')
    _require_known(table, _LINE_KEYS)
    if not isinstance(with_writing := table.get("written", True), bool):
        raise UserError("'written' must be true or false, with no quotes.")
    slot = _slot(table, bank, usual)._replace(
        area=_area(table.get("area"), bank), keyed_only=not with_writing
    )
    return Line(slot, _parts(table.get("parts")), _marks(table.get("marks")))


def _area(written: object, bank: Bank) -> str | None:
    if written is None:
        return None
    areas = [area.id for exam in bank.exams.values() for area in exam.areas]
    if (area := str(written).strip().lower()) not in areas:
        raise UserError(f"'area' must be an exam's area: {listing(areas, last='or')}.")
    return area


def _slot(table: dict[str, Any], bank: Bank, usual: Level) -> Slot:
    if ("question" in table) == ("code" in table):
        raise UserError("It needs a 'question' or a 'code', and not both.")
    key = "code" if "code" in table else "question"
    name, level, variant = table[key], _level(table.get("level")), table.get("variant")
    if not isinstance(name, str):
        raise UserError(f"'{key}' must be text in quotes.")
    if variant is not None and not _is_count(variant):
        raise UserError("'variant' must be a whole number from 1, with no quotes.")
    if key == "code" or is_code(bank, name):
        slot = coded_slot(bank, name)
        if variant or level not in (None, slot.level):
            raise UserError(
                f"A code is one problem, so '{'variant' if variant else 'level'}' cannot change "
                f'it. For another, write question = "{slot.entry.id}" in place of the code.'
            )
        return slot
    if topic := bank.topic(name):
        raise UserError(f"'{name}' is a topic. Name a question from: examdrill list {topic.name}")
    return Slot(bank.entry(name), level or usual, variant=variant)


def _level(written: object) -> Level | None:
    for level in LEVELS:
        if str(written).strip().lower() == level:
            return level
    if written is not None:
        raise UserError('\'level\' must be "easy", "medium" or "hard".')
    return None


def _parts(written: object) -> tuple[str, ...]:
    if written is None:
        return ()
    items = written if isinstance(written, list) else [written]
    letters = [found[1] for item in items if (found := _LETTER.fullmatch(str(item).lower()))]
    if not items or len(letters) < len(items) or letters != sorted(set(letters)):
        raise UserError('\'parts\' must be letters in order, each once, such as ["a", "c"].')
    return tuple(letters)


def _marks(written: Any) -> int | tuple[int, ...] | None:
    if isinstance(written, list) and written and all(map(_is_count, written)):
        return tuple(written)
    if written is not None and not _is_count(written):
        raise UserError("'marks' must be a whole number from 1, or one for each part, as [2, 3].")
    total: int | None = written
    return total


def _is_count(value: object) -> bool:
    return type(value) is int and 0 < value < 2**63
