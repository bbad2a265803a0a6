from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Self

from examdrill.author import ChoiceDraft, Level, Math, Misconception, Page, Problem, Question
from examdrill.author import exact, fmt, given, pick, plot, require, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import BASE_TEN_LOG, KEPT_CUTOFF, OTHER_OUTCOME, WRONG_SIDE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics.labels import Rule, other_rule
from examdrill_bank.common.statistics.odds import logistic_routes, logit_routes, odds
from examdrill_bank.common.wording import a
from examdrill_bank.cutoffs._retraining import Conclusion, conclusions, retrained_part
from examdrill_bank.cutoffs._transforms import FUNCTIONS, FunctionName, Stretch, Transform

ALWAYS_KEPT = Misconception("transform-keeps-order", "Assuming that any function keeps the order")
IGNORED_RANGE = Misconception("ignored-score-range", "Judging a function without the scores' range")
SMALLER = Misconception("smaller-means-reversed", "Taking smaller scores for a reversed order")
CURVED = Misconception("curve-breaks-order", "Assuming that any curve disturbs the order")
ONE_STRETCH = Misconception("checked-part-of-range", "Checking only a part of the range")
KEPT_DIRECTION = Misconception("kept-direction", "Keeping the direction of the inequality")
GAVE_UP = Misconception("order-lost-labels-lost", "Assuming that a changed order loses the labels")
HALF_DONE = Misconception("formula-half-applied", "Applying only a part of the formula")
AUC_BY_SCALE = Misconception(
    "auc-depends-on-scale", "Thinking that AUC depends on the scores' scale"
)

# Beyond this, a probability cannot be told from 0 or 1.
LARGEST_MARGIN = 20
EFFECTS = {
    "keeps": "It keeps the order of every pair of scores.",
    "reverses": "It reverses the order of every pair of scores.",
    "ties": "It reverses no pair, but makes some unequal scores tie.",
    "breaks": "It keeps the order of some pairs and reverses others.",
}
SIGNS = {"at-least": r"\ge", "above": ">", "at-most": r"\le", "below": "<"}
# What an old rule becomes where the function rises (1) and where it falls (-1).
NEW_RULES: dict[Rule, dict[int, str]] = {
    ">=": {1: "at-least", -1: "at-most"},
    ">": {1: "above", -1: "below"},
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
        (["sigmoid"], "-3", "2"),
        (["logit"], "0", "1"),
        (["negative-log"], "0", "1"),
        (["reciprocal"], "0", "1"),
    ],
    "hard": [
        (["square"], "-3", "3"),
        (["square"], "-5", "0"),
        (["square", "parabola"], "-1", "4"),
        (["variance"], "0", "0.5"),
        (["variance"], "0.5", "1"),
        (["parabola", "variance"], "0", "1"),
        (["parabola"], "2", "7"),
        (["cap"], "-3", "3"),
        (["cap"], "0", "1"),
    ],
}


