from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from random import Random
from typing import Any, Literal, Self

from examdrill.author import Code, Exact, Level, Misconception, Page, Problem, Question, Unit
from examdrill.author import Worked
from examdrill.author import added, exact, fmt, given, mock_step, plot, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import ANY_GAP, BY_TRAINING_ERROR, FLEXIBILITY_BACKWARDS
from examdrill_bank.common.pools import read_pool
from examdrill_bank.common.printouts.tables import column, frame
from examdrill_bank.common.scenarios.regression import SETTINGS, SOURCES, SettingName
from examdrill_bank.common.scenarios.tuning import DRAWN, TUNINGS, TuningName, draw_errors
from examdrill_bank.common.statistics.squared_error import pooled_error

ONE_FOLD = Misconception("best-single-fold", "Judging by the best single fold")
SUMMED = Misconception("summed-fold-errors", "Adding the fold errors without averaging")
UNWEIGHTED = Misconception(
    "unweighted-folds",
    "Not a mistake elsewhere, but not this problem's convention: the folds' plain mean",
)
HELD_OUT = Misconception("trained-on-one-fold", "Swapping the training and held-out rows")
ALL_ROWS = Misconception("trained-on-every-fold", "Training on the held-out fold too")
FIXED_RULE = Misconception("fixed-rule-as-leak", "Taking a row-by-row rule for leakage")
IN_FOLDS = Misconception("training-step-as-leak", "Taking work on the training folds for leakage")

LeakName = Literal["selection", "encoding", "hindsight", "copies", "imputation"]
# A hard problem's folds are groups, among which copies of a row cannot be dealt out.
GROUP_LEAKS: tuple[LeakName, ...] = ("selection", "encoding", "hindsight", "imputation")

FITS = {
    "under": "It underfits: it is too rigid",
    "over": "It overfits: it follows noise",
    "neither": "Neither: it is the best value",
}


