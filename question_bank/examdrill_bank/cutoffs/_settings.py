"""Business settings for a scored, two-class problem, and the scales that scores come on."""

from decimal import Decimal
from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Unit

SettingName = Literal["general", "claims", "lapse", "fraud", "readmission"]
ScaleName = Literal["score", "probability", "points", "margin"]


class Setting(NamedTuple):
    """`event` follows "a {case} that". `yes` and `no` are the outcomes as a table shows them."""

    story: str
    case: str
    cases: str
    event: str
    yes: str
    no: str
    action: str

    @property
    def unit(self) -> Unit:
        return self.unit_of()

    def unit_of(self, *kinds: str) -> Unit:
        """For a count of cases that are also of these kinds, such as "false positives"."""
        return Unit(self.cases, also=(*kinds, "cases", "rows", "observations"))

    @property
    def flag_words(self) -> tuple[str, ...]:
        return "flagged", "flag", "flags", self.action


SETTINGS: dict[SettingName, Setting] = {
    "general": Setting(
        story="Some cases have been scored for the chance of an event.",
        case="case",
        cases="cases",
        event="has the event",
        yes="yes",
        no="no",
        action="predicted positive",
    ),
    "claims": Setting(
        story="An insurer scores new injury claims for the risk that they become complex.",
        case="claim",
        cases="claims",
        event="becomes complex",
        yes="complex",
        no="simple",
        action="sent to a senior adjuster",
    ),
    "lapse": Setting(
        story="A life insurer scores each policy for the risk that it lapses at renewal.",
        case="policy",
        cases="policies",
        event="lapses",
        yes="lapsed",
        no="kept",
        action="put on the call list",
    ),
    "fraud": Setting(
        story="A motor insurer scores repair invoices for the risk of fraud.",
        case="invoice",
        cases="invoices",
        event="proves fraudulent",
        yes="fraud",
        no="honest",
        action="held for review",
    ),
    "readmission": Setting(
        story="A hospital scores each discharge for the risk of readmission within 30 days.",
        case="discharge",
        cases="discharges",
        event="ends in readmission",
        yes="readmit",
        no="stable",
        action="given a nurse's follow-up",
    ),
}


class Scale(NamedTuple):
    """Scores are drawn as notches from 1 to 99, so that one draw serves every scale."""

    sentence: str
    zero: Decimal
    step: Decimal
    unit: str = ""

    def at(self, notch: int) -> Decimal:
        return self.zero + notch * self.step


SCALES: dict[ScaleName, Scale] = {
    "score": Scale("", Decimal("0.00"), Decimal("0.01")),
    "probability": Scale("The score is a predicted probability.", Decimal("0.00"), Decimal("0.01")),
    "points": Scale(
        "The score is in points; more points mean more risk.", Decimal(300), Decimal(5), "points"
    ),
    "margin": Scale(
        "The score is a margin (the model's raw output); higher means riskier.",
        Decimal("-2.50"),
        Decimal("0.05"),
    ),
}


def draw_setting(rng: Random) -> SettingName:
    return rng.choice([name for name in SETTINGS if name != "general"])
