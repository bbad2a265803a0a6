"""The fits of every subset of some predictors, and a criterion to compare them by."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import combinations, zip_longest
from random import Random
from typing import Literal

from examdrill.author import Page, Question, Worked
from examdrill.author import added, exact, fmt, given, require, require_names, table, worked
from examdrill_bank.common.businesses.setting import setting_field
from examdrill_bank.common.scenarios.regression import SettingName
from examdrill_bank.common.statistics import subsets
from examdrill_bank.common.statistics.subsets import Search, Subset
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._figures import printed
from examdrill_bank.linear._stories import SETTINGS, Story

Criterion = Literal["Cp", "Mallows", "AIC", "BIC"]
VARIANCE = r"\hat\sigma^2"
_FORMULAS = {
    "Cp": ("$C_p$", rf"(\text{{RSS}} + 2d{VARIANCE}) / n"),
    "Mallows": ("$C_p$", rf"\text{{RSS}} / {VARIANCE} - n + 2(d + 1)"),
    "AIC": ("AIC", rf"(\text{{RSS}} + 2d{VARIANCE}) / (n{VARIANCE})"),
    "BIC": ("BIC", rf"(\text{{RSS}} + \ln(n) d{VARIANCE}) / n"),
}
SEARCHES: dict[Search, str] = {
    "best": "best subset selection",
    "forward": "forward stepwise selection",
    "backward": "backward stepwise selection",
}
_MOST_PREDICTORS = 4
_MOST_COUNTED = 30


class SubsetFits(Question):
    rows: int = given(stories.ROWS_DOC)
    rss: dict[str, Decimal] = given(
        f"The RSS of every subset of 3 or {_MOST_PREDICTORS} predictors, named as in 'X1 + X3'. "
        "The intercept alone is '1'."
    )
    criterion: Criterion = given(
        "Cp, AIC or BIC as multiples of RSS plus a penalty, or Mallows for Cp's older form.",
        default="Cp",
    )
    task: Literal["best", "searches", "select"] = given(
        "'best' uses best subset selection, 'searches' compares the two stepwise searches, and "
        "'select' runs the search to its end.",
        default="best",
    )
    search: Search = given("The search, for the task 'select'.", default="forward")
    size: int = given("The size of model that the other two tasks ask about.", default=2)
    counted: int = given(
        f"For 'select', count the fits for this many predictors, up to {_MOST_COUNTED}.", default=10
    )
    setting: SettingName = setting_field()

    def validate(self) -> None:
        require_names("rss", self.names)
        p, fits = len(self.names), self.fits
        is_whole = 3 <= p <= _MOST_PREDICTORS and len(fits) == len(self.rss) == 2**p
        require(is_whole, "rss", f"needs each subset of 3 or {_MOST_PREDICTORS} predictors once")
        require(min(fits.values()) > 0, "rss", "must be positive")
        never_rises = all(fits[m - {name}] >= fits[m] for m in fits for name in m)
        require(never_rises, "rss", "rises when a predictor is added, which it cannot")
        stories.require_rows(self.rows, p)
        require(1 <= self.size < p, "size", f"must be from 1 to {p - 1}")
        require(2 <= self.counted <= _MOST_COUNTED, "counted", f"must be from 2 to {_MOST_COUNTED}")
        ways = SEARCHES if self.task == "searches" else [self.chooser]
        steps = [models for way in ways for models in subsets.candidates(fits, way) if models[1:]]
        is_untied = all(fits[best] < fits[second] for best, second, *_ in steps)
        require(is_untied, "rss", "has a tie in a search")
        first, second, *_ = sorted(self.scores.values())
        require(first < second or self.task == "searches", "rss", "gives a tie in the criterion")

    @property
    def story(self) -> Story:
        return SETTINGS[self.setting]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for model in self.rss for name in _terms(model)))

    @cached_property
    def fits(self) -> dict[Subset, Decimal]:
        return {frozenset(_terms(model)): rss for model, rss in self.rss.items()}

    @property
    def chooser(self) -> Search:
        """The search among whose models the criterion chooses."""
        return self.search if self.task == "select" else "best"

    @cached_property
    def path(self) -> list[Subset]:
        return subsets.path(self.fits, self.chooser)

    @cached_property
    def scores(self) -> dict[Subset, Fraction]:
        return {model: exact.fraction(self.score(model).value) for model in self.path}

    @property
    def label(self) -> str:
        return _FORMULAS[self.criterion][0]

    @property
    def rate(self) -> Worked:
        """How many error variances a predictor costs."""
        return worked(self.rows).ln() if self.criterion == "BIC" else worked(2)

    def own_variance(self, model: Subset) -> Worked:
        return worked(self.fits[model]) / (self.rows - len(model) - 1)

    @cached_property
    def variance(self) -> Worked:
        return self.own_variance(frozenset(self.names))

    def score(
        self, model: Subset, variance: Worked | None = None, cost: Worked | None = None
    ) -> Worked:
        """`cost` is the penalty's multiple of the variance."""
        variance = self.variance.result(4) if variance is None else variance
        cost = self.rate * len(model) if cost is None else cost
        return self._score(worked(self.fits[model]), variance, cost)

    def score_of(self, has: Mapping[str, Worked]) -> Worked:
        """The score of whichever subset an answer names: `has` is 1 for each predictor in it."""

        def rss(model: Subset, undecided: tuple[str, ...]) -> Worked:
            if not undecided:
                return worked(self.fits[model])
            name, rest = undecided[0], undecided[1:]
            return has[name] * rss(model | {name}, rest) + (1 - has[name]) * rss(model, rest)

        cost = self.rate * added(has.values()).result()
        return self._score(rss(frozenset(), self.names).result(), self.variance.result(4), cost)

    def _score(self, rss: Worked, variance: Worked, cost: Worked) -> Worked:
        n = self.rows
        if self.criterion == "Mallows":
            return rss / variance - n + cost + 2
        return (rss + cost * variance) / (n * variance if self.criterion == "AIC" else n)

    def listed(self, model: Subset) -> str:
        return ", ".join(name for name in self.names if name in model) or "Intercept only"

    def said(self, model: Subset) -> str:
        return fmt.listing((name for name in self.names if name in model), "no predictors")

    def set_out(self, page: Page) -> None:
        story, p, (title, formula) = self.story, len(self.names), _FORMULAS[self.criterion]
        page.say(f"""{story.story} Linear regressions, each with an intercept, are fitted to
            $n = {self.rows:,}$ {story.cases} on every subset of {p} predictors. The residual sum of
            squares (RSS) is {worked(self.fits[frozenset()])} with no predictors, and
            {worked(self.fits[frozenset(self.names)])} with all {p}.""")
        by_size = [map(frozenset, combinations(self.names, size)) for size in range(1, p)]
        columns = [[f"{self.listed(m)}: {worked(self.fits[m])}" for m in ms] for ms in by_size]
        header = [f"RSS with {fmt.counted(size, 'predictor')}" for size in range(1, p)]
        page.say(table(header, zip_longest(*columns, fillvalue=""), align="r" * (p - 1)))
        page.say(f"""For a model with $d$ predictors, take {title} to be ${formula}$, where
            ${VARIANCE}$ is the unbiased estimate of the error variance from the largest model.""")


