from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Exact,
    Level,
    Math,
    Misconception,
    Problem,
    Question,
    Trap,
    ask,
    axis_over,
    chart,
    dots,
    draw_until,
    equals,
    fraction,
    given,
    grid,
    line,
    ln,
    num,
    require,
    settled,
    trimmed,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import BASE_TEN_LOG, KEPT_CUTOFF, WRONG_SIDE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName
from examdrill_bank.common.statistics.odds import logit_routes
from examdrill_bank.common.wording import a
from examdrill_bank.cutoffs._transforms import FUNCTIONS, FunctionName, Stretch, Transform

ALWAYS_KEPT = Misconception("transform-keeps-order", "Assuming that any function keeps the order")
IGNORED_RANGE = Misconception("ignored-score-range", "Judging a function without the scores' range")
SMALLER = Misconception("smaller-means-reversed", "Taking smaller scores for a reversed order")
CURVED = Misconception("curve-breaks-order", "Assuming that any curve disturbs the order")
ONE_STRETCH = Misconception("checked-part-of-range", "Checking only a part of the range")
KEPT_DIRECTION = Misconception("kept-direction", "Keeping the direction of the inequality")
GAVE_UP = Misconception("order-lost-labels-lost", "Assuming that a changed order loses the labels")
HALF_DONE = Misconception("formula-half-applied", "Applying only a part of the formula")

EFFECTS = {
    "keeps": "It keeps the order of every pair of scores.",
    "reverses": "It reverses the order of every pair of scores.",
    "ties": "It reverses no pair, but makes some unequal scores tie.",
    "breaks": "It keeps the order of some pairs and reverses others.",
}
MOVES = {1: "rises", -1: "falls", 0: "is flat"}
SLOPES = {1: "positive", -1: "negative", 0: "zero"}

# Functions and a range for them. Each row is as likely as the next, which balances the answers.
SCENARIOS: dict[Level, list[tuple[list[FunctionName], str, str]]] = {
    "easy": [
        (["log", "square", "root"], "0", "1"),
        (["complement", "reciprocal", "negative-log"], "0", "1"),
    ],
    "medium": [
        (["logit"], "0", "1"),
        (["negative-log", "reciprocal"], "0", "1"),
        (["cap"], "0", "1"),
        (["parabola", "variance"], "0", "1"),
    ],
    "hard": [
        (["square"], "-3", "3"),
        (["square"], "-5", "0"),
        (["square", "parabola"], "-1", "4"),
        (["variance"], "0", "0.5"),
        (["variance"], "0.5", "1"),
        (["parabola"], "0", "1"),
        (["parabola"], "2", "7"),
        (["cap"], "-3", "3"),
    ],
}


