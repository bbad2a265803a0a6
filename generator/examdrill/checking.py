"""Tests a question by drawing it many times."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import Any, NamedTuple

from msgspec.structs import replace

from examdrill import drawing
from examdrill.bank import Entry
from examdrill.choices import with_choices
from examdrill.errors import UserError
from examdrill.marker import carried_value, mark
from examdrill.markup.proof import proofread
from examdrill.markup.prose import to_text
from examdrill.parts import AnyPart, Choice, Count, Counts, Number, Written
from examdrill.parts.base import Part, Unreadable
from examdrill.problem import LEVELS, Exercise, Level
from examdrill.typed.arithmetic import evaluate

LEAST_VARIANTS = 20
GUESSABLE_SHARE = 0.7
# How far above pure chance a rule such as "take the longest option" may score.
TELLING_MARGIN = 0.3

# A share that looks wrong is measured again on this many draws, so that luck is never a fault.
_CONFIRMING_DRAWS = 400
_LEAST_SAMPLE = 40
_REPOSED_DRAWS = 3
_PIECE = re.compile(r"[\w.-]+|[(\[\])]")


class Fault(NamedTuple):
    """`example` is the arguments of `examdrill show` that reproduce it."""

    message: str
    example: str


class _Broken(Exception):
    """A fault in one draw, after which the question's other draws mean little."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def check(entry: Entry, draws: int) -> list[Fault]:
    """The question's faults, from `draws` draws at each level."""
    surveys = [_Survey(entry, level) for level in LEVELS]
    try:
        for survey in surveys:
            survey.extend_to(draws)
        hides_a_trap = any(_hidden_traps(surveys))
        for survey in surveys:
            if hides_a_trap or any(survey.faults()):
                survey.extend_to(_CONFIRMING_DRAWS)
    except _Broken as broken:
        return [broken.fault]
    return [*(fault for survey in surveys for fault in survey.faults()), *_hidden_traps(surveys)]


class _Survey:
    """What the draws of one question at one level have in common."""

    def __init__(self, entry: Entry, level: Level) -> None:
        self.entry = entry
        self.level: Level = level
        self.drawn = 0
        self.example = ""
        self.variants: set[str] = set()
        self.kept: set[str] = set()
        self.coincident: dict[str, str] = {}
        self.answers: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.tells: defaultdict[str, defaultdict[str, float]] = defaultdict(
            lambda: defaultdict(float)
        )

    def extend_to(self, draws: int) -> None:
        for index in range(self.drawn, draws):
            self.example = f"{self.entry.id} --level {self.level} --seed {index}"
            try:
                exercise = drawing.draw(self.entry, self.level, str(index))
                with self.entry.blamed():
                    proofread(exercise)
                    lettered = with_choices(exercise)
                fault = _marking_fault(exercise) or (
                    self._impurity(exercise, index) if index < _REPOSED_DRAWS else None
                )
            except UserError as error:
                fault = str(error)
            if fault:
                raise _Broken(Fault(fault, self.example))
            self._record(exercise, lettered)
            self.drawn += 1

    def faults(self) -> Iterator[Fault]:
        if len(self.variants) < LEAST_VARIANTS:
            yield self._fault(
                f"Too few distinct variants: {len(self.variants)} in {self.drawn} draws; "
                f"{LEAST_VARIANTS} are needed."
            )
        for name, answers in self.answers.items():
            [(answer, times)], asked = answers.most_common(1), answers.total()
            if asked < min(_LEAST_SAMPLE, self.drawn):
                continue
            rule, lead = max(self.tells[name].items(), key=lambda tell: tell[1])
            if times > GUESSABLE_SHARE * asked:
                yield self._fault(
                    f"The part '{name}' can be guessed: its answer is {answer} in "
                    f"{times / asked:.0%} of draws."
                )
            elif lead > TELLING_MARGIN * asked:
                yield self._fault(
                    f"As a choice, the part '{name}' gives itself away: taking {rule} beats chance "
                    f"by {100 * lead / asked:.0f} points."
                )

    def _fault(self, message: str) -> Fault:
        return Fault(f"{message} Level: {self.level}.", self.example)

    def _record(self, exercise: Exercise, lettered: Exercise) -> None:
        self.variants.add(drawing.identity(self.entry, exercise))
        for part, choice in zip(exercise.parts, lettered.parts, strict=True):
            self.kept.update(part.traps)
            self.coincident |= dict.fromkeys(part.coincident, self.example)
            if isinstance(choice, Choice):
                answer = part.answer if isinstance(part, Choice) else part.key
                self.answers[part.name][f"'{answer}'"] += 1
                for rule, share in _blind_rules(part, choice):
                    self.tells[part.name][rule] += share - 1 / len(choice.options)

    def _impurity(self, exercise: Exercise, index: int) -> str | None:
        if drawing.draw(self.entry, self.level, str(index)) != exercise:
            return "The same seed gives different problems: use no source of chance but `rng`."
        if drawing.pose(self.entry, exercise.given) != replace(exercise, level=None, code=None):
            return "The drawn values give another problem when they come from a --given file."
        return None


