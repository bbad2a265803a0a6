from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Literal, Self, get_args

from examdrill.author import Level, Misconception, Page, Problem, Question, Unit
from examdrill.author import exact, fmt, given, mock_step, plot, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.claims import judge_claim
from examdrill_bank.common.mistakes import COUNTED_EVERY_LEVEL, UNEXPLAINED_SHARE
from examdrill_bank.common.scenarios.points import SETTINGS, SettingName
from examdrill_bank.unsupervised._cluster_plot import Cloud, ask_scaling, draw_cloud, require_cloud
from examdrill_bank.unsupervised._elbow import draw_means, draw_starts, draw_within, elbow_of

LEAST_WITHIN = Misconception("least-within-ss", "Choosing the least within-cluster sum of squares")
PAST_ELBOW = Misconception("past-the-elbow", "Going one cluster past the elbow")
BIGGEST_FALL = Misconception("stopped-at-biggest-fall", "Stopping after the biggest fall")
FIRST_START = Misconception("trusted-one-start", "Trusting a single random start")
MEAN_START = Misconception("averaged-starts", "Averaging the random starts")
AS_NUMERIC = Misconception("cluster-as-numeric", "Treating a cluster's number as a quantity")
ALWAYS_USEFUL = Misconception("clusters-must-predict", "Assuming that clusters predict the target")
NEVER_USEFUL = Misconception(
    "clusters-cannot-predict", "Dismissing clusters that predict the target"
)
LAST_STEP = Misconception("share-of-last-step", "Counting only the last cluster's gain")
SHORT = Misconception("clusters-short-of-target", "Stopping one cluster short of the target")

Claim = Literal["one-start", "many-starts", "same-labels", "rescaled", "with-target", "outlier"]

CLUSTERS = Unit("clusters", also=("groups", "centres", "centers"))
_CLAIMS = Path(__file__).with_suffix(".toml")


