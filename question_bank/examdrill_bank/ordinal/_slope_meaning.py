"""What one slope of an ordered logit means, as a number and in words."""

from decimal import Decimal

from examdrill.author import AnyPart, ask, equals, exp, num, percent
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE
from examdrill_bank.ordinal._misconceptions import WRONG_TAIL


def odds_part(feature: Variable, slope: Decimal, k: int, level_name: str) -> AnyPart:
    return ask.number(
        "odds-ratio",
        f"If `{feature.name}` rises by 1 and nothing else changes, by what factor are the odds of "
        f"being above {level_name} multiplied?",
        answer=exp(slope),
        places=2,
        unit="times",
        called=("odds ratio", "OR", "ratio"),
        within=(0, None),
        traps=[
            WRONG_TAIL.gives(
                exp(-slope), f"That is the factor for the odds of level {k} or lower."
            ),
            LEFT_ON_LINK_SCALE.gives(
                slope if slope > 0 else None,
                f"{num(slope)} is added to the log-odds; the odds themselves are multiplied.",
            ),
        ],
        hints=[r"Turn the model's fraction over to get the log-odds of $Y > k$."],
        steps=[
            rf"The log-odds of $Y > {k}$ are $\eta - \theta_{k}$, and $\eta$ changes by "
            rf"{num(slope)}.",
            f"So the odds are multiplied by $e^{{{num(slope)}}} {equals(exp(slope), 2)}$.",
        ],
    )


def meaning_part(feature: Variable, slope: Decimal, setting: Setting[Grade]) -> AnyPart:
    way = "higher" if slope > 0 else "lower"
    change = f"about {percent(abs(exp(slope) - 1), 0)} {way}"
    return ask.written(
        "meaning",
        f"In three or four sentences for {setting.reader}, say what the model finds about "
        f"`{feature.name}`, and what it assumes about that effect.",
        answer=(
            f"Among {setting.cases} that are otherwise alike, the level tends to be {way} with "
            f"each extra {feature.increment}. Each one makes the odds of being above any given "
            f"level {change}. The model assumes that this percentage is the same wherever we draw "
            "the line between levels, which should be checked. It is a change in odds, so the "
            f"change in probability differs from one {setting.case} to another."
        ),
        checklist=[
            f"Gives the direction: towards {way} levels, with other things equal.",
            f"Gives the size as a change in odds ({change}), not in probability.",
            "Says that one effect is assumed to hold at every split between levels.",
            "Uses no unexplained terms such as logit or threshold.",
        ],
        hints=["Give the direction, the size and the assumption, in everyday words."],
    )
