"""Everything that a question file needs."""

from examdrill import ask
from examdrill.blocks import Block, Bullets, Cell, Code, Heading, Math, Table, table
from examdrill.exact import Exact, exp, fraction, ln, mean, ratio, rounded, settled, sqrt, total
from examdrill.notation import (
    counted,
    equals,
    exactly,
    frac,
    grouped,
    listing,
    money,
    num,
    paren,
    percent,
    places_shown,
    signed,
    trimmed,
)
from examdrill.parts import AnyPart
from examdrill.parts.base import Misconception, Trap
from examdrill.parts.counts import Confusion
from examdrill.parts.interval import Span, span
from examdrill.parts.units import Unit
from examdrill.plots.charts import axis, axis_over, chart, dots, label, line, number_line
from examdrill.plots.model import Mark, Plot
from examdrill.plots.trees import Merge, Split, dendrogram, tree_diagram
from examdrill.problem import Level, Problem
from examdrill.question import Question, decimals, draw_until, given, grid, require, require_names
from examdrill.worked import Worked, added, worked

__all__ = [
    "AnyPart",
    "Block",
    "Bullets",
    "Cell",
    "Code",
    "Confusion",
    "Exact",
    "Heading",
    "Level",
    "Mark",
    "Math",
    "Merge",
    "Misconception",
    "Plot",
    "Problem",
    "Question",
    "Span",
    "Split",
    "Table",
    "Trap",
    "Unit",
    "Worked",
    "added",
    "ask",
    "axis",
    "axis_over",
    "chart",
    "counted",
    "decimals",
    "dendrogram",
    "dots",
    "draw_until",
    "equals",
    "exactly",
    "exp",
    "frac",
    "fraction",
    "given",
    "grid",
    "grouped",
    "label",
    "line",
    "listing",
    "ln",
    "mean",
    "money",
    "num",
    "number_line",
    "paren",
    "percent", "places_shown",
    "ratio",
    "require",
    "require_names",
    "rounded",
    "settled",
    "signed",
    "span",
    "sqrt",
    "table",
    "total",
    "tree_diagram",
    "trimmed",
    "worked",
]  # fmt: skip
