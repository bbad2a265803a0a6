from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Literal, NamedTuple, Self

from examdrill.author import Exact, Level, Misconception, NumberDraft, Operand, Page, Problem
from examdrill.author import Question, Unit, Worked
from examdrill.author import added, exact, fmt, given, mock_step, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios.candidate_splits import draw_rivals, draw_split
from examdrill_bank.common.scenarios.tree import EVENTS, SettingName
from examdrill_bank.common.statistics import nodes, splitting
from examdrill_bank.common.statistics.nodes import Children, Impurity, Node

UNWEIGHTED = Misconception("unweighted-impurity", "Not weighting the nodes by their sizes")
HALF_GINI = Misconception("half-gini", "Counting only one class in the Gini index")
PURITY = Misconception("purity-for-gini", "Giving the sum of squared shares")
IN_BITS = Misconception(
    "entropy-in-bits", "Not a mistake elsewhere, but not this problem's convention: entropy in bits"
)
IN_NATS = Misconception(
    "entropy-in-nats", "Not a mistake elsewhere, but not this problem's convention: entropy in nats"
)
ONE_TERM = Misconception("one-class-entropy", "Counting only one class in the entropy")
NOT_GAIN = Misconception("impurity-for-gain", "Giving the impurity that remains as the gain")
POSITIVES_WRONG = Misconception("positives-as-errors", "Counting every positive as an error")
MAJORITY = Misconception("majority-as-errors", "Counting the cases that are classified rightly")
BY_ERRORS = Misconception("split-by-errors", "Choosing the split by its errors")
MOST_IMPURE = Misconception("most-impure-split", "Choosing the highest impurity")

Measure = Literal["gini", "entropy"]
NAMES = {"gini": "Gini index", "entropy": "entropy"}
GINI = ("Gini", "Gini index", "Gini impurity", "impurity")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


class Base(NamedTuple):
    """A base for entropy's logarithms. `most` is a round bound on a node's entropy."""

    entropy: Impurity
    words: str
    tex: str
    unit: Unit
    most: Exact


NATURAL = Base(
    nodes.entropy, "natural logarithms", r"\ln", Unit("", also=("nats",)), Fraction(7, 10)
)
BASE_TWO = Base(nodes.entropy_in_bits, "base 2", r"\log_2", Unit("", also=("bits",)), 1)


