TITLE = "Measuring a model's scores"
WORDS = (
    "AUC", "ROC", "confusion matrix", "sensitivity", "specificity", "precision", "recall", "lift",
    "gain",
)  # fmt: skip
POSITION = 2
ORDER = (
    "confusion-metrics",
    "accuracy-baseline",
    "which-score",
    "score-to-probability",
    "auc-pairs",
    "roc-curve",
    "average-precision",
    "gain-lift",
    "cost-cutoff",
    "calibration",
)
