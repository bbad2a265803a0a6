"""What scikit-learn's estimators and calls return, and the many things that are called a score."""

from typing import Literal, NamedTuple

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
    "prediction",
    "residual",
    "interval",
    "mae",
    "rss",
    "explained-variance",
]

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


PER_CASE = {
    "risk-score", "probability", "margin", "label", "odds", "prediction", "residual", "interval",
}  # fmt: skip
OF_REGRESSORS = {"prediction", "residual", "interval", "mae", "rss", "explained-variance"}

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
    "prediction": Term("Predicted value", "Each case has its own predicted value."),
    "residual": Term("Residual", "A residual is one case's outcome less its prediction."),
    "interval": Term("Prediction interval", "That is a range for one case's outcome."),
    "mae": Term("Mean absolute error", "That averages the sizes of all the cases' errors."),
    "rss": Term("Residual sum of squares", "That adds up the squared errors of all the cases."),
    "explained-variance": Term("Explained variance score", "That judges all the errors at once."),
}
