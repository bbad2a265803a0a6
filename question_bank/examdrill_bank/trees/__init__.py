TITLE = "Trees, forests and boosting"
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
