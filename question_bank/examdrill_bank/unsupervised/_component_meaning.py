"""The written part of `read-biplot`: what a component means, in a manager's words."""

from collections.abc import Mapping
from decimal import Decimal

from examdrill.author import Page, fmt
from examdrill_bank.common.businesses.setting import Setting

Values = Mapping[str, Decimal]


def explain_component(
    page: Page, s: Setting[None], component: str, loadings: Values, ruler: str | None
) -> None:
    """`ruler` is the variable that dominates an unscaled biplot, if one is shown."""
    largest = max(loadings, key=lambda name: abs(loadings[name]))

    def profile(share: str) -> str:
        """From the loadings that are at least this share of the largest."""
        least, sides = Decimal(share) * abs(loadings[largest]), []
        for side, sign in (("above", 1), ("below", -1)):
            if words := [s.variable(n).words for n, x in loadings.items() if sign * x >= least]:
                sides.append(f"{side} average for {fmt.listing(words)}")
        return ", but ".join(sides)

    beyond = ", beyond what PC1 shows" if component == "PC2" else ""
    which = "the standardized " if ruler else ""
    part = page.written("explain", marks=3)
    part.ask(f"""Explain to {s.reader}, who is not a statistician, what a principal component is,
        and what a high score on {which}{component} says about a {s.case}.""")
    part.work(5 if ruler else 4)
    part.hint("Look at which loadings are large, and at whether their signs agree.")
    part.model(f"""A principal component blends our {len(loadings)} measures into one score.
        {component} is the blend that best shows how {s.cases} differ{beyond}. A {s.case} with a
        high score tends to be {profile("0.45")}. A low score means the reverse.""")
    part.point("Says that a component sums up several measures in one score.")
    part.point(f"""Says that a high score tends to mean {profile("0.8")}. Measures with smaller
        loadings may be mentioned too.""")
    if ruler:
        part.ask("Then say why the two biplots differ, and which you would use.")
        part.model(f"""In the original units, PC1 does little but follow {s.variable(ruler).words},
            only because those figures vary most. The measures are in different units, so I would
            use the standardized biplot, which gives each an equal say.""")
        part.point(
            f"Prefers standardizing, since otherwise `{ruler}` dominates through its spread."
        )
    else:
        part.point("Uses plain words, with no unexplained terms such as loading.")
    part.weak(f"""{component} is a linear combination of the features, and its largest loading is on
        `{largest}`.""")
    part.why(
        f"It is jargon to {s.reader}, and never says what a {s.case} that scores high is like."
    )
