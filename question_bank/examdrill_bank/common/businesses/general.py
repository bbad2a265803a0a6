"""No business in particular: the story for values that a user gives."""

from examdrill_bank.common.businesses.records import Business, Records
from examdrill_bank.common.businesses.targets import UNNAMED_UNITS
from examdrill_bank.common.businesses.targets import Action, Amount, Count, Event, Grade
from examdrill_bank.common.businesses.variables import DOLLARS, Factor, Variable, score

CASES = Records(Business("analyst"), "case", "cases", "a manager")

X = Variable("x", "numeric predictor", range(11))
GROUP = Factor("group", ())
SIDE = Factor("side", ("Right", "Left"))
SCORES = (score("first"), score("second"))

EVENT = Event(
    "y",
    outcome="the event",
    happens="has the event",
    happen="have the event",
    yes="yes",
    no="no",
    action=Action("predicted positive", "a closer look", cost=100),
    typical=("0.2", "0.8"),
    auc=("0.60", "0.90"),
)
AMOUNT = Amount("y", "amount", typical=("1", "9"), places=3)
TARGET = Amount("y", "target", typical=("1", "9"))
MEASUREMENT = Amount("y", "target", UNNAMED_UNITS, typical=("1", "9"))
ANNUAL_COST = Amount("cost", "annual cost", DOLLARS, typical=("1000", "9000"))
EVENTS = Count("events", "number of events", typical=("1", "9"), exposure="unit", rate_name="rate")
LEVEL = Grade("level", words="outcome")
