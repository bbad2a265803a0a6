"""Which options of a choice some typed words mean."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from examdrill.errors import Unreadable
from examdrill.markup.prose import to_text
from examdrill.typed.arithmetic import evaluate
from examdrill.typed.remarks import THINGS
from examdrill.typed.text import tidy, without_trailing_zeros

Words = tuple[str, ...]

_SYNONYMS = [
    (re.compile(rf"\b(?:{others})(?!\w)"), word)
    for word, others in (
        ("rise", "increases?|increased|go(?:es)? up|rose|grows?"),
        ("fall", "decreases?|decreased|declines?|go(?:es)? down|fell"),
        ("drop", "removes?|deletes?|excludes?"),
        ("same", "(?:stays?|remains?) (?:the same|unchanged)|unchanged|no change"),
        ("r squared", r"r\^2|r2|r-squared?|rsq|r square"),
        ("statistic", "stat"),
        ("underfit", "under-? ?fits?"),
        ("overfit", "over-? ?fits?"),
        ("cannot", "can't|can not"),
    )
]
_UNSAID = re.compile(
    r"\b(?:it's|it|the|is|are|they|only|just|again|will|both(?=.* and )"
    r"|an?(?= (?!and |or |with )[a-z]{3}))\b"
)
_TOKEN = re.compile(r"-?\d+(?:[.,/]\d+)*%?|[^\W\d]+|[<>!]=|[^\s\w.,:;\"'`{}()]")
# Between roman numerals it makes a range, and joins no words.
_HYPHEN = re.compile(r"(?<=[a-z])-(?=[a-z])(?!i+\b)")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:(?<=fit)t(?:ing|ed)|ing|ed|es|e|s)$")
_COMPOUND = re.compile(
    r"\b(?:not?|none|nothing|n?or|neither|never|cannot|without|except|but|and|inverse|as far)\b"
    r"|[,;{\[]|(?<!\d)\(.*\d"
)
_JOINTS = frozenset({"and", "but", "in", "of", "at", "to", "for", "by", "on", "than", "that"})
_UNDERSTOOD = frozenset({"order", "pair", "prefer"})
_NEGATIONS = frozenset({"no", "not", "cannot", "neither", "nor", "never", "without"})
_WEAK = _JOINTS | {"each", "many", "find", "with", "from", "all", "one", "can", "could", "has"}
_WEAK |= {"them", "very", "most", "model"}
_THING_WORDS = frozenset(_ENDING.sub("", word) for word in THINGS)
_REASONING = frozenset({"as", "sinc", "becaus", "cost", "nest"})
_FIGURE = re.compile(r"-?\d[\d.,/]*%?|\$")
_AMOUNT = re.compile(r"[-+]?(?:[\d.,]+%?|\d+/(?!1$)\d+)")
_NUMERAL = re.compile(r"(?<![\w.])-?\d(?:[\d,./]*\d)?")


class _Option(NamedTuple):
    """`sayings` are each the whole option; `head` is what stands before any colon."""

    printed: str
    sayings: frozenset[Words]
    head: Words
    words: Words
    is_simple: bool


def options_meant(text: str, texts: Sequence[str], wordings: Sequence[Sequence[str]]) -> list[int]:
    """The indices of the options that tidied text could mean. The closest kind of match decides."""
    options = [_option(*pair) for pair in zip(texts, map(tuple, wordings), strict=True)]
    text = text.rstrip(".")
    words = _words(text)
    tests: list[Callable[[_Option], object]] = [
        lambda option: option.printed == text,
        lambda option: _unspaced(option.printed) == _unspaced(text),
        lambda option: words and words in option.sayings,
    ]
    for test in tests:
        if found := [index for index, option in enumerate(options) if test(option)]:
            return found
    # A comma can stand for "and", but without either a list has lost an item.
    joints = _JOINTS if "," in text else _JOINTS - {"and"}
    return (
        _by_number(text, options)
        or _by_abridging(words, options, joints)
        or _by_part(words, options)
    )


def is_saying(text: str, prose: str, wordings: Sequence[str]) -> bool:
    """Whether tidied text says this option, even if it says another one too."""
    return _words(text.rstrip(".")) in _option(prose, tuple(wordings)).sayings


def is_comment(text: str, index: int, texts: Sequence[str]) -> bool:
    """Whether tidied text is this option in any order, or a reason, with nothing of another's."""
    options = [set(_option(prose, ()).words) for prose in texts]
    own, words = options[index], set(_words(text))
    shared = set() if "and" in own else set.intersection(*options) - _NEGATIONS
    is_whole = own - shared - _JOINTS - _THING_WORDS <= words and bool(own & words)
    is_reason = text.startswith(("as ", "since ", "because ")) and not own & words - _THING_WORDS
    unknown = words - own - _THING_WORDS - _JOINTS - _REASONING
    is_neutral = all(map(_FIGURE.fullmatch, unknown)) and not words & set().union(*options) - own
    return is_neutral and (is_whole or is_reason)


