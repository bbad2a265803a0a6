from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Problem,
    Question,
    Unit,
    added,
    ask,
    counted,
    draw_until,
    equals,
    frac,
    given,
    listing,
    mean,
    num,
    paren,
    percent,
    require,
    require_names,
    table,
    total,
    tree_diagram,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.printouts.rpart import tree_listing
from examdrill_bank.common.scenarios import tree as fitted
from examdrill_bank.common.scenarios.tree import AMOUNTS, EVENTS, SettingName, condition, read_tree
from examdrill_bank.common.statistics.trees import Tree
from examdrill_bank.trees import _draws as draws

BOUNDARY = Misconception("wrong-side-of-split", "Misplacing a value that equals a threshold")
MIRRORED = Misconception("swapped-branches", "Taking the other branch at every test")
OTHER_CLASS = Misconception("read-other-class", "Reading the probability of the other class")
SUMMED = Misconception("summed-trees", "Adding a forest's trees")
VOTE_SHARE = Misconception("vote-share-as-mean", "Counting votes in place of averaging")
VOTE_AS_MEAN = Misconception("vote-follows-mean", "Assuming that the vote follows the mean")
MEAN_AS_VOTE = Misconception("mean-follows-vote", "Assuming that the mean follows the vote")

HALF = Fraction(1, 2)
PROBABILITY = ("probability", "prob", "probability of Yes", "P(Yes)")
# The nodes that hold tests, in trees of three leaves and of five.
SMALL_SHAPES = ((1, 2), (1, 3))
LARGE_SHAPES = ((1, 2, 3, 4), (1, 2, 3, 5), (1, 2, 3, 6), (1, 2, 3, 7))


