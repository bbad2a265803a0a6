"""The stories in which cases are scored, and the scales that scores are on."""

from decimal import Decimal
from typing import Literal, NamedTuple

from examdrill_bank.common.businesses import general, hospital, life, motor, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event

SettingName = Literal["general", "claims", "lapse", "fraud", "readmission"]
ScaleName = Literal["score", "probability", "points", "margin"]

SETTINGS: dict[SettingName, Setting[Event]] = {
    "general": Setting(
        general.CASES,
        general.EVENT,
        opening="Some cases have been scored for the chance of an event.",
    ),
    "claims": Setting(
        workers.CLAIMS,
        workers.COMPLEX,
        opening="An insurer scores new injury claims for the risk that they become complex.",
    ),
    "lapse": Setting(
        life.POLICIES,
        life.LAPSE,
        opening="{owner} scores each policy for the risk that it lapses at renewal.",
    ),
    "fraud": Setting(
        motor.INVOICES, motor.FRAUD, opening="{owner} scores repair invoices for the risk of fraud."
    ),
    "readmission": Setting(
        hospital.DISCHARGES,
        hospital.READMISSION,
        opening="{owner} scores each discharge for the risk of readmission within 30 days.",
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
        "The score is a margin (the model's raw output, not a probability); higher means riskier.",
        Decimal("-2.50"),
        Decimal("0.05"),
    ),
}
