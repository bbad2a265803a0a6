from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, pairwise
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Block,
    Confusion,
    Level,
    Misconception,
    Problem,
    Question,
    Table,
    ask,
    decimals,
    draw_until,
    equals,
    frac,
    fraction,
    given,
    grouped,
    money,
    num,
    ratio,
    require,
    table,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import SWAPPED_FP_FN
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, opening
from examdrill_bank.common.statistics.labels import Costs, from_totals
from examdrill_bank.common.wording import a
from examdrill_bank.metrics._display import class_sizes
from examdrill_bank.metrics._fields import require_totals
from examdrill_bank.metrics._misconceptions import FORGOT_MISSES

ERRORS_ONLY = Misconception("costed-errors-only", "Taking right decisions to be free")
FULL_RESCUE = Misconception("flag-prevents-all", "Taking a flag to prevent the whole loss")
FEWEST_ERRORS = Misconception("fewest-errors-cheapest", "Taking the fewest errors as the cheapest")
FEWEST_MISSES = Misconception("fewest-misses-cheapest", "Avoiding misses at any price")
HALF_BREAKS_EVEN = Misconception("break-even-at-half", "Cutting at one half whatever the costs")
ODDS_BREAK_EVEN = Misconception("break-even-as-odds", "Giving the break-even odds")
GROSS_SAVING = Misconception("saving-before-costs", "Counting the losses caught as the saving")
BASELINE_FREE = Misconception("cost-as-saving", "Giving a cost in place of the saving")

MAX_CUTOFFS = 12
CUTOFFS = decimals("0.02 0.05 0.10 0.15 0.20 0.30 0.40 0.50 0.60 0.70")


