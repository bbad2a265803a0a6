from decimal import Decimal
from random import Random
from typing import Self

from examdrill.author import Level, Math, Misconception, NumberDraft, Page, Problem, Question
from examdrill.author import Worked
from examdrill.author import exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.mistakes import DEVIATION_FOR_VARIANCE, LEFT_ON_LINK_SCALE
from examdrill_bank.glm._members import MEMBERS, Name, mean_at, second_derivative, variance_function

USUAL_LINK = Misconception("log-as-canonical", "Taking the log link to be canonical")
NO_DISPERSION = Misconception("variance-without-dispersion", "Leaving the dispersion out")
LOGNORMAL = Misconception("lognormal-as-member", "Counting the lognormal as a GLM's distribution")
OUTSIDER = Misconception("outsider-as-member", "Counting any familiar distribution as a member")
NO_COUNTS = Misconception("members-all-continuous", "Leaving out the discrete members")
FIRST_DERIVATIVE = Misconception("swapped-derivatives", "Using the wrong derivative of b")
PLAIN_RATIO = Misconception("power-as-ratio", "Dividing the ratios, not their logs")
PROPORTIONAL = Misconception("variance-proportional", "Scaling the variance as the mean is scaled")

_LINK_OF: dict[Name, Misconception] = {
    name: Misconception(f"link-of-{name.lower().replace(' ', '-')}", f"Using the {name}'s link")
    for name in MEMBERS
}
_LINK_OF["Poisson"] = USUAL_LINK
_FIXED = ("Poisson", "Bernoulli")
_INSIDE = ("normal", "Poisson", "binomial", "gamma", "exponential")
_OUTSIDE = ("lognormal", "Pareto", "uniform", "Cauchy")
# The Tweedie distributions, each with the power of the mean in its variance.
_TWEEDIES = {
    "normal": "0",
    "overdispersed Poisson": "1",
    "compound Poisson-gamma": "between 1 and 2",
    "gamma": "2",
    "inverse Gaussian": "3",
}
_POWER_OF = {
    name: Misconception(
        f"power-of-{name.lower().replace(' ', '-')}", f"Mistaking the {name}'s power"
    )
    for name in _TWEEDIES
}
_LARGEST = 10**6


