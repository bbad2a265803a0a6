"""One of several lettered options."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import ClassVar, Unpack

from msgspec import field

from examdrill.model.parts.base import Part, Teaching, Trap, Unreadable, listed
from examdrill.numbers.notation import listing

_BRIEF = 36


class Choice(Part[str], frozen=True, kw_only=True, tag="choice"):
    """`options` are the options' names, and `texts` their prose, in printed order.

    `wordings` has, by name, other ways to say an option. Its name is one, unless `names_hidden`.
    """

    kind: ClassVar[str] = "choice"
    lines_a_mark: ClassVar[int] = 0

    answer: str
    options: tuple[str, ...]
    texts: tuple[str, ...]
    wordings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    names_hidden: bool = False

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
        from examdrill.typed.options import Offered, options_typed

        others = [self.wordings.get(name, ()) for name in self.options]
        names = () if self.names_hidden else self.options
        meant = options_typed(typed, Offered(names, self.texts, others))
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


def choice(
    name: str,
    prompt: str,
    *,
    options: Mapping[str, str],
    answer: str,
    wordings: Mapping[str, Iterable[str]] | None = None,
    names_hidden: bool = False,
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
        names_hidden=names_hidden,
        carry=tuple(carry),
        **teaching,
    )
    return part.completed(traps)
