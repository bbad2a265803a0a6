from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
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
from examdrill_bank.common.mistakes import SPLIT_TIE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import (
    SCALES,
    SETTINGS,
    LabelledCases,
    ScaleName,
    SettingName,
    scale_field,
)
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Rule
from examdrill_bank.common.statistics.rankings import Ranking
from examdrill_bank.cutoffs._misconceptions import RANKING_MOVED, TIE_BY_OUTCOME
from examdrill_bank.cutoffs._parts import counts_check, counts_part, flagged_part, ranking_part

Extra = Literal["none", "changed", "effect", "capacity"]

SMALL_MOVE = Misconception("small-move-no-change", "Expecting a small move to change nothing")
OVER_CAPACITY = Misconception("over-capacity", "Taking the whole tie past the limit")

EXTRAS: dict[Level, Extra] = {"easy": "changed", "medium": "effect", "hard": "capacity"}
EFFECTS = {
    "fewer": "Fewer are flagged, and the ranking stays as it was.",
    "more": "More are flagged, and the ranking stays as it was.",
    "fewer-reranked": "Fewer are flagged, and the tied cases fall in the ranking.",
    "more-reranked": "More are flagged, and the tied cases rise in the ranking.",
    "nothing": "Neither the flags nor the ranking changes.",
}