def _terms(model: str) -> list[str]:
    return [] if model == "1" else [name.strip() for name in model.split("+")]


def draw_rss(rng: Random, p: int, rows: int, s: float, *, decoy: bool) -> dict[str, Decimal]:
    """The fits to one data set. A `decoy` is a noisy blend of two real predictors."""
    # Each variable is held as its coordinates in p orthogonal directions.
    columns = [[float(i == j) + rng.gauss(0, 0.2) for j in range(p)] for i in range(p)]
    effects = [rng.uniform(3, 6), rng.uniform(3, 6) if decoy else rng.uniform(0, 4.5)]
    effects += [rng.uniform(-2.8, 2.8) for _ in range(p - 2)]
    target = [sum(b * x[j] for b, x in zip(effects, columns, strict=True)) for j in range(p)]
    if decoy:
        columns[2] = [a + b + 0.8 * c for a, b, c in zip(*columns[:3], strict=True)]
    rng.shuffle(columns)
    # For each subset: the target and the later predictors, less what the subset explains.
    left: dict[tuple[int, ...], list[list[float]]] = {(): [*columns, target]}
    for size in range(1, p + 1):
        for subset in combinations(range(p), size):
            vectors = left[subset[:-1]]
            new = vectors[subset[-1]]
            left[subset] = [_less(v, new) if i > subset[-1] else v for i, v in enumerate(vectors)]
    return {
        " + ".join(f"X{i + 1}" for i in subset) or "1": printed(
            s * s * (rows - p - 1 + sum(y * y for y in vectors[-1])), 0
        )
        for subset, vectors in left.items()
    }


def _less(vector: list[float], along: list[float]) -> list[float]:
    share = sum(a * b for a, b in zip(vector, along, strict=True)) / sum(b * b for b in along)
    return [a - share * b for a, b in zip(vector, along, strict=True)]
