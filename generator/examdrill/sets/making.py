"""Makes a whole set, for any front end: from a recipe, as a mock, or of one given problem."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from examdrill.bank.discovery import Bank
from examdrill.bank.request import Request
from examdrill.errors import UserError
from examdrill.markup.prose import printable
from examdrill.model import timing
from examdrill.model.problem import Problem
from examdrill.model.sheets import MAX_TITLE_LENGTH, Mock, PracticeSet, Sheet
from examdrill.sets.building import Builder, Member, require_size
from examdrill.sets.recipes.model import Line, Recipe

_SHEETS_TIMED = 30


class Maker:
    """It makes a sheet for each of the `members`, or else each of the recipe's versions.

    Where there are several, it tells `on_sheet` of each at once, as a set of that sheet alone.
    """

    def __init__(
        self,
        recipe: Recipe,
        seed: str,
        warn: Callable[[str], None],
        members: Sequence[Member] = (),
        progress: Callable[[Iterable[Sheet], int, str], Iterable[Sheet]] = lambda drawn, *_: drawn,
        on_sheet: Callable[[PracticeSet], None] = lambda _: None,
    ) -> None:
        self.recipe = replace(recipe, settings=replace(recipe.settings, seed=seed))
        self._seed, self._members, self._progress = seed, members, progress
        self._on_sheet = on_sheet
        self._total = len(members) or recipe.settings.versions
        choices = recipe.settings.choices
        self._builder = Builder(seed, choices=choices, warn=warn, lines=recipe.lines)

    def plan(self, request: Request, count: int | None, minutes: float | None) -> None:
        """Choose the problems, for a recipe that names none."""
        slots = self._builder.plan(request, count, minutes)
        self.recipe = replace(self.recipe, lines=tuple(map(Line, slots)))

    def drawn(self) -> PracticeSet:
        slots = [line.slot for line in self.recipe.lines]
        require_size(self._total, len(slots))
        if self._members:
            return self._set_of(self._builder.for_class(slots, self._members))
        return self._set_of(self._builder.versions(slots, self._total))

    def mock(self, bank: Bank, exam_id: str, *, is_titled: bool) -> PracticeSet:
        """Unless the recipe `is_titled` by the user, the title is the exam's."""
        from examdrill.sets import mocks

        exam = bank.exam(exam_id)
        imitated = mocks.mock_of(exam)
        papers = mocks.draw_mocks(bank, exam, self._seed, self._members or range(self._total))
        title = None if is_titled else printable(mocks.title_of(exam))
        return self._set_of(papers, imitated, title)

    def given(self, problem: Problem) -> PracticeSet:
        return replace(self._set_of([self._builder.sheet([problem], 0)]), seed=None)

    def _set_of(
        self, sheets: Iterable[Sheet], mock: Mock | None = None, title: str | None = None
    ) -> PracticeSet:
        settings = self.recipe.settings
        set_of = partial(
            PracticeSet,
            title or settings.title,
            self._seed,
            settings.paper,
            space=settings.space,
            font_size=settings.font_size,
            course=settings.course,
            instructions=settings.instructions,
            logo=self.recipe.logo,
            mock=mock,
        )
        drawn = []
        for sheet in self._progress(sheets, self._total, "Drawing"):
            drawn.append(sheet)
            if self._total > 1:
                self._on_sheet(set_of([sheet]))
        return set_of(drawn)


def checked_title(typed: str) -> str:
    if len(typed) > MAX_TITLE_LENGTH:
        raise UserError(f"A title has at most {MAX_TITLE_LENGTH} characters.")
    return printable(typed)


def minutes_for(practice: PracticeSet) -> int:
    """The time that a mock allows, or else that a sheet should take."""
    if practice.mock:
        return practice.mock.minutes
    # Versions are alike, so a few stand for all.
    sheets = practice.sheets[:_SHEETS_TIMED]
    total = sum(timing.minutes(problem) for sheet in sheets for problem in sheet.problems)
    return max(1, round(total / len(sheets)))