class SplitImpurity(Question):
    """Compute the Gini index, entropy and error of a split, and choose among splits."""

    title = "Splitting a node"
    catches = (UNWEIGHTED,)
    serves = ("pa.5.1", "srm.4.1")
    mock_steps = (
        mock_step("gini", "medium", omit="A node with a share"),
        mock_step("entropy", "medium", omit="A node with a share"),
        mock_step("gain", "hard", omit="A node with a share"),
    )

    splits: tuple[Children, ...] = given(
        "Up to 6 splits of one node into 2 to 4 nodes, each as positives and cases: "
        "[[[12, 20], [18, 80]]]. There are two classes, and no tie for the best split."
    )
    measure: Measure = given("What chooses among several splits.", default="gini")
    task: Literal["node", "measures", "gain"] = given(
        "`node` starts from one node's Gini index, `measures` asks for the first split's Gini "
        "index, entropy and errors, and `gain` for its information gain and an explanation.",
        default="measures",
    )
    bits: bool | None = given(
        "Take entropy to base 2, as scikit-learn does. By default its logarithms are natural.",
        default=None,
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        size = rng.choice([50, 80, 100, 120, 200])
        parent = rng.randint(size * 3 // 10, size * 11 // 20), size
        if level == "easy":
            splits = [draw_split(rng, parent)]
        elif level == "medium":
            splits = draw_rivals(rng, parent, nodes.gini, deceptive=False)
        else:
            splits = draw_rivals(rng, parent, nodes.entropy, deceptive=True)
        return cls(
            splits=tuple(splits),
            measure="entropy" if level == "hard" else "gini",
            task="node" if level == "easy" else "measures" if level == "medium" else "gain",
            setting=draw_setting(rng, EVENTS),
        )

    def validate(self) -> None:
        require(1 <= len(self.splits) <= 6, "splits", "needs 1 to 6 splits")
        require(all(2 <= len(s) <= 4 for s in self.splits), "splits", "needs 2 to 4 nodes in each")
        require(
            all(0 <= k <= n and 0 < n <= 10**6 for split in self.splits for k, n in split),
            "splits",
            "needs 1 to 1,000,000 cases in each node, and from 0 to that many positives",
        )
        parents = set(map(nodes.pooled, self.splits))
        require(len(parents) == 1, "splits", "must have the same totals in every split")
        require(_lowest(self._values), "splits", "has a tie for the best split")

    def pose(self) -> Problem:
        page = Page()
        self._show_splits(page)
        self._define_measures(page)
        # What the earlier parts have found for the first split, by measure.
        found: dict[Measure, Worked] = {}
        if self.task == "node":
            found["gini"] = self._gini(page, self._node_gini(page))
            self._count_errors(page)
        elif self.task == "measures":
            found["gini"] = self._gini(page)
            found["entropy"] = self._entropy(page)
            self._count_errors(page)
        else:
            found["entropy"] = self._base.entropy(self._parent) - self._gain(page)
        if len(self.splits) > 1:
            self._choose(page, found.get(self.measure, self._values[0]))
        if self.task == "gain":
            self._explain(page)
        measure: Measure = "entropy" if self.task == "gain" else "gini"
        before = self._impurity(measure)(self._parent)
        after = nodes.weighted(self._impurity(measure), self.splits[0])
        page.check(f"""A split never raises the {NAMES[measure]}: it is {fmt.num(before, 3)} before
            {self._first} and {fmt.num(after, 3)} after.""")
        return page.problem()

    def _show_splits(self, page: Page) -> None:
        s, (positives, size) = EVENTS[self.setting], self._parent
        page.say(f"""{s.owner} grows a tree to find the {s.cases} that {s.target.happen} (the
            positives). One node of the tree holds {size:,} {s.cases}, {positives:,} of them
            positive.""")
        header, rows = ["Candidate", "Node", s.cases.title(), "Positives"], []
        for index in range(len(self.splits)):
            for place, (name, (k, n)) in enumerate(self._named(index)):
                rows.append(("" if place else f"Split {index + 1}", name, n, k))
        if len(self.splits) > 1:
            page.add("The table shows ways to split it.")
            page.say(table(header, rows))
        else:
            page.add("The table shows its split.")
            page.say(table(header[1:], [row[1:] for row in rows]))

    def _define_measures(self, page: Page) -> None:
        chosen_by = self.measure if len(self.splits) > 1 else None
        formulas, zero, log = [], "", self._base.tex
        if self.task != "gain" or chosen_by == "gini":
            formulas.append("Gini index $2p(1-p)$")
        if self.task != "node" or chosen_by == "entropy":
            formulas.append(f"entropy $-p {log} p - (1-p) {log}(1-p)$")
            if not all(nodes.errors(node) for split in self.splits for node in split):
                zero = f", where $0 {log} 0 = 0$"
        page.say(f"""A node with a share $p$ of positives has {fmt.listing(formulas)}{zero}. For a
            split, take the average over its nodes, weighted by their sizes.""")

    def _node_gini(self, page: Page) -> Worked:
        name, node = self._named(0)[0]
        gini, *others = _gini_routes(node)
        part = page.number("node", gini, places=3, unit="", within=(0, Fraction(1, 2)))
        part.ask(f'What is the Gini index of the node "{name}"?')
        part.called(*GINI, name)
        part.route(*others)
        part.hint("Find the share of positives among this node's own cases.")
        part.step(f"Here $p = {fmt.frac(*node)}$, so the index is ${gini:=3}$.")
        part.trap(HALF_GINI, gini / 2, "That is $p(1-p)$, for one class. The index here adds both.")
        part.trap(PURITY, 1 - gini, "That is $p^2 + (1-p)^2$, which must be taken from 1.")
        return part.answer

    def _gini(self, page: Page, first_node: Worked | None = None) -> Worked:
        split = self.splits[0]
        usual, *others = (list(terms) for terms in zip(*map(_gini_routes, split), strict=True))
        if first_node is not None:
            usual[0] = first_node.shown(f"{usual[0]:tex}")
        gini = _weighted(split, usual)
        part = page.number("gini", gini, places=3, unit="", within=(0, Fraction(1, 2)))
        part.work(2)
        part.ask(f"What is the Gini index of {self._first}?")
        part.called(*GINI, "weighted", self._first)
        part.route(*(_weighted(split, terms) for terms in others))
        part.hint("Find each node's index, then weight it by the node's share of the cases.")
        part.step(f"Weight each node's index by its share of the cases: ${gini:=3}$.")
        part.trap(UNWEIGHTED, exact.mean(map(nodes.gini, split)), self._unequal_sizes())
        part.trap(HALF_GINI, gini / 2, "That uses $p(1-p)$ for each node, without the 2.")
        part.trap(PURITY, 1 - gini, "That averages $p^2 + (1-p)^2$, which must be taken from 1.")
        return part.answer

    def _entropy(self, page: Page) -> Worked:
        split, base = self.splits[0], self._base
        entropy = nodes.weighted(base.entropy, split)
        part = page.number("entropy", entropy, places=3, unit=base.unit, within=(0, base.most))
        part.work(len(split) + 1)
        part.ask(f"What is the entropy of {self._first}, using {base.words}?")
        part.called("entropy", "cross-entropy", "weighted", self._first)
        part.route(_weighted(split, map(self._entropy_route, split)))
        part.hint("Find each node's entropy to four places, then weight by the nodes' sizes.")
        shown = self._work_nodes(part, nodes.working_places(base.entropy, split))
        part.step(f"Weight them: ${shown:=3}$.")
        part.trap(UNWEIGHTED, exact.mean(map(base.entropy, split)), self._unequal_sizes())
        self._trap_other_base(part, entropy)
        part.trap(ONE_TERM, nodes.weighted(_first_term, split) / (exact.ln(2) if self.bits else 1))
        part.why(f"That leaves out each node's second term, $-(1-p) {base.tex}(1-p)$.")
        return part.answer

    def _count_errors(self, page: Page) -> None:
        cases, split, (positives, size) = EVENTS[self.setting].cases, self.splits[0], self._parent
        wrong = added(map(nodes.errors, split))
        unit = Unit(cases, also=("cases", "observations", "errors", "mistakes"))
        part = page.count("errors", wrong, unit=unit, within=(0, size))
        part.ask(f"""After {self._first}, each node predicts its more common class. How many of the
            {size:,} {cases} are misclassified?""")
        part.called("misclassified", "are misclassified", "misclassifications", "wrong")
        part.hint("In each node, count the positives and the negatives. Which are the errors?")
        shares = fmt.listing(f"{nodes.errors(node)} of {node[1]}" for node in split)
        part.step(f"Each node is wrong about its smaller class: {shares}.")
        part.step(f"That makes ${wrong:=}$, an error rate of ${wrong.result() / size:=3}$.")
        part.trap(POSITIVES_WRONG, positives)
        part.why("Where positives are the majority, the negatives are the errors.")
        part.trap(MAJORITY, size - wrong, "A node is right about its more common class.")

    def _gain(self, page: Page) -> Worked:
        split, parent, base = self.splits[0], self._parent, self._base
        before, after = base.entropy(parent), nodes.weighted(base.entropy, split)
        gain, unit, within = before - after, base.unit, (0, base.most)
        part = page.number("gain", gain, places=3, unit=unit, change="fall", within=within, marks=2)
        part.work(len(split) + 2)
        part.ask(f"""What is the information gain (the fall in entropy) from {self._first}, using
            {base.words}?""")
        part.called("gain", "information gain", "info gain", "IG", "fall in entropy", "entropy")
        part.route(self._entropy_route(parent) - _weighted(split, map(self._entropy_route, split)))
        part.hint("Find the entropy before the split, then the weighted entropy after it.")
        places = nodes.working_places(base.entropy, split)
        part.step(f"Before the split the entropy is {self._entropy_working(parent, places)}.")
        shown = exact.rounded(before, places) - self._work_nodes(part, places)
        part.step(f"The gain is ${shown:=3}$.")
        part.trap(UNWEIGHTED, before - exact.mean(map(base.entropy, split)), self._unequal_sizes())
        part.trap(NOT_GAIN, after, "That is the entropy after the split, not the fall in it.")
        self._trap_other_base(part, gain)
        return part.answer

    def _choose(self, page: Page, first: Operand) -> None:
        impurity, name, values = self._impurity(self.measure), NAMES[self.measure], self._values
        options = {f"split-{n}": f"Split {n}" for n in range(1, len(values) + 1)}
        best = list(options)[values.index(min(values))]
        part = page.choice("best", best, options, marks=2)
        part.work(min(8, 2 * (len(values) - 1)))
        part.ask(f"Judged by the {name}, which split is the best?")
        for option, nth in zip(options, ORDINALS, strict=False):
            part.wording(option, nth, f"{nth} split")
        part.follows({o: -value for o, value in zip(options, [first, *values[1:]], strict=True)})
        part.hint(f"Find the weighted {name} of every split. Is a high or a low value better?")
        most, rows = max(map(len, self.splits)), []
        for option, split, value in zip(options.values(), self.splits, values, strict=True):
            each = [fmt.num(impurity(node), 5) for node in split] + [""] * (most - len(split))
            rows.append([option, *each, fmt.num(value, 3)])
        headings = [f"{nth.title()} node" for nth in ORDINALS[:most]]
        part.step(f"Find the {name} of each node, and weight by size.")
        part.step(table(["Candidate", *headings, "Weighted"], rows))
        part.step(f"{options[best]} leaves the lowest {name}, so it gains the most.")
        part.trap(UNWEIGHTED, _lowest(exact.mean(map(impurity, split)) for split in self.splits))
        part.why("That split wins on a plain average, but a large node should count for more.")
        part.trap(BY_ERRORS, _lowest(sum(map(nodes.errors, split)) for split in self.splits))
        part.why(f"""That split misclassifies the fewest cases, but the {name} measures how pure the
            nodes are, and can rank splits differently.""")
        part.trap(MOST_IMPURE, _lowest(-value for value in values))
        part.why(f"That split has the highest {name}. Purer nodes have lower values.")

    def _explain(self, page: Page) -> None:
        s, best = EVENTS[self.setting], self._values.index(min(self._values))
        groups = sorted(self._named(best), key=lambda named: Fraction(*named[1]))
        (safer, low), (riskier, high) = groups[0], groups[-1]
        low_rate, high_rate = (fmt.percent(Fraction(*node), 0) for node in (low, high))
        fewest = fmt.counted(min(low[1], high[1]), s.case, s.cases)
        split = "the best split" if len(self.splits) > 1 else "the split"
        part = page.written("explain")
        part.work(5)
        part.ask(f"""Tell {s.reader} what {split} shows, how far to rely on it, and what you would
            do next. Use three or four sentences without technical terms.""")
        part.hint("A manager wants each group's rate of positives and its size, not its impurity.")
        part.model(f"""Among these {self._parent[1]:,} {s.cases}, {high_rate} of the group
            "{riskier}" {s.target.happen}, against {low_rate} of the group "{safer}".""")
        part.point(f'Compares {high_rate} for "{riskier}" with {low_rate} for "{safer}".')
        if not nodes.differ(low, high):
            part.model(f"""With {fewest} in the smaller group, a gap of that size could be chance. I
                would gather more {s.cases} before treating the groups differently.""")
            part.point("Warns that a gap of this size, in groups of this size, could be chance.")
            part.point("Advises more data before any action.")
        elif min(low[1], high[1]) < 30:
            part.model(f"""The gap is wide, but one group has only {fewest}, so its rate is rough. I
                would check it on other {s.cases}, and then consider the first group for
                {s.target.action.noun}.""")
            part.point(f"Notes that one of the rates rests on only {fewest}.")
            part.point("Proposes a check on other data, or a trial on the riskier group.")
        else:
            part.model(f"""With {high[1]:,} and {low[1]:,} {s.cases} in the two groups, a gap so
                wide is unlikely to be chance, though it may not hold for other kinds of {s.case}.
                Among {s.cases} like these, I would consider the first group for
                {s.target.action.noun}.""")
            part.point("Judges how far to rely on the gap from its width or the groups' sizes.")
            part.point("Proposes an action or a trial for the riskier group.")
        part.weak(f"""The split has a weighted {NAMES[self.measure]} of
            {fmt.num(self._values[best], 3)}, so its nodes are purer and we should use it.""")
        part.why("""Impurity means nothing to a manager. It gives neither group's rate or size, so
            the reader cannot tell who is riskier or how sure that is.""")

    def _work_nodes(self, part: NumberDraft, places: int) -> Worked:
        """A step for each node's entropy. The result weights them as they are printed."""
        for name, node in self._named(0):
            part.step(f'The node "{name}" has entropy {self._entropy_working(node, places)}.')
        split = self.splits[0]
        return _weighted(split, (exact.rounded(self._base.entropy(node), places) for node in split))

    def _entropy_working(self, node: Node, places: int) -> str:
        (positives, size), log = node, self._base.tex
        if not nodes.errors(node):
            return "0, as it holds one class only"
        p, q = fmt.frac(positives, size), fmt.frac(size - positives, size)
        return f"$- {p} {log} {p} - {q} {log} {q} {fmt.equals(self._base.entropy(node), places)}$"

    def _entropy_route(self, node: Node) -> Worked:
        positives, size = node
        shares = [_share(count, size) for count in (positives, size - positives) if count]
        logs = [share.ln() / worked(2).ln() if self.bits else share.ln() for share in shares]
        return -added(share * log for share, log in zip(shares, logs, strict=True))

    def _trap_other_base(self, part: NumberDraft, key: Fraction) -> None:
        if self.bits:
            part.trap(IN_NATS, key * exact.ln(2))
            part.why(r"""That is no mistake where logarithms are natural, as in the SOA's
                solutions. This part states base 2, so divide by $\ln 2$. Both rank splits
                alike.""")
        else:
            part.trap(IN_BITS, key / exact.ln(2))
            part.why(r"""That is no mistake in scikit-learn or the many books that use base 2. This
                part states natural logarithms, so multiply by $\ln 2$. Both rank splits
                alike.""")

    def _unequal_sizes(self) -> str:
        sizes = fmt.listing(f"{size:,}" for _, size in self.splits[0])
        return f"The nodes hold {sizes} cases, so they should not count equally."

    def _named(self, index: int) -> list[tuple[str, Node]]:
        """A split's nodes. Two are the levels of one of the story's factors, the riskier first."""
        split, factors = self.splits[index], EVENTS[self.setting].factors
        if len(split) == 2 and index < len(factors):
            return list(zip(reversed(factors[index].levels), split, strict=True))
        return [(f"Branch {number}", node) for number, node in enumerate(split, 1)]

    def _impurity(self, measure: Measure) -> Impurity:
        return nodes.gini if measure == "gini" else self._base.entropy

    @property
    def _base(self) -> Base:
        return BASE_TWO if self.bits else NATURAL

    @property
    def _parent(self) -> Node:
        return nodes.pooled(self.splits[0])

    @property
    def _first(self) -> str:
        return "Split 1" if len(self.splits) > 1 else "the split"

    @cached_property
    def _values(self) -> list[Fraction]:
        """Each split's impurity, by the measure that chooses among them."""
        return [nodes.weighted(self._impurity(self.measure), split) for split in self.splits]


def _lowest(values: Iterable[Exact]) -> str | None:
    return splitting.lowest({f"split-{number}": value for number, value in enumerate(values, 1)})


def _share(count: int, size: int) -> Worked:
    return worked(Fraction(count, size)).shown(fmt.frac(count, size))


def _weighted(split: Children, values: Iterable[Operand]) -> Worked:
    size = nodes.pooled(split)[1]
    return added(_share(n, size) * value for (_, n), value in zip(split, values, strict=True))


def _gini_routes(node: Node) -> list[Worked]:
    positives, size = node
    p, q = _share(positives, size), _share(size - positives, size)
    return [2 * p * q, 1 - p**2 - q**2]


def _first_term(node: Node) -> Fraction:
    return -Fraction(*node) * exact.ln(Fraction(*node)) if node[0] else Fraction()
