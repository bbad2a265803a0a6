"""Parts that are still being written. A `Page` starts each one, and finishes them all."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec.structs import astuple

from examdrill.model.blocks import Block
from examdrill.model.parts import AnyPart
from examdrill.model.parts.base import Misconception, Trap
from examdrill.model.parts.counts import CELLS, Confusion
from examdrill.model.parts.interval import Span
from examdrill.numbers.exact import Exact
from examdrill.numbers.worked import Operand, Worked, worked

Value = TypeVar("Value")


def flowed(text: str) -> str:
    """On one line, so that prose can be a triple-quoted string, which a formatter leaves alone."""
    return " ".join(filter(None, map(str.strip, text.split("\n")))) if "\n" in text else text


class Writer:
    """Keeps track of the last text that was written, so that `add` can go on with it."""

    def __init__(self) -> None:
        self._last: list[Any] | None = None

    def add(self, text: str) -> None:
        """Add a sentence to whatever was written last: a prompt, a step, a reason and so on."""
        if not self._last or not isinstance(self._last[-1], str):
            raise ValueError("add() must follow some prose")
        self._last[-1] = f"{self._last[-1]} {flowed(text)}".strip()

    def _write(self, target: list[Any], *blocks: Block) -> None:
        for block in blocks:
            target.append(flowed(block) if isinstance(block, str) and "\n" in block else block)
        self._last = target


class Draft(Writer):
    """What every kind of part has: a prompt, hints and steps."""

    def __init__(self, make: Callable[..., AnyPart], name: str, **settings: Any) -> None:
        super().__init__()
        self.name = name
        self._make = make
        self._settings = settings
        self._prompt: list[str] = []
        self._hints: list[str] = []
        self._steps: list[Block] = []

    def ask(self, text: str) -> None:
        """The prompt, or its next sentence. Leave out how to answer, which the page adds."""
        self._write(self._prompt, text)

    def hint(self, text: str) -> None:
        """One step of the method, and never the answer."""
        self._write(self._hints, text)

    def step(self, *blocks: Block) -> None:
        """Each string is a numbered step of the solution; other blocks join the step before."""
        self._write(self._steps, *blocks)

    def work(self, lines: int) -> None:
        """How many lines of handwriting a full answer takes. It must not depend on the key."""
        self._settings["work"] = lines

    def finished(self) -> AnyPart:
        if not self._prompt:
            raise ValueError(f"the part '{self.name}' needs a prompt: call ask()")
        settings = self._settings | self._own_settings()
        prompt = " ".join(self._prompt)
        return self._make(self.name, prompt, hints=self._hints, steps=self._steps, **settings)

    def _own_settings(self) -> dict[str, Any]:
        return {}


class WrittenDraft(Draft):
    def __init__(self, make: Callable[..., AnyPart], name: str, **settings: Any) -> None:
        super().__init__(make, name, **settings)
        self._model: list[str] = []
        self._points: list[str] = []
        self._weak: list[str] = []
        self._flaw: list[str] = []

    def model(self, text: str) -> None:
        """The model answer, or its next sentence."""
        self._write(self._model, text)

    def point(self, text: str) -> None:
        """One point of the checklist."""
        self._write(self._points, text)

    def weak(self, text: str) -> None:
        """A typical weak answer, in a candidate's own words."""
        self._write(self._weak, text)

    def why(self, text: str) -> None:
        """Why the weak answer loses marks."""
        self._write(self._flaw, text)

    def _own_settings(self) -> dict[str, Any]:
        if not (self._model and self._points):
            raise ValueError(f"the part '{self.name}' needs a model() answer and a point()")
        if bool(self._weak) != bool(self._flaw):
            raise ValueError(f"in the part '{self.name}', weak() and why() go together")
        texts = {"answer": self._model, "weak": self._weak, "flaw": self._flaw}
        return {name: " ".join(text) for name, text in texts.items()} | {"checklist": self._points}


class KeyedDraft(Draft, Generic[Value]):
    """A part with a key, and so with mistakes that lead to other answers."""

    def __init__(self, make: Callable[..., AnyPart], name: str, **settings: Any) -> None:
        super().__init__(make, name, **settings)
        self._traps: list[tuple[Misconception, object]] = []
        self._reasons: list[str] = []

    def trap(self, mistake: Misconception, value: Value | None, why: str = "") -> None:
        """The answer that a mistake leads to, if any. Put the most important first."""
        self._traps.append((mistake, value.value if isinstance(value, Worked) else value))
        self._write(self._reasons, why)

    def why(self, text: str) -> None:
        """What to tell someone who falls for the last trap, in this problem's numbers."""
        self._last = self._reasons
        self.add(text)

    def _own_settings(self) -> dict[str, Any]:
        traps = [Trap(*trap, why) for trap, why in zip(self._traps, self._reasons, strict=True)]
        for mistake, value, why in traps:
            if value is not None and not why:
                raise ValueError(f"the trap '{mistake.name}' needs a reason: call why()")
        return {"traps": traps}

    def _quantity(self, piece: object, value: Operand) -> Worked:
        return worked(value).as_answer(f"{self.name}.{piece}")


