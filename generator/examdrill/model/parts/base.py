"""What all kinds of answer share."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Annotated, ClassVar, Generic, NamedTuple, Self, TypedDict, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from examdrill.errors import Unreadable as Unreadable
from examdrill.model.blocks import Block
from examdrill.numbers.units import Unit

MAX_MARKS = 100
MAX_WORK = 20

_SINGLE = (str, Struct)

Value = TypeVar("Value")
Value_co = TypeVar("Value_co", covariant=True)


def listed(items: Iterable[Value]) -> list[Value]:
    """A list of blocks or texts, allowing for an author who gave just one."""
    return [items] if isinstance(items, _SINGLE) else list(items)  # type: ignore[list-item]


def declared(unit: Unit | str | None, called: Iterable[str]) -> "Declared":
    """A part's `unit` and `called`, from the forms in which an author gives them."""
    return {"unit": Unit(unit) if isinstance(unit, str) else unit, "called": tuple(listed(called))}


class Declared(TypedDict):
    unit: Unit | None
    called: tuple[str, ...]


class Judgement(NamedTuple):
    """The share of the marks earned, and a remark in prose."""

    credit: Fraction
    note: str = ""


RIGHT = Judgement(Fraction(1))
WRONG = Judgement(Fraction(0))


class Misconception(NamedTuple):
    """A way of going wrong. Progress is stored under `name`, so a name must not change."""

    name: str
    title: str

    def gives(self, value: Value | None, why: str) -> "Trap[Value]":
        """The answer that this mistake leads to here, if any, and what to tell the learner."""
        return Trap(self, value, why)


class Trap(NamedTuple, Generic[Value_co]):
    misconception: Misconception
    value: Value_co | None
    why: str


class Diagnosis(Struct, frozen=True):
    """A misconception's title, and its explanation in one problem's numbers."""

    title: str
    why: str


class Teaching(TypedDict, total=False):
    """The arguments that every `ask` function takes."""

    steps: Sequence[Block]
    hints: Sequence[str]
    marks: int
    work: int | None


class Part(Struct, Generic[Value], frozen=True, kw_only=True, tag_field="kind"):
    """One thing to answer. Each subclass is a kind of answer.

    `key` and the `traps` are text as a learner would type it. `carry` holds formulas that give
    the answer from earlier ones, in which `[name]` stands for a quantity of an earlier part.
    `coincident` names the mistakes that happen to give the right answer here. The `unit`, and
    what the answer is `called`, are the only words of its own that a part accepts with an answer.
    `work` is the lines of handwriting that a full answer takes, where the marks are no guide.
    """

    kind: ClassVar[str]
    lines_a_mark: ClassVar[int] = 1

    name: str
    prompt: str
    key: str = ""
    traps: dict[str, str] = {}
    diagnoses: dict[str, Diagnosis] = {}
    steps: Sequence[Block] = ()
    hints: Sequence[str] = ()
    marks: Annotated[int, Meta(ge=1, le=MAX_MARKS)] = 1
    work: Annotated[int, Meta(ge=0, le=MAX_WORK)] | None = None
    carry: tuple[str, ...] = ()
    coincident: tuple[str, ...] = ()
    unit: Unit | None = None
    called: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.traps.keys() - self.diagnoses.keys():
            raise ValueError("every trap needs a diagnosis")

    @property
    def expected(self) -> Value:
        """The right answer, in the form that `read` returns."""
        raise NotImplementedError

    @property
    def instruction(self) -> str:
        """What a worksheet says after the prompt about the form of the answer."""
        return ""

    @property
    def how_to_type(self) -> str:
        raise NotImplementedError

    @property
    def lines(self) -> int:
        """The lines of working, or of a written answer. They never depend on the key."""
        return min(12, self.lines_a_mark * self.marks) if self.work is None else self.work

    @property
    def labels(self) -> tuple[str, ...]:
        """What a learner may call the answer. A part that declares nothing goes by its name."""
        return self.called or (() if self.unit else (self.name.replace("-", " "),))

    @property
    def numbered_steps(self) -> tuple[tuple[Block, ...], ...]:
        """Each paragraph of `steps`, with the displays that follow it."""
        steps: list[tuple[Block, ...]] = []
        for block in self.steps:
            if isinstance(block, str) or not steps:
                steps.append((block,))
            else:
                steps[-1] += (block,)
        return tuple(steps)

    def read(self, typed: str) -> Value:
        """The value of a typed answer. Raises Unreadable."""
        raise NotImplementedError

    def write(self, value: Value) -> str:
        """A value as a learner would type it."""
        raise NotImplementedError

    def show(self, written: str) -> str:
        """The key or a trap as prose for a page."""
        return written

    def show_briefly(self, written: str) -> str:
        """The same for an answer key or a list, where room is short."""
        return self.show(written)

    def compare(self, expected: Value, typed: str) -> Judgement:
        """Judge a typed answer against a value. Raises Unreadable."""
        return RIGHT if self.accepts(expected, self.read(typed)) else WRONG

    def accepts(self, expected: Value, value: Value) -> bool:
        """Whether a learner who reaches `value` could be marked right."""
        return value == expected

    def remark_on(self, typed: str) -> str:
        """What can be said of a wrong answer that no trap explains, in prose."""
        return ""

    def is_near(self, value: Value) -> bool:
        """Whether one slip in otherwise right working could give this wrong value."""
        return False

    def takes_work(self, value: Value) -> bool:
        """False for an answer that is impossible or needs no method, and so is never carried."""
        return True

    def falls_for(self, trap: str, typed: str) -> bool:
        return self.compare(self.read(trap), typed).credit == 1

    def contradicts_itself(self) -> bool:
        """Whether the key is not the answer, as after a careless edit of a set file."""
        try:
            return (
                self.key != self.write(self.expected)
                and self.compare(self.expected, self.key).credit < 1
            )
        except Unreadable:
            return True

    def quantities(self, value: Value) -> dict[str, Fraction]:
        """The numbers in a value, by the names that later parts' formulas use."""
        return {}

    def from_quantities(self, numbers: Sequence[Fraction | None]) -> Value:
        """The value that the results of `carry` make up. Raises Unreadable if they make none."""
        raise Unreadable("This kind of answer is not carried forward.")

    def completed(self, traps: Iterable[Trap[Value]], key: str | None = None) -> Self:
        """This part with its key, and with those traps that a marker can tell apart."""
        expected = self.expected
        key = self.write(expected) if key is None else key
        kept: dict[str, str] = {}
        diagnoses, coincident = {}, []
        for (name, title), value, why in traps:
            if value is None or name in kept:
                continue
            if self.accepts(expected, value):
                coincident.append(name)
            elif (written := self.write_like(value, key)) not in kept.values():
                kept[name], diagnoses[name] = written, Diagnosis(title, why)
        return replace(
            self,
            key=key,
            traps=kept,
            diagnoses=diagnoses,
            coincident=tuple(coincident),
            steps=listed(self.steps),
            hints=listed(self.hints),
        )

    def write_like(self, value: Value, key: str) -> str:
        """A wrong value written in the style of the key."""
        return self.write(value)
