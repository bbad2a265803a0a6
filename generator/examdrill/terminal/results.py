"""The end of a sitting: the score, the mistakes made, and what to practise next."""

from examdrill.bank.discovery import ID_PATTERN, Bank
from examdrill.markup.prose import plain
from examdrill.model.blocks import Code
from examdrill.numbers.notation import counted
from examdrill.study.quiz.views import Results
from examdrill.terminal import feedback
from examdrill.terminal.progress import whole_percent
from examdrill.terminal.screen import Screen

_MOST_TO_PRACTISE = 3
_MOST_MISTAKES = 10


def show_results(screen: Screen, result: Results, bank: Bank) -> None:
    for problem in result.script:
        feedback.show_script(screen, problem)
    screen.rule("Result")
    if result.marks:
        marks = feedback.marks_out_of(result.earned, result.marks)
        screen.say(f"**Score: {marks} ({whole_percent(result.earned / result.marks)}).**")
    else:
        screen.say("No part was marked, so there is no score.")
    if result.unanswered:
        screen.say(f"That includes {counted(result.unanswered, 'part')} left unanswered.")
    if result.unmarked:
        screen.say(f"It leaves out {counted(result.unmarked, 'unmarked written part')}.")
    if result.marks and result.unfinished:
        screen.say(f"You stopped with {counted(result.unfinished, 'problem')} unfinished.")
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
