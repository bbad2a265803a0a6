from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Level,
    Misconception,
    Problem,
    Question,
    ask,
    decimals,
    draw_until,
    equals,
    frac,
    fraction,
    given,
    listing,
    num,
    paren,
    places_shown,
    require,
    signed,
    trimmed,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import KEPT_CUTOFF
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import (
    SCALES,
    SETTINGS,
    ScaleName,
    SettingName,
    scale_field,
)
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.cutoffs._misconceptions import RANKING_AS_LABELS
from examdrill_bank.cutoffs._parts import counts_part, flagged_part, ranking_part

DIVIDED = Misconception("divided-by-factor", "Dividing the cutoff by the factor")
FORGOT_SHIFT = Misconception("forgot-shift", "Forgetting the shift")
SHIFTED_FIRST = Misconception("shifted-first", "Taking the two steps in the wrong order")
FORWARD_NOT_BACK = Misconception("mapped-the-wrong-way", "Converting in the wrong direction")

# Factors and shifts for each scale, small enough that the old cutoff still falls among the scores.
FACTORS = {
    "probability": decimals("0.4 0.5 0.6 0.7 0.8 1.2 1.5 2"),
    "points": decimals("0.6 0.8 1.2 1.4"),
    "margin": decimals("0.4 0.8 2 3 4"),
}
SHIFTS = {
    "probability": decimals("-0.10 -0.05 0.05 0.10 0.12 0.15 0.20"),
    "points": decimals("-150 -100 -50 40 50 100 150"),
    "margin": decimals("-1.5 -1 -0.6 -0.5 0.4 0.5 1 1.5"),
}


