from collections.abc import Mapping
from decimal import Context, Decimal
from functools import cache, cached_property
from random import Random
from typing import Literal, Self

import msgspec

from examdrill.author import ChoiceDraft, Level, Misconception, Page, Plot, Problem, Question
from examdrill.author import fmt, given, mock_step, pick, plot, require
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.pools import read_pool
from examdrill_bank.glm._residuals import TAILS, Cloud, Pattern, Shape
from examdrill_bank.glm._residuals import draw_cloud, aligned, draw_residuals, normal_scores
from examdrill_bank.glm._residuals import pattern_of, shape_of
from examdrill_bank.glm._settings import AMOUNTS, AmountName

AS_CURVE = Misconception("spread-as-curvature", "Seeing a curve where the average is level")
TAILS_REVERSED = Misconception("tails-reversed", "Reading a Q-Q plot's tail the wrong way round")
TAIL_MISSED = Misconception("tail-gap-missed", "Overlooking a gap from the Q-Q line")
WANTS_NORMAL = Misconception("normal-glm-residuals", "Expecting a GLM's residuals to be normal")
RAW_AS_SCALED = Misconception("raw-as-pearson", "Confusing raw residuals with Pearson's")

# The mistake of picking each option where it is wrong.
_PICKED = {
    "curve": AS_CURVE,
    "mean": AS_CURVE,
    "normality": WANTS_NORMAL,
    **dict.fromkeys(
        ("even", "normal", "sound"), Misconception("fault-overlooked", "Overlooking a pattern")
    ),
    **dict.fromkeys(
        ("widening", "faster"),
        Misconception("spread-seen-rising", "Misreading the spread as rising"),
    ),
    **dict.fromkeys(
        ("narrowing", "slower"),
        Misconception("spread-seen-falling", "Misreading the spread as falling"),
    ),
    "outlier": Misconception("outlier-imagined", "Blaming one point for the whole plot"),
    "right": Misconception("seen-as-right-skew", "Misreading a Q-Q plot as right skew"),
    "left": Misconception("seen-as-left-skew", "Misreading a Q-Q plot as left skew"),
    "heavy": Misconception("seen-as-heavy-tails", "Misreading a Q-Q plot as heavy tails"),
    "light": Misconception("seen-as-light-tails", "Misreading a Q-Q plot as light tails"),
}

Kind = Literal["raw", "Pearson"]

# What each pattern in each kind of residual says of a gamma GLM.
_VERDICTS: dict[tuple[Kind, Pattern], str] = {
    ("raw", "widening"): "sound",
    ("raw", "even"): "slower",
    ("Pearson", "even"): "sound",
    ("Pearson", "widening"): "faster",
    ("Pearson", "narrowing"): "slower",
    ("Pearson", "curve"): "mean",
}
_TAILS = {"longer": "Further from 0", "same": "About as far", "shorter": "Nearer to 0"}


class _Diagnosis(msgspec.Struct):
    option: str
    looks: str
    words: tuple[str, ...] = ()
    remedy: str = ""
    treats: str = ""
    harm: str = ""
    gist: str = ""
    advice: str = ""


