"""What a recipe says."""

from typing import Annotated

from msgspec import Meta, Struct

from examdrill.bank.selection import Slot
from examdrill.model.sheets import FontSize, Paper, Space


class Settings(Struct, frozen=True, kw_only=True):
    """All but the problems. The fields are a recipe's keys, and the texts are literal."""

    title: str = "Practice set"
    course: str = ""
    instructions: str = ""
    logo: str = ""
    seed: str | None = None
    versions: Annotated[int, Meta(ge=1)] = 1
    choices: bool = False
    paper: Paper = "letter"
    space: Space = "normal"
    font_size: FontSize | None = None


class Line(Struct, frozen=True):
    """One problem. `parts` has the letters to keep, and `marks` is a total, or one for each."""

    slot: Slot
    parts: tuple[str, ...] = ()
    marks: int | tuple[int, ...] | None = None


class Recipe(Struct, frozen=True):
    """`logo` is the content of the picture that `settings.logo` names."""

    settings: Settings = Settings()
    lines: tuple[Line, ...] = ()
    logo: bytes | None = None
