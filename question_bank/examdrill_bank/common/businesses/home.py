"""A home insurer."""

from examdrill.author import Unit
from examdrill_bank.common.businesses.records import Business, Records
from examdrill_bank.common.businesses.targets import Action, Amount, Event, Grade
from examdrill_bank.common.businesses.variables import DAYS, DOLLARS, WEEKS, YEARS
from examdrill_bank.common.businesses.variables import Factor, Variable, around, score

INSURER = Business("home insurer")

# Houses

HOUSES = Records(INSURER, "house", "houses", "the chief underwriter")

HOUSE_AGE = Variable("house_age", "house's age", range(1, 101), YEARS)
ROOF_AGE = Variable("roof_age", "roof's age", range(2, 26, 2), YEARS)
ROOF_DECADES = Variable(
    "roof", "roof's age", range(1, 6), Unit("decades"), step="decade of roof age"
)
COAST = Variable("coast", "distance from the coast", range(5, 55, 5), Unit("miles"), rising=False)
METRIC_COAST = Variable(
    "inland",
    "distance from the coast",
    range(1, 7),
    Unit("km", scale=10),
    rising=False,
    step="10 km from the coast",
)
TENURE = Variable("tenure", "time as a customer", range(1, 21), YEARS, rising=False)

REGION = Factor("region", ("Rural", "Suburban", "Urban"), "houses in the {} region", finest=8)
COVER = Factor(
    "cover",
    ("Basic", "Standard", "Plus", "Premier"),
    "houses with {} cover",
    words="level of cover",
)
COASTAL = Factor("location", ("Inland", "Coastal"))
WALLS = Factor("walls", ("Brick", "Timber"))
ROOF_SHAPE = Factor("roof_shape", ("Pitched roof", "Flat roof"))

DAMAGE_GRADE = Grade(
    "damage",
    ("Light Moderate Heavy", "Light Moderate Heavy Total", "Trace Light Moderate Heavy Total"),
)

# Claims

CLAIMS = Records(INSURER, "claim", "claims", "the head of property claims")

WIND = Variable("wind", "wind speed", range(40, 95, 5), Unit("mph"))
DELAY = Variable("delay", "delay in reporting", range(1, 41), DAYS)
CLAIMED = Variable("amount", "amount claimed", range(1, 41), Unit("dollars", scale=1000))
ESTIMATE = Variable("estimate", "first estimate", range(1, 41), Unit("dollars", scale=1000))
ROOMS = Variable("rooms", "number of damaged rooms", range(1, 9), Unit("rooms"))
PHOTOS = Variable("photos", "number of photos sent", range(21), Unit("photos"), rising=False)
BACKLOG = Variable("backlog", "number of claims waiting", range(20, 201), Unit("claims"))

PERIL = Factor("peril", ("Storm", "Fire", "Theft"), "{} claims", finest=7, words="cause of loss")

STORM_DAMAGE = Amount("damage", "storm damage", DOLLARS, typical=("4000", "12000"))
SETTLING_TIME = Amount(
    "days",
    "time to settle",
    DAYS,
    typical=("15", "45"),
    hindsight="the number of calls made before closing",
)
CONTRACTOR = Event(
    "contractor",
    outcome="needing a contractor",
    happens="needs a contractor",
    happen="need a contractor",
    yes="needed",
    no="not needed",
    action=Action("visited early", "an early site visit", cost=240),
    typical=("0.30", "0.55"),
    auc=("0.70", "0.84"),
)
# Among the claims that are investigated, where fraud is far commoner than among all.
PROVEN_FRAUD = Event(
    "fraud",
    outcome="fraud",
    happens="proves fraudulent",
    happen="prove fraudulent",
    yes="fraud",
    no="honest",
    action=Action("investigated in full", "a full investigation", cost=800),
    typical=("0.15", "0.35"),
    auc=("0.66", "0.80"),
    slopes={DELAY: ("0.0300", "0.0700")},
)

# Customers who have claimed

CUSTOMERS = Records(INSURER, "customer", "customers", "the head of customer service")

UPDATES = Variable(
    "updates",
    "number of progress updates sent",
    range(1, 7),
    Unit("updates", also=("progress updates",)),
    rising=False,
    step="progress update",
)
WAIT = Variable("weeks", "weeks taken to settle", range(1, 9), WEEKS, step="week taken to settle")

RATING = Grade(
    "rating", ("Poor Fair Good", "Poor Fair Good Excellent", "Awful Poor Fair Good Excellent")
)

# Districts

DISTRICTS = Records(INSURER, "district", "districts", "the chief underwriter")

STORMS = Variable("storms", "storms a year", around(12, 4))
RAIN = Variable("rain", "inches of rain a year", around(40, 10))
FLOODS = Variable("floods", "flood warnings a year", around(8, 2))
THEFTS = Variable("thefts", "thefts per 1,000 homes", around(22, 6))
VACANT = Variable("vacant", "empty homes per 1,000", around(60, 16))
DISTRICT_SCORES = (score("flood"), score("theft"))

HOUSE_PRICE = Amount("price", "average house price", DOLLARS, typical=("200000", "600000"))
