"""One galley, in PDF's drawing operators. Sizes are in design points, from its top left."""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from examdrill.pages.galleys.text import NotPlainError, text_object, words_of

# In ems. As in Typst, a line reaches from the top of its capitals to its baseline.
_CAPITALS = 0.683
_LEADING = 0.57
_SPACE = 0.333


class Galley:
    """It is printed at `scale`, with its text over its `shapes`."""

    def __init__(self, width: float, height: float = 0, scale: float = 1) -> None:
        self.width, self.height, self.scale = width, height, scale
        self.shapes: list[str] = []
        self._texts: list[str] = []

    def put(self, code: str, size: float, left: float, top: float) -> None:
        """A line of text, by the code of its runs."""
        self._texts.append(f"{_position(size, left, top)}[({code})]TJ\n")

    def add_paragraph(self, sorts: str, size: float, first: float, hanging: float) -> None:
        """At the foot. Its first line is indented by `first`, and the others by `hanging`."""
        widths, codes = zip(*words_of(sorts), strict=True)
        starts = [0, *accumulate(widths)]
        word, left = 0, first
        while word < len(codes):
            # The space after a line's last word may hang in the margin.
            room = (self.width - left) / size + _SPACE
            end = bisect_right(starts, starts[word] + room) - 1
            if end == word:
                raise NotPlainError
            self.put("".join(codes[word:end]), size, left, self.height)
            self.height += (_CAPITALS + _LEADING) * size
            word, left = end, hanging
        self.height -= _LEADING * size

    def operators(self) -> str:
        return f"q {' '.join(self.shapes)} Q {text_object(self._texts)}"


@lru_cache(maxsize=8192)
def _position(size: float, left: float, top: float) -> str:
    return f"{size} 0 0 -{size} {left:.2f} {top + _CAPITALS * size:.2f} Tm"
