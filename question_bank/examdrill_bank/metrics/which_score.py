from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Self, get_args

from examdrill.author import (
    AnyPart,
    Block,
    Code,
    Exact,
    Level,
    Misconception,
    Problem,
    Question,
    Trap,
    Worked,
    added,
    ask,
    decimals,
    draw_until,
    equals,
    frac,
    given,
    grid,
    listing,
    mean,
    num,
    require,
    table,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import UNEXPLAINED_SHARE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, draw_names
from examdrill_bank.common.statistics.labels import Rule, Scores, flagged
from examdrill_bank.common.statistics.squared_error import squared_error, total_squares
from examdrill_bank.common.wording import a
from examdrill_bank.metrics._display import CALLED, how_many
from examdrill_bank.metrics._misconceptions import ERROR_RATE
from examdrill_bank.metrics._scikit_learn import (
    CALLS,
    ESTIMATORS,
    METRIC_AS_CASE,
    PER_CASE,
    Call,
    Estimator,
    Output,
    Quantity,
    odd_one_part,
    size_part,
)

WRONG_KIND = Misconception(
    "swapped-default-metric", "Swapping a classifier's and a regressor's score"
)
SCORE_AS_AUC = Misconception("score-method-as-auc", "Taking the score method to report AUC")
SCORE_AS_ERROR = Misconception(
    "score-method-as-error", "Taking the score method to report an error"
)
OWN_CUTOFF = Misconception("score-method-own-cutoff", "Mixing up your cutoff with the default one")
MARGIN_AT_HALF = Misconception("margin-cut-at-half", "Cutting the margins at one half")

MAX_CASES = 30
R_SQUARED = ("R squared", "R^2", "R2", "coefficient of determination")

# Each follows "to predict".
AMOUNTS: dict[SettingName, str] = {
    "general": "an amount for each case",
    "claims": "the cost of each injury claim, in thousands of dollars",
    "lapse": "the years that each life policy stays in force",
    "fraud": "the hours of labour on each repair invoice",
    "readmission": "the days of home care after each hospital discharge",
}


class WhichScore(Question):
    """Tell a case's score from a model's score, and say what scikit-learn's score() reports."""

    title = "Kinds of score"
    catches = (WRONG_KIND,)

    estimator: Estimator = given("The scikit-learn class.", default="LogisticRegression")
    outcomes: Scores | None = given("Each test case's outcome: 1 or 0, or an amount.", default=None)
    predictions: Scores | None = given(
        "Each case's probability, or its margin (LinearSVC) or prediction (a regressor).",
        default=None,
    )
    cutoff: Decimal | None = given("The team's own cutoff, for outcomes of 1 and 0.", default=None)
    call: Call | None = given("Ask how many numbers this call returns.", default=None)
    rows: int = given("How many test cases there are, if they are not listed.", default=200)
    quantities: tuple[Quantity, ...] = given(
        "Quantities to tell apart: one per-case among per-model ones, or the reverse.", default=()
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        is_regressor, setting = rng.random() < 0.45, draw_setting(rng, SETTINGS)
        estimator = rng.choice(
            [name for name, output in ESTIMATORS.items() if (output == "value") == is_regressor]
        )
        output = ESTIMATORS[estimator]
        calls = [name for name, call in CALLS.items() if output in call.outputs]
        if level == "easy":
            call = rng.choice([call for call in calls if call not in ("both-classes", "folds")])
            # A call that names a metric would show which kind of quantity it is.
            names = [name for name in get_args(Quantity) if (name, call) != ("f1-score", "f1")]
            odd, rest = rng.sample([list(PER_CASE), [n for n in names if n not in PER_CASE]], 2)
            return cls(
                estimator=estimator,
                call=call,
                rows=rng.randrange(150, 951, 50),
                quantities=tuple(rng.sample([rng.choice(odd), *rng.sample(rest, 3)], 4)),
                setting=setting,
            )
        own = "-0.8 -0.6 -0.4 0.4 0.8" if output == "margin" else "0.20 0.25 0.30 0.35 0.70"
        cutoff = rng.choice(decimals(own)) if level == "hard" else None
        question = cls(
            estimator=estimator,
            cutoff=cutoff,
            call=rng.choice(calls) if level == "medium" else None,
            setting=setting,
        )
        return draw_until(lambda: question._with_table(rng), cls._teaches)

    def _with_table(self, rng: Random) -> Self:
        outcomes, predictions = (
            _draw_classes(rng, self._output) if self._is_two_class else _draw_amounts(rng)
        )
        return replace(self, outcomes=outcomes, predictions=predictions)

    def _teaches(self) -> bool:
        outcomes, predictions = self._table
        actual = list(outcomes.values())
        if len(set(actual)) < 2 or {self.cutoff, self._built_in} & set(predictions.values()):
            return False
        accuracy = self._accuracy(self._built_in, ">")
        differs = self.cutoff is None or self._accuracy(self.cutoff) != accuracy
        if self._output == "value":
            errors = squared_error(actual, list(predictions.values()))
            return differs and 0 < errors < 2 * total_squares(actual) and mean(actual) * 10 % 1 == 0
        return differs and Fraction(1, 2) < accuracy < 1

    def validate(self) -> None:
        require(self.rows > 1, "rows", "must be at least 2")
        if self.call:
            offered = self._output in CALLS[self.call].outputs
            require(offered, "call", f"does not suit a {self.estimator}")
        if self.quantities:
            per_case = sum(name in PER_CASE for name in self.quantities)
            require(
                len(set(self.quantities)) == len(self.quantities) > 2
                and per_case in (1, len(self.quantities) - 1),
                "quantities",
                "needs three or more different ones, of which just one is, or is not, per-case",
            )
        if self.outcomes is None and self.predictions is None:
            require(self.cutoff is None, "cutoff", "needs 'outcomes' and 'predictions'")
            return
        require(self.outcomes, "outcomes", "is needed with 'predictions'")
        require(self.predictions, "predictions", "is needed with 'outcomes'")
        scored.require_cases(outcomes=self.outcomes, predictions=self.predictions)
        outcomes, predictions = self._table
        require(2 <= len(outcomes) <= MAX_CASES, "outcomes", f"must have 2 to {MAX_CASES} cases")
        require(len(set(outcomes.values())) > 1, "outcomes", "must not all be the same")
        if self._is_two_class:
            require(set(outcomes.values()) == {0, 1}, "outcomes", "must each be 1 or 0")
        if self._output == "probability":
            valid = all(0 <= p <= 1 for p in predictions.values())
            require(valid, "predictions", "must be probabilities, from 0 to 1")

    def pose(self) -> Problem:
        setting, (outcomes, predictions) = SETTINGS[self.setting], self._table
        story = (
            f"{setting.story} {scored.positive_class(setting)} The model is fitted with "
            "scikit-learn."
            if self._is_two_class
            else f"An analyst uses scikit-learn to predict {AMOUNTS[self.setting]}."
        )
        stem: list[Block] = [
            story,
            Code(f"model = {self.estimator}()\nmodel.fit(X_train, y_train)"),
            f"The test set, `X_test` and `y_test`, has {how_many(self._size, setting)}.",
        ]
        parts = [odd_one_part(self.quantities)] if self.quantities else []
        parts += [size_part(self.call, self._size)] if self.call else []
        parts.append(self._meaning_part())
        if outcomes:
            heading = {"probability": "Probability of 1", "margin": "Margin", "value": "Prediction"}
            columns: scored.Columns = {"Outcome": outcomes, heading[self._output]: predictions}
            stem.append(scored.case_table(setting, columns))
            parts.append(self._r_squared_part() if self._output == "value" else self._labels_part())
        if self.cutoff is not None:
            parts.append(self._own_cutoff_part(self.cutoff))
        return Problem(stem=stem, parts=parts, check=self._check())

    @property
    def _output(self) -> Output:
        return ESTIMATORS[self.estimator]

    @property
    def _is_two_class(self) -> bool:
        return self._output != "value" or self.cutoff is not None

    @property
    def _table(self) -> tuple[Scores, Scores]:
        outcomes, predictions = self.outcomes or {}, self.predictions or {}
        return outcomes, {name: predictions[name] for name in outcomes}

    @property
    def _size(self) -> int:
        return len(self.outcomes) if self.outcomes else self.rows

    @property
    def _built_in(self) -> Decimal:
        """A classifier's `predict` gives 1 strictly above this."""
        return Decimal(0) if self._output == "margin" else Decimal("0.5")

    def _wrong(self, cutoff: Exact, rule: Rule) -> list[str]:
        outcomes, predictions = self._table
        flags = flagged(predictions, cutoff, rule)
        return [name for name in outcomes if (name in flags) != outcomes[name]]

    def _accuracy(self, cutoff: Exact, rule: Rule = ">=") -> Fraction:
        return 1 - Fraction(len(self._wrong(cutoff, rule)), self._size)

    def _accuracy_steps(self, lead: str, cutoff: Exact, rule: Rule) -> list[str]:
        wrong = self._wrong(cutoff, rule)
        errors = f"The label is wrong for {listing(wrong)}" if wrong else "Every label is right"
        return [
            f"{lead}, which holds for {listing(flagged(self._table[1], cutoff, rule), 'no case')}.",
            f"{errors}, so the accuracy is "
            f"${frac(self._size - len(wrong), self._size)} "
            f"{equals(self._accuracy(cutoff, rule), 3)}$.",
        ]

    def _meaning_part(self) -> AnyPart:
        is_regressor = self._output == "value"
        kind = f"`{self.estimator}` is a {'regressor' if is_regressor else 'classifier'}"
        if self.estimator == "LogisticRegression":
            kind += ", despite its name"
        elif is_regressor and self._is_two_class:
            kind += ", even when the outcomes are 1 and 0"
        options = {"accuracy": "Accuracy", "r-squared": "R squared", "auc": "AUC"}
        # A later part that asks for the value would rule out a score for each case.
        options |= {"error": "RMSE"} if self.outcomes else {"each": "Each row's score"}
        return ask.choice(
            "meaning",
            "What does `model.score(X_test, y_test)` report?",
            options=self.shuffled(options),
            answer="r-squared" if is_regressor else "accuracy",
            wordings={
                "accuracy": ("mean accuracy",),
                "r-squared": ("coefficient of determination",),
                "auc": ("area under the curve", "ROC AUC"),
                "error": ("root mean squared error",),
            },
            traps=[
                WRONG_KIND.gives("accuracy" if is_regressor else "r-squared", f"{kind}."),
                SCORE_AS_AUC.gives("auc", "AUC has a function of its own, `roc_auc_score`."),
                SCORE_AS_ERROR.gives(
                    "error", "For `score`, higher is always better, so it cannot be an error."
                )
                if self.outcomes
                else METRIC_AS_CASE.gives("each", "It is given `y_test`, so it judges the model."),
            ],
            hints=["It depends only on whether the estimator is a classifier or a regressor."],
            steps=[
                f"{kind}, so `score` reports "
                + (
                    "$R^2$: one minus the residual sum of squares over the total sum of squares."
                    if is_regressor
                    else "accuracy: the share of the labels from `predict` that are right."
                )
            ],
        )

    def _value_part(
        self,
        answer: Fraction,
        traps: list[Trap[Exact]],
        steps: list[Block],
        routes: Sequence[Worked] = (),
    ) -> AnyPart:
        return ask.number(
            "value",
            "What value does `model.score(X_test, y_test)` return?",
            answer=answer,
            places=3,
            unit="",
            called=("score", *(R_SQUARED if self._output == "value" else CALLED["accuracy"])),
            routes=routes,
            within=(None if self._output == "value" else 0, 1),
            traps=traps,
            hints=[
                "`score` calls `predict` on the test set, and compares the results with `y_test`.",
                "Does this estimator's `predict` give labels or amounts? If labels, at what "
                "cutoff?",
            ],
            steps=steps,
            marks=2,
        )

    def _labels_part(self) -> AnyPart:
        accuracy, (outcomes, predictions) = self._accuracy(self._built_in, ">"), self._table
        actual = list(outcomes.values())
        unexplained = squared_error(actual, list(predictions.values())) / total_squares(actual)
        is_margin = self._output == "margin"
        lead = f"`predict` gives 1 where the {self._output} is above {self._built_in}"
        traps: list[Trap[Exact]] = [
            OWN_CUTOFF.gives(
                None if self.cutoff is None else self._accuracy(self.cutoff),
                f"`score` knows nothing of the team's cutoff of ${num(self.cutoff)}$.",
            ),
            MARGIN_AT_HALF.gives(
                self._accuracy(Decimal("0.5"), ">") if is_margin else None,
                "These are margins, not probabilities: their sign decides the label.",
            ),
            WRONG_KIND.gives(
                None if is_margin else 1 - unexplained,
                f"That is $R^2$, but `{self.estimator}` is a classifier.",
            ),
            ERROR_RATE.gives(1 - accuracy, "`score` counts the labels that are right."),
        ]
        return self._value_part(accuracy, traps, [*self._accuracy_steps(lead, self._built_in, ">")])

    def _r_squared_part(self) -> AnyPart:
        outcomes, predictions = self._table
        actual, centre = list(outcomes.values()), mean(outcomes.values())
        errors, spread = squared_error(actual, list(predictions.values())), total_squares(actual)
        answer = 1 - errors / spread
        traps: list[Trap[Exact]] = [
            WRONG_KIND.gives(
                self._accuracy(self._built_in, ">") if self._is_two_class else None,
                f"That is an accuracy, but `{self.estimator}` is a regressor and makes no labels.",
            ),
            UNEXPLAINED_SHARE.gives(
                1 - answer, "That is the ratio of the two sums. Take it from 1."
            ),
            SCORE_AS_ERROR.gives(
                errors / self._size,
                "That is the mean squared error. `score` sets it against predicting the mean.",
            ),
        ]
        squares: list[list[str | Exact]] = [
            [name, squared_error([y], [predictions[name]]), squared_error([y], [centre])]
            for name, y in outcomes.items()
        ]
        steps: list[Block] = [
            f"The mean outcome is {num(centre)}. An error is an outcome less its prediction, and "
            "a deviation is an outcome less that mean. Square both.",
            table(
                [SETTINGS[self.setting].case.capitalize(), "Squared error", "Squared deviation"],
                [*squares, ["Sum", errors, spread]],
            ),
            f"So $R^2 = 1 - {frac(errors, spread)} {equals(answer, 3)}$."
            + (" It is negative: the mean would have predicted better." if answer < 0 else ""),
        ]
        deviations = added([(y - worked(centre)) ** 2 for y in actual])
        # Four places of very small squares are too few to work with.
        routes = [1 - (errors / deviations if 2 * spread >= 1 else worked(errors / spread))]
        return self._value_part(answer, traps, steps, routes)

    def _own_cutoff_part(self, cutoff: Decimal) -> AnyPart:
        noun = "prediction" if self._output == "value" else self._output
        accuracy, rule = self._accuracy(cutoff), f"is at least ${num(cutoff)}$"
        return ask.number(
            "own-accuracy",
            f"In daily use, the team flags {a(SETTINGS[self.setting].case)} when its {noun} "
            f"{rule}. What is the accuracy of that rule on the test set?",
            answer=accuracy,
            places=3,
            unit="",
            called=CALLED["accuracy"],
            within=(0, 1),
            traps=[
                OWN_CUTOFF.gives(
                    self._accuracy(self._built_in, ">"),
                    f"That cuts at {self._built_in}. Label the cases again at ${num(cutoff)}$.",
                ),
                ERROR_RATE.gives(1 - accuracy, "Accuracy counts the labels that are right."),
            ],
            hints=["Label each case by the team's rule, and compare with its outcome."],
            steps=self._accuracy_steps(f"The rule flags where the {noun} {rule}", cutoff, ">="),
        )

    def _check(self) -> str:
        cases = how_many(self._size, SETTINGS[self.setting])
        bounds = (
            "As an $R^2$ it is at most 1, and is 0 for predicting the test set's mean."
            if self._output == "value"
            else f"As an accuracy it is a multiple of ${frac(1, self._size)}$, from 0 to 1."
        )
        return f"`score` needs `y_test`, so it judges the model on all {cases} at once. {bounds}"


def _draw_amounts(rng: Random) -> tuple[Scores, Scores]:
    outcomes = {name: Decimal(rng.randint(4, 20)) for name in draw_names(rng, 5)}
    return outcomes, {name: y + rng.randint(-3, 4) for name, y in outcomes.items()}


def _draw_classes(rng: Random, output: Output) -> tuple[Scores, Scores]:
    """Outcomes of 1 and 0, with 1 more common at the higher predictions."""
    values = grid("-1.8", "1.8", "0.2") if output == "margin" else grid("0.05", "0.95", "0.05")
    size = 5 if output == "value" else rng.randint(7, 10)
    notches = dict(zip(draw_names(rng, size), rng.sample(range(len(values)), size), strict=True))
    return (
        {name: Decimal(rng.randrange(-1, len(values)) < at) for name, at in notches.items()},
        {name: values[at] for name, at in notches.items()},
    )
