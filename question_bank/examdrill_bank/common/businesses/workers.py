"""A workers' compensation insurer."""

from examdrill.author import Unit
from examdrill_bank.common.businesses.records import Business, Records
from examdrill_bank.common.businesses.targets import Action, Amount, Count, Event
from examdrill_bank.common.businesses.variables import DAYS, DOLLARS, HOURS, YEARS, Factor, Variable

INSURER = Business("workers' compensation insurer")

# The firms that it covers

FIRMS = Records(INSURER, "firm", "firms", "the chief underwriter")

OVERTIME = Variable("overtime", "weekly overtime per worker", range(1, 15), HOURS)

SECTOR = Factor("sector", ("Retail", "Farming", "Mining"), "firms in the {} sector")

INJURIES = Count(
    "injuries",
    "number of injuries",
    Unit("injuries per firm per year"),
    typical=("1.5", "4.0"),
    slopes={OVERTIME: ("0.0300", "0.0700")},
    places=2,
    exposure="firm-year",
    rate_name="incidence",
)

# Injury claims

CLAIMS = Records(INSURER, "claim", "claims", "the claims director")

AGE = Variable("age", "worker's age", range(20, 70, 5))
DELAY = Variable("delay", "reporting delay", range(2, 22, 2), DAYS)
TENURE = Variable("tenure", "time in the job", range(1, 13), YEARS, rising=False)

LAWYER = Factor("lawyer", ("No lawyer", "Lawyer"))
SURGERY = Factor("surgery", ("No surgery", "Surgery"))
JOB = Factor("job", ("Office job", "Manual job"))

REFERRAL = Action("sent to a senior adjuster", "a senior adjuster", cost=400)

MEDICAL_COST = Amount("cost", "medical cost", DOLLARS, typical=("4000", "14000"))
COMPLEX = Event(
    "complex",
    outcome="a complex claim",
    happens="becomes complex",
    happen="become complex",
    yes="complex",
    no="simple",
    action=REFERRAL,
    typical=("0.08", "0.20"),
    auc=("0.74", "0.88"),
)
STILL_OPEN = Event(
    "open",
    outcome="staying open for a year",
    happens="stays open for a year",
    happen="stay open for a year",
    yes="open",
    no="closed",
    action=REFERRAL,
    typical=("0.10", "0.25"),
    auc=("0.72", "0.86"),
)
