"""The written part of `read-biplot`: what a component means, in a manager's words."""

from collections.abc import Mapping
from decimal import Decimal

from examdrill.author import Page, fmt
from examdrill_bank.common.businesses.setting import Setting

Values = Mapping[str, Decimal]


def dominant(deviations: Values) -> str | None:
    """The variable whose standard deviation is at least twice any other's."""
    top, second, *_ = sorted(deviations, key=lambda name: -deviations[name])
    return top if deviations[top] >= 2 * deviations[second] else None


def explain_component(
    page: Page, s: Setting[None], component: str, loadings: Values, deviations: Values | None
) -> None:
    largest = max(loadings, key=lambda name: abs(loadings[name]))

    def profile(share: str) -> str:
        """From the loadings that are at least this share of the largest."""
        least, sides = Decimal(share) * abs(loadings[largest]), []
        for side, sign in (("above", 1), ("below", -1)):
            if words := [s.variable(n).words for n, x in loadings.items() if sign * x >= least]:
                sides.append(f"{side} average for {fmt.listing(words)}")
        return ", but ".join(sides)

    beyond = ", beyond what PC1 shows" if component == "PC2" else ""
    part = page.written("explain", marks=3)
    part.ask(f"""Explain to {s.reader}, who is not a statistician, what a principal component is,
        and what a high score on {component} says about a {s.case}.""")
    part.work(5 if deviations else 4)
    part.hint("Look at which loadings are large, and at whether their signs agree.")
    part.model(f"""A principal component blends our {len(loadings)} measures into one score.
        {component} is the blend that best shows how {s.cases} differ{beyond}. A {s.case} with a
        high score tends to be {profile("0.45")}. A low score means the reverse.""")
    part.point("Says that a component sums up several measures in one score.")
    part.point(f"""Says that a high score tends to mean {profile("0.8")}. Measures with smaller
        loadings may be mentioned too.""")
    if deviations and (top := dominant(deviations)):
        spreads = fmt.listing(f"{fmt.grouped(sd)} for `{name}`" for name, sd in deviations.items())
        part.ask(f"""Then say what PC1 would have shown without standardising, given standard
            deviations of {spreads}.""")
        part.model(f"""Had we not put the measures on a common scale, PC1 would mostly have followed
            {s.variable(top).words}, only because those figures vary most in their own units.""")
        part.point(f"Says that `{top}` would dominate PC1, because it has the largest spread.")
    else:
        part.point("Uses plain words, with no unexplained terms such as loading.")
    part.weak(f"""{component} is a linear combination of the features, and its largest loading is on
        `{largest}`.""")
    part.why(
        f"It is jargon to {s.reader}, and never says what a {s.case} that scores high is like."
    )
