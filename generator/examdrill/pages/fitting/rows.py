"""Arranges a problem on paper: what stands side by side, and what is kept on one page."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import ceil

from msgspec import Struct

from examdrill.model.blocks import Block, Bullets, Code, Heading, Math, Table
from examdrill.model.plots.model import Plot
from examdrill.model.view import Prompt, SolvedPart
from examdrill.pages.fitting import plots, tables, text
from examdrill.pages.style import Style

GUTTER = 12
# The room for a part's letter, for its marks, and for an option's letter.
INDENT = 19

_HEADING = 30
_LEAST_BESIDE = 205
# Side by side is harder to read, so it must save this much.
_WORTHWHILE = 24


class Asked(Struct, frozen=True):
    """A prompt with its options in `columns`, and `lines` of handwriting under it."""

    prompt: Prompt
    columns: int
    lines: int


class Beside(Struct, frozen=True):
    """An exhibit, `width` wide, to the right of other things."""

    left: list[Block | Asked]
    right: Block
    width: float


Row = Block | Beside


class Arranged(Struct, frozen=True):
    """The `opening` is the stem, with any parts that stand beside it. The other `parts` follow.

    It `is_whole` if it fits one page, and `is_joined` if it must share that with the next part.
    """

    opening: list[Row]
    parts: list[Asked]
    is_whole: bool
    is_joined: bool


def arranged(stem: Sequence[Block], prompts: Sequence[Prompt] = (), *, style: Style) -> Arranged:
    rows, used = _rows(stem, prompts, style)
    parts = [asked(prompt, style) for prompt in prompts[used:]]
    height = _HEADING + sum([_height(row, style.width, style) for row in rows])
    follows = bool(parts) and not used
    is_joined = follows and _fits(height + _height(parts[0], style.width, style), style)
    return Arranged(rows, parts, _fits(height, style), is_joined)


def asked(prompt: Prompt, style: Style, room: float | None = None) -> Asked:
    space = prompt.space
    lines = space.lines
    if style.is_compact:
        lines = ceil(lines / 3) if space.ruled else 0
    columns = _columns(prompt.options, (room or style.width) - INDENT) if prompt.options else 1
    return Asked(prompt, columns, lines)


def fits_a_page(item: Block | Asked, style: Style) -> bool:
    return _fits(_height(item, style.width, style), style)


def is_brief(part: SolvedPart, style: Style) -> bool:
    """Whether a part's solution is short enough to move whole to the next page."""
    working, room = part.working, style.width - 2 * INDENT
    blocks = [part.prompt, working.result.text, *(b for step in working.steps for b in step)]
    blocks += [note.lead + note.text for notes in part.notes for note in notes.items]
    blocks += [note.lead + note.text for note in part.attempt]
    return sum([_height(block, room, style) for block in blocks]) < style.height / 3


def _fits(height: float, style: Style) -> bool:
    # What is kept whole and does not fit is cut off, so the estimate gets a margin.
    return height < 0.85 * style.height


@lru_cache(maxsize=256)
def _columns(options: tuple[tuple[str, str], ...], room: float) -> int:
    longest = max([text.width(prose) for _, prose in options]) + INDENT + 6
    return next((n for n in (len(options), 3, 2) if n * longest <= room), 1)


def _rows(stem: Sequence[Block], prompts: Sequence[Prompt], style: Style) -> tuple[list[Row], int]:
    """The rows, and how many of the prompts are in them."""
    rows: list[Row] = []
    waiting, used = list(stem), 0
    while waiting:
        block = waiting.pop(0)
        if not isinstance(block, Table | Plot | Code) or style.is_large:
            rows.append(block)
        elif waiting and (pair := _pair(block, waiting[0], style)):
            rows.append(pair)
            del waiting[0]
        elif found := _beside(block, rows[-1:], waiting, prompts, style):
            beside, before, after = found
            rows[len(rows) - before :] = [beside]
            used = max(0, after - len(waiting))
            del waiting[:after]
        else:
            rows.append(block)
    return rows, used


