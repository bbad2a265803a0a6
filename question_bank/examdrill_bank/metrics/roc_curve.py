from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, Self, get_args

from examdrill.author import Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, exact, fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import SHARE_OF_ALL_CASES, WRONG_SIDE
from examdrill_bank.common.scenarios import confusion_matrix as matrix
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.population import suits_small_sample
from examdrill_bank.common.scenarios.roc import AUC_CALLED, AXES, FLAG_ALL, FLAG_NONE, Roc
from examdrill_bank.common.scenarios.roc import draw_curve, require_curve
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, ScaleName, SettingName
from examdrill_bank.common.statistics import rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.statistics.rankings import Curve
from examdrill_bank.common.wording import a
from examdrill_bank.metrics._checks import require_askable, require_one_source
from examdrill_bank.metrics._samples import note_rich_sample

SWAPPED_AXES = Misconception("swapped-roc-axes", "Swapping the axes of the ROC curve")
CUTOFF_AS_RATE = Misconception("cutoff-as-rate", "Taking the cutoff for a rate")
RATES_AS_COUNTS = Misconception("rates-as-counts", "Treating the two classes as equally large")
RATE_OF_EVERYONE = Misconception("rate-of-all-cases", "Applying a class's rate to all the cases")
TALL_STRIPS = Misconception("strips-too-tall", "Squaring off a slope at its top")
SHORT_STRIPS = Misconception("strips-too-short", "Squaring off a slope at its foot")
AREA_ABOVE = Misconception("area-above-curve", "Measuring the area above the curve")
FROM_DIAGONAL = Misconception("area-from-diagonal", "Measuring only down to the diagonal")
BEST_LOOKING = Misconception("best-looking-point", "Choosing a cutoff from the rates alone")

Ask = Literal["sensitivity", "specificity", "false-positives", "precision", "area", "accuracy"]

ASKS: dict[Level, tuple[Ask, ...]] = {
    "easy": ("sensitivity", "specificity", "false-positives"),
    "medium": ("sensitivity", "specificity", "area"),
    "hard": ("precision", "area", "accuracy"),
}


