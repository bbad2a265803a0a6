"""The rows of one round of stepwise selection."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from random import Random

from examdrill.author import Question
from examdrill.author import given, require, require_names
from examdrill_bank.common.businesses.setting import Setting, setting_field
from examdrill_bank.common.businesses.targets import Response
from examdrill_bank.common.scenarios import model_terms as model
from examdrill_bank.common.scenarios.candidate_models import STAY
from examdrill_bank.common.scenarios.model_terms import StudyName

# Df, Deviance and AIC.
Row = tuple[int, Decimal, Decimal]


class StepTable(Question):
    """A model, and R's row for each change to it."""

    terms: tuple[str, ...] = given(f"The current model's terms. {model.TERM_LIMITS}")
    deviance: Decimal = given("The current model's deviance.")
    aic: Decimal = given("The current model's AIC.")
    rows: dict[str, Row] = given(
        'R\'s row for each term that can be dropped, as in {"age": [1, 812.4, 822.4]}: Df, '
        "Deviance and AIC. With trace, also terms that can be added. From 2 to 12, with no two "
        "AICs equal."
    )
    trace: bool = given("Show the rows as stepAIC does, and not as drop1.", default=False)
    factor: tuple[str, str, Decimal] | None = given(
        "A binarized factor in a logistic or Poisson model: [name, baseline, the deviance without "
        "all of it]. Its indicators are the terms that start with its name.",
        default=None,
    )
    setting: StudyName = setting_field()

    @property
    def study(self) -> Setting[Response]:
        return model.STUDIES[self.setting]

    @cached_property
    def scores(self) -> dict[str, Decimal]:
        return {term: aic for term, (_, _, aic) in self.rows.items()} | {STAY: self.aic}

    @property
    def dummies(self) -> list[str]:
        return [term for term in self.terms if self.factor and term.startswith(self.factor[0])]

    @property
    def deviances(self) -> dict[str, Decimal]:
        """What each change leaves, with a binarized factor as one term."""
        whole = {self.factor[0]: self.factor[2]} if self.factor else {}
        return whole | {t: row[1] for t, row in self.rows.items() if t not in self.dummies}

    @cached_property
    def whole_scores(self) -> dict[str, Decimal]:
        """The AICs that R would compare if the factor were one term."""
        if not self.factor:
            return self.scores
        name, _, deviance = self.factor
        whole = self.aic + deviance - self.deviance - 2 * len(self.dummies)
        return {name: whole} | {t: aic for t, aic in self.scores.items() if t not in self.dummies}

    def validate(self) -> None:
        model.require_model("terms", self.terms)
        require(self.deviance > 0, "deviance", "must be positive")
        require(2 <= len(self.rows) <= 12, "rows", "must have 2 to 12 entries")
        outside = [term for term in self.rows if term not in self.terms]
        is_whole = set(self.rows) == {*droppable(self.terms), *(outside if self.trace else ())}
        require(is_whole, "rows", "must match the terms that can be dropped")
        model.require_model("rows", [*self.terms, *outside])
        require_names("terms", (*self.terms, *outside))
        for term, (size, deviance, _) in self.rows.items():
            in_order = (
                0 < deviance <= self.deviance if term in outside else deviance >= self.deviance
            )
            require(size > 0 and in_order, "rows", f"has an impossible Df or Deviance for {term}")
        require(len({*self.scores.values()}) == len(self.scores), "rows", "has two equal AICs")
        if self.factor:
            name, _, whole = self.factor
            is_split = len(self.dummies) > 1 and set(self.dummies) <= set(self.rows) - {name}
            require(is_split and not self.trace, "factor", "needs two indicators or more, in drop1")
            require(whole >= max(self.rows[d][1] for d in self.dummies), "factor", "fits too well")
            first, second, *_ = sorted(self.whole_scores.values())
            require(first < second, "factor", "leaves two steps tied")
            for size, deviance, aic in self.rows.values():
                slip = abs(aic - self.aic - deviance + self.deviance + 2 * size)
                require(
                    5 * slip <= 1, "rows", "must be a logistic or Poisson model's, for a factor"
                )


def droppable(terms: Sequence[str]) -> list[str]:
    """All but the main effects of an interaction."""
    held = {name for term in terms if ":" in term for name in term.split(":")}
    return [term for term in terms if term not in held]


def draw_rows(
    rng: Random,
    sizes: Mapping[str, int],
    terms: Sequence[str],
    current: tuple[Decimal, Decimal],
    best: str,
) -> dict[str, Row]:
    """Rows around the `current` deviance and AIC. If `best` is not among them, none improves."""
    # In tenths, each change in AIC. Dropping a term can save at most 2 for each coefficient.
    gain = 0
    if best in sizes:
        gain = rng.randint(14, 20 * sizes[best] - 1) if best in terms else rng.randint(20, 90)
    rows = {}
    for term, size in sizes.items():
        if term == best:
            change = -gain
        elif gain and rng.random() < 0.45:
            change = -rng.randint(1, min(gain - 4, 20 * size - 1))
        elif term in terms:
            change = rng.choice([rng.randint(6, 60), rng.randint(60, 450)])
        else:
            change = rng.randint(4, 20 * size - 1)
        rise, saved = Decimal(change).scaleb(-1), 2 * size if term in terms else -2 * size
        rows[term] = size, current[0] + rise + saved, current[1] + rise
    return rows


def with_close_top(rng: Random, rows: Mapping[str, Row], best: str) -> dict[str, Row]:
    """Rows of `drop1` in which one term leaves the highest AIC, and a larger the most deviance."""
    others = sorted(rng.sample(list(rows), len(rows)), key=lambda term: rows[term][0])
    small, *_, large = (term for term in others if term != best)
    extra, changed = rows[large][0] - rows[small][0], dict(rows)
    if extra:
        second = max(aic for _, _, aic in rows.values()) + Decimal(rng.randint(8, 40)).scaleb(-1)
        top = second + Decimal(rng.randint(5, 20 * extra - 5)).scaleb(-1)
        for term, aic in ((small, top), (large, second)):
            size, deviance, before = rows[term]
            changed[term] = size, deviance + aic - before, aic
    return changed
