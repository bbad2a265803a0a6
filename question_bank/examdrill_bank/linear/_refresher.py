from examdrill.author import Block, Bullets, Heading

BLOCKS: list[Block] = [
    "With $n$ cases, $k$ predictors and an intercept, the residuals have $n - k - 1$ **degrees of "
    r"freedom** (df), and $s^2 = \text{RSS} / \text{df}$. A residual is actual less fitted.",
    Bullets(
        (
            "A **line** passes through the means, with slope $S_{xy} / S_{xx} = r s_y / s_x$.",
            r"$R^2 = 1 - \text{RSS} / \text{TSS}$. **Adjusted** $R^2$ divides each by its df.",
            "A coefficient's $t$ is its distance from the null value, in standard errors.",
            "To test $q$ added coefficients, $F$ is the fall in RSS, over $q$, over the larger "
            "model's $s^2$. The overall $F$ starts from the intercept alone.",
            r"**Leverage** $h$ averages $(k + 1) / n$; on a line it is $1/n + (x - \bar x)^2 / "
            "S_{xx}$. A fitted **mean** has variance $s^2 h$, and a **new case** $s^2 (1 + h)$.",
            r"A **standardized residual** is $r = e / (s \sqrt{1 - h})$. **Cook's distance** is "
            "$r^2 h / ((k + 1)(1 - h))$.",
            "A **VIF** is $1 / (1 - R^2)$, from regressing one predictor on the others. Its root "
            "multiplies that coefficient's standard error.",
            "**Best subset** tries every model; **stepwise** search changes one predictor at a "
            "time, and may miss the best. RSS chooses within a size, and $C_p$, AIC or BIC between "
            "sizes, all with the largest model's $s^2$. Books scale them differently.",
        )
    ),
    Heading("Traps"),
    Bullets(
        (
            "A two-sided test or interval puts half of its level in each tail.",
            "Drop one predictor at a time, and refit. A factor has several coefficients.",
            "More data cannot shrink a prediction interval to nothing.",
            "An outlier has an unusual target; high leverage is unusual predictors.",
            "Collinearity makes estimates imprecise, not biased.",
        )
    ),
]
