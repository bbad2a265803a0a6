"""Rewrites the files in solutions/, so that a change to a question shows in a diff.

Run it from the checkout: python -m tests.question_bank.write_solutions [QUESTION|TOPIC ...]
"""

import re
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from hashlib import sha256
from pathlib import Path

import msgspec

from examdrill.bank import drawing
from examdrill.bank.discovery import Bank
from examdrill.bank.selection import questions
from examdrill.errors import UserError
from examdrill.model.blocks import Block, Bullets, Code, Heading, Math, Table
from examdrill.model.parts import AnyPart, Choice, Written
from examdrill.model.plots.model import Label
from examdrill.model.problem import LEVELS, Problem
from examdrill.numbers.notation import counted

FOLDER = Path(__file__).parent / "solutions"
COMMAND = "python -m tests.question_bank.write_solutions"
DRAWS = 24

# A part's other fields say what the marker accepts, and a new one is listed with no change here.
_WRITTEN_OUT = {
    "kind", "name", "prompt", "key", "answer", "traps", "diagnoses", "steps", "hints", "marks",
    "carry", "coincident", "options", "texts", "checklist", "weak", "flaw", "work",
}  # fmt: skip


def solutions(question: str) -> str:
    """The text of one question's file."""
    entry = Bank().entry(question)
    draws = {
        level: [drawing.draw(entry, level, str(seed)) for seed in range(DRAWS)] for level in LEVELS
    }
    lines = [f"# {question}: {entry.question.title}", "", f"Written by `{COMMAND} {question}`."]
    shown: set[tuple[str, str]] = set()
    for level, problems in draws.items():
        # The first of the fullest draws, which no change of wording or of a value can move.
        fullest = max(problems, key=lambda problem: len(_contents(problem)))
        lines += ["", f"## {level}, seed {problems.index(fullest)}", "", *_problem(fullest)]
        shown |= _contents(fullest)
    lines += [
        "",
        "## Parts and traps not shown above",
        "",
        *(list(_rest(draws, shown)) or ["None."]),
    ]
    lines += ["", f"## Digests of seeds 0 to {DRAWS - 1}", "", *_digests(draws)]
    return "".join(f"{line.rstrip()}\n" for line in "\n".join(lines).split("\n"))


def _contents(problem: Problem) -> set[tuple[str, str]]:
    """Each part's name with each of its traps' names, and with none for the part itself."""
    return {(part.name, trap) for part in problem.parts for trap in ("", *part.traps)}


def _problem(problem: Problem, *, marking: bool = True) -> Iterator[str]:
    yield f"Code: `{problem.code}`"
    yield from _blocks(problem.stem)
    for letter, part in problem.lettered:
        yield from ("", f"### ({letter}) {part.name}: {part.kind}, {counted(part.marks, 'mark')}")
        yield from _part(part)
        if marking:
            yield from (line for line in (_accepts(part), _carries(part)) if line)
    yield from ("", "### Review", *_blocks([*problem.review, f"Check: {problem.check}"]))


def _part(part: AnyPart) -> Iterator[str]:
    yield from ("", f"{part.prompt} {part.instruction}", "")
    if isinstance(part, Choice):
        for name, (letter, text) in zip(part.options, part.lettered.items(), strict=True):
            yield f"- Option {letter}, `{name}`: {text}"
    yield from (f"- Hint: {hint}" for hint in part.hints)
    for number, blocks in enumerate(part.numbered_steps, 1):
        yield f"- Step {number}: " + "\n".join(list(_blocks(blocks))[1:]).replace("\n", "\n  ")
    yield f"- {_key(part)}"
    if isinstance(part, Written):
        yield from (f"- Checklist: {point}" for point in part.checklist)
        if part.weak:
            yield f"- Weak answer: {part.weak} Why: {part.flaw}"
    if part.work is not None:
        yield f"- Lines of work: {part.work}"
    yield from (f"- {_trap(part, name)}" for name in part.traps)


def _key(part: AnyPart) -> str:
    return f"Model answer: {part.answer}" if isinstance(part, Written) else f"Key: **{part.key}**"


def _trap(part: AnyPart, name: str) -> str:
    diagnosis = part.diagnoses[name]
    return f"Trap `{name}`: **{part.traps[name]}**. {diagnosis.title}. {diagnosis.why}"


def _accepts(part: AnyPart) -> str:
    settings = [
        f"{name} `{msgspec.json.encode(value).decode()}`"
        for name, value in sorted(msgspec.structs.asdict(part).items())
        if name not in _WRITTEN_OUT and value not in (None, (), {}, (None, None))
        if value is not False
    ]
    return f"- Marked with: {', '.join(settings)}" if settings else ""


def _carries(part: AnyPart) -> str:
    earlier = sorted(set(re.findall(r"\[([^]]+)]", " ".join(part.carry))))
    return f"- Carries from: {', '.join(earlier)}" if earlier else ""


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield ""
        if isinstance(block, str):
            yield block
        elif isinstance(block, Math):
            yield f"$${block.tex}$$"
        elif isinstance(block, Code):
            yield f"```text\n{block.text}\n```"
        elif isinstance(block, Heading):
            yield f"#### {block.text}"
        elif isinstance(block, Bullets):
            yield from (f"- {item}" for item in block.items)
        elif isinstance(block, Table):
            rule = [{"l": ":--", "c": ":-:", "r": "--:"}[side] for side in block.align]
            yield from (f"Table: {block.caption}", "") if block.caption else ()
            yield from (f"| {' | '.join(row)} |" for row in (block.header, rule, *block.rows))
        else:
            labels = [" ".join(m.text.split()) for m in block.marks if isinstance(m, Label)]
            digest = _digest([msgspec.json.encode(block).decode()])
            yield f"Plot `{digest}`: {block.caption} [{'; '.join(labels)}]"


def _rest(draws: dict[str, list[Problem]], shown: set[tuple[str, str]]) -> Iterator[str]:
    """A line for each part and trap that is not shown, from the first draw that has it."""
    lines = {}
    for level, problems in draws.items():
        for seed, problem in enumerate(problems):
            parts = {part.name: part for part in problem.parts}
            for name, trap in _contents(problem) - shown - lines.keys():
                part = parts[name]
                said = _trap(part, trap) if trap else f"{part.prompt} {_key(part)}"
                lines[name, trap] = f"- {name} ({level}, seed {seed}): {said}"
    return (lines[pair] for pair in sorted(lines))


def _digests(draws: dict[str, list[Problem]]) -> Iterator[str]:
    """Apart, so that a new carry or allowance cannot hide a changed sentence or value."""
    yield from ("| Level | Text, keys and traps | Marked with | Carries |", "| --- " * 4 + "|")
    for level, problems in draws.items():
        parts = [part for problem in problems for part in problem.parts]
        text = (line for problem in problems for line in _problem(problem, marking=False))
        digests = map(_digest, (text, map(_accepts, parts), map(_carries, parts)))
        yield f"| {level} | {' | '.join(digests)} |"


def _digest(lines: Iterable[str]) -> str:
    return sha256("\n".join(lines).encode()).hexdigest()[:10]


def main(what: list[str]) -> None:
    bank = Bank()
    chosen = [entry.id for entry in questions(bank, what, usable_only=False)]
    FOLDER.mkdir(exist_ok=True)
    with ProcessPoolExecutor() as pool:
        for question, text in zip(chosen, pool.map(solutions, chosen), strict=True):
            (FOLDER / f"{question}.md").write_bytes(text.encode())
    for path in FOLDER.glob("*.md"):
        if not what and path.stem not in bank.entries:
            path.unlink()


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except UserError as error:
        sys.exit(str(error))
