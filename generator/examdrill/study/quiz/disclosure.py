"""What the learner may see of their work, and when."""

from examdrill.model.marker import Assessment
from examdrill.model.parts import AnyPart, Written
from examdrill.model.view import Prompt, Solution, Working
from examdrill.study.quiz.spoilers import without_key
from examdrill.study.quiz.state import State
from examdrill.study.quiz.views import Feedback, Offer, PartView, ProblemView, Status
from examdrill.study.quiz.work import PartWork, ProblemWork


def offers(state: State) -> frozenset[Offer]:
    allowed: dict[Offer, bool] = {
        "skip": True,
        "next": state.rules.live,
        "hint": state.rules.coaching,
        "solution": state.rules.coaching,
        "another": state.offers_extras,
    }
    return frozenset(offer for offer, is_allowed in allowed.items() if is_allowed)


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
        if works[label] is reached and not in_review:
            break
    # The code is as good as the solution, since `show` prints one from the other.
    is_over = in_review if state.rules.exam else reached is None
    return ProblemView(
        number=posed.number,
        title=problem.title,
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
    return PartView(
        label=work.label,
        prompt=Prompt.of(work.label[-1], part),
        status=status,
        typed=tuple(attempt.typed for attempt in work.tries),
        draft=work.draft if status == "open" else "",
        next_attempt=len(work.tries) + 1,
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
