"""Which of two models predicts levels better, by each measure and for a business goal."""

from collections import Counter
from itertools import product
from typing import Literal

from examdrill.author import (
    AnyPart,
    Block,
    Misconception,
    Table,
    ask,
    equals,
    listing,
    num,
    percent,
    table,
)
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Grade
from examdrill_bank.common.statistics import ordinal
from examdrill_bank.common.statistics.ordinal import PLACES

ACCURACY_DECIDES = Misconception("accuracy-decides-all", "Letting accuracy speak for every measure")
MORE_ERROR = Misconception("more-level-error-better", "Taking a larger error for a better one")

Wins = tuple[bool, ...]
Goal = Literal["exact", "distance", "far"]

MEASURES = ("accuracy", "mean absolute level error", "proportion far off")
_NAMES = (MEASURES[:1], (MEASURES[1], "MAE", "mean error"), (MEASURES[2], "far off"))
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


def better_part(misses: list[Counter[int]], tally: list[Block]) -> AnyPart:
    first, second = map(ordinal.measures, misses)
    wins = ordinal.wins(second, first)
    larger = tuple(b > a for a, b in zip(first, second, strict=True))
    options = {_name(pattern): _wording(pattern) for pattern in (*PATTERNS, wins)}
    return ask.choice(
        "better",
        f"Compare the models on three measures: {listing(MEASURES)}. On which is Model 2 "
        "strictly better than Model 1?",
        options=options,
        answer=_name(wins),
        wordings={_name(pattern): _other_wordings(pattern) for pattern in (*PATTERNS, wins)},
        traps=[
            ACCURACY_DECIDES.gives(
                _name((wins[0],) * 3),
                f"Model 1 has {misses[0][0]} exactly right and Model 2 has {misses[1][0]}, but "
                "that says nothing of how far off the rest are.",
            ),
            MORE_ERROR.gives(
                _name(larger) if _name(larger) in options else None,
                "Higher is better for accuracy alone. The other two measure error.",
            ),
        ],
        hints=["Work out all three for both models. Which way is better for each?"],
        steps=[
            *tally,
            "Higher is better for accuracy, and lower for the other two.",
            _comparison(misses),
        ],
        marks=2,
    )


def advice_part(setting: Setting[Grade], goal: Goal, misses: list[Counter[int]]) -> AnyPart:
    index = list(GOALS).index(goal)
    first, second = map(ordinal.measures, misses)
    better = [ordinal.wins(first, second)[index], ordinal.wins(second, first)[index]]
    advice = f"Use Model {better.index(True) + 1}" if any(better) else "Either model will do"
    a, b = (
        num(m[index], PLACES) if goal == "distance" else percent(m[index], 1)
        for m in (first, second)
    )
    evidence = {
        "exact": (
            f"Model 1 gets the level exactly right for {a} of {setting.cases}, and Model 2 for {b}"
        ),
        "distance": f"Model 1 is off by {a} levels on average, and Model 2 by {b}",
        "far": f"Model 1 is two or more levels off for {a} of {setting.cases}, and Model 2 for {b}",
    }[goal]
    return ask.written(
        "advice",
        f"Suppose that {GOALS[goal]}. In three or four sentences, recommend a model to "
        f"{setting.reader}.",
        answer=(
            f"{advice}. In our test, {evidence}. That is the figure that drives our cost, because "
            f"{GOALS[goal]}. Other measures weigh near and far misses differently and can favour "
            "another choice, so we should look again if the costs change."
        ),
        checklist=[
            f"Gives the advice: {advice[0].lower()}{advice[1:]}.",
            f"Rests it on the {MEASURES[index]}, with both figures ({a} and {b}).",
            "Ties that measure to the cost of a miss, in everyday words.",
        ],
        hints=["Which of the three measures moves in step with the total cost?"],
    )


def _name(wins: Wins) -> str:
    return (
        "+".join(n for n, won in zip(("accuracy", "mean", "far"), wins, strict=True) if won)
        or "none"
    )


def _wording(wins: Wins) -> str:
    won = [measure for measure, wins_it in zip(MEASURES, wins, strict=True) if wins_it]
    return {0: "None of the three", 3: "All three"}.get(
        len(won), f"{listing(won).capitalize()} only"
    )


def _other_wordings(wins: Wins) -> list[str]:
    won = [names for names, wins_it in zip(_NAMES, wins, strict=True) if wins_it]
    if not won:
        return ["none", "none of them"]
    said = [join(names) for names in product(*won) for join in (listing, ", ".join)]
    return [*dict.fromkeys(said), *(["all", "all 3", "all of them"] if all(wins) else [])]


def _comparison(misses: list[Counter[int]]) -> Table:
    n = misses[0].total()
    columns = [
        [f"${value * n} / {n} {equals(value, PLACES)}$" for value in ordinal.measures(m)]
        for m in misses
    ]
    return table(
        ["Measure", "Model 1", "Model 2"], zip(map(str.capitalize, MEASURES), *columns, strict=True)
    )
