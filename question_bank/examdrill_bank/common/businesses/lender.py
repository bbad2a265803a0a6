"""A lender."""

from examdrill.author import Unit
from examdrill_bank.common.businesses.records import Business, Records
from examdrill_bank.common.businesses.targets import Action, Event, Grade
from examdrill_bank.common.businesses.variables import MONTHS, YEARS, Factor, Variable

LOANS = Records(Business("lender"), "loan", "loans", "the head of credit")

TERM = Variable("term", "loan's term", range(12, 61), MONTHS)
DEBTS = Variable(
    "debts", "borrower's number of other debts", range(1, 7), Unit("debts"), step="debt"
)
TENURE = Variable(
    "tenure",
    "borrower's years in the job",
    range(1, 9),
    YEARS,
    rising=False,
    step="year in the job",
)

PURPOSE = Factor("purpose", ("Home", "Car", "Travel"), "{} loans")

ARREARS = Event(
    "arrears",
    outcome="arrears",
    happens="falls into arrears",
    happen="fall into arrears",
    yes="late",
    no="paid",
    action=Action("sent for a credit review", "a credit review", cost=120),
    typical=("0.03", "0.12"),
    auc=("0.70", "0.85"),
    slopes={TERM: ("0.0250", "0.0550")},
)
RISK_GRADE = Grade(
    "grade",
    ("Sound Watch Impaired", "Sound Watch Weak Impaired", "Sound Watch Weak Doubtful Lost"),
    words="risk grade",
)
