"""Stories about one count or one positive amount, for the questions on choosing and checking."""

from typing import Literal

from examdrill_bank.common.businesses import general, health, home, motor, pet, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount, Count

CountName = Literal["general", "visits", "injuries", "fleets"]
AmountName = Literal["general", "repairs", "storms", "medical", "pets"]

COUNTS: dict[CountName, Setting[Count]] = {
    "general": Setting(
        general.CASES, general.EVENTS, (general.X,), opening="{owner} models a number of events."
    ),
    "visits": Setting(
        health.MEMBERS,
        health.VISITS,
        (health.AGE,),
        opening="{owner} models a member's yearly number of visits to a doctor.",
    ),
    "injuries": Setting(
        workers.FIRMS,
        workers.INJURIES,
        (workers.OVERTIME,),
        opening="{owner} models the yearly number of injuries that a firm reports.",
    ),
    "fleets": Setting(
        motor.FLEETS,
        motor.FLEET_CLAIM_COUNT,
        (motor.MILEAGE,),
        opening="{owner} models a fleet's yearly number of claims.",
    ),
}

AMOUNTS: dict[AmountName, Setting[Amount]] = {
    "general": Setting(general.CASES, general.TARGET, opening="{owner} models an amount."),
    "repairs": Setting(
        motor.REPAIRS, motor.REPAIR_COST, opening="{owner} models the cost of a repair, in dollars."
    ),
    "storms": Setting(
        home.CLAIMS,
        home.STORM_DAMAGE,
        opening="{owner} models the cost of a storm claim, in dollars.",
    ),
    "medical": Setting(
        workers.CLAIMS,
        workers.MEDICAL_COST,
        opening="{owner} models the medical cost of a claim, in dollars.",
    ),
    "pets": Setting(
        pet.DOGS._replace(case="bill", cases="bills"),
        pet.VET_BILL,
        opening="{owner} models the size of a dog's vet bill, in dollars.",
    ),
}
