"""A data set with a plan's features in it. Every value is a whole number, a level or missing."""

from random import Random

import numpy as np

from examdrill_bank.cases.fitting import Array, Frame
from examdrill_bank.cases.fitting.chance import Chance
from examdrill_bank.cases.plan import Plan
from examdrill_bank.cases.stories import SCORING_STEP, Numeric

_GAP_SHARES = {"flag": (0.09, 0.18), "fill": (0.09, 0.2), "rows": (0.003, 0.005)}
_THIN_SHARE = 0.027
_GAMMA_SHAPE = 4
# Where each number of clusters lies, by the two causes behind the four measures.
_CENTRES = {
    2: [(-1.0, -0.9), (1.0, 0.9)],
    3: [(-1.0, -1.0), (1.4, -0.2), (-0.2, 1.4)],
    4: [(-1.1, -1.1), (1.0, -0.9), (-0.9, 1.0), (1.1, 1.1)],
}
# A yes or a no says less than a count or an amount, so its effects must be larger to show.
_ON_LOG_ODDS = 1.9


def simulate(rng: Random, plan: Plan) -> dict[str, Array]:
    # With one row more than a multiple of four, a quartile is a value in the data.
    size, s = rng.randrange(3601, 4402, 4), plan.story
    draws = _Draws(rng, plan, size)
    draws.numerics()
    draws.factors()
    draws.measures()
    exposure = np.ones(size)
    if s.exposure:
        low, high = s.exposure.span
        exposure = np.rint(low * (high / low) ** draws.chance.uniform(size) ** 1.3)
    y = draws.target(exposure)
    data = {plan.target.name: y, **({s.exposure.name: exposure} if s.exposure else {})}
    data |= draws.columns | draws.offered(y / exposure)
    data["set"] = np.where(draws.chance.uniform(size) < 0.7, "train", "test")
    draws.spoil(data)
    return data


def as_csv(data: Frame) -> str:
    columns = [
        column.tolist()
        if column.dtype.kind == "U"
        else [f"{value:.0f}".replace("nan", "NA") for value in column.tolist()]
        for column in data.values()
    ]
    return "".join(",".join(row) + "\n" for row in [list(data), *zip(*columns, strict=True)])


