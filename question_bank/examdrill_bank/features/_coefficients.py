"""A part that counts a model's coefficients."""

from examdrill.author import NumberDraft, Operand, Page, Unit

COEFFICIENTS = Unit("coefficients", also=("parameters", "dummies", "dummy variables"))


def coefficient_count(page: Page, name: str, key: Operand) -> NumberDraft:
    part = page.count(name, key, unit=COEFFICIENTS)
    part.called("coefficients", "parameters", "df")
    return part
