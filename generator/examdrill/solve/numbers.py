"""Reads a column of scores in one notation: percent or not, with a decimal point or comma."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from examdrill.errors import UserError
from examdrill.solve.cells import Cells

MAX_LENGTH = 100

_GAPS = " '’\u00a0\u202f"
_MARKS = {"point": ".", "comma": ","}
_NOTATIONS = {
    name: re.compile(
        rf"[-+]?(?:(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)(?:[eE][-+]?[0-9]{{1,3}})?"
        rf"|[1-9][0-9]{{0,2}}(?:[{'.,'.replace(mark, '')}{_GAPS}][0-9]{{3}})+(?:[{mark}][0-9]*)?)"
    )
    for name, mark in _MARKS.items()
}
_READS_TWO_WAYS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_UNDER_A_THOUSAND = re.compile(r"[-+]?[0-9]{1,3}")
_TEN_OR_MORE = re.compile(r"[-+]?[1-9][0-9]")
_UNGROUPED = re.compile(r"[-+]?[0-9]{4}")
_ZERO = re.compile(r"[-+]?0*[.,]?0*")
_LONG_EXPONENT = re.compile(r"e[-+]?[0-9]{4}")


class ScoreColumn(NamedTuple):
    """`texts` decide; `floats` only sort quickly, and may tie where the texts do not."""

    name: str
    texts: list[str]
    floats: NDArray[np.float64]

    @classmethod
    def of(cls, name: str, texts: list[str]) -> "ScoreColumn":
        return cls(name, texts, np.fromiter(map(float, texts), np.float64, len(texts)))


def exact_score(text: str) -> Decimal | None:
    """One number on its own, such as a cutoff, or None if it is not a finite number."""
    bare = _bare(text)
    # With no column to go by, a lone mark is a decimal mark.
    order = ("comma", "point") if "." not in bare else ("point", "comma")
    notation = next((name for name in order if _NOTATIONS[name].fullmatch(bare)), None)
    if notation is None or len(bare) > MAX_LENGTH:
        return None
    plain = bare.translate(_to_plain(notation))
    return Decimal(_hundredths(plain) if "%" in text else plain)


def read_scores(
    cells: Cells, decimal: str | None, tell: Callable[[str], None], *, typed: bool
) -> ScoreColumn:
    """`typed` says that the file knows numbers from text, as a spreadsheet does."""
    is_plain = decimal == "point" or (not decimal and (typed or not _may_be_grouped(cells.texts)))
    if is_plain and (column := _plain(cells)):
        return column
    bare = cells._replace(texts=list(map(_bare, cells.texts)))
    notation = _notation(bare, decimal, tell, typed=typed)
    joined = "\n".join(bare.texts).translate(_to_plain(notation))
    del bare
    texts = [
        _hundredths(plain) if "%" in written else plain
        for plain, written in zip(joined.split("\n"), cells.texts, strict=True)
    ]
    column = ScoreColumn.of(cells.name, texts)
    _require_one_scale(cells, column, typed=typed)
    return column._replace(floats=np.nan_to_num(column.floats))


def _plain(cells: Cells) -> ScoreColumn | None:
    """The column, if it is written as programs write numbers."""
    joined = " ".join(cells.texts).lower()
    # Python would also read 1_000 and other scripts' digits.
    if not joined.isascii() or "_" in joined or _LONG_EXPONENT.search(joined):
        return None
    try:
        column = ScoreColumn.of(cells.name, cells.texts)
    except ValueError:
        return None
    fits = np.isfinite(column.floats).all() and max(map(len, cells.texts)) <= MAX_LENGTH
    return column if fits else None


def _bare(text: str) -> str:
    return text.strip().replace("−", "-").removesuffix("%").rstrip()


def _to_plain(notation: str) -> dict[int, str | None]:
    return {**dict.fromkeys(map(ord, ".," + _GAPS)), ord(_MARKS[notation]): "."}


def _hundredths(plain: str) -> str:
    digits, _, exponent = plain.lower().partition("e")
    return f"{digits}e{int(exponent) - 2}" if exponent else f"{plain}e-2"


def _may_be_grouped(texts: list[str]) -> bool:
    """Whether these are like 1.250 and 980, whose order depends on what the point is."""
    whole = (text for text in map(str.strip, texts) if not _READS_TWO_WAYS.fullmatch(text))
    return (
        all(map(_UNDER_A_THOUSAND.fullmatch, whole))
        and any("." in text for text in texts)
        and any(_TEN_OR_MORE.match(text.strip()) and "." not in text for text in texts)
    )


def _notation(
    cells: Cells, decimal: str | None, tell: Callable[[str], None], *, typed: bool
) -> str:
    texts = cells.texts
    fitting = [
        name
        for name in ([decimal] if decimal else _NOTATIONS)
        if max(map(len, texts)) <= MAX_LENGTH and all(map(_NOTATIONS[name].fullmatch, texts))
    ]
    if not fitting:
        raise _misfit(cells, decimal)
    notation = fitting[0]
    if decimal:
        return notation
    separator = ".,".replace(_MARKS[notation], "")
    grouped = [text for text in texts if separator in text]
    if len(fitting) > 1:
        is_open = bool(grouped) or (not typed and _may_be_grouped(texts))
    else:
        # 1.000 beside 0,85 is as likely a slip as a thousand, and so it is beside 1250,5.
        others = [text for text in texts if separator not in text] if grouped else []
        is_open = bool(grouped) and all(map(_READS_TWO_WAYS.fullmatch, grouped))
        is_open = is_open and (
            (typed and separator == ".")
            or any(map(_UNGROUPED.match, others))
            or not any(map(_TEN_OR_MORE.match, others))
        )
    if is_open:
        flags = " or ".join(f"--decimal {name}" for name in fitting)
        raise UserError(
            f"The score in '{cells.name}' reads two ways in "
            f"{cells.places(_READS_TWO_WAYS.fullmatch)}: its mark may part the thousands or the "
            f"decimals. Give {flags}, or save the column with no thousands separator."
        )
    if grouped:
        meant = grouped[0].translate(_to_plain(notation))
        tell(f"Taking '{cells.name}' to have a decimal {notation}, so {grouped[0]} is {meant}.")
    return notation


def _misfit(cells: Cells, decimal: str | None) -> UserError:
    def fits(text: str) -> list[str]:
        readable = len(text) <= MAX_LENGTH
        return [name for name, form in _NOTATIONS.items() if readable and form.fullmatch(text)]

    if not all(map(fits, cells.texts)):
        return cells.unreadable("score", lambda text: not fits(text))
    if decimal:
        places = cells.places(lambda text: decimal not in fits(text))
        return UserError(f"--decimal {decimal} does not fit '{cells.name}' in {places}.")
    points = cells.places(lambda text: fits(text) == ["point"], 3)
    commas = cells.places(lambda text: fits(text) == ["comma"], 3)
    return UserError(
        f"'{cells.name}' has a decimal point in {points}, but a decimal comma in {commas}. "
        "Write the whole column one way."
    )


def _require_one_scale(cells: Cells, column: ScoreColumn, *, typed: bool) -> None:
    """Beside 90%, 20 may be 20% and 0.5 may be 0.5%. In a spreadsheet, 0.5 is what 50% holds."""
    has_sign = np.fromiter(("%" in text for text in cells.texts), np.bool_, len(cells.texts))
    if has_sign.any() and (np.abs(column.floats[~has_sign]) > int(typed)).any():
        signed = cells.places(lambda text: "%" in text, 3)
        unsigned = cells.places(lambda t: "%" not in t and not _ZERO.fullmatch(t.strip()), 3)
        raise UserError(
            f"'{cells.name}' has a percent sign in {signed}, but none in {unsigned}. "
            "Write the whole column one way."
        )
