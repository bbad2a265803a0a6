"""A learner's progress, as a terminal shows it."""

from datetime import date
from fractions import Fraction

from examdrill.markup.prose import plain
from examdrill.model.blocks import Table
from examdrill.numbers.notation import counted, listing
from examdrill.study.progress.report import QuestionReport, Report, TopicReport
from examdrill.terminal.screen import Screen

_BAR = 10
_MOST_LISTED = 5


def whole_percent(share: Fraction | float) -> str:
    """Rounded, but 100% only for everything and 0% only for nothing."""
    rounded = int(100 * share + Fraction(1, 2))
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


def show_progress(screen: Screen, report: Report, today: date) -> None:
    if not report.answers:
        screen.say("No answers yet. Start with: examdrill quiz")
        return
    screen.say(
        f"**{counted(report.answers, 'answer')}** on {counted(report.days, 'day')}: "
        f"{report.right:,} right, and {report.unaided:,} unaided (first try, no hint)."
    )
    _heading(screen, "Mastery")
    _show_mastery(screen, report, today)
    _heading(screen, "Commonest mistakes")
    _show_mistakes(screen, report)
    _heading(screen, "Trend")
    _show_trend(screen, report)
    _heading(screen, "Due")
    screen.say(_what_is_due(report, today))


def _heading(screen: Screen, title: str) -> None:
    screen.say()
    screen.rule(title)


def _show_mastery(screen: Screen, report: Report, today: date) -> None:
    rows: list[tuple[str, ...]] = []
    for topic in report.topics:
        if topic.mastery is not None:
            rows.append((f"**{plain(topic.id)}**", *_bar(topic.mastery), "", "", _tried(topic)))
            rows += [_question_row(question, today) for question in topic.questions]
    header = ("Topic and question", "Mastery", "", "Problems", "Level", "Due")
    screen.block(Table(header, tuple(rows), "llrrll"))
    if untried := [topic.id for topic in report.topics if topic.mastery is None]:
        screen.say(f"Not started: {listing(untried)}.", indent=2)


def _tried(topic: TopicReport) -> str:
    return f"{len(topic.untried)} new" if topic.untried else ""


def _question_row(question: QuestionReport, today: date) -> tuple[str, ...]:
    due = _when(question.due, today) if question.due else "not in the bank"
    name = "\xa0\xa0" + plain(question.id)
    return (name, *_bar(question.mastery), f"{question.problems:,}", question.level, due)


def _show_mistakes(screen: Screen, report: Report) -> None:
    rows = tuple(
        (plain(mistake.title), f"{mistake.times:,}", plain(mistake.questions[0]))
        for mistake in report.misconceptions[:_MOST_LISTED]
    )
    if rows:
        screen.block(Table(("Mistake", "Times", "Mostly in"), rows, "lrl"))
    else:
        screen.say("None of your answers has matched a known mistake.")


def _show_trend(screen: Screen, report: Report) -> None:
    rows = tuple(
        (f"{p.start.day} {p.start:%b}", *_bar(p.unaided / p.answers), f"{p.answers:,}")
        for p in report.trend
    )
    period = "Week of" if report.trend_by == "week" else "Day"
    screen.block(Table((period, "Unaided", "", "Answers"), rows, "rlrr"))


def _what_is_due(report: Report, today: date) -> str:
    if report.due:
        names = report.due[:_MOST_LISTED]
        if more := len(report.due) - len(names):
            names.append(f"{more} more")
        return f"Due now: {listing(names)}. Run: examdrill\xa0quiz"
    dates = [q.due for topic in report.topics for q in topic.questions if q.due]
    review = f" The next review is {_when(min(dates), today)}." if dates else ""
    return f"Nothing is due.{review} To go on, run: examdrill\xa0quiz"


def _bar(share: float) -> tuple[str, str]:
    filled = round(_BAR * share)
    return "■" * filled + "·" * (_BAR - filled), whole_percent(share)


def _when(due: date, today: date) -> str:
    days = (due - today).days
    return "now" if days <= 0 else "tomorrow" if days == 1 else f"in {days} days"
