"""A motor insurer."""

from examdrill.author import Unit
from examdrill_bank.common.businesses.records import Business, Records
from examdrill_bank.common.businesses.targets import Action, Amount, Count, Event, Grade
from examdrill_bank.common.businesses.variables import DOLLARS, YEARS
from examdrill_bank.common.businesses.variables import Factor, Variable, around, score

INSURER = Business("motor insurer")

# Policies

POLICIES = Records(INSURER, "policy", "policies", "the head of pricing")
FLEETS = Records(INSURER, "fleet", "fleets", "the head of pricing")

DRIVER_AGE = Variable("age", "driver's age", range(18, 81), YEARS, rising=False)
CAR_AGE = Variable("car_age", "car's age", range(1, 17), YEARS, rising=False)
CAR_VALUE = Variable("car_value", "car's value", range(4, 61), Unit("dollars", scale=1000))
MILEAGE = Variable("mileage", "yearly distance driven", range(3, 26), Unit("miles", scale=1000))
POWER = Variable("power", "engine's power", range(60, 260, 10), Unit("kW"))
WEIGHT = Variable("weight", "car's weight", range(900, 2600, 100), Unit("kg"))

REGION = Factor("region", ("Rural", "Suburban", "Urban"), "policies in the {} region", finest=8)
BODY = Factor(
    "body", ("Sedan", "Van", "Coupe"), "claims on a {}", finest=7, words="type of vehicle"
)
USE = Factor(
    "use", ("Leisure", "Commuting", "Business", "Delivery"), "cars in {} use", words="vehicle's use"
)
ELECTRIC = Factor("electric", ("Not electric", "Electric"))

CLAIM_COUNT = Count(
    "claims",
    "number of claims",
    Unit("claims per policy"),
    typical=("0.12", "0.30"),
    slopes={CAR_AGE: ("-0.0600", "-0.0250")},
    places=3,
    exposure="car-year",
    rate_name="frequency",
)
FLEET_CLAIM_COUNT = Count(
    "claims",
    "number of claims",
    Unit("claims per fleet per year"),
    typical=("2.0", "6.0"),
    places=2,
    exposure="fleet-year",
    rate_name="frequency",
)

# Claims

CLAIMS = Records(INSURER, "claim", "claims", "the claims manager")
REPAIRS = Records(INSURER, "repair", "repairs", "the claims manager")
INVOICES = Records(INSURER, "invoice", "invoices", "the head of fraud")

SPEED = Variable("speed", "speed at impact", range(10, 65, 5), Unit("mph"))
METRIC_SPEED = Variable(
    "speed", "impact speed", range(2, 9), Unit("km/h", scale=10), step="10 km/h of speed"
)
PANELS = Variable("panels", "number of damaged panels", range(1, 9), Unit("panels"))
STARS = Variable(
    "stars", "car's safety rating", range(1, 6), Unit("stars"), rising=False, step="safety star"
)

TOWED = Factor("towed", ("Not towed", "Towed"))
TIME_OF_DAY = Factor("time", ("Day", "Night"))

REPAIR_COST = Amount(
    "cost",
    "repair cost",
    DOLLARS,
    typical=("2500", "6000"),
    hindsight="the labour hours on the final bill",
)
WINDSCREEN_COST = Amount(
    "cost",
    "cost",
    Unit("dollars per claim"),
    typical=("350", "700"),
    slopes={CAR_AGE: ("-0.0550", "-0.0250")},
)
OVERRUN = Event(
    "overrun",
    outcome="an overrun",
    happens="overruns its first estimate",
    happen="overrun their first estimate",
    yes="overran",
    no="within",
    action=Action("inspected by an engineer", "an engineer's inspection", cost=200),
    typical=("0.20", "0.40"),
    auc=("0.65", "0.78"),
)
FRAUD = Event(
    "fraud",
    outcome="fraud",
    happens="proves fraudulent",
    happen="prove fraudulent",
    yes="fraud",
    no="honest",
    action=Action("held for review", "a review", cost=80),
    typical=("0.01", "0.06"),
    auc=("0.75", "0.92"),
)
INJURY_SEVERITY = Grade(
    "severity",
    (
        "Minor Moderate Severe",
        "Minor Moderate Serious Severe",
        "Minor Moderate Serious Severe Critical",
    ),
)

# Drivers, as a device in the car records them

DRIVERS = Records(INSURER, "driver", "drivers", "the head of pricing")

MILES = Variable("miles", "weekly miles", around(220, 60))
TRIPS = Variable("trips", "weekly trips", around(18, 4))
DRIVING_HOURS = Variable("hours", "weekly hours at the wheel", around(9, 2))
HARD_STOPS = Variable("braking", "hard stops a month", around(14, 4))
SPEEDING = Variable("speeding", "speeding alerts a month", around(20, 6))
DRIVER_SCORES = (score("speed"), score("braking"))

PREMIUM = Amount("premium", "annual premium", DOLLARS, typical=("900", "2200"))
