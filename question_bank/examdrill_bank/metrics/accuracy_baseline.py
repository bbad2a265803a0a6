from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Confusion,
    Level,
    Misconception,
    Problem,
    Question,
    Unit,
    ask,
    counted,
    decimals,
    draw_until,
    equals,
    frac,
    given,
    grouped,
    num,
    percent,
    ratio,
    require,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, opening
from examdrill_bank.common.statistics import labels
from examdrill_bank.metrics._display import CALLED, class_sizes, named_matrix
from examdrill_bank.metrics._fields import require_totals
from examdrill_bank.metrics._matrix_parts import metric_part
from examdrill_bank.metrics._misconceptions import ERROR_RATE, FORGOT_MISSES, FORGOT_TN
from examdrill_bank.metrics._simulation import Summary, simulate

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

    cases: int = given("How many cases there are.")
    positives: int = given("How many of them are positive: fewer than half.")
    flagged: int = given("How many the model flags: TP + FP.")
    caught: int = given("How many of the flagged are positive: TP.")
    cutoff: Decimal = given("The cutoff on the predicted probability.", default=Decimal("0.50"))
    auc: Decimal | None = given(
        "The AUC. A verdict is asked for if it is from 0.48 to 0.52, or 0.70 or more.", default=None
    )
    task: Literal["compare", "defend"] = given(
        "Compare the accuracies, or defend a model that ranks well but loses on accuracy.",
        default="compare",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        # With these sizes every accuracy is exact in 4 places, so none ends on a half.
        cases = rng.choice((2000, 2500, 5000))
        cutoff = (
            rng.choice(decimals("0.10 0.12 0.15 0.18 0.20")) if level == "hard" else Decimal("0.50")
        )
        verdicts = ["ranking", "ranking", "neither", "both"]
        verdict = "ranking" if level == "hard" else rng.choice(verdicts)

        def population() -> Summary:
            good, sharp = rng.uniform(0.85, 1.3), rng.uniform(2.3, 3)
            # A calibrated model's flags at 0.50 are mostly right, so one that loses is too bold.
            separation, slope = {
                "ranking": (good, good if level == "hard" else 1.4 * good),
                "neither": (0, 1.2),
                "both": (sharp, sharp),
            }[verdict]
            # A lowered cutoff sits at about three times the prevalence.
            scale = float(cutoff) if level == "hard" else 0.15
            prevalence = scale * rng.uniform(0.27, 0.42)
            return simulate(
                rng, cases, prevalence=prevalence, separation=separation, slope=slope, cutoff=cutoff
            )

        def fits(s: Summary) -> bool:
            losing = level != "hard" or 3 * s.caught < s.flagged < 2 * s.positives
            return s.caught > 0 and losing and _verdict(s.flagged, s.caught, s.auc) == verdict

        summary = draw_until(population, fits)
        return cls(
            cases=cases,
            positives=summary.positives,
            flagged=summary.flagged,
            caught=summary.caught,
            cutoff=cutoff,
            auc=None if level == "easy" else summary.auc,
            task="defend" if level == "hard" else "compare",
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        require_totals(self.cases, self.positives, self.flagged, self.caught)
        require(2 * self.positives < self.cases, "positives", "must be fewer than half the cases")
        require(0 < self.cutoff < 1, "cutoff", "must be a probability between 0 and 1")
        c = self._counts
        if self.auc is not None:
            # The labels already settle every pair of one flagged and one unflagged case.
            pairs = self.positives * (self.cases - self.positives)
            low, high = Fraction(c.tp * c.tn, pairs), 1 - Fraction(c.fn * c.fp, pairs)
            require(
                0 <= self.auc <= 1
                and low - Fraction(1, 200) <= self.auc <= high + Fraction(1, 200),
                "auc",
                f"must be from {num(low, 2)} to {num(high, 2)} for a model with these counts",
            )
        if self.task == "defend":
            require(
                self.auc is not None
                and self.auc >= GOOD_AUC
                and c.fp > c.tp
                and c.tp * self.cases > self.positives * self.flagged
                and self.flagged // 2 < self.positives,
                "task",
                f"can be 'defend' only with an 'auc' of {GOOD_AUC} or more, and flags that are "
                "mostly wrong, better than random, and fewer than twice the positives",
            )

    def pose(self) -> Problem:
        setting, c = SETTINGS[self.setting], self._counts
        flags = (
            f"The model flags {self.flagged:,}, of which {self.caught:,} "
            f"{'is' if self.caught == 1 else 'are'} positive."
            if self.flagged
            else "The model flags none."
        )
        auc = "" if self.auc is None else f" Its AUC on these {setting.cases} is {num(self.auc)}."
        if self.task == "defend":
            parts = [self._extra_errors(), self._flags_needed(), self._reply()]
        else:
            verdict = _verdict(self.flagged, self.caught, self.auc)
            last = (
                self._verdict_part(verdict)
                if verdict
                else metric_part("sensitivity", c, setting, 3)
            )
            parts = [self._baseline(), self._accuracy(), last]
        return Problem(
            stem=[
                f"{opening(setting, 'probability')} {scored.rule_sentence(setting, self.cutoff)}",
                f"{class_sizes(setting, self.cases, self.positives)} {flags}{auc}",
            ],
            parts=parts,
            review=[named_matrix(c, f"The model at the cutoff {num(self.cutoff)}.")],
            check="Against flagging nobody, each true positive removes an error and each false "
            f"positive adds one: ${self.positives:,} - {c.tp:,} + {c.fp:,} = {c.fp + c.fn:,}$, "
            "which is FP + FN in the table.",
        )

    @property
    def _counts(self) -> Confusion:
        return labels.from_totals(self.cases, self.positives, self.flagged, self.caught)

    def _share(self, count: int) -> str:
        share = Fraction(count, self.cases)
        return f"{frac(grouped(count), grouped(self.cases))} {equals(share, 4)}"

    def _errors_step(self) -> str:
        c = self._counts
        return (
            f"The model has $FP = {self.flagged:,} - {c.tp:,} = {c.fp:,}$ and "
            f"$FN = {self.positives:,} - {c.tp:,} = {c.fn:,}$, so it makes "
            f"{counted(c.fp + c.fn, 'error')}."
        )

    def _baseline(self) -> AnyPart:
        negatives = self.cases - self.positives
        return ask.number(
            "baseline",
            "What is the accuracy of a rule that flags nobody?",
            answer=Fraction(negatives, self.cases),
            places=4,
            unit="",
            called=(*CALLED["accuracy"], "baseline", "no information rate"),
            within=(0, 1),
            traps=[
                COIN_BASELINE.gives(
                    Fraction(1, 2),
                    f"That needs classes of equal size. Here the positives are only "
                    f"{self.positives:,} of {self.cases:,}.",
                ),
                ERROR_RATE.gives(
                    ratio(self.positives, self.cases), "The positives are what the rule gets wrong."
                ),
                FORGOT_TN.gives(0, "It catches no positive, but it labels each negative rightly."),
            ],
            hints=["If nobody is flagged, which cases have the right label?"],
            steps=[
                f"The rule is right on every negative and on no positive. The negatives number "
                f"${self.cases:,} - {self.positives:,} = {negatives:,}$.",
                f"Its accuracy is ${self._share(negatives)}$.",
            ],
        )

    def _accuracy(self) -> AnyPart:
        c, n = self._counts, self.cases
        side = "above" if c.tp > c.fp else "below" if c.tp < c.fp else "exactly"
        return ask.number(
            "accuracy",
            "What is the model's accuracy?",
            answer=labels.metric("accuracy", c),
            places=4,
            unit="",
            called=CALLED["accuracy"],
            within=(0, 1),
            traps=[
                PRECISION_AS_ACCURACY.gives(
                    labels.metric("precision", c),
                    f"That is the precision. Accuracy counts all {n:,} labels, flagged or not.",
                ),
                FORGOT_ALARMS.gives(
                    ratio(n - c.fn, n), f"A flagged negative is an error too: here FP = {c.fp:,}."
                ),
                FORGOT_MISSES.gives(
                    ratio(n - c.fp, n), f"A missed positive is an error too: here FN = {c.fn:,}."
                ),
                FORGOT_CATCHES.gives(
                    ratio(c.tn, n), f"A flagged positive is a right label: here TP = {c.tp:,}."
                ),
            ],
            hints=["Count both kinds of error: negatives flagged, and positives missed."],
            steps=[
                self._errors_step(),
                f"The right labels number ${n:,} - {c.fp + c.fn:,} = {c.tp + c.tn:,}$, so its "
                f"accuracy is ${self._share(c.tp + c.tn)}$. That is {side} the accuracy of "
                "flagging nobody.",
            ],
        )

    def _verdict_part(self, verdict: str) -> AnyPart:
        c, auc = self._counts, num(self.auc)
        beats, ranks = c.tp > c.fp, verdict in ("both", "ranking")
        ranking = f"The ranking is judged by the AUC, here {auc}, and chance gives 0.5."
        labels = f"Flagging nobody makes {counted(self.positives, 'error')}. Count the model's."
        return ask.choice(
            "verdict",
            "Which statement describes the model on this test set?",
            options=self.shuffled(VERDICTS),
            answer=verdict,
            traps={
                "ranking": [
                    ACCURACY_AS_RANKING.gives("neither", f"Accuracy tests one cutoff. {ranking}"),
                    AUC_AS_ACCURACY.gives("both", f"AUC does not measure accuracy. {labels}"),
                    HIGH_ACCURACY.gives("labels", labels),
                ],
                "neither": [
                    HIGH_ACCURACY.gives("labels", labels),
                    ACCURACY_AS_RANKING.gives("both", f"High accuracy is easy here. {ranking}"),
                ],
                "both": [FEW_POINTS.gives("ranking", f"There is little room to gain. {labels}")],
                "labels": [ACCURACY_AS_RANKING.gives("both", ranking)],
            }[verdict],
            hints=[
                "Accuracy judges the labels at one cutoff. AUC judges the order of the scores.",
                "What AUC would scores drawn at random have?",
            ],
            steps=[
                f"The model makes {counted(c.fp + c.fn, 'error')} and flagging nobody makes "
                f"{self.positives:,}, so the model is {'' if beats else 'no '}more accurate.",
                f"An AUC of {auc} is {'well above' if ranks else 'about'} the 0.5 of a random "
                f"order, so positives {'tend' if ranks else 'do not tend'} to score above "
                "negatives."
                + (
                    f" There is no conflict: accuracy sees only which side of {num(self.cutoff)} "
                    "each score falls on, and a rare positive can outscore most negatives and "
                    "still fall short of it."
                    if verdict == "ranking"
                    else ""
                ),
            ],
        )

    def _extra_errors(self) -> AnyPart:
        c = self._counts
        return ask.count(
            "extra-errors",
            "How many more errors does the model make than a rule that flags nobody?",
            answer=c.fp - c.tp,
            unit=Unit("errors", also=("mistakes", "misclassifications")),
            change="signed",
            within=(0, self.cases),
            traps=[
                FORGOT_CATCHES.gives(
                    c.fp, "The false positives are new errors, but each catch removes an old one."
                ),
                FORGOT_BASELINE.gives(
                    c.fp + c.fn,
                    "That is all the model's errors. Flagging nobody errs too, on every positive.",
                ),
                FORGOT_MISSES.gives(
                    c.fp - self.positives if c.fp > self.positives else None,
                    f"The model's errors include its misses: here FN = {c.fn:,}.",
                ),
            ],
            hints=["Count each rule's false positives and false negatives."],
            steps=[
                self._errors_step(),
                f"Flagging nobody misses every positive and makes no other error, so the "
                f"difference is ${c.fp + c.fn:,} - {self.positives:,} = {c.fp - c.tp:,}$.",
            ],
        )

    def _flags_needed(self) -> AnyPart:
        flagged, half = self.flagged, Fraction(self.flagged, 2)
        at_random = Fraction(flagged * self.positives, self.cases)
        return ask.count(
            "flags-needed",
            f"Another model also flags {flagged:,} of these {SETTINGS[self.setting].cases}. At "
            "least how many of its flags must be right for it to be strictly more accurate than "
            "flagging nobody?",
            answer=flagged // 2 + 1,
            unit=SETTINGS[self.setting].unit_of("flags", "true positives", "TPs"),
            called=("right", "correct"),
            within=(0, flagged),
            traps=[
                BEAT_BASE_RATE.gives(
                    int(at_random) + 1,
                    "That beats flagging at random, but each wrong flag still adds an error.",
                ),
                ONLY_LEVEL.gives(
                    None if flagged % 2 else flagged // 2,
                    "Then the right and wrong flags cancel, and the two accuracies are equal.",
                ),
                FORGOT_BASELINE.gives(
                    flagged, "Flagging nobody makes errors too, so some wrong flags are affordable."
                ),
            ],
            hints=["Start from flagging nobody. What does one right flag change? One wrong flag?"],
            steps=[
                "A right flag removes one error and a wrong flag adds one, so more than half the "
                "flags must be right.",
                f"Half of {flagged:,} is {grouped(half)}, and the next whole number is "
                f"{flagged // 2 + 1:,}.",
            ],
        )

    def _reply(self) -> AnyPart:
        c, setting, auc = self._counts, SETTINGS[self.setting], num(self.auc)
        base, precision, baseline, accuracy = (
            percent(Fraction(top, bottom), 2)
            for top, bottom in (
                (self.positives, self.cases),
                (self.caught, self.flagged),
                (self.cases - self.positives, self.cases),
                (c.tp + c.tn, self.cases),
            )
        )
        return ask.written(
            "reply",
            "A manager wants to scrap the model because of its accuracy. Write a short reply that "
            "uses the figures.",
            answer=f"Only {base} of the {setting.cases} are positive, so flagging nobody is "
            f"{baseline} accurate, against the model's {accuracy}, while catching nothing. "
            f"Accuracy judges one cutoff and counts a miss the same as a false alarm. The AUC of "
            f"{auc}, against 0.5 for chance, shows that the model ranks usefully: {precision} of "
            f"the flagged {setting.cases} are positive. Whether to use it, and at which cutoff, "
            "should depend on what a miss and a false alarm cost.",
            checklist=[
                f"Flagging nobody is {baseline} accurate only because positives are rare.",
                f"The AUC of {auc} judges the ranking over all cutoffs, and is well above 0.5.",
                f"The flagged are positive more often ({precision}) than the whole set ({base}).",
                "The decision should rest on the costs of the two errors, not on accuracy.",
            ],
            marks=4,
            hints=[
                "What does flagging nobody achieve, and why does it score so well?",
                "Which figures show what the ranking is worth?",
            ],
        )


def _verdict(flagged: int, caught: int, auc: Decimal | None) -> str | None:
    """What the model does better than no model, or None if its AUC leaves that open."""
    beats = 2 * caught > flagged
    if auc is not None and auc >= GOOD_AUC:
        return "both" if beats else "ranking"
    if auc is not None and CHANCE_AUC[0] <= auc <= CHANCE_AUC[1]:
        return "labels" if beats else "neither"
    return None
