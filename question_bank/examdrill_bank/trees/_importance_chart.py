"""The parts of `variable-importance` that draw conclusions from a chart."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from examdrill.author import Misconception, Page, fmt

COUNTED = Misconception("importance-by-split-count", "Counting splits in place of their gains")
DIRECTION = Misconception("direction-from-importance", "Reading a direction from an importance")
CAUSE = Misconception("cause-from-importance", "Reading a cause from an importance")
MISREAD = Misconception("misread-importance-bars", "Misreading what the bars measure")
TWIN_IGNORED = Misconception("ignored-correlated-twin", "Ignoring a correlated predictor")
TWIN_ASSUMED = Misconception(
    "assumed-correlated-twin", "Assuming that another predictor can stand in"
)
FEWER_IS_BETTER = Misconception(
    "dropping-always-helps", "Assuming that fewer predictors must be better"
)

Statement = Literal["direction", "cause", "count", "twice", "together", "used"]
# From the most important predictor down.
Totals = Mapping[str, Decimal]

_NUMERALS = ("I", "II", "III")


class Verdict(NamedTuple):
    """A statement about the chart, whether it follows, and why."""

    text: str
    follows: bool
    why: str
    mistake: Misconception = MISREAD


def ask_drop(
    page: Page,
    totals: Totals,
    name: str,
    twins: tuple[str, str],
    shuffled: Callable[[Mapping[str, str]], dict[str, str]],
) -> None:
    top = max(totals.values())
    is_minor = 20 * totals[name] <= top
    key = "covered" if name in twins else "minor" if is_minor else "worse"
    options = {
        "covered": "Little change, as another can stand in",
        "minor": "Little change, as it is hardly used",
        "worse": "A clear rise, as no other can stand in",
        "better": "A clear fall, as there is less overfitting",
    }
    part = page.choice("drop", key, shuffled(options))
    part.ask(f"The forest is refitted without `{name}`. What should you expect of its test error?")
    part.hint("How much does the forest use it, and could another predictor make the same splits?")
    bar = f"Its importance is {fmt.num(totals[name])}, against a top of {fmt.num(top)}."
    alone = f"`{name}` is close to independent of the other predictors."
    if key == "covered":
        twin = twins[twins[0] == name]
        why = f"`{twin}` holds almost the same information, and will take over its splits."
        part.step(f"{bar} But {why} The two now share the credit for one signal.")
    else:
        why = f"{bar} {alone}"
        part.step(why)
        part.add("Little is lost with it." if is_minor else "None of them can replace it.")
    part.trap(TWIN_IGNORED if key == "covered" else MISREAD, "worse", why)
    part.trap(TWIN_ASSUMED, "covered", alone)
    part.trap(MISREAD, "minor", bar)
    part.trap(
        FEWER_IS_BETTER,
        "better",
        "A forest gains little from losing a weak predictor, and nothing from losing a strong one.",
    )


def _verdict(kind: Statement, totals: Totals, target: str) -> Verdict:
    (top, a), (second, b), (third, c), *_ = totals.items()
    last = list(totals)[-1]
    bars = fmt.num(a), fmt.num(b), fmt.num(c)
    return {
        "direction": Verdict(
            f"The predicted {target} rises with `{top}`.",
            False,
            "A split lowers the RSS whichever side has the higher mean.",
            DIRECTION,
        ),
        "cause": Verdict(
            f"A change in `{second}` causes a change in the {target}.",
            False,
            "A predictor can be useful because it goes with something else that is the cause.",
            CAUSE,
        ),
        "count": Verdict(
            f"The forest splits on `{second}` more often than on `{third}`.",
            False,
            "The bars total the splits' gains, and a few large gains can beat many small ones.",
            COUNTED,
        ),
        "twice": Verdict(
            f"Splits on `{top}` remove over twice as much RSS as those on `{third}`.",
            a > 2 * c,
            f"The bars are in proportion to the RSS removed, and are {bars[0]} and {bars[2]}.",
        ),
        "together": Verdict(
            f"Splits on `{second}` and `{third}` together remove more RSS than those on `{top}`.",
            b + c > a,
            f"Falls in RSS add up, so compare {bars[1]} plus {bars[2]} with {bars[0]}.",
        ),
        "used": Verdict(
            f"At least one tree splits on `{last}`.",
            True,
            "A predictor that is never used has an importance of 0.",
        ),
    }[kind]


def ask_statements(page: Page, totals: Totals, target: str, kinds: Sequence[Statement]) -> None:
    verdicts = {
        n: _verdict(kind, totals, target) for n, kind in zip(_NUMERALS, kinds, strict=False)
    }
    sound = {numeral for numeral, verdict in verdicts.items() if verdict.follows}
    page.say(*(f"**{numeral}.** {verdict.text}" for numeral, verdict in verdicts.items()))
    part = page.cases("statements", sound, verdicts, unit="statements", marks=2)
    part.ask("Which of the numbered statements, if any, follow from the chart?")
    part.work(0)
    part.hint("For each, ask whether totals of the fall in RSS are enough to settle it.")
    for numeral, verdict in verdicts.items():
        said = f"{numeral} {'follows' if verdict.follows else 'does not follow'}. {verdict.why}"
        part.step(said)
        part.trap(verdict.mistake, sound ^ {numeral}, said)
