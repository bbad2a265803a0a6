"""What is planted in a case's data, and so which advice is right in its paper."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from examdrill_bank.cases.stories import CATALOGUE, Shape, Story, Target, story_named
from examdrill_bank.common.businesses.records import Records
from examdrill_bank.common.businesses.targets import Amount, Count, Event
from examdrill_bank.features._groupings import Role

Fault = Literal["code", "impossible", "variant"]
Gaps = Literal["flag", "fill", "rows"]
Idle = Literal["skewed", "measures", "none"]
Ensemble = Literal["forest", "boosted"]
Goal = Literal["accuracy", "explain"]


@dataclass(frozen=True, kw_only=True)
class Plan:
    """`faults` are by column, and `gaps` is the treatment that the missing values call for.

    `levels` has the grouping's `thin` level and one in each role beside it, of which one is
    `proposed` as its partner. The relative is the riskier of its kind if `is_relative_above`.
    `interaction` is its sign, or 0. The four measures fall in so many `clusters`, or else are
    left to principal components. An `idle` predictor has no effect.
    """

    name: str
    mean: float
    offered: tuple[str, ...]
    faults: dict[str, Fault]
    shape: Shape
    gaps: Gaps
    has_twins: bool
    interaction: int
    thin: str
    levels: dict[Role, str]
    is_relative_above: bool
    proposed: Role
    has_slight_levels: bool
    clusters: int
    has_one_theme: bool
    idle: Idle
    is_curved: bool
    ensemble: Ensemble
    goal: Goal

    @property
    def story(self) -> Story:
        return story_named(self.name)

    @property
    def records(self) -> Records:
        return CATALOGUE[self.name][0]

    @property
    def target(self) -> Target:
        return CATALOGUE[self.name][1]

    @property
    def is_event(self) -> bool:
        return isinstance(self.target, Event)

    @property
    def is_amount(self) -> bool:
        return isinstance(self.target, Amount)

    @property
    def link(self) -> Literal["log", "logit"]:
        return "logit" if self.is_event else "log"

    @property
    def rate(self) -> str:
        """The column that has the target for each unit of any exposure."""
        return self.target.rate_name if isinstance(self.target, Count) else self.target.name

    @property
    def reshaped(self) -> tuple[str, str]:
        """The R function that makes the skewed column symmetric, if any, and the new column."""
        function = {"right": "log", "zeros": "sqrt", "symmetric": ""}[self.shape]
        return function, "_".join(filter(None, [function, self.story.skewed.name]))

    @property
    def terms(self) -> list[str]:
        """The GLM's."""
        s = self.story
        numeric = [s.steady.name, self.reshaped[1], s.gappy.name, s.flag, "PC1"]
        pair = [s.first.name, s.second.name]
        return [*numeric, s.grouping.name, *pair, ":".join(pair)]

    @property
    def predictors(self) -> list[str]:
        """The trees', which need no transformation and no term for an interaction."""
        return [self.story.skewed.name if t == self.reshaped[1] else t for t in self.terms[:-1]]


def draw_plan(rng: Random, name: str | None = None) -> Plan:
    name = name or rng.choice(list(CATALOGUE))
    s, is_above, is_curved = story_named(name), rng.random() < 0.5, rng.random() < 0.6
    own, other = rng.sample(list(s.grouping.kinds.values()), 2)
    thin, twin = rng.sample(own[:2] if is_above else own[1:], 2)
    proposed: Role = rng.choice(("twin", "twin", "relative", "lookalike"))
    possible: list[tuple[str, Fault]] = [
        (rng.choice([s.steady, s.twin]).name, "code"),
        (s.skewed.name, "impossible"),
        (rng.choice(s.switches).name, "variant"),
    ]
    return Plan(
        name=name,
        mean=rng.uniform(*map(float, CATALOGUE[name][1].typical)),
        offered=tuple(rng.sample(list(s.study.columns), 4)),
        faults=dict(rng.sample(possible, rng.randint(1, 2))),
        shape=rng.choice(s.shapes),
        gaps=rng.choice(("flag", "flag", "fill", "rows")),
        has_twins=rng.random() < 0.55,
        interaction=rng.choice((1, -1, 0, 0)),
        thin=thin,
        levels={
            "twin": twin,
            "relative": own[2 if is_above else 0],
            "lookalike": other[1],
            "stranger": other[0 if is_above else 2],
        },
        is_relative_above=is_above,
        proposed=proposed,
        has_slight_levels=proposed != "relative" and rng.random() < 0.7,
        clusters=rng.choice((2, 3, 4)) if rng.random() < 0.4 else 0,
        has_one_theme=rng.random() < 0.5,
        idle=rng.choice(("skewed", "measures", "none")),
        is_curved=is_curved,
        ensemble=rng.choice(("forest", "boosted")),
        # A need to explain matters only where an ensemble would otherwise win.
        goal="explain" if is_curved and rng.random() < 0.25 else "accuracy",
    )
