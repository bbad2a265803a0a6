"""The coefficients of a log-link GLM, and whether two levels differ."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from random import Random

from examdrill.author import Code, Exact, Misconception, Page
from examdrill.author import exact, fmt, require, worked
from examdrill_bank.common.printouts.glm import estimate_listing
from examdrill_bank.common.scenarios.fitted_glm import PLACES, draw_between, draw_errors
from examdrill_bank.common.scenarios.glm_settings import MEANS
from examdrill_bank.framing._outputs import Advice, Output, whole_percent

UPSIDE_DOWN = Misconception("error-over-estimate", "Dividing the standard error by the estimate")
OTHER_ROW = Misconception("read-other-coefficient", "Reading the row of another term")

SETTINGS = {str(name): setting for name, setting in MEANS.items() if name != "general"}
_TERMS = ("intercept", "slope", "near", "far")
_LARGEST = 20


class Coefficients(Output):
    """`near` is the middle level's coefficient. `far` is positive if the baseline is the lowest."""

    names = (*_TERMS, *(f"{term}_error" for term in _TERMS))

    def __init__(self, setting: str, figures: Mapping[str, Decimal]) -> None:
        super().__init__(figures)
        require(setting in SETTINGS, "setting", f"must be {fmt.listing(SETTINGS, last='or')}")
        self.context, self.reader = SETTINGS[setting], SETTINGS[setting].reader
        self.b = {term: figures[term] for term in _TERMS}
        self.errors = {term: figures[f"{term}_error"] for term in _TERMS}
        require(min(self.errors.values()) > 0, "figures", "must have positive errors")
        are_modest = all(0 < abs(b) <= _LARGEST for b in self.b.values())
        require(are_modest, "figures", f"needs nonzero coefficients of at most {_LARGEST} in size")
        lies_between = 0 < Fraction(self.b["near"]) / Fraction(self.b["far"]) < 1
        require(lies_between, "figures", "must have near between 0 and far")
        is_clear = abs(self.b["far"]) > max(2 * self.errors["far"], abs(self.b["slope"]))
        require(is_clear, "figures", "must have far significant, and larger than the slope")
        levels = self.context.factor.levels
        self.base, self.near, self.far = levels if self.b["far"] > 0 else levels[::-1]
        self.z = worked(self.b["near"]) / self.errors["near"]

    @classmethod
    def draw(cls, rng: Random) -> tuple[str, dict[str, Decimal]]:
        name = rng.choice(list(SETTINGS))
        s, sign = SETTINGS[name], rng.choice((1, -1))
        slope = draw_between(rng, s.target.slopes[s.numeric])
        sizes = {"slope": slope, "effect": Decimal("0.18")}
        errors = draw_errors(rng, s, ["intercept", "slope", "effect", "effect"], sizes)
        z = draw_between(rng, rng.choice([("0.40", "1.30"), ("2.80", "4.20")]), "0.01")
        near = sign * exact.rounded(z * errors[2], PLACES)
        far = sign * draw_between(rng, ("0.4200", "0.6500"))
        added = exact.mean([0, near, far]) + exact.mean(s.numeric.span) * Fraction(slope)
        typical = exact.ln(draw_between(rng, s.target.typical, "0.01"))
        values = (exact.rounded(typical - added, PLACES), slope, near, far, *errors)
        return name, dict(zip(cls.names, values, strict=True))

    def show(self, page: Page) -> None:
        s = self.context
        page.say(f"""{s.story} Its GLM has a log link, `{s.numeric.name}` is {s.numeric.meaning},
            and `{s.factor.name}` has the levels {fmt.listing(sorted(s.factor.levels))}. It will
            budget for {self.near} apart from {self.base} only if the two differ at the 5% level
            of significance.""")
        page.say(self._listing())

    def ask_figure(self, page: Page) -> None:
        part = page.number("figure", abs(self.z), places=2, unit="")
        part.ask(f"""What is the absolute value of the test statistic for the difference between
            {self.near} and {self.base}?""")
        part.called("z", "t", "z value", "t value", "test statistic", "statistic")
        part.hint("Find the row that compares those two levels.")
        part.step(f"{self.base} is the baseline, so use `{self._term(self.near)}`.")
        part.step(f"Divide its estimate by its standard error: ${abs(self.z):=2}$.")
        part.trap(OTHER_ROW, abs(worked(self.b["far"]) / self.errors["far"]))
        part.why(f"That compares {self.far} with {self.base}.")
        part.trap(UPSIDE_DOWN, abs(1 / self.z), "The statistic is the estimate over its error.")

    def facts(self) -> dict[str, str]:
        s, slope, far, error = self.context, self.b["slope"], self.b["far"], self.errors["far"]
        return {
            "outcome": s.target.outcome,
            "numeric": s.numeric.name,
            "factor": s.factor.name,
            "base": self.base,
            "near": self.near,
            "far": self.far,
            "far_term": self._term(self.far),
            "top": self.far if far > 0 else self.base,
            "not_top": self.base if far > 0 else self.near,
            "moves": "rises" if slope > 0 else "falls",
            "not_moves": "falls" if slope > 0 else "rises",
            "slope": fmt.num(slope),
            "near_effect": fmt.num(self.b["near"]),
            "far_effect": fmt.num(far),
            "far_error": fmt.num(error),
            "far_multiplier": fmt.num(exact.exp(far), 2),
            "far_change": _change(exact.exp(far) - 1),
            "far_as_percent": _change(far),
            "ten_multiplier": fmt.num(exact.exp(10 * slope), 2),
            "one_multiplier": fmt.num(exact.exp(slope), 2),
            "interval": _around(far, Decimal("1.96") * error),
            "narrow_interval": _around(far, error),
        }

    def advice(self) -> Advice:
        s, go = self.context, abs(Fraction(self.z.value)) > Fraction("1.96")
        these, those = (s.factor.group.format(level) for level in (self.near, self.base))
        chance = "too large to put down to chance" if go else "small enough to be due to chance"
        return Advice(
            go=go,
            plain=(
                "Budget for the two apart, as the gap is unlikely to be luck",
                "Treat the two as one group, since the gap could well be luck",
            ),
            jargon=(
                "Retain the dummy variable, since its Wald test rejects the null",
                "Collapse the factor levels, as the null cannot be rejected",
            ),
            idle="The two groups are alike in some ways and differ in others",
            finding=f"""Other things being equal, we estimate that the {s.target.outcome} is about
                {_change(exact.exp(self.b["near"]) - 1)} for {these} than for {those}. With the data
                that we have, that gap is {chance}.""",
            caveat="the size of the gap is uncertain, and more data could change the picture",
        )

    def _term(self, level: str) -> str:
        return self.context.factor.name + level

    def _listing(self) -> Code:
        rows = {"(Intercept)": "intercept", self.context.numeric.name: "slope"}
        rows |= sorted([(self._term(self.near), "near"), (self._term(self.far), "far")])
        estimates = {row: self.b[term] for row, term in rows.items()}
        return estimate_listing(estimates, [self.errors[term] for term in rows.values()])


def _change(share: Exact) -> str:
    return f"{whole_percent(abs(Fraction(share)))} {'higher' if share > 0 else 'lower'}"


def _around(centre: Decimal, reach: Decimal) -> str:
    return f"{fmt.num(centre - reach, 2)} to {fmt.num(centre + reach, 2)}"
