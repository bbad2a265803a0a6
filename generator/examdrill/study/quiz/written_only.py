"""Narrows a sitting to the questions, levels and problems that have a written part."""

from collections.abc import Sequence

from msgspec.structs import replace

from examdrill.bank.discovery import Entry
from examdrill.bank.drawing import redraw
from examdrill.bank.index import facts
from examdrill.bank.request import Request
from examdrill.bank.selection import Term
from examdrill.errors import UserError
from examdrill.model.problem import LEVELS, Level
from examdrill.study.quiz.decks import Deck, Wanted


def levels_written(entry: Entry) -> tuple[Level, ...]:
    return tuple(level for level in LEVELS if facts(entry).levels[level].written_marks)


def terms_written(request: Request, what: Sequence[str]) -> list[Term]:
    """The request's terms, with only the questions that ask for writing. Each word needs one."""
    if request.blueprint and request.keyed_only:
        raise UserError(f"{request.blueprint.exam.title} has no written parts to drill.")
    wanted = {request.level} if request.level else set(LEVELS)
    kept = []
    for term, word in zip(request.terms, what or [""] * len(request.terms), strict=True):
        if term.fixed and term.fixed.code:
            if not redraw(term.fixed.entry, term.fixed.code).has_writing:
                raise UserError(f"The problem '{term.fixed.code}' has no written part.")
            kept.append(term)
        elif entries := [entry for entry in term.entries if wanted & set(levels_written(entry))]:
            kept.append(term._replace(entries=entries))
        elif word:
            raise _none_in(f"'{word.partition(':')[0]}'", term.entries, request.level)
    if not kept:
        raise _none_in("the bank", request.entries, request.level)
    return kept


def at_a_written_level(wanted: Wanted, entry: Entry) -> Wanted:
    """A level with no written part gives way to the nearest that has one."""
    if wanted.code:
        return wanted
    moved = replace(wanted, among=levels_written(entry))
    return replace(moved, level=moved.nearest(moved.level)) if moved.level else moved


def only_written(sheet: Deck) -> Deck:
    """A printed sheet's problems that have a written part."""
    if ready := [problem for problem in sheet.ready if problem.has_writing]:
        return replace(sheet, ready=ready)
    raise UserError("That sheet has no written part. Leave out --written.")


def _none_in(name: str, entries: Sequence[Entry], level: Level | None) -> UserError:
    others = [at for at in LEVELS if any(at in levels_written(entry) for entry in entries)]
    if others:
        return UserError(
            f"There is no written part in {name} at the {level} level.",
            to_type=f"Leave out --level, or use --level {others[0]}.",
        )
    return UserError(
        f"There is no written part in {name}.",
        to_type="For all that there are, run: examdrill quiz --written",
    )
