"""A problem, its solution and an article, as a terminal shows them."""

from collections.abc import Iterable

from examdrill.markup.prose import plain
from examdrill.model.blocks import Block
from examdrill.model.problem import Article, Problem
from examdrill.numbers.notation import counted
from examdrill.study.quiz.views import Prompt, Solution, Working
from examdrill.terminal.screen import Screen

INDENT = 4


def show_stem(screen: Screen, title: str, stem: Iterable[Block], place: str = "") -> None:
    screen.rule(f"{place}{plain(title)}")
    screen.say()
    screen.blocks(stem)


def show_prompt(screen: Screen, prompt: Prompt) -> None:
    marks = f"[{counted(prompt.marks, 'mark')}]".replace(" ", "\xa0")
    words = filter(None, [prompt.text, prompt.instruction, marks])
    screen.say(" ".join(words), lead=f"({prompt.letter}) ")
    for option, text in prompt.options:
        screen.say(text, indent=INDENT, lead=f"({option}) ")


def show_prompts(screen: Screen, prompts: Iterable[Prompt]) -> None:
    for prompt in prompts:
        show_prompt(screen, prompt)
        screen.say()


def show_problem(screen: Screen, problem: Problem) -> None:
    show_stem(screen, problem.title, problem.stem)
    show_prompts(screen, [Prompt.of(letter, part) for letter, part in problem.lettered])


def show_working(screen: Screen, working: Working) -> None:
    """A part's numbered steps and its answer."""
    for number, blocks in enumerate(working.steps, 1):
        for block in blocks:
            if isinstance(block, str):
                screen.say(block, indent=INDENT, lead=f"{number}. ")
            else:
                screen.block(block, INDENT)
    lead = "**Model answer.**" if working.checklist else "**Answer:**"
    screen.say(f"{lead} {working.answer}", indent=INDENT)


def show_solution(screen: Screen, solved: Problem | Solution) -> None:
    solution = solved if isinstance(solved, Solution) else Solution.of(solved)
    screen.rule("Solution")
    screen.say()
    for part in solution.parts:
        screen.say(part.prompt.text, "italic", lead=f"({part.prompt.letter}) ")
        show_working(screen, part.working)
        if part.working.checklist:
            screen.say("A full answer:", indent=INDENT)
        for point in part.working.checklist:
            screen.say(point, indent=INDENT, lead="- ")
        if part.mistakes:
            screen.say("Common mistakes:", indent=INDENT)
        for answer, title, why in part.mistakes:
            screen.say(f"**{answer}** – {title}. {why}", indent=INDENT, lead="- ")
        screen.say()
    screen.blocks(solution.review)
    if solution.check:
        screen.blocks([f"**Check.** {solution.check}"])


def show_article(screen: Screen, article: Article) -> None:
    screen.rule(plain(article.title))
    screen.blocks(article.blocks)
