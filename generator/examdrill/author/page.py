"""A problem, written in the order in which it is read."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from examdrill.author import ask
from examdrill.author.drafts import (
    CasesDraft,
    ChoiceDraft,
    CountsDraft,
    Draft,
    IntervalDraft,
    NumberDraft,
    RankingDraft,
    Writer,
    WrittenDraft,
    flowed,
    whole,
)
from examdrill.model.blocks import Block
from examdrill.model.parts import AnyPart
from examdrill.model.parts.base import Trap
from examdrill.model.parts.counts import Confusion
from examdrill.model.parts.interval import Span
from examdrill.model.problem import Problem
from examdrill.numbers.exact import Exact
from examdrill.numbers.units import Change, Rule, Unit
from examdrill.numbers.worked import Operand

D = TypeVar("D", bound=Draft)


class Page(Writer):
    """Say the stem, start each part and write it, and end with `return page.problem()`.

    A part's arguments are those of the `ask` function of the same name.
    """

    def __init__(self) -> None:
        super().__init__()
        self._stem: list[Block] = []
        self._drafts: list[Draft] = []
        self._review: list[Block] = []
        self._check: list[str] = []

    def say(self, *blocks: Block) -> None:
        """Paragraphs, tables, listings and plots for the stem."""
        self._write(self._stem, *blocks)

    def review(self, *blocks: Block) -> None:
        """What the solution shows after the last part."""
        self._write(self._review, *blocks)

    def check(self, text: str) -> None:
        """A way to see that the answers make sense, which ends the solution."""
        self._write(self._check, text)

    def number(
        self,
        name: str,
        key: Operand | None,
        *,
        places: int | None = None,
        unit: Unit | str | None = None,
        change: Change | None = None,
        cutoff: Rule | None = None,
        within: tuple[Exact | None, Exact | None] = (None, None),
        percent: bool = False,
        marks: int = 1,
    ) -> NumberDraft:
        """A key of None is "undefined". A percentage or a cutoff is a pure number by default."""
        return self._started(
            NumberDraft(
                ask.number,
                name,
                key,
                places=places,
                unit="" if unit is None and (percent or cutoff) else unit,
                change=change,
                cutoff=cutoff,
                within=within,
                percent=percent,
                marks=marks,
            )
        )

    def share(
        self, name: str, key: Operand | None, *, places: int | None = None, marks: int = 1
    ) -> NumberDraft:
        """A pure number from 0 to 1, such as a probability."""
        return self.number(name, key, places=places, unit="", within=(0, 1), marks=marks)

    def count(
        self,
        name: str,
        key: Operand,
        *,
        unit: Unit | str | None = None,
        change: Change | None = None,
        within: tuple[int, int | None] = (0, None),
        marks: int = 1,
    ) -> NumberDraft:
        return self._started(
            NumberDraft(_count, name, key, unit=unit, change=change, within=within, marks=marks)
        )

    def counts(
        self, name: str, key: Confusion | Sequence[Operand], *, marks: int = 2
    ) -> CountsDraft:
        """TP, FP, FN and TN."""
        return self._started(CountsDraft(ask.counts, name, key, marks=marks))

    def cases(
        self,
        name: str,
        key: Collection[str],
        names: Iterable[str],
        *,
        unit: Unit | str | None = None,
        marks: int = 1,
    ) -> CasesDraft:
        return self._started(
            CasesDraft(ask.cases, name, answer=key, names=tuple(names), unit=unit, marks=marks)
        )

    def ranking(
        self,
        name: str,
        key: Sequence[Sequence[str]],
        *,
        unit: Unit | str | None = None,
        marks: int = 1,
    ) -> RankingDraft:
        return self._started(RankingDraft(ask.ranking, name, answer=key, unit=unit, marks=marks))

    def interval(
        self, name: str, key: Span, *, ends: Iterable[Exact] = (), marks: int = 1
    ) -> IntervalDraft:
        return self._started(IntervalDraft(ask.interval, name, answer=key, ends=ends, marks=marks))

    def choice(
        self, name: str, key: str, options: Mapping[str, str], *, marks: int = 1
    ) -> ChoiceDraft:
        texts = {option: flowed(text) for option, text in options.items()}
        return self._started(ChoiceDraft(ask.choice, name, answer=key, options=texts, marks=marks))

    def written(self, name: str, *, marks: int = 2) -> WrittenDraft:
        return self._started(WrittenDraft(ask.written, name, marks=marks))

    def problem(self) -> Problem:
        parts = [draft.finished() for draft in self._drafts]
        check = " ".join(self._check)
        return Problem(stem=self._stem, parts=parts, review=self._review, check=check)

    def _started(self, draft: D) -> D:
        self._drafts.append(draft)
        return draft


def _count(
    name: str, prompt: str, *, answer: Exact, traps: Iterable[Trap[Exact]], **settings: Any
) -> AnyPart:
    """A mistake that gives no whole number gives no count."""
    kept = [Trap(m, int(v), why) for m, v, why in traps if v is not None and v == int(v)]
    return ask.count(name, prompt, answer=whole(answer), traps=kept, **settings)
