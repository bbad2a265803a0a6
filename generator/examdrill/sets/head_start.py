"""Sets a batch's first PDF worksheets on a spare core, while its other sheets are being drawn."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from examdrill.model.sheets import PracticeSet
from examdrill.pages.printer import Job, Printer
from examdrill.sets.printing import setting

if TYPE_CHECKING:
    from concurrent.futures import Future

    from examdrill.system.threads import Pool

# They wait in memory.
_MOST_SHEETS = 60


class HeadStart:
    def __init__(self, formats: Sequence[str], printer: Printer) -> None:
        self._is_wanted, self._printer = "pdf" in formats, printer
        self._begun: dict[str, tuple[Job, Future[bytes]]] = {}

    def begin(self, drawn: PracticeSet) -> None:
        """The set is the batch with only one of its sheets."""
        if self._is_wanted and len(self._begun) < _MOST_SHEETS:
            [sheet] = drawn.sheets
            style, front = setting(drawn, is_a_batch=True)
            job = self._printer.job("pdf", "worksheet", style, sheet=sheet, **front)
            self._begun[sheet.id] = job, self._thread.submit(job)

    def hand_over(self) -> dict[str, Job]:
        """A job for each worksheet, by its sheet's id. Those still queued are left to the taker."""
        return {
            sheet_id: job if queued.cancel() else queued.result
            for sheet_id, (job, queued) in self._begun.items()
        }

    def close(self) -> None:
        if self._begun:
            self._thread.close()

    @cached_property
    def _thread(self) -> "Pool":
        from examdrill.system.threads import Pool

        return Pool(1)
