from decimal import Decimal
from random import Random
from typing import Literal, Self

from examdrill.author import CasesDraft, Level, Misconception, Page, Problem, Question
from examdrill.author import exact, fmt, given, pick, require, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import KEPT_CUTOFF
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.cutoffs._misconceptions import RANKING_AS_LABELS
from examdrill_bank.cutoffs._parts import Cut, counts_part, flagged_part, ranking_part

DIVIDED = Misconception("divided-by-factor", "Dividing the cutoff by the factor")
FORGOT_SHIFT = Misconception("forgot-shift", "Forgetting the shift")
SHIFTED_FIRST = Misconception("shifted-first", "Taking the two steps in the wrong order")
FORWARD_NOT_BACK = Misconception("mapped-the-wrong-way", "Converting in the wrong direction")

Extra = Literal["none", "new-scores", "back"]

EXTRAS: dict[Level, Extra] = {"easy": "new-scores", "medium": "none", "hard": "back"}
# Factors and shifts for each scale, small enough that the old cutoff still falls among the scores.
FACTORS = {
    "probability": pick.decimals("0.4 0.5 0.6 0.7 0.8 1.2 1.5 2"),
    "points": pick.decimals("0.6 0.8 1.2 1.4"),
    "margin": pick.decimals("0.4 0.8 2 3 4"),
}
SHIFTS = {
    "probability": pick.decimals("-0.10 -0.05 0.05 0.10 0.12 0.15 0.20"),
    "points": pick.decimals("-150 -100 -50 40 50 100 150"),
    "margin": pick.decimals("-1.5 -1 -0.6 -0.5 0.4 0.5 1 1.5"),
}


