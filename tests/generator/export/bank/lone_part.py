from fractions import Fraction

from examdrill.author import Misconception, Problem, Question, ask, given

DOUBLED = Misconception("doubled", "Doubling")


class LonePart(Question):
    """Five variants, each with at most one part that a system can mark."""

    title = "One part"

    n: int = given("Which variant.")

    @classmethod
    def draw(cls, rng, level):
        return cls(n=rng.randrange(5))

    def pose(self):
        written = ask.written("why", "Why?", answer="Because it is so.", checklist=["Says so."])
        value, traps = Fraction(-1, 8), [DOUBLED.gives(Fraction(-1, 4), "Once is enough.")]
        parts = [
            [written],
            [ask.number("rounded", "What?", answer=value, places=2, traps=traps), written],
            [ask.number("exact", "What?", answer=value, traps=traps)],
            [ask.number("fine", "What?", answer=value, places=5, traps=traps)],
            [ask.count("count", "How many?", answer=0)],
        ]
        return Problem(stem=[f"Variant {self.n}."], parts=parts[self.n])
