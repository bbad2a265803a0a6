"""Stories for a GLM with one numeric predictor and one factor."""

from typing import Literal

from examdrill_bank.common.businesses import general, health, home, hospital, lender, life, motor
from examdrill_bank.common.businesses import pet, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event, Quantity

MeanName = Literal["general", "motor", "visits", "injuries", "repairs", "pets", "dental"]
EventName = Literal["general", "lapse", "fraud", "readmission", "arrears"]

MEANS: dict[MeanName, Setting[Quantity]] = {
    "general": Setting(
        general.CASES,
        general.AMOUNT,
        (general.X,),
        (general.GROUP,),
        "{owner} models a positive amount.",
    ),
    "motor": Setting(
        motor.POLICIES,
        motor.CLAIM_COUNT,
        (motor.CAR_AGE,),
        (motor.REGION,),
        "{owner} models the claim frequency of its policies.",
    ),
    "visits": Setting(
        health.MEMBERS,
        health.VISITS,
        (health.AGE,),
        (health.PLAN,),
        "A health plan models how often its members see a doctor in a year.",
    ),
    "injuries": Setting(
        workers.FIRMS,
        workers.INJURIES,
        (workers.OVERTIME,),
        (workers.SECTOR,),
        "An insurer models the yearly number of injuries at the firms that it covers.",
    ),
    "repairs": Setting(
        motor.CLAIMS,
        motor.WINDSCREEN_COST,
        (motor.CAR_AGE,),
        (motor.BODY,),
        "{owner} models the cost of windscreen claims.",
    ),
    "pets": Setting(
        pet.DOGS,
        pet.VET_BILL,
        (pet.AGE,),
        (pet.BREED,),
        "{owner} models the size of vets' bills for dogs.",
    ),
    "dental": Setting(
        health.DENTAL_MEMBERS,
        health.DENTAL_COST,
        (health.AGE,),
        (health.PLAN,),
        "{owner} models its members' yearly costs.",
    ),
}

# These are of high-risk groups, in which odds and probabilities differ clearly.
EVENTS: dict[EventName, Setting[Event]] = {
    "general": Setting(
        general.CASES,
        general.EVENT,
        (general.X,),
        (general.GROUP,),
        "{owner} models whether an event happens.",
    ),
    "lapse": Setting(
        life.POLICIES,
        life.LAPSE.with_typical("0.18", "0.40"),
        (life.TENURE,),
        (life.CHANNEL,),
        "{owner} models whether a policy lapses after a steep rise in its premium.",
    ),
    "fraud": Setting(
        home.CLAIMS,
        home.PROVEN_FRAUD,
        (home.DELAY,),
        (home.PERIL,),
        "{owner} models whether a claim that it investigates proves fraudulent.",
    ),
    "readmission": Setting(
        hospital.PATIENTS,
        hospital.READMISSION.with_typical("0.15", "0.35"),
        (hospital.STAY,),
        (hospital.WARD,),
        "{owner} models whether a chronically ill patient is readmitted within 30 days.",
    ),
    "arrears": Setting(
        lender.LOANS,
        lender.ARREARS.with_typical("0.15", "0.35"),
        (lender.TERM,),
        (lender.PURPOSE,),
        "{owner} models whether a loan to a borrower with poor credit falls into arrears.",
    ),
}
