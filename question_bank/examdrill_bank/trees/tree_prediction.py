from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, product
from random import Random
from typing import Self

from examdrill.author import Level, Misconception, NumberDraft, Operand, Page, Problem, Question
from examdrill.author import Worked
from examdrill.author import added, exact, fmt, given, pick, plot, require, require_names, table
from examdrill.author import mock_step
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.printouts import rpart
from examdrill_bank.common.scenarios import tree as scenario
from examdrill_bank.common.scenarios.tree import AMOUNTS, EVENTS, SettingName
from examdrill_bank.common.statistics import nodes, splitting
from examdrill_bank.common.statistics.trees import Case, Tree
from examdrill_bank.common.wording import capitalised

BOUNDARY = Misconception("wrong-side-of-split", "Misplacing a value that equals a threshold")
MIRRORED = Misconception("swapped-branches", "Taking the other branch at every test")
OTHER_CLASS = Misconception("read-other-class", "Reading the probability of the other class")
SUMMED = Misconception("summed-trees", "Adding a forest's trees")
VOTE_SHARE = Misconception("vote-share-as-mean", "Counting votes in place of averaging")
VOTE_AS_MEAN = Misconception("vote-follows-mean", "Assuming that the vote follows the mean")
MEAN_AS_VOTE = Misconception("mean-follows-vote", "Assuming that the mean follows the vote")

HALF = Fraction(1, 2)
CLASSES = ("No", "Yes")
# The nodes that hold tests. In a hard tree only one leaf of the safer half may predict Yes.
SHAPES = {
    "easy": ((1, 2, 3, 4), (1, 2, 3, 5), (1, 2, 3, 6), (1, 2, 3, 7)),
    "medium": ((1, 2), (1, 3)),
    "hard": ((1, 2, 3, 5), (1, 2, 3, 6), (1, 2, 3, 7)),
}


