from examdrill.author import Block, Bullets, Heading, table

BLOCKS: list[Block] = [
    r"A GLM sets a link of the mean equal to the linear predictor $\eta$: the intercept plus each "
    "coefficient times its predictor. A factor's **baseline** level has no coefficient; the other "
    "levels are measured from it.",
    table(
        ["Link", "Prediction", r"Adding $c$ to $\eta$"],
        [
            ["Identity", r"$\eta$", "Adds $c$ to the mean"],
            ["Log", r"$e^\eta$", "Changes the mean by $100(e^c - 1)%$"],
            ["Logit", r"$e^\eta / (1 + e^\eta)$", "Multiplies the odds, $p/(1 - p)$, by $e^c$"],
        ],
    ),
    Bullets(
        (
            "An **interaction** `x:group` adds to the slope of `x` for one level. That level's own "
            "coefficient is then its gap from the baseline only at `x` = 0.",
            r"With a log link, an exposure $E$ enters as an **offset**, $\ln E$, if the target is "
            "a total count, and as a **weight**, $E$, if it is an average.",
            "Count a **parameter** for the intercept, one for each numeric predictor and $k - 1$ "
            "for a factor with $k$ levels. An interaction has the product of its two counts. R's "
            "AIC counts one more for a normal or gamma model's dispersion; some books do not.",
            r"With log-likelihood $\ell$, $p$ parameters and $n$ rows, **AIC** is $-2\ell + 2p$ "
            r"and **BIC** is $-2\ell + p \ln n$. Lower is better. Stepwise selection makes the "
            "one change that lowers it most, and stops if none does.",
            "For **nested** models, compare the drop in deviance, divided by the dispersion, with "
            "chi-square on as many degrees of freedom as there are added coefficients.",
        )
    ),
    Heading("Traps"),
    Bullets(
        (
            "With a log link, effects multiply: percentages do not add.",
            "An odds ratio is not a ratio of probabilities.",
            "An offset scales a prediction; a weight does not.",
            "More terms never raise the deviance, so a closer fit alone proves nothing.",
        )
    ),
]
