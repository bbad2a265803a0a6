"""set.json. It is plain data: reading one runs nothing and needs no question."""

import codecs
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from examdrill.errors import UserError
from examdrill.problem import Exercise
from examdrill.sets.model import PracticeSet

NAME = "set.json"
FORMAT = 2
MAX_BYTES = 2_000_000_000

_encode = msgspec.json.Encoder().encode


class _Header(msgspec.Struct):
    format: int


def locate(path: Path) -> Path:
    """The file, given it or its folder."""
    if path.is_dir() and not (path / NAME).exists():
        raise UserError(f"{path} has no {NAME}, so it is not a set's folder.")
    return path / NAME if path.is_dir() else path


def load(path: Path) -> PracticeSet:
    path = locate(path)
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    try:
        version = msgspec.json.decode(data, type=_Header).format
        if version > FORMAT:
            raise UserError(
                f"{path} has format {version}, from a newer examdrill; this one reads up to "
                f"format {FORMAT}. Upgrade examdrill to open it."
            )
        if version < 1:
            raise ValueError(f"there is no format {version}")
        practice = msgspec.json.decode(data, type=PracticeSet)
        for sheet in practice.sheets:
            for label, _, part in sheet.labelled():
                if part.contradicts_itself():
                    raise ValueError(
                        f"part {label} of sheet {sheet.id} has a key or a trap that does not fit"
                    )
        return practice
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{path} is damaged, or is not a set's file: {error}.") from None


def encode(practice: PracticeSet) -> Iterator[bytes]:
    """The file's bytes, in pieces, with one problem on each line."""
    yield _opened({"format": FORMAT, **asdict(practice)}, "sheets")
    for index, sheet in enumerate(practice.sheets):
        yield (b",\n" if index else b"\n") + _opened(asdict(sheet), "problems") + b"\n"
        yield b",\n".join([_problem(n, problem) for n, problem in enumerate(sheet.problems, 1)])
        yield b"]}"
    yield b"]}\n"


def _opened(fields: dict[str, object], last: str) -> bytes:
    """An object up to the opening bracket of the list that ends it."""
    del fields[last]
    return _encode(fields | {last: []}).removesuffix(b"]}")


def _problem(number: int, problem: Exercise) -> bytes:
    parts = [
        {"name": part.name, "label": label, "kind": part.kind, "places": None} | asdict(part)
        for label, part in problem.labelled(number)
    ]
    return _encode({"question": problem.question, **asdict(problem), "parts": parts})
