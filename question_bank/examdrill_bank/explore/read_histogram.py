from collections.abc import Callable
from itertools import accumulate

from msgspec.structs import replace

from examdrill.author import Code, Exact, Misconception, Page, Problem
from examdrill.author import added, exact, fmt, plot, table, worked
from examdrill_bank.common.mistakes import SHARE_OF_ALL_CASES
from examdrill_bank.common.printouts.summary import vector_summary
from examdrill_bank.common.statistics.descriptive import Summary
from examdrill_bank.explore._histogram import Histogram, lopsidedness, histograms

NAMED_FOR_PEAK = Misconception("skew-named-for-peak", "Naming the skew for the side of the peak")
TAILS_MISREAD = Misconception("tails-misread", "Misjudging whether one tail is longer")
FALSE_TAIL = Misconception("false-left-tail", "Seeing a left tail where the two sides balance")
MEAN_WITH_PEAK = Misconception("mean-follows-peak", "Expecting the peak to pull the mean")
OTHER_BARS = Misconception("wrong-bars", "Adding up the wrong bars")
CASES_FOR_AMOUNT = Misconception("cases-for-amount", "Giving a share of cases for one of the total")
TOTAL_BY_MEDIAN = Misconception("total-from-median", "Working out a total from the median")
LOG_OF_ZERO = Misconception("log-of-zero", "Taking the log of a variable that has zeros")
WRONG_PULL = Misconception("transform-wrong-tail", "Stretching the wrong tail")
MISJUDGED_PULL = Misconception("transform-strength", "Transforming too much or too little")
SKEW_KEPT = Misconception("skew-kept", "Leaving a skewed variable as it is")
ONLY_SKEW = Misconception("missed-spike-or-cap", "Missing a spike, a cap or a second hump")
FALSE_SPIKE = Misconception("false-spike", "Taking a tall first bar for exact zeros")
FALSE_CAP = Misconception("false-cap", "Seeing a cap where values do not pile up")
FALSE_HUMPS = Misconception("false-second-hump", "Seeing a second hump where there is none")

SKEWS = {"right": "skewed to the right", "left": "skewed to the left", "symmetric": "symmetric"}
TRANSFORMS: dict[str, tuple[str, Callable[[Exact], Exact]]] = {
    "log": ("the log", exact.ln),
    "root": ("the square root", exact.sqrt),
    "square": ("the square", lambda value: exact.fraction(value) ** 2),
    "same": ("no transformation", lambda value: value),
}