class RescaleCutoff(Question):
    """Label rescaled scores at the old cutoff, and find the cutoff that restores the labels."""

    title = "Rescaled scores"
    catches = (KEPT_CUTOFF,)

    scores: Scores = given("Each case's score before rescaling.")
    factor: Decimal = given("A positive multiplier: the new score is factor x score + shift.")
    shift: Decimal = given("Added after multiplying.", default=Decimal(0))
    cutoff: Decimal = given("The old cutoff; a score equal to it is flagged.")
    outcomes: Outcomes | None = given(
        "Each case's outcome, 1 (positive) or 0, to ask for the four counts too.", default=None
    )
    extra: Literal["none", "new-scores", "back"] = given(
        "Print the new scores, or also ask to convert a cutoff back.", default="none"
    )
    scale: ScaleName = scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        scale = scored.draw_scale(rng, level)
        # At a cutoff of zero, a factor would change nothing.
        notch = draw_until(lambda: scored.draw_cutoff(rng), SCALES[scale].at)
        cutoff, above = SCALES[scale].at(notch), rng.randint(2, 4)
        notches = scored.named(rng, scored.notches_around(rng, notch, above=above, below=6 - above))
        scores = scored.on_scale(notches, scale)
        # Flagging none or all is a fair lesson, but a guessable one if it comes often.
        sizes = set(range(7) if rng.random() < 0.25 else range(1, 6)) - {above}

        def changes_labels(rescaling: tuple[Decimal, Decimal]) -> bool:
            factor, shift = rescaling
            return sum([factor * score + shift >= cutoff for score in scores.values()]) in sizes

        shifts = [Decimal(0)] if level == "easy" else SHIFTS[scale]
        rescalings = [(factor, shift) for factor in FACTORS[scale] for shift in shifts]
        rng.shuffle(rescalings)
        factor, shift = next(filter(changes_labels, rescalings), rescalings[0])
        return cls(
            scores=scores,
            factor=factor,
            shift=shift,
            cutoff=cutoff,
            outcomes=scored.draw_outcomes(rng, notches) if level == "medium" else None,
            extra="new-scores" if level == "easy" else "back" if level == "hard" else "none",
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        scored.require_cases(scores=self.scores, outcomes=self.outcomes)
        require(self.factor > 0, "factor", "must be positive, or the ranking would not be kept")

    def pose(self) -> Problem:
        setting, old, c = SETTINGS[self.setting], self.scores, self.cutoff
        new = {name: self._rescaled(score) for name, score in old.items()}
        new_cutoff = self._rescaled(c)
        was, now = labels.flagged(old, c), labels.flagged(new, c)
        kept = f"The order is the same, but the scores moved and the cutoff stayed at {num(c)}."
        parts = [
            ranking_part(
                "ranking",
                f"Rank the {setting.cases} by their new scores.",
                setting,
                new,
                first_steps=[
                    f"The factor {num(self.factor)} is positive, so a higher old score always "
                    "gives a higher new score: the ranking is the old one."
                ],
            ),
            flagged_part(
                "flagged",
                f"The old cutoff, {num(c)}, is applied to the new scores. Which {setting.cases} "
                "are flagged?",
                setting,
                new,
                c,
                first_steps=[f"The new scores are {listing(f'{n} {num(new[n])}' for n in new)}."],
                traps=[RANKING_AS_LABELS.gives(was, f"Those are the old labels. {kept}")],
            ),
        ]
        known: scored.Columns = {"Old score": old}
        if self.outcomes:
            known["Outcome"] = self.outcomes
            old_counts = labels.confusion(self.outcomes, was)
            parts.append(
                counts_part(
                    "counts",
                    "With the new scores at the old cutoff, what are TP, FP, FN and TN?",
                    self.outcomes,
                    new,
                    c,
                    after="flagged",
                    traps=[
                        RANKING_AS_LABELS.gives(old_counts, f"Those are the old counts. {kept}")
                    ],
                )
            )
        parts.append(self._cutoff_part(now))
        if self.extra == "back":
            parts = [*parts[1:], self._back_part()]
        positive = scored.positive_class(setting, "1" if self.outcomes else None)
        review: scored.Columns = {
            **known,
            f"Old, cut at {num(c)}": scored.flag_row(old, was),
            "New score": new,
            f"New, cut at {num(c)}": scored.flag_row(old, now),
        }
        return Problem(
            stem=[
                f"{scored.story(setting, self.scale)} {positive} "
                f"{scored.rule_sentence(setting, c)}",
                f"A new system reports each score $s$ as ${self._formula('s')}$. It too flags a "
                "score that equals its cutoff.",
                scored.case_table(
                    setting, {**known, "New score": new} if self.extra == "new-scores" else known
                ),
            ],
            parts=parts,
            review=[
                scored.case_table(setting, review, "Which cases each cutoff flags."),
                scored.score_line(
                    "The order is the same on both lines. The cutoff must move with the scores.",
                    {"Old": old, "New": new},
                    {"old cutoff": c, "new cutoff": new_cutoff},
                    self.outcomes,
                ),
            ],
            check=f"At {num(new_cutoff)} the new scores flag "
            f"{listing(labels.flagged(new, new_cutoff))}, just as the old scores did at {num(c)}.",
        )

    def _rescaled(self, score: Decimal) -> Decimal:
        """The new score, to no fewer places than the old one."""
        places = places_shown(score)
        return Decimal(trimmed(self.factor * score + self.shift, places))

    def _formula(self, score: str) -> str:
        times = "" if score == "s" else r" \times "
        product = score if self.factor == 1 else f"{num(self.factor)}{times}{paren(score)}"
        return f"{product} {signed(self.shift)}" if self.shift else product

    def _cutoff_part(self, flagged_now: list[str]) -> AnyPart:
        k, b, c = self.factor, self.shift, self.cutoff
        answer, formula = self._rescaled(c), self._formula("s")
        effect = f"flags {listing(flagged_now)}" if flagged_now else "flags nothing"
        return ask.number(
            "cutoff",
            "Which cutoff on the new scores gives the old labels for every possible score, not "
            "only for those in the table?",
            answer=answer,
            unit=SCALES[self.scale].unit,
            cutoff=">=",
            traps=[
                KEPT_CUTOFF.gives(
                    c,
                    f"{num(c)} is the old cutoff. The scores became ${formula}$, so it now "
                    f"{effect}.",
                ),
                FORGOT_SHIFT.gives(
                    k * c,
                    f"Every score also moved by {num(b)}, so the cutoff must move by that too.",
                ),
                DIVIDED.gives(
                    fraction(c) / fraction(k) + fraction(b),
                    f"The scores were multiplied by {num(k)}, so the cutoff is multiplied too.",
                ),
                FORWARD_NOT_BACK.gives(
                    self._undone(), f"That undoes ${formula}$, but the cutoff must go through it."
                ),
                SHIFTED_FIRST.gives(k * (c + b), f"Multiply by {num(k)} first, and then shift."),
            ],
            hints=[
                "Think of a case whose old score is exactly the old cutoff.",
                "That case must land exactly on the new cutoff. What is its new score?",
            ],
            steps=[
                f"Do to both sides of $s \\ge {num(c)}$ what was done to the scores. The factor is "
                "positive, so the inequality keeps its direction.",
                f"That gives ${formula} \\ge {self._formula(num(c))} = {num(answer)}$.",
            ],
        )

    def _undone(self) -> Fraction:
        """The old score that the rescaling takes to the old cutoff."""
        return fraction(self.cutoff - self.shift) / fraction(self.factor)

    def _back_part(self) -> AnyPart:
        k, b, c = self.factor, self.shift, self.cutoff
        formula = self._formula("s")
        unshifted = f"{num(c)} {signed(-b)}" if b else num(c)
        return ask.number(
            "cutoff-back",
            f"Suppose that nobody updates the cutoff, so the new scores are cut at {num(c)}. Which "
            "cutoff on the old scores would give those same labels for every possible score?",
            answer=self._undone(),
            places=2,
            unit=SCALES[self.scale].unit,
            called=("old cutoff", "old score"),
            cutoff=">=",
            traps=[
                FORWARD_NOT_BACK.gives(
                    self._rescaled(c),
                    f"Here {num(c)} is a new score, so ${formula}$ must be undone.",
                ),
                KEPT_CUTOFF.gives(c, f"{num(c)} stands for a different risk on each scale."),
                FORGOT_SHIFT.gives(
                    fraction(c) / fraction(k), f"The shift of {num(b)} must be undone as well."
                ),
                SHIFTED_FIRST.gives(
                    fraction(c) / fraction(k) - fraction(b),
                    "The shift was applied last, so it is undone first.",
                ),
            ],
            hints=["Write the rule that is now in force as an inequality in $s$, and solve it."],
            steps=[
                f"The rule in force is ${formula} \\ge {num(c)}$.",
                f"Undo the shift and then the factor: $s \\ge {frac(unshifted, k)} "
                f"{equals(self._undone(), 2)}$.",
            ],
        )
