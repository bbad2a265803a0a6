"""A learner's written answers: to be read again, and as cards that choose what to write next.

Both start from `Store.written_records`.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from examdrill.bank.blueprint import Blueprint
from examdrill.bank.discovery import Bank
from examdrill.bank.drawing import redraw
from examdrill.bank.selection import is_code, questions
from examdrill.errors import QuestionError
from examdrill.markup.prose import to_text
from examdrill.model.parts import Written
from examdrill.model.problem import Level
from examdrill.study.progress.dating import redated
from examdrill.study.progress.log import Record
from examdrill.study.progress.schedule import Card, reviewed

_ALL = slice(None)


class PastAnswer(Struct, frozen=True, kw_only=True):
    """All text is literal. `earned` and `points` are None if the learner did not mark it.

    The log holds no prompt, so `prompt`, `points` and `checklist`, which is the number of points,
    are None once the `code` no longer gives its problem.
    """

    date: date
    question: str
    title: str
    level: Level | None
    code: str | None
    part: str
    prompt: str | None
    text: str
    marks: int
    earned: float | None
    points: int | None
    checklist: int | None


def past_answers(
    records: Sequence[Record],
    bank: Bank,
    today: date,
    what: Sequence[str],
    for_exam: str | None,
    window: slice = _ALL,
) -> list[PastAnswer]:
    """The oldest first. WHAT may name what has left the bank, if the log has it."""
    # The row of a self-marking takes the place of its answer's.
    rows = list({(row.problem, row.part): row for row in redated(records, today)}.values())
    if what:
        logged = {row.question for row in rows}
        literal = [word for word in what if word in logged or is_code(bank, word)]
        names = {word.lower() for word in literal}
        if rest := [word for word in what if word not in literal]:
            names |= {entry.id for entry in questions(bank, rest, usable_only=False)}
        rows = [row for row in rows if row.question in names or row.code in names]
    if for_exam is not None:
        served = {entry.id for entry in Blueprint.of(bank.exam(for_exam), bank).entries}
        rows = [row for row in rows if row.question in served]
    return [_past_answer(row, bank) for row in rows[window]]


def writing_cards(records: Sequence[Record], today: date) -> dict[str, Card]:
    """Each question's card, as if it had only its written parts."""
    problems: dict[str, list[Record]] = {}
    for record in redated(records, today):
        problems.setdefault(record.problem, []).append(replace(record, parts=1))
    cards: dict[str, Card] = {}
    for rows in problems.values():
        if card := reviewed(cards.get(rows[0].question), rows):
            cards[card.question] = card
    return cards


def _past_answer(record: Record, bank: Bank) -> PastAnswer:
    part, is_marked = _part(record, bank), record.verdict != "unmarked"
    return PastAnswer(
        date=record.time.date(),
        question=record.question,
        title=record.title,
        level=record.level,
        code=record.code,
        part=record.part,
        prompt=to_text(part.prompt) if part else None,
        text=record.typed,
        marks=record.marks,
        earned=round(record.credit * record.marks, 2) if is_marked else None,
        points=round(record.credit * len(part.checklist)) if part and is_marked else None,
        checklist=len(part.checklist) if part else None,
    )


def _part(record: Record, bank: Bank) -> Written | None:
    with suppress(QuestionError):
        for part in redraw(bank.entries.get(record.question), record.code or "").parts:
            if part.name == record.part and isinstance(part, Written):
                return part
    return None
