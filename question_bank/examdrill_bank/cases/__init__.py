"""Exam PA's case studies: one simulated data set, and a paper of linked tasks on it."""

from random import Random

from examdrill.author import CaseStudy


def draw(rng: Random) -> CaseStudy:
    # The fitting needs numpy, which is slow to import.
    from examdrill_bank.cases.case import draw_case
    from examdrill_bank.cases.paper import paper
    from examdrill_bank.cases.plan import draw_plan

    return paper(draw_case(rng, draw_plan(rng)))
