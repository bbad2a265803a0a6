"""Draws two models' predictions, so that each model wins on some measures by design."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import permutations, product
from random import Random

from examdrill.author import pick
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.ordinal import Matrix, Misses

# Whether Model 2 is the better on accuracy, on mean error and on far misses.
Wins = tuple[bool, ...]

DISAGREEING: tuple[Wins, ...] = (
    (True, False, False),
    (False, True, True),
    (True, True, False),
    (False, False, True),
)
PATTERNS = (*DISAGREEING, (True, True, True), (False, False, False))


def draw_lists(rng: Random, levels: int, cases: int) -> tuple[tuple[int, ...], Matrix]:
    """The actual levels of a dozen cases or fewer, and each model's predictions."""
    actual = [*range(1, levels + 1), *rng.choices(range(1, levels + 1), k=cases - levels)]
    rng.shuffle(actual)
    pattern = rng.choice(DISAGREEING if rng.random() < 0.6 else PATTERNS)
    ranges = (cases // 8, cases // 2), (0, cases // 4), (0, 1)
    pair = _draw_pair(rng, cases, ranges, lambda first, _, wins: wins == pattern and first[2] > 0)
    return tuple(actual), tuple(_predictions(rng, actual, misses) for misses in pair)


def draw_matrices(rng: Random, totals: Sequence[int], measure: int) -> tuple[Matrix, ...]:
    """Two models on which the measures disagree. On this one, the gap is plainly real or not."""
    n, is_firm = sum(totals), rng.random() < 0.5

    def suits(first: Misses, second: Misses, wins: Wins) -> bool:
        if wins not in DISAGREEING:
            return False
        gap = abs(ordinal.faults(first)[measure] - ordinal.faults(second)[measure])
        margin = ordinal.chance_gap(ordinal.unpaired_squares(first, second, measure))
        return 2 * gap >= 3 * margin if is_firm else 4 * gap <= margin

    ranges = (n // 7, 2 * n // 5), (n // 30, n // 7), (1, n // 30)
    return tuple(_matrix(rng, totals, misses) for misses in _draw_pair(rng, n, ranges, suits))


def _draw_pair(
    rng: Random,
    cases: int,
    ranges: Sequence[tuple[int, int]],
    suits: Callable[[Misses, Misses, Wins], bool],
) -> list[Misses]:
    """Two models that tie on no measure. `ranges` bound the misses of 1, 2 and 3 levels."""

    def some_misses() -> Misses:
        misses = Counter({size: rng.randint(*ends) for size, ends in enumerate(ranges, 1)})
        misses[0] = cases - misses.total()
        return +misses

    def from_a_pool() -> list[Misses]:
        pool = [some_misses() for _ in range(10)]
        scored = [(misses, ordinal.faults(misses)) for misses in pool]
        for (first, (a, b, c)), (second, (x, y, z)) in permutations(scored, 2):
            if a != x and b != y and c != z and suits(first, second, (x < a, y < b, z < c)):
                return [first, second]
        return []

    return pick.draw_until(from_a_pool, bool)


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


def _matrix(rng: Random, totals: Sequence[int], misses: Misses) -> Matrix:
    """Spreads the misses over the rows, in proportion to the rows' totals."""
    levels = range(len(totals))

    def spread() -> Matrix:
        cells: Counter[tuple[int, int]] = Counter()
        for size in levels[1:]:
            places = [(a, p) for a, p in product(levels, levels) if abs(a - p) == size]
            cells.update(rng.choices(places, [totals[a] for a, _ in places], k=misses[size]))
        for a in levels:
            cells[a, a] = totals[a] - sum(cells[a, p] for p in levels)
        return tuple(tuple(cells[a, p] for p in levels) for a in levels)

    return pick.draw_until(spread, lambda matrix: all(matrix[a][a] > 0 for a in levels))
