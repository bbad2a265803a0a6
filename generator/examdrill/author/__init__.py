"""Everything that a question file needs.

The functions are in four namespaces: `exact`, `fmt`, `pick` and `plot`. Each can also be imported
by its own name.
"""

from examdrill.author import ask, pick, plot
from examdrill.author.case_study import CaseStudy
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
from examdrill.author.mocks import MockStep, mock_step
from examdrill.author.page import Page
from examdrill.author.pick import decimals, draw_until, grid
from examdrill.author.question import Question, given, require, require_names
from examdrill.model.blocks import Block, Bullets, Cell, Code, Heading, Math, Table, table
from examdrill.model.parts import AnyPart
from examdrill.model.parts.base import Misconception, Trap
from examdrill.model.parts.counts import Confusion
from examdrill.model.parts.interval import Span, span
from examdrill.model.plots.charts import axis, axis_over, chart, dots, label, line, number_line
from examdrill.model.plots.model import Mark, Plot
from examdrill.model.plots.trees import Merge, Split, dendrogram, tree_diagram
from examdrill.model.problem import Level, Problem
from examdrill.numbers import exact
from examdrill.numbers import notation as fmt
from examdrill.numbers.exact import (
    Exact,
    exp,
    fraction,
    ln,
    mean,
    ratio,
    rounded,
    settled,
    sqrt,
    total,
)
from examdrill.numbers.notation import (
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
from examdrill.numbers.units import Unit
from examdrill.numbers.worked import Operand, Worked, added, worked

__all__ = [
    "AnyPart",
    "Block",
    "Bullets",
    "CaseStudy",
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
    "MockStep",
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
    "mock_step",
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
