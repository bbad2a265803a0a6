TITLE = "Exploring data"
WORDS = (
    "EDA", "exploration", "histogram", "boxplot", "missing", "outlier", "oversampling",
    "correlation",
)  # fmt: skip
POSITION = 9
ORDER = (
    "read-histogram",
    "split-boxplots",
    "data-audit",
    "missing-values",
    "correlation-matrix",
    "spot-interaction",
    "granularity-timeframe",
    "sampling-imbalance",
    "critique-chart",
)
