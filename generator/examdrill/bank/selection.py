"""Turns WHAT, such as `cutoffs:6 auc-pairs:2`, into the question and level of each problem."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice, zip_longest
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from examdrill.bank.discovery import Bank, Entry
from examdrill.bank.drawing import draw, from_code, identity, looks_like_code, redraw, statements
from examdrill.errors import QuestionError, UserError
from examdrill.model.cutting import without_writing
from examdrill.model.problem import LEVELS, Level, Problem

DEFAULT_COUNT = 10
MAX_PER_SHEET = 1000

_TRIES = 60
_TRIES_ON_A_SHEET = 1000


class Slot(NamedTuple):
    """A problem to draw, or the one that a `code` names.

    Its numbers depend on its `variant`, which is its number on the sheet unless it has one.
    `area` is the exam's that it stands for, `keyed_only` leaves out its written parts, and
    `mistake` names a misconception for which it should have a trap. A `written` one should have
    a written part.
    """

    entry: Entry
    level: Level
    code: str | None = None
    variant: int | None = None
    area: str | None = None
    keyed_only: bool = False
    mistake: str | None = None
    written: bool = False


class Term(NamedTuple):
    """One word of WHAT: its questions, and its count if it has one. A code is `fixed`.

    With no WHAT, each topic is an `implied` term.
    """

    entries: list[Entry]
    count_asked: int | None
    fixed: Slot | None = None
    implied: bool = False


def terms(bank: Bank, what: Sequence[str], *, usable_only: bool = True) -> list[Term]:
    """The words of WHAT; with none, a term for each topic.

    A broken question of the user's is left out of its topic with a warning, if `usable_only`.
    """
    found = []
    codes = iter(coded_slots(bank, what))
    for word in what or bank.topics:
        name, colon, count = word.partition(":")
        if is_code(bank, name):
            slot = next(codes)
            found.append(Term([slot.entry], 1, slot))
            continue
        if colon and not (count.isascii() and count.isdigit() and len(count) < 10 and int(count)):
            raise UserError(
                f"In '{word}', the count after the colon must be 1 to {MAX_PER_SHEET:,}."
            )
        if topic := bank.topic(name):
            entries = [e for e in bank.in_topic(topic.name) if not usable_only or _works(bank, e)]
        else:
            entries = [bank.entry(name)]
        if entries:
            found.append(Term(entries, int(count) if colon else None, implied=not what))
        elif what:
            raise UserError(f"The topic '{name}' has no question that works.")
    return found


def is_code(bank: Bank, word: str) -> bool:
    """Whether a word is meant as a code, rightly typed or not, rather than as a name."""
    return word.count("-") >= 3 and looks_like_code(word) and not bank.knows(word)


def coded_slot(bank: Bank, code: str) -> Slot:
    problem = from_code(bank, code)
    assert problem.level
    return Slot(bank.entry(problem.question), problem.level, problem.code)


def coded_slots(bank: Bank, what: Sequence[str], level: Level | None = None) -> list[Slot]:
    """The codes in WHAT. Each keeps its own level, so `level` must have something else to set."""
    slots: list[Slot] = []
    for word in what:
        name, colon, count = word.partition(":")
        if is_code(bank, name):
            slot = coded_slot(bank, name)
            if slot in slots or (colon and count != "1"):
                raise UserError(
                    f"The code '{name}' is one problem, and can come only once. For more like it, "
                    f"add {slot.entry.id}:2."
                )
            slots.append(slot)
    if level and len(slots) == len(what) and any(slot.level != level for slot in slots):
        raise UserError("A code has a level of its own, so --level does not apply.")
    return slots


def questions(bank: Bank, what: Sequence[str], *, usable_only: bool = True) -> list[Entry]:
    """Each question that WHAT names, once, whatever its count."""
    named = terms(bank, what, usable_only=usable_only)
    return list(dict.fromkeys(entry for term in named for entry in term.entries))


def problem_count(named: Sequence[Term], count: int | None) -> int:
    """How many problems the terms and -n ask for together."""
    counted = sum(term.count_asked or 0 for term in named)
    open_terms = sum(term.count_asked is None for term in named)
    if count is None:
        each_once = sum(term.count_asked or not term.implied for term in named)
        count = max(DEFAULT_COUNT, each_once) if open_terms else counted
    if max(count, counted) > MAX_PER_SHEET:
        raise UserError(f"A sheet holds at most {MAX_PER_SHEET:,} problems.")
    if counted and (count <= counted if open_terms else count != counted):
        raise UserError(
            f"-n {count} does not fit the codes and the counts after the colons, which total "
            f"{counted}."
        )
    return count


def arrange(named: Sequence[Term], count: int, level: Level | None, rng: Random) -> list[Slot]:
    """The slots of all but the codes, with the questions spread evenly."""
    counted = sum(term.count_asked or 0 for term in named)
    open_terms = [term.entries for term in named if term.count_asked is None]
    chosen = list(_spread(rng, open_terms, count - counted))
    for term in named:
        if not term.fixed:
            chosen += _spread(rng, [term.entries], term.count_asked or 0)
    levels = mixed_levels(len(chosen), level)
    return [Slot(chosen[at], each) for at, each in zip(interleaved(chosen), levels, strict=True)]


def interleaved(entries: Sequence[Entry]) -> list[int]:
    """Their indexes, in an order that spaces each question's turns evenly along the sheet."""
    indexes: dict[Entry, list[int]] = {}
    for index, entry in enumerate(entries):
        indexes.setdefault(entry, []).append(index)
    turns = [
        ((turn + (place + 0.5) / len(indexes)) / len(own), place, index)
        for place, own in enumerate(indexes.values())
        for turn, index in enumerate(own)
    ]
    return [index for *_, index in sorted(turns)]


