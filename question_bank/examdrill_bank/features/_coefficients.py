"""A part that counts a model's coefficients."""

from examdrill.author import NumberDraft, Operand, Page, Unit

COEFFICIENTS = Unit("coefficients", also=("parameters", "dummies", "dummy variables"))


def coefficient_count(
    page: Page, name: str, key: Operand, *, is_extra: bool = False
) -> NumberDraft:
    part = page.count(name, key, unit=COEFFICIENTS, change="signed" if is_extra else None)
    part.called("coefficients", "parameters", "df")
    return part
