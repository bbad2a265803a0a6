"""What a sitting came to."""

from collections import Counter
from fractions import Fraction

from examdrill.study.progress.report import mistakes
from examdrill.study.quiz.disclosure import problem_view
from examdrill.study.quiz.state import State
from examdrill.study.quiz.views import Results


def results(state: State) -> Results:
    """The score, out of the parts that were tried or passed by."""
    problems = state.problems
    asked = [(posed, work) for posed in problems for work in posed.parts]
    scored = [
        work
        for posed, work in asked
        if (work.tries or posed.left == "forfeited") and not work.awaits_self_marking
    ]
    not_asked = sum(len(posed.problem.parts) - len(posed.parts) for posed in problems)
    passed_over = 0 if state.rules.written else not_asked
    stopped_midway = any(
        posed.left != "forfeited" and not work.closed
        for posed in problems[-1:]
        for work in posed.parts
    )
    lost: Counter[str] = Counter()
    for posed, work in asked:
        if work.missed or work.hints:
            lost[posed.problem.question] += 2 if work.missed else 1
    made = mistakes([record for posed in problems for record in posed.records])
    return Results(
        earned=sum((work.earned for work in scored), Fraction(0)),
        marks=sum(work.part.marks for work in scored),
        unanswered=sum(not work.tries for work in scored),
        unmarked=passed_over + sum(work.awaits_self_marking for _, work in asked),
        unfinished=state.deck.size + stopped_midway,
        mistakes=tuple((mistake.title, mistake.times) for mistake in made),
        to_practise=tuple(question for question, _ in lost.most_common()),
        to_drill=made[0].name if made and made[0].times > 1 else None,
        script=tuple(problem_view(state, p) for p in problems if state.rules.exam and p.was_seen),
        written=state.rules.written,
    )
