TITLE = "Trees, forests and boosting"
WORDS = (
    "decision tree", "CART", "rpart", "random forest", "forest", "bagging", "boosting", "GBM",
    "xgboost", "Gini", "entropy", "pruning", "ensemble",
)  # fmt: skip
POSITION = 5
ORDER = (
    "tree-prediction",
    "split-impurity",
    "regression-split",
    "prune-tree",
    "boosting-step",
    "tree-regions",
    "tree-controls",
    "forest-tuning",
    "boosting-tuning",
    "variable-importance",
    "partial-dependence",
)
