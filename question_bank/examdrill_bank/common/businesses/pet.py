"""A pet insurer."""

from examdrill.author import Unit
from examdrill_bank.common.businesses.records import Business, Records
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.businesses.variables import YEARS, Factor, Variable

DOGS = Records(Business("pet insurer"), "dog", "dogs", "the head of pricing")

AGE = Variable("age", "dog's age", range(1, 14), YEARS)

BREED = Factor("breed", ("Beagle", "Poodle", "Mastiff"), "{}s")

VET_BILL = Amount(
    "bill",
    "bill",
    Unit("dollars per bill"),
    typical=("300", "650"),
    slopes={AGE: ("0.0350", "0.0750")},
)
