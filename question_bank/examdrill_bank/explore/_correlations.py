"""A correlation matrix and a cloud of points: drawing, checking and reading them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations
from random import Random
from statistics import correlation as rough_correlation
from typing import Any, Literal, Self

from examdrill.author import Exact, Level, Question
from examdrill.author import exact, given, pick, require, require_names
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.statistics.descriptive import correlation, is_positive_definite
from examdrill_bank.common.pools import read_pool

Pattern = Literal["line", "curve", "flat"]
Matrix = dict[str, tuple[Decimal, ...]]

_POINTS = 90


@cache
def data_sets() -> dict[str, Any]:
    return read_pool("explore/correlations.toml", dict[str, Any])


def draw_matrix(rng: Random, story: dict[str, Any], has_twins: bool, plotted: int | None) -> Matrix:
    """The target and four predictors. `plotted` is any plotted one's entry, in hundredths."""
    *doubled, single = story["predictors"]
    first, *rest = rng.sample(doubled, len(doubled))
    picked = [first, *rng.sample([*rest, single], 3 - has_twins - (plotted is not None))]

    def make() -> dict[frozenset[str], int]:
        """In hundredths."""
        # A predictor's curve takes up most of the variance, which leaves little for the others.
        sizes = [rng.randint(8, 45 if plotted is None else 28) for _ in picked]
        if plotted is None and rng.random() < 0.7:
            sizes[rng.randrange(len(sizes))] = rng.randint(72, 86)
        with_target = {p["name"]: p["sign"] * size for p, size in zip(picked, sizes, strict=True)}
        if plotted is not None:
            with_target[story["plotted"]["name"]] = plotted
        r = {frozenset((story["target"], name)): value for name, value in with_target.items()}
        for (a, ra), (b, rb) in combinations(with_target.items(), 2):
            r[frozenset((a, b))] = round(ra * rb / 100 + rng.uniform(-22, 22))
        if has_twins:
            between = first["twin_sign"] * rng.randint(88, 97)
            for name in [story["target"], *with_target]:
                own = r.get(frozenset((first["name"], name)))
                echo = between if own is None else round(own * between / 100) + rng.randint(-3, 3)
                r[frozenset((first["twin"], name))] = echo
        return r

    names = [p["name"] for p in picked] + [first["twin"]] * has_twins
    names += [story["plotted"]["name"]] * (plotted is not None)
    names = [story["target"], *rng.sample(names, len(names))]

    def rows(r: dict[frozenset[str], int]) -> list[list[int]]:
        return [[r.get(frozenset((a, b)), 100) for b in names] for a in names]

    def is_clear(r: dict[frozenset[str], int]) -> bool:
        top = sorted(abs(value) for pair, value in r.items() if story["target"] in pair)
        between = sorted(abs(value) for pair, value in r.items() if story["target"] not in pair)
        is_apart = top[-1] > top[-2] + 2 and between[-1] > between[-2] + 2
        # With less variance than it has, so that no target is explained almost perfectly.
        lessened = rows(r)
        lessened[0][0] = 90
        return is_apart and between[-1 - has_twins] <= 50 and is_positive_definite(lessened)

    drawn = rows(pick.draw_until(make, is_clear))
    return {
        n: tuple(Decimal(v).scaleb(-2) for v in row) for n, row in zip(names, drawn, strict=True)
    }


def draw_cloud(rng: Random, story: dict[str, Any], pattern: Pattern) -> list[tuple[int, int]]:
    (left, right), (low, high) = story["plotted"]["span"], story["heights"]
    bend = 1 if story["plotted"]["curve"] == "valley" else -1

    def point(place: int) -> tuple[int, int]:
        x = round(left + (right - left) * (place + 1) / (_POINTS + 1))
        across = 2 * (x - left) / (right - left) - 1
        height = {
            "line": story["plotted"]["sign"] * 0.42 * across + rng.gauss(0, 0.2),
            "curve": bend * (0.95 * across**2 - 0.42) + rng.gauss(0, 0.17),
            "flat": rng.gauss(0, 0.32),
        }[pattern]
        return x, round(low + (high - low) * (1 + max(-0.95, min(0.95, height))) / 2)

    def is_clear(points: list[tuple[int, int]]) -> bool:
        """In floats, for speed: the key is worked out exactly, with room to spare."""
        xs, ys = zip(*points, strict=True)
        straight = abs(rough_correlation(xs, ys))
        bent = abs(rough_correlation([(2 * x - left - right) ** 2 for x in xs], ys))
        return {"line": bent, "curve": straight, "flat": max(straight, bent)}[pattern] < 0.09

    return pick.draw_until(lambda: [point(place) for place in range(_POINTS)], is_clear)


def fits(points: Sequence[tuple[Exact, Exact]]) -> tuple[Fraction, Fraction]:
    """The heights' correlation with x, and with the squared distance from the middle of x."""
    xs, ys = zip(*points, strict=True)
    ends = min(xs) + max(xs)
    squares = [(2 * x - ends) ** 2 for x in xs]
    return correlation(xs, ys) or Fraction(0), correlation(squares, ys) or Fraction(0)


