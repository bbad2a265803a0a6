from decimal import Decimal
from fractions import Fraction
from itertools import compress, permutations
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Block,
    Code,
    Level,
    Misconception,
    Problem,
    Question,
    ask,
    draw_until,
    fraction,
    given,
    listing,
    num,
    paren,
    require,
    table,
    trimmed,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios.regression import SETTINGS, SettingName
from examdrill_bank.common.statistics.squared_error import Pair, Sums, worsened
from examdrill_bank.validation._measures import NO_ROOT, mae_part, r_squared_part, rmse_part

HARMS_ALL = Misconception("outlier-harms-all", "Assuming that an outlier harms every measure")
R_SQUARED_AS_ERROR = Misconception("r-squared-as-error", "Reading R squared as an error")

MEASURES = ("MAE", "RMSE", "$R^2$")
# Which of the measures a new case makes worse.
EFFECTS = {
    (True, True, True): "all",
    (True, True, False): "mae-rmse",
    (True, False, False): "mae",
    (False, False, False): "none",
    (False, False, True): "r-squared",
    (False, True, True): "rmse-r-squared",
    (False, True, False): "rmse",
    (True, False, True): "mae-r-squared",
}
MOST_LISTED = 8


class RegressionErrors(Question):
    """Compute RMSE, MAE and R squared, and see what an outlier does to each."""

    title = "Errors of a regression"
    catches = (NO_ROOT,)

    actual: tuple[Decimal, ...] = given(
        f"Each test case's actual value. More than {MOST_LISTED} are shown only as sums, in R."
    )
    predicted: tuple[Decimal, ...] = given("Each test case's predicted value.")
    outlier: Pair | None = given("One more case, as [actual, predicted].", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        n = (
            rng.choice([19, 24, 29, 39])
            if level == "hard"
            else rng.randint(4, 6 if level == "easy" else 5)
        )
        centre, spread = rng.randint(18, 40), rng.randint(4, 12)

        def cases() -> list[Pair]:
            # A whole mean keeps the squared deviations whole.
            gaps = rng.choices(range(-spread, spread + 1), k=n)
            while excess := sum(gaps):
                index = rng.randrange(n)
                gaps[index] = max(-spread, min(gaps[index] - excess, spread))
            return [
                (Decimal(centre + gap), Decimal(centre + gap + rng.randint(-5, 5))) for gap in gaps
            ]

        def is_usable(pairs: list[Pair]) -> bool:
            sums = Sums.of(pairs)
            mixed = min(y - p for y, p in pairs) < 0 < max(y - p for y, p in pairs)
            if not (mixed and sums.mae > 1 and 10 * sums.sse < 9 * sums.tss):
                return False
            # An R squared halfway between two roundings would have two right answers.
            return (200 * sums.r_squared) % 2 != 1

        pairs, outlier = draw_until(cases, is_usable), None
        if level == "hard":
            far = centre + (n + 1) * (2 if n < 25 else 1) + (n + 1) * rng.randint(0, 1)
            outlier = Decimal(far), Decimal(centre + rng.randint(0, spread))
        elif level == "medium":
            effect = rng.choice(["all", "all", "mae-rmse", "mae-rmse", "none"])

            def extra() -> tuple[list[Pair], Pair]:
                far = centre + (n + 1) * rng.randint(4, 9)
                miss = rng.randint(*{"all": (14, 30), "mae-rmse": (7, 14), "none": (0, 1)}[effect])
                return draw_until(cases, is_usable), (Decimal(far), Decimal(far - miss))

            def has_effect(drawn: tuple[list[Pair], Pair]) -> bool:
                old, new = Sums.of(drawn[0]), Sums.of([*drawn[0], drawn[1]])
                clear = min(
                    abs(old.r_squared - new.r_squared), abs(old.mae - new.mae) / 3
                ) > Fraction(3, 100)
                return clear and EFFECTS[worsened(old, new)] == effect

            pairs, outlier = draw_until(extra, has_effect)
        actual, predicted = zip(*pairs, strict=True)
        return cls(
            actual=actual, predicted=predicted, outlier=outlier, setting=draw_setting(rng, SETTINGS)
        )

    def validate(self) -> None:
        require(
            len(set(self.actual)) > 1,
            "actual",
            "needs values that differ, or R squared is undefined",
        )
        require(len(self.predicted) == len(self.actual), "predicted", "must be as long as 'actual'")

    def pose(self) -> Problem:
        setting, pairs = SETTINGS[self.setting], list(zip(self.actual, self.predicted, strict=True))
        usual = Sums.of(pairs)
        full = Sums.of([*pairs, self.outlier]) if self.outlier else usual
        listed = len(pairs) <= MOST_LISTED
        stem: list[Block] = [
            f"{setting.story} The model is tested on {(usual if listed else full).n} "
            f"{setting.cases}. MAE is the mean absolute error and RMSE the root mean squared "
            f"error. Take $R^2 = 1 - \\text{{SSE}} / \\text{{TSS}}$, where SSE is the sum of the "
            "squared errors, and TSS is the sum of the squared deviations of the actual values "
            "from their own mean."
        ]
        if listed:
            stem.append(
                table(
                    [setting.case.capitalize(), *range(1, usual.n + 1)],
                    [["Actual", *self.actual], ["Predicted", *self.predicted]],
                )
            )
            errors = [y - guess for y, guess in pairs]
            absolute = (
                f"The errors, actual minus predicted, are {listing(map(num, errors))}. Their sizes "
                f"add up to ${' + '.join(num(abs(e)) for e in errors)} = {num(usual.absolute)}$."
            )
            squared = (
                f"The squared errors add up to $\\text{{SSE}} = "
                f"{' + '.join(num(e * e) for e in errors)} = {num(usual.sse)}$."
            )
            first = usual
        else:
            stem += [
                "In R, `y` holds the actual values and `pred` the predictions.",
                _summary(full),
            ]
            absolute = f"The sizes of the errors add up to {num(full.absolute)}."
            squared = f"The squared errors add up to $\\text{{SSE}} = {num(full.sse)}$."
            first = full
        scope = f"these {first.n} {setting.cases}"
        if self.outlier and not listed:
            parts = [
                rmse_part(setting, "rmse", f"What is the RMSE on {scope}", full, [squared]),
                *self._removal_parts(self.outlier, usual, full),
            ]
        else:
            parts = [
                mae_part(setting, scope, first, absolute, usual.actual - sum(self.predicted)),
                rmse_part(setting, "rmse", f"What is the RMSE on {scope}", first, [squared]),
                r_squared_part(
                    "r-squared",
                    f"What is $R^2$ on {scope}?",
                    first,
                    [],
                    actual=self.actual if listed else (),
                ),
            ]
            if self.outlier:
                parts += self._addition_parts(self.outlier, usual, full)
        return Problem(
            stem=stem,
            parts=parts,
            review=[_comparison(setting.cases, usual, full)] if self.outlier and not listed else [],
            check=(
                "RMSE is never below MAE, since squaring gives large errors more weight. On all "
                f"{full.n} {setting.cases} they are {num(full.rmse, 2)} and {num(full.mae, 2)}."
            ),
        )

    def _addition_parts(self, outlier: Pair, old: Sums, new: Sums) -> list[AnyPart]:
        setting, (y, guess) = SETTINGS[self.setting], outlier
        worse = worsened(old, new)
        shown = dict.fromkeys([*list(EFFECTS)[:4], (False, False, True), worse])
        options = {EFFECTS[effect]: _wording(effect) for effect in shown}
        misread = EFFECTS[worse[0], worse[1], not worse[2]]
        return [
            rmse_part(
                setting,
                "rmse-with",
                f"One more {setting.case} joins the test set, with an actual value of {num(y)} and "
                f"a prediction of {num(guess)}. What is the RMSE now",
                new,
                [
                    f"Its error is {num(y - guess)}, so SSE becomes ${num(old.sse)} + "
                    f"{paren(y - guess)}^2 = {num(new.sse)}$."
                ],
                old_n=old.n,
            ),
            ask.choice(
                "worse",
                f"Which of MAE, RMSE and $R^2$ does that extra {setting.case} make worse?",
                options=options,
                wordings={EFFECTS[effect]: _other_wordings(effect) for effect in shown},
                answer=EFFECTS[worse],
                traps=[
                    HARMS_ALL.gives(
                        "all",
                        "$R^2$ sets the errors against the spread of the actual values, and a "
                        f"value of {num(y)} changes that spread too. Work out each measure.",
                    ),
                    R_SQUARED_AS_ERROR.gives(
                        misread if misread in options else None,
                        "Lower is better for MAE and RMSE, but higher is better for $R^2$.",
                    ),
                ],
                hints=[
                    "Work out all three again. The new actual value changes TSS as well as SSE."
                ],
                steps=[
                    f"The absolute errors now total {num(new.absolute)}. About the new mean, "
                    f"{num(fraction(new.actual) / new.n)}, TSS is {num(new.tss)}.",
                    "Worse means a higher MAE or RMSE, or a lower $R^2$.",
                    _comparison(setting.cases, old, new),
                ],
            ),
        ]

    def _removal_parts(self, outlier: Pair, usual: Sums, full: Sums) -> list[AnyPart]:
        setting, (y, guess) = SETTINGS[self.setting], outlier

        def change(before: Fraction, after: Fraction) -> str:
            return " to ".join(map(setting.target.spoken, (before, after)))

        maes, rmses = change(usual.mae, full.mae), change(usual.rmse, full.rmse)
        return [
            rmse_part(
                setting,
                "rmse-without",
                f"One of the {setting.cases} has an actual value of {num(y)} and a prediction of "
                f"{num(guess)}. What is the RMSE on the other {usual.n}",
                usual,
                [
                    f"Its error is {num(y - guess)}, so without it SSE is ${num(full.sse)} - "
                    f"{paren(y - guess)}^2 = {num(usual.sse)}$."
                ],
                old_n=full.n,
            ),
            r_squared_part(
                "r-squared-without",
                f"What is $R^2$ on those other {usual.n}?",
                usual,
                [
                    rf"Take it out of the other sums too: $\sum y = {num(full.actual)} - "
                    rf"{paren(y)} = {num(usual.actual)}$ and $\sum y^2 = "
                    rf"{num(full.actual_squared)} - {paren(y)}^2 = {num(usual.actual_squared)}$."
                ],
                old_tss=full.tss,
            ),
            ask.written(
                "meaning",
                f"In four or five sentences for {setting.reader}, explain what that one "
                f"{setting.case} does to MAE and to RMSE, and whether it should be left out of the "
                "report.",
                answer=(
                    f"The model missed this {setting.case} by "
                    f"{setting.target.spoken(abs(y - guess))}. Including it takes the average miss "
                    f"(MAE) from {maes}, and RMSE from {rmses}. RMSE reacts more to a large miss "
                    "because it squares each one, so it is the better guide if large misses are "
                    "especially costly, while MAE is closer to the usual miss. We should check the "
                    "record, and drop it only if it is an error or outside the model's purpose. If "
                    f"it is real, such {setting.cases} will come again, so we should keep it and "
                    "show the figures both ways."
                ),
                checklist=[
                    f"Gives the effect on both: MAE from {maes}, and RMSE from {rmses}.",
                    "Explains that squaring gives a large miss more weight in RMSE.",
                    "Advises checking the record, and not dropping it just because it is missed "
                    "badly.",
                ],
                hints=[
                    "Work out the MAE with and without it too. Is an unusual value a wrong one?"
                ],
                marks=3,
            ),
        ]


def _summary(sums: Sums) -> Code:
    results: dict[str, int | Decimal] = {
        "length(y)": sums.n,
        "sum(y)": sums.actual,
        "sum(y^2)": sums.actual_squared,
        "sum(abs(y - pred))": sums.absolute,
        "sum((y - pred)^2)": sums.sse,
    }
    return Code("\n".join(f"> {call}\n[1] {trimmed(value)}" for call, value in results.items()))


def _comparison(cases: str, *both: Sums) -> Block:
    rows = [[str(s.n), num(s.mae, 2), num(s.rmse, 2), num(s.r_squared, 2)] for s in both]
    return table([cases.capitalize(), *MEASURES], rows)


def _wording(worse: tuple[bool, bool, bool]) -> str:
    named = [measure for measure, is_worse in zip(MEASURES, worse, strict=True) if is_worse]
    return {0: "None of the three", 3: "All three"}.get(len(named), f"{listing(named)} only")


def _other_wordings(worse: tuple[bool, bool, bool]) -> list[str]:
    """The measures in any order."""
    named = list(compress(("MAE", "RMSE", "R squared"), worse))
    lists = [text for order in permutations(named) for text in (listing(order), ", ".join(order))]
    return {0: ["none of them"], 3: ["all of them", "all 3", *lists]}.get(len(named), lists)
