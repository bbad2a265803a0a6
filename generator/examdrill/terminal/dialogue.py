"""A sitting that only goes forward: turns typed lines into its actions, and draws what follows."""

from examdrill.errors import QuestionError
from examdrill.markup.prose import plain
from examdrill.numbers.notation import listing
from examdrill.study.quiz.views import Feedback, PartView, ProblemView
from examdrill.terminal import feedback, views
from examdrill.terminal.commands import Command
from examdrill.terminal.prompter import Prompter
from examdrill.terminal.views import INDENT

_HELP: dict[Command, str] = {
    "hint": "The next hint (or type ?); after the last, the working.",
    "skip": "Give up on this part.",
    "next": "Leave the rest of this problem.",
    "another": "The same question with new numbers.",
    "problem": "Show the problem again.",
    "solution": "Give up on this part; after a problem, its whole solution.",
    "stop": "Keep the sitting for later.",
    "quit": "End it, and see your score.",
}


class Dialogue:
    def __init__(self, prompter: Prompter) -> None:
        self._prompter, self._sitting, self._screen = prompter, prompter.sitting, prompter.screen
        self._rules = rules = prompter.rules
        words = {*self._sitting.view().offers, "quit"}
        words |= {"problem", "stop"} if rules.live else {"stop"} if rules.exam else set()
        prompter.offer({word: meaning for word, meaning in _HELP.items() if word in words})

    def hold(self, *, again: bool) -> bool:
        """Ask until the problems, the input or the time run out. It returns whether time did."""
        self._greet()
        self._prompter.show_front(again=again)
        try:
            return self._prompter.work(self._step)
        except EOFError:
            self._screen.say()
            return False

    def _greet(self) -> None:
        words = [f"**{self._prompter.size()}.**"]
        if self._rules.written:
            words.append("Only written parts are asked, and the answers before them are given.")
        if self._rules.exam:
            words.append("You will see your marks at the end.")
        if self._rules.live and self._rules.by_hand:
            words.append(
                "Type each answer from your paper, skip for one that you left blank, or problem "
                "to see it. For second tries, run again with --coach."
            )
        elif self._rules.live:
            words.append("Type ? for a hint, help for the other commands, or quit.")
        self._screen.say(" ".join(words))
        self._screen.say()

    def _step(self) -> bool:
        """Finish the problem in hand, or else the next."""
        before = self._sitting.view()
        problem = self._sitting.problem(before.posed) if before.posed else None
        if not (problem and any(part.status in ("open", "to mark") for part in problem.parts)):
            if not before.remaining:
                return False
            try:
                problem = self._sitting.next_problem(before.posed + 1)
            except QuestionError as error:
                if not (before.posed or self._sitting.view().remaining):
                    raise
                self._screen.say(f"{plain(str(error))} It is left out.", "yellow")
                self._screen.say()
                return True
        self._work_through(problem)
        return True

    def _work_through(self, problem: ProblemView) -> None:
        by_hand = self._rules.by_hand
        if not by_hand:
            self._show_stem(problem)
        shown = 0
        while shown < len(problem.parts):
            part = problem.parts[shown]
            if part.status == "passed over":
                if not by_hand:
                    self._screen.say(part.prompt.text, lead=f"({part.prompt.letter}) ")
                self._prompter.aside(
                    "A written part is passed over, as the input is not a terminal."
                )
            elif part.status == "given":
                feedback.show_given(self._screen, part)
            elif part.status == "closed":
                feedback.show_typed(self._screen, part)
                if part.feedback:
                    feedback.show_result(self._screen, part)
            elif part.status != "left":
                self._ask(problem, part)
            if not by_hand:
                self._screen.say()
            problem, shown = self._sitting.problem(problem.number), shown + 1
        if not by_hand or any(part.earned != part.prompt.marks for part in problem.parts):
            feedback.show_code(self._screen, problem)
        if problem.solution and self._sitting.view().remaining and not by_hand:
            self._pause(problem)

    def _show_stem(self, problem: ProblemView) -> None:
        sitting = self._sitting.view()
        again = ", with new numbers" * problem.extra
        place = f"{problem.number} of {sitting.posed + sitting.remaining}{again}"
        self._prompter.show_stem(problem, place)

    def _introduce(self, problem: ProblemView, part: PartView) -> PartView:
        prompter, is_written = self._prompter, part.prompt.kind == "written"
        if part.status == "to mark":
            feedback.show_typed(self._screen, part)
        elif not self._rules.by_hand:
            if self._rules.live and part is not problem.parts[0]:
                prompter.keep_tables_in_sight(problem)
            prompter.show_prompt(part)
        elif is_written:
            self._screen.say(part.prompt.text, lead=f"{part.label}  ")
            return prompter.send(part, "") or part
        elif self._rules.live and part.prompt.kind not in ("choice", "number", "count"):
            prompter.aside(part.prompt.how_to_type)
        if part.status == "open" and part.feedback:
            self._screen.typed(part.typed[0], indent=INDENT, lead="You typed: ")
            feedback.show_first_miss(self._screen, part.feedback[0])
        return part

    def _ask(self, problem: ProblemView, part: PartView) -> None:
        """Take one part to its end, unless the learner leaves the problem."""
        part = self._introduce(problem, part)
        told: Feedback | None = None
        draft = part.draft
        while part.status == "open":
            told = part.feedback[0] if part.feedback else None
            if part.prompt.kind == "written":
                typed, draft = self._prompter.write(part.label, draft)
            else:
                typed = self._prompter.read(part.label)
            match self._prompter.command(typed, part):
                case None:
                    part = self._answer(part, typed)
                case "quit":
                    raise EOFError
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
                    self._prompter.show_prompt(part)
        if part.status == "to mark":
            part = self._prompter.self_mark(part)
        if part.feedback:
            feedback.show_result(self._screen, part, told)

    def _answer(self, before: PartView, typed: str) -> PartView:
        part = self._prompter.send(before, typed)
        if part and part.status == "open":
            feedback.show_first_miss(self._screen, part.feedback[0])
        return part or before

    def _hint(self, before: PartView) -> PartView:
        part = self._sitting.hint(before.label, before.next_hint)
        if part.hints != before.hints:
            place = f"**Hint {len(part.hints)} of {part.hint_count}.**"
            self._screen.say(f"{place} {part.hints[-1]}", "cyan", indent=INDENT)
        elif part.status == "open":
            self._prompter.aside(
                "No hints are left. Type ? again to give up and see the worked solution."
            )
        return part

    def _pause(self, problem: ProblemView) -> None:
        """Wait, so that the next problem does not push this one's working off the screen."""
        if problem.comes_back:
            self._screen.say("This question will come back with new numbers.")
        words: tuple[Command, ...] = "solution", "another", "quit"
        offers = listing([word for word in words if self._prompter.offers(word)], last="or")
        while True:
            self._screen.say(f"Press Enter to go on, or type {offers}.", "dim")
            typed = self._prompter.read()
            command = self._prompter.command(typed)
            if command == "quit":
                raise EOFError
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
