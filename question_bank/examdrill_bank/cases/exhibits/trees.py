"""What is shown of the single tree and of the ensemble, and how the three models compare."""

from collections import deque
from decimal import Decimal
from itertools import islice
from random import Random

import numpy as np

from examdrill.author import pick
from examdrill_bank.cases.fitting import Array, insist, rows_of, tree
from examdrill_bank.cases.fitting.chance import Chance
from examdrill_bank.cases.fitting.ensembles import Learner
from examdrill_bank.cases.fitting.scores import auc, rmse
from examdrill_bank.cases.plan import Plan
from examdrill_bank.cases.preparation import Prepared
from examdrill_bank.cases.rounding import figure, formatted, to_digits
from examdrill_bank.cases.script import listing
from examdrill_bank.common.printouts.rpart import regression_listing
from examdrill_bank.common.statistics.grown_tree import GrownTree, Row
from examdrill_bank.validation._scoreboard import READABLE

DEPTH, BUCKET = 3, 100
RATE, _STRIDE, _POINTS = Decimal("0.2"), 12, 8


class SingleTree:
    """An amount is divided by `scale`, or R would print its deviances as powers of ten."""

    def __init__(self, plan: Plan, data: Prepared) -> None:
        self.scale, train = 1000 if plan.is_amount else 1, data.train
        y, known = data.rate[train] / self.scale, rows_of(data.ready, train)
        self.nodes = tree.grow(known, plan.predictors, y, data.exposure[train], DEPTH, BUCKET)
        self.predicted = tree.predict(self.nodes, data.ready) * self.scale * data.exposure

        nodes = self.nodes.values()
        deviances = formatted((to_digits(node.deviance, 4) for node in nodes), 7)
        means = formatted((to_digits(node.mean, 4) for node in nodes), 7)
        rows = zip(self.nodes.items(), deviances, means, strict=True)
        self.shown = GrownTree({k: Row(str(n.entry or "root"), n.size, *f) for (k, n), *f in rows})
        *_, second, self.highest = sorted(self.shown.leaves, key=lambda k: self.nodes[k].mean)
        insist(self.nodes[self.highest].mean > 1.05 * self.nodes[second].mean, "two leaves tie")
        self.cps = [cp for cp in pick.grid("0.005", "0.05", "0.005") if self._prunes_clearly(cp)]
        insist(self.cps, "no cp prunes clearly")

        target = f"{plan.rate} / {self.scale}" if plan.is_amount else plan.rate
        weights = f" weights = {plan.story.exposure.name}," if plan.story.exposure else ""
        growing = (
            f"fit <- rpart({target} ~ {' + '.join(plan.predictors)}, data = train,{weights} "
            f'method = "anova", cp = 0, maxdepth = {DEPTH}, minbucket = {BUCKET}, xval = 0)'
        )
        output = regression_listing(self.shown).text
        self.listing = listing(growing, "print(fit, digits = 4)", output=output)

    def _prunes_clearly(self, cp: Decimal) -> bool:
        """Some splits go and some stay, each on its own gain, and none by a narrow margin."""
        shown, price = self.shown, cp * self.shown.rows[1].deviance
        is_apart = all(10 * abs(shown.gain(node) - price) > price for node in shown.splits)
        is_partial = 1 < len(shown.pruned(price)) < len(shown.splits)
        return is_apart and is_partial and not shown.weak_links(price)


class Forest:
    def __init__(self, rng: Random, plan: Plan, data: Prepared) -> None:
        rates, falls = _learner(plan, data, np.flatnonzero(data.train)).forest(Chance(rng))
        self.predicted = rates * data.exposure
        shown = [figure(100 * fall / falls.max(), 1) for fall in falls]
        self.importance = {n: x for n, x in zip(plan.predictors, shown, strict=True) if x}
        insist(len(set(sorted(shown)[-4:])) == 4, "two importances tie")


class Boosting:
    """The rounds are chosen on the last quarter of the training rows, and then all are used."""

    def __init__(self, plan: Plan, data: Prepared) -> None:
        train = np.flatnonzero(data.train)
        parts = np.split(train, [3 * len(train) // 4])
        run = _learner(plan, data, parts[0]).boosted(float(RATE), _STRIDE * _POINTS)
        self.curve: list[tuple[int, Decimal, Decimal]] = []
        for point, rates in enumerate(islice(run, _STRIDE - 1, None, _STRIDE), 1):
            fitted, held = (rmse(data.y[rows], (rates * data.exposure)[rows]) for rows in parts)
            self.curve.append((_STRIDE * point, _error(plan, fitted), _error(plan, held)))
        best, second, *_ = sorted(self.curve, key=lambda row: row[2])
        has_turned = best[0] < self.curve[-2][0] and best[2] < second[2]
        insist(has_turned, "the validation error has no clear low")
        [rates] = deque(_learner(plan, data, train).boosted(float(RATE), best[0]), maxlen=1)
        self.predicted = rates * data.exposure


def scores(
    plan: Plan, data: Prepared, predicted: dict[str, Array]
) -> tuple[dict[str, Decimal], ...]:
    """Each model's AUC or RMSE on the training rows, and on the test rows."""

    def score(values: Array, rows: Array) -> Decimal:
        if plan.is_event:
            return figure(auc(data.y[rows] > 0, values[rows].round(9)), 3)
        return _error(plan, rmse(data.y[rows], values[rows]))

    train, test = (
        {model: score(values, rows) for model, values in predicted.items()}
        for rows in (data.train, ~data.train)
    )
    ranked = sorted(test, key=test.__getitem__, reverse=plan.is_event)
    insist(ranked[0] == (plan.ensemble if plan.is_curved else "glm"), "another model wins")
    best, second, *_ = (test[m] for m in ranked if plan.goal == "accuracy" or m in READABLE)
    insist(75 * abs(best - second) > best and len(set(test.values())) == 3, "two models nearly tie")
    return train, test


def _learner(plan: Plan, data: Prepared, rows: Array) -> Learner:
    return Learner(data.ready, plan.predictors, data.rate, data.exposure, rows)


def _error(plan: Plan, value: float) -> Decimal:
    return figure(value, 0 if plan.is_amount else 4 if plan.is_event else 3)