class TransformScores(Question):
    """Decide what a function does to the order of the scores, and carry the rule through it."""

    title = "A function of the score"
    catches = (ALWAYS_KEPT, CURVED, IGNORED_RANGE)

    function: FunctionName = given(
        "The new score. Logs are natural; complement is 1 - s, cap is min(s, a), parabola is "
        "(s - a)^2 and variance is s(1 - s)."
    )
    cutoff: Decimal = given("The old cutoff; a score equal to it is flagged.")
    parameter: Decimal | None = given("The a of a cap or a parabola.", default=None)
    low: Decimal = given("Every old score is strictly above this.", default=Decimal(0))
    high: Decimal = given("Every old score is strictly below this.", default=Decimal(1))
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        names, start, end = rng.choice(SCENARIOS[level])
        name, low, high = rng.choice(names), Decimal(start), Decimal(end)
        step, tenth = ("0.01", "0.1") if high - low <= 1 else ("0.05", "0.5")
        margin, has_parameter = Decimal(tenth), FUNCTIONS[name].has_parameter
        # At the hard level a parabola may bend outside the range.
        beyond = 3 * margin if level == "hard" and name == "parabola" else -2 * margin
        bends = [a for a in grid(str(low - beyond), str(high + beyond), tenth) if a]
        g = Transform(name, rng.choice(bends) if has_parameter else None, low, high)

        def is_clear_cut(cutoff: Decimal) -> bool:
            # Neither the cutoff nor its mirror image in the bend may be a near thing.
            edges = [] if g.bend is None else [g.bend, 2 * g.bend - low, 2 * g.bend - high]
            is_inside = low < cutoff < high and abs(g(cutoff)) >= Fraction(1, 100)
            return is_inside and all(2 * abs(cutoff - edge) >= margin for edge in edges)

        return cls(
            function=name,
            cutoff=draw_until(lambda: rng.choice(grid(start, end, step)), is_clear_cut),
            parameter=g.parameter,
            low=low,
            high=high,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        function, name = FUNCTIONS[self.function], f'"{self.function}"'
        least, most = function.domain
        require(self.low < self.high, "high", "must be above 'low'")
        require(least is None or self.low >= least, "low", f"must be {least} or more for {name}")
        require(most is None or self.high <= most, "high", f"must be {most} or less for {name}")
        inside = f"must lie between 'low' ({num(self.low)}) and 'high' ({num(self.high)})"
        require(self.low < self.cutoff < self.high, "cutoff", inside)
        if self.parameter is None:
            require(not function.has_parameter, "parameter", f"is needed for {name}")
        else:
            require(function.has_parameter, "parameter", f"has no use with {name}")
            flattens = self.function == "cap" and self.parameter <= self.low
            require(not flattens, "parameter", "must be above 'low', or every score is capped")

    def pose(self) -> Problem:
        setting, g, c = SETTINGS[self.setting], self._g, self.cutoff
        curve = _curve(g)
        return Problem(
            stem=[
                f"{setting.story} The score $s$ can be any number strictly between {num(g.low)} "
                f"and {num(g.high)}. {scored.rule_sentence(setting, c)}",
                "A new system will store only this function of each score:",
                Math(f"g(s) = {g.tex()}"),
            ],
            parts=[self._order_part(), self._value_part(), self._rule_part()],
            review=[
                chart(
                    "The new score against the old one.",
                    axis_over("Old score s", [g.low, g.high]),
                    axis_over("New score g(s)", [g(c), *(new for _, new in curve)], 5),
                    [
                        line(sorted([*curve, (fraction(c), g(c))])),
                        dots([(c, g(c))], legend=f"the old cutoff, {num(c)}"),
                    ],
                )
            ],
            check=self._check(),
        )

    @property
    def _g(self) -> Transform:
        return Transform(self.function, self.parameter, self.low, self.high)

    def _at(self, score: Exact) -> str:
        written = num(self.cutoff) if score == self.cutoff else trimmed(score)
        return f"$g({written}) {equals(self._g(score), 3)}$"

    def _sampled(self, stretch: Stretch) -> str:
        fifth = (stretch.high - stretch.low) / 5
        return f"{self._at(stretch.low + fifth)} and {self._at(stretch.high - fifth)}"

    def _order_part(self) -> AnyPart:
        g, c = self._g, self.cutoff
        effect, stretches = g.effect, g.stretches
        is_monotone = effect in ("keeps", "reverses")
        unkept = next((stretch for stretch in stretches if stretch.sign < 1), stretches[0])
        bend = "" if g.bend is None else num(g.bend)
        return ask.choice(
            "order",
            "Over the whole range of possible scores, what does $g$ do to their order?",
            options=EFFECTS,
            answer=effect,
            wordings={
                "keeps": ("keeps the order", "preserves the order", "same order", "no change"),
                "reverses": ("reverses the order", "flips the order"),
                "ties": ("makes ties", "creates ties"),
                "breaks": ("keeps some and reverses others",),
            },
            traps=[
                ALWAYS_KEPT.gives("keeps", f"Try two scores: {self._sampled(unkept)}."),
                IGNORED_RANGE.gives(
                    ("ties" if g.name == "cap" else "breaks") if bend and is_monotone else None,
                    f"That needs scores on both sides of {bend}, and these lie between "
                    f"{num(g.low)} and {num(g.high)}.",
                ),
                SMALLER.gives(
                    "reverses" if effect == "keeps" and g(c) < c else None,
                    f"{self._at(c)} is below {num(c)}, but order compares two new scores with "
                    "each other, not a new score with its old one.",
                ),
                CURVED.gives(
                    "breaks" if is_monotone and g.name not in ("complement", "cap") else None,
                    "A curve stretches some gaps and shrinks others. Only a curve that turns "
                    "round treats some pairs differently from the rest.",
                ),
                ONE_STRETCH.gives(
                    "reverses" if effect == "breaks" else None,
                    f"Try scores on both sides of {bend}.",
                ),
            ],
            hints=[
                "Order depends on whether $g$ rises or falls, not on how large its values are.",
                "Sketch $g$ over the possible scores only. Does it turn round or go flat there?",
            ],
            steps=[
                f"The cap leaves a score below {bend} as it is, and turns any other into {bend}."
                if g.name == "cap"
                else f"The slope is $g'(s) = {g.slope_tex}$.",
                *(
                    f"Between {num(s.low)} and {num(s.high)} the slope is {SLOPES[s.sign]}, so "
                    f"$g$ {MOVES[s.sign]}. For example, {self._sampled(s)}."
                    for s in stretches
                ),
            ],
        )

    def _value_part(self) -> AnyPart:
        g, c = self._g, self.cutoff
        return ask.number(
            "value",
            f"What is $g({num(c)})$, the new score of {a(SETTINGS[self.setting].case)} that "
            "is exactly at the old cutoff?",
            answer=g(c),
            places=3,
            unit="",
            called=("score", "g(s)", "g(c)", f"g({num(c)})", f"g({trimmed(c)})"),
            routes=logit_routes(c) if g.name == "logit" else (),
            within=(None, None) if g.name in ("log", "logit", "cap") or g(c) < 0 else (0, None),
            traps=[
                *self._slips(),
                KEPT_CUTOFF.gives(c, f"{num(c)} is the old score. Put it through $g$."),
            ],
            hints=[f"Write {num(c)} in place of $s$ in the formula."],
            steps=[f"Substitute: $g({num(c)}) = {g.tex(num(c))} {equals(g(c), 3)}$."],
        )

    def _slips(self) -> list[Trap[Exact]]:
        g, c, a = self._g, self.cutoff, self.parameter or Decimal(0)
        slips: list[Trap[Exact]] = []
        if g.name == "logit":
            odds = fraction(c) / fraction(1 - c)
            slips.append(
                HALF_DONE.gives(
                    odds, f"Those are the odds, {num(c)} to {num(1 - c)}. Take their log."
                )
            )
        elif g.name == "negative-log":
            slips.append(
                HALF_DONE.gives(ln(c), f"That is $\\ln {num(c)}$, without the minus sign of $g$.")
            )
        elif g.name == "parabola":
            slips.append(HALF_DONE.gives(c - a, f"That is the gap from {num(a)}. Square it."))
        elif g.name == "variance":
            slips.append(HALF_DONE.gives(1 - c, f"That is $1 - s$. Multiply it by {num(c)}."))
        if r"\ln" in g.tex():
            slips.append(
                BASE_TEN_LOG.gives(g(c) / ln(10), r"$\ln$ is the natural log, to base $e$.")
            )
        return slips

    def _rule_part(self) -> AnyPart:
        g, c = self._g, self.cutoff
        image, clash, rises = f"g({num(c)})", g.clash(c), g.sign_below(c) > 0
        options = {
            "at-least": rf"$g(s) \ge {image}$",
            "above": f"$g(s) > {image}$",
            "at-most": rf"$g(s) \le {image}$",
            "below": f"$g(s) < {image}$",
            "none": "No rule that uses $g(s)$ alone",
        }
        answer = "none" if clash else "at-least" if rises else "at-most"
        steps = (
            [
                f"The score {trimmed(clash[0])} is not flagged and {trimmed(clash[1])} is, yet "
                f"{self._at(clash[0])} and {self._at(clash[1])}.",
                "Equal new scores get the same label from any rule, so no rule can be right for "
                "both.",
            ]
            if clash
            else self._rule_steps(rises, options[answer])
        )
        return ask.choice(
            "rule",
            "Which rule gives the same label as the old rule for every possible score?",
            options=options,
            answer=answer,
            wordings={"none": ("no rule", "none of them")},
            traps=[
                KEPT_DIRECTION.gives(
                    None if clash else "at-least",
                    f"Take a score a little above {num(c)}. It is flagged, yet its new score is "
                    f"below ${image}$.",
                ),
                ONE_STRETCH.gives(
                    None if not clash else "at-most" if g.sign_below(c) < 0 else "at-least",
                    f"Test it on the scores {' and '.join(map(trimmed, clash or ()))}.",
                ),
                WRONG_SIDE.gives(
                    None if clash else "above" if rises else "below",
                    f"A score of exactly {num(c)} is flagged, and its new score is exactly "
                    f"${image}$.",
                ),
                GAVE_UP.gives(
                    None if g.effect == "keeps" else "none",
                    f"Labels are lost only if a score below {num(c)} shares its new score with one "
                    "that is flagged. Look for such a pair within the range.",
                ),
            ],
            hints=[
                f"Where do the flagged scores land, compared with ${image}$? And the others?",
                "Can a flagged score and an unflagged one get the same new score?",
            ],
            steps=steps,
        )

    def _rule_steps(self, rises: bool, rule: str) -> list[str]:
        g, c = self._g, self.cutoff
        if g.bend is None or g.effect in ("keeps", "reverses"):
            reason = (
                "Since $g$ rises throughout, the inequality keeps its direction."
                if rises
                else "Since $g$ falls throughout, the inequality turns round."
            )
        elif g.effect == "ties":
            reason = (
                f"Only scores from {num(g.bend)} up are tied, and all of those are flagged. Lower "
                "scores are unchanged."
            )
        else:
            reason = (
                f"The curve {MOVES[g.sign_below(c)]} through $g({num(c)})$ at the cutoff. The only "
                f"other score with that value is {trimmed(2 * g.bend - c)}, the same distance from "
                f"{num(g.bend)}, and that is outside the range."
            )
        return [
            reason,
            rf"So $s \ge {num(c)}$ exactly when {rule}. The cutoff itself stays flagged.",
        ]

    def _check(self) -> str:
        g, c = self._g, self.cutoff
        if clash := g.clash(c):
            return (
                f"Someone who sees only the new score {num(g(clash[0]), 3)} cannot tell whether "
                f"the old one was {trimmed(clash[0])} or {trimmed(clash[1])}."
            )
        below, above = (g.low + c) / 2, (c + g.high) / 2
        return (
            f"The score {trimmed(above)} is flagged and {trimmed(below)} is not. The new rule "
            f"agrees: compare {self._at(above)} and {self._at(below)} with {self._at(c)}."
        )


@lru_cache(maxsize=128)
def _curve(g: Transform) -> list[tuple[Fraction, Fraction]]:
    """Points to plot. They stop short of the ends, where a log has no value."""
    scores = [g.low + (g.high - g.low) * n / 40 for n in range(2, 39)]
    scores += [stretch.high for stretch in g.stretches[:-1]]
    return [(fraction(score), settled(g(score))) for score in scores]
