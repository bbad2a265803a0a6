"""What a sitting came to."""

from collections import Counter
from fractions import Fraction

from examdrill.progress.report import mistakes
from examdrill.quiz.disclosure import problem_view
from examdrill.quiz.state import State
from examdrill.quiz.views import Results


def results(state: State) -> Results:
    """The score, out of the parts that were tried or passed by."""
    problems = state.problems
    posed = [(problem, work) for problem in problems for work in problem.parts]
    scored = [
        work
        for problem, work in posed
        if (work.tries or problem.left == "forfeited") and not work.awaits_self_marking
    ]
    passed_over = sum(len(problem.exercise.parts) - len(problem.parts) for problem in problems)
    stopped_midway = any(
        problem.left != "forfeited" and not work.closed
        for problem in problems[-1:]
        for work in problem.parts
    )
    lost: Counter[str] = Counter()
    for problem, work in posed:
        if work.missed or work.hints:
            lost[problem.exercise.question] += 2 if work.missed else 1
    made = mistakes([record for problem in problems for record in problem.records])
    return Results(
        earned=sum((work.earned for work in scored), Fraction(0)),
        marks=sum(work.part.marks for work in scored),
        unanswered=sum(not work.tries for work in scored),
        unmarked=passed_over + sum(work.awaits_self_marking for _, work in posed),
        unfinished=state.deck.size + stopped_midway,
        mistakes=tuple((mistake.title, mistake.times) for mistake in made),
        to_practise=tuple(question for question, _ in lost.most_common()),
        script=tuple(problem_view(state, p) for p in problems if state.rules.exam and p.was_seen),
    )
