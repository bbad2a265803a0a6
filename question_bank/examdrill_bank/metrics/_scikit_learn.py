"""What scikit-learn's estimators and calls return, and the many things that are called a score."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from examdrill.author import AnyPart, Misconception, Trap, Unit, ask, counted

Output = Literal["probability", "margin", "value"]
Estimator = Literal[
    "LogisticRegression",
    "RandomForestClassifier",
    "GradientBoostingClassifier",
    "LinearSVC",
    "LinearRegression",
    "Ridge",
    "RandomForestRegressor",
    "GradientBoostingRegressor",
]
Call = Literal[
    "predict", "probabilities", "both-classes", "margins", "f1", "squared-error", "folds"
]
Quantity = Literal[
    "risk-score",
    "probability",
    "margin",
    "label",
    "odds",
    "f1-score",
    "brier-score",
    "auc",
    "sensitivity",
    "log-loss",
]

METRIC_AS_CASE = Misconception("metric-as-case-score", "Taking a model's metric for a case's score")
CASE_AS_METRIC = Misconception("case-score-as-metric", "Taking a case's score for a model's metric")
ONE_COLUMN = Misconception("one-probability-column", "Miscounting the columns of probabilities")
FOLDS_AVERAGED = Misconception("folds-averaged", "Expecting the folds to be averaged")

FOLDS = 3

ESTIMATORS: dict[Estimator, Output] = {
    "LogisticRegression": "probability",
    "RandomForestClassifier": "probability",
    "GradientBoostingClassifier": "probability",
    "LinearSVC": "margin",
    "LinearRegression": "value",
    "Ridge": "value",
    "RandomForestRegressor": "value",
    "GradientBoostingRegressor": "value",
}


class Result(NamedTuple):
    """`per_row` is how many numbers each test case gets, and `outputs` which models it suits."""

    code: str
    per_row: int
    returns: str
    outputs: tuple[Output, ...] = ("probability", "margin", "value")


CALLS: dict[Call, Result] = {
    "predict": Result("model.predict(X_test)", 1, "a prediction for each row"),
    "probabilities": Result(
        "model.predict_proba(X_test)[:, 1]",
        1,
        "each row's probability of outcome 1",
        ("probability",),
    ),
    "both-classes": Result(
        "model.predict_proba(X_test)",
        2,
        "a probability for each row and each of the two classes",
        ("probability",),
    ),
    "margins": Result("model.decision_function(X_test)", 1, "a margin for each row", ("margin",)),
    "f1": Result(
        "f1_score(y_test, model.predict(X_test))",
        0,
        "the F1 score of all the labels together",
        ("probability", "margin"),
    ),
    "squared-error": Result(
        "mean_squared_error(y_test, model.predict(X_test))",
        0,
        "the mean of all the rows' squared errors",
        ("value",),
    ),
    "folds": Result(
        f"cross_val_score(model, X_train, y_train, cv={FOLDS})", 0, "a metric for each fold"
    ),
}


class Term(NamedTuple):
    title: str
    meaning: str


PER_CASE: tuple[Quantity, ...] = ("risk-score", "probability", "margin", "label", "odds")

QUANTITIES: dict[Quantity, Term] = {
    "risk-score": Term("Risk score", "A risk score says how risky one case looks."),
    "probability": Term("Predicted probability", "Each case has its own predicted probability."),
    "margin": Term("Margin", "A margin is one case's raw score, such as its log-odds."),
    "label": Term("Predicted label", "A predicted label comes from one case's score and a cutoff."),
    "odds": Term("Predicted odds", "Predicted odds restate one case's probability."),
    "f1-score": Term("F1 score", "The F1 score comes from a whole confusion matrix."),
    "brier-score": Term("Brier score", "The Brier score is a mean squared error over all cases."),
    "auc": Term("Area under the ROC curve", "That area, the AUC, judges a whole ranking."),
    "sensitivity": Term("Sensitivity", "Sensitivity is a share of all the actual positives."),
    "log-loss": Term("Mean log loss", "Mean log loss averages a penalty over all the cases."),
}


def odd_one_part(quantities: Sequence[Quantity]) -> AnyPart:
    """One per-case quantity among per-model ones, or the reverse, in the order given."""
    per_case = [name for name in quantities if name in PER_CASE]
    per_model = [name for name in quantities if name not in PER_CASE]
    wants_case = len(per_case) == 1
    (answer,), others = (per_case, per_model) if wants_case else (per_model, per_case)
    mistake = METRIC_AS_CASE if wants_case else CASE_AS_METRIC
    wanted = "its own value for each case" if wants_case else "a single value for a whole test set"
    return ask.choice(
        "odd-one",
        f"For classifiers in general, which of these has {wanted}?",
        options={name: QUANTITIES[name].title for name in quantities},
        answer=answer,
        wordings={"auc": ("AUC", "ROC AUC"), "sensitivity": ("recall", "TPR"), "f1-score": ("F1",)},
        traps=[mistake.gives(others[0], QUANTITIES[others[0]].meaning)],
        hints=["Which could a model report for one new case, before its outcome is known?"],
        steps=[
            QUANTITIES[answer].meaning,
            "The others each compare many predictions with their outcomes, to judge the model."
            if wants_case
            else "The others are what a model says about one case, and need no outcome.",
        ],
    )


def size_part(name: Call, n: int) -> AnyPart:
    """How many numbers a call returns for a test set of `n` rows."""
    call = CALLS[name]
    answer = call.per_row * n or (FOLDS if name == "folds" else 1)
    traps: list[Trap[int]] = [
        CASE_AS_METRIC.gives(1, "This call is given no outcomes, so it cannot judge the model.")
        if call.per_row
        else METRIC_AS_CASE.gives(
            n, "This call is given the outcomes: it judges the model, not each case."
        )
    ]
    if name == "both-classes":
        traps.append(ONE_COLUMN.gives(n, "Without `[:, 1]`, each class has its own column."))
    elif name == "probabilities":
        traps.append(ONE_COLUMN.gives(2 * n, "`[:, 1]` keeps the column of one class only."))
    elif name == "folds":
        traps.append(FOLDS_AVERAGED.gives(1, "It leaves the averaging over folds to you."))
    return ask.count(
        "size",
        f"How many numbers does `{call.code}` return?",
        answer=answer,
        unit=Unit("numbers", also=("values",)),
        within=(1, None),
        traps=traps,
        hints=["Does the call describe each case, or judge the model against the outcomes?"],
        steps=[f"It returns {call.returns}: {counted(answer, 'number')}."],
    )
