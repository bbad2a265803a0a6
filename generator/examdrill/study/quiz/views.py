"""All that a front end is given: frozen values, whose text is prose unless it says otherwise."""

from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from examdrill.model.blocks import Block
from examdrill.model.marker import Verdict
from examdrill.model.view import Prompt, Solution, Working
from examdrill.study.quiz.rules import Rules

Stage = Literal["working", "handed in", "ended"]
Offer = Literal["skip", "next", "hint", "solution", "another"]
# A part is "left" if the learner, or the sitting, moved on while it was open. One that is
# "given" is not asked, and has a working that is its key alone.
Status = Literal["open", "to mark", "closed", "left", "passed over", "given"]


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
    draft: str = ""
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
    `written` is as in the rules.
    `to_drill` names the commonest mistake, if it was made more than once.
    """

    earned: Fraction
    marks: int
    unanswered: int
    unmarked: int
    unfinished: int
    mistakes: tuple[tuple[str, int], ...]
    to_practise: tuple[str, ...]
    to_drill: str | None
    script: tuple[ProblemView, ...]
    written: bool
