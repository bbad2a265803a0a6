"""Edits an answer of many lines. It is slow to import, so nothing does until one is asked for."""

import asyncio
import os
from collections.abc import Callable

from prompt_toolkit import PromptSession
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, is_done
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import AfterInput, ConditionalProcessor
from prompt_toolkit.output import create_output

from examdrill.terminal.commands import command_ending

# Not every terminal marks a paste, but one goes on after a line break sooner than anybody types.
_PASTE_SECONDS = 0.04


def edit(
    prompt: Callable[[], str], draft: str, keep: Callable[[str], None], seconds: float | None
) -> str:
    """The text, once it ends in an empty line or a command. `keep` is given it at each change.

    Raises EOFError, KeyboardInterrupt, or TimeoutError if `seconds` pass first.
    """
    # Asking where the cursor is costs a wait and a warning on a terminal that does not answer.
    os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"
    keys = KeyBindings()
    is_on_empty_line = Condition(lambda: _is_on_empty_last_line(buffer.document))
    has_text = Condition(lambda: bool(buffer.text.strip()))
    reminder = AfterInput("(Enter again to finish, or write on)", style="italic fg:ansibrightblack")
    session: PromptSession[str] = PromptSession(
        prompt,
        multiline=True,
        prompt_continuation=lambda width, _, wrapped: ("" if wrapped else "| ").rjust(width),
        key_bindings=keys,
        input_processors=[ConditionalProcessor(reminder, is_on_empty_line & has_text & ~is_done)],
        output=create_output(always_prefer_tty=True),
        refresh_interval=0 if seconds is None else 1,
        enable_suspend=True,
    )
    app, buffer = session.app, session.default_buffer
    buffer.on_text_changed += lambda _: keep(buffer.text)

    def finish(document: Document) -> None:
        if not app.is_done:
            buffer.document = document
            app.exit(result=document.text)

    @keys.add("enter")
    def break_line(event: KeyPressEvent) -> None:
        before = buffer.document
        buffer.newline(copy_margin=False)
        after = buffer.text
        if _is_on_empty_last_line(before) or (before.on_last_line and command_ending(before.text)):
            ended = Document(before.text.rstrip())
            asyncio.get_running_loop().call_later(
                _PASTE_SECONDS, lambda: finish(ended) if buffer.text == after else None
            )

    @keys.add("c-d", filter=has_text)
    def end_of_text(event: KeyPressEvent) -> None:
        finish(Document(buffer.text.rstrip()))

    def time_up() -> None:
        if not app.is_done:
            app.exit(exception=TimeoutError)

    def start_clock() -> None:
        if seconds is not None:
            asyncio.get_running_loop().call_later(seconds, time_up)

    return session.prompt(default=draft, pre_run=start_clock)


def _is_on_empty_last_line(document: Document) -> bool:
    return document.on_last_line and not document.current_line.strip()
