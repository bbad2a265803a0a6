"""Sets a batch's first PDF worksheets on a spare core, while its other sheets are being drawn."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from examdrill.model.sheets import PracticeSet
from examdrill.pages.printer import Job, Printer
from examdrill.sets.printing import setting

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

# They wait in memory.
_MOST_SHEETS = 60


class HeadStart:
    """`worksheets` has the job that waits for each one begun, by its sheet's id."""

    def __init__(self, formats: Sequence[str], printer: Printer) -> None:
        self._is_wanted, self._printer = "pdf" in formats, printer
        self._begun: dict[str, Future[bytes]] = {}

    def begin(self, drawn: PracticeSet) -> None:
        """The set is the batch with only one of its sheets."""
        if self._is_wanted and len(self._begun) < _MOST_SHEETS:
            [sheet] = drawn.sheets
            style, front = setting(drawn, is_a_batch=True)
            job = self._printer.job("pdf", "worksheet", style, sheet=sheet, **front)
            self._begun[sheet.id] = self._thread.submit(job)

    @property
    def worksheets(self) -> dict[str, Job]:
        return {sheet_id: begun.result for sheet_id, begun in self._begun.items()}

    def close(self) -> None:
        if self._begun:
            self._thread.shutdown(cancel_futures=True)

    @cached_property
    def _thread(self) -> "ThreadPoolExecutor":
        from examdrill.system.threads import pool_of

        return pool_of(1)
