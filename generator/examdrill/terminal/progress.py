"""A learner's progress, as a terminal shows it."""

from datetime import date, timedelta

from examdrill.markup.prose import plain
from examdrill.model.blocks import Table
from examdrill.numbers.notation import counted, listing
from examdrill.study.progress.mocks import MockScore, Points
from examdrill.study.progress.plan import Plan
from examdrill.study.progress.report import QuestionReport, Report, TopicReport
from examdrill.study.progress.words import of_writing, reading_of, short, when, whole_percent
from examdrill.terminal.screen import Screen

_BAR = 10
_MOST_LISTED = 5
_MOST_MOCKS = 10


def out_of(points: Points) -> str:
    return f"{short(points.earned)}/{points.marks}" if points.marks else ""


def show_progress(screen: Screen, report: Report, today: date) -> None:
    if not report.answers:
        screen.say(f"No answers yet. Start with: {_quiz_command(report)}")
        _show_readiness(screen, report, today)
        return
    screen.say(
        f"**{counted(report.answers, 'answer')}** on {counted(report.days, 'day')}: "
        f"{report.right:,} right, and {report.unaided:,} unaided (first try, no hint)."
    )
    _show_readiness(screen, report, today)
    _show_mocks(screen, report.mocks)
    _heading(screen, "Mastery")
    _show_mastery(screen, report, today)
    _heading(screen, "Commonest mistakes")
    _show_mistakes(screen, report)
    _heading(screen, "Trend")
    _show_trend(screen, report)
    _heading(screen, "Due")
    screen.say(_what_is_due(report, today))


def exam_day(plan: Plan, today: date) -> str:
    left = plan.days_left(today)
    if left is None:
        return "The exam has no date. Set one with: examdrill plan --date YYYY-MM-DD"
    if left < 0:
        return f"The exam's date, {plan.day}, has passed."
    return (
        f"The exam is on {plan.day}, {when(today + timedelta(left), today) if left else 'today'}."
    )


def _heading(screen: Screen, title: str) -> None:
    screen.say()
    screen.rule(title)


def _show_readiness(screen: Screen, report: Report, today: date) -> None:
    if not (exam := report.exam):
        return
    _heading(screen, f"Readiness for {plain(exam.title)}: {whole_percent(exam.readiness)}")
    header = ("Area", "Weight", "Mastery", "", "Tried", "Writing")
    columns = len(header) - (exam.writing is None)
    rows = tuple(
        (
            plain(f"{area.id} {area.title}"),
            f"{round(100 * area.weight, 1):g}%",
            *_bar(area.mastery),
            f"{area.tried}/{area.questions}",
            whole_percent(area.writing.share) if area.writing else "",
        )[:columns]
        for area in exam.areas
    )
    screen.block(Table(header[:columns], rows, "lrlrrr"[:columns]))
    screen.say()
    screen.say(f"{reading_of(exam)} You have most to gain in {exam.focus}.")
    if report.plan and report.plan.exam == exam.id and report.plan.day:
        screen.say(exam_day(report.plan, today))


def _show_mocks(screen: Screen, mocks: list[MockScore]) -> None:
    if not mocks:
        return
    _heading(screen, "Mock exams")
    latest = mocks[-_MOST_MOCKS:]
    rows = tuple(
        (
            str(mock.date),
            plain(mock.title),
            out_of(Points(mock.earned, mock.marks)) + plain("*") * bool(mock.unmarked),
            whole_percent(mock.earned / mock.marks),
            out_of(mock.machine_marked),
            out_of(mock.self_marked),
            "by hand" if mock.minutes is None else f"{mock.minutes:.0f} min",
        )
        for mock in latest
    )
    screen.block(Table(("Date", "Exam", "Score", "", "Machine", "Self", "Time"), rows, "llrrrrr"))
    if any(mock.unmarked for mock in latest):
        screen.say(plain("* Writing that is not marked counts as nothing."), indent=2)
    if len(mocks) > len(latest):
        screen.say(f"These are the latest of {len(mocks):,}; --json has them all.", indent=2)


def _show_mastery(screen: Screen, report: Report, today: date) -> None:
    rows: list[tuple[str, ...]] = []
    for topic in report.topics:
        if topic.mastery is not None:
            rows.append((f"**{plain(topic.id)}**", *_bar(topic.mastery), "", "", _tried(topic)))
            rows += [_question_row(question, today) for question in topic.questions]
    header = ("Topic and question", "Mastery", "", "Problems", "Level", "Due")
    if rows:
        screen.block(Table(header, tuple(rows), "llrrll"))
    if untried := [topic.id for topic in report.topics if topic.mastery is None]:
        screen.say(f"Not started: {listing(untried)}.", indent=2)
    if report.writing:
        screen.say(of_writing(report.writing), indent=2)


def _tried(topic: TopicReport) -> str:
    return f"{len(topic.untried)} new" if topic.untried else ""


def _question_row(question: QuestionReport, today: date) -> tuple[str, ...]:
    due = when(question.due, today) if question.due else "not in the bank"
    name = "\xa0\xa0" + plain(question.id)
    return (name, *_bar(question.mastery), f"{question.problems:,}", question.level, due)


def _show_mistakes(screen: Screen, report: Report) -> None:
    for mistake in report.misconceptions[:_MOST_LISTED]:
        screen.say(plain(mistake.title), indent=2, lead="- ")
        where = f"{counted(mistake.times, 'time')}, mostly in {plain(mistake.questions[0])}"
        screen.say(f"**{plain(mistake.name)}**: {where}", indent=4)
    if report.misconceptions:
        screen.say("To drill one, run: examdrill\xa0quiz\xa0--mistake\xa0NAME")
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
    due, command = report.exam.due if report.exam else report.due, _quiz_command(report)
    others = len(report.due) - len(due)
    aside = f" That leaves out {others:,} off the syllabus." * bool(others)
    if due:
        names = due[:_MOST_LISTED]
        if more := len(due) - len(names):
            names.append(f"{more} more")
        return f"Due now: {listing(names)}.{aside} Run: {command}"
    if others:
        return f"Nothing on the syllabus is due. To go on, run: {command}"
    day = report.next_review
    review = f" The next review is {when(day, today)}." if day else ""
    return f"Nothing is due.{review} To go on, run: {command}"


def _quiz_command(report: Report) -> str:
    exam, plan = report.exam, report.plan
    is_usual = not exam or (plan and plan.exam == exam.id)
    return "examdrill\xa0quiz" + (f"\xa0--for\xa0{exam.id}" if exam and not is_usual else "")


def _bar(share: float) -> tuple[str, str]:
    filled = round(_BAR * share)
    return "■" * filled + "·" * (_BAR - filled), whole_percent(share)
