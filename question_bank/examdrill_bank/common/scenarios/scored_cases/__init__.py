"""Cases with a score and a two-class outcome, which a cutoff labels and a model ranks."""

from .display import Columns, RULE_TEX, RULE_WORDS, case_table, cases_stem, flag_row, opening
from .display import positive_class, result_row, rule_sentence, score_line, story
from .display import selected_table
from .draws import draw_cases, draw_cutoff, draw_names, draw_outcomes, draw_scale, named
from .draws import notches_around, on_scale, outcomes_of
from .fields import LabelledCases, RankedCases, require_both_classes, require_cases, scale_field
from .settings import SCALES, SETTINGS, Scale, ScaleName, SettingName

__all__ = [
    "RULE_TEX",
    "RULE_WORDS",
    "SCALES",
    "SETTINGS",
    "Columns",
    "LabelledCases",
    "RankedCases",
    "Scale",
    "ScaleName",
    "SettingName",
    "case_table",
    "cases_stem",
    "draw_cases",
    "draw_cutoff",
    "draw_names",
    "draw_outcomes",
    "draw_scale",
    "flag_row",
    "named",
    "notches_around",
    "on_scale",
    "opening",
    "outcomes_of",
    "positive_class",
    "require_both_classes",
    "require_cases",
    "result_row",
    "rule_sentence",
    "scale_field",
    "score_line",
    "selected_table",
    "story",
]
