"""A question's values as JSON: written into a set, and read from a `--given` file."""

import dataclasses
import json
import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from examdrill.author.question import Question
from examdrill.errors import GivenError, UserError, suggestion
from examdrill.numbers.notation import listing, num

MAX_FILE_BYTES = 1_000_000
MAX_ENTRIES = 200
MAX_TEXT_LENGTH = 200
MAX_DIGITS = 12
MAX_PLACES = 20

_AS_IT_IS = (str, int, NoneType)
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?")
_DECIMAL_COMMA = re.compile(r"[-+]?(?:0,[0-9]+|[0-9]+,(?:[0-9]{1,2}|[0-9]{4,}))")
_RESPELLED = str.maketrans({"−": "-", "≥": ">=", "≤": "<="})
# Refusing these here lets every question put given text straight into its prose.
_PROSE_MARKUP = frozenset("\\$*`")


def fields_of(question: type[Question]) -> tuple[dataclasses.Field[Any], ...]:
    return dataclasses.fields(question)  # type: ignore[arg-type]


def to_json(question: Question) -> dict[str, Any]:
    """The question's values, with decimals as text. Raises TypeError on a float."""
    return {
        field.name: _plain(field.name, value)
        for field in fields_of(type(question))
        if (value := getattr(question, field.name)) is not None or field.default is not None
    }


def _plain(field: str, value: object) -> object:
    if isinstance(value, Decimal):
        return num(value)
    if isinstance(value, _AS_IT_IS):
        return value
    if isinstance(value, dict):
        return {name: _plain(field, item) for name, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(field, item) for item in value]
    raise TypeError(f"the field '{field}' holds the {type(value).__name__} {value!r}")


def read_file(path: Path) -> dict[str, Any]:
    """The JSON object in a file, with every number exactly as written."""
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes.")
    try:
        values = json.loads(data, parse_float=str, parse_int=str, object_pairs_hook=_unrepeated)
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(values, dict):
        raise UserError(f'{path} must hold one JSON object, such as {{"cutoff": 0.5}}.')
    return values


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name.strip() in values:
            raise UserError(f"The name '{name}' comes twice in one table of the given values.")
        values[name.strip()] = value
    return values


def from_json(question: type[Question], values: Mapping[str, Any]) -> Question:
    """The question on these values. Raises GivenError, which names the field at fault."""
    fields = {field.name: field for field in fields_of(question)}
    types = get_type_hints(question)
    read = {}
    for written, value in values.items():
        name = re.sub("[- ]", "_", written.lower())
        if name not in fields:
            near = suggestion(name, fields)
            raise GivenError(written, f"is not one of {listing(fields, last='or')}", near)
        if name in read:
            raise GivenError(name, "is given twice")
        read[name] = _converted(value, types[name], name)
    for name, field in fields.items():
        if name not in read and field.default is dataclasses.MISSING:
            meaning = field.metadata.get("doc", "").rstrip(".")
            raise GivenError(name, f"is missing. It holds: {meaning}" if meaning else "is missing")
    return question(**read)


def _converted(value: object, wanted: Any, field: str) -> object:
    origin, arguments = get_origin(wanted), get_args(wanted)
    if origin in (Union, UnionType):
        if value is None and NoneType in arguments:
            return None
        return _converted(value, arguments[0], field)
    if origin is dict:
        if not isinstance(value, dict):
            raise GivenError(field, 'must be a table of names and values, such as {"A": 1}')
        _require_size(len(value), 1, field)
        return {
            _text(name, field): _converted(item, arguments[1], f"{field}.{name}")
            for name, item in value.items()
        }
    if origin in (tuple, list):
        if not isinstance(value, list):
            raise GivenError(field, "must be a list in square brackets")
        _require_size(len(value), 0, field)
        types = arguments[:1] * len(value) if arguments[-1] is ... or origin is list else arguments
        if len(types) != len(value):
            raise GivenError(field, f"must have {len(types)} entries, not {len(value)}")
        return origin(
            _converted(item, item_type, f"{field}[{place}]")
            for place, (item, item_type) in enumerate(zip(value, types, strict=True), 1)
        )
    if origin is Literal or wanted is bool:
        return _one_of(value, arguments or (True, False), field)
    if wanted is str:
        return _text(value, field)
    if wanted in (int, Decimal):
        number = _decimal(value, field)
        if wanted is int and number != number.to_integral_value():
            raise GivenError(field, f"must be a whole number, not {number}")
        return wanted(number)
    raise TypeError(
        f"the field '{field}' has the type {wanted}, but must be made of Decimal, int, bool or str"
    )


def _require_size(size: int, least: int, field: str) -> None:
    if not least <= size <= MAX_ENTRIES:
        raise GivenError(
            field, f"has {size:,} entries; the limit is {MAX_ENTRIES}" if size else "is empty"
        )


def _one_of(value: object, allowed: tuple[object, ...], field: str) -> object:
    spelled = str(value).strip().translate(_RESPELLED).lower()
    for option in allowed:
        spellings = [str(option).lower()]
        if isinstance(option, int):
            spellings += [f"{option:d}", f"{option:d}.0", {0: "false", 1: "true"}.get(option, "0.")]
        if spelled in spellings:
            return option
    choices = listing(map(json.dumps, allowed), last="or")
    raise GivenError(field, f"must be {choices}, not {_quoted(value)}")


def _text(value: object, field: str) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if not 0 < len(text) <= MAX_TEXT_LENGTH:
        raise GivenError(field, f"needs text of 1 to {MAX_TEXT_LENGTH} characters")
    if not text.isprintable() or _PROSE_MARKUP & set(text):
        raise GivenError(field, rf"has {_quoted(text)}, but may not hold \, $, *, ` or controls")
    return text


def _decimal(value: object, field: str) -> Decimal:
    text = str(value).strip().translate(_RESPELLED)
    if _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if not _NUMBER.fullmatch(text):
        raise GivenError(field, f"must be a number such as 0.25, not {_quoted(value)}")
    number = Decimal(text)
    if number.adjusted() >= MAX_DIGITS or -int(number.as_tuple().exponent) > MAX_PLACES:
        limit = f"{MAX_DIGITS} digits before the point and {MAX_PLACES} after it"
        raise GivenError(field, f"may have at most {limit}")
    return Decimal(f"{number:f}")


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)[:40]
