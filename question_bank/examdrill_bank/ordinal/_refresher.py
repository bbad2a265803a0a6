from examdrill.author import Block, Bullets, Math, table

BLOCKS: list[Block] = [
    "An **ordered target** has levels 1 to $K$ with an order but no set distances. Its $K - 1$ "
    "**splits** each divide the levels into lower and higher.",
    r"An **ordered logit** (proportional odds) model gives each case a hidden, or **latent**, "
    r"score: a predictor $\eta$, the sum of each slope times its feature, plus logistic noise. A "
    r"threshold $\theta_k$ for each split cuts the score into levels. As in R's `polr`:",
    Math(r"P(Y \le k) = \frac{1}{1 + e^{-(\theta_k - \eta)}}"),
    r"Then $P(Y = k) = P(Y \le k) - P(Y \le k - 1)$. One more unit of a feature with slope $b$ "
    r"multiplies the odds of $Y > k$ by $e^b$ at every split. **Above-k** models fit each $Y > k$ "
    r"separately: $P(Y = k) = P(Y > k - 1) - P(Y > k)$.",
    table(
        ["Model, with $p$ features", "Coefficients", "Use it when"],
        [
            ["Ordered logit", "$p + K - 1$", "One slope suits all splits"],
            ["Above-k", "$(K - 1)(p + 1)$", "Slopes differ by split"],
            ["Multinomial", "$(K - 1)(p + 1)$", "No order, or slopes differ"],
            ["Regression on codes", "$p + 1$", "Equal steps; a mean will do"],
        ],
    ),
    "**Accuracy** is the proportion exactly right. **Mean absolute level error** is the average "
    "number of levels off. The **proportion far off** counts misses of two levels or more. They "
    "can favour different models: choose by the cost of a miss.",
    Bullets(
        (
            r"Some software adds $\eta$ to the threshold. Check the sign first.",
            "In $p$, a feature with $c$ categories counts $c - 1$ times.",
            "Subtract probabilities, never log-odds.",
            "The likeliest level need not be the median, nor have a chance over 0.5.",
            "Separate models can cross, and give a level a negative probability.",
        )
    ),
]
