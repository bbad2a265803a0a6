from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import Confusion, Level, Misconception, Page, Problem, Question, Unit, Worked
from examdrill.author import fmt, given, pick, require, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios import confusion_matrix as matrix
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.population import draw_count, draw_population
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName
from examdrill_bank.common.statistics import labels
from examdrill_bank.metrics._misconceptions import FORGOT_MISSES

COIN_BASELINE = Misconception("baseline-as-coin-toss", "Taking one half as the accuracy to beat")
PRECISION_AS_ACCURACY = Misconception("precision-as-accuracy", "Judging only the flagged cases")
FORGOT_ALARMS = Misconception("forgot-false-alarms", "Leaving out the false positives")
FORGOT_CATCHES = Misconception("forgot-catches", "Leaving out the positives that are caught")
FORGOT_BASELINE = Misconception("forgot-baseline-errors", "Taking flagging nobody to be faultless")
HIGH_ACCURACY = Misconception("high-accuracy-good-model", "Taking high accuracy for a good model")
ACCURACY_AS_RANKING = Misconception("accuracy-as-ranking", "Judging the ranking by the accuracy")
AUC_AS_ACCURACY = Misconception("auc-as-accuracy", "Judging the labels by the AUC")
FEW_POINTS = Misconception("dismissed-small-gain", "Dismissing a gain that looks small")
BEAT_BASE_RATE = Misconception("beat-base-rate", "Expecting any useful flag to raise accuracy")
ONLY_LEVEL = Misconception("matched-not-beaten", "Matching the baseline without beating it")

# Between these two bands, people could fairly differ on whether a model ranks well.
CHANCE_AUC = (Decimal("0.48"), Decimal("0.52"))
GOOD_AUC = Decimal("0.70")
# How often the model only ranks well, does neither, and does both.
WEIGHTS: dict[Level, tuple[int, ...]] = {"easy": (3, 1, 2), "medium": (3, 2, 2), "hard": (3, 2, 0)}
LOWERED_CUTOFFS = pick.decimals("0.05 0.08 0.10 0.12 0.15 0.18 0.20 0.25 0.30")

VERDICTS = {
    "both": "It is more accurate than flagging nobody, and it ranks better than chance.",
    "labels": "It is more accurate than flagging nobody, but it ranks about as chance would.",
    "ranking": "It is no more accurate than flagging nobody, but it ranks better than chance.",
    "neither": "It is no more accurate than flagging nobody, and it ranks about as chance would.",
}


