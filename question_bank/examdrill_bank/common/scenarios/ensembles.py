"""An amount that a tree, a forest or a boosted model predicts from several numeric variables."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from random import Random
from typing import Literal

from examdrill.author import pick
from examdrill_bank.common.businesses import general, home, hospital, motor
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.businesses.variables import Variable

SettingName = Literal["general", "motor", "home", "hospital"]

# Each variable has six round values. The first two are closely correlated, and no others are.
SETTINGS: dict[SettingName, Setting[Amount]] = {
    "general": Setting(general.CASES, general.TARGET),
    "motor": Setting(
        motor.CLAIMS,
        motor.REPAIR_COST.in_units_of(100),
        (
            motor.POWER.over(range(60, 300, 40)),
            motor.WEIGHT.over(range(1000, 2800, 300)),
            motor.SPEED.over(range(10, 70, 10)),
            motor.CAR_AGE.over(range(0, 18, 3)),
            motor.DRIVER_AGE.over(range(20, 80, 10)),
        ),
    ),
    "home": Setting(
        home.CLAIMS,
        home.SETTLING_TIME,
        (
            home.CLAIMED.over(range(5, 35, 5)),
            home.ESTIMATE.over(range(5, 35, 5)),
            home.DELAY.over(range(0, 36, 6)),
            home.BACKLOG.over(range(30, 210, 30)),
            home.PHOTOS.over(range(0, 24, 4)),
        ),
    ),
    "hospital": Setting(
        hospital.REHABILITATION_STAYS._replace(case="patient", cases="patients"),
        hospital.REHABILITATION_DAYS,
        (
            hospital.CONDITIONS.over(range(6)),
            hospital.MEDICINES.over(range(0, 12, 2)),
            hospital.AGE.over(range(40, 100, 10)),
            hospital.MOBILITY.over(range(0, 12, 2)),
            hospital.BMI.over(range(18, 42, 4)),
        ),
    ),
}


def predicts(setting: Setting[Amount], model: str) -> str:
    """A problem's first sentence."""
    target = setting.target
    if not setting.variables:
        return f"{setting.owner} has fitted {model}."
    return f"{setting.owner} uses {model} to predict the {target.words}{target.in_unit}."


def story_facts(setting: Setting[Amount]) -> dict[str, str]:
    """What a pool of claims may mention."""
    return {"case": setting.case, "cases": setting.cases, "target": setting.target.words}


def draw_mean(rng: Random, setting: Setting[Amount]) -> int:
    """The target's mean, in the units in which it is shown."""
    low, high = (int(end) // setting.target.unit.scale for end in setting.target.typical)
    return rng.randint((2 * low + high) // 3, high)


def draw_rmse(rng: Random, mean: int) -> Decimal:
    """What a well tuned model reaches on new data."""
    return Decimal(rng.randint(30 * mean, 42 * mean)).scaleb(-2)


def draw_shape(rng: Random, splits: int, depth: int) -> list[int]:
    """The nodes that are split, each after its parent. No leaf is deeper than `depth`."""
    shape: list[int] = []
    leaves = [1]
    for _ in range(splits):
        shape.append(node := leaves.pop(rng.randrange(len(leaves))))
        leaves += [child for child in (2 * node, 2 * node + 1) if child < 2**depth]
    return shape


def draw_alternating_tree(
    rng: Random, mean: int, pair: Sequence[Variable], shape: Collection[int]
) -> dict[str, str]:
    """Two variables take turns, at thresholds that all differ. So do the leaves' whole amounts."""

    def make() -> dict[str, str] | None:
        nodes: dict[str, str] = {}
        used: set[tuple[str, int]] = set()

        def grow(node: int, amount: float, room: Sequence[Sequence[int]]) -> bool:
            if node not in shape:
                nodes[str(node)] = str(round(amount))
                return True
            variable, (values, others) = pair[(node.bit_length() - 1) % 2], room
            if not (free := [value for value in values if (variable.name, value) not in used]):
                return False
            used.add((variable.name, cut := rng.choice(free)))
            nodes[str(node)] = f"{variable.name} < {cut}"
            gap = amount * rng.uniform(0.08, 0.25) * (1 if variable.rising else -1)
            below, above = [v for v in values if v < cut], [v for v in values if v > cut]
            return grow(2 * node, amount - gap, (others, below)) and grow(
                2 * node + 1, amount + gap, (others, above)
            )

        return nodes if grow(1, mean, [variable.values[1:-1] for variable in pair]) else None

    return pick.draw_until(make, lambda nodes: nodes and len({*nodes.values()}) == len(nodes)) or {}
