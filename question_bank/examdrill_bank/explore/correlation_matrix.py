from decimal import Decimal

from examdrill.author import Code, Misconception, Page, Problem, Worked
from examdrill.author import fmt, plot, worked
from examdrill_bank.common.mistakes import UNEXPLAINED_SHARE
from examdrill_bank.common.printouts.tables import column, frame
from examdrill_bank.explore._correlations import MODEST, Correlations, pattern_of, data_sets

NEGATIVES = Misconception("ignored-negative-correlation", "Overlooking a negative correlation")
FEARED_TARGET = Misconception("feared-target-correlation", "Fearing correlation with the target")
ZERO_AS_UNRELATED = Misconception("zero-r-as-unrelated", "Taking no correlation for no relation")
FEARED_MODEST = Misconception("feared-modest-correlation", "Fearing a modest correlation")
OVERLAP_MISSED = Misconception("missed-collinear-pair", "Missing two predictors that overlap")
UNSQUARED = Misconception("unsquared-correlation", "Not squaring a correlation")
SAW_CURVE = Misconception("curve-imagined", "Seeing a curve that is not there")
SAW_LINE = Misconception("line-imagined", "Fitting a line where there is no steady trend")
TREND_MISSED = Misconception("trend-missed", "Missing a trend in a scatterplot")
OTHER_MODEL = Misconception("collinearity-other-model", "Mixing up collinearity in trees and GLMs")
AS_BIAS = Misconception("collinearity-as-bias", "Expecting collinearity to bias predictions")

MODELS = {"glm": "a GLM", "tree": "a regression tree"}
PATTERNS = {
    "line": "As one straight-line term, since the trend is steady.",
    "curve": "With a squared term too, since the trend turns around.",
    "flat": "Perhaps not at all, since the plot shows no trend.",
}
EFFECTS = {
    "glm": "Two predictors' coefficients will have large standard errors.",
    "tree": "Two predictors will compete for splits, blurring their importance.",
    "none": "No serious harm, since no two predictors overlap very much.",
    "target": "It will overfit, since a predictor follows the target too closely.",
    "bias": "Its predictions will be biased, since one effect is counted twice.",
}


