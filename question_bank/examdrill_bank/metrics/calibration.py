from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Plot,
    Problem,
    Question,
    ask,
    axis,
    chart,
    dots,
    draw_until,
    equals,
    frac,
    fraction,
    given,
    grid,
    grouped,
    line,
    num,
    require,
    table,
    total,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, cases_stem, opening
from examdrill_bank.common.statistics.calibration import Group, Groups, brier
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.wording import a
from examdrill_bank.metrics import _fields as fields
from examdrill_bank.metrics._draws import draw_forecasts, draw_groups
from examdrill_bank.metrics._losses import ABSOLUTE_ERRORS, BY_GROUP, brier_part, log_loss_part
from examdrill_bank.metrics._plan import EFFECTS, Plan

Ask = Literal["observed", "pattern", "brier", "log-loss", "effect", "brier-after", "flagged-after"]

PREDICTED_AS_OBSERVED = Misconception("predicted-as-observed", "Taking the prediction on trust")
SHARE_OF_POSITIVES = Misconception("share-of-positives", "Dividing by all the positives")
GAP_BACKWARDS = Misconception(
    "calibration-backwards", "Comparing the two rates the wrong way round"
)
# Each pattern's sign of predicted less observed, in the lowest group and in the highest.
SIGNS = {"high": (1, 1), "low": (-1, -1), "extreme": (-1, 1), "timid": (1, -1)}
PATTERNS = {
    "high": "Too high in the lowest group, and too high in the highest",
    "low": "Too low in the lowest group, and too low in the highest",
    "extreme": "Too low in the lowest group, but too high in the highest",
    "timid": "Too high in the lowest group, but too low in the highest",
}
ASKS: dict[Level, tuple[Ask, ...]] = {
    "easy": ("brier", "log-loss"),
    "medium": ("observed", "pattern", "effect"),
    "hard": ("brier", "brier-after", "flagged-after"),
}


