from functools import cache
from random import Random
from typing import Self

import msgspec

from examdrill.author import Level, Misconception, Page
from examdrill.author import given, mock_step, pick, require
from examdrill_bank.common.pools import read_pool
from examdrill_bank.statements._statements import STATEMENTS_STEP, Statements

STIFFEST_FIRST = Misconception("least-flexible-first", "Putting the least flexible method first")

LETTERS = "PQRST"


class Method(msgspec.Struct, forbid_unknown_fields=True):
    rung: int
    seems: int
    text: str
    note: str


class Ladder(msgspec.Struct, forbid_unknown_fields=True):
    level: Level
    lead: str
    settles: tuple[str, ...]
    mistake: tuple[str, str]
    why: str
    methods: dict[str, Method]

    def can_order(self, names: tuple[str, ...]) -> bool:
        rungs = {self.methods[name].rung for name in names if name in self.methods}
        return len(rungs) == len(names)


@cache
def ladders() -> dict[str, Ladder]:
    return read_pool("statements/ladders.toml", dict[str, Ladder])


class LearningStatements(Statements):
    """Order methods by flexibility, and judge three statements on statistical learning."""

    title = "Statements about statistical learning"
    serves = ("srm.1.1", "srm.1.2", "srm.1.3")
    mock_steps = (
        STATEMENTS_STEP,
        mock_step(
            "flexibility",
            conceptual=True,
            serves="srm.1.3",
            stem=False,
            reword={"First rank": "Rank"},
        ),
    )
    pool_name = "learning"

    methods: tuple[str, ...] = given(
        "Two to five methods to order, from different rungs of one ladder in ladders.toml.",
        default=(),
    )

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        ladder = rng.choice([ladder for ladder in ladders().values() if ladder.level == level])
        names, size = list(ladder.methods), 3 if level == "easy" else 4
        methods = pick.draw_until(lambda: tuple(rng.sample(names, size)), ladder.can_order)
        return cls(**cls.draw_statements(rng, level, ladder.settles), methods=methods)

    @property
    def ladder(self) -> Ladder | None:
        fitting = (ladder for ladder in ladders().values() if ladder.can_order(self.methods))
        return next(fitting, None) if len(self.methods) > 1 else None

    def validate(self) -> None:
        super().validate()
        reason = "needs two methods or more, from different rungs of one ladder in ladders.toml"
        require(self.ladder or not self.methods, "methods", reason)
        if self.ladder:
            self.require_unsettled("methods", self.ladder.settles)

    def ask(self, page: Page) -> None:
        if self.ladder:
            self._order(page, self.ladder)
        super().ask(page)

    def _order(self, page: Page, ladder: Ladder) -> None:
        methods = {
            at: ladder.methods[name] for at, name in zip(LETTERS, self.methods, strict=False)
        }
        order = sorted(methods, key=lambda at: -methods[at].rung)
        part = page.ranking("flexibility", [[at] for at in order], unit="methods", marks=2)
        listed = "; ".join(f"**{at}**, {method.text}" for at, method in methods.items())
        part.ask(f"First rank by flexibility these {ladder.lead}: {listed}.")
        part.called("flexibility")
        part.work(0)
        part.hint("Ask how closely each one is able to follow the training responses.")
        part.step(" ".join(f"{at} {methods[at].note}." for at in order[::-1]))
        part.step(f"Each of those has more freedom than the one before, so {order[0]} comes first.")
        mistaken = sorted(methods, key=lambda at: -methods[at].seems)
        part.trap(Misconception(*ladder.mistake), [[at] for at in mistaken], ladder.why)
        part.trap(STIFFEST_FIRST, [[at] for at in order[::-1]])
        part.why(f"{order[-1]} {methods[order[-1]].note}, so it belongs last.")
