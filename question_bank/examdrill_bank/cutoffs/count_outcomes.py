from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import Confusion, Level, Misconception, Page, Problem, WorkedCounts
from examdrill.author import fmt, given, pick, require
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import SWAPPED_FP_FN
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Outcomes, Rule
from examdrill_bank.cutoffs._parts import Cut, check_counts, counts_part, flagged_part

KEPT_CLASS = Misconception("kept-positive-class", "Keeping the old positive class")
HALF_SWAPPED = Misconception("swapped-outcomes-only", "Renaming the outcomes but not the labels")
FREE_PRECISION = Misconception("no-trade-off", "Expecting a higher cutoff to cost nothing")
ONLY_NEW_MISSES = Misconception("counted-new-misses", "Counting only the new misses")

Extra = Literal["none", "flagged", "other-class", "no-false-positives"]


class CountOutcomes(scored.LabelledCases):
    """Count TP, FP, FN and TN at a cutoff."""

    title = "Counting right and wrong labels"
    catches = (SWAPPED_FP_FN,)
    serves = ("pa.4.1", "pa.5.1")

    cutoff: Decimal = given("The cutoff.")
    rule: Rule = given('">=" flags a score equal to the cutoff; ">" does not.', default=">=")
    extra: Extra = given(
        "Also ask for the flagged cases, the counts with the other class as positive, or the false "
        "negatives once the cutoff is raised past every negative (one of which must be flagged).",
        default="none",
    )
    in_words: bool = given("Show the outcomes as words.", default=False, cosmetic=True)
    scale: scored.ScaleName = scored.scale_field()
    setting: scored.SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        cutoff, scale = scored.draw_cutoff(rng), scored.draw_scale(rng, level)
        rule: Rule = ">=" if level == "easy" else rng.choice([">=", ">=", ">"])
        extra: Extra = "flagged" if level == "easy" else "none"
        if level == "hard":
            extra = rng.choice(["other-class", "no-false-positives"])
        above, others = rng.randint(2, 4), 7 if level == "hard" else 6
        drawn = scored.notches_around(rng, cutoff, above=above, below=others - above)
        if level != "easy":
            drawn.append(cutoff)
        notches = scored.named(rng, drawn)
        flags = labels.flagged(notches, cutoff, rule)

        def teaches(outcomes: Outcomes) -> bool:
            # Equal counts would hide a swap.
            true = labels.confusion(outcomes, flags)
            return true.fp != true.fn and true.tp != true.tn and true.tp > 0

        # With a flagged negative above a flagged positive, raising the cutoff has a price.
        fixed: Outcomes = {}
        if extra == "no-false-positives":
            lower, higher = sorted(rng.sample(flags, 2), key=notches.__getitem__)
            fixed = {lower: 1, higher: 0}
        return cls(
            outcomes=pick.draw_until(lambda: scored.draw_outcomes(rng, notches) | fixed, teaches),
            scores=scored.on_scale(notches, scale),
            cutoff=scored.SCALES[scale].at(cutoff),
            rule=rule,
            extra=extra,
            in_words=level != "easy",
            scale=scale,
            setting=draw_setting(rng, scored.SETTINGS),
        )

    @property
    def context(self) -> Setting[Event]:
        return scored.SETTINGS[self.setting]

    def validate(self) -> None:
        scored.require_cases(scores=self.scores, outcomes=self.outcomes)
        if self.extra == "no-false-positives":
            flags = labels.flagged(self.scores, self.cutoff, self.rule)
            true = labels.confusion(self.outcomes, flags)
            require(true.fp, "extra", "asks to remove false positives, but there are none")

    def pose(self) -> Problem:
        s, cut = self.context, Cut(self.scores, self.cutoff, self.rule)
        true = labels.confusion(self.outcomes, cut.flags)
        columns: scored.Columns = {"Score": self.scores, "Outcome": self.outcomes}
        positive, negative = "1", "0"
        if self.in_words:
            words = s.target.no, s.target.yes
            columns["Outcome"] = {name: words[outcome] for name, outcome in self.outcomes.items()}
            positive, negative = f'"{s.target.yes}"', f'"{s.target.no}"'
        page = Page()
        page.say(f"{scored.story(s, self.scale)} {scored.positive_class(s, positive)}")
        page.add(scored.rule_sentence(s, self.cutoff, self.rule))
        page.say(scored.selected_table(s, columns))

        flagged = None
        if self.extra == "flagged":
            with flagged_part(page, "flagged", s, cut) as flagged:
                flagged.ask(f"Which {s.cases} are flagged?")
        with counts_part(page, "counts", self.outcomes, cut, flagged) as counts:
            counts.ask("""How many true positives (TP), false positives (FP), false negatives (FN)
                and true negatives (TN) are there?""")
        if self.extra == "other-class":
            self._other_class(page, negative, true, counts.answer)
        elif self.extra == "no-false-positives":
            self._no_false_positives(page, cut)
        self._review(page, columns, cut)
        check_counts(page, true)
        return page.problem()

    def _other_class(self, page: Page, negative: str, true: Confusion, own: WorkedCounts) -> None:
        s = self.context
        part = page.counts("counts-other-class", [own.tn, own.fn, own.fp, own.tp], marks=1)
        part.work(0)
        part.ask(f"""A colleague's software keeps every decision, but takes outcome {negative} as
            the positive class, so that an unflagged {s.case} counts as predicted positive. Which
            four counts does it report?""")
        part.hint("A right decision stays right. Which letter of TP, FP, FN and TN changes?")
        part.step("Right decisions stay right, so T and F stay; only P and N trade places.")
        part.step(f"""TN ({true.tn}) becomes TP, FN ({true.fn}) becomes FP, FP ({true.fp}) becomes
            FN and TP ({true.tp}) becomes TN.""")
        part.trap(KEPT_CLASS, true)
        part.why("The decisions are the same, but each of the four cells has a new name.")
        part.trap(HALF_SWAPPED, Confusion(true.fp, true.tp, true.tn, true.fn))
        part.why(f"The labels change names too: every unflagged {s.case} is a predicted positive.")

    def _no_false_positives(self, page: Page, cut: Cut) -> None:
        scores, outcomes = self.scores, self.outcomes
        worst = max((name for name in scores if not outcomes[name]), key=scores.__getitem__)
        bar = fmt.num(scores[worst])
        missed = [name for name in scores if outcomes[name] and scores[name] <= scores[worst]]
        before = [name for name in missed if name not in cut.flags]
        lost = [name for name in missed if name in cut.flags]
        unit = self.context.unit_of("false negatives", "FNs", "misses")
        part = page.count("misses", len(missed), unit=unit, within=(0, len(scores)), marks=2)
        part.work(1)
        part.ask("""The cutoff is raised just far enough to leave no false positives. How many false
            negatives are there then?""")
        part.called("missed")
        part.hint("Find the negative with the highest score. Where must the cutoff go?")
        part.step(f"The highest negative is {worst}, at {bar}, so only higher scores stay flagged.")
        if missed:
            part.step(f"Every positive at or below {bar} is missed: {fmt.listing(missed)}.")
        else:
            part.step(f"No positive scores {bar} or less, so none is missed.")
        part.trap(FREE_PRECISION, len(before))
        part.why(f"That is the old count. A cutoff past {bar} also misses {fmt.listing(lost)}.")
        part.trap(ONLY_NEW_MISSES, len(lost))
        part.why(f"The old cutoff already missed {fmt.listing(before)}, and so does a higher one.")

    def _review(self, page: Page, columns: scored.Columns, cut: Cut) -> None:
        results: scored.Columns = {
            "Flagged": scored.flag_row(self.scores, cut.flags),
            "Result": scored.result_row(self.outcomes, cut.flags),
        }
        page.review(scored.case_table(self.context, columns | results))
        caption = "A flagged ring is a false positive; an unflagged dot is a false negative."
        cutoffs = {"cutoff": self.cutoff}
        page.review(scored.score_line(caption, {"Score": self.scores}, cutoffs, self.outcomes))