class Calibration(Question):
    """Compare probabilities with outcomes, and tell recalibrating from moving the cutoff."""

    title = "Probabilities against outcomes"
    catches = (ABSOLUTE_ERRORS, BY_GROUP, GAP_BACKWARDS)

    scores: Scores | None = given("Each case's predicted probability.", default=None)
    outcomes: Outcomes | None = given("Each case's outcome: 1 (positive) or 0.", default=None)
    groups: Groups | None = given(
        "In place of cases: [predicted probability, cases, positives] for each group.", default=None
    )
    cutoff: Decimal | None = given("For groups, the cutoff in use; the rule is >=.", default=None)
    moved: Decimal | None = given("A new cutoff to move to.", default=None)
    recalibrate: bool = given("Replace each group's probability by its rate.", default=False)
    asks: tuple[Ask, ...] | None = given("The parts; by default, all that can be.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting = draw_setting(rng, SETTINGS)
        if level == "easy":
            scores, outcomes = draw_forecasts(rng)
            return cls(scores=scores, outcomes=outcomes, asks=ASKS[level], setting=setting)
        pattern = rng.choice(list(SIGNS))
        effect = rng.choice(
            list(EFFECTS) if level == "medium" else ["both", "both", "brier", "flags", "flags"]
        )
        recalibrate = effect in ("both", "brier")

        def candidate() -> tuple[Groups, Plan]:
            rows = draw_groups(rng, *SIGNS[pattern], count=4 if level == "medium" else 3)
            inside = [c for c in grid("0.10", "0.90", "0.05") if rows[0][0] < c <= rows[-1][0]]
            cutoff, moved = rng.sample(inside, 2)
            kept = effect == "both" or (recalibrate and rng.random() < 0.7)
            groups = [Group(*row) for row in rows]
            return rows, Plan(groups, cutoff, None if kept else moved, recalibrate)

        def is_useful(drawn: tuple[Groups, Plan]) -> bool:
            rows, plan = drawn
            return plan.effect == effect and 0 < len(plan.flags[1]) < len(rows)

        rows, plan = draw_until(candidate, is_useful)
        return cls(
            groups=rows,
            cutoff=plan.cutoff,
            moved=plan.moved,
            recalibrate=recalibrate,
            asks=ASKS[level],
            setting=setting,
        )

    def validate(self) -> None:
        fields.require_one_source(self.scores, self.outcomes, "groups", self.groups)
        source = "groups" if self.groups else "scores"
        if not self.groups:
            scored.require_cases(scores=self.scores, outcomes=self.outcomes)
        groups = self._groups()
        require(
            all(0 <= g.predicted <= 1 for g in groups), source, "needs probabilities from 0 to 1"
        )
        if self.groups:
            counts = all(g.size > 0 and 0 <= g.positives <= g.size for g in groups)
            require(counts, source, "needs cases in each group, and from 0 to that many positives")
            distinct = len({g.predicted for g in groups}) == len(groups)
            require(distinct, source, "has one probability twice")
            require(len(groups) <= 20, source, "may have at most 20 groups")
        changes = self.recalibrate or self.moved is not None
        if changes or self.cutoff is not None:
            require(self.groups, "groups", "is needed to move a cutoff or to recalibrate")
            require(self.cutoff is not None, "cutoff", "is needed with 'moved' or 'recalibrate'")
            require(changes, "cutoff", "needs 'moved' or 'recalibrate', to ask what they change")
        fields.require_askable(self.asks, self._possible())

    def pose(self) -> Problem:
        groups, cases = self._groups(), SETTINGS[self.setting].cases
        asked = self.asks or self._possible()
        builders: dict[str, Callable[[], AnyPart]] = {
            "observed": lambda: self._observed(groups),
            "pattern": lambda: self._pattern_part(groups),
            "brier": lambda: brier_part(
                "brier", "What is the Brier score of the model's probabilities?", groups
            ),
            "log-loss": lambda: log_loss_part(groups),
        }
        if plan := self._plan():
            builders |= {
                "effect": lambda: plan.effect_part(cases),
                "brier-after": lambda: plan.brier_part(follows_brier="brier" in asked),
                "flagged-after": lambda: plan.flagged_part(SETTINGS[self.setting]),
            }
        return Problem(
            stem=self._stem(groups),
            parts=[build() for name, build in builders.items() if name in asked],
            review=[_reliability(groups)] if self.groups else [],
            check=self._check(groups),
        )

    def _groups(self) -> list[Group]:
        if self.scores and self.outcomes:
            return [Group(p, 1, self.outcomes[name]) for name, p in self.scores.items()]
        return sorted(Group(*row) for row in self.groups or ())

    def _plan(self) -> Plan | None:
        if self.cutoff is None:
            return None
        return Plan(self._groups(), self.cutoff, self.moved, self.recalibrate)

    def _possible(self) -> list[str]:
        groups = self._groups()
        if not self.groups:
            finite = all(case.predicted != 1 - case.positives for case in groups)
            return ["brier", "log-loss"] if finite else ["brier"]
        pattern = ["pattern"] if _pattern(groups) else []
        changes = [] if self.cutoff is None else ["effect", "brier-after", "flagged-after"]
        return ["observed", *pattern, "brier", *changes]

    def _stem(self, groups: list[Group]) -> list[Block]:
        setting = SETTINGS[self.setting]
        convention = (
            "The Brier score uses only the probability of a positive, so it runs from 0 to 1."
        )
        if self.scores and self.outcomes:
            return cases_stem(setting, "probability", self.scores, self.outcomes, convention)
        stem: list[Block] = [
            f"{opening(setting, 'probability')} All the "
            f"{setting.cases} in a group get the same probability. {convention}",
            table(
                ["Group", "Probability", setting.cases.capitalize(), "Positives"],
                [
                    [n, p, grouped(size), grouped(found)]
                    for n, (p, size, found) in enumerate(groups, 1)
                ],
            ),
        ]
        if plan := self._plan():
            stem.append(
                f"{a(setting.case).capitalize()} is flagged when its probability is at least "
                f"{num(plan.cutoff)}. {plan.sentence}"
            )
        return stem

    def _check(self, groups: list[Group]) -> str:
        if not self.groups:
            side = (
                "below"
                if 4 * brier(groups) < 1
                else "above"
                if 4 * brier(groups) > 1
                else "equal to"
            )
            return (
                "Saying 0.5 for every case gives a Brier score of 0.25 whatever happens, and lower "
                f"is better. This model's {num(brier(groups), 4)} is {side} that."
            )
        expected = total([fraction(g.predicted) * g.size for g in groups])
        return (
            f"Multiply each group's probability by its size, and add: the model expects "
            f"{grouped(expected)} positives, against {grouped(sum([g.positives for g in groups]))} "
            "observed. The totals should be close for a calibrated model, but errors in opposite "
            "directions can cancel, so look at each group too."
        )

    def _observed(self, groups: list[Group]) -> AnyPart:
        top, everyone = groups[-1], sum([g.positives for g in groups])
        return ask.number(
            "observed",
            f"What is the observed rate of positives in group {len(groups)}?",
            answer=top.observed,
            places=2,
            unit="",
            called=("rate", "observed", "observed rate"),
            within=(0, 1),
            traps=[
                PREDICTED_AS_OBSERVED.gives(
                    top.predicted, "That is what the model said. The counts show what happened."
                ),
                SHARE_OF_POSITIVES.gives(
                    Fraction(top.positives, everyone) if everyone else None,
                    f"That divides by the {grouped(everyone)} positives in all the groups, not by "
                    "this group's cases.",
                ),
            ],
            hints=["Use the group's own counts, and leave its probability aside."],
            steps=[f"Divide its positives by its cases: {_rate(top)}."],
        )

    def _pattern_part(self, groups: list[Group]) -> AnyPart:
        pattern = _pattern(groups) or ""
        opposite = {"high": "low", "low": "high", "extreme": "timid", "timid": "extreme"}[pattern]
        return ask.choice(
            "pattern",
            f"Group 1 has the lowest probability and group {len(groups)} the highest. Compared "
            "with the observed rates, are those probabilities too high or too low?",
            options=self.shuffled(PATTERNS),
            answer=pattern,
            wordings={
                "high": ("too high", "both too high", "too high in both"),
                "low": ("too low", "both too low", "too low in both"),
                "extreme": ("too extreme", "too low, then too high"),
                "timid": ("not extreme enough", "too high, then too low"),
            },
            traps=[
                GAP_BACKWARDS.gives(
                    opposite,
                    "That describes the observed rates. A probability is too high when fewer "
                    "positives turn up than it says.",
                )
            ],
            hints=["Work out each group's observed rate, and set its probability beside it."],
            steps=[
                f"Group {n} has a rate of {_rate(group)}, so its probability of "
                f"{num(group.predicted)} is too {'high' if sign > 0 else 'low'}."
                for n, group, sign in zip(
                    (1, len(groups)), (groups[0], groups[-1]), SIGNS[pattern], strict=True
                )
            ],
        )


def _pattern(groups: Sequence[Group]) -> str | None:
    gaps = [fraction(group.predicted) - group.observed for group in (groups[0], groups[-1])]
    signs = tuple((gap > 0) - (gap < 0) for gap in gaps)
    return next((name for name in SIGNS if SIGNS[name] == signs and len(groups) > 1), None)


def _rate(group: Group) -> str:
    return f"${frac(grouped(group.positives), grouped(group.size))} {equals(group.observed, 2)}$"


def _reliability(groups: Sequence[Group]) -> Plot:
    points = [(group.predicted, group.observed) for group in groups]
    return chart(
        "A calibration plot of the model as given. Below the diagonal, a probability is too high.",
        axis("Predicted probability", 0, 1, "0.2"),
        axis("Observed rate", 0, 1, "0.2"),
        [line([(0, 0), (1, 1)], "dotted", "calibrated"), dots(points, legend="group")],
        square=True,
    )
