"""Marks typed answers. It knows nothing of terminals, files or where a problem came from."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from examdrill.markup.prose import plain
from examdrill.model.parts import Count, Number, Written
from examdrill.model.parts.base import Part, Unreadable
from examdrill.model.problem import Problem
from examdrill.numbers.notation import listing

MAX_ANSWER_LENGTH = 5000

Verdict = Literal["right", "carried", "partial", "wrong", "unreadable", "blank", "unmarked"]

_REFERENCE = re.compile(r"\[([^\].]*)")
_FULL, _NOTHING = Fraction(1), Fraction(0)


class Assessment(NamedTuple):
    """`credit` is the share of the part's marks. `note` is prose for the learner."""

    verdict: Verdict
    credit: Fraction = _NOTHING
    note: str = ""
    misconception: str | None = None


def mark(problem: Problem, part: Part[Any], typed: str, earlier: Mapping[str, str]) -> Assessment:
    """Mark one part. `earlier` holds what the learner typed for other parts, by part name."""
    return _Script(problem, earlier).mark(part, typed)


class _Script:
    """One learner's answers to a problem. An earlier answer is marked at most once."""

    def __init__(self, problem: Problem, answers: Mapping[str, str]) -> None:
        self._problem = problem
        self._answers = answers
        self._assessed: dict[str, Assessment] = {}
        self._following: set[str] = set()

    def mark(self, part: Part[Any], typed: str) -> Assessment:
        if not typed.strip():
            return Assessment("blank")
        if isinstance(part, Written):
            return Assessment("unmarked")
        if typed == part.key:
            # `check`, and the loading of a set, have made sure that the key is right.
            return Assessment("right", _FULL)
        if len(typed) > MAX_ANSWER_LENGTH:
            return Assessment(
                "unreadable", note=f"That is over {MAX_ANSWER_LENGTH:,} characters long."
            )
        try:
            credit, note = part.compare(part.expected, typed)
        except Unreadable as reason:
            return Assessment("unreadable", note=plain(str(reason)))
        if credit == 1:
            return Assessment("right", _FULL, note)
        if part.carry and (followed := self._followed(part, typed)):
            return followed
        verdict: Verdict = "partial" if credit else "wrong"
        if name := _trap(part, typed):
            return Assessment(verdict, credit, f"{part.diagnoses[name].why} {note}".strip(), name)
        return Assessment(verdict, credit, note or part.remark_on(typed))

    def _followed(self, part: Part[Any], typed: str) -> Assessment | None:
        """Full marks if the answer follows from earlier ones that are right, or are real slips."""
        used = carried_from(part)
        variables: dict[str, Fraction] = {}
        rounded: list[str] = []
        slips: list[str] = []
        lettered: Sequence[tuple[str, Part[Any]]] = self._problem.lettered
        earlier = takewhile(lambda pair: pair[1].name != part.name, lettered)
        sources = [(at, p, self._own_quantities(p)) for at, p in earlier if p.name in used]
        if not any(own for *_, own in sources):
            return None
        for letter, source, own in sources:
            true = source.quantities(source.expected)
            is_right = bool(own) and self._assessed[source.name].verdict == "right"
            # Rounding moves a number a little, but would move a choice or a set outright.
            if is_right and not isinstance(part, Number | Count):
                own = {}
            variables |= true | own
            if own and own != true:
                (rounded if is_right else slips).append(f"({letter})")
        if not (slips or rounded):
            return None
        try:
            value = carried_value(part, variables)
            if part.compare(value, typed).credit < 1:
                return None
        except Unreadable:
            return None
        # Even if it earns nothing itself, later answers may follow from it.
        self._following.add(part.name)
        if not part.takes_work(value):
            return None
        if slips:
            note = f"That is not the key, but it follows from your answer to {listing(slips)}."
            return Assessment("carried", _FULL, note)
        note = f"That follows from your rounded answer to {listing(rounded)}."
        return Assessment("right", _FULL, f"{note} The key is {part.show(part.key)}.")

    def _own_quantities(self, part: Part[Any]) -> dict[str, Fraction]:
        """The numbers in an earlier answer, if someone working the problem could reach it."""
        typed = self._answers.get(part.name, "")
        if part.name not in self._assessed:
            self._assessed[part.name] = self.mark(part, typed)
        assessment = self._assessed[part.name]
        if assessment.verdict in ("blank", "unreadable", "unmarked"):
            return {}
        if assessment.verdict == "right" and not isinstance(part, Number | Count):
            return {}
        value = part.read(typed)
        if assessment.verdict == "right":
            is_real = isinstance(part, Number) and part.is_rounding(value)
        else:
            is_real = bool(assessment.misconception) or part.is_near(value)
        return part.quantities(value) if is_real or part.name in self._following else {}


def _trap(part: Part[Any], typed: str) -> str | None:
    if exact := next((name for name, trap in part.traps.items() if trap == typed), None):
        return exact
    try:
        return next(
            (name for name, trap in part.traps.items() if part.falls_for(trap, typed)), None
        )
    except Unreadable:
        return None


def carried_from(part: Part[Any]) -> set[str]:
    """The names of the parts whose answers its `carry` formulas use."""
    return {name for formula in part.carry for name in _REFERENCE.findall(formula)}


def carried_value(part: Part[Any], variables: Mapping[str, Fraction]) -> object:
    """What a part's `carry` formulas give for these quantities. Raises Unreadable."""
    from examdrill.typed.arithmetic import Undefined, evaluate

    results: list[Fraction | None] = []
    for formula in part.carry:
        try:
            results.append(evaluate(formula, variables=variables))
        except Undefined:
            results.append(None)
    return part.from_quantities(results)
