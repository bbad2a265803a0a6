"""Finds the questions that set a trap for one misconception."""

from contextlib import suppress

from examdrill.bank.discovery import Bank, Entry
from examdrill.bank.index import facts
from examdrill.bank.request import Request
from examdrill.bank.selection import Term
from examdrill.errors import QuestionError, UserError, suggestion
from examdrill.model.problem import LEVELS, Level


def mistake_titles(bank: Bank) -> dict[str, str]:
    """By name, the misconceptions that some question sets a trap for."""
    titles: dict[str, str] = {}
    for entry in bank.entries.values():
        with suppress(QuestionError):
            titles |= facts(entry).mistakes
    return titles


def mistake_named(bank: Bank, typed: str) -> str:
    """A misconception's name, given that or its title in any case."""
    titles, sought = mistake_titles(bank), _loose(typed)
    if typed in titles:
        return typed
    for name, title in titles.items():
        if sought in (_loose(name), _loose(title)):
            return name
    near = suggestion(sought, titles)
    raise UserError(
        f"No question sets a trap for a mistake named '{typed[:100]}'.{near}",
        to_type="" if near else "For the names of yours, see: examdrill progress",
    )


def levels_with(entry: Entry, mistake: str) -> tuple[Level, ...]:
    return tuple(level for level in LEVELS if mistake in facts(entry).levels[level].mistakes)


def terms_with(request: Request, mistake: str) -> list[Term]:
    """The request's terms, with only the questions that can catch the mistake."""
    if request.codes:
        raise UserError("A code is one problem, so --mistake does not apply.")
    wanted = {request.level} if request.level else set(LEVELS)
    narrowed = [
        term._replace(entries=[e for e in term.entries if wanted & set(levels_with(e, mistake))])
        for term in request.terms
    ]
    kept = [term for term in narrowed if term.entries]
    if not kept or any(term.count_asked and not term.entries for term in narrowed):
        at = f" at the {request.level} level" if request.level else ""
        raise UserError(
            f"These questions set no trap for '{mistake}'{at}.",
            to_type=f"For all that do, run: examdrill quiz --mistake {mistake}",
        )
    return kept


def _loose(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split())
