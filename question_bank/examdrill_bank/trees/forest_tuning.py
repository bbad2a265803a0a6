from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Literal, Self, get_args

from examdrill.author import Level, Misconception, Page, Problem, Question, Unit, Worked
from examdrill.author import Table, added, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.claims import judge_claim
from examdrill_bank.common.mistakes import BY_TRAINING_ERROR, NOT_AVERAGED
from examdrill_bank.common.scenarios.ensembles import SETTINGS, SettingName
from examdrill_bank.common.scenarios.ensembles import draw_mean, draw_rmse, predicts, story_facts

PER_TREE = Misconception("subset-per-tree", "Drawing the candidates once for a whole tree")
OFFERED = Misconception("chance-of-candidate", "Giving the chance that a predictor is offered")
REPLACED = Misconception("candidates-with-replacement", "Drawing candidates with replacement")
ONE_OF_TWO = Misconception("one-predictor-left-out", "Leaving out only one of the predictors")
IN_BAG = Misconception("used-in-bag-trees", "Using the trees that saw the case")
EVERY_TREE = Misconception("used-every-tree", "Using every tree for an out-of-bag figure")
ERRORS_OF_TREES = Misconception("averaged-tree-errors", "Scoring the trees before averaging them")
USUAL_MTRY = Misconception("kept-usual-mtry", "Keeping the usual mtry against the evidence")
MORE_OVERFIT = Misconception("more-trees-overfit", "Thinking that more trees make a forest overfit")
MTRY_REVERSED = Misconception("mtry-reversed", "Reversing the effect of mtry")
WRONG_CONTROL = Misconception("trees-for-mtry", "Confusing the number of trees with mtry")
NOISIER = Misconception("averaging-reversed", "Reversing the effect of averaging")

Change = Literal["more-trees", "fewer-trees", "more-candidates", "fewer-candidates"]
Claim = Literal["trees-overfit", "trees-safe", "all-is-bagging", "all-is-best", "prune", "readable"]
Figures = dict[str, tuple[Decimal, ...]]

_CLAIMS = Path(__file__).with_suffix(".toml")
_EFFECTS = {
    "more-candidates": "Trees more alike, as the same predictors win",
    "fewer-candidates": "Trees less alike, as other predictors win",
    "more-trees": "Trees just as alike, and a steadier average",
    "fewer-trees": "Trees just as alike, and a noisier average",
    "overfit": "Trees just as alike, and more flexibility",
}


