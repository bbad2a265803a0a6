from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Self

from examdrill.author import Confusion, Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import added, exact, fmt, given, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import SWAPPED_FP_FN
from examdrill_bank.common.scenarios.confusion_matrix import class_sizes, require_totals
from examdrill_bank.common.scenarios.population import draw_count, draw_population
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName, opening
from examdrill_bank.common.statistics.labels import Costs, from_totals
from examdrill_bank.common.wording import a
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
CUTOFFS = pick.decimals("0.02 0.05 0.10 0.15 0.20 0.30 0.40 0.50 0.60 0.70")


class CostCutoff(Question):
    """Find the total cost at a cutoff, the cheapest cutoff and the break-even probability."""

    title = "Costs and cutoffs"
    catches = (SWAPPED_FP_FN, ERRORS_ONLY)
    serves = ("pa.4.1", "pa.5.1")

    cases: int = given("How many cases there are.")
    positives: int = given("How many of them are positive.")
    cutoffs: tuple[Decimal, ...] = given(f"From 1 to {MAX_CUTOFFS} probability cutoffs, rising.")
    flagged: tuple[int, ...] = given("How many cases each cutoff flags: TP + FP.")
    caught: tuple[int, ...] = given("How many of those are positive: TP.")
    cost_fp: int = given(
        "All that a false positive costs. Each cost is in whole dollars, and not negative."
    )
    cost_fn: int = given("All that a false negative costs: more than a true positive.")
    cost_tp: int = given("All that a true positive costs, its flag included.", default=0)
    cost_tn: int = given("All that a true negative costs: less than a false positive.", default=0)
    current: Decimal | None = given("The cutoff to cost: by default the first.", default=None)
    ask_saving: bool = given("Also ask what it saves over flagging nobody.", default=False)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        setting, listed = draw_setting(rng, SETTINGS), 3 if level == "easy" else 4
        cheapest = rng.randrange(listed)
        return pick.draw_until(
            lambda: cls._around_break_even(rng, level, setting, listed, cheapest),
            lambda question: question._teaches(cheapest),
        )

    @classmethod
    def _around_break_even(
        cls, rng: Random, level: Level, setting: SettingName, listed: int, place: int
    ) -> Self:
        """Costs, and cutoffs of which the one at `place` is near their break-even point."""
        # Costs are small multiples of an amount that suits the story.
        unit = SETTINGS[setting].target.action.cost // 4
        flag, miss = unit * rng.randint(2, 6), unit * rng.randrange(10, 51, 5)
        loss_left = miss * rng.randint(2, 6) // 10
        cost_tp = {"easy": 0, "medium": flag, "hard": flag + loss_left}[level]
        break_even = Fraction(flag, max(flag + miss - cost_tp, 1))
        nearest = min(CUTOFFS, key=lambda cutoff: abs(exact.fraction(cutoff) - break_even))
        start = min(max(CUTOFFS.index(nearest) - place, 0), len(CUTOFFS) - listed)
        cutoffs = CUTOFFS[start : start + listed]
        flagged, caught = _draw_calibrated(rng, SETTINGS[setting].target, cutoffs)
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

    @property
    def costs(self) -> Costs:
        return Costs(self.cost_tp, self.cost_fp, self.cost_fn, self.cost_tn)

    @property
    def counts(self) -> dict[Decimal, Confusion]:
        rows = zip(self.cutoffs, self.flagged, self.caught, strict=True)
        return {cutoff: from_totals(self.cases, self.positives, *row) for cutoff, *row in rows}

    @property
    def cutoff(self) -> Decimal:
        return self.cutoffs[0] if self.current is None else self.current

    @property
    def only_errors_cost(self) -> bool:
        return not self.cost_tp and not self.cost_tn

    @property
    def loss_left(self) -> int:
        """What a flagged positive costs on top of its flag."""
        return 0 if self.cost_tn else max(self.cost_tp - self.cost_fp, 0)

    def validate(self) -> None:
        listed = len(self.cutoffs)
        require(1 <= listed <= MAX_CUTOFFS, "cutoffs", f"must have 1 to {MAX_CUTOFFS} entries")
        require(all(0 <= c <= 1 for c in self.cutoffs), "cutoffs", "must be from 0 to 1")
        require(all(low < high for low, high in pairwise(self.cutoffs)), "cutoffs", "must rise")
        require(len(self.flagged) == listed, "flagged", "needs one entry for each cutoff")
        require(len(self.caught) == listed, "caught", "needs one entry for each cutoff")
        for flagged, caught in zip(self.flagged, self.caught, strict=True):
            require_totals(self.cases, self.positives, flagged, caught)
        for low, high in pairwise(self.counts.values()):
            require(high.tp <= low.tp, "caught", "cannot rise with the cutoff")
            require(high.fp <= low.fp, "flagged", "has false positives that rise with the cutoff")
        require(self.current in (None, *self.cutoffs), "current", "must be one of 'cutoffs'")
        require(self.cost_tp >= 0, "cost_tp", "cannot be negative")
        require(self.cost_tn >= 0, "cost_tn", "cannot be negative")
        require(self.costs.waste > 0, "cost_fp", "must be above 'cost_tn', or no flag is wasted")
        require(self.costs.gain > 0, "cost_fn", "must be above 'cost_tp', or no flag pays")

    def pose(self) -> Problem:
        s, counts = SETTINGS[self.setting], self.counts.items()
        page = Page()
        page.say(f"""{opening(s, "probability")} {a(s.case).capitalize()} is flagged, and
            {s.target.action.done}, when its score is at least the cutoff.""")
        self._say_costs(page)
        page.say(class_sizes(s, self.cases, self.positives))
        if self.only_errors_cost:
            rows = [(cutoff, f"{c.fp:,}", f"{c.fn:,}") for cutoff, c in counts]
            page.say(table(["Cutoff", "False positives", "False negatives"], rows))
        else:
            rows = [(cutoff, f"{c.tp + c.fp:,}", f"{c.tp:,}") for cutoff, c in counts]
            page.say(table(["Cutoff", "Flagged", "Flagged and positive"], rows))
        cost = self._cost(page)
        if self.ask_saving:
            self._saving(page, cost)
        if len(self.cutoffs) > 1:
            self._cheapest(page, cost)
        self._break_even(page)
        self._advise(page)
        self._check(page)
        return page.problem()

    def _say_costs(self, page: Page) -> None:
        tp, fp, fn, tn = map(fmt.money, self.costs)
        if self.only_errors_cost:
            page.say(f"""A false positive costs {fp} and a false negative {fn}. Correct predictions
                cost nothing.""")
        elif self.loss_left:
            page.say(f"""Acting on a flag costs {fp}, whatever the outcome. A flagged positive still
                brings a loss of {fmt.money(self.loss_left)} on top of that, and a missed positive a
                loss of {fn}. There are no other costs.""")
        elif self.cost_tp == self.cost_fp and not self.cost_tn:
            page.say(f"""Every flag costs {fp}, whether it is right or wrong. A positive that is
                missed costs {fn}. There are no other costs.""")
        else:
            rows = [["Positive", tp, fn], ["Negative", fp, tn]]
            page.say(table(["Cost of one", "Flagged", "Not flagged"], rows))

    def _cost(self, page: Page) -> Worked:
        c, costs, at = self.counts[self.cutoff], self.costs, fmt.num(self.cutoff)
        cost = self._total(c)
        part = page.count("cost", cost, unit="dollars")
        part.work(1 if self.only_errors_cost else 2)
        part.ask(f"What is the total cost on the test set at the cutoff {at}, in dollars?")
        part.called("cost", "costs")
        part.hint("Find how many cases fall in each cell, and what one case in that cell costs.")
        fp, fn = worked(c.tp + c.fp) - c.tp, worked(self.positives) - c.tp
        if self.only_errors_cost:
            part.step(f"At {at}, $FP = {fp:,}$ and $FN = {fn:,}$.")
        else:
            cells = f"$TP = {c.tp:,}$, $FP = {fp:=}$ and $FN = {fn:=}$"
            part.trap(ERRORS_ONLY, costs._replace(tp=0, tn=0).of(c))
            if costs.tn:
                part.step(f"At {at}, {cells}, which leaves $TN = {c.tn:,}$.")
                part.why(f"""Right labels are not all free: a true positive costs
                    {fmt.money(costs.tp)} and a true negative {fmt.money(costs.tn)}.""")
            else:
                part.step(f"At {at}, {cells}.")
                part.why(f"A true positive is not free: it costs {fmt.money(costs.tp)}.")
        if self.loss_left:
            part.step(f"""A true positive costs its flag and the loss that is left:
                ${worked(costs.fp) + self.loss_left:=}$.""")
            part.trap(FULL_RESCUE, costs._replace(tp=costs.fp).of(c))
            part.why(f"Each flagged positive still brings a loss of {fmt.money(self.loss_left)}.")
        part.step(f"Multiply each count by its cost, and add: ${cost:=}$.")
        part.trap(SWAPPED_FP_FN, costs.of(Confusion(c.tp, c.fn, c.fp, c.tn)))
        part.why(f"It is a missed positive, a false negative, that costs {fmt.money(costs.fn)}.")
        part.trap(FORGOT_MISSES, costs._replace(fn=0).of(c))
        part.why(f"Each positive that is not flagged costs {fmt.money(costs.fn)}.")
        return part.answer

    def _saving(self, page: Page, cost: Worked) -> None:
        without = self.positives * worked(self.cost_fn)
        if self.cost_tn:
            without += (self.cases - self.positives) * worked(self.cost_tn)
        saving = without.result() - cost
        lowest = min(0, 2 * int(saving.value))
        part = page.count("saving", saving, unit="dollars", change="fall", within=(lowest, None))
        part.ask(f"""How many dollars does the cutoff {fmt.num(self.cutoff)} save, compared with
            flagging nobody?""")
        if saving.value < 0:
            part.add("A loss is a negative saving.")
        part.called("saving", "savings", "save", "saves", "saved", "cost", "costs")
        part.hint("If nobody is flagged, every positive is missed.")
        part.step(f"Flagging nobody costs ${without:=}$.", f"The saving is ${saving:=}$.")
        part.trap(GROSS_SAVING, self.counts[self.cutoff].tp * self.cost_fn)
        part.why(f"""That counts {fmt.money(self.cost_fn)} saved on each true positive, and leaves
            out what the flagged {SETTINGS[self.setting].cases} still cost.""")
        part.trap(BASELINE_FREE, without)
        part.why("That is the cost of flagging nobody. Take away the cutoff's cost.")

    def _cheapest(self, page: Page, cost: Worked) -> None:
        costs, counts = self.costs, {fmt.num(cutoff): c for cutoff, c in self.counts.items()}

        def cheapest(prices: Costs) -> str:
            return min(reversed(counts), key=lambda cutoff: prices.of(counts[cutoff]))

        best, totals = cheapest(costs), {cutoff: costs.of(c) for cutoff, c in counts.items()}
        part = page.choice("cheapest", best, {cutoff: cutoff for cutoff in counts}, marks=2)
        part.work(min(8, len(counts) - 1 + (not self.only_errors_cost)))
        part.ask("Which of the listed cutoffs has the lowest total cost on the test set?")
        if list(totals.values()).count(totals[best]) > 1:
            part.add("Of two that cost the same, take the higher.")
        else:
            own = totals | {fmt.num(self.cutoff): cost}
            part.follows({cutoff: -total for cutoff, total in own.items()})
        part.hint("Work out the total cost at each cutoff. Counting errors is not enough.")
        rows = []
        for cutoff, c in counts.items():
            part.wording(cutoff, f"cutoff {cutoff}")
            cells = map(fmt.grouped, (c.tp, c.fp, c.fn, c.tn))
            rows.append([cutoff, *cells, fmt.money(totals[cutoff])])
        part.step("Cost each cutoff in the same way.")
        part.step(table(["Cutoff", "TP", "FP", "FN", "TN", "Total cost"], rows))
        part.step(f"The lowest total is {fmt.money(totals[best])}, at {best}.")
        part.trap(FEWEST_ERRORS, cheapest(Costs(tp=0, fp=1, fn=1, tn=0)))
        part.why(f"""No listed cutoff makes fewer errors, but a miss costs {fmt.money(costs.fn)} and
            a false positive {fmt.money(costs.fp)}.""")
        part.trap(FEWEST_MISSES, cheapest(Costs(tp=0, fp=0, fn=1, tn=0)))
        part.why(f"""No listed cutoff misses fewer, but each false positive costs
            {fmt.money(costs.fp)}.""")

    def _break_even(self, page: Page) -> None:
        costs, waste, gain = self.costs, worked(self.costs.waste), worked(self.costs.gain)
        p = waste / (waste + gain)
        part = page.share("break-even", p, places=3, marks=2)
        part.ask(f"""{a(SETTINGS[self.setting].case).capitalize()} has probability $p$ of being
            positive. At what $p$ is its expected cost the same whether it is flagged or not?""")
        part.called("probability", "break even", "cutoff", "threshold")
        part.hint("Write the expected cost of flagging, and of not flagging, in terms of $p$.")
        part.hint("Set the two equal, and solve for $p$.")
        part.step(f"""The expected cost is ${_in_terms_of_p(costs.tp, costs.fp)}$ with a flag, and
            ${_in_terms_of_p(costs.fn, costs.tn)}$ without one.""")
        part.step(f"""They are equal when ${gain:,}p = {waste:,}(1 - p)$, so $p = {p:=3}$. Above
            that, flagging is cheaper.""")
        if not self.only_errors_cost:
            shortcut = costs.fp / (worked(costs.fp) + costs.fn)
            part.trap(ERRORS_ONLY, shortcut)
            part.why(f"""The shortcut ${shortcut:tex}$ is for problems in which right labels are
                free. Here they are not.""")
        if self.loss_left:
            part.trap(FULL_RESCUE, Fraction(costs.fp, costs.fn))
            part.why(f"""A flag does not prevent the whole loss: {fmt.money(self.loss_left)}
                remains.""")
        part.trap(SWAPPED_FP_FN, 1 - p)
        part.why("""That swaps the two errors. The dearer a miss is, the lower the probability at
            which a flag pays.""")
        part.trap(ODDS_BREAK_EVEN, waste / gain)
        part.why("That ratio of costs is $p / (1 - p)$. Solve it for $p$.")
        part.trap(HALF_BREAKS_EVEN, Fraction(1, 2))
        part.why("One half breaks even only if a right flag saves just what a wrong one wastes.")

    def _advise(self, page: Page) -> None:
        s, old = SETTINGS[self.setting], self.costs
        error = self.one_of(("false negative", "false positive"))
        is_miss = error == "false negative"
        new = old._replace(fn=2 * old.fn) if is_miss else old._replace(fp=2 * old.fp)
        way, flags, misses = ("down", "more", "fewer") if is_miss else ("up", "fewer", "more")
        before, after = (fmt.percent(costs.break_even, 1) for costs in (old, new))
        part = page.written("advice", marks=3 + self.ask_saving)
        part.work(6)
        part.ask(f"""Next year each {error} will cost twice as much, and the other outcomes the same
            as now. In three or four plain sentences, tell {s.reader} which way the best cutoff
            moves, to about what value, and what staff will notice.""")
        part.hint("Find the break-even probability again, with the new cost.")
        part.model(f"""The best cutoff goes {way}, since a {"miss" if is_miss else "false alarm"}
            will cost us more. If the model's probabilities are right, it will pay to flag
            {a(s.case)} once its risk passes about {after}, against {before} now. Expect {flags}
            {s.cases} to be {s.target.action.done}, with {flags} false alarms and {misses}
            misses.""")
        part.point(f"Says that the best cutoff goes {way}, and ties that to the dearer error.")
        part.point(f"Gives the new break-even risk, about {after}.")
        part.point(f"Says that there will be {flags} flags and {misses} misses.")
        part.weak("The model has not changed, so the same cutoff is still the most accurate one.")
        part.why("""The cutoff is chosen for cost, and not for accuracy. When one error becomes
            dearer, it pays to accept more of the other.""")

    def _check(self, page: Page) -> None:
        costs, (top, bottom) = self.costs, self.costs.break_even.as_integer_ratio()
        p, rest = worked(top) / bottom, worked(bottom - top) / bottom
        flagging = added([c * chance for c, chance in ((costs.tp, p), (costs.fp, rest)) if c])
        leaving = added([c * chance for c, chance in ((costs.fn, p), (costs.tn, rest)) if c])
        page.check(f"""At $p = {p:tex}$, flagging is expected to cost ${flagging:=2}$ and not
            flagging ${leaving:=2}$. If the probabilities are calibrated, this $p$ is the cutoff
            with the lowest expected cost.""")

    def _teaches(self, cheapest: int) -> bool:
        totals = {cutoff: self.costs.of(c) for cutoff, c in self.counts.items()}
        best, second = sorted(totals.values())[:2]
        if self.caught[-1] < 5 or self.caught[0] == self.positives:
            return False
        is_clear = totals[self.cutoffs[cheapest]] == best and 100 * second > 101 * best
        saves = not self.ask_saving or totals[self.cutoff] < self.positives * self.cost_fn
        return self.costs.gain > self.costs.waste and is_clear and saves

    def _total(self, c: Confusion) -> Worked:
        cells = zip((c.tp, c.fp, c.fn, c.tn), self.costs, strict=True)
        return added([worked(count) * cost for count, cost in cells if cost])


def _in_terms_of_p(if_positive: int, if_negative: int) -> str:
    terms = ((if_positive, "p"), (if_negative, "(1 - p)"))
    return " + ".join(f"{cost:,}{chance}" for cost, chance in terms if cost)


def _draw_calibrated(
    rng: Random, event: Event, cutoffs: tuple[Decimal, ...]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The cases and the positives at or above 0 and each cutoff, as true probabilities give."""
    model, cases = draw_population(rng, event), rng.randrange(2000, 8001, 500)
    tp = round(cases * model.rate)
    fp, flagged, caught = cases - tp, [cases], [tp]
    rates = [(1.0, 1.0), *[model.rates(model.bar_at(float(cutoff))) for cutoff in cutoffs]]
    for (fpr_before, tpr_before), (fpr, tpr) in pairwise(rates):
        # Each cutoff keeps some of the cases that the one before it flags.
        fp, tp = draw_count(rng, fp, fpr / fpr_before), draw_count(rng, tp, tpr / tpr_before)
        flagged.append(tp + fp)
        caught.append(tp)
    return tuple(flagged), tuple(caught)
