"""A health insurer, and its dental plan."""

from examdrill.author import Unit
from examdrill_bank.common.businesses.records import Business, Records
from examdrill_bank.common.businesses.targets import Action, Amount, Count, Event, Grade
from examdrill_bank.common.businesses.variables import DOLLARS, HOURS, YEARS
from examdrill_bank.common.businesses.variables import Factor, Variable, around, score

INSURER = Business("health insurer")

# Members

MEMBERS = Records(INSURER, "member", "members", "the head of care management")
DENTAL_MEMBERS = Records(Business("dental plan"), "member", "members", "the head of pricing")

AGE = Variable("age", "member's age", range(20, 66), YEARS)
BMI = Variable("bmi", "body mass index", range(20, 39, 2))
INCOME = Variable(
    "income", "yearly income", range(20, 151), Unit("dollars", scale=1000), rising=False
)
EXERCISE = Variable("exercise", "weekly exercise", range(9), HOURS, rising=False)
ACTIVE_DAYS = Variable(
    "exercise",
    "days of exercise a week",
    range(1, 7),
    Unit("days per week"),
    rising=False,
    step="weekly day of exercise",
)
CONDITIONS = Variable(
    "conditions",
    "number of chronic conditions",
    range(1, 7),
    Unit("conditions", also=("chronic conditions",)),
    step="chronic condition",
)

PLAN = Factor(
    "plan", ("Bronze", "Silver", "Gold"), "members on the {} plan", finest=5, words="choice of plan"
)
JOB = Factor(
    "job",
    ("Office", "Service", "Manual"),
    "members in {} jobs",
    finest=7,
    words="member's occupation",
)
REGION = Factor("region", ("Rural", "Suburban", "Urban"), "members in the {} region", finest=8)
SMOKER = Factor("smoker", ("Non-smoker", "Smoker"))
DIABETIC = Factor("diabetic", ("Not diabetic", "Diabetic"))
RETIRED = Factor("retired", ("Working", "Retired"))

VISITS = Count(
    "visits",
    "number of visits",
    Unit("visits per member per year"),
    typical=("2.0", "4.5"),
    slopes={AGE: ("0.0090", "0.0220")},
    places=2,
    exposure="member-year",
    rate_name="usage",
)
ANNUAL_COST = Amount("cost", "annual cost", DOLLARS, typical=("3000", "8000"))
DENTAL_COST = Amount(
    "cost",
    "yearly cost",
    Unit("dollars per member per year"),
    typical=("300", "650"),
    slopes={AGE: ("0.0090", "0.0220")},
)
ADMISSION = Event(
    "admitted",
    outcome="a hospital stay",
    happens="needs a hospital stay",
    happen="need a hospital stay",
    yes="admitted",
    no="well",
    action=Action("called by a nurse", "a nurse's call", cost=60),
    typical=("0.05", "0.12"),
    auc=("0.70", "0.82"),
)
NEED_FOR_CARE = Grade(
    "need",
    ("Low Medium High", "Low Medium High Intense", "Minimal Low Medium High Intense"),
    words="need for care",
)

# The employers that it covers. No model predicts one member's cost closely, but an employer's
# average is steadier.

EMPLOYERS = Records(INSURER, "employer", "employers", "the head of pricing")

MEAN_AGE = AGE._replace(words="members' average age")
MEAN_BMI = BMI._replace(words="members' body mass index")
MEAN_EXERCISE = EXERCISE._replace(words="members' weekly exercise")
MEAN_VISITS = Variable("past_visits", "members' visits last year", range(13), Unit("visits"))
MEAN_TENURE = Variable(
    "tenure", "members' time with the insurer", range(1, 21), YEARS, rising=False
)

DRUG_COST = Amount(
    "cost",
    "drug cost per member",
    DOLLARS,
    typical=("1200", "4000"),
    hindsight="the number of claims in that coming year",
)

# The hospitals in its network

HOSPITALS = Records(INSURER, "hospital", "hospitals", "the network manager")

BEDS = Variable("beds", "staffed beds", around(300, 80))
NURSES = Variable("nurses", "full-time nurses", around(450, 120))
ADMISSIONS = Variable("admissions", "weekly admissions", around(240, 60))
TYPICAL_STAY = Variable("stay", "days in a typical stay", around(7, 2))
TESTS = Variable("tests", "tests in a typical stay", around(16, 4))
HOSPITAL_SCORES = (score("cost"), score("quality"))

BILLING = Amount("billing", "annual billing", DOLLARS, typical=("10000000", "60000000"))