class CrossValidation(Question):
    """Combine fold errors, choose a tuning value, and spot overfitting or leakage."""

    title = "Tuning by cross-validation"
    catches = (ONE_FOLD,)
    serves = ("pa.4.1", "pa.4.4", "pa.5.1", "pa.1.3", "srm.1.4")
    mock_steps = (
        mock_step(
            "cv-error",
            "medium",
            omit="(CV) error is",
            reword={"CV error": "cross-validation error"},
        ),
        mock_step("cv-error", "hard"),
    )

    values: tuple[Decimal, ...] = given("The tuning values that were tried; 2 to 20.")
    errors: tuple[tuple[Decimal, ...], ...] = given(
        "For each value, the mean squared error on each of 2 to 10 held-out folds."
    )
    sizes: tuple[int, ...] | None = given(
        "The number of rows in each fold. Leave it out for the plain mean of the folds.",
        default=None,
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
        count = 4 if level == "medium" else 3
        folds = rng.randint(3, 4) if level == "hard" else rng.randint(4, 5)
        tuning = rng.choice(DRAWN)
        values = [TUNINGS[tuning].values[i] for i in sorted(rng.sample(range(7), count))]
        best = rng.randrange(count)
        sizes = [rng.randrange(60, 410, 10)] * folds
        if level == "hard":
            sizes = rng.sample([100, 150, 250, 300, 400, 500], folds)
        errors, training = draw_errors(rng, count, best, sizes)
        order = sorted(range(count), key=values.__getitem__)
        return cls(
            values=tuple(values[i] for i in order),
            errors=tuple(errors[i] for i in order),
            sizes=tuple(sizes),
            training=tuple(training[i] for i in order) if level == "medium" else None,
            asked=rng.randint(1, count),
            tuning=tuning,
            leak=rng.choice(GROUP_LEAKS) if level == "hard" else None,
            setting=draw_setting(rng, SETTINGS),
        )

    @property
    def context(self) -> Setting[Amount]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        count = len(self.values)
        require(2 <= len(set(self.values)) == count <= 20, "values", "needs 2 to 20, all different")
        require(len(self.errors) == count, "errors", "needs a list for each tuning value")
        folds = len(self.errors[0])
        is_even = all(2 <= len(row) == folds <= 10 for row in self.errors)
        require(is_even, "errors", "needs lists of one length, from 2 to 10")
        require(min(map(min, self.errors)) >= 0, "errors", "may not be negative")
        if self.sizes is not None:
            fit = len(self.sizes) == folds and min(self.sizes) > 0
            require(fit, "sizes", f"needs {folds} positive counts")
        if self.training is not None:
            fit = len(self.training) == count and min(self.training) >= 0
            require(fit, "training", f"needs {count} errors, none negative")
        require(1 <= self.asked <= count, "asked", f"must be from 1 to {count}")

    def pose(self) -> Problem:
        page = Page()
        self._stem(page)
        if self.sizes and not (self.training or self.leak):
            self._rows(page, self.sizes)
        chosen = self._best(page, self._error(page))
        if self.training:
            self._fit(page, self.training, chosen)
        if self.leak:
            self._find_leak(page, self.leak)
            self._warn(page)
        elif self.training:
            self._check_report(page, self.training)
        else:
            self._extend_search(page)
        return page.problem()

    def _stem(self, page: Page) -> None:
        page.say(f"""{self.context.story} An analyst tunes `{self.tuning}`,
            {TUNINGS[self.tuning].meaning}, by {len(self._weights)}-fold cross-validation.""")
        if self._is_uneven:
            sizes = fmt.listing(map(fmt.grouped, self._weights))
            # Random folds differ by one row at most, so larger gaps need a reason.
            are_groups = max(self._weights) - min(self._weights) > 1 and self.leak != "copies"
            if are_groups and self.setting in SOURCES:
                source = SOURCES[self.setting]
                page.add(f"The model must work for a new {source}, so each fold is one {source}.")
            page.add(f"The folds hold {sizes} rows, in that order.")
        elif self.sizes:
            page.add(f"The {fmt.grouped(sum(self.sizes))} rows are split evenly.")
        else:
            page.add("The folds are of equal size.")
        page.add("The output gives the mean squared error (MSE) on each fold when it is held out.")
        output: dict[str, list[str]] = {self.tuning: column(self.values)}
        if self.training:
            page.add("The column `train` is the training MSE of the model fitted to all the rows.")
            output["train"] = column(self.training)
        for fold, errors in enumerate(zip(*self.errors, strict=True), 1):
            output[f"fold{fold}"] = column(errors)
        page.say(Code(f"> results\n{frame(output)}"))
        page.say("""The cross-validation (CV) error is the MSE over all the rows, each predicted
            while its fold is held out.""")
        if self._is_uneven:
            page.add("Some books take the plain mean of the folds' errors; do not use that here.")

    def _rows(self, page: Page, sizes: Sequence[int]) -> None:
        rows, held = sum(sizes), sizes[0]
        trained = worked(rows) - held
        unit = Unit("rows", also=("cases", "observations", "records", self.context.cases))
        part = page.count("rows", trained, unit=unit, within=(0, rows))
        part.ask("When fold 1 is held out, how many rows is the model trained on?")
        part.called("training", "training rows", "trained on")
        part.hint("Which rows are kept back to measure that error?")
        part.step(f"""Fold 1 holds {fmt.grouped(held)} rows. The model is trained on all the others:
            ${trained:=}$.""")
        part.trap(HELD_OUT, held, "Those are the rows of fold 1, which are held out for testing.")
        part.trap(ALL_ROWS, rows, "The model must not see the rows on which it is tested.")

    def _error(self, page: Page) -> Worked:
        index, weights, places = self.asked - 1, self._weights, self._places
        row, cv = self.errors[index], self._cv[index]
        base = self.context.target.unit
        squared = (f"{base.name} squared", f"squared {base.name}") if base.scale == 1 else ()
        unit = Unit("", also=squared)
        part = page.number("cv-error", cv, places=places, unit=unit, within=(0, None))
        part.work(1 + self._is_uneven)
        part.ask(f"What is the CV error for {self._named(index)}?")
        part.called("CV", "CV error", "cross-validation error", "MSE", "mean squared error")
        part.hint("Every row is held out once, and every row counts the same.")
        if self._is_uneven:
            folds = list(zip(weights, map(worked, row), strict=True))
            total, counted = added(size * error for size, error in folds), "rows"
            part.step(f"""A fold's size times its MSE is its total squared error. Add these:
                ${total:=}$.""")
            # Nobody keeps four places on the way to an answer that needs as many.
            if places < 4:
                part.route(added(error * Fraction(size, sum(weights)) for size, error in folds))
            part.trap(UNWEIGHTED, exact.mean(row))
            part.why(f"""That is ISLR's definition, and no mistake there. This problem states
                another: the MSE over all the rows, in which a fold of {max(weights):,} rows counts
                for more than one of {min(weights):,}.""")
        else:
            total, counted = added(row), "folds"
            part.step(f"""The folds are equal, so they count alike. Add their errors:
                ${total:=}$.""")
        mean = total.result() / sum(weights)
        part.step(f"Divide by the number of {counted}: ${mean:={places}}$.")
        part.trap(ONE_FOLD, min(row), "That is only the lowest of the folds. Every fold counts.")
        part.trap(SUMMED, sum(row), f"That is the total of {len(row)} means, not a mean.")
        if self.training:
            part.trap(BY_TRAINING_ERROR, self.training[index])
            part.why("That is the error on rows that the model has seen.")
        page.check(f"""An average lies within the range of what is averaged: {mean:{places}} is
            between {fmt.num(min(row))} and {fmt.num(max(row))}.""")
        return part.answer

    def _best(self, page: Page, earlier: Worked) -> list[Worked]:
        """Returns 1 for the value that the answer picks, and 0 for the others."""
        cv, names, divisor = self._cv, list(map(fmt.num, self.values)), sum(self._weights)
        best = self._lowest(cv)
        part = page.choice("best", names[best], {n: self._named(i) for i, n in enumerate(names)})
        part.work(min(8, len(names) - 1 + self._is_uneven))
        part.ask(f"Which value of `{self.tuning}` has the lowest CV error?")
        if cv.count(cv[best]) > 1:
            part.ask("Of values that tie, take the least flexible.")
        else:
            errors = dict(zip(names, map(worked, cv), strict=True))
            errors[names[self.asked - 1]] = earlier
            part.follows({name: -error for name, error in errors.items()})
        for name in names:
            part.wording(name, f"{self.tuning} {name}", f"{self.tuning} of {name}")
            if self.tuning == "lambda":
                part.wording(name, f"λ {name}", f"λ = {name}")
        part.hint("Work out the CV error for every value.")
        rows = [
            [
                name,
                f"${fmt.grouped(error * divisor)} / {divisor:,} {fmt.equals(error, self._places)}$",
            ]
            for name, error in zip(names, cv, strict=True)
        ]
        part.step("Do the same for every value.", table([f"`{self.tuning}`", "CV error"], rows))
        part.step(f"The lowest CV error is at {self._named(best)}.")
        if self.training:
            part.trap(BY_TRAINING_ERROR, names[self._lowest(self.training)])
            part.why("""It has the lowest training error, but a model can fit its own rows closely
                and still predict new ones badly.""")
        if self._is_uneven:
            part.trap(UNWEIGHTED, names[self._lowest(list(map(exact.mean, self.errors)))])
            part.why("""It wins on the plain mean of the folds, which is ISLR's definition and no
                mistake there. This problem states another: the MSE over all the rows, in which
                larger folds count for more.""")
        luckiest = [min(row) for row in self.errors]
        part.trap(ONE_FOLD, names[self._lowest(luckiest)])
        part.why(f"""It has the lowest single error, {fmt.num(min(luckiest))}, but one fold can be
            lucky.""")
        return [part.chose(name) for name in names]

    def _fit(self, page: Page, training: Sequence[Decimal], chosen: Sequence[Worked]) -> None:
        index, best = self.asked - 1, self._lowest(self._cv)
        direction = TUNINGS[self.tuning].direction
        key, named = self._fit_beside(best), self._named(index)
        part = page.choice("fit", key, FITS)
        part.ask(f"Relative to the best value tried, does {named} underfit or overfit?")
        fits = dict.fromkeys(FITS, worked(0))
        for place, is_chosen in enumerate(chosen):
            fits[self._fit_beside(place)] += is_chosen
        part.follows(fits)
        part.wording("under", "too rigid", "too simple", "high bias")
        part.wording("over", "too flexible", "too complex", "follows noise", "high variance")
        part.wording("neither", "best", "best value", "neither, it is the best")
        part.hint("Is this value more or less flexible than the one with the lowest CV error?")
        if key == "neither":
            part.step("No value tried has a lower CV error, so there is no sign of either fault.")
            part.trap(ANY_GAP, "over" if training[index] < self._cv[index] else None)
            part.why(f"""Its training error, {fmt.num(training[index])}, is below its CV error, but
                that is usual even for a good model. Compare the CV errors.""")
        else:
            more, opposite = ("more", "under") if key == "over" else ("less", "over")
            part.step(direction)
            part.step(f"""So {named} is {more} flexible than the best value,
                {fmt.num(self.values[best])}. Its higher CV error is a sign of {key}fitting.""")
            part.trap(FLEXIBILITY_BACKWARDS, opposite, direction)
        part.step(self._curves(training))

    def _find_leak(self, page: Page, name: LeakName) -> None:
        rng, pool = Random(repr(self)), _pool()
        fixed, inside = rng.choice(pool["row_by_row"]), rng.choice(pool["within_training"])
        safe = [*pool["row_by_row"], *pool["within_training"]]
        other = rng.choice([step for step in safe if step not in (fixed, inside)])
        steps = {name: self._of_leak("step"), "fixed": fixed, "inside": inside, "other": other}
        part = page.choice("leak", name, dict(rng.sample(list(steps.items()), 4)))
        part.ask("""Each round of cross-validation holds out one fold and trains on the rest. Which
            of these steps in preparing the data causes leakage?""")
        if wordings := pool["leaks"][name].get("wordings"):
            part.wording(name, *wordings)
        part.hint("Which step lets a held-out row's outcome shape its own prediction?")
        part.step("""A step is safe if it applies a fixed rule to what is known in advance, or
            learns only from the training rows.""")
        part.step(f"Here {self._of_leak('harm')}.")
        part.trap(FIXED_RULE, "fixed")
        part.why("""That applies a fixed rule to each row by itself. It learns nothing from other
            rows or from the target.""")
        part.trap(IN_FOLDS, "inside")
        part.why("""That learns only from the round's training rows, so the held-out fold stays
            unseen.""")

    def _warn(self, page: Page) -> None:
        s, harm, remedy = self.context, self._of_leak("harm"), self._of_leak("remedy")
        part = page.written("warning")
        part.work(5)
        part.ask(f"""In three or four sentences for {s.reader}, explain what that leakage means for
            the reported errors, and what should be done.""")
        part.hint(f"Would the model have the same help when it meets a new {s.case}?")
        miss = s.target.spoken(exact.sqrt(min(self._cv)))
        part.model(f"""The test says that our best model typically misses by about {miss}, but that
            is probably too low, so expect it to do worse on new {s.cases}. The test was not a fair
            one: {harm}. We should {remedy}. Then we should run the comparison again, since another
            model may come out best.""")
        part.point("Says that the reported errors are likely to be too optimistic.")
        part.point(f"Explains why in everyday words: {harm}.")
        part.point(f"Says to test again, with this remedy: {remedy}.")
        part.weak("There is data leakage, so the CV error is biased. The step should be fixed.")
        part.why("""It does not say which way the errors are wrong, how the model was helped, or
            what the fix is, and the reader will not know the terms.""")

    def _extend_search(self, page: Page) -> None:
        s, best, folds = self.context, self._lowest(self._cv), len(self._weights)
        value, tried = self.values[best], sorted(self.values)
        if tried[0] < value < tried[-1]:
            below, above = (fmt.num(tried[tried.index(value) + step]) for step in (-1, 1))
            place, advice = "has a tested value on each side", f"between {below} and {above}"
        else:
            end, side = ("smallest", "below") if value == tried[0] else ("largest", "above")
            place, advice = f"is the {end} that we tried", f"just {side} {fmt.num(value)}"
        part = page.written("search")
        part.work(5)
        part.ask(f"""In three plain sentences, tell {s.reader} how the values were tested, and where
            you would look for a better value of `{self.tuning}`, if the model allows one.""")
        part.hint("Does the best value lie at an end of the range that was tried, or inside it?")
        part.model(f"""We split the {s.cases} into {folds} groups, and tested each setting on each
            group in turn with a model built on the others. The best setting, {self._named(best)},
            {place}. So I would look next at any values {advice}.""")
        part.point(f"Says that each model is tested on {s.cases} that it was not built on.")
        part.point(f"Looks {advice}, or says that there is none, since the best value {place}.")
        part.weak(
            f"We ran {folds}-fold CV. {self._named(best)} has the lowest MSE, so it is optimal."
        )
        part.why("""It names the method without explaining it, and the best value tried need not be
            the best there is.""")

    def _check_report(self, page: Page, training: Sequence[Decimal]) -> None:
        s, best = self.context, self._lowest(self._cv)
        quoted = self.one_of(("training", "CV"))
        verdict = "sound" if quoted == "CV" else "not sound"
        miss = s.target.spoken(exact.sqrt(self._cv[best]))
        part = page.written("report")
        part.ask(f"""A draft report uses the best value's {quoted} error to say how well the model
            will predict new {s.cases}. In three plain sentences, tell {s.reader} whether that is
            sound, and how large a typical miss will be.""")
        part.hint("On which rows is each error measured? An MSE is in squared units.")
        if quoted == "CV":
            reason = f"measured on {s.cases} that the model was not built on"
            part.model(f"""That is sound, since the figure is {reason}. It may be slightly hopeful,
                because we picked the setting that did best in that same test.""")
        else:
            reason = f"measured on the very {s.cases} that the model was built on"
            part.model(f"""That is not sound: the figure is {reason}, which tends to flatter it. We
                should quote the test on {s.cases} that were held back.""")
        part.model(f"By that test, a typical miss is about {miss}.")
        part.point(f"Says that it is {verdict}, because that error is {reason}.")
        part.point(f"Gives a typical miss of about {miss}, the square root of the CV error.")
        figure = self._cv[best] if quoted == "CV" else training[best]
        part.weak(f"""Yes. The MSE is {fmt.grouped(figure, 1)}, so we will be off by about that
            much.""")
        part.why("An MSE is in squared units, and it does not say on which rows it was measured.")

    @property
    def _is_uneven(self) -> bool:
        return len(set(self.sizes or ())) > 1

    @property
    def _weights(self) -> tuple[int, ...]:
        """How much each fold counts."""
        return self.sizes if self.sizes and self._is_uneven else (1,) * len(self.errors[0])

    @cached_property
    def _cv(self) -> list[Fraction]:
        return [pooled_error(row, self._weights) for row in self.errors]

    @cached_property
    def _places(self) -> int:
        return min(12, 1 + max(fmt.places_shown(error) for row in self.errors for error in row))

    def _flexibility(self, index: int) -> Decimal:
        values = TUNINGS[self.tuning].values
        return self.values[index] if values[0] < values[-1] else -self.values[index]

    def _lowest(self, errors: Sequence[Exact]) -> int:
        """The index of the lowest error; of several, the least flexible."""
        return min(range(len(errors)), key=lambda i: (errors[i], self._flexibility(i)))

    def _fit_beside(self, best: int) -> str:
        """The verdict on the value that is asked about, if this one is the best."""
        index = self.asked - 1
        if self._cv[index] == self._cv[best]:
            return "neither"
        return "over" if self._flexibility(index) > self._flexibility(best) else "under"

    def _named(self, index: int) -> str:
        return f"`{self.tuning}` = {fmt.num(self.values[index])}"

    def _of_leak(self, piece: str) -> str:
        text: str = _pool()["leaks"][self.leak][piece]
        s = self.context
        return text.format(case=s.case, cases=s.cases, hindsight=s.target.hindsight)

    def _curves(self, training: Sequence[Decimal]) -> plot.Plot:
        order = sorted(range(len(self.values)), key=self._flexibility)
        held_out = [(rank, self._cv[i]) for rank, i in enumerate(order, 1)]
        seen = [(rank, training[i]) for rank, i in enumerate(order, 1)]
        marks: list[plot.Mark] = [plot.line(held_out, legend="CV error"), plot.dots(held_out)]
        marks += [plot.line(seen, "dashed", "training error"), plot.dots(seen, "ring")]
        x = plot.axis("Rank by flexibility", 1, len(order), 1)
        y = plot.axis_over("MSE", [*self._cv, *training])
        values = fmt.listing(fmt.num(self.values[i]) for i in order)
        return plot.chart(f"From left to right, `{self.tuning}` is {values}.", x, y, marks)


@cache
def _pool() -> dict[str, Any]:
    return read_pool("validation/leaks.toml", dict[str, Any])