class AccuracyBaseline(Question):
    """Compare accuracy with flagging nobody when positives are rare, and square it with the AUC."""

    title = "Accuracy when positives are rare"
    catches = (COIN_BASELINE, FORGOT_CATCHES)
    serves = ("pa.4.1", "pa.5.1")

    cases: int = given("How many cases there are.")
    positives: int = given("How many of them are positive: fewer than half.")
    flagged: int = given("How many the model flags: TP + FP.")
    caught: int = given("How many of the flagged are positive: TP.")
    cutoff: Decimal = given("The cutoff on the predicted probability.", default=Decimal("0.50"))
    auc: Decimal | None = given(
        "The AUC. A verdict is asked for if it is from 0.48 to 0.52, or 0.70 or more.", default=None
    )
    task: Literal["compare", "defend"] = given(
        "Compare the accuracies, or answer a manager who would scrap a model that loses on "
        "accuracy. 'defend' needs an AUC that gives a verdict, and flags that bear it out, are "
        "mostly wrong, and are fewer than twice the positives.",
        default="compare",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        verdict = rng.choices(("ranking", "neither", "both"), WEIGHTS[level])[0]
        question = pick.draw_until(
            lambda: cls._draw_model(rng, level, verdict), lambda q: q._teaches(verdict)
        )
        return replace(question, auc=None) if level == "easy" else question

    @classmethod
    def _draw_model(cls, rng: Random, level: Level, verdict: str) -> Self:
        # With these sizes every accuracy is exact in 4 places, so none ends on a half.
        setting, cases = draw_setting(rng, SETTINGS), rng.choice((2000, 2500, 5000, 10000))
        model = draw_population(rng, SETTINGS[setting].target)
        is_lowered = level == "hard" or verdict == "neither"
        cutoff = rng.choice(LOWERED_CUTOFFS) if is_lowered else Decimal("0.50")
        true_chance = float(cutoff)
        if not is_lowered and verdict == "ranking":
            # A calibrated model's flags at 0.50 are mostly right, so one that loses is too bold.
            true_chance = rng.uniform(0.2, 0.4)
        (fpr, tpr), auc = model.rates(model.bar_at(true_chance)), round(100 * model.auc)
        if verdict == "neither":
            # A model that has learnt only noise flags as many, but at random.
            tpr, auc = fpr, rng.randint(48, 52)
        positives = round(cases * model.rate)
        caught = draw_count(rng, positives, tpr)
        return cls(
            cases=cases,
            positives=positives,
            flagged=caught + draw_count(rng, cases - positives, fpr),
            caught=caught,
            cutoff=cutoff,
            auc=auc * Decimal("0.01"),
            task="defend" if level == "hard" else "compare",
            setting=setting,
        )

    @property
    def counts(self) -> Confusion:
        return labels.from_totals(self.cases, self.positives, self.flagged, self.caught)

    @property
    def verdict(self) -> str | None:
        """What the model does better than no model, or None if its AUC leaves that open."""
        beats = 2 * self.caught > self.flagged
        if self.auc is not None and self.auc >= GOOD_AUC:
            return "both" if beats else "ranking"
        if self.auc is not None and CHANCE_AUC[0] <= self.auc <= CHANCE_AUC[1]:
            return "labels" if beats else "neither"
        return None

    def validate(self) -> None:
        matrix.require_totals(self.cases, self.positives, self.flagged, self.caught)
        require(2 * self.positives < self.cases, "positives", "must be fewer than half the cases")
        require(0 < self.cutoff < 1, "cutoff", "must be a probability between 0 and 1")
        c = self.counts
        if self.auc is not None:
            # The labels already settle every pair of one flagged and one unflagged case.
            pairs, rounding = self.positives * (self.cases - self.positives), Fraction(1, 200)
            low, high = Fraction(c.tp * c.tn, pairs), 1 - Fraction(c.fn * c.fp, pairs)
            possible = 0 <= self.auc <= 1 and low - rounding <= self.auc <= high + rounding
            limits = f"from {fmt.num(low, 2)} to {fmt.num(high, 2)}"
            require(possible, "auc", f"must be {limits} for a model with these counts")
        if self.task == "defend":
            require(
                self._can_be_defended(),
                "task",
                "can be 'defend' only with flags that are mostly wrong and fewer than twice the "
                f"positives. They must be better than random with an 'auc' of {GOOD_AUC} or more, "
                f"or about random with one from {CHANCE_AUC[0]} to {CHANCE_AUC[1]}",
            )

    def pose(self) -> Problem:
        s, c = SETTINGS[self.setting], self.counts
        page = Page()
        page.say(f"{scored.opening(s, 'probability')} {scored.rule_sentence(s, self.cutoff)}")
        page.say(matrix.class_sizes(s, self.cases, self.positives))
        if self.flagged:
            verb = "is" if self.caught == 1 else "are"
            page.add(f"The model flags {self.flagged:,}, of which {self.caught:,} {verb} positive.")
        else:
            page.add("The model flags none.")
        if self.auc is not None:
            page.add(f"Its AUC on these {s.cases} is {fmt.num(self.auc)}.")
        if self.task == "defend":
            self._extra_errors(page)
            self._flags_needed(page)
            self._reply(page)
        else:
            baseline = self._baseline(page)
            accuracy = self._accuracy(page)
            if self.verdict:
                self._judge(page, self.verdict, accuracy.above(baseline))
            else:
                matrix.metric_part(page, "sensitivity", s, matrix.worked_counts(c), 3)
        page.review(matrix.named_table(c, f"The model at the cutoff {fmt.num(self.cutoff)}."))
        page.check(f"""Against flagging nobody, each true positive removes an error and each false
            positive adds one: ${worked(self.positives) - c.tp + c.fp:=}$, which is FP + FN in the
            table.""")
        return page.problem()

    def _baseline(self, page: Page) -> Worked:
        negatives = worked(self.cases) - self.positives
        accuracy = negatives.result() / self.cases
        part = page.share("baseline", accuracy, places=4)
        part.ask("What is the accuracy of a rule that flags nobody?")
        part.called(*matrix.CALLED["accuracy"], "baseline", "no information rate")
        part.hint("If nobody is flagged, which cases have the right label?")
        part.step(f"""The rule is right on every negative and on no positive. The negatives number
            ${negatives:=}$.""")
        part.step(f"Its accuracy is ${accuracy:=4}$.")
        part.trap(COIN_BASELINE, Fraction(1, 2))
        part.why(f"""That needs classes of equal size. Here the positives are only
            {self.positives:,} of {self.cases:,}.""")
        part.trap(matrix.ERROR_RATE, 1 - accuracy, "The positives are what the rule gets wrong.")
        part.trap(matrix.FORGOT_TN, 0)
        part.why("It catches no positive, but it labels each negative rightly.")
        return part.answer

    def _accuracy(self, page: Page) -> Worked:
        c, cases = self.counts, worked(self.cases)
        right = cases - (c.fp + c.fn)
        accuracy = right.result() / cases
        side = "above" if c.tp > c.fp else "below" if c.tp < c.fp else "exactly"
        part = page.share("accuracy", accuracy, places=4)
        part.work(2)
        part.ask("What is the model's accuracy?")
        part.called(*matrix.CALLED["accuracy"])
        part.hint("Count both kinds of error: negatives flagged, and positives missed.")
        part.step(self._errors_step())
        part.step(f"""The right labels number ${right:=}$, so its accuracy is ${accuracy:=4}$.
            That is {side} the accuracy of flagging nobody.""")
        part.trap(PRECISION_AS_ACCURACY, labels.metric("precision", c))
        part.why(f"That is the precision. Accuracy counts all {cases:,} labels, flagged or not.")
        part.trap(FORGOT_ALARMS, (cases - c.fn) / cases)
        part.why(f"A flagged negative is an error too: here FP = {c.fp:,}.")
        part.trap(FORGOT_MISSES, (cases - c.fp) / cases)
        part.why(f"A missed positive is an error too: here FN = {c.fn:,}.")
        part.trap(FORGOT_CATCHES, c.tn / cases)
        part.why(f"A flagged positive is a right label: here TP = {c.tp:,}.")
        return part.answer

    def _judge(self, page: Page, verdict: str, beats: Worked) -> None:
        c, auc, ranks = self.counts, fmt.num(self.auc), verdict in ("both", "ranking")
        part = page.choice("verdict", verdict, self.shuffled(VERDICTS))
        part.ask("Which statement describes the model on this test set?")
        winning, losing = ("both", "ranking") if ranks else ("labels", "neither")
        part.follows(dict.fromkeys(VERDICTS, 0) | {winning: beats, losing: 1 - beats})
        part.hint("Accuracy judges the labels at one cutoff. AUC judges the order of the scores.")
        part.hint("What AUC would scores drawn at random have?")
        part.step(f"""The model makes {fmt.counted(c.fp + c.fn, "error")} and flagging nobody makes
            {self.positives:,}, so the model is {"more" if beats else "no more"} accurate.""")
        if ranks:
            part.step(f"""An AUC of {auc} is well above the 0.5 of a random order, so positives tend
                to score above negatives.""")
        else:
            part.step(f"""An AUC of {auc} is about the 0.5 of a random order, so positives do not
                tend to score above negatives.""")
        by_auc = f"The ranking is judged by the AUC, here {auc}, and chance gives 0.5."
        by_errors = (
            f"Flagging nobody makes {fmt.counted(self.positives, 'error')}. Count the model's."
        )
        if verdict == "ranking":
            part.add(f"""There is no conflict. Flags raise accuracy only if more than half of them
                are right, and here {c.tp:,} of {self.flagged:,} are. When positives are rare, even
                the top of a good ranking can be mostly negatives.""")
            part.trap(ACCURACY_AS_RANKING, "neither", f"Accuracy tests one cutoff. {by_auc}")
            part.trap(AUC_AS_ACCURACY, "both", f"AUC does not measure accuracy. {by_errors}")
            part.trap(HIGH_ACCURACY, "labels", by_errors)
        elif verdict == "neither":
            part.trap(HIGH_ACCURACY, "labels", by_errors)
            part.trap(ACCURACY_AS_RANKING, "both", f"High accuracy is easy here. {by_auc}")
        elif verdict == "both":
            part.trap(FEW_POINTS, "ranking", f"There is little room to gain. {by_errors}")
        else:
            part.trap(ACCURACY_AS_RANKING, "both", by_auc)

    def _extra_errors(self, page: Page) -> None:
        c, errors = self.counts, Unit("errors", also=("mistakes", "misclassifications"))
        extra = worked(c.fp + c.fn) - self.positives
        part = page.count(
            "extra-errors", extra, unit=errors, change="signed", within=(0, self.cases)
        )
        part.ask("How many more errors does the model make than a rule that flags nobody?")
        part.hint("Count each rule's false positives and false negatives.")
        part.step(self._errors_step())
        part.step(f"""Flagging nobody misses every positive and makes no other error, so the
            difference is ${extra:=}$.""")
        part.trap(FORGOT_CATCHES, c.fp)
        part.why("The false positives are new errors, but each catch removes an old one.")
        part.trap(FORGOT_BASELINE, c.fp + c.fn)
        part.why("That is all the model's errors. Flagging nobody errs too, on every positive.")
        if c.fp > self.positives:
            part.trap(FORGOT_MISSES, c.fp - self.positives)
            part.why(f"The model's errors include its misses: here FN = {c.fn:,}.")

    def _flags_needed(self, page: Page) -> None:
        s, flagged = SETTINGS[self.setting], self.flagged
        half, needed = worked(flagged) / 2, flagged // 2 + 1
        unit = s.unit_of("flags", "true positives", "TPs")
        part = page.count("flags-needed", needed, unit=unit, within=(0, flagged))
        part.ask(f"""Another model also flags {flagged:,} of these {s.cases}. What is the smallest
            number of right flags that would make it strictly more accurate than flagging
            nobody?""")
        part.called("right", "correct")
        part.hint("Start from flagging nobody. What does one right flag change? One wrong flag?")
        part.step("""A right flag removes one error and a wrong flag adds one, so more than half the
            flags must be right.""")
        part.step(f"Half of {flagged:,} is {half:,}, and the next whole number is {needed:,}.")
        part.trap(BEAT_BASE_RATE, flagged * self.positives // self.cases + 1)
        part.why("That beats flagging at random, but each wrong flag still adds an error.")
        part.trap(ONLY_LEVEL, half)
        part.why("Then the right and wrong flags cancel, and the two accuracies are equal.")
        part.trap(FORGOT_BASELINE, flagged)
        part.why("Flagging nobody makes errors too, so some wrong flags are affordable.")

    def _reply(self, page: Page) -> None:
        s, c, auc = SETTINGS[self.setting], self.counts, fmt.num(self.auc)
        base = fmt.percent(Fraction(self.positives, self.cases), 1)
        baseline = fmt.percent(Fraction(c.fp + c.tn, self.cases), 2)
        accuracy = fmt.percent(Fraction(c.tp + c.tn, self.cases), 2)
        precision = fmt.percent(Fraction(self.caught, self.flagged), 1)
        part = page.written("reply", marks=4)
        part.ask("""A manager wants to scrap the model because of its accuracy. Write a short reply.
            Say what accuracy shows here, what the AUC and the flags show, and what you advise.""")
        part.hint("What does flagging nobody achieve, and why does it score so well?")
        part.hint("Which figures show what the ranking is worth?")
        part.model(f"""Accuracy is a poor guide here. Only {base} of the {s.cases}
            {s.target.happen}, so flagging nobody catches none of them and is still {baseline}
            accurate. The model is {accuracy} accurate. A better guide is the AUC, which measures
            how well a model puts the risky {s.cases} first: guessing gets 0.5, and a perfect model
            1. Ours gets {auc}. Of the {s.cases} that it flags, {precision} {s.target.happen},""")
        part.point("Says that flagging nobody is so accurate only because positives are rare.")
        if self.verdict == "ranking":
            part.model(f"""against that {base} overall. So it does tell the risks apart, and I would
                not scrap it for its accuracy. Whether it pays, and how many to flag, depends on
                what {s.target.action.noun} costs and saves. Let us work that out first.""")
            part.point(f"Says that an AUC of {auc} shows a ranking well above chance.")
            part.point("Advises deciding by what flags cost and save, and not by accuracy.")
        else:
            part.model(f"""which is as close to that {base} as flags picked at random would be. So I
                agree that we should not use it, not because of its accuracy, but because it does
                no better than guessing. Another cutoff would not help: we need a better model.""")
            part.point(f"Says that an AUC of {auc} shows a ranking no better than chance.")
            part.point("Advises against the model because it ranks badly, and not by accuracy.")
        part.point(f"""Compares the share of positives among the flagged (about {precision}) with
            their share of all the {s.cases} (about {base}).""")
        part.weak(f"""The classes are imbalanced, so accuracy is misleading. The AUC is {auc}, and
            that is the metric to use.""")
        part.why("""It does not say why accuracy misleads, or whether that AUC is good. It ignores
            the flags, and never answers whether to scrap the model.""")

    def _can_be_defended(self) -> bool:
        """Whether the model loses on accuracy, and its flags bear out its AUC."""
        if not 2 * self.caught < self.flagged < 2 * self.positives:
            return False
        rate = Fraction(self.positives, self.cases)
        excess = self.caught - rate * self.flagged
        if self.verdict == "neither":
            # Within two standard errors of what random flags would catch.
            return excess**2 <= 4 * self.flagged * rate * (1 - rate)
        return self.verdict == "ranking" and excess > 0

    def _teaches(self, verdict: str) -> bool:
        """Positives are rare, and there are enough flags to judge by."""
        is_rare = 100 * self.positives <= 15 * self.cases
        # Nobody would call a score a probability if its flags came true far less often.
        is_credible = 5 * self.caught >= 3 * self.cutoff * self.flagged
        if not (is_rare and is_credible and self.flagged >= 20 and self.verdict == verdict):
            return False
        return self.task == "compare" or (self.flagged >= 60 and self._can_be_defended())

    def _errors_step(self) -> str:
        fp, fn = worked(self.flagged) - self.caught, worked(self.positives) - self.caught
        errors = fmt.counted(self.counts.fp + self.counts.fn, "error")
        return f"The model has $FP = {fp:=}$ and $FN = {fn:=}$, so it makes {errors}."
