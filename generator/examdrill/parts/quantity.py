"""The grammar of a typed number. Every character is understood, or the answer is unreadable.

    answer    = statement, then any more after `=`, `or`, `so` or an arrow, or in parentheses
    statement = words before, an amount, words after
    amount    = arithmetic, or a number in words

The words are those of the closed lists here, and the unit and names that the part declares.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from examdrill.errors import Unreadable
from examdrill.exact import rounded
from examdrill.parts.arithmetic import evaluate, tidy
from examdrill.parts.units import Unit
from examdrill.parts.wording import (
    LEAD_INS,
    Phrases,
    leading,
    phrases,
    trailing,
    unwrapped,
    without_part_label,
)

Change = Literal["signed", "fall"]
Rule = Literal[">=", ">", "<=", "<"]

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
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_SPELLED = {word: str(value) for value, word in enumerate(_SMALL.split())} | {
    "half": "1/2",
    "one half": "1/2",
    "one-half": "1/2",
}
_NOTHING = phrases("none | nil | nobody")
_UNDEFINED = phrases("undefined | not defined | undef")

_MOST_STATEMENTS = 12

_PLAIN = re.compile(r"-?[0-9]{1,30}(?:\.([0-9]{1,30}))?")
_RAISED_POINT = re.compile(r"\s*-?\d+·\d+\s*")
_SYMBOL = re.compile(r"[^\W\d_](?:[\u0302*']|[-_ ]?hat)? ?(?=[=≈:<>]|is )")
_PRECISION = re.compile(
    r",? \(?(?:rounded )?(?:to )?(?:\d+ ?(?:d\.?p|s\.?f|decimal places?|decimals|places?)\.?"
    r"|(?:the )?nearest whole number)\)?(?=[.?!]?$)"
)
_ASIDE = re.compile(r"(?<![-+*/^=(,;x]) \(((?:[^()]|\([^()]*\))+)\)(?=[.?!]?$)")
_FUNCTION = re.compile(r"\b(?:exp|ln|log\d*|sqrt|abs|sum|sumsq|average|power|product|round)$")
_LINK = re.compile(
    r"[()]|~=|=~|=>|-+>|→|⇒|(?<![<>!])=(?!=)|≈|(?<=[\d)]) ?~|,? (?:or|so|i\.e\.,?|which is) "
)
_AMOUNT_SPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r" ?(?:per ?cent|pct)\b", "%"),
        (r"^(?:minus|negative) ", "-"),
        (r"^plus ", "+"),
        (r"^(\d+) (?:out of|of|in) (\d+)$", r"\1/\2"),
        (r"^(-?)(\d+) (\d\d?/\d\d?)$", r"\1(\2+\3)"),
    )
]
_ODDS = re.compile(r"^([\d.]+) ?(?::|to) ?([\d.]+)$")
_LITERAL = re.compile(r"[-+( ]*(?:[\d.,' ]+|[\d.]+(?:e|\*10\^)\(?[-+]?\d+)[) ]*%?\)?")
_WRITTEN = re.compile(r"(?:[.,]([\d ]*))?(?:(?:e|\*10\^)\(?([-+]?\d+))?[) %]*$")
_BESIDE = re.compile(r"([\d.]+%?) ?\(([^()]+)\)")
_GROUPED = re.compile(r"[-+ ]*[1-9]\d{0,2}(?:,\d{3})+")
_TIMES_100 = re.compile(r"(?<![\d./])100 ?[*x(]|[*x] ?100(?![\d.])")
_DOT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.(?!000)\d{3}")


class Asked(NamedTuple):
    """What a part declares about its number. A `unit` of None means that it declares nothing."""

    unit: Unit | None = None
    labels: Phrases = ()
    change: Change | None = None
    cutoff: Rule | None = None
    percent: bool = False
    places: int | None = None
    is_count: bool = False
    out_of: int | None = None


class Quantity(NamedTuple):
    """A typed value in the part's own unit; None is "undefined".

    `places` is how many it was written to, or None for a calculation. A calculation that
    `may_be_share` is of a percentage, and does not say whether it has been multiplied by 100.
    """

    value: Fraction | None
    places: int | None = None
    says_unit: bool = False
    may_be_share: bool = False


@dataclass
class _Statement:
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


def read_quantity(typed: str, asked: Asked) -> Quantity:
    """Raises Unreadable, with a message that depends on the declarations and never on the key."""
    if (plain := _PLAIN.fullmatch(typed)) and not (asked.is_count and plain[1]):
        return Quantity(evaluate(typed), len(plain[1] or ""))
    if "·" in typed and _RAISED_POINT.fullmatch(typed):
        raise Unreadable("That dot could be a decimal point or a product. Type . or * instead.")
    text = _PRECISION.sub("", tidy(without_part_label(typed)))
    if text.startswith("=") and "log(" in text:
        raise Unreadable("In a spreadsheet LOG has base 10. Type ln or log10, whichever you mean.")
    statements = list(_statements(text, asked))
    direction = _direction(statements, asked)
    quantities = [_quantity(statement, direction, asked) for statement in statements]
    return _agreed(quantities, asked, any(s.is_alternative for s in statements))


@lru_cache(maxsize=512)
def _vocabulary(asked: Asked) -> _Vocabulary:
    unit = asked.unit
    nouns = unit.nouns if unit and not unit.is_ratio else ()
    labels = [*asked.labels, *(label.replace(" ", "") for label in asked.labels)]
    before = [*_OPENERS, *(_CHANGES if asked.change == "signed" else ())]
    after = [
        *_CLOSERS,
        *(unit.rates if unit else ()),
        *(("change",) if asked.change else _AS_BEFORE),
    ]
    if asked.cutoff or unit is None:
        labels += ["cutoff", "cut-off", "threshold"]
    if asked.cutoff:
        before += _SCORES
    if _takes_ratios(asked):
        before, after = [*before, *_MULTIPLIED], [*after, *_FOLD]
    if asked.out_of is not None:
        links = product(("of", "out of"), ("", " the", " the top"))
        after += [f"{link}{article} {asked.out_of}" for link, article in links]
    return _Vocabulary(phrases(labels), phrases(before), phrases(after, labels), nouns)


def _takes_ratios(asked: Asked) -> bool:
    return asked.unit.is_ratio if asked.unit else not (asked.percent or asked.is_count)


def _statements(text: str, asked: Asked) -> Iterator[_Statement]:
    words = _vocabulary(asked)
    aside = _ASIDE.search(text)
    if aside and not (_FUNCTION.search(text, 0, aside.start()) or _is_lead_in(text, aside, words)):
        is_amount = re.search(r"[1-9]|(?<![$'0])0", aside[1]) and "of " not in aside[1][:7]
        text = f"{text[: aside.start()]} {'= ' if is_amount else ''}{aside[1]}"
    link = "="
    while link:
        statement = _Statement(is_alternative=link.strip(", ") == "or")
        text, link, rest = _split(_after_opening(text, statement, words, asked))
        statement.amount = _before_closing(text.strip(), statement, words)
        yield statement
        text = rest.strip()


def _is_lead_in(text: str, aside: re.Match[str], words: _Vocabulary) -> bool:
    """Whether only words stand before the parentheses, as in `about (1 + 2)`."""
    start = text[: aside.start()]
    return bool(leading(unwrapped(start, words.before, ()), words.before)[0])


def _after_opening(text: str, statement: _Statement, words: _Vocabulary, asked: Asked) -> str:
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
        elif _takes_ratios(asked) and re.match(r"x[\d.]", text):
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


def _before_closing(text: str, statement: _Statement, words: _Vocabulary) -> str:
    """The amount alone. What the words after it say goes into the statement."""
    while True:
        known = (words.after, words.nouns, _DIRECTIONS, _SCALE_WORDS)
        taken = [trailing(text, listed) for listed in known]
        kind = max(range(len(known)), key=lambda index: len(taken[index][0]))
        phrase, rest = taken[kind]
        # The marks of a factorial and of an ellipsis are not punctuation.
        if not (phrase and rest) or (phrase == "!" and rest[-1].isdigit()):
            return text
        if phrase in ("000s", "'000") and rest[-1].isdigit():
            return text
        text = rest
        if known[kind] is _DIRECTIONS:
            _take_direction(statement, phrase)
        elif known[kind] is _SCALE_WORDS:
            statement.scale *= _SCALES[phrase]
        statement.names_unit |= known[kind] is words.nouns


def _take_direction(statement: _Statement, word: str) -> None:
    if statement.direction:
        raise Unreadable("That gives two directions. Type the number with its sign.")
    statement.direction = 1 if word in _RISES else -1


def _direction(statements: Sequence[_Statement], asked: Asked) -> int:
    """1 for a rise and -1 for a fall, said once for the whole answer, or else 0."""
    directions = {statement.direction for statement in statements} - {0}
    if directions and not asked.change:
        raise Unreadable(
            "A word for a rise or a fall could change the value. Type the number alone, with the "
            "sign that the part asks for."
        )
    if len(directions) > 1:
        raise Unreadable("That gives two directions. Type the number with its sign.")
    return sum(directions)


def _quantity(statement: _Statement, direction: int, asked: Asked) -> Quantity:
    unit, amount = asked.unit, statement.amount
    if amount in _UNDEFINED and not asked.is_count:
        return Quantity(None)
    has_dollars = "$" in amount
    if (has_dollars and not (unit and unit.is_money)) or (statement.scale > 1 and not unit):
        raise Unreadable("Type the number alone, in the units that the part asks for.")
    amount = _arithmetic(amount.replace("$", "").strip(), asked)
    names_unit = statement.names_unit or has_dollars
    is_literal = bool(_LITERAL.fullmatch(amount))
    is_measured = asked.is_count or (unit and unit.name and not unit.is_ratio)
    if is_literal and "%" in amount and is_measured:
        raise Unreadable("This part does not ask for a percentage.")
    is_whole = asked.is_count or asked.places == 0 or bool(unit and unit.is_money and names_unit)
    if unit and unit.is_money and unit.scale == 1:
        is_whole = True
    value = evaluate(amount, whole=is_whole)
    if (beside := _BESIDE.fullmatch(amount)) and beside[1] != beside[2]:
        outer, inner = (evaluate(piece, whole=is_whole) for piece in beside.groups())
        if 100 * abs(outer - inner) <= abs(outer):
            raise Unreadable("That could be a product, or one number twice. Add * or =.")
    if direction:
        value = _directed(value, statement, direction, asked)
    is_percentage = "%" in amount
    factor = Fraction(100 if asked.percent and is_percentage else 1)
    if unit and (names_unit or statement.scale > 1):
        factor *= Fraction(statement.scale, unit.scale)
    return Quantity(
        value * factor,
        _places(amount, factor / (100 if is_percentage else 1)) if is_literal else None,
        says_unit=is_percentage or names_unit or statement.scale > 1,
        may_be_share=asked.percent
        and not (is_literal or is_percentage or _TIMES_100.search(amount)),
    )


def _arithmetic(amount: str, asked: Asked) -> str:
    """An amount in symbols alone."""
    if (asked.is_count and amount in _NOTHING) or (asked.change and amount == "no"):
        return "0"
    amount = _SPELLED.get(amount, amount)
    if asked.is_count:
        if _DOT_OR_THOUSANDS.fullmatch(amount):
            whole = amount.replace(".", "")
            raise Unreadable(f"A count is a whole number. For {whole}, omit the dot.")
        if re.fullmatch(rf"\d+ (?:out of|of|in) \d+|\d+ ?/ ?{asked.out_of}", amount):
            raise Unreadable("Type the count alone.")
    for pattern, spelling in _AMOUNT_SPELLINGS:
        amount = pattern.sub(spelling, amount)
    return _ODDS.sub(r"\1/\2", amount) if _takes_ratios(asked) else amount


def _directed(value: Fraction, statement: _Statement, direction: int, asked: Asked) -> Fraction:
    """The value in the part's own sense, from one that came with a word such as "falls"."""
    if direction < 0 and (
        statement.amount.startswith("+") or (value < 0 and statement.direction_leads)
    ):
        raise Unreadable("The sign and the words could disagree. Type the number with its sign.")
    change = -abs(value) if direction < 0 else value
    return -change if asked.change == "fall" else change