class CorrelationMatrix(Correlations):
    """Read a correlation matrix: what predicts, what overlaps, and what it cannot show."""

    title = "A correlation matrix"
    serves = ("pa.2.6",)
    catches = (NEGATIVES, FEARED_TARGET, ZERO_AS_UNRELATED, FEARED_MODEST)

    def pose(self) -> Problem:
        s, page = data_sets()[self.setting], Page()
        page.say(f"""{s["owner"]} wants to predict `{self.target}`, {s["meaning"]}, from data on its
            {s["cases"]}.""")
        printed = frame({name: column(row) for name, row in self.matrix.items()}, list(self.matrix))
        places = max(2, *(fmt.places_shown(r) for row in self.matrix.values() for r in row))
        page.say(Code(f"> round(cor(data), {places})\n{printed}"))
        if self.plotted:
            xs, ys = zip(*self.points, strict=True)
            x, y = plot.axis_over(self.plotted, xs), plot.axis_over(self.target, ys, 4)
            cloud = [plot.dots(self.points, "speck")]
            page.say(f"The plot shows `{self.target}` against `{self.plotted}`.")
            page.say(plot.chart("Each point is a row of the data.", x, y, cloud, small=True))
            self._overlap(page)
            self._pattern(page, self.plotted)
            self._judge_by_plot(page, self.plotted)
        elif self.model:
            self._inflation(page)
            self._effect(page, self.model)
            self._judge_drop(page, self.doubted or "")
        else:
            self._explained(page)
            self._overlap(page)
            self._brief(page, s["reader"])
        page.check("""Each entry off the diagonal appears twice. Its size tells how tight a straight
            line is, and its sign only which way the line slopes.""")
        return page.problem()

    def _explained(self, page: Page) -> None:
        r = worked(self.r(self.target, self.best))
        highest = max(self.r(self.target, name) for name in self.predictors)
        part = page.share("explained", r**2, places=3, marks=2)
        part.ask(f"""What proportion of the variance of `{self.target}` can be explained by a
            straight line in the best single predictor?""")
        part.work(1)
        part.called("R2", "R^2", "R-squared", "proportion")
        part.hint(
            "With one predictor, $R^2$ can be worked out from its correlation with the target."
        )
        part.step(f"In the target's row, the furthest from 0 is {r}, for `{self.best}`.")
        part.step(f"A line explains the square of the correlation: ${r**2:=3}$.")
        part.trap(NEGATIVES, highest**2, f"That uses {highest}, but {r} is stronger.")
        part.trap(UNSQUARED, abs(r), "That is the size of the correlation, which must be squared.")
        part.trap(
            UNEXPLAINED_SHARE, 1 - r**2, "That is the share that the line leaves unexplained."
        )

    def _overlap(self, page: Page) -> None:
        top, names = self.pairs[0], list(self.matrix)
        part = page.cases("overlap", self.twins or (), names, unit="variables")
        part.ask("""Which two variables, if any, are so closely correlated that collinearity would
            trouble a GLM?""")
        part.work(0)
        part.hint("Collinearity is a matter of which variables? Look at sizes, whatever the sign.")
        why = f"Among the predictors, the strongest correlation is {self.between(top)}."
        part.step(why)
        part.add("Each nearly repeats the other." if self.twins else "That is too weak to matter.")
        if self.twins and self.r(*top) < 0:
            part.trap(NEGATIVES, (), f"A negative correlation does the same harm. {why}")
        if self.strength(self.best) >= MODEST:
            part.trap(FEARED_TARGET, (self.target, self.best))
            part.why(
                f"`{self.target}` is the target, so that correlation is just what a model needs."
            )
        part.trap(OVERLAP_MISSED, (), why)
        modest = self.pairs[bool(self.twins)]
        part.trap(FEARED_MODEST, modest, f"A correlation of {self.r(*modest)} does little harm.")

    def _brief(self, page: Page, reader: str) -> None:
        best, r = self.best, self.r(self.target, self.best)
        way = "lower" if r < 0 else "higher"
        part = page.written("brief")
        part.ask(f"""Tell {reader}, in plain words, how the matrix's most promising predictor is
            related to `{self.target}`, and whether any predictor could be dropped as a
            duplicate.""")
        part.hint("Say which way each relation runs, without the word correlation.")
        part.model(f"""Where `{best}` is higher, `{self.target}` tends to be {way}. That is the
            clearest pattern, though it need not be a cause.""")
        part.point(f"Says in plain words that a higher `{best}` goes with a {way} `{self.target}`.")
        if self.twins:
            one, other = self.twins
            together = "in opposite directions" if self.r(one, other) < 0 else "together"
            part.model(f"""`{one}` and `{other}` move {together} so closely that they tell us nearly
                the same thing. One of them could go with little loss.""")
            part.point(
                f"Says that `{one}` and `{other}` nearly repeat each other, so one could go."
            )
        else:
            part.model("No two predictors move closely together, so none is a duplicate.")
            part.point("Says that no predictor is close to being a duplicate of another.")
        part.weak(f"`{best}` has r = {r}, and we should watch out for multicollinearity.")
        part.why("It quotes a figure without its meaning, and leaves the second question open.")

    def _seen(self, name: str) -> str:
        straight, bent = self.cloud_fits
        shapes = {
            "line": f"{'rises' if straight > 0 else 'falls'} steadily",
            "curve": "falls and then rises" if bent > 0 else "rises and then falls",
            "flat": "stays at about the same level",
        }
        return f"As `{name}` grows, `{self.target}` {shapes[pattern_of(straight, bent) or 'flat']}."

    def _pattern(self, page: Page, name: str) -> None:
        key, seen = pattern_of(*self.cloud_fits) or "flat", self._seen(name)
        part = page.choice("pattern", key, self.shuffled(PATTERNS), marks=2)
        part.ask(f"On this evidence, how should `{name}` enter a linear model?")
        part.hint("Follow the middle of the cloud from left to right.")
        part.step(seen)
        if key == "curve":
            part.add("The two halves cancel in the correlation, which measures only a line.")
            part.trap(
                ZERO_AS_UNRELATED, "flat", f"A correlation near 0 rules out only a line. {seen}"
            )
        part.trap(TREND_MISSED, "flat", seen)
        part.trap(SAW_CURVE, "curve", seen)
        part.trap(SAW_LINE, "line", seen)

    def _judge_by_plot(self, page: Page, name: str) -> None:
        r, key = self.r(self.target, name), pattern_of(*self.cloud_fits) or "flat"
        verdicts = {
            "line": f"So here {r} is a fair summary, and `{name}` should be kept.",
            "curve": f"So {r} hides a strong relation, and the rule would wrongly drop `{name}`.",
            "flat": f"So here {r} is a fair summary, though `{name}` might help in an interaction.",
        }
        part = page.written("judge")
        part.ask(f"""Your assistant would keep or drop each predictor by its correlation with
            `{self.target}` alone. Assess that rule in general, and for `{name}`.""")
        part.hint("What kind of relation does a correlation measure?")
        part.model(f"""The rule is unsafe. A correlation measures only a straight line, for one
            predictor at a time, so it misses curves and interactions. {self._seen(name)}
            {verdicts[key]}""")
        part.point("Gives a limit of correlation, such as that it measures only a straight line.")
        fair = "misleads" if key == "curve" else "is a fair summary"
        part.point(f"Uses the plot to say that the correlation of {r} {fair}.")
        if key == "curve":
            part.weak(f"The rule is fine. At {r}, `{name}` has no relation with the target.")
            part.why("It trusts one number, and never looks at the plot.")
        else:
            part.weak("The rule is wrong, because correlation does not imply causation.")
            part.why(f"Prediction needs no causes, and this says nothing about `{name}`.")

    def _inflation(self, page: Page) -> None:
        def factor(r: Decimal) -> Worked:
            return 1 / (1 - worked(r) ** 2)

        top = self.pairs[0]
        r, highest = self.r(*top), max(self.pairs, key=lambda pair: self.r(*pair))
        part = page.number(
            "inflation", factor(r), places=2, unit="times", within=(1, None), marks=2
        )
        part.ask("""A linear model uses only the two predictors that are most strongly correlated
            with each other. What is the variance inflation factor of each?""")
        part.called("VIF", "variance inflation factor")
        part.hint("The factor depends on how much of one predictor's variance the other explains.")
        part.step(f"The strongest correlation among the predictors is {self.between(top)}.")
        part.step(
            f"Each explains $r^2$ of the other's variance, so the factor is ${factor(r):=2}$."
        )
        part.trap(NEGATIVES, factor(self.r(*highest)))
        part.why(f"That uses {self.r(*highest)}, but {r} is stronger, whatever its sign.")
        part.trap(UNSQUARED, 1 / (1 - abs(worked(r))), "The share explained is the square of $r$.")
        part.trap(FEARED_TARGET, factor(self.strength(self.best)))
        part.why(f"That uses a correlation with `{self.target}`, which is the target.")

    def _effect(self, page: Page, model: str) -> None:
        key, top = model if self.twins else "none", self.pairs[0]
        part = page.choice("effect", key, self.shuffled(EFFECTS))
        part.ask(f"What harm will the correlations do to {MODELS[model]} that has every predictor?")
        part.hide_names()
        part.hint("Decide whether any predictors overlap badly, and then how this model uses them.")
        found = f"The strongest correlation among the predictors is {self.between(top)}."
        reasons = {
            "glm": "A GLM cannot tell how to share an effect between them, but it still predicts.",
            "tree": "A tree has no coefficients. At a split, either can stand in for the other.",
            "none": "That is too weak to trouble either kind of model.",
        }
        why = f"{found} {reasons[key]}"
        part.step(why)
        part.trap(FEARED_TARGET, "target", "Correlation with the target is what a model needs.")
        part.trap(NEGATIVES if self.r(*top) < 0 else OVERLAP_MISSED, "none", why)
        part.trap(FEARED_MODEST, model, why)
        part.trap(OTHER_MODEL, "tree" if model == "glm" else "glm")
        part.why("A GLM has coefficients and no splits, and a tree has splits and no coefficients.")
        part.trap(AS_BIAS, "bias", "Overlapping predictors share an effect, which is counted once.")

    def _judge_drop(self, page: Page, name: str) -> None:
        r = self.r(self.target, name)
        pair = next(pair for pair in self.pairs if name in pair)
        other = pair[pair[0] == name]
        part = page.written("judge")
        part.work(3)
        part.ask(f"""Your assistant proposes to drop `{name}` from a GLM whose coefficients will be
            interpreted, saying that it is "too highly correlated". Respond.""")
        part.hint("Correlated with what? Read its whole row.")
        if pair == self.twins:
            part.model(f"""That is reasonable. `{name}` has a correlation of {self.r(*pair)} with
                `{other}`, so with both, their coefficients would be unstable and hard to explain.
                `{other}` carries nearly the same information, so little is lost.""")
            part.point(f"Cites {self.r(*pair)} with `{other}`, and the harm to the coefficients.")
            part.point("Agrees to drop one of the two, or offers another remedy such as combining.")
            part.weak("I agree, because correlated variables make a model inaccurate.")
            part.why("It names no pair, and the harm is to the coefficients, not the predictions.")
        else:
            part.model(f"""That is no reason to drop it. Its strongest correlation with another
                predictor is only {self.r(*pair)}, with `{other}`, which will not upset the
                coefficients. Its {r} with `{self.target}` is no fault: that is the target.""")
            part.point(
                f"Notes that it overlaps little with any predictor: at most {self.r(*pair)}."
            )
            part.point("Rejects the reason, since correlation with the target does no harm.")
            part.weak(f"I agree, since a correlation of {r} causes multicollinearity.")
            part.why("That figure is with the target. Collinearity is among the predictors.")
