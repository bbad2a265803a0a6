"""Goes through an exam after it has been marked."""

from contextlib import suppress

from examdrill.markup.prose import plain
from examdrill.study.quiz.views import ProblemScore, ProblemView, Results
from examdrill.study.quiz.words import duration, marks_out_of
from examdrill.terminal import feedback, views
from examdrill.terminal.commands import command_in
from examdrill.terminal.prompter import Prompter


def show_script(prompter: Prompter, result: Results) -> None:
    """All of it at once, where nobody is there to ask for the next."""
    for problem, score in zip(result.script, result.scores, strict=True):
        _show_marked(prompter, problem, score, with_stem=score.earned < score.marks)


def go_through_misses(prompter: Prompter, result: Results) -> None:
    screen = prompter.screen
    problems = {p.number: (p, score) for p, score in zip(result.script, result.scores, strict=True)}
    misses = [score.number for score in result.scores if score.earned < score.marks]
    shown: ProblemView | None = None
    screen.say()
    with suppress(EOFError):
        while True:
            then = f"for the next miss ({len(misses)} left)" if misses else "to finish"
            also = "solution, " * bool(shown)
            screen.say(f"Press Enter {then}, or type {also}any number or quit.", "dim")
            typed = prompter.keyboard.read("review> ").strip()
            command = command_in(typed)
            is_next = not typed or command == "next"
            if command in ("quit", "stop") or (is_next and not misses):
                return
            number = misses[0] if is_next else next((n for n in problems if str(n) == typed), None)
            if command == "solution" and shown and shown.solution:
                views.show_solution(screen, shown.solution)
            elif command in ("case", "tables", "plots"):
                prompter.serve(command, typed)
            elif number:
                misses = [other for other in misses if other != number]
                shown, score = problems[number]
                screen.say()
                screen.plots.clear()
                _show_marked(prompter, shown, score, with_stem=True)


def _show_marked(
    prompter: Prompter, problem: ProblemView, score: ProblemScore, *, with_stem: bool
) -> None:
    screen = prompter.screen
    screen.rule(f"{problem.heading}: {plain(problem.title)}")
    facts = [marks_out_of(score.earned, score.marks), duration(score.seconds)]
    facts += ["flagged"] * problem.flagged
    facts += [plain(" ".join(problem.area))] if problem.area else []
    screen.say(", ".join(facts), "dim")
    screen.say()
    screen.blocks(problem.stem if with_stem else ())
    for part in problem.parts:
        if part.status not in ("passed over", "given"):
            prompter.show_prompt(part, how=False)
            feedback.show_marked(screen, part)
            screen.say()
    feedback.show_code(screen, problem)