class TreePrediction(Question):
    """Follow a tree to a prediction, and combine trees as a forest."""

    title = "Predicting with trees"
    catches = (BOUNDARY,)
    serves = ("pa.5.1", "pa.5.2", "srm.4.2", "srm.4.3")
    mock_steps = (mock_step("forest"), mock_step("prediction-1", "hard", serves="srm.4.2"))

    trees: tuple[dict[str, str], ...] = given(
        'The nodes of 1 to 5 trees, such as {"1": "age < 45", "2": "3.1", "3": "7.4"}. As in '
        "rpart, node k leads to 2k if its test holds, else to 2k + 1, to a depth of 30 and up to "
        '100 leaves. A classification leaf is positives/cases, "12/40", so there are two classes. '
        'A test compares a number, so write a factor as a dummy: "smoker < 0.5". A name may have '
        "30 characters."
    )
    cases: dict[str, dict[str, Decimal]] = given(
        'Up to 4 new cases, each with its value of each variable: {"A": {"age": 45}}.'
    )
    others: tuple[Decimal, ...] = given(
        "What up to 10 more trees of the forest predict for the last case.", default=()
    )
    explain: bool = given("Ask to describe a classification tree's riskiest leaf.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting = draw_setting(rng, EVENTS, lambda s: level != "hard" or _is_common(s.target))
        story = EVENTS[setting] if level == "hard" else AMOUNTS[setting]
        shapes, size = SHAPES[level], 3 if level == "medium" else 1
        trees = tuple(scenario.draw_tree(rng, story, rng.choice(shapes)) for _ in range(size))
        first = scenario.read_tree(trees[0], "trees")
        case = scenario.draw_case(rng, story.variables)
        test = first.tests[rng.choice(first.path(case)[:-1])]
        case[test.variable] = test.threshold
        cases = {"A": case}
        if level == "easy":
            other = pick.draw_until(
                lambda: scenario.draw_case(rng, story.variables),
                lambda other: first.path(other) != first.path(case),
            )
            cases = dict(zip("AB", rng.sample([case, other], 2), strict=True))
        others = _draw_others(rng, first.predict(case)) if level == "hard" else ()
        return cls(trees=trees, cases=cases, others=others, explain=bool(others), setting=setting)

    def validate(self) -> None:
        require(1 <= len(self.trees) <= 5, "trees", "needs 1 to 5 trees")
        require(len(self.cases) <= 4, "cases", "may have at most 4 cases")
        require_names("cases", self.cases)
        kinds = {bool(tree.counts) for tree in self._forest}
        require(len(kinds) == 1, "trees", "mixes regression and classification trees")
        for name, case in self.cases.items():
            missing = [variable for variable in self._variables if variable not in case]
            require(not missing, f"cases.{name}", f"has no value for {fmt.listing(missing)}")
        require(len(self.others) <= 10, "others", "may have at most 10 predictions")
        if self._classifies:
            require(all(0 <= p <= 1 for p in self.others), "others", "must be between 0 and 1")
        if self.explain:
            require(self._classifies, "explain", "needs a classification tree")
            require(self._riskiest, "explain", "needs one leaf that is riskier than all the rest")

    def pose(self) -> Problem:
        page = Page()
        self._show_trees(page)
        self._show_cases(page)
        for number, name in enumerate(self.cases, 1):
            first = self._follow(page, number, name)
        if self._size > 1:
            mean = self._average(page, first)
            is_tied = HALF in (*self._predictions(), mean.value) or self._size % 2 == 0
            if self._classifies and not is_tied:
                self._classes(page, first, mean)
        if self.explain:
            self._describe_riskiest(page)
        elif self._size > 1 and not self._classifies:
            self._recommend(page)
        elif not self._classifies:
            self._describe_extreme(page)
        self._review(page)
        return page.problem()

    def _show_trees(self, page: Page) -> None:
        s = AMOUNTS[self.setting]
        model = f"a random forest of {self._size} trees" if self._size > 1 else "a tree"
        page.say(f"{s.owner} uses {model} to predict")
        if self._classifies:
            page.add(f"which {s.cases} {EVENTS[self.setting].target.happen} (class Yes).")
        else:
            page.add(f"a {s.case}'s {s.target.words}{s.target.in_unit}.")
        for number, tree in enumerate(self._forest, 1):
            name = capitalised(self._name(number))
            if self._classifies:
                page.say(f"{name} is listed as R's `rpart` lists one. The classes are No and Yes,")
                page.add("in that order.")
                page.say(rpart.tree_listing(tree))
            elif tree.fits_picture:
                caption = f"{name} is drawn above. Each leaf shows its prediction."
                page.say(plot.tree_diagram(caption, tree.shape()))
            else:
                page.say(f"{name} is listed with each node's condition and each leaf's prediction.")
                page.say(rpart.tree_listing(tree))

    def _show_cases(self, page: Page) -> None:
        s = AMOUNTS[self.setting]
        glossed = [v for v in map(s.variable, self._variables) if v.needs_gloss]
        if glossed:
            meanings = fmt.listing(f"`{v.name}` is {v.meaning}" for v in glossed)
            page.say(f"In the table, {meanings}.")
        rows = [[s.case.title(), *(f"`{v}`" for v in self._variables)]]
        for name, case in self.cases.items():
            rows.append([name, *(fmt.num(case[v]) for v in self._variables)])
        if len(self._variables) > 5 or len("".join(rows[0])) > 60:
            rows = [list(column) for column in zip(*rows, strict=True)]
        page.say(table(rows[0], rows[1:]))

    def _follow(self, page: Page, number: int, name: str) -> Worked:
        s, tree, case = AMOUNTS[self.setting], self._forest[0], self.cases[name]
        model, leaf, route = self._name(1), tree.path(case)[-1], _route(tree, case)
        key, places = (tree.value(leaf), 2) if self._classifies else (tree.amounts[leaf], None)
        part = self._prediction_part(page, f"prediction-{number}", key, name, places=places)
        part.called(model)
        part.work(0)
        part.hint("Start at the top, and at each test take the branch that is true for this case.")
        part.hint("If a value equals a threshold, look closely at the sign in the test.")
        part.step(*route)
        part.trap(BOUNDARY, tree.predict(case, slip=True), _boundaries([tree], case))
        if self._classifies:
            part.ask(f"What probability of class Yes does {model} give {s.case} {name}?")
            part.step(f"""Node {leaf} is a leaf, and its second probability, that of class Yes, is
                ${fmt.frac(*tree.counts[leaf])} {fmt.equals(key, 2)}$.""")
            part.trap(OTHER_CLASS, 1 - key)
            part.why("The first number in the brackets is the probability of class No.")
        else:
            part.ask(f"What does {model} predict for {s.case} {name}{s.target.in_unit}?")
            part.step(f"That leads to the leaf {tree.written(leaf)}.")
        part.trap(MIRRORED, tree.predict(case, mirrored=True))
        part.why(f"Start again at the top. {route[0]}")
        return part.answer

    def _average(self, page: Page, first: Worked) -> Worked:
        s, size, values = AMOUNTS[self.setting], self._size, self._predictions()
        *_, (name, case) = self.cases.items()
        mean, places = added([first, *values[1:]]) / size, 3 if self._classifies else 2
        part = self._prediction_part(page, "forest", mean, name, places=places)
        part.called("mean", "average", "forest")
        if self.others:
            others = fmt.listing(map(fmt.num, self.others))
            part.ask(f"For {s.case} {name}, the other trees predict {others}.")
        part.hint("Take one prediction from each tree. Every tree has the same weight.")
        for number, tree in enumerate(self._forest[1:], 2):
            part.step(f"Tree {number}: {' '.join(_route(tree, case))}")
            part.add(f"The leaf is {tree.written(tree.path(case)[-1])}.")
        part.step(f"Average the {size} trees: ${mean:={places}}$.")
        part.trap(BOUNDARY, exact.mean(self._predictions(slip=True)))
        part.why(_boundaries(self._forest, case))
        if self._classifies:
            part.ask(f"What is the mean of the {size} trees' probabilities?")
            part.trap(VOTE_SHARE, exact.mean(int(p > HALF) for p in values))
            part.why("That is the share of trees above 0.5. Use the probabilities themselves.")
        else:
            part.ask(f"What does the forest predict for {s.case} {name}{s.target.in_unit}?")
            part.trap(SUMMED, exact.total(values))
            part.why(f"""Boosting adds its trees. Here each of the {size} trees is a whole
                prediction, so they are averaged.""")
        return part.answer

    def _classes(self, page: Page, first: Worked, mean: Worked) -> None:
        votes = first.above(HALF) + sum(p > HALF for p in self._predictions()[1:])
        mean_says, vote_says = _class_of(mean), _class_of(votes / self._size)
        by_mean, by_vote = ("Yes" if says["Yes"] else "No" for says in (mean_says, vote_says))
        pairs = {f"{a}-{b}": (a, b) for a, b in product(CLASSES, CLASSES)}
        options = {name: f"{a} from the mean, {b} by vote" for name, (a, b) in pairs.items()}
        part = page.choice("classes", f"{by_mean}-{by_vote}", options)
        part.ask("""A probability above 0.5 means class Yes. Which class does the forest predict
            from its mean probability, and which by a majority vote of its trees?""")
        for name, (a, b) in pairs.items():
            part.wording(name, f"{a}, {b}", f"{a} and {b}", f"mean {a}, vote {b}")
            part.wording(name, f"vote {b}, mean {a}", f"{a} by mean, {b} by vote")
            if a == b:
                part.wording(name, f"both {a}", f"{a} for both")
        part.follows({name: mean_says[a] + vote_says[b] for name, (a, b) in pairs.items()})
        part.hint("For the vote, turn each tree's probability into a class first.")
        side = "above" if by_mean == "Yes" else "below"
        part.step(f"The mean is {side} 0.5, which gives {by_mean}.")
        part.step(f"The votes for Yes are {votes} of {self._size}, which gives {by_vote}.")
        why = "A vote ignores how far each tree is from 0.5, and a mean does not. Work out both."
        part.trap(VOTE_AS_MEAN, f"{by_mean}-{by_mean}", why)
        part.trap(MEAN_AS_VOTE, f"{by_vote}-{by_vote}", why)

    def _describe_riskiest(self, page: Page) -> None:
        assert self._riskiest
        s, tree, leaf = EVENTS[self.setting], self._forest[0], self._riskiest
        group = fmt.listing(scenario.condition(s, *test) for test in tree.conditions(leaf))
        own, rest = (
            tree.counts[leaf],
            nodes.pooled([c for n, c in tree.counts.items() if n != leaf]),
        )
        rate, overall = (fmt.percent(Fraction(*counts), 0) for counts in (own, tree.tally(1)))
        size = fmt.counted(own[1], s.case, s.cases)
        part = page.written("explain")
        part.work(5)
        part.ask(f"""Describe the riskiest group in {self._name(1)} to {s.reader}: who is in it, how
            it compares with all {s.cases}, and how far to rely on that. Use three or four sentences
            without technical terms.""")
        part.hint("Find the leaf with the highest probability of Yes, and read its path and size.")
        part.model(f"""The risk is highest when {group}. In our data {rate} of such {s.cases}
            {s.target.happen}, against {overall} of all {s.cases}.""")
        part.point(f"Describes the group in plain words: {group}.")
        part.point(f"Sets the group's rate, {rate}, against the overall {overall}.")
        if not nodes.differ(own, rest):
            part.model(f"""With {size} in the group, a gap of that size could be chance, so we
                should not act on it yet.""")
            part.point(f"Warns that with {size} the gap could be chance.")
        elif own[1] < 100:
            part.model(f"""The group is clearly riskier than most, but it has only {size}, so its
                rate is rough. We should check it on other {s.cases} before we plan on it.""")
            part.point(f"Notes that the rate rests on only {size}, and so is rough.")
        else:
            part.model(f"""That rests on {size}, which is enough to consider the group for
                {s.target.action.noun}, though its rate in future may be somewhat lower.""")
            part.point(f"Judges how far to rely on the rate from the group's size, {size}.")
        part.weak(f"""Node {leaf} is the riskiest, with a probability of
            {fmt.num(tree.value(leaf), 2)}.""")
        part.why(f"""A node's number does not say who is in the group. It gives nothing to compare
            the rate with, and ignores that it rests on {size}.""")

    def _describe_extreme(self, page: Page) -> None:
        s, tree = AMOUNTS[self.setting], self._forest[0]
        end = self.one_of(("highest", "lowest"))
        sign = 1 if end == "lowest" else -1
        leaf = splitting.lowest({leaf: sign * tree.value(leaf) for leaf in tree.amounts})
        if leaf is None:
            return
        tests, amount = tree.conditions(leaf), s.target.spoken(tree.amounts[leaf])
        group = fmt.listing(scenario.condition(s, *test) for test in tests)
        part = page.written("group", marks=1)
        part.ask(f"""In one or two plain sentences, tell {s.reader} which {s.cases} have the {end}
            predicted {s.target.words}, and what it is.""")
        part.hint("Find that leaf, and read every test on the way down to it.")
        part.model(f"The predicted {s.target.words} is {end}, at {amount}, when {group}.")
        part.point(f"Describes the group in plain words: {group}.")
        part.point(f"Gives the prediction in everyday units: {amount}.")
        part.weak(f"It is the leaf with `{tests[-1]}`, which has {tree.written(leaf)}.")
        part.why("It quotes a test as code, and a number with no unit.")
        if tests[1:]:
            part.add("It also leaves out the tests higher up, which the group must meet too.")

    def _recommend(self, page: Page) -> None:
        s, values = AMOUNTS[self.setting], self._predictions()
        aims = {
            "tree": "to show each customer the few rules behind a prediction",
            "forest": "predictions that change little when the model is refitted on fresh data",
        }
        model, aim = self.one_of(aims.items())
        low, high = s.target.spoken(min(values)), s.target.spoken(max(values))
        spread = f": here their predictions run from {low} to {high}" if low != high else ""
        part = page.written("recommend", marks=1)
        part.work(3)
        part.ask(f"""Suppose that {s.reader} wants {aim}. In two plain sentences, recommend a single
            tree or a forest, and say what is given up.""")
        part.hint("What does combining trees gain, and what does it hide?")
        if model == "tree":
            part.model(f"""Use a single tree, since each prediction then follows from a few
                yes-or-no questions. We give up steadiness, as trees built on different samples can
                disagree{spread}.""")
            part.point("Recommends a single tree, because its rules can be read.")
            part.point("Says that its predictions are less steady, or less accurate.")
            part.weak("Use the forest, because an ensemble has lower variance.")
            part.why("It ignores the aim, which is to explain, and its terms are not a manager's.")
        else:
            part.model(f"""Use a forest, since averaging evens out the disagreement between trees
                built on different samples{spread}. We give up having one short set of rules that
                explains a prediction.""")
            part.point("Recommends a forest, because averaging evens out each tree's quirks.")
            part.point("Says that its predictions are harder to explain.")
            part.weak("Use the forest, because more trees are always better.")
            part.why("It does not say why many trees are steadier, or what is given up.")

    def _review(self, page: Page) -> None:
        tree = self._forest[0]
        if tree.counts and tree.fits_picture:
            caption = f"{capitalised(self._name(1))}, with each leaf's share of class Yes."
            page.review(plot.tree_diagram(caption, tree.shape()))
        if self._size > 1:
            values = self._predictions()
            page.check("A mean lies among the trees' predictions;")
        else:
            values = list(map(tree.value, tree.counts or tree.amounts))
            page.check("A tree can predict only a leaf's value;")
        page.add(f"these run from {fmt.num(min(values), 2)} to {fmt.num(max(values), 2)}.")

    def _prediction_part(
        self, page: Page, name: str, key: Operand, case: str, *, places: int | None
    ) -> NumberDraft:
        """A probability or an amount, as the trees predict."""
        s = AMOUNTS[self.setting]
        if self._classifies:
            part = page.share(name, key, places=places)
            part.called("probability", "prob", "probability of Yes", "P(Yes)")
        else:
            amounts = [amount for tree in self._forest for amount in tree.amounts.values()]
            least = 0 if min(*amounts, *self.others) >= 0 else None
            part = page.number(name, key, places=places, unit=s.target.unit, within=(least, None))
            part.called(s.target.words)
        part.called("prediction", "predicts", f"{s.case} {case}")
        return part

    def _predictions(self, *, slip: bool = False) -> list[Fraction]:
        """Every tree's, for the last case."""
        *_, case = self.cases.values()
        return [*(t.predict(case, slip=slip) for t in self._forest), *map(Fraction, self.others)]

    def _name(self, number: int) -> str:
        return f"Tree {number}" if self._size > 1 else "the tree"

    @cached_property
    def _forest(self) -> list[Tree]:
        return [scenario.read_tree(tree, "trees") for tree in self.trees]

    @cached_property
    def _variables(self) -> list[str]:
        return sorted({test.variable for tree in self._forest for test in tree.tests.values()})

    @cached_property
    def _riskiest(self) -> int | None:
        """The first tree's leaf with the highest probability of Yes, unless it is tied."""
        tree = self._forest[0]
        return splitting.lowest({leaf: -tree.value(leaf) for leaf in tree.counts})

    @property
    def _size(self) -> int:
        return len(self.trees) + len(self.others)

    @property
    def _classifies(self) -> bool:
        return bool(self._forest[0].counts)


def _is_common(event: Event) -> bool:
    """Only then is it believable that a few tests find a group in which most have the event."""
    return Decimal(event.typical[0]) >= Decimal("0.2")


def _class_of(share: Worked) -> dict[str, Worked]:
    """1 for the class that this share of Yes gives, and 0 for the other."""
    return {"No": 1 - share.above(HALF), "Yes": share.above(HALF)}


def _route(tree: Tree, case: Case) -> list[str]:
    """A step for each test that the case meets."""
    steps = []
    for node, child in pairwise(tree.path(case)):
        test = tree.tests[node]
        value = fmt.num(case[test.variable])
        if test.touches(case):
            value = f"exactly {value}"
        onward = f", so go to node {child}" if tree.counts or not tree.fits_picture else ""
        steps.append(f"Is `{test}`? {CLASSES[test.holds(case)]}: it is {value}{onward}.")
    return steps


def _boundaries(trees: list[Tree], case: Case) -> str:
    """What becomes of each value that equals a threshold on the case's way."""
    sentences = []
    for test in dict.fromkeys(tree.tests[n] for tree in trees for n in tree.path(case)[:-1]):
        if test.touches(case):
            value, verb = fmt.num(test.threshold), "passes" if test.holds(case) else "fails"
            sentences.append(f"A value of exactly {value} {verb} the test `{test}`.")
    return " ".join(sentences) or "No value equals a threshold."


def _draw_others(rng: Random, first: Fraction) -> tuple[Decimal, ...]:
    """Four more probabilities, such that the mean and the vote disagree about half the time."""
    by_mean, by_vote = rng.random() < 0.5, rng.random() < 0.5
    own = int(100 * first)

    def fits(others: list[int]) -> bool:
        lead, votes = own + sum(others) - 250, sum(p > 50 for p in (own, *others))
        return abs(lead) >= 10 and (lead > 0, votes > 2) == (by_mean, by_vote)

    # Trees are surer on the side that the mean is to take, so that it can outweigh a majority.
    sure, unsure = range(70, 100, 5), range(30, 50, 5)
    pool = [p if by_mean else 100 - p for p in (*sure, *unsure)]
    others = pick.draw_until(lambda: rng.choices(pool, k=4), fits)
    return tuple(Decimal(p).scaleb(-2) for p in others)
