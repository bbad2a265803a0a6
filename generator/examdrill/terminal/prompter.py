"""What practice and an exam share at a terminal: prompts, commands and self-marking."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from examdrill.markup.prose import plain
from examdrill.model.blocks import Block, Table
from examdrill.model.sheets import problem_number
from examdrill.numbers.notation import counted
from examdrill.study.quiz.rules import NotAllowed, TimeUp
from examdrill.study.quiz.sitting import Sitting
from examdrill.study.quiz.views import PartView, ProblemView
from examdrill.study.quiz.words import duration
from examdrill.terminal import enclosures, feedback, views
from examdrill.terminal.commands import Command, command_ending, command_in, points_in, target_in
from examdrill.terminal.heartbeat import Heartbeat
from examdrill.terminal.keyboard import Keyboard
from examdrill.terminal.screen import Screen
from examdrill.terminal.views import INDENT

# About what a part's prompt and its answer take.
_PROMPT_LINES = 4
_HOW_TO_WRITE = "Enter starts a new line. **To finish, press Enter twice**, or Ctrl-D."
_ALWAYS: dict[Command, str] = {
    "case": "The business problem and the data dictionary.",
    "tables": "The tables that come with the paper. For one alone: tables 2.",
    "files": "Where the paper's data and script are.",
    "plots": "Say the plots in words.",
    "help": "This list.",
}


class Stopped(Exception):
    """The learner will come back to the sitting."""


class Prompter:
    """`folder` is for a mock's files. Only a sitting that is `kept` outlasts the process."""

    def __init__(
        self, sitting: Sitting, screen: Screen, keyboard: Keyboard, folder: Path, *, kept: bool
    ) -> None:
        self.sitting, self.screen, self.keyboard, self.kept = sitting, screen, keyboard, kept
        self.heartbeat = Heartbeat(sitting)
        self.rules = sitting.view().rules
        self.paper = sitting.paper()
        self.is_lettered = not (self.paper and self.paper.form == "choices")
        self._folder = folder
        self._commands: dict[Command, str] = {}
        # The screen's line at which the problem's tables were last shown.
        self._tables_at = 0
        # The command is mentioned under the first plot only.
        self._offers_plots = self.rules.live and not screen.describes_plots

    def offer(self, commands: Mapping[Command, str]) -> None:
        """Take these commands, with what `help` says of each, and those that are served here."""
        paper = self.paper
        lacks = {
            "case": not (paper and paper.preamble),
            "tables": not (paper and paper.appendix),
            "files": not (paper and paper.files),
            "stop": not self.kept,
        }
        listed = {**commands, **_ALWAYS} if self.rules.live else commands
        self._commands = {word: said for word, said in listed.items() if not lacks.get(word)}

    def offers(self, command: Command) -> bool:
        return command in self._commands

    def work(self, step: Callable[[], bool]) -> bool:
        """Take steps until one returns False. It returns whether time ran out first."""
        with self.heartbeat:
            while self.sitting.view().stage == "working":
                try:
                    if not step():
                        break
                except (TimeUp, TimeoutError):
                    # The alarm knows nothing of a pause, as after Ctrl-Z.
                    if (self.sitting.view().seconds_left or 0) < 1:
                        self.screen.say("**Time is up.**", "yellow")
                        self.screen.say()
                        return True
                except NotAllowed as refusal:
                    self.screen.say(f"This sitting has gone on elsewhere. {refusal}", "yellow")
                    self.screen.say()
        return False

    def size(self) -> str:
        view = self.sitting.view()
        size = counted(view.posed + view.remaining, view.noun)
        if minutes := self.rules.minutes:
            size += f" in {minutes:g} minute{'s' * (minutes != 1)}"
        return f"{plain(view.title)}: {size}" if self.paper else size

    def show_front(self, *, again: bool) -> None:
        """What comes before a mock's problems. The case is not shown `again` unless asked for."""
        if not (paper := self.paper) or self.rules.by_hand:
            return
        for rule in () if again else paper.rules:
            self.screen.say(plain(rule), lead="- ")
        if self.offers("case"):
            self.screen.say("Type **case** at any time for the business problem and its data.")
        if self.offers("tables"):
            self.screen.say(
                "Type **tables** at any time for the paper's tables, or tables 1 for the first."
            )
        self._show_files()
        self.screen.say()
        if not again:
            self.screen.blocks(paper.preamble)

    def show_stem(self, problem: ProblemView, heading: str) -> None:
        self.screen.plots.clear()
        views.show_stem(self.screen, problem.title, problem.stem, heading)
        self._tables_at = self.screen.lines - _height(problem.stem)
        if self.screen.plots and self._offers_plots:
            self._offers_plots = False
            self.aside("Type plots to have a plot said in words.")
            self.screen.say()

    def keep_tables_in_sight(self, problem: ProblemView) -> None:
        """Show a problem's tables again if they have scrolled away and there is room for them."""
        tables = [block for block in problem.stem if isinstance(block, Table)]
        room = self.screen.console.height - _PROMPT_LINES
        if self.screen.lines - self._tables_at > room and 0 < _height(tables) <= room // 2:
            self._tables_at = self.screen.lines
            self.screen.blocks(tables)

    def show_prompt(self, part: PartView, *, how: bool = True) -> None:
        views.show_prompt(self.screen, part.prompt, bare=not self.is_lettered)
        if how:
            self.aside(part.prompt.how_to_type)
        if how and part.prompt.kind == "written" and self.rules.live:
            self.aside(_HOW_TO_WRITE)

    def send(self, part: PartView, typed: str) -> PartView | None:
        """The part after an answer, or None if it was not taken."""
        after, not_taken = self.sitting.answer(part.label, typed, attempt=part.next_attempt)
        if not_taken and not_taken.verdict == "blank":
            self.aside(f"{part.prompt.how_to_type} To pass, type skip.")
        elif not_taken:
            cost = " That cost nothing." * (not self.rules.exam)
            self.screen.say(not_taken.note + cost, "yellow", indent=INDENT)
        return None if not_taken else after

    def self_mark(self, part: PartView) -> PartView:
        """In an exam, the learner may leave it unmarked."""
        assert part.working
        self.screen.say()
        feedback.show_checklist(self.screen, part.working)
        while True:
            self.aside("Which points did you make? Type their numbers, all or none.")
            typed = self.keyboard.read("points> ")
            match command_in(typed):
                case "quit":
                    raise EOFError
                case "stop" if self.kept:
                    raise Stopped
                case "skip" if self.rules.exam:
                    return part
                case "skip" if self.rules.by_hand:
                    typed = "none"
                case "problem":
                    problem = self.sitting.problem(problem_number(part.label))
                    views.show_stem(self.screen, problem.title, problem.stem)
                case "case" | "tables" as command:
                    self.serve(command, typed)
            if (points := points_in(typed, len(part.working.checklist))) is not None:
                return self.sitting.self_mark(part.label, points)

    def command(self, typed: str, part: PartView | None = None) -> Command | None:
        """The command that was typed, if any. One that needs nothing further becomes "help"."""
        command = command_in(typed, partial(self.sitting.can_read, part.label) if part else None)
        if command is None or not (self.offers(command) or self.rules.live):
            return None
        if not self.offers(command):
            self.aside(self._lack(command))
            return "help"
        if command == "stop":
            raise Stopped
        if command in _ALWAYS:
            self.serve(command, typed)
            if part and command in ("case", "tables"):
                self.aside("Type problem to see what you were asked.")
            return "help"
        return command

    def read(self, label: str = "") -> str:
        self.screen.lines += 1
        return self.keyboard.read(self._prompt(label), self.sitting.view().seconds_left)

    def write(self, label: str, draft: str) -> tuple[str, str]:
        """An answer or a command, and after a command the draft to go on with."""
        keep, left = partial(self.heartbeat.keep, label), self.sitting.view().seconds_left
        try:
            text = self.keyboard.write(
                partial(self._prompt, label), draft and f"{draft}\n", keep, left
            )
            draft, typed = command_ending(text) or (text, text)
            keep(draft)
        finally:
            self.heartbeat.save()
        width = self.screen.console.width
        self.screen.lines += sum(1 + len(line) // width for line in text.split("\n"))
        # Where a word is no command, it is the answer's last line.
        is_text = not self.rules.live and command_in(typed) not in self._commands
        return text if is_text else typed, draft

    def aside(self, prose: str) -> None:
        self.screen.say(prose, "dim", indent=INDENT)

    def _lack(self, command: Command) -> str:
        if command == "stop":
            return "With --no-save, a sitting cannot be kept for later."
        if command in _ALWAYS:
            return f"There is no '{command}' in this sitting."
        if self.rules.exam:
            return f"There is no '{command}' in an exam."
        return f"There is no '{command}' {'for a set' if command == 'another' else 'in practice'}."

    def serve(self, command: Command, typed: str) -> None:
        """A command that only shows something."""
        if command == "help":
            for word, meaning in self._commands.items():
                self.screen.say(meaning, indent=INDENT, lead=f"{word:10}")
        elif command == "plots":
            for plot in self.screen.plots:
                self.screen.describe(plot, INDENT)
            if not self.screen.plots:
                self.aside("This problem has shown no plot.")
        elif command == "files":
            self._show_files()
        elif self.paper and command == "case":
            self.screen.say()
            self.screen.blocks(self.paper.preamble)
        elif self.paper:
            enclosures.show_tables(self.screen, self.paper.appendix, target_in(typed))

    def _show_files(self) -> None:
        if self.paper and self.paper.files:
            enclosures.show_files(self.screen, self.paper, self._folder, kept=self.kept)

    def _prompt(self, label: str) -> str:
        label = label if self.is_lettered else label[:-1]
        left = self.sitting.view().seconds_left
        if left is not None and self.rules.live:
            label = f"[{duration(left)} left] {label}"
        return f"{label}> "


def _height(blocks: Iterable[Block]) -> int:
    """The lines that the tables among these blocks take."""
    return sum(len(b.rows) + 3 + bool(b.caption) for b in blocks if isinstance(b, Table))
