"""All that a front end is given: frozen values, whose text is prose unless it says otherwise."""

from fractions import Fraction
from typing import Literal, NamedTuple, Self

from msgspec import Struct

from examdrill.model.blocks import Block
from examdrill.model.marker import Verdict
from examdrill.model.parts import AnyPart, Choice, Written
from examdrill.model.problem import Problem
from examdrill.study.quiz.rules import Rules

Stage = Literal["working", "handed in", "ended"]
Offer = Literal["skip", "next", "hint", "solution", "another"]
# A part is "left" if the learner, or the sitting, moved on while it was open.
Status = Literal["open", "to mark", "closed", "left", "passed over"]


class Prompt(Struct, frozen=True):
    """What a part asks. `options` has each option's letter and text."""

    letter: str
    kind: str
    text: str
    instruction: str
    how_to_type: str
    marks: int
    options: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, letter: str, part: AnyPart) -> Self:
        options = tuple(part.lettered.items()) if isinstance(part, Choice) else ()
        return cls(
            letter, part.kind, part.prompt, part.instruction, part.how_to_type, part.marks, options
        )


class Working(Struct, frozen=True):
    """A part's steps and its key. A written part has a model answer, and alone has a checklist."""

    steps: tuple[tuple[Block, ...], ...]
    answer: str
    checklist: tuple[str, ...] = ()

    @classmethod
    def of(cls, part: AnyPart) -> Self:
        steps = tuple(map(tuple, part.numbered_steps))
        if isinstance(part, Written):
            return cls(steps, part.answer, part.checklist)
        return cls(steps, part.show(part.key))


class SolvedPart(Struct, frozen=True):
    """Each of the `mistakes` is a wrong answer, the mistake behind it, and why."""

    prompt: Prompt
    working: Working
    mistakes: tuple[tuple[str, str, str], ...]


class Solution(Struct, frozen=True):
    parts: tuple[SolvedPart, ...]
    review: tuple[Block, ...]
    check: str

    @classmethod
    def of(cls, problem: Problem) -> Self:
        parts = [
            SolvedPart(Prompt.of(letter, part), Working.of(part), tuple(part.mistakes))
            for letter, part in problem.lettered
        ]
        return cls(tuple(parts), tuple(problem.review), problem.check)


class Feedback(Struct, frozen=True):
    """What is said of one try. `mistake` is the title of the misconception behind it, if any."""

    verdict: Verdict
    note: str
    mistake: str = ""


class PartView(Struct, frozen=True, kw_only=True):
    """`typed` is each try, literally. `feedback` has one for each, or none while marks are hidden.

    `next_attempt` and `next_hint` are the numbers to give with the next answer or request.
    """

    label: str
    prompt: Prompt
    status: Status
    typed: tuple[str, ...] = ()
    next_attempt: int = 1
    hints: tuple[str, ...] = ()
    hint_count: int = 0
    next_hint: int = 1
    feedback: tuple[Feedback, ...] = ()
    earned: Fraction | None = None
    working: Working | None = None


class Reply(NamedTuple):
    """A part after an answer. `not_taken` explains a blank or unreadable one, which was free."""

    part: PartView
    not_taken: Feedback | None = None


class ProblemView(Struct, frozen=True, kw_only=True):
    """`parts` go as far as the learner has reached. The title and the code are literal."""

    number: int
    title: str
    extra: bool
    stem: tuple[Block, ...]
    parts: tuple[PartView, ...]
    comes_back: bool
    code: str | None
    solution: Solution | None


class SittingView(Struct, frozen=True, kw_only=True):
    """`posed` is the latest problem's number. `offers` is what this kind of sitting ever allows."""

    rules: Rules
    offers: frozenset[Offer]
    stage: Stage
    posed: int
    remaining: int
    seconds_left: float | None


class Results(Struct, frozen=True, kw_only=True):
    """`mistakes` has each one's literal title and its count. `script` is an exam, marked.

    `to_practise` holds the questions that were missed or needed a hint, the worst first.
    """

    earned: Fraction
    marks: int
    unanswered: int
    unmarked: int
    unfinished: int
    mistakes: tuple[tuple[str, int], ...]
    to_practise: tuple[str, ...]
    script: tuple[ProblemView, ...]
