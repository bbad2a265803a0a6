"""One card a question: when it is due, how well it is known, and the level to ask it at."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from typing import Literal

from msgspec import Struct, field

from examdrill.model.problem import LEVELS, Level
from examdrill.study.progress.log import Outcome, Record, outcomes, unaided_share

WEAK_BELOW = 0.7

# A question is never put off for longer than this, since an exam is rarely further away.
_MAX_DAYS = 60
# The share of `lately` that the latest problem decides.
_LATEST_WEIGHT = 0.5
# Few honest learners give their own writing every point, so this much of them is a success.
_ENOUGH_WRITTEN = 0.5

Grade = Literal["Again", "Hard", "Good"]


class Card(Struct, frozen=True, kw_only=True):
    """`stability` and `difficulty` are FSRS's. `lately` is a share of marks earned unaided."""

    question: str
    topic: str
    title: str
    problems: int
    lately: float = field(name="mastery")
    level: Level
    seen: date
    due: date
    stability: float | None
    difficulty: float | None

    @property
    def is_weak(self) -> bool:
        return self.lately < WEAK_BELOW


def reviewed(card: Card | None, problem: Sequence[Record], day: date | None = None) -> Card | None:
    """The card after one problem, which may have been left part of the way through.

    `day` takes the place of the problem's own, which a wrong clock may have given it.
    """
    parts = [outcome for outcome in outcomes(problem) if outcome.judged]
    if not parts:
        return card
    first = problem[0]
    keyed = [part for part in parts if not part.written]
    written = [part for part in parts if part.written]
    if not keyed and len(written) < first.parts:
        # Writing says nothing of the parts that were not tried, so their review still stands.
        return card
    share = unaided_share(keyed) if keyed else sum(p.credit for p in written) / len(written)
    seen = min(1, len(parts) / first.parts)
    grade = _grade(keyed, written, whole=seen == 1)
    day = day or first.time.date()
    # FSRS cannot take a clock that was set back.
    day = max(day, card.seen) if card else day
    stability, difficulty, due = _remembered(card, grade, day)
    before = card.lately if card else share
    level = card.level if card else LEVELS[0]
    return Card(
        question=first.question,
        topic=first.topic,
        title=first.title,
        problems=card.problems + 1 if card else 1,
        lately=before + (share - before) * _LATEST_WEIGHT * seen,
        level=_next_level(level, first.level, grade, share) if keyed else level,
        seen=day,
        due=due,
        stability=stability,
        difficulty=difficulty,
    )


def _grade(keyed: Sequence[Outcome], written: Sequence[Outcome], *, whole: bool) -> Grade:
    """Writing can hold a problem at Hard, and fails it only where there is nothing else."""
    wrote_well = all(part.credit >= _ENOUGH_WRITTEN for part in written)
    if not keyed:
        return "Hard" if wrote_well else "Again"
    share = unaided_share(keyed)
    if share == 1 and whole and wrote_well:
        return "Good"
    return "Hard" if all(part.solved for part in keyed) and share >= 0.5 else "Again"


def _next_level(current: Level, posed: Level | None, grade: Grade, share: float) -> Level:
    """Success at an easier level proves nothing, and nor does failure at a harder one."""
    place, posed_place = LEVELS.index(current), LEVELS.index(posed or current)
    if grade == "Good" and posed_place >= place:
        return LEVELS[min(place + 1, len(LEVELS) - 1)]
    if share < 0.5 and posed_place <= place:
        return LEVELS[max(place - 1, 0)]
    return current


def _remembered(
    card: Card | None, grade: Grade, day: date
) -> tuple[float | None, float | None, date]:
    """FSRS's new stability, difficulty and due date."""
    import fsrs

    # A missed question comes back within the sitting, which takes the place of learning steps.
    scheduler = fsrs.Scheduler(
        learning_steps=(), relearning_steps=(), maximum_interval=_MAX_DAYS, enable_fuzzing=False
    )
    before = fsrs.Card(card_id=0)
    if card:
        before = fsrs.Card(
            card_id=0,
            state=fsrs.State.Review,
            stability=card.stability,
            difficulty=card.difficulty,
            last_review=_start_of(card.seen),
        )
    after, _ = scheduler.review_card(before, fsrs.Rating[grade], _start_of(day))
    return after.stability, after.difficulty, after.due.date()


def _start_of(day: date) -> datetime:
    """FSRS counts whole periods of 24 hours, and would take two evenings 23 hours apart for one."""
    return datetime.combine(day, time(), UTC)
