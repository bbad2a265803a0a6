"""One of several lettered options."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import ClassVar, Unpack

from msgspec import field

from examdrill.notation import listing
from examdrill.parts.arithmetic import tidy
from examdrill.parts.base import Part, Teaching, Trap, Unreadable, listed
from examdrill.parts.paraphrase import is_saying, options_meant
from examdrill.parts.wording import surroundings, unwrapped, without_part_label

_BRIEF = 36
_WORDS = ("option", "choice", "letter")
# The figures behind a choice, which cannot make it another one.
_FIGURES = re.compile(r"(?<=\w),? \(?(?:since|because|as|from) (?:[-\d.%<>= ]|to)+\)?\.?$")
_LETTER = re.compile(r"[(\[]?([a-z])(?:[)\].:,]+ ?(?:- )?(.*)| (?:- )?(.+))?")


class Choice(Part[str], frozen=True, kw_only=True, tag="choice"):
    """`options` are the options' names, and `texts` their prose, in printed order.

    `wordings` has, by name, other ways to say an option.
    """

    kind: ClassVar[str] = "choice"

    answer: str
    options: tuple[str, ...]
    texts: tuple[str, ...]
    wordings: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 2 <= len(self.options) == len(set(self.texts)) <= len(ascii_uppercase):
            raise ValueError("a choice needs 2 to 26 options, each with a text of its own")
        if self.answer not in self.options or {self.key, *self.traps.values()} - {
            "",
            *self.lettered,
        }:
            raise ValueError("the answer and the traps of a choice must be among its options")
        if self.wordings.keys() - set(self.options):
            raise ValueError("the wordings of a choice must be of its options")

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
        text, wrapping = tidy(typed), surroundings(_WORDS)
        unlabelled = unwrapped(tidy(without_part_label(typed)), *wrapping)
        meant = self._meant(text) or self._meant(unwrapped(text, *wrapping))
        # After "(b)", only a capital is the choice: "(b) it falls" may contradict option B.
        if not meant and re.fullmatch(r"[A-Z]\W?", without_part_label(typed).strip()):
            meant = self._meant(unlabelled)
        if len(meant) == 1:
            return self.options[meant[0]]
        if meant:
            letters = listing([ascii_uppercase[index] for index in meant], last="or")
            raise Unreadable(f"That could be option {letters}. Type the letter that you mean.")
        raise Unreadable(f"That is not one of the options. {self.how_to_type}")

    def write(self, value: str) -> str:
        return ascii_uppercase[self.options.index(value)]

    def show(self, written: str) -> str:
        return f"({written}) {self.lettered.get(written, '')}"

    def show_briefly(self, written: str) -> str:
        is_short = max(map(len, self.texts)) <= _BRIEF
        return self.show(written).rstrip(".") if is_short else f"({written})"

    def quantities(self, value: str) -> dict[str, Fraction]:
        return {f"{self.name}.{i}": Fraction(name == value) for i, name in enumerate(self.options)}

    def from_quantities(self, numbers: Sequence[Fraction | None]) -> str:
        merits = {name: n for name, n in zip(self.options, numbers, strict=False) if n is not None}
        best = [name for name, merit in merits.items() if merit == max(merits.values())]
        if len(best) != 1:
            raise Unreadable("No one option follows.")
        return best[0]

    def _meant(self, text: str) -> list[int]:
        """The options that tidied text could mean: by letter, by wording, or else by name."""
        lettered = _LETTER.fullmatch(text)
        if lettered and (index := ord(lettered[1]) - ord("a")) < len(self.options):
            rest = _FIGURES.sub("", lettered[2] or lettered[3] or "")
            said = self._worded(rest) if rest else [index]
            others = self.wordings.get(self.options[index], ())
            if said == [index] or is_saying(rest, self.texts[index], others):
                return [index]
            # "A falls" names two options, unless "A" is the first word of one.
            if len(said) == 1 and not any(tidy(t).startswith(text[:2]) for t in self.texts):
                return sorted({index, *said})
        named = [index for index, name in enumerate(self.options) if tidy(name) == text]
        return self._worded(text) or named

    def _worded(self, text: str) -> list[int]:
        others = tuple([self.wordings.get(name, ()) for name in self.options])
        return options_meant(text, self.texts, others)


def choice(
    name: str,
    prompt: str,
    *,
    options: Mapping[str, str],
    answer: str,
    wordings: Mapping[str, Iterable[str]] | None = None,
    traps: Iterable[Trap[str]] = (),
    carry: Sequence[str] = (),
    **teaching: Unpack[Teaching],
) -> Choice:
    """Ask for one option. `options` maps each name to its prose; the answer and traps are names.

    `wordings` maps a name to other ways in which a learner might say that option. `carry` has a
    formula for each option, which is highest for the one that follows from earlier answers.
    """
    part = Choice(
        name=name,
        prompt=prompt,
        answer=answer,
        options=tuple(options),
        texts=tuple(options.values()),
        wordings={n: tuple(listed(said)) for n, said in (wordings or {}).items() if n in options},
        carry=tuple(carry),
        **teaching,
    )
    return part.completed(traps)
