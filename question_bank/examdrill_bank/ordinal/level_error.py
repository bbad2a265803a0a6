from collections import Counter
from fractions import Fraction
from itertools import permutations
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Problem,
    Question,
    ask,
    counted,
    draw_until,
    equals,
    frac,
    given,
    listing,
    ratio,
    require,
    table,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import ERRORS_CANCELLED
from examdrill_bank.common.scenarios.ordered_levels import (
    MOST_LEVELS,
    SETTINGS,
    SettingName,
    introduction,
)
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.ordinal import PLACES, Matrix
from examdrill_bank.ordinal._two_models import GOALS, PATTERNS, Goal, Wins, advice_part, better_part

SHARE_WRONG = Misconception("share-of-wrong-levels", "Counting every miss alike")
NEAR_AS_RIGHT = Misconception("near-miss-as-right", "Counting a near miss as right")
MISSES_AS_HITS = Misconception("misses-as-accuracy", "Counting the misses in place of the hits")
MISSES_ONLY = Misconception("divided-by-misses", "Dividing by the misses alone")
EXACTLY_TWO = Misconception("exactly-two-off", "Leaving out the misses of more than two levels")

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
        pair = draw_until(lambda: _draw_pair(rng, cases, pattern), bool)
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
        setting, matrices = SETTINGS[self.setting], self._matrices()
        misses = [ordinal.miss_sizes(matrix) for matrix in matrices]
        cases, (wrong, levels_off, far) = misses[0].total(), ordinal.faults(misses[0])
        parts = self._measure_parts(matrices[0])
        if len(misses) == 2:
            parts.append(better_part(misses, self._tally(1)))
        if self.goal:
            parts = [*parts[1:], advice_part(setting, self.goal, misses)]
        return Problem(
            stem=[
                f"{introduction(setting, len(matrices[0]))} "
                f"{'Two models are' if len(misses) == 2 else 'A model is'} tested on "
                f"{counted(cases, setting.case, setting.cases)}. A prediction is *far off* if it "
                "misses by two levels or more.",
                *self._data(matrices),
            ],
            parts=parts,
            check=(
                "Each miss adds at least one level, and each far one at least one more. So "
                f"{self._model()} must be off by at least ${wrong} + {far} = {wrong + far}$ "
                f"levels in all, and its total is {levels_off}."
            ),
        )

    def _matrices(self) -> tuple[Matrix, ...]:
        if self.matrices:
            return self.matrices
        levels = max(3, *self.actual, *map(max, self.predicted))
        return tuple(ordinal.matrix(self.actual, row, levels) for row in self.predicted)

    def _model(self) -> str:
        return "Model 1" if len(self.matrices or self.predicted) == 2 else "the model"

    def _is_listed(self) -> bool:
        return 0 < len(self.actual) <= MOST_LISTED

    def _data(self, matrices: tuple[Matrix, ...]) -> list[Block]:
        setting = SETTINGS[self.setting]
        names = ["Model 1", "Model 2"] if len(matrices) == 2 else ["Predicted"]
        if self._is_listed():
            rows = zip(["Actual", *names], [self.actual, *self.predicted], strict=True)
            header = [setting.case.capitalize(), *"ABCDEFGHIJKL"[: len(self.actual)]]
            return [table(header, [[name, *row] for name, row in rows])]
        levels = len(matrices[0])
        heading = "Predicted" if levels <= 4 else "Pred."
        return [
            table(
                ["Level", *(f"{heading} {level}" for level in range(1, levels + 1))],
                [[f"Actual {level}", *row] for level, row in enumerate(matrix, 1)],
                caption=f"{name}: numbers of {setting.cases}."
                if len(names) == 2
                else f"Numbers of {setting.cases}.",
            )
            for name, matrix in zip(names, matrices, strict=True)
        ]

    def _tally(self, model: int) -> list[Block]:
        """The step that counts one model's cases by the size of the miss."""
        misses, cases = ordinal.miss_sizes(self._matrices()[model]), SETTINGS[self.setting].cases
        name = "Model 2" if model else self._model()
        if self._is_listed():
            gaps = (
                str(abs(a - p)) for a, p in zip(self.actual, self.predicted[model], strict=True)
            )
            how = f"In the table's order, {name} is off by {listing(gaps)}. Tally these."
        else:
            how = (
                f"Tally the {cases} for {name}. The main diagonal is off by 0, the diagonals on "
                "both sides of it by 1, and so on."
            )
        sizes = range(max(misses) + 1)
        return [
            how,
            table(["Levels off", *sizes], [[cases.capitalize(), *(misses[s] for s in sizes)]]),
        ]

    def _measure_parts(self, matrix: Matrix) -> list[AnyPart]:
        setting, model, misses = SETTINGS[self.setting], self._model(), ordinal.miss_sizes(matrix)
        accuracy, mean_error, far_share = ordinal.measures(misses)
        n, (wrong, levels_off, far) = misses.total(), ordinal.faults(misses)
        net = sum((p - a) * count for a, row in enumerate(matrix) for p, count in enumerate(row))
        terms = (
            " + ".join(rf"{size} \times {misses[size]}" for size in sorted(misses) if size) or "0"
        )
        among_misses = (
            f"That divides by the number of misses, {wrong}. Divide by all the {setting.cases}, "
            f"{n}."
        )
        return [
            ask.number(
                "accuracy",
                f"What is the accuracy of {model}, the proportion of {setting.cases} whose level "
                "it predicts exactly?",
                answer=accuracy,
                places=PLACES,
                unit="",
                called=("accuracy", "acc", "proportion"),
                within=(0, 1),
                traps=[
                    NEAR_AS_RIGHT.gives(
                        1 - far_share,
                        f"That includes {counted(misses[1], 'miss', 'misses')} of one level. "
                        "Accuracy gives no credit for being close.",
                    ),
                    MISSES_AS_HITS.gives(1 - accuracy, "That is the proportion predicted wrongly."),
                ],
                hints=["Count the predictions that equal the actual level."],
                steps=[
                    *self._tally(0),
                    f"Only those off by 0 count: ${frac(misses[0], n)} "
                    f"{equals(accuracy, PLACES)}$.",
                ],
            ),
            ask.number(
                "mean-error",
                f"What is the mean absolute level error of {model}, in levels?",
                answer=mean_error,
                places=PLACES,
                unit=f"levels per {setting.case}",
                called=("MAE", "MALE", "mean absolute error", "mean absolute level error"),
                within=(0, len(matrix) - 1),
                traps=[
                    SHARE_WRONG.gives(
                        1 - accuracy,
                        "That counts each of the misses as 1, but the worst is "
                        f"{counted(max(misses), 'level')} off.",
                    ),
                    ERRORS_CANCELLED.gives(
                        Fraction(abs(net), n),
                        "A prediction that is too high does not make up for one that is too low. "
                        "Drop the signs before adding.",
                    ),
                    MISSES_ONLY.gives(ratio(levels_off, wrong), among_misses),
                ],
                hints=["Find how many levels each prediction is off, ignoring the direction."],
                steps=[
                    *(self._tally(0) if self.goal else []),
                    f"Add up the levels off: ${terms} = {levels_off}$.",
                    f"Average over all the {setting.cases}: ${frac(levels_off, n)} "
                    f"{equals(mean_error, PLACES)}$.",
                ],
            ),
            ask.number(
                "far-share",
                f"For what proportion of the {setting.cases} is {model} far off?",
                answer=far_share,
                places=PLACES,
                unit="",
                called=("proportion", "share", "far off", "proportion far off"),
                within=(0, 1),
                traps=[
                    EXACTLY_TWO.gives(
                        Fraction(misses[2], n), f"A miss of {max(misses)} levels is far off too."
                    ),
                    MISSES_ONLY.gives(ratio(far, wrong), among_misses),
                    SHARE_WRONG.gives(
                        1 - accuracy,
                        f"That includes {counted(misses[1], 'miss', 'misses')} of only one level.",
                    ),
                ],
                hints=["Count the misses of two levels or more, in both directions."],
                steps=[
                    f"Count those off by 2 or more, and divide: ${frac(far, n)} "
                    f"{equals(far_share, PLACES)}$."
                ],
            ),
        ]


def _draw_pair(rng: Random, cases: int, pattern: Wins) -> list[Counter[int]]:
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


def _draw_misses(rng: Random, cases: int) -> Counter[int]:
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


def _predictions(rng: Random, actual: list[int], misses: Counter[int]) -> tuple[int, ...]:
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