class ReadHistogram(Histogram):
    """Read a variable's shape and shares from a histogram, and decide how to treat it."""

    title = "The shape of one variable"
    serves = ("pa.2.5",)
    catches = (OTHER_BARS, SHARE_OF_ALL_CASES, CASES_FOR_AMOUNT)

    def pose(self) -> Problem:
        s, size, page = self.story, sum(self.counts), Page()
        page.say(f"""{s["owner"]} has data on {size:,} {s["cases"]}. The variable `{s["name"]}` is
            {s["meaning"]}.""")
        x = plot.axis(s["name"], self.edges[0], self.edges[-1], self.width)
        y = plot.axis_over("Count", [0, max(self.counts) * 1.15], 5)
        if self.summary:
            page.say(Code(f"> summary({s['name']})\n{vector_summary(Summary(*self.summary))}"))
        page.say("A value on the edge between two bars is counted in the left one.")
        bars = plot.histogram(
            f"A histogram of {s['name']}.", x, y, self.edges, self.counts, labelled=True
        )
        # With the counts printed, height is not needed, and a grid would run through them.
        page.say(replace(bars, height=bars.height * 2 // 3, grid=False))
        if self.task == "shape":
            self._name_skew(page)
            self._order_centres(page)
            self._share_of_cases(page)
            self._advise_on_centre(page)
        elif self.task == "transform":
            self._share_of_cases(page)
            self._justify(page, self._transform(page))
        else:
            self._share_of_total(page)
            self._spot_feature(page)
            self._review_plan(page)
        page.check(f"The bars add up to {size:,}, and each of the {s['cases']} is in just one.")
        return page.problem()

    def _name_skew(self, page: Page) -> None:
        options = {name: text.capitalize() for name, text in SKEWS.items()}
        part = page.choice("skew", self.skew, options | {"symmetric": "Roughly symmetric"})
        part.ask("Which best describes the distribution?")
        part.wording("right", "right-skewed", "right skew", "positive skew", "positively skewed")
        part.wording("left", "left-skewed", "left skew", "negative skew", "negatively skewed")
        part.hint("Find the tallest bar, and see how far the bars reach on each side of it.")
        part.step(f"{self.tails()} Skew is named for the longer tail, if there is one.")
        if self.skew == "symmetric":
            part.trap(FALSE_TAIL, "left", f"Skew needs one long tail. {self.tails()}")
        else:
            part.trap(NAMED_FOR_PEAK, "left" if self.skew == "right" else "right")
            part.why(f"That is the side of the peak. The long tail is on the {self.skew}.")
        part.trap(TAILS_MISREAD, "right" if self.skew == "symmetric" else "symmetric", self.tails())

    def _order_centres(self, page: Page) -> None:
        options = {
            "right": "Clearly above it",
            "left": "Clearly below it",
            "symmetric": "Very close to it",
        }
        part = page.choice("centres", self.skew, options)
        part.ask("Where is the mean, compared with the median?")
        part.wording("right", "above", "higher", "greater", "larger", "mean > median")
        part.wording("left", "below", "lower", "less", "smaller", "mean < median")
        part.wording("symmetric", "equal", "same", "about the same", "about equal")
        part.wording("right", "median < mean")
        part.wording("left", "median > mean")
        part.wording("symmetric", "mean = median")
        part.hint("Which of the two moves when one value is carried far out into a tail?")
        part.step("The median only counts the values on each side, but distant ones pull the mean.")
        if self.skew == "symmetric":
            part.add("Here the two tails pull about equally.")
            part.trap(FALSE_TAIL, "left", "No long tail pulls the mean down.")
            part.trap(TAILS_MISREAD, "right", "No long tail pulls the mean up.")
        else:
            part.add(f"Here the long tail pulls it to the {self.skew}.")
            part.trap(MEAN_WITH_PEAK, "left" if self.skew == "right" else "right")
            part.why(f"The mean is drawn toward the long tail on the {self.skew}, not to the peak.")
            part.trap(TAILS_MISREAD, "symmetric", f"That needs balanced tails. {self.tails()}")

    def _share_of_cases(self, page: Page) -> None:
        name, cases, size = self.story["name"], self.story["cases"], sum(self.counts)
        edge, top = fmt.grouped(self.above), added(filter(None, self.beyond(self.above)))
        base = size if self.among is None else sum(self.beyond(self.among))
        share = top.result() / base
        part = page.share("share", share, places=3)
        part.called("share", "proportion")
        part.hint("Add the heights of the bars that lie wholly to the right of the value.")
        part.step(f"The bars to the right of {edge} hold ${top:=}$ {cases}.")
        if self.among is None:
            part.ask(f"What proportion of the {cases} have `{name}` above {edge}?")
        else:
            lower = fmt.grouped(self.among)
            part.ask(f"""Among the {cases} with `{name}` above {lower}, what proportion have it
                above {edge}?""")
            part.step(f"Those to the right of {lower} hold {base:,}.")
            part.trap(SHARE_OF_ALL_CASES, top / size)
            part.why(f"Divide by the {base:,} that are above {lower}, not by all {size:,}.")
        part.step(f"The proportion is ${share:=3}$.")
        last = self.edges.index(self.above) - 1
        part.trap(OTHER_BARS, (top + self.counts[last]) / base)
        part.why(f"The bar {self.bar(last)} holds no value above {edge}.")

    def _transform(self, page: Page) -> str:
        f, name = self.figures, self.story["name"]
        usable = [choice for choice in TRANSFORMS if choice != "log" or f.low > 0]
        ends = {c: [TRANSFORMS[c][1](v) for v in (f.low, f.median, f.high)] for c in usable}
        shrinking = min({"log", "root"} & set(usable), key=lambda c: (lopsidedness(*ends[c]), c))
        key = {"right": shrinking, "left": "square", "symmetric": "same"}[self.skew]
        options = {choice: words.capitalize() for choice, (words, _) in TRANSFORMS.items()}
        part = page.choice("transform", key, options, marks=2)
        part.ask(f"""A GLM will use `{name}` as a predictor. Which option works for every row and
            leaves it most nearly symmetric?""")
        part.wording("log", "ln", "logarithm", "log transform", "natural log")
        part.wording("root", "sqrt", "square root")
        part.wording("square", "square", "squared", "square it")
        part.wording("same", "none", "leave it", "leave it alone")
        part.hint("See where each option would put the median, between the minimum and maximum.")
        part.step(f"""{self.tails()} The log and, more gently, the square root pull in a right
            tail. The square pulls in a left one.""")
        if not f.low:
            part.step("The minimum is 0, which has no log.")
            part.trap(LOG_OF_ZERO, "log", "The minimum is 0, and the log of 0 is undefined.")
        sides = {}
        for choice, values in ends.items():
            low, middle, high = map(exact.fraction, values)
            sides[choice] = fmt.percent((middle - low) / (high - low), 0)
        part.step(
            "In a symmetric distribution the median is about 50% of the way from end to end.",
            table(["With", "The median is at"], [(TRANSFORMS[c][0], sides[c]) for c in usable]),
        )
        mistakes = {"square": WRONG_PULL, "same": SKEW_KEPT, "log": MISJUDGED_PULL}
        mistakes["root"] = {"left": WRONG_PULL, "right": MISJUDGED_PULL}.get(
            self.skew, TAILS_MISREAD
        )
        for choice in (choice for choice in usable if choice != key):
            part.trap(mistakes[choice], choice)
            part.why(f"""With {TRANSFORMS[choice][0]}, the median lies {sides[choice]} of the way
                from the minimum to the maximum. With {TRANSFORMS[key][0]}, it is {sides[key]}.""")
        return key

    def _share_of_total(self, page: Page) -> None:
        s, f, size, edge = self.story, self.figures, sum(self.counts), fmt.grouped(self.above)
        top, total = self.top_amount(), worked(size) * f.mean
        share = top.result() / total.result()
        part = page.share("share-of-total", share, places=2, marks=2)
        part.ask(f"""Estimate the proportion of the total of `{s["name"]}` that comes from values
            above {edge}. Put those values at the midpoints of their bars, and get the total from
            the summary.""")
        part.called("share", "proportion")
        part.hint("One of the summary's figures, times the number of rows, gives the total.")
        part.step(f"The bars to the right of {edge} contribute about ${top:=}$.")
        part.step(f"The total is the count times the mean, ${total:=}$.")
        part.step(f"The proportion is ${share:=2}$.")
        part.trap(CASES_FOR_AMOUNT, exact.ratio(sum(self.beyond(self.above)), size))
        part.why(f"That is their share of the {s['cases']}. Each counts for its own value.")
        part.trap(TOTAL_BY_MEDIAN, top / (worked(size) * f.median))
        part.why(f"A total is the count times the mean, {fmt.grouped(f.mean)}, not the median.")

    def _spot_feature(self, page: Page) -> None:
        options = {name: said["option"] for name, said in histograms()["features"].items()}
        part = page.choice("feature", self.feature, self.shuffled(options))
        part.ask("Taken together, what do the histogram and the summary show?")
        part.hint("Look at both ends of the summary, and follow the bars from left to right.")
        part.step(self.evidence())
        part.trap(ONLY_SKEW, "plain", self.evidence())
        part.trap(FALSE_SPIKE, "zeros", "The first quartile is above 0, unlike with a large spike.")
        part.trap(FALSE_CAP, "cap", "At a cap, the last bar would tower over the one before it.")
        part.trap(FALSE_HUMPS, "humps", f"A second hump rises and falls again. {self.evidence()}")

    def _advise_on_centre(self, page: Page) -> None:
        s, running = self.story, accumulate(self.counts)
        middle = self.bar(next(p for p, n in enumerate(running) if 2 * n >= sum(self.counts)))
        part = page.written("typical")
        part.work(3)
        part.ask(f"""Advise {s["reader"]}, who wants one figure for a typical value of
            `{s["name"]}`. Say which figure to use and why, and roughly where it lies.""")
        part.hint("Count along the bars to the middle value. Would the mean lie near it?")
        if self.skew == "symmetric":
            part.model(f"""The average will do. High and low values balance each other, so it is
                close to the middle value, which is somewhere {middle}.""")
            part.point("Says that the mean or the median will do, since the two sides balance.")
            part.weak("Use the median, because the mean is always distorted by outliers.")
            part.why("Nothing here distorts the mean. It is a stock reason, and gives no figure.")
        else:
            far, way = ("high", "up") if self.skew == "right" else ("low", "down")
            part.model(f"""Use the median, the value that half of the {s["cases"]} are below. It is
                somewhere {middle}. A few {s["cases"]} have very {far} values, which pull the
                average {way} and away from what is usual.""")
            part.point(f"Recommends the median, since a few {far} values pull the mean {way}.")
            part.weak(f"The distribution is {SKEWS[self.skew]}, so use a robust statistic.")
            part.why("It names no figure, and does not say in plain words what the skew does.")
        part.point(f"Puts the figure in or next to the bar {middle}.")

    def _justify(self, page: Page, key: str) -> None:
        f, name = self.figures, self.story["name"]
        mean, median = map(fmt.grouped, (f.mean, f.median))
        effect = {
            "log": "Every value is positive, so take the log. It pulls in the few large values",
            "root": "The square root pulls in the few large values",
            "square": "The square reins in the few low values",
        }
        part = page.written("justify")
        part.ask(f"""Describe the distribution to a colleague, with evidence. Justify how you would
            enter `{name}` in the GLM, and say whether the same matters for a tree.""")
        part.hint("A GLM uses the distances between a predictor's values. What does a split use?")
        part.model(f"""`{name}` is {"roughly " * (key == "same")}{SKEWS[self.skew]}, with a mean of
            {mean} and a median of {median}.""")
        part.point(f"Calls it {SKEWS[self.skew]}, citing the tails or the mean and median.")
        if key == "same":
            part.model("No tail needs pulling in, so leave it as it is, which is easiest to read.")
            part.point("Leaves it as it is, since no long tail needs pulling in.")
            part.weak("Take the log, because a GLM needs its predictors to be normal.")
            part.why("A GLM assumes no distribution for a predictor, and this one has no skew.")
        else:
            if not f.low:
                part.model("It has zeros, which have no log.")
            part.model(f"{effect[key]}, which would otherwise have too much say in the slope.")
            zeros = ", and allows for the zeros, as a root or log(1 + x) does" * (not f.low)
            part.point(f"Picks a transformation that limits the sway of the long tail{zeros}.")
            part.weak("It is skewed, so transform it to make it normal, as both models require.")
            part.why(
                "It gives no direction or evidence, and neither model needs normal predictors."
            )
        part.model("A tree splits on the order of the values, which a log or a root would keep.")
        part.point("Says that a tree is unaffected, since the values keep their order.")

    def _review_plan(self, page: Page) -> None:
        s, said = self.story, histograms()["features"][self.feature]
        part = page.written("plan")
        part.ask(f"""Your assistant plans to predict `{s["name"]}` with a gamma GLM and a log link.
            Assess the plan against the exhibits, and say what to do next.""")
        part.hint("Which values can a gamma variable take, and what does its density look like?")
        part.model(self.evidence())
        part.model(said["verdict"])
        part.point(f"Cites the exhibits to show that {said['option'].lower()}")
        part.point(said["point"])
        if self.feature == "plain":
            part.weak("The large values are outliers, so remove them and fit a normal model.")
            part.why("They are the natural tail. Removing them would understate the total.")
        else:
            part.weak("Amounts like this are right-skewed, so a gamma suits them.")
            part.why(f"It stops at the skew, and misses that {said['option'].lower()}")
