from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from random import Random
from typing import Literal, Self

from examdrill.author import Cell, Level, Misconception, Page, Problem, Question, Unit, Worked
from examdrill.author import exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Count
from examdrill_bank.common.mistakes import DEVIATION_FOR_VARIANCE, OTHER_OUTCOME
from examdrill_bank.common.pools import read_pool
from examdrill_bank.common.statistics.odds import logistic_routes
from examdrill_bank.glm._counts import LAST, above_zero, draw_counts, draw_positive_counts, poisson
from examdrill_bank.glm._misconceptions import UNCORRECTED
from examdrill_bank.glm._settings import COUNTS, CountName

ONE_SOURCE = Misconception("one-source-of-zeros", "Counting only one source of zeros")
TWO_SOURCES = Misconception("zeros-past-the-hurdle", "Giving a hurdle model a second kind of zero")
POISSON_ALONE = Misconception("poisson-part-alone", "Using the Poisson part alone")
UNTRUNCATED = Misconception("no-truncation", "Not rescaling a Poisson that cannot be zero")
TRUNCATED = Misconception("needless-truncation", "Truncating a zero-inflated model's Poisson")
UNWEIGHTED = Misconception("zeros-not-weighted", "Adding two chances of a zero without weights")
SHARE_FOR_COUNT = Misconception("chance-for-expected-count", "Giving a chance in place of a count")
OBSERVED = Misconception("observed-for-expected", "Giving the observed count")

Kind = Literal["inflated", "hurdle"]

_NAMES = {"inflated": "zero-inflated", "hurdle": "hurdle"}


