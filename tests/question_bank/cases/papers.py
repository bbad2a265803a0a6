"""Papers of each story, and what real R prints from their files."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path
from random import Random

from examdrill.author import Code
from examdrill_bank.cases.case import draw_case
from examdrill_bank.cases.paper import paper
from examdrill_bank.cases.plan import draw_plan
from examdrill_bank.cases.stories import CATALOGUE

STORIES = list(CATALOGUE)


@cache
def drawn(story, seed=0):
    """A case and its paper."""
    rng = Random(f"{story} {seed}")
    case = draw_case(rng, draw_plan(rng, story))
    return case, paper(case)


def listings(study):
    return [block.text for task in study.tasks for block in task.stem if isinstance(block, Code)]


def printed_by_r(rscript, folders):
    """What each folder's script prints, without spaces at the ends of lines, from one R process."""
    with tempfile.TemporaryDirectory() as top:
        scripts = []
        for number, files in enumerate(folders):
            Path(top, str(number)).mkdir()
            Path(top, str(number), "data.csv").write_text(files["data.csv"], encoding="utf-8")
            start = f'options(warn = 2); rm(list = ls()); setwd("../{number}"); cat("\\f")\n'
            scripts.append(start + files["exhibits.R"])
        Path(top, "all.R").write_text("".join(scripts), encoding="utf-8")
        ran = subprocess.run(
            [rscript, "../all.R"], cwd=Path(top, "0"), capture_output=True, text=True
        )
    assert ran.returncode == 0, ran.stderr
    return [
        "".join(line.rstrip() + "\n" for line in output.split("\n"))
        for output in ran.stdout.split("\f")[1:]
    ]


def is_printed(listing, output):
    """Whole: nothing but empty lines lies between its end and the next command."""
    _, found, rest = output.partition(f"\n{listing}\n")
    return bool(found) and rest.lstrip("\n")[:1] in (">", "")
