from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Confusion,
    Level,
    Misconception,
    Problem,
    ask,
    draw_until,
    given,
    listing,
    num,
    require,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import SWAPPED_FP_FN
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import (
    SCALES,
    SETTINGS,
    LabelledCases,
    ScaleName,
    SettingName,
    scale_field,
)
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Outcomes, Rule
from examdrill_bank.cutoffs._parts import counts_check, counts_part, flagged_part

Extra = Literal["none", "flagged", "other-class", "no-false-positives"]

KEPT_CLASS = Misconception("kept-positive-class", "Keeping the old positive class")
HALF_SWAPPED = Misconception("swapped-outcomes-only", "Renaming the outcomes but not the labels")
FREE_PRECISION = Misconception("no-trade-off", "Expecting a higher cutoff to cost nothing")
ONLY_NEW_MISSES = Misconception("counted-new-misses", "Counting only the new misses")


class CountOutcomes(LabelledCases):
    """Count TP, FP, FN and TN at a cutoff."""

    title = "Counting right and wrong labels"
    catches = (SWAPPED_FP_FN,)

    cutoff: Decimal = given("The cutoff.")
    rule: Rule = given('">=" flags a score equal to the cutoff; ">" does not.', default=">=")
    extra: Extra = given(
        "Also ask for the flagged cases, the counts with the other class as positive, or the false "
        "negatives once the cutoff is raised past every negative.",
        default="none",
    )
    in_words: bool = given("Show the outcomes as words.", default=False, cosmetic=True)
    scale: ScaleName = scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        cutoff, scale = scored.draw_cutoff(rng), scored.draw_scale(rng, level)
        rule: Rule = ">=" if level == "easy" else rng.choice([">=", ">=", ">"])
        hard_extras: list[Extra] = ["other-class", "no-false-positives"]
        extra: Extra = rng.choice(hard_extras) if level == "hard" else "none"
        above = rng.randint(2, 4)
        on_cutoff = [] if level == "easy" else [cutoff]
        below = (7 if level == "hard" else 6) - above
        notches = scored.named(
            rng, scored.notches_around(rng, cutoff, above=above, below=below) + on_cutoff
        )
        flags = labels.flagged(notches, cutoff, rule)

        def teaches(outcomes: Outcomes) -> bool:
            # Equal counts would hide a swap.
            true = labels.confusion(outcomes, flags)
            return true.fp != true.fn and true.tp != true.tn and true.tp > 0

        # With a flagged negative above a flagged positive, raising the cutoff has a price.
        fixed: Outcomes = {}
        if extra == "no-false-positives":
            lower, higher = sorted(rng.sample(flags, 2), key=notches.__getitem__)
            fixed = {lower: 1, higher: 0}
        return cls(
            outcomes=draw_until(lambda: scored.draw_outcomes(rng, notches) | fixed, teaches),
            scores=scored.on_scale(notches, scale),
            cutoff=SCALES[scale].at(cutoff),
            rule=rule,
            extra="flagged" if level == "easy" else extra,
            in_words=level != "easy",
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        scored.require_cases(scores=self.scores, outcomes=self.outcomes)
        if self.extra == "no-false-positives":
            require(
                self._counts().fp, "extra", "asks to remove false positives, but there are none"
            )

    def pose(self) -> Problem:
        setting, scores, outcomes = SETTINGS[self.setting], self.scores, self.outcomes
        flags = labels.flagged(scores, self.cutoff, self.rule)
        words = {
            name: setting.target.yes if outcomes[name] else setting.target.no for name in scores
        }
        columns: scored.Columns = {"Score": scores, "Outcome": words if self.in_words else outcomes}
        positive = f'"{setting.target.yes}"' if self.in_words else "1"
        parts = [
            counts_part(
                "counts",
                "How many true positives (TP), false positives (FP), false negatives (FN) and true "
                "negatives (TN) are there?",
                outcomes,
                scores,
                self.cutoff,
                self.rule,
                after="flagged" if self.extra == "flagged" else None,
            )
        ]
        if self.extra == "flagged":
            prompt = f"Which {setting.cases} are flagged?"
            parts.insert(
                0, flagged_part("flagged", prompt, setting, scores, self.cutoff, self.rule)
            )
        elif self.extra == "other-class":
            parts.append(self._other_class())
        elif self.extra == "no-false-positives":
            parts.append(self._no_false_positives())
        results = {
            "Flagged": scored.flag_row(scores, flags),
            "Result": scored.result_row(outcomes, flags),
        }
        return Problem(
            stem=[
                f"{scored.story(setting, self.scale)} "
                f"{scored.positive_class(setting, positive)} "
                f"{scored.rule_sentence(setting, self.cutoff, self.rule)}",
                scored.case_table(setting, columns),
            ],
            parts=parts,
            review=[
                scored.case_table(setting, {**columns, **results}),
                scored.score_line(
                    "A flagged ring is a false positive; an unflagged dot is a false negative.",
                    {"Score": scores},
                    {"cutoff": self.cutoff},
                    outcomes,
                ),
            ],
            check=counts_check(outcomes, flags),
        )

    def _counts(self) -> Confusion:
        return labels.confusion(self.outcomes, labels.flagged(self.scores, self.cutoff, self.rule))

    def _other_class(self) -> AnyPart:
        setting, true = SETTINGS[self.setting], self._counts()
        other = f'"{setting.target.no}"' if self.in_words else "0"
        return ask.counts(
            "counts-other-class",
            f"A colleague's software keeps every decision, but takes outcome {other} as the "
            f"positive class, so that an unflagged {setting.case} counts as predicted positive. "
            "Which four counts does it report?",
            answer=Confusion(true.tn, true.fn, true.fp, true.tp),
            traps=[
                KEPT_CLASS.gives(
                    true, "The decisions are the same, but each of the four cells has a new name."
                ),
                HALF_SWAPPED.gives(
                    Confusion(true.fp, true.tp, true.tn, true.fn),
                    f"The labels change names too: the {true.fn + true.tn} unflagged "
                    f"{setting.cases} are now the predicted positives.",
                ),
            ],
            carry=["[counts.tn]", "[counts.fn]", "[counts.fp]", "[counts.tp]"],
            hints=["A right decision stays right. Which letter of TP, FP, FN and TN changes?"],
            steps=[
                "Right decisions stay right, so T and F stay; only P and N trade places.",
                f"TN ({true.tn}) becomes TP, FN ({true.fn}) becomes FP, FP ({true.fp}) becomes FN "
                f"and TP ({true.tp}) becomes TN.",
            ],
        )

    def _no_false_positives(self) -> AnyPart:
        scores, already = self.scores, self._counts().fn
        worst = max((name for name in scores if not self.outcomes[name]), key=scores.__getitem__)
        bar = num(scores[worst])
        missed = [name for name in scores if self.outcomes[name] and scores[name] <= scores[worst]]
        return ask.count(
            "misses",
            "The cutoff is raised just far enough to leave no false positives. How many false "
            "negatives are there then?",
            answer=len(missed),
            unit=SETTINGS[self.setting].unit_of("false negatives", "FNs", "misses"),
            called=("missed",),
            within=(0, len(scores)),
            marks=2,
            traps=[
                FREE_PRECISION.gives(
                    already, f"That is the old count. Passing {bar} drops positives as well."
                ),
                ONLY_NEW_MISSES.gives(
                    len(missed) - already, f"The {already} missed before are still missed."
                ),
            ],
            hints=["Find the negative with the highest score. Where must the cutoff go?"],
            steps=[
                f"The highest negative is {worst}, at {bar}, so only higher scores stay flagged.",
                f"Positives at or below {bar} are missed: {listing(missed)}.",
            ],
        )
