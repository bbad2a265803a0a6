from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import exact, fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses import general, health, hospital, lender, life, motor
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import ODDS_AS_PROBABILITY
from examdrill_bank.common.statistics.odds import from_odds, odds
from examdrill_bank.explore._resampling_plans import BALANCED_TEST, RESAMPLED_FIRST, UNCORRECTED
from examdrill_bank.explore._resampling_plans import Fault, ask_about_plan

EQUAL_STRATA = Misconception("equal-strata", "Taking the same number from every stratum")
OTHER_SET = Misconception("training-share-for-test", "Giving the training set's share")
WHOLE_LEVEL = Misconception("stratum-ignores-outcome", "Leaving the outcome out of a stratum")
OTHER_METHOD = Misconception("swapped-over-under", "Swapping oversampling and undersampling")
ONE_CLASS = Misconception("counted-resampled-class", "Counting only the class that is resampled")
SCALED_PROBABILITY = Misconception("scaled-probability", "Rescaling a probability, not its odds")
CORRECTED_BACKWARDS = Misconception("corrected-backwards", "Correcting the odds the wrong way")

SettingName = Literal["general", "lapse", "fraud", "admission", "readmission", "arrears"]
SETTINGS: dict[SettingName, Setting[Event]] = {
    "general": Setting(general.CASES, general.EVENT, factors=(general.GROUP,)),
    "lapse": Setting(life.POLICIES, life.LAPSE, factors=(life.CHANNEL,)),
    "fraud": Setting(motor.CLAIMS, motor.FRAUD, factors=(motor.BODY,)),
    "admission": Setting(health.MEMBERS, health.ADMISSION, factors=(health.PLAN,)),
    "readmission": Setting(hospital.DISCHARGES, hospital.READMISSION, factors=(hospital.WARD,)),
    "arrears": Setting(lender.LOANS, lender.ARREARS, factors=(lender.PURPOSE,)),
}
_MOST_LEVELS = 6