class TransformScores(Question):
    """Decide what a function does to the order of the scores, and carry the rule through it."""

    title = "A function of the score"
    catches = (ALWAYS_KEPT, CURVED, IGNORED_RANGE)
    serves = ("pa.4.1", "pa.5.1")

    function: FunctionName = given(
        "The new score. Logs are natural; sigmoid is 1 / (1 + e^-s), complement is 1 - s, cap is "
        "min(s, a), parabola is (s - a)^2 and variance is s(1 - s)."
    )
    cutoff: Decimal = given("The old cutoff.")
    rule: Rule = given('">=" flags a score equal to the cutoff; ">" does not.', default=">=")
    parameter: Decimal | None = given("The a of a cap or a parabola.", default=None)
    low: Decimal | None = given(
        "Every old score is strictly above this, which is 0 unless given. The function must be "
        "defined between 'low' and 'high'. The sigmoid takes any margin, so it has neither, and "
        f"its cutoff is within {LARGEST_MARGIN} of 0.",
        default=None,
    )
    high: Decimal | None = given(
        "Every old score is strictly below this, which is 1 unless given.", default=None
    )
    auc: Decimal | None = given(
        "The old scores' AUC, above 0.5 and at most 1, to ask for that of the new.", default=None
    )
    retrained: Conclusion | None = given(
        "Also ask what may be concluded after retraining. The sound option compares two scores "
        "within one model, two AUCs, or the tops of two lists.",
        default=None,
    )
    setting: scored.SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        names, start, end = rng.choice(SCENARIOS[level])
        name, low, high = rng.choice(names), Decimal(start), Decimal(end)
        step, tenth = ("0.01", "0.1") if high - low <= 1 else ("0.05", "0.5")
        margin, has_parameter = Decimal(tenth), FUNCTIONS[name].has_parameter
        # A parabola may bend outside the range.
        beyond = 3 * margin if name == "parabola" else -2 * margin
        bends = [a for a in pick.grid(str(low - beyond), str(high + beyond), tenth) if a]
        g = Transform(name, rng.choice(bends) if has_parameter else None, low, high)

        def is_clear_cut(cutoff: Decimal) -> bool:
            # Neither the cutoff nor its mirror image in the bend may be a near thing.
            edges = [] if g.bend is None else [g.bend, 2 * g.bend - low, 2 * g.bend - high]
            is_inside = low < cutoff < high and abs(g(cutoff)) >= Fraction(1, 100)
            return is_inside and all(2 * abs(cutoff - edge) >= margin for edge in edges)

        cutoff = pick.draw_until(lambda: rng.choice(pick.grid(start, end, step)), is_clear_cut)
        setting = draw_setting(rng, scored.SETTINGS)
        auc = rng.choice(pick.grid(*scored.SETTINGS[setting].target.auc, "0.01"))
        return cls(
            function=name,
            cutoff=cutoff,
            rule=rng.choice([">=", ">"]),
            parameter=g.parameter,
            low=None if name == "sigmoid" else low,
            high=None if name == "sigmoid" else high,
            auc=None if level == "easy" else auc,
            retrained=rng.choice(list(conclusions().sound)) if level == "medium" else None,
            setting=setting,
        )

    @property
    def context(self) -> Setting[Event]:
        return scored.SETTINGS[self.setting]

    @property
    def g(self) -> Transform:
        low, high = self.low or Decimal(0), Decimal(1) if self.high is None else self.high
        if self.function == "sigmoid":
            # A margin has no limits. This much of it is plotted and sampled.
            low, high = min(Decimal(-5), self.cutoff - 2), max(Decimal(5), self.cutoff + 2)
        return Transform(self.function, self.parameter, low, high)

    def validate(self) -> None:
        function, name = FUNCTIONS[self.function], f'"{self.function}"'
        (least, most), low, high = function.domain, self.g.low, self.g.high
        if self.function == "sigmoid":
            for field, end in (("low", self.low), ("high", self.high)):
                require(end is None, field, f"has no use with {name}, which takes any margin")
            is_near = abs(self.cutoff) <= LARGEST_MARGIN
            require(is_near, "cutoff", f"must be within {LARGEST_MARGIN} of 0 for {name}")
        require(low < high, "high", "must be above 'low'")
        require(least is None or low >= least, "low", f"must be {least} or more for {name}")
        require(most is None or high <= most, "high", f"must be {most} or less for {name}")
        inside = f"must lie between 'low' ({fmt.num(low)}) and 'high' ({fmt.num(high)})"
        require(low < self.cutoff < high, "cutoff", inside)
        require(self.auc is None or 1 < 2 * self.auc <= 2, "auc", "must be above 0.5 and at most 1")
        if self.parameter is None:
            require(not function.has_parameter, "parameter", f"is needed for {name}")
        else:
            require(function.has_parameter, "parameter", f"has no use with {name}")
            flattens = self.function == "cap" and self.parameter <= low
            require(not flattens, "parameter", "must be above 'low', or every score is capped")

    def pose(self) -> Problem:
        s, g = self.context, self.g
        page = Page()
        page.say(s.story)
        if g.name == "sigmoid":
            page.add("The score $s$ is a margin: the model's raw output, which can be any number.")
        else:
            page.add(f"""The score $s$ can be any number strictly between {fmt.num(g.low)} and
                {fmt.num(g.high)}.""")
        page.add(scored.rule_sentence(s, self.cutoff, self.rule))
        page.say("A new system will store only this function of each score:")
        page.say(Math(f"g(s) = {g.tex()}"))

        self._order(page, g)
        self._value(page, g)
        self._rule(page, g)
        if self.auc is not None:
            self._auc(page, g, self.auc)
        if self.retrained:
            retrained_part(page, self, self.retrained, s, (g.low, g.high), self.cutoff)
        self._review(page, g)
        return page.problem()

    def _order(self, page: Page, g: Transform) -> None:
        c, bend, effect = self.cutoff, fmt.num(g.bend), g.effect
        part = page.choice("order", effect, EFFECTS)
        part.work(1)
        part.ask("Over the whole range of possible scores, what does $g$ do to their order?")
        part.wording("keeps", "keeps the order", "preserves the order", "same order", "no change")
        part.wording("reverses", "reverses the order", "flips the order")
        part.wording("ties", "makes ties", "creates ties")
        part.wording("breaks", "keeps some and reverses others")
        part.hint("Order depends on whether $g$ rises or falls, not on how large its values are.")
        part.hint("Sketch $g$ over the possible scores only. Does it turn round or go flat there?")
        if g.name == "cap":
            part.step(f"""The cap leaves a score below {bend} as it is, and turns any other into
                {bend}.""")
        else:
            part.step(f"The slope is $g'(s) = {g.slope_tex}$.")
        for stretch in g.stretches:
            low, high, sign = stretch
            if g.name == "sigmoid":
                part.step("It is positive for every margin, so $g$ rises.")
            else:
                part.step(f"""Between {fmt.num(low)} and {fmt.num(high)} the slope is
                    {SLOPES[sign]}, so $g$ {MOVES[sign]}.""")
            part.add(f"For example, {self._sampled(stretch)}.")
        unkept = min(g.stretches, key=lambda stretch: stretch.sign)
        part.trap(ALWAYS_KEPT, "keeps", f"Try two scores: {self._sampled(unkept)}.")
        if g.is_monotone and g.bend is not None:
            part.trap(IGNORED_RANGE, "ties" if g.name == "cap" else "breaks")
            part.why(f"""That needs scores on both sides of {bend}, and these lie between
                {fmt.num(g.low)} and {fmt.num(g.high)}.""")
        if effect == "keeps" and g(c) < c:
            part.trap(SMALLER, "reverses")
            part.why(f"""{self._at(c)} is below {fmt.num(c)}, but order compares two new scores with
                each other, not a new score with its old one.""")
        if g.is_monotone and g.name not in ("complement", "cap"):
            part.trap(CURVED, "breaks")
            part.why("""A curve stretches some gaps and shrinks others. Only a curve that turns
                round treats some pairs differently from the rest.""")
        if effect == "breaks":
            part.trap(ONE_STRETCH, "reverses", f"Try scores on both sides of {bend}.")

    def _value(self, page: Page, g: Transform) -> None:
        c, at, value = self.cutoff, fmt.num(self.cutoff), g(self.cutoff)
        least = None if g.name in ("log", "logit", "cap") or value < 0 else 0
        most = 1 if g.name == "sigmoid" else None
        part = page.number("value", value, places=3, unit="", within=(least, most))
        part.ask(f"""What is $g({at})$, the new score of {a(self.context.case)} that is exactly at
            the old cutoff?""")
        part.called("score", "g(s)", "g(c)", f"g({at})", f"g({fmt.trimmed(c)})")
        part.hint(f"Write {at} in place of $s$ in the formula.")
        part.step(f"Substitute: $g({at}) = {g.tex(at)} {fmt.equals(value, 3)}$.")
        if g.name == "logit":
            part.route(*logit_routes(c))
            part.trap(HALF_DONE, odds(c))
            part.why(f"Those are the odds, {at} to {fmt.num(1 - c)}. Take their log.")
        elif g.name == "sigmoid":
            part.called("probability", "p")
            part.route(*logistic_routes(worked(c)))
            part.trap(OTHER_OUTCOME, 1 - value, "That has $e^s$ in place of $e^{-s}$.")
            part.trap(HALF_DONE, 1 + exact.exp(-c), "That is the denominator. Divide 1 by it.")
        elif g.name == "negative-log":
            part.trap(HALF_DONE, -value, rf"That is $\ln {at}$, without the minus sign of $g$.")
        elif g.name == "parabola" and g.bend is not None:
            part.trap(HALF_DONE, c - g.bend, f"That is the gap from {fmt.num(g.bend)}. Square it.")
        elif g.name == "variance":
            part.trap(HALF_DONE, 1 - c, f"That is $1 - s$. Multiply it by {at}.")
        if r"\ln" in g.tex():
            part.trap(BASE_TEN_LOG, value / exact.ln(10), r"$\ln$ is the natural log, to base $e$.")
        part.trap(KEPT_CUTOFF, c, f"{at} is the old score. Put it through $g$.")

    def _rule(self, page: Page, g: Transform) -> None:
        at, clash = fmt.num(self.cutoff), g.clash(self.cutoff, self.rule)
        rules = {name: f"$g(s) {sign} g({at})$" for name, sign in SIGNS.items()}
        rules["none"] = "No rule that uses $g(s)$ alone"
        way = -1 if g.sign_below(self.cutoff) < 0 else 1
        nearby, flagged = NEW_RULES[self.rule][way], "flagged" if self.rule == ">=" else "unflagged"
        part = page.choice("rule", "none" if clash else nearby, rules)
        part.ask("Which rule gives the same label as the old rule for every possible score?")
        part.wording("none", "no rule", "no rule works", "none of them")
        part.hint(f"Where do the flagged scores land, compared with $g({at})$? And the others?")
        part.hint("Can a flagged score and an unflagged one get the same new score?")
        if clash:
            low, high = map(fmt.trimmed, clash)
            part.step(f"""The score {low} is not flagged and {high} is, yet {self._at(clash[0])} and
                {self._at(clash[1])}.""")
            part.step("""Equal new scores get the same label from any rule, so no rule can be right
                for both.""")
            part.trap(ONE_STRETCH, nearby, f"Test it on the scores {low} and {high}.")
        else:
            self._explain_rule(part, g)
            part.step(f"""So $s {scored.RULE_TEX[self.rule]} {at}$ exactly when {rules[nearby]}. The
                cutoff itself stays {flagged}.""")
            part.trap(KEPT_DIRECTION, NEW_RULES[self.rule][1])
            part.why(f"""Take a score a little above {at}. It is flagged, yet its new score is below
                $g({at})$.""")
            part.trap(WRONG_SIDE, NEW_RULES[other_rule(self.rule)][way])
            part.why(f"A score of exactly {at} is {flagged}, and its new score is $g({at})$.")
        if g.effect != "keeps":
            part.trap(GAVE_UP, "none")
            part.why("""Labels are lost only if an unflagged score shares its new score with one
                that is flagged. Look for such a pair within the range.""")

    def _auc(self, page: Page, g: Transform, auc: Decimal) -> None:
        old, turned = fmt.num(auc), fmt.num(1 - auc)
        options = {
            "same": f"It is still {old}.",
            "complement": f"It becomes {turned}.",
            "unknown": "It cannot be found from these facts.",
        }
        key = {"keeps": "same", "reverses": "complement"}.get(g.effect, "unknown")
        part = page.choice("auc", key, options)
        part.ask(f"""On a test set, the old scores have an AUC of {old}. What is the AUC of
            $g(s)$ on that set, if a higher value is still read as riskier?""")
        part.wording("same", "same", old, f"AUC is {old}", f"AUC is still {old}")
        part.wording("complement", turned, f"AUC is {turned}", f"AUC becomes {turned}")
        part.wording("unknown", "cannot tell", "unknown")
        part.hint("AUC compares each positive with each negative. What does $g$ do to such a pair?")
        part.step("""AUC is the share of pairs of a positive and a negative in which the positive
            scores higher, a tie counting half. Only the order counts.""")
        if key == "same":
            part.step("Every pair keeps its order, so the AUC is the same.")
        elif key == "complement":
            part.step(f"Every pair is turned round, so the AUC is ${1 - worked(auc):=}$.")
        elif g.effect == "ties":
            part.step(f"""Two scores that both reach the cap of {fmt.num(g.bend)} become a tie. The
                AUC depends on which such pairs are in the test set.""")
        else:
            part.step("""Some pairs keep their order and others are reversed. The AUC depends on
                which of those are in the test set.""")
        if g.name in ("sigmoid", "logit"):
            part.add("A model has one AUC, whether its margins or its probabilities are used.")
        part.trap(ALWAYS_KEPT, "same", "That needs a function that keeps the order of every pair.")
        part.trap(AUC_BY_SCALE, "unknown")
        part.why("AUC needs no more than the order, and $g$ treats every pair alike.")

    def _review(self, page: Page, g: Transform) -> None:
        c, curve = self.cutoff, _curve(g)
        x = plot.axis_over("Old score s", [g.low, g.high])
        y = plot.axis_over("New score g(s)", [g(c), *(new for _, new in curve)], 5)
        line = plot.line(sorted([*curve, (exact.fraction(c), g(c))]))
        dot = plot.dots([(c, g(c))], legend=f"the old cutoff, {fmt.num(c)}")
        page.review(plot.chart("The new score against the old one.", x, y, [line, dot]))
        if clash := g.clash(c, self.rule):
            page.check(f"""Someone who sees only the new score {fmt.num(g(clash[0]), 3)} cannot tell
                whether the old one was {fmt.trimmed(clash[0])} or {fmt.trimmed(clash[1])}.""")
        else:
            below, above = (g.low + c) / 2, (c + g.high) / 2
            page.check(f"""The score {fmt.trimmed(above)} is flagged and {fmt.trimmed(below)} is
                not. The new rule agrees: compare {self._at(above)} and {self._at(below)} with
                {self._at(c)}.""")

    def _explain_rule(self, part: ChoiceDraft, g: Transform) -> None:
        c = self.cutoff
        if g.effect == "keeps":
            part.step("Since $g$ rises throughout, the inequality keeps its direction.")
        elif g.effect == "reverses" or g.bend is None:
            part.step("Since $g$ falls throughout, the inequality turns round.")
        elif g.effect == "ties":
            part.step(f"""Only scores from {fmt.num(g.bend)} up are tied, and all of those are
                flagged. Lower scores are unchanged.""")
        else:
            part.step(f"""The curve {MOVES[g.sign_below(c)]} through $g({fmt.num(c)})$ at the
                cutoff. The only other score with that value is {fmt.trimmed(2 * g.bend - c)}, the
                same distance from {fmt.num(g.bend)}, and that is outside the range.""")

    def _at(self, score: Decimal) -> str:
        written = fmt.num(self.cutoff) if score == self.cutoff else fmt.trimmed(score)
        return f"$g({written}) {fmt.equals(self.g(score), 3)}$"

    def _sampled(self, stretch: Stretch) -> str:
        fifth = (stretch.high - stretch.low) / 5
        return f"{self._at(stretch.low + fifth)} and {self._at(stretch.high - fifth)}"


@lru_cache(maxsize=128)
def _curve(g: Transform) -> list[tuple[Fraction, Fraction]]:
    """Points to plot. They stop short of the ends, where a log has no value."""
    scores = [g.low + (g.high - g.low) * n / 40 for n in range(2, 39)]
    scores += [stretch.high for stretch in g.stretches[:-1]]
    return [(exact.fraction(score), exact.settled(g(score))) for score in scores]
