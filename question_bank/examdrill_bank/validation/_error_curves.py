"""Errors against flexibility: the curves, and the parts that read them."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, permutations
from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Misconception, Page
from examdrill.author import exact, fmt, pick, plot, require
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import FLEXIBILITY_BACKWARDS, SWAPPED_BIAS_VARIANCE

U_SHAPED_TRAINING = Misconception("training-error-u-shaped", "Expecting training error to turn up")
FALLING_TEST = Misconception("test-error-only-falls", "Expecting flexibility always to help")
NOISE_MOVES = Misconception("noise-confused", "Confusing the irreducible error with a model's")
PART_AS_TOTAL = Misconception(
    "part-as-test-error", "Confusing the test error with one of its parts"
)
WRONG_SIDE = Misconception("wrong-side-of-minimum", "Misreading which way the test error moves")
BOTH_WRONG = Misconception("trade-off-reversed", "Reversing the whole trade-off")
NO_TRADE = Misconception("bias-and-variance-together", "Moving bias and variance together")

NAMES = {
    "bias": "squared bias",
    "training": "training MSE",
    "variance": "variance",
    "test": "test MSE",
    "noise": "irreducible error",
}
HABITS = {
    "bias": "The squared bias keeps falling, as a more flexible model can follow the true pattern.",
    "training": "The training MSE keeps falling, as a more flexible model follows its own data.",
    "variance": "The variance keeps rising, as a more flexible model follows its data's noise.",
    "test": "The test MSE is squared bias plus variance plus noise, so it falls and then rises.",
    "noise": "The irreducible error is in the data, so it is level whatever the model.",
}
STROKES: tuple[Literal["solid", "dashed", "dotted", "thin"], ...]
STROKES = ("solid", "dashed", "dotted", "thin")


class Curves(NamedTuple):
    noise: Decimal
    bias: tuple[Decimal, ...]
    variance: tuple[Decimal, ...]
    training: tuple[Decimal, ...] | None
    move: tuple[int, int]

    @property
    def test(self) -> list[Decimal]:
        return [b + v + self.noise for b, v in zip(self.bias, self.variance, strict=True)]

    def validate(self) -> None:
        n = len(self.bias)
        require(4 <= n <= 12, "bias", "needs 4 to 12 values, unless predictions are given")
        for field, values in (("bias", self.bias), ("training", self.training or self.bias)):
            require(
                len(values) == n and _falls(values), field, f"needs {n} that fall, to 0 or more"
            )
        fit = len(self.variance) == n and _falls(self.variance[::-1])
        require(fit, "variance", f"needs {n} that rise, from 0 or more")
        test = self.test
        fit = all(a < b for a, b in zip(self.training or (), test, strict=False))
        require(fit, "training", "must be below the test MSE")
        best = test.index(min(test))
        is_u = 0 < best < n - 1 and _falls(test[: best + 1]) and _falls(test[:best:-1])
        require(is_u, "variance", "must make the test MSE fall and then rise")
        require(set(self.move) <= set(range(1, n + 1)), "move", f"needs two steps from 1 to {n}")
        start, end = (test[step - 1] for step in self.move)
        require(10 * abs(start - end) >= max(test), "move", "must change the test MSE visibly")

    def ask(
        self,
        page: Page,
        setting: Setting[Amount],
        shuffled: Callable[[Mapping[str, str]], dict[str, str]],
    ) -> None:
        falling = "training" if self.training else "bias"
        drawn = {name: NAMES[name] for name in (falling, "variance", "test", "noise")}
        letters = dict(zip(shuffled(drawn), "ABCD", strict=True))
        page.add(f"""A simulation gives four curves for ever more flexible models. In no particular
            order, they are the {fmt.listing(sorted(drawn.values()))}.""")
        page.say(self._chart(letters))
        self._identify(page, "falling", falling, letters)
        self._identify(page, "variance", "variance", letters)
        self._move(page)
        self._explain(page, setting)
        page.check("The test MSE is a sum of three parts, so it lies above each of them.")

    def _identify(self, page: Page, name: str, wanted: str, letters: dict[str, str]) -> None:
        part = page.choice(name, letters[wanted], {letter: f"Curve {letter}" for letter in "ABCD"})
        part.ask(f"Which curve is the {NAMES[wanted]}?")
        part.hint("What happens to it as a model follows its training data more and more closely?")
        part.step(f"{HABITS[wanted]} That is curve {letters[wanted]}.")
        mistakes = {"test": U_SHAPED_TRAINING if wanted == "training" else PART_AS_TOTAL}
        mistakes |= {"noise": NOISE_MOVES}
        for other in sorted(letters.keys() - {wanted}, reverse=True):
            backwards = FLEXIBILITY_BACKWARDS if self.training else SWAPPED_BIAS_VARIANCE
            part.trap(mistakes.get(other, backwards), letters[other])
            part.why(f"Curve {letters[other]} has another shape. {HABITS[wanted]}")

    def _move(self, page: Page) -> None:
        (start, end), test, ways = self.move, self.test, ("falls", "rises")
        is_up, is_worse = end > start, test[end - 1] > test[start - 1]

        def option(bias: bool, variance: bool, error: bool) -> str:
            return f"Bias {ways[bias]}, variance {ways[variance]}, test MSE {ways[error]}"

        moves = [(not up, up, worse) for up in (True, False) for worse in (False, True)]
        together = (start + end) % 2 == 0
        moves.append((together, together, together))
        options = {option(*move): option(*move) for move in moves}
        part = page.choice("move", option(not is_up, is_up, is_worse), options, marks=2)
        part.ask(f"What happens when the flexibility goes from {start} to {end}?")
        part.hint("Bias and variance follow from the direction. Read the test MSE from the plot.")
        trade = "More flexibility lowers bias and raises variance."
        if not is_up:
            trade = "Less flexibility raises bias and lowers variance."
        before, after = (fmt.grouped(test[step - 1]) for step in self.move)
        read = f"The test MSE is the U-shaped curve. It {ways[is_worse]} from {before} to {after}."
        part.step(trade, read)
        part.trap(SWAPPED_BIAS_VARIANCE, option(is_up, not is_up, is_worse), trade)
        mistake = FALLING_TEST if is_up == is_worse else WRONG_SIDE
        part.trap(mistake, option(not is_up, is_up, not is_worse), read)
        part.trap(BOTH_WRONG, option(is_up, not is_up, not is_worse), f"{trade} {read}")
        part.trap(NO_TRADE, option(*moves[-1]), trade)

    def _explain(self, page: Page, s: Setting[Amount]) -> None:
        test, now = self.test, self.move[0]
        best = test.index(min(test)) + 1
        part = page.written("advice", marks=3)
        part.work(5)
        part.ask(f"""The model in use has a flexibility of {now}. Without jargon, tell {s.reader}
            what flexibility you would use, and what goes wrong on each side of it.""")
        part.hint(f"Which curve tells how a model will do on new {s.cases}?")
        near = [step for step, error in enumerate(test, 1) if 10 * error <= 11 * min(test)]
        advice = f"make it {'more' if now < best else 'less'} flexible"
        if now in near:
            advice = "keep it" if now == best else f"{advice}, though the gain is small"
        part.model(f"""The error on new {s.cases} is lowest at a flexibility of about {best}. Our
            model is at {now}, so I would {advice}. A much simpler model misses real patterns in the
            {s.target.words}. A much more flexible one learns the flukes of past {s.cases}, which do
            not repeat.""")
        part.point(f"Chooses {fmt.listing(map(str, near), last='or')}, for a low test error.")
        part.point("Says that too simple a model misses real patterns.")
        part.point("Says that too flexible a model learns chance features of its training data.")
        part.weak(
            "We should optimize the bias-variance trade-off, so as not to overfit or underfit."
        )
        part.why("It is all jargon, and never reads a flexibility from the plot.")

    def _chart(self, letters: Mapping[str, str]) -> plot.Plot:
        n = len(self.bias)
        heights = {"bias": self.bias, "training": self.training or (), "variance": self.variance}
        heights |= {"test": tuple(self.test), "noise": (self.noise,) * n}
        marks: list[plot.Mark] = []
        for (name, letter), stroke in zip(letters.items(), STROKES, strict=True):
            marks.append(plot.line(enumerate(heights[name], 1), stroke))
            marks.append(plot.label((n, heights[name][-1]), letter))
        x = plot.axis("Flexibility", 1, n + 1, 1)
        y = plot.axis_over("Squared error", [0, *(h for name in letters for h in heights[name])])
        return plot.chart("Each curve's letter is at its right end.", x, y, marks)


def draw_curves(rng: Random) -> Curves:
    """Curves, and a move along them that plainly changes the test MSE."""
    wanted = (rng.random() < 0.5, rng.random() < 0.5)

    def moves(curves: Curves) -> list[tuple[int, int]]:
        test = curves.test
        least = max(test) / 5
        return [
            (start, end)
            for (start, before), (end, after) in permutations(enumerate(test, 1), 2)
            if abs(after - before) > least and (end > start, after > before) == wanted
        ]

    curves = pick.draw_until(lambda: _draw_heights(rng), moves)
    return curves._replace(move=rng.choice(moves(curves)))


def _draw_heights(rng: Random) -> Curves:
    n, scale = 9, rng.choice((1, 2))
    noise, first, last = rng.randint(6, 8), rng.randint(14, 20), rng.randint(13, 17)
    fall, rise = rng.choice(((2, 4), (2, 3), (3, 2), (4, 2), (5, 2), (3, 3)))
    lefts = [Fraction(n - i, n) for i in range(n)]
    bias = [first * left**fall + left + 1 for left in lefts]
    variance = [last * Fraction(i, n) ** rise + Fraction(i, n) for i in range(1, n + 1)]
    training = [b + noise * left for b, left in zip(bias, lefts, strict=True)]
    b, v, t = (
        tuple(exact.rounded(scale * height, 1) for height in curve)
        for curve in (bias, variance, training)
    )
    return Curves(Decimal(scale * noise), b, v, rng.choice((t, None)), (0, 0))


def _falls(values: Sequence[Decimal]) -> bool:
    return values[-1] >= 0 and all(a > b for a, b in pairwise(values))
