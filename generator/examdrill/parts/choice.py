"""One of several lettered options."""

import re
from collections.abc import Iterable, Mapping
from random import Random
from string import ascii_uppercase
from typing import ClassVar, Unpack

from examdrill.markup.prose import to_text
from examdrill.parts.arithmetic import evaluate, tidy
from examdrill.parts.base import Option, Part, Teaching, Trap, Unreadable
from examdrill.parts.wording import bare

_BRIEF = 36
_NEGATION = re.compile(r"\b(?:not?|neither|never|cannot)\b")
_NUMERAL = re.compile(r"-?\d(?:[\d,./]*\d)?")
_LETTER = re.compile(r"(?:option |answer )?[(\[]?([a-z])(?:[)\].:]+ ?(.*)| (.+))?")


class Choice(Part[str], frozen=True, kw_only=True, tag="choice"):
    """`options` are the options' names, and `texts` their prose, in printed order."""

    kind: ClassVar[str] = "choice"

    answer: str
    options: tuple[str, ...]
    texts: tuple[str, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 2 <= len(self.options) == len(set(self.texts)) <= len(ascii_uppercase):
            raise ValueError("a choice needs 2 to 26 options, each with a text of its own")
        if self.answer not in self.options or {self.key, *self.traps.values()} - {
            "",
            *self.lettered,
        }:
            raise ValueError("the answer and the traps of a choice must be among its options")

    @property
    def lettered(self) -> dict[str, str]:
        """Each option's prose, by its letter."""
        return dict(zip(ascii_uppercase, self.texts, strict=False))

    @property
    def expected(self) -> str:
        return self.answer

    @property
    def how_to_type(self) -> str:
        return f"Type a letter from A to {ascii_uppercase[len(self.options) - 1]}."

    def read(self, typed: str) -> str:
        text = tidy(typed)
        if lettered := _LETTER.fullmatch(text):
            index = ord(lettered[1]) - ord("a")
            rest = lettered[2] or lettered[3]
            if index < len(self.options) and (not rest or index in self._spelling(rest)):
                return self.options[index]
        if len(spelled := self._spelling(text)) == 1:
            return self.options[spelled[0]]
        raise Unreadable(f"That is not one of the options. {self.how_to_type}")

    def write(self, value: str) -> str:
        return ascii_uppercase[self.options.index(value)]

    def show(self, written: str) -> str:
        return f"({written}) {self.lettered.get(written, '')}"

    def show_briefly(self, written: str) -> str:
        is_short = max(map(len, self.texts)) <= _BRIEF
        return self.show(written).rstrip(".") if is_short else f"({written})"

    def alternatives(self, rng: Random, wanted: int) -> list[Option]:
        traps = {letter: name for name, letter in self.traps.items()}
        letters = dict.fromkeys([self.key, *traps, *self.lettered])
        return [
            Option(self.read(letter), self.lettered[letter], traps.get(letter))
            for letter in list(letters)[: wanted + 1]
        ]

    def _spelling(self, text: str) -> list[int]:
        """The options whose printed text this is or, failing that, whose name or whose words."""
        text = text.rstrip(".")
        printed = [tidy(to_text(prose)).rstrip(".") for prose in self.texts]
        for spellings in (printed, map(tidy, self.options)):
            if found := [i for i, s in enumerate(spellings) if _unspaced(s) == _unspaced(text)]:
                return found
        if found := self._numbered(text, printed):
            return found
        words = re.compile(rf"(?<![\w.,-]){re.escape(text)}(?![\w%]|[.,]\d)")
        found = [i for i, option in enumerate(printed) if len(text) > 3 and words.search(option)]
        # "Ranking" does not pick the option "not the ranking".
        return [] if any(_NEGATION.search(printed[i]) for i in found) else found

    def _numbered(self, text: str, printed: list[str]) -> list[int]:
        """Among options that differ only in a number, the one with this value: 0.1 for 0.10."""
        if len({_NUMERAL.sub("#", option) for option in printed}) > 1:
            return []
        numerals = [_NUMERAL.findall(option) for option in printed]
        try:
            value = evaluate(bare(text, printed[0]), whole=True)
            return [
                i
                for i, n in enumerate(numerals)
                if len(n) == 1 and evaluate(n[0], whole=True) == value
            ]
        except Unreadable:
            return []


def _unspaced(text: str) -> str:
    """So that "model2" is "Model 2", although "1 2" is not "12"."""
    return re.sub(r"(?<!\d) | (?!\d)", "", text)


def choice(
    name: str,
    prompt: str,
    *,
    options: Mapping[str, str],
    answer: str,
    traps: Iterable[Trap[str]] = (),
    **teaching: Unpack[Teaching],
) -> Choice:
    """Ask for one option. `options` maps each name to its prose; the answer and traps are names."""
    part = Choice(
        name=name,
        prompt=prompt,
        answer=answer,
        options=tuple(options),
        texts=tuple(options.values()),
        **teaching,
    )
    return part.completed(traps)
