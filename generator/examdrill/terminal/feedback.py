"""What a learner is told about one part."""

from fractions import Fraction

from examdrill.markup.prose import plain
from examdrill.model.view import CHECKLIST_HEADING, Working
from examdrill.numbers.notation import counted, num
from examdrill.study.quiz.views import Feedback, PartView, ProblemView
from examdrill.terminal.screen import Screen
from examdrill.terminal.views import INDENT, show_notes, show_working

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


def show_first_miss(screen: Screen, first: Feedback) -> None:
    verdict, colour = _VERDICTS[first.verdict]
    screen.say(f"**{verdict}**", colour, indent=INDENT)
    _show_diagnosis(screen, first)
    screen.say("Try once more for half of the marks left, or type ? or skip.", "dim", indent=INDENT)


def show_result(screen: Screen, part: PartView, told: Feedback | None = None) -> None:
    """How a part ended. `told` is what is on the screen already about its first try."""
    first, last = part.feedback[0], part.feedback[-1]
    retried = len(part.feedback) > 1
    if retried or not told:
        verdict, colour = _VERDICTS[last.verdict]
        if retried and last.verdict in ("right", "carried"):
            verdict = verdict.replace(".", " at the second try.")
        marks = marks_out_of(part.earned or Fraction(0), part.prompt.marks)
        earned = "" if last.verdict == "unmarked" else f" {marks}."
        screen.say(f"**{verdict}**{earned}", colour, indent=INDENT)
        _show_diagnosis(screen, last)
    if told and told.note != first.note and (not retried or first.note != last.note):
        screen.say(f"Your first try: {first.note}", indent=INDENT)
    # The model answer was on the screen while the learner marked their own.
    self_marked = part.prompt.kind == "written" and last.verdict not in ("blank", "unmarked")
    if part.working and not self_marked:
        _show_answers(screen, part.working)


def show_checklist(screen: Screen, working: Working) -> None:
    """The model answer and the weak one, and last the points, next to the prompt for them."""
    _show_answers(screen, working)
    screen.say()
    screen.say(CHECKLIST_HEADING, indent=INDENT)
    for number, point in enumerate(working.checklist, 1):
        screen.say(point, indent=INDENT, lead=f"[{number}] ")


def show_given(screen: Screen, part: PartView) -> None:
    """A part that is not asked, with its answer."""
    assert part.working
    screen.say(part.prompt.text, lead=f"({part.prompt.letter}) ")
    for option, text in part.prompt.options:
        screen.say(text, "dim", indent=INDENT, lead=f"({option}) ")
    show_working(screen, part.working)


def show_typed(screen: Screen, part: PartView) -> None:
    """A part and its answer again, once the prompt has scrolled away."""
    screen.say(part.prompt.text, lead=f"({part.prompt.letter}) ")
    if part.typed and (typed := part.typed[-1].strip()):
        screen.typed(typed, indent=INDENT, lead="You typed: ")


def show_script(screen: Screen, problem: ProblemView) -> None:
    """An exam problem, marked."""
    screen.rule(f"{problem.number}. {plain(problem.title)}")
    for part in problem.parts:
        if part.status in ("passed over", "given"):
            continue
        show_typed(screen, part)
        if part.feedback:
            show_result(screen, part)
        elif part.working:
            screen.say("**Not answered.**", "yellow", indent=INDENT)
            _show_answers(screen, part.working)
        screen.say()
    show_code(screen, problem)


def show_code(screen: Screen, problem: ProblemView) -> None:
    if problem.code:
        screen.say(f"Code: {plain(problem.code)}", "dim")
        screen.say()


def _show_answers(screen: Screen, working: Working) -> None:
    show_working(screen, working)
    if working.weak_answer:
        screen.say()
        show_notes(screen, working.weak_answer)


def _show_diagnosis(screen: Screen, feedback: Feedback) -> None:
    note = f"**{feedback.mistake}.** {feedback.note}" if feedback.mistake else feedback.note
    if note:
        screen.say(note.strip(), indent=INDENT)
