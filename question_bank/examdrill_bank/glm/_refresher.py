from examdrill.author import Block, Bullets, Heading, table

BLOCKS: list[Block] = [
    r"A GLM sets a link of the mean $\mu$ equal to the linear predictor $\eta$. The variance is "
    r"$\phi V(\mu)$. A log link changes the mean by $100(e^c - 1)%$ when $\eta$ gains $c$; a logit "
    r"multiplies the odds by $e^c$. Probit: $\Phi(\eta)$. Cloglog: $1 - \exp(-e^\eta)$.",
    table(
        ["Distribution", "For", r"$V(\mu)$", "Canonical link"],
        [
            ["Normal", "Symmetric amounts", "$1$", "Identity"],
            ["Bernoulli", "Yes or no", r"$\mu(1 - \mu)$", "Logit"],
            ["Poisson", "Counts", r"$\mu$", "Log"],
            ["Gamma", "Skewed amounts above 0", r"$\mu^2$", "Inverse"],
        ],
    ),
    Bullets(
        (
            r"A **Tweedie**, $V = \mu^p$ with $1 < p < 2$, adds exact zeros to an amount. Counts "
            "may need a negative binomial, a **zero-inflated** model (two sources of zeros) or a "
            "**hurdle** (one, and a truncated count).",
            "A factor's levels are measured from its **baseline**. An **interaction** `x:group` "
            "adds to one level's slope; that level's own coefficient is its gap only at `x` = 0.",
            r"With a log link, an exposure $E$ enters as an **offset**, $\ln E$, if the target is "
            "a total count, and as a **weight**, $E$, if it is an average.",
            r"**AIC** is $-2\ell + 2p$ and **BIC** is $-2\ell + p \ln n$; lower is better. A "
            "factor with $k$ levels counts $k - 1$, and R counts an estimated dispersion. "
            "**Stepwise** selection makes the one best change, and keeps an interaction's main "
            "effects.",
            r"For **nested** models, compare the drop in deviance, over $\phi$, with chi-square on "
            "as many degrees of freedom as there are added coefficients.",
            r"A **Pearson residual** is $(y - \mu)/\sqrt{V(\mu)}$; their sum of squares over "
            r"$n - p$ estimates $\phi$. In a plot, a funnel faults the variance and a curve the "
            "mean. A Q-Q plot above its line at both ends shows right skew.",
            "`lambda.1se` is the largest penalty within one SE of the lowest error.",
        )
    ),
    Heading("Traps"),
    Bullets(
        (
            "With a log link, effects multiply. It logs the mean, not the data.",
            "An odds ratio is not a ratio of probabilities, and is fixed only by a logit.",
            "An offset scales a prediction; a weight does not.",
            "More terms never raise the deviance, so a closer fit alone proves nothing.",
            r"Standard errors scale by $\sqrt{\phi}$. A GLM's residuals need not be normal.",
            "Ridge, `alpha = 0`, removes no predictor.",
        )
    ),
]
