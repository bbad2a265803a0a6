from decimal import Decimal
from random import Random
from typing import NamedTuple, Self

from examdrill.author import KeyedDraft, Level, Misconception, Page, Problem, Question, Span
from examdrill.author import fmt, given, pick, require, span
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import WRONG_SIDE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Outcomes, Rule, Scores
from examdrill_bank.common.wording import a

BOTH_ENDS = Misconception("included-both-ends", "Including both ends of the range of cutoffs")
NEITHER_END = Misconception("excluded-both-ends", "Leaving out both ends of the range of cutoffs")
FLAGGED_ONLY = Misconception("checked-flagged-only", "Checking only the flagged cases")
FLAGGED_SPREAD = Misconception("range-of-flagged-scores", "Giving the range of the flagged scores")
EXTREMES = Misconception("bounded-by-extremes", "Looking at the extreme scores, not the nearest")
ONE_CUTOFF = Misconception("labels-fix-the-cutoff", "Assuming that the labels fix one cutoff")
NEVER_KNOWN = Misconception("unknown-cutoff-no-label", "Assuming that no new label can be known")
NEGATIVES_BIND = Misconception("negatives-bound-tp", "Letting negatives limit the true positives")

VERDICTS = {"always": "All of them", "sometimes": "Only some of them", "never": "None of them"}


class Gap(NamedTuple):
    """The highest score left unflagged and the lowest flagged; None where there is no such case."""

    low: Decimal | None
    high: Decimal | None

    def cutoffs(self, rule: Rule) -> Span:
        return span("(", *self, "]") if rule == ">=" else span("[", *self, ")")


