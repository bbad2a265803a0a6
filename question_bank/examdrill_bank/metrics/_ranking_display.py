"""The stem of a table of scored cases, and the charts that run from corner to corner."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from examdrill.author import Block, Exact, Plot, axis, chart, dots, label, line, num
from examdrill_bank.cutoffs import _display as show
from examdrill_bank.cutoffs._settings import ScaleName, Setting
from examdrill_bank.cutoffs._solver import Outcomes, Scores

Point = tuple[Fraction, Fraction]


def cases_stem(
    setting: Setting, scale: ScaleName, scores: Scores, outcomes: Outcomes, conventions: str
) -> list[Block]:
    return [
        f"{show.story(setting, scale)} {show.positive_class(setting)} {conventions}",
        show.case_table(setting, {"Score": scores, "Outcome": outcomes}),
    ]


def corner_chart(
    caption: str,
    titles: tuple[str, str],
    points: Sequence[Point],
    *,
    diagonal: str = "",
    steps: tuple[Exact | str, Exact | str] = ("0.1", "0.1"),
    high: int = 1,
    labels: Iterable[tuple[Point, str]] = (),
) -> Plot:
    """A rising curve, or with no points an empty grid. A `diagonal` is drawn if it is named."""
    x, y = (
        axis(title, 0, high, step if isinstance(step, str) else num(step))
        for title, step in zip(titles, steps, strict=True)
    )
    chance = [line([(0, 0), (high, high)], "dotted", diagonal)] if diagonal else []
    # In a terminal a round dot is lost in a sloping line, and a square is not.
    curve = (line(points), dots(points, "square")) if points else ()
    # A rising curve never passes above and to the left of its own point.
    texts = [label(at, text, "above-left") for at, text in labels]
    return chart(caption, x, y, [*chance, *curve, *texts], square=True)