class NamedDraft(KeyedDraft[Value]):
    def called(self, *names: str) -> None:
        """What a learner may call the answer, as in `recall = 0.43`."""
        self._settings["called"] = (*self._settings.get("called", ()), *names)


class NumberDraft(NamedDraft[Operand]):
    """A number or a count."""

    def __init__(
        self, make: Callable[..., AnyPart], name: str, key: Operand | None, **settings: Any
    ) -> None:
        super().__init__(make, name, **settings)
        self._key = key

    @property
    def answer(self) -> Worked:
        """The key. A later key that is worked from it carries the learner's own answer forward."""
        if self._key is None:
            raise ValueError(f"the answer to '{self.name}' is undefined")
        return worked(self._key).as_answer(self.name)

    def route(self, *routes: Worked) -> None:
        """Other usual ways to the key, so that their rounding is allowed for as the key's is."""
        self._settings["routes"] = [*self._settings.get("routes", ()), *routes]

    def _own_settings(self) -> dict[str, Any]:
        key, settings = self._key, super()._own_settings()
        if not isinstance(key, Worked):
            return settings | {"answer": key}
        if self._settings.get("places") is not None:
            settings["routes"] = [key, *self._settings.get("routes", ())]
        return settings | {"answer": key.value, "carry": key.formula if key.follows else ""}


class WorkedCounts(NamedTuple):
    tp: Worked
    fp: Worked
    fn: Worked
    tn: Worked


class CountsDraft(KeyedDraft[Confusion]):
    def __init__(
        self,
        make: Callable[..., AnyPart],
        name: str,
        key: Confusion | Sequence[Operand],
        **settings: Any,
    ) -> None:
        self._cells = list(map(worked, astuple(key) if isinstance(key, Confusion) else key))
        answer = Confusion(*[whole(cell.value) for cell in self._cells])
        super().__init__(make, name, answer=answer, carry=_formulas(self._cells), **settings)

    @property
    def answer(self) -> WorkedCounts:
        """The four counts, to work later keys from."""
        return WorkedCounts(*map(self._quantity, CELLS, self._cells))


class CasesDraft(NamedDraft[Collection[str]]):
    def has(self, name: str) -> Worked:
        """1 if the answer has this case and 0 if not, to work later keys from."""
        is_chosen = int(name in self._settings["answer"])
        return self._quantity(self._settings["names"].index(name), is_chosen)

    def follows(self, chosen: Mapping[str, Operand]) -> None:
        """How the set follows from earlier answers: a case is in it if its value is above 0."""
        self._settings["carry"] = _formulas([chosen[name] for name in self._settings["names"]])


class RankingDraft(NamedDraft[Sequence[Sequence[str]]]):
    def ahead_of(self, name: str) -> Worked:
        """How many cases the answer ranks strictly above this one, to work later keys from."""
        groups = self._settings["answer"]
        place = next(place for place, group in enumerate(groups) if name in group)
        names = sorted(other for group in groups for other in group)
        return self._quantity(names.index(name), sum(map(len, groups[:place])))


class IntervalDraft(NamedDraft[Span]):
    pass


class ChoiceDraft(KeyedDraft[str]):
    def wording(self, option: str, *wordings: str) -> None:
        """Other ways in which a learner might say an option."""
        known = self._settings.setdefault("wordings", {})
        known[option] = (*known.get(option, ()), *wordings)

    def hide_names(self) -> None:
        """Refuse the options' names as answers, where they say something else than the options."""
        self._settings["names_hidden"] = True

    def chose(self, option: str) -> Worked:
        """1 if this option is the answer and 0 if not, to work later keys from."""
        is_chosen = int(option == self._settings["answer"])
        return self._quantity(list(self._settings["options"]).index(option), is_chosen)

    def follows(self, merits: Mapping[str, Operand]) -> None:
        """How the choice follows from earlier answers: the one option of highest merit is right."""
        self._settings["carry"] = _formulas([merits[name] for name in self._settings["options"]])


def whole(value: Exact) -> int:
    """A count that was worked out by division, as the int that it is."""
    if isinstance(value, float) or value != int(value):
        raise TypeError(f"a count must be a whole number, not {value!r}")
    return int(value)


def _formulas(values: Sequence[Operand]) -> list[str]:
    steps = list(map(worked, values))
    return [step.formula for step in steps] if any(step.follows for step in steps) else []
