"""A decision tree that predicts an amount or an event."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from math import ceil, floor
from random import Random
from typing import Literal

from examdrill.author import Exact
from examdrill.author import exact, fmt, pick, require
from examdrill_bank.common.businesses import general, health, home, motor, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount, Event
from examdrill_bank.common.businesses.variables import Variable
from examdrill_bank.common.statistics.nodes import Node, errors, pooled
from examdrill_bank.common.statistics.trees import Test, Tree

SettingName = Literal["general", "motor", "health", "home", "injury"]

EVENTS: dict[SettingName, Setting[Event]] = {
    "general": Setting(general.CASES, general.EVENT, factors=(general.SIDE,) * 6),
    "motor": Setting(
        motor.CLAIMS,
        motor.OVERRUN,
        (motor.SPEED, motor.CAR_AGE.over(range(1, 13)), motor.PANELS),
        (motor.TOWED, motor.ELECTRIC, motor.TIME_OF_DAY),
    ),
    "health": Setting(
        health.MEMBERS,
        health.ADMISSION,
        (health.AGE.over(range(25, 80, 5)), health.BMI, health.EXERCISE),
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
_NUMBER = r"-?(?:[0-9]{1,12}(?:\.[0-9]{1,12})?|\.[0-9]{1,12})(?:[eE][-+]?0?[0-9])?"
_TEST = re.compile(rf"([^\W\d_][\w.]{{0,29}}) ?([<>]=?) ?({_NUMBER})")
_COUNTS = re.compile(r"([0-9]{1,9}) ?/ ?([1-9][0-9]{0,8})")
_NODE = re.compile(r"[1-9][0-9]{0,9}")
# rpart grows no deeper than 30.
_LAST_NODE = 2**31 - 1
# The percentage of the root's loss that a drawn split gains: twice rpart's default `cp`.
_LEAST_GAIN = 2


def read_tree(nodes: Mapping[str, str], field: str) -> Tree:
    """Raises GivenError, which names `field`, unless the nodes make a whole tree."""
    tree = Tree({}, {}, {})
    for name, text in nodes.items():
        node = int(name) if _NODE.fullmatch(name) else 0
        require(0 < node <= _LAST_NODE, field, f"has the node '{name}'; use 1 to {_LAST_NODE:,}")
        if test := _TEST.fullmatch(text):
            tree.tests[node] = Test(test[1], test[2], Decimal(test[3]))
        elif (counts := _COUNTS.fullmatch(text)) and int(counts[1]) <= int(counts[2]):
            tree.counts[node] = int(counts[1]), int(counts[2])
        else:
            forms = "a test such as 'age < 45', an amount such as 4.2, or counts such as 12/40"
            require(re.fullmatch(_NUMBER, text), field, f"has '{text}'; a node is {forms}")
            tree.amounts[node] = Decimal(text)
    children = {2 * node + side for node in tree.tests for side in (0, 1)}
    require(
        1 in tree.tests and {1, *children} == set(map(int, nodes)),
        field,
        "needs a test at node 1, nodes 2k and 2k + 1 under each test k, and no other nodes",
    )
    require(not (tree.amounts and tree.counts), field, "mixes amounts and counts in its leaves")
    return tree


def draw_tree(
    rng: Random, setting: Setting[Event] | Setting[Amount], shape: Collection[int]
) -> dict[str, str]:
    """`shape` has the nodes that hold tests. As in rpart, the lower risk is on the left."""
    if isinstance(setting.target, Event):
        leaves = [f"{yes}/{size}" for yes, size in _draw_counts(rng, setting.target, shape)]
    else:
        amounts = rng.sample(pick.grid("1.5", "14.0", "0.1"), len(shape) + 1)
        leaves = list(map(fmt.num, sorted(amounts)))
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

    grow(1, list(setting.variables))
    return nodes


def _draw_counts(rng: Random, event: Event, shape: Collection[int]) -> list[Node]:
    """The leaves, from the left, of a tree that rpart would keep whole, at a believable base rate.

    Left leaves predict No and right leaves Yes, since rpart prunes a split that lowers no loss.
    """
    low, high = (round(100 * Decimal(end)) for end in event.typical)
    leaves = _leaves_under(1, shape)
    noes = sum(leaf % 2 == 0 for leaf in leaves)
    # Rates are in fiftieths and sizes in fifties, so that every probability has two places.
    no_rates, yes_rates = range(low // 3, min(22, high * 2 // 3)), range(28, 37)
    no_sizes, yes_sizes = range(2, 3 + 120 // low), range(1, 4 + low // 10)

    def make() -> dict[int, Node]:
        rates = sorted(rng.sample(no_rates, noes)), rng.sample(yes_rates, len(leaves) - noes)
        sizes = [rng.choice((no_sizes, yes_sizes)[leaf % 2]) for leaf in leaves]
        counts = {n: (rates[n % 2].pop(0) * k, 50 * k) for n, k in zip(leaves, sizes, strict=True)}
        for node in sorted(shape, reverse=True):
            counts[node] = pooled([counts[2 * node], counts[2 * node + 1]])
        return counts

    def is_kept(node: int, counts: dict[int, Node]) -> bool:
        """Whether the right is at least half as risky again, and the loss falls by enough."""
        (a, m), (b, n) = counts[2 * node], counts[2 * node + 1]
        if 2 * b * m < 3 * a * n:
            return False
        under = _leaves_under(node, shape)
        gain = errors(counts[node]) - sum(errors(counts[leaf]) for leaf in under)
        return 100 * gain > _LEAST_GAIN * errors(counts[1]) * (len(under) - 1)

    def fits(counts: dict[int, Node]) -> bool:
        yes, size = counts[1]
        return low * size <= 100 * yes <= high * size and all(is_kept(n, counts) for n in shape)

    counts = pick.draw_until(make, fits)
    return [counts[leaf] for leaf in leaves]


def _leaves_under(node: int, shape: Collection[int]) -> list[int]:
    if node not in shape:
        return [node]
    return _leaves_under(2 * node, shape) + _leaves_under(2 * node + 1, shape)


def draw_case(rng: Random, variables: tuple[Variable, ...]) -> dict[str, Decimal]:
    return {variable.name: Decimal(rng.choice(variable.values)) for variable in variables}


def draw_around(rng: Random, centre: int, count: int) -> list[int]:
    """A leaf's values: whole numbers, not all equal, whose mean is `centre`."""
    gaps = pick.draw_until(
        lambda: rng.choices(range(-3, 4), k=count), lambda gaps: any(gaps) and not sum(gaps)
    )
    return [centre + gap for gap in gaps]


def sample(setting: Setting[Amount], values: Collection[Exact]) -> str:
    """`6 claims`, or `6 of its costlier claims` where they are far from typical ones."""
    target = setting.target
    if target.unit.is_money and exact.mean(values) * target.unit.scale > Decimal(target.typical[1]):
        return f"{len(values)} of its costlier {setting.cases}"
    return f"{len(values)} {setting.cases}"


def condition(setting: Setting[object], name: str, rule: str, threshold: Exact) -> str:
    """A test as one would say it to a manager."""
    variable = setting.variable(name)
    is_count = variable.unit.name and not variable.stated_unit
    if is_count and threshold % 1:
        rule, threshold = ("<=", floor(threshold)) if "<" in rule else (">=", ceil(threshold))
    unit = variable.stated_unit.removesuffix("s") if threshold == 1 else variable.stated_unit
    subject = variable.subject if variable in setting.variables else f"`{name}`"
    return f"{subject} is {_IN_WORDS[rule]} {fmt.trimmed(threshold)} {unit}".rstrip()
