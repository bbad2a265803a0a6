from decimal import Decimal

from examdrill.author import axis, chart, dots, label, line, number_line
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
