from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import compress, product
from random import Random
from typing import Literal, Self

from examdrill.author import Block, Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, exact, fmt, given, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.mistakes import ERRORS_CANCELLED
from examdrill_bank.common.scenarios.ordered_levels import MOST_LEVELS, SETTINGS, SettingName
from examdrill_bank.common.scenarios.ordered_levels import introduction, noun, worst_rarest
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.ordinal import PLACES, Matrix, Misses
from examdrill_bank.ordinal._predictions import PATTERNS, Wins, draw_lists, draw_matrices

SHARE_WRONG = Misconception("share-of-wrong-levels", "Counting every miss alike")
NEAR_AS_RIGHT = Misconception("near-miss-as-right", "Counting a near miss as right")
MISSES_AS_HITS = Misconception("misses-as-accuracy", "Counting the misses in place of the hits")
MISSES_ONLY = Misconception("divided-by-misses", "Dividing by the misses alone")
EXACTLY_TWO = Misconception("exactly-two-off", "Leaving out the misses of more than two levels")
ACCURACY_DECIDES = Misconception("accuracy-decides-all", "Letting accuracy speak for every measure")
MORE_ERROR = Misconception("more-level-error-better", "Taking a larger error for a better one")

Goal = Literal["exact", "distance", "far"]

MEASURES = ("accuracy", "mean absolute level error", "proportion far off")
CALLED = (MEASURES[:1], (MEASURES[1], "MAE", "mean error"), (MEASURES[2], "far off"))
# In the order of the measures that they call for.
GOALS: dict[Goal, str] = {
    "exact": "every wrong level costs the same to put right, however far off it is",
    "distance": "the cost of a miss is in proportion to the number of levels that it is off",
    "far": "a miss of one level costs nothing, and every larger miss costs the same large sum",
}
MOST_LISTED = 12


