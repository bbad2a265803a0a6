"""Plots, and the pieces that they are made of."""

from examdrill.model.plots.charts import axis, axis_over, chart, dots, label, line, number_line
from examdrill.model.plots.model import Mark, Plot
from examdrill.model.plots.trees import Merge, Split, dendrogram, tree_diagram

__all__ = [
    "Mark",
    "Merge",
    "Plot",
    "Split",
    "axis",
    "axis_over",
    "chart",
    "dendrogram",
    "dots",
    "label",
    "line",
    "number_line",
    "tree_diagram",
]
