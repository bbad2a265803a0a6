"""What a learner is told about one part."""

from fractions import Fraction

from examdrill.marker import Marked
from examdrill.markup.prose import plain
from examdrill.notation import counted, num
from examdrill.parts import Written
from examdrill.quiz.spoilers import without_key
from examdrill.quiz.work import PartWork, ProblemWork
from examdrill.terminal.screen import Screen
from examdrill.terminal.views import INDENT, show_working

_VERDICTS = {
    "right": ("Right.", "green"),
    "carried": ("Carried forward.", "green"),
    "partial": ("Partly right.", "yellow"),
    "wrong": ("Wrong.", "red"),
    "unreadable": ("Unreadable.", "yellow"),
    "blank": ("Not answered.", "yellow"),
    "unmarked": ("Not marked.", "yellow"),
}


def marks_out_of(earned: Fraction, marks: int) -> str:
    return f"{num(earned, 2).rstrip('0').rstrip('.')} of {counted(marks, 'mark')}"


def show_first_miss(screen: Screen, work: PartWork) -> None:
    """The verdict and as much of the diagnosis as leaves something for a second try."""
    marked = work.tries[0].marked
    verdict, colour = _VERDICTS[marked.verdict]
    screen.say(f"**{verdict}**", colour, indent=INDENT)
    _show_diagnosis(screen, work, marked, without_key(work.part, marked.note))
    screen.say("Try once more for half of the marks left, or type ? or skip.", "dim", indent=INDENT)


def show_result(screen: Screen, work: PartWork, *, after_first_miss: bool = False) -> None:
    """How a part ended, with the working and the key unless it was right."""
    first, last = work.tries[0].marked, work.tries[-1].marked
    if len(work.tries) > 1 or not after_first_miss:
        verdict, colour = _VERDICTS[last.verdict]
        if work.solved and len(work.tries) > 1:
            verdict = verdict.replace(".", " at the second try.")
        marks = marks_out_of(work.earned, work.part.marks)
        screen.say(f"**{verdict}** {marks}.", colour, indent=INDENT)
        _show_diagnosis(screen, work, last, last.note)
    held_back = after_first_miss and without_key(work.part, first.note) != first.note
    if held_back and (len(work.tries) == 1 or first.note != last.note):
        screen.say(f"Your first try: {first.note}", indent=INDENT)
    self_marked = isinstance(work.part, Written) and last.verdict not in ("blank", "unmarked")
    if last.verdict != "right" and not self_marked:
        show_working(screen, work.part)


def show_checklist(screen: Screen, part: Written) -> None:
    show_working(screen, part)
    screen.say("A full answer:", indent=INDENT)
    for number, point in enumerate(part.checklist, 1):
        screen.say(point, indent=INDENT, lead=f"[{number}] ")


def show_typed(screen: Screen, work: PartWork) -> None:
    """A part and its answer again, once the prompt has scrolled away."""
    screen.say(work.part.prompt, lead=f"({work.letter}) ")
    if work.tries and (typed := work.tries[-1].typed.strip()):
        screen.say(f"You typed: {plain(typed)}", indent=INDENT)


def show_script(screen: Screen, problem: ProblemWork) -> None:
    """An exam problem, marked."""
    screen.rule(f"{problem.number}. {plain(problem.exercise.title)}")
    for work in problem.parts:
        show_typed(screen, work)
        if work.tries:
            show_result(screen, work)
        else:
            screen.say("**Not answered.**", "yellow", indent=INDENT)
            show_working(screen, work.part)
        screen.say()
    show_code(screen, problem)


def show_code(screen: Screen, problem: ProblemWork) -> None:
    if problem.exercise.code:
        screen.say(f"Code: {plain(problem.exercise.code)}", "dim")
        screen.say()


def _show_diagnosis(screen: Screen, work: PartWork, marked: Marked, note: str) -> None:
    if marked.misconception:
        note = f"**{work.part.diagnoses[marked.misconception].title}.** {note}"
    if note:
        screen.say(note.strip(), indent=INDENT)
