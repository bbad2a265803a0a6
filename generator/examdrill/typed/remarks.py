"""Remarks that say where an answer belongs or how it was reached, and cannot change what it is.

Their words are a closed list. It has no unit, scale, direction, negation or name of a measure.
"""

import re
from collections.abc import Collection

_THINGS = """case row record observation point policy policies claim invoice member patient customer
    discharge loan positive negative pair tie win flag error model tree leaf leaves node split cut
    branch fold band group cluster component pc level class classes feature predictor variable term
    slope intercept threshold coefficient parameter dummy dummies dispersion cutoff table set
    data"""
THINGS = frozenset([*_THINGS.split(), *(f"{thing}s" for thing in _THINGS.split())])
_THING = rf"(?:{'|'.join(_THINGS.split())})s?"
_LINKING = frozenset({"the", "and", "at", "for", "from", "with", "in", "of", "each", "flagged"})

_NAME = r"(?:\d+(?:\.\d+)?|[a-z]\b)"
_NAMES = rf"(?: |(?=\d)){_NAME}(?:(?:,? and |, ?| & ){_NAME})*"
_PLACE = rf"(?:(?:left|right|first|second|old|training|test|fitted|current) )?{_THING}(?:{_NAMES})?"
_WHERE = re.compile(
    rf" (?:in|of|for|on|between) (?:the |this |that )?(?:{_PLACE}|[a-z](?: and [a-z])?)"
    r"(?:'s)?(?!\w)"
    r"|^(?:cv|training|test|highest|lowest|best)(?!\w)"
    r"|^(?:(?:model|tree|split|cluster|fold|band|group) ?\d+(?:'s)?)(?!\w)"
    r"|(?<=[a-z])\([a-z](?:, ?[a-z])*\)"
)
_LABEL_END = re.compile(r" ?[=≈:]| is ")
_ASIDE = re.compile(r"(?: \(([^()]+)\)|, ([^(),]+))[.!]?$")
_COUNTED = re.compile(
    rf"\b[\d.,]+%? (?:of (?:the )?)?({_THING})\b|\b{_THING}{_NAMES}"
    rf"|\bone (?:per|for each) {_THING}"
)
_LETTERS = re.compile(r"(?:([a-z]{3,}) )?([a-z](?:(?:,? and |, ?| & | )[a-z])*)")
_RULE = re.compile(r"flag(?:ging)? (?:nobody|none|everybody|everyone|all)")
_TERM = re.compile(rf"(?<=\d) {_THING}\b")


def without_place(text: str) -> str:
    """`mean in the left leaf = 6` as `mean = 6`."""
    end = _LABEL_END.search(text)
    if not end or not text[:1].isalpha():
        return text
    return (_WHERE.sub("", text[: end.start()]) + text[end.start() :]).strip()


def without_aside(text: str, own: Collection[str], *, is_count: bool) -> str:
    """`8 leaves (7 splits)` as `8 leaves`. A number of the part's `own` things is no aside."""
    aside = _ASIDE.search(text)
    if not aside:
        return text
    answer, remark = text[: aside.start()], aside[1] or aside[2]
    if (named := _LETTERS.fullmatch(remark)) and named[1] in (None, *own):
        # To name the cases is to count them again.
        names = re.findall(r"\b[a-z]\b", named[2])
        return f"{answer} = {len(names)}" if is_count and aside[1] else text
    things = [counted[1] for counted in _COUNTED.finditer(remark)]
    if any(thing in own for thing in things) or ("%" in remark and not is_count):
        return text
    rest = _COUNTED.sub("", remark).replace(",", " ").split()
    return answer if (things and _LINKING.issuperset(rest)) or _RULE.fullmatch(remark) else text


def without_terms(working: str) -> str:
    """`6 slopes + 3 thresholds` as `6 + 3`."""
    return _TERM.sub("", working) if re.search(r"[a-z] ?[-+*x/] ?\d", working) else working
