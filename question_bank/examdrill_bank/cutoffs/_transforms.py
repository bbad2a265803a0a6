"""Functions of a score, and what each does to the order of the scores in a range."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from examdrill.author import Exact, exact, fmt
from examdrill_bank.common.statistics.labels import Rule

FunctionName = Literal[
    "log", "logit", "sigmoid", "square", "root", "complement", "negative-log", "reciprocal", "cap",
    "parabola", "variance",
]  # fmt: skip
Effect = Literal["keeps", "reverses", "ties", "breaks"]


class Function(NamedTuple):
    """`formula(s, a, maths)` serves numbers and symbols alike: `maths` has `exp`, `ln`, `sqrt`.

    In `tex` and `slope`, S stands for the score, (S) for it under a power and A for the parameter.
    `signs` are the slope's, below and above the bend if there is one; a test proves them.
    `bend` is where the slope changes sign, if that is not at the parameter.
    """

    formula: Callable[[Any, Any, Any], Any]
    tex: str
    slope: str
    signs: tuple[int, ...]
    domain: tuple[Literal[0] | None, Literal[1] | None] = (None, None)
    bend: Decimal | None = None

    @property
    def has_parameter(self) -> bool:
        return "A" in self.tex


FUNCTIONS: dict[FunctionName, Function] = {
    "log": Function(lambda s, a, maths: maths.ln(s), r"\ln S", "1/s", (1,), (0, None)),
    "logit": Function(
        lambda s, a, maths: maths.ln(s) - maths.ln(1 - s),
        r"\ln \frac{S}{1 - S}",
        r"\frac{1}{s(1 - s)}",
        (1,),
        (0, 1),
    ),
    "sigmoid": Function(
        lambda s, a, maths: 1 / (1 + maths.exp(-s)),
        r"\frac{1}{1 + e^{-(S)}}",
        r"\frac{e^{-s}}{(1 + e^{-s})^2}",
        (1,),
    ),
    "square": Function(lambda s, a, maths: s**2, "(S)^2", "2s", (-1, 1), bend=Decimal(0)),
    "root": Function(
        lambda s, a, maths: maths.sqrt(s), r"\sqrt{S}", r"\frac{1}{2\sqrt{s}}", (1,), (0, None)
    ),
    "complement": Function(lambda s, a, maths: 1 - s, "1 - (S)", "-1", (-1,)),
    "negative-log": Function(lambda s, a, maths: -maths.ln(s), r"-\ln S", "-1/s", (-1,), (0, None)),
    "reciprocal": Function(lambda s, a, maths: 1 / s, "1/S", "-1/s^2", (-1,), (0, None)),
    # min(s, a), in a form that both a Fraction and a symbol accept.
    "cap": Function(lambda s, a, maths: (s + a - abs(s - a)) / 2, r"\min(S, A)", "", (1, 0)),
    "parabola": Function(lambda s, a, maths: (s - a) ** 2, "(S - A)^2", "2(s - A)", (-1, 1)),
    "variance": Function(
        lambda s, a, maths: s * (1 - s), "S(1 - (S))", "1 - 2s", (1, -1), bend=Decimal("0.5")
    ),
}


class Stretch(NamedTuple):
    """Between two scores, the function only rises (1), only falls (-1) or is flat (0)."""

    low: Decimal
    high: Decimal
    sign: int


class Transform(NamedTuple):
    """A function of the scores that lie strictly between `low` and `high`."""

    name: FunctionName
    parameter: Decimal | None
    low: Decimal
    high: Decimal

    def __call__(self, score: Exact) -> Fraction:
        formula = FUNCTIONS[self.name].formula
        s, a = exact.fraction(score), exact.fraction(self.parameter or 0)
        return exact.fraction(formula(s, a, exact))

    def tex(self, score: str = "s") -> str:
        return self._filled(FUNCTIONS[self.name].tex, score)

    @property
    def slope_tex(self) -> str:
        return self._filled(FUNCTIONS[self.name].slope, "s")

    @property
    def bend(self) -> Decimal | None:
        function = FUNCTIONS[self.name]
        return self.parameter if function.has_parameter else function.bend

    @property
    def stretches(self) -> list[Stretch]:
        """The range, cut at the bend."""
        bend, signs = self.bend, FUNCTIONS[self.name].signs
        inside = [bend] if bend is not None and self.low < bend < self.high else []
        return [
            Stretch(low, high, signs[0] if bend is not None and low < bend else signs[-1])
            for low, high in pairwise([self.low, *inside, self.high])
        ]

    @property
    def effect(self) -> Effect:
        signs = {stretch.sign for stretch in self.stretches}
        if 0 in signs:
            return "ties"
        return "breaks" if len(signs) > 1 else "keeps" if 1 in signs else "reverses"

    @property
    def is_monotone(self) -> bool:
        return self.effect in ("keeps", "reverses")

    def sign_below(self, score: Decimal) -> int:
        """The sign of the slope just below a score."""
        return next(sign for _, high, sign in self.stretches if score <= high)

    def clash(self, cutoff: Decimal, rule: Rule) -> tuple[Decimal, Decimal] | None:
        """An unflagged score and a flagged one, which get the same new score.

        The functions are continuous, so without such a pair some new cutoff keeps every label.
        """
        bend, effect = self.bend, self.effect
        if bend is None or self.is_monotone:
            return None
        if effect == "ties":
            is_flagged = bend >= cutoff if rule == ">=" else bend > cutoff
            return None if is_flagged else (bend, (cutoff + self.high) / 2)
        # A parabola takes equal values at equal distances from its bend.
        near, reach = abs(cutoff - bend), min(bend - self.low, self.high - bend)
        if near >= reach:
            return None
        distance = (near + reach) / 2
        return bend - distance, bend + distance

    def _filled(self, tex: str, score: str) -> str:
        a = self.parameter or Decimal(0)
        tex = tex.replace("- A", fmt.signed(-a)).replace("A", fmt.num(a))
        return tex.replace("(S)", fmt.paren(score)).replace("S", score)