class ElbowAndClusters(Question):
    """Choose the number of K-means clusters, and judge the clusters as a feature."""

    title = "How many clusters, and what use are they?"
    serves = ("pa.3.3", "srm.5.4")
    mock_steps = (
        mock_step("elbow", conceptual=True, omit="colleague"),
        mock_step("fewest", "medium"),
    )
    catches = (LEAST_WITHIN,)

    within: tuple[tuple[Decimal, ...], ...] = given(
        "For each of up to 4 random starts, the total within-cluster sum of squares at K = 1, 2 "
        "and so on, from 4 to 10 values. One start is plotted. The elbow is asked for only if one "
        "fall, and no other, is at least three times the next."
    )
    k: int | None = given(
        "With one start, ask for the share explained and the coefficients at this K. With more, "
        "ask what they report together there.",
        default=None,
    )
    goal: Decimal | None = given(
        "Ask for the fewest clusters that explain this share.", default=None
    )
    means: tuple[Decimal, ...] = given(
        "A target's mean in each of 3 to 8 clusters. They must lie within two standard errors of "
        "each other, or else both rise and fall by over six.",
        default=(),
    )
    error: Decimal | None = given("The standard error of each of those means.", default=None)
    cloud: Cloud | None = given(
        "2 to 4 clusters of up to 50 points each, to ask whether they were standardized. One "
        "variable's range must be over five times the other's.",
        default=None,
    )
    axes: tuple[str, str] = given("The variables in `cloud`.", default=("x", "y"))
    claim: Claim | None = given("A colleague's claim to judge in writing.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, elbow, k = draw_setting(rng, SETTINGS), rng.randint(2, 5), rng.randint(3, 6)
        least = draw_within(rng, elbow)
        if level == "hard":
            axes, cloud = draw_cloud(rng, name)
            k = rng.randint(max(3, elbow), 6)
            # The other claims would tell the answer to a keyed part.
            claim = rng.choice([c for c in get_args(Claim) if c not in ("many-starts", "rescaled")])
            return cls(
                within=draw_starts(rng, least, elbow, k),
                k=k,
                cloud=cloud,
                axes=axes,
                claim=claim,
                setting=name,
            )
        claim = rng.choice(get_args(Claim))
        if level == "easy":
            return cls(within=(least,), k=k, claim=claim, setting=name)
        shares = [100 - 100 * float(w) / float(least[0]) for w in least]
        goals = [
            g for g in range(40, 95, 5) if g < shares[-1] and min(abs(g - s) for s in shares) > 0.5
        ]
        goal = rng.choice(goals)
        means, error = draw_means(rng, int(SETTINGS[name].target.typical[0]))
        return cls(
            within=(least,),
            goal=Decimal(goal).scaleb(-2),
            means=means,
            error=error,
            claim=claim,
            setting=name,
        )

    @property
    def least(self) -> list[Decimal]:
        """The best start at each K."""
        return [min(values) for values in zip(*self.within, strict=True)]

    @property
    def is_useful(self) -> bool:
        return max(self.means) - min(self.means) > 2 * (self.error or 0)

    def validate(self) -> None:
        lengths = set(map(len, self.within))
        fits = len(self.within) <= 4 and len(lengths) == 1 and 4 <= max(lengths) <= 10
        require(fits, "within", "needs 1 to 4 lists, each with the same 4 to 10 values")
        least = self.least
        falls = all(a > b >= 0 for a, b in pairwise(least))
        require(falls, "within", "needs a least value that falls as K rises, and none negative")
        require(len({row[0] for row in self.within}) == 1, "within", "needs one value at K = 1")
        require(self.k is None or 2 <= self.k <= len(least), "k", f"must be from 2 to {len(least)}")
        is_reached = self.goal is None or 0 < self.goal * least[0] <= least[0] - least[-1]
        require(is_reached, "goal", "must be a share above 0 that some K reaches")
        if self.means:
            require(self.error and self.error > 0, "error", "must be positive, to go with 'means'")
            steps, far = [b - a for a, b in pairwise(self.means)], 6 * (self.error or 0)
            require(3 <= len(self.means) <= 8, "means", "needs 3 to 8 values")
            is_clear = not self.is_useful or min(max(steps), -min(steps)) > far
            require(
                is_clear, "means", "must be within 2 errors of each other, or rise and fall by 6"
            )
        if self.cloud:
            require_cloud(self.cloud, self.axes)
        is_asked = elbow_of(least) or self.k or self.goal or self.means or self.cloud
        require(is_asked, "within", "has no clear elbow, so give 'k' or 'goal' to ask about")

    def pose(self) -> Problem:
        s, page, is_one = SETTINGS[self.setting], Page(), len(self.within) == 1
        page.say(f"{s.owner} groups its {s.cases} by K-means, on several standardized variables.")
        if is_one:
            page.say(self._elbow_plot())
            self._choose(page)
            if self.k:
                self._explained(page, self.k)
                self._coefficients(page, self.k)
        else:
            page.add(
                "The table has the total within-cluster sum of squares from each random start."
            )
            rows = [[f"Start {n}", *map(fmt.grouped, row)] for n, row in enumerate(self.within, 1)]
            page.say(table(["$K$", *map(str, range(1, len(self.least) + 1))], rows))
            page.review(self._elbow_plot())
        if self.cloud:
            ask_scaling(page, s.cases, self.cloud, self.axes)
        if not is_one:
            if self.k:
                self._reported(page, self.k)
            self._choose(page)
        if self.means and self.error:
            self._feature(page, self.error)
        if self.goal:
            self._reach(page, self.goal)
        if self.claim:
            judge_claim(page, _CLAIMS, self.claim, **self._facts())
        page.check(f"""The best sum of squares falls with every extra cluster, and would be 0 with a
            cluster for each {s.case}. So the least value cannot be what chooses $K$.""")
        return page.problem()

    def _facts(self) -> dict[str, object]:
        """What a model answer may quote."""
        s, k = SETTINGS[self.setting], self.k or elbow_of(self.least) or len(self.least)
        sums = [row[k - 1] for row in self.within]
        facts = {"case": s.case, "cases": s.cases, "target": s.target.words, "k": k}
        facts["least"] = fmt.grouped(min(sums))
        return facts | ({"worst": fmt.grouped(max(sums))} if max(sums) > min(sums) else {})

    def _elbow_plot(self) -> plot.Plot:
        points = list(enumerate(self.least, 1))
        labels = [plot.label(point, fmt.grouped(point[1]), "above-right") for point in points]
        x = plot.named_axis("Number of clusters, K", (str(k) for k, _ in points))
        y = plot.axis_over("Within-cluster sum of squares", [0, self.least[0] * Decimal("1.1")], 6)
        marks: list[plot.Mark] = [plot.line(points), plot.dots(points), *labels]
        return plot.chart("The total, from the best start at each $K$.", x, y, marks)

    def _choose(self, page: Page) -> None:
        least, is_one = self.least, len(self.within) == 1
        if not (elbow := elbow_of(least)):
            return
        falls = [a - b for a, b in pairwise(least)]
        part = page.count(
            "elbow", elbow, unit=CLUSTERS, within=(1, len(least)), marks=1 if is_one else 2
        )
        source = "" if is_one else " from the table"
        part.ask(f"How many clusters does the elbow method suggest{source}?")
        part.called("K", "elbow")
        part.hint("Find how much each extra cluster lowers the sum of squares.")
        if not is_one:
            part.step(f"Keep the best start at each $K$: {fmt.listing(map(fmt.grouped, least))}.")
        gain, next_gain = fmt.grouped(falls[elbow - 2]), fmt.grouped(falls[elbow - 1])
        part.step(f"""Going to {elbow} clusters lowers the sum by {gain}, and going to {elbow + 1}
            by only {next_gain}. The curve bends at $K = {elbow}$.""")
        part.trap(
            LEAST_WITHIN,
            len(least),
            "More clusters always lower the sum. Look for where the gains become small.",
        )
        if not is_one:
            part.trap(
                FIRST_START, elbow + 1 if self.within[0][elbow - 1] > least[elbow - 1] else None
            )
            part.why(
                f"Start 1 is stuck at $K = {elbow}$, where another start reaches "
                f"{fmt.grouped(least[elbow - 1])}."
            )
        part.trap(PAST_ELBOW, elbow + 1, f"The last of those clusters gains only {next_gain}.")
        part.trap(BIGGEST_FALL, falls.index(max(falls)) + 2, f"Cluster {elbow} still gains {gain}.")

    def _explained(self, page: Page, k: int) -> None:
        total, before, left = self.least[0], self.least[k - 2], self.least[k - 1]
        share = 1 - worked(left) / total
        part = page.share("explained", share, places=2, marks=2)
        part.ask(
            f"With $K = {k}$, what share of the total sum of squares lies between the clusters?"
        )
        part.work(1)
        part.called("share", "proportion", "variance explained", "R^2")
        part.hint("With one cluster, all the variation is within it.")
        part.step(
            f"The total is the value at $K = 1$. What is not within is between: ${share:=2}$."
        )
        part.trap(
            UNEXPLAINED_SHARE, 1 - share, "That is the share that is still within the clusters."
        )
        part.trap(
            LAST_STEP, (worked(before) - left) / total, f"That is only what cluster {k} adds."
        )

    def _coefficients(self, page: Page, k: int) -> None:
        unit = Unit("coefficients", also=("parameters", "dummies", "dummy variables"))
        part = page.count("coefficients", k - 1, unit=unit, within=(1, None))
        part.ask(f"""With $K = {k}$, each {SETTINGS[self.setting].case}'s cluster is added as a
            predictor to a GLM with an intercept. How many coefficients should that add?""")
        part.hint("Do the clusters' numbers measure anything?")
        part.step(f"""The numbers are only labels, so the cluster is a factor. One of its {k} levels
            is the baseline, which leaves {k - 1}.""")
        part.trap(
            AS_NUMERIC, 1, "One slope would treat the clusters' arbitrary numbers as amounts."
        )
        part.trap(COUNTED_EVERY_LEVEL, k, "The intercept already stands for one of the clusters.")

    def _reported(self, page: Page, k: int) -> None:
        values = [row[k - 1] for row in self.within]
        part = page.number("reported", min(values), unit="", within=(0, None))
        part.ask(f"""If `kmeans` makes just these starts, with `centers = {k}` and
            `nstart = {len(values)}`, what total does it report?""")
        part.called("tot.withinss", "WSS", "sum of squares")
        part.hint("Each start ends at a local optimum. What is the method trying to achieve?")
        part.step(
            "It runs every start, and keeps the one with the least sum: "
            f"{fmt.grouped(min(values))}."
        )
        part.trap(
            MEAN_START,
            exact.rounded(exact.mean(values), 0),
            "Different starts' clusters are not averaged. The best is kept.",
        )
        part.trap(FIRST_START, values[0], "That is the first start, and another does better.")

    def _feature(self, page: Page, error: Decimal) -> None:
        s, key = SETTINGS[self.setting], "factor" if self.is_useful else "omit"
        options = {
            "factor": "As a factor",
            "numeric": "As a number",
            "omit": "Not at all",
        }
        part = page.choice("feature", key, self.shuffled(options), marks=2)
        part.ask(f"""In another clustering, the mean {s.target.words} in clusters 1 to
            {len(self.means)} is {fmt.listing(map(fmt.money, self.means))}, each with a standard
            error of {fmt.money(error)}. How should that cluster enter a GLM of the
            {s.target.words}?""")
        part.wording("factor", "factor", "categorical", "dummies")
        part.wording("numeric", "numeric", "number")
        part.wording("omit", "omit", "drop it", "leave it out")
        part.hint("Compare the gaps between the means with their error. Then look at their order.")
        span = max(self.means) - min(self.means)
        gap = f"The means span {fmt.money(span)}, against errors of {fmt.money(error)}"
        if self.is_useful:
            why = f"{gap}, so the clusters tell the {s.cases} apart."
            part.step(why, "The clusters' numbers are only labels, so each needs its own level.")
            part.trap(NEVER_USEFUL, "omit", why)
        else:
            why = f"{gap}, which chance would explain."
            part.step(why, "K-means never saw the target, so its clusters need not predict it.")
            part.trap(ALWAYS_USEFUL, "factor", why)
        part.trap(
            AS_NUMERIC,
            "numeric",
            "The numbers are arbitrary labels, and the means follow no slope in them.",
        )

    def _reach(self, page: Page, goal: Decimal) -> None:
        least, limit = self.least, (1 - worked(goal)) * self.least[0]
        k = next(k for k, left in enumerate(least, 1) if left <= limit.value)
        part = page.count("fewest", k, unit=CLUSTERS, within=(1, len(least)), marks=2)
        part.ask(f"""What is the least $K$ for which at least {fmt.percent(goal)} of the total
            sum of squares lies between the clusters?""")
        part.called("K")
        part.hint("With one cluster, all the variation is within it. How much may stay there?")
        part.step(
            f"The total is the value at $K = 1$, so at most ${limit:=}$ may be within clusters."
        )
        part.step(f"""That is first met at $K = {k}$, where the sum falls from
            {fmt.grouped(least[k - 2])} to {fmt.grouped(least[k - 1])}.""")
        part.trap(
            UNEXPLAINED_SHARE,
            next((n for n, left in enumerate(least, 1) if left <= goal * least[0]), None),
        )
        part.why(
            f"That lets {fmt.percent(goal)} stay within the clusters. It must lie between them."
        )
        part.trap(
            SHORT,
            k - 1,
            f"That leaves {fmt.grouped(least[k - 2])} within clusters, which is too much.",
        )
        part.trap(LEAST_WITHIN, len(least), "That meets the target, but so do fewer clusters.")