class SamplingImbalance(Question):
    """Size a stratified sample, count the rows after resampling, and correct a probability."""

    title = "Sampling a rare outcome"
    serves = ("pa.2.3",)
    catches = (RESAMPLED_FIRST,)

    positives: dict[str, int] = given(
        f"The cases with the rare outcome, in each of up to {_MOST_LEVELS} groups. With one group, "
        "only the outcome makes the strata."
    )
    negatives: dict[str, int] = given("The other cases, in the same groups.")
    test_percent: int = given("The test set's share, which must be whole in every stratum.")
    method: Literal["oversampling", "undersampling"] = given("How the classes are rebalanced.")
    ratio: int = given("Negatives for each positive after that; the rows must be whole.", default=1)
    fault: Fault | None = given(
        "Ask about a colleague's oversampling, with a fault in the order of the steps, the test "
        "set or the odds, or with none.",
        default=None,
    )
    score: Decimal | None = given("Ask to correct this fitted probability.", default=None)
    break_even: Decimal | None = given("With score: the chance at which to act.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, SETTINGS)
        s = SETTINGS[name]
        low, high = map(float, s.target.typical)
        rate = rng.uniform(max(low, 0.03), min(high, 0.14))
        groups = rng.sample(s.factor.levels, 3) if level == "medium" else ["All"]
        negatives = {group: 80 * rng.randint(50, 250) for group in groups}
        risk = {group: 0.85 + 0.15 * place for place, group in enumerate(s.factor.levels)}
        positives = {
            group: 20 * round(count * rate / (1 - rate) * risk.get(group, 1) / 20)
            for group, count in negatives.items()
        }
        ratio = 1 if level == "easy" else rng.choice((1, 2, 4) if rate < 0.07 else (1, 2))
        score = break_even = None
        if level == "hard":
            score = rng.choice(pick.grid("0.35", "0.80", "0.01"))
            true = from_odds(odds(score) * ratio * positives["All"] / negatives["All"])
            step = rng.choice([-1, 1]) * max(true * rng.randint(30, 45) / 100, Fraction(1, 80))
            break_even = max(exact.rounded(true + step, 2), Decimal("0.002"))
        return cls(
            positives=positives,
            negatives=negatives,
            test_percent=rng.choice((20, 25, 30)),
            method=rng.choice(("oversampling", "undersampling")),
            ratio=ratio,
            fault=rng.choice(("order", "test", "odds", "sound")) if level == "medium" else None,
            score=score,
            break_even=break_even,
            setting=name,
        )

    @property
    def context(self) -> Setting[Event]:
        return SETTINGS[self.setting]

    @property
    def totals(self) -> tuple[int, int]:
        return sum(self.positives.values()), sum(self.negatives.values())

    @property
    def training(self) -> tuple[int, int]:
        """The positives and the negatives that the split leaves to train on."""
        rare, common = (total * (100 - self.test_percent) // 100 for total in self.totals)
        return rare, common

    def validate(self) -> None:
        same = self.positives.keys() == self.negatives.keys()
        require(same, "negatives", "must have the same groups as positives")
        require(len(self.positives) <= _MOST_LEVELS, "positives", f"has over {_MOST_LEVELS} groups")
        require(min(self.positives.values()) > 0, "positives", "must be positive")
        require(min(self.negatives.values()) > 0, "negatives", "must be positive")
        require(0 < self.test_percent < 100, "test_percent", "must be from 1 to 99")
        strata = [*self.positives.values(), *self.negatives.values()]
        is_whole = all(count * self.test_percent % 100 == 0 for count in strata)
        require(is_whole, "test_percent", "must take a whole number of rows from every stratum")
        rare, common = self.training
        require(0 < self.ratio * rare < common, "ratio", "must be positive, and below the data's")
        is_whole = self.method == "undersampling" or common % self.ratio == 0
        require(is_whole, "ratio", f"must divide the {common:,} negatives in the training set")
        for field, chance in (("score", self.score), ("break_even", self.break_even)):
            require(chance is None or 0 < chance < 1, field, "must be between 0 and 1")
        together = (self.score is None) == (self.break_even is None)
        require(together, "break_even", "must be given if score is, and only then")

    def pose(self) -> Problem:
        page, s = Page(), self.context
        event, by_group = s.target, len(self.positives) > 1
        page.say(f"""{s.owner} models whether each {s.case} {event.happens} (a positive) or not (a
            negative).""")
        if not by_group:
            page.add("It has {:,} positives and {:,} negatives.".format(*self.totals))
        page.add(f"""It sets aside {self.test_percent}% of the rows as a test set, by proportional
            sampling stratified on the outcome{f" and `{s.factor.name}`" * by_group}. It then uses
            {self.method} on the training set, until that has {fmt.counted(self.ratio, "negative")}
            for each positive.""")
        if by_group:
            rows = [
                (group, fmt.grouped(self.positives[group]), fmt.grouped(self.negatives[group]))
                for group in sorted(self.positives)
            ]
            header = [f"`{s.factor.name}`", "Positives", "Negatives"]
            page.say(table(header, rows, caption=f"The {s.cases} before any sampling."))
        rate = fmt.percent(Fraction(self.totals[0], sum(self.totals)), 1)
        if self.score is None:
            self._stratum(page)
        self._resampled(page)
        if self.fault:
            ask_about_plan(page, self.fault, rate, self.shuffled)
        if self.score and self.break_even:
            self._correct(page, self.score, self.break_even)
        elif not self.fault:
            self._explain_method(page)
        page.check(f"""Positives are {rate} of the data, and should be {rate} of the test set too.
            Only the training set is rebalanced.""")
        return page.problem()

    def _stratum(self, page: Page) -> None:
        s, share = self.context, Decimal(self.test_percent).scaleb(-2)
        group, count = next(iter(self.positives.items()))
        by_group, taken = len(self.positives) > 1, share * sum(self.totals)
        key = worked(count) * self.test_percent / 100
        part = page.count("stratum", key, unit=s.unit_of("positives"))
        where = f" with `{s.factor.name}` = {group}" * by_group
        part.ask(f"How many positives{where} are in the test set?")
        part.hint("Proportional sampling takes the same share of every stratum.")
        part.step(f"The test set takes {self.test_percent}% of this stratum: ${key:=}$.")
        strata = 2 * len(self.positives)
        part.trap(EQUAL_STRATA if by_group else BALANCED_TEST, Fraction(taken) / strata)
        part.why(f"That spreads the {int(taken):,} test rows evenly, and not in proportion.")
        part.trap(OTHER_SET, (1 - share) * count, "Those are the ones that are left for training.")
        part.trap(WHOLE_LEVEL, share * (count + self.negatives[group]))
        part.why(f"That is {self.test_percent}% of the positives and the negatives together.")

    def _resampled(self, page: Page) -> None:
        (rare, common), ratio = self.training, self.ratio
        over, under = Fraction(common, ratio), ratio * rare
        is_over = self.method == "oversampling"
        kept, changed = (common, int(over)) if is_over else (rare, under)
        key = worked(kept) + changed
        part = page.count("rows", key, unit=self.context.unit_of())
        part.ask(f"How many rows does the training set have after the {self.method}?")
        part.hint("Split first. Then decide which class stays as it is.")
        part.step(f"The split leaves {rare:,} positives and {common:,} negatives for training.")
        if is_over:
            part.step(f"The negatives stay, and positives are copied until there are {changed:,}.")
        else:
            part.step(f"The positives stay, and negatives are dropped until there are {changed:,}.")
        part.add(f"In all, ${key:=}$.")
        part.trap(RESAMPLED_FIRST, key * 100 / (100 - self.test_percent))
        part.why(f"That resamples all {sum(self.totals):,} rows. The test set is taken out first.")
        part.trap(OTHER_METHOD, rare + under if is_over else common + over)
        part.why("Oversampling adds copies of positives, and undersampling drops negatives.")
        part.trap(ONE_CLASS, changed, f"Add the {kept:,} rows of the other class.")

    def _correct(self, page: Page, score: Decimal, break_even: Decimal) -> None:
        s, (rare, common) = self.context, self.training
        factor = worked(common) / (self.ratio * rare)
        fitted = worked(score) / (1 - score)
        true_odds = fitted / factor
        true = true_odds / (1 + true_odds)
        part = page.share("probability", true, places=3, marks=2)
        part.ask(f"""A logistic regression fitted to the resampled rows gives one {s.case} a
            probability of {score}. Allowing for the resampling, what is the probability that this
            {s.case} {s.target.happens}?""")
        part.called("probability", "p", "true probability", "corrected probability")
        part.route(fitted / (fitted + factor), _through_logit(fitted, factor))
        part.work(2)
        part.hint("Work out by what factor the resampling has multiplied the odds of a positive.")
        part.step(f"""The odds of a positive are {rare:,}:{common:,} before resampling, and
            1:{self.ratio} after. That multiplies every {s.case}'s odds by ${factor:=4}$.""")
        part.step(f"Undo it: the true odds are ${fitted / factor.result(4):=4}$.")
        part.step(_as_probability(true_odds))
        part.trap(UNCORRECTED, score, f"That holds only where positives are 1 in {self.ratio + 1}.")
        part.trap(SCALED_PROBABILITY, score / factor, "It is the odds that the factor multiplies.")
        part.trap(ODDS_AS_PROBABILITY, true_odds, "Those are the true odds. Convert them.")
        part.trap(CORRECTED_BACKWARDS, from_odds((fitted * factor).value))
        part.why("Resampling has already raised the odds, so divide by the factor.")
        self._cutoff(page, break_even, factor)
        self._advise(page, score, Fraction(true.value), break_even)

    def _cutoff(self, page: Page, break_even: Decimal, factor: Worked) -> None:
        needed = worked(break_even) / (1 - break_even)
        raised = needed * factor
        part = page.share("cutoff", raised / (1 + raised), places=3)
        part.ask(f"""It pays to arrange {self.context.target.action.noun} when the true probability
            is above {break_even}. What cutoff on the fitted probabilities corresponds to that?""")
        part.called("cutoff", "threshold")
        part.hint("This goes from the true scale to the model's.")
        part.step(
            f"On the model's scale, the break-even odds are ${needed * factor.result(4):=4}$."
        )
        part.step(_as_probability(raised))
        part.trap(
            UNCORRECTED, break_even, "That is on the true scale, and the model's runs higher."
        )
        part.trap(CORRECTED_BACKWARDS, from_odds((needed / factor).value))
        part.why("The model's odds are higher than the true ones, so multiply by the factor.")
        part.trap(ODDS_AS_PROBABILITY, raised if raised.value < 1 else None, "Those are odds.")

    def _advise(self, page: Page, score: Decimal, true: Fraction, break_even: Decimal) -> None:
        s, pays = self.context, true > break_even
        said, real, bar = fmt.percent(score), fmt.percent(true, 1), fmt.percent(break_even)
        verdict = f"{s.target.action.noun} is {'' if pays else 'not '}worth arranging"
        part = page.written("explain", marks=3)
        part.work(4)
        part.ask(f"""Tell {s.reader} what the model's {said} does and does not mean for this
            {s.case}, and whether to arrange {s.target.action.noun}.""")
        part.hint("Say what the model was shown, and then compare like with like.")
        part.model(f"""We trained the model on data in which {s.cases} that {s.target.happen} were
            far commoner than they really are. Its
            {said} therefore overstates the risk, which is really about {real}. That is
            {"above" if pays else "not above"} the {bar} at which acting pays, so {verdict}.""")
        part.point("Explains in plain words that positives were made commoner for training.")
        part.point(f"Says that {said} overstates the risk, which is about {real}.")
        part.point(f"Compares the true risk with {bar}, and concludes that {verdict}.")
        part.weak(f"The model gives {said}, and acting pays above {bar}, so compare the two.")
        part.why("It compares figures on two scales, and takes the model's as the true chance.")

    def _explain_method(self, page: Page) -> None:
        s, (rare, common) = self.context, self.training
        if self.method == "oversampling":
            cost = f"""it only repeats the same {rare:,} positives, so the model may overfit to
                them, and it takes longer to fit"""
        else:
            cost = f"it throws away what {common - self.ratio * rare:,} negatives could have taught"
        part = page.written("explain", marks=2)
        part.ask(f"Tell {s.reader} why {self.method} may help here, and give one drawback of it.")
        part.hint("Think of what a model could get away with on the original rows.")
        part.model(f"""So few {s.cases} {s.target.happen} that a model could be right
            {fmt.percent(Fraction(common, rare + common), 0)} of the time by flagging none.
            Rebalancing makes it pay attention to them. The drawback of {self.method} is that
            {cost}.""")
        part.point("Says that positives are so rare that a model could largely ignore them.")
        part.point(f"Gives a real drawback, such as inflated probabilities, or that {cost}.")
        part.weak(f"The data are unbalanced, and {self.method} balances them.")
        part.why("It says what the method does, but not why that helps, and gives no drawback.")


def _as_probability(given_odds: Worked) -> str:
    shown, probability = fmt.num(given_odds.value, 4), fmt.num(from_odds(given_odds.value), 3)
    return rf"As a probability, that is $\frac{{{shown}}}{{1 + {shown}}} \approx {probability}$."


def _through_logit(fitted: Worked, factor: Worked) -> Worked:
    return 1 / (1 + (factor.ln() - fitted.ln()).exp())
