"""What a learner is told about one part."""

from examdrill.markup.prose import plain
from examdrill.model.view import CHECKLIST_HEADING, Working
from examdrill.study.quiz.views import Feedback, PartView, ProblemView
from examdrill.study.quiz.words import VERDICTS, ending
from examdrill.terminal.screen import Screen
from examdrill.terminal.views import INDENT, show_notes, show_working

_COLOURS = {"right": "green", "caution": "yellow", "wrong": "red"}


def show_first_miss(screen: Screen, first: Feedback) -> None:
    verdict, tone, _ = VERDICTS[first.verdict]
    screen.say(f"**{verdict}**", _COLOURS[tone], indent=INDENT)
    _show_diagnosis(screen, first)
    screen.say("Try once more for half of the marks left, or type ? or skip.", "dim", indent=INDENT)


def show_result(screen: Screen, part: PartView, told: Feedback | None = None) -> None:
    """How a part ended. `told` is what is on the screen already about its first try."""
    first, last = part.feedback[0], part.feedback[-1]
    retried = len(part.feedback) > 1
    if retried or not told:
        verdict, tone, marks = ending(part)
        screen.say(f"**{verdict}** {marks}".strip(), _COLOURS[tone], indent=INDENT)
        _show_diagnosis(screen, last)
    if told and told.note != first.note and (not retried or first.note != last.note):
        screen.say(f"Your first try: {first.note}", indent=INDENT)
    # The model answer was on the screen while the learner marked their own.
    if part.working and not _is_self_marked(part):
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
    show_answer(screen, part, "You typed: ")


def answer_in(part: PartView) -> str:
    """Writing that is not sent yet stands as the answer."""
    draft = part.draft.strip() if part.prompt.kind == "written" else ""
    return draft or "".join(part.typed[-1:]).strip()


def show_answer(screen: Screen, part: PartView, lead: str) -> None:
    if part.chosen:
        option = dict(part.prompt.options)[part.chosen]
        screen.say(f"({part.chosen}) {option}", indent=INDENT, lead=lead)
    else:
        screen.typed(answer_in(part), indent=INDENT, lead=lead)


def show_marked(screen: Screen, part: PartView) -> None:
    """An exam's part, under its prompt."""
    show_answer(screen, part, "You chose: " if part.chosen else "You typed: ")
    if part.feedback:
        show_result(screen, part)
    else:
        screen.say("**Not answered.**", "yellow", indent=INDENT)
    if part.working and (not part.feedback or _is_self_marked(part)):
        _show_answers(screen, part.working)


def show_code(screen: Screen, problem: ProblemView) -> None:
    if problem.code:
        screen.say(f"Code: {plain(problem.code)}", "dim")
        screen.say()


def _is_self_marked(part: PartView) -> bool:
    return part.prompt.kind == "written" and part.feedback[-1].verdict not in ("blank", "unmarked")


def _show_answers(screen: Screen, working: Working) -> None:
    show_working(screen, working)
    if working.weak_answer:
        screen.say()
        show_notes(screen, working.weak_answer)


def _show_diagnosis(screen: Screen, feedback: Feedback) -> None:
    note = f"**{feedback.mistake}.** {feedback.note}" if feedback.mistake else feedback.note
    if note:
        screen.say(note.strip(), indent=INDENT)
