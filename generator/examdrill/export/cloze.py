"""The syntax of the gaps in a Moodle cloze question."""

import re
from functools import lru_cache

from markupsafe import Markup

from examdrill.export.forms import Answer, Field
from examdrill.export.moodle_text import TEX, unicode_prose
from examdrill.model.parts import AnyPart
from examdrill.model.parts.base import Diagnosis

_TYPES = {
    "number": "NUMERICAL",
    "word": "SHORTANSWER",
    "menu": "MULTICHOICE",
    "options": "MULTICHOICE_V",
}
# Moodle decodes a gap's entities once, so those that must stay entities are encoded twice.
# It has no escape for ~, which therefore travels as an entity too. A backslash needs none: one in
# text has a joiner after it, and one in TeX a command.
_ESCAPES = {"&": "&amp;", "#": r"\#", "}": r"\}", "~": r"&amp;\#126;"}
_SYNTAX = re.compile(r"[&#}~](?<!&(?=gt;|quot;))")


def gap(field: Field, part: AnyPart) -> Markup:
    """A gap that is worth the part's marks, and explains each of its traps."""
    kind = field.kind
    alternatives = [
        _with_feedback(answer, kind, part) if answer.traps else _alternative(answer, kind)
        for answer in field.answers
    ]
    return Markup(f"{{{part.marks}:{_TYPES[field.kind]}:{'~'.join(alternatives)}}}")


@lru_cache(maxsize=4096)
def _alternative(answer: Answer, kind: str) -> str:
    credit = "=" if answer.right else f"%{answer.percent}%"
    if kind == "number":
        return f"{credit}{answer.text}:{answer.tolerance}"
    return credit + (answer.text if kind == "word" else _in_gap(answer.text, kind))


def _with_feedback(answer: Answer, kind: str, part: AnyPart) -> str:
    text, right, traps, percent, tolerance = answer
    feedback = "<br>".join([_explained(part.diagnoses[trap], kind) for trap in traps])
    return f"{_alternative(Answer(text, right, (), percent, tolerance), kind)}#{feedback}"


@lru_cache(maxsize=4096)
def _explained(mistake: Diagnosis, kind: str) -> str:
    return f"<em>{_in_gap(mistake.title, kind)}.</em> {_in_gap(mistake.why, kind)}"


@lru_cache(maxsize=4096)
def _in_gap(prose: str, kind: str) -> str:
    # Only options, and the feedback under them, are in the page for MathJax to set.
    html = TEX.prose(prose) if kind == "options" else unicode_prose(prose)
    return _SYNTAX.sub(lambda found: _ESCAPES[found[0]], str(html))
