"""Prose and blocks on a terminal. Text is only ever handed to rich as text, never as markup."""

from collections.abc import Iterable, Sequence
from typing import Literal

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from examdrill.markup import math
from examdrill.markup.prose import Dialect, plain, printable, translate
from examdrill.model.blocks import Block, Bullets, Code, Heading, Math, Table
from examdrill.model.plots.description import describe
from examdrill.model.plots.model import Plot
from examdrill.model.plots.text import draw_text
from examdrill.terminal.encoding import encodable

# Longer lines are hard to read, however wide the window.
_MAX_WIDTH = 100
# A mark for where bold starts and stops; `printable` keeps it out of any real text.
_BOLD = "\x01"
# Stands for a space at which a line must not break, until the lines are laid out.
_TIE = "\ue000"
_SHORT_FORMULA = 24
_FEW_COLUMNS = 4


def _formula(tex: str) -> str:
    text = math.to_text(tex)
    return text.replace(" ", "\xa0") if len(text) <= _SHORT_FORMULA else text


_PROSE = Dialect(
    literal=printable,
    math=_formula,
    code=printable,
    strong=lambda inner: f"{_BOLD}{inner}{_BOLD}",
    typeset=False,
)
_JUSTIFY: dict[str, Literal["left", "center", "right"]] = {"l": "left", "c": "center", "r": "right"}


class Screen:
    def __init__(self, console: Console | None = None, *, describes_plots: bool = False) -> None:
        self.console = console or Console(markup=False, emoji=False, highlight=False)
        self.console.width = min(self.console.width, _MAX_WIDTH)
        # Lines written so far, so that a caller can tell what has scrolled out of sight.
        self.lines = 0
        self.describes_plots = describes_plots
        # Those shown since a caller last cleared it.
        self.plots: list[Plot] = []

    def text(self, prose: str, style: str = "", tie: str = " ") -> Text:
        words = translate(prose, _PROSE).split("\xa0")
        pieces = tie.join(encodable(word, self.console.encoding) for word in words).split(_BOLD)
        styled = ((piece, "bold" if index % 2 else "") for index, piece in enumerate(pieces))
        return Text.assemble(*styled, style=style)

    def say(self, prose: str = "", style: str = "", *, indent: int = 0, lead: str = "") -> None:
        """A paragraph. Lines after the first hang clear of `lead`, such as "(a) "."""
        margin = " " * (indent + len(lead))
        lines = self.text(prose, style, _TIE).wrap(
            self.console, max(10, self.console.width - len(margin))
        )
        self.lines += len(lines)
        for number, line in enumerate(lines):
            line.rstrip()
            line.plain = line.plain.replace(_TIE, " ")
            self.console.print(
                Text(margin if number else " " * indent + lead) + line, soft_wrap=True
            )

    def rule(self, prose: str) -> None:
        self.lines += 1
        self.console.rule(self.text(prose, "bold"), align="left", style="dim")

    def blocks(self, blocks: Iterable[Block], indent: int = 0) -> None:
        """Blocks with an empty line after each, except a heading."""
        for block in blocks:
            self.block(block, indent)
            if not isinstance(block, Heading):
                self.say()

    def block(self, block: Block, indent: int = 0) -> None:
        if isinstance(block, str):
            self.say(block, indent=indent)
        elif isinstance(block, Heading):
            self.say(block.text, "bold", indent=indent)
        elif isinstance(block, Math):
            self.say(f"${block.tex.strip()}$", indent=indent + 4)
        elif isinstance(block, Bullets):
            for item in block.items:
                self.say(item, indent=indent, lead="- ")
        elif isinstance(block, Code):
            self.verbatim(block.text.splitlines(), indent + 2)
        elif isinstance(block, Table):
            if block.caption:
                self.say(block.caption, "italic", indent=indent + 2)
            for number, piece in enumerate(self._fitted(block, self.console.width - indent - 1)):
                if number:
                    self.say()
                self.lines += len(piece.rows) + 2
                self.console.print(Padding(self._grid(piece), (0, 0, 0, indent + 1), expand=False))
        else:
            self._plot(block, indent + 2)

    def describe(self, plot: Plot, indent: int = 0) -> None:
        self.say(f"**Plot.** {plot.caption}", indent=indent)
        self.say(plain(describe(plot)), indent=indent)

    def typed(self, text: str, *, indent: int = 0, lead: str = "") -> None:
        """A learner's own text, with its line breaks."""
        for number, line in enumerate(text.splitlines()):
            self.say(plain(line), indent=indent, lead=" " * len(lead) if number else lead)

    def _plot(self, plot: Plot, indent: int) -> None:
        if plot not in self.plots:
            self.plots.append(plot)
        if self.describes_plots:
            self.describe(plot, indent)
        else:
            self.verbatim(draw_text(plot), indent)
            self.say(plot.caption, "italic", indent=indent)

    def verbatim(self, lines: Sequence[str], indent: int) -> None:
        shown = [encodable(printable(line), self.console.encoding) for line in lines]
        spare = self.console.width - max(map(len, shown), default=0)
        self.lines += len(shown)
        for line in shown:
            self.console.print(Text(" " * max(0, min(indent, spare)) + line), soft_wrap=True)

    def _fitted(self, table: Table, room: int) -> list[Table]:
        """Figures cannot wrap, so a wide table of them is halved, with the first column in both."""
        count = len(table.header)
        if count <= _FEW_COLUMNS or any(" " in cell for row in table.rows for cell in row[1:]):
            return [table]
        columns = zip(*table.rows, strict=True)
        if sum(max(len(self.text(cell)) for cell in column) + 2 for column in columns) <= room:
            return [table]

        def part(kept: Sequence[int]) -> list[Table]:
            header, *rows = (tuple(row[at] for at in kept) for row in (table.header, *table.rows))
            align = "".join(table.align[at] for at in kept)
            return self._fitted(Table(header, tuple(rows), align), room)

        middle = count // 2 + 1
        return [*part(range(middle)), *part([0, *range(middle, count)])]

    def _grid(self, table: Table) -> RenderableType:
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
        for heading, align in zip(table.header, table.align, strict=True):
            # Folding keeps every digit, where rich's default would cut a cell short.
            grid.add_column(self.text(heading), justify=_JUSTIFY[align], overflow="fold")
        for row in table.rows:
            grid.add_row(*map(self.text, row))
        return grid
