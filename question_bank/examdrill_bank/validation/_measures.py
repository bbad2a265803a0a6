"""Parts that ask for MAE, RMSE and R squared."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from examdrill.author import (
    AnyPart,
    Misconception,
    ask,
    equals,
    frac,
    fraction,
    num,
    paren,
    sqrt,
    worked,
)
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import ERRORS_CANCELLED, NOT_AVERAGED, UNEXPLAINED_SHARE
from examdrill_bank.common.statistics.squared_error import Sums, from_sums

NO_ROOT = Misconception("mse-as-rmse", "Leaving out the square root")
MIXED_UP = Misconception("mae-for-rmse", "Confusing MAE with RMSE")
MIXED_SCALES = Misconception("mse-over-tss", "Setting a mean against a sum")
OLD_BASE = Misconception("kept-the-old-base", "Changing the errors but not the divisor")


def mae_part(
    setting: Setting[Amount], scope: str, sums: Sums, adding: str, net: Decimal
) -> AnyPart:
    """`net` is the sum of the errors with their signs."""
    return ask.number(
        "mae",
        f"What is the MAE on {scope}{setting.target.in_unit}?",
        answer=sums.mae,
        places=2,
        unit=setting.target.unit,
        called=("MAE", "mean absolute error"),
        within=(0, None),
        traps=[
            ERRORS_CANCELLED.gives(
                abs(fraction(net)) / sums.n,
                "A prediction that is too high does not make up for one that is too low. Drop "
                "the signs before adding.",
            ),
            NOT_AVERAGED.gives(sums.absolute, f"That is the total over the {sums.n} errors."),
            MIXED_UP.gives(sums.rmse, "That is the RMSE. MAE squares nothing."),
        ],
        hints=["Average the sizes of the errors, ignoring their signs."],
        steps=[adding, f"So MAE is ${frac(sums.absolute, sums.n)} {equals(sums.mae, 2)}$."],
    )


def rmse_part(
    setting: Setting[Amount], name: str, question: str, sums: Sums, steps: list[str], old_n: int = 0
) -> AnyPart:
    return ask.number(
        name,
        f"{question}{setting.target.in_unit}?",
        answer=sums.rmse,
        places=2,
        unit=setting.target.unit,
        called=("RMSE", "root mean squared error", "root mean square error", "root MSE"),
        routes=[worked(sums.mse).sqrt()],
        within=(0, None),
        traps=[
            NO_ROOT.gives(sums.mse, "That is the mean squared error, which is in squared units."),
            OLD_BASE.gives(
                sqrt(fraction(sums.sse) / old_n) if old_n else None,
                f"That divides by {old_n}, but there are now {sums.n} errors.",
            ),
            NOT_AVERAGED.gives(
                sqrt(sums.sse), f"Divide the sum of squares by {sums.n} before taking the root."
            ),
            MIXED_UP.gives(sums.mae, "That is the MAE. RMSE squares each error before averaging."),
        ],
        hints=["Square the errors, take their mean, and then take its square root."],
        steps=[
            *steps,
            rf"So RMSE is $\sqrt{{{frac(sums.sse, sums.n)}}} {equals(sums.rmse, 2)}$.",
        ],
    )


def r_squared_part(
    name: str,
    prompt: str,
    sums: Sums,
    steps: list[str],
    *,
    actual: Sequence[Decimal] = (),
    old_tss: Fraction | None = None,
) -> AnyPart:
    """With `actual`, the working lists the squared deviations from the mean."""
    centre = fraction(sums.actual) / sums.n
    if actual and "/" not in num(centre):
        squares = " + ".join(num((fraction(y) - centre) ** 2) for y in actual)
        spread = (
            rf"The mean actual value is {num(centre)}. The squared deviations from it add up to "
            rf"$\text{{TSS}} = {squares} = {num(sums.tss)}$."
        )
    else:
        spread = (
            rf"$\text{{TSS}} = \sum y^2 - (\sum y)^2 / n = {num(sums.actual_squared)} - "
            rf"{paren(sums.actual)}^2 / {sums.n} = {num(sums.tss)}$."
        )
    return ask.number(
        name,
        prompt,
        answer=sums.r_squared,
        places=2,
        unit="",
        called=("R^2", "R2", "R-squared", "Rsq", "coefficient of determination"),
        routes=[
            1 - worked(sums.mse) / (sums.tss / sums.n),
            *(1 - sums.sse / tss for tss in from_sums(sums.actual, sums.actual_squared, sums.n)),
        ],
        within=(None, 1) if sums.r_squared < 0 else (0, 1),
        carry=f"1 - {sums.n} * [{name.replace('r-squared', 'rmse')}] ^ 2 / ({num(sums.tss)})",
        traps=[
            UNEXPLAINED_SHARE.gives(
                1 - sums.r_squared,
                "That is SSE over TSS, the share of the variation that the model leaves "
                "unexplained.",
            ),
            OLD_BASE.gives(
                1 - fraction(sums.sse) / old_tss if old_tss else None,
                "That keeps the old TSS. Removing a case changes the spread of the actual "
                "values too.",
            ),
            MIXED_SCALES.gives(
                1 - sums.mse / sums.tss,
                "That divides a mean of squares by a sum of squares. Use sums for both.",
            ),
        ],
        hints=[
            "Compare the model's squared errors with those of always predicting the mean.",
            r"From sums, $\text{TSS} = \sum y^2 - (\sum y)^2 / n$.",
        ],
        steps=[
            *steps,
            spread,
            f"So $R^2 = 1 - {frac(sums.sse, sums.tss)} {equals(sums.r_squared, 2)}$.",
        ],
    )
