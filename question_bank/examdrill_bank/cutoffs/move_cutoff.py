from decimal import Decimal
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Level,
    Misconception,
    Problem,
    Trap,
    ask,
    decimals,
    draw_until,
    given,
    listing,
    num,
    require,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import (
    SCALES,
    SETTINGS,
    LabelledCases,
    ScaleName,
    SettingName,
    scale_field,
)
from examdrill_bank.common.statistics import labels
from examdrill_bank.common.statistics.labels import Outcomes
from examdrill_bank.cutoffs._choosing import capacity_part, target_parts
from examdrill_bank.cutoffs._measures import MEASURES, MeasureName, Tally, compared, tally
from examdrill_bank.cutoffs._misconceptions import RANKING_MOVED
from examdrill_bank.cutoffs._parts import counts_check

WRONG_WAY = Misconception("higher-cutoff-more-flags", "Expecting a higher cutoff to flag more")
MUST_MOVE = Misconception("every-measure-moves", "Assuming that every measure must change")
ONE_WAY = Misconception("measure-follows-cutoff", "Expecting a measure to follow the cutoff")
FIXED_BY_MODEL = Misconception("measure-ignores-cutoff", "Taking a measure as fixed by the model")

CHANGES = {"rises": "It rises.", "falls": "It falls.", "stays": "It stays the same."}
TRENDS = {
    "rises": "It can rise, but cannot fall.",
    "falls": "It can fall, but cannot rise.",
    "stays": "It can neither rise nor fall.",
    "either": "It can either rise or fall.",
}
WAYS = {1: "rises", -1: "falls", 0: "stays", None: "either"}
BY_CLASS: list[list[MeasureName]] = [["fp", "specificity"], ["fn", "sensitivity"]]
ONE_WAY_MEASURES = [measure for measures in BY_CLASS for measure in measures]


