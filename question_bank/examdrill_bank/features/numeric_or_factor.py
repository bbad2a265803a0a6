from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Self

from examdrill.author import Level, Misconception, Page, Problem, Question, Unit
from examdrill.author import fmt, given, plot, require, worked
from examdrill_bank.common.businesses.setting import Setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.businesses.variables import unit_words
from examdrill_bank.common.mistakes import CODES_AS_AMOUNTS, COUNTED_EVERY_LEVEL
from examdrill_bank.common.mistakes import IGNORED_INTERACTION
from examdrill_bank.features._coefficients import coefficient_count
from examdrill_bank.features._columns import BENT, SETTINGS, STEADY, SUITED, SettingName, Shape
from examdrill_bank.features._columns import draw_means, straightness

SAME_ADVICE = Misconception("same-coding-for-both", "Giving a GLM and a tree the same advice")
SWAPPED_NEEDS = Misconception("swapped-coding-needs", "Swapping what a GLM and a tree assume")
FORCED_TREND = Misconception("one-slope-for-a-bend", "Fitting one slope to a pattern that bends")
NEEDLESS = Misconception("factor-for-steady-trend", "Making a factor of a steady trend")
BY_STORAGE = Misconception("coded-as-stored", "Coding a column by how it is stored")
NO_SLOPE = Misconception("whole-numbers-as-factor", "Making a factor of any whole numbers")
AS_CODES = Misconception("amounts-as-codes", "Treating a quantity as a set of labels")
ORDERED_LABELS = Misconception("tree-on-ordered-labels", "Letting a tree put labels in order")
OTHER_SPLITS = Misconception("splits-of-other-coding", "Counting the other coding's splits")
MIRRORED = Misconception("mirrored-splits", "Counting each split twice")


