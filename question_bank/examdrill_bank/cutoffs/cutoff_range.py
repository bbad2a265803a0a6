from decimal import Decimal
from random import Random
from typing import NamedTuple, Self

from examdrill.author import (
    AnyPart,
    Level,
    Misconception,
    Problem,
    Question,
    Span,
    Trap,
    ask,
    counted,
    draw_until,
    given,
    listing,
    num,
    require,
    span,
    trimmed,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import WRONG_SIDE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import (
    SCALES,
    SETTINGS,
    ScaleName,
    SettingName,
    scale_field,
)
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

VERDICTS = {
    "always": "All of them",
    "sometimes": "Only some of them",
    "never": "None of them",
}


class Gap(NamedTuple):
    """The highest score left unflagged and the lowest flagged; None where there is no such case."""

    low: Decimal | None
    high: Decimal | None

    def cutoffs(self, rule: Rule) -> Span:
        return span("(", *self, "]") if rule == ">=" else span("[", *self, ")")


def gap(scores: Scores, flags: list[str]) -> Gap:
    return Gap(
        max((score for name, score in scores.items() if name not in flags), default=None),
        min((score for name, score in scores.items() if name in flags), default=None),
    )


class CutoffRange(Question):
    """Find every cutoff that gives the same labels, with each end rightly open or closed."""

    title = "The lost cutoff"
    catches = (WRONG_SIDE,)

    scores: Scores = given("Each case's score.")
    labels: Outcomes = given("Each case's label: 1 (flagged) or 0.")
    rule: Rule = given('">=" flags a score equal to the cutoff; ">" does not.', default=">=")
    outcomes: Outcomes | None = given(
        "Each case's outcome, 1 or 0. With these, TP and FP are shown in place of the labels.",
        default=None,
    )
    new_score: Decimal | None = given("The score of a new case to ask about.", default=None)
    guided: bool = given("First ask which cases limit the cutoff.", default=False)
    scale: ScaleName = scale_field()
    setting: SettingName = setting_field()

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
        return cls(
            scores=scored.on_scale(notches, scale),
            labels=scored.outcomes_of(notches, flags),
            rule=">=" if level == "easy" else rng.choice([">=", ">"]),
            outcomes=draw_until(lambda: scored.draw_outcomes(rng, notches), widens)
            if level == "hard"
            else None,
            new_score=SCALES[scale].at(new) if level == "medium" else None,
            guided=level == "easy",
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        scored.require_cases(scores=self.scores, labels=self.labels, outcomes=self.outcomes)
        low, high = self._gap
        if low is not None and high is not None:
            require(
                low < high,
                "labels",
                f"flags a score of {num(high)} but not one of {num(low)}, which no cutoff can do",
            )
        if self.outcomes:
            require(any(self.outcomes.values()), "outcomes", "needs at least one positive")

    def pose(self) -> Problem:
        setting, scores, outcomes = SETTINGS[self.setting], self.scores, self.outcomes
        flags = scored.flag_row(scores, self._flags)
        columns: scored.Columns = {"Score": scores}
        if outcomes:
            true = labels.confusion(outcomes, self._flags)
            columns["Outcome"] = outcomes
            known = (
                f"{scored.positive_class(setting)} The labels are lost too, but a report on the "
                f"{setting.cases} below lists {counted(true.tp, 'true positive')} and "
                f"{counted(true.fp, 'false positive')}."
            )
        else:
            columns["Flagged"] = flags
            known = "The table shows the labels that it gave."
        parts = [self._limits_part()] if self.guided else []
        parts.append(self._range_part())
        if outcomes:
            parts.append(self._true_positives_part(outcomes))
        if self.new_score is not None:
            parts.append(self._new_case_part(self.new_score))
        ends = zip(("lower end", "upper end"), self._gap, strict=True)
        return Problem(
            stem=[
                f"{scored.story(setting, self.scale)} {a(setting.case).capitalize()} is "
                f"flagged, and {setting.target.action.done}, when its score is "
                f"{scored.RULE_WORDS[self.rule]} the cutoff: $s {scored.RULE_TEX[self.rule]} c$.",
                f"Nobody recorded the cutoff $c$, which could be any number. {known}",
                scored.case_table(setting, columns),
            ],
            parts=parts,
            review=[
                scored.case_table(setting, {**columns, "Flagged": flags}),
                scored.score_line(
                    "The cutoff can slide until it meets a score.",
                    {"Score": scores},
                    {text: end for text, end in ends if end is not None},
                    outcomes,
                ),
            ],
            check=self._check(),
        )

    @property
    def _flags(self) -> list[str]:
        return [name for name in self.scores if self.labels[name]]

    @property
    def _gap(self) -> Gap:
        return gap(self.scores, self._flags)

    def _at(self, *ends: Decimal | None) -> list[str]:
        return [name for name, score in self.scores.items() if score in ends]

    def _bounds(self, within: Gap, noun: str) -> list[str]:
        """A step for each end of the interval."""
        low, high = within
        above, below = (">", r"\le") if self.rule == ">=" else (r"\ge", "<")
        return [
            f"No {noun} is flagged, so $c$ has no upper limit."
            if high is None
            else f"The lowest score of a flagged {noun} is {num(high)}. It must pass the test, so "
            f"$c {below} {num(high)}$.",
            f"Every {noun} is flagged, so $c$ has no lower limit."
            if low is None
            else f"The highest score of an unflagged {noun} is {num(low)}. It must fail the test, "
            f"so $c {above} {num(low)}$.",
        ]

    def _bracket_traps(self, within: Gap) -> list[Trap[Span]]:
        low, high = within
        equal = "flags" if self.rule == ">=" else "does not flag"
        rule = (
            f'"{scored.RULE_WORDS[self.rule].capitalize()}" {equal} a score that equals the cutoff.'
        )
        left_out, kept = (low, high) if self.rule == ">=" else (high, low)
        return [
            WRONG_SIDE.gives(within.cutoffs(labels.other_rule(self.rule)), f"{rule} Try each end."),
            BOTH_ENDS.gives(
                span("[", low, high, "]"),
                f"{rule} See what $c = {num(left_out)}$ does to {listing(self._at(left_out))}.",
            ),
            NEITHER_END.gives(
                span("(", low, high, ")"),
                f"{rule} See what $c = {num(kept)}$ does to {listing(self._at(kept))}.",
            ),
        ]

    def _limits_part(self) -> AnyPart:
        setting, scores, (low, high) = SETTINGS[self.setting], self.scores, self._gap
        return ask.cases(
            "limits",
            f"Which {setting.cases} limit the cutoff: the first to lose its flag if $c$ rises, and "
            "the first to gain one if $c$ falls?",
            names=scores,
            answer=self._at(low, high),
            unit=setting.unit_of(),
            traps=[
                EXTREMES.gives(
                    self._at(min(scores.values()), max(scores.values())),
                    "Those have the highest and the lowest score, so a cutoff meets them last.",
                ),
                FLAGGED_ONLY.gives(
                    self._at(high), "That covers a rise in $c$. A fall adds a flag."
                ),
            ],
            hints=["Put the scores in order, and find where the labels change from yes to no."],
            steps=[
                "As it rises, the cutoff first meets the lowest flagged score: "
                f"{listing(self._at(high), 'there is none')}.",
                "As it falls, it first meets the highest unflagged score: "
                f"{listing(self._at(low), 'there is none')}.",
            ],
        )

    def _range_part(self) -> AnyPart:
        setting, flags, within = SETTINGS[self.setting], self._flags, self._gap
        low, high = within
        from_counts = (
            f"The number flagged is TP + FP, which is {len(flags)}. A cutoff flags from the top "
            f"down, so the flagged {setting.cases} are {listing(flags)}."
        )
        return ask.interval(
            "range",
            "Which values of $c$ give both of the reported counts?"
            if self.outcomes
            else "Which values of $c$ give exactly these labels?",
            answer=within.cutoffs(self.rule),
            marks=2,
            ends=self.scores.values(),
            traps=[
                *self._bracket_traps(within),
                FLAGGED_ONLY.gives(
                    Gap(None, high).cutoffs(self.rule),
                    f"A very low cutoff would flag {listing(self._at(low))} as well.",
                ),
                FLAGGED_SPREAD.gives(
                    span("[", high, max(self.scores.values()), "]") if len(flags) > 1 else None,
                    f"Those are the flagged scores. A cutoff above {num(high)} would lose "
                    f"{listing(self._at(high))}.",
                ),
            ],
            hints=[
                "Only the lowest flagged score and the highest unflagged one limit the cutoff.",
                "Try each end as the cutoff. Does the case on that end keep its label?",
            ],
            steps=[*([from_counts] if self.outcomes else []), *self._bounds(within, setting.case)],
        )

    def _true_positives_part(self, outcomes: Outcomes) -> AnyPart:
        positives = {name: score for name, score in self.scores.items() if outcomes[name]}
        within = gap(positives, self._flags)
        caught = [name for name in self._flags if outcomes[name]]
        edge = self._at(*(end for end in self._gap if end not in within))
        return ask.interval(
            "range-tp",
            "The count of false positives turns out to be unreliable. Which values of $c$ give "
            f"exactly {counted(len(caught), 'true positive')}, with any number of false positives?",
            answer=within.cutoffs(self.rule),
            marks=2,
            ends=self.scores.values(),
            traps=[
                NEGATIVES_BIND.gives(
                    self._gap.cutoffs(self.rule),
                    f"The cutoff can pass a negative, such as {listing(edge, last='or')}, with no "
                    "change in the true positives.",
                ),
                *self._bracket_traps(within),
            ],
            hints=["Cover up the negatives, and work with the scores that are left."],
            steps=[
                "Only the positives matter: "
                f"{listing(f'{n} ({num(s)})' for n, s in positives.items())}. Of these, the cutoff "
                f"must flag {listing(caught)}.",
                *self._bounds(within, "positive"),
            ],
        )

    def _new_case_part(self, score: Decimal) -> AnyPart:
        case, (low, high), new = SETTINGS[self.setting].case, self._gap, num(score)
        if high is not None and score >= high:
            answer = "always"
            reason = (
                f"Every cutoff that fits flags a score of {num(high)}, and this one is no lower."
            )
        elif low is not None and score <= low:
            answer = "never"
            reason = f"No cutoff that fits flags a score of {num(low)}, and this one is no higher."
        else:
            answer = "sometimes"
            reason = (
                f"{new} is strictly inside the range of cutoffs. One a little below it flags the "
                f"{case}, and one a little above it does not."
            )
        # A reader who has not seen the whole range takes the closed end for the cutoff.
        guess = high if self.rule == ">=" else low
        return ask.choice(
            "new-case",
            f"A new {case} scores {new}. Of the cutoffs that fit the table, which would flag it?",
            options=VERDICTS,
            answer=answer,
            wordings={
                "always": ("all", "every cutoff"),
                "sometimes": ("some",),
                "never": ("none", "no cutoff"),
            },
            traps=[
                ONE_CUTOFF.gives(
                    None
                    if guess is None
                    else "always"
                    if labels.flagged({"": score}, guess, self.rule)
                    else "never",
                    f"That holds for $c = {num(guess)}$, but other cutoffs fit the table too.",
                ),
                NEVER_KNOWN.gives(
                    "sometimes",
                    f"The cutoff is unknown, but compare {new} with the scores whose labels you "
                    "know.",
                ),
            ],
            hints=["Try a cutoff at or near each end of the range."],
            steps=[reason],
        )

    def _check(self) -> str:
        low, high = self._gap
        if low is None or high is None:
            inside = min(self.scores.values()) - 1 if low is None else low + 1
        else:
            inside = (low + high) / 2
        flags = listing(labels.flagged(self.scores, inside, self.rule), "nothing")
        return f"A cutoff from inside the range, {trimmed(inside)}, flags {flags}, as it should."
