"""A sitting at a terminal: turns typed lines into its actions, and draws what comes back."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from math import ceil

from examdrill.errors import QuestionError
from examdrill.markup.prose import plain
from examdrill.model.blocks import Block, Table
from examdrill.numbers.notation import counted, listing
from examdrill.study.quiz.rules import TimeUp
from examdrill.study.quiz.sitting import Sitting
from examdrill.study.quiz.views import Feedback, PartView, ProblemView
from examdrill.terminal import feedback, views
from examdrill.terminal.commands import Command, command_ending, command_in, points_in
from examdrill.terminal.keyboard import Keyboard
from examdrill.terminal.screen import Screen
from examdrill.terminal.views import INDENT

# About what a part's prompt and its answer take.
_PROMPT_LINES = 4
_HOW_TO_WRITE = "Enter starts a new line. **To finish, press Enter twice**, or Ctrl-D."
_HELP: dict[Command, str] = {
    "hint": "The next hint (or type ?); after the last, the working.",
    "skip": "Give up on this part.",
    "next": "Leave the rest of this problem.",
    "another": "The same question with new numbers.",
    "problem": "Show the problem again.",
    "plots": "Say this problem's plots in words.",
    "solution": "Give up on this part; after a problem, its whole solution.",
    "help": "This list.",
    "quit": "Stop, and see your score.",
}


class Dialogue:
    def __init__(self, sitting: Sitting, screen: Screen, keyboard: Keyboard) -> None:
        self._sitting = sitting
        start = sitting.view()
        self._rules = start.rules
        self._screen = screen
        self._keyboard = keyboard
        # The screen's line at which the problem's tables were last shown.
        self._tables_at = 0
        # The command is mentioned under the first plot only.
        self._offers_plots = self._rules.live and not screen.describes_plots
        self._commands: set[Command] = {*start.offers, "quit"}
        if self._rules.live:
            self._commands |= {"problem", "plots", "help"}

    def hold(self) -> None:
        """Ask until the problems, the time, the input or the learner's patience run out."""
        self._greet()
        # In practice, a learner who quits has declined to mark the one that may be left.
        marks_at_end = self._rules.exam
        try:
            while self._sitting.view().remaining:
                self._pose_next()
        except (TimeUp, TimeoutError):
            self._screen.say("**Time is up.**", "yellow")
            self._screen.say()
            marks_at_end = True
        except EOFError:
            self._screen.say()
        to_mark = self._sitting.hand_in()
        with suppress(EOFError):
            for part in to_mark if marks_at_end else ():
                self._screen.rule(f"Mark your answer to {part.label}")
                feedback.show_typed(self._screen, part)
                self._self_mark(part)
                self._screen.say()

    def _greet(self) -> None:
        size = counted(self._sitting.view().remaining, "problem")
        if self._rules.minutes:
            size += f" in {self._rules.minutes:g} minute{'s' * (self._rules.minutes != 1)}"
        words = [f"**{size}.**"]
        if self._rules.written:
            words.append("Only written parts are asked, and the answers before them are given.")
        if self._rules.exam:
            words.append("You will see your marks at the end.")
        if self._rules.live:
            hint = "? for a hint, " if "hint" in self._commands else "skip to pass, "
            words.append(f"Type {hint}help for the other commands, or quit.")
        self._screen.say(" ".join(words))
        self._screen.say()

    def _pose_next(self) -> None:
        before = self._sitting.view()
        try:
            problem = self._sitting.next_problem(before.posed + 1)
        except QuestionError as error:
            if not (before.posed or self._sitting.view().remaining):
                raise
            self._screen.say(f"{plain(str(error))} It is left out.", "yellow")
            self._screen.say()
            return
        self._screen.plots.clear()
        self._show_stem(problem)
        if self._screen.plots and self._offers_plots:
            self._offers_plots = False
            self._aside("Type plots to have a plot said in words.")
            self._screen.say()
        shown = 0
        while shown < len(problem.parts):
            part = problem.parts[shown]
            if part.status == "passed over":
                self._screen.say(part.prompt.text, lead=f"({part.prompt.letter}) ")
                self._aside("A written part is passed over, since the input is not a terminal.")
            elif part.status == "given":
                feedback.show_given(self._screen, part)
            else:
                self._ask(problem, part)
            self._screen.say()
            problem, shown = self._sitting.problem(problem.number), shown + 1
        feedback.show_code(self._screen, problem)
        if problem.solution and self._sitting.view().remaining:
            self._pause(problem)

    def _show_stem(self, problem: ProblemView) -> None:
        sitting = self._sitting.view()
        again = ", with new numbers" * problem.extra
        place = f"{problem.number} of {sitting.posed + sitting.remaining}{again}: "
        views.show_stem(self._screen, problem.title, problem.stem, place)
        self._tables_at = self._screen.lines - _height(problem.stem)

    def _keep_tables_in_sight(self, problem: ProblemView) -> None:
        """Show a problem's tables again if they have scrolled away and there is room for them."""
        tables = [block for block in problem.stem if isinstance(block, Table)]
        room = self._screen.console.height - _PROMPT_LINES
        if self._screen.lines - self._tables_at > room and 0 < _height(tables) <= room // 2:
            self._tables_at = self._screen.lines
            self._screen.blocks(tables)

    def _show_prompt(self, part: PartView) -> None:
        views.show_prompt(self._screen, part.prompt)
        self._aside(part.prompt.how_to_type)
        if part.prompt.kind == "written" and self._rules.live:
            self._aside(_HOW_TO_WRITE)

    def _ask(self, problem: ProblemView, part: PartView) -> None:
        """Take one part to its end, unless the learner leaves the problem."""
        if self._rules.live and part is not problem.parts[0]:
            self._keep_tables_in_sight(problem)
        self._show_prompt(part)
        told: Feedback | None = None
        draft = part.draft
        while part.status == "open":
            told = part.feedback[0] if part.feedback else None
            if part.prompt.kind == "written":
                typed, draft = self._write(part.label, draft)
            else:
                typed = self._read(part.label)
            match self._command(typed, part):
                case None:
                    part = self._answer(part, typed)
                case "hint":
                    part = self._hint(part)
                case "solution" | "skip":
                    part = self._sitting.skip(part.label)
                case "next":
                    self._sitting.leave(problem.number)
                    return
                case "another":
                    self._sitting.ask_for_another(problem.number)
                    return
                case "problem":
                    self._show_stem(problem)
                    for given in (each for each in problem.parts if each.status == "given"):
                        feedback.show_given(self._screen, given)
                        self._screen.say()
                    self._show_prompt(part)
        if part.status == "to mark":
            part = self._self_mark(part)
        if part.feedback:
            feedback.show_result(self._screen, part, told)

    def _answer(self, before: PartView, typed: str) -> PartView:
        part, not_taken = self._sitting.answer(before.label, typed, attempt=before.next_attempt)
        if not_taken and not_taken.verdict == "blank":
            self._aside(f"{part.prompt.how_to_type} To pass, type skip.")
        elif not_taken:
            self._screen.say(f"{not_taken.note} That cost nothing.", "yellow", indent=INDENT)
        elif part.status == "open":
            feedback.show_first_miss(self._screen, part.feedback[0])
        return part

    def _hint(self, before: PartView) -> PartView:
        part = self._sitting.hint(before.label, before.next_hint)
        if part.hints != before.hints:
            place = f"**Hint {len(part.hints)} of {part.hint_count}.**"
            self._screen.say(f"{place} {part.hints[-1]}", "cyan", indent=INDENT)
        elif part.status == "open":
            self._aside("No hints are left. Type ? again to give up and see the worked solution.")
        return part

    def _pause(self, problem: ProblemView) -> None:
        """Wait, so that the next problem does not push this one's working off the screen."""
        if problem.comes_back:
            self._screen.say("This question will come back with new numbers.")
        offers = [word for word in ("solution", "another", "quit") if word in self._commands]
        while True:
            self._screen.say(f"Press Enter to go on, or type {listing(offers, last='or')}.", "dim")
            typed = self._read("")
            command = self._command(typed)
            if command == "another":
                self._sitting.ask_for_another(problem.number)
            if command == "solution" and problem.solution:
                views.show_solution(self._screen, problem.solution)
            elif command == "problem":
                views.show_stem(self._screen, problem.title, problem.stem)
                views.show_prompts(self._screen, [part.prompt for part in problem.parts])
            elif command in ("another", "next", "skip") or not typed.strip():
                self._screen.say()
                return

    def _self_mark(self, part: PartView) -> PartView:
        assert part.working
        self._screen.say()
        feedback.show_checklist(self._screen, part.working)
        while True:
            self._aside("Which points did you make? Type their numbers, all or none.")
            typed = self._keyboard.read("points> ")
            if command_in(typed) == "quit":
                raise EOFError
            if (points := points_in(typed, len(part.working.checklist))) is not None:
                return self._sitting.self_mark(part.label, points)

    def _command(self, typed: str, part: PartView | None = None) -> Command | None:
        """The command that was typed, if any. One that needs nothing further becomes "help"."""
        command = command_in(typed, partial(self._sitting.can_read, part.label) if part else None)
        if command == "quit":
            raise EOFError
        if command == "help" and self._rules.live:
            for word, meaning in _HELP.items():
                if word in self._commands:
                    self._screen.say(meaning, indent=INDENT, lead=f"{word:10}")
        if command == "plots" and self._rules.live:
            self._describe_plots()
        if command is None or command in self._commands:
            return command
        if not self._rules.live:
            return None
        self._aside(f"There is no '{command}' {'in an exam' if self._rules.exam else 'for a set'}.")
        return "help"

    def _describe_plots(self) -> None:
        for plot in self._screen.plots:
            self._screen.describe(plot, INDENT)
        if not self._screen.plots:
            self._aside("This problem has shown no plot.")

    def _read(self, label: str) -> str:
        self._screen.lines += 1
        return self._keyboard.read(self._prompt(label), self._sitting.view().seconds_left)

    def _write(self, label: str, draft: str) -> tuple[str, str]:
        """An answer or a command, and after a command the draft to go on with."""

        def keep(text: str) -> None:
            with suppress(TimeUp):
                self._sitting.draft(label, text)

        left = self._sitting.view().seconds_left
        text = self._keyboard.write(
            partial(self._prompt, label), draft and f"{draft}\n", keep, left
        )
        width = self._screen.console.width
        self._screen.lines += sum(1 + len(line) // width for line in text.split("\n"))
        draft, typed = command_ending(text) or (text, text)
        keep(draft)
        return typed, draft

    def _prompt(self, label: str) -> str:
        left = self._sitting.view().seconds_left
        if left is not None and self._rules.live:
            minutes, seconds = divmod(max(0, ceil(left)), 60)
            label = f"[{minutes}:{seconds:02} left] {label}"
        return f"{label}> "

    def _aside(self, prose: str) -> None:
        self._screen.say(prose, "dim", indent=INDENT)


def _height(blocks: Iterable[Block]) -> int:
    """The lines that the tables among these blocks take."""
    return sum(len(b.rows) + 3 + bool(b.caption) for b in blocks if isinstance(b, Table))
