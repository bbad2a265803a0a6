"""An exam at a terminal: the learner goes to and fro, and hands in when they choose."""

from examdrill.markup.prose import plain
from examdrill.model.sheets import problem_number
from examdrill.study.quiz.views import PartView, ProblemView
from examdrill.terminal import exam_map, feedback
from examdrill.terminal.commands import Command, target_in
from examdrill.terminal.prompter import Prompter

_HELP: dict[Command, str] = {
    "skip": "Go on to the next part. You can come back.",
    "next": "Go on to the next problem.",
    "back": "Go back one part.",
    "go": "Go to any problem or part: go 12, or go 3b.",
    "flag": "Flag this problem, or take its flag off. For another: flag 12.",
    "clear": "Take back this part's answer.",
    "edit": "Change this part's written answer.",
    "map": "See what is answered, unanswered and flagged.",
    "problem": "Show the whole problem, with all its parts.",
    "submit": "Hand in, after a look at what is unanswered.",
    "stop": "Keep the exam for later, with the clock paused.",
    "discard": "Throw the exam away, unmarked.",
    "quit": "Leave, by any of those ways.",
}


class Discarded(Exception):
    pass


class Exam:
    """The learner is at one of the paper's parts, or past the last, where the map is."""

    def __init__(self, prompter: Prompter) -> None:
        self._prompter, self._sitting, self._screen = prompter, prompter.sitting, prompter.screen
        view = self._sitting.view()
        self._noun = view.noun
        self._unit = "part" if prompter.is_lettered else view.noun
        prompter.offer({word: said.replace("problem", self._noun) for word, said in _HELP.items()})
        self._labels = [label for place in self._sitting.map() for label in place.labels]
        self._end = len(self._labels)
        self._at = self._place_to_resume(view.position)
        self._on_screen: int | None = None
        # Someone who left the map to mend one problem wants the map again after it.
        self._from_map = False
        self._waits = self._is_handing_in = False

    def hold(self, *, again: bool) -> None:
        """Ask until the learner hands in, or time is up. Raises Stopped, Discarded or EOFError."""
        for reason in self._sitting.view().left_out:
            self._screen.say(f"{plain(reason)} It is left out.", "yellow")
        keeps = ", stop to keep it for later" * self._prompter.kept
        self._screen.say(
            f"**{self._prompter.size()}.** You can change any answer, and will see your marks at "
            f"the end. Type skip, back, go N, flag or map to move about{keeps}, submit to hand in, "
            "or help."
        )
        self._screen.say()
        self._prompter.show_front(again=again)
        if again:
            self._show_map()
        self._waits = not again and bool(self._prompter.paper and self._prompter.paper.preamble)
        self._prompter.work(self._step)

    def _place_to_resume(self, number: int) -> int:
        """The problem's part that was being written, or else its first without an answer."""
        parts = [part for part in self._sitting.problem(number).parts if part.status == "open"]
        part = min(parts, key=lambda part: (not part.draft, bool(part.typed)), default=None)
        return self._labels.index(part.label) if part else 0

    def _step(self) -> bool:
        if self._waits:
            # The first task would push the case off the screen.
            self._screen.say(f"Press Enter for the first {self._noun}.", "dim")
            typed = self._prompter.read()
            self._waits = bool(typed.strip()) and not self._obey(
                self._prompter.command(typed), typed
            )
        elif self._at == self._end:
            self._at_the_end()
        else:
            self._at_a_part()
        self._screen.say()
        return not self._is_handing_in

    def _at_a_part(self) -> None:
        prompter, label = self._prompter, self._labels[self._at]
        problem = self._sitting.go_to(problem_number(label))
        part = self._part(label)
        if self._on_screen == problem.number:
            prompter.keep_tables_in_sight(problem)
        else:
            self._show_stem(problem, part)
        is_written = part.prompt.kind == "written"
        text = feedback.answer_in(part)
        is_writing = is_written and not text
        prompter.show_prompt(part, how=not text)
        self._show_answer(part, text)
        while True:
            if is_writing:
                typed, text = prompter.write(label, text)
            else:
                typed = prompter.read(label)
            command = prompter.command(typed, part)
            if command == "edit" and is_written:
                is_writing = True
            elif command == "clear":
                self._clear(label)
                return
            elif command == "problem":
                self._show_whole(self._sitting.problem(problem.number))
                prompter.show_prompt(part, how=False)
            elif command:
                if self._obey(command, typed):
                    return
            elif text and not typed.strip():
                break
            elif is_written and not is_writing:
                text, is_writing = f"{text}\n{typed}", True
                prompter.heartbeat.keep(label, text)
            # What was just typed is the latest word, whatever another window has sent meanwhile.
            elif prompter.send(self._part(label), typed):
                break
        self._move_on(self._at + 1)

    def _at_the_end(self) -> None:
        self._on_screen = None
        self._screen.rule("End of the paper")
        self._show_map()
        while True:
            self._screen.say(f"Type a {self._noun}'s number to go back to it, or submit.", "dim")
            typed = self._prompter.read()
            if target_in(f"go {typed}"):
                typed = f"go {typed}"
            command = self._prompter.command(typed)
            if self._obey(command, typed):
                self._from_map = command == "go"
                return

    def _obey(self, command: Command | None, typed: str) -> bool:
        """Whether it takes the learner away from the prompt."""
        number = problem_number(self._labels[self._at]) if self._at < self._end else None
        match command:
            case "skip" if number:
                self._sitting.skip(self._labels[self._at])
                self._move_on(self._at + 1)
            case "next" if number:
                self._from_map = False
                self._at = sum(problem_number(label) <= number for label in self._labels)
            case "back" if self._at:
                self._at -= 1
            case "go" | "flag" if (found := self._find(typed, command)) is not None:
                if command == "flag":
                    self._flag(problem_number(self._labels[found]))
                    return False
                self._at, self._on_screen = found, None
            case "submit" | "quit" | "discard":
                return self._leave(command)
            case _:
                if command == "map":
                    self._show_map()
                elif command in ("back", "edit", "clear", "skip", "next", "problem"):
                    self._prompter.aside(f"There is nothing here for '{command}' to do.")
                return False
        return True

    def _move_on(self, to: int) -> None:
        leaves = to == self._end or problem_number(self._labels[to]) != problem_number(
            self._labels[self._at]
        )
        self._at = self._end if leaves and self._from_map else to

    def _find(self, typed: str, command: Command) -> int | None:
        target = target_in(typed)
        if not target and command == "flag" and self._at < self._end:
            return self._at
        for index, label in enumerate(self._labels):
            if target in (label, label[:-1]):
                return index
        last = problem_number(self._labels[-1])
        self._prompter.aside(
            f"Name a {self._noun} from 1 to {last}, or one of its parts: {command} 1."
        )
        return None

    def _flag(self, number: int) -> None:
        problem = self._sitting.problem(number)
        self._sitting.flag(number, flagged=not problem.flagged)
        self._prompter.aside(f"{problem.heading} is {'no longer ' * problem.flagged}flagged.")

    def _clear(self, label: str) -> None:
        part = self._part(label)
        if part.prompt.kind != "written" or self._confirms("Delete what you have written?"):
            self._sitting.clear(label, attempt=part.next_attempt)

    def _leave(self, command: Command) -> bool:
        if command == "quit":
            keep = "stop to keep the exam for later, " * self._prompter.kept
            self._screen.say(
                f"Type submit to hand in and see your score, {keep}or discard to throw it away. "
                "Enter goes back."
            )
            command = self._prompter.command(self._prompter.read()) or "help"
        if command == "discard" and self._confirms("Throw away this exam and all its answers?"):
            self._sitting.discard()
            raise Discarded
        if command == "submit":
            places = self._sitting.map()
            is_whole = not any(place.unanswered or place.flagged for place in places)
            if not is_whole:
                exam_map.show_outstanding(self._screen, places, self._unit)
            self._is_handing_in = (is_whole and self._at == self._end) or self._confirms(
                "Hand in? No answer can be changed afterwards."
            )
        return self._is_handing_in

    def _confirms(self, question: str) -> bool:
        self._screen.say(f"{question} Type yes or no.")
        return self._prompter.read().strip().lower() in ("y", "yes")

    def _part(self, label: str) -> PartView:
        return next(
            p for p in self._sitting.problem(problem_number(label)).parts if p.label == label
        )

    def _show_stem(self, problem: ProblemView, part: PartView | None = None) -> None:
        place = f"{problem.heading} of {self._sitting.view().posed}{' (flagged)' * problem.flagged}"
        self._prompter.show_stem(problem, place)
        self._on_screen = problem.number
        for given in problem.parts:
            if given.status == "given" and part and given.label < part.label:
                feedback.show_given(self._screen, given)
                self._screen.say()

    def _show_whole(self, problem: ProblemView) -> None:
        """The part in hand comes last, when it is asked again."""
        self._show_stem(problem)
        for part in problem.parts:
            if part.status == "given":
                feedback.show_given(self._screen, part)
            elif part.label != self._labels[self._at]:
                self._prompter.show_prompt(part, how=False)
                feedback.show_answer(self._screen, part, "Your answer: ")
            else:
                continue
            self._screen.say()

    def _show_answer(self, part: PartView, text: str) -> None:
        if text:
            feedback.show_answer(self._screen, part, "Your answer: ")
            change = "edit to change it" if part.prompt.kind == "written" else "a new one"
            self._prompter.aside(f"Press Enter to keep it, or type {change}.")

    def _show_map(self) -> None:
        exam_map.show_map(self._screen, self._sitting.map(), self._unit)