class _Draws:
    """The predictors, and `risk`, which is what they add on the scale of a log link."""

    def __init__(self, rng: Random, plan: Plan, size: int) -> None:
        self.rng, self.plan, self.story, self.size = rng, plan, plan.story, size
        self.chance = Chance(rng)
        self.columns: dict[str, Array] = {}
        self.risk = np.zeros(size)

    def numerics(self) -> None:
        plan, s, chance, size = self.plan, self.story, self.chance, self.size
        steady, skewed, gappy = (chance.bell(size) for _ in range(3))
        r = self.rng.uniform(*((0.88, 0.95) if plan.has_twins else (0.3, 0.5)))
        self._place(s.steady, steady)
        self._place(s.twin, r * steady + (1 - r * r) ** 0.5 * chance.bell(size))
        self.columns[s.skewed.name] = self._shaped(skewed)
        self._place(s.gappy, gappy)
        idle = plan.idle == "skewed"
        for column, z, slope in (
            (s.steady, steady, 0.09),
            (s.gappy, gappy, 0.19),
            (s.skewed, skewed, 0 if idle else 0.11),
        ):
            self.risk += slope * z * (1 if column.rising else -1)
        if plan.is_curved:
            self.risk += 0.36 * np.minimum(steady**2, 2.8)
        gaps = chance.order(size)[: 4 * round(size * self.rng.uniform(*_GAP_SHARES[plan.gaps]) / 4)]
        self.columns[s.gappy.name][gaps] = np.nan
        if plan.gaps == "flag":
            self.risk[gaps] += self.rng.choice([0.36, 0.42, -0.42])

    def factors(self) -> None:
        plan, s, rng = self.plan, self.story, self.rng
        # Its effects are sometimes slight, so that it is not always the strongest predictor.
        way = (1 if plan.is_relative_above else -1) * (0.5 if plan.has_slight_levels else 1)
        effects = {"twin": 0, "relative": 0.5 * way, "lookalike": 0, "stranger": -0.3 * way}
        shares = np.cumsum([rng.uniform(0.6, 1.4) for _ in effects])
        edges = _THIN_SHARE + (1 - _THIN_SHARE) * np.array([0, *shares[:-1]]) / shares[-1]
        group = np.searchsorted(edges, self.chance.uniform(self.size))
        self.columns[s.grouping.name] = np.array([plan.thin, *plan.levels.values()])[group]
        self.risk += np.array([0, *(effects[role] for role in plan.levels)])[group]
        first, second = (self.chance.uniform(self.size) < rng.uniform(0.3, 0.5) for _ in range(2))
        for switch, is_yes in zip(s.switches, (first, second), strict=True):
            self.columns[switch.name] = np.where(is_yes, "Yes", "No")
        alone = {1: 0.15, 0: 0.27, -1: 0.5}[plan.interaction]
        self.risk += alone * first + alone * second + 0.42 * plan.interaction * (first & second)

    def measures(self) -> None:
        """Each pair shares a cause."""
        chance, size, clusters = self.chance, self.size, self.plan.clusters
        first, second = self._clustered_causes() if clusters else self._linked_causes()
        for column, cause in zip(self.story.measures, (first, first, second, second), strict=True):
            r = self.rng.uniform(0.92 if clusters else 0.8, 0.96)
            mixed = cause + self.rng.uniform(-0.12, 0.12) * (first + second - cause)
            self._place(column, r * mixed + (1 - r * r) ** 0.5 * chance.bell(size))
        if self.plan.idle != "measures":
            self.risk += (0.1 if clusters else 0.07) * (first + second)

    def target(self, exposure: Array) -> Array:
        plan = self.plan
        raised = np.exp(self.risk * (_ON_LOG_ODDS if plan.is_event else 1))
        means = raised * plan.mean / raised.mean() * exposure
        if plan.is_event:
            for _ in range(6):
                means *= plan.mean / (means / (1 + means)).mean()
        y, group = self._outcomes(means), self.columns[self.story.grouping.name]

        # So few rows seldom look like the levels whose risk they share, so they get 16 tries.
        like = [group == plan.levels[role] for role in ("twin", "lookalike")]
        aim, thin = (
            sum(y[rows].sum() / exposure[rows].sum() for rows in like) / 2,
            group == plan.thin,
        )
        tries = self._outcomes(np.tile(means[thin], 16)).reshape(16, -1)
        y[thin] = tries[np.abs(tries.sum(1) / exposure[thin].sum() - aim).argmin()]
        return y

    def offered(self, rate: Array) -> dict[str, Array]:
        """Small counts. One that is known in time follows the risk, and a leak the outcome."""
        columns = {}
        for name in self.plan.offered:
            column = self.story.study.columns[name]
            is_late = column.step > SCORING_STEP
            cause = np.sqrt(rate) if is_late else self.risk
            strength = (column.auc - 50) / ((85 if self.plan.is_event else 42) if is_late else 24)
            z = np.clip((cause - cause.mean()) / cause.std(), -2, 2)
            columns[name] = self.chance.poisson((1.5 if is_late else 0.7) * np.exp(strength * z))
        return columns

    def spoil(self, data: dict[str, Array]) -> None:
        rows = self.chance.order(self.size)
        for name, fault in self.plan.faults.items():
            count = 4 * self.rng.randint(*((1, 2) if fault == "impossible" else (3, 7)))
            chosen, rows = rows[:count], rows[count:]
            if fault == "impossible":
                data[name][chosen] = -(2 * (data[name][chosen] // 2) + 2)
            else:
                data[name][chosen] = 999 if fault == "code" else self.rng.choice("YN")

    def _linked_causes(self) -> tuple[Array, Array]:
        """They are nearly one, or nearly unrelated."""
        link = self.rng.uniform(*((0.92, 0.99) if self.plan.has_one_theme else (0.15, 0.3)))
        first = self.chance.bell(self.size)
        return first, link * first + (1 - link**2) ** 0.5 * self.chance.bell(self.size)

    def _clustered_causes(self) -> tuple[Array, Array]:
        centres = np.array(_CENTRES[self.plan.clusters])
        own = centres[(self.chance.uniform(self.size) * len(centres)).astype(int)]
        first, second = (place + 0.25 * self.chance.bell(self.size) for place in own.T)
        return first, second

    def _outcomes(self, means: Array) -> Array:
        """For an event, the means are odds."""
        if self.plan.is_event:
            return np.asarray(1.0 * (self.chance.uniform(len(means)) < means / (1 + means)))
        if self.plan.is_amount:
            return np.asarray(np.rint(self.chance.gamma(means, _GAMMA_SHAPE)) + 50)
        return self.chance.poisson(means)

    def _place(self, column: Numeric, z: Array) -> None:
        low, high = column.span
        values = np.rint((low + high) / 2 + z * (high - low) / 5.4)
        # Adding 0 turns a negative zero into a plain one.
        self.columns[column.name] = np.clip(values, low, high) + 0.0

    def _shaped(self, z: Array) -> Array:
        """Within the column's span, whose ends are those of its histogram."""
        top = self.story.skewed.span[1]
        if self.plan.shape == "symmetric":
            return np.asarray(np.rint(top * (0.5 + z / 6.2)))
        values = np.rint(top * np.exp(self.rng.uniform(0.55, 0.68) * (z - 2.95)))
        if self.plan.shape == "zeros":
            values[z < -1] = 0
        return np.asarray(np.minimum(values, top))
