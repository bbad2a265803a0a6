TITLE = "Measuring a model's scores"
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
