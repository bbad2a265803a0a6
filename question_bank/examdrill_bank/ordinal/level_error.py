from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import compress, permutations, product
from random import Random
from typing import Literal, Self

from examdrill.author import Block, Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, exact, fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.mistakes import ERRORS_CANCELLED
from examdrill_bank.common.scenarios.ordered_levels import MOST_LEVELS, SETTINGS, SettingName
from examdrill_bank.common.scenarios.ordered_levels import introduction
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.ordinal import PLACES, Matrix, Misses

SHARE_WRONG = Misconception("share-of-wrong-levels", "Counting every miss alike")
NEAR_AS_RIGHT = Misconception("near-miss-as-right", "Counting a near miss as right")
MISSES_AS_HITS = Misconception("misses-as-accuracy", "Counting the misses in place of the hits")
MISSES_ONLY = Misconception("divided-by-misses", "Dividing by the misses alone")
EXACTLY_TWO = Misconception("exactly-two-off", "Leaving out the misses of more than two levels")
ACCURACY_DECIDES = Misconception("accuracy-decides-all", "Letting accuracy speak for every measure")
MORE_ERROR = Misconception("more-level-error-better", "Taking a larger error for a better one")

Wins = tuple[bool, ...]
Goal = Literal["exact", "distance", "far"]

MEASURES = ("accuracy", "mean absolute level error", "proportion far off")
CALLED = (MEASURES[:1], (MEASURES[1], "MAE", "mean error"), (MEASURES[2], "far off"))
# Where Model 2 wins: first the four ways in which the measures commonly disagree.
PATTERNS: tuple[Wins, ...] = (
    (True, False, False),
    (False, True, True),
    (True, True, False),
    (False, False, True),
    (True, True, True),
    (False, False, False),
)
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

    actual: tuple[int, ...] = given("Each case's level, numbered from 1.", default=())
    predicted: Matrix = given(
        "For each of one or two models, a list of its predicted levels.", default=()
    )
    matrices: tuple[Matrix, ...] = given(
        "In place of the lists: for each model, a row of counts for each actual level.", default=()
    )
    goal: Goal | None = given(
        "With two models, ask for advice when cost follows any miss ('exact'), its size "
        "('distance') or far misses alone ('far').",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        levels = 4 if level == "hard" else rng.choice([4, 5])
        cases = rng.choice(
            [40, 50] if level == "hard" else [8, 10] if level == "easy" else [10, 12]
        )
        actual = [*range(1, levels + 1)] * (cases // 8)
        actual += rng.choices(range(1, levels + 1), k=cases - len(actual))
        rng.shuffle(actual)
        pattern = rng.choice(PATTERNS[:4] if level == "hard" or rng.random() < 0.6 else PATTERNS)
        pair = pick.draw_until(lambda: _draw_pair(rng, cases, pattern), bool)
        predicted = tuple(_predictions(rng, actual, misses) for misses in pair)
        setting = draw_setting(rng, SETTINGS)
        if level == "hard":
            matrices = tuple(ordinal.matrix(tuple(actual), row, levels) for row in predicted)
            return cls(matrices=matrices, goal=rng.choice(list(GOALS)), setting=setting)
        return cls(
            actual=tuple(actual),
            predicted=predicted[: 1 if level == "easy" else 2],
            setting=setting,
        )

    @property
    def context(self) -> Setting[Grade]:
        return SETTINGS[self.setting]

    @property
    def models(self) -> tuple[str, ...]:
        return (
            ("Model 1", "Model 2") if len(self.matrices or self.predicted) > 1 else ("the model",)
        )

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
        require(
            models <= 2, "matrices" if self.matrices else "predicted", "may hold two models at most"
        )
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
        page.add(
            f"Two models are tested on {cases}." if is_pair else f"A model is tested on {cases}."
        )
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
            {self.context.cases} whose level it predicts exactly?""")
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
        patterns = dict.fromkeys([*PATTERNS, wins])
        part = page.choice("better", _name(wins), {_name(p): _text(p) for p in patterns}, marks=2)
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
        s, index = self.context, list(GOALS).index(goal)
        old, new = ordinal.faults(first)[index], ordinal.faults(second)[index]
        advice = "either model will do" if old == new else f"use Model {1 if old < new else 2}"
        values = [ordinal.measures(misses)[index] for misses in (first, second)]
        a, b = (fmt.num(x, PLACES) if goal == "distance" else fmt.percent(x, 1) for x in values)
        evidence = {
            "exact": f"gets the level exactly right for {a} of {s.cases}, and Model 2 for {b}",
            "distance": f"is off by {a} levels on average, and Model 2 by {b}",
            "far": f"is two or more levels off for {a} of {s.cases}, and Model 2 for {b}",
        }
        part = page.written("advice")
        part.ask(f"""Suppose that {GOALS[goal]}. In three or four sentences, recommend a model to
            {s.reader}.""")
        part.hint("Which of the three measures moves in step with the total cost?")
        part.model(f"""{advice[0].upper()}{advice[1:]}. In our test, Model 1 {evidence[goal]}. That
            is the figure that drives our cost, because {GOALS[goal]}. Other measures weigh near and
            far misses differently and can favour another choice, so we should look again if the
            costs change.""")
        part.point(f"Gives the advice: {advice}.")
        part.point(f"Rests it on the {MEASURES[index]}, with both figures ({a} and {b}).")
        part.point("Ties that measure to the cost of a miss, in everyday words.")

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
        return how, table(
            ["Levels off", *sizes], [[cases.capitalize(), *(misses[s] for s in sizes)]]
        )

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


def _draw_pair(rng: Random, cases: int, pattern: Wins) -> list[Misses]:
    """Two models' misses in which Model 2 wins as `pattern` says, or none if a pool has none."""
    pool = [_draw_misses(rng, cases) for _ in range(10)]
    for (first, old), (second, new) in permutations(
        zip(pool, map(ordinal.faults, pool), strict=True), 2
    ):
        if first[2] and all(
            a != b and (b < a) == won for a, b, won in zip(old, new, pattern, strict=True)
        ):
            return [first, second]
    return []


def _draw_misses(rng: Random, cases: int) -> Misses:
    """How many predictions are off by each number of levels."""
    misses = Counter(
        {
            1: rng.randint(cases // 8, cases // 2),
            2: rng.randint(0, min(8, cases // 4)),
            3: rng.randint(0, 1 + cases // 20),
        }
    )
    misses[0] = cases - misses.total()
    return +misses


def _predictions(rng: Random, actual: list[int], misses: Misses) -> tuple[int, ...]:
    predicted, top = list(actual), max(actual)
    waiting = rng.sample(range(len(actual)), len(actual))
    # The largest misses go first, since only cases near an end of the scale can take them.
    for size in sorted(misses.elements(), reverse=True):
        case = next(case for case in waiting if not top - size < actual[case] <= size)
        waiting.remove(case)
        predicted[case] = rng.choice(
            [p for p in (actual[case] - size, actual[case] + size) if 1 <= p <= top]
        )
    return tuple(predicted)
