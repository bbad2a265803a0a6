"""A posed problem: frozen, plain data that everything downstream works from."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any, Literal

from msgspec import Struct

from examdrill.model.blocks import Block
from examdrill.model.parts import AnyPart, Written

Level = Literal["easy", "medium", "hard"]
LEVELS: tuple[Level, ...] = ("easy", "medium", "hard")


class Problem(Struct, frozen=True, kw_only=True):
    """The stem and the parts; a solution ends with `review` (tables, pictures) and `check`.

    The other fields say where it came from, and are filled in when a question is drawn or posed.
    One that is posed on a user's own values has no level or code, and only one that is drawn for
    an exam has an `area`.
    """

    stem: Sequence[Block]
    parts: Sequence[AnyPart]
    review: Sequence[Block] = []
    check: str = ""
    question: str = ""
    title: str = ""
    level: Level | None = None
    code: str | None = None
    given: dict[str, Any] = {}
    area: str | None = None

    def __post_init__(self) -> None:
        if not 0 < len({part.name for part in self.parts}) == len(self.parts) <= 26:
            raise ValueError("a problem needs 1 to 26 parts, each with a name of its own")

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)

    @property
    def has_writing(self) -> bool:
        return any(isinstance(part, Written) for part in self.parts)

    @property
    def lettered(self) -> list[tuple[str, AnyPart]]:
        return list(zip(ascii_lowercase, self.parts, strict=False))

    def labelled(self, number: int) -> list[tuple[str, AnyPart]]:
        """Each part with its label, such as 3a if this is problem 3."""
        return [(f"{number}{letter}", part) for letter, part in self.lettered]


class Article(Struct, frozen=True):
    """Something to read with nothing to answer, such as a refresher. The title is literal."""

    title: str
    blocks: Sequence[Block]
