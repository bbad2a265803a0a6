"""Results go to standard output; messages and progress go to standard error.

These use print because click.echo would send UTF-8 to a stream that says it is ASCII.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from time import monotonic
from typing import TypeVar

from examdrill.markup.prose import printable

T = TypeVar("T")

# Shorter work shows no bar, and does not pay to import one.
_PATIENCE_SECONDS = 0.4


def say(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n")


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def say_written(folder: Path, paths: Iterable[Path]) -> None:
    """List files under a folder, with a count in place of a subfolder's many."""
    for name, files in Counter(path.parts[0] for path in paths).items():
        say(f"  {folder / name}" + (f"/ ({files:,} files)" if files > 1 else ""))


def shell_word(path: PurePath) -> str:
    """A path as it is typed in a command."""
    import shlex

    if sys.platform != "win32":
        return shlex.quote(str(path))
    # cmd keeps single quotes, and Git's bash drops bare backslashes.
    text = path.as_posix()
    return text if re.fullmatch(r"[\w./:-]+", text) else f'"{text}"'


def tell(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


def warn(message: str) -> None:
    tell(f"Note: {message}")


def with_progress(items: Iterable[T], total: int, doing: str) -> Iterator[T]:
    """The items, with a progress bar on a terminal once the work has proved to be long."""
    remaining = iter(items)
    started = monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if done < total and monotonic() - started > _PATIENCE_SECONDS and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True) as bar:
                yield from bar.track(remaining, total, completed=done, description=doing)
