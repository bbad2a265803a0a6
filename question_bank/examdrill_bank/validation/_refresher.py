from examdrill.author import Block, Bullets, table

BLOCKS: list[Block] = [
    "An error $e$ is actual minus predicted. SSE (or RSS) is the sum of the squared errors, and "
    "TSS is the same sum for always predicting the mean.",
    table(
        ["Measure", "Formula", "One large miss"],
        [
            ["MAE", r"$\sum \lvert e \rvert / n$", "Counts by its size"],
            ["RMSE", r"$\sqrt{\text{SSE} / n}$", "Counts by its square"],
            ["$R^2$", r"$1 - \text{SSE} / \text{TSS}$", "Adds to SSE, but may add more to TSS"],
        ],
    ),
    "**Cross-validation** holds out each of $k$ folds in turn and trains on the rest. The CV error "
    "is the mean of the fold errors, weighted by fold size (ISLR takes their plain mean). A model "
    "more flexible than the best **overfits**; one less flexible **underfits**. **Leakage** lets "
    "held-out outcomes, or facts not yet known, reach the model.",
    r"A **penalized regression** minimizes RSS + $\lambda \times$ penalty. **Ridge** uses $\sum "
    r"b^2$ and the **lasso** $\sum \lvert b \rvert$; an **elastic net** mixes them. A larger "
    r"$\lambda$ shrinks the slopes overall, raises bias and lowers variance.",
    "Expected test MSE = squared **bias** + **variance** + noise. Flexibility lowers the first and "
    "raises the second. **$K$-nearest neighbors** averages the $K$ closest targets, so a small $K$ "
    "is flexible.",
    "**LOOCV** holds out one row at a time, with no randomness. It has less bias than $k$-fold and "
    "more variance. For least squares it is the mean of $(e / (1 - h))^2$, with leverages $h$.",
    Bullets(
        (
            "RMSE is never below MAE. On test data, $R^2$ can be negative.",
            "Training error falls as flexibility grows, so it cannot tune a model.",
            "Select features, encode and impute inside each round of training.",
            "Standardize the features first, and leave the intercept unpenalized.",
            "The lasso can set slopes to exactly zero; ridge only shrinks them.",
            "Scale before finding neighbors; a left-out case is not its own neighbor.",
            "Recommend the best test score among the models that meet the business's need. AIC "
            "compares only likelihood models on the same rows.",
        )
    ),
]
