"""A manager's doubts about k-means, to be answered in writing."""

from typing import Literal

from examdrill.author import AnyPart, ask
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount

Doubt = Literal["none", "starts", "clusters", "scale"]

_DOUBTS = {
    "starts": (
        "Why did we get different groups when we ran it again?",
        "The method starts from a random guess and improves it step by step, so it can settle on "
        "a grouping that is good but not the best. A different guess can end somewhere else. We "
        "run it from many starts and keep the grouping whose members are most alike.",
        (
            "Says that the result depends on a random start.",
            "Advises many starts, keeping the tightest result.",
        ),
    ),
    "clusters": (
        "More groups always seem to fit better, so why not use as many as we can?",
        "The best fit improves with every extra group, even when the new group means nothing, and "
        "one group each would fit perfectly and tell us nothing. We stop where another group "
        "brings little improvement. Each group should also be large and distinct enough to act on.",
        (
            "Says that the best fit always improves with more groups.",
            "Advises stopping where the gain becomes small.",
        ),
    ),
    "scale": (
        "Can we add {amount}, in dollars, as a third measure just as it is?",
        "The method groups by differences in the numbers, whatever their units. The {amount} "
        "varies by hundreds of dollars or more and the scores by a few points, so it would decide "
        "the groups almost alone. We should first put all three measures on a common scale.",
        (
            "Says that the measure with the largest spread would dominate.",
            "Advises putting the measures on a common scale.",
        ),
    ),
}


def doubt_part(name: Doubt, setting: Setting[Amount]) -> AnyPart:
    doubt, answer, points = _DOUBTS[name]
    return ask.written(
        "explain",
        f"Answer this question from {setting.reader}, in two or three plain "
        f'sentences: "{doubt.format(amount=setting.target.words)}"',
        answer=answer.format(amount=setting.target.words),
        checklist=[*points, "Avoids terms such as centroid and variance, or explains them."],
        hints=["Say what the method does that causes this, and then what you would do."],
    )