def mixed_levels(count: int, level: Level | None) -> list[Level]:
    """From easy to hard, unless one level is asked for."""
    return [level or LEVELS[(2 * index + 1) * len(LEVELS) // (2 * count)] for index in range(count)]


def _spread(rng: Random, groups: list[list[Entry]], count: int) -> Iterator[Entry]:
    """Take from each group in turn, and repeat no question until all have come."""
    shuffled = [rng.sample(group, len(group)) for group in rng.sample(groups, len(groups))]
    order = dict.fromkeys(entry for turn in zip_longest(*shuffled) for entry in turn if entry)
    return islice(cycle(order), count)


def _works(bank: Bank, entry: Entry) -> bool:
    if entry.own:
        try:
            for level in LEVELS:
                draw(entry, level, "probe")
        except QuestionError as error:
            bank.warn(f"{error} It is left out.")
            return False
    return True


def _shape(problem: Problem) -> list[int]:
    return [part.marks for part in problem.parts]


def _cut(problem: Problem, slot: Slot) -> Problem:
    """The problem as the slot has it. Its code still names the whole of it."""
    problem = without_writing(problem) if slot.keyed_only else problem
    return replace(problem, area=slot.area) if slot.area else problem


def _suits(problem: Problem, slot: Slot, shape: list[int] | None) -> bool:
    has_trap = not slot.mistake or any(slot.mistake in part.traps for part in problem.parts)
    has_writing = not slot.written or problem.has_writing
    return has_trap and has_writing and (not shape or _shape(problem) == shape)


class Dealer:
    """Draws sheets so that no problem comes twice, as far as each question's variants allow."""

    def __init__(self, seed: str) -> None:
        self.seed = seed
        # The slots whose variants ran out, so that a later sheet shares one with an earlier.
        self.exhausted: set[Slot] = set()
        self._dealt: set[str] = set()

    def deal(
        self, slots: Sequence[Slot], sheet: object, like: Sequence[Problem] = ()
    ) -> Iterator[Problem]:
        """One sheet's problems. `sheet` is any JSON value that tells this sheet from others.

        Where a level can ask different parts, they are matched in number and marks to `like`'s.
        """
        fixed = {slot: _cut(redraw(slot.entry, slot.code), slot) for slot in slots if slot.code}
        on_sheet = {identity(slot.entry, problem) for slot, problem in fixed.items()}
        self._dealt |= on_sheet
        for position, slot in enumerate(slots):
            if slot in fixed:
                yield fixed[slot]
                continue
            shape = _shape(like[position]) if like else None
            place = sheet, slot.variant - 1 if slot.variant else position
            problem, name = self._unseen(slot._replace(variant=None), shape, on_sheet, place)
            on_sheet |= {name, *statements(slot.entry, problem)}
            self._dealt.add(name)
            yield problem

    def _unseen(
        self, slot: Slot, shape: list[int] | None, on_sheet: set[str], place: object
    ) -> tuple[Problem, str]:
        for attempt in range(_TRIES_ON_A_SHEET):
            problem = _cut(draw(slot.entry, slot.level, self.seed, place, attempt), slot)
            name = identity(slot.entry, problem)
            if name in on_sheet or (attempt < _TRIES and not _suits(problem, slot, shape)):
                continue
            if attempt < _TRIES and not on_sheet.isdisjoint(statements(slot.entry, problem)):
                continue
            if name not in self._dealt:
                return problem, name
            if attempt >= _TRIES or slot in self.exhausted:
                self.exhausted.add(slot)
                return problem, name
        raise UserError(
            f"'{slot.entry.id}' has too few different {slot.level} problems to fill this sheet "
            "without repeating one. Ask for fewer of it."
        )
