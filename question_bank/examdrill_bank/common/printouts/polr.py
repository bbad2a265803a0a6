"""A fitted ordered logit, as `polr` in R's package MASS prints it."""

from collections.abc import Mapping
from decimal import Decimal

from examdrill.author import Code
from examdrill_bank.common.printouts.tables import named_vector

# R breaks a call at the first chance after this many characters.
_CALL_WIDTH = 60


def polr_listing(
    target: str, slopes: Mapping[str, Decimal], thresholds: Mapping[str, Decimal]
) -> Code:
    """The call and the estimates. R goes on to the deviance and the AIC."""
    return Code(
        f"Call:\n{_call(target, list(slopes))}\n\n"
        f"Coefficients:\n{named_vector(slopes)}\n\nIntercepts:\n{named_vector(thresholds)}"
    )


def _call(target: str, terms: list[str]) -> str:
    lines = [f"polr(formula = {target} ~ "]
    for piece in (*(f"{term} + " for term in terms[:-1]), f"{terms[-1]}, ", "data = train)"):
        if len(lines[-1]) > _CALL_WIDTH:
            lines.append("    ")
        lines[-1] += piece
    return "\n".join(map(str.rstrip, lines))
