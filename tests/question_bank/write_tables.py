"""Rewrites the tables of distributions that come with a mock.

Run it from the checkout: python -m tests.question_bank.write_tables
"""

from decimal import Decimal
from math import exp, fsum, lgamma, log

import msgspec

from examdrill.author import Heading, fmt, pick, table
from examdrill.bank.discovery import BUILT_IN
from examdrill.bank.mocks.tables import FOLDER
from examdrill_bank.common.statistics import normal, student_t


def normal_table():
    hundredths = pick.grid("0.00", "0.09", "0.01")
    rows = [
        [f"**{z}**", *(fmt.num(normal.cdf(z + more), 4) for more in hundredths)]
        for z in pick.grid("0.0", "3.9", "0.1")
    ]
    shares = pick.decimals("0.800 0.850 0.900 0.950 0.975 0.990 0.995")
    points = [["$z$", *(fmt.num(normal.quantile(share), 3) for share in shares)]]
    caption = r"Entries are $P(Z \le z)$, where $z$ is the row's value plus the column's."
    return [
        Heading("The standard normal distribution"),
        table(["$z$", *hundredths], rows, caption=caption, align="r" * 11),
        table([r"$P(Z \le z)$", *shares], points, align="r" * 8),
    ]


def t_table():
    tails = pick.decimals("0.100 0.050 0.025 0.010 0.005")
    rows = [
        [f"**{df}**" if df else r"$\infty$", *(student_t.critical_value(p, df) for p in tails)]
        for df in (*range(1, 41), 50, 60, 120, None)
    ]
    caption = "Entries have the column's probability above them."
    return [
        Heading("Student's $t$ distribution"),
        table(["df", *tails], rows, caption=caption, align="r" * 6),
    ]


def chi_square_point(tail, df):
    """By bisection on the series of the incomplete gamma function."""
    low, high = 0.0, 200.0
    while high - low > 1e-9:
        x = (low + high) / 2
        powers = (df / 2 + k for k in range(400))
        below = fsum(exp(a * log(x / 2) - x / 2 - lgamma(a + 1)) for a in powers)
        low, high = (x, high) if 1 - below > tail else (low, x)
    return Decimal(f"{low:.3f}")


def chi_square_table():
    tails = pick.decimals("0.995 0.990 0.975 0.950 0.900 0.100 0.050 0.025 0.010 0.005")
    rows = [[f"**{df}**", *(chi_square_point(float(p), df) for p in tails)] for df in range(1, 41)]
    caption = "Entries have the column's probability above them."
    return [
        Heading("The chi-square distribution"),
        table(["df", *tails], rows, caption=caption, align="r" * 11),
    ]


if __name__ == "__main__":
    tables = {"normal": normal_table(), "t": t_table(), "chi-square": chi_square_table()}
    for name, blocks in tables.items():
        text = msgspec.json.encode(blocks).replace(b'],["', b'],\n["')
        (BUILT_IN / FOLDER / f"{name}.json").write_bytes(text + b"\n")
