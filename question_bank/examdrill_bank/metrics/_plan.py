"""A plan to recalibrate, to move the cutoff or to do both, and the parts about its effects."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from examdrill.author import AnyPart, Misconception, ask, grouped, listing, num, trimmed
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.statistics.calibration import Group, brier, recalibrated
from examdrill_bank.metrics._losses import brier_part, brier_working

CUTOFF_CALIBRATES = Misconception(
    "cutoff-calibrates", "Expecting a cutoff to change the probabilities"
)
ONLY_A_CUTOFF = Misconception(
    "recalibrating-as-cutoff", "Taking recalibration for a move of the cutoff"
)
FLAGS_ASSUMED = Misconception(
    "flags-not-checked", "Not testing the probabilities against the cutoff"
)
SCORED_LABELS = Misconception("brier-of-labels", "Scoring the labels, not the probabilities")

EFFECTS = {
    "both": "Both the Brier score and the set of flagged cases",
    "brier": "The Brier score, but not the set of flagged cases",
    "flags": "The set of flagged cases, but not the Brier score",
    "neither": "Neither the Brier score nor the set of flagged cases",
}


@dataclass(frozen=True)
class Plan:
    groups: list[Group]
    cutoff: Decimal
    moved: Decimal | None
    recalibrate: bool

    @property
    def after(self) -> tuple[list[Group], Decimal]:
        """The groups and the cutoff once the plan is carried out."""
        groups = recalibrated(self.groups) if self.recalibrate else self.groups
        return groups, self.cutoff if self.moved is None else self.moved

    @property
    def flags(self) -> tuple[list[int], list[int]]:
        """The numbers of the flagged groups, before the plan and after it."""
        return _flagged(self.groups, self.cutoff), _flagged(*self.after)

    @property
    def effect(self) -> str:
        before, after = self.flags
        rescored = self.after[0] != self.groups
        return (("neither", "flags"), ("brier", "both"))[rescored][before != after]

    @property
    def sentence(self) -> str:
        rates = "replace each group's probability by its observed rate of positives, and to "
        cutoff = (
            "keep the cutoff" if self.moved is None else f"move the cutoff to {num(self.moved)}"
        )
        return f"An analyst plans to {rates if self.recalibrate else ''}{cutoff}."

    def _flagging(self) -> str:
        groups, cutoff = self.after
        before, after = (_named(numbers) for numbers in self.flags)
        return (
            f"The old rule flags {before}. Under the plan the probabilities are "
            f"{listing([trimmed(g.predicted, 2) for g in groups])} and the cutoff is "
            f"{num(cutoff)}, which flags {after}."
        )

    def _scoring(self) -> str:
        if self.effect in ("flags", "neither"):
            return (
                "The Brier score uses probabilities and outcomes, and no cutoff. The plan leaves "
                "every probability as it was, so the score stays."
            )
        return (
            "A group's squared error is least when its probability is its observed rate, so "
            "recalibrating lowers the Brier score on these cases. Only fresh cases can show "
            "whether the gain lasts."
        )

    def effect_part(self, cases: str) -> AnyPart:
        effect = self.effect
        other_brier = {"both": "flags", "flags": "both", "brier": "neither", "neither": "brier"}
        other_flags = {"both": "brier", "brier": "both", "flags": "neither", "neither": "flags"}
        return ask.choice(
            "effect",
            f"For these {cases}, what does the plan change?",
            options=EFFECTS,
            answer=effect,
            wordings={
                "both": ("both",),
                "brier": ("Brier only", "Brier score only"),
                "flags": ("flags only", "flagged cases only", "labels only"),
                "neither": ("neither", "nothing", "no change"),
            },
            traps=[
                ONLY_A_CUTOFF.gives(
                    other_brier[effect] if effect in ("both", "brier") else None,
                    "The plan changes the probabilities, and the Brier score is made from them.",
                ),
                CUTOFF_CALIBRATES.gives(
                    None if self.recalibrate else other_brier[effect],
                    "A cutoff turns probabilities into labels. It leaves the probabilities alone.",
                ),
                FLAGS_ASSUMED.gives(
                    other_flags[effect],
                    "A label changes only if its group ends up on the other side of the cutoff. "
                    "Test each group before and after.",
                ),
            ],
            hints=["Does any probability change? Does any group change sides of the cutoff?"],
            steps=[self._scoring(), self._flagging()],
        )

    def brier_part(self, *, follows_brier: bool) -> AnyPart:
        """`follows_brier` says that an earlier part has worked out the old score."""
        after, cutoff = self.after
        labels = [g._replace(predicted=int(g.predicted >= cutoff)) for g in after]
        reused = follows_brier and after == self.groups
        return brier_part(
            "brier-after",
            "What is the Brier score on these cases once the plan is carried out?",
            after,
            traps=[
                ONLY_A_CUTOFF.gives(
                    brier(self.groups) if self.recalibrate else None,
                    "That is the score of the old probabilities, which the plan replaces.",
                ),
                SCORED_LABELS.gives(
                    brier(labels),
                    f"That is the share of wrong labels at {num(cutoff)}. The Brier score is made "
                    "from probabilities, not from labels.",
                ),
            ],
            hint="What is the Brier score made from, and which of those does the plan change?",
            carry="[brier]" if reused else "",
            steps=[self._scoring(), *([] if reused else brier_working(after))],
        )

    def flagged_part(self, setting: Setting[Event]) -> AnyPart:
        before, after = ([self.groups[n - 1] for n in numbers] for numbers in self.flags)
        sizes = [group.size for group in after]
        adding = f"${' + '.join(map(grouped, sizes))} = {grouped(sum(sizes))}$"
        return ask.count(
            "flagged-after",
            f"How many {setting.cases} are flagged once the plan is carried out?",
            answer=sum(sizes),
            unit=setting.unit_of(),
            called=setting.target.flag_words,
            within=(0, sum([group.size for group in self.groups])),
            traps=[
                FLAGS_ASSUMED.gives(
                    sum([group.size for group in before]),
                    "That is the count before the plan. Test each group again.",
                ),
            ],
            hints=["Write down each group's probability under the plan, then apply its cutoff."],
            steps=[
                self._flagging(),
                f"The number flagged is {adding if len(sizes) > 1 else grouped(sum(sizes))}.",
            ],
        )


def _flagged(groups: Sequence[Group], cutoff: Decimal) -> list[int]:
    return [n for n, group in enumerate(groups, 1) if group.predicted >= cutoff]


def _named(numbers: Sequence[int]) -> str:
    return (
        f"group{'s' * (len(numbers) > 1)} {listing(map(str, numbers))}" if numbers else "no group"
    )
