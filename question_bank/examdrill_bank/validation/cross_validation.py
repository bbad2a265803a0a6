from decimal import Decimal
from fractions import Fraction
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
    Unit,
    added,
    ask,
    axis,
    axis_over,
    chart,
    dots,
    draw_until,
    equals,
    frac,
    given,
    grid,
    grouped,
    line,
    listing,
    mean,
    num,
    places_shown,
    require,
    rounded,
    table,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import BY_TRAINING_ERROR
from examdrill_bank.common.printouts.tables import column, frame
from examdrill_bank.common.scenarios.regression import SETTINGS, SettingName
from examdrill_bank.common.statistics.squared_error import pooled_error
from examdrill_bank.validation._leaks import LEAKS, LeakName, leak_parts
from examdrill_bank.validation._tunings import TUNINGS, TuningName

ONE_FOLD = Misconception("best-single-fold", "Judging by the best single fold")
SUMMED = Misconception("summed-fold-errors", "Adding the fold errors without averaging")
UNWEIGHTED = Misconception("unweighted-folds", "Giving unequal folds equal weight")
HELD_OUT = Misconception("trained-on-one-fold", "Swapping the training and held-out rows")
ALL_ROWS = Misconception("trained-on-every-fold", "Training on the held-out fold too")
GAP_AS_FAULT = Misconception(
    "any-gap-as-overfitting", "Taking any gap from training for overfitting"
)
BACKWARDS = Misconception("flexibility-backwards", "Reading flexibility the wrong way round")


