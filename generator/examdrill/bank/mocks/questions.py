"""Draws the numbers and the options of a five-choice paper's questions."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from random import Random

from msgspec.structs import replace

from examdrill.bank.drawing import draw, statements
from examdrill.bank.mocks.options import five_options
from examdrill.bank.mocks.planning import Pick
from examdrill.bank.mocks.steps import alone
from examdrill.errors import QuestionError
from examdrill.model.blocks import Block
from examdrill.model.problem import Problem

_TRIES = 300
_POOL_DRAWS = 4
_STORY_DRAWS = 6
_Draw = tuple[Problem, Mapping[str, Collection[str]]]


def draw_questions(picks: Sequence[Pick], *seed: object) -> Iterator[Problem]:
    """No statement comes twice, in its true form or its false one. A story seldom does."""
    made: set[str] = set()
    told: list[list[Block]] = []
    for place, pick in enumerate(picks):
        fresh: Iterator[_Draw] = (
            (problem, said)
            for problem in candidates(pick, *seed, place)
            if made.isdisjoint(said := statements(pick.entry, problem))
        )
        if not pick.step.pooled:
            fresh = _new_story_first(fresh, told)
        # Of a pool's draws, the one that is most about the outcome that it stands for.
        ranked = [
            (sum(pick.outcome in outcomes for outcomes in said.values()), problem, said)
            for problem, said in islice(fresh, _POOL_DRAWS if pick.step.pooled else 1)
        ]
        if not ranked:
            raise QuestionError(
                f"The question '{pick.entry.id}' fails: in {_TRIES} {pick.level} draws, its mock "
                f"step '{pick.step.part}' was missing, had under five options, or repeated a "
                "statement."
            )
        _, problem, said = max(ranked, key=lambda each: each[0])
        made.update(said)
        told.append(list(problem.stem[:1]))
        yield problem


def _new_story_first(draws: Iterator[_Draw], told: Sequence[list[Block]]) -> Iterator[_Draw]:
    """A question may have only one opening, so a repeated one is put back and not refused."""
    repeats = []
    for problem, said in islice(draws, _STORY_DRAWS):
        if problem.stem and list(problem.stem[:1]) in told:
            repeats.append((problem, said))
        else:
            yield problem, said
    yield from repeats


def candidates(pick: Pick, *seed: object) -> Iterator[Problem]:
    """Each draw that has the step, with five options, as an exam asks it."""
    for attempt in range(_TRIES):
        problem = draw(pick.entry, pick.level, "mock", *seed, attempt)
        part = next((part for part in problem.parts if part.name == pick.step.part), None)
        if part and (choice := five_options(part, Random(f"mock/{problem.code}"))):
            yield replace(alone(problem, pick.step, choice), area=pick.area)
