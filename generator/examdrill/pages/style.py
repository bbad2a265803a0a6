"""How large and how dense a page is.

Sizes are worked out in design points, of which the text's size is always 10. So large print is
the same layout on a smaller page, magnified.
"""

from functools import cached_property

from msgspec import Struct

from examdrill.model.sheets import Paper, Space

DESIGN_SIZE = 10

_PAPERS = {"letter": (612.0, 792.0), "a4": (595.3, 841.9)}
_SIZES = {"normal": 10.0, "compact": 9.0}
_LARGE_FROM = 12
_HANDWRITING = 18


class Style(Struct, frozen=True, dict=True):
    """A `tagged` PDF tells a screen reader its structure, and takes longer to set."""

    paper: Paper = "letter"
    space: Space = "normal"
    font_size: float | None = None
    tagged: bool = True

    @cached_property
    def size(self) -> float:
        return self.font_size or _SIZES[self.space]

    @cached_property
    def zoom(self) -> float:
        """The points in a design point."""
        return self.size / DESIGN_SIZE

    @cached_property
    def is_compact(self) -> bool:
        return self.space == "compact"

    @cached_property
    def is_large(self) -> bool:
        return self.size > _LARGE_FROM

    @cached_property
    def paper_size(self) -> tuple[float, float]:
        """In points, as the margins are."""
        return _PAPERS[self.paper]

    @cached_property
    def margin(self) -> int:
        return 42 if self.is_compact or self.is_large else 50

    @cached_property
    def foot(self) -> int:
        """The margin that holds the page's number."""
        return max(self.margin, round(22 + 2.4 * self.size))

    @cached_property
    def width(self) -> float:
        """Of the text, in design points, as all below are."""
        return (self.paper_size[0] - 2 * self.margin) / self.zoom

    @cached_property
    def height(self) -> float:
        return (self.paper_size[1] - self.margin - self.foot) / self.zoom

    @cached_property
    def pitch(self) -> float:
        """Of lines of handwriting, which does not shrink with the print."""
        return round(_HANDWRITING / min(1, self.zoom), 1)

    @cached_property
    def long_word(self) -> int:
        """From so many characters, a word that a user typed may break anywhere."""
        return 14 if self.is_large else 26

    @cached_property
    def plot_scale(self) -> float:
        return 1.0 if self.is_large else 0.85 if self.is_compact else 0.9


USUAL = Style()