class MoveCutoff(LabelledCases):
    """Say what a move of the cutoff does, and choose a cutoff for a capacity or a target."""

    title = "Moving and choosing a cutoff"
    catches = (WRONG_WAY, ONE_WAY, MUST_MOVE)

    cutoff: Decimal = given("The cutoff now; a score equal to a cutoff is flagged.")
    moved: Decimal = given("The proposed cutoff.")
    measures: tuple[MeasureName, ...] = given(
        "What to compare at the two cutoffs.", default=("sensitivity", "specificity")
    )
    unseen: MeasureName | None = given(
        "A measure to ask about in general: which ways can the move push it on any data?",
        default=None,
    )
    capacity: int | None = given("Ask for a cutoff that flags at most this many.", default=None)
    target: Decimal | None = given(
        "Ask for a cutoff with at least this sensitivity, such as 0.75.", default=None
    )
    scale: ScaleName = scale_field()
    setting: SettingName = setting_field()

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

        def suits_a_target(outcomes: Outcomes) -> bool:
            # With a negative near the top, the target usually has a price.
            return 4 <= sum(outcomes.values()) <= 5 and not all(outcomes[n] for n in leaders)

        outcomes = draw_until(
            lambda: scored.draw_outcomes(rng, notches),
            lambda outcomes: level != "hard" or suits_a_target(outcomes),
        )
        cutoff, moved = rng.sample([low, high], 2)
        # Easy measures move one way only; the others can surprise.
        subtle: list[MeasureName] = ["precision", "precision", "accuracy", "auc"]
        # Two measures of one class would ask the same thing twice.
        one_each: list[MeasureName] = ["flagged", *map(rng.choice, BY_CLASS)]
        measures = {
            "easy": rng.sample(one_each, 3),
            "medium": [rng.choice(ONE_WAY_MEASURES), rng.choice(subtle)],
            "hard": [rng.choice(subtle[:3])],
        }[level]
        unseen = [name for name in (*ONE_WAY_MEASURES, *subtle) if name not in measures]
        # A target that every positive must meet would leave nothing to decide.
        positives = sum(outcomes.values())
        targets = [
            t for t in decimals("0.4 0.5 0.6 0.7 0.75 0.8") if t * positives <= positives - 1
        ]
        return cls(
            outcomes=outcomes,
            scores=scored.on_scale(notches, scale),
            cutoff=SCALES[scale].at(cutoff),
            moved=SCALES[scale].at(moved),
            measures=tuple(measures),
            unseen=rng.choice(unseen) if level == "hard" else None,
            capacity=capacity,
            target=rng.choice(targets) if level == "hard" else None,
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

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
        setting, scores, outcomes = SETTINGS[self.setting], self.scores, self.outcomes
        parts = [self._change_part(n, measure) for n, measure in enumerate(self.measures, 1)]
        if self.unseen:
            parts.append(self._unseen_part(self.unseen))
        if self.capacity is not None:
            parts.append(capacity_part(setting, scores, self.capacity, SCALES[self.scale].unit))
        if self.target is not None:
            parts += target_parts(
                setting, self.scale, outcomes, scores, self.target, SCALES[self.scale].unit
            )
        cutoffs = {"from": self.cutoff, "to": self.moved}
        columns: scored.Columns = {"Score": scores, "Outcome": outcomes}
        results = {
            f"At {num(c)}": scored.result_row(outcomes, labels.flagged(scores, c))
            for c in cutoffs.values()
        }
        return Problem(
            stem=[
                f"{scored.story(setting, self.scale)} {scored.positive_class(setting)} "
                f"{scored.rule_sentence(setting, self.cutoff)}",
                scored.case_table(setting, columns),
                f"A manager proposes to move the cutoff to {num(self.moved)}.",
            ],
            parts=parts,
            review=[
                scored.case_table(setting, {**columns, **results}),
                scored.score_line(
                    "Only the cases between the two cutoffs change label.",
                    {"Score": scores},
                    cutoffs,
                    outcomes,
                ),
            ],
            check=counts_check(outcomes, labels.flagged(scores, self.moved)),
        )

    @property
    def _direction(self) -> int:
        return 1 if self.moved > self.cutoff else -1

    @property
    def _flags_go(self) -> str:
        ease, effect = ("harder", "remove") if self._direction > 0 else ("easier", "add")
        return (
            f"{num(self.moved)} is {ease} to reach than {num(self.cutoff)}, so the move can only "
            f"{effect} flags."
        )

    def _tallies(self, measure: MeasureName) -> list[Tally]:
        return [tally(measure, self.outcomes, self.scores, c) for c in (self.cutoff, self.moved)]

    def _direction_traps(self, measure: MeasureName) -> list[Trap[str]]:
        """The mistakes that need no table."""
        trend, way = MEASURES[measure].trend, self._direction
        if trend == 0:
            why = "AUC is made from the order of the scores, and no cutoff comes into it."
            return [RANKING_MOVED.gives(WAYS[-way], why)]
        fixed = FIXED_BY_MODEL.gives(
            "stays", f"The scores stay, but {MEASURES[measure].title} is made from the labels."
        )
        if trend is None:
            why = (
                f"{measure.capitalize()} need not move with the cutoff. It depends on whether the "
                "cases that change label are positives or negatives."
            )
            return [ONE_WAY.gives(WAYS[way], why), fixed]
        return [WRONG_WAY.gives(WAYS[-trend * way], self._flags_go), fixed]

    def _change_part(self, place: int, measure: MeasureName) -> AnyPart:
        title, _, trend = MEASURES[measure]
        before, after = self._tallies(measure)
        low, high = sorted([self.cutoff, self.moved])
        crossing = listing(
            [
                f"{name} ({'positive' if self.outcomes[name] else 'negative'})"
                for name, score in self.scores.items()
                if low <= score < high
            ],
            "no case",
        )
        effect = "takes the flag from" if self._direction > 0 else "gives a flag to"
        changed = f"The move {effect} {crossing}."
        if measure == "auc":
            changed = "The move changes labels but no score, so the ranking stays."
            result = f"It is ${after.tex}$ at both cutoffs."
        else:
            result = (
                f"It is ${before.tex}$ at {num(self.cutoff)} and ${after.tex}$ at "
                f"{num(self.moved)}."
            )
        return ask.choice(
            f"change-{place}",
            f"For the {SETTINGS[self.setting].cases} in the table, what does the move do to "
            f"{title}?",
            options=CHANGES,
            wordings={
                "rises": ("up", "higher"),
                "falls": ("down", "lower", "drops"),
                "stays": ("nothing",),
            },
            answer=WAYS[compared(before, after)],
            traps=[
                *self._direction_traps(measure),
                MUST_MOVE.gives(
                    WAYS[trend * self._direction] if trend else None,
                    f"That is the way it can go, but check whether it does. {changed}",
                ),
            ],
            hints=[
                MEASURES[measure].definition,
                "Find the cases between the two cutoffs. Are they positives or negatives?",
            ],
            steps=[changed, f"{MEASURES[measure].definition} {result}"],
        )

    def _unseen_part(self, measure: MeasureName) -> AnyPart:
        title, _, trend = MEASURES[measure]
        gains = "loses" if self._direction > 0 else "gains"
        helps, harms = ("negative", "positive")[:: self._direction]
        if trend is None:
            reason = f"It can rise if a {helps} {gains} a flag, and fall if a {harms} does."
        elif trend:
            way = "up" if trend == self._direction else "down"
            reason = f"A case that {gains} a flag can push that figure {way}, or leave it alone."
        else:
            reason = "That depends on the scores alone, and no score changes."
        return ask.choice(
            "unseen",
            f"Next month's {SETTINGS[self.setting].cases} could have any scores and outcomes. For "
            f"them, what can the move from {num(self.cutoff)} to {num(self.moved)} do to {title}?",
            options=TRENDS,
            answer=WAYS[None if trend is None else trend * self._direction],
            wordings={
                "rises": ("can only rise", "rises or stays the same"),
                "falls": ("can only fall", "falls or stays the same"),
                "stays": ("no change", "cannot change", "neither", "nothing"),
                "either": ("either way", "rise or fall", "up or down"),
            },
            traps=self._direction_traps(measure),
            hints=["Suppose that just one case changes label. Try a positive, then a negative."],
            steps=[self._flags_go, f"{MEASURES[measure].definition} {reason}"],
        )
