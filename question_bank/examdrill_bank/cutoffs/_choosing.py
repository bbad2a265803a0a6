"""Parts that ask for a cutoff to suit a capacity or a target sensitivity."""

from decimal import Decimal
from math import ceil, floor

from examdrill.author import AnyPart, Misconception, ask, counted, listing, num, percent, trimmed
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import FLAGGED_LOW, SPLIT_TIE, WRONG_SIDE
from examdrill_bank.common.scenarios.scored_cases import ScaleName
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.cutoffs._measures import MEASURES

ROUNDED_DOWN = Misconception("target-rounded-down", "Rounding the positives needed down")
OF_ALL_CASES = Misconception("target-of-all-cases", "Taking the target as a share of all cases")
TARGET_AS_CUTOFF = Misconception("target-as-cutoff", "Using the target as the cutoff")
OVERSHOT = Misconception("flagged-every-positive", "Flagging more positives than are needed")
COUNTED_FLAGS = Misconception("flags-as-false-positives", "Counting every flag as a false positive")


def capacity_part(setting: Setting[Event], scores: Scores, capacity: int, unit: str) -> AnyPart:
    ordered = sorted(scores.values(), reverse=True)
    too_low = ordered[capacity]
    answer = min(score for score in ordered if score > too_low)
    fits, too_many = labels.flagged(scores, answer), labels.flagged(scores, too_low)
    tied = [name for name in scores if scores[name] == too_low]
    return ask.number(
        "capacity",
        f"The team can handle at most {counted(capacity, 'flag')} among these {setting.cases}. "
        "What is the lowest of the listed scores that it can use as the cutoff?",
        answer=answer,
        unit=unit,
        cutoff=">=",
        within=(ordered[-1], ordered[0]),
        traps=[
            SPLIT_TIE.gives(
                ordered[capacity - 1],
                f"{listing(tied)} tie at {num(too_low)}, so that cutoff flags {len(too_many)}.",
            ),
            WRONG_SIDE.gives(
                too_low,
                f"A score that equals the cutoff is flagged, so that flags {len(too_many)}.",
            ),
            FLAGGED_LOW.gives(
                ordered[-capacity],
                f"That counts {capacity} from the bottom, but flags go to the highest scores.",
            ),
        ],
        hints=["Lower the cutoff from the top, one score at a time, and count the flags."],
        steps=[
            f"A cutoff of {num(answer)} flags {len(fits)}: {listing(fits)}.",
            f"The next score down, {num(too_low)}, adds {listing(tied)} and flags "
            f"{len(too_many)}, which is over the limit of {capacity}.",
        ],
    )


def target_parts(
    setting: Setting[Event],
    scale: ScaleName,
    outcomes: Outcomes,
    scores: Scores,
    target: Decimal,
    unit: str,
) -> list[AnyPart]:
    aim = percent(target)
    everyone = sorted(scores.values(), reverse=True)
    positives = sorted((scores[name] for name in scores if outcomes[name]), reverse=True)
    share = target * len(positives)
    cutoff = positives[ceil(share) - 1]
    flags = labels.flagged(scores, cutoff)
    negatives = [name for name in flags if not outcomes[name]]
    return [
        ask.number(
            "target",
            f"What is the highest cutoff that gives a sensitivity of at least {aim} for these "
            f"{setting.cases}?",
            answer=cutoff,
            unit=unit,
            cutoff=">=",
            within=(everyone[-1], everyone[0]),
            traps=[
                ROUNDED_DOWN.gives(
                    positives[floor(share) - 1] if share >= 1 else None,
                    f"That catches {floor(share)} of the {len(positives)} positives, which is "
                    f"short of {aim}.",
                ),
                OF_ALL_CASES.gives(
                    everyone[ceil(target * len(everyone)) - 1],
                    f"Sensitivity is a share of the {len(positives)} positives, not of all "
                    f"{len(everyone)} {setting.cases}.",
                ),
                OVERSHOT.gives(positives[-1], f"That catches every positive, but {aim} is enough."),
                TARGET_AS_CUTOFF.gives(
                    target if scale == "probability" else None,
                    f"{aim} is a share of the positives; a cutoff is a level of the score.",
                ),
            ],
            hints=[
                f"Sensitivity is {MEASURES['sensitivity'].meaning}. How many must be flagged?",
                "Count that many positives down from the highest score.",
            ],
            steps=[
                rf"The target needs at least ${num(target)} \times {len(positives)} = "
                f"{trimmed(share)}$ of the {counted(len(positives), 'positive')}, so "
                f"{ceil(share)} must be flagged.",
                f"From the top, the positives score {listing(map(num, positives))}. The "
                f"cutoff must come down to {num(cutoff)} to flag {ceil(share)} of them.",
            ],
        ),
        ask.count(
            "target-cost",
            "Among the cutoffs that meet that target, what is the smallest number of false "
            "positives?",
            answer=len(negatives),
            unit=setting.unit_of("false positives", "FPs", "false alarms"),
            within=(0, len(scores)),
            traps=[
                COUNTED_FLAGS.gives(
                    len(flags), "That is every flag. A flag on a positive is a true positive."
                ),
                OVERSHOT.gives(
                    labels.confusion(outcomes, labels.flagged(scores, positives[-1])).fp,
                    f"That is the price of catching every positive, but {aim} is enough.",
                ),
            ],
            hints=[
                "A lower cutoff never has fewer false positives, so use the highest that will do."
            ],
            steps=[
                f"The highest cutoff that meets the target, {num(cutoff)}, flags "
                f"{listing(flags)}. A lower one could only add flags.",
                f"The negatives among them: {listing(negatives)}.",
            ],
        ),
    ]
