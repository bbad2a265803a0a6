"""The words and the working that people put round a typed number."""

import re
from fractions import Fraction

from examdrill.parts.arithmetic import FUNCTIONS, evaluate, tidy
from examdrill.parts.base import Unreadable

_LABEL = re.compile(r"^[a-z][a-z _']*(?::|>=| is )")
_EQUALS = re.compile(r" ?(?<![<>!])[=≈] ?")
_NAME = re.compile(r"(?:[^\W\d][\w ()'^,.|-]*)?")
_RESTATED = re.compile(r"(.*[\d%]) \(([^()]+)\)")
_PRECISION = re.compile(r" \(?(?:to )?\d+ ?(?:d\.?p|s\.?f|decimal places?|places?)\.?\)?$")
_RESPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r" ?(?:per ?cent|pct)\b", "%"),
        (r"(?<=\d) ?k\b", " thousand"),
        (r"^(?:minus|negative) ", "-"),
        (r"(?<=\d) out of (?=\d)", "/"),
        (r"(?<=\d) ?(?::|to) ?1$", ""),
    )
]
_RAISED_POINT = re.compile(r"\s*-?\d+·\d+\s*")
_WORDED = re.compile(
    r"(?P<before>(?:[a-z_]+\.? )*)[~x*]? ?(?P<number>[-+$(.\d](?:.*[\d%).])?)x?"
    r"(?P<after>(?: [a-z][a-z'/-]*)*)[.;]?"
)
_MIXED = re.compile(r"(-?)(\d+) (\d\d?/\d\d?)")
_MONEY = re.compile(r"(-?)\$ ?(-?[\d,.]+)")

_HARMLESS = re.compile(
    r"about|approx\.?|approximately|roughly|exactly|answer|cutoff|a|an|the|per|each|by|df|usd"
    r"|more|extra|rise|increase|higher|up|year|month|day|case|point|times|[a-z]{3,}s"
)
_FALL = re.compile(r"fall|drop|decrease|reduction|less|lower|down")
# These change a value even where the prompt has them too.
_TELLING = re.compile(
    r"(?:hundred|thousand|million|billion|tenth|third|quarter|fifth|dozen|cent)(?:th)?s?|half"
    r"|halves|twice|squared?|root|minus|plus|negative|not?|or|over|under|above|below|than|least"
    rf"|most|fewer|falls|drops|loss|logit|{_FALL.pattern}"
)


def bare(typed: str, prompt: str = "", *, is_change: bool = False) -> str:
    """The arithmetic in a typed answer. With `is_change`, a fall is a negative number.

    A word is dropped only if it is a plural, one of a harmless few, or the prompt's own.
    """
    if "·" in typed and _RAISED_POINT.fullmatch(typed):
        raise Unreadable("That dot could be a decimal point or a product. Type . or * instead.")
    text = tidy(typed)
    if text[-1:].isdigit() and not text.strip("-./0123456789"):
        return text
    *working, last = _EQUALS.split(_PRECISION.sub("", _LABEL.sub("", text)).strip())
    if restated := _RESTATED.fullmatch(last):
        last, working = restated[1], [*working, restated[2]]
    answer = _unworded(last, prompt.casefold(), is_change)
    for step in working:
        if not _is_name(step) and not _agree(_unworded(step, prompt.casefold(), is_change), answer):
            raise Unreadable("That gives two values that differ. Type the one that you mean.")
    return answer


def _is_name(text: str) -> bool:
    """Such as "cutoff" in `cutoff = 0.2`."""
    words = re.findall(r"\w+", text)
    return bool(_NAME.fullmatch(text)) and not any(map(_TELLING.fullmatch, words))


def _agree(step: str, answer: str) -> bool:
    """Whether the answer could be the step rounded, perhaps as a percentage."""
    worked, value = evaluate(step, whole=True), evaluate(answer, whole=True)
    return any(abs(v - value) <= abs(value) / 20 + Fraction(1, 200) for v in (worked, 100 * worked))


def _unworded(text: str, prompt: str, is_change: bool) -> str:
    for pattern, spelling in _RESPELLINGS:
        text = pattern.sub(spelling, text)
    worded = _WORDED.fullmatch(text)
    words = f"{worded['before']} {worded['after']}".split() if worded else []
    if worded and not FUNCTIONS.keys() & words:
        text = worded["number"]
        for word in words:
            if is_change and _FALL.fullmatch(word) and text[0] not in "+-":
                text = "-" + text
            elif not _is_harmless(word, prompt):
                raise Unreadable(
                    f"'{word[:20]}' might change the value. Type the number alone, in the units "
                    "and with the sign that the part asks for."
                )
    text = text.rstrip(".")
    if mixed := _MIXED.fullmatch(text):
        return f"{mixed[1]}({mixed[2]}+{mixed[3]})"
    if amount := _MONEY.fullmatch(text):
        return amount[1] + re.sub(r",(?=\d{3}\b)", "", amount[2])
    return text.replace("$", "")


def _is_harmless(word: str, prompt: str) -> bool:
    if _TELLING.fullmatch(word):
        # Where the prompt says "in thousands", so may the answer.
        return f"in {word.removesuffix('s')}s" in prompt
    return bool(_HARMLESS.fullmatch(word) or re.search(rf"\b{re.escape(word)}s?\b", prompt))