@lru_cache(maxsize=1024)
def _option(prose: str, wordings: tuple[str, ...]) -> _Option:
    printed = tidy(to_text(prose)).rstrip(".")
    head, *reasons = printed.split(": ")
    sayings = [printed, *(tidy(to_text(wording)) for wording in wordings)]
    if re.search("[a-z]{3}", "".join(reasons)):
        sayings.append(head)
    sayings += re.findall(r"^(?:yes|no)(?=,)", printed)
    said = frozenset(map(_words, sayings))
    return _Option(printed, said, _words(head), _words(printed), not _COMPOUND.search(head))


def _words(text: str) -> Words:
    """Its words and numbers, each in one spelling, without those that carry no meaning."""
    for pattern, word in _SYNONYMS:
        text = pattern.sub(word, text)
    text = _HYPHEN.sub(" ", _UNSAID.sub("", text))
    return tuple([without_trailing_zeros(_ENDING.sub("", token)) for token in _TOKEN.findall(text)])


def _by_number(text: str, options: Sequence[_Option]) -> list[int]:
    """Among options that differ only in a number, the one with this value: 0.1 for Cutoff 0.10."""
    frames = [tuple(_NUMERAL.split(option.printed)) for option in options]
    found = []
    for index, frame in enumerate(frames):
        if len(frame) == 2 and frames.count(frame) > 1:
            before, after = map(str.strip, frame)
            amount = text.removeprefix(before).removesuffix(after).strip()
            printed = _NUMERAL.findall(options[index].printed)[0]
            try:
                if _AMOUNT.fullmatch(amount) and _value(amount) == _value(printed):
                    found.append(index)
            except Unreadable:
                continue
    return found


def _value(amount: str) -> Fraction:
    return evaluate(amount, whole=True)


def _by_abridging(words: Words, options: Sequence[_Option], joints: frozenset[str]) -> list[int]:
    """The options that these words are, in order, but for some that every option has."""
    spare = (_idle_words(options) - _NEGATIONS) | joints | _UNDERSTOOD

    def left_out(option: _Option) -> set[str] | None:
        rest = [word for word in words if word in option.words or word not in _JOINTS - {"and"}]
        missing = set()
        for word in option.words:
            if rest[:1] == [word]:
                del rest[0]
            else:
                missing.add(word)
        return None if rest else missing

    if not any(word.isalpha() and len(word) > 2 and word not in _JOINTS for word in words):
        return []
    fitting = {
        i: gaps for i, option in enumerate(options) if (gaps := left_out(option)) is not None
    }
    return list(fitting) if any(gaps <= spare for gaps in fitting.values()) else []


def _idle_words(options: Sequence[_Option]) -> set[str]:
    """Those that every option has, unless their places are all that tells two options apart."""
    shared = set(options[0].words).intersection(*[option.words for option in options])
    telling: set[str] = set()
    for first, second in combinations([option.words for option in options], 2):
        if len(first) == len(second):
            moved = {w for a, b in zip(first, second, strict=True) if a != b for w in (a, b)}
            telling |= moved if moved <= set(first) & set(second) else set()
    return shared - telling


def _by_part(words: Words, options: Sequence[_Option]) -> list[int]:
    """The options that have these words. Part of "A and B", or of "not A", means something else."""
    if not any(len(word) >= 3 and word.isalpha() and word not in _WEAK for word in words):
        return []
    found = [index for index, option in enumerate(options) if set(option.words).issuperset(words)]
    if len(found) != 1:
        return found
    option = options[found[0]]
    runs = (option.head[at : at + len(words)] for at in range(len(option.head)))
    return found if option.is_simple and words in runs else []


def _unspaced(text: str) -> str:
    """So that "model2" is "Model 2", although "1 2" is not "12"."""
    return re.sub(r"(?<!\d) | (?!\d)", "", text)