class CrossValidation(Question):
    """Combine fold errors, choose a tuning value, and spot overfitting or leakage."""

    title = "Tuning by cross-validation"
    catches = (ONE_FOLD,)

    values: tuple[Decimal, ...] = given("The tuning values that were tried; two to eight.")
    errors: tuple[tuple[Decimal, ...], ...] = given(
        "For each value, the mean squared error on each held-out fold."
    )
    sizes: tuple[int, ...] | None = given(
        "The number of rows in each fold; equal if left out.", default=None
    )
    training: tuple[Decimal, ...] | None = given(
        "For each value, the training error. It adds a part on overfitting.", default=None
    )
    asked: int = given("Which of the values to ask about, counting from 1.", default=1)
    tuning: TuningName = given("What is being tuned.", default="lambda")
    leak: LeakName | None = given("Ask for this leak to be found among safe steps.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        count, folds = (
            4 if level == "medium" else 3,
            rng.randint(3, 4) if level == "hard" else rng.randint(4, 5),
        )
        tuning = rng.choice(list(TUNINGS))
        values = [TUNINGS[tuning].values[i] for i in sorted(rng.sample(range(7), count))]
        best = rng.randrange(count)
        sizes = [rng.randrange(60, 410, 10)] * folds
        if level == "hard":
            sizes = rng.sample([100, 150, 250, 300, 400, 500], folds)
        floor, step = rng.choice(grid("18.0", "40.0", "0.1")), rng.choice(grid("0.6", "1.6", "0.1"))

        def make() -> list[tuple[Decimal, ...]]:
            # A hard fold is hard for every value, as in a real run.
            folds_own = [rng.choice(grid("-3.0", "3.0", "0.1")) for _ in sizes]
            return [
                tuple(
                    floor + step * abs(i - best) + own + rng.choice(grid("-2.0", "2.0", "0.1"))
                    for own in folds_own
                )
                for i in range(count)
            ]

        def is_clear(errors: list[tuple[Decimal, ...]]) -> bool:
            cv = [pooled_error(row, sizes) for row in errors]
            rises = all(
                cv[i] - cv[i + (1 if i < best else -1)] >= Fraction(3, 10)
                for i in range(count)
                if i != best
            )
            return rises and min(errors[best]) > min(map(min, errors))

        errors = draw_until(make, is_clear)
        # Training error keeps falling as the model grows more flexible, past the best value too.
        training = [
            rounded(mean(row), 1) - 1 - step * i for i, row in enumerate(errors[: best + 1])
        ]
        training += [training[-1] - 2 * step * i for i in range(1, count - best)]
        order = sorted(range(count), key=values.__getitem__)
        return cls(
            values=tuple(values[i] for i in order),
            errors=tuple(errors[i] for i in order),
            sizes=tuple(sizes),
            training=tuple(training[i] for i in order) if level == "medium" else None,
            asked=rng.randint(1, count),
            tuning=tuning,
            leak=rng.choice(list(LEAKS)) if level == "hard" else None,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        count = len(self.values)
        require(2 <= len(set(self.values)) == count <= 8, "values", "needs 2 to 8 different values")
        require(len(self.errors) == count, "errors", "needs a list for each tuning value")
        folds = len(self.errors[0])
        require(
            2 <= folds <= 10 and all(len(row) == folds for row in self.errors),
            "errors",
            "needs lists of one length, from 2 to 10",
        )
        require(min(map(min, self.errors)) >= 0, "errors", "may not be negative")
        if self.sizes is not None:
            require(
                len(self.sizes) == folds and min(self.sizes) > 0,
                "sizes",
                f"needs {folds} positive counts",
            )
        if self.training is not None:
            require(
                len(self.training) == count and min(self.training) >= 0,
                "training",
                f"needs {count} errors, none negative",
            )
        require(1 <= self.asked <= count, "asked", f"must be from 1 to {count}")

    def pose(self) -> Problem:
        setting, sizes, row = SETTINGS[self.setting], self._sizes(), self.errors[self.asked - 1]
        output = {
            self.tuning: column(self.values),
            **({"train": column(self.training)} if self.training else {}),
        }
        output |= {
            f"fold{k}": column(errors) for k, errors in enumerate(zip(*self.errors, strict=True), 1)
        }
        if self._is_uneven():
            folds = f"The folds hold {listing(map(grouped, sizes))} rows, in that order."
        else:
            folds = (
                f"The {grouped(sum(sizes))} rows are split evenly."
                if self.sizes
                else "The folds are of equal size."
            )
        training = (
            " The column `train` is the training MSE of the model fitted to all the rows."
            if self.training
            else ""
        )
        parts = [self._error_part(), self._best_part()]
        if self.training:
            parts.append(self._fit_part(self.training))
        if self.leak:
            parts += leak_parts(self.leak, setting, Random(repr(self)))
        if self.sizes and len(parts) == 2:
            parts.insert(0, self._rows_part(self.sizes))
        return Problem(
            stem=[
                f"{setting.story} An analyst tunes `{self.tuning}`, {TUNINGS[self.tuning].model}, "
                f"by {len(sizes)}-fold cross-validation. {folds} The output gives the mean squared "
                f"error (MSE) on each fold when it is held out.{training}",
                Code(f"> results\n{frame(output)}"),
                "The cross-validation (CV) error is the MSE over all the rows, each predicted "
                "while its fold is held out.",
            ],
            parts=parts,
            check=(
                "An average lies within the range of what is averaged: "
                f"{num(self._cv()[self.asked - 1], self._places())} is between {num(min(row))} and "
                f"{num(max(row))}."
            ),
        )

    def _sizes(self) -> tuple[int, ...]:
        return self.sizes or (1,) * len(self.errors[0])

    def _is_uneven(self) -> bool:
        return len(set(self._sizes())) > 1

    def _cv(self) -> list[Fraction]:
        return [pooled_error(row, self._sizes()) for row in self.errors]

    def _places(self) -> int:
        return min(12, 1 + max(places_shown(e) for row in self.errors for e in row))

    def _flexibility(self, index: int) -> Decimal:
        values = TUNINGS[self.tuning].values
        return self.values[index] if values[0] < values[-1] else -self.values[index]

    def _lowest(self, errors: list[Fraction] | list[Decimal]) -> int:
        """The index of the lowest error; of several, the least flexible."""
        return min(range(len(errors)), key=lambda i: (errors[i], self._flexibility(i)))

    def _named(self, index: int) -> str:
        return f"`{self.tuning}` = {num(self.values[index])}"

    def _rows_part(self, sizes: tuple[int, ...]) -> AnyPart:
        rows, held = sum(sizes), sizes[0]
        return ask.count(
            "rows",
            "When fold 1 is held out, how many rows is the model trained on?",
            answer=rows - held,
            unit=Unit(
                "rows", also=("cases", "observations", "records", SETTINGS[self.setting].cases)
            ),
            called=("training", "training rows", "trained on"),
            within=(0, rows),
            traps=[
                HELD_OUT.gives(
                    held, "Those are the rows of fold 1, which are held out for testing."
                ),
                ALL_ROWS.gives(rows, "The model must not see the rows on which it is tested."),
            ],
            hints=["Which rows are kept back to measure that error?"],
            steps=[
                f"Fold 1 holds {grouped(held)} rows. The model is trained on all the others: "
                f"${rows} - {held} = {rows - held}$."
            ],
        )

    def _error_part(self) -> AnyPart:
        row, sizes, cv = self.errors[self.asked - 1], self._sizes(), self._cv()[self.asked - 1]
        if self._is_uneven():
            terms, divisor = (
                [rf"{size} \times {num(e)}" for e, size in zip(row, sizes, strict=True)],
                sum(sizes),
            )
            adding = "A fold's size times its MSE is its total squared error. Add these"
        else:
            terms, divisor, adding = (
                list(map(num, row)),
                len(row),
                "The folds are equal, so they count alike. Add their errors",
            )
        weighted = added(
            e * worked(Fraction(n, sum(sizes))) for e, n in zip(row, sizes, strict=True)
        )
        return ask.number(
            "cv-error",
            f"What is the CV error for {self._named(self.asked - 1)}?",
            answer=cv,
            places=self._places(),
            unit="",
            called=("CV", "CV error", "cross-validation error", "MSE", "mean squared error"),
            # Nobody keeps four places on the way to an answer that needs as many.
            routes=[weighted] if self._is_uneven() and self._places() < 4 else [],
            within=(0, None),
            traps=[
                UNWEIGHTED.gives(
                    mean(row) if self._is_uneven() else None,
                    f"That counts a fold of {min(sizes)} rows as much as one of {max(sizes)}.",
                ),
                ONE_FOLD.gives(
                    min(row), "That is only the lowest of the folds. Every fold counts."
                ),
                SUMMED.gives(sum(row), f"That is the total of {len(row)} means, not a mean."),
                BY_TRAINING_ERROR.gives(
                    self.training[self.asked - 1] if self.training else None,
                    "That is the error on rows that the model has seen.",
                ),
            ],
            hints=["Every row is held out once, and every row counts the same."],
            steps=[
                f"{adding}: ${' + '.join(terms)} = {num(cv * divisor)}$.",
                f"Divide by the number of {'rows' if self._is_uneven() else 'folds'}: "
                f"${frac(cv * divisor, divisor)} {equals(cv, self._places())}$.",
            ],
        )

    def _best_part(self) -> AnyPart:
        cv, names = self._cv(), [num(value) for value in self.values]
        best, divisor = (
            self._lowest(cv),
            sum(self._sizes()) if self._is_uneven() else len(self._sizes()),
        )
        tie = " Of values that tie, take the least flexible." if cv.count(cv[best]) > 1 else ""
        rows = [
            [name, f"${num(error * divisor)} / {divisor} {equals(error, self._places())}$"]
            for name, error in zip(names, cv, strict=True)
        ]
        words = [
            self.tuning,
            f"{self.tuning} of",
            *(["λ", "λ ="] if self.tuning == "lambda" else []),
        ]
        return ask.choice(
            "best",
            f"Which value of `{self.tuning}` has the lowest CV error?{tie}",
            options={name: self._named(index) for index, name in enumerate(names)},
            wordings={name: [f"{word} {name}" for word in words] for name in names},
            answer=names[best],
            traps=[
                BY_TRAINING_ERROR.gives(
                    names[self._lowest(list(self.training))] if self.training else None,
                    "It has the lowest training error, but a model can fit its own rows closely "
                    "and still predict new ones badly.",
                ),
                UNWEIGHTED.gives(
                    names[self._lowest([mean(row) for row in self.errors])]
                    if self._is_uneven()
                    else None,
                    "It wins on a plain average of the folds, but larger folds count for more.",
                ),
                ONE_FOLD.gives(
                    names[self._lowest([min(row) for row in self.errors])],
                    f"It has the lowest single error, {num(min(map(min, self.errors)))}, but one "
                    "fold can be lucky.",
                ),
            ],
            hints=["Work out the CV error for every value."],
            steps=[
                "Do the same for every value.",
                table([f"`{self.tuning}`", "CV error"], rows),
                f"The lowest CV error is at {self._named(best)}.",
            ],
        )

    def _fit_part(self, training: tuple[Decimal, ...]) -> AnyPart:
        cv, index = self._cv(), self.asked - 1
        best = self._lowest(cv)
        gap = self._flexibility(index) - self._flexibility(best)
        answer = "neither" if cv[index] == cv[best] else "over" if gap > 0 else "under"
        verdict = {
            "neither": "No value tried has a lower CV error, so there is no sign of either fault.",
            "over": (
                f"So {self._named(index)} is more flexible than the best value, "
                f"{num(self.values[best])}, and it predicts new rows worse. It is fitting noise."
            ),
            "under": (
                f"So {self._named(index)} is less flexible than the best value, "
                f"{num(self.values[best])}, and it predicts new rows worse. It is missing real "
                "pattern."
            ),
        }[answer]
        direction = TUNINGS[self.tuning].direction
        return ask.choice(
            "fit",
            f"Relative to the best value tried, does {self._named(index)} underfit or overfit?",
            options={
                "under": "It underfits: it is too rigid",
                "over": "It overfits: it follows noise",
                "neither": "Neither: it is the best value",
            },
            wordings={
                "under": ("too rigid", "too simple", "high bias"),
                "over": ("too flexible", "too complex", "follows noise", "high variance"),
                "neither": ("best", "best value", "neither, it is the best"),
            },
            answer=answer,
            traps=[
                BACKWARDS.gives({"over": "under", "under": "over"}.get(answer), direction),
                GAP_AS_FAULT.gives(
                    "over" if answer == "neither" and training[index] < cv[index] else None,
                    f"Its training error, {num(training[index])}, is below its CV error, but that "
                    "is usual even for a good model. Compare the CV errors.",
                ),
            ],
            hints=["Is this value more or less flexible than the one with the lowest CV error?"],
            steps=[*([] if answer == "neither" else [direction]), verdict, self._curves(training)],
        )

    def _curves(self, training: tuple[Decimal, ...]) -> Block:
        order = sorted(range(len(self.values)), key=self._flexibility)
        held_out, seen = (
            [(rank, errors[i]) for rank, i in enumerate(order, 1)]
            for errors in (self._cv(), training)
        )
        return chart(
            f"From left to right, `{self.tuning}` is "
            f"{listing(num(self.values[i]) for i in order)}.",
            axis("Rank by flexibility", 1, len(order), 1),
            axis_over("MSE", [*self._cv(), *training]),
            [
                line(held_out, legend="CV error"),
                dots(held_out),
                line(seen, "dashed", "training error"),
                dots(seen, "ring"),
            ],
        )
