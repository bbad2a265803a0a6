"""Plots, and the pieces that they are made of."""

from examdrill.model.plots.charts import axis, axis_over, chart, dots, label, line, number_line
from examdrill.model.plots.model import Plot, PlotMark
from examdrill.model.plots.trees import Merge, Split, dendrogram, tree_diagram

__all__ = [
    "Merge",
    "Plot",
    "PlotMark",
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