class CostCutoff(Question):
    """Find the total cost at a cutoff, the cheapest cutoff and the break-even probability."""

    title = "Costs and cutoffs"
    catches = (SWAPPED_FP_FN, ERRORS_ONLY)

    cases: int = given("How many cases there are.")
    positives: int = given("How many of them are positive.")
    cutoffs: tuple[Decimal, ...] = given("One or more probability cutoffs, rising.")
    flagged: tuple[int, ...] = given("How many cases each cutoff flags: TP + FP.")
    caught: tuple[int, ...] = given("How many of those are positive: TP.")
    cost_fp: int = given("All that a false positive costs, in whole dollars.")
    cost_fn: int = given("All that a false negative costs.")
    cost_tp: int = given("All that a true positive costs, its flag included.", default=0)
    cost_tn: int = given("All that a true negative costs.", default=0)
    current: Decimal | None = given("The cutoff to cost: by default the first.", default=None)
    ask_saving: bool = given("Also ask what it saves over flagging nobody.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting, listed = draw_setting(rng, SETTINGS), 3 if level == "easy" else 4
        wanted = rng.randrange(listed)

        return draw_until(
            lambda: cls._around(rng, level, setting, listed, wanted),
            lambda question: question._teaches(wanted),
        )

    def _teaches(self, cheapest: int) -> bool:
        costs, totals = self._costs, [self._costs.of(c) for c in self._counts.values()]
        best, second = sorted(totals)[:2]
        return (
            costs.gain > costs.waste
            and totals[cheapest] == best
            and 100 * second > 101 * best
            and (not self.ask_saving or costs.of(self._at_current) < self._cost_of_nobody)
        )

    @classmethod
    def _around(
        cls, rng: Random, level: Level, setting: SettingName, listed: int, place: int
    ) -> Self:
        """Costs, and cutoffs of which the one at `place` is near their break-even point."""
        # Costs are drawn as small multiples of an amount that suits the story.
        unit = SETTINGS[setting].target.action.cost // 4
        flag, miss = unit * rng.randint(2, 6), unit * rng.randrange(10, 51, 5)
        loss_left = miss * rng.randint(2, 6) // 10
        cost_tp = {"easy": 0, "medium": flag, "hard": flag + loss_left}[level]
        break_even = Fraction(flag, max(flag + miss - cost_tp, 1))
        nearest = min(CUTOFFS, key=lambda cutoff: abs(fraction(cutoff) - break_even))
        start = min(max(CUTOFFS.index(nearest) - place, 0), len(CUTOFFS) - listed)
        cutoffs = CUTOFFS[start : start + listed]
        flagged, caught = _draw_calibrated(rng, cutoffs)
        return cls(
            cases=flagged[0],
            positives=caught[0],
            cutoffs=cutoffs,
            flagged=flagged[1:],
            caught=caught[1:],
            cost_fp=flag,
            cost_fn=miss,
            cost_tp=cost_tp,
            current=rng.choice(cutoffs),
            ask_saving=level == "hard",
            setting=setting,
        )

    def validate(self) -> None:
        listed = len(self.cutoffs)
        require(1 <= listed <= MAX_CUTOFFS, "cutoffs", f"must have 1 to {MAX_CUTOFFS} entries")
        require(all(0 <= c <= 1 for c in self.cutoffs), "cutoffs", "must be from 0 to 1")
        require(all(a < b for a, b in pairwise(self.cutoffs)), "cutoffs", "must rise")
        require(len(self.flagged) == listed, "flagged", "needs one entry for each cutoff")
        require(len(self.caught) == listed, "caught", "needs one entry for each cutoff")
        for flagged, caught in zip(self.flagged, self.caught, strict=True):
            require_totals(self.cases, self.positives, flagged, caught)
        for low, high in pairwise(self._counts.values()):
            require(high.tp <= low.tp, "caught", "cannot rise with the cutoff")
            require(high.fp <= low.fp, "flagged", "has false positives that rise with the cutoff")
        require(self.current in (None, *self.cutoffs), "current", "must be one of 'cutoffs'")
        require(self.cost_tp >= 0, "cost_tp", "cannot be negative")
        require(self.cost_tn >= 0, "cost_tn", "cannot be negative")
        require(self._costs.waste > 0, "cost_fp", "must be above 'cost_tn', or no flag is wasted")
        require(self._costs.gain > 0, "cost_fn", "must be above 'cost_tp', or no flag pays")

    def pose(self) -> Problem:
        setting = SETTINGS[self.setting]
        parts = [self._cost_part()]
        if self.ask_saving:
            parts.append(self._saving_part())
        if len(self.cutoffs) > 1:
            parts.append(self._cheapest_part())
        return Problem(
            stem=[
                f"{opening(setting, 'probability')} "
                f"{a(setting.case).capitalize()} is flagged, and {setting.target.action.done}, "
                "when its score is at least the cutoff.",
                *self._cost_statement(),
                class_sizes(setting, self.cases, self.positives),
                self._results(),
            ],
            parts=[*parts, self._break_even_part()],
            check=self._check(),
        )

    def _check(self) -> str:
        costs, p = self._costs, self._costs.break_even
        chances = [rf" \times {frac(*chance.as_integer_ratio())}" for chance in (p, 1 - p)]
        ending = equals(costs.tn + p * (costs.fn - costs.tn), 2)
        return (
            f"At $p = {frac(*p.as_integer_ratio())}$, flagging is expected to cost "
            f"${_expected(costs.tp, costs.fp, *chances)} {ending}$ and not flagging "
            f"${_expected(costs.fn, costs.tn, *chances)} {ending}$. If the probabilities are "
            "calibrated, this $p$ is the cutoff with the lowest expected cost."
        )

    @property
    def _costs(self) -> Costs:
        return Costs(self.cost_tp, self.cost_fp, self.cost_fn, self.cost_tn)

    @property
    def _counts(self) -> dict[Decimal, Confusion]:
        return {
            cutoff: from_totals(self.cases, self.positives, flagged, caught)
            for cutoff, flagged, caught in zip(self.cutoffs, self.flagged, self.caught, strict=True)
        }

    @property
    def _current(self) -> Decimal:
        return self.cutoffs[0] if self.current is None else self.current

    @property
    def _at_current(self) -> Confusion:
        return self._counts[self._current]

    @property
    def _cost_of_nobody(self) -> int:
        return self._costs.of(from_totals(self.cases, self.positives, 0, 0))

    @property
    def _only_errors_cost(self) -> bool:
        return not self.cost_tp and not self.cost_tn

    @property
    def _loss_left(self) -> int:
        """What a flagged positive costs on top of its flag."""
        return 0 if self.cost_tn else max(self.cost_tp - self.cost_fp, 0)

    def _cost_statement(self) -> list[Block]:
        tp, fp, fn, tn = map(money, self._costs)
        if self._only_errors_cost:
            return [
                f"A false positive costs {fp} and a false negative {fn}. Correct predictions cost "
                "nothing."
            ]
        if self._loss_left:
            return [
                f"Acting on a flag costs {fp}, whatever the outcome. A flagged positive still "
                f"brings a loss of {money(self._loss_left)} on top of that, and a missed positive "
                f"a loss of {fn}. There are no other costs."
            ]
        if self.cost_tp == self.cost_fp and not self.cost_tn:
            return [
                f"Every flag costs {fp}, whether it is right or wrong. A positive that is missed "
                f"costs {fn}. There are no other costs."
            ]
        rows = [["Positive", tp, fn], ["Negative", fp, tn]]
        return [table(["Cost of one", "Flagged", "Not flagged"], rows)]

    def _results(self) -> Table:
        counts = self._counts.items()
        if self._only_errors_cost:
            rows = [[num(cutoff), grouped(c.fp), grouped(c.fn)] for cutoff, c in counts]
            return table(["Cutoff", "False positives", "False negatives"], rows)
        rows = [[num(cutoff), grouped(c.tp + c.fp), grouped(c.tp)] for cutoff, c in counts]
        return table(["Cutoff", "Flagged", "Flagged and positive"], rows)

    def _sum(self, c: Confusion) -> str:
        pairs = zip((c.tp, c.fp, c.fn, c.tn), self._costs, strict=True)
        terms = [rf"{count:,} \times {cost:,}" for count, cost in pairs if cost]
        return f"{' + '.join(terms)} = {self._costs.of(c):,}"

    def _cost_part(self) -> AnyPart:
        c, costs = self._at_current, self._costs
        counts = f"$FP = {c.fp:,}$ and $FN = {c.fn:,}$"
        if not self._only_errors_cost:
            counts = (
                f"$TP = {c.tp:,}$, $FP = {c.tp + c.fp:,} - {c.tp:,} = {c.fp:,}$ and "
                f"$FN = {self.positives:,} - {c.tp:,} = {c.fn:,}$"
                + (f", which leaves $TN = {c.tn:,}$" if costs.tn else "")
            )
        steps = [f"At {num(self._current)}, {counts}."]
        if self._loss_left:
            steps.append(
                f"A true positive costs its flag and the loss that is left: "
                f"${costs.fp:,} + {self._loss_left:,} = {costs.tp:,}$."
            )
        return ask.count(
            "cost",
            f"What is the total cost on the test set at the cutoff {num(self._current)}, in "
            "dollars?",
            answer=costs.of(c),
            unit="dollars",
            called=("cost", "costs"),
            within=(0, None),
            traps=[
                ERRORS_ONLY.gives(
                    None if self._only_errors_cost else costs.fp * c.fp + costs.fn * c.fn,
                    f"Right labels are not all free: a true positive costs {money(costs.tp)} and a "
                    f"true negative {money(costs.tn)}."
                    if costs.tn
                    else f"A true positive is not free: it costs {money(costs.tp)}.",
                ),
                FULL_RESCUE.gives(
                    costs._replace(tp=costs.fp).of(c) if self._loss_left else None,
                    f"Each flagged positive still brings a loss of {money(self._loss_left)}.",
                ),
                SWAPPED_FP_FN.gives(
                    costs.of(Confusion(c.tp, c.fn, c.fp, c.tn)),
                    f"It is a missed positive, a false negative, that costs {money(costs.fn)}.",
                ),
                FORGOT_MISSES.gives(
                    costs._replace(fn=0).of(c),
                    f"Each positive that is not flagged costs {money(costs.fn)}.",
                ),
            ],
            hints=["Find how many cases fall in each cell, and what one case in that cell costs."],
            steps=[*steps, f"Multiply each count by its cost, and add: ${self._sum(c)}$."],
        )

    def _saving_part(self) -> AnyPart:
        c, costs, nobody = self._at_current, self._costs, self._cost_of_nobody
        negatives = rf" + {self.cases - self.positives:,} \times {costs.tn:,}" if costs.tn else ""
        saving = nobody - costs.of(c)
        return ask.count(
            "saving",
            f"How many dollars does the cutoff {num(self._current)} save, compared with flagging "
            "nobody?" + (" A loss is a negative saving." if saving < 0 else ""),
            answer=saving,
            unit="dollars",
            called=("saving", "savings", "save", "saves", "saved"),
            change="fall",
            within=(min(0, 2 * saving), None),
            traps=[
                GROSS_SAVING.gives(
                    c.tp * costs.fn,
                    f"That counts {money(costs.fn)} saved on each true positive, and leaves out "
                    f"what the flagged {SETTINGS[self.setting].cases} still cost.",
                ),
                BASELINE_FREE.gives(
                    nobody, "That is the cost of flagging nobody. Take away the cutoff's cost."
                ),
            ],
            carry=f"{nobody} - [cost]",
            hints=["If nobody is flagged, every positive is missed."],
            steps=[
                rf"Flagging nobody costs ${self.positives:,} \times {costs.fn:,}{negatives} = "
                f"{nobody:,}$.",
                f"The saving is ${nobody:,} - {costs.of(c):,} = {saving:,}$.",
            ],
        )

    def _cheapest_part(self) -> AnyPart:
        counts, costs = self._counts, self._costs

        def cheapest(prices: Costs) -> Decimal:
            return min(reversed(counts), key=lambda cutoff: prices.of(counts[cutoff]))

        best, totals = cheapest(costs), [costs.of(c) for c in counts.values()]
        tie_break = " Of two that cost the same, take the higher." * (totals.count(min(totals)) > 1)
        return ask.choice(
            "cheapest",
            f"Which of the listed cutoffs has the lowest total cost on the test set?{tie_break}",
            options={num(cutoff): num(cutoff) for cutoff in counts},
            answer=num(best),
            wordings={num(cutoff): (f"cutoff {num(cutoff)}",) for cutoff in counts},
            traps=[
                FEWEST_ERRORS.gives(
                    num(cheapest(Costs(0, 1, 1, 0))),
                    f"No listed cutoff makes fewer errors, but a miss costs {money(costs.fn)} and "
                    f"a false positive {money(costs.fp)}.",
                ),
                FEWEST_MISSES.gives(
                    num(cheapest(Costs(0, 0, 1, 0))),
                    f"No listed cutoff misses fewer, but each false positive costs "
                    f"{money(costs.fp)}.",
                ),
            ],
            hints=["Work out the total cost at each cutoff. Counting errors is not enough."],
            steps=[
                "Cost each cutoff in the same way.",
                table(
                    ["Cutoff", "TP", "FP", "FN", "TN", "Total cost"],
                    [
                        [num(cutoff), *map(grouped, (c.tp, c.fp, c.fn, c.tn)), money(costs.of(c))]
                        for cutoff, c in counts.items()
                    ],
                ),
                f"The lowest total is {money(min(totals))}, at {num(best)}.",
            ],
            marks=2,
        )

    def _break_even_part(self) -> AnyPart:
        costs, case = self._costs, SETTINGS[self.setting].case
        waste, gain, p = costs.waste, costs.gain, costs.break_even
        return ask.number(
            "break-even",
            f"{a(case).capitalize()} has probability $p$ of being positive. At what $p$ is "
            "its expected cost the same whether it is flagged or not?",
            answer=p,
            places=3,
            unit="",
            called=("probability", "break even", "cutoff", "threshold"),
            within=(0, 1),
            traps=[
                ERRORS_ONLY.gives(
                    None if self._only_errors_cost else ratio(costs.fp, costs.fp + costs.fn),
                    f"The shortcut ${frac(grouped(costs.fp), f'{costs.fp:,} + {costs.fn:,}')}$ is "
                    "for problems in which right labels are free. Here they are not.",
                ),
                FULL_RESCUE.gives(
                    ratio(costs.fp, costs.fn) if self._loss_left else None,
                    f"A flag does not prevent the whole loss: {money(self._loss_left)} remains.",
                ),
                SWAPPED_FP_FN.gives(
                    1 - p,
                    "That swaps the two errors. The dearer a miss is, the lower the probability "
                    "at which a flag pays.",
                ),
                ODDS_BREAK_EVEN.gives(
                    ratio(waste, gain), "That ratio of costs is $p / (1 - p)$. Solve it for $p$."
                ),
                HALF_BREAKS_EVEN.gives(
                    Fraction(1, 2),
                    "One half breaks even only if a right flag saves just what a wrong one wastes.",
                ),
            ],
            hints=[
                "Write the expected cost of flagging, and of not flagging, in terms of $p$.",
                "Set the two equal, and solve for $p$.",
            ],
            steps=[
                f"The expected cost is ${_expected(costs.tp, costs.fp)}$ with a flag, and "
                f"${_expected(costs.fn, costs.tn)}$ without one.",
                f"They are equal when ${gain:,}p = {waste:,}(1 - p)$, so "
                f"$p = {frac(grouped(waste), f'{waste:,} + {gain:,}')} {equals(p, 3)}$. Above "
                "that, flagging is cheaper.",
            ],
            marks=2,
        )


def _expected(if_positive: int, if_negative: int, p: str = "p", rest: str = "(1 - p)") -> str:
    terms = ((if_positive, p), (if_negative, rest))
    return " + ".join(f"{cost:,}{chance}" for cost, chance in terms if cost)


def _draw_calibrated(
    rng: Random, cutoffs: tuple[Decimal, ...]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The cases and the positives at or above 0 and each cutoff, as true probabilities give."""
    edges = [0, *[int(100 * cutoff) for cutoff in cutoffs], int(100 * cutoffs[-1]) + 20]
    sizes = [
        rng.randrange(80, 200, 5) * (len(cutoffs) + 1 - band) for band in range(len(edges) - 1)
    ]
    sizes[0] += -sum(sizes) % 500
    positives = [
        size * rng.randint(7 * low + 3 * high, 4 * low + 6 * high) // 1000
        for size, (low, high) in zip(sizes, pairwise(edges), strict=True)
    ]
    return tuple(accumulate(sizes[::-1]))[::-1], tuple(accumulate(positives[::-1]))[::-1]
