"""A decision tree that predicts an amount or an event."""

import re
from collections.abc import Mapping
from decimal import Decimal
from random import Random
from typing import Literal

from examdrill.author import Exact
from examdrill.author import fmt, pick, require
from examdrill_bank.common.businesses import general, health, home, motor, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount, Event
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.statistics.trees import Test, Tree

SettingName = Literal["general", "motor", "health", "home", "injury"]

EVENTS: dict[SettingName, Setting[Event]] = {
    "general": Setting(general.CASES, general.EVENT, factors=(general.SIDE,) * 4),
    "motor": Setting(
        motor.CLAIMS,
        motor.OVERRUN,
        (motor.SPEED, motor.CAR_AGE.over(range(1, 13)), motor.PANELS),
        (motor.TOWED, motor.ELECTRIC, motor.TIME_OF_DAY),
    ),
    "health": Setting(
        health.MEMBERS,
        health.ADMISSION,
        (Variable("age", "age", range(25, 80, 5)), health.BMI, health.EXERCISE),
        (health.SMOKER, health.DIABETIC, health.RETIRED),
    ),
    "home": Setting(
        home.CLAIMS,
        home.CONTRACTOR,
        (home.ROOF_AGE, home.WIND, home.COAST),
        (home.COASTAL, home.WALLS, home.ROOF_SHAPE),
    ),
    "injury": Setting(
        workers.CLAIMS,
        workers.STILL_OPEN,
        (workers.AGE, workers.DELAY, workers.TENURE),
        (workers.LAWYER, workers.SURGERY, workers.JOB),
    ),
}
AMOUNTS: dict[SettingName, Setting[Amount]] = {
    "general": EVENTS["general"].predicting(general.TARGET),
    "motor": EVENTS["motor"].predicting(motor.REPAIR_COST.in_units_of(1000)),
    "health": EVENTS["health"].predicting(health.ANNUAL_COST.in_units_of(1000)),
    "home": EVENTS["home"].predicting(home.STORM_DAMAGE.in_units_of(1000)),
    "injury": EVENTS["injury"].predicting(workers.MEDICAL_COST.in_units_of(1000)),
}

_IN_WORDS = {"<": "below", "<=": "at most", ">": "above", ">=": "at least"}
_NUMBER = r"-?[0-9]{1,6}(?:\.[0-9]{1,4})?"
_TEST = re.compile(rf"([A-Za-z][\w.]{{0,11}}) ?([<>]=?) ?({_NUMBER})")
_COUNTS = re.compile(r"([0-9]{1,6}) ?/ ?([1-9][0-9]{0,5})")
_LAST_NODE = 15


def read_tree(nodes: Mapping[str, str], field: str) -> Tree:
    """Raises GivenError, which names `field`, unless the nodes make a whole tree."""
    tree = Tree({}, {}, {})
    numbers = {str(number): number for number in range(1, _LAST_NODE + 1)}
    for name, text in nodes.items():
        require(name in numbers, field, f"has the node '{name}'; use 1 to {_LAST_NODE}")
        if test := _TEST.fullmatch(text):
            tree.tests[numbers[name]] = Test(test[1], test[2], Decimal(test[3]))
        elif (counts := _COUNTS.fullmatch(text)) and int(counts[1]) <= int(counts[2]):
            tree.counts[numbers[name]] = int(counts[1]), int(counts[2])
        else:
            forms = "a test such as 'age < 45', an amount such as 4.2, or counts such as 12/40"
            require(re.fullmatch(_NUMBER, text), field, f"has '{text}'; a node is {forms}")
            tree.amounts[numbers[name]] = Decimal(text)
    children = {2 * node + side for node in tree.tests for side in (0, 1)}
    require(
        1 in tree.tests and {1, *children} == {numbers[name] for name in nodes},
        field,
        "needs a test at node 1, nodes 2k and 2k + 1 under each test k, and no other nodes",
    )
    require(not (tree.amounts and tree.counts), field, "mixes amounts and counts in its leaves")
    return tree


def draw_tree(
    rng: Random, variables: tuple[Variable, ...], shape: tuple[int, ...], *, classifies: bool
) -> dict[str, str]:
    """As in rpart, the lower risk is on the left."""
    count = len(shape) + 1
    if classifies:
        twentieths = sorted([*rng.sample(range(1, 10), 3), *rng.sample(range(11, 18), count - 3)])
        scores = [rng.randint(2, 9) for _ in twentieths]
        leaves = [f"{k * score}/{20 * score}" for k, score in zip(twentieths, scores, strict=True)]
    else:
        leaves = list(map(fmt.num, sorted(rng.sample(pick.grid("1.5", "14.0", "0.1"), count))))
    nodes = {}

    def grow(node: int, unused: list[Variable]) -> None:
        if node not in shape:
            nodes[str(node)] = leaves.pop(0)
            return
        variable, *rest = rng.sample(unused, len(unused))
        threshold = Decimal(rng.choice(variable.values[2:-2]))
        nodes[str(node)] = str(Test(variable.name, "<" if variable.rising else ">=", threshold))
        grow(2 * node, rest)
        grow(2 * node + 1, rest)

    grow(1, list(variables))
    return nodes


def draw_case(rng: Random, variables: tuple[Variable, ...]) -> dict[str, Decimal]:
    return {variable.name: Decimal(rng.choice(variable.values)) for variable in variables}


def draw_around(rng: Random, centre: int, count: int) -> list[int]:
    """A leaf's values: whole numbers, not all equal, whose mean is `centre`."""
    gaps = pick.draw_until(
        lambda: rng.choices(range(-3, 4), k=count), lambda gaps: any(gaps) and not sum(gaps)
    )
    return [centre + gap for gap in gaps]


def node_names(setting: Setting[object]) -> list[tuple[str, ...]]:
    """The two nodes of a split on each factor, the riskier first."""
    return [factor.levels[::-1] for factor in setting.factors]


def condition(setting: Setting[object], name: str, rule: str, threshold: Exact) -> str:
    """A test as one would say it to a manager."""
    variable = setting.variable(name)
    unit = variable.stated_unit.removesuffix("s") if threshold == 1 else variable.stated_unit
    return f"the {variable.words} is {_IN_WORDS[rule]} {fmt.trimmed(threshold)} {unit}".rstrip()
