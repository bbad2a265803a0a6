"""The command line. Each command is the `command` of the module that has its name."""

import atexit
import gc
import importlib
import os
import sys
from typing import Any

import click

from examdrill.cli.options import bank_option, templates_option
from examdrill.cli.output import tell
from examdrill.errors import UserError, suggestion
from examdrill.terminal.encoding import use_stand_ins

COMMANDS = (
    "list", "make", "render", "show", "quiz", "web", "plan", "progress", "scan", "mark", "solve",
    "check", "new", "export",
)  # fmt: skip

_INTERRUPTED = 130


class Commands(click.Group):
    """Imports a command only when it is run, and turns a user's mistake into one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"There is no command {cmd_name!r}.{suggestion(cmd_name, COMMANDS)}")
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        use_stand_ins()
        # A set is many small objects and no cycles: the default threshold scans it again and again,
        # and a last scan at exit frees nothing that matters.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except UserError as error:
            tell(f"Error: {error}")
        except BrokenPipeError:
            # The reader has gone, as `head` does. Python would complain again when it flushes.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            tell(f"Error: {place}{error.strerror or error}.")
        except KeyboardInterrupt:
            tell("\nStopped.")
            ctx.exit(_INTERRUPTED)
        raise click.exceptions.Exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="examdrill")
@bank_option
@templates_option
def main() -> None:
    """Exam practice for predictive analytics: fresh numbers, exact keys, explained mistakes.

    \b
    Examples:
      examdrill make                   ten problems and their solutions
      examdrill quiz                   test yourself here
      examdrill web                    study in a browser
      examdrill plan pa                follow an exam's syllabus
      examdrill show cutoffs           a one-screen refresher
      examdrill make --help            more about one command
    """
