from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import Exact, Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import exact, fmt, given, mock_step, pick, plot, require, worked
from examdrill_bank.common.businesses.setting import Setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE
from examdrill_bank.common.printouts.glm import estimate_listing
from examdrill_bank.features._curves import SETTINGS, SHAPES, Curve, Form, SettingName, Shape
from examdrill_bank.features._curves import draw_curve

LINEAR_ONLY = Misconception("linear-term-alone", "Using the linear term alone")
BELOW_KNOT = Misconception("hinge-below-knot", "Applying a hinge below its knot")
WHOLE_VALUE = Misconception("hinge-from-zero", "Not subtracting the knot")
HINGE_ONLY = Misconception("hinge-as-slope", "Taking a hinge's coefficient for the whole slope")
SQUARE_ONLY = Misconception("squared-term-alone", "Using the squared term alone")
UNSQUARED = Misconception("square-left-out", "Not squaring the predictor")
STACKED = Misconception("bins-added-up", "Adding the coefficients of several bins")
WRONG_BIN = Misconception("wrong-bin", "Reading the wrong bin")
NO_TWO = Misconception("turning-point-without-two", "Leaving the 2 out of a turning point")
EXTRAPOLATED = Misconception("extrapolated-curve", "Following a curve beyond the data")
FALSE_TURN = Misconception("square-must-turn", "Assuming that a square turns within the data")
UPSIDE_DOWN = Misconception("curve-upside-down", "Reading a curve's direction backwards")
STOPS = Misconception("model-stops-at-data", "Expecting a model to level off past the data")
OTHER_FORM = Misconception("bins-as-slopes", "Reading a bin's coefficient as a slope")
ALWAYS_CURVED = Misconception("every-bend-a-curve", "Taking bins or a hinge for a curve")

PATTERNS: dict[Shape, str] = {
    "valley": "falls and then rises",
    "peak": "rises and then falls",
    "rises": "rises all the way",
    "falls": "falls all the way",
}
TAILS: dict[Form, str] = {
    "square": "A squared term outgrows the linear one, so the curve gets ever steeper.",
    "hinge": "Above the knot the model is a straight line, whose slope is the two slopes' sum.",
    "bins": "Every value in the last bin gets the same prediction.",
}


