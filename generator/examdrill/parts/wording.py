"""The words that people put round a typed number."""

import re

from examdrill.parts.arithmetic import tidy
from examdrill.parts.base import Unreadable

# "cutoff = 0.2" and "3/7 = 0.43" both end in the answer.
_LEAD_IN = re.compile(r"^(?:[^=≈<>]*[=≈])+|^[a-z][a-z _']*(?::|>=| is )")
_WORDED = re.compile(
    r"(?P<before>(?:[a-z]+\.? )*)[~x*]? ?(?P<number>[-+$(.\d](?:.*[\d%).])?)x?"
    r"(?P<after>(?: [a-z][a-z'/-]*)*)[.;]?"
)
_PERCENT_WORD = re.compile(r" ?(?:per ?cent|pct)\b")
_THOUSAND = re.compile(r"(?<=\d) ?k\b")
_MIXED = re.compile(r"(-?)(\d+) (\d\d?/\d\d?)")
_MONEY = re.compile(r"(-?)\$ ?(-?[\d,.]+)")
_FUNCTIONS = frozenset({"e", "exp", "ln", "log", "sqrt", "abs"})
# Any other word is a unit or a name. These would change the value, and not always in one way.
_TELLING = re.compile(
    r"m|bn|(?:hundred|thousand|million|billion|tenth|third|quarter|fifth|dozen|cent)(?:th)?s?"
    r"|half|halves|squared|cubed|root|pi|minus|negative|not|no|or|over|under|above|below|than"
    r"|least|most|fall|falls|drop|decrease|reduction|loss|less|lower|fewer|down|cheaper|smaller"
)


def bare(typed: str, prompt: str = "") -> str:
    """The arithmetic in a typed answer, without a name before it or a unit after it."""
    text = tidy(typed)
    if text[-1:].isdigit() and not text.strip("-./0123456789"):
        return text
    text = _THOUSAND.sub(" thousand", _PERCENT_WORD.sub("%", _LEAD_IN.sub("", text))).strip()
    if worded := _WORDED.fullmatch(text):
        words = f"{worded['before']} {worded['after']}".split()
        # Where the prompt says "in thousands", so may the answer.
        words = [word for word in words if f"in {word.removesuffix('s')}s" not in prompt]
        if telling := next(filter(_TELLING.fullmatch, words), None):
            raise Unreadable(
                f"'{telling}' can be read in two ways here. Type the number alone, in the units "
                "and with the sign that the part asks for."
            )
        if not _FUNCTIONS.intersection(words):
            text = worded["number"]
    text = text.rstrip(".")
    if mixed := _MIXED.fullmatch(text):
        return f"{mixed[1]}({mixed[2]}+{mixed[3]})"
    if amount := _MONEY.fullmatch(text):
        return amount[1] + re.sub(r",(?=\d{3}\b)", "", amount[2])
    return text.replace("$", "")
