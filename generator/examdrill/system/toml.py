"""Reads a TOML file as people save it, or says what is wrong with it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from examdrill.errors import UserError

MAX_BYTES = 1_000_000


def read_table(path: Path, called: str) -> dict[str, Any]:
    """`called` starts a sentence about the file, as "A recipe" does."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UserError(f"{called} holds at most {MAX_BYTES:,} bytes.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("It is not UTF-8 text. Save it as plain text, in UTF-8.") from None
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"It is not valid TOML. {error}.{_advice(text, str(error))}") from None


def _advice(text: str, error: str) -> str:
    """What a word processor or a Windows path does to the line that the error names."""
    named = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(named[1]) - 1] if named else ""
    if re.search("=\\s*[“”‘’„]", line):
        return ' Use straight quotes (") round text, not curly ones.'
    if "\\" in line:
        return " Put text that has a backslash in single quotes."
    if "\xa0" in line:
        return " The line has a no-break space: type its spaces again."
    if "\r" in line.rstrip("\r"):
        return " Save it with Windows or Unix line endings."
    return ""
