"""What is said of a problem, worked out once, so that each format and front end only draws it.

All text is prose.
"""

from functools import lru_cache
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from examdrill.model.blocks import Block, Table
from examdrill.model.parts import AnyPart, Choice, Number, Written
from examdrill.model.problem import Problem

RUBRIC = "Marks are in brackets. Round only your final answers, and round halves away from zero."
KEY_HEADING = "Answer key"
CHECKLIST_HEADING = "A full answer:"


class Blank(NamedTuple):
    """A line to write an answer on, between two words that may be empty."""

    before: str
    ems: int
    after: str = ""


class AnswerSpace(Struct, frozen=True):
    """So many `lines` to work in, and then the blanks. A `ruled` one is written on instead."""

    lines: int
    ruled: bool
    blanks: tuple[Blank, ...]


@lru_cache(maxsize=256)
def _space(kind: str, lines: int, is_percent: bool) -> AnswerSpace:
    blanks: tuple[Blank, ...] = (Blank("", 8, "%" if is_percent else ""),)
    if kind in ("choice", "written"):
        blanks = ()
    elif kind == "counts":
        blanks = tuple(Blank(cell, 2) for cell in ("TP", "FP", "FN", "TN"))
    elif kind in ("ranking", "cases"):
        blanks = (Blank("", 15),)
    return AnswerSpace(lines, kind == "written", blanks)


class Prompt(Struct, frozen=True):
    """What a part asks. `options` has each option's letter and text.

    An exam's paper may leave its `letter` empty, or its `marks` at 0, so that they are not shown.
    """

    letter: str
    kind: str
    text: str
    instruction: str
    how_to_type: str
    marks: int
    options: tuple[tuple[str, str], ...]
    space: AnswerSpace

    @classmethod
    def of(cls, letter: str, part: AnyPart) -> Self:
        options = tuple(part.lettered.items()) if isinstance(part, Choice) else ()
        space = _space(part.kind, part.lines, isinstance(part, Number) and part.percent)
        how = part.instruction, part.how_to_type
        return cls(letter, part.kind, part.prompt, *how, part.marks, options, space)

    @property
    def label(self) -> str:
        return f"({self.letter})" if self.letter else ""

    @property
    def worth(self) -> str:
        return f"[{self.marks}]" if self.marks else ""

    @property
    def in_full(self) -> str:
        return f"{self.text} {self.instruction}" if self.instruction else self.text


class Note(Struct, frozen=True):
    """The `lead` is set in bold, and may be empty."""

    lead: str
    text: str


class Notes(Struct, frozen=True):
    """A list under a heading, in small type."""

    heading: str
    items: tuple[Note, ...]


class Working(Struct, frozen=True):
    """A part's steps and its key. A written part has a model answer, and alone has the rest."""

    steps: tuple[tuple[Block, ...], ...]
    result: Note
    checklist: tuple[str, ...] = ()
    weak_answer: Notes | None = None

    @classmethod
    def of(cls, part: AnyPart, lettered: bool = True) -> Self:
        if not isinstance(part, Written):
            return cls(part.numbered_steps, Note("Answer:", _shown(part, part.key, lettered)))
        flaw = [Note("Why it loses marks:", part.flaw)] if part.flaw else []
        weak = Notes("A weak answer:", (Note("", f"“{part.weak}”"), *flaw)) if part.weak else None
        return cls(part.numbered_steps, Note("Model answer.", part.answer), part.checklist, weak)


class SolvedPart(Struct, frozen=True):
    """What is said of a learner's own `attempt` comes before the working, and `notes` after it."""

    letter: str
    prompt: str
    working: Working
    notes: tuple[Notes, ...]
    attempt: tuple[Note, ...] = ()

    @classmethod
    def of(cls, letter: str, part: AnyPart, lettered: bool) -> Self:
        working = Working.of(part, lettered)
        if working.checklist:
            points = Notes(CHECKLIST_HEADING, tuple([Note("", said) for said in working.checklist]))
            notes = (points, working.weak_answer) if working.weak_answer else (points,)
            return cls(letter, part.prompt, working, notes)
        mistakes = [
            Note(_shown(part, trap, lettered).removesuffix("."), f"– {said.title}. {said.why}")
            for name, trap in part.traps.items()
            for said in (part.diagnoses[name],)
        ]
        common = (Notes("Common mistakes:", tuple(mistakes)),) if mistakes else ()
        return cls(letter, part.prompt, working, common)

    @property
    def label(self) -> str:
        return f"({self.letter})" if self.letter else ""


def _shown(part: AnyPart, answer: str, lettered: bool) -> str:
    return part.lettered[answer] if not lettered and isinstance(part, Choice) else part.show(answer)


class Solution(Struct, frozen=True):
    """It has the problem's `stem`, so that it can be read alone."""

    stem: tuple[Block, ...]
    parts: tuple[SolvedPart, ...]
    review: tuple[Block, ...]
    check: Note | None

    @classmethod
    def of(cls, problem: Problem, lettered: bool = True) -> Self:
        """An option's letter is left out unless the options were `lettered`."""
        parts = [SolvedPart.of(letter, part, lettered) for letter, part in problem.lettered]
        check = Note("Check.", problem.check) if problem.check else None
        return cls(tuple(problem.stem), tuple(parts), tuple(problem.review), check)

    def as_page(self) -> Self:
        """Where a table of the review is one of the stem with more rows, it is shown once."""
        stem, review = list(self.stem), list(self.review)
        for at, data in enumerate(stem):
            if isinstance(data, Table) and (fuller := _extension(data, review)):
                review.remove(fuller)
                stem[at] = replace(fuller, caption=f"{data.caption} {fuller.caption}".strip())
        return replace(self, stem=tuple(stem), review=tuple(review))


def _extension(data: Table, blocks: list[Block]) -> Table | None:
    tables = [b for b in blocks if isinstance(b, Table) and b.header == data.header]
    return next((table for table in tables if set(data.rows) <= set(table.rows)), None)


def prompts(problem: Problem) -> list[Prompt]:
    return [Prompt.of(letter, part) for letter, part in problem.lettered]


def brief_keys(problem: Problem) -> list[str]:
    """Each part's letter and key, for an answer key."""
    return [f"({letter})\xa0{part.show_briefly(part.key)}" for letter, part in problem.lettered]