def _pair(left: Block, right: Block, style: Style) -> Beside | None:
    if not isinstance(right, Table | Plot | Code):
        return None
    if isinstance(left, Plot) and isinstance(right, Plot):
        left, right = (_within(plot, (style.width - GUTTER) / 2, style) for plot in (left, right))
    elif isinstance(right, Plot):
        right = _within(right, style.width - GUTTER - _width(left, style), style)
    elif isinstance(left, Plot):
        left = _within(left, style.width - GUTTER - _width(right, style), style)
    spare = style.width - GUTTER - _width(left, style) - _width(right, style)
    pair = Beside([left], right, _width(right, style) + spare / 2)
    return pair if spare >= 0 and _fits(_height(pair, style.width, style), style) else None


def _beside(
    exhibit: Block,
    previous: list[Row],
    waiting: list[Block],
    prompts: Sequence[Prompt],
    style: Style,
) -> tuple[Beside, int, int] | None:
    """The exhibit with its neighbours, and how many of them came before it and after it."""
    if isinstance(exhibit, Plot):
        exhibit = _within(exhibit, style.width - GUTTER - _LEAST_BESIDE, style)
    width = _width(exhibit, style)
    room, tall = style.width - GUTTER - width, _height(exhibit, width, style)
    if room < _LEAST_BESIDE or tall > style.height / 2:
        return None
    before = [row for row in previous if isinstance(row, str)]
    items: list[Block | Asked] = list(before)
    for item in (*waiting, *prompts):
        if isinstance(item, Prompt) and not item.space.ruled:
            items.append(asked(item, style, room))
        elif isinstance(item, str | Bullets):
            items.append(item)
        else:
            break
    narrow = [0, *accumulate([_height(item, room, style) for item in items])]
    wide = [0, *accumulate([_height(_at_full_width(i, style), style.width, style) for i in items])]
    saving, start, end = max(
        (wide[end] - wide[start] - max(0, narrow[end] - narrow[start] - tall), -start, -end)
        for start in range(len(before) + 1)
        for end in range(len(before), len(items) + 1)
    )
    if saving < _WORTHWHILE:
        return None
    return Beside(items[-start:-end], exhibit, width), len(before) + start, -end - len(before)


def _at_full_width(item: Block | Asked, style: Style) -> Block | Asked:
    return asked(item.prompt, style) if isinstance(item, Asked) else item


def _within(plot: Plot, room: float, style: Style) -> Plot:
    """The plot a little narrower if it must be, and if that costs it nothing."""
    picture = plots.fitted(plot, style)
    excess = (picture.width - room) / picture.scale
    if not 0 < excess < plot.width / 4:
        return plot
    narrow = plots.narrowed(plot, ceil(excess))
    figure = plots.fitted(narrow, style).figure
    is_as_clear = plots.clashes(figure) <= plots.clashes(picture.figure)
    return narrow if is_as_clear and figure.height <= picture.figure.height else plot


def _width(exhibit: Block, style: Style) -> float:
    if isinstance(exhibit, Plot):
        return plots.fitted(exhibit, style).width
    if isinstance(exhibit, Table):
        first, *others = tables.fitted(exhibit, style.width)
        # A caption needs some width, however narrow its table.
        return style.width if others else max(first.width, min(150, text.width(exhibit.caption)))
    return text.display_width(exhibit) if isinstance(exhibit, Code) else style.width


def _height(item: Row | Asked, room: float, style: Style) -> float:
    match item:
        case str():
            return text.height(item, room) + text.GAP
        case Asked():
            return _asked_height(item, room, style)
        case Beside(left, right, width):
            beside = sum([_height(other, room - width - GUTTER, style) for other in left])
            return max(beside, _height(right, width, style))
        case Table():
            return sum([piece.height + 10 for piece in tables.fitted(item, style.width)])
        case Plot():
            return plots.fitted(item, style).height + text.height(item.caption, room) + 10
        case Code():
            return 10 + 10 * len(item.text.splitlines()) * text.shrinkage(item, room)
        case Bullets():
            return sum([text.height(prose, room - 10) + 1 for prose in item.items]) + text.GAP
        case Math() | Heading():
            return 2.5 * text.LINE


def _asked_height(item: Asked, room: float, style: Style) -> float:
    prompt = item.prompt
    height = text.height(prompt.in_full, room - 2 * INDENT) + item.lines * style.pitch + 6
    if prompt.space.blanks and not item.lines:
        height += text.LINE / 2
    if item.columns > 1:
        return height + ceil(len(prompt.options) / item.columns) * (text.LINE + 1)
    return height + sum([text.height(prose, room - 2 * INDENT) + 1 for _, prose in prompt.options])
