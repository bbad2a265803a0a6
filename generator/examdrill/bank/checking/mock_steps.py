"""Whether a question's mock steps still fit the problems that it poses."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from examdrill.author.mocks import MockStep
from examdrill.bank.checking.survey import Fault
from examdrill.bank.discovery import Entry
from examdrill.bank.drawing import draw
from examdrill.bank.mocks.options import five_options
from examdrill.bank.mocks.steps import has_phrase
from examdrill.errors import QuestionError
from examdrill.model.problem import Problem

_DRAWS = 60


def unfit_steps(entry: Entry) -> Iterator[Fault]:
    # Drawing a broken question reports it.
    with suppress(QuestionError):
        for step in entry.question.mock_steps:
            for lack in _never_found(entry, step):
                yield Fault(f"The mock step '{step.part}' never finds {lack}.", entry.id)
            for outcome in sorted(set(step.serves) - set(entry.question.serves)):
                said = f"The mock step '{step.part}' serves {outcome}, and its question does not."
                yield Fault(said, entry.id)


def _never_found(entry: Entry, step: MockStep) -> list[str]:
    lacking: list[str] | None = None
    for number in range(_DRAWS):
        problems = [draw(entry, level, "mock step", number) for level in step.levels]
        needs = [need for problem in problems for need in _needs(problem, step)]
        found = {name for name, is_met in needs if is_met}
        lacking = [name for name in lacking or dict(needs) if name not in found]
        if not lacking:
            break
    return lacking or []


def _needs(problem: Problem, step: MockStep) -> Iterator[tuple[str, bool]]:
    parts = {part.name: part for part in problem.parts}
    asked = parts.get(step.part)
    has_five = bool(asked and five_options(asked, Random(0)))
    yield f"its part with five options at {problem.level}", has_five
    for name in step.after:
        yield f"the part '{name}'", name in parts
    for phrase in step.omit:
        yield f"'{phrase}' in the stem", any(has_phrase(block, phrase) for block in problem.stem)
    for phrase, _ in step.reword:
        yield f"'{phrase}' in its prompt", bool(asked and phrase in asked.prompt)
