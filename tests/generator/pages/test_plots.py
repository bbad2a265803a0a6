from decimal import Decimal

import pytest

from examdrill.author import axis, chart, dots, label, line, number_line, plot
from examdrill.model.plots.description import describe
from examdrill.model.plots.figure import lay_out
from examdrill.model.plots.text import draw_text

STEPS = chart(
    "Steps",
    axis("Across", 0, 4, 1),
    axis("Up", "0.0", "1.0", "0.5"),
    [
        line([(0, 0), (1, 0), (1, 1), (4, 1)]),
        dots([(3, Decimal("0.5"))]),
        label((3, Decimal("0.5")), "P"),
    ],
)


def test_in_text_a_point_lines_up_with_its_ticks():
    lines = draw_text(STEPS)
    row = next(line for line in lines if "●P" in line)
    ticks = next(line for line in lines if line.split() == list("01234"))
    assert row.startswith("0.5")
    assert ticks[row.index("●")] == "3"
    assert ticks[row.index("│")] == "1"


def test_in_a_figure_a_point_lines_up_with_its_ticks():
    figure = lay_out(STEPS)
    [(x, y, _)] = figure.markers
    at = {text: (x, y) for x, y, _, text in figure.texts}
    assert (at["3"][0], at["0.5"][1]) == (x, y)


def test_tied_scores_are_stacked_and_all_named():
    scores = {"A": Decimal("0.5"), "B": Decimal("0.5"), "C": Decimal("0.51"), "D": Decimal("0.9")}
    drawing = "\n".join(
        draw_text(number_line("", {"s": scores}, {"cut": Decimal("0.5")}, hollow="B"))
    )
    assert (drawing.count("●"), drawing.count("○")) == (3, 1)
    assert all(name in drawing for name in scores)


TENS = axis("Amount", 0, 100, 10)


def column_of(lines, tick):
    """The column of a tick of the axis across, which is the last that is ruled."""
    ruled = max(n for n, line in enumerate(lines) if "┬" in line)
    marks = [at for at, character in enumerate(lines[ruled]) if character in "┌┬┐┼"]
    return marks[lines[ruled + 1].split().index(tick)]


def test_in_text_a_box_and_its_median_lie_on_their_ticks():
    lines = draw_text(plot.boxplots("", TENS, {"Urban": plot.Box(10, 20, 30, 50, 70, [90])}))
    row = lines[0]
    found = [row.index("├"), row.index("▒"), row.index("█"), row.rindex("▒"), row.index("┤")]
    assert [*found, row.index("○")] == [
        column_of(lines, tick) for tick in ("10", "20", "30", "50", "70", "90")
    ]


def test_in_text_a_bar_reaches_its_tick_and_no_further():
    drawn = plot.histogram("", axis("x", 0, 2, 1), axis("n", 0, 30, 10), [0, 1, 2], [20, 0])
    lines = draw_text(drawn)
    assert next(line for line in lines if "▒" in line).startswith("20")
    assert max(line.rfind("▒") for line in lines) < column_of(lines, "1")
    lines = draw_text(plot.bar_list("", TENS, {"a": 60, "b": 20}))
    assert [line.rindex("▒") for line in lines[:2]] == [column_of(lines, t) for t in ("60", "20")]


def test_in_a_figure_bars_keep_their_order_and_heights():
    series = {"old": {"A": 20, "B": 50}, "new": {"A": 40, "B": 10}}
    figure = lay_out(plot.bar_chart("", "Group", TENS, series))
    heights = {y: text for _, y, alignment, text in figure.texts if alignment == "end"}
    tops = sorted(points[1] for pen, points in figure.paths if pen in ("grey", "white"))
    assert [heights[y] for _, y in tops if y in heights] == ["20", "40", "50", "10"]


@pytest.mark.parametrize(
    ("drawn", "said"),
    [
        (STEPS, "Dots: P at (3, 0.5). A solid line through (0, 0.0); (1, 0.0); (1, 1.0); (4, 1.0)"),
        (
            number_line("", {"s": {"A": 3, "B": 7}}, {"cut": 5}, hollow="B", legends=("up", "no")),
            "Dots (up): A at 3.0. Rings (no): B at 7.0. A dashed line (cut) at 5.0.",
        ),
        (
            plot.tree_diagram("", plot.Split("x < 2", "5", plot.Split("y < 1", "6", "7"))),
            "Test (a) is x < 2. Yes: a leaf, 5. No: test (b). Test (b) is y < 1. Yes: a leaf, 6.",
        ),
        (
            plot.dendrogram("", plot.Merge(30, plot.Merge(10, "A", "B"), "C"), TENS, [20]),
            "At height 10, A joins B. At height 30, (A, B) joins C. A dashed line is at height 20.",
        ),
        (
            plot.partition("", TENS, TENS, [("R1", (0, 0), (40, 100))]),
            "R1: 0 to 40 across, and 0 to 100 up.",
        ),
        (
            plot.biplot("", TENS, TENS, {"age": (20, 35)}, {"A": (10, 10)}),
            "Rings: A at (10, 10). An arrow from (0, 0) to age at (20, 35).",
        ),
    ],
)
def test_a_plot_is_put_into_words(drawn, said):
    assert said in describe(drawn)


def test_a_cloud_is_summed_up_so_that_its_spread_shows():
    cloud = [(x, 50 + side * x // 2) for x in range(1, 99) for side in (-1, 1)]
    said = describe(chart("", TENS, TENS, [dots(cloud, "speck")]))
    assert "From 1 to 14 across, 28 lie from 43 to 57 up" in said
    assert "From 85 to 98 across, 28 lie from 1 to 99 up" in said
