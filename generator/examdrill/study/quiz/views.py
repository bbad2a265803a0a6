"""All that a front end is given: frozen values, whose text is prose unless it says otherwise."""

from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from examdrill.model.blocks import Block
from examdrill.model.marker import Verdict
from examdrill.model.view import Prompt, Solution, Working
from examdrill.study.progress.mocks import AreaScore, Points
from examdrill.study.progress.shelf import Stage
from examdrill.study.quiz.rules import Rules

Offer = Literal["skip", "next", "hint", "solution", "another", "go", "flag", "clear", "discard"]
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
    A form needs the literal `names`: of the cases to tick or rank, or of the four counts in order.
    `chosen` is the letter of the option that was last typed, in whatever words.
    """

    label: str
    prompt: Prompt
    status: Status
    names: tuple[str, ...] = ()
    typed: tuple[str, ...] = ()
    chosen: str = ""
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
    """`parts` go as far as the learner has reached. The title and the code are literal.

    `heading` is such as "Task 3". A mock's `title` and `area`, an id and a title, would be hints,
    and are empty until it is handed in.
    """

    number: int
    heading: str
    title: str
    area: tuple[str, str] | None
    flagged: bool
    extra: bool
    stem: tuple[Block, ...]
    parts: tuple[PartView, ...]
    comes_back: bool
    code: str | None
    solution: Solution | None


class Place(Struct, frozen=True):
    """A problem on the map, with the labels of its parts. It tells no mark."""

    number: int
    labels: tuple[str, ...]
    unanswered: tuple[str, ...]
    flagged: bool

    @property
    def progress(self) -> Literal["answered", "in part", "unanswered"]:
        if not self.unanswered:
            return "answered"
        return "unanswered" if self.unanswered == self.labels else "in part"

    @property
    def gaps(self) -> tuple[str, ...]:
        """What to call what is unanswered: the whole problem, or some of its parts."""
        return (str(self.number),) if self.progress == "unanswered" else self.unanswered


class PaperView(Struct, frozen=True, kw_only=True):
    """What may be called up at any time in a mock. `rules`, and `files` by name, are literal."""

    form: Literal["choices", "tasks"]
    rules: tuple[str, ...]
    preamble: tuple[Block, ...]
    appendix: tuple[Block, ...]
    files: tuple[tuple[str, str], ...]


class SittingView(Struct, frozen=True, kw_only=True):
    """`posed` is the latest problem's number, and `position` that of the one in view.

    `offers` is what this kind of sitting ever allows. `noun` is what it calls a problem. The title,
    and the reasons why problems were `left_out` of an exam, are literal.
    """

    title: str
    noun: str
    rules: Rules
    offers: frozenset[Offer]
    stage: Stage
    posed: int
    position: int
    remaining: int
    seconds_left: float | None
    paused: bool
    left_out: tuple[str, ...]


class ProblemScore(NamedTuple):
    number: int
    earned: Fraction
    marks: int
    seconds: float


class Results(Struct, frozen=True, kw_only=True):
    """`mistakes` has each one's literal title and its count. `script` is an exam, marked.

    Only an exam has `seconds`, and `scores`, which has one for each problem of the script.
    `to_practise` holds the questions that were missed or needed a hint, the worst first.
    `written` is as in the rules.
    `to_drill` names the commonest mistake, if it was made more than once.
    """

    earned: Fraction
    marks: int
    machine_marked: Points
    self_marked: Points
    areas: tuple[AreaScore, ...]
    seconds: float | None
    unanswered: int
    unmarked: int
    unfinished: int
    mistakes: tuple[tuple[str, int], ...]
    to_practise: tuple[str, ...]
    to_drill: str | None
    script: tuple[ProblemView, ...]
    scores: tuple[ProblemScore, ...]
    written: bool

    @property
    def is_mixed(self) -> bool:
        return bool(self.machine_marked.marks and self.self_marked.marks)
