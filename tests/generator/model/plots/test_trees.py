from itertools import combinations
from random import Random

import pytest

from examdrill.model.plots.charts import axis
from examdrill.model.plots.figure import lay_out
from examdrill.model.plots.text import draw_text
from examdrill.model.plots.trees import Merge, Split, dendrogram, tree_diagram


def random_tree(rng, leaves, texts):
    texts.append(f"{'x' * rng.randint(1, 8)}_{len(texts)}")
    if leaves == 1:
        return texts[-1]
    left = rng.randint(1, leaves - 1)
    return Split(texts[-1], random_tree(rng, left, texts), random_tree(rng, leaves - left, texts))


@pytest.mark.parametrize("leaves", range(2, 7))
def test_no_node_or_branch_label_is_hidden(leaves):
    rng = Random(leaves)
    for _ in range(20):
        texts = []
        plot = tree_diagram("", random_tree(rng, leaves, texts))
        drawing = "\n".join(draw_text(plot))
        assert all(f"[{text}]" in drawing for text in texts)
        assert drawing.count("yes ┌") == drawing.count("┐ no") == leaves - 1
        figure = lay_out(plot)
        assert all(x >= 0 and x + width <= figure.width for x, _, width, _ in figure.boxes)
        for (x, y, width, _), (other_x, other_y, _, _) in combinations(sorted(figure.boxes), 2):
            assert y != other_y or x + width < other_x


def test_close_merges_and_a_cut_have_rows_of_their_own():
    root = Merge(15, Merge(13, "A", "B"), Merge(12, "C", "D"))
    lines = draw_text(dendrogram("", root, axis("Height", 0, 15, 5), cuts=[14]))
    rows = [
        next(row for row, line in enumerate(lines) if text in line)
        for text in ("┐ 15", "--", "┐ 13", "┐ 12")
    ]
    assert rows == [1, 2, 3, 4]
    assert lines[-1].split() == list("ABCD")