class NonlinearTerms(Question):
    """Predict with a square, a hinge or bins, and say what shape the model has."""

    title = "A predictor with several terms"
    serves = ("pa.3.1", "srm.2.5")
    mock_steps = (
        mock_step("prediction", "medium"),
        mock_step("slope", "hard"),
        mock_step("second", "hard"),
    )
    catches = (LINEAR_ONLY, BELOW_KNOT, STACKED)

    form: Form = given("How the predictor enters the model.")
    coefficients: tuple[Decimal, ...] = given(
        "The intercept and two more, neither 0: for x and its square, for x and the hinge, or for "
        "the second and third bins."
    )
    knots: tuple[int, ...] | None = given(
        "The hinge's knot, or where the second and third bins start.", default=None
    )
    observed: tuple[int, int] = given("The least and greatest training values, from 0 to 100,000.")
    values: tuple[int, int] = given("Two values to predict at, in rising order and in that range.")
    wanted: int = given("The value at which a manager wants to use the model, up to 200,000.")
    task: Literal["predict", "turn", "log"] = given(
        "'turn' asks for a square's turning point, and 'log' gives a hinge a log link.",
        default="predict",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        form: Form = "square" if level == "medium" else "hinge"
        form = rng.choice(list(TAILS)) if level == "easy" else form
        shape = rng.choice(list(PATTERNS))
        name = rng.choice(SHAPES[shape])
        low, high = SETTINGS[name].numeric.span
        span, middle = high - low, (low + high) // 2
        beyond = high + rng.randint(span // 4, span // 2)
        curve = pick.draw_until(
            lambda: draw_curve(rng, SETTINGS[name], form, shape, is_log=level == "hard"),
            lambda curve: 3 * curve.at(beyond).value > curve.at(middle).value,
        )
        first, last = (curve.knots[0], curve.knots[-1]) if curve.knots else (middle, middle)
        below = rng.randint(low + 1, last - 1 if form == "bins" else first - 2)
        return cls(
            form=form,
            coefficients=curve.coefficients,
            knots=curve.knots or None,
            observed=(low, high),
            values=(below, rng.randint(last + 2, high - 1)),
            wanted=rng.choice((beyond, rng.randint(low + span // 4, high - span // 4))),
            task="predict" if level == "easy" else "turn" if level == "medium" else "log",
            setting=name,
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    @property
    def curve(self) -> Curve:
        return Curve(self.form, self.coefficients, self.knots or ())

    def validate(self) -> None:
        (low, high), knots = self.observed, self.curve.knots
        fit = len(self.coefficients) == 3 and all(self.coefficients[1:])
        require(fit, "coefficients", "needs an intercept and two more, neither of them 0")
        require(0 <= low < high <= 100_000, "observed", "must rise, within 0 to 100,000")
        count = list(TAILS).index(self.form)
        fit = len(knots) == count and [low, *knots, high] == sorted({low, *knots, high})
        require(fit, "knots", f"needs {count} for this form, rising and inside the observed range")
        fit = low <= self.values[0] < self.values[1] <= high
        require(fit, "values", "must rise, within the observed range")
        require(0 <= self.wanted <= 200_000, "wanted", "must be from 0 to 200,000")
        needed = {"turn": "square", "log": "hinge"}.get(self.task, self.form)
        require(self.form == needed, "task", f"needs the form '{needed}'")
        _, first, second = self.coefficients
        is_flat = second == {"hinge": -first, "bins": first}.get(self.form)
        require(not is_flat, "coefficients", "leave the last piece of the curve level")
        if self.task == "log":
            reach = (abs(first) + abs(second)) * max(high, self.wanted) + abs(self.coefficients[0])
            require(reach < 40, "coefficients", "are too large for a log link")

    def pose(self) -> Problem:
        page, s, (low, high) = Page(), self.context, self.observed
        model = "a gamma GLM with a log link" if self.task == "log" else "a linear model"
        page.say(f"""{s.owner} fits {model} for the {s.target.words}{s.target.in_unit}. Its only
            predictor is {self._name}, {s.numeric.meaning}, which runs from {low:,} to {high:,} in
            the training data. {self.curve.gloss(s.numeric.name)}""")
        page.say(estimate_listing(self.curve.estimates(s.numeric.name), None))
        if self.task == "predict":
            self._predict(page, "first", self.values[0])
            self._predict(page, "second", self.values[1])
            self._tail(page)
        elif self.task == "turn":
            self._turning_point(page)
            self._pattern(page)
            self._predict(page, "prediction", self.values[1])
        else:
            self._slope(page)
            self._predict(page, "first", self.values[0])
            self._predict(page, "second", self.values[1])
        self._explain(page)
        page.review(self._chart())
        page.check(f"""The predictions should agree with the curve, which
            {PATTERNS[self._shape]} from {low:,} to {high:,}.""")
        return page.problem()

    def _predict(self, page: Page, name: str, x: int) -> None:
        target, curve, (b0, b1, b2) = self.context.target, self.curve, self.coefficients
        places = 0 if target.unit.is_money else 2
        eta, mean = curve.at(x), self._mean(curve.at(x))
        within = (0 if mean.value > 0 else None, None)
        part = page.number(name, mean, places=places, unit=target.unit, within=within)
        part.ask(f"What is the {target.outcome} when {self._name} is {x:,}?")
        part.called(*target.called)
        part.hint("Work out the value of each term first, and then use its coefficient.")
        part.step(curve.terms_at(x))
        if self.task == "log":
            part.step(f"The log of the mean is ${eta:=}$.")
            part.step(f"Undo the link: ${eta.result().exp():={places}}$.")
        else:
            part.step(f"The prediction is ${eta:={places}}$.")
        if self.form == "square":
            part.trap(LINEAR_ONLY, b0 + b1 * x, f"The square adds ${worked(b2) * x**2:=}$.")
            part.trap(
                UNSQUARED, b0 + (b1 + b2) * x, f"{fmt.num(b2)} multiplies {x**2:,}, not {x:,}."
            )
        elif self.form == "bins":
            is_last = x >= curve.knots[1]
            part.trap(STACKED, b0 + b1 + b2 if is_last else None)
            part.why("Each coefficient is measured from the first bin, so only one applies.")
            part.trap(WRONG_BIN, b0 if curve.knots[0] <= x < curve.knots[1] else b0 + b1)
            part.why(curve.terms_at(x))
        elif x < (knot := curve.knots[0]):
            part.trap(BELOW_KNOT, self._mean(b0 + b1 * x + b2 * (x - knot)))
            part.why(f"Below {knot:,} the hinge is 0, and not {x - knot:,}.")
        else:
            part.trap(LINEAR_ONLY, self._mean(b0 + b1 * x), curve.terms_at(x))
            part.trap(HINGE_ONLY, self._mean(b0 + b1 * knot + b2 * (x - knot)))
            part.why(f"The linear term does not stop at the knot: it takes all of {x:,}.")
            part.trap(WHOLE_VALUE, self._mean(b0 + (b1 + b2) * x), curve.terms_at(x))
        if self.task == "log":
            part.trap(LEFT_ON_LINK_SCALE, eta, f"{eta} is the log of the mean.")

    def _tail(self, page: Page) -> None:
        options = {
            "square": "It changes ever faster",
            "hinge": "It changes at a steady rate",
            "bins": "It settles at one level",
        }
        part = page.choice("tail", self.form, self.shuffled(options))
        part.hide_names()
        part.ask(f"Far above the data's range, what does the prediction do as {self._name} grows?")
        part.wording("hinge", "linear", "straight line")
        part.wording("bins", "flat", "constant", "no change")
        part.hint("Which terms still change when the predictor is very large?")
        reason = TAILS[self.form]
        part.step(reason)
        part.trap(STOPS, "bins", f"The formula does not know where the data end. {reason}")
        part.trap(LINEAR_ONLY if self.form == "square" else OTHER_FORM, "hinge", reason)
        part.trap(ALWAYS_CURVED, "square", f"This model has no squared term. {reason}")

    def _turning_point(self, page: Page) -> None:
        (_, b1, b2), variable = self.coefficients, self.context.numeric
        turn = worked(-b1) / (2 * worked(b2))
        part = page.number("turn", turn, places=1, unit=variable.unit)
        part.ask(f"""At what value of {self._name}, inside the data's range or not, is the slope of
            the fitted curve zero?""")
        part.called(*variable.called, "turning point", "vertex")
        part.hint("Differentiate the prediction with respect to the predictor.")
        part.step(
            f"The slope of $b_0 + b_1 x + b_2 x^2$ is $b_1 + 2 b_2 x$. It is 0 at ${turn:=1}$."
        )
        part.trap(NO_TWO, 2 * turn, "The derivative of $x^2$ is $2x$.")

    def _pattern(self, page: Page) -> None:
        (low, high), (_, b1, b2), shape = self.observed, self.coefficients, self._shape
        part = page.choice("pattern", shape, {n: f"It {text}" for n, text in PATTERNS.items()})
        part.ask(f"What does the prediction do as {self._name} goes from {low:,} to {high:,}?")
        part.wording("valley", "U-shaped", "falls then rises", "decreases then increases")
        part.wording("peak", "rises then falls", "increases then decreases")
        part.hint("Find the sign of the slope at each end of the range.")
        start, end = (b1 + 2 * worked(b2) * x for x in (low, high))
        slopes = f"The slope is ${start:=}$ at {low:,}, and ${end:=}$ at {high:,}."
        part.step(slopes)
        if shape in ("rises", "falls"):
            part.trap(EXTRAPOLATED, "valley" if b2 > 0 else "peak")
            part.why(f"The curve turns only outside this range. {slopes}")
            part.trap(FALSE_TURN, "peak" if b2 > 0 else "valley", slopes)
            part.trap(UPSIDE_DOWN, "falls" if shape == "rises" else "rises", slopes)
        else:
            part.trap(LINEAR_ONLY, "rises" if b1 > 0 else "falls", slopes)
            part.trap(SQUARE_ONLY, "rises" if b2 > 0 else "falls", slopes)
            part.trap(UPSIDE_DOWN, "peak" if b2 > 0 else "valley", slopes)

    def _slope(self, page: Page) -> None:
        (_, b1, b2), s, knot = self.coefficients, self.context, self.curve.knots[0]
        slope = worked(b1) + b2
        change = 100 * (slope.result().exp() - 1)
        part = page.number("slope", change, places=2, percent=True, change="signed")
        part.ask(f"""Above {knot:,}, by what percentage does the {s.target.outcome} change when
            {self._name} rises by 1?""")
        part.hint("Which terms grow when the predictor rises above the knot?")
        part.step(f"Both terms grow by 1, so the log of the mean changes by ${slope:=}$.")
        part.step(f"In percent, the mean changes by ${change:=2}$.")
        part.trap(HINGE_ONLY, 100 * (exact.exp(b2) - 1))
        part.why(f"{fmt.num(b2)} is the change in the slope at the knot. Add it to {fmt.num(b1)}.")
        part.trap(LINEAR_ONLY, 100 * (exact.exp(b1) - 1), f"That holds only below {knot:,}.")
        part.trap(LEFT_ON_LINK_SCALE, 100 * slope, f"{slope} is the change in the log of the mean.")

    def _explain(self, page: Page) -> None:
        s, x, (low, high) = self.context, self.wanted, self.observed
        pattern = PATTERNS[self._shape] + self.curve.detail(self._shape)
        mean = s.target.spoken(self._mean(self.curve.at(x)).value)
        part = page.written("explain")
        part.ask(f"""In plain words, tell {s.reader} how the {s.target.outcome} varies with
            {s.numeric.subject}, and whether to rely on the model at a value of {x:,}.""")
        part.hint("Describe the shape, not the coefficients. What did the model learn from?")
        part.model(f"""As {s.numeric.subject} goes from {low:,} to {high:,}, the {s.target.outcome}
            {pattern}.""")
        part.point(f"Says in plain words that, over the data's range, it {PATTERNS[self._shape]}.")
        if low <= x <= high:
            part.model(f"""At {x:,} the model gives about {mean}. That is within the range that it
                learned from, so it is reasonable to use as an average for such {s.cases}.""")
            part.point(
                f"Says that {x:,} is within the data's range, so the model can be used there."
            )
        else:
            part.model(f"""At {x:,} the model gives about {mean}, but I would not rely on that. We
                have no data out there, so the figure just carries the formula on.""")
            part.point(
                f"Warns that {x:,} is outside the data's range, so nothing supports the figure."
            )
        sign, way = ("positive", "rises") if self.coefficients[1] > 0 else ("negative", "falls")
        part.weak(f"""The first coefficient after the intercept is {sign},
            so the {s.target.words} {way}. The formula works for any value.""")
        part.why(f"""One coefficient does not give the shape, and means little to a manager. It
            never compares {x:,} with the range of the data.""")

    @property
    def _name(self) -> str:
        return f"`{self.context.numeric.name}`"

    @property
    def _shape(self) -> Shape:
        return self.curve.shape(*self.observed)

    def _mean(self, eta: Worked | Exact) -> Worked:
        return worked(eta).exp() if self.task == "log" else worked(eta)

    def _chart(self) -> plot.Plot:
        s, (low, high), curve = self.context, self.observed, self.curve
        if self.form == "bins":
            edges = [low, *curve.knots, high]
            points = [(x, curve.at(edges[i]).value) for i in range(3) for x in edges[i : i + 2]]
            heights = [y for _, y in points]
            line = plot.line(points)
        else:
            xs = sorted({low + Fraction(i * (high - low), 12) for i in range(13)} | {*curve.knots})
            heights = [curve.at(x).value for x in xs]
            line = plot.line(zip(xs, heights, strict=True))
        title = "Log of the mean" if self.task == "log" else "Prediction"
        x, y = plot.axis_over(s.numeric.name, self.observed), plot.axis_over(title, heights, 4)
        return plot.chart("The model, over the range of the data.", x, y, [line], small=True)
