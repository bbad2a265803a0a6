from decimal import Decimal
from random import Random
from typing import Self

from examdrill.author import Level, Page, Problem, Worked
from examdrill.author import exact, fmt, mock_step, table, worked
from examdrill_bank.common.businesses.setting import draw_setting
from examdrill_bank.common.mistakes import NO_ROOT, ONE_PER_TERM, UNEXPLAINED_SHARE
from examdrill_bank.common.mistakes import DEVIATION_FOR_VARIANCE
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._squares import Squares, SUMS, SCALES, SHAPES, RESIDUALS
from examdrill_bank.linear._figures import figure, places_for, printed
from examdrill_bank.linear._misconceptions import EXPLAINED_FOR_RESIDUAL, FORGOT_INTERCEPT
from examdrill_bank.linear._misconceptions import INTERCEPT_AS_SLOPE, NOT_ADJUSTED, SS_FOR_MS
from examdrill_bank.linear._misconceptions import VARIANCE_AS_SUM
from examdrill_bank.linear._stories import SETTINGS


class AnovaTable(Squares):
    """Move between sums of squares and s, R squared, adjusted R squared and F."""

    title = "Analysis of variance for a regression"
    serves = ("srm.2.5",)
    mock_steps = (
        mock_step("f", "medium"),
        mock_step("adjusted", "medium"),
        mock_step("r-squared", "hard"),
    )
    catches = (SS_FOR_MS, INTERCEPT_AS_SLOPE, DEVIATION_FOR_VARIANCE, VARIANCE_AS_SUM)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, SETTINGS)
        story, n, k = SETTINGS[name], rng.randint(20, 64), rng.randint(2, 5)
        s, share = stories.draw_scale(rng, story)[1] * 1.2, rng.uniform(0.35, 0.8)
        error = round(s * s * (n - k - 1))
        explained = round(error * share / (1 - share))
        if level == "easy":
            sums = {"regression": explained, "error": error, "total": explained + error}
            del sums[rng.choice(list(sums))]
            return cls(
                rows=n,
                predictors=k,
                known={source: Decimal(value) for source, value in sums.items()},
                wanted=("s", "r_squared", "f"),
                setting=name,
            )
        shapes = rng.sample(list(SHAPES), 3)
        if level == "medium":
            factor = rng.choice(story.factors)
            sizes = {v.name: 1 for v in rng.sample(story.variables[:4], 2)}
            sizes[factor.name] = rng.randint(3, min(5, factor.most_levels)) - 1
            weights = {term: rng.uniform(0.15, 1) for term in sizes}
            unit = explained / sum(weights.values())
            terms = {term: (df, printed(unit * weights[term], 0)) for term, df in sizes.items()}
            terms[RESIDUALS] = n - k - 1, Decimal(error)
            last = [shape for shape in shapes if shape != "r_squared"]
            return cls(terms=terms, wanted=("r_squared", *last), setting=name)
        figures = {
            "s": printed(s, 2),
            "variance": printed((error + explained) / (n - 1), 1),
            "r_squared": printed(share, 3),
            "adjusted": printed(1 - (1 - share) * (n - 1) / (n - k - 1), 3),
            "f": printed(explained / k / s**2, 2),
        }
        known = {figure: figures[figure] for figure in (rng.choice(list(SCALES)), shapes[0])}
        return cls(rows=n, predictors=k, known=known, wanted=(shapes[1],), setting=name)

    def pose(self) -> Problem:
        page = Page()
        self.set_out(page)
        rss, tss = (self.rss.result(), self.tss.result()) if self.is_direct else self._sums(page)
        ask = {"s": self._s, "r_squared": self._r_squared, "adjusted": self._adjusted, "f": self._f}
        for measure in self.wanted:
            if measure not in self.figures:
                ask[measure](page, rss, tss)
        places = places_for(self.rss.value, 1)
        lines = [(self.k, tss - rss), (self.df, rss), (self.n - 1, tss)]
        rows = [
            [source, f"{df:,}", f"{ss:{places}}", f"{ss / df:{places + 1}}"]
            for source, (df, ss) in zip(SUMS.values(), lines, strict=True)
        ]
        page.review(table(["Source", "df", "Sum of squares", "Mean square"], rows))
        page.check(f"""The df add up as the sums of squares do: ${worked(self.k) + self.df:=}$, one
            less than the number of {self.story.cases}. Adjusted $R^2$ is always below $R^2$.""")
        return page.problem()

    def _sums(self, page: Page) -> tuple[Worked, Worked]:
        """Work back to the sum that the known scale gives, and from that to the other."""
        known, places, left = self.figures, places_for(self.rss.value), self.left.result(4)
        titles = {"rss": "residual sum of squares", "tss": "total sum of squares"}
        from_s, called = "s" in known, {"rss": ("RSS", "SSE"), "tss": ("TSS", "SST", "SSTO")}
        name, other = ("rss", "tss") if from_s else ("tss", "rss")
        first = self.rss if from_s else self.tss
        part = page.number(name, first, places=places, unit="", within=(0, None))
        part.ask(f"What is the {titles[name]}?")
        part.called(titles[name], *called[name])
        part.hint("A variance is a sum of squares over its degrees of freedom.")
        if from_s:
            part.step(f"{self._degrees()} RSS is that many times $s^2$: ${first:={places}}$.")
            part.trap(DEVIATION_FOR_VARIANCE, self.df * known["s"])
            part.why(f"Square {known['s']} to get a variance.")
            part.trap(FORGOT_INTERCEPT, (self.df + 1) * known["s"] ** 2, self._degrees())
        else:
            part.step(f"TSS is $n - 1$ times the sample variance: ${first:={places}}$.")
            part.trap(VARIANCE_AS_SUM, self.n * known["variance"])
            part.why(f"A sample variance divides by {self.n - 1:,}, not by {self.n:,}.")
        first = figure(part.answer)
        second = first / left if from_s else first * left
        part = page.number(other, second, places=places, unit="", within=(0, None))
        part.ask(f"What is the {titles[other]}?")
        part.called(titles[other], *called[other])
        part.hint("Find what share of the total sum of squares is left in the residuals.")
        rule = {
            "r_squared": "$1 - R^2$",
            "adjusted": r"$(1 - R^2_{\text{adj}})(n - k - 1)/(n - 1)$",
            "f": "$(n - k - 1)/(n - k - 1 + kF)$, since the regression's sum is $kF$ times $s^2$",
        }[next(shape for shape in SHAPES if shape in known)]
        part.step(f"With $k$ predictors, RSS / TSS is {rule}. That is ${self.left:=4}$.")
        part.step(f"So {other.upper()} is ${second:={places}}$.")
        if "adjusted" in known:
            plain = 1 - worked(known["adjusted"])
            part.trap(NOT_ADJUSTED, first / plain if from_s else first * plain)
            part.why(f"{known['adjusted']} is the adjusted $R^2$, which compares mean squares.")
        if "f" in known:
            part.trap(SS_FOR_MS, first * (1 + known["f"]) if from_s else first / (1 + known["f"]))
            part.why(f"$F$ is a ratio of mean squares, on {self.k} and {self.df:,} df.")
        part.trap(EXPLAINED_FOR_RESIDUAL, first / (1 - left) if from_s else first * (1 - left))
        part.why(f"{1 - left:3} is the share that is explained. The residuals hold the rest.")
        second = figure(part.answer)
        return (first, second) if from_s else (second, first)

    def _degrees(self) -> str:
        if self.terms:
            return f"The terms have {self.k} df in all and the residuals {self.df:,}."
        return f"The residual df are ${worked(self.n) - self.k - 1:=}$."

    def _found(self) -> str:
        """Where the two sums come from."""
        sums = {"RSS": self.rss, "TSS": self.tss}
        shown = [f"{k} is ${v:=}$" if v.operands else f"{k} is {v}" for k, v in sums.items()]
        return f"{fmt.listing(shown)}."

    def _s(self, page: Page, rss: Worked, tss: Worked) -> None:
        s, target = (rss / self.df).sqrt(), self.story.target
        places = places_for(s.value, 2, digits=2)
        part = page.number("s", s, places=places, unit=target.unit, within=(0, None))
        part.ask(f"What is the residual standard error, $s${target.in_unit}?")
        part.called("s", "RSE", "residual standard error", "sigma")
        part.hint("Its square is the mean square of the error.")
        part.step(f"{self._found() if self.is_direct else ''} {self._degrees()}".strip())
        part.step(f"$s = {s:={places}}$.")
        part.trap(NO_ROOT, rss / self.df, "That is the mean square, $s^2$. Take its root.")
        part.trap(FORGOT_INTERCEPT, (rss / (self.df + 1)).sqrt(), self._degrees())
        part.trap(SS_FOR_MS, rss.sqrt())
        part.why(f"Divide RSS by its {self.df:,} df before taking the root.")

    def _r_squared(self, page: Page, rss: Worked, tss: Worked) -> None:
        r_squared = 1 - rss / tss
        part = page.share("r-squared", r_squared, places=3)
        part.ask("What is the model's $R^2$?")
        part.called("R^2", "R2", "R²", "R squared", "R-squared")
        part.hint("It is the share of the total sum of squares that the model explains.")
        if self.is_direct and "s" not in self.wanted:
            part.step(self._found())
        part.step(f"$R^2 = {r_squared:=3}$.")
        part.trap(UNEXPLAINED_SHARE, rss / tss, "That is the share left in the residuals.")
        part.trap(NOT_ADJUSTED, 1 - rss / self.df / (tss / (self.n - 1)))
        part.why("That is the adjusted $R^2$. Use sums of squares, not mean squares.")

    def _adjusted(self, page: Page, rss: Worked, tss: Worked) -> None:
        n, df = self.n, self.df
        adjusted = 1 - (rss / df) / (tss / (n - 1))
        part = page.number("adjusted", adjusted, places=3, unit="", within=(None, 1))
        part.ask("What is the model's adjusted $R^2$?")
        part.called("adjusted R^2", "adjusted R2", "adjusted R²", "adjusted R squared", "adj R2")
        part.hint("Divide each sum of squares by its degrees of freedom before comparing them.")
        part.step(
            f"{self._degrees()} The total has {n - 1:,}.", f"Adjusted $R^2$ is ${adjusted:=3}$."
        )
        part.route(1 - rss / tss * (worked(n - 1) / df), 1 - rss / tss * (n - 1) / df)
        part.trap(NOT_ADJUSTED, 1 - rss / tss)
        part.why("That is $R^2$, which makes no charge for predictors.")
        part.trap(FORGOT_INTERCEPT, 1 - rss / tss * (n - 1) / (df + 1), self._degrees())

    def _f(self, page: Page, rss: Worked, tss: Worked) -> None:
        k, df, explained, r_squared = self.k, self.df, tss - rss, 1 - rss / tss
        f = (explained / k) / (rss / df)
        part = page.number("f", f, places=2, unit="", within=(0, None))
        part.ask("What is the $F$ statistic for the hypothesis that every slope is 0?")
        part.called("F", "F statistic", "F value", "F-ratio", "statistic")
        part.hint("Compare the mean square of the whole regression with that of the error.")
        part.step(f"The regression has {k} df, one for each slope, and the error has {df:,}.")
        part.step(f"$F = {f:=2}$.")
        part.route((r_squared / k) / ((1 - r_squared) / df))
        if self.terms:
            part.trap(ONE_PER_TERM, f * k / (len(self.terms) - 1))
            part.why(f"Add up the terms' Df, which gives {k}: a factor has several slopes.")
        part.trap(INTERCEPT_AS_SLOPE, f * k / (k + 1))
        part.why(f"The intercept is not tested, so the regression has {k} df, not {k + 1}.")
        part.trap(SS_FOR_MS, exact.ratio(explained.value, rss.value))
        part.why(f"Divide the two sums of squares by their df, {k} and {df:,}, first.")