def _places(literal: str, factor: Fraction) -> int:
    """The places of a written number, once it is multiplied by a power of ten."""
    written = _WRITTEN.search(literal)
    decimals, exponent = written.groups("") if written else ("", "")
    places = 0 if _GROUPED.fullmatch(literal) else len(decimals.replace(" ", ""))
    return places - int(exponent or 0) + len(str(factor.denominator)) - len(str(factor.numerator))


def _agreed(quantities: Sequence[Quantity], asked: Asked, as_alternatives: bool) -> Quantity:
    """The one value to mark, which all the others must agree with to the digits written."""
    if len(quantities) == 1:
        return quantities[0]
    if len(quantities) > _MOST_STATEMENTS:
        raise Unreadable("That is too much working. Type its last line.")
    latest_first = quantities[::-1]
    for answer in sorted(latest_first, key=lambda quantity: _fitness(quantity, asked)):
        if all(
            any(_agree(answer, r, asked, as_alternatives) for r in _readings(other, answer, asked))
            for other in quantities
        ):
            return answer
    raise Unreadable("That gives two values that differ. Type the one that you mean.")


def _fitness(quantity: Quantity, asked: Asked) -> tuple[int, int]:
    """Lowest for a number with the places asked for, then a calculation, then a longer number."""
    if quantity.places is None:
        return 1, not quantity.says_unit
    if asked.places is not None and quantity.places >= asked.places:
        return 0, not quantity.says_unit
    return 2, -quantity.places


