"""set.json. It is plain data: reading one runs nothing and needs no question."""

import codecs
import re
import stat
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from examdrill.errors import UserError
from examdrill.model.logo import read_logo
from examdrill.model.problem import Problem
from examdrill.model.sheets import PracticeSet, Sheet
from examdrill.system.scratch import recover

NAME = "set.json"
FORMAT = 2
# The most problems that a set holds, all of the bank's longest question, take about 0.9 GB.
MAX_BYTES = 1_200_000_000

# A larger file is read only if it starts and ends as a set does.
_SMALL_BYTES = 10_000_000
_GLANCE_BYTES = 4096
_START = re.compile(rb'\s*\{\s*"format"\s*:\s*([0-9]{1,9})\s*,')
# These are left out where they are empty.
_OF_MOCKS = ("mock", "preamble", "appendix", "files")

_encode = msgspec.json.Encoder().encode


class _Header(msgspec.Struct):
    format: int


def locate(path: Path) -> Path:
    """The file, given it or its folder. A write there that was cut short is put right first."""
    recover(path if path.is_dir() else path.parent)
    if path.is_dir() and not (path / NAME).exists():
        raise UserError(f"{path} has no {NAME}, so it is not a set's folder.")
    return path / NAME if path.is_dir() else path


def load(path: Path) -> PracticeSet:
    path = locate(path)
    try:
        data = _read(path)
        _require_known(msgspec.json.decode(data, type=_Header).format, path)
        practice = msgspec.json.decode(data, type=PracticeSet)
        _require_picture(practice.logo)
        for sheet in practice.sheets:
            for label, _, part in sheet.labelled():
                if part.contradicts_itself():
                    raise ValueError(
                        f"part {label} of sheet {sheet.id} has a key or a trap that does not fit"
                    )
        return practice
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{path} is damaged, or is not a set's file: {error}.") from None


def _read(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("it is not an ordinary file")
    if status.st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
    with path.open("rb") as file:
        if status.st_size > _SMALL_BYTES:
            start = _START.match(file.read(_GLANCE_BYTES).removeprefix(codecs.BOM_UTF8))
            if not start:
                raise ValueError('it does not start with its "format"')
            _require_known(int(start[1]), path)
            file.seek(status.st_size - _GLANCE_BYTES)
            if not file.read(_GLANCE_BYTES).rstrip().endswith(b"}"):
                raise ValueError("it is cut short")
            file.seek(0)
        return file.read(status.st_size).removeprefix(codecs.BOM_UTF8)


def _require_picture(logo: bytes | None) -> None:
    try:
        if logo is not None:
            read_logo(logo)
    except ValueError as error:
        raise ValueError(f"the logo {error}") from None


def _require_known(version: int, path: Path) -> None:
    if version > FORMAT:
        raise UserError(
            f"{path} has format {version}, from a newer examdrill; this one reads up to "
            f"format {FORMAT}. Upgrade examdrill to open it."
        )
    if version < 1:
        raise ValueError(f"there is no format {version}")


def encode(practice: PracticeSet) -> Iterator[bytes]:
    """The file's bytes, in pieces, with one problem on each line."""
    size = 0
    for piece in _pieces(practice):
        if (size := size + len(piece)) > MAX_BYTES:
            raise UserError(
                f"The set's file would be over the limit of {MAX_BYTES:,} bytes. Make fewer "
                "sheets or problems."
            )
        yield piece


def same_sheet(one: Sheet, other: Sheet) -> bool:
    """Whether they print and mark alike. A problem that was read back equals only as saved."""
    return _encode(replace(one, roster={})) == _encode(replace(other, roster={}))


def _pieces(practice: PracticeSet) -> Iterator[bytes]:
    yield _opened({"format": FORMAT, **asdict(practice)}, "sheets")
    for index, sheet in enumerate(practice.sheets):
        yield (b",\n" if index else b"\n") + _opened(asdict(sheet), "problems") + b"\n"
        yield b",\n".join([_problem(n, problem) for n, problem in enumerate(sheet.problems, 1)])
        yield b"]}"
    yield b"]}\n"


def _opened(fields: dict[str, object], last: str) -> bytes:
    """An object up to the opening bracket of the list that ends it."""
    kept = {
        name: value
        for name, value in fields.items()
        if name != last and (value or name not in _OF_MOCKS)
    }
    return _encode(kept | {last: []}).removesuffix(b"]}")


def _problem(number: int, problem: Problem) -> bytes:
    parts = [
        {"name": part.name, "label": label, "kind": part.kind, "places": None} | asdict(part)
        for label, part in problem.labelled(number)
    ]
    fields = {"question": problem.question, **asdict(problem), "parts": parts}
    if problem.area is None:
        del fields["area"]
    return _encode(fields)
