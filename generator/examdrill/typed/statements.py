"""The grammar of a typed number. Every character is understood, or the answer is unreadable.

    answer    = statement, then any more after `=`, `or`, `so` or an arrow, or in parentheses
    statement = words before, an amount, words after
    amount    = arithmetic, or a number in words

The words are those of the closed lists here and in `remarks`, and the unit and names that the part
declares.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from examdrill.errors import Unreadable
from examdrill.numbers.units import Change, Rule, Unit
from examdrill.typed.declared import labels, unit_words
from examdrill.typed.phrases import (
    LEAD_INS,
    Phrases,
    leading,
    phrases,
    trailing,
    unwrapped,
    without_part_label,
)
from examdrill.typed.remarks import without_aside, without_place, without_terms
from examdrill.typed.text import tidy

TWO_DIRECTIONS = "That gives two directions. Type the number with its sign."
OTHER_UNITS = "Type the number alone, in the units that the part asks for."

_HEDGES = phrases("about | approx | approx. | approximately | roughly | around | exactly | only")
_OPENERS = phrases(
    LEAD_INS,
    _HEDGES,
    """just | a | an | by | of | at | value | total | number | expected | predicted | estimated
    | new | still | [1] | ~ | ≈ | ~= | =~""",
)
_CLOSERS = phrases(
    _HEDGES, ". | , | ; | ? | ! | a | an | of | in | in all | in total | total | rounded"
)
_AS_BEFORE = phrases("unchanged | same | the same | as before | no change")
_RISES = phrases(
    """increase | increases | increased | rise | rises | rose | grows | growth | goes up | go up
    | up | higher | more | extra"""
)
_FALLS = phrases(
    """decrease | decreases | decreased | fall | falls | fell | drop | drops | dropped | decline
    | declines | declined | reduce | reduces | reduced | reduction | shrinks | goes down | go down
    | down | lower | lowers | lowered | less | fewer"""
)
_DIRECTIONS = phrases(_RISES, _FALLS)
_CHANGES = phrases("change | changes | changed | difference")
_SCALES = {"k": 1000, "'000": 1000, "000s": 1000} | {
    word + ending: 10**power
    for word, power in (("hundred", 2), ("thousand", 3), ("million", 6), ("billion", 9))
    for ending in ("", "s")
}
_SCALE_WORDS = phrases(_SCALES)
_MULTIPLIED = phrases("x | * | times | factor | multiplier | multiplied | multiplies")
_FOLD = phrases("x | * | times | fold | -fold | to 1 | :1 | : 1 | as high | as large | as big")
_SCORES = phrases("score | scores | probability | prob | margin | flag | flag if | flag when")

_RAISED_POINT = re.compile(r"\s*-?\d+·\d+\s*")
_SYMBOL = re.compile(r"[^\W\d_](?:[\u0302*']|[-_ ]?hat)? ?(?=[=≈:<>]|is )")
_PRECISION = re.compile(
    r",? \(?(?:rounded )?(?:to )?(?:\d+ ?(?:d\.?p|s\.?f|decimal places?|decimals|places?)\.?"
    r"|(?:the )?nearest whole number)\)?(?=[.?!]?$)"
)
_ASIDE = re.compile(r"(?<![-+*/^=(,;x]) \((?! ?\))((?:[^()]|\([^()]*\))+)\)(?=[.?!]?$)")
_FUNCTION = re.compile(r"\b(?:exp|ln|log\d*|sqrt|abs|sum|sumsq|average|power|product|round)$")
_LINK = re.compile(
    r"[()]|~=|=~|=>|-+>|→|⇒|(?<![<>!])=(?!=)|≈|(?<=[\d)]) ?~|,? (?:or|so|i\.e\.,?|which is) "
)


class Asked(NamedTuple):
    """What a part declares about its number. A `unit` of None means that it declares nothing."""

    unit: Unit | None = None
    called: tuple[str, ...] = ()
    change: Change | None = None
    cutoff: Rule | None = None
    percent: bool = False
    places: int | None = None
    is_count: bool = False
    out_of: int | None = None
    # Our pages print such an answer with commas, so 1,250 has one reading.
    is_grouped: bool = False

    @property
    def takes_ratios(self) -> bool:
        return self.unit.is_ratio if self.unit else not (self.percent or self.is_count)


@dataclass
class Statement:
    amount: str = ""
    scale: int = 1
    names_unit: bool = False
    direction: int = 0
    direction_leads: bool = False
    is_alternative: bool = False


class _Vocabulary(NamedTuple):
    labels: Phrases
    before: Phrases
    after: Phrases
    nouns: Phrases


def read_statements(typed: str, asked: Asked) -> list[Statement]:
    """Each amount in an answer, still as text, with what the words round it say."""
    if "·" in typed and _RAISED_POINT.fullmatch(typed):
        raise Unreadable("That dot could be a decimal point or a product. Type . or * instead.")
    text = _PRECISION.sub("", tidy(without_part_label(typed)))
    if text.startswith("=") and "log(" in text:
        raise Unreadable("In a spreadsheet LOG has base 10. Type ln or log10, whichever you mean.")
    return list(_statements(text, asked))


@lru_cache(maxsize=512)
def _vocabulary(asked: Asked) -> _Vocabulary:
    unit = asked.unit
    nouns, rates = unit_words(None if unit and unit.is_ratio else unit)
    names = [*labels(asked.called), *(label.replace(" ", "") for label in labels(asked.called))]
    before = [*_OPENERS, *(_CHANGES if asked.change == "signed" else ())]
    after = [
        *_CLOSERS,
        *rates,
        *(("change",) if asked.change else _AS_BEFORE),
    ]
    before += () if asked.change else [f"{words}," for words in _AS_BEFORE]
    if asked.cutoff or unit is None:
        names += ["cutoff", "cut-off", "threshold"]
    if asked.cutoff:
        before += _SCORES
    if asked.takes_ratios:
        before, after = [*before, *_MULTIPLIED], [*after, *_FOLD]
    if asked.out_of is not None:
        before.append("all")
        links = product(("of", "out of"), ("", " the", " the top"))
        after += [f"{link}{article} {asked.out_of}" for link, article in links]
    return _Vocabulary(phrases(names), phrases(before), phrases(after, names), nouns)


def _statements(text: str, asked: Asked) -> Iterator[Statement]:
    words = _vocabulary(asked)
    text = without_aside(text, (*words.nouns, *words.labels), is_count=asked.is_count)
    # A declared label may hold the very words of a place, as "number of splits" does.
    if not leading(text, words.labels)[1].startswith(("=", "≈", ":", "is ")):
        text = without_place(text)
    aside = _ASIDE.search(text)
    if aside and not (_FUNCTION.search(text, 0, aside.start()) or _is_lead_in(text, aside, words)):
        if aside[1] == "k":
            raise Unreadable(OTHER_UNITS)
        is_amount = re.search(r"[1-9]|(?<![$'0])0", aside[1]) and "of " not in aside[1][:7]
        text = f"{text[: aside.start()]} {'= ' if is_amount else ''}{aside[1]}"
    link = "="
    while link:
        statement = Statement(is_alternative=link.strip(", ") == "or")
        text, link, rest = _split(_after_opening(text, statement, words, asked))
        statement.amount = _before_closing(without_terms(text.strip()), statement, words)
        yield statement
        text = rest.strip()


def _is_lead_in(text: str, aside: re.Match[str], words: _Vocabulary) -> bool:
    """Whether only words stand before the parentheses, as in `about (1 + 2)`."""
    start = text[: aside.start()]
    return bool(leading(unwrapped(start, words.before, ()), words.before)[0])


def _after_opening(text: str, statement: Statement, words: _Vocabulary, asked: Asked) -> str:
    """The text from the amount on. What the words before it say goes into the statement."""
    while True:
        symbol = _SYMBOL.match(text)
        known = (words.labels, words.nouns, _DIRECTIONS, words.before)
        taken = [leading(text, listed) for listed in known]
        # "Number of" must not be taken from a label that starts with it, nor "in" from "increase".
        kind = max(range(len(known)), key=lambda index: len(taken[index][0]))
        phrase, rest = taken[kind]
        if symbol and len(phrase) <= 1:
            text = text[symbol.end() :]
        elif asked.cutoff and re.match(rf"{asked.cutoff}(?!=)", text):
            text = text.removeprefix(asked.cutoff).lstrip()
        elif phrase and phrase != "$" and rest:
            if rest.startswith("- ") and phrase[-1].isalnum():
                raise Unreadable("That dash could be a minus sign. Type = or leave it out.")
            text = rest
            statement.names_unit |= known[kind] is words.nouns
            if known[kind] is _DIRECTIONS:
                _take_direction(statement, phrase)
                statement.direction_leads = phrase.endswith(("s", "ed", "up", "down"))
        elif asked.takes_ratios and re.match(r"x[\d.]", text):
            text = text[1:]
        else:
            return text


def _split(text: str) -> tuple[str, str, str]:
    """The text up to the first link outside parentheses, the link, and the rest."""
    depth = 0
    for link in _LINK.finditer(text):
        if link[0] in "()":
            depth += 1 if link[0] == "(" else -1
        elif depth == 0:
            return text[: link.start()], link[0], text[link.end() :]
    return text, "", ""


def _before_closing(text: str, statement: Statement, words: _Vocabulary) -> str:
    """The amount alone. What the words after it say goes into the statement."""
    while True:
        known = (words.after, words.nouns, _DIRECTIONS, _SCALE_WORDS)
        taken = [trailing(text, listed) for listed in known]
        kind = max(range(len(known)), key=lambda index: len(taken[index][0]))
        phrase, rest = taken[kind]
        # The mark of a factorial is not punctuation.
        if not (phrase and rest) or (phrase == "!" and rest[-1].isdigit()):
            return text
        if phrase in ("000s", "'000") and rest[-1].isdigit():
            return text
        text = rest
        if known[kind] is _DIRECTIONS:
            _take_direction(statement, phrase)
        elif known[kind] is _SCALE_WORDS:
            statement.scale *= _SCALES[phrase]
            if statement.scale > _SCALES["billion"] * _SCALES["thousand"]:
                raise Unreadable("That number is too large to work with.")
        statement.names_unit |= known[kind] is words.nouns


def _take_direction(statement: Statement, word: str) -> None:
    if statement.direction:
        raise Unreadable(TWO_DIRECTIONS)
    statement.direction = 1 if word in _RISES else -1
