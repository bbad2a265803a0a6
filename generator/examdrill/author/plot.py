"""Plots, and the pieces that they are made of."""

from examdrill.model.plots.charts import (
    Position,
    arrow,
    axis,
    axis_over,
    bars,
    chart,
    dots,
    label,
    line,
    named_axis,
    number_line,
)
from examdrill.model.plots.distributions import (
    Box,
    bar_chart,
    bar_list,
    boxplots,
    correlogram,
    histogram,
    qq_plot,
)
from examdrill.model.plots.model import Axis, Mark, Plot
from examdrill.model.plots.planes import biplot, partition
from examdrill.model.plots.trees import Merge, Split, dendrogram, tree_diagram

__all__ = [
    "Axis",
    "Box",
    "Mark",
    "Merge",
    "Plot",
    "Position",
    "Split",
    "arrow",
    "axis",
    "axis_over",
    "bar_chart",
    "bar_list",
    "bars",
    "biplot",
    "boxplots",
    "chart",
    "correlogram",
    "dendrogram",
    "dots",
    "histogram",
    "label",
    "line",
    "named_axis",
    "number_line",
    "partition",
    "qq_plot",
    "tree_diagram",
]
