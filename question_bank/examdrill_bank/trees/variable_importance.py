from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Literal, Self, get_args

from examdrill.author import Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, fmt, given, pick, plot, require, require_names, table, worked
from examdrill.author import mock_step
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.claims import judge_claim
from examdrill_bank.common.scenarios.ensembles import SETTINGS, SettingName, predicts, story_facts
from examdrill_bank.common.statistics.rankings import ranking
from examdrill_bank.trees._importance_chart import COUNTED, Statement, ask_drop, ask_statements

BEST_SPLIT = Misconception("importance-by-best-split", "Using only a predictor's best split")
REMAINING = Misconception("importance-from-rss-left", "Adding the RSS that a split leaves")
SUMMED = Misconception("importance-not-averaged", "Not averaging over all the trees")
OTHER_SCALE = Misconception(
    "importance-on-other-scale", "Mixing up shares of the top and of the total"
)

Claim = Literal["direction", "cause", "straight", "noise", "few-values", "one-tree"]
Splits = tuple[tuple[int, str, tuple[Decimal, ...]], ...]


_CLAIMS = Path(__file__).with_suffix(".toml")


class VariableImportance(Question):
    """Add up and scale a forest's falls in RSS, and say what the result does not show."""

    title = "Variable importance"
    serves = ("pa.5.2", "srm.4.3")
    mock_steps = (
        mock_step("share", "medium", after="order", omit="importance is the"),
        mock_step("statements", "hard", conceptual=True),
    )
    catches = (COUNTED, OTHER_SCALE)

    splits: Splits = given(
        "Up to 20 rows of a tree's number, a predictor, and either the fall in RSS or the RSS of "
        'the node and of its two children: [1, "age", [40]] or [1, "age", [90, 30, 20]].',
        default=(),
    )
    importance: dict[str, Decimal] | None = given(
        "In place of `splits`: 3 to 12 different positive values, to show as a chart.", default=None
    )
    variable: str = given("The predictor to ask about.")
    twins: tuple[str, str, Decimal] | None = given(
        "With `importance`: two predictors and their correlation, of 0.9 or more. To ask about "
        "dropping `variable`, it must have at least 40% of the top importance or at most 5%.",
        default=None,
    )
    statements: tuple[Statement, ...] = given(
        "With `importance`: up to three kinds of statement to judge.", default=()
    )
    claim: Claim | None = given("A colleague's claim to judge in writing.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, claim = draw_setting(rng, SETTINGS), rng.choice(get_args(Claim))
        names = [variable.name for variable in SETTINGS[name].variables]
        if level != "hard":
            splits = _draw_splits(rng, rng.sample(names, 3), in_full=level == "medium")
            order = sorted(_totals(splits).items(), key=lambda item: item[1])
            asked = rng.choice(order[:-1] if level == "easy" else order)[0]
            return cls(splits=splits, variable=asked, claim=claim, setting=name)
        first, second = rng.sample(names[:2], 2)
        strong, middling, weak = rng.sample(names[2:], 3)
        sizes = pick.draw_until(
            lambda: [rng.randint(*ends) for ends in ((50, 100), (25, 70), (55, 100), (10, 40))],
            lambda sizes: len(set(sizes)) == 4 and sizes[0] > sizes[1] > sizes[0] / 2,
        )
        scaled = [Decimal(100 * size // max(sizes)) for size in sizes]
        statements = rng.sample(get_args(Statement), 3)
        return cls(
            importance=dict(
                zip(
                    [first, second, strong, middling, weak],
                    [*scaled, Decimal(rng.randint(2, 5))],
                    strict=True,
                )
            ),
            variable=rng.choice([first, strong, weak]),
            twins=(names[0], names[1], rng.choice(pick.grid("0.93", "0.97", "0.01"))),
            statements=tuple(statements),
            claim=rng.choice([other for other in get_args(Claim) if other not in statements]),
            setting=name,
        )

    @property
    def totals(self) -> dict[str, Decimal]:
        """From the most important predictor down."""
        return dict(
            sorted((self.importance or _totals(self.splits)).items(), key=lambda item: -item[1])
        )

    def validate(self) -> None:
        is_one = bool(self.splits) != bool(self.importance)
        require(is_one, "splits", "is needed, or else 'importance', but not both")
        field = "splits" if self.splits else "importance"
        if self.splits:
            lengths = {len(figures) for _, _, figures in self.splits}
            fits = len(self.splits) <= 20 and lengths in ({1}, {3})
            require(fits, field, "needs up to 20 rows, all with one figure or all with three")
            falls = all(min(figures) >= 0 < _fall(figures) for _, _, figures in self.splits)
            require(falls, field, "needs figures of 0 or more, and each split must lower the RSS")
        totals = self.totals
        require_names(field, totals)
        require(self.variable in totals, "variable", f"must be a predictor in '{field}'")
        if self.splits:
            require(len(totals) >= 2, field, "needs at least two predictors")
            require(not self.twins, "twins", "needs 'importance'")
            require(not self.statements, "statements", "needs 'importance'")
            return
        fits = 3 <= len(set(totals.values())) == len(totals) <= 12 and min(totals.values()) > 0
        require(fits, field, "needs 3 to 12 different positive values")
        is_few = len(set(self.statements)) == len(self.statements) <= 3
        require(is_few, "statements", "may have up to three, all different")
        if self.twins:
            *pair, r = self.twins
            is_pair = len(totals.keys() & pair) == 2 and Decimal("0.9") <= r <= 1
            require(
                is_pair, "twins", "needs two of the predictors, and a correlation from 0.9 to 1"
            )
            own, top = totals[self.variable], max(totals.values())
            is_clear = 5 * own >= 2 * top or (20 * own <= top and self.variable not in pair)
            require(
                is_clear, "variable", "needs 40% of the top importance, or at most 5% and no twin"
            )

    def pose(self) -> Problem:
        s, page = SETTINGS[self.setting], Page()
        page.say(predicts(s, "a random forest"))
        page.add("""A predictor's importance is the total fall in the residual sum of squares (RSS)
            from its splits, averaged over the trees.""")
        if self.splits:
            self._show_splits(page)
            self._rank(page)
            if len(self.splits[0][2]) == 1:
                self._relative(page, self._average(page))
            else:
                self._share(page, self.variable)
            page.review(self._chart("Each predictor's total fall in RSS.", "Fall in RSS"))
        else:
            page.say(self._chart("The predictors' importance, on a relative scale.", "Importance"))
            self._share(page, list(self.totals)[1])
            if self.twins:
                page.say(f"""The correlation of `{self.twins[0]}` with `{self.twins[1]}` is
                    {fmt.num(self.twins[2])}. The predictors are otherwise close to independent.""")
                ask_drop(page, self.totals, self.variable, self.twins[:2], self.shuffled)
            if self.statements:
                ask_statements(page, self.totals, s.target.words, self.statements)
        if self.claim:
            judge_claim(page, _CLAIMS, self.claim, **story_facts(s), **self._facts())
        page.check("""No split raises the RSS, so every importance is positive, whether the
            predictor raises the prediction or lowers it.""")
        return page.problem()

    def _facts(self) -> dict[str, str]:
        """The figures that a model answer may quote."""
        totals = self.totals
        facts = {"trees": fmt.counted(self._trees, "tree")} if self.splits else {}
        top, *_, last = totals
        for role, name in (("top", top), ("last", last)):
            share = worked(totals[name]) / added(totals.values())
            facts |= {role: name, f"{role}_share": fmt.percent(share.value, 0)}
        return facts

    def _show_splits(self, page: Page) -> None:
        page.add(
            f"The table has every split of a trial forest of {fmt.counted(self._trees, 'tree')}."
        )
        figures = ["Fall in RSS"]
        if self.splits[0][2][1:]:
            page.add("It gives the RSS of the node and of its two children.")
            figures = ["Node", "Left", "Right"]
        rows = [
            (str(tree), f"`{name}`", *map(fmt.grouped, values))
            for tree, name, values in self.splits
        ]
        page.say(table(["Tree", "Split on", *figures], rows))

    @property
    def _trees(self) -> int:
        return len({tree for tree, _, _ in self.splits})

    def _chart(self, caption: str, title: str) -> plot.Plot:
        x = plot.axis_over(title, [0, max(self.totals.values())], 5)
        return plot.bar_list(caption, x, self.totals, labelled=True)

    def _falls(self, name: str) -> list[Decimal]:
        return [_fall(figures) for _, variable, figures in self.splits if variable == name]

    def _rank(self, page: Page) -> None:
        in_full = len(self.splits[0][2]) == 3
        part = page.ranking("order", ranking(self.totals), unit="predictors", marks=2)
        part.ask("Rank the predictors from the most important to the least.")
        part.work(2)
        part.hint(
            "Gather each predictor's splits from all the trees, and see how much they remove."
        )
        if in_full:
            part.step("A split's fall is its node's RSS less the RSS of both children.")
        for name in self.totals:
            falls = self._falls(name)
            total = f"{added(falls):=}" if falls[1:] else fmt.grouped(falls[0])
            part.step(f"`{name}` removes ${total}$.")
        part.trap(COUNTED, ranking(_counts(self.splits)))
        part.why("That ranks them by how often they are used. Many small splits can remove little.")
        part.trap(BEST_SPLIT, ranking(_best_falls(self.splits)))
        part.why("That looks only at each predictor's best split. Add all its splits.")

    def _average(self, page: Page) -> Worked:
        name, falls = self.variable, self._falls(self.variable)
        mean = added(falls) / self._trees
        part = page.number("importance", mean, places=1, unit="", within=(0, None))
        part.ask(f"What is the importance of `{name}`?")
        part.called("importance", name)
        part.hint("Total its falls in RSS. Every tree counts in the average.")
        part.step(f"Average its total over the trees: ${mean:=1}$.")
        part.trap(COUNTED, added(falls) / len(falls))
        part.why(
            f"That divides by its {fmt.counted(len(falls), 'split')}, and not by the {self._trees} "
            "trees."
        )
        part.trap(SUMMED, added(falls), f"That is the total. Divide it by the {self._trees} trees.")
        return part.answer

    def _relative(self, page: Page, own: Worked) -> None:
        name, totals = self.variable, self.totals
        top = next(iter(totals))
        relative = 100 * own / (worked(totals[top]) / self._trees)
        part = page.number("relative", relative, places=0, percent=True, within=(0, 100))
        part.ask(f"What is the importance of `{name}` as a percentage of the greatest importance?")
        part.called("importance", "relative importance", name)
        part.hint("Put both importances on the same footing before you divide.")
        part.step(f"`{top}` is the most important, so the percentage is ${relative:=0}$.")
        part.trap(OTHER_SCALE, 100 * worked(totals[name]) / added(totals.values()))
        part.why(f"That is its share of all the predictors' total. Compare it with `{top}` alone.")

    def _share(self, page: Page, name: str) -> None:
        totals = self.totals
        share = 100 * worked(totals[name]) / added(totals.values())
        part = page.number(
            "share", share, places=1, percent=True, within=(0, 100), marks=2 if self.splits else 1
        )
        part.ask(f"If the importances are rescaled to total 100%, what does `{name}` get?")
        part.work(1)
        part.called("importance", "share", "relative importance", name)
        part.hint("Compare this predictor with all of them together.")
        part.step(f"Divide by the total over all the predictors: ${share:=1}$.")
        if self.splits:
            part.add("The number of trees cancels.")
            part.trap(COUNTED, 100 * worked(len(self._falls(name))) / len(self.splits))
            part.why("That is its share of the splits, and they do not all remove the same RSS.")
            left = [(variable, sum(figures[1:])) for _, variable, figures in self.splits]
            own, whole = (
                sum(rss for variable, rss in left if variable == name),
                sum(rss for _, rss in left),
            )
            part.trap(REMAINING, 100 * worked(own) / whole if whole else None)
            part.why("The children's RSS is what is left. Subtract it from the node's.")
        part.trap(OTHER_SCALE, 100 * worked(totals[name]) / max(totals.values()))
        part.why("That compares it with the top predictor, and not with the total.")


def _fall(figures: tuple[Decimal, ...]) -> Decimal:
    return figures[0] - sum(figures[1:])


def _totals(splits: Splits) -> dict[str, Decimal]:
    totals: dict[str, Decimal] = {}
    for _, name, figures in splits:
        totals[name] = totals.get(name, 0) + _fall(figures)
    return totals


def _counts(splits: Splits) -> dict[str, Decimal]:
    names = [name for _, name, _ in splits]
    return {name: Decimal(names.count(name)) for name in names}


def _best_falls(splits: Splits) -> dict[str, Decimal]:
    return {
        name: max(_fall(figures) for _, variable, figures in splits if variable == name)
        for name in _totals(splits)
    }


def _draw_splits(rng: Random, names: list[str], *, in_full: bool) -> Splits:
    """Two trees of three splits each. Counting the splits gives the wrong order.

    In most draws, going by each predictor's best split gives another wrong order.
    """
    best_misleads = rng.random() < 0.6

    def make() -> Splits:
        rows, root = [], rng.randrange(600, 900, 10)
        for tree in (1, 2):
            whole = root + rng.randrange(-60, 70, 10)
            fall = rng.randrange(120, 260, 10)
            left = rng.randrange(140, whole - fall - 130, 10)
            nodes = [(whole, left, whole - fall - left)]
            for rss in nodes[0][1:]:
                rest = rss - rng.randrange(15, min(100, rss // 3), 5)
                nodes.append((rss, part := rng.randrange(rest // 3, 2 * rest // 3), rest - part))
            for a, b, c in nodes:
                figures = (a, b, c) if in_full else (a - b - c,)
                rows.append((tree, rng.choice(names), tuple(map(Decimal, figures))))
        return tuple(rows)

    def teaches(splits: Splits) -> bool:
        totals, counts = _totals(splits), _counts(splits)
        is_spread = len(set(totals.values())) == len(set(counts.values())) == 3
        if not is_spread or ranking(totals) == ranking(counts):
            return False
        by_best = ranking(_best_falls(splits))
        return not best_misleads or by_best not in (ranking(totals), ranking(counts))

    return pick.draw_until(make, teaches)
