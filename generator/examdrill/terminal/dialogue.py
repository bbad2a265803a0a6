"""Holds a sitting at a terminal: asks each part, obeys commands, and shows what came of it."""

from collections.abc import Iterable
from contextlib import suppress
from math import ceil

from examdrill.blocks import Block, Table
from examdrill.errors import QuestionError
from examdrill.markup.prose import plain
from examdrill.notation import counted, listing
from examdrill.parts import Written
from examdrill.quiz.commands import Command, checklist_share, command_in
from examdrill.quiz.sitting import Sitting, TimeUp
from examdrill.quiz.work import PartWork, ProblemWork
from examdrill.terminal import feedback, views
from examdrill.terminal.keyboard import Keyboard
from examdrill.terminal.screen import Screen
from examdrill.terminal.views import INDENT

# About what a part's prompt and its answer take.
_PROMPT_LINES = 4
_HELP: dict[Command, str] = {
    "hint": "The next hint (or type ?); after the last, the working.",
    "skip": "Give up on this part.",
    "next": "Leave the rest of this problem.",
    "another": "The same question with new numbers.",
    "problem": "Show the problem again.",
    "solution": "Give up on this part; after a problem, its whole solution.",
    "help": "This list.",
    "quit": "Stop, and see your score.",
}


class Dialogue:
    def __init__(self, sitting: Sitting, screen: Screen, keyboard: Keyboard) -> None:
        self._sitting = sitting
        self._rules = sitting.rules
        self._screen = screen
        self._keyboard = keyboard
        # The screen's line at which the problem's tables were last shown.
        self._tables_at = 0
        self._commands: list[Command] = ["skip", "quit"]
        if self._rules.live:
            self._commands += ["next", "problem", "help"]
        if self._rules.coaching:
            self._commands += ["hint", "solution"]
        if sitting.offers_extras:
            self._commands.append("another")

    def hold(self) -> None:
        """Ask until the problems, the time, the input or the learner's patience run out."""
        self._greet()
        try:
            while self._sitting.remaining:
                self._pose_next()
        except (TimeUp, TimeoutError):
            self._screen.say("**Time is up.**", "yellow")
            self._screen.say()
        except EOFError:
            self._screen.say()
        if self._rules.exam:
            with suppress(EOFError):
                self._self_mark_exam()

    def _greet(self) -> None:
        size = counted(self._sitting.remaining, "problem")
        if self._rules.minutes:
            size += f" in {self._rules.minutes:g} minute{'s' * (self._rules.minutes != 1)}"
        words = [f"**{size}.**"]
        if self._rules.exam:
            words.append("You will see your marks at the end.")
        if self._rules.live:
            hint = "? for a hint, " if self._rules.coaching else "skip to pass, "
            words.append(f"Type {hint}help for the other commands, or quit.")
        self._screen.say(" ".join(words))
        self._screen.say()

    def _pose_next(self) -> None:
        try:
            problem = self._sitting.next_problem()
        except QuestionError as error:
            if not (self._sitting.problems or self._sitting.remaining):
                raise
            self._screen.say(f"{plain(str(error))} It is left out.", "yellow")
            self._screen.say()
            return
        self._show_stem(problem)
        for letter, part in problem.exercise.lettered:
            work = next((work for work in problem.parts if work.letter == letter), None)
            if work is None:
                self._screen.say(part.prompt, lead=f"({letter}) ")
                self._aside("A written part is passed over, since the input is not a terminal.")
            elif not self._ask(problem, work):
                self._screen.say()
                return
            self._screen.say()
        if not self._rules.exam:
            feedback.show_code(self._screen, problem)
        if self._rules.coaching and self._sitting.remaining:
            self._pause(problem)

    def _show_stem(self, problem: ProblemWork) -> None:
        total = len(self._sitting.problems) + self._sitting.remaining
        again = ", with new numbers" * problem.extra
        views.show_stem(self._screen, problem.exercise, f"{problem.number} of {total}{again}: ")
        self._tables_at = self._screen.lines - _height(problem.exercise.stem)

    def _keep_tables_in_sight(self, problem: ProblemWork) -> None:
        """Show a problem's tables again if they have scrolled away and there is room for them."""
        tables = [block for block in problem.exercise.stem if isinstance(block, Table)]
        room = self._screen.console.height - _PROMPT_LINES
        if self._screen.lines - self._tables_at > room and 0 < _height(tables) <= room // 2:
            self._tables_at = self._screen.lines
            self._screen.blocks(tables)

    def _show_prompt(self, work: PartWork) -> None:
        views.show_prompt(self._screen, work.letter, work.part)
        self._aside(work.part.how_to_type)

    def _ask(self, problem: ProblemWork, work: PartWork) -> bool:
        """Take one part to its end. False if the learner leaves the problem instead."""
        if self._rules.live and work is not problem.parts[0]:
            self._keep_tables_in_sight(problem)
        self._show_prompt(work)
        missed_once = out_of_hints = False
        while not work.closed:
            typed = self._read(work.label)
            match self._command(typed, work):
                case None:
                    missed_once |= self._answer(problem, work, typed)
                case "hint" if not out_of_hints:
                    out_of_hints = not self._hint(work)
                case "hint" | "solution" | "skip":
                    self._sitting.skip(problem, work)
                case "next":
                    self._sitting.leave(problem)
                    return False
                case "another":
                    self._sitting.ask_for_another(problem)
                    return False
                case "problem":
                    self._show_stem(problem)
                    self._show_prompt(work)
        if not self._rules.exam:
            if work.awaits_self_marking:
                self._self_mark(problem, work)
            feedback.show_result(self._screen, work, after_first_miss=missed_once)
        return True

    def _answer(self, problem: ProblemWork, work: PartWork, typed: str) -> bool:
        """Hand in a try. True if it missed and there is another."""
        marked = self._sitting.answer(problem, work, typed)
        if work.closed:
            return False
        if marked.verdict == "blank":
            self._aside(f"{work.part.how_to_type} To pass, type skip.")
        elif marked.verdict == "unreadable":
            self._screen.say(f"{marked.note} That cost nothing.", "yellow", indent=INDENT)
        else:
            feedback.show_first_miss(self._screen, work)
            return True
        return False

    def _hint(self, work: PartWork) -> bool:
        hint = self._sitting.hint(work)
        if hint:
            place = f"**Hint {work.hints} of {len(work.part.hints)}.**"
            self._screen.say(f"{place} {hint}", "cyan", indent=INDENT)
        else:
            self._aside("No hints are left. Type ? again to give up and see the worked solution.")
        return bool(hint)

    def _pause(self, problem: ProblemWork) -> None:
        """Wait, so that the next problem does not push this one's working off the screen."""
        if problem.missed and self._sitting.comes_back(problem):
            self._screen.say("This question will come back with new numbers.")
        offers = [word for word in ("solution", "another", "quit") if word in self._commands]
        while True:
            self._screen.say(f"Press Enter to go on, or type {listing(offers, last='or')}.", "dim")
            typed = self._read("")
            command = self._command(typed)
            if command == "another":
                self._sitting.ask_for_another(problem)
            if command == "solution":
                views.show_solution(self._screen, problem.exercise)
            elif command == "problem":
                views.show_problem(self._screen, problem.exercise)
            elif command in ("another", "next", "skip") or not typed.strip():
                self._screen.say()
                return

    def _self_mark_exam(self) -> None:
        for problem in self._sitting.problems:
            for work in problem.parts:
                if work.awaits_self_marking:
                    self._screen.rule(f"Mark your answer to {work.label}")
                    feedback.show_typed(self._screen, work)
                    self._self_mark(problem, work)
                    self._screen.say()

    def _self_mark(self, problem: ProblemWork, work: PartWork) -> None:
        assert isinstance(work.part, Written)
        feedback.show_checklist(self._screen, work.part)
        while work.awaits_self_marking:
            self._aside("Which points did you make? Type their numbers, all or none.")
            # The answer was given in time, so marking it has no limit.
            typed = self._keyboard.read("points> ")
            if command_in(typed) == "quit":
                raise EOFError
            if (share := checklist_share(typed, len(work.part.checklist))) is not None:
                self._sitting.self_mark(problem, work, share)

    def _command(self, typed: str, work: PartWork | None = None) -> Command | None:
        """The command that was typed, if any. One that needs nothing further becomes "help"."""
        command = command_in(typed, work.part if work else None)
        if command == "quit":
            raise EOFError
        if command == "help" and self._rules.live:
            for word, meaning in _HELP.items():
                if word in self._commands:
                    self._screen.say(meaning, indent=INDENT, lead=f"{word:10}")
        if command is None or command in self._commands:
            return command
        if not self._rules.live:
            return None
        self._aside(f"There is no '{command}' {'in an exam' if self._rules.exam else 'for a set'}.")
        return "help"

    def _read(self, label: str) -> str:
        left = self._sitting.seconds_left()
        if left is not None and self._rules.live:
            minutes, seconds = divmod(max(0, ceil(left)), 60)
            label = f"[{minutes}:{seconds:02} left] {label}"
        self._screen.lines += 1
        return self._keyboard.read(f"{label}> ", left)

    def _aside(self, prose: str) -> None:
        self._screen.say(prose, "dim", indent=INDENT)


def _height(blocks: Iterable[Block]) -> int:
    """The lines that the tables among these blocks take."""
    return sum(len(b.rows) + 3 + bool(b.caption) for b in blocks if isinstance(b, Table))
