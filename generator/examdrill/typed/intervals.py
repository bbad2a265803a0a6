"""A typed interval."""

import re
from fractions import Fraction

from examdrill.errors import Unreadable
from examdrill.typed.arithmetic import evaluate
from examdrill.typed.declared import labels
from examdrill.typed.phrases import Phrases, surroundings, unwrapped, without_part_label
from examdrill.typed.text import tidy

# The opening bracket, the two ends and the closing bracket. None is an infinite end.
Written = tuple[str, Fraction | None, Fraction | None, str]

_BRACKETED = re.compile(r"(?:([^\W\d]+)(?: ?[=∈:]| in| is) ?)?([(\[\]])(.+)([)\[\]])")
_WORDS = ("interval", "range", "any", "all", "in", "∈")
_UNKNOWNS = ("cutoff", "cutoffs", "cut-off", "threshold")
_SIGNS = {
    ">=": "at least|no less than|not less than|no lower than|(?:greater|more) than or equal to"
    "|at or above|=>",
    "<=": "at most|no (?:more|greater|higher) than|not (?:more|greater) than|less than or equal to"
    "|at or below|up to and including|=<",
    ">": "(?:strictly )?(?:above|over|(?:greater|more|higher) than)",
    "<": "(?:strictly )?(?:below|under|(?:less|lower) than)|up to but not including",
}
_SAID_SIGN = re.compile(
    "|".join(rf"(?<!\w)(?:is )?({words})(?![a-z])" for words in _SIGNS.values())
)
_FROM_TO = re.compile(
    r"(?:from |between )?(\S+) \(?(in|ex)cl\w*\.?\)?,? (?:to|and) (\S+) \(?(in|ex)cl\w*\)?"
)
_RESTATED = re.compile(r",? (?:i\.e\.|that is),? ")
_CLAUSE_GAP = re.compile(r",? (?:and|but) | ?&&? ?|, |; ?")
_END_SEPARATORS = (";", ", ", " to ", ",", " ")
_COMPARISON = re.compile(r" ?(<=|>=|<|>) ?")
_INFINITE = re.compile(r"([-+]?) ?(?:inf|infinity|∞|oo)")
_HOW = "Give an interval with its brackets, such as (1, 2], or as 1 < c <= 2."


def read_interval(typed: str, called: tuple[str, ...]) -> Written:
    first, *others = (_interval(form, called) for form in _RESTATED.split(typed))
    if any(other != first for other in others):
        raise Unreadable("That gives two intervals that differ. Type the one that you mean.")
    return first


def _interval(typed: str, called: tuple[str, ...]) -> Written:
    unknowns = (*_UNKNOWNS, *labels(called))
    text = unwrapped(tidy(without_part_label(typed)), *surroundings((*_WORDS, *unknowns)))
    if (bracketed := _BRACKETED.fullmatch(text)) and _is_unknown(bracketed[1] or "", unknowns):
        opening, inner, closing = bracketed.groups()[1:]
        for separator in _END_SEPARATORS:
            if len(ends := inner.strip().split(separator)) == 2:
                return (opening, _end(ends[0], "-"), _end(ends[1], "+"), closing)
    if said := _FROM_TO.fullmatch(text):
        opening, closing = "[" if said[2] == "in" else "(", "]" if said[4] == "in" else ")"
        return (opening, _end(said[1], "-"), _end(said[3], "+"), closing)
    return _from_inequalities(_SAID_SIGN.sub(_sign, text), unknowns)


def _end(text: str, side: str) -> Fraction | None:
    if infinite := _INFINITE.fullmatch(text.strip()):
        if (infinite[1] or "+") != side:
            raise Unreadable("Put the lower end first.")
        return None
    return evaluate(text.strip())


def _sign(said: re.Match[str]) -> str:
    sign = list(_SIGNS)[(said.lastindex or 1) - 1]
    # "Above 1 up to and including 2" has two clauses.
    return f"and {sign}" if said[0].startswith("up to") and said.start() else sign


def _from_inequalities(text: str, unknowns: Phrases) -> Written:
    """Read `1 < c <= 2`, `c > 1 and c <= 2`, `> 1 and <= 2` and the like."""
    bounds: dict[str, tuple[Fraction | None, bool]] = {}
    for clause in _CLAUSE_GAP.split(text.replace("and and", "and")):
        terms = _COMPARISON.split(clause.strip())
        if len(terms) < 3:
            raise Unreadable(_HOW)
        for left, sign, right in zip(terms[::2], terms[1::2], terms[2::2], strict=False):
            smaller, larger = (left, right) if "<" in sign else (right, left)
            side = "-" if _is_unknown(larger, unknowns) else "+"
            if side in bounds or _is_unknown(smaller, unknowns) == _is_unknown(larger, unknowns):
                raise Unreadable(_HOW)
            bounds[side] = _end(smaller if side == "-" else larger, side), "=" in sign
    (low, low_closed), (high, high_closed) = (bounds.get(side, (None, False)) for side in "-+")
    return ("[" if low_closed else "(", low, high, "]" if high_closed else ")")


def _is_unknown(term: str, unknowns: Phrases) -> bool:
    """A letter or a name for it. After a lead-in it may go unsaid."""
    return not term or term in unknowns or (len(term) == 1 and term.isalpha())
