from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Literal, Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Problem,
    Question,
    ask,
    draw_until,
    equals,
    frac,
    given,
    listing,
    ln,
    mean,
    num,
    percent,
    require,
    rounded,
    table,
    total,
)
from examdrill_bank.trees import _solver as solve
from examdrill_bank.trees._settings import SETTINGS, SettingName, draw_setting
from examdrill_bank.trees._solver import Impurity, Node

Measure = Literal["gini", "entropy"]
Task = Literal["node", "measures", "gain"]
Children = tuple[Node, Node]

UNWEIGHTED = Misconception("unweighted-impurity", "Not weighting the nodes by their sizes")
HALF_GINI = Misconception("half-gini", "Counting only one class in the Gini index")
PURITY = Misconception("purity-for-gini", "Giving the sum of squared shares")
BASE_TWO = Misconception("entropy-in-bits", "Using logarithms to base 2")
ONE_TERM = Misconception("one-class-entropy", "Counting only one class in the entropy")
NOT_GAIN = Misconception("impurity-for-gain", "Giving the impurity that remains as the gain")
POSITIVES_WRONG = Misconception("positives-as-errors", "Counting every positive as an error")
MAJORITY = Misconception("majority-as-errors", "Counting the cases that are classified rightly")
BY_ERRORS = Misconception("split-by-errors", "Choosing the split by its errors")
MOST_IMPURE = Misconception("most-impure-split", "Choosing the highest impurity")

IMPURITIES: dict[Measure, Impurity] = {"gini": solve.gini, "entropy": solve.entropy}
NAMES = {"gini": "Gini index", "entropy": "entropy"}
BIT = ln(2)


