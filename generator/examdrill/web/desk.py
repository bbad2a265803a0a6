"""What every screen works with: the bank, and one learner's store and plan."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import lru_cache, partial
from pathlib import Path

from flask import current_app

from examdrill.bank.discovery import Bank
from examdrill.errors import UserError
from examdrill.study.progress.log import Record
from examdrill.study.progress.mocks import MockScore
from examdrill.study.progress.plan import Plan, in_force, plan_path
from examdrill.study.progress.report import Report, report
from examdrill.study.progress.store import Store
from examdrill.study.quiz.sitting import Sitting


class Desk:
    """All of the server's threads share it. `templates` overrides the layouts of worksheets."""

    def __init__(
        self,
        bank: Bank,
        store: Store,
        today: Callable[[], date] = date.today,
        templates: Path | None = None,
    ) -> None:
        self.bank = bank
        self.store = store
        self.today = today
        self.templates = templates
        self.has_declined_a_plan = False
        self._remembered = lru_cache(maxsize=4)(self._report)
        self._opened = lru_cache(maxsize=8)(partial(Sitting.open, bank=bank, store=store))

    def sitting(self, name: str) -> Sitting:
        """It is kept between requests, since reading a whole one takes longer than marking."""
        return self._opened(name)

    def plan(self, warn: Callable[[UserError], None] = lambda _: None) -> Plan | None:
        """It is read each time, since a terminal may change it."""
        return in_force(plan_path(), self.bank, self.today(), warn)

    def report(self, for_exam: str | None = None) -> Report:
        """It takes a pass over the whole log, so it is kept until anything in it changes."""
        mocks = tuple(self.store.mocks())
        return self._remembered(self.store.rows(), self.today(), self.plan(), for_exam, mocks)

    def settled(self, records: Iterable[Record]) -> list[Record]:
        """Without those of a problem that may still be in hand, since its code gives its key."""
        listed = list(records)
        working = {each.id for each in self.store.shelf.sittings() if each.stage == "working"}
        latest = {record.problem.rpartition("/")[0]: record.problem for record in listed}
        in_hand = {latest.get(sitting) for sitting in working}
        return [record for record in listed if record.problem not in in_hand]

    def _report(
        self,
        _rows: int,
        today: date,
        plan: Plan | None,
        for_exam: str | None,
        mocks: tuple[MockScore, ...],
    ) -> Report:
        cards = self.store.cards_on(today)
        return report(self.store.records(), cards, self.bank, today, plan, for_exam, mocks)


def desk() -> Desk:
    """That of the request in hand."""
    found: Desk = current_app.extensions["desk"]
    return found