class LevelError(Question):
    """Score predicted levels in three ways, which may disagree on the better model."""

    title = "Scoring predicted levels"
    catches = (SHARE_WRONG,)

    actual: tuple[int, ...] = given(
        "The level, from 1 to 7, of each of up to 200 cases.", default=()
    )
    predicted: Matrix = given(
        "For each of one or two models, a list of its predicted levels.", default=()
    )
    matrices: tuple[Matrix, ...] = given(
        "In place of the lists: for each model, a row of counts for each of 3 to 7 actual levels. "
        "Transpose a table that has the predictions in its rows.",
        default=(),
    )
    goal: Goal | None = given(
        "With two models, ask for advice when cost follows any miss ('exact'), its size "
        "('distance') or far misses alone ('far').",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        if level == "hard":
            setting, goal = draw_setting(rng, SETTINGS), rng.choice(list(GOALS))
            sizes = Counter(rng.choices(range(4), (4, 3, 2, 1), k=rng.choice([400, 500])))
            totals = worst_rarest(SETTINGS[setting], sizes.values())
            matrices = draw_matrices(rng, totals, list(GOALS).index(goal))
            return cls(matrices=matrices, goal=goal, setting=setting)
        levels, cases = rng.choice([4, 5]), rng.choice([8, 10] if level == "easy" else [10, 12])
        actual, predicted = draw_lists(rng, levels, cases)
        return cls(
            actual=actual,
            predicted=predicted[:1] if level == "easy" else predicted,
            setting=draw_setting(rng, SETTINGS),
        )

    @property
    def context(self) -> Setting[Grade]:
        return SETTINGS[self.setting]

    @property
    def models(self) -> tuple[str, ...]:
        if len(self.matrices or self.predicted) == 1:
            return ("the model",)
        return "Model 1", "Model 2"

    @property
    def is_listed(self) -> bool:
        return 0 < len(self.actual) <= MOST_LISTED

    def validate(self) -> None:
        if self.matrices:
            levels = len(self.matrices[0])
            rows = [row for matrix in self.matrices for row in matrix]
            sizes = {*map(len, self.matrices), *map(len, rows)}
            require(not (self.actual or self.predicted), "matrices", "replaces the two lists")
            require(
                sizes == {levels} and 3 <= levels <= MOST_LEVELS,
                "matrices",
                f"must be square and of one size, with 3 to {MOST_LEVELS} levels",
            )
            require(
                min(map(min, rows)) >= 0 and any(map(any, rows)),
                "matrices",
                "must hold counts, not all zero",
            )
            require(
                len({tuple(map(sum, matrix)) for matrix in self.matrices}) == 1,
                "matrices",
                "must have the same row totals, since both models score the same cases",
            )
        else:
            require(self.actual, "actual", "is needed, unless 'matrices' is given")
            require(
                {len(row) for row in self.predicted} == {len(self.actual)},
                "predicted",
                "needs a list for each model, as long as 'actual'",
            )
            for field, lists in (("actual", [self.actual]), ("predicted", self.predicted)):
                known = all(1 <= level <= MOST_LEVELS for row in lists for level in row)
                require(known, field, f"must hold levels from 1 to {MOST_LEVELS}")
        models = len(self.matrices or self.predicted)
        field = "matrices" if self.matrices else "predicted"
        require(models <= 2, field, "may hold two models at most")
        require(models == 2 or not self.goal, "goal", "needs two models")

    def pose(self) -> Problem:
        matrices = self._matrices()
        first, *others = map(ordinal.miss_sizes, matrices)
        page = Page()
        self._describe(page, matrices)
        accuracy = worked(first[0]) / first.total() if self.goal else self._accuracy(page, first)
        found = accuracy, self._mean_error(page, first, matrices[0]), self._far_share(page, first)
        if others:
            self._compare(page, found, first, others[0])
        if self.goal:
            self._advise(page, self.goal, first, others[0])
        wrong, levels_off, far = ordinal.faults(first)
        page.check(f"""Each miss adds at least one level, and each far one at least one more. So
            {self.models[0]} must be off by at least ${worked(wrong) + far:=}$ levels in all, and
            its total is {levels_off}.""")
        return page.problem()

    def _describe(self, page: Page, matrices: tuple[Matrix, ...]) -> None:
        s, levels, is_pair = self.context, len(matrices[0]), len(matrices) == 2
        cases = fmt.counted(sum(map(sum, matrices[0])), s.case, s.cases)
        page.say(introduction(s, levels))
        page.add("Two models are" if is_pair else "A model is")
        page.add(f"tested on {cases}.")
        page.add("A prediction is *far off* if it misses by two levels or more.")
        if self.is_listed:
            names = ("Actual", *self.models) if is_pair else ("Actual", "Predicted")
            rows = zip(names, [self.actual, *self.predicted], strict=True)
            header = [s.case.capitalize(), *"ABCDEFGHIJKL"[: len(self.actual)]]
            page.say(table(header, [[name, *row] for name, row in rows]))
            return
        heading = "Predicted" if levels <= 4 else "Pred."
        header = ["Level", *(f"{heading} {level}" for level in range(1, levels + 1))]
        for name, matrix in zip(self.models, matrices, strict=True):
            caption = f"{name}: numbers of {s.cases}." if is_pair else f"Numbers of {s.cases}."
            numbered = enumerate(matrix, 1)
            page.say(table(header, [[f"Actual {k}", *row] for k, row in numbered], caption=caption))

    def _accuracy(self, page: Page, misses: Misses) -> Worked:
        n = misses.total()
        accuracy = worked(misses[0]) / n
        part = page.share("accuracy", accuracy, places=PLACES)
        part.ask(f"""What is the accuracy of {self.models[0]}, the proportion of
            {self.context.cases} whose {noun(self.context)} it predicts exactly?""")
        part.called("accuracy", "acc", "proportion")
        part.hint("Count the predictions that equal the actual level.")
        part.step(*self._tally(0, misses))
        part.step(f"Only those off by 0 count: ${accuracy:={PLACES}}$.")
        part.trap(NEAR_AS_RIGHT, worked(misses[0] + misses[1]) / n)
        part.why(f"""That includes {fmt.counted(misses[1], "miss", "misses")} of one level. Accuracy
            gives no credit for being close.""")
        part.trap(MISSES_AS_HITS, 1 - accuracy, "That is the proportion predicted wrongly.")
        return part.answer

    def _mean_error(self, page: Page, misses: Misses, matrix: Matrix) -> Worked:
        s, n, wrong = self.context, misses.total(), misses.total() - misses[0]
        levels_off = added(worked(size) * misses[size] for size in sorted(misses) if size)
        mean, unit, most = levels_off.result() / n, f"levels per {s.case}", len(matrix) - 1
        part = page.number("mean-error", mean, places=PLACES, unit=unit, within=(0, most))
        part.work(2)
        part.ask(f"What is the mean absolute level error of {self.models[0]}, in levels?")
        part.called("MAE", "MALE", "mean absolute error", "mean absolute level error")
        part.hint("Find how many levels each prediction is off, ignoring the direction.")
        if self.goal:
            part.step(*self._tally(0, misses))
        part.step(f"Add up the levels off: ${levels_off:=}$.")
        part.step(f"Average over all the {s.cases}: ${mean:={PLACES}}$.")
        part.trap(SHARE_WRONG, worked(wrong) / n)
        part.why(f"""That counts each of the misses as 1, but the worst is
            {fmt.counted(max(misses), "level")} off.""")
        net = sum((p - a) * count for a, row in enumerate(matrix) for p, count in enumerate(row))
        part.trap(ERRORS_CANCELLED, worked(abs(net)) / n)
        part.why("""A prediction that is too high does not make up for one that is too low. Drop the
            signs before adding.""")
        part.trap(MISSES_ONLY, exact.ratio(levels_off.value, wrong), self._among_all(wrong, n))
        return part.answer

    def _far_share(self, page: Page, misses: Misses) -> Worked:
        n, (wrong, _, far) = misses.total(), ordinal.faults(misses)
        share = worked(far) / n
        part = page.share("far-share", share, places=PLACES)
        part.ask(f"For what proportion of the {self.context.cases} is {self.models[0]} far off?")
        part.called("proportion", "share", "far off", "proportion far off")
        part.hint("Count the misses of two levels or more, in both directions.")
        part.step(f"Count those off by 2 or more, and divide: ${share:={PLACES}}$.")
        part.trap(EXACTLY_TWO, worked(misses[2]) / n)
        part.why(f"A miss of {max(misses)} levels is far off too.")
        part.trap(MISSES_ONLY, exact.ratio(far, wrong), self._among_all(wrong, n))
        part.trap(SHARE_WRONG, worked(wrong) / n)
        part.why(f"That includes {fmt.counted(misses[1], 'miss', 'misses')} of only one level.")
        return part.answer

    def _compare(self, page: Page, found: Sequence[Worked], first: Misses, second: Misses) -> None:
        n, old, new = first.total(), ordinal.measures(first), ordinal.measures(second)
        wins = ordinal.wins(new, old)
        patterns = PATTERNS if wins in PATTERNS else list(product([True, False], repeat=3))
        part = page.choice("better", _name(wins), {_name(p): _text(p) for p in patterns}, marks=2)
        part.work(3)
        part.ask(f"""Compare the models on three measures: {fmt.listing(MEASURES)}. On which is
            Model 2 strictly better than Model 1?""")
        for pattern in patterns:
            part.wording(_name(pattern), *_wordings(pattern))
        # Rounding an earlier answer must not break a tie.
        if all(fmt.num(a, PLACES) != fmt.num(b, PLACES) for a, b in zip(old, new, strict=True)):
            won = [worked(new[0]).above(found[0]), found[1].above(new[1]), found[2].above(new[2])]
            part.follows({_name(p): _agreement(p, won) for p in patterns})
        part.hint("Work out all three for both models. Which way is better for each?")
        part.step(*self._tally(1, second))
        part.step("Higher is better for accuracy, and lower for the other two.")
        rows = [
            [measure.capitalize(), *(f"${x * n} / {n} {fmt.equals(x, PLACES)}$" for x in values)]
            for measure, *values in zip(MEASURES, old, new, strict=True)
        ]
        part.step(table(["Measure", *self.models], rows))
        part.trap(ACCURACY_DECIDES, _name((wins[0],) * 3))
        part.why(f"""Model 1 has {first[0]} exactly right and Model 2 has {second[0]}, but that says
            nothing of how far off the rest are.""")
        if (larger := tuple(b > a for a, b in zip(old, new, strict=True))) in patterns:
            part.trap(MORE_ERROR, _name(larger))
            part.why("Higher is better for accuracy alone. The other two measure error.")

    def _advise(self, page: Page, goal: Goal, first: Misses, second: Misses) -> None:
        s, measure = self.context, list(GOALS).index(goal)
        old, new = ordinal.faults(first)[measure], ordinal.faults(second)[measure]
        gap, margin = abs(old - new), self._chance_gap(measure, first, second)
        leader = "Model 1" if old < new else "Model 2"
        cases, lead = (fmt.counted(n, s.case, s.cases) for n in (first.total(), gap))
        if goal == "distance":
            lead = fmt.counted(gap, "level")
        values = [ordinal.measures(misses)[measure] for misses in (first, second)]
        a, b = (fmt.num(x, PLACES) if goal == "distance" else fmt.percent(x, 1) for x in values)
        evidence = {
            "exact": f"exactly right for {a} of them, and Model 2's for {b}",
            "distance": f"off by {a} levels on average, and Model 2's by {b}",
            "far": f"two or more levels off for {a} of them, and Model 2's for {b}",
        }
        part = page.written("advice")
        part.work(5)
        part.ask(f"""Suppose that {GOALS[goal]}. In three or four sentences, tell {s.reader} which
            model the test favours, why, and how firm the evidence is.""")
        part.hint("Which of the three measures moves in step with the total cost?")
        part.hint("Turn the gap back into a count. Could another sample easily reverse it?")
        part.step(f"The total cost moves in step with the {MEASURES[measure]}.")
        if gap:
            part.step(f"""{leader} leads by {lead} in all. As a rough guide, at two standard errors,
                chance could account for a lead of up to {margin:,}.""")
        if gap > margin:
            part.model(f"Use {leader}.")
            part.point(f"Recommends {leader}, and says that its lead is too large to be chance.")
        elif gap:
            part.model(f"{leader} is ahead, but this test does not settle the choice.")
            part.point(f"Says that {leader} is ahead, by so little that it could be chance.")
        else:
            part.model("This test favours neither model.")
            part.point("Says that the test favours neither model.")
        part.model(f"""In our test on {cases}, Model 1's prediction of the {noun(s)} is
            {evidence[goal]}. That is the figure that drives our cost, because {GOALS[goal]}.""")
        if gap > margin:
            part.model(f"""A lead of {lead} in all is too large to put down to chance, but we should
                look again if the costs change, since other measures can favour the other model.""")
        elif gap:
            part.model(f"""On these figures a lead of {lead} in all could be chance, so we should
                test on more {s.cases} before committing to either.""")
        part.point(f"Rests it on the {MEASURES[measure]}, with both figures ({a} and {b}).")
        part.point("Ties that measure to the cost of a miss, in everyday words.")
        part.weak("""Use whichever model wins on more of the three measures, as it is better
            overall.""")
        part.why(f"""Only the {MEASURES[measure]} follows the cost here. It gives no figures, and
            does not ask whether the gap could be chance.""")

    def _chance_gap(self, measure: int, first: Misses, second: Misses) -> int:
        """Two matrices do not say which cases both models miss, so they leave more to chance."""
        if self.matrices:
            return ordinal.chance_gap(ordinal.unpaired_squares(first, second, measure))
        squares = 0
        for actual, *predicted in zip(self.actual, *self.predicted, strict=True):
            old, new = (ordinal.miss_costs(abs(actual - p))[measure] for p in predicted)
            squares += (old - new) ** 2
        return ordinal.chance_gap(squares)

    def _matrices(self) -> tuple[Matrix, ...]:
        if self.matrices:
            return self.matrices
        levels = max(3, *self.actual, *map(max, self.predicted))
        return tuple(ordinal.matrix(self.actual, row, levels) for row in self.predicted)

    def _tally(self, model: int, misses: Misses) -> tuple[str, Block]:
        """The step that counts one model's cases by the size of the miss."""
        name, cases, sizes = self.models[model], self.context.cases, range(max(misses) + 1)
        if self.is_listed:
            gaps = (abs(a - p) for a, p in zip(self.actual, self.predicted[model], strict=True))
            how = f"""In the table's order, {name} is off by {fmt.listing(map(str, gaps))}. Tally
                these."""
        else:
            how = f"""Tally the {cases} for {name}. The main diagonal is off by 0, the diagonals on
                both sides of it by 1, and so on."""
        tallies = [cases.capitalize(), *(str(misses[size]) for size in sizes)]
        return how, table(["Levels off", *sizes], [tallies])

    def _among_all(self, wrong: int, n: int) -> str:
        return f"""That divides by the number of misses, {wrong}. Divide by all the
            {self.context.cases}, {n}."""


def _name(wins: Wins) -> str:
    return "+".join(compress(("accuracy", "mean", "far"), wins)) or "none"


def _agreement(wins: Wins, won: Sequence[Worked]) -> Worked:
    """On how many measures an option says what was found."""
    return added(found if claimed else 1 - found for claimed, found in zip(wins, won, strict=True))


def _text(wins: Wins) -> str:
    if all(wins):
        return "All three"
    if not any(wins):
        return "None of the three"
    return f"{fmt.listing(compress(MEASURES, wins)).capitalize()} only"


@cache
def _wordings(wins: Wins) -> list[str]:
    if not any(wins):
        return ["none", "none of them"]
    named = product(*compress(CALLED, wins))
    said = dict.fromkeys(join(names) for names in named for join in (fmt.listing, ", ".join))
    return [*said, "all", "all 3", "all of them"] if all(wins) else [*said]
