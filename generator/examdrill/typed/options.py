"""Which option of a choice was typed: by its letter, its wording or its name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from examdrill.typed.paraphrase import is_comment, is_saying, options_meant
from examdrill.typed.phrases import surroundings, unwrapped, without_part_label
from examdrill.typed.text import tidy

_WORDS = ("option", "choice", "letter")
# The figures behind a choice, which cannot make it another one.
_FIGURES = re.compile(
    r"(?<=\w),? \(?(?:since|because|as|from|with [a-z](?= =)) (?:[-\d.%<>= ]|to)+\)?\.?$"
)
_LETTER = re.compile(r"[(\[]?([a-z])(?:[)\].:,]+ ?(?:- )?(.*)| (?:- )?(.+))?")
# What is said of an option, and not by it.
_COPULA = re.compile(r"(?:is|was|seems|looks|(?:must|would|can|cannot|can't) be)\b ?")
_REJECTION = re.compile(
    r"(?:wrong|false|incorrect|untrue|invalid|mistaken|(?:an? )?(?:mistake|error)"
    r"|not(?: (?:right|true|correct|valid|it))?)[.!]?"
)


class Offered(NamedTuple):
    """Each option's name, if names may be typed, its prose and its other wordings, in order."""

    names: Sequence[str]
    texts: Sequence[str]
    wordings: Sequence[Sequence[str]]


def options_typed(typed: str, offered: Offered) -> list[int]:
    """The indices of the options that an answer could mean."""
    text, unlabelled = tidy(typed), without_part_label(typed).strip()
    meant = _meant(text, offered) or _meant(unwrapped(text, *surroundings(_WORDS)), offered)
    # After "(b)", only a capital is the choice: "(b) it falls" may contradict option B.
    if not meant and re.fullmatch(r"[A-Z][.?!]?", unlabelled):
        return _meant(unlabelled[0].lower(), offered)
    return meant


def _meant(text: str, offered: Offered) -> list[int]:
    names, texts, wordings = offered
    # "A factor" is no letter where it opens several options.
    opened = [index for index, prose in enumerate(texts) if tidy(prose).startswith(f"{text}:")]
    if len(opened) > 1 and text.startswith("a "):
        return opened
    lettered = _LETTER.fullmatch(text)
    if lettered and (index := ord(lettered[1]) - ord("a")) < len(texts):
        rest = lettered[2] or lettered[3] or ""
        if _is_about(rest, texts[index], wordings[index]):
            # The letter may yet be a word of an option, as in "Model B is wrong".
            meant = options_meant(text, texts, wordings)
            return [n for n in meant if re.search(rf"\b{lettered[1].upper()}\b", texts[n])]
        # Figures may be an option's own, so they are dropped only if no option has them.
        if not options_meant(rest, texts, wordings):
            rest = _FIGURES.sub("", rest)
        said = options_meant(rest, texts, wordings) if rest else [index]
        if said == [index] or (index in said and is_saying(rest, texts[index], wordings[index])):
            return [index]
        # "B is" or "a tree" could start any sentence, but "(B)" is a choice.
        if lettered[2] and not said and is_comment(rest, index, texts):
            return [index]
        # "A falls" names two options, unless "A" is the first word of one.
        if len(said) == 1 and not any(tidy(prose).startswith(text[:2]) for prose in texts):
            return sorted({index, *said})
    named = [index for index, name in enumerate(names) if tidy(name) == text]
    return options_meant(text, texts, wordings) or named


def _is_about(rest: str, prose: str, wordings: Sequence[str]) -> bool:
    """Whether the words after a letter judge its option, although the option may have them too.

    "B is higher" repeats the whole of "It is higher", but "D is flawed" is no "The link is flawed".
    """
    copula = _COPULA.match(rest)
    claim = _FIGURES.sub("", rest[copula.end() :] if copula else rest)
    rejects = bool(_REJECTION.fullmatch(claim))
    repeats = any(is_saying(said, prose, wordings) for said in (rest, claim))
    return (rejects or not repeats) if copula else (rejects and not repeats)
