"""Finds what a paragraph says about numbers, in its math and in its plain words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from examdrill.bank.checking.sums.calculator import NUMERAL, Tokens, is_numeral, value_of
from examdrill.markup.prose import Dialect, translate


class Claim(NamedTuple):
    """Two sides that are all numbers. `scaled` if the right has a word such as "million"."""

    left: Tokens
    relation: str
    right: Tokens
    scaled: bool


class Sum(NamedTuple):
    """A formula or a plain sum, as prose, and the words on each side of it in its paragraph."""

    prose: str
    claims: tuple[Claim, ...]
    before: str
    after: str


# Math is set between two characters that no text has, and code is a symbol like any other.
_MARKED = Dialect(str, "\x02{}\x03".format, lambda code: "\x04", typeset=False)
_MATH = re.compile("\x02([^\x03]*)\x03")
_HAS_RELATION = re.compile(r"[=≈<>≤≥≠]|\\(?:approx|[lgn]eq?\b)")
_TOKEN = re.compile(
    rf"{NUMERAL}|\\(?:text|mathrm|operatorname) *{{[^{{}}]*}}|\\[a-zA-Z]+|\\.|[<>!]=|, |\S",
    re.ASCII,
)
_SPELLINGS = {
    "*": r"\times \cdot × ·",
    "/": r"\div ÷",
    "-": "− –",
    "%": r"\%",
    "≈": r"\approx",
    "≤": r"\le \leq <=",
    "≥": r"\ge \geq >=",
    "≠": r"\ne \neq !=",
    ";": r"\quad \qquad \Rightarrow \iff",
}
_STANDARD = {other: token for token, others in _SPELLINGS.items() for other in others.split()}
_SILENT = {r"\left", r"\right", r"\,", r"\;", "\\ ", r"\$", "$", "£", "€"}
_RELATIONS = frozenset("=≈<>≤≥≠")
_DEPTH = dict.fromkeys(["(", "[", "{", r"\{"], 1) | dict.fromkeys([")", "]", "}", r"\}"], -1)
_CONNECTIVE = re.compile(r"\\text *{[ ,;]*(?:and|or|so|but|then|since|because|while|gives)\b")
# A side with one of these may be the end of one statement and the start of another.
_LOOSE = re.compile(r"[,:.]|\\(?:to|in|mid|[lc]dots)$|\\text *{(?: |.* }|(?:if|for|when|at)})")
_SCALE = re.compile(
    r"\s*(?:%|(?:hundred|thousand|[mb]illion|cent|point|pp|bp|[kKmM])s?\b|per ?(?:cent|\d)|basis)"
)

_PLAIN_SUM = re.compile(
    rf"(?:[-−+(|$£€]|(?=\.?\d))(?:{NUMERAL}|[-−–+×·*/÷^()|%$£€=≈<>≤≥≠ ]|(?<= )x(?= [\d($]))++",
    re.ASCII,
)
_PLAIN_POWER = re.compile(rf"\^(-?(?:{NUMERAL}))")
# A bracket after a gap, as in "0.75 (75%)", is as likely to be a remark as a factor.
_PLAIN_ASIDE = re.compile(r"(?<=[\d%]) (?=\()")
_ASIDE = re.compile(r"(?<=[\d%]) *\\[; ] *(?=\(|\\left)")
_RANGE = re.compile(r"\d[-–]\d")
_CALCULATION = re.compile(r"[\d)%|] *[-−–+×·*/÷^x(]")
# Words or signs beside a sum that make its first or last side part of something longer.
_OPERATING = "times|plus|minus|over|less|twice|half|mod|choose|(?:divided|multiplied) by"
_SIGN_BEFORE = re.compile(r"[-−–+×·*/÷^√±] *$")
_WORDS_BEFORE = re.compile(
    r"(?:[\d%)\x03]|\b(?:ln|log|exp|sqrt|logit|Step|Part|" + _OPERATING + r")"
    r"|(?:[\d%\x03]|half|third|quarter|root|log|logarithm|square)s? of) *$"
)
_RUNS_ON = re.compile(
    rf"[\w!^²³…(\x02]|\.\.|[:,]\d| *[+×·*/÷±]| [-−] [\d\x02]| (?:squared|cubed)\b"
    rf"| (?:{_OPERATING}|of|in|to|out of|and a) (?:[\d$\x02]|half)"
)
_JOINED = re.compile(r"(?:[\w\x04]|\w[.,:])$")
_NEARBY = 24


@lru_cache(maxsize=4096)
def sums_in(prose: str) -> tuple[Sum, ...]:
    if not _HAS_RELATION.search(prose):
        return ()
    line = translate(prose, _MARKED)
    words = _MATH.sub(lambda math: "\x02" + "\x04" * len(math[1]) + "\x03", line)
    sums = []
    for math in _MATH.finditer(line):
        if _HAS_RELATION.search(math[1]):
            before, after = words[: math.start()], words[math.end() :]
            claims = _claims(math[1], *_surroundings(before, after))
            sums.append(Sum(f"${math[1]}$", claims, before, after))
    if _HAS_RELATION.search(words):
        sums += _plain_sums(words)
    return tuple([found for found in sums if found.claims])


def _plain_sums(words: str) -> Iterator[Sum]:
    for run in _PLAIN_SUM.finditer(words):
        start, text = _without_outer_brackets(run.start(), run[0])
        first, *others = _HAS_RELATION.split(text)
        before, after = words[:start], words[start + len(text) :]
        if not others:
            continue
        runs_in, runs_on, scaled = _surroundings(before, after)
        # "Model 1 = 0.5", "ages 20-29 = 15" and "x - 1 = 2" do not start with a calculation.
        runs_in |= not _CALCULATION.search(first) or bool(_RANGE.search(first))
        runs_in |= bool(_JOINED.search(before[-2:])) or text.startswith(("- ", "− ", "+ "))
        runs_in |= bool(_WORDS_BEFORE.search(before[-_NEARBY:]))
        tex = _PLAIN_POWER.sub(r"^{\1}", _PLAIN_ASIDE.sub("?", text)).replace(" x ", " * ")
        claims = _claims(tex, runs_in, runs_on, scaled)
        yield Sum(re.sub(r"[$*]", r"\\\g<0>", text), claims, before, after)


def _without_outer_brackets(start: int, run: str) -> tuple[int, str]:
    """A run of figures less the brackets of the sentence around it, and where it then starts."""
    opened: list[int] = []
    begin, related = 0, False
    for at, character in enumerate(run):
        if character == "(":
            opened.append(at)
        elif character == ")" and opened:
            opened.pop()
        elif character == ")" and related:
            return start + begin, run[begin:at].rstrip()
        elif character in _RELATIONS and not related:
            begin, related = opened[-1] + 1 if opened else 0, True
            opened.clear()
    return start + begin, run[begin:].rstrip(" (")


def _surroundings(before: str, after: str) -> tuple[bool, bool, bool]:
    scaled = bool(_SCALE.match(after))
    return bool(_SIGN_BEFORE.search(before[-_NEARBY:])), bool(_RUNS_ON.match(after)), scaled


@lru_cache(maxsize=4096)
def _claims(tex: str, runs_in: bool, runs_on: bool, scaled: bool) -> tuple[Claim, ...]:
    spelled = _TOKEN.findall(_ASIDE.sub("?", tex).replace("{,}", ",").rstrip(" .,;"))
    tokens = [_STANDARD.get(token, token) for token in spelled if token not in _SILENT]
    claims = []
    left: Tokens = ()
    relation = ""
    for joint, side, loose, is_last in _sides(["?"] * runs_in + tokens + ["?"] * runs_on):
        relation = _combined(relation, joint)
        has_unit = len(side) > 1 and side[-1].startswith(r"\text") and len(left) > 1
        figures = side[:-1] if has_unit else side
        if _is_figures(figures):
            if left and relation:
                unit = side[-1].partition("{")[2] if has_unit else ""
                is_scaled = bool(_SCALE.match(unit)) or (scaled and is_last)
                claims.append(Claim(left, relation, figures, is_scaled))
            left, relation = () if has_unit else figures, "="
        elif loose:
            relation = ""
    return tuple(claims)


def _sides(tokens: list[str]) -> Iterator[tuple[str, Tokens, bool, bool]]:
    """Each side, after its relation if it has one; whether it is loose; and whether it is last."""
    joint, start, depth, loose = "", 0, 0, False
    for at, token in enumerate(tokens):
        depth += _DEPTH.get(token, 0)
        if depth or token[0].isdigit():
            continue
        if token in _RELATIONS or token in (";", ", ") or _CONNECTIVE.match(token):
            yield joint, tuple(tokens[start:at]), loose, False
            joint, start, loose = token if token in _RELATIONS else "", at + 1, False
        elif _LOOSE.match(token):
            loose = True
    yield joint, tuple(tokens[start:]), loose, True


def _is_figures(side: Tokens) -> bool:
    # A side that opens with a plus goes on from an earlier line.
    if not any(map(is_numeral, side)) or (side[0] == "+" and len(side) > 3):
        return False
    return value_of(side) is not None


def _combined(first: str, second: str) -> str:
    """How a is related to c, given a to b and b to c. Empty if nothing follows."""
    if "=" in (first, second):
        return second if first == "=" else first
    both = {first, second}
    if both == {"<", "≤"} or both == {">", "≥"}:
        return min(both)
    return first if first == second and first not in "≈≠" else ""