class CutoffRange(Question):
    """Find every cutoff that gives the same labels, with each end rightly open or closed."""

    title = "The lost cutoff"
    catches = (WRONG_SIDE,)
    serves = ("pa.4.1", "pa.5.1")

    scores: Scores = given("Each case's score.")
    labels: Outcomes = given(
        "Each case's label: 1 (flagged) or 0. Every flagged score must be above every other."
    )
    rule: Rule = given('">=" flags a score equal to the cutoff; ">" does not.', default=">=")
    outcomes: Outcomes | None = given(
        "Each case's outcome, 1 or 0, with at least one 1. With these, TP and FP are shown in "
        "place of the labels.",
        default=None,
    )
    new_score: Decimal | None = given("The score of a new case to ask about.", default=None)
    guided: bool = given("First ask which cases limit the cutoff.", default=False)
    scale: scored.ScaleName = scored.scale_field()
    setting: scored.SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        cutoff, scale = scored.draw_cutoff(rng), scored.draw_scale(rng, level)
        total = {"easy": 6, "medium": 7, "hard": 8}[level]
        above = rng.randint(3 if level == "hard" else 2, total - 3)
        ordered = scored.notches_around(rng, cutoff, above=above, below=total - above)
        notches = scored.named(rng, ordered)
        flags = labels.flagged(notches, cutoff)
        high, low = ordered[above - 1 : above + 1]
        edge = [name for name, notch in notches.items() if notch in (low, high)]

        def widens(outcomes: Outcomes) -> bool:
            # With a negative at an edge, the true positives alone allow a wider range.
            true = labels.confusion(outcomes, flags)
            return true.tp > 0 and true.fn > 0 and not all(outcomes[name] for name in edge)

        # Half of the settled cases sit on an end, where the bracket decides.
        new = rng.choice([low, low - 1, high, high + 1, *rng.sample(range(low + 1, high), 2)])
        rule: Rule = rng.choice([">=", ">"])
        outcomes = None
        if level == "hard":
            outcomes = pick.draw_until(lambda: scored.draw_outcomes(rng, notches), widens)
        return cls(
            scores=scored.on_scale(notches, scale),
            labels=scored.outcomes_of(notches, flags),
            rule=rule,
            outcomes=outcomes,
            new_score=scored.SCALES[scale].at(new) if level == "medium" else None,
            guided=level == "easy",
            scale=scale,
            setting=draw_setting(rng, scored.SETTINGS),
        )

    @property
    def context(self) -> Setting[Event]:
        return scored.SETTINGS[self.setting]

    def validate(self) -> None:
        scored.require_cases(scores=self.scores, labels=self.labels, outcomes=self.outcomes)
        low, high = self._gap(self.scores)
        if low is not None and high is not None:
            clash = f"flags a score of {fmt.num(high)} but not one of {fmt.num(low)}"
            require(low < high, "labels", f"{clash}, which no cutoff can do")
        if self.outcomes:
            require(any(self.outcomes.values()), "outcomes", "needs at least one positive")

    def pose(self) -> Problem:
        s, gap = self.context, self._gap(self.scores)
        columns: scored.Columns = {"Score": self.scores}
        page = Page()
        page.say(f"""{scored.story(s, self.scale)} {a(s.case).capitalize()} is flagged, and
            {s.target.action.done}, when its score is {scored.RULE_WORDS[self.rule]} the cutoff:
            $s {scored.RULE_TEX[self.rule]} c$.""")
        page.say("Nobody recorded the cutoff $c$, which could be any number.")
        if self.outcomes:
            true = labels.confusion(self.outcomes, self._flags)
            page.add(f"""{scored.positive_class(s)} The labels are lost too, but a report on the
                {s.cases} below lists {fmt.counted(true.tp, "true positive")} and
                {fmt.counted(true.fp, "false positive")}.""")
            columns["Outcome"] = self.outcomes
        else:
            page.add("The table shows the labels that it gave.")
            columns["Flagged"] = scored.flag_row(self.scores, self._flags)
        page.say(scored.selected_table(s, columns))

        if self.guided:
            self._limits(page, gap)
        self._range(page, gap)
        if self.outcomes:
            self._range_by_positives(page, gap, self.outcomes)
        if self.new_score is not None:
            self._new_case(page, gap, self.new_score)
        self._review(page, columns, gap)
        return page.problem()

    def _limits(self, page: Page, gap: Gap) -> None:
        s, scores = self.context, self.scores.values()
        part = page.cases("limits", self._at(*gap), self.scores, unit=s.unit_of())
        part.work(0)
        part.ask(f"""The cutoff can slide up or down until a label changes. Which {s.cases} set the
            limits of that slide?""")
        part.hint("Put the scores in order, and find where the labels change from yes to no.")
        if above := fmt.listing(self._at(gap.high), ""):
            part.step(f"As it rises, the cutoff first meets the lowest flagged score: {above}.")
        if below := fmt.listing(self._at(gap.low), ""):
            part.step(f"As it falls, the cutoff first meets the highest unflagged score: {below}.")
        part.trap(EXTREMES, self._at(min(scores), max(scores)))
        part.why("Those have the highest and the lowest score, so a cutoff meets them last.")
        part.trap(FLAGGED_ONLY, self._at(gap.high))
        part.why("That covers a rise in $c$. A fall adds a flag.")

    def _range(self, page: Page, gap: Gap) -> None:
        flags, scores = self._flags, self.scores.values()
        part = page.interval("range", gap.cutoffs(self.rule), ends=scores, marks=2)
        part.work(1)
        if self.outcomes:
            part.ask("Which values of $c$ give both of the reported counts?")
            part.step(f"""The number flagged is TP + FP, which is {len(flags)}. A cutoff flags from
                the top down, so it flags {fmt.listing(flags, "nothing")}.""")
        else:
            part.ask("Which values of $c$ give exactly these labels?")
        part.hint("Only the lowest flagged score and the highest unflagged one limit the cutoff.")
        part.hint("Try each end as the cutoff. Does the case on that end keep its label?")
        self._explain_ends(part, gap, self.context.case)
        part.trap(FLAGGED_ONLY, Gap(None, gap.high).cutoffs(self.rule))
        part.why(f"A very low cutoff would flag {fmt.listing(self._at(gap.low))} as well.")
        if len(flags) > 1:
            part.trap(FLAGGED_SPREAD, span("[", gap.high, max(scores), "]"))
            part.why(f"""Those are the flagged scores. A cutoff above {fmt.num(gap.high)} would lose
                {fmt.listing(self._at(gap.high))}.""")

    def _range_by_positives(self, page: Page, gap: Gap, outcomes: Outcomes) -> None:
        positives = {name: score for name, score in self.scores.items() if outcomes[name]}
        wider, caught = self._gap(positives), [name for name in self._flags if outcomes[name]]
        listed = fmt.listing(f"{name} ({fmt.num(score)})" for name, score in positives.items())
        passed = fmt.listing(self._at(*[end for end in gap if end not in wider]), last="or")
        key = wider.cutoffs(self.rule)
        part = page.interval("range-tp", key, ends=self.scores.values(), marks=2)
        part.ask(f"""The count of false positives turns out to be unreliable. Which values of $c$
            give exactly {fmt.counted(len(caught), "true positive")}, with any number of false
            positives?""")
        part.hint("Cover up the negatives, and work with the scores that are left.")
        part.step(f"Only the positives matter: {listed}.")
        part.add(f"Of these, the cutoff must flag {fmt.listing(caught)}.")
        part.trap(NEGATIVES_BIND, gap.cutoffs(self.rule))
        part.why(f"""The cutoff can pass a negative, such as {passed}, with no change in the true
            positives.""")
        self._explain_ends(part, wider, "positive")

    def _new_case(self, page: Page, gap: Gap, score: Decimal) -> None:
        case, new, low, high = self.context.case, fmt.num(score), *map(fmt.num, gap)
        key = "sometimes"
        if gap.high is not None and score >= gap.high:
            key = "always"
        elif gap.low is not None and score <= gap.low:
            key = "never"
        part = page.choice("new-case", key, VERDICTS)
        part.ask(f"A new {case} scores {new}.")
        part.ask("Of the cutoffs that fit the table, which would flag it?")
        part.wording("always", "all", "every cutoff")
        part.wording("sometimes", "some")
        part.wording("never", "none", "no cutoff")
        part.hint("Try a cutoff at or near each end of the range.")
        if key == "always":
            part.step(f"Every cutoff that fits flags a score of {high}, and this one is no lower.")
        elif key == "never":
            part.step(f"No cutoff that fits flags a score of {low}, and this one is no higher.")
        else:
            part.step(f"""{new} is strictly inside the range of cutoffs. One a little below it flags
                the {case}, and one a little above it does not.""")
        # A reader who has not seen the whole range takes the closed end for the cutoff.
        guess = gap.high if self.rule == ">=" else gap.low
        if guess is not None:
            is_flagged = labels.flagged({case: score}, guess, self.rule)
            part.trap(ONE_CUTOFF, "always" if is_flagged else "never")
            part.why(f"That holds for $c = {fmt.num(guess)}$, but other cutoffs fit the table too.")
        part.trap(NEVER_KNOWN, "sometimes")
        part.why(f"The cutoff is unknown, but compare {new} with the scores whose labels you know.")

    def _review(self, page: Page, columns: scored.Columns, gap: Gap) -> None:
        flags = scored.flag_row(self.scores, self._flags)
        page.review(scored.case_table(self.context, {**columns, "Flagged": flags}))
        caption = "The cutoff can slide until it meets a score."
        named = {"lower end": gap.low, "upper end": gap.high}
        ends = {text: end for text, end in named.items() if end is not None}
        page.review(scored.score_line(caption, {"Score": self.scores}, ends, self.outcomes))
        if gap.low is None:
            inside = min(self.scores.values()) - 1
        elif gap.high is None:
            inside = gap.low + 1
        else:
            inside = (gap.low + gap.high) / 2
        flagged = fmt.listing(labels.flagged(self.scores, inside, self.rule), "nothing")
        page.check(f"""A cutoff from inside the range, {fmt.trimmed(inside)}, flags {flagged}, as it
            should.""")

    @property
    def _flags(self) -> list[str]:
        return [name for name in self.scores if self.labels[name]]

    def _gap(self, scores: Scores) -> Gap:
        return Gap(
            max((score for name, score in scores.items() if not self.labels[name]), default=None),
            min((score for name, score in scores.items() if self.labels[name]), default=None),
        )

    def _at(self, *ends: Decimal | None) -> list[str]:
        return [name for name, score in self.scores.items() if score in ends]

    def _explain_ends(self, part: KeyedDraft[Span], gap: Gap, noun: str) -> None:
        """A step for each end of the interval, and the mistakes in its brackets."""
        low, high = map(fmt.num, gap)
        if self.rule == ">=":
            above, below, equal, (left_out, kept) = ">", r"\le", "flags", gap
        else:
            above, below, equal, (kept, left_out) = r"\ge", "<", "does not flag", gap
        if gap.high is None:
            part.step(f"No {noun} is flagged, so $c$ has no upper limit.")
        else:
            part.step(f"""The lowest score of a flagged {noun} is {high}. It must pass the test, so
                $c {below} {high}$.""")
        if gap.low is None:
            part.step(f"Every {noun} is flagged, so $c$ has no lower limit.")
        else:
            part.step(f"""The highest score of an unflagged {noun} is {low}. It must fail the test,
                so $c {above} {low}$.""")
        words = scored.RULE_WORDS[self.rule].capitalize()
        rule = f'"{words}" {equal} a score that equals the cutoff.'
        part.trap(WRONG_SIDE, gap.cutoffs(labels.other_rule(self.rule)), f"{rule} Try each end.")
        for mistake, slip, end in (
            (BOTH_ENDS, span("[", *gap, "]"), left_out),
            (NEITHER_END, span("(", *gap, ")"), kept),
        ):
            part.trap(mistake, slip, rule)
            part.add(f"See what $c = {fmt.num(end)}$ does to {fmt.listing(self._at(end))}.")