class TieAtCutoff(LabelledCases):
    """Apply the equality rule to tied scores, then move the cutoff just past them."""

    title = "A small move of the cutoff"
    catches = (SPLIT_TIE,)

    cutoff: Decimal = given("The first cutoff.")
    moved: Decimal = given("The second cutoff.")
    rule: Rule = given('">=" flags a score equal to the cutoff; ">" does not.', default=">=")
    extra: Extra = given(
        "Also ask which labels changed, what the move did, or how many flags fit a limit that "
        "falls inside the tie.",
        default="none",
    )
    scale: ScaleName = scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        cutoff, scale = scored.draw_cutoff(rng), scored.draw_scale(rng, level)
        rule: Rule = ">=" if level == "easy" else rng.choice([">=", ">"])
        above = rng.randint(1, 3)
        others = scored.notches_around(
            rng, cutoff, above=above, below=(4 if level == "hard" else 5) - above
        )
        # A hard table has a wider tie at the cutoff, and a second tie away from it.
        ties = [cutoff] * 3 + [rng.choice(others)] if level == "hard" else [cutoff] * 2
        notches = scored.named(rng, others + ties)
        tied = [name for name, notch in notches.items() if notch == cutoff]
        return cls(
            # A tie of one class could not tempt anyone to order or split it by outcome.
            outcomes=draw_until(
                lambda: scored.draw_outcomes(rng, notches),
                lambda outcomes: len({outcomes[name] for name in tied}) == 2,
            ),
            scores=scored.on_scale(notches, scale),
            cutoff=SCALES[scale].at(cutoff),
            moved=SCALES[scale].at(cutoff + 1 if rule == ">=" else cutoff - 1),
            rule=rule,
            extra=EXTRAS[level],
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        scored.require_cases(scores=self.scores, outcomes=self.outcomes)
        if self.extra == "capacity":
            require(len(self._tied()) > 1, "extra", "needs two or more scores equal to the cutoff")

    def pose(self) -> Problem:
        setting, scores, outcomes, rule = (
            SETTINGS[self.setting],
            self.scores,
            self.outcomes,
            self.rule,
        )
        first, moved = num(self.cutoff), num(self.moved)
        before, after = self._flags(self.cutoff), self._flags(self.moved)
        split = self._split()
        together = (
            f"{listing(self._tied())} have the same score, so every cutoff treats them alike."
        )
        parts = [
            flagged_part(
                "flagged",
                f"Which {setting.cases} are flagged at {first}?",
                setting,
                scores,
                self.cutoff,
                rule,
                traps=[SPLIT_TIE.gives(split, together)],
            ),
            flagged_part(
                "flagged-moved",
                f"The cutoff moves to {moved}, with the same rule. Which are flagged now?",
                setting,
                scores,
                self.moved,
                rule,
                traps=[
                    SPLIT_TIE.gives(split, together),
                    SMALL_MOVE.gives(before, self._crossing()),
                ],
            ),
            counts_part(
                "counts-moved",
                f"What are TP, FP, FN and TN at {moved}?",
                outcomes,
                scores,
                self.moved,
                rule,
                after="flagged-moved",
                traps=[
                    SPLIT_TIE.gives(labels.confusion(outcomes, split) if split else None, together),
                    SMALL_MOVE.gives(labels.confusion(outcomes, before), self._crossing()),
                ],
            ),
            ranking_part(
                "ranking",
                f"With the cutoff at {moved}, how does the model rank the {setting.cases}?",
                setting,
                scores,
                first_steps=[
                    "No score has changed, so the ranking is what it was before the move."
                ],
                traps=[
                    TIE_BY_OUTCOME.gives(
                        self._ranked_by_outcome(),
                        "Outcomes play no part in a ranking, so they cannot break a tie.",
                    ),
                    RANKING_MOVED.gives(
                        self._reranked(),
                        f"Only labels changed, for {listing(self._changed())}; every score stayed.",
                    ),
                ],
            ),
        ]
        if self.extra != "none":
            extras = {
                "changed": self._changed_part,
                "effect": self._effect,
                "capacity": self._capacity,
            }
            parts.append(extras[self.extra]())
        columns: scored.Columns = {"Score": scores, "Outcome": outcomes}
        results = {
            f"At {first}": scored.result_row(outcomes, before),
            f"At {moved}": scored.result_row(outcomes, after),
        }
        return Problem(
            stem=[
                f"{scored.story(setting, self.scale)} {scored.positive_class(setting)} "
                f"{scored.rule_sentence(setting, self.cutoff, rule)}",
                scored.case_table(setting, columns),
            ],
            parts=parts,
            review=[
                scored.case_table(setting, {**columns, **results}),
                scored.score_line(
                    "The cutoff moves and the cases stay. Equal scores are stacked.",
                    {"Score": scores},
                    {"first cutoff": self.cutoff, "moved to": self.moved},
                    outcomes,
                ),
            ],
            check=counts_check(outcomes, after),
        )

    def _flags(self, cutoff: Decimal) -> list[str]:
        return labels.flagged(self.scores, cutoff, self.rule)

    def _tied(self) -> list[str]:
        return [name for name, score in self.scores.items() if score == self.cutoff]

    def _changed(self) -> list[str]:
        before, after = self._flags(self.cutoff), self._flags(self.moved)
        return [name for name in self.scores if (name in before) != (name in after)]

    def _crossing(self) -> str:
        move = f"The move from {num(self.cutoff)} to {num(self.moved)}"
        return f"{move} takes the cutoff past {listing(self._changed(), 'no score')}."

    def _split(self) -> list[str] | None:
        """The flags of someone who lets the outcomes, or else the row order, break the tie."""
        tied = self._tied()
        if len(tied) < 2:
            return None
        positives = [name for name in tied if self.outcomes[name]]
        favoured = positives if 0 < len(positives) < len(tied) else tied[:1]
        return labels.flagged(self.scores, self.cutoff, ">") + favoured

    def _ranked_by_outcome(self) -> Ranking:
        return [
            half
            for group in rankings.ranking(self.scores)
            for outcome in (1, 0)
            if (half := [name for name in group if self.outcomes[name] == outcome])
        ]

    def _reranked(self) -> Ranking:
        """The order if the cases that lost their flag sank, or those that gained one rose."""
        changed, order = self._changed(), rankings.ranking(self.scores)
        movers = [group for group in order if group[0] in changed]
        rest = [group for group in order if group[0] not in changed]
        return rest + movers if self.moved > self.cutoff else movers + rest

    def _changed_part(self) -> AnyPart:
        changed = self._changed()
        is_one_tie = changed == self._tied()
        return ask.cases(
            "changed",
            f"Which {SETTINGS[self.setting].cases} changed label when the cutoff moved?",
            names=self.scores,
            answer=changed,
            unit=SETTINGS[self.setting].unit_of(),
            called=("changed", "changed label"),
            traps=[
                SMALL_MOVE.gives([], self._crossing()),
                SPLIT_TIE.gives(
                    [name for name in changed if not self.outcomes[name]] if is_one_tie else None,
                    "A cutoff cannot pick out the negatives: equal scores change label together.",
                ),
            ],
            hints=["Compare the two lists of flagged cases."],
            steps=[f"{self._crossing()} Every other score is on the side where it was."],
        )

    def _effect(self) -> AnyPart:
        before, after = len(self._flags(self.cutoff)), len(self._flags(self.moved))
        effect = "nothing" if before == after else "fewer" if after < before else "more"
        return ask.choice(
            "effect",
            "What did the move do?",
            options=EFFECTS,
            answer=effect,
            wordings={
                "fewer": ("fewer flagged, same ranking", "fewer flagged, ranking unchanged"),
                "more": ("more flagged, same ranking", "more flagged, ranking unchanged"),
                "nothing": ("no change", "nothing changes"),
            },
            traps=[
                RANKING_MOVED.gives(
                    None if effect == "nothing" else f"{effect}-reranked",
                    "A ranking comes from the scores, and no score changed.",
                ),
                SMALL_MOVE.gives("nothing", self._crossing()),
            ],
            hints=["Ask what the labels are made from, and what the ranking is made from."],
            steps=[
                f"The number flagged was {before} and is now {after}.",
                "The scores did not change, so neither did their order.",
            ],
        )

    def _capacity(self) -> AnyPart:
        tied = self._tied()
        clear = len(labels.flagged(self.scores, self.cutoff, ">"))
        whole = clear + len(tied)
        return ask.count(
            "capacity",
            f"The team can handle at most {whole - 1} flagged {SETTINGS[self.setting].cases}. What "
            "is the largest number that any cutoff can flag within that limit?",
            answer=clear,
            unit=SETTINGS[self.setting].unit_of("flags"),
            called=("flagged",),
            within=(0, len(self.scores)),
            traps=[
                SPLIT_TIE.gives(whole - 1, f"That would split the tie of {listing(tied)}."),
                OVER_CAPACITY.gives(whole, f"That is more than the limit of {whole - 1}."),
            ],
            hints=["Lower the cutoff from the top, and note how the number flagged jumps."],
            steps=[
                f"A cutoff just above {num(self.cutoff)} flags {clear}.",
                f"The next step down takes in {listing(tied)} together and flags {whole}, which is "
                "over the limit. No cutoff gives a number in between.",
            ],
        )
