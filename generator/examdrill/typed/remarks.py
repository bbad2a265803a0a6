"""Remarks that say where an answer belongs or how it was reached, and cannot change what it is.

Their words are a closed list. It has no unit, scale, direction, negation or name of a measure.
"""

import re

_THINGS = """case row record observation point policy policies claim invoice member patient customer
    discharge loan positive negative pair tie win flag error model tree leaf leaves node split cut
    branch fold band group cluster component pc level class classes feature predictor variable term
    slope intercept threshold coefficient parameter dummy dummies dispersion cutoff table set
    data"""
_SMALL_WORDS = """the a an its it this that these those both each every one and of in on at for
    from to with as is are since because left right first second third last top old new same still
    training test cv fitted current nested flagged flagging nobody everybody all costing"""

_THING = rf"(?:{'|'.join(_THINGS.split())})s?"
NEUTRAL = frozenset([*_THINGS.split(), *(f"{t}s" for t in _THINGS.split()), *_SMALL_WORDS.split()])

_NAME = r"(?:\d+|[a-z]\b)"
_NAMES = rf"{_NAME}(?:(?:,? and |, ?| & ){_NAME})*"
_PLACE = (
    rf"(?:(?:left|right|first|second|old|training|test|fitted|current) )?{_THING}(?: ?{_NAMES})?"
)
_WHERE = re.compile(
    rf" (?:in|of|for|on|between) (?:the |this |that )?(?:{_PLACE}|[a-z](?: and [a-z])?)"
    r"(?:'s)?(?!\w)"
    r"|^(?:cv|training|test|(?:model|tree|split|cluster|fold|band|group) ?\d+(?:'s)?)(?!\w)"
    r"|(?<=[a-z])\([a-z](?:, ?[a-z])*\)"
)
_LABEL_END = re.compile(r" ?[=≈:]| is ")
_ASIDE = re.compile(r"(?: \(([^()]+)\)|, ([^(),]+))[.!]?$")
_COUNTED = re.compile(
    rf"\b[\d.,]+%? (?:of (?:the )?)?({_THING})\b|\b{_THING} ?{_NAMES}"
    rf"|\bone (?:per|for each) {_THING}"
)
_LETTERS = re.compile(r"[a-z](?:(?:,? and |, ?| & | )[a-z])*")
_TERM = re.compile(rf"(?<=\d) {_THING}\b")


def without_place(text: str) -> str:
    """`mean in the left leaf = 6` as `mean = 6`."""
    end = _LABEL_END.search(text)
    if not end or not text[:1].isalpha():
        return text
    return (_WHERE.sub("", text[: end.start()]) + text[end.start() :]).strip()


def without_aside(text: str, nouns: tuple[str, ...], *, is_count: bool) -> str:
    """`8 leaves (7 splits)` as `8 leaves`. A number of the part's own `nouns` is no aside."""
    aside = _ASIDE.search(text)
    if not aside:
        return text
    remark = aside[1] or aside[2]
    if _LETTERS.fullmatch(remark):
        return text[: aside.start()] if is_count and aside[1] else text
    if any(counted[1] in nouns for counted in _COUNTED.finditer(remark)):
        return text
    rest = _COUNTED.sub("", remark).replace(",", " ").split()
    # A noun alone would be a unit.
    is_remark = " " in remark and NEUTRAL.issuperset(rest) and remark.split()[0] not in ("in", "of")
    return text[: aside.start()] if is_remark else text


def without_terms(working: str) -> str:
    """`6 slopes + 3 thresholds` as `6 + 3`."""
    return _TERM.sub("", working) if re.search(r"[a-z] ?[-+*x/] ?\d", working) else working
