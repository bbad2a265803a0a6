"""What may be concluded about a retrained model. The statements are in retraining.toml."""

from decimal import Decimal
from functools import cache
from typing import Literal

import msgspec

from examdrill.author import Misconception, Page, Question, fmt
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import KEPT_CUTOFF
from examdrill_bank.common.pools import read_pool

ACROSS_MODELS = Misconception("compared-across-models", "Comparing the scores of different models")
SCORE_AS_PLACE = Misconception("score-as-place", "Taking a higher score for a higher place")
AS_RESCALING = Misconception("retrained-as-rescaled", "Taking a retrained model for a rescaled one")

Conclusion = Literal["within", "auc", "top"]

UNSOUND = {
    "across": ACROSS_MODELS,
    "rose": SCORE_AS_PLACE,
    "cutoff": KEPT_CUTOFF,
    "function": AS_RESCALING,
}


class Claim(msgspec.Struct):
    text: str
    why: str


class Conclusions(msgspec.Struct):
    sound: dict[Conclusion, Claim]
    unsound: dict[str, Claim]
    tested: dict[str, Claim]


@cache
def conclusions() -> Conclusions:
    return read_pool("cutoffs/retraining.toml", Conclusions)


def retrained_part(
    page: Page,
    question: Question,
    key: Conclusion,
    s: Setting[Event],
    score_range: tuple[Decimal, Decimal],
    cutoff: Decimal,
) -> None:
    """One sound conclusion among the unsound ones, in an order that the question decides."""
    low, high = score_range
    words = {"case": s.case, "cases": s.cases, "cutoff": fmt.num(cutoff)}
    words["low"] = fmt.trimmed((3 * low + 2 * high) / 5)
    words["high"] = fmt.trimmed((2 * low + 3 * high) / 5)
    pool = conclusions()
    offered: dict[str, Claim] = {key: pool.sound[key], **pool.unsound}
    # Three options speak of a test set, whether or not the sound one does.
    rotated = list(question.shuffled(dict.fromkeys(UNSOUND, "")))
    offered |= {name: pool.tested[name] for name in rotated[: 3 if key == "within" else 2]}
    options = {name: claim.text.format(**words) for name, claim in offered.items()}
    part = page.choice("retrained", key, question.shuffled(options))
    part.ask("""Suppose that, instead of storing $g(s)$, the team retrains the model on newer data.
        Which conclusion is sound?""")
    part.hint("Does the conclusion need the old model and the new one to share a scale?")
    part.step("""A retrained model is not a function of the old score. It has its own order and its
        own spread of scores, so an old score says nothing certain about a new one.""")
    part.step(offered[key].why)
    for name, mistake in UNSOUND.items():
        part.trap(mistake, name, offered[name].why.format(**words))
