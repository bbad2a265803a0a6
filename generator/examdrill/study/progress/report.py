"""What `progress` tells: readiness, mastery, misconceptions, the trend and what is due."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Literal

from msgspec import Struct

from examdrill.bank.blueprint import Blueprint
from examdrill.bank.discovery import Bank
from examdrill.model.problem import Level
from examdrill.study.progress.dating import redated
from examdrill.study.progress.log import Outcome, Record, outcomes
from examdrill.study.progress.mastery import Known, Writing
from examdrill.study.progress.mocks import MockScore
from examdrill.study.progress.plan import Plan
from examdrill.study.progress.readiness import ExamReport, exam_report
from examdrill.study.progress.schedule import Card

_PERIODS = 7


class QuestionReport(Struct, frozen=True):
    """A question that has left the bank is never due."""

    id: str
    title: str
    problems: int
    mastery: float
    level: Level
    due: date | None


class TopicReport(Struct, frozen=True):
    """`questions` are those tried, and `mastery` is a mean in which the rest count as nothing."""

    id: str
    mastery: float | None
    questions: list[QuestionReport]
    untried: list[str]


class Mistake(Struct, frozen=True):
    name: str
    title: str
    times: int
    last: date
    questions: list[str]


class Period(Struct, frozen=True):
    start: date
    answers: int
    unaided: int


class Report(Struct, frozen=True):
    answers: int
    right: int
    unaided: int
    days: int
    topics: list[TopicReport]
    misconceptions: list[Mistake]
    trend_by: Literal["day", "week"]
    trend: list[Period]
    due: list[str]
    writing: Writing | None
    exam: ExamReport | None
    plan: Plan | None
    mocks: list[MockScore]

    @property
    def next_review(self) -> date | None:
        return min((q.due for topic in self.topics for q in topic.questions if q.due), default=None)


def report(
    records: Sequence[Record],
    cards: Mapping[str, Card],
    bank: Bank,
    today: date,
    plan: Plan | None = None,
    for_exam: str | None = None,
    mocks: Sequence[MockScore] = (),
) -> Report:
    """Readiness is for `for_exam`, or else for the plan's. Only `for_exam` narrows the mocks."""
    mocks = [m for m in mocks if for_exam is None or m.exam == bank.exam(for_exam).id]
    if plan:
        cards = plan.brought_forward(cards, today)
        for_exam = plan.exam if for_exam is None else for_exam
    blueprint = None if for_exam is None else Blueprint.of(bank.exam(for_exam), bank)
    records = redated(records, today)
    parts = outcomes(records)
    known = Known.of(parts)
    answered = [outcome for outcome in parts if outcome.answered]
    days = {outcome.first.time.date() for outcome in answered}
    weekly = len(days) > _PERIODS
    by_due = sorted(cards.values(), key=lambda card: (card.due, card.lately))
    due = [c.question for c in by_due if c.due <= today and c.question in bank.entries]
    return Report(
        answers=len(answered),
        right=sum(outcome.right for outcome in answered),
        unaided=sum(outcome.unaided for outcome in answered),
        days=len(days),
        topics=_topics(cards, known, bank),
        misconceptions=mistakes(records),
        trend_by="week" if weekly else "day",
        trend=_trend(answered, weekly=weekly),
        due=due,
        writing=known.writing(outcome.first.question for outcome in known.written),
        exam=exam_report(blueprint, known, cards, due) if blueprint else None,
        plan=plan,
        mocks=mocks,
    )


def mistakes(records: Sequence[Record]) -> list[Mistake]:
    """The commonest first. One that is repeated at a part's second try counts once."""
    made: dict[str, dict[tuple[str, str], Record]] = {}
    for record in records:
        if record.misconception:
            made.setdefault(record.misconception, {})[record.problem, record.part] = record
    found = []
    for name, by_part in made.items():
        *_, latest = by_part.values()
        questions = Counter(record.question for record in by_part.values())
        title = latest.misconception_title or name
        commonest = [question for question, _ in questions.most_common()]
        found.append(Mistake(name, title, len(by_part), latest.time.date(), commonest))
    return sorted(found, key=lambda mistake: (mistake.times, mistake.last), reverse=True)


def _topics(cards: Mapping[str, Card], known: Known, bank: Bank) -> list[TopicReport]:
    topic_of = {question: entry.topic for question, entry in bank.entries.items()}
    topic_of |= {name: card.topic for name, card in cards.items() if name not in topic_of}
    topics = []
    for topic in dict.fromkeys(topic_of.values()):
        names = [name for name in topic_of if topic_of[name] == topic]
        tried = [_question(cards[name], known, bank) for name in names if name in cards]
        mastery = sum(question.mastery for question in tried) / len(names) if tried else None
        topics.append(TopicReport(topic, mastery, tried, [n for n in names if n not in cards]))
    return topics


def _question(card: Card, known: Known, bank: Bank) -> QuestionReport:
    due = card.due if card.question in bank.entries else None
    mastery = known.mastery.get(card.question, 0.0)
    return QuestionReport(card.question, card.title, card.problems, mastery, card.level, due)


def _trend(answered: Sequence[Outcome], *, weekly: bool) -> list[Period]:
    answers: Counter[date] = Counter()
    unaided: Counter[date] = Counter()
    for outcome in answered:
        day = outcome.first.time.date()
        start = day - timedelta(day.weekday()) if weekly else day
        answers[start] += 1
        unaided[start] += outcome.unaided
    return [Period(start, answers[start], unaided[start]) for start in sorted(answers)[-_PERIODS:]]
