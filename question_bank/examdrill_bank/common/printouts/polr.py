"""A fitted ordered logit, as `polr` in R's package MASS prints it."""

from collections.abc import Mapping
from decimal import Decimal

from examdrill.author import Code
from examdrill_bank.common.printouts.tables import named_vector


def polr_listing(
    target: str, slopes: Mapping[str, Decimal], thresholds: Mapping[str, Decimal]
) -> Code:
    """The call and the estimates. R goes on to the deviance and the AIC."""
    return Code(
        f"Call:\npolr(formula = {target} ~ {' + '.join(slopes)}, data = train)\n\n"
        f"Coefficients:\n{named_vector(slopes)}\n\nIntercepts:\n{named_vector(thresholds)}"
    )
