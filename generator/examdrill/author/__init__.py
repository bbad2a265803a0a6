"""Everything that a question file needs.

The functions are in four namespaces: `exact`, `fmt`, `pick` and `plot`. Each can also be imported
by its own name.
"""

from examdrill import ask, exact
from examdrill import notation as fmt
from examdrill.author import pick, plot
from examdrill.author.drafts import (
    CasesDraft,
    ChoiceDraft,
    CountsDraft,
    KeyedDraft,
    NumberDraft,
    RankingDraft,
    WorkedCounts,
    WrittenDraft,
)
from examdrill.author.page import Page
from examdrill.author.pick import decimals, draw_until, grid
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
from examdrill.plots.charts import axis, axis_over, chart, dots, label, line, number_line
from examdrill.plots.model import Mark, Plot
from examdrill.plots.trees import Merge, Split, dendrogram, tree_diagram
from examdrill.problem import Level, Problem
from examdrill.question import Question, given, require, require_names
from examdrill.units import Unit
from examdrill.worked import Operand, Worked, added, worked

__all__ = [
    "AnyPart",
    "Block",
    "Bullets",
    "CasesDraft",
    "Cell",
    "ChoiceDraft",
    "Code",
    "Confusion",
    "CountsDraft",
    "Exact",
    "Heading",
    "KeyedDraft",
    "Level",
    "Mark",
    "Math",
    "Merge",
    "Misconception",
    "NumberDraft",
    "Operand",
    "Page",
    "Plot",
    "Problem",
    "Question",
    "RankingDraft",
    "Span",
    "Split",
    "Table",
    "Trap",
    "Unit",
    "Worked",
    "WorkedCounts",
    "WrittenDraft",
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
    "exact",
    "exactly",
    "exp",
    "fmt",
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
    "percent",
    "pick",
    "places_shown",
    "plot",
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
]
