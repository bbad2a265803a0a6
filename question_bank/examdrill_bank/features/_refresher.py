from examdrill.author import Block, Bullets, table

BLOCKS: list[Block] = [
    "A factor of $k$ levels needs $k - 1$ coefficients. **Merge** a thin level with levels that "
    "are like it in meaning and in mean target, and pool the means by their counts.",
    "A **numeric** term gives a GLM one slope; a tree uses only a number's order. So labels need a "
    "**factor** in both, and a quantity whose effect bends needs more terms only in the GLM.",
    table(
        ["Terms", "Shape", "Beyond the data"],
        [
            ["$b_1 x + b_2 x^2$", "Turns at $-b_1 / (2 b_2)$", "Ever steeper"],
            [r"$b_1 x + b_2 \max(x - c, 0)$", "Slope $b_1$, then $b_1 + b_2$", "A straight line"],
            ["Bins", "Steps from the first bin", "Level"],
        ],
    ),
    r"If $\ln y$ is normal with mean $\mu$, then $e^\mu$ is the **median** of $y$, and its mean is "
    r"$e^{\mu + \sigma^2 / 2}$. A slope $b$ on $\ln x$ multiplies $y$ by $2^b$ when $x$ doubles.",
    Bullets(
        (
            "Being small is a reason to merge a level, but no guide to its partner.",
            "Never read a linear term without its square or hinge.",
            "No data support a curve outside the training range.",
            "Compare RMSEs only on one scale: transform the predictions back first.",
            "Logging a predictor leaves a tree's leaves alone; logging the target can change them.",
        )
    ),
]
