"""Problems: drawn from a seed, found by their code, or posed on given values."""

import decimal
import hashlib
import json
import re
from collections.abc import Collection, Mapping
from random import Random
from typing import Any

import msgspec

from examdrill.author.question import Question
from examdrill.bank.discovery import Bank, Entry
from examdrill.bank.values import fields_of, from_json, to_json
from examdrill.errors import QuestionError
from examdrill.model.parts.base import listed
from examdrill.model.problem import LEVELS, Level, Problem
from examdrill.model.proof import proofread

# No 0, 1, I, L or O, which are easily misread.
_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
_CODE = re.compile(r"(?P<question>.+)-(?P<level>easy|medium|hard)-(?P<seed>\w+)-(?P<digest>\w+)")
_as_json = json.JSONEncoder(check_circular=False).encode
_MAX_DRAWS = 200
# Decimal arithmetic that would round, such as 1/3, is an error: the author must use a Fraction.
_EXACT = decimal.Context(
    prec=200,
    traps=[
        decimal.Inexact,
        decimal.FloatOperation,
        decimal.DivisionByZero,
        decimal.InvalidOperation,
    ],
)


def digest(*pieces: object, length: int) -> str:
    """A short name that depends on the pieces alone, the same in every process."""
    number = int.from_bytes(hashlib.sha256(_as_json(pieces).encode()).digest()[:16])
    letters = []
    for _ in range(length):
        number, index = divmod(number, len(_ALPHABET))
        letters.append(_ALPHABET[index])
    return "".join(letters)


def fresh_seed() -> str:
    return "".join(Random().choices(_ALPHABET, k=12))


def draw(entry: Entry, level: Level, *seed: object) -> Problem:
    """The problem that a seed, made of any JSON values, gives."""
    return draw_own(entry, level, own_seed(entry, level, *seed))


def own_seed(entry: Entry, level: Level, *seed: object) -> str:
    """One problem's seed. It goes in the code, and tells nothing of the set's other problems."""
    return digest(entry.id, level, *seed, length=8)


def draw_own(entry: Entry, level: Level, seed: str) -> Problem:
    rng = Random(f"{entry.id}/{level}/{seed}")
    wanted = {misconception.name for misconception in entry.question.catches}
    with entry.blamed(), decimal.localcontext(_EXACT):
        for _ in range(_MAX_DRAWS):
            problem = _posed(entry, entry.question.draw(rng, level), level, seed)
            if not wanted or any(wanted & part.traps.keys() for part in problem.parts):
                return problem
        raise RuntimeError(
            f"the draw does not end: in {_MAX_DRAWS} tries, each trap in `catches` was missing "
            "or equal to the key"
        )


def pose(entry: Entry, values: Mapping[str, Any]) -> Problem:
    """The problem on a user's own values."""
    with entry.blamed(user_values=True), decimal.localcontext(_EXACT):
        return _posed(entry, from_json(entry.question, values), None, None)


def looks_like_code(text: str) -> bool:
    return bool(re.search(r"-(easy|medium|hard)|\w{8}-\w{6}$", text.strip().lower()))


def from_code(bank: Bank, code: str) -> Problem:
    """The problem that a code names. It is never another one."""
    named = _CODE.fullmatch(code.strip().lower())
    return redraw(bank.entries.get(named["question"]) if named else None, code)


def redraw(entry: Entry | None, code: str) -> Problem:
    """The same, where the code's question is known or is known to have gone."""
    tidied = code.strip().lower()
    if entry and (named := _CODE.fullmatch(tidied)):
        level = next(level for level in LEVELS if level == named["level"])
        problem = draw_own(entry, level, named["seed"])
        if problem.code == tidied:
            return problem
    raise QuestionError(
        f"The code '{code}' is mistyped, or its question has changed or gone.",
        to_type="The set's own file, set.json, still has the problem: print it with "
        "'examdrill render SET'.",
    )


def identity(entry: Entry, problem: Problem) -> str:
    """What two problems share if they are the same problem, whatever their setting."""
    cosmetic = [f.name for f in fields_of(entry.question) if f.metadata.get("cosmetic")]
    values = {name: _unordered(v) for name, v in problem.given.items() if name not in cosmetic}
    return entry.id + msgspec.json.encode(values, order="sorted").decode()


def statements(entry: Entry, problem: Problem) -> Mapping[str, Collection[str]]:
    if entry.question.statements_made is Question.statements_made:
        return {}
    with entry.blamed():
        return from_json(entry.question, problem.given).statements_made()


def _unordered(value: object) -> object:
    """The same names in another order do not make another problem."""
    if isinstance(value, list) and all(isinstance(v, str) and v[:1].isalpha() for v in value):
        return sorted(value)
    return value


def _posed(entry: Entry, question: Question, level: Level | None, seed: str | None) -> Problem:
    if not isinstance(question, Question):
        raise TypeError("draw() must end with `return cls(...)`")
    values = to_json(question)
    question.validate()
    posed = question.pose()
    if not isinstance(posed, Problem):
        raise TypeError("pose() must end with `return page.problem()`")
    name = f"{entry.id}-{level}-{seed}"
    problem = Problem(
        question=entry.id,
        title=question.title,
        level=level,
        code=f"{name}-{digest(name, values, length=6)}" if seed else None,
        given=values,
        stem=listed(posed.stem),
        parts=list(posed.parts),
        review=listed(posed.review),
        check=posed.check,
    )
    if entry.own:
        # Here a fault can still be laid at the question's file; a layout could not do that.
        proofread(problem)
    return problem