class NumericOrFactor(Question):
    """Code a column of whole numbers for a GLM and for a tree, and count what each coding costs."""

    title = "A column of whole numbers"
    serves = ("pa.2.2", "pa.3.1")
    catches = (COUNTED_EVERY_LEVEL,)

    means: tuple[Decimal, ...] = given(
        "The mean target at each of 4 to 24 consecutive values. Unless those are codes, a straight "
        "line must explain over 90% of the means' variation, or under 50%."
    )
    first: int = given("The lowest value, from 0 to 2,100.", default=1)
    codes: bool = given("Whether the values are only labels.", default=False)
    tree: bool = given("Ask about a tree as well as a GLM.", default=False)
    crossed: int | None = given(
        "The column interacts with a factor of this many levels, from 2 to 20.", default=None
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        shape = rng.choice(list(SUITED))
        name = rng.choice(SUITED[shape])
        return cls(
            means=draw_means(rng, name, shape),
            first=SETTINGS[name].numeric.values[0],
            codes=shape == "codes",
            tree=level != "easy",
            crossed=rng.randint(2, 4) if level == "hard" else None,
            setting=name,
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        require(4 <= len(self.means) <= 24, "means", "needs 4 to 24 values")
        require(
            0 < min(self.means) < max(self.means), "means", "must be positive, and not all equal"
        )
        require(0 <= self.first <= 2100, "first", "must be from 0 to 2,100")
        require(self.crossed in (None, *range(2, 21)), "crossed", "must be from 2 to 20")
        fits = self.setting == "general" or self.codes == (self.setting in SUITED["codes"])
        require(fits, "codes", "does not suit the setting")
        is_clear = self.codes or not BENT <= straightness(self.means) <= STEADY
        require(is_clear, "means", "are neither close to a straight line nor far from one")

    def pose(self) -> Problem:
        page, s, k = Page(), self.context, len(self.means)
        meaning = s.numeric.meaning
        if self.setting == "general":
            meaning = "a number that identifies a group" if self.codes else "a measured quantity"
        page.say(f"""{s.owner} predicts the {s.target.words} with a GLM{" and a tree" * self.tree}.
            The column {self._name} is {meaning}. It holds every whole number from {self.first} to
            {self.first + k - 1}, each for several hundred {s.cases} or more.""")
        page.say(self._chart())
        self._coefficients(page)
        if self.tree:
            self._splits(page)
            self._both_codings(page)
        else:
            self._glm_coding(page)
        self._explain(page)
        page.check(f"""With an intercept, a factor of {k} levels can match all {k} means, and that
            takes {k} coefficients in all.""")
        return page.problem()

    def _coefficients(self, page: Page) -> None:
        k, m = len(self.means), self.crossed or 1
        is_extra = self.tree or bool(self.crossed)
        key = (k - 2) * m if is_extra else k - 1
        part = coefficient_count(page, "coefficients", key, is_extra=is_extra)
        part.hint("Count the levels. One of them is the baseline.")
        part.step(f"As a factor it has {k} levels, and a coefficient for all but one: {k - 1}.")
        if not is_extra:
            part.ask(f"As a factor, how many coefficients would {self._name} add to the GLM?")
            part.trap(COUNTED_EVERY_LEVEL, k, "The baseline is covered by the intercept.")
            part.trap(CODES_AS_AMOUNTS, 1, "That is for a numeric column, which has one slope.")
            return
        if self.crossed:
            part.ask(f"""Suppose that the GLM also has a factor with {m} levels, and its interaction
                with {self._name}.""")
        part.ask(f"""How many more coefficients does the GLM have with {self._name} as a factor than
            with {self._name} as a number?""")
        part.step(f"As a number it has one slope. The difference is ${worked(k - 1) - 1:=}$.")
        if self.crossed:
            part.step(f"""The interaction repeats each coefficient for {fmt.counted(m - 1, "level")}
                of the other factor: ${worked(k - 2) * (1 + worked(m - 1)):=}$.""")
            part.trap(IGNORED_INTERACTION, k - 2, "The interaction grows too.")
        part.trap(COUNTED_EVERY_LEVEL, (k - 1) * m)
        part.why(f"""Either the baseline was given a coefficient, or the numeric coding's own slope
            was not taken away: {k} levels need {k - 1}, and a number needs 1.""")

    def _splits(self, page: Page) -> None:
        k, as_factor = len(self.means), bool(self.crossed)
        cuts, subsets = worked(k) - 1, worked(2) ** (k - 1) - 1
        part = page.count(
            "splits", subsets if as_factor else cuts, unit=Unit("splits", also=("ways",))
        )
        part.ask(f"""With {self._name} as {"an unordered factor" if as_factor else "a number"}, in
            how many different ways could one split on it divide the {self.context.cases} in
            two?""")
        part.hint("Which sets of values can go down the same branch?")
        if as_factor:
            part.step(f"""Any set of levels can go one way. Fix the side of one level, and each of
                the other {k - 1} has two choices. They may not all join it: ${subsets:=}$.""")
            part.trap(OTHER_SPLITS, cuts, "That keeps the values in order, as for a number.")
            part.trap(MIRRORED, 2 * subsets, "Swapping the two branches gives the same split.")
        else:
            part.step(f"A split is a cut between two neighboring values: ${cuts:=}$.")
            part.trap(COUNTED_EVERY_LEVEL, k, f"Between {k} values there are only {k - 1} gaps.")
            part.trap(OTHER_SPLITS, subsets, "That allows any set of values, as for a factor.")

    def _glm_coding(self, page: Page) -> None:
        options = {
            "steady": "A number: the target has a steady trend",
            "stored": "A number: that is how it is stored",
            "bent": "A factor: one slope would miss a bend",
            "codes": "A factor: the values are only labels",
        }
        if self.codes:
            options["bent"] = "A factor: whole numbers have no slope"
        part = page.choice("coding", self._shape, self.shuffled(options), marks=2)
        part.ask(f"Should {self._name} enter the GLM as one numeric term or as a factor, and why?")
        part.hint("Ask whether the values measure anything, and then look at the plot.")
        part.step(self._for_glm)
        part.trap(CODES_AS_AMOUNTS if self.codes else FORCED_TREND, "steady", self._for_glm)
        part.trap(BY_STORAGE, "stored", "How a column is stored says nothing of what it means.")
        if self.codes:
            part.trap(NO_SLOPE, "bent", "A count or an age can have a slope. These are labels.")
        else:
            part.trap(NEEDLESS, "bent", self._for_glm)
            part.trap(
                AS_CODES, "codes", f"The values of {self._name} have a real order and spacing."
            )

    def _both_codings(self, page: Page) -> None:
        options = {"glm": "The GLM only", "tree": "The tree only"}
        options |= {"both": "Both models", "neither": "Neither model"}
        key = {"steady": "neither", "bent": "glm", "codes": "both"}[self._shape]
        part = page.choice("coding", key, options, marks=2)
        part.ask(f"""An analyst will leave {self._name} as one numeric column, unless a model would
            then assume something that is plainly false. Which should have it as a factor?""")
        part.wording("glm", "GLM", "only the GLM", "just the GLM")
        part.wording("tree", "tree", "only the tree", "just the tree")
        part.wording("neither", "none")
        part.hint("What does each model use: the values' spacing, or only their order?")
        part.step(self._for_glm, self._for_tree)
        if self._shape == "bent":
            part.trap(SAME_ADVICE, "both", self._for_tree)
            part.trap(FORCED_TREND, "neither", self._for_glm)
        elif self.codes:
            part.trap(CODES_AS_AMOUNTS, "neither", self._for_glm)
            part.trap(ORDERED_LABELS, "glm", self._for_tree)
        else:
            part.trap(NEEDLESS, "glm", self._for_glm)
            part.trap(AS_CODES, "both", f"{self._for_glm} {self._for_tree}")
        part.trap(SWAPPED_NEEDS, "tree", "Of a number, a tree assumes less than a GLM does.")

    def _explain(self, page: Page) -> None:
        k, name = len(self.means), self._name
        part = page.written("explain", marks=3 if self.tree else 2)
        part.work(5 if self.tree else 4)
        part.ask(f"""Justify your coding{" for each model" * self.tree} to a colleague, and give one
            drawback of your coding for the GLM.""")
        part.hint("Say what a numeric term assumes, and whether that holds here.")
        part.model(self._for_glm)
        claims = {
            "steady": "the means follow a steady trend, which one slope captures",
            "bent": "the means turn, which one slope cannot follow (bins or a curve would also do)",
            "codes": "the values are labels, whose order and spacing mean nothing",
        }
        part.point(f"For the GLM, says that {claims[self._shape]}.")
        if self._shape == "steady":
            part.model("So I would keep it numeric, though one slope will miss any small bends.")
            part.point(
                "Gives a drawback, such as that one slope misses any departure from the trend."
            )
            part.weak(f"{name} holds numbers, so it should be numeric.")
            part.why(
                "Labels can be numbers too. It uses neither the column's meaning nor the plot."
            )
        else:
            part.model(f"""So I would make it a factor, though its {k - 1} coefficients add variance
                and can overfit.""")
            part.point("Gives a drawback, such as more coefficients, more variance or overfitting.")
            part.weak(f"{name} has only {k} values, so it should be a factor.")
            part.why("""A steady trend over as few values would be better as a number. It does not
                say what is wrong with one slope here, or what the factor costs.""")
        if self.tree:
            part.model(self._for_tree)
            needs = "labels need a factor" if self.codes else "the column can stay numeric"
            part.point(f"Says that a tree splits a number by its order alone, so {needs}.")

    @cached_property
    def _shape(self) -> Shape:
        return "codes" if self.codes else "steady" if straightness(self.means) > STEADY else "bent"

    @property
    def _name(self) -> str:
        return f"`{self.context.numeric.name}`"

    @cached_property
    def _for_glm(self) -> str:
        means, first = self.means, self.first
        start = "A numeric term gives a GLM one slope, so each step up has the same effect."
        if self.codes:
            return f"""{start} But the values of {self._name} are labels: {first + 1} does not lie
                between {first} and {first + 2} in any real sense."""
        subject = f"the mean {self.context.target.words}"
        if self._shape == "steady":
            way = "rises" if means[-1] > means[0] else "falls"
            return f"{start} That suits {self._name}, since {subject} {way} steadily with it."
        turn = max(range(len(means)), key=lambda i: abs(2 * means[i] - means[0] - means[-1]))
        end = "peak" if 2 * means[turn] > means[0] + means[-1] else "dip"
        return (
            f"{start} It cannot follow the {end} in {subject} near {self._name} = {first + turn}."
        )

    @property
    def _for_tree(self) -> str:
        start = "A tree uses only the order of a number,"
        if self.codes:
            return f"""{start} but labels have none. As a factor, one split can group any of them,
                and not just neighbors."""
        return f"""{start} which is real here. Its splits can follow any shape, so {self._name} can
            stay numeric."""

    def _chart(self) -> plot.Plot:
        s, last = self.context, self.first + len(self.means) - 1
        x = plot.axis_over(s.numeric.name, (self.first - 1, last + 1), 7)
        unit = unit_words(s.target.unit)
        y = plot.axis_over(unit.capitalize() or "Mean", self.means, 4)
        caption = f"The mean {s.target.words} at each value."
        return plot.chart(caption, x, y, [plot.dots(enumerate(self.means, self.first))], small=True)
