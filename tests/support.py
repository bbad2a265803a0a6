"""What several test files need."""

import json
import shutil
import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from openpyxl import Workbook
from pypdf import PdfReader

from examdrill.bank import drawing
from examdrill.bank.discovery import Bank
from examdrill.cli import main
from examdrill.model.problem import LEVELS

ROOT = Path(__file__).parent.parent
ALL_FORMATS = ("-f", "html", "-f", "markdown", "-f", "latex", "-f", "pdf", "-f", "docx")
BANK = Bank()
CORE = ["count-outcomes", "rescale-cutoff", "tie-at-cutoff", "compare-rankings"]
AWKWARD = r"R&D_2: top 10% #1 $5 {a} ~ ^ \ <b> Søren"
COMMAND = [sys.executable, "-m", "examdrill"]


def drawn(question, each_level=40):
    """Problems of a question at every level, the same on every run."""
    return [_draw(question, level, n) for level in LEVELS for n in range(each_level)]


@cache
def _draw(question, level, number):
    return drawing.draw(BANK.entry(question), level, "test", number)


def posed(question, **given):
    """The problem that a --given file with these fields poses."""
    return drawing.pose(BANK.entry(question), json.loads(json.dumps(given), parse_float=str))


def parts(problem):
    return {part.name: part for part in problem.parts}


def keyed(problem):
    """All but the written parts, which have no key."""
    return [part for part in problem.parts if part.kind != "written"]


def keys(problem):
    return {part.name: part.key for part in keyed(problem)}


def value(part):
    """A number or count part's answer, unrounded, to compare with a library's float."""
    return float(Fraction(part.answer))


def run(*arguments, input=None, ok=True):
    """Run a command in this process. Whether it succeeds or not, it must not crash."""
    result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.output
    return result


def run_process(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, **options)


def make(folder, *arguments):
    """Make a set with a fixed seed, and return its file's content."""
    run("make", "--seed", 7, "-o", folder, *arguments)
    return saved(folder)


def saved(folder):
    return json.loads(Path(folder, "set.json").read_bytes())


def snapshot(folder):
    """Every file under a folder, by its path there."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def posed_file(**given):
    Path("given.json").write_text(json.dumps(given))
    return "given.json"


def write_xlsx(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def pdf_pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def program(name):
    """A system program's path. The test is skipped, and says why, if it is not installed."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")
