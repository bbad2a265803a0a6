"""What a page's form says of each open part, set against what the sitting now holds.

A form has a stamp of the answer that it began with. So a tab that has fallen behind overwrites
nothing: what it left alone is passed over, and what it changed is a clash to be settled.
"""

from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from examdrill.study.quiz.views import PartView, ProblemView
from examdrill.web.controls import Control, control_for, text_sent, tidied

# A second try at one of these is most often a small change to the first.
_MENDED = ("cases", "counts", "interval", "ranking")


class Sent(NamedTuple):
    part: PartView
    text: str
    stamp: str

    @property
    def is_new(self) -> bool:
        """Whether this page changed it, to something that is not saved."""
        return stamp_of(self.text) != self.stamp and self.text != standing(self.part)

    @property
    def clashes(self) -> bool:
        """Whether taking it would lose what another window has saved since."""
        saved = standing(self.part)
        return stamp_of(saved) != self.stamp and saved not in ("", self.text)

    @property
    def is_kept(self) -> bool:
        return self.text in (
            "",
            self.part.chosen,
            *map(tidied, (*self.part.typed, self.part.draft)),
        )


class Setback(NamedTuple):
    """Why `text` was not taken: a `note` in prose, or else a clash."""

    text: str
    note: str = ""


class Field(NamedTuple):
    """An open part, as a page shows it. `rival` is a saved answer that clashes with it."""

    control: Control
    stamp: str
    note: str
    rival: str


def standing(part: PartView) -> str:
    """What the part's control starts with."""
    may_stand = not part.feedback or part.prompt.kind in _MENDED
    last = (part.chosen or "".join(part.typed[-1:])) if may_stand else ""
    return tidied(part.draft) or tidied(last)


def stamp_of(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def sent_for(problem: ProblemView, form: Mapping[str, str]) -> list[Sent]:
    return [
        Sent(part, text_sent(part, form), stamp)
        for part in problem.parts
        if (stamp := form.get(f"{part.label}.stamp"))
    ]


def fields_of(problem: ProblemView, setbacks: Mapping[str, Setback]) -> dict[str, Field]:
    fields = {}
    for part in problem.parts:
        if part.status == "open":
            saved, setback = standing(part), setbacks.get(part.label)
            text, note = setback or (saved, "")
            rival = saved if setback and not note else ""
            fields[part.label] = Field(control_for(part, text), stamp_of(saved), note, rival)
    return fields
