from decimal import Decimal
from fractions import Fraction

from examdrill.author import Confusion, Misconception, Problem, Question, ask, given, span, sqrt

SLIP = Misconception("slip", "A slip")
BLUNDER = Misconception("blunder", "A blunder")


def traps(*values):
    return [m.gives(value, "Not so.") for m, value in zip((SLIP, BLUNDER), values, strict=False)]


def number(name, answer, places, trap, percent=False):
    prompt = f"What is {name}?"
    return ask.number(
        name, prompt, answer=answer, places=places, percent=percent, traps=traps(trap)
    )


class EveryKind(Question):
    """A part of every kind, and the numbers that are hardest to carry over."""

    title = "Every kind"

    n: int = given("Any number.")

    @classmethod
    def draw(cls, rng, level):
        return cls(n=rng.randint(1, 500))

    def pose(self):
        n, eighth = self.n, Fraction(1, 8)
        numbers = [
            number("halfway", n + eighth, 2, n + Fraction(135, 1000)),
            number("negative", -n - eighth, 2, n + eighth),
            number("root", sqrt(n + eighth), 3, n + eighth),
            number("zero", Fraction(1, 1000), 2, Fraction(-1, 200)),
            number("percent", Fraction(n, 7), 1, n + 1, percent=True),
            number("exact", n * Decimal("0.2"), None, n + Fraction(1, 3)),
            number("sevenths", n + Fraction(3, 7), None, n + Fraction(4, 7)),
            number("crowded", n + Fraction(1, 3), None, n + Decimal("0.3333")),
            number("tiny", Fraction(1, 30_000), None, None),
            number("huge", 10**14 + n + eighth, 2, None),
            number("undefined", None if n % 2 else 1, 2, 0),
        ]
        names = ("P", "Q", "R")
        return Problem(
            stem=[f"Let $n = {n}$."],
            parts=[
                *numbers,
                ask.count("count", "How many?", answer=1000 * n, traps=traps(n, 0)),
                ask.counts(
                    "counts",
                    "Which counts?",
                    answer=Confusion(n, 1, 2, 0),
                    traps=traps(Confusion(n, 2, 1, 0), Confusion(0, 2, 1, n)),
                ),
                ask.cases(
                    "cases", "Which?", names=names, answer=names[: n % 3], traps=traps(names)
                ),
                ask.ranking("tied", "Rank them.", answer=["P", "QR"], traps=traps(["P", "Q", "R"])),
                ask.ranking("alone", "Rank it.", answer=["P"]),
                ask.interval(
                    "interval",
                    "Where?",
                    answer=span("(", n, None, ")"),
                    traps=traps(span("(", None, n, "]")),
                ),
                ask.choice(
                    "choice",
                    "Which formula?",
                    options={"sum": "$a + b$", "ratio": r"$\frac{a}{b} < 1$"},
                    answer="ratio",
                    traps=traps("sum"),
                ),
                ask.written("why", "Why?", answer="Because it is so.", checklist=["Says so."]),
            ],
        )
