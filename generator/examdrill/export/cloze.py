"""The syntax of the gaps in a Moodle cloze question."""

import re
from functools import lru_cache

from markupsafe import Markup

from examdrill.export.forms import Answer, Field
from examdrill.export.moodle_text import TEX, unicode_prose
from examdrill.parts import AnyPart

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
    alternatives = [
        _alternative(answer._replace(traps=()), field.kind)
        + "#"
        + _feedback(part, answer, field.kind)
        if answer.traps
        else _alternative(answer, field.kind)
        for answer in field.answers
    ]
    return Markup(f"{{{part.marks}:{_TYPES[field.kind]}:{'~'.join(alternatives)}}}")


@lru_cache(maxsize=4096)
def _alternative(answer: Answer, kind: str) -> str:
    credit = "=" if answer.right else f"%{answer.percent}%"
    if kind == "number":
        return f"{credit}{answer.text}:{answer.tolerance}"
    return credit + (answer.text if kind == "word" else _in_gap(answer.text, kind))


def _feedback(part: AnyPart, answer: Answer, kind: str) -> str:
    mistakes = [part.diagnoses[trap] for trap in answer.traps]
    return "<br>".join(
        [f"<em>{_in_gap(m.title, kind)}.</em> {_in_gap(m.why, kind)}" for m in mistakes]
    )


@lru_cache(maxsize=4096)
def _in_gap(prose: str, kind: str) -> str:
    # Only options, and the feedback under them, are in the page for MathJax to set.
    html = TEX.prose(prose) if kind == "options" else unicode_prose(prose)
    return _SYNTAX.sub(lambda found: _ESCAPES[found[0]], str(html))
