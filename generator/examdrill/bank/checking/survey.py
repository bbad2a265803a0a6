"""What the draws of one question at one level have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from examdrill.bank import drawing
from examdrill.bank.checking.marks import marking_fault
from examdrill.bank.checking.plots import stray_point
from examdrill.bank.checking.sighting import Sighting, sighting
from examdrill.bank.checking.sums import false_sum
from examdrill.bank.checking.tells import best_tell
from examdrill.bank.choices import with_choices
from examdrill.bank.discovery import Entry
from examdrill.errors import UserError
from examdrill.model.parts import Choice, Written
from examdrill.model.problem import Level, Problem
from examdrill.model.proof import proofread

LEAST_VARIANTS = 20
GUESSABLE_SHARE = 0.7
# How far above pure chance a rule such as "take the longest option" may score on one part.
TELLING_MARGIN = 0.3

# More draws than this would sharpen no tell, and each is held in memory.
_MOST_LETTERED = 400
_LEAST_SAMPLE = 40
_REPOSED_DRAWS = 3


class Fault(NamedTuple):
    """`example` is the arguments of `examdrill show` that reproduce it."""

    message: str
    example: str


class Broken(Exception):
    """A fault in one draw, after which the question's other draws mean little."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Survey:
    def __init__(self, entry: Entry, level: Level) -> None:
        self.entry = entry
        self.level: Level = level
        self.drawn = self.lettered = 0
        self.example = ""
        self.variants: set[str] = set()
        self.kept: set[str] = set()
        self.coincident: dict[str, str] = {}
        self.answers: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.sightings: defaultdict[str, list[Sighting]] = defaultdict(list)

    def extend_to(self, draws: int, lettering_every: int = 1) -> None:
        """Making choices costs as much as drawing, so it may be done for only some draws."""
        for index in range(self.drawn, draws):
            self.example = f"{self.entry.id} --level {self.level} --seed {index}"
            try:
                problem = drawing.draw(self.entry, self.level, str(index))
                with self.entry.blamed():
                    proofread(problem)
                    if index % lettering_every == 0 and self.lettered < _MOST_LETTERED:
                        self._sight(problem)
                fault = (
                    marking_fault(problem)
                    or false_sum(problem)
                    or stray_point(problem)
                    or (self._impurity(problem, index) if index < _REPOSED_DRAWS else None)
                )
            except UserError as error:
                fault = str(error)
            if fault:
                raise Broken(Fault(fault, self.example))
            self._record(problem)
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
            if times > GUESSABLE_SHARE * asked:
                yield self._fault(
                    f"The part '{name}' can be guessed: its answer is {answer} in "
                    f"{times / asked:.0%} of draws."
                )
                continue
            # The best of many rules is flattered by luck, by about a standard error.
            seen = self.sightings[name]
            if seen and (lead := best_tell(seen)).share > TELLING_MARGIN + 0.5 / len(seen) ** 0.5:
                yield self._fault(
                    f"As a choice, the part '{name}' gives itself away: {lead.rule} beats chance "
                    f"by {100 * lead.share:.0f} points."
                )

    def _fault(self, message: str) -> Fault:
        return Fault(f"{message} Level: {self.level}.", self.example)

    def _record(self, problem: Problem) -> None:
        self.variants.add(drawing.identity(self.entry, problem))
        for part in problem.parts:
            self.kept.update(part.traps)
            self.coincident |= dict.fromkeys(part.coincident, self.example)
            if not isinstance(part, Written):
                answer = part.answer if isinstance(part, Choice) else part.key
                self.answers[part.name][f"'{answer}'"] += 1

    def _sight(self, problem: Problem) -> None:
        for part, choice in zip(problem.parts, with_choices(problem).parts, strict=True):
            if isinstance(choice, Choice):
                seen = sighting(self.entry.id, self.lettered, part, choice)
                self.sightings[part.name].append(seen)
        self.lettered += 1

    def _impurity(self, problem: Problem, index: int) -> str | None:
        if drawing.draw(self.entry, self.level, str(index)) != problem:
            return "The same seed gives different problems: use no source of chance but `rng`."
        if drawing.pose(self.entry, problem.given) != replace(problem, level=None, code=None):
            return "The drawn values give another problem when they come from a --given file."
        return None
