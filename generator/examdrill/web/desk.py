"""What every screen works with: the bank, and one learner's store and plan."""

from collections.abc import Callable
from datetime import date

from flask import current_app

from examdrill.bank.discovery import Bank
from examdrill.study.progress.plan import Plan, in_force, plan_path
from examdrill.study.progress.store import Store


class Desk:
    """All of the server's threads share it."""

    def __init__(self, bank: Bank, store: Store, today: Callable[[], date] = date.today) -> None:
        self.bank = bank
        self.store = store
        self.today = today

    def plan(self, warn: Callable[[str], None] = lambda _: None) -> Plan | None:
        """It is read each time, since a terminal may change it."""
        return in_force(plan_path(), self.bank, self.today(), warn)


def desk() -> Desk:
    """That of the request in hand."""
    found: Desk = current_app.extensions["desk"]
    return found
