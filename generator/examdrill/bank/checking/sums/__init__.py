"""Recomputes the sums that a problem prints."""

import re
from collections.abc import Iterator
from decimal import Context, Decimal
from functools import cached_property
from itertools import chain

from examdrill.bank.checking.sums.calculator import NUMERAL
from examdrill.bank.checking.sums.finding import Claim, Sum, sums_in
from examdrill.bank.checking.sums.judging import can_be_judged, holds, true_values
from examdrill.markup.prose import to_text
from examdrill.model.blocks import Block, Bullets, Code, Math, Table
from examdrill.model.parts import Choice, Number, Written
from examdrill.model.problem import Problem
from examdrill.model.proof import all_prose

_SENTENCE_END = re.compile(r"[.?!](?=\s|$)")
_DISOWNED_BEFORE = re.compile(
    r"\b(?:writes|wrote|writing|says|said|thinks|believes|argues|asserts|insists|claimed|whether"
    r"|(?:claim|conclude|assume|suppose|think)s? that|(?:false|not true|not the case) that"
    r"|as if|as though|would (?:need|require|mean|imply)|(?:wrong|mistaken|incorrect)ly"
    r"|(?:mistake|error|slip|wrong|tempting) (?:is )?to|true or false)\b",
    re.IGNORECASE,
)
_DISOWNED_AFTER = re.compile(
    r"[ ,:(]*(?:(?:which|that|this|but that|but this) )?(?:is (?:false|wrong|incorrect|impossible"
    r"|untrue|not (?:true|so|right)|an? (?:mistake|error|slip))|fails|(?:does not|cannot) hold"
    r"|false|no\b|a contradiction)"
)
# A stem may give somebody's working for the learner to correct.
_REPORTED = re.compile(
    r"\b(?:computes|calculates|reports|concludes|works out)\b|\b(?:gets|finds|claims):? *$"
)
_NUMERALS = re.compile(NUMERAL, re.ASCII)
_SIGNS = r"[-−+\\$£€* ]*"
_SAID_ROUNDED = re.compile(
    rf"(?:≈|\\approx|\b(?:[Aa]bout|roughly|approximately|nearly|rounds to)){_SIGNS}({NUMERAL})"
)
_SAID_EXACT = re.compile(rf"={_SIGNS}({NUMERAL})(?=\$|[.,;]?(?: [a-zA-Z]|$))")
# With this many places, a figure that comes from nowhere has been looked up or worked out.
_LOOKED_UP_PLACES = 3
_SHOWN = Context(prec=10)


def false_sum(problem: Problem) -> str | None:
    """A message about the first false sum in the problem or its solution, if there is one."""
    figures = _Figures(problem)
    for place, found, claim in claims_made(problem):
        if not holds(claim, figures.is_rounded) and claim not in _disowned(problem):
            return f"A sum in {place} is false: {to_text(found.prose)}.{_correction(claim)}"
    return None


def claims_made(problem: Problem) -> Iterator[tuple[str, Sum, Claim]]:
    """Every claim that can be recomputed, with its place and the sum that it is part of."""
    for place, paragraphs in _places(problem):
        for paragraph in paragraphs:
            for found in sums_in(paragraph):
                for claim in filter(can_be_judged, found.claims):
                    yield place, found, claim


def _places(problem: Problem) -> Iterator[tuple[str, Iterator[str]]]:
    """Options, misconceptions' titles and weak answers are left out: any may be false by design."""
    yield "the stem", _paragraphs(*problem.stem)
    for part in problem.parts:
        whys = [diagnosis.why for diagnosis in part.diagnoses.values()]
        model = (part.answer, *part.checklist, part.flaw) if isinstance(part, Written) else ()
        blocks = (part.prompt, *part.hints, *part.steps, *whys, *model)
        yield f"the part '{part.name}'", _paragraphs(*blocks)
    yield "the review", _paragraphs(*problem.review)
    yield "the closing check", _paragraphs(problem.check)


def _paragraphs(*blocks: Block) -> Iterator[str]:
    """The prose of the blocks, with each displayed formula after the words that lead up to it."""
    lead = ""
    for block in blocks:
        if isinstance(block, str):
            yield block
        elif isinstance(block, Math):
            yield f"{lead.rstrip(':')}: ${block.tex.strip()}$"
        elif isinstance(block, Bullets):
            yield from block.items
        elif isinstance(block, Table):
            yield block.caption
            yield from chain(block.header, *block.rows)
        lead = block if isinstance(block, str) and not sums_in(block) else ""


def _disowned(problem: Problem) -> set[Claim]:
    """Claims that the problem quotes, asks about or denies, and may then repeat anywhere."""
    # Even the right option is false, if the part asks which is.
    options = [text for part in problem.parts if isinstance(part, Choice) for text in part.texts]
    sums = [found for text in options for found in sums_in(text)]
    for place, found, _ in claims_made(problem):
        before = _SENTENCE_END.split(found.before)[-1]
        ending = _SENTENCE_END.search(found.after)
        if (
            len(re.findall('["“”]', found.before)) % 2
            or (ending and ending[0] == "?" and not re.search(r"(?i)\bwh(at|ich)|\bhow", before))
            or _DISOWNED_BEFORE.search(before)
            or _DISOWNED_AFTER.match(found.after)
            or (place == "the stem" and _REPORTED.search(before))
        ):
            sums.append(found)
    return {claim for found in sums for claim in found.claims}


def _correction(claim: Claim) -> str:
    in_percent = claim.right[-1] == "%"
    sentences = []
    for side, value in true_values(claim):
        shown = _SHOWN.normalize(_SHOWN.scaleb(value, 2 * in_percent))
        name = "left" if side is claim.left else "right"
        sentences.append(f" The {name} of its {claim.relation} is {shown:f}{'%' * in_percent}.")
    return "".join(sentences)


class _Figures:
    """Which of a problem's numerals stand for longer ones. Few sums need to know."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def is_rounded(self, numeral: str) -> bool:
        bare = numeral.replace(",", "")
        if bare in self.said_rounded:
            return True
        places = len(bare.partition(".")[2])
        if not places or Decimal(bare) in self.exact:
            return False
        return places >= _LOOKED_UP_PLACES or bare in self.stated

    @cached_property
    def prose(self) -> list[str]:
        return list(all_prose(self.problem))

    @cached_property
    def said_rounded(self) -> set[str]:
        keys = [
            part.key
            for part in self.problem.parts
            if isinstance(part, Number) and part.places is not None
            if part.expected != part.read(part.key)
        ]
        return _found(_SAID_ROUNDED, self.prose) | _found(_NUMERALS, keys)

    @cached_property
    def exact(self) -> set[Decimal]:
        """What the learner is given, and the results of exact sums."""
        stem = self.problem.stem
        given = [*_paragraphs(*stem), *(block.text for block in stem if isinstance(block, Code))]
        given += [part.prompt for part in self.problem.parts]
        return set(map(Decimal, _found(_NUMERALS, given) | _found(_SAID_EXACT, self.prose)))

    @cached_property
    def stated(self) -> set[str]:
        """Figures that the solution gives without working, as in a table."""
        texts = []
        for text in self.prose:
            for found in sums_in(text):
                text = text.replace(found.prose, " ")
            texts.append(text)
        return _found(_NUMERALS, texts)


def _found(pattern: re.Pattern[str], texts: list[str]) -> set[str]:
    return {numeral.replace(",", "") for text in texts for numeral in pattern.findall(text)}