class SplitImpurity(Question):
    """Compute the Gini index, entropy and error of a split, and choose among splits."""

    title = "Splitting a node"
    catches = (UNWEIGHTED,)

    splits: tuple[Children, ...] = given(
        "Each candidate split's two nodes, each as positives and cases: [[[12, 20], [18, 80]]]."
    )
    measure: Measure = given("What chooses among several splits.", default="gini")
    task: Task = given(
        "Start from one node's Gini index, ask for all three measures, or ask for the "
        "information gain and an explanation.",
        default="measures",
    )
    setting: SettingName = given("The story.", default="general", cosmetic=True)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        size = rng.choice([50, 80, 100, 120, 200])
        parent = rng.randint(size * 3 // 10, size * 11 // 20), size
        measure: Measure = "entropy" if level == "hard" else "gini"
        tasks: dict[Level, Task] = {"easy": "node", "medium": "measures", "hard": "gain"}
        if level == "easy":
            splits = [_draw_split(rng, parent)]
        else:
            splits = draw_until(
                lambda: _rivals(rng, parent, IMPURITIES[measure], level == "hard"), bool
            )
        return cls(
            splits=tuple(splits), measure=measure, task=tasks[level], setting=draw_setting(rng)
        )

    def validate(self) -> None:
        require(1 <= len(self.splits) <= 3, "splits", "needs 1 to 3 splits")
        require(
            all(0 <= k <= n and 0 < n <= 10**6 for split in self.splits for k, n in split),
            "splits",
            "needs 1 to 1,000,000 cases in each node, and from 0 to that many positives",
        )
        parents = set(map(solve.pooled, self.splits))
        require(len(parents) == 1, "splits", "must have the same totals in every split")
        require(self._best(), "splits", "has a tie for the best split")

    def pose(self) -> Problem:
        setting, several = SETTINGS[self.setting], len(self.splits) > 1
        positives, size = parent = solve.pooled(self.splits[0])
        rows = [
            (f"Split {number}" if side == 0 else "", names[side], n, k)
            for number, (split, names) in enumerate(
                zip(self.splits, setting.groups, strict=False), 1
            )
            for side, (k, n) in enumerate(split)
        ]
        header = ["Candidate", "Node", setting.cases.title(), "Positives"]
        formulas = {
            "gini": "Gini index $2p(1-p)$",
            "entropy": r"entropy $-p \ln p - (1-p) \ln(1-p)$",
        }
        parts = {
            "node": lambda: [self._node(), self._gini(), self._errors()],
            "measures": lambda: [self._gini(), self._entropy(), self._errors()],
            "gain": lambda: [self._gain()],
        }[self.task]()
        if several:
            parts.append(self._choice())
        if self.task == "gain":
            parts.append(self._explain())
        used = {"node": ["gini"], "measures": ["gini", "entropy"], "gain": ["entropy"]}[self.task]
        defined = [
            text for m, text in formulas.items() if m in used or (several and m == self.measure)
        ]
        checked: Measure = "entropy" if self.task == "gain" else "gini"
        impurity = IMPURITIES[checked]
        return Problem(
            stem=[
                f"{setting.owner} grows a tree to find the {setting.cases} that {setting.event} "
                f"(the positives). One node holds {size:,} {setting.cases}, with {positives:,} "
                f"positive. The table shows {'how it could be split' if several else 'its split'}.",
                table(header[not several :], [row[not several :] for row in rows]),
                f"A node with a share $p$ of positives has {listing(defined)}. A split's value is "
                "the average over its two nodes, weighted by their sizes.",
            ],
            parts=parts,
            check=f"A split never raises the {NAMES[checked]}: it is {num(impurity(parent), 4)} "
            f"before {self._first} and {num(solve.weighted(impurity, self.splits[0]), 4)} after.",
        )

    @property
    def _first(self) -> str:
        return "Split 1" if len(self.splits) > 1 else "the split"

    def _best(self) -> str | None:
        return _lowest([solve.weighted(IMPURITIES[self.measure], s) for s in self.splits])

    def _unweighted(self) -> str:
        (_, left), (_, right) = self.splits[0]
        return f"The nodes hold {left:,} and {right:,} cases, so they should not count equally."

    def _node(self) -> AnyPart:
        node = self.splits[0][0]
        gini, name = solve.gini(node), SETTINGS[self.setting].groups[0][0]
        return ask.number(
            "node",
            f'What is the Gini index of the node "{name}"?',
            answer=gini,
            places=3,
            within=(0, Fraction(1, 2)),
            traps=[
                HALF_GINI.gives(
                    gini / 2, "That is $p(1-p)$. Each of the two classes adds as much."
                ),
                PURITY.gives(1 - gini, "That is $p^2 + (1-p)^2$, which must be taken from 1."),
            ],
            hints=["Find the share of positives among this node's own cases."],
            steps=[f"Here $p = {frac(*node)}$, so the index is ${_gini(node)} {equals(gini, 3)}$."],
        )

    def _gini(self) -> AnyPart:
        split = left, right = self.splits[0]
        gini, size = solve.weighted(solve.gini, split), solve.pooled(split)[1]
        terms = " + ".join(rf"{frac(node[1], size)} \times {_gini(node)}" for node in split)
        carried = f"({left[1]} * [node] + {right[1] * solve.gini(right)}) / {size}"
        return ask.number(
            "gini",
            f"What is the Gini index of {self._first}?",
            answer=gini,
            places=3,
            within=(0, Fraction(1, 2)),
            traps=[
                UNWEIGHTED.gives(mean(map(solve.gini, split)), self._unweighted()),
                HALF_GINI.gives(gini / 2, "That uses $p(1-p)$ for each node, without the 2."),
                PURITY.gives(
                    1 - gini, "That averages $p^2 + (1-p)^2$, which must be taken from 1."
                ),
            ],
            carry=carried if self.task == "node" else "",
            hints=["Find each node's index, then weight it by the node's share of the cases."],
            steps=[
                f"Weight each node's index by its share of the cases: ${terms} {equals(gini, 3)}$."
            ],
        )

    def _entropy(self) -> AnyPart:
        split = self.splits[0]
        entropy = solve.weighted(solve.entropy, split)
        places = _working_places(split)
        return ask.number(
            "entropy",
            f"What is the entropy of {self._first}?",
            answer=entropy,
            places=3,
            within=(0, Fraction(7, 10)),
            traps=[
                UNWEIGHTED.gives(mean(map(solve.entropy, split)), self._unweighted()),
                BASE_TWO.gives(entropy / BIT, "The formula here uses natural logarithms."),
                ONE_TERM.gives(
                    solve.weighted(_positive_term, split),
                    r"That leaves out each node's second term, $-(1-p) \ln(1-p)$.",
                ),
            ],
            hints=["Find each node's entropy to four places, then weight by the nodes' sizes."],
            steps=[
                *self._node_entropies(places),
                f"Weight them: ${_weighted(split, places)} "
                f"{equals(_from_rounded(split, places), 3)}$.",
            ],
        )

    def _node_entropies(self, places: int) -> list[Block]:
        names = SETTINGS[self.setting].groups[0]
        return [
            f'The node "{name}" has entropy {_entropy(node, places)}.'
            for name, node in zip(names, self.splits[0], strict=True)
        ]

    def _errors(self) -> AnyPart:
        split, setting = self.splits[0], SETTINGS[self.setting]
        wrong, (positives, size) = list(map(solve.errors, split)), solve.pooled(split)
        return ask.count(
            "errors",
            f"After {self._first}, each node predicts its more common class. How many of the "
            f"{size:,} {setting.cases} are misclassified?",
            answer=sum(wrong),
            within=(0, size),
            traps=[
                POSITIVES_WRONG.gives(
                    positives, "Where positives are the majority, the negatives are the errors."
                ),
                MAJORITY.gives(size - sum(wrong), "A node is right about its more common class."),
            ],
            hints=["In each node, count the positives and the negatives. Which are the errors?"],
            steps=[
                "Each node is wrong about its smaller class: "
                + listing(f"{solve.errors((k, n))} of {n}" for k, n in split)
                + ".",
                f"That makes ${wrong[0]} + {wrong[1]} = {sum(wrong)}$, an error rate of "
                f"${frac(sum(wrong), size)} {equals(Fraction(sum(wrong), size), 3)}$.",
            ],
        )

    def _gain(self) -> AnyPart:
        split = self.splits[0]
        parent = solve.pooled(split)
        before, after = solve.entropy(parent), solve.weighted(solve.entropy, split)
        places = _working_places(split)
        shown = rounded(before, places)
        return ask.number(
            "gain",
            f"What is the information gain of {self._first}: the fall in entropy that it brings?",
            answer=before - after,
            places=3,
            within=(0, Fraction(7, 10)),
            traps=[
                UNWEIGHTED.gives(before - mean(map(solve.entropy, split)), self._unweighted()),
                NOT_GAIN.gives(after, "That is the entropy after the split, not the fall in it."),
                BASE_TWO.gives((before - after) / BIT, "The formula here uses natural logarithms."),
            ],
            marks=2,
            hints=["Find the entropy before the split, then the weighted entropy after it."],
            steps=[
                f"Before the split the entropy is {_entropy(parent, places)}.",
                *self._node_entropies(places),
                rf"The gain is ${shown:f} - \left({_weighted(split, places)}\right) "
                f"{equals(Fraction(shown) - _from_rounded(split, places), 3)}$.",
            ],
        )

    def _choice(self) -> AnyPart:
        impurity, name = IMPURITIES[self.measure], NAMES[self.measure]
        values = [solve.weighted(impurity, split) for split in self.splits]
        options = {f"split-{n}": f"Split {n}" for n in range(1, len(values) + 1)}
        best = self._best() or ""
        rows = [
            [option, *(num(impurity(node), 5) for node in split), num(value, 3)]
            for option, split, value in zip(options.values(), self.splits, values, strict=True)
        ]
        return ask.choice(
            "best",
            f"Judged by the {name}, which split is the best?",
            options=options,
            answer=best,
            traps=[
                UNWEIGHTED.gives(
                    _by_plain_mean(impurity, self.splits),
                    "That split wins only if a small node counts as much as a large one.",
                ),
                BY_ERRORS.gives(
                    _by_errors(self.splits),
                    f"That split misclassifies the fewest cases, but the {name} also rewards "
                    "purer nodes when no prediction changes.",
                ),
                MOST_IMPURE.gives(
                    _lowest([-value for value in values]),
                    f"That split has the highest {name}. Purer nodes have lower values.",
                ),
            ],
            marks=2,
            hints=[f"Find the weighted {name} of every split. Is a high or a low value better?"],
            steps=[
                f"Find the {name} of each node, and weight by size.",
                table(["Candidate", "First node", "Second node", "Weighted"], rows),
                f"{options[best]} leaves the lowest {name}, so it gains the most.",
            ],
        )

    def _explain(self) -> AnyPart:
        setting = SETTINGS[self.setting]
        index = int((self._best() or "").removeprefix("split-")) - 1
        split, names = self.splits[index], setting.groups[index]
        (low, safer), (high, riskier) = sorted(
            zip((Fraction(*n) for n in split), names, strict=True)
        )
        return ask.written(
            "explain",
            f"Tell {setting.reader} what the chosen split shows and how it could be used, in two "
            "or three sentences without technical terms.",
            answer=f'Of the {setting.cases} in the group "{riskier}", {percent(high, 0)} '
            f'{setting.event}, against {percent(low, 0)} in the group "{safer}". So the first '
            f"group is the one to consider for {setting.action}. The data show a link, not a "
            f"cause, and it should be confirmed on other {setting.cases}.",
            checklist=[
                f"Compares the two groups' rates, {percent(high, 0)} and {percent(low, 0)}.",
                "Suggests an action for the riskier group.",
                "Claims no cause, and avoids terms such as entropy and node.",
            ],
            hints=["A manager wants each group's rate of positives, not its impurity."],
        )


def _gini(node: Node) -> str:
    positives, size = node
    return rf"2 \times {frac(positives, size)} \times {frac(size - positives, size)}"


def _entropy(node: Node, places: int) -> str:
    positives, size = node
    if not solve.errors(node):
        return "0, as it holds one class only"
    terms = " ".join(
        rf"- {frac(k, size)} \ln {frac(k, size)}" for k in (positives, size - positives)
    )
    return f"${terms} {equals(solve.entropy(node), places)}$"


def _positive_term(node: Node) -> Fraction:
    return -Fraction(*node) * ln(Fraction(*node)) if node[0] else Fraction()


def _weighted(split: Children, places: int) -> str:
    size = solve.pooled(split)[1]
    return " + ".join(rf"{frac(n[1], size)} \times {num(solve.entropy(n), places)}" for n in split)


def _from_rounded(split: Children, places: int) -> Fraction:
    return solve.weighted(lambda node: Fraction(rounded(solve.entropy(node), places)), split)


def _working_places(split: Children) -> int:
    """The fewest places, from 4, at which rounded entropies still give the keys."""
    before, after = solve.entropy(solve.pooled(split)), solve.weighted(solve.entropy, split)
    keys = rounded(after, 3), rounded(before - after, 3)
    for places in range(4, 12):
        shown = _from_rounded(split, places)
        if (rounded(shown, 3), rounded(total([rounded(before, places), -shown]), 3)) == keys:
            break
    return places


def _lowest(values: Sequence[Fraction | int]) -> str | None:
    return solve.lowest({f"split-{number}": value for number, value in enumerate(values, 1)})


def _by_plain_mean(impurity: Impurity, splits: Sequence[Children]) -> str | None:
    return _lowest([mean(map(impurity, split)) for split in splits])


def _by_errors(splits: Sequence[Children]) -> str | None:
    return _lowest([sum(map(solve.errors, split)) for split in splits])


def _draw_split(rng: Random, parent: Node) -> Children:
    """Nodes of unequal size, of which the first is mostly positive and the second mostly not."""
    positives, size = parent

    def make() -> Children:
        left = rng.randrange(10, size - 5, 10 if size >= 100 else 5)
        found = rng.randint(left // 2 + 1, left)
        return (found, left), (positives - found, size - left)

    return draw_until(make, lambda s: s[0][1] != s[1][1] and 0 < 2 * s[1][0] < s[1][1])


def _rivals(rng: Random, parent: Node, impurity: Impurity, deceptive: bool) -> list[Children]:
    """Three splits with a clear winner, or none. If `deceptive`, a short cut picks another."""
    splits = [_draw_split(rng, parent) for _ in range(3)]
    values = [solve.weighted(impurity, split) for split in splits]
    first, second, third = sorted(values)
    if min(second - first, third - second) < Fraction(1, 125):
        return []
    # The solution's table must give each weighted value from its nodes as printed.
    printed = [solve.weighted(lambda n: Fraction(rounded(impurity(n), 5)), s) for s in splits]
    if any(rounded(a, 3) != rounded(b, 3) for a, b in zip(values, printed, strict=True)):
        return []
    short_cuts = {_by_plain_mean(impurity, splits), _by_errors(splits)} - {None, _lowest(values)}
    return splits if (short_cuts or not deceptive) and _working_places(splits[0]) == 4 else []