class ExponentialFamily(Question):
    """Find a canonical link, a mean and a variance from a distribution, or a Tweedie power."""

    title = "The distribution in a GLM"
    serves = ("srm.2.2",)
    mock_steps = (
        mock_step("members", "easy", conceptual=True, stem=False, reword={" also": ""}),
        mock_step("link", "medium", conceptual=True, omit="For one case"),
        mock_step("mean", "medium"),
        mock_step("variance"),
    )
    catches = (USUAL_LINK, NO_DISPERSION, LOGNORMAL, FIRST_DERIVATIVE, PLAIN_RATIO)

    distribution: Name | None = given("The distribution, unless groups is given.", default=None)
    mean: Decimal | None = given(
        "The mean at which to find the variance, up to 1,000,000 in size.", default=None
    )
    theta: Decimal | None = given(
        "In place of mean, the natural parameter: from 0.0001 to 20 in size, or 0. The density is "
        "then shown, and the distribution is not named.",
        default=None,
    )
    dispersion: Decimal = given("The dispersion: 1 for Poisson and Bernoulli.", default=Decimal(1))
    candidates: tuple[str, ...] = given(
        f"Ask which of these are in the family: any of {', '.join(_INSIDE + _OUTSIDE)}.", default=()
    )
    groups: tuple[tuple[Decimal, Decimal], ...] = given(
        "[mean, variance] for two groups, the lower mean first, each from 0.001 to 1,000,000. The "
        "power that they imply must round to 0.00, 3.00 or a value from 1.00 to 2.00.",
        default=(),
    )

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        if level == "hard":
            low, times = rng.randint(2, 6), rng.choice([3, 4, 5])
            between = rng.randint(times + 2, times**2 - 2)
            growth = rng.choice([times, between, between, times**2, times**2, times**3])
            first = low * rng.choice(pick.grid("0.3", "0.9" if growth > times**2 else "2.5", "0.1"))
            first += low * (growth == times)
            groups = (Decimal(low), first), (Decimal(low * times), first * growth)
            third = low * times * rng.choice(pick.decimals("1.5 2 2.5"))
            return cls(groups=groups, mean=Decimal(fmt.trimmed(third)))
        name = rng.choice([*MEMBERS, "gamma"])
        spreads = ("1.5", "6.0", "0.5") if name == "normal" else ("0.2", "0.8", "0.1")
        dispersion = Decimal(1) if name in _FIXED else rng.choice(pick.grid(*spreads))
        if level == "medium":
            sizes = ("0.02", "0.40", "0.02") if name[0] in "gi" else ("1.1", "2.9", "0.1")
            sign = 1 if name in ("normal", "Poisson") else -1
            theta = sign * rng.choice(pick.grid(*sizes))
            return cls(distribution=name, theta=theta, dispersion=dispersion)
        inside = rng.sample([other for other in _INSIDE if other != name], rng.randint(1, 3))
        listed = [*inside, "lognormal", *rng.sample(_OUTSIDE[1:], 4 - len(inside))]
        return cls(
            distribution=name,
            mean=rng.choice(pick.grid(*MEMBERS[name].means)),
            dispersion=dispersion,
            candidates=tuple(sorted(listed, key=str.lower)),
        )

    def validate(self) -> None:
        name, mean, theta = self.distribution, self.mean, self.theta
        require(bool(name) != bool(self.groups), "distribution", "or groups is needed, not both")
        require((mean is None) != (theta is None), "mean", "or theta is needed, but not both")
        require(0 < self.dispersion <= _LARGEST, "dispersion", "must be above 0, up to 1,000,000")
        require(name not in _FIXED or self.dispersion == 1, "dispersion", f"is 1 for the {name}")
        known = set(self.candidates) & {*_INSIDE, *_OUTSIDE}
        require(len(known) == len(self.candidates), "candidates", "has a repeated or unknown name")
        if mean is not None:
            require(abs(mean) <= _LARGEST, "mean", "must be at most 1,000,000 in size")
            require(mean > 0 or name == "normal", "mean", "must be positive")
            require(mean < 1 or name != "Bernoulli", "mean", "must be below 1")
        if theta is not None:
            require(name, "theta", "cannot be given with groups")
            is_modest = not theta or 1 <= 10_000 * abs(theta) <= 200_000
            require(is_modest, "theta", "must be 0, or from 0.0001 to 20 in size")
            require(theta < 0 or name in ("normal", *_FIXED), "theta", "must be negative")
        if self.groups:
            require(len(self.groups) == 2, "groups", "needs two groups")
            in_range = all(1 <= 1000 * x <= 1000 * _LARGEST for row in self.groups for x in row)
            require(in_range, "groups", "must hold values from 0.001 to 1,000,000")
            require(self.groups[0][0] < self.groups[1][0], "groups", "needs the lower mean first")
            p = exact.rounded(self._power.value, 2)
            require(p in (0, 3) or 1 <= p <= 2, "groups", f"implies a power of {fmt.num(p)}")

    def pose(self) -> Problem:
        page = Page()
        if self.distribution is None:
            self._pose_groups(page)
        elif self.theta is None:
            self._pose_named(page, self.distribution)
        else:
            self._pose_density(page, self.distribution, worked(self.theta))
        return page.problem()

    def _pose_named(self, page: Page, name: Name) -> None:
        mean, tex = worked(self.mean or 0), MEMBERS[name].variance
        page.say(rf"""A GLM uses the {name} distribution. For one case the mean is $\mu = {mean}$,
            and the dispersion is $\phi = {worked(self.dispersion)}$.""")
        if self.candidates:
            self._members(page)
        self._link(page, name)
        part = self._variance(page, name, mean)
        part.hint(r"The variance is $\phi$ times the variance function, $V(\mu)$.")
        page.check(rf"""The variance function, ${tex}$, is $d\mu/d\theta$ for the canonical link
            $\theta = {MEMBERS[name].theta}$.""")

    def _pose_density(self, page: Page, name: Name, theta: Worked) -> None:
        member = MEMBERS[name]
        page.say("A GLM's target $Y$ has the density or probability function")
        page.say(Math(r"f(y) = \exp\left(\frac{y\theta - b(\theta)}{\phi} + c(y, \phi)\right),"))
        page.say(rf"""where $b(\theta) = {member.b}$. For one case, $\theta = {theta}$ and
            $\phi = {worked(self.dispersion)}$.""")
        self._link(page, name)
        mean, least = mean_at(name, theta), None if name == "normal" else 0
        part = page.number("mean", mean, places=3, unit="", within=(least, None))
        part.ask("What is the mean of $Y$ for this case?")
        part.called("mean", "mu", "E(Y)", "E[Y]")
        part.hint(r"The mean and the variance come from the derivatives of $b(\theta)$.")
        part.step(rf"The mean is $b'(\theta) = {member.first}$, so $\mu = {mean:=3}$.")
        part.trap(LEFT_ON_LINK_SCALE, theta, r"That is $\theta$. The mean is $b'(\theta)$.")
        part.trap(FIRST_DERIVATIVE, variance_function(name, mean))
        part.why(rf"That is $b''(\theta)$. The mean is the first derivative, ${member.first}$.")
        part = self._variance(page, name, part.answer)
        part.hint(r"Differentiate $b(\theta)$ twice, and remember $\phi$.")
        part.route(self.dispersion * second_derivative(name, theta))
        part.trap(FIRST_DERIVATIVE, self.dispersion * mean)
        part.why(rf"That uses $b'(\theta)$. The variance needs $b''(\theta) = {member.second}$.")
        page.check(rf"""This is the {name} distribution, whose variance function is known to be
            ${member.variance}$.""")

    def _members(self, page: Page) -> None:
        inside = [name for name in self.candidates if name in _INSIDE]
        outside = [name for name in self.candidates if name in _OUTSIDE]
        part = page.cases("members", inside, self.candidates, unit="distributions")
        part.ask(f"""Which of these distributions are also in the linear exponential family, which
            GLMs use: {fmt.listing(self.candidates)}?""")
        part.hint(r"In the log of the density, $\theta$ must multiply $y$ itself.")
        part.step(r"""A member's log density is $(y\theta - b(\theta))/\phi + c(y, \phi)$, over a
            range that does not depend on $\theta$.""")
        part.step(f"Of those listed, that holds for: {fmt.listing(inside)}.")
        if "lognormal" in outside:
            part.trap(LOGNORMAL, [*inside, "lognormal"])
            part.why(r"The lognormal's parameter multiplies $\ln y$, not $y$, so it is no member.")
        if others := [name for name in outside if name != "lognormal"]:
            part.trap(OUTSIDER, [*inside, others[0]])
            part.why(rf"The {others[0]} has no parameter that multiplies $y$ in its log density.")
        part.trap(NO_COUNTS, [name for name in inside if name not in ("Poisson", "binomial")])
        part.why("A member may be discrete, as the Poisson and the binomial are.")

    def _link(self, page: Page, name: Name) -> None:
        member = MEMBERS[name]
        part = page.choice("link", name, self.shuffled({n: m.link for n, m in MEMBERS.items()}))
        part.ask("What is this distribution's canonical link, apart from any constant factor?")
        part.hide_names()
        part.wording("gamma", "reciprocal", "1/mu", "1/μ")
        part.wording("inverse Gaussian", "inverse squared", "1/mu^2", "1/μ^2")
        part.wording("Poisson", "ln", "natural log")
        part.wording("Bernoulli", "log odds")
        part.hint(r"The canonical link turns the mean $\mu$ into the natural parameter $\theta$.")
        if self.theta is None:
            part.step(rf"For the {name}, $b(\theta) = {member.b}$.")
        part.step(rf"""Solve $\mu = b'(\theta) = {member.first}$ to get $\theta = {member.theta}$,
            which is the {member.link.lower()} link.""")
        for other, mistake in _LINK_OF.items():
            part.wording(other, f"{MEMBERS[other].link} link")
            part.trap(mistake, other, f"That is canonical for the {other}, not for the {name}.")
            if (name, other) == ("gamma", "Poisson"):
                part.add("A gamma GLM usually has a log link, but by choice.")

    def _variance(self, page: Page, name: Name, mean: Worked) -> NumberDraft:
        phi, member = worked(self.dispersion), MEMBERS[name]
        is_rounded = self.theta is not None
        function = variance_function(name, mean.result(4) if is_rounded else mean)
        variance, places = phi * function, 2 if function.value > 1 else 3
        part = page.number("variance", variance, places=places, unit="", within=(0, None), marks=2)
        part.ask("What is the variance of the target for this case?")
        part.called("variance", "var", "Var(Y)")
        if is_rounded:
            part.step(rf"Here $b''(\theta) = {member.second}$.")
            part.add(rf"In terms of the mean, that is $V(\mu) = {member.variance}$.")
        else:
            part.step(rf"The {name} has the variance function $V(\mu) = {member.variance}$.")
        part.step(rf"The variance is $\phi V(\mu) = {variance:={places}}$.")
        part.trap(NO_DISPERSION, function, rf"That is $V(\mu)$ alone. Multiply by $\phi = {phi}$.")
        part.trap(DEVIATION_FOR_VARIANCE, variance.sqrt(), "That is the standard deviation.")
        if not is_rounded and mean.value > 0:
            part.trap(PROPORTIONAL, phi * mean, r"That takes $V(\mu) = \mu$, as for a Poisson.")
        return part

    @property
    def _ratios(self) -> tuple[Worked, Worked]:
        """How many times as great the second group's mean is, and its variance."""
        (low, first), (high, second) = self.groups
        return worked(high) / low, worked(second) / first

    @property
    def _power(self) -> Worked:
        means, variances = self._ratios
        return variances.ln() / means.ln()

    def _pose_groups(self, page: Page) -> None:
        (means, variances), power = self._ratios, self._power
        page.say(r"""A GLM's target has a Tweedie distribution, with the same dispersion and the
            same power $p$ in every group. The model gives these moments.""")
        rows = [(name, *row) for name, row in zip("AB", self.groups, strict=True)]
        page.say(table(["Group", "Mean", "Variance"], rows))
        part = page.number("power", power, places=2, unit="")
        part.ask("What is $p$?")
        part.called("p", "power")
        part.hint("Write each variance in terms of its mean, and divide one by the other.")
        part.step(r"The variance is $\phi \mu^p$, and $\phi$ cancels in a ratio.")
        part.step(f"Take logs of the two ratios: $p = {power:=2}$.")
        part.trap(
            PLAIN_RATIO, variances / means, "The means' ratio is raised to $p$, so take logs."
        )
        part.trap(DEVIATION_FOR_VARIANCE, power / 2, "That is the standard deviation's power.")
        self._tweedie(page, exact.rounded(power.value, 2))
        self._extend(page, part.answer)
        page.check(f"""From A to B the mean is multiplied by {means:2}. Raised to $p$, that must
            give the variance's multiplier, {variances:2}.""")

    def _tweedie(self, page: Page, p: Decimal) -> None:
        named = {power: name for name, power in _TWEEDIES.items()}
        key = named.get(fmt.trimmed(p), "compound Poisson-gamma")
        options = {name: f"The {name}" for name in _TWEEDIES}
        part = page.choice("distribution", key, self.shuffled(options))
        part.ask("Which distribution has a variance that depends on the mean in this way?")
        part.wording("overdispersed Poisson", "Poisson", "quasi-Poisson")
        part.wording("normal", "Gaussian")
        for name in _TWEEDIES:
            part.wording(name, f"{name} distribution")
        part.hint("Recall the power of the mean in each distribution's variance.")
        part.step(f"Here $p$ is {fmt.num(p)}, and the {key}'s power is {_TWEEDIES[key]}.")
        for name, mistake in _POWER_OF.items():
            part.trap(mistake, name, f"The {name}'s power is {_TWEEDIES[name]}, not {fmt.num(p)}.")

    def _extend(self, page: Page, power: Worked) -> None:
        mean, (known, spread), p = worked(self.mean or 0), self.groups[1], power.result(4)
        variance, phi = spread * (mean / known).result() ** p, spread / worked(known) ** p
        part = page.number("variance", variance, places=1, unit="", within=(0, None), marks=2)
        part.ask(f"What is the variance in a third group, whose mean is {mean}?")
        part.called("variance", "var", "Var(Y)")
        part.route(phi * mean**p, *(v * (mean / m) ** p for m, v in self.groups[:1]))
        part.hint("Compare the third group with group B, so that the dispersion cancels.")
        part.step(
            rf"Scale group B's variance by the means' ratio to the power $p$: ${variance:=1}$."
        )
        part.trap(NO_DISPERSION, mean**p, rf"That is $\mu^p$ alone, and $\phi$ is about {phi:3}.")
        part.trap(PROPORTIONAL, spread * mean / known, f"That takes $p$ to be 1, not {power:2}.")
        part.trap(DEVIATION_FOR_VARIANCE, variance.sqrt(), "That is the standard deviation.")