class ForestTuning(Question):
    """Work with a forest's random candidates and out-of-bag cases, and choose `mtry`."""

    title = "Tuning a random forest"
    serves = ("pa.5.2", "srm.4.3")
    mock_steps = (
        mock_step(
            "effect",
            "medium",
            conceptual=True,
            omit="trial forest",
            reword={"`mtry`": "number of candidate predictors at a split"},
        ),
        mock_step("out-of-bag", "medium"),
        mock_step(
            "mtry",
            "hard",
            conceptual=True,
            omit="trial forest",
            reword={"in the table": "(the number of predictors tried at a split)"},
        ),
        mock_step("error", "hard", omit="RMSE of a forest"),
    )
    catches = (IN_BAG, PER_TREE)

    predictors: int = given("How many predictors there are, from 3 to 1,000.")
    mtry: int = given("How many are candidates at each split.")
    left_out: Literal["once", "three-splits", "pair"] = given(
        "Ask for the chance that one predictor is left out of one split or of three, or that a "
        "pair is left out of one.",
        default="once",
    )
    tuning: tuple[tuple[int, Decimal, Decimal], ...] = given(
        "Up to 12 rows of `mtry`, the training RMSE and the out-of-bag RMSE.", default=()
    )
    change: Change | None = given("A change whose effect to ask about.", default=None)
    times: dict[str, tuple[int, ...]] | None = given(
        'How often each of up to 5 cases is in each of up to 8 trees\' samples: {"A": [0, 2, 1]}. '
        "A name has up to 8 characters.",
        default=None,
    )
    predictions: Figures | None = given("Each tree's prediction for each case.", default=None)
    actual: dict[str, Decimal] | None = given(
        "Each case's actual value, to ask for the out-of-bag error.", default=None
    )
    claim: Claim | None = given("A colleague's claim to judge in writing.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, count = draw_setting(rng, SETTINGS), rng.randint(12, 30)
        mean = draw_mean(rng, SETTINGS[name])
        actual = {
            case: round(mean * rng.uniform(0.7, 1.4)) for case in "AB"[: 1 + (level == "hard")]
        }
        bags = {case: _draw_bag(rng, value) for case, value in actual.items()}
        change = rng.choice(get_args(Change)) if level == "medium" else None
        # The written part keeps off the subject of the keyed one.
        taken = "" if not change else "trees-" if "trees" in change else "all-"
        return cls(
            predictors=count,
            mtry=rng.randint(3, count // 2 - 1),
            left_out="once" if level == "easy" else "three-splits" if level == "medium" else "pair",
            tuning=() if change else _draw_tuning(rng, count, draw_rmse(rng, mean)),
            change=change,
            times={case: times for case, (times, _) in bags.items()},
            predictions={case: predictions for case, (_, predictions) in bags.items()},
            actual={case: Decimal(y) for case, y in actual.items()} if level == "hard" else None,
            claim=rng.choice([c for c in get_args(Claim) if not (taken and c.startswith(taken))]),
            setting=name,
        )

    def validate(self) -> None:
        count, times, predictions = self.predictors, self.times or {}, self.predictions or {}
        require(3 <= count <= 1000, "predictors", "must be from 3 to 1,000")
        require(1 <= self.mtry < count, "mtry", "must be at least 1, and below 'predictors'")
        if self.tuning:
            tried, training, errors = zip(*self.tuning, strict=True)
            fits = (
                2 <= len(set(tried)) == len(tried) <= 12 and 1 <= min(tried) <= max(tried) <= count
            )
            require(fits, "tuning", f"needs 2 to 12 different values of mtry, from 1 to {count}")
            is_clear = min(training + errors) >= 0 and errors.count(min(errors)) == 1
            require(is_clear, "tuning", "needs errors of 0 or more, and one least out-of-bag error")
        require(times.keys() == predictions.keys(), "predictions", "must name the cases in 'times'")
        if times:
            lengths = {len(row) for row in (*times.values(), *predictions.values())}
            fits = len(times) <= 5 and max(map(len, times)) <= 8 and max(lengths) <= 8
            require(fits, "times", "may have 5 cases, with names of 8 characters, and 8 trees")
            require(len(lengths) == 1, "predictions", "needs one value for each entry in 'times'")
            is_mixed = all(row and min(row) == 0 < max(row) for row in times.values())
            require(is_mixed, "times", "needs each case in one sample at least, and out of another")
        is_matched = not self.actual or self.actual.keys() == times.keys()
        require(is_matched, "actual", "must name the cases in 'times'")

    def pose(self) -> Problem:
        s, page = SETTINGS[self.setting], Page()
        page.say(f"{predicts(s, 'a random forest')} There are {self.predictors:,} predictors.")
        tables = []
        if self.tuning:
            tried, training, errors = zip(*self.tuning, strict=True)
            rows = [["Training", *training], ["Out-of-bag", *errors]]
            caption = "The RMSE of a forest with each `mtry`."
            tables.append(table(["`mtry`", *map(str, tried)], rows, caption=caption))
            self._tune(page)
        if self.change:
            self._effect(page, self.change)
        self._leave_out(page)
        if self.times and self.predictions:
            tables.append(self._show_bags(page, self.times, self.predictions))
            if self.actual:
                self._error(page, self.actual)
            else:
                self._predict(page, next(iter(self.times)))
        page.say(*tables)
        if self.claim:
            judge_claim(page, _CLAIMS, self.claim, **story_facts(s), **self._facts())
        page.check(f"""A forest is random twice over: each tree gets its own sample of the
            {s.cases}, and each split gets its own candidates from the {self.predictors:,}
            predictors.""")
        return page.problem()

    def _facts(self) -> dict[str, object]:
        """The figures that a model answer may quote."""
        facts: dict[str, object] = {"predictors": self.predictors, "mtry": self.mtry}
        for name, row in list((self.predictions or {}).items())[:1]:
            facts |= {"name": name, "trees": len(row)}
            facts |= {"lowest": fmt.grouped(min(row)), "highest": fmt.grouped(max(row))}
        errors = {mtry: error for mtry, _, error in self.tuning}
        if self.predictors in errors:
            facts["bagged"] = fmt.num(errors[self.predictors])
            if (best := min(errors, key=errors.__getitem__)) < self.predictors:
                facts |= {"best": best, "least": fmt.num(errors[best])}
        return facts

    def _show_bags(self, page: Page, times: dict[str, tuple[int, ...]], figures: Figures) -> Table:
        s, trees = SETTINGS[self.setting], len(next(iter(times.values())))
        names = f"{s.cases if len(times) > 1 else s.case} {fmt.listing(times)}"
        page.add(f"""For a trial forest of {trees} trees, you are given how often each tree's
            bootstrap sample drew {names}, and what the tree predicts.""")
        rows = [
            [f"{case}: {what}", *map(fmt.grouped, values[case])]
            for case in times
            for what, values in (("times drawn", times), ("prediction", figures))
        ]
        return table(["Tree", *map(str, range(1, trees + 1))], rows, caption="The trial forest.")

    def _tune(self, page: Page) -> None:
        best, _, least = min(self.tuning, key=lambda row: row[2])
        closest, _, its_error = min(self.tuning, key=lambda row: row[1])
        usual = max(1, self.predictors // 3)
        part = page.count("mtry", best, unit=Unit("predictors"), within=(1, self.predictors))
        part.ask("Which `mtry` in the table should be used to predict new data?")
        part.called("mtry", "m")
        part.hint("Which column scores each case only with trees that never saw it?")
        part.step(f"""The out-of-bag error estimates the error on new data. It is least, at
            {fmt.num(least)}, with `mtry = {best}`.""")
        part.trap(BY_TRAINING_ERROR, closest)
        part.why(
            f"That fits the training data best, but out of bag its RMSE is {fmt.num(its_error)}."
        )
        part.trap(USUAL_MTRY, usual, "A third of the predictors is only a place to start tuning.")

    def _effect(self, page: Page, change: Change) -> None:
        on_trees, is_more = "trees" in change, "more" in change
        low, high = ("20", "1,000") if on_trees else (str(self.mtry), str(self.predictors))
        what = "A forest's number of trees" if on_trees else "A forest's `mtry`"
        move = f"raised from {low} to {high}" if is_more else f"cut from {high} to {low}"
        part = page.choice("effect", change, self.shuffled(_EFFECTS))
        part.ask(f"{what} alone is {move}. What is the main effect?")
        part.hint("Does the change alter how one tree is grown, or only how many are averaged?")
        opposite = change.replace(*(("more", "fewer") if is_more else ("fewer", "more")))
        other = ("more-" if is_more else "fewer-") + ("candidates" if on_trees else "trees")
        last = next(name for name in get_args(Change) if name not in (change, opposite, other))
        if on_trees:
            why = "Each tree is grown in the same way, however many there are."
            part.step(f"{why} An average of more trees varies less, and settles at a limit.")
            part.trap(
                MORE_OVERFIT,
                "overfit",
                "The number of trees sets how steady the average is. No tree is fitted to the "
                "errors of another, so the model is no more flexible.",
            )
            part.trap(NOISIER, opposite, "An average of more trees varies less.")
        else:
            why = "`mtry` changes how each tree is grown, and so how alike they are."
            part.step("""With more candidates, the strongest predictors are offered at more splits
                and win them, so the trees resemble each other. With fewer, others get their
                turn.""")
            part.trap(
                MTRY_REVERSED,
                opposite,
                "The more candidates, the more often the strongest predictors win.",
            )
            part.trap(MORE_OVERFIT, "overfit", why)
        part.trap(WRONG_CONTROL, other, why)
        part.trap(MTRY_REVERSED if on_trees else NOISIER, last, why)

    def _leave_out(self, page: Page) -> None:
        p, m = self.predictors, self.mtry
        once = (p - worked(m)) / p
        again = (p - worked(m) - 1) / (p - worked(1))
        chance = {
            "once": once,
            "three-splits": (worked(p - m) / p).result() ** 3,
            "pair": once * again,
        }[self.left_out]
        part = page.share("left-out", chance, places=3)
        part.called("probability", "chance", "P")
        part.ask(f"With `mtry = {m}`, what is the probability that")
        part.hint("At a split, `mtry` different predictors are drawn at random as the candidates.")
        part.step(
            f"A split leaves out {p - m:,} of the {p:,} predictors, all with the same chance."
        )
        if self.left_out == "once":
            part.ask("a given predictor is not a candidate at a tree's first split?")
            part.step(f"So the probability is ${chance:=3}$.")
            part.trap(OFFERED, worked(m) / p, "That is the probability that it is a candidate.")
            part.trap(REPLACED, (1 - worked(1) / p) ** m)
            part.why(f"The {m} candidates are all different, so they are not independent draws.")
        elif self.left_out == "three-splits":
            part.ask("a given predictor is a candidate at none of a tree's first three splits?")
            part.route(once**3)
            part.step(f"Each split draws afresh, so the probability is ${chance:=3}$.")
            part.trap(
                PER_TREE, once, "The candidates are drawn at every split, not once for a tree."
            )
            part.trap(
                OFFERED, 1 - chance, "That is the probability that it is offered at least once."
            )
        else:
            part.ask("neither of two given predictors is a candidate at a tree's first split?")
            part.step(f"""If one is left out, so are {p - m - 1:,} of the other {p - 1:,}. The
                probability is ${chance:=3}$.""")
            part.trap(
                REPLACED, once**2, "With one left out, there is one place fewer for the other."
            )
            part.trap(ONE_OF_TWO, once, "That is the probability for one of them.")
            part.trap(OFFERED, 1 - chance, "That is the probability that at least one is offered.")

    def _from_trees(self, case: str, bag: Literal["out", "in", "any"]) -> dict[int, Decimal]:
        """A case's predictions by the trees' numbers."""
        pairs = zip((self.times or {})[case], (self.predictions or {})[case], strict=True)
        return {
            tree: prediction
            for tree, (times, prediction) in enumerate(pairs, 1)
            if bag in ("any", "in" if times else "out")
        }

    def _mean(self, case: str, bag: Literal["out", "in", "any"]) -> Worked:
        predictions = self._from_trees(case, bag)
        return added(predictions.values()) / len(predictions)

    def _out_of_bag(self, case: str) -> str:
        trees = list(map(str, self._from_trees(case, "out")))
        return f"""{case} is out of the sample of tree{"s" * (len(trees) > 1)} {fmt.listing(trees)},
            so its out-of-bag prediction is ${self._mean(case, "out"):=}$."""

    def _predict(self, page: Page, case: str) -> None:
        s = SETTINGS[self.setting]
        part = page.number(
            "out-of-bag", self._mean(case, "out"), places=1, unit=s.target.unit, marks=2
        )
        part.ask(
            f"What is the trial forest's out-of-bag prediction for {s.case} "
            f"{case}{s.target.in_unit}?"
        )
        part.work(1)
        part.called("prediction", "OOB prediction", "out-of-bag prediction", "OOB", "mean")
        part.hint(f"Which trees were grown without {s.case} {case}?")
        part.step(self._out_of_bag(case))
        part.trap(IN_BAG, self._mean(case, "in"), f"Those trees were trained on {s.case} {case}.")
        part.trap(EVERY_TREE, self._mean(case, "any"))
        part.why(
            f"That is the ordinary prediction. Leave out the trees that were trained on {case}."
        )

    def _error(self, page: Page, actual: dict[str, Decimal]) -> None:
        s = SETTINGS[self.setting]

        def error(bag: Literal["out", "in", "any"]) -> Worked:
            gaps = (y - self._mean(case, bag).result(2) for case, y in actual.items())
            return added(gap**2 for gap in gaps) / len(actual)

        values = fmt.listing(f"{fmt.grouped(y)} for {s.case} {case}" for case, y in actual.items())
        part = page.number("error", error("out"), places=1, unit="", within=(0, None), marks=3)
        part.ask(f"""The actual values are {values}. What is the trial forest's out-of-bag mean
            squared error over these {s.cases}?""")
        part.work(3)
        part.called("MSE", "OOB MSE", "OOB error", "mean squared error")
        part.hint(f"For each {s.case}, average the trees that were grown without it.")
        for case in actual:
            part.step(self._out_of_bag(case))
        part.step(f"The mean squared error is ${error('out'):=1}$.")
        part.trap(IN_BAG, error("in"), f"That uses the trees that were trained on each {s.case}.")
        part.trap(EVERY_TREE, error("any"), "That uses every tree, and so is the training error.")
        singly = [
            [(y - p) ** 2 for p in self._from_trees(c, "out").values()] for c, y in actual.items()
        ]
        part.trap(ERRORS_OF_TREES, added(added(row) / len(row) for row in singly) / len(actual))
        part.why(f"Average the trees' predictions for a {s.case} first, and then square the error.")
        part.trap(NOT_AVERAGED, error("out") * len(actual), f"Divide by {len(actual)}.")


def _draw_bag(rng: Random, actual: int) -> tuple[tuple[int, ...], tuple[Decimal, ...]]:
    """Six trees. Those that saw the case come close to it, and the rest miss on one side."""
    out, miss = rng.randint(2, 3), rng.choice([-1, 1]) * rng.uniform(0.2, 0.4)
    times = rng.sample([0] * out + rng.choices([1, 1, 1, 2, 2, 3], k=6 - out), 6)
    predictions = pick.draw_until(
        lambda: [round(actual * rng.uniform(0.88, 1.12) * (1 if n else 1 + miss)) for n in times],
        lambda found: (
            out == 2 or sum(p for p, n in zip(found, times, strict=True) if not n) % 3 == 0
        ),
    )
    return tuple(times), tuple(map(Decimal, predictions))


def _draw_tuning(
    rng: Random, count: int, least: Decimal
) -> tuple[tuple[int, Decimal, Decimal], ...]:
    """The training error falls all the way to bagging, which is now and then the best."""
    tried, best = (
        [2, count // 3, count // 2, 3 * count // 4, count],
        rng.choice([0, 1, 2, 2, 3, 3, 4]),
    )

    def times(factor: float) -> Decimal:
        return Decimal(round(100 * float(least) * factor)).scaleb(-2)

    return tuple(
        (
            mtry,
            times(0.44 + 0.16 / (place + 1)),
            times(1 + rng.uniform(0.025, 0.035) * abs(place - best)),
        )
        for place, mtry in enumerate(tried)
    )
