from examdrill.author import Block, Bullets, table

BLOCKS: list[Block] = [
    "A tree sends a case down one branch at each test. A leaf predicts the mean of its training "
    "cases, or their class shares. A value of exactly 45 fails `age < 45` and passes `age >= 45`.",
    table(
        ["Measure of a node", "With a share $p$ of positives"],
        [
            ["Gini index", "$2p(1-p)$"],
            ["Entropy", r"$-p \ln p - (1-p) \ln(1-p)$"],
            ["Classification error", r"$\min(p, 1-p)$"],
        ],
    ),
    Bullets(
        (
            "**Splitting.** Weight each new node by its size, and take the split with the lowest "
            "value. The gain is the fall from the parent's value. In a regression tree, take the "
            r"least total of $\sum (y - \bar{y})^2$ over the two leaves.",
            "**Pruning.** In `printcp`, `rel error` is the training error and always falls; choose "
            "by `xerror`. Both are multiples of the root node's error. Leaves are `nsplit` + 1.",
            "**One-standard-error rule.** Add the least `xerror` and its own `xstd`. Take the "
            "smallest tree at or below that limit.",
            "**Regions.** A split cuts only its own rectangle. A leaf needs every test above it.",
            "**Controls.** `minsplit` limits the node to be split, and `minbucket` its children. "
            "The root has depth 0. A split must remove `cp` times the root's error, or be saved by "
            "better ones below it.",
            "**Random forest.** Trees are grown independently, on bootstrap samples, with a random "
            "subset of predictors at each split. Average them, or let them vote; the two can "
            "disagree. Adding trees does not cause overfitting. A split leaves out a predictor "
            "with "
            "chance $(p-m)/p$, and a lower $m$ (`mtry`) makes trees less alike. An out-of-bag "
            "prediction uses only the trees that never saw the case.",
            "**Boosting.** Trees are grown in turn, each on the residuals (actual minus predicted) "
            "so far. The new prediction is the old one plus the learning rate times the leaf's "
            "value. A lower rate needs more trees, and too many trees overfit, so choose by "
            "validation error. The sum can go below zero.",
            "**Importance** totals the falls in error from a predictor's splits. It gives no "
            "direction or cause, and correlated predictors share it.",
            "**Partial dependence.** Give *every* row the value, predict, and average. It shows no "
            "cause, hides interactions, and is shaky where the data are few.",
        )
    ),
]
