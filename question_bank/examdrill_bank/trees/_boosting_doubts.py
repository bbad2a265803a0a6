"""A manager's doubts about boosting, to be answered in writing."""

from typing import Literal

from examdrill.author import AnyPart, ask
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount

Doubt = Literal["none", "rate", "trees"]


def doubt_part(name: Doubt, setting: Setting[Amount]) -> AnyPart:
    cases = setting.cases
    doubt, answer, point = {
        "rate": (
            "Why not apply each tree's correction in full, and finish sooner?",
            f"Each correction is estimated from past {cases}, so part of it is chance. Taking "
            "it in full locks that chance into the model, while small steps let later trees "
            f"keep what holds up. Small steps need more trees and more time, but usually "
            f"predict new {cases} better.",
            "Says that smaller steps need more trees.",
        ),
        "trees": (
            "Each tree shrinks the errors, so why not add trees until no error is left?",
            f"The errors that keep shrinking are those on the {cases} that the model was built "
            "on. After a point, new trees only learn the chance quirks of those, and "
            f"predictions for new {cases} get worse. We hold some {cases} back, and stop "
            "adding trees when the errors on them stop falling.",
            "Says to stop when the error on held-back data stops falling.",
        ),
    }[name]
    return ask.written(
        "explain",
        f'{setting.reader[0].upper()}{setting.reader[1:]} asks: "{doubt}" Answer in two or '
        "three sentences without technical terms.",
        answer=answer,
        checklist=[
            "Says that a close fit to past data picks up chance patterns.",
            f"Makes accuracy on new {cases} the goal.",
            point,
        ],
        hints=["Which matters more: the errors on past data, or on data still to come?"],
    )
