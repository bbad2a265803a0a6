"""A learner's plan: the exam, its date and the minutes a day. It is a file beside the store."""

import re
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated
from zlib import crc32

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from examdrill.bank.discovery import Bank
from examdrill.errors import UserError
from examdrill.study.progress.database import default_path
from examdrill.study.progress.schedule import Card

NAME = "plan.json"
USUAL_MINUTES = 30
MAX_MINUTES = 24 * 60

# Reviews that are brought forward are spread over at most this many days before the exam.
_SPREAD_DAYS = 14
_LAST_DAYS = 7
_MAX_BYTES = 10_000


class Plan(Struct, frozen=True):
    """Nothing but the learner changes it, so a wrong clock leaves no trace in it."""

    exam: str
    day: date | None = msgspec.field(default=None, name="date")
    minutes: Annotated[float, Meta(gt=0, le=MAX_MINUTES)] = USUAL_MINUTES

    def days_left(self, today: date) -> int | None:
        """Negative once the date has passed, and None with no date."""
        return (self.day - today).days if self.day else None

    def last_week_from(self, today: date) -> date | None:
        """The first of the last days before the exam, if today is among them."""
        left = self.days_left(today)
        if left is None or not 0 <= left <= _LAST_DAYS:
            return None
        return today - timedelta(_LAST_DAYS - left)

    def brought_forward(self, cards: Mapping[str, Card], today: date) -> dict[str, Card]:
        """The cards with every review before the exam. The store keeps the dates that they had."""
        if self.day is None or self.day < today:
            return dict(cards)
        return {name: _before(self.day, card) for name, card in cards.items()}


def _before(exam_day: date, card: Card) -> Card:
    """The day depends on the card alone, so it stays put from one evening to the next."""
    gap = (exam_day - card.seen).days
    if card.due < exam_day or gap <= 0:
        return card
    # In the later half of the time that was left. What was seen on the eve is due on the day.
    days = min(_SPREAD_DAYS, gap // 2)
    early = 1 + crc32(card.question.encode()) % days if days else 0
    return replace(card, due=exam_day - timedelta(early))


def changed(
    old: Plan | None, exam: str | None, day: date | None, minutes: float | None, today: date
) -> Plan:
    """What is not given stays, except a date that has passed or was another exam's."""
    if day and day < today:
        raise UserError(f"The date {day} has passed: by this computer's clock it is {today}.")
    if exam is None:
        if old is None:
            raise UserError("There is no plan to change. Name the exam: examdrill plan EXAM")
        exam = old.exam
    if day is None and old and old.exam == exam and old.day and old.day >= today:
        day = old.day
    return Plan(exam, day, minutes or (old.minutes if old else USUAL_MINUTES))


def read_day(typed: str) -> date:
    """Only the year first, since 03/04 is two different days."""
    try:
        if found := re.fullmatch(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", typed.strip()):
            return date(*map(int, found.groups()))
    except ValueError:
        raise UserError(f"There is no such day as {typed.strip()}. Write YYYY-MM-DD.") from None
    raise UserError("Write the date as YYYY-MM-DD, with the year first.")


def plan_path() -> Path:
    return default_path().with_name(NAME)


def load(path: Path) -> Plan | None:
    """Raises UserError if it is damaged."""
    try:
        if not path.exists():
            return None
        if not path.is_file() or path.stat().st_size > _MAX_BYTES:
            raise ValueError("it is not a small, ordinary file")
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Plan)
    except (OSError, ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UserError(
            f"The plan {path} cannot be read ({error}). Your history is not affected.",
            to_type="Make a new one with: examdrill plan EXAM",
        ) from None


def in_force(
    path: Path, bank: Bank, today: date, warn: Callable[[UserError], None] | None = None
) -> Plan | None:
    """The plan to follow. One that cannot be followed stops nothing, and is warned of."""
    warn = warn or (lambda error: bank.warn(str(error)))
    try:
        plan = load(path)
    except UserError as error:
        warn(error)
        return None
    if plan and plan.exam not in bank.exams:
        fault = f"The plan is not followed, since no bank has its exam, '{plan.exam}'."
        warn(UserError(fault, to_type="Give its --bank, or run: examdrill plan --clear"))
        return None
    if plan and plan.day and plan.day < today:
        advice = (
            "Set another with 'examdrill plan --date', or end the plan with "
            "'examdrill plan --clear'."
        )
        warn(UserError(f"The exam's date, {plan.day}, has passed.", to_type=advice))
    return plan


def save(plan: Plan, path: Path) -> None:
    from examdrill.system.files import write_file

    write_file(path, msgspec.json.encode(plan) + b"\n", force=True)