def _marking_fault(exercise: Exercise) -> str | None:
    quantities: dict[str, Fraction] = {}
    parts: Sequence[Part[Any]] = exercise.parts
    for part in parts:
        if isinstance(part, Written):
            continue
        if (verdict := mark(exercise, part, part.key, {}).verdict) != "right":
            return f"The marker refuses the key '{part.key}' of the part '{part.name}': {verdict}."
        for name, trap in part.traps.items():
            if (marked := mark(exercise, part, trap, {})).misconception != name:
                return f"The trap '{name}' of the part '{part.name}' is marked {marked.verdict}."
        if part.carry and not _carries_to_key(part, quantities):
            return f"The carry formula of the part '{part.name}' does not give its key."
        quantities |= part.quantities(part.expected)
    return None


def _carries_to_key(part: Part[Any], quantities: dict[str, Fraction]) -> bool:
    try:
        return part.compare(carried_value(part, quantities), part.key).credit == 1
    except Unreadable:
        return False


def _hidden_traps(surveys: Sequence[_Survey]) -> Iterator[Fault]:
    kept = set().union(*(survey.kept for survey in surveys))
    coincident = {name: seen for survey in surveys for name, seen in survey.coincident.items()}
    for name, example in coincident.items():
        if name not in kept:
            yield Fault(f"The trap '{name}' equals the key in every draw.", example)


def _blind_rules(part: AnyPart, choice: Choice) -> Iterator[tuple[str, float]]:
    """Rules that need no knowledge, each with its chance of picking this choice's key."""
    right = choice.options.index(choice.answer)
    for index, letter in enumerate(ascii_uppercase[: len(choice.options)]):
        yield f"option {letter}", index == right
    texts = [to_text(text) for text in choice.texts]
    picks: list[tuple[str, Callable[[list[int]], int], list[int]]] = []
    for most, fewest, sizes in (
        ("the longest option", "the shortest option", [len(text) for text in texts]),
        ("the most digits", "the fewest digits", [sum(map(str.isdigit, t)) for t in texts]),
        ("the least round option", "the roundest option", [len(t.rstrip("0%")) for t in texts]),
    ):
        picks += [(most, max, sizes), (fewest, min, sizes)]
    # The mistakes in four counts rearrange the key, so with them offered it is bound to be central.
    if not isinstance(part, Choice | Counts):
        pieces = [set(enumerate(_PIECE.findall(text))) for text in texts]
        shared = [sum(len(own & other) for other in pieces) - len(own) for own in pieces]
        picks.append(("the option most like the rest", max, shared))
    for rule, pick, sizes in picks:
        yield rule, (sizes[right] == pick(sizes)) / sizes.count(pick(sizes))
    if isinstance(part, Number | Count) and "undefined" not in choice.options:
        values = [evaluate(option) for option in choice.options]
        rank = sum(value < values[right] for value in values)
        for place in range(len(values)):
            yield f"value number {place + 1} from the lowest", place == rank
