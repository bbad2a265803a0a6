from examdrill.author import Block, Bullets, table

BLOCKS: list[Block] = [
    "A **stationary** series has a constant mean and variance, and correlations that depend only "
    "on the lag. The **autocorrelation** $r_k$ adds the products of deviations $k$ apart and "
    "divides by all the squared deviations, about one mean. For white noise its standard error is "
    r"$1/\sqrt{T}$. Control limits are $\bar{y} \pm 3s$.",
    table(
        ["Model", r"Forecast $\ell$ ahead", "Autocorrelations"],
        [
            ["White noise", r"$\bar{y}$", "Near 0"],
            ["Random walk", r"$y_T + \ell \bar{c}$", "Fall slowly from 1"],
            ["AR(1)", r"Repeat $b_0 + b_1 y$", "Powers of $b_1$"],
        ],
    ),
    r"A walk's changes have mean $\bar{c}$ and standard deviation $s_c$, and its forecast has "
    r"standard error $s_c \sqrt{\ell}$. AR(1) regresses $y_t$ on $y_{t-1}$. It is stationary if "
    r"$\lvert b_1 \rvert < 1$, with mean $b_0/(1 - b_1)$; the standard error is "
    r"$s \sqrt{1 + b_1^2 + b_1^4 + \cdots}$, with $\ell$ terms.",
    "A **moving average** is the mean of the latest $k$ values. **Exponential smoothing** is "
    "$s_t = (1 - w) y_t + w s_{t-1}$ in Frees; other books swap the weights. Its forecast is flat. "
    "**Double** smoothing smooths $s$ again to get $d$, and forecasts from the level $2s - d$ with "
    "the trend $(s - d)(1 - w)/w$.",
    r"**GARCH(1,1)** has $\sigma_t^2 = w + \gamma \varepsilon_{t-1}^2 + \delta \sigma_{t-1}^2$, "
    r"and ARCH(1) has $\delta = 0$. The long-run variance is $w/(1 - \gamma - \delta)$.",
    Bullets(
        (
            "Differencing a random walk leaves white noise. Differencing noise around a trend "
            "leaves $r_1$ near $-0.5$.",
            "A forecast error uses the previous period's estimate. ME keeps the signs; MAE and MSE "
            "do not.",
            "A model's constant is not its long-run mean or variance.",
        )
    ),
]
