"""A hospital, and one for rehabilitation."""

from examdrill.author import Unit
from examdrill_bank.common.businesses.records import Business, Records
from examdrill_bank.common.businesses.targets import Action, Amount, Event
from examdrill_bank.common.businesses.variables import DAYS, YEARS, Factor, Variable

HOSPITAL = Business("hospital")

PATIENTS = Records(HOSPITAL, "patient", "patients", "the medical director")
DISCHARGES = Records(HOSPITAL, "discharge", "discharges", "the medical director")
REHABILITATION_STAYS = Records(
    Business("rehabilitation hospital"), "stay", "stays", "the bed manager"
)

AGE = Variable("age", "patient's age", range(30, 91), YEARS)
BMI = Variable("bmi", "body mass index", range(18, 41))
STAY = Variable("stay", "length of stay", range(1, 17), DAYS)
CONDITIONS = Variable("conditions", "number of chronic conditions", range(7), Unit("conditions"))
DRUGS = Variable("drugs", "number of drugs given at discharge", range(13), Unit("drugs"))
MEDICINES = Variable("medicines", "number of medicines on admission", range(13), Unit("medicines"))
MOBILITY = Variable("mobility", "mobility score", range(11), rising=False)

WARD = Factor("ward", ("Surgical", "Medical", "Cardiac"), "patients from the {} ward", finest=7)
PAYER = Factor(
    "payer",
    ("Private", "Self", "Public"),
    "patients with a {} payer",
    finest=5,
    words="source of payment",
)
ILLNESS = Factor(
    "illness", ("Joint", "Lung", "Heart"), "{} patients", finest=8, words="main diagnosis"
)

# Within 30 days.
READMISSION = Event(
    "readmit",
    outcome="readmission",
    happens="ends in readmission",
    happen="end in readmission",
    yes="readmit",
    no="stable",
    action=Action("given a nurse's follow-up", "a nurse's follow-up", cost=200),
    typical=("0.10", "0.20"),
    auc=("0.62", "0.76"),
    slopes={STAY: ("0.0600", "0.1600")},
)
REHABILITATION_DAYS = Amount(
    "days",
    "length of stay",
    DAYS,
    typical=("12", "30"),
    hindsight="the number of meals served over the whole stay",
)
