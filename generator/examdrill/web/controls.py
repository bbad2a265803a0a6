"""The control for each kind of answer: its cells, and the text that the marker gets from them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from examdrill.study.quiz.views import PartView

# An empty cell, which no grammar reads.
_GAP = "_"
_NONE = "none"
_INTERVAL = re.compile(r"([(\[])(.*?), (.*)([)\]])")


class Control(NamedTuple):
    """`kind` is the part's, or "text" for a plain box. Cell 0 of part 1a is the field `1a.0`."""

    kind: str
    cells: list[str]


def control_for(part: PartView, text: str) -> Control:
    """One that holds the text. What was typed in a terminal may fit only a plain box."""
    own = Control(part.prompt.kind, _cells(part, text))
    return own if _text(part, own.cells) == text else Control("text", [text])


def text_sent(part: PartView, form: Mapping[str, str]) -> str:
    if (boxed := form.get(f"{part.label}.text")) is not None:
        return tidied(boxed)
    cells = [tidied(form.get(f"{part.label}.{at}", "")) for at in range(len(_cells(part, "")))]
    return _text(part, cells)


def tidied(text: str) -> str:
    """A form sends each line break as two characters."""
    return text.replace("\r\n", "\n").strip()


def _text(part: PartView, cells: list[str]) -> str:
    match part.prompt.kind:
        case "cases":
            return ", ".join(
                name for name, on in zip((*part.names, _NONE), cells, strict=True) if on
            )
        case "ranking":
            placed = list(zip(part.names, cells, strict=True))
            places = sorted(set(filter(None, cells)), key=lambda place: (len(place), place))
            return " > ".join(" = ".join(n for n, at in placed if at == place) for place in places)
        case "counts" if any(cells):
            return " ".join(_count(cell) for cell in cells)
        case "interval" if cells[1] or cells[2]:
            return f"{cells[0]}{cells[1] or _GAP}, {cells[2] or _GAP}{cells[3]}"
        case "counts" | "interval":
            return ""
    return cells[0]


def _count(cell: str) -> str:
    """A space would start the next count."""
    return re.sub(r"\s+", "" if re.fullmatch(r"\d+(\s\d{3})+|.*\+.*", cell) else _GAP, cell) or _GAP


def _cells(part: PartView, text: str) -> list[str]:
    match part.prompt.kind:
        case "choice":
            return [text if text in dict(part.prompt.options) else ""]
        case "cases":
            return ["on" * (name in text.split(", ")) for name in (*part.names, _NONE)]
        case "ranking":
            groups = enumerate(text.split(" > "), 1)
            places = {name: str(at) for at, group in groups for name in group.split(" = ")}
            return [places.get(name, "") for name in part.names]
        case "counts":
            counts = text.split() if len(text.split()) == len(part.names) else [_GAP] * 4
            return ["" if count == _GAP else count for count in counts]
        case "interval":
            found = _INTERVAL.fullmatch(text)
            return [c.strip(_GAP) for c in found.groups()] if found else ["(", "", "", ")"]
    return [text]
