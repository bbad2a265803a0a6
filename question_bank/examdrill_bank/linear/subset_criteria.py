from itertools import pairwise
from math import log
from random import Random

from examdrill.author import Level, Misconception, Page, Problem, Table, Worked
from examdrill.author import fmt, mock_step, pick, table, worked
from examdrill_bank.common.businesses.setting import draw_setting
from examdrill_bank.common.mistakes import BASE_TEN_LOG, BEST_FIT_WINS
from examdrill_bank.common.statistics import subsets
from examdrill_bank.common.statistics.subsets import Search, Subset
from examdrill_bank.linear import _stories as stories
from examdrill_bank.linear._subset_fits import SubsetFits, Criterion, VARIANCE, SEARCHES, draw_rss
from examdrill_bank.linear._figures import places_for
from examdrill_bank.linear._misconceptions import INTERCEPT_AS_SLOPE, WRONG_DEGREES
from examdrill_bank.linear._stories import SETTINGS

OWN_VARIANCE = Misconception("own-error-variance", "Using each model's own error variance")
OTHER_SEARCH = Misconception("stepwise-as-best", "Confusing stepwise search with best subset")
BEST_SINGLES = Misconception("best-single-predictors", "Ranking predictors by their fits alone")
ONE_A_STEP = Misconception("one-fit-a-step", "Counting only the models that a search keeps")

# For each predictor, 1 if an answer names it and else 0.
Picked = dict[str, Worked]


