"""Listings with their commands, and `exhibits.R`, which is those commands in order."""

from collections.abc import Iterable
from textwrap import wrap

from examdrill.author import Code
from examdrill_bank.common.printouts.tables import WIDTH

_OPENING = f"""\
# Prints the R listings of this paper. In this folder, run: Rscript exhibits.R
library(rpart)

# summary() from the coefficients on. What comes before differs between versions of R.
report <- function(model) {{
  lines <- capture.output(summary(model))
  writeLines(lines[match("Coefficients:", lines):length(lines)])
}}

options(width = {WIDTH}, useFancyQuotes = FALSE, echo = TRUE)
data <- read.csv("data.csv", stringsAsFactors = TRUE)
"""


def listing(*commands: str, output: str) -> Code:
    """As R echoes the commands, and answers the last."""
    lines = [
        ("+ " if number else "> ") + line
        for command in commands
        for number, line in enumerate(_lines(command))
    ]
    return Code("\n".join([*lines, output]))


def script(steps: Iterable[Code | list[str]]) -> str:
    """Each step is a listing, or commands that print nothing."""
    paragraphs = [_OPENING.rstrip()]
    for step in steps:
        if isinstance(step, Code):
            lines = [line[2:] for line in step.text.splitlines() if line[:2] in ("> ", "+ ")]
        else:
            lines = [line for command in step for line in _lines(command)]
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs) + "\n"


def _lines(command: str) -> list[str]:
    """Broken only where R must read on: after a comma, a plus sign or an "and"."""
    joined = command.replace(" ", "\0")
    for mark in ",+&":
        joined = joined.replace(f"{mark}\0", f"{mark} ")
    lines = wrap(
        joined, WIDTH - 2, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
    return [command] if command.startswith("#") else [line.replace("\0", " ") for line in lines]