class RocCurve(Question):
    """Build an ROC curve from scores, and read rates, counts and the area off one."""

    title = "An ROC curve"
    catches = (matrix.FPR_AS_SPECIFICITY, RATES_AS_COUNTS)
    serves = ("pa.4.1", "pa.5.1")

    scores: Scores | None = given("Each case's score, to build the curve from.", default=None)
    outcomes: Outcomes | None = given("Each case's outcome: 1 (positive) or 0.", default=None)
    curve: Curve | None = given(
        "In place of cases, a curve to read: [cutoff, false positive rate, true positive rate] "
        "for each point between its ends. Each rate must give a whole number of cases.",
        default=None,
    )
    positives: int = given("How many positives lie behind the curve to read.", default=1000)
    negatives: int = given("How many negatives lie behind the curve to read.", default=1000)
    cutoff: Decimal | None = given(
        "A cutoff to ask about, which for a curve is one of its own; the rule is >=.", default=None
    )
    asks: tuple[Ask, ...] | None = given("The parts; by default, all that can be.", default=None)
    scale: ScaleName = scored.scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        if level == "medium":
            return pick.draw_until(lambda: cls._draw_to_build(rng, level), cls._suits_story)
        if level == "easy":
            return cls._draw_to_read(rng, level, draw_setting(rng, SETTINGS))
        if rng.random() < 0.45:
            setting = draw_setting(rng, SETTINGS)
            return pick.draw_until(
                lambda: cls._draw_to_read(rng, level, setting), cls._rewards_counting
            )
        # Only where positives are fairly common does a cutoff beat flagging none.
        return pick.draw_until(
            lambda: cls._draw_to_read(rng, level, "claims", common=True),
            lambda q: q._rewards_counting() and q.roc.most_accurate.tp,
        )

    @classmethod
    def _draw_to_build(cls, rng: Random, level: Level) -> Self:
        scale = scored.draw_scale(rng, level)
        positives, negatives = rng.choice([(4, 4), (4, 5), (5, 4), (5, 5)])
        tie = rng.random() < 0.6
        scores, outcomes = scored.draw_cases(rng, positives, negatives, scale, tie=tie)
        # At a false positive rate of one half, mistaking it for specificity would not show.
        stops = [s for s in rankings.sweep(scores, outcomes)[2:-1] if 2 * s.fp != negatives]
        # A sensitivity of 1 would be the largest of any five options.
        stops = [stop for stop in stops if stop.tp < positives] or stops
        return cls(
            scores=scores,
            outcomes=outcomes,
            cutoff=rng.choice(stops).cutoff,
            asks=ASKS[level],
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

    @classmethod
    def _draw_to_read(
        cls, rng: Random, level: Level, setting: SettingName, *, common: bool = False
    ) -> Self:
        event = SETTINGS[setting].target
        if common:
            event = event.with_typical("0.15", event.typical[1])
        rows, positives, negatives = draw_curve(rng, event, 4 if level == "easy" else 3)
        return cls(
            curve=rows,
            positives=positives,
            negatives=negatives,
            cutoff=rng.choice(rows)[0],
            asks=ASKS[level],
            scale="probability",
            setting=setting,
        )

    @property
    def roc(self) -> Roc:
        if self.curve:
            return Roc.from_rates(self.curve, self.positives, self.negatives)
        stops = rankings.sweep(self.scores or {}, self.outcomes or {})
        return Roc(stops, stops[-1].tp, stops[-1].fp)

    def validate(self) -> None:
        require_one_source(self.scores, self.outcomes, "curve", self.curve)
        if self.scores and self.outcomes:
            scored.require_both_classes(self.scores, self.outcomes)
        if self.curve:
            require_curve(self.curve, self.positives, self.negatives)
            cutoffs = [cutoff for cutoff, _, _ in self.curve]
            require(self.cutoff in (None, *cutoffs), "cutoff", "must be one of the curve's")
        require_askable(self.asks, self._possible())

    def pose(self) -> Problem:
        s, roc, asks = SETTINGS[self.setting], self.roc, self.asks or self._possible()
        page = Page()
        rule = f"{a(s.case).capitalize()} is flagged when its score is at least the cutoff."
        if self.scores and self.outcomes:
            rule += " The ROC curve joins the points of successive cutoffs with straight lines."
            page.say(*scored.cases_stem(s, self.scale, self.scores, self.outcomes, rule))
            note_rich_sample(page, self.setting, self.outcomes)
            page.say(roc.empty_grid())
        else:
            page.say(f"""{scored.opening(s, self.scale)} {rule} The ROC curve comes from
                {roc.class_sizes}, and is straight between its points.""")
            page.say(*roc.to_read())
        if self.cutoff is not None:
            self._at_cutoff(page, roc, self.cutoff, asks)
        if "area" in asks:
            self._area(page, roc)
        if "accuracy" in asks:
            self._best_accuracy(page, roc)
        if self.cutoff is not None:
            self._judge_move(page, roc, self.cutoff, marks=3 if "area" in asks else 2)
        self._review(page, roc, asks)
        return page.problem()

    def _at_cutoff(self, page: Page, roc: Roc, cutoff: Decimal, asks: tuple[Ask, ...]) -> None:
        fpr, tpr = map(worked, roc.point(roc.at(cutoff)))
        # A rate that its answer rounds would not lead back to a whole count.
        if "sensitivity" in asks:
            sensitivity = self._sensitivity(page, roc, cutoff)
            if not 100 * tpr.value % 1:
                tpr = sensitivity
        if "specificity" in asks:
            specificity = self._specificity(page, roc, cutoff)
            if not 100 * fpr.value % 1:
                fpr = (1 - specificity).result()
        tp, fp = tpr * roc.positives, fpr * roc.negatives
        if "false-positives" in asks:
            self._false_positives(page, roc, cutoff, fp)
        if "precision" in asks:
            self._precision(page, roc, cutoff, tp, fp)

    def _sensitivity(self, page: Page, roc: Roc, cutoff: Decimal) -> Worked:
        stop, at = roc.at(cutoff), fmt.num(cutoff)
        tpr = worked(stop.tp) / roc.positives
        part = page.share("sensitivity", tpr, places=2)
        part.work(0 if self.curve else 1)
        part.ask(f"What is the sensitivity at the cutoff {at}?")
        part.called(*matrix.CALLED["sensitivity"])
        part.hint("Sensitivity is the true positive rate: the share of the positives flagged.")
        part.step(self._finding_step(roc, cutoff))
        part.step("Sensitivity is the true positive rate, the height of the point:")
        if self.curve:
            part.add(f"{tpr:2}.")
        else:
            part.add(f"${tpr:=2}$.")
            part.trap(WRONG_SIDE, Fraction(roc.strictly_above(cutoff).tp, roc.positives))
            part.why(f"A score of exactly {at} is flagged.")
        part.trap(SWAPPED_AXES, Fraction(stop.fp, roc.negatives))
        part.why("That is the share of the negatives flagged, which runs across the plot.")
        if not self.curve:
            part.trap(SHARE_OF_ALL_CASES, Fraction(stop.tp, roc.size))
            part.why(f"That divides by all {roc.size} cases, and not by the positives alone.")
        elif self.scale == "probability":
            part.trap(CUTOFF_AS_RATE, cutoff)
            part.why(f"The label {at} is the cutoff that gives the point, and is on neither axis.")
        return part.answer

    def _specificity(self, page: Page, roc: Roc, cutoff: Decimal) -> Worked:
        stop, at = roc.at(cutoff), fmt.num(cutoff)
        fpr = worked(stop.fp) / roc.negatives
        if self.curve:
            fpr = fpr.result()
        part = page.share("specificity", 1 - fpr, places=2)
        part.ask(f"What is the specificity at the cutoff {at}?")
        part.called(*matrix.CALLED["specificity"])
        part.hint("The axis across shows the share of the negatives that are wrongly flagged.")
        part.step(f"The false positive rate, across the plot, is ${fpr:tex}$.")
        part.step(f"Specificity is the rest of the negatives: ${1 - fpr:=2}$.")
        part.trap(matrix.FPR_AS_SPECIFICITY, fpr)
        part.why("""That is the share of the negatives that are flagged. Specificity is the share
            that are left alone.""")
        if not self.curve:
            part.trap(WRONG_SIDE, 1 - Fraction(roc.strictly_above(cutoff).fp, roc.negatives))
            part.why(f"A score of exactly {at} is flagged.")
        part.trap(SWAPPED_AXES, 1 - Fraction(stop.tp, roc.positives))
        part.why("That is the share of the positives missed. Use the other axis.")
        return part.answer

    def _false_positives(self, page: Page, roc: Roc, cutoff: Decimal, fp: Worked) -> None:
        unit = SETTINGS[self.setting].unit_of("false positives", "FPs", "false alarms")
        part = page.count("false-positives", fp, unit=unit, within=(0, roc.size))
        part.ask(f"How many false positives are there at the cutoff {fmt.num(cutoff)}?")
        part.hint("The false positive rate is a share of the negatives.")
        part.step(f"Apply the false positive rate to the negatives: ${fp:=}$.")
        part.trap(RATE_OF_EVERYONE, fp / roc.negatives * roc.size)
        part.why(f"""That applies the rate to all {roc.size:,} cases. Only a negative can be a false
            positive.""")
        part.trap(matrix.FPR_AS_SPECIFICITY, roc.negatives - fp)
        part.why("Those are the negatives that are rightly left alone.")

    def _precision(self, page: Page, roc: Roc, cutoff: Decimal, tp: Worked, fp: Worked) -> None:
        fpr, tpr = roc.point(roc.at(cutoff))
        precision = tp.result() / (tp.result() + fp.result())
        part = page.share("precision", precision if tp or fp else None, places=2)
        part.work(2)
        part.ask(f"What is the precision at the cutoff {fmt.num(cutoff)}?")
        part.called(*matrix.CALLED["precision"])
        part.hint("Precision is on neither axis. Find TP and FP as counts.")
        part.step(self._finding_step(roc, cutoff))
        if self.curve:
            part.add(f"So TP is ${tp:=}$ and FP is ${fp:=}$.")
        if tp or fp:
            part.step(f"Precision is the share of the flagged that are positive: ${precision:=2}$.")
        else:
            part.step("Nothing is flagged, so precision is undefined.")
        part.trap(RATES_AS_COUNTS, exact.ratio(tpr, tpr + fpr))
        part.why(f"""One rate is a share of {fmt.counted(roc.positives, "positive")} and the other
            of {fmt.counted(roc.negatives, "negative")}. Turn them into counts first.""")
        part.trap(matrix.WRONG_DENOMINATOR, tpr)
        part.why("""That is the height of the point: TP over the positives. Precision is TP over the
            flagged cases.""")

    def _area(self, page: Page, roc: Roc) -> None:
        strips = [(x0, x1, y0, y1) for (x0, y0), (x1, y1) in roc.strips]
        areas = [worked(x1 - x0) * ((worked(y0) + y1) / 2) for x0, x1, y0, y1 in strips]
        area = added([strip.shown(fmt.trimmed(strip.value, 3)) for strip in areas])
        part = page.share("area", area, places=3, marks=2)
        part.work(3)
        part.called(*AUC_CALLED)
        if self.curve:
            part.ask("What is the area under the curve?")
        else:
            part.ask("What is the area under the ROC curve of these scores?")
            part.hint("Take each score in turn as the cutoff, from the highest down.")
            part.step("""Start at (0, 0) and lower the cutoff through the scores. A positive moves
                the curve up and a negative moves it across; a tie between the two does both at
                once, on a slope.""")
            points = [(stop, roc.point(stop)) for stop in roc.stops]
            stops = [(s.cutoff, s.tp, s.fp, _rate(x), _rate(y)) for s, (x, y) in points]
            part.step(table(["Cutoff", "TP", "FP", *AXES], stops))
        part.hint("Cut the area into upright strips. Each is its width times its mean height.")
        part.step("""Cut the area into upright strips. Each is its width times the mean of its two
            heights.""")
        rows = [
            (f"{_rate(x0)} to {_rate(x1)}", _rate(y0), _rate(y1), fmt.trimmed(strip.value, 3))
            for (x0, x1, y0, y1), strip in zip(strips, areas, strict=True)
        ]
        part.step(table(["Strip", "Left height", "Right height", "Area"], rows))
        part.step(f"Add the strips to get the AUC: ${area:=3}$.")
        # A strip's width may also come from the rounded rates at its two sides.
        part.route(
            added([(worked(x1) - x0) * ((worked(y0) + y1) / 2) for x0, x1, y0, y1 in strips])
        )
        why = "Under a sloping segment the strip is a trapezoid: use the mean of its two heights."
        part.trap(TALL_STRIPS, exact.total([(x1 - x0) * y1 for x0, x1, _, y1 in strips]), why)
        part.trap(SHORT_STRIPS, exact.total([(x1 - x0) * y0 for x0, x1, y0, _ in strips]), why)
        part.trap(AREA_ABOVE, 1 - area)
        part.why("""That is the rest of the square. The true positive rate goes up the plot, and the
            area lies below the curve.""")
        if 2 * area.value > 1:
            part.trap(FROM_DIAGONAL, area - Fraction(1, 2))
            part.why("""The area goes down to the axis, so it includes the triangle under the
                diagonal.""")

    def _best_accuracy(self, page: Page, roc: Roc) -> None:
        most, balanced = roc.right(roc.most_accurate), roc.most_balanced
        accuracy, (fpr, tpr) = worked(most) / roc.size, roc.point(balanced)
        part = page.share("accuracy", accuracy, places=3, marks=2)
        part.work(min(8, len(roc.path)))
        part.ask("What is the highest accuracy at any point of the curve, including its two ends?")
        part.called(*matrix.CALLED["accuracy"], "highest accuracy", "best accuracy", "max accuracy")
        part.hint("At each point, turn the two rates into counts of TP and TN, and add them.")
        part.step("""At each point, TP is the sensitivity times the positives, and TN is the
            specificity times the negatives. Their sum is the number of right labels.""")
        ends = {FLAG_NONE: "flag none", FLAG_ALL: "flag all"}
        rows = []
        for cutoff, tp, fp in roc.path:
            tn = roc.negatives - fp
            rows.append([ends.get(cutoff, fmt.num(cutoff)), *map(fmt.grouped, (tp, tn, tp + tn))])
        part.step(table(["Cutoff", "TP", "TN", "TP + TN"], rows, align="rrrr"))
        part.step(f"The largest sum is {most:,}, so the highest accuracy is ${accuracy:=3}$.")
        part.trap(BEST_LOOKING, Fraction(roc.right(balanced), roc.size))
        part.why(f"""That is at the point farthest above the diagonal. With {roc.class_sizes}, the
            two rates do not weigh the same.""")
        part.trap(matrix.UNWEIGHTED, (tpr + 1 - fpr) / 2)
        part.why(f"""That weighs the two classes alike. Accuracy counts cases, and there are
            {roc.class_sizes}.""")

    def _judge_move(self, page: Page, roc: Roc, cutoff: Decimal, marks: int) -> None:
        s, old = SETTINGS[self.setting], roc.at(cutoff)
        trades = {fmt.num(t.cutoff): t for t in roc.stops if t.tp != old.tp and t.fp != old.fp}
        if not trades:
            return
        aims = {
            "misses": f"miss fewer {s.cases} that {s.target.happen}",
            "alarms": "raise fewer false alarms",
        }
        (aim, wish), (at, new) = self.one_of(aims.items()), self.one_of(trades.items())
        is_lower = new.tp > old.tp
        verdict = "serves" if is_lower == (aim == "misses") else "works against"
        misses = f"from {roc.positives - old.tp:,} to {roc.positives - new.tp:,}"
        alarms = f"from {old.fp:,} to {new.fp:,}"
        part = page.written("move", marks=marks)
        part.work(5)
        part.ask(f"""To {wish}, {s.reader} proposes moving the cutoff from {fmt.num(cutoff)} to
            {at}. In three plain sentences, say whether that serves the aim, and what it does to
            both kinds of error.""")
        part.hint("Find the misses and the false alarms at each of the two cutoffs.")
        part.model(f"""The move {verdict} that aim, because it flags
            {"more" if is_lower else "fewer"} {s.cases}. On these data, the misses go {misses}, and
            the false alarms {alarms}.""")
        if verdict == "serves":
            part.model("It is worth making if the errors saved cost more than those added.")
        else:
            part.model(f"For that aim the cutoff must go {'up' if is_lower else 'down'} instead.")
        part.point(f"Says that the move {verdict} the aim.")
        part.point(f"Gives the change in misses, {misses}, as counts or as rates.")
        part.point(f"Gives the change in false alarms, {alarms}, as counts or as rates.")
        gain = "sensitivity" if is_lower else "specificity"
        part.weak(f"The move raises the {gain}, so it makes the model better.")
        part.why("""A cutoff only trades one kind of error for the other, along the same curve. It
            gives one side of the trade, in a term that the reader may not know.""")

    def _review(self, page: Page, roc: Roc, asks: tuple[Ask, ...]) -> None:
        page.review(roc.chart())
        if self.cutoff is not None and "area" not in asks:
            fp = roc.at(self.cutoff).fp
            page.check(f"""At {fmt.num(self.cutoff)}, the false positives and the true negatives
                must make up the negatives: ${worked(fp) + (roc.negatives - fp):=}$.""")
        else:
            x, y = map(worked, roc.point(roc.most_balanced))
            page.check(f"""The curve passes through ({x}, {y}) and never falls, so the area under it
                is at least the rectangle to the right of that point:
                ${(1 - x).result() * y:=}$.""")

    def _suits_story(self) -> bool:
        area = rankings.trapezoids(self.roc.points)
        return suits_small_sample(SETTINGS[self.setting].target, area)

    def _rewards_counting(self) -> bool:
        """Whether the point that looks best is not the most accurate."""
        roc = self.roc
        return roc.right(roc.most_accurate) > roc.right(roc.most_balanced)

    def _possible(self) -> tuple[Ask, ...]:
        return ("area", "accuracy") if self.cutoff is None else get_args(Ask)

    def _finding_step(self, roc: Roc, cutoff: Decimal) -> str:
        stop, at = roc.at(cutoff), fmt.num(cutoff)
        if self.curve:
            across, up = map(fmt.num, roc.point(stop))
            return f"The point for {at} is {across} across and {up} up."
        return f"""The scores of at least {at} belong to {stop.tp} of the
            {fmt.counted(roc.positives, "positive")} and {stop.fp} of the
            {fmt.counted(roc.negatives, "negative")}."""


def _rate(rate: Fraction) -> str:
    return fmt.trimmed(rate, 2)