class ResidualPlots(Question):
    """Diagnose a model from its residuals against fitted values, or from a Q-Q plot."""

    title = "Checking a model by its residuals"
    serves = ("pa.4.1", "srm.2.4")
    mock_steps = (
        mock_step("remedy", "easy", conceptual=True, after="pattern"),
        mock_step("shape", "medium", conceptual=True, after=("upper-tail", "lower-tail")),
        mock_step("verdict", "hard", conceptual=True, after=("expected", "pattern")),
    )
    catches = (AS_CURVE, TAILS_REVERSED, WANTS_NORMAL, _PICKED["widening"])

    points: Cloud = given(
        "[fitted value, residual] for 30 to 200 cases. They must plainly show one pattern: an even "
        "band, a spread that widens or narrows, a curve or an outlier.",
        default=(),
    )
    gamma: Kind | None = given(
        "For a gamma GLM, which residuals the points are. By default the model is linear.",
        default=None,
    )
    residuals: tuple[Decimal, ...] = given(
        "In place of points, 20 to 200 residuals for a Q-Q plot. Both ends must be plainly off the "
        "line, or both on it, and within 12 on a normal's scale.",
        default=(),
    )
    setting: AmountName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, AMOUNTS)
        if level == "medium":
            shape, size = rng.choice(list(TAILS)), float(AMOUNTS[name].target.typical[0]) / 4
            drawn = pick.draw_until(
                lambda: draw_residuals(rng, shape, size), lambda r: shape_of(aligned(r)) == shape
            )
            return cls(residuals=drawn, setting=name)
        patterns: list[Pattern] = ["even", "widening", "widening", "curve", "curve", "outlier"]
        kind, pattern = None, rng.choice(patterns)
        if level == "hard":
            [(kind, pattern)] = rng.choices(list(_VERDICTS), [3, 3, 1, 2, 1, 2])
        top = rng.uniform(1.1, 1.5) * float(AMOUNTS[name].target.typical[1])
        points = pick.draw_until(
            lambda: draw_cloud(rng, top, pattern, skewed=bool(kind), scaled=kind == "Pearson"),
            lambda cloud: pattern_of(cloud) == pattern,
        )
        return cls(points=points, gamma=kind, setting=name)

    @property
    def context(self) -> Setting[Amount]:
        return AMOUNTS[self.setting]

    @cached_property
    def pattern(self) -> Pattern | None:
        return pattern_of(self.points) if len(self.points) >= 30 else None

    @cached_property
    def scaled(self) -> list[Decimal]:
        return aligned(self.residuals) if len(self.residuals) >= 20 else []

    @cached_property
    def shape(self) -> Shape | None:
        return shape_of(self.scaled) if self.scaled else None

    def validate(self) -> None:
        require(bool(self.points) != bool(self.residuals), "points", "or residuals is needed")
        if self.residuals:
            require(not self.gamma, "gamma", "needs points")
            require(self.shape, "residuals", "needs 20 values or more, with a plain shape")
            require(max(map(abs, self.scaled)) < 12, "residuals", "has one that is too far out")
            return
        require(self.pattern, "points", "needs 30 cases or more, with one plain pattern")
        if self.gamma:
            require(min(self.points)[0] > 0, "points", "needs positive fitted values")
            is_known = (self.gamma, self.pattern) in _VERDICTS
            require(is_known, "points", "has a pattern that is asked of linear models only")

    def pose(self) -> Problem:
        page = Page()
        method = (
            "a gamma GLM with a log link" if self.gamma else "a linear model with normal errors"
        )
        page.say(f"{self.context.story} It fits {method}.")
        if self.shape:
            page.say(self._qq_plot())
            self._tail(page, "upper", "highest", TAILS[self.shape][1])
            self._tail(page, "lower", "lowest", TAILS[self.shape][0])
            part = self._diagnose(page, "shape", self.shape, _pool()["shapes"])
            part.ask("Which best describes the distribution of the residuals?")
            part.hint("Compare each end of the plot with the dashed line.")
            self._explain(page, _pool()["shapes"][self.shape])
            page.check(
                "Points above the line are higher than a normal's, at either end of the plot."
            )
        elif self.pattern:
            page.say(self._cloud_plot())
            if self.gamma:
                self._expected(page, self.gamma)
            part = self._diagnose(
                page, "pattern", self.pattern, _pool()["patterns"], marks=1 if self.gamma else 2
            )
            part.ask("Which best describes the plot?")
            part.hint("From left to right, follow the middle of the cloud, and then its height.")
            if self.gamma:
                self._verdict(page, self.gamma, self.pattern)
            else:
                self._remedy(page, self.pattern)
                self._explain(page, _pool()["patterns"][self.pattern])
            page.check("Cover all but one slice of the plot at a time, and compare the slices.")
        return page.problem()

    def _cloud_plot(self) -> Plot:
        fitted, residuals = zip(*self.points, strict=True)
        x = plot.axis_over("Fitted value", fitted)
        y = plot.axis_over(f"{self.gamma or 'raw'} residual".capitalize(), [0, *residuals])
        marks = plot.line([(x.low, 0), (x.high, 0)], "dashed"), plot.dots(self.points, "speck")
        return plot.chart(f"Residuals for {len(fitted)} {self.context.cases}.", x, y, marks)

    def _qq_plot(self) -> Plot:
        residuals = self.scaled
        furthest = int(max(map(abs, residuals)))
        reach, step = (3, 1) if furthest < 3 else (furthest + 2 - furthest % 2, 2)
        x = plot.axis("Normal quantile", -3, 3, 1)
        y = plot.axis("Scaled residual", -reach, reach, step)
        points = zip(normal_scores(len(residuals)), residuals, strict=True)
        return plot.qq_plot("A Q-Q plot. Its scale puts the quartiles on the line.", x, y, points)

    def _diagnose(
        self, page: Page, name: str, key: str, entries: Mapping[str, _Diagnosis], marks: int = 1
    ) -> ChoiceDraft:
        options, looks = {n: entry.option for n, entry in entries.items()}, entries[key].looks
        part = page.choice(name, key, self.shuffled(options), marks=marks)
        part.step(f"The residuals {looks}.")
        for other, entry in entries.items():
            part.wording(other, *entry.words)
            if other == "normality":
                part.trap(
                    WANTS_NORMAL, other, "A gamma target is skewed, so its residuals are too."
                )
            else:
                part.trap(
                    _PICKED[other], other, f"The residuals would then {entry.looks}. These {looks}."
                )
        return part

    def _remedy(self, page: Page, key: Pattern) -> None:
        entries = _pool()["patterns"]
        part = page.choice("remedy", key, self.shuffled({n: e.remedy for n, e in entries.items()}))
        part.hide_names()
        part.ask("Which step does the plot most directly call for?")
        part.hint("Is anything wrong with the mean, with the variance, or with the data?")
        part.step(f"For {entries[key].treats}, the step is to {self._told(entries[key].advice)}.")
        for other, entry in entries.items():
            part.trap(
                _PICKED[other], other, f"That is for {entry.treats}, not {entries[key].treats}."
            )

    def _tail(self, page: Page, name: str, which: str, key: str) -> None:
        end = -1 if name == "upper" else 0
        seen, normal = self.scaled[end], normal_scores(len(self.residuals))[end]
        facts = f"The {which} point is at about {seen:.1f}, where a normal's would be {normal:.1f}."
        part = page.choice(f"{name}-tail", key, _TAILS)
        part.ask(f"Compared with a normal's, where are the {which} residuals?")
        part.wording("same", "same", "about the same")
        part.wording("longer", "farther", "farther from 0", "further from zero", "further out")
        part.wording("shorter", "closer", "closer to 0", "closer to zero", "nearer to zero")
        part.hint(
            f"Look at the {'right' if end else 'left'} end. The line shows a normal's values."
        )
        part.step(facts)
        if key == "same":
            part.trap(_PICKED["heavy"], "longer", facts)
            part.trap(_PICKED["light"], "shorter", facts)
        else:
            part.trap(TAILS_REVERSED, "shorter" if key == "longer" else "longer", facts)
            part.trap(TAIL_MISSED, "same", facts)

    def _expected(self, page: Page, kind: Kind) -> None:
        options = {
            "widening": "It would grow",
            "even": "It would stay level",
            "narrowing": "It would shrink",
        }
        key, other = ("widening", "even") if kind == "raw" else ("even", "widening")
        why = (
            "Raw residuals keep that growth" if kind == "raw" else "Pearson residuals divide it out"
        )
        reason = f"A gamma's standard deviation is proportional to its mean. {why}."
        part = page.choice("expected", key, options)
        part.ask(f"""If the model were right, what would the spread of its {kind} residuals do as
            the fitted value rises?""")
        part.wording("widening", "increase", "widen")
        part.wording("even", "constant", "stay the same", "no change")
        part.wording("narrowing", "decrease", "narrow")
        part.hint("How does a gamma's variance depend on its mean? Are these residuals scaled?")
        part.step(reason)
        part.trap(RAW_AS_SCALED, other, reason)
        part.trap(_PICKED["narrowing"], "narrowing", reason)

    def _verdict(self, page: Page, kind: Kind, pattern: Pattern) -> None:
        key, seen = _VERDICTS[kind, pattern], _pool()["patterns"][pattern]
        verdict, should = _pool()["verdicts"][key], "fan out" if kind == "raw" else "keep one width"
        part = self._diagnose(page, "verdict", key, _pool()["verdicts"])
        part.ask("Which conclusion about the gamma GLM does the plot best support?")
        part.hint(f"Compare what you see with what a gamma GLM's {kind} residuals should do.")
        part.step(f"Its {kind} residuals should {should} around 0. These {seen.looks}.")
        written = page.written("explain", marks=2)
        written.ask("""An assistant says: "A good model's residuals are normal with a constant
            spread, so that is the test for this plot." Respond, and say what you would do next.""")
        written.hint("Which of those two things does a gamma GLM assume?")
        written.model(f"""That is the test for a normal linear model. A gamma target is skewed, so
            its residuals need not be normal, and its spread grows with its mean. Its {kind}
            residuals {"keep" if kind == "raw" else "divide out"} that growth, so
            should {should} around 0.
            These {seen.looks}, so {verdict.gist}. I would
            {verdict.advice}.""")
        written.point(
            f"Says that a gamma GLM's {kind} residuals need not be normal, and should {should}."
        )
        written.point(f"Concludes that {verdict.gist}, and gives a next step that suits.")
        written.weak("The residuals are not normal, so I would take the log of the target.")
        written.why(
            "It holds a gamma GLM to a linear model's assumptions, and does not read the plot."
        )

    def _explain(self, page: Page, entry: _Diagnosis) -> None:
        s, advice = self.context, self._told(entry.advice)
        subject = (
            "the model's 99% prediction intervals"
            if self.shape
            else "the model's predictions and their margins of error"
        )
        part = page.written("explain", marks=2)
        part.ask(f"Tell {s.reader} what the plot means for {subject}, and what you would do.")
        part.hint("Say which predictions, if any, would mislead, and in which direction.")
        part.model(f"{self._told(entry.harm)} I would {advice}.")
        part.point(f"Says in plain words that {self._told(entry.gist)}.")
        part.point(f"Gives a step that suits, such as to {advice}.")
        part.weak(f"The residuals {entry.looks}.")
        part.why(
            f"It describes the plot, but tells {s.reader} neither what that means nor what to do."
        )

    def _told(self, text: str) -> str:
        """In this story's words. Positive residuals at the ends mean predictions that are low."""
        facts = {"case": self.context.case, "cases": self.context.cases}
        if residuals := [residual for _, residual in sorted(self.points)]:
            fifth, sizes = len(residuals) // 5, list(map(abs, residuals))
            facts["ends"] = "little" if sum(residuals[:fifth]) > 0 else "much"
            misses = {"low": sizes[:fifth], "high": sizes[-fifth:], "worst": [max(sizes)]}
            for name, some in misses.items():
                rough = Context(prec=2).divide(sum(some), len(some))
                facts[name] = fmt.grouped(rough) if self.setting == "general" else fmt.money(rough)
        return text.format_map(facts)


@cache
def _pool() -> dict[str, dict[str, _Diagnosis]]:
    return read_pool("glm/diagnoses.toml", dict[str, dict[str, _Diagnosis]])
