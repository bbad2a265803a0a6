"""A problem, its solution and an article, as a terminal shows them."""

from examdrill.markup.prose import plain
from examdrill.notation import counted
from examdrill.parts import AnyPart, Choice, Written
from examdrill.problem import Article, Exercise, Problem
from examdrill.terminal.screen import Screen

INDENT = 4


def show_stem(screen: Screen, exercise: Exercise, place: str = "") -> None:
    screen.rule(f"{place}{plain(exercise.title)}")
    screen.say()
    screen.blocks(exercise.stem)


def show_prompt(screen: Screen, letter: str, part: AnyPart) -> None:
    marks = f"[{counted(part.marks, 'mark')}]".replace(" ", "\xa0")
    screen.say(" ".join(filter(None, [part.prompt, part.instruction, marks])), lead=f"({letter}) ")
    if isinstance(part, Choice):
        for option, text in part.lettered.items():
            screen.say(text, indent=INDENT, lead=f"({option}) ")


def show_problem(screen: Screen, exercise: Exercise) -> None:
    show_stem(screen, exercise)
    for letter, part in exercise.lettered:
        show_prompt(screen, letter, part)
        screen.say()


def show_working(screen: Screen, part: AnyPart) -> None:
    """A part's numbered steps and its answer."""
    for number, blocks in enumerate(part.numbered_steps, 1):
        for block in blocks:
            if isinstance(block, str):
                screen.say(block, indent=INDENT, lead=f"{number}. ")
            else:
                screen.block(block, INDENT)
    if isinstance(part, Written):
        screen.say(f"**Model answer.** {part.answer}", indent=INDENT)
    else:
        screen.say(f"**Answer:** {part.show(part.key)}", indent=INDENT)


def show_review(screen: Screen, problem: Problem) -> None:
    screen.blocks(problem.review)
    if problem.check:
        screen.blocks([f"**Check.** {problem.check}"])


def show_solution(screen: Screen, problem: Problem) -> None:
    screen.rule("Solution")
    screen.say()
    for letter, part in problem.lettered:
        screen.say(part.prompt, "italic", lead=f"({letter}) ")
        show_working(screen, part)
        if isinstance(part, Written):
            screen.say("A full answer:", indent=INDENT)
            for point in part.checklist:
                screen.say(point, indent=INDENT, lead="- ")
        if part.traps:
            screen.say("Common mistakes:", indent=INDENT)
        for answer, title, why in part.mistakes:
            screen.say(f"**{answer}** – {title}. {why}", indent=INDENT, lead="- ")
        screen.say()
    show_review(screen, problem)


def show_article(screen: Screen, article: Article) -> None:
    screen.rule(plain(article.title))
    screen.blocks(article.blocks)