class SubsetCriteria(SubsetFits):
    """Search the subsets of some predictors, and choose among sizes by Cp, AIC or BIC."""

    title = "Selecting a subset of predictors"
    serves = ("srm.2.5",)
    mock_steps = (
        mock_step("forward", "medium", omit="For a model with"),
        mock_step("backward", "medium", omit="For a model with"),
        mock_step("fits", "hard", stem=False, reword={"If there were": "With"}),
    )
    catches = (OWN_VARIANCE, INTERCEPT_AS_SLOPE)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "SubsetCriteria":
        name, n = draw_setting(rng, SETTINGS), rng.randint(25, 60)
        s = stories.draw_scale(rng, SETTINGS[name])[1]
        criterion: Criterion = "Cp" if level == "easy" else rng.choice(["Mallows", "AIC", "BIC"])
        search: Search = rng.choice(["forward", "backward"])
        misses, size = rng.random() < 0.6, rng.randint(1, 2) if level == "easy" else 2

        def make() -> "SubsetCriteria":
            return cls(
                rows=n,
                rss=draw_rss(rng, 3 if level == "easy" else 4, n, s, decoy=misses),
                criterion=criterion,
                task="best" if level == "easy" else "searches" if level == "medium" else "select",
                search=search if level == "hard" else "forward",
                size=size,
                counted=rng.randint(6, 15) if level == "hard" else 10,
                setting=name,
            )

        def is_clear(drawn: "SubsetCriteria") -> bool:
            steps = [m for way in SEARCHES for m in subsets.candidates(drawn.fits, way) if m[1:]]
            if any(drawn.fits[best] == drawn.fits[second] for best, second, *_ in steps):
                return False
            cost = (log(n) if criterion == "BIC" else 2) * s * s
            scores = {model: float(rss) + cost * len(model) for model, rss in drawn.fits.items()}
            low, runner_up, *_ = sorted(scores[model] for model in drawn.path)
            differs = len({subsets.path(drawn.fits, way)[2] for way in SEARCHES}) > 1
            return runner_up - low > 0.3 * s * s and (differs or not misses)

        return pick.draw_until(make, is_clear)

    def pose(self) -> Problem:
        page = Page()
        self.set_out(page)
        if self.task == "best":
            self._value(page, self.path[self.size], self._of_size(page, "best"))
            self._chosen(page, "best")
        elif self.task == "searches":
            self._of_size(page, "forward")
            self._of_size(page, "backward")
            self._value(page, self.path[self.size])
        else:
            self._count(page)
            self._value(page, self._lowest, self._chosen(page, self.search))
        rate = r"$\ln n$" if self.criterion == "BIC" else "2"
        page.check(f"""Adding a predictor never raises RSS, so RSS can only compare models of one
            size. {self.label} prefers a larger model only if RSS falls by over {rate} times
            ${VARIANCE}$ for each extra predictor, on average.""")
        return page.problem()

    def _trace(self, search: Search, size: int) -> str:
        """The steps by which a search reaches its model of this size."""
        kept = subsets.path(self.fits, search)
        if search == "best":
            return f"Of that size, the model with {self.said(kept[size])} has the lowest RSS."
        walk = kept[: size + 1] if search == "forward" else kept[size:][::-1]
        start, verb = ("no", "adding") if search == "forward" else ("all the", "dropping")
        moves = [f"{self.listed(a ^ b)} ({worked(self.fits[b])})" for a, b in pairwise(walk)]
        return f"From {start} predictors, RSS is lowest on {verb} {', then '.join(moves)}."

    def _of_size(self, page: Page, search: Search) -> Picked:
        key = subsets.path(self.fits, search)[self.size]
        part = page.cases(search, key, self.names, unit="predictors")
        part.ask(f"""Which predictors are in the model of size {self.size} that {SEARCHES[search]}
            keeps?""")
        if search == "best":
            part.hint("Among models of one size, compare RSS.")
        else:
            part.hint("Each step changes one predictor, and no step is ever undone.")
        part.step(self._trace(search, self.size))
        if search != "best":
            part.add(f"That leaves {self.said(key)}.")
        for other in SEARCHES:
            part.trap(OTHER_SEARCH, subsets.path(self.fits, other)[self.size])
            part.why(f"That is what {SEARCHES[other]} keeps. {self._trace(search, self.size)}")
        singles = sorted(self.names, key=lambda name: self.fits[frozenset([name])])
        part.trap(BEST_SINGLES, singles[: self.size])
        part.why("""They are the best one at a time, but what a predictor adds depends on the
            others.""")
        return {name: part.has(name) for name in self.names}

    def _variance_step(self) -> str:
        return f"From the largest model, ${VARIANCE} = {self.variance:=4}$."

    def _value(self, page: Page, model: Subset, picked: Picked | None = None) -> None:
        """`picked` is an earlier answer that names the model, from which the value carries."""
        score, d, title = self.score(model), len(model), self.label
        places = 3 if self.criterion == "AIC" else places_for(self.variance.value, 2)
        key = self.score_of(picked) if picked else score
        part = page.number("value", key, places=places, unit="", marks=2)
        if self.task == "select":
            part.ask(f"""What is the lowest {title} among the models that {SEARCHES[self.search]}
                keeps?""")
        else:
            part.ask(f"What is the lowest {title} of any model with {fmt.counted(d, 'predictor')}?")
        part.called(*(("Cp", "C_p", "C(p)") if "C_p" in title else (title,)))
        part.hint("The error variance is an RSS over its residual degrees of freedom.")
        part.step(self._variance_step())
        part.step(f"With an RSS of {worked(self.fits[model])}, {title} is ${score:={places}}$.")
        part.trap(OWN_VARIANCE, self.score(model, self.own_variance(model)))
        part.why(f"Every model is charged with the largest model's variance, {self.variance:2}.")
        part.trap(INTERCEPT_AS_SLOPE, self.score(model, cost=self.rate * (d + 1)))
        part.why(f"Here $d$ counts only predictors, so it is {d}.")
        part.trap(WRONG_DEGREES, self.score(model, self.variance.operands[0] / self.rows))
        part.why(f"The variance divides RSS by {self.variance.operands[1]}, not by $n$.")
        if self.criterion == "BIC":
            part.trap(BASE_TEN_LOG, self.score(model, cost=self.rate / worked(10).ln() * d))
            part.why(f"Use the natural log of {self.rows:,}, which is {self.rate:3}.")
        if self.task == "searches":
            for search in ("forward", "backward"):
                part.trap(OTHER_SEARCH, self.score(subsets.path(self.fits, search)[d]))
                part.why(f"""That is the {search} search's model. The one with {self.said(model)}
                    is better.""")

    @property
    def _lowest(self) -> Subset:
        return min(self.scores, key=self.scores.__getitem__)

    def _chosen(self, page: Page, search: Search) -> Picked:
        key, title = self._lowest, self.label
        part = page.cases("chosen", key, self.names, unit="predictors", marks=2)
        part.ask(f"""Of the models that {SEARCHES[search]} keeps, one of each size, {title} chooses
            one. Which predictors does it have?""")
        part.work(4)
        part.hint(f"Find the model that is kept at each size, and then compare their {title}.")
        if search != "best":
            part.step(self._trace(search, 0 if search == "backward" else len(self.names)))
        part.step(self._variance_step(), self._score_table())
        part.step(f"The lowest is with {self.said(key)}.")
        part.trap(BEST_FIT_WINS, self.names, "The largest model always has the lowest RSS.")
        if search != "best":
            overall = min(subsets.path(self.fits, "best"), key=lambda m: self.score(m).value)
            part.trap(OTHER_SEARCH, overall)
            part.why("That is the best of all the subsets, but this search never keeps it.")
        # With each model's own variance, this form of Cp all but always makes the same choice.
        if self.criterion != "Cp":
            own = min(self.path, key=lambda m: self.score(m, self.own_variance(m)).value)
            part.trap(OWN_VARIANCE, own)
            part.why(f"Use one variance, {self.variance:2}, for all the models.")
        return {name: part.has(name) for name in self.names}

    def _score_table(self) -> Table:
        rows = [
            [self.listed(model), fmt.grouped(self.fits[model]), fmt.grouped(score, 3)]
            for model, score in self.scores.items()
        ]
        return table(["Predictors", "RSS", self.label], rows)

    def _count(self, page: Page) -> None:
        p, search = self.counted, self.search
        part = page.count("fits", subsets.models_fitted(p, search), unit="models", within=(1, None))
        part.ask(f"""If there were {p} predictors, how many models would {SEARCHES[search]} fit?
            Include the model with no predictors and the model with all of them.""")
        part.hint("How many models are tried at each step?")
        if search == "best":
            part.step(f"Each predictor is in or out: ${worked(2) ** p:=}$.")
        else:
            part.step(f"""After the starting model it tries {p}, then {p - 1}, and so on down to 1:
                ${1 + worked(p) * (p + 1) / 2:=}$.""")
        other: Search = "forward" if search == "best" else "best"
        part.trap(ONE_A_STEP, p + 1, "That many are kept, but each was chosen from several.")
        part.trap(OTHER_SEARCH, subsets.models_fitted(p, other), f"That is for {SEARCHES[other]}.")