class CountModels(Question):
    """Work with Poisson, zero-inflated and hurdle models, and judge them against the counts."""

    title = "Models for counts"
    serves = ("srm.2.5", "pa.4.1")
    mock_steps = (
        # At medium, a hurdle model's stem states this probability.
        mock_step("zero", "hard", omit="Test data"),
        mock_step("point", "medium"),
        mock_step("mean", "medium"),
        mock_step("mean", "hard", after="zero", omit="Test data"),
    )
    catches = (ONE_SOURCE, UNTRUNCATED, UNCORRECTED)

    model: Kind | None = given("'inflated' or 'hurdle'; by default a plain Poisson.", default=None)
    observed: tuple[int, ...] = given(
        "For a plain Poisson, how many cases had 0, 1, 2, ... events: 3 to 14 entries, with a mean "
        "of at least 0.01. With predictors, how many had 1, 2, 3, 4, 5, and 6 or more.",
        default=(),
    )
    zero: Decimal | None = given(
        "The chance of a certain zero, or for a hurdle model of any zero.", default=None
    )
    mean: Decimal | None = given("The mean of the Poisson part, from 0.01 to 20.", default=None)
    count: int = given("With zero and mean, ask for the chance of this count: 1 to 9.", default=2)
    predictors: tuple[Decimal, Decimal] | None = given(
        "In place of zero and mean, the linear predictors of the zero part and the count part, "
        "each from -4 to 3. As in R's pscl, a hurdle's first is the log odds of a count above 0.",
        default=None,
    )
    zeros_arise: Kind | None = given(
        "With zero and mean, ask whether the model suits a story in which zeros arise this way.",
        default=None,
    )
    setting: CountName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, kinds = draw_setting(rng, COUNTS), list[Kind](["inflated", "hurdle"])
        if level == "easy":
            return cls(observed=draw_counts(rng), setting=name)
        model = rng.choice(kinds)
        if level == "medium":
            return cls(
                model=model,
                zero=rng.choice(pick.grid("0.15", "0.45", "0.01")),
                mean=rng.choice(pick.grid("1.2", "2.6", "0.1")),
                count=rng.randint(1, 3),
                zeros_arise=rng.choice(kinds),
                setting=name,
            )
        odds = rng.choice(pick.grid("0.30", "1.50", "0.05")) * (1 if model == "hurdle" else -1)
        log_mean = rng.choice(pick.grid("0.60", "1.00", "0.02"))
        observed = draw_positive_counts(rng, log_mean)
        return cls(model=model, predictors=(odds, log_mean), observed=observed, setting=name)

    @property
    def context(self) -> Setting[Count]:
        return COUNTS[self.setting]

    def validate(self) -> None:
        observed = self.observed
        require(min(observed, default=0) >= 0, "observed", "must not be negative")
        if self.model is None:
            require(self.zero is None and not self.predictors, "model", "is needed")
            require(3 <= len(observed) <= 14, "observed", "must have 3 to 14 entries")
            is_varied = 100 * sum(observed[1:]) >= sum(observed) > max(observed)
            require(is_varied, "observed", "needs counts that vary, and 1% or more above 0")
        elif self.predictors:
            require(self.zero is None and self.mean is None, "predictors", "replaces zero and mean")
            require(
                all(-4 <= x <= 3 for x in self.predictors), "predictors", "must be from -4 to 3"
            )
            is_whole = not observed or (len(observed) == LAST and any(observed))
            require(is_whole, "observed", f"needs {LAST} entries, not all 0")
        else:
            require(self.zero and 0 < self.zero < 1, "zero", "must be between 0 and 1")
            require(self.mean and 1 <= 100 * self.mean <= 2000, "mean", "must be from 0.01 to 20")
            require(1 <= self.count <= 9, "count", "must be from 1 to 9")

    def pose(self) -> Problem:
        page = Page()
        page.say(self.context.story)
        if self.model is None:
            self._pose_poisson(page)
        elif self.predictors:
            self._pose_regression(page, self.model, *map(worked, self.predictors))
        else:
            self._pose_parameters(page, self.model, worked(self.zero or 0), worked(self.mean or 0))
        return page.problem()

    def _pose_poisson(self, page: Page) -> None:
        s, counts, rows = self.context, self.observed, sum(self.observed)
        first, second = (
            Fraction(sum(k**j * n for k, n in enumerate(counts)), rows) for j in (1, 2)
        )
        mean = worked(exact.rounded(first, 2))
        variance = worked(exact.rounded((second - first**2) * rows / (rows - 1), 2))
        page.add(f"""In one class of {rows:,} similar {s.cases}, the counts have a mean of {mean}
            and a variance of {variance}. A Poisson distribution with that mean is proposed.""")
        header = [s.target.name.capitalize(), *map(str, range(len(counts)))]
        page.say(table(header, [[s.cases.capitalize(), *map(fmt.grouped, counts)]]))

        zeros = rows * (-mean).exp()
        part = page.number("zeros", zeros, places=0, unit=s.unit_of(), within=(0, rows), marks=2)
        part.ask(f"How many of these {s.cases} does the Poisson expect to have no {s.target.name}?")
        part.called("zeros", "expected zeros")
        part.hint(r"A Poisson with mean $\lambda$ gives $k$ the chance $e^{-\lambda}\lambda^k/k!$.")
        part.step(rf"The chance of 0 is $e^{{-\lambda}}$, so it expects ${zeros:=0}$.")
        part.trap(
            OBSERVED, counts[0], f"{counts[0]:,} were observed. Work from the Poisson's mean."
        )
        part.trap(OTHER_OUTCOME, rows - zeros, "That is how many it expects to have at least one.")
        part.trap(SHARE_FOR_COUNT, 100 * (-mean).exp(), f"That is a percentage of the {rows:,}.")

        ratio = variance / mean
        part = page.number("ratio", ratio, places=2, unit="times", within=(0, None))
        part.ask("What is the ratio of the observed variance to the Poisson's variance?")
        part.called("ratio", "dispersion")
        part.hint("A Poisson has only one parameter, which fixes its variance too.")
        part.step(f"A Poisson's variance equals its mean, so the ratio is ${ratio:=2}$.")
        part.trap(UNCORRECTED, 1, f"Only the mean was matched. The Poisson's variance is {mean}.")
        part.trap(DEVIATION_FOR_VARIANCE, variance / mean.sqrt())
        part.why(f"The Poisson's variance is {mean}; the root of that is its standard deviation.")
        self._explain_poisson(page, ratio, zeros)
        page.check(
            "Counts that vary more than a Poisson's usually have more zeros than it expects."
        )

    def _explain_poisson(self, page: Page, ratio: Worked, zeros: Worked) -> None:
        s, seen = self.context, f"{self.observed[0]:,}"
        part = page.written("explain", marks=2)
        part.ask("""Tell a colleague whether the Poisson suits these counts, on what evidence,
            and what you would use.""")
        part.hint("Compare the variance with the mean, and the zeros with those expected.")
        part.model(f"""The variance is {ratio:2} times the mean, where a Poisson's equals it, and
            {seen} {s.cases} have no {s.target.name}, against {zeros:0} expected.""")
        if abs(ratio - 1).value * 5 <= 1:
            part.model(
                "The spread is about right, so I would keep the Poisson, the simplest choice."
            )
            part.point("Says that the Poisson suits the counts, and keeps it.")
        elif ratio.value > 1:
            part.model("""The counts are overdispersed, so a Poisson would understate our
                uncertainty. I would use a negative binomial, whose variance exceeds its mean.""")
            part.point("Says that the counts vary more than a Poisson allows.")
            part.point(
                "Suggests a negative binomial, quasi-Poisson, zero-inflated or hurdle model."
            )
        else:
            part.model("""The counts are underdispersed, so a Poisson would overstate our
                uncertainty. I would use a quasi-Poisson model, whose dispersion can be below 1. A
                negative binomial could only add spread.""")
            part.point("Says that the counts vary less than a Poisson implies.")
            part.point("Suggests a model that can vary less: quasi-Poisson, binomial or hurdle.")
        part.point("Cites the variance against the mean, or the observed against expected counts.")
        part.weak(f"The Poisson is suitable, since {s.target.name} are counted in whole numbers.")
        part.why("That holds for any count. It does not check the Poisson's variance on the data.")

    def _pose_parameters(self, page: Page, model: Kind, zero: Worked, mean: Worked) -> None:
        s = self.context
        if model == "inflated":
            page.add(f"""In its zero-inflated model, a {s.case} is a certain zero with probability
                {zero}. Otherwise its count is Poisson with mean {mean}.""")
        else:
            page.add(f"""In its hurdle model, a {s.case} fails to clear the hurdle with probability
                {zero}. The count part is based on a Poisson with mean {mean}.""")
        self._zero(page, model, zero, mean)
        self._point(page, model, zero, mean)
        self._mean(page, model, zero, mean)
        if self.zeros_arise:
            self._explain_zeros(page, model, self.zeros_arise)

    def _pose_regression(self, page: Page, model: Kind, odds: Worked, log_mean: Worked) -> None:
        s, event = self.context, "a count above 0" if model == "hurdle" else "a certain zero"
        page.add(f"""It fits a {_NAMES[model]} Poisson model. For one class of {s.cases}, the logit
            of the chance of {event} is {odds}, and the log of the Poisson's parameter is
            {log_mean}.""")
        chance = logistic_routes(odds)[0]
        zero, mean = (1 - chance if model == "hurdle" else chance), log_mean.exp()
        undone = rf"Undo the links: $\pi = {zero:=4}$ and $\lambda = {mean:=4}$."
        zero, mean, total = zero.result(4), mean.result(4), sum(self.observed)
        fitted = [(total * poisson(mean, k) / above_zero(mean)).value for k in range(1, LAST)]
        fitted.append(total - exact.total(fitted))
        shown = [int(exact.rounded(n, 0)) for n in fitted]
        if total:
            header = [s.target.name.capitalize(), *map(str, range(1, LAST)), f"{LAST} or more"]
            rows: list[list[Cell]] = [["Observed", *self.observed], ["Fitted", *shown]]
            caption = f"Test data: the {s.cases} in that class with a count above 0."
            page.say(table(header, rows, caption=caption))
        found = self._zero(page, model, zero, mean, undone).result(4)
        self._mean(page, model, found if model == "hurdle" else zero, mean, marks=2)
        if total:
            self._explain_fit(page, shown)

    def _zero(
        self, page: Page, model: Kind, zero: Worked, mean: Worked, undone: str = ""
    ) -> Worked:
        s, by_chance = self.context, (-mean).exp()
        both = zero + (1 - zero) * by_chance
        part = page.share("zero", zero if model == "hurdle" else both, places=3)
        part.ask(f"What is the probability that such a {s.case} has no {s.target.name}?")
        part.called("probability", "P(0)", "P(Y=0)")
        part.hint("In how many ways can this model give a zero?")
        if undone:
            part.step(undone)
        if model == "hurdle":
            part.step(f"A count that clears the hurdle is at least 1, so the chance is {zero:3}.")
            part.trap(TWO_SOURCES, both, "Past the hurdle the Poisson is truncated: it is never 0.")
        else:
            part.step(f"A zero is either certain or the Poisson's: ${both:=3}$.")
            part.trap(
                ONE_SOURCE, zero, "That is only the certain zeros. The Poisson gives some too."
            )
            part.trap(UNWEIGHTED, zero + by_chance)
            part.why(
                f"Only a share of {1 - zero:2} follows the Poisson, so weight its zeros by that."
            )
        part.trap(POISSON_ALONE, by_chance, "That is a plain Poisson's chance of 0.")
        part.trap(OTHER_OUTCOME, 1 - (zero if model == "hurdle" else both))
        part.why("That is the chance of at least one.")
        return part.answer

    def _point(self, page: Page, model: Kind, zero: Worked, mean: Worked) -> None:
        s, plain = self.context, poisson(mean, self.count)
        weighted = (1 - zero) * plain.result(4)
        truncated = weighted / above_zero(mean)
        chance = truncated if model == "hurdle" else weighted
        part = page.share("point", chance, places=3)
        part.ask(f"What is the probability that its {s.target.words} is exactly {self.count}?")
        part.called("probability", f"P({self.count})", f"P(Y={self.count})")
        part.work(2)
        part.hint("Start from the Poisson's probability. Which cases does it apply to?")
        part.step(f"The plain Poisson gives ${plain:=4}$.")
        if model == "hurdle":
            part.step(
                f"Rescale it to leave out 0, and weight by the chance of clearing: ${chance:=3}$."
            )
            part.trap(UNTRUNCATED, weighted)
            part.why(
                f"With no 0, the Poisson's chances sum to ${above_zero(mean):tex}$. Divide by that."
            )
        else:
            part.step(f"Weight it by the chance of not being a certain zero: ${chance:=3}$.")
            part.trap(TRUNCATED, truncated, "This Poisson can be 0, so it needs no rescaling.")
        part.trap(
            POISSON_ALONE, plain, f"That is for a plain Poisson, with no zero part of {zero}."
        )

    def _mean(self, page: Page, model: Kind, zero: Worked, mean: Worked, marks: int = 1) -> None:
        s, weighted = self.context, (1 - zero) * mean
        truncated = weighted / above_zero(mean)
        key = truncated if model == "hurdle" else weighted
        unit = Unit(s.target.unit.name or s.target.name)
        part = page.number("mean", key, places=2, unit=unit, within=(0, None), marks=marks)
        part.ask(f"What is the {s.target.outcome} for such a {s.case}?")
        part.called(*s.target.called)
        part.hint("Weight the mean of the count part by the chance of reaching it.")
        if model == "hurdle":
            part.step(r"A Poisson with no 0 has the mean $\lambda/(1 - e^{-\lambda})$.")
            part.trap(UNTRUNCATED, weighted)
            part.why(f"Leaving out 0 raises the count part's mean, to {mean / above_zero(mean):2}.")
        else:
            part.trap(TRUNCATED, truncated, f"This Poisson can be 0, so its mean is {mean:2}.")
        part.step(f"Weight the count part's mean by the chance of reaching it: ${key:=2}$.")
        part.trap(POISSON_ALONE, mean, "That is the Poisson's own mean, without the zero part.")
        part.trap(OTHER_OUTCOME, key * zero / (1 - zero))
        part.why(f"The chance of reaching the count part is {1 - zero:2}, not {zero:2}.")
        page.check(f"""Every count above 0 is at least 1, so the mean, {key:2}, must exceed the
            chance of a count above 0.""")

    def _explain_zeros(self, page: Page, model: Kind, truth: Kind) -> None:
        s, verdict = self.context, "suits" if model == truth else "does not suit"
        part = page.written("explain", marks=2)
        part.ask(f"""A colleague describes the business: "{_stories()[self.setting][truth]}" Explain
            how zero-inflated and hurdle models differ, and which of them this supports.""")
        part.hint("Can a case that reaches the count part still have a count of 0?")
        part.model("""A zero-inflated model has two sources of zeros: cases that are certain to be
            0, and others whose count happens to be. In a hurdle model one step decides between 0
            and more, and every case past it has at least 1.""")
        if truth == "inflated":
            reason = f"some {s.cases} are always 0, while the rest may be 0 by chance"
        else:
            reason = f"every zero comes from one decision, and {s.cases} past it have at least 1"
        part.model(f"""Here {reason}. That supports a {_NAMES[truth]} model, so the present model
            {verdict} the description.""")
        part.point("Says that a zero-inflated model has two sources of zeros, and a hurdle one.")
        part.point(f"Chooses the {_NAMES[truth]} model, since {reason}.")
        part.weak(f"The {_NAMES[model]} model is right, since many {s.cases} have a count of 0.")
        part.why("Both models allow many zeros. The choice rests on how the zeros arise.")

    def _explain_fit(self, page: Page, fitted: Sequence[int]) -> None:
        s, seen = self.context, self.observed
        misfit = sum(Fraction((o - e) ** 2, max(e, 1)) for o, e in zip(seen, fitted, strict=True))
        ends = f"""{seen[0]:,} {s.cases} have a count of 1, against {fitted[0]:,} fitted, and
            {seen[-1]:,} have {LAST} or more, against {fitted[-1]:,}"""
        part = page.written("explain", marks=2)
        part.ask("Use the table to assess the count part, and recommend what to do with it.")
        part.hint("Chance moves a count by about its square root. Look at both ends of the table.")
        part.model(f"In the test data, {ends}.")
        # The 5% point of chi-square on 5 degrees of freedom is about 11.
        if misfit <= 11:
            part.model("""Across the table the gaps are no larger than chance would give, so the
                Poisson's spread is about right. I would keep it.""")
            part.point("Compares observed with fitted counts, and finds the gaps within chance.")
            part.point("Recommends keeping the Poisson count part.")
            part.weak("The observed and fitted counts differ, so we need a negative binomial.")
            part.why("Counts always differ a little. These gaps are within chance.")
            return
        if seen[0] > fitted[0] and seen[-1] > fitted[-1]:
            part.model("""With too many at both ends, the counts are overdispersed even apart from
                the zeros. I would keep the zero part, and make the count part negative
                binomial.""")
            part.point("Notes the excess at both ends, or in the tail, as overdispersion.")
            part.point("Recommends a wider count part, such as a negative binomial.")
        else:
            part.model("Across the table the gaps exceed chance, so I would refit the count part.")
            part.point(
                "Finds the gaps too large for chance, and recommends revising the count part."
            )
        part.weak("The model already allows for extra zeros, so the Poisson can stay.")
        part.why("The zero part cannot mend a misfit among the counts above 0, as the table shows.")


@cache
def _stories() -> dict[str, dict[Kind, str]]:
    return read_pool("glm/zeros.toml", dict[str, dict[Kind, str]])
