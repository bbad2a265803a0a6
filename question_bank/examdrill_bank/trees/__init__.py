TITLE = "Trees, forests and boosting"
POSITION = 5
ORDER = ("tree-prediction", "split-impurity", "regression-split", "prune-tree", "boosting-step")
