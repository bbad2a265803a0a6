"""A problem, its solution and an article, as a terminal shows them."""

from collections.abc import Iterable

from examdrill.markup.prose import plain
from examdrill.model.blocks import Block
from examdrill.model.problem import Article, Problem
from examdrill.model.view import Note, Notes, Prompt, Solution, Working, prompts
from examdrill.numbers.notation import counted
from examdrill.terminal.screen import Screen

INDENT = 4


def show_stem(screen: Screen, title: str, stem: Iterable[Block], place: str = "") -> None:
    screen.rule(": ".join(filter(None, (place, plain(title)))))
    screen.say()
    screen.blocks(stem)


def show_prompt(screen: Screen, prompt: Prompt, *, bare: bool = False) -> None:
    """A `bare` one is a problem's only part, and is worth what every other is."""
    marks = f"[{counted(prompt.marks, 'mark')}]".replace(" ", "\xa0")
    if bare:
        screen.say(prompt.in_full)
    else:
        screen.say(f"{prompt.in_full} {marks}", lead=f"({prompt.letter}) ")
    for option, text in prompt.options:
        screen.say(text, indent=INDENT, lead=f"({option}) ")


def show_prompts(screen: Screen, asked: Iterable[Prompt]) -> None:
    for prompt in asked:
        show_prompt(screen, prompt)
        screen.say()


def show_problem(screen: Screen, problem: Problem) -> None:
    show_stem(screen, problem.title, problem.stem)
    show_prompts(screen, prompts(problem))


def show_working(screen: Screen, working: Working) -> None:
    """A part's numbered steps and its answer."""
    for number, blocks in enumerate(working.steps, 1):
        for block in blocks:
            if isinstance(block, str):
                screen.say(block, indent=INDENT, lead=f"{number}. ")
            else:
                screen.block(block, INDENT)
    screen.say(_led(working.result), indent=INDENT)


def show_notes(screen: Screen, notes: Notes) -> None:
    screen.say(notes.heading, indent=INDENT)
    for note in notes.items:
        screen.say(_led(note), indent=INDENT, lead="- ")


def show_solution(screen: Screen, solved: Problem | Solution) -> None:
    solution = solved if isinstance(solved, Solution) else Solution.of(solved)
    screen.rule("Solution")
    screen.say()
    for part in solution.parts:
        screen.say(part.prompt, "italic", lead=f"({part.letter}) ")
        show_working(screen, part.working)
        for notes in part.notes:
            show_notes(screen, notes)
        screen.say()
    screen.blocks(solution.review)
    if solution.check:
        screen.blocks([_led(solution.check)])


def show_article(screen: Screen, article: Article) -> None:
    screen.rule(plain(article.title))
    screen.blocks(article.blocks)


def _led(note: Note) -> str:
    return f"**{note.lead}** {note.text}" if note.lead else note.text