class TreePrediction(Question):
    """Follow a tree to a prediction, and combine trees as a forest."""

    title = "Predicting with trees"
    catches = (BOUNDARY,)

    trees: tuple[dict[str, str], ...] = given(
        'Each tree\'s nodes, such as {"1": "age < 45", "2": "3.1", "3": "7.4"}. Node k leads to '
        '2k if its test holds, else to 2k + 1. A classification leaf is positives/cases: "12/40".'
    )
    cases: dict[str, dict[str, Decimal]] = given(
        'Each new case\'s value of each variable: {"A": {"age": 45}}.'
    )
    others: tuple[Decimal, ...] = given(
        "What the forest's other trees predict for the last case.", default=()
    )
    explain: bool = given("Ask to describe a classification tree's riskiest leaf.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting = draw_setting(rng, AMOUNTS)
        variables = AMOUNTS[setting].variables
        shapes = SMALL_SHAPES if level == "medium" else LARGE_SHAPES
        trees = tuple(
            fitted.draw_tree(rng, variables, rng.choice(shapes), classifies=level == "hard")
            for _ in range(3 if level == "medium" else 1)
        )
        first = read_tree(trees[0], "trees")
        case = fitted.draw_case(rng, variables)
        test = first.tests[rng.choice(first.path(case)[:-1])]
        case[test.variable] = test.threshold
        cases = {"A": case}
        if level == "easy":
            other = draw_until(
                lambda: fitted.draw_case(rng, variables),
                lambda c: first.path(c) != first.path(case),
            )
            cases = dict(zip("AB", rng.sample([case, other], 2), strict=True))
        others = draws.other_trees(rng, first.predict(case)) if level == "hard" else ()
        return cls(trees=trees, cases=cases, others=others, explain=bool(others), setting=setting)

    def validate(self) -> None:
        require(1 <= len(self.trees) <= 5, "trees", "needs 1 to 5 trees")
        require(len(self.cases) <= 4, "cases", "may have at most 4 cases")
        require_names("cases", self.cases)
        kinds = {bool(tree.counts) for tree in self._forest}
        require(len(kinds) == 1, "trees", "mixes regression and classification trees")
        # A classification tree is listed, but a regression tree must be read from its picture.
        fits = all(len(tree.amounts) <= 6 for tree in self._forest)
        require(fits, "trees", "may have at most 6 leaves in a regression tree")
        require(len(self._variables) <= 5, "trees", "may test at most 5 variables")
        for name, case in self.cases.items():
            missing = [variable for variable in self._variables if variable not in case]
            require(not missing, f"cases.{name}", f"has no value for {listing(missing)}")
        require(len(self.others) <= 10, "others", "may have at most 10 predictions")
        if self._classifies:
            require(all(0 <= p <= 1 for p in self.others), "others", "must be between 0 and 1")
        require(self._classifies or not self.explain, "explain", "needs a classification tree")

    def pose(self) -> Problem:
        setting, first = AMOUNTS[self.setting], self._forest[0]
        size = len(self.trees) + len(self.others)
        model = f"a random forest of {size} trees" if size > 1 else "a tree"
        stem: list[Block] = [
            f"{setting.owner} uses {model} to predict which {setting.cases} "
            f"{EVENTS[self.setting].target.happen} (class Yes)."
            if self._classifies
            else f"{setting.owner} uses {model} to predict a {setting.case}'s "
            f"{setting.target.words}{setting.target.in_unit}."
        ]
        for number, tree in enumerate(self._forest, 1):
            if self._classifies:
                stem += [f"R prints Tree {number} with the classes in the order No, Yes."]
                stem += [tree_listing(tree)]
            else:
                caption = f"Tree {number}" if size > 1 else "Each leaf shows its prediction."
                stem += [tree_diagram(caption, tree.shape())]
        variables = map(setting.variable, self._variables)
        if glossed := [f"`{v.name}` is {v.meaning}" for v in variables if v.needs_gloss]:
            stem.append(f"In the table, {listing(glossed)}.")
        rows = [
            [name, *(num(case[v]) for v in self._variables)] for name, case in self.cases.items()
        ]
        stem.append(table([setting.case.title(), *(f"`{v}`" for v in self._variables)], rows))
        parts = [self._follow(n, name, size) for n, name in enumerate(self.cases, 1)]
        values = list(map(first.value, first.counts or first.amounts))
        source = "A tree can predict only a leaf's value"
        if size > 1:
            parts.append(self._average())
            values, source = self._predictions(), "A mean lies among the trees' predictions"
            if self._classifies and HALF not in (*values, mean(values)) and size % 2:
                parts.append(self._classes())
        if self.explain:
            parts.append(self._riskiest())
        return Problem(
            stem=stem,
            parts=parts,
            review=[tree_diagram("Tree 1, with each leaf's share of class Yes.", first.shape())]
            if 0 < len(first.counts) <= 6
            else [],
            check=f"{source}; these run from {num(min(values), 2)} to {num(max(values), 2)}.",
        )

    @cached_property
    def _forest(self) -> list[Tree]:
        return [read_tree(nodes, "trees") for nodes in self.trees]

    @cached_property
    def _variables(self) -> list[str]:
        return sorted({test.variable for tree in self._forest for test in tree.tests.values()})

    @property
    def _classifies(self) -> bool:
        return bool(self._forest[0].counts)

    @property
    def _bounds(self) -> tuple[int | None, int | None]:
        if self._classifies:
            return 0, 1
        amounts = [amount for tree in self._forest for amount in tree.amounts.values()]
        return 0 if min(*amounts, *self.others) >= 0 else None, None

    @property
    def _unit(self) -> Unit:
        return Unit("") if self._classifies else AMOUNTS[self.setting].target.unit

    def _called(self, name: str) -> list[str]:
        setting = AMOUNTS[self.setting]
        what = PROBABILITY if self._classifies else (setting.target.words,)
        return [*what, "prediction", "predicts", f"{setting.case} {name}"]

    def _predictions(self, *, slip: bool = False) -> list[Fraction]:
        *_, case = self.cases.values()
        return [*(t.predict(case, slip=slip) for t in self._forest), *map(Fraction, self.others)]

    def _follow(self, number: int, name: str, size: int) -> AnyPart:
        setting, tree, case = AMOUNTS[self.setting], self._forest[0], self.cases[name]
        answer, model = tree.predict(case), "Tree 1" if size > 1 else "the tree"
        leaf = tree.path(case)[-1]
        return ask.number(
            f"prediction-{number}",
            f"What probability of class Yes does {model} give {setting.case} {name}?"
            if self._classifies
            else f"What does {model} predict for {setting.case} {name}{setting.target.in_unit}?",
            answer=answer if self._classifies else tree.amounts[leaf],
            places=2 if self._classifies else None,
            unit=self._unit,
            called=[*self._called(name), model],
            within=self._bounds,
            traps=[
                BOUNDARY.gives(tree.predict(case, slip=True), _boundaries([tree], case)),
                OTHER_CLASS.gives(
                    1 - answer if self._classifies else None,
                    "The first number in the brackets is the probability of class No.",
                ),
                MIRRORED.gives(
                    tree.predict(case, mirrored=True),
                    f"Start again at the top. {_route(tree, case)[0]}",
                ),
            ],
            hints=[
                "Start at the top, and at each test take the branch that is true for this case.",
                "If a value equals a threshold, look closely at the sign in the test.",
            ],
            steps=[
                *_route(tree, case),
                f"Node {leaf} is a leaf, and its second probability, that of class Yes, is "
                f"${frac(*tree.counts[leaf])} {equals(answer, 2)}$."
                if self._classifies
                else f"That leads to the leaf {tree.written(leaf)}.",
            ],
        )

    def _average(self) -> AnyPart:
        setting, values = AMOUNTS[self.setting], self._predictions()
        *_, (name, case) = self.cases.items()
        size = len(values)
        rest = (
            f"For {setting.case} {name}, the other trees predict {listing(map(num, self.others))}. "
        )
        terms = " + ".join(map(paren, values))
        return ask.number(
            "forest",
            (rest if self.others else "")
            + (
                f"What is the mean of the {size} trees' probabilities?"
                if self._classifies
                else f"What does the forest predict for {setting.case} {name}"
                f"{setting.target.in_unit}?"
            ),
            answer=mean(values),
            places=3 if self._classifies else 2,
            unit=self._unit,
            called=[*self._called(name), "mean", "average", "forest"],
            routes=[added(values) / size],
            within=self._bounds,
            traps=[
                BOUNDARY.gives(mean(self._predictions(slip=True)), _boundaries(self._forest, case)),
                VOTE_SHARE.gives(
                    mean(int(p > HALF) for p in values) if self._classifies else None,
                    "That is the share of trees above 0.5. Use the probabilities themselves.",
                ),
                SUMMED.gives(
                    None if self._classifies else total(values),
                    f"Boosting adds its trees. Here each of the {size} trees is a whole "
                    "prediction, so they are averaged.",
                ),
            ],
            carry=f"([prediction-{len(self.cases)}] + ({total(values[1:])})) / {size}",
            hints=["Take one prediction from each tree. Every tree has the same weight."],
            steps=[
                *(
                    f"Tree {number}: {' '.join(_route(tree, case))} The leaf is "
                    f"{tree.written(tree.path(case)[-1])}."
                    for number, tree in enumerate(self._forest[1:], 2)
                ),
                f"Average the {size} trees: ${frac(terms, size)} "
                f"{equals(mean(values), 3 if self._classifies else 2)}$.",
            ],
        )

    def _classes(self) -> AnyPart:
        values = self._predictions()
        votes = sum(value > HALF for value in values)
        by_mean = "Yes" if mean(values) > HALF else "No"
        by_vote = "Yes" if 2 * votes > len(values) else "No"
        why = "A vote ignores how far each tree is from 0.5, and a mean does not. Work out both."
        return ask.choice(
            "classes",
            "A probability above 0.5 means class Yes. Which class does the forest predict from "
            "its mean probability, and which by a majority vote of its trees?",
            options={
                f"{first}-{second}": f"{first} from the mean, {second} by vote"
                for first in ("No", "Yes")
                for second in ("No", "Yes")
            },
            answer=f"{by_mean}-{by_vote}",
            wordings={
                f"{a}-{b}": _class_wordings(a, b) for a in ("No", "Yes") for b in ("No", "Yes")
            },
            traps=[
                VOTE_AS_MEAN.gives(f"{by_mean}-{by_mean}", why),
                MEAN_AS_VOTE.gives(f"{by_vote}-{by_vote}", why),
            ],
            hints=["For the vote, turn each tree's probability into a class first."],
            steps=[
                f"The mean is {'above' if by_mean == 'Yes' else 'below'} 0.5, which gives "
                f"{by_mean}.",
                f"Class Yes gets {counted(votes, 'vote')} out of {len(values)}, so the vote gives "
                f"{by_vote}.",
            ],
        )

    def _riskiest(self) -> AnyPart:
        setting, tree = AMOUNTS[self.setting], self._forest[0]
        leaf = max(tree.counts, key=tree.value)
        tests = [tree.entry(leaf >> up) for up in reversed(range(leaf.bit_length() - 1))]
        group = listing(condition(setting, *test) for test in tests)
        rate, overall = percent(tree.value(leaf), 0), percent(Fraction(*tree.tally(1)), 0)
        return ask.written(
            "explain",
            f"Describe the riskiest group in Tree 1 to {setting.reader}, in two or three "
            "sentences without technical terms.",
            answer=f"The risk is highest for {setting.cases} where {group}. In our data {rate} of "
            f"these {EVENTS[self.setting].target.happen}, against {overall} of all "
            f"{setting.cases}. They are the first to consider for "
            f"{EVENTS[self.setting].target.action.noun}, though the figure comes from "
            f"{counted(tree.counts[leaf][1], setting.case, setting.cases)} and should be checked "
            "on others.",
            checklist=[
                f"Gives every condition on the way to node {leaf}, in plain words.",
                f"Sets the group's rate, {rate}, against the overall {overall}.",
                "Suggests an action, or warns of the group's size.",
            ],
            hints=["Find the leaf with the highest probability of Yes, and read its path."],
        )


def _class_wordings(by_mean: str, by_vote: str) -> list[str]:
    said = [
        f"{by_mean}, {by_vote}",
        f"{by_mean} and {by_vote}",
        f"mean {by_mean}, vote {by_vote}",
        f"vote {by_vote}, mean {by_mean}",
        f"{by_mean} by mean, {by_vote} by vote",
    ]
    return [*said, f"both {by_mean}", f"{by_mean} for both"] if by_mean == by_vote else said


def _route(tree: Tree, case: dict[str, Decimal]) -> list[str]:
    sentences = []
    for node in tree.path(case)[:-1]:
        test = tree.tests[node]
        answer = "Yes" if test.holds(case) else "No"
        exactly = "exactly " if test.touches(case) else ""
        onward = f", so go to node {2 * node + (answer == 'No')}" if tree.counts else ""
        sentences.append(
            f"Is `{test}`? {answer}: it is {exactly}{num(case[test.variable])}{onward}."
        )
    return sentences


def _boundaries(trees: list[Tree], case: dict[str, Decimal]) -> str:
    tests = [tree.tests[node] for tree in trees for node in tree.path(case)[:-1]]
    return " ".join(
        f"A value of exactly {num(test.threshold)} {'passes' if test.holds(case) else 'fails'} "
        f"the test `{test}`."
        for test in dict.fromkeys(tests)
        if test.touches(case)
    )
