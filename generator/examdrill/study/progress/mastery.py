"""How well each question is known, worked out from the log, with self-marked writing apart."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from examdrill.model.problem import Level
from examdrill.study.progress.log import Outcome, unaided_share

# The most that success at a level can show.
_SHOWS: Mapping[Level | None, float] = {"easy": 0.5, "medium": 0.8, None: 0.8, "hard": 1.0}
# How far one whole problem moves mastery towards what it shows.
_STEP = 0.6


class Writing(Struct, frozen=True):
    """Self-marked answers, and the share of marks that the learner gave the latest to each part."""

    answers: int
    share: float


class Known(NamedTuple):
    """`mastery` is by question, and `written` has every self-marked part in order."""

    mastery: dict[str, float]
    written: list[Outcome]

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Known":
        problems: dict[str, list[Outcome]] = {}
        for outcome in outcomes:
            problems.setdefault(outcome.first.problem, []).append(outcome)
        mastery: dict[str, float] = {}
        for parts in problems.values():
            question = parts[0].first.question
            mastery[question] = _moved(mastery.get(question, 0), parts)
        return cls(mastery, [o for o in outcomes if o.written and o.judged])

    def writing(self, questions: Iterable[str]) -> Writing | None:
        wanted = set(questions)
        answers = [outcome for outcome in self.written if outcome.first.question in wanted]
        latest = {(o.first.question, o.first.part): o for o in answers}.values()
        if not answers:
            return None
        marks = sum(outcome.first.marks for outcome in latest)
        return Writing(len(answers), sum(o.credit * o.first.marks for o in latest) / marks)


def _moved(mastery: float, parts: Sequence[Outcome]) -> float:
    keyed = [part for part in parts if part.judged and not part.written]
    if not keyed:
        return mastery
    first = keyed[0].first
    seen = min(1, len(keyed) / max(1, first.parts - sum(part.written for part in parts)))
    # Success at an easier level takes nothing away.
    shown = unaided_share(keyed) * max(_SHOWS[first.level], mastery)
    return mastery + (shown - mastery) * _STEP * seen
