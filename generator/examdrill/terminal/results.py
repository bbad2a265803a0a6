"""The end of a sitting: the score, the mistakes made, and what to practise next."""

from math import ceil

from examdrill.bank.discovery import Bank
from examdrill.markup.prose import plain
from examdrill.model.blocks import Code, Table
from examdrill.study.progress.mocks import Points
from examdrill.study.progress.words import whole_percent
from examdrill.study.quiz.views import Results
from examdrill.study.quiz.words import advice_on, duration, remarks_on, score_of
from examdrill.terminal.progress import out_of
from examdrill.terminal.screen import Screen

_MOST_MISTAKES = 10
_MOST_TITLED = 13
_COLUMNS = 3


def show_score(screen: Screen, result: Results) -> None:
    screen.rule("Result")
    if result.marks:
        screen.say(f"**Score: {score_of(result)}.**")
    for remark in remarks_on(result):
        screen.say(remark)
    for table in (_areas(result), _times(result)):
        if table.rows:
            screen.say()
            screen.block(table)


def _areas(result: Results) -> Table:
    is_mixed = result.is_mixed
    rows = []
    for area in result.areas:
        apart = area.machine_marked, area.self_marked
        whole = area.whole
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
    questions, mistake, topic = advice_on(result, bank)
    if not questions:
        return [f"examdrill quiz{only}", f"examdrill progress{only}"]
    advice = [f"examdrill quiz{only} {' '.join(entry.id for entry in questions)}"]
    if mistake:
        advice.append(f"examdrill quiz --mistake {mistake}")
    if topic:
        advice.append(f"examdrill show {topic}")
    return advice
