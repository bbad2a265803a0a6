"""What the learner may see of their work, and when."""

from datetime import datetime

from examdrill.errors import Unreadable
from examdrill.model.marker import MAX_ANSWER_LENGTH, Assessment
from examdrill.model.parts import AnyPart, Cases, Choice, Counts, Ranking, Written
from examdrill.model.parts.counts import CELLS
from examdrill.model.view import Prompt, Solution, Working
from examdrill.study.quiz.spoilers import without_key
from examdrill.study.quiz.state import State
from examdrill.study.quiz.views import (
    Feedback,
    Offer,
    PaperView,
    PartView,
    Place,
    ProblemView,
    SittingView,
    Status,
)
from examdrill.study.quiz.work import PartWork, ProblemWork


def offers(state: State) -> frozenset[Offer]:
    allowed: dict[Offer, bool] = {
        "skip": True,
        "next": state.rules.coaching,
        "hint": state.rules.coaching,
        "solution": state.rules.coaching,
        "another": state.offers_extras,
        "go": state.rules.revisable,
        "flag": state.rules.revisable,
        "clear": state.rules.revisable,
        "discard": state.rules.revisable,
    }
    return frozenset(offer for offer, is_allowed in allowed.items() if is_allowed)


def sitting_view(state: State, now: datetime) -> SittingView:
    return SittingView(
        title=state.title,
        noun=_noun(state),
        rules=state.rules,
        offers=offers(state),
        stage=state.stage,
        posed=len(state.problems),
        position=state.position,
        remaining=state.remaining,
        seconds_left=state.seconds_left(now),
        paused=state.rules.timed and state.stage == "working" and state.watch.heard is None,
        left_out=state.left_out,
    )


def paper_view(state: State) -> PaperView | None:
    if not (paper := state.deck.paper):
        return None
    return PaperView(
        form=paper.mock.form,
        rules=paper.mock.rules,
        preamble=tuple(paper.preamble),
        appendix=tuple(paper.appendix),
        files=tuple(paper.files.items()),
    )


def place(posed: ProblemWork) -> Place:
    unanswered = tuple(work.label for work in posed.parts if not work.is_answered)
    return Place(posed.number, tuple(w.label for w in posed.parts), unanswered, posed.flagged)


def to_mark(state: State) -> tuple[PartView, ...]:
    return tuple(
        part_view(state, posed, work)
        for posed in state.problems
        for work in posed.parts
        if may_self_mark(state, work)
    )


def problem_view(state: State, posed: ProblemWork) -> ProblemView:
    problem, reached = posed.problem, posed.reached(state.rules)
    in_review = _in_review(state)
    works = {work.label: work for work in posed.parts}
    parts = []
    for label, part in problem.labelled(posed.number):
        if label not in works:
            # No written part can need one that comes after it.
            if not state.rules.written or label < max(works, default=""):
                parts.append(_not_asked(label, part))
            continue
        parts.append(part_view(state, posed, works[label]))
        # A later prompt may state an earlier part's key.
        if works[label] is reached and not (in_review or state.rules.revisable):
            break
    # The code is as good as the solution, since `show` prints one from the other.
    is_over = in_review if state.rules.exam else reached is None
    is_veiled = state.deck.paper and state.rules.exam and state.stage == "working"
    area = None if is_veiled else problem.area
    return ProblemView(
        number=posed.number,
        heading=f"{_noun(state).capitalize()} {posed.number}",
        title="" if is_veiled else problem.title,
        area=(area, state.areas.get(area, "")) if area else None,
        flagged=posed.flagged,
        extra=posed.extra,
        stem=tuple(problem.stem),
        parts=tuple(parts),
        comes_back=posed.missed and state.comes_back(posed),
        code=problem.code if is_over else None,
        solution=Solution.of(problem) if is_over and state.rules.live else None,
    )


def part_view(state: State, posed: ProblemWork, work: PartWork) -> PartView:
    part, status = work.part, _status(state, posed, work)
    marks_shown = not state.rules.exam or _in_review(state)
    is_settled = _in_review(state) if state.rules.exam else work.closed
    was_right = bool(work.tries) and work.tries[-1].assessment.verdict == "right"
    if isinstance(part, Written):
        working_shown = is_settled or status == "to mark"
    else:
        working_shown = is_settled and not was_right
    tries = work.tries if marks_shown else []
    typed = tuple(attempt.typed for attempt in work.tries) or ((work.held,) if work.held else ())
    return PartView(
        label=work.label,
        prompt=Prompt.of(work.label[-1], part),
        status=status,
        names=_names(part),
        typed=typed,
        chosen=_letter(part, typed[-1]) if typed else "",
        draft=work.draft if status == "open" else "",
        next_attempt=work.next_attempt,
        hints=tuple(part.hints[: work.hints]),
        hint_count=len(part.hints) if state.rules.coaching else 0,
        next_hint=work.hints_asked + 1,
        feedback=tuple(_feedback(work, attempt.assessment, whole=is_settled) for attempt in tries),
        earned=work.earned if is_settled and not work.awaits_self_marking else None,
        working=Working.of(part) if working_shown else None,
    )


def may_self_mark(state: State, work: PartWork) -> bool:
    """In an exam, a model answer must wait until no other answer can be given."""
    stages = ("handed in",) if state.rules.exam else ("working", "handed in")
    return work.awaits_self_marking and state.stage in stages and state.rules.live


def _noun(state: State) -> str:
    paper = state.deck.paper
    return "problem" if not paper else "task" if paper.mock.form == "tasks" else "question"


def _names(part: AnyPart) -> tuple[str, ...]:
    if isinstance(part, Counts):
        return tuple(cell.upper() for cell in CELLS)
    return tuple(part.names) if isinstance(part, Cases | Ranking) else ()


def _letter(part: AnyPart, typed: str) -> str:
    if not isinstance(part, Choice) or len(typed) > MAX_ANSWER_LENGTH:
        return ""
    try:
        return part.write(part.read(typed))
    except Unreadable:
        return ""


def _not_asked(label: str, part: AnyPart) -> PartView:
    """A written part may speak of an earlier one's answer, so that is given."""
    prompt = Prompt.of(label[-1], part)
    if isinstance(part, Written):
        return PartView(label=label, prompt=prompt, status="passed over")
    key = Working((), Working.of(part).result)
    return PartView(label=label, prompt=prompt, status="given", working=key)


def _in_review(state: State) -> bool:
    return state.rules.exam and state.stage == "ended"


def _status(state: State, posed: ProblemWork, work: PartWork) -> Status:
    if work.closed:
        return "to mark" if may_self_mark(state, work) else "closed"
    return "left" if posed.left or state.stage != "working" else "open"


def _feedback(work: PartWork, assessment: Assessment, *, whole: bool) -> Feedback:
    note = assessment.note if whole else without_key(work.part, assessment.note)
    mistake = (
        work.part.diagnoses[assessment.misconception].title if assessment.misconception else ""
    )
    return Feedback(assessment.verdict, note, mistake)
