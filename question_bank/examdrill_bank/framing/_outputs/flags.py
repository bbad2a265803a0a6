"""A confusion matrix, and whether acting on the flags pays."""

from collections.abc import Mapping
from decimal import Decimal
from random import Random

from examdrill.author import Misconception, Page
from examdrill.author import fmt, pick, require, table, worked
from examdrill_bank.common.businesses import hospital
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.scenarios.data_dictionary import SETTINGS as STUDIES
from examdrill_bank.common.scenarios.population import draw_count, draw_population
from examdrill_bank.framing._outputs import Advice, Output, whole_percent

FALSE_ALARMS_FREE = Misconception("false-alarms-cost-nothing", "Costing only the right flags")
EVERY_FLAG_SAVES = Misconception("every-flag-saves", "Counting a saving on every flag")

SETTINGS = {str(name): setting for name, setting in STUDIES.items()}
SETTINGS["readmission"] = Setting(hospital.DISCHARGES, hospital.READMISSION)


class Flags(Output):
    names = ("tp", "fp", "fn", "tn", "cost", "saving")

    def __init__(self, setting: str, figures: Mapping[str, Decimal]) -> None:
        super().__init__(figures)
        require(setting in SETTINGS, "setting", f"must be {fmt.listing(SETTINGS, last='or')}")
        is_whole = all(n > 0 and n == int(n) for n in figures.values())
        require(is_whole, "figures", "must be positive whole numbers")
        self.context = SETTINGS[setting]
        self.reader = self.context.reader
        self.tp, self.fp, self.fn, self.tn, self.cost, self.saving = (
            int(figures[name]) for name in self.names
        )
        self.flagged = self.tp + self.fp
        self.net = self.tp * worked(self.saving) - self.flagged * worked(self.cost)
        require(self.net.value, "figures", "must not break even exactly")
        require(self.tp != self.fp, "figures", "must have tp and fp different")

    @classmethod
    def draw(cls, rng: Random) -> tuple[str, dict[str, Decimal]]:
        name = rng.choice(list(SETTINGS))
        event, total = SETTINGS[name].target, rng.randrange(4000, 10001, 1000)

        def counts() -> tuple[int, int, int, int]:
            population = draw_population(rng, event)
            positives = draw_count(rng, total, population.rate)
            fpr, tpr = population.rates(population.bar_at(rng.uniform(0.15, 0.6)))
            tp, fp = draw_count(rng, positives, tpr), draw_count(rng, total - positives, fpr)
            return tp, fp, positives - tp, total - positives - fp

        tp, fp, fn, tn = pick.draw_until(counts, lambda cells: _are_clear(*cells))
        payback = rng.choice([rng.uniform(0.5, 0.75), rng.uniform(1.4, 2.5)])
        saving = int(round(payback * event.action.cost * (tp + fp) / tp, -1))
        values = (tp, fp, fn, tn, event.action.cost, saving)
        return name, dict(zip(cls.names, map(Decimal, values), strict=True))

    def show(self, page: Page) -> None:
        s, event = self.context, self.context.target
        page.say(f"""{s.owner} has a model that flags the {s.cases} most likely to {event.happen}.
            It must decide whether to arrange {event.action.noun} for each one flagged. That costs
            {fmt.money(self.cost)}, and saves {fmt.money(self.saving)} on average if the flag is
            right, and nothing otherwise.""")
        rows = [
            (f"Actual: {event.yes}", fmt.grouped(self.tp), fmt.grouped(self.fn)),
            (f"Actual: {event.no}", fmt.grouped(self.fp), fmt.grouped(self.tn)),
        ]
        page.say(table(["", "Flagged", "Not flagged"], rows, caption="Results on the test set."))

    def ask_figure(self, page: Page) -> None:
        part = page.number("figure", self.net, unit="dollars")
        part.ask("""What would acting on the test set's flags save, net of costs, in dollars? Give a
            loss as a negative number.""")
        part.called("net saving", "saving", "net", "profit")
        part.hint("Every flag has a cost, but only some of them bring a saving.")
        part.step(f"There are {self.flagged:,} flags, and {self.tp:,} are right: ${self.net:=}$.")
        part.trap(FALSE_ALARMS_FREE, self.tp * (self.saving - self.cost))
        part.why(f"The {self.fp:,} false alarms cost {fmt.money(self.cost)} each too.")
        part.trap(EVERY_FLAG_SAVES, self.flagged * (self.saving - self.cost))
        part.why(f"Only the {self.tp:,} right flags save anything.")

    def facts(self) -> dict[str, str]:
        tp, fp, fn, tn = self.tp, self.fp, self.fn, self.tn
        counts = {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "total": tp + fp + fn + tn}
        counts |= {"flagged": tp + fp, "unflagged": fn + tn, "positives": tp + fn}
        counts |= {"right": tp + tn, "errors": fp + fn}
        return {name: fmt.grouped(count) for name, count in counts.items()} | {
            "cases": self.context.cases,
            "happen": self.context.target.happen,
            "sensitivity": whole_percent(tp, tp + fn),
            "precision": whole_percent(tp, tp + fp),
            "false_share": whole_percent(fp, tp + fp),
            "false_rate": whole_percent(fp, fp + tn),
            "accuracy": whole_percent(tp + tn, counts["total"]),
            "negative_value": whole_percent(tn, fn + tn),
            "against_nothing": "higher" if tp > fp else "lower",
            "not_against_nothing": "lower" if tp > fp else "higher",
        }

    def advice(self) -> Advice:
        s = self.context
        return Advice(
            go=self.net.value > 0,
            plain=(
                "Act on these flags, since that saves more than it costs",
                "Leave these flags alone, since acting would lose us money",
            ),
            jargon=(
                "Deploy the classifier, as its PPV exceeds the cost ratio",
                "Shelve the classifier, given a PPV below the cost ratio",
            ),
            idle="Some of these flags are right, while others are mistaken",
            finding=f"""In our test the model flagged {self.flagged:,} {s.cases}, and was right
                about {self.tp:,}. Acting on them would have cost
                {fmt.money(self.flagged * self.cost)} and saved
                {fmt.money(self.tp * self.saving)}.""",
            caveat=f"the result rests on the saving of {fmt.money(self.saving)} for a right flag",
        )


def _are_clear(tp: int, fp: int, fn: int, tn: int) -> bool:
    """Whether each flawed figure is well away from the sound one."""
    if min(tp, fp, fn) < 30:
        return False
    accuracy = (tp + tn) / (tp + fp + fn + tn)
    gaps = (tp / (tp + fn) - tp / (tp + fp), fp / (tp + fp) - fp / (fp + tn), (tp - fp) / (tp + fp))
    return min(map(abs, gaps)) > 0.06 and abs(accuracy - tn / (fn + tn)) > 0.025
