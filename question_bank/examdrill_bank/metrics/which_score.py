from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Self

from examdrill.author import ChoiceDraft, Code, Exact, Level, Misconception, NumberDraft, Page
from examdrill.author import Problem, Question, Unit, Worked
from examdrill.author import added, exact, fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import UNEXPLAINED_SHARE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.confusion_matrix import CALLED, ERROR_RATE
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName
from examdrill_bank.common.statistics import rankings
from examdrill_bank.common.statistics.labels import Rule, Scores, flagged
from examdrill_bank.common.statistics.squared_error import squared_error, total_squares
from examdrill_bank.common.wording import a
from examdrill_bank.metrics._scikit_learn import CALLS, ESTIMATORS, FOLDS, PER_CASE, QUANTITIES
from examdrill_bank.metrics._scikit_learn import OF_REGRESSORS, Call, Estimator, Output, Quantity
from examdrill_bank.metrics._samples import note_rich_sample

METRIC_AS_CASE = Misconception("metric-as-case-score", "Taking a model's metric for a case's score")
CASE_AS_METRIC = Misconception("case-score-as-metric", "Taking a case's score for a model's metric")
ONE_COLUMN = Misconception("one-probability-column", "Miscounting the columns of probabilities")
FOLDS_AVERAGED = Misconception("folds-averaged", "Expecting the folds to be averaged")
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
HEADINGS = {"probability": "Probability of 1", "margin": "Margin", "value": "Prediction"}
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
    serves = ("pa.4.1", "pa.5.1")

    estimator: Estimator = given("The scikit-learn class.", default="LogisticRegression")
    outcomes: Scores | None = given(
        f"The outcome of each of 2 to {MAX_CASES} test cases: 1 or 0, or an amount. They must not "
        "all be the same.",
        default=None,
    )
    predictions: Scores | None = given(
        "Each case's probability, or its margin (LinearSVC) or prediction (a regressor).",
        default=None,
    )
    cutoff: Decimal | None = given("The team's own cutoff, for outcomes of 1 and 0.", default=None)
    call: Call | None = given("Ask how many numbers this call returns.", default=None)
    rows: int = given("How many test cases there are, if they are not listed.", default=200)
    quantities: tuple[Quantity, ...] = given(
        "Three or more to tell apart: one per-case quantity among per-model ones, or the reverse.",
        default=(),
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        is_regressor, setting = rng.random() < 0.45, draw_setting(rng, SETTINGS)
        estimators = [name for name, out in ESTIMATORS.items() if (out == "value") == is_regressor]
        estimator = rng.choice(estimators)
        output = ESTIMATORS[estimator]
        calls = [name for name, call in CALLS.items() if output in call.outputs]
        if level == "easy":
            call = rng.choice([call for call in calls if call not in ("both-classes", "folds")])
            names = [name for name in QUANTITIES if (name in OF_REGRESSORS) == is_regressor]
            # A call that names a metric would show which kind of quantity it is.
            per_model = [n for n in names if n not in PER_CASE and (n, call) != ("f1-score", "f1")]
            odd, rest = rng.sample([[n for n in names if n in PER_CASE], per_model], 2)
            return cls(
                estimator=estimator,
                call=call,
                rows=rng.randrange(150, 951, 50),
                quantities=tuple(rng.sample([rng.choice(odd), *rng.sample(rest, 3)], 4)),
                setting=setting,
            )
        if level == "medium":
            question = cls(estimator=estimator, call=rng.choice(calls), setting=setting)
        else:
            own = "-0.8 -0.6 -0.4 0.4 0.8" if output == "margin" else "0.20 0.25 0.30 0.35 0.70"
            cutoff = rng.choice(pick.decimals(own))
            question = cls(estimator=estimator, cutoff=cutoff, setting=setting)
        return pick.draw_until(lambda: question._with_test_set(rng), cls._teaches)

    @property
    def output(self) -> Output:
        return ESTIMATORS[self.estimator]

    @property
    def is_regressor(self) -> bool:
        return self.output == "value"

    @property
    def is_two_class(self) -> bool:
        return not self.is_regressor or self.cutoff is not None

    @property
    def actual(self) -> Scores:
        return self.outcomes or {}

    @property
    def predicted(self) -> Scores:
        """In the order of the outcomes."""
        return {name: (self.predictions or {})[name] for name in self.actual}

    @property
    def size(self) -> int:
        return len(self.actual) or self.rows

    @property
    def built_in(self) -> Decimal:
        """A classifier's `predict` gives 1 strictly above this."""
        return Decimal(0) if self.output == "margin" else Decimal("0.5")

    def validate(self) -> None:
        require(self.rows > 1, "rows", "must be at least 2")
        if self.call:
            offered = self.output in CALLS[self.call].outputs
            require(offered, "call", f"does not suit a {self.estimator}")
        if names := self.quantities:
            per_case = sum(name in PER_CASE for name in names)
            require(
                len(set(names)) == len(names) > 2 and per_case in (1, len(names) - 1),
                "quantities",
                "needs three or more different ones, of which just one is, or is not, per-case",
            )
        if self.outcomes is None and self.predictions is None:
            require(self.cutoff is None, "cutoff", "needs 'outcomes' and 'predictions'")
            return
        require(self.outcomes, "outcomes", "is needed with 'predictions'")
        require(self.predictions, "predictions", "is needed with 'outcomes'")
        scored.require_cases(outcomes=self.outcomes, predictions=self.predictions)
        require(2 <= self.size <= MAX_CASES, "outcomes", f"must have 2 to {MAX_CASES} cases")
        require(len(set(self.actual.values())) > 1, "outcomes", "must not all be the same")
        if self.is_two_class:
            require(set(self.actual.values()) == {0, 1}, "outcomes", "must each be 1 or 0")
        if self.output == "probability":
            valid = all(0 <= p <= 1 for p in self.predicted.values())
            require(valid, "predictions", "must be probabilities, from 0 to 1")

    def pose(self) -> Problem:
        s = SETTINGS[self.setting]
        cases = fmt.counted(self.size, s.case, s.cases)
        page = Page()
        if self.is_two_class:
            page.say(f"{s.story} {scored.positive_class(s)} The model is fitted with scikit-learn.")
            if self.is_regressor:
                page.add("The team fits it to the 1s and 0s, and uses its predictions as scores.")
        else:
            page.say(f"An analyst uses scikit-learn to predict {AMOUNTS[self.setting]}.")
        page.say(Code(f"model = {self.estimator}()\nmodel.fit(X_train, y_train)"))
        page.say(f"The test set, `X_test` and `y_test`, has {cases}.")
        if self.quantities:
            self._odd_one(page)
        if self.call:
            self._result_size(page, self.call)
        meaning = self._meaning(page)
        if self.outcomes:
            heading = HEADINGS[self.output]
            page.say(scored.case_table(s, {"Outcome": self.actual, heading: self.predicted}))
            if self.is_two_class:
                note_rich_sample(page, self.setting, self.actual)
            self._value(page, meaning)
        if self.cutoff is not None:
            self._own_accuracy(page, self.cutoff)
        page.check(f"`score` needs `y_test`, so it judges the model on all {cases} at once.")
        if self.is_regressor:
            page.add("As an $R^2$ it is at most 1, and is 0 for predicting the test set's mean.")
        else:
            page.add(f"As an accuracy it is a multiple of ${fmt.frac(1, self.size)}$, from 0 to 1.")
        return page.problem()

    def _odd_one(self, page: Page) -> None:
        per_case = [name for name in self.quantities if name in PER_CASE]
        per_model = [name for name in self.quantities if name not in PER_CASE]
        (odd,), (other, *_) = sorted((per_case, per_model), key=len)
        part = page.choice("odd-one", odd, {n: QUANTITIES[n].title for n in self.quantities})
        part.ask("In general, which of these has")
        part.wording("auc", "AUC", "ROC AUC")
        part.wording("sensitivity", "recall", "TPR")
        part.wording("f1-score", "F1")
        part.hint("Which describe one case, and which sum up how the model does on many?")
        part.step(QUANTITIES[odd].meaning)
        if odd in PER_CASE:
            part.ask("its own value for each case?")
            part.step("""The others each compare many predictions with their outcomes, to judge the
                model.""")
            part.trap(METRIC_AS_CASE, other, QUANTITIES[other].meaning)
        else:
            part.ask("a single value for a whole test set?")
            part.step("The others each describe one case.")
            part.trap(CASE_AS_METRIC, other, QUANTITIES[other].meaning)

    def _result_size(self, page: Page, name: Call) -> None:
        call, rows = CALLS[name], self.size
        size = FOLDS if name == "folds" else call.per_row * rows or 1
        unit = Unit("numbers", also=("values", "scores", "predictions", "probabilities", "margins"))
        part = page.count("size", size, unit=unit, within=(1, None))
        part.work(0)
        part.ask(f"How many numbers does `{call.code}` return?")
        part.hint("Does the call describe each case, or judge the model against the outcomes?")
        part.step(f"It returns {call.returns}: {fmt.counted(size, 'number')}.")
        if call.per_row:
            part.trap(CASE_AS_METRIC, 1)
            part.why("This call is given no outcomes, so it cannot judge the model.")
        else:
            part.trap(METRIC_AS_CASE, rows)
            part.why("This call is given the outcomes: it judges the model, not each case.")
        if name == "both-classes":
            part.trap(ONE_COLUMN, rows, "Without `[:, 1]`, each class has its own column.")
        elif name == "probabilities":
            part.trap(ONE_COLUMN, 2 * rows, "`[:, 1]` keeps the column of one class only.")
        elif name == "folds":
            part.trap(FOLDS_AVERAGED, 1, "It leaves the averaging over folds to you.")

    def _meaning(self, page: Page) -> ChoiceDraft:
        kind = f"`{self.estimator}` is a {'regressor' if self.is_regressor else 'classifier'}"
        if self.estimator == "LogisticRegression":
            kind += ", despite its name"
        elif self.is_regressor and self.is_two_class:
            kind += ", even when the outcomes are 1 and 0"
        options = {"accuracy": "Accuracy", "r-squared": "R squared", "auc": "AUC"}
        # A later part that asks for the value would rule out a score for each case.
        options |= {"error": "RMSE"} if self.outcomes else {"each": "Each row's score"}
        key = "r-squared" if self.is_regressor else "accuracy"
        part = page.choice("meaning", key, self.shuffled(options))
        part.ask("What does `model.score(X_test, y_test)` report?")
        part.wording("accuracy", "mean accuracy")
        part.wording("r-squared", "coefficient of determination")
        part.wording("auc", "area under the curve", "ROC AUC")
        part.wording("error", "root mean squared error")
        part.hint("It depends only on whether the estimator is a classifier or a regressor.")
        if self.is_regressor:
            part.step(f"""{kind}, so `score` reports $R^2$: one minus the residual sum of squares
                over the total sum of squares.""")
            part.trap(WRONG_KIND, "accuracy", f"{kind}.")
        else:
            part.step(f"""{kind}, so `score` reports accuracy: the share of the labels from
                `predict` that are right.""")
            part.trap(WRONG_KIND, "r-squared", f"{kind}.")
        part.trap(SCORE_AS_AUC, "auc", "AUC has a function of its own, `roc_auc_score`.")
        if self.outcomes:
            part.trap(SCORE_AS_ERROR, "error")
            part.why("For `score`, higher is always better, so it cannot be an error.")
        else:
            part.trap(METRIC_AS_CASE, "each", "It is given `y_test`, so it judges the model.")
        return part

    def _value(self, page: Page, meaning: ChoiceDraft) -> None:
        value, lowest = (self._r_squared(), None) if self.is_regressor else (self._accuracy(), 0)
        # Whoever named the wrong metric goes on to work that one out.
        value += added([meaning.chose(n) * (x - value.value) for n, x in self._other_metrics()])
        part = page.number("value", value, places=3, unit="", within=(lowest, 1), marks=2)
        part.work(3)
        part.ask("What value does `model.score(X_test, y_test)` return?")
        part.called("score")
        part.hint("""`score` calls `predict` on the test set, and compares the results with
            `y_test`.""")
        part.hint("""Does this estimator's `predict` give labels or amounts? If labels, at what
            cutoff?""")
        if self.is_regressor:
            self._score_regressor(part)
        else:
            self._score_classifier(part)

    def _score_classifier(self, part: NumberDraft) -> None:
        part.called(*CALLED["accuracy"])
        rule = f"`predict` gives 1 where the {self.output} is above {self.built_in}"
        self._work_out_accuracy(part, rule, self.built_in, ">")
        if self.cutoff is not None:
            part.trap(OWN_CUTOFF, self._accuracy_at(self.cutoff, ">="))
            part.why(f"`score` knows nothing of the team's cutoff of ${fmt.num(self.cutoff)}$.")
        if self.output == "margin":
            part.trap(MARGIN_AT_HALF, self._accuracy_at(Decimal("0.5"), ">"))
            part.why("These are margins, not probabilities: their sign decides the label.")
        else:
            part.trap(WRONG_KIND, self._r_squared())
            part.why(f"That is $R^2$, but `{self.estimator}` is a classifier.")
        part.trap(ERROR_RATE, 1 - self._accuracy(), "`score` counts the labels that are right.")

    def _score_regressor(self, part: NumberDraft) -> None:
        r_squared, (errors, spread) = self._r_squared(), self._sums_of_squares()
        centre, predicted = exact.mean(self.actual.values()), self.predicted
        rows = [
            (name, squared_error([y], [predicted[name]]), squared_error([y], [centre]))
            for name, y in self.actual.items()
        ]
        header = [SETTINGS[self.setting].case.capitalize(), "Squared error", "Squared deviation"]
        part.called("R squared", "R^2", "R2", "coefficient of determination")
        part.step(f"""The mean outcome is {fmt.num(centre)}. An error is an outcome less its
            prediction, and a deviation is an outcome less that mean. Square both.""")
        part.step(table(header, [*rows, ("Sum", errors, spread)]), f"So $R^2 = {r_squared:=3}$.")
        if r_squared.value < 0:
            part.add("It is negative: the mean would have predicted better.")
        # Four places of very small squares are too few to work with.
        if 2 * spread >= 1:
            part.route(
                1 - errors / added([(y - worked(centre)) ** 2 for y in self.actual.values()])
            )
        if self.is_two_class:
            part.trap(WRONG_KIND, self._accuracy())
            part.why(f"""That is an accuracy, but `{self.estimator}` is a regressor and makes no
                labels.""")
        part.trap(UNEXPLAINED_SHARE, errors / spread)
        part.why("That is the ratio of the two sums. Take it from 1.")
        part.trap(SCORE_AS_ERROR, errors / self.size)
        part.why("That is the mean squared error. `score` sets it against predicting the mean.")

    def _own_accuracy(self, page: Page, cutoff: Decimal) -> None:
        noun = "prediction" if self.is_regressor else self.output
        accuracy, rule = self._accuracy_at(cutoff, ">="), f"{noun} is at least ${fmt.num(cutoff)}$"
        part = page.share("own-accuracy", accuracy, places=3)
        part.ask(f"""In daily use, the team flags {a(SETTINGS[self.setting].case)} when its {rule}.
            What is the accuracy of that rule on the test set?""")
        part.called(*CALLED["accuracy"])
        part.hint("Label each case by the team's rule, and compare with its outcome.")
        self._work_out_accuracy(part, f"The rule flags where the {rule}", cutoff, ">=")
        part.trap(OWN_CUTOFF, self._accuracy())
        part.why(f"That cuts at {self.built_in}. Label the cases again at ${fmt.num(cutoff)}$.")
        part.trap(ERROR_RATE, 1 - accuracy, "Accuracy counts the labels that are right.")

    def _work_out_accuracy(self, part: NumberDraft, lead: str, cutoff: Exact, rule: Rule) -> None:
        flags, wrong = flagged(self.predicted, cutoff, rule), self._mislabelled(cutoff, rule)
        errors = f"The label is wrong for {fmt.listing(wrong)}" if wrong else "Every label is right"
        part.step(f"{lead}, which holds for {fmt.listing(flags, 'no case')}.")
        part.step(f"{errors}, so the accuracy is ${self._accuracy_at(cutoff, rule):=3}$.")

    def _mislabelled(self, cutoff: Exact, rule: Rule) -> list[str]:
        flags = flagged(self.predicted, cutoff, rule)
        return [name for name, outcome in self.actual.items() if (name in flags) != outcome]

    def _accuracy_at(self, cutoff: Exact, rule: Rule) -> Worked:
        return worked(self.size - len(self._mislabelled(cutoff, rule))) / self.size

    def _accuracy(self) -> Worked:
        """Of the labels that a classifier's `predict` gives."""
        return self._accuracy_at(self.built_in, ">")

    def _sums_of_squares(self) -> tuple[Fraction, Fraction]:
        """Of the errors, and of the deviations from the mean."""
        actual = list(self.actual.values())
        return squared_error(actual, list(self.predicted.values())), total_squares(actual)

    def _r_squared(self) -> Worked:
        errors, spread = self._sums_of_squares()
        return 1 - worked(errors) / spread

    def _other_metrics(self) -> Iterator[tuple[str, Worked]]:
        """The wrong options for the meaning of `score` that the table gives a value for."""
        if self.is_two_class:
            outcomes = {name: int(outcome) for name, outcome in self.actual.items()}
            yield "auc", worked(rankings.pairs(*rankings.by_class(self.predicted, outcomes)).auc)
            if self.is_regressor:
                yield "accuracy", self._accuracy()
        if self.output == "probability":
            yield "r-squared", self._r_squared()
        if self.output != "margin":
            yield "error", (worked(self._sums_of_squares()[0]) / self.size).sqrt()

    def _with_test_set(self, rng: Random) -> Self:
        if not self.is_two_class:
            outcomes = {name: Decimal(rng.randint(4, 20)) for name in scored.draw_names(rng, 5)}
            predictions = {name: y + rng.randint(-3, 4) for name, y in outcomes.items()}
            return replace(self, outcomes=outcomes, predictions=predictions)
        values = pick.grid("0.05", "0.95", "0.05")
        if self.output == "margin":
            values = pick.grid("-1.8", "1.8", "0.2")
        names = scored.draw_names(rng, 5 if self.is_regressor else rng.randint(7, 10))
        places = dict(zip(names, rng.sample(range(len(values)), len(names)), strict=True))
        # An outcome of 1 is more common at the higher predictions.
        outcomes = {n: Decimal(rng.randrange(-1, len(values)) < at) for n, at in places.items()}
        predictions = {name: values[at] for name, at in places.items()}
        return replace(self, outcomes=outcomes, predictions=predictions)

    def _teaches(self) -> bool:
        actual = self.actual.values()
        if len(set(actual)) < 2 or {self.cutoff, self.built_in} & set(self.predicted.values()):
            return False
        if self.is_two_class and 2 * sum(actual) > self.size:
            return False
        accuracy = self._accuracy().value
        if self.cutoff is not None and self._accuracy_at(self.cutoff, ">=").value == accuracy:
            return False
        if self.is_regressor:
            return -1 < self._r_squared().value < 1 and exact.mean(actual) * 10 % 1 == 0
        return Fraction(1, 2) < accuracy < 1
