"""A life insurer."""

from examdrill_bank.common.businesses.records import Business, Records
from examdrill_bank.common.businesses.targets import Action, Amount, Event
from examdrill_bank.common.businesses.variables import DOLLARS, YEARS
from examdrill_bank.common.businesses.variables import Factor, Variable, around, score

INSURER = Business("life insurer")

# Policies

POLICIES = Records(INSURER, "policy", "policies", "the head of retention")

AGE = Variable("age", "policyholder's age", range(25, 71), YEARS, rising=False)
TENURE = Variable("tenure", "time in force", range(1, 21), YEARS, rising=False)
PREMIUM = Variable("premium", "annual premium", range(200, 3100, 100), DOLLARS)

CHANNEL = Factor(
    "channel",
    ("Agent", "Broker", "Online"),
    "policies from the {} channel",
    finest=5,
    words="sales channel",
)
PRODUCT = Factor(
    "product", ("Whole", "Universal", "Term"), "{} policies", finest=6, words="type of policy"
)
REGION = Factor("region", ("Rural", "Suburban", "Urban"), "policies in the {} region", finest=8)

LAPSE = Event(
    "lapse",
    outcome="a lapse",
    happens="lapses",
    happen="lapse",
    yes="lapsed",
    no="kept",
    action=Action("put on the call list", "a call", cost=40),
    typical=("0.05", "0.15"),
    auc=("0.64", "0.78"),
    slopes={TENURE: ("-0.1400", "-0.0500")},
)

# Brokers

BROKERS = Records(INSURER, "broker", "brokers", "the sales director")

STAFF = Variable("staff", "full-time staff", around(24, 6))
QUOTES = Variable("quotes", "weekly quotes", around(150, 40))
SALES = Variable("sales", "weekly sales", around(36, 10))
LAPSES = Variable("lapses", "lapses per 1,000 policies", around(70, 20))
COMPLAINTS = Variable("complaints", "complaints per 1,000 policies", around(12, 4))
BROKER_SCORES = (score("growth"), score("retention"))

COMMISSION = Amount("commission", "annual commission", DOLLARS, typical=("600000", "2000000"))
