"""Finds a written part whose conclusion never changes, so that one answer can be learnt by heart.

Two tests must agree. With the numbers and the story's words set aside, nearly every draw has the
same model answer and checklist. And draws whose stories are worded alike have the same ones with
only the numbers set aside, since a name can be the conclusion: "drop age", "drop region".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from examdrill.bank import drawing
from examdrill.bank.checking.survey import Broken, Fault
from examdrill.bank.discovery import Entry
from examdrill.errors import UserError
from examdrill.markup.prose import to_text
from examdrill.model.blocks import Code
from examdrill.model.parts import Written
from examdrill.model.plots.model import Plot
from examdrill.model.problem import LEVELS, Level, Problem
from examdrill.model.proof import prose_in
from examdrill.numbers.notation import listing

# So many draws, and the share of them that must agree. A glance spares most questions the rest.
_GLANCE = 12, 0.7
_PROOF = 100, 0.9
_LEAST_ASKED = 5
# The number in "Model 2" or "PC1" is a name, and may be the conclusion.
_WORD = re.compile(r"(?:[Mm]odel|[Cc]luster|[Ss]plit|[Tt]ree|[Ff]old|PC) ?\d\b|[^\W\d_]+")
# These follow from a number or a name, or stand inside one, as in "length of stay".
_AGREEING = frozenset({"an", "the", "is", "are", "was", "were", "has", "have", "does", "do"})
_AGREEING |= {"to", "of", "in", "per", "s"}
_PLURAL = re.compile(r"(?<=...)(?:ies|es|[esy])$")

Words = tuple[str, ...]


class _Draw(NamedTuple):
    """The words that the learner is given, and those of the model answer and the checklist."""

    story: frozenset[str]
    answer: Words


def fixed_conclusions(entry: Entry) -> Iterator[Fault]:
    """One for each such part. Raises Broken if a draw fails."""
    levels: defaultdict[str, list[Level]] = defaultdict(list)
    for level in LEVELS:
        if suspects := _fixed(entry, level, *_GLANCE):
            for name in sorted(suspects & _fixed(entry, level, *_PROOF)):
                levels[name].append(level)
    for name, fixed in levels.items():
        yield Fault(
            f"The conclusion of the written part '{name}' never changes: but for numbers and "
            "names, its model answer and checklist are the same in nearly every "
            f"{listing(fixed)} draw.",
            f"{entry.id} --level {fixed[0]} --seed 0",
        )


def _fixed(entry: Entry, level: Level, draws: int, share: float) -> set[str]:
    asked: defaultdict[str, list[_Draw]] = defaultdict(list)
    for seed in map(str, range(draws)):
        try:
            problem = drawing.draw(entry, level, seed)
            with entry.blamed():
                for part in problem.parts:
                    if isinstance(part, Written):
                        answer = _words(map(to_text, (part.answer, *part.checklist)))
                        asked[part.name].append(_Draw(_story(problem), answer))
        except UserError as error:
            raise Broken(Fault(str(error), f"{entry.id} --level {level} --seed {seed}")) from None
    return {
        name
        for name, seen in asked.items()
        if len(seen) >= _LEAST_ASKED and min(_alike(seen), _alike_in_a_story(seen)) >= share
    }


def _story(problem: Problem) -> frozenset[str]:
    texts = list(map(to_text, prose_in([*problem.stem, *(part.prompt for part in problem.parts)])))
    for block in problem.stem:
        if isinstance(block, Code):
            texts.append(block.text)
        elif isinstance(block, Plot):
            texts += [block.caption, block.x.title, block.y.title]
    return frozenset(_words(texts))


def _words(texts: Iterable[str]) -> Words:
    found = (word for text in texts for word in _WORD.findall(text))
    # A capital alone names a case, even if it is A.
    words = (word if len(word) == 1 else word.lower() for word in found if word != "a")
    return tuple(_PLURAL.sub("", word) for word in words if word not in _AGREEING)


def _alike(draws: Sequence[_Draw]) -> float:
    """The share of draws with the commonest answer, once each one's own story is set aside."""
    always = frozenset.intersection(*(draw.story for draw in draws))
    always |= frozenset.intersection(*(frozenset(draw.answer) for draw in draws))
    outlines: Counter[Words] = Counter()
    for story, answer in draws:
        blanked = ("" if word in story and word not in always else word for word in answer)
        # A name of two words is one blank, as is a name of one.
        outlines[tuple(word for word, _ in groupby(blanked))] += 1
    return max(outlines.values()) / len(draws)


def _alike_in_a_story(draws: Sequence[_Draw]) -> float:
    """Of the draws that repeat a story's words, the share that repeat its commonest answer."""
    answers: defaultdict[frozenset[str], Counter[Words]] = defaultdict(Counter)
    for story, answer in draws:
        answers[story][answer] += 1
    repeats = len(draws) - len(answers)
    return sum(max(told.values()) - 1 for told in answers.values()) / repeats if repeats else 1
