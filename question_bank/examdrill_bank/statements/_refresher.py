from examdrill.author import Block, Bullets, table

BLOCKS: list[Block] = [
    "Judge each statement before you read the options. Try an extreme case, such as "
    r"$\lambda = 0$ or $K = n$. Words such as *always* and *can* are no guide.",
    table(
        ["Method", "More flexible with", "Keep in mind"],
        [
            ["Ridge, lasso", r"Smaller $\lambda$", "Only the lasso selects"],
            ["Nearest neighbors", "Smaller $K$", "Suffers with many predictors"],
            ["One tree", "More leaves", "Greedy, unstable, flat steps"],
            ["Bagging, forest", "Deeper trees", "Averages, so lowers variance"],
            ["Boosting", "More or deeper trees", "Fits residuals in sequence"],
        ],
    ),
    "Expected test MSE is variance + squared bias + irreducible error. Flexibility lowers bias "
    "and training error, and raises variance. The response decides the kind of problem.",
    "The **linear model** assumes a mean that is linear in the coefficients, and independent "
    "errors with one variance; exact tests also need normal errors. Unequal variances or "
    "correlated errors spoil the standard errors. Omitting a relevant predictor biases the slopes "
    "of those correlated with it; adding an irrelevant one only adds variance.",
    Bullets(
        (
            "TSS ignores the predictors, and training $R^2$ never falls as terms are added.",
            "A forest draws predictors at each split; more trees do not overfit it.",
            "Components are uncorrelated, use every variable, and are unique only up to sign. "
            "Their squared loadings sum to 1.",
            "$K$-means finds a local optimum from a random start. Hierarchical clusters are "
            "nested. Both, like PCA, depend on the variables' scales.",
        )
    ),
]
