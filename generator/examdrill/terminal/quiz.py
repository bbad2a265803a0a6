"""A sitting at a terminal, from wherever it stands to its results."""

from contextlib import suppress

from examdrill.bank.discovery import Bank
from examdrill.errors import QuestionError, UserError
from examdrill.markup.prose import plain
from examdrill.model.blocks import Code
from examdrill.numbers.notation import counted
from examdrill.study.progress.shelf import Shelved
from examdrill.study.quiz.rules import NotAllowed
from examdrill.study.quiz.words import duration
from examdrill.terminal import feedback, results, review
from examdrill.terminal.dialogue import Dialogue
from examdrill.terminal.exam import Discarded, Exam
from examdrill.terminal.keyboard import Keyboard
from examdrill.terminal.prompter import Prompter, Stopped
from examdrill.terminal.screen import Screen


def hold(prompter: Prompter, bank: Bank, *, again: bool = False) -> None:
    """Ctrl-C and the end of the input keep an exam for later, and end any other sitting."""
    keeps = prompter.kept and prompter.rules.revisable
    try:
        _work(prompter, again=again)
    except Discarded:
        prompter.screen.say("The exam is thrown away.")
        return
    except QuestionError:
        prompter.sitting.end()
        raise
    except (Stopped, EOFError, KeyboardInterrupt) as reason:
        is_kept = keeps or isinstance(reason, Stopped)
        if is_kept:
            _keep(prompter)
        if isinstance(reason, KeyboardInterrupt):
            if not is_kept:
                _conclude(prompter, bank, reviewing=False)
            raise
        if is_kept:
            return
    _conclude(prompter, bank, reviewing=True)


def mention_unfinished_exams(unfinished: list[Shelved], screen: Screen) -> None:
    if exams := [sitting for sitting in unfinished if sitting.exam]:
        more = f", and {len(exams) - 1} more" * (len(exams) > 1)
        screen.say(f"Kept for examdrill quiz --resume: {_described(exams[0])}{more}.", "dim")
        screen.say()


def _described(sitting: Shelved) -> str:
    words = [plain(sitting.title), f"begun {sitting.started:%Y-%m-%d at %H:%M}"]
    words.append(f"with {counted(sitting.answered, 'answer')}")
    if sitting.stage == "handed in":
        words.append("handed in")
    elif sitting.seconds_left is not None:
        words.append(f"{duration(sitting.seconds_left)} left")
    return ", ".join(words)


def pick(unfinished: list[Shelved], screen: Screen, keyboard: Keyboard) -> Shelved:
    """The latest, unless there are several and someone to ask."""
    if not unfinished:
        raise UserError("No sitting is unfinished. To see your last exam: examdrill quiz --review")
    numbered = {str(number): sitting for number, sitting in enumerate(unfinished, 1)}
    if len(unfinished) == 1 or not keyboard.live:
        return unfinished[0]
    for number, sitting in numbered.items():
        screen.say(_described(sitting), lead=f"[{number}] ")
    with suppress(EOFError):
        while True:
            screen.say("Which one? Type its number, or press Enter for the first.", "dim")
            typed = keyboard.read("> ").strip() or "1"
            if typed.lower() == "quit":
                break
            if typed in numbered:
                screen.say()
                return numbered[typed]
    raise UserError("No sitting was chosen.")


def _work(prompter: Prompter, *, again: bool) -> None:
    sitting, screen = prompter.sitting, prompter.screen
    # In practice, a learner who quits has declined to mark the one that may be left.
    marks_now = prompter.rules.exam or sitting.view().stage == "handed in"
    if sitting.view().stage == "working":
        if again:
            sitting.resume()
        if prompter.rules.revisable:
            Exam(prompter).hold(again=again)
        else:
            marks_now |= Dialogue(prompter).hold(again=again)
        # Another window may have done so already.
        with suppress(NotAllowed):
            sitting.hand_in()
    waiting = sitting.to_mark() if marks_now else ()
    for number, part in enumerate(waiting, 1):
        screen.rule(f"Mark your answer to {part.label} ({number} of {len(waiting)})")
        feedback.show_typed(screen, part)
        with suppress(NotAllowed):
            prompter.self_mark(part)
        screen.say()


def _keep(prompter: Prompter) -> None:
    prompter.sitting.pause()
    view = prompter.sitting.view()
    if view.stage != "working":
        waiting = counted(len(prompter.sitting.to_mark()), "written answer")
        prompter.screen.say(f"Your answers are handed in, with {waiting} still to mark. To go on:")
    elif view.seconds_left is None:
        prompter.screen.say("Your answers are kept. To go on:")
    else:
        left = duration(view.seconds_left)
        prompter.screen.say(f"Your answers are kept, and the clock is paused at {left}. To go on:")
    prompter.screen.block(Code("examdrill quiz --resume"))


def _conclude(prompter: Prompter, bank: Bank, *, reviewing: bool) -> None:
    was_over = prompter.sitting.view().stage == "ended" and prompter.rules.exam
    with suppress(NotAllowed):
        prompter.sitting.end()
    result, is_asking = prompter.sitting.results(), prompter.keyboard.live and reviewing
    if not prompter.keyboard.live:
        review.show_script(prompter, result)
    results.show_score(prompter.screen, result)
    was_tried = any(part.typed for problem in result.script for part in problem.parts)
    if is_asking and (was_tried or was_over):
        review.go_through_misses(prompter, result)
    results.show_advice(prompter.screen, result, bank)
    if result.script and prompter.kept:
        prompter.screen.say()
        prompter.screen.say("To go through this exam again, run: examdrill quiz --review", "dim")
