"""What a sitting came to."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from examdrill.markup.prose import to_text
from examdrill.model.parts import Written
from examdrill.study.progress.mocks import AreaScore, MockScore, Points
from examdrill.study.quiz.disclosure import problem_view
from examdrill.study.quiz.state import State
from examdrill.study.quiz.views import ProblemScore, Results
from examdrill.study.quiz.work import PartWork, ProblemWork


def results(state: State) -> Results:
    """The score, out of the parts that were tried or passed by."""
    problems = state.problems
    asked = [(posed, work) for posed in problems for work in posed.parts]
    scored = _scored(problems)
    not_asked = sum(len(posed.problem.parts) - len(posed.parts) for posed in problems)
    passed_over = 0 if state.rules.written else not_asked
    lost: Counter[str] = Counter()
    for posed, work in asked:
        if work.missed or work.hints:
            lost[posed.problem.question] += 2 if work.missed else 1
    made = _mistakes([work for _, work in asked])
    machine_marked, self_marked = _apart(scored)
    seen = [posed for posed in problems if state.rules.exam and posed.was_seen]
    return Results(
        earned=_earned(scored),
        marks=sum(work.part.marks for work in scored),
        machine_marked=machine_marked,
        self_marked=self_marked,
        areas=_by_area(state),
        seconds=state.watch.used if state.rules.exam else None,
        unanswered=sum(not work.is_answered for work in scored),
        unmarked=passed_over + sum(work.awaits_self_marking for _, work in asked),
        unfinished=_unfinished(state),
        mistakes=tuple((title, times) for _, title, times in made),
        to_practise=tuple(question for question, _ in lost.most_common()),
        to_drill=made[0][0] if made and made[0][2] > 1 else None,
        script=tuple(problem_view(state, posed) for posed in seen),
        scores=tuple(_problem_score(state, posed) for posed in seen),
        written=state.rules.written,
    )


def mock_score(state: State) -> MockScore | None:
    """None unless a whole mock was sat unaided, so that scores compare."""
    paper, rules = state.deck.paper, state.rules
    works = [work for posed in state.problems for work in posed.parts]
    if not paper or not (rules.exam or rules.by_hand) or rules.written or state.deck.choices:
        return None
    if _unfinished(state) or any(w.hints for w in works) or not any(w.is_answered for w in works):
        return None
    scored = _scored(state.problems)
    machine_marked, self_marked = _apart(scored)
    marks = sum(posed.problem.marks for posed in state.problems)
    return MockScore(
        sitting=state.id,
        date=state.started.date(),
        exam=paper.mock.exam,
        title=paper.mock.title,
        sheet=paper.sheet,
        by_hand=rules.by_hand,
        minutes=round(state.watch.used / 60, 1) if rules.exam else None,
        minutes_allowed=rules.minutes,
        earned=float(_earned(scored)),
        marks=marks,
        unmarked=marks - machine_marked.marks - self_marked.marks,
        machine_marked=machine_marked,
        self_marked=self_marked,
        areas=_by_area(state),
    )


def _scored(problems: Sequence[ProblemWork]) -> list[PartWork]:
    return [
        work
        for posed in problems
        for work in posed.parts
        if (work.tries or posed.left == "forfeited") and not work.awaits_self_marking
    ]


def _earned(works: Sequence[PartWork]) -> Fraction:
    return sum((work.earned for work in works), Fraction(0))


def _apart(works: Sequence[PartWork]) -> tuple[Points, Points]:
    """The points that the marker gave, and those that the learner did."""

    def points(*, written: bool) -> Points:
        kept = [work for work in works if isinstance(work.part, Written) == written]
        return Points(float(_earned(kept)), sum(work.part.marks for work in kept))

    return points(written=False), points(written=True)


def _by_area(state: State) -> tuple[AreaScore, ...]:
    grouped = {
        area: _scored([posed for posed in state.problems if posed.problem.area == area])
        for area in state.areas
    }
    return tuple(
        AreaScore(area, state.areas[area], *_apart(works))
        for area, works in grouped.items()
        if works
    )


def _problem_score(state: State, posed: ProblemWork) -> ProblemScore:
    scored = _scored([posed])
    marks = sum(work.part.marks for work in scored)
    return ProblemScore(
        posed.number, _earned(scored), marks, state.watch.spent.get(posed.number, 0)
    )


def _unfinished(state: State) -> int:
    stopped_midway = any(
        posed.left != "forfeited" and not work.closed
        for posed in state.problems[-1:]
        for work in posed.parts
    )
    return state.deck.size + stopped_midway


def _mistakes(works: Sequence[PartWork]) -> list[tuple[str, str, int]]:
    """Each one's name, title and count, the commonest first. A part counts a mistake once."""
    titles: dict[str, str] = {}
    times: Counter[str] = Counter()
    for work in works:
        for name in dict.fromkeys(attempt.assessment.misconception for attempt in work.tries):
            if name:
                titles[name] = to_text(work.part.diagnoses[name].title)
                times[name] += 1
    return [(name, titles[name], count) for name, count in times.most_common()]
