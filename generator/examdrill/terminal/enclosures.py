"""The tables and the files that come with a mock's paper."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from examdrill.errors import UserError
from examdrill.markup.prose import plain
from examdrill.model.blocks import Block, Code, Heading
from examdrill.numbers.notation import listing
from examdrill.study.quiz.views import PaperView
from examdrill.terminal.screen import Screen
from examdrill.terminal.views import INDENT


def show_tables(screen: Screen, appendix: Sequence[Block], wanted: str | None) -> None:
    """Each heading starts a table, and they are numbered from 1."""
    starts = [at for at, block in enumerate(appendix) if isinstance(block, Heading)]
    spans = {str(n): span for n, span in enumerate(pairwise([*starts, len(appendix)]), 1)}
    screen.say()
    if wanted in spans:
        screen.blocks(appendix[slice(*spans[wanted])])
        return
    screen.blocks(() if wanted else appendix)
    for number, heading in enumerate((b for b in appendix if isinstance(b, Heading)), 1):
        screen.say(heading.text, "dim", indent=INDENT, lead=f"tables {number}  ")


def show_files(screen: Screen, paper: PaperView, folder: Path, *, kept: bool) -> None:
    """One that is there is left alone, since the learner may have worked in it."""
    from examdrill.system.files import write_file

    try:
        for name, text in paper.files:
            if not (folder / name).exists():
                write_file(folder / name, text.encode(), force=False)
    except (UserError, OSError) as error:
        screen.say(f"The paper's files are not written. {plain(str(error))}", "yellow")
        return
    names = listing(plain(name) for name, _ in paper.files)
    until = "" if kept else " until the quiz ends"
    screen.say(f"If you want {names}, look in this folder{until}:")
    screen.block(Code(str(folder.absolute())))