def _readings(working: Quantity, answer: Quantity, asked: Asked) -> Iterator[Quantity]:
    """Working that names no unit may be on the other side of a percentage, or of the scale."""
    yield working
    if working.value is None or working.says_unit:
        return
    if asked.percent:
        factor = Fraction(100)
    elif asked.unit and asked.unit.name and not asked.unit.is_ratio:
        factor = Fraction(1, asked.unit.scale)
    else:
        factor = Fraction(1, 100 if answer.says_unit and working.places is None else 1)
    shift = len(str(factor.denominator)) - len(str(factor.numerator))
    yield Quantity(
        working.value * factor, None if working.places is None else working.places + shift
    )


def _agree(answer: Quantity, other: Quantity, asked: Asked, as_alternatives: bool) -> bool:
    if answer.value is None or other.value is None or answer.value == other.value:
        return answer.value == other.value
    written = [places for places in (answer.places, other.places) if places is not None]
    places = min(written, default=asked.places)
    if asked.is_count or places is None or places < 0:
        return False
    has_places = asked.places is not None and places >= asked.places
    if as_alternatives and (len(written) != 1 or not has_places):
        return False
    short = rounded(answer.value, places)
    if len(written) == 1:
        is_near = 2 * abs(answer.value - other.value) * 10**places <= 1
    else:
        is_near = short == rounded(other.value, places)
    # "0.5 = 0.47" is two guesses, and not one number rounded.
    return is_near and (has_places or len(short.as_tuple().digits) > 1)
