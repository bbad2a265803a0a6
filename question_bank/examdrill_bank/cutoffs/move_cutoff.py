from decimal import Decimal
from math import ceil, floor
from random import Random
from typing import NamedTuple, Self

from examdrill.author import ChoiceDraft, Level, Misconception, NumberDraft, Page, Problem, Worked
from examdrill.author import added, fmt, given, pick, require, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.mistakes import FLAGGED_LOW, SPLIT_TIE, WRONG_SIDE
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.statistics import labels, rankings
from examdrill_bank.common.statistics.labels import Outcomes
from examdrill_bank.common.wording import capitalised
from examdrill_bank.cutoffs._measures import MeasureName, compared, in_math, measured
from examdrill_bank.cutoffs._misconceptions import RANKING_MOVED
from examdrill_bank.cutoffs._parts import Cut

WRONG_WAY = Misconception("higher-cutoff-more-flags", "Reversing the effect of moving the cutoff")
MUST_MOVE = Misconception("every-measure-moves", "Assuming that every measure must change")
ONE_WAY = Misconception("measure-follows-cutoff", "Expecting a measure to follow the cutoff")
FIXED_BY_MODEL = Misconception("measure-ignores-cutoff", "Taking a measure as fixed by the model")
ROUNDED_DOWN = Misconception("target-rounded-down", "Rounding the positives needed down")
OF_ALL_CASES = Misconception("target-of-all-cases", "Taking the target as a share of all cases")
TARGET_AS_CUTOFF = Misconception("target-as-cutoff", "Using the target as the cutoff")
OVERSHOT = Misconception("flagged-every-positive", "Flagging more positives than are needed")
COUNTED_FLAGS = Misconception("flags-as-false-positives", "Counting every flag as a false positive")


class Measure(NamedTuple):
    """`trend` is the one way in which a higher cutoff can move it, or None if there are two."""

    title: str
    meaning: str
    trend: int | None

    @property
    def definition(self) -> str:
        return f"{capitalised(self.title)} is {self.meaning}."


MEASURES: dict[MeasureName, Measure] = {
    "flagged": Measure("the number flagged", "TP + FP", -1),
    "fp": Measure("the number of false positives", "the count of flagged negatives", -1),
    "fn": Measure("the number of false negatives", "the count of unflagged positives", 1),
    "sensitivity": Measure("sensitivity", "the share of positives that are flagged", -1),
    "specificity": Measure("specificity", "the share of negatives that are not flagged", 1),
    "precision": Measure("precision", "the share of flags that go to positives", None),
    "accuracy": Measure("accuracy", "the share of all labels that are right", None),
    "auc": Measure(
        "AUC",
        "the chance that a random positive outscores a random negative, a tie counting half",
        0,
    ),
}
CHANGES = {"rises": "It rises.", "falls": "It falls.", "stays": "It stays the same."}
TRENDS = {
    "rises": "It can rise, but cannot fall.",
    "falls": "It can fall, but cannot rise.",
    "stays": "It can neither rise nor fall.",
    "either": "It can either rise or fall.",
}
WAYS = {1: "rises", -1: "falls", 0: "stays"}
# These move one way only. The subtle ones can surprise, and precision most of all.
BY_CLASS: list[list[MeasureName]] = [["fp", "specificity"], ["fn", "sensitivity"]]
PLAIN = BY_CLASS[0] + BY_CLASS[1]
SUBTLE: list[MeasureName] = ["precision", "precision", "accuracy", "auc"]
# Each row has its own answer to what the move can do on any data.
BY_TREND: list[list[MeasureName]] = [
    ["fp", "sensitivity"],
    ["fn", "specificity"],
    ["precision", "accuracy"],
    ["auc"],
]
TARGETS = pick.decimals("0.4 0.5 0.6 0.7 0.75 0.8")