class RescaleCutoff(Question):
    """Label rescaled scores at the old cutoff, and find the cutoff that restores the labels."""

    title = "Rescaled scores"
    catches = (KEPT_CUTOFF,)
    serves = ("pa.4.1", "pa.5.1")

    scores: Scores = given("Each case's score before rescaling.")
    factor: Decimal = given("A positive multiplier: the new score is factor x score + shift.")
    shift: Decimal = given("Added after multiplying.", default=Decimal(0))
    cutoff: Decimal = given("The old cutoff; a score equal to it is flagged.")
    outcomes: Outcomes | None = given(
        "Each case's outcome, 1 (positive) or 0, to ask for the four counts too.", default=None
    )
    extra: Extra = given(
        "Print the new scores, or also ask to convert a cutoff back.", default="none"
    )
    scale: scored.ScaleName = scored.scale_field()
    setting: scored.SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        scale = scored.draw_scale(rng, level)
        # At a cutoff of zero, a factor would change nothing.
        notch = pick.draw_until(lambda: scored.draw_cutoff(rng), scored.SCALES[scale].at)
        cutoff, above = scored.SCALES[scale].at(notch), rng.randint(2, 4)
        notches = scored.named(rng, scored.notches_around(rng, notch, above=above, below=6 - above))
        scores = scored.on_scale(notches, scale)
        # Flagging none or all is a fair lesson, but a guessable one if it comes often.
        sizes = set(range(7) if rng.random() < 0.25 else range(1, 6)) - {above}

        def changes_labels(rescaling: tuple[Decimal, Decimal]) -> bool:
            factor, shift = rescaling
            return sum([factor * score + shift >= cutoff for score in scores.values()]) in sizes

        shifts = [Decimal(0)] if level == "easy" else SHIFTS[scale]
        rescalings = [(factor, shift) for factor in FACTORS[scale] for shift in shifts]
        rng.shuffle(rescalings)
        factor, shift = next(filter(changes_labels, rescalings), rescalings[0])
        return cls(
            scores=scores,
            factor=factor,
            shift=shift,
            cutoff=cutoff,
            outcomes=scored.draw_outcomes(rng, notches) if level == "medium" else None,
            extra=EXTRAS[level],
            scale=scale,
            setting=draw_setting(rng, scored.SETTINGS),
        )

    @property
    def context(self) -> Setting[Event]:
        return scored.SETTINGS[self.setting]

    def validate(self) -> None:
        scored.require_cases(scores=self.scores, outcomes=self.outcomes)
        require(self.factor > 0, "factor", "must be positive, or the ranking would not be kept")

    def pose(self) -> Problem:
        s, formula = self.context, self._formula("s")
        old = Cut(self.scores, self.cutoff)
        new = Cut({name: self._rescaled(score) for name, score in self.scores.items()}, self.cutoff)
        columns: scored.Columns = {"Old score": old.scores}
        if self.outcomes:
            columns["Outcome"] = self.outcomes
        page = Page()
        page.say(scored.story(s, self.scale))
        page.add(scored.positive_class(s, "1" if self.outcomes else None))
        page.add(scored.rule_sentence(s, self.cutoff))
        remark = ", which need not be a probability" if self.scale == "probability" else ""
        page.say(f"""A new system reports each score $s$ as ${formula}${remark}. It too flags a
            score that equals its cutoff.""")
        if self.extra == "new-scores":
            page.say(scored.selected_table(s, {**columns, "New score": new.scores}))
        else:
            page.say(scored.selected_table(s, columns))

        if self.extra != "back":
            self._rank(page, new.scores)
        flagged = self._flag(page, old, new)
        if self.outcomes:
            self._count(page, self.outcomes, old, new, flagged)
        self._convert(page, formula, new)
        if self.extra == "back":
            self._convert_back(page, formula)
        self._review(page, columns, old, new)
        return page.problem()

    def _rank(self, page: Page, new_scores: Scores) -> None:
        with ranking_part(page, "ranking", self.context, new_scores) as part:
            part.ask(f"Rank the {self.context.cases} by their new scores.")
            part.step("""Neither a positive factor nor a shift lets one score overtake another, so
                the ranking is the old one.""")

    def _flag(self, page: Page, old: Cut, new: Cut) -> CasesDraft:
        new_scores = [f"{name} {fmt.grouped(score)}" for name, score in new.scores.items()]
        with flagged_part(page, "flagged", self.context, new) as part:
            part.ask(f"""The old cutoff, {old.at}, is applied to the new scores. Which
                {self.context.cases} are flagged?""")
            part.step(f"The new scores are {fmt.listing(new_scores)}.")
            part.trap(RANKING_AS_LABELS, old.flags, f"Those are the old labels. {_stayed(old)}")
        return part

    def _count(self, page: Page, outcomes: Outcomes, old: Cut, new: Cut, flags: CasesDraft) -> None:
        with counts_part(page, "counts", outcomes, new, flags) as part:
            part.ask("With the new scores at the old cutoff, what are TP, FP, FN and TN?")
            part.trap(RANKING_AS_LABELS, labels.confusion(outcomes, old.flags))
            part.why(f"Those are the old counts. {_stayed(old)}")

    def _convert(self, page: Page, formula: str, new: Cut) -> None:
        k, b, c, key = self.factor, self.shift, self.cutoff, self._rescaled(self.cutoff)
        part = page.number("cutoff", key, unit=scored.SCALES[self.scale].unit, cutoff=">=")
        part.ask("""Which cutoff on the new scores gives the old labels for every possible score,
            not only for those in the table?""")
        part.hint("Think of a case whose old score is exactly the old cutoff.")
        part.hint("That case must land exactly on the new cutoff. What is its new score?")
        part.step(f"""Do to both sides of {new.test} what was done to the scores. That keeps their
            order, so the inequality keeps its direction.""")
        part.step(rf"That gives ${formula} \ge {self._formula(new.at)} = {fmt.grouped(key)}$.")
        part.trap(KEPT_CUTOFF, c)
        part.why(f"""{new.at} is the old cutoff. Each score became ${formula}$, so it now flags
            {fmt.listing(new.flags, "nothing")}.""")
        part.trap(FORGOT_SHIFT, k * c)
        part.why(f"Every score also moved by {fmt.num(b)}, so the cutoff must move by that too.")
        part.trap(DIVIDED, exact.ratio(c + b * k, k))
        part.why(f"The scores were multiplied by {fmt.num(k)}, so the cutoff is multiplied too.")
        part.trap(FORWARD_NOT_BACK, exact.ratio(c - b, k))
        part.why(f"That undoes ${formula}$, but the cutoff must go through it.")
        part.trap(SHIFTED_FIRST, k * (c + b), f"Multiply by {fmt.num(k)} first, and then shift.")

    def _convert_back(self, page: Page, formula: str) -> None:
        k, b, c, at = self.factor, self.shift, self.cutoff, fmt.grouped(self.cutoff)
        undone = (worked(c) + -b if b else worked(c)) / k
        unit = scored.SCALES[self.scale].unit
        part = page.number("cutoff-back", undone, places=2, unit=unit, cutoff=">=")
        part.ask(f"""Suppose that nobody updates the cutoff, so the new scores are cut at {at}.
            Which cutoff on the old scores would give those same labels for every possible
            score?""")
        part.called("old cutoff", "old score")
        part.hint("Write the rule that is now in force as an inequality in $s$, and solve it.")
        part.step(rf"The rule in force is ${formula} \ge {at}$.")
        part.step(rf"Solve it for $s$, undoing the last step first: $s \ge {undone:=2}$.")
        part.trap(FORWARD_NOT_BACK, self._rescaled(c))
        part.why(f"Here {at} is a new score, so ${formula}$ must be undone.")
        part.trap(KEPT_CUTOFF, c, f"{at} stands for a different risk on each scale.")
        part.trap(FORGOT_SHIFT, exact.ratio(c, k))
        part.why(f"The shift of {fmt.num(b)} must be undone as well.")
        part.trap(SHIFTED_FIRST, exact.ratio(c - b * k, k))
        part.why("The shift was applied last, so it is undone first.")

    def _review(self, page: Page, columns: scored.Columns, old: Cut, new: Cut) -> None:
        moved = Cut(new.scores, self._rescaled(self.cutoff))
        flags: scored.Columns = {
            f"Old, cut at {old.at}": scored.flag_row(old.scores, old.flags),
            "New score": new.scores,
            f"New, cut at {old.at}": scored.flag_row(new.scores, new.flags),
        }
        caption = "Which cases each cutoff flags."
        page.review(scored.case_table(self.context, columns | flags, caption))
        caption = "The order is the same on both lines. The cutoff must move with the scores."
        lanes = {"Old": old.scores, "New": new.scores}
        cutoffs = {"old cutoff": old.cutoff, "new cutoff": moved.cutoff}
        page.review(scored.score_line(caption, lanes, cutoffs, self.outcomes))
        page.check(f"""At {moved.at} the new scores flag {fmt.listing(moved.flags, "nothing")},
            just as the old scores did at {old.at}.""")

    def _rescaled(self, score: Decimal) -> Decimal:
        """The new score, with no needless zeros. Adding 0.00 keeps the places of the old one."""
        return (self.factor * score + self.shift).normalize() + 0 * score

    def _formula(self, score: str) -> str:
        if self.factor != 1:
            times = "" if score == "s" else r" \times "
            score = f"{fmt.num(self.factor)}{times}{fmt.paren(score)}"
        return f"{score} {fmt.signed(self.shift)}" if self.shift else score


def _stayed(old: Cut) -> str:
    return f"The order is the same, but the scores moved and the cutoff stayed at {old.at}."
