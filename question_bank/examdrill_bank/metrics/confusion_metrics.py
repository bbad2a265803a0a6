from fractions import Fraction
from math import ceil, floor
from random import Random
from typing import Literal, Self, get_args

from examdrill.author import Confusion, Level, Misconception, NumberDraft, Page, Problem, Question
from examdrill.author import WorkedCounts, exact, fmt, given, pick, require, worked
from examdrill.author import mock_step
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import SWAPPED_CLASS, SWAPPED_FP_FN
from examdrill_bank.common.scenarios import confusion_matrix as matrix
from examdrill_bank.common.scenarios import population
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, positive_class
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Metric

RATE_OF_ERRORS = Misconception("rate-as-error-rate", "Applying a rate to the wrong labels")
RATE_OF_NEGATIVES = Misconception("rate-as-specificity", "Taking another rate for specificity")

Rate = Literal["specificity", "precision", "accuracy"]
# The metrics for which a manager may set a target.
_AIMS: tuple[Metric, ...] = ("sensitivity", "precision")


class ConfusionMetrics(Question):
    """Get accuracy, sensitivity, specificity, precision and F1 from a matrix, or rebuild one."""

    title = "A confusion matrix and its metrics"
    catches = (matrix.WRONG_DENOMINATOR, RATE_OF_ERRORS)
    serves = ("pa.4.1", "pa.5.1", "srm.1.2")
    mock_steps = (mock_step("specificity"),)

    tp: int = given("True positives: flagged and positive.")
    fp: int = given("False positives: flagged but negative.")
    fn: int = given("False negatives: positive but not flagged.")
    tn: int = given("True negatives: negative and not flagged.")
    metrics: tuple[Metric, ...] = given(
        "The metrics to ask for, in order.",
        default=("accuracy", "sensitivity", "specificity", "precision", "f1"),
    )
    places: int = given("Decimal places for the metrics, from 1 to 6.", default=4)
    ask_counts: bool = given("Ask for the four counts first.", default=True)
    rebuild_from: Rate | None = given(
        "Hide the matrix, and state the sensitivity and this rate. Both must be above 0, and "
        "exact in 6 decimal places.",
        default=None,
    )
    rows: matrix.Side = given("What the rows of the matrix hold.", default="actual")
    negative_first: bool = given("Put the negative class first in the matrix.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting = draw_setting(rng, SETTINGS)
        event = SETTINGS[setting].target
        rate: Rate | None = rng.choice(get_args(Rate)) if level == "hard" else None
        metrics: tuple[Metric, ...]
        if rate:
            c = _draw_round_rates(rng, event, rate)
            metrics = ("specificity" if rate == "precision" else "precision", "f1")
        elif level == "medium":
            c = _draw_matrix(rng, event, rng.randint(120, 400))
            metrics = ("specificity", "sensitivity", "precision", "f1")
        else:
            c = _draw_matrix(rng, event, rng.randint(30, 90))
            metrics = ("accuracy", "sensitivity", rng.choice(("specificity", "precision")))
        return cls(
            tp=c.tp,
            fp=c.fp,
            fn=c.fn,
            tn=c.tn,
            metrics=metrics,
            places=3,
            ask_counts=level != "medium",
            rebuild_from=rate,
            rows="actual" if rate else rng.choice(get_args(matrix.Side)),
            negative_first=level == "medium" and rng.random() < 0.7,
            setting=setting,
        )

    @property
    def counts(self) -> Confusion:
        return Confusion(self.tp, self.fp, self.fn, self.tn)

    def validate(self) -> None:
        for cell in ("tp", "fp", "fn", "tn"):
            require(getattr(self, cell) >= 0, cell, "cannot be negative")
        require(labels.size(self.counts), "tp", "is 0 like the other counts, so there are no cases")
        require(self.metrics, "metrics", "must name at least one metric")
        require(len(set(self.metrics)) == len(self.metrics), "metrics", "names a metric twice")
        require(1 <= self.places <= 6, "places", "must be from 1 to 6")
        if self.rebuild_from:
            require(self.ask_counts, "ask_counts", "must be true when the matrix is to be rebuilt")
            for name in ("sensitivity", self.rebuild_from):
                rate = labels.metric(name, self.counts)
                require(
                    rate and rate == exact.rounded(rate, 6),
                    "rebuild_from",
                    f"needs the {name} to be above 0 and exact in 6 decimal places, so that the "
                    "printed rates fix the counts",
                )

    def pose(self) -> Problem:
        s, c = SETTINGS[self.setting], self.counts
        page = Page()
        counts, reading = matrix.worked_counts(c), []
        if self.rebuild_from:
            sensitivity, other = _rate("sensitivity", c), _rate(self.rebuild_from, c)
            page.say(f"{s.story} {positive_class(s, None)}")
            page.say(matrix.class_sizes(s, labels.size(c), c.tp + c.fn))
            page.add(f"""At the chosen cutoff the sensitivity is exactly {fmt.percent(sensitivity)}
                and the {self.rebuild_from} is exactly {fmt.percent(other)}.""")
            counts = self._rebuild(page, self.rebuild_from)
        else:
            page.say(s.story)
            page.add(positive_class(s, f'"{s.target.yes}"'))
            page.say("The confusion matrix shows the results on a test set.")
            if not all(counts):
                page.add("A ratio with a zero denominator is undefined.")
            page.say(
                matrix.headed_table(c, s.target, self.rows, negative_first=self.negative_first)
            )
            if self.ask_counts:
                counts = self._read(page)
            else:
                reading = self._reading_steps()
        asked: dict[Metric, NumberDraft] = {}
        for name in self.metrics:
            asked[name] = matrix.metric_part(
                page, name, s, counts, self.places, earlier=asked, first_steps=reading
            )
            reading = []
        if c.tp:
            self._judge(page)
        self._review(page)
        return page.problem()

    def _read(self, page: Page) -> WorkedCounts:
        c, event = self.counts, SETTINGS[self.setting].target
        part = page.counts("counts", c)
        part.work(0)
        part.ask("What are TP, FP, FN and TN?")
        part.hint("Read the headings: books and programs lay the matrix out in different ways.")
        part.hint("P or N is the predicted class; T or F says whether the prediction was right.")
        part.step(*self._reading_steps())
        part.trap(SWAPPED_FP_FN, Confusion(c.tp, c.fn, c.fp, c.tn))
        part.why(f"""Here the rows are the {self.rows} classes. A false positive is predicted
            "{event.yes}" but is actually "{event.no}".""")
        part.trap(SWAPPED_CLASS, Confusion(c.tn, c.fn, c.fp, c.tp))
        part.why(f'The positive class is "{event.yes}", wherever the table puts it.')
        return part.answer

    def _rebuild(self, page: Page, name: Rate) -> WorkedCounts:
        c = self.counts
        tp, fp, _, tn = matrix.worked_counts(c)
        cases, positives, negatives = worked(labels.size(c)), c.tp + c.fn, c.fp + c.tn
        sensitivity, rate = worked(_rate("sensitivity", c)), _rate(name, c)
        part = page.counts("counts", c)
        part.work(3)
        part.ask("What are TP, FP, FN and TN?")
        part.hint("Start with the positives: the sensitivity splits them into TP and FN.")
        part.hint(f"Of which group is the {name} a share? Use it to split the negatives.")
        part.step(f"""Sensitivity is a share of the positives, so
            $TP = {sensitivity * positives:=}$ and $FN = {positives - tp:=}$.""")
        part.step(f"The negatives number ${cases - positives:=}$.")
        if name == "specificity":
            part.step(f"""Specificity is a share of the {negatives:,} negatives, so
                $TN = {worked(rate) * negatives:=}$, and $FP = {negatives - tn:=}$.""")
            part.trap(RATE_OF_ERRORS, Confusion(c.tp, c.tn, c.fn, c.fp))
            part.why(f"""The specificity of {fmt.percent(rate)} counts the negatives that are left
                alone.""")
        else:
            if name == "precision":
                group, flagged = "the flagged cases", tp / rate
                part.step(f"""Precision is a share of {group}, so ${flagged:=}$ are flagged. Then
                    $FP = {flagged.result() - tp:=}$ and $TN = {negatives - fp:=}$.""")
            else:
                group, right = "all the cases", rate * cases
                part.step(f"""Accuracy is a share of {group}, so ${right:=}$ labels are right. Then
                    $TN = {right.result() - tp:=}$ and $FP = {negatives - tn:=}$.""")
            cleared, rest = divmod(rate * negatives, 1)
            if not rest:
                part.trap(RATE_OF_NEGATIVES, Confusion(c.tp, negatives - cleared, c.fn, cleared))
                part.why(f"""The {name} of {fmt.percent(rate)} is a share of {group}, not of the
                    negatives.""")
            part.trap(RATE_OF_ERRORS, Confusion(c.fn, c.fp, c.tp, c.tn))
            part.why("The sensitivity counts the positives that are caught, not those missed.")
        part.trap(SWAPPED_FP_FN, Confusion(c.tp, c.fn, c.fp, c.tn))
        part.why("The positives that are missed are the false negatives.")
        return part.answer

    def _judge(self, page: Page) -> None:
        s, c = SETTINGS[self.setting], self.counts
        # Round targets, at least five points to either side of what the model achieves.
        name, target = self.one_of(
            (name, target)
            for name in _AIMS
            for target in (5 * floor(20 * _rate(name, c) - 1), 5 * ceil(20 * _rate(name, c) + 1))
            if 0 < target < 100
        )
        rate, is_catch = _rate(name, c), name == "sensitivity"
        group = f"{s.cases} that {s.target.happen}" if is_catch else f"flagged {s.cases}"
        outcome = "are flagged" if is_catch else s.target.happen
        found = f"{c.tp:,} of the {labels.terms(name, c)[1]:,} {group} {outcome}"
        errors = (
            fmt.counted(c.fp, "false alarm") if is_catch else fmt.counted(c.fn, "miss", "misses")
        )
        verdict = "meets" if 100 * rate > target else "falls short of"
        part = page.written("aim", marks=3)
        part.work(5)
        part.ask(f"""For {s.reader}, the model is useful only if at least {target}% of the {group}
            {outcome}. In three or four plain sentences, say whether it meets that aim, what you
            would do with the cutoff, and what that costs.""")
        part.hint("Which metric is that aim about? Which kind of error does it leave out?")
        part.model(f"The model {verdict} the aim: in our test, {found}, or {fmt.percent(rate, 0)}.")
        part.point(f"Says that it {verdict} the aim, from the {name} of {fmt.percent(rate, 0)}.")
        if verdict == "meets":
            part.model(f"""The cutoff can stay. The price is {errors} in the test, which that aim
                does not count.""")
            part.point("Keeps the cutoff, or moves it only as far as the aim allows.")
        else:
            way, flags = ("lower", "more") if is_catch else ("raise", "only the riskier")
            part.model(f"""I would {way} the cutoff, so as to flag {flags} {s.cases}, and test
                again. The price is likely to be more than the present {errors}.""")
            part.point(f"Says that we should {way} the cutoff.")
        part.point(f"""Names the price:
            {"false alarms" if is_catch else "positives that are missed"}.""")
        part.weak(f"""The accuracy is {fmt.percent(_rate("accuracy", c), 0)}, so the model is good
            enough.""")
        part.why(f"""Accuracy counts every {s.case}, and the aim is only about the {group}. It says
            nothing of the cutoff or the price.""")

    def _review(self, page: Page) -> None:
        c = self.counts
        page.review(matrix.named_table(c))
        middle: Metric = "f1" if "f1" in self.metrics else "accuracy"
        other: Metric = "precision" if middle == "f1" else "specificity"
        values = [labels.metric(name, c) for name in (middle, "sensitivity", other)]
        if None in values:
            tp, fp, fn, tn = matrix.worked_counts(c)
            page.check(f"The four counts cover every case: ${tp + fp + fn + tn:=}$.")
        else:
            inner, first, second = (fmt.num(value, self.places) for value in values)
            page.check(f"""{middle.capitalize()} ({inner}) is a kind of average of sensitivity
                ({first}) and {other} ({second}), so it cannot lie outside them.""")

    def _reading_steps(self) -> list[str]:
        s, along = SETTINGS[self.setting], "row" if self.rows == "predicted" else "column"
        return [
            f"""The {along} "Predicted: {s.target.yes}" holds the flagged {s.cases}:
            TP = {self.tp:,} (actual positives) and FP = {self.fp:,} (actual negatives).""",
            f"""The other {along} holds the rest: FN = {self.fn:,} (actual positives) and
            TN = {self.tn:,} (actual negatives).""",
        ]


def _rate(name: Metric, c: Confusion) -> Fraction:
    return Fraction(*labels.terms(name, c))


def _draw_matrix(rng: Random, event: Event, positives: int) -> Confusion:
    def make() -> Confusion:
        model = population.draw_population(rng, event)
        return _at_some_cutoff(rng, model, positives, round(positives / model.rate) - positives)

    return pick.draw_until(make, lambda c: _teaches(c, event))


def _draw_round_rates(rng: Random, event: Event, name: Rate) -> Confusion:
    """Counts for which the sensitivity and this rate are whole percentages."""

    def make() -> Confusion | None:
        model, cases = population.draw_population(rng, event), rng.choice((5000, 10000, 20000))
        positives = cases * round(100 * model.rate) // 100
        negatives = cases - positives
        rough = _at_some_cutoff(rng, model, positives, negatives)
        tp = positives * round(50 * _rate("sensitivity", rough)) // 50
        rate = Fraction(max(round(100 * _rate(name, rough)), 1), 100)
        fp = {
            "specificity": (1 - rate) * negatives,
            "precision": tp / rate - tp,
            "accuracy": negatives - (rate * cases - tp),
        }[name]
        return None if fp % 1 else labels.from_totals(cases, positives, tp + int(fp), tp)

    counts = pick.draw_until(make, lambda c: c and _teaches(c, event))
    assert counts
    return counts


def _at_some_cutoff(
    rng: Random, model: population.Population, positives: int, negatives: int
) -> Confusion:
    fpr, tpr = model.rates(rng.uniform(0.5, 1.7))
    tp, fp = round(tpr * positives), round(fpr * negatives)
    return Confusion(tp, fp, positives - tp, negatives - fp)


def _teaches(c: Confusion, event: Event) -> bool:
    """It suits the story, a swap shows, and F1 forgives a rounded precision and sensitivity."""
    if min(c.tp, c.fp, c.fn, c.tn) < 4:
        return False
    names: tuple[Metric, ...] = ("precision", "sensitivity", "specificity", "f1")
    p, r, s, f1 = (exact.rounded(_rate(name, c), 3) for name in names)
    harmonic = exact.rounded(Fraction(2 * p * r) / Fraction(p + r), 3)
    suits = population.is_within(population.auc_through(1 - s, r), event.auc)
    return suits and r != s and 20 * abs(p - r) >= 1 and harmonic == f1
