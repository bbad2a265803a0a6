"""A linear predictor that bends, by a square, a hinge or bins."""

from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from examdrill.author import Exact, Worked
from examdrill.author import exact, fmt, worked
from examdrill_bank.common.businesses import general, health, home, motor, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount

Form = Literal["square", "hinge", "bins"]
Shape = Literal["valley", "peak", "rises", "falls"]
SettingName = Literal["general", "drivers", "cars", "members", "bmi", "workers", "houses"]

SETTINGS: dict[SettingName, Setting[Amount]] = {
    "general": Setting(general.CASES, general.TARGET, (general.X,)),
    "drivers": Setting(motor.CLAIMS, motor.REPAIR_COST, (motor.DRIVER_AGE.over(range(20, 66)),)),
    "cars": Setting(motor.REPAIRS, motor.REPAIR_COST, (motor.CAR_AGE,)),
    "members": Setting(health.MEMBERS, health.ANNUAL_COST, (health.AGE.over(range(20, 61)),)),
    "bmi": Setting(health.MEMBERS, health.ANNUAL_COST, (health.BMI.over(range(16, 37)),)),
    "workers": Setting(workers.CLAIMS, workers.MEDICAL_COST, (workers.AGE.over(range(20, 56)),)),
    "houses": Setting(home.CLAIMS, home.STORM_DAMAGE, (home.HOUSE_AGE.over(range(1, 61)),)),
}
# The stories in which each shape is believable.
SHAPES: dict[Shape, tuple[SettingName, ...]] = {
    "valley": ("drivers", "bmi"),
    "peak": ("workers", "houses", "cars"),
    "rises": ("members", "workers", "houses"),
    "falls": ("drivers", "cars"),
}


class Curve(NamedTuple):
    form: Form
    coefficients: tuple[Decimal, ...]
    knots: tuple[int, ...]

    def at(self, x: Exact) -> Worked:
        b0, b1, b2 = map(worked, self.coefficients)
        if self.form == "square":
            return b0 + b1 * x + b2 * worked(x) ** 2
        if self.form == "hinge":
            return b0 + b1 * x + b2 * max(x - self.knots[0], 0)
        place = self._bin(x)
        return b0 + b1 * int(place == 1) + b2 * int(place == 2)

    def shape(self, low: int, high: int) -> Shape:
        _, b1, b2 = self.coefficients
        start, end = {
            "square": (b1 + 2 * b2 * low, b1 + 2 * b2 * high),
            "hinge": (b1, b1 + b2),
            "bins": (b1, b2 - b1),
        }[self.form]
        if start * end < 0:
            return "valley" if start < 0 else "peak"
        return "rises" if start + end > 0 else "falls"

    def detail(self, shape: Shape) -> str:
        """What follows the shape in a description: `, turning at about 40`."""
        _, b1, b2 = self.coefficients
        if self.form == "bins":
            return f", in steps at {self.knots[0]:,} and {self.knots[1]:,}"
        if shape in ("valley", "peak"):
            turn = self.knots[0] if self.knots else exact.fraction(-b1) / exact.fraction(2 * b2)
            return f", turning at about {fmt.grouped(turn, 0)}"
        pace = "quickly" if (b2 > 0) == (shape == "rises") else "slowly"
        return f", more {pace} above {self.knots[0]:,}" if self.knots else f", ever more {pace}"

    def estimates(self, name: str) -> dict[str, Decimal]:
        """The coefficients under the names that R gives them."""
        terms = [name, f"I({name}^2)"]
        if self.form == "hinge":
            terms = [name, f"pmax({name} - {self.knots[0]}, 0)"]
        elif self.form == "bins":
            terms = [f"band[{self.knots[0]},{self.knots[1]})", f"band[{self.knots[1]},Inf)"]
        return dict(zip(["(Intercept)", *terms], self.coefficients, strict=True))

    def gloss(self, name: str) -> str:
        """What the output's terms mean."""
        last = list(self.estimates(name))[-1]
        if self.form == "square":
            return f"The term `{last}` is its square."
        if self.form == "hinge":
            return f"The hinge `{last}` is the larger of `{name} - {self.knots[0]}` and 0."
        return f"It is cut into the factor `band`: {'; '.join(self._bins())}."

    def terms_at(self, x: int) -> str:
        if self.form == "square":
            return f"The square is ${worked(x) ** 2:=}$."
        if self.form == "bins":
            return f"{x:,} is in the bin “{self._bins()[self._bin(x)]}”."
        if x <= self.knots[0]:
            return f"{x:,} is not above the knot, so the hinge is 0."
        return f"The hinge is ${worked(x) - self.knots[0]:=}$."

    def _bin(self, x: Exact) -> int:
        return sum(x >= knot for knot in self.knots)

    def _bins(self) -> list[str]:
        first, second = self.knots
        return [f"under {first:,}", f"{first:,} to under {second:,}", f"{second:,} and over"]


def draw_curve(
    rng: Random, setting: Setting[Amount], form: Form, shape: Shape, *, is_log: bool
) -> Curve:
    """A curve of this shape over the predictor's values, with a typical mean in the middle."""
    low, high = setting.numeric.span
    span, typical = high - low, rng.randint(*map(int, setting.target.typical))
    swing = Fraction(rng.randint(20, 45) * (1 if is_log else typical), 100)
    first = -1 if shape in ("valley", "falls") else 1
    second = 1 if shape in ("valley", "rises") else -1
    knots: tuple[int, ...] = ()
    if form == "square":
        bend, percent = second, rng.randint(35, 60)
        if first == second:
            is_early = 2 * low >= span and rng.random() < 0.5
            bend = first if is_early else -first
            percent = -rng.randint(10, 25) if is_early else rng.randint(110, 130)
        turn = low + Fraction(percent * span, 100)
        b2 = exact.rounded(bend * swing / max(turn - low, high - turn) ** 2, 2)
        slopes = (exact.rounded(-2 * exact.fraction(b2) * turn, 1), b2)
    elif form == "hinge":
        knots = (low + rng.randint(35, 60) * span // 100,)
        paces = rng.sample([rng.randint(6, 10), rng.randint(18, 26)], 2)
        before, after = (exact.rounded(swing * pace / (10 * span), 4 * is_log) for pace in paces)
        slopes = (first * before, second * after - first * before)
    else:
        knots = tuple(low + rng.randint(p, p + 10) * span // 100 for p in (28, 60))
        one, two = (exact.rounded(swing * rng.randint(40, 90) / 100, 0) for _ in range(2))
        slopes = (first * one, first * one + second * (two + (two == one)))
    middle = exact.fraction(Curve(form, (Decimal(0), *slopes), knots).at((low + high) // 2).value)
    intercept = (exact.ln(typical) if is_log else typical) - middle
    return Curve(form, (exact.rounded(intercept, 4 * is_log), *slopes), knots)