def pattern_of(straight: Fraction, bent: Fraction) -> Pattern | None:
    """None where people could disagree."""
    weak, strong = sorted((abs(straight), abs(bent)))
    if strong < Fraction(15, 100):
        return "flat"
    if weak > Fraction(1, 4) or strong < Fraction(1, 2):
        return None
    return "line" if abs(straight) > abs(bent) else "curve"


# Predictors overlap badly from the first of these, and clearly do not below the second.
HIGH, MODEST = Decimal("0.8"), Decimal("0.7")
Pair = tuple[str, str]


class Correlations(Question):
    """The correlations of a target and its predictors, and perhaps one scatterplot."""

    matrix: dict[str, tuple[Decimal, ...]] = given(
        "Each variable's row of correlations: the target first, and then 3 to 7 predictors."
    )
    plotted: str | None = given("A predictor whose scatterplot is asked about.", default=None)
    points: tuple[tuple[Decimal, Decimal], ...] = given(
        "The scatterplot's 10 to 200 points, each that predictor and then the target.", default=()
    )
    model: Literal["glm", "tree"] | None = given(
        "Without a plot, ask what the correlations do to this model.", default=None
    )
    doubted: str | None = given("With a model, the predictor that may be dropped.", default=None)
    setting: Literal["general", "motor", "health", "home", "brokers", "firms"] = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting: Any = rng.choice([name for name in data_sets() if name != "general"])
        story, has_twins = data_sets()[setting], rng.random() < 0.7
        if level == "medium":
            patterns: list[Pattern] = ["line", "curve", "curve", "flat", "flat"]
            cloud = draw_cloud(rng, story, rng.choice(patterns))
            xs, ys = zip(*cloud, strict=True)
            return cls(
                matrix=draw_matrix(rng, story, has_twins, round(100 * rough_correlation(xs, ys))),
                plotted=story["plotted"]["name"],
                points=tuple((Decimal(x), Decimal(y)) for x, y in cloud),
                setting=setting,
            )
        if level == "easy":
            return cls(matrix=draw_matrix(rng, story, has_twins, None), setting=setting)
        doubts_twin = has_twins and rng.random() < 0.65
        drawn = pick.draw_until(
            lambda: cls(matrix=draw_matrix(rng, story, has_twins, None)),
            lambda d: (
                doubts_twin or (d.strength(d.best) > MODEST and d.best not in (d.twins or ()))
            ),
        )
        doubted = min(drawn.pairs[0], key=drawn.strength) if doubts_twin else drawn.best
        model: Any = rng.choice(("glm", "tree"))
        return cls(matrix=drawn.matrix, model=model, doubted=doubted, setting=setting)

    @property
    def target(self) -> str:
        return next(iter(self.matrix))

    @property
    def predictors(self) -> list[str]:
        return list(self.matrix)[1:]

    def r(self, one: str, other: str) -> Decimal:
        return self.matrix[one][list(self.matrix).index(other)]

    def strength(self, name: str) -> Decimal:
        return abs(self.r(self.target, name))

    @cached_property
    def pairs(self) -> list[Pair]:
        """Of predictors, from the most strongly correlated."""
        return sorted(combinations(self.predictors, 2), key=lambda pair: -abs(self.r(*pair)))

    @property
    def twins(self) -> Pair | None:
        return self.pairs[0] if abs(self.r(*self.pairs[0])) >= HIGH else None

    @property
    def best(self) -> str:
        return max(self.predictors, key=self.strength)

    @cached_property
    def cloud_fits(self) -> tuple[Fraction, Fraction]:
        return fits(self.points)

    def between(self, pair: Pair) -> str:
        return f"{self.r(*pair)}, between `{pair[0]}` and `{pair[1]}`"

    def validate(self) -> None:
        rows, size = list(self.matrix.values()), len(self.matrix)
        require(4 <= size <= 8, "matrix", "needs the target and 3 to 7 predictors")
        require_names("matrix", self.matrix)
        is_r = all(re.fullmatch(r"[A-Za-z][\w.]*", name) for name in self.matrix)
        require(is_r, "matrix", "needs names that R allows, such as car_age")
        require(
            all(len(row) == size for row in rows), "matrix", f"needs {size} entries in each row"
        )
        is_valid = rows == list(zip(*rows, strict=True)) and all(
            rows[n][n] == 1 for n in range(size)
        )
        require(is_valid, "matrix", "must be symmetric, with 1 on the diagonal")
        require(is_positive_definite(rows), "matrix", "holds correlations that no data could have")
        top, second = (abs(self.r(*pair)) for pair in self.pairs[:2])
        is_clear = second < MODEST and not MODEST <= top < HIGH
        reason = f"may have one pair of predictors at {HIGH} or beyond, and the rest under {MODEST}"
        require(is_clear, "matrix", reason)
        if self.plotted or self.points:
            require(self.plotted in self.predictors, "plotted", "must be one of the predictors")
            require(len(self.points) >= 10, "points", "needs at least 10 points")
            require(
                pattern_of(*self.cloud_fits), "points", "must show a clear line, curve or blank"
            )
            printed = exact.fraction(self.r(self.target, self.plotted or ""))
            agrees = abs(self.cloud_fits[0] - printed) <= Fraction(1, 20)
            require(agrees, "points", "must have the correlation that the matrix gives")
        elif self.model:
            require(self.doubted in self.predictors, "doubted", "must be one of the predictors")
