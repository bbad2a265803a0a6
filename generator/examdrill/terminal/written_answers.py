"""Past written answers, as a terminal shows them."""

from collections.abc import Sequence

from examdrill.markup.prose import plain
from examdrill.model.blocks import Code
from examdrill.study.progress.words import self_marking
from examdrill.study.progress.written_answers import PastAnswer
from examdrill.terminal.screen import Screen
from examdrill.terminal.views import INDENT


def show_past_answers(screen: Screen, answers: Sequence[PastAnswer]) -> None:
    for answer in answers:
        screen.rule(f"{answer.date}  {plain(answer.title)}")
        lost = f"The part '{answer.part}'. Its problem can no longer be drawn from the bank."
        screen.say(plain(answer.prompt or lost), "italic")
        screen.say()
        screen.typed(answer.text, indent=INDENT)
        screen.say()
        screen.say(self_marking(answer))
        if answer.prompt:
            screen.say("For the model answer:", "dim")
            screen.block(Code(f"examdrill show {answer.code} --solution"))
        screen.say()
    if not answers:
        screen.say("There is no written answer to show. To write some, run:")
        screen.block(Code("examdrill quiz --written"))
