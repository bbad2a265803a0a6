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
    Unit,
    ask,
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
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios.tree import EVENTS, SettingName, node_names
from examdrill_bank.common.statistics import nodes
from examdrill_bank.common.statistics.nodes import Impurity
from examdrill_bank.trees import _impurity as work
from examdrill_bank.trees._impurity import Children
from examdrill_bank.trees._split_draws import one_split, rivals

Measure = Literal["gini", "entropy"]
Task = Literal["node", "measures", "gain"]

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

IMPURITIES: dict[Measure, Impurity] = {"gini": nodes.gini, "entropy": nodes.entropy}
NAMES = {"gini": "Gini index", "entropy": "entropy"}
BIT = ln(2)
GINI = ("Gini", "Gini index", "Gini impurity", "impurity")
ENTROPY = ("entropy", "cross-entropy")
ORDINALS = ("first", "second", "third")


class SplitImpurity(Question):
    """Compute the Gini index, entropy and error of a split, and choose among splits."""

    title = "Splitting a node"
    catches = (UNWEIGHTED,)

    splits: tuple[Children, ...] = given(
        "Each candidate split's two nodes, each as positives and cases: [[[12, 20], [18, 80]]]."
    )
    measure: Measure = given("What chooses among several splits.", default="gini")
    task: Task = given(
        "`node` starts from one node's Gini index, `measures` asks for the first split's Gini "
        "index, entropy and errors, and `gain` for its information gain and an explanation.",
        default="measures",
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        size = rng.choice([50, 80, 100, 120, 200])
        parent = rng.randint(size * 3 // 10, size * 11 // 20), size
        measure: Measure = "entropy" if level == "hard" else "gini"
        tasks: dict[Level, Task] = {"easy": "node", "medium": "measures", "hard": "gain"}
        if level == "easy":
            splits = [one_split(rng, parent)]
        else:
            splits = rivals(rng, parent, IMPURITIES[measure], deceptive=level == "hard")
        return cls(
            splits=tuple(splits),
            measure=measure,
            task=tasks[level],
            setting=draw_setting(rng, EVENTS),
        )

    def validate(self) -> None:
        require(1 <= len(self.splits) <= 3, "splits", "needs 1 to 3 splits")
        require(
            all(0 <= k <= n and 0 < n <= 10**6 for split in self.splits for k, n in split),
            "splits",
            "needs 1 to 1,000,000 cases in each node, and from 0 to that many positives",
        )
        parents = set(map(nodes.pooled, self.splits))
        require(len(parents) == 1, "splits", "must have the same totals in every split")
        require(self._best(), "splits", "has a tie for the best split")

    def pose(self) -> Problem:
        setting, several = EVENTS[self.setting], len(self.splits) > 1
        positives, size = parent = nodes.pooled(self.splits[0])
        rows = [
            (f"Split {number}" if side == 0 else "", names[side], n, k)
            for number, (split, names) in enumerate(
                zip(self.splits, node_names(setting), strict=False), 1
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
        is_pure = not all(nodes.errors(node) for split in self.splits for node in split)
        zero = r", where $0 \ln 0 = 0$" if is_pure and formulas["entropy"] in defined else ""
        checked: Measure = "entropy" if self.task == "gain" else "gini"
        impurity = IMPURITIES[checked]
        return Problem(
            stem=[
                f"{setting.owner} grows a tree to find the {setting.cases} that "
                f"{setting.target.happen} (the positives). One node holds {size:,} "
                f"{setting.cases}, {positives:,} of them positive. The table shows "
                f"{'ways to split it' if several else 'its split'}.",
                table(header[not several :], [row[not several :] for row in rows]),
                f"A node with a share $p$ of positives has {listing(defined)}{zero}. For a split, "
                "take the average over its two nodes, weighted by their sizes.",
            ],
            parts=parts,
            check=f"A split never raises the {NAMES[checked]}: it is {num(impurity(parent), 3)} "
            f"before {self._first} and {num(nodes.weighted(impurity, self.splits[0]), 3)} after.",
        )

    @property
    def _first(self) -> str:
        return "Split 1" if len(self.splits) > 1 else "the split"

    def _best(self) -> str | None:
        return work.lowest_split([nodes.weighted(IMPURITIES[self.measure], s) for s in self.splits])

    def _unweighted(self) -> str:
        (_, left), (_, right) = self.splits[0]
        return f"The nodes hold {left:,} and {right:,} cases, so they should not count equally."

    def _node(self) -> AnyPart:
        node = self.splits[0][0]
        gini, name = nodes.gini(node), node_names(EVENTS[self.setting])[0][0]
        return ask.number(
            "node",
            f'What is the Gini index of the node "{name}"?',
            answer=gini,
            places=3,
            unit="",
            called=(*GINI, name),
            routes=work.gini_routes(node),
            within=(0, Fraction(1, 2)),
            traps=[
                HALF_GINI.gives(
                    gini / 2, "That is $p(1-p)$. Each of the two classes adds as much."
                ),
                PURITY.gives(1 - gini, "That is $p^2 + (1-p)^2$, which must be taken from 1."),
            ],
            hints=["Find the share of positives among this node's own cases."],
            steps=[
                f"Here $p = {frac(*node)}$, so the index is ${work.gini_terms(node)} "
                f"{equals(gini, 3)}$."
            ],
        )

    def _gini(self) -> AnyPart:
        split = left, right = self.splits[0]
        gini, size = nodes.weighted(nodes.gini, split), nodes.pooled(split)[1]
        terms = " + ".join(
            rf"{frac(node[1], size)} \times {work.gini_terms(node)}" for node in split
        )
        carried = f"({left[1]} * [node] + {right[1] * nodes.gini(right)}) / {size}"
        return ask.number(
            "gini",
            f"What is the Gini index of {self._first}?",
            answer=gini,
            places=3,
            unit="",
            called=(*GINI, "weighted", self._first),
            routes=work.weighted_routes(work.gini_routes, split),
            within=(0, Fraction(1, 2)),
            traps=[
                UNWEIGHTED.gives(mean(map(nodes.gini, split)), self._unweighted()),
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
        entropy = nodes.weighted(nodes.entropy, split)
        places = work.working_places(split)
        return ask.number(
            "entropy",
            f"What is the entropy of {self._first}?",
            answer=entropy,
            places=3,
            unit="",
            called=(*ENTROPY, "weighted", self._first),
            routes=work.weighted_routes(work.entropy_routes, split),
            within=(0, Fraction(7, 10)),
            traps=[
                UNWEIGHTED.gives(mean(map(nodes.entropy, split)), self._unweighted()),
                BASE_TWO.gives(entropy / BIT, "The formula here uses natural logarithms."),
                ONE_TERM.gives(
                    nodes.weighted(work.positive_term, split),
                    r"That leaves out each node's second term, $-(1-p) \ln(1-p)$.",
                ),
            ],
            hints=["Find each node's entropy to four places, then weight by the nodes' sizes."],
            steps=[
                *self._node_entropies(places),
                f"Weight them: ${work.weighted_terms(split, places)} "
                f"{equals(work.from_rounded(split, places), 3)}$.",
            ],
        )

    def _node_entropies(self, places: int) -> list[Block]:
        names = node_names(EVENTS[self.setting])[0]
        return [
            f'The node "{name}" has entropy {work.entropy_line(node, places)}.'
            for name, node in zip(names, self.splits[0], strict=True)
        ]

    def _errors(self) -> AnyPart:
        split, setting = self.splits[0], EVENTS[self.setting]
        wrong, (positives, size) = list(map(nodes.errors, split)), nodes.pooled(split)
        return ask.count(
            "errors",
            f"After {self._first}, each node predicts its more common class. How many of the "
            f"{size:,} {setting.cases} are misclassified?",
            answer=sum(wrong),
            unit=Unit(setting.cases, also=("cases", "observations", "errors", "mistakes")),
            called=("misclassified", "are misclassified", "misclassifications", "wrong"),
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
                + listing(f"{nodes.errors((k, n))} of {n}" for k, n in split)
                + ".",
                f"That makes ${wrong[0]} + {wrong[1]} = {sum(wrong)}$, an error rate of "
                f"${frac(sum(wrong), size)} {equals(Fraction(sum(wrong), size), 3)}$.",
            ],
        )

    def _gain(self) -> AnyPart:
        split = self.splits[0]
        parent = nodes.pooled(split)
        before, after = nodes.entropy(parent), nodes.weighted(nodes.entropy, split)
        places = work.working_places(split)
        shown = rounded(before, places)
        return ask.number(
            "gain",
            f"What is the information gain (the fall in entropy) from {self._first}?",
            answer=before - after,
            places=3,
            unit="",
            called=("gain", "information gain", "info gain", "IG", "fall in entropy"),
            change="fall",
            routes=[
                work.entropy_routes(parent)[0] - route
                for route in work.weighted_routes(work.entropy_routes, split)
            ],
            within=(0, Fraction(7, 10)),
            traps=[
                UNWEIGHTED.gives(before - mean(map(nodes.entropy, split)), self._unweighted()),
                NOT_GAIN.gives(after, "That is the entropy after the split, not the fall in it."),
                BASE_TWO.gives((before - after) / BIT, "The formula here uses natural logarithms."),
            ],
            marks=2,
            hints=["Find the entropy before the split, then the weighted entropy after it."],
            steps=[
                f"Before the split the entropy is {work.entropy_line(parent, places)}.",
                *self._node_entropies(places),
                rf"The gain is ${shown:f} - \left({work.weighted_terms(split, places)}\right) "
                f"{equals(Fraction(shown) - work.from_rounded(split, places), 3)}$.",
            ],
        )

    def _choice(self) -> AnyPart:
        impurity, name = IMPURITIES[self.measure], NAMES[self.measure]
        values = [nodes.weighted(impurity, split) for split in self.splits]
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
            wordings={o: (nth, f"{nth} split") for o, nth in zip(options, ORDINALS, strict=False)},
            traps=[
                UNWEIGHTED.gives(
                    work.by_plain_mean(impurity, self.splits),
                    "That split wins on a plain average, but a large node should count for more.",
                ),
                BY_ERRORS.gives(
                    work.by_errors(self.splits),
                    f"That split misclassifies the fewest cases, but the {name} measures how "
                    "pure the nodes are, and can rank splits differently.",
                ),
                MOST_IMPURE.gives(
                    work.lowest_split([-value for value in values]),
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
        setting = EVENTS[self.setting]
        index = int((self._best() or "").removeprefix("split-")) - 1
        split, names = self.splits[index], node_names(setting)[index]
        (low, safer), (high, riskier) = sorted(
            zip((Fraction(*n) for n in split), names, strict=True)
        )
        return ask.written(
            "explain",
            f"Tell {setting.reader} what the chosen split shows and how it could be used, in two "
            "or three sentences without technical terms.",
            answer=f'Of the {setting.cases} in the group "{riskier}", {percent(high, 0)} '
            f'{setting.target.happen}, against {percent(low, 0)} in the group "{safer}". So the '
            f"first group is the one to consider for {setting.target.action.noun}. The data show a "
            f"link, not a cause, and it should be confirmed on other {setting.cases}.",
            checklist=[
                f"Compares the two groups' rates, {percent(high, 0)} and {percent(low, 0)}.",
                "Suggests an action for the riskier group.",
                "Claims no cause, and avoids terms such as entropy and node.",
            ],
            hints=["A manager wants each group's rate of positives, not its impurity."],
        )
