"""What a sitting came to."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from examdrill.parts import Written
from examdrill.progress.report import Mistake, mistakes
from examdrill.quiz.sitting import Sitting


class Score(NamedTuple):
    """`to_practise` holds the questions that were missed or needed a hint, the worst first."""

    earned: Fraction
    marks: int
    unanswered: int
    unmarked: int
    unfinished: int
    mistakes: list[Mistake]
    to_practise: list[str]


def score(sitting: Sitting) -> Score:
    """The score, out of the parts that were tried or passed by."""
    posed = [(problem, work) for problem in sitting.problems for work in problem.parts]
    scored = [w for _, w in posed if (w.closed or w.tries) and not w.awaits_self_marking]
    passed_over = [
        part
        for problem in sitting.problems
        for part in problem.exercise.parts
        if isinstance(part, Written) and not sitting.rules.live
    ]
    latest = sitting.problems[-1].parts if sitting.problems else []
    lost: Counter[str] = Counter()
    for problem, work in posed:
        if work.missed or work.hints:
            lost[problem.exercise.question] += 2 if work.missed else 1
    return Score(
        earned=sum((work.earned for work in scored), Fraction(0)),
        marks=sum(work.part.marks for work in scored),
        unanswered=sum(not work.tries for work in scored),
        unmarked=len(passed_over) + sum(work.awaits_self_marking for _, work in posed),
        unfinished=sitting.planned + any(not work.closed for work in latest),
        mistakes=mistakes(sitting.records),
        to_practise=[question for question, _ in lost.most_common()],
    )
