"""The syntax of the gaps in a Moodle cloze question."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import lcm

from markupsafe import Markup

from examdrill.export.forms import Field, Form

_TYPES = {
    "number": "NUMERICAL",
    "word": "SHORTANSWER",
    "menu": "MULTICHOICE",
    "options": "MULTICHOICE_V",
}
# Moodle decodes a gap's entities once, so those that must stay entities are encoded twice.
# It has no escape for ~ or \, which therefore travel as entities too.
_ESCAPES = {"&": "&amp;", "#": r"\#", "}": r"\}", "~": r"&amp;\#126;", "\\": r"&amp;\#92;"}
_SYNTAX = re.compile(r"[&#}~\\](?<!&(?=gt;|quot;))")


def gap(
    field: Field, weight: int, feedback: Mapping[str, str], prose: Callable[[str], str]
) -> Markup:
    """`feedback` is the HTML for each trap, and `prose` turns an option into HTML."""
    alternatives = []
    for answer in field.answers:
        text = _escaped(prose(answer.text)) if field.kind == "options" else answer.text
        if field.kind == "number":
            text += f":{answer.tolerance}"
        if answer.traps:
            text += "#" + _escaped("<br>".join([feedback[trap] for trap in answer.traps]))
        alternatives.append(("=" if answer.right else "%0%") + text)
    return Markup(f"{{{weight}:{_TYPES[field.kind]}:{'~'.join(alternatives)}}}")


def weights(forms: Sequence[Form]) -> list[int]:
    """The weight of each form's gaps: whole numbers that keep the parts' marks in proportion."""
    shares = [Fraction(form.part.marks, len(form.fields) or 1) for form in forms]
    scale = lcm(*(share.denominator for share in shares))
    return [int(share * scale) for share in shares]


def _escaped(html: str) -> str:
    return _SYNTAX.sub(lambda found: _ESCAPES[found[0]], str(html))