class MoveCutoff(scored.LabelledCases):
    """Say what a move of the cutoff does, and choose a cutoff for a capacity or a target."""

    title = "Trying another cutoff"
    catches = (WRONG_WAY, ONE_WAY, MUST_MOVE)
    serves = ("pa.4.1", "pa.5.1")

    cutoff: Decimal = given("The cutoff now; a score equal to a cutoff is flagged.")
    moved: Decimal = given("The proposed cutoff.")
    measures: tuple[MeasureName, ...] = given(
        "What to compare at the two cutoffs. The cases need both outcomes, and precision needs a "
        "flag at each cutoff.",
        default=("sensitivity", "specificity"),
    )
    unseen: MeasureName | None = given(
        "A measure to ask about in general: which ways can the move push it on any data?",
        default=None,
    )
    capacity: int | None = given(
        "Ask for a cutoff that flags at most this many: fewer than all the cases, and no fewer "
        "than share the top score.",
        default=None,
    )
    target: Decimal | None = given(
        "Ask for a cutoff with at least this sensitivity, such as 0.75.", default=None
    )
    scale: scored.ScaleName = scored.scale_field()
    setting: scored.SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        scale, total = scored.draw_scale(rng, level), {"easy": 7, "medium": 8, "hard": 9}[level]
        low = rng.randrange(30, 56, 5)
        high = low + rng.choice([10, 15, 20])
        between = rng.sample(range(low + 1, high), rng.randint(1, 2 if level == "easy" else 3))
        above = rng.sample(range(high + 1, 98), rng.randint(2, 3))
        below = rng.sample(range(3, low), total - len(between) - len(above))
        ordered = sorted(above + between + below, reverse=True)
        capacity = rng.randint(2, 5) if level == "medium" else None
        if capacity and rng.random() < 0.4:
            ordered[capacity] = ordered[capacity - 1]
        notches = scored.named(rng, ordered)
        leaders = labels.flagged(notches, ordered[2])

        def suits(outcomes: Outcomes) -> bool:
            # With a negative near the top, the hard level's target usually has a price.
            has_price = not all(outcomes[name] for name in leaders)
            return level != "hard" or (has_price and 4 <= sum(outcomes.values()) <= 5)

        outcomes = pick.draw_until(lambda: scored.draw_outcomes(rng, notches), suits)
        cutoff, moved = rng.sample([low, high], 2)
        # Two measures of one class would ask the same thing twice.
        one_each: list[MeasureName] = ["flagged", *map(rng.choice, BY_CLASS)]
        measures = {
            "easy": rng.sample(one_each, 3),
            "medium": [rng.choice(PLAIN), rng.choice(SUBTLE)],
            "hard": [rng.choice(SUBTLE[:3])],
        }[level]
        unseen, target = None, None
        if level == "hard":
            kind = rng.choice(BY_TREND)
            unseen = rng.choice([name for name in kind if name not in measures])
            # A target that every positive must meet would leave nothing to decide.
            positives = sum(outcomes.values())
            target = rng.choice([t for t in TARGETS if t * positives <= positives - 1])
        return cls(
            outcomes=outcomes,
            scores=scored.on_scale(notches, scale),
            cutoff=scored.SCALES[scale].at(cutoff),
            moved=scored.SCALES[scale].at(moved),
            measures=tuple(measures),
            unseen=unseen,
            capacity=capacity,
            target=target,
            scale=scale,
            setting=draw_setting(rng, scored.SETTINGS),
        )

    @property
    def context(self) -> Setting[Event]:
        return scored.SETTINGS[self.setting]

    def validate(self) -> None:
        scored.require_cases(scores=self.scores, outcomes=self.outcomes)
        require(len(set(self.outcomes.values())) == 2, "outcomes", "needs both a 1 and a 0")
        require(self.moved != self.cutoff, "moved", "must differ from 'cutoff'")
        is_distinct = 0 < len(set(self.measures)) == len(self.measures)
        require(is_distinct, "measures", "must name one or more measures, each once")
        top = max(self.scores.values())
        if "precision" in self.measures:
            for field, cutoff in (("cutoff", self.cutoff), ("moved", self.moved)):
                require(cutoff <= top, field, "flags nothing, so precision is undefined")
        if self.capacity is not None:
            least, most = len(labels.flagged(self.scores, top)), len(self.scores) - 1
            require(self.capacity >= least, "capacity", f"must be at least {least}")
            require(self.capacity <= most, "capacity", "must be less than the number of cases")
        if self.target is not None:
            require(0 < self.target <= 1, "target", "must be above 0 and at most 1, such as 0.75")

    def pose(self) -> Problem:
        s = self.context
        columns: scored.Columns = {"Score": self.scores, "Outcome": self.outcomes}
        page = Page()
        page.say(f"{scored.story(s, self.scale)} {scored.positive_class(s)}")
        page.add(scored.rule_sentence(s, self.cutoff))
        page.say(scored.selected_table(s, columns))
        page.say(f"A manager proposes to move the cutoff to {fmt.num(self.moved)}.")

        for place, measure in enumerate(self.measures, 1):
            self._change(page, f"change-{place}", measure)
        if self.unseen:
            self._in_general(page, self.unseen)
        if self.capacity is not None:
            self._fit_capacity(page, self.capacity)
        if self.target is not None:
            self._price_target(page, self.target, self._meet_target(page, self.target))
        self._review(page, columns)
        return page.problem()

    def _change(self, page: Page, name: str, which: MeasureName) -> None:
        measure, cutoffs = MEASURES[which], (self.cutoff, self.moved)
        before, after = (measured(which, self.outcomes, self.scores, c) for c in cutoffs)
        part = page.choice(name, WAYS[compared(before, after)], CHANGES)
        part.work(1)
        part.ask(f"""For the {self.context.cases} in the table, what does the move do to
            {measure.title}?""")
        part.wording("rises", "up", "higher")
        part.wording("falls", "down", "lower", "drops")
        part.wording("stays", "nothing")
        part.hint(measure.definition)
        part.hint("Find the cases between the two cutoffs. Are they positives or negatives?")
        if which == "auc":
            part.step("The move changes no score, so the ranking stays.")
            part.step(f"{measure.definition} It is {in_math(after)} at both cutoffs.")
        else:
            part.step(self._crossing())
            part.step(f"""{measure.definition} It is {in_math(before)} at {fmt.num(self.cutoff)} and
                {in_math(after)} at {fmt.num(self.moved)}.""")
        self._trap_direction(part, measure)
        if measure.trend:
            part.trap(MUST_MOVE, WAYS[measure.trend * self._direction])
            part.why(f"That is the way it can go, but check whether it does. {self._crossing()}")

    def _in_general(self, page: Page, which: MeasureName) -> None:
        measure, way = MEASURES[which], self._direction
        key = "either" if measure.trend is None else WAYS[measure.trend * way]
        part = page.choice("unseen", key, TRENDS)
        part.ask(f"""Next month's {self.context.cases} could have any scores and outcomes. For them,
            what can the move from {fmt.num(self.cutoff)} to {fmt.num(self.moved)} do to
            {measure.title}?""")
        part.wording("rises", "can only rise", "rises or stays the same")
        part.wording("falls", "can only fall", "falls or stays the same")
        part.wording("stays", "no change", "cannot change", "neither", "nothing")
        part.wording("either", "either way", "could go either way", "rise or fall", "up or down")
        part.hint("Suppose that just one case changes label. Try a positive, then a negative.")
        part.step(self._flags_go(), measure.definition)
        gains = "loses" if way > 0 else "gains"
        if key == "either":
            helps, harms = ("negative", "positive") if way > 0 else ("positive", "negative")
            part.add(f"It can rise if a {helps} {gains} a flag, and fall if a {harms} does.")
        elif key == "stays":
            part.add("That depends on the scores alone, and no score changes.")
        else:
            up = "up" if key == "rises" else "down"
            part.add(f"A case that {gains} a flag can push that figure {up}, or leave it alone.")
        self._trap_direction(part, measure)

    def _fit_capacity(self, page: Page, capacity: int) -> None:
        ordered = sorted(self.scores.values(), reverse=True)
        over = Cut(self.scores, ordered[capacity])
        fits = Cut(self.scores, min(score for score in ordered if score > over.cutoff))
        tied, too_many = fmt.listing(over.tied), len(over.flags)
        part = self._cutoff_part(page, "capacity", fits.cutoff)
        part.ask(f"""The team can handle at most {fmt.counted(capacity, "flag")} among these
            {self.context.cases}. What is the lowest score in the table that it can use as the
            cutoff?""")
        part.hint("Lower the cutoff from the top, one score at a time, and count the flags.")
        part.step(f"A cutoff of {fits.at} flags {len(fits.flags)}: {fmt.listing(fits.flags)}.")
        part.step(f"""The next score down, {over.at}, adds {tied} and flags {too_many}, which is
            over the limit of {capacity}.""")
        part.trap(SPLIT_TIE, ordered[capacity - 1])
        part.why(f"{tied} tie at {over.at}, so that cutoff flags {too_many}.")
        part.trap(WRONG_SIDE, over.cutoff)
        part.why(f"A score that equals the cutoff is flagged, so that flags {too_many}.")
        part.trap(FLAGGED_LOW, ordered[-capacity])
        part.why(f"That counts {capacity} from the bottom, but flags go to the highest scores.")

    def _meet_target(self, page: Page, target: Decimal) -> Worked:
        aim, cases = fmt.percent(target), self.context.cases
        everyone = sorted(self.scores.values(), reverse=True)
        positives, _ = rankings.by_class(self.scores, self.outcomes)
        total, share = len(positives), target * len(positives)
        cutoff = positives[ceil(share) - 1]
        part = self._cutoff_part(page, "target", cutoff)
        part.ask(f"""What is the highest cutoff that gives a sensitivity of at least {aim} for these
            {cases}?""")
        part.hint(f"{MEASURES['sensitivity'].definition} How many must be flagged?")
        part.hint("Count that many positives down from the highest score.")
        part.step(rf"""The target needs at least ${fmt.num(target)} \times {total} =
            {fmt.trimmed(share)}$ of the {fmt.counted(total, "positive")}, so {ceil(share)} must be
            flagged.""")
        part.step(f"""From the top, the positives score {fmt.listing(map(fmt.num, positives))}. The
            cutoff must come down to {fmt.num(cutoff)} to flag that many.""")
        if share >= 1:
            part.trap(ROUNDED_DOWN, positives[floor(share) - 1])
            part.why(f"""That catches {floor(share)} of the {total} positives, which is short of
                {aim}.""")
        part.trap(OF_ALL_CASES, everyone[ceil(target * len(everyone)) - 1])
        part.why(f"Sensitivity is a share of the positives, not of all {len(everyone)} {cases}.")
        part.trap(OVERSHOT, positives[-1], f"That catches every positive, but {aim} is enough.")
        if self.scale == "probability":
            part.trap(TARGET_AS_CUTOFF, target)
            part.why(f"{aim} is a share of the positives; a cutoff is a level of the score.")
        return part.answer

    def _price_target(self, page: Page, target: Decimal, cutoff: Worked) -> None:
        positives, negatives = rankings.by_class(self.scores, self.outcomes)
        flags = labels.flagged(self.scores, cutoff.value)
        false_alarms = [name for name in flags if not self.outcomes[name]]
        cost = added(worked(score).at_least(cutoff) for score in negatives)
        unit = self.context.unit_of("false positives", "FPs", "false alarms")
        part = page.count("target-cost", cost, unit=unit, within=(0, len(self.scores)))
        part.ask("""Among the cutoffs that meet that target, what is the smallest number of false
            positives?""")
        part.hint("""A lower cutoff never has fewer false positives, so use the highest that will
            do.""")
        part.step(f"""The highest cutoff that meets the target, {cutoff}, flags
            {fmt.listing(flags)}. A lower one could only add flags.""")
        if false_alarms:
            part.step(f"Of those, the flag is wrong for {fmt.listing(false_alarms)}.")
        else:
            part.step("Every one of those flags goes to a positive.")
        part.trap(COUNTED_FLAGS, len(flags))
        part.why("That is every flag. A flag on a positive is a true positive.")
        part.trap(OVERSHOT, sum(score >= positives[-1] for score in negatives))
        part.why(f"""That is the price of catching every positive, but {fmt.percent(target)} is
            enough.""")

    def _review(self, page: Page, columns: scored.Columns) -> None:
        cuts = Cut(self.scores, self.cutoff), Cut(self.scores, self.moved)
        results = {f"At {cut.at}": scored.result_row(self.outcomes, cut.flags) for cut in cuts}
        page.review(scored.case_table(self.context, {**columns, **results}))
        caption = "Only the cases between the two cutoffs change label."
        cutoffs = {"from": self.cutoff, "to": self.moved}
        page.review(scored.score_line(caption, {"Score": self.scores}, cutoffs, self.outcomes))
        low, high = sorted(cuts, key=lambda cut: cut.cutoff)
        page.check(f"""The lower cutoff must keep every flag of the higher one. Here {high.at} flags
            {fmt.listing(high.flags, "nothing")}, and {low.at} flags
            {fmt.listing(low.flags, "nothing")}.""")

    @property
    def _direction(self) -> int:
        return 1 if self.moved > self.cutoff else -1

    def _flags_go(self) -> str:
        ease, effect = ("harder", "remove") if self._direction > 0 else ("easier", "add")
        old, new = fmt.num(self.cutoff), fmt.num(self.moved)
        return f"{new} is {ease} to reach than {old}, so the move can only {effect} flags."

    def _crossing(self) -> str:
        low, high = sorted([self.cutoff, self.moved])
        crossed = [
            f"{name} ({'positive' if self.outcomes[name] else 'negative'})"
            for name, score in self.scores.items()
            if low <= score < high
        ]
        if not crossed:
            return "No score lies between the two cutoffs, so no label changes."
        effect = "takes the flag from" if self._direction > 0 else "gives a flag to"
        return f"The move {effect} {fmt.listing(crossed)}."

    def _trap_direction(self, part: ChoiceDraft, measure: Measure) -> None:
        """The mistakes that need no table."""
        if measure.trend == 0:
            part.trap(RANKING_MOVED, WAYS[-self._direction])
            part.why("AUC is made from the order of the scores, and no cutoff comes into it.")
            return
        if measure.trend is None:
            part.trap(ONE_WAY, WAYS[self._direction])
            part.why(f"""{capitalised(measure.title)} need not move with the cutoff. It depends on
                whether the cases that change label are positives or negatives.""")
        else:
            part.trap(WRONG_WAY, WAYS[-measure.trend * self._direction], self._flags_go())
        part.trap(FIXED_BY_MODEL, "stays")
        part.why(f"The scores stay, but {measure.title} is made from the labels.")

    def _cutoff_part(self, page: Page, name: str, key: Decimal) -> NumberDraft:
        unit, scores = scored.SCALES[self.scale].unit, self.scores.values()
        return page.number(name, key, unit=unit, cutoff=">=", within=(min(scores), max(scores)))
