"""The end of a sitting: the score, the mistakes made, and what to practise next."""

from math import ceil

from examdrill.bank.discovery import ID_PATTERN, Bank
from examdrill.markup.prose import plain
from examdrill.model.blocks import Code, Table
from examdrill.numbers.notation import counted
from examdrill.study.progress.mocks import Points
from examdrill.study.progress.words import whole_percent
from examdrill.study.quiz.views import Results
from examdrill.terminal import feedback
from examdrill.terminal.progress import out_of
from examdrill.terminal.screen import Screen
from examdrill.terminal.views import duration

_MOST_TO_PRACTISE = 3
_MOST_MISTAKES = 10
_MOST_TITLED = 13
_COLUMNS = 3


def show_score(screen: Screen, result: Results) -> None:
    screen.rule("Result")
    if result.marks:
        marks = feedback.marks_out_of(result.earned, result.marks)
        screen.say(f"**Score: {marks} ({whole_percent(result.earned / result.marks)}).**")
    else:
        screen.say("No part was marked, so there is no score.")
    if result.machine_marked.marks and result.self_marked.marks:
        machine, own = (
            feedback.marks_out_of(points.earned, points.marks)
            for points in (result.machine_marked, result.self_marked)
        )
        screen.say(f"Machine-marked: {machine}. Self-marked: {own}.")
    if result.unanswered:
        screen.say(f"That includes {counted(result.unanswered, 'part')} left unanswered.")
    if result.unmarked:
        screen.say(f"It leaves out {counted(result.unmarked, 'unmarked written part')}.")
    if result.marks and result.unfinished:
        screen.say(f"You stopped with {counted(result.unfinished, 'problem')} unfinished.")
    if result.seconds is not None:
        screen.say(f"Time taken: {duration(result.seconds)}.")
    for table in (_areas(result), _times(result)):
        if table.rows:
            screen.say()
            screen.block(table)


def _areas(result: Results) -> Table:
    is_mixed = bool(result.machine_marked.marks and result.self_marked.marks)
    rows = []
    for area in result.areas:
        apart = area.machine_marked, area.self_marked
        whole = Points(sum(p.earned for p in apart), sum(p.marks for p in apart))
        cells = map(out_of, (*apart, whole) if is_mixed else (whole,))
        share = whole_percent(whole.earned / whole.marks)
        rows.append((plain(f"{area.id} {area.title}"), *cells, share))
    header = ("Area", *(("Machine", "Self") if is_mixed else ()), "Marks", "")
    return Table(header, tuple(rows), "l" + "r" * (len(header) - 1))


def _times(result: Results) -> Table:
    """A long paper goes in columns, without titles, so that the score stays on the screen."""
    header = ("No.", "Marks", "Time")
    rows = [
        (f"**{s.number}**", out_of(Points(float(s.earned), s.marks)), duration(s.seconds))
        for s in result.scores
    ]
    if len(rows) <= _MOST_TITLED:
        titled = ((*row, plain(p.title)) for row, p in zip(rows, result.script, strict=True))
        return Table((*header, ""), tuple(titled), "rrrl")
    height = ceil(len(rows) / _COLUMNS)
    rows += [("", "", "")] * (height * _COLUMNS - len(rows))
    across = (tuple(cell for row in rows[at::height] for cell in row) for at in range(height))
    return Table(header * _COLUMNS, tuple(across), "rrr" * _COLUMNS)


def show_advice(screen: Screen, result: Results, bank: Bank) -> None:
    if result.mistakes:
        screen.say()
        screen.say("Mistakes", "bold")
        for title, count in result.mistakes[:_MOST_MISTAKES]:
            times = f" ({count} times)" * (count > 1)
            screen.say(plain(title) + times, indent=2, lead="- ")
    screen.say()
    screen.say("Practise next", "bold")
    for command in _advice(result, bank):
        screen.block(Code(command))


def _advice(result: Results, bank: Bank) -> list[str]:
    only = " --written" * result.written
    entries = [bank.entries[name] for name in result.to_practise if name in bank.entries]
    if not entries:
        return [f"examdrill quiz{only}", f"examdrill progress{only}"]
    advice = [f"examdrill quiz{only} {' '.join(e.id for e in entries[:_MOST_TO_PRACTISE])}"]
    if result.to_drill and ID_PATTERN.fullmatch(result.to_drill):
        advice.append(f"examdrill quiz --mistake {result.to_drill}")
    if not entries[0].own:
        advice.append(f"examdrill show {entries[0].topic}")
    return advice
