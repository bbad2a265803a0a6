from decimal import Decimal
from fractions import Fraction
from math import comb
from random import Random
from typing import Self

from examdrill.author import (
    AnyPart,
    Block,
    Level,
    Misconception,
    Problem,
    Trap,
    ask,
    counted,
    decimals,
    equals,
    frac,
    fraction,
    given,
    num,
    require,
    signed,
    table,
    worked,
)
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.scored_cases import (
    SCALES,
    SETTINGS,
    RankedCases,
    ScaleName,
    SettingName,
    cases_stem,
    draw_cases,
    draw_scale,
    scale_field,
)
from examdrill_bank.common.statistics import rankings
from examdrill_bank.common.statistics.labels import Scores
from examdrill_bank.metrics._display import CALLED

ALL_PAIRS = Misconception("paired-all-cases", "Pairing cases of the same class")
LOST_PAIRS = Misconception("counted-lost-pairs", "Counting the pairs in the wrong order")
TIE_WON = Misconception("tied-pair-as-won", "Giving a tied pair full credit")
TIE_LOST = Misconception("tied-pair-as-lost", "Giving a tied pair no credit")
TIE_DROPPED = Misconception("tied-pair-dropped", "Leaving out the tied pairs")
SCALED_AUC = Misconception("rescaled-the-auc", "Rescaling AUC along with the scores")
KEPT_AUC = Misconception("auc-never-changes", "Expecting AUC to survive any change of score")
HALF_GINI = Misconception("gini-not-doubled", "Not doubling the area above the diagonal")

# A column for each negative fits the page up to this many characters.
GRID_WIDTH = 48
# Positives and negatives. With fewer pairs, a few values of AUC would be most of the answers.
SMALL = ((2, 4), (3, 4), (3, 5), (3, 6), (4, 5), (3, 7), (4, 6))
LARGE = ((3, 7), (4, 5), (4, 6), (5, 5), (4, 7), (5, 6))


class AucPairs(RankedCases):
    """Compute AUC by pairs, ties included, and see which changes of score alter it."""

    title = "AUC from pairs of cases"
    catches = (LOST_PAIRS, TIE_WON)

    factor: Decimal | None = given("Also ask for AUC on factor x score + shift.", default=None)
    shift: Decimal = given("Added after multiplying by the factor.", default=Decimal(0))
    cap: Decimal | None = given("Also ask for AUC with the scores capped here.", default=None)
    cutoff: Decimal | None = given("Also ask for AUC on the labels at this cutoff.", default=None)
    guided: bool = given("First ask for the number of pairs, and of pairs won.", default=False)
    gini: bool = given("Also ask for the Gini coefficient.", default=False)
    scale: ScaleName = scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        scale = draw_scale(rng, level)
        positives, negatives = rng.choice(SMALL if level == "easy" else LARGE)
        scores, outcomes = draw_cases(rng, positives, negatives, scale, tie=level != "easy")
        factor = rng.choice(decimals("0.2 0.4 0.5 0.6 0.8"))
        shift = Decimal(0) if level == "easy" else SCALES[scale].step * rng.choice([0, 10, 20])
        if level != "easy" and rng.random() < 0.4:
            factor = Decimal(-1)
            shift = Decimal({"probability": 1, "points": 1000}.get(scale, 0))
        cap = cutoff = None
        if level == "hard":
            # The bar makes new ties across the classes, and leaves some cases below it.
            high, low = rankings.by_class(scores, outcomes)
            distinct = sorted(set(scores.values()))
            bar = rng.choice(
                [s for s in distinct[1:-2] if s <= min(high[0], low[0])] or distinct[1:2]
            )
            cap, cutoff = rng.choice([(bar, None), (None, bar)])
        return cls(
            scores=scores,
            outcomes=outcomes,
            factor=factor,
            shift=shift,
            cap=cap,
            cutoff=cutoff,
            guided=level == "easy",
            gini=level == "medium",
            scale=scale,
            setting=draw_setting(rng, SETTINGS),
        )

    def validate(self) -> None:
        super().validate()
        require(self.factor != 0, "factor", "must not be 0")
        require(self.factor or not self.shift, "shift", "needs a 'factor', which may be 1")

    def pose(self) -> Problem:
        setting, pairs = SETTINGS[self.setting], self._pairs(self.scores)
        parts = [*(self._counting(pairs) if self.guided else []), self._auc(pairs)]
        if self.gini:
            parts.append(self._gini(pairs))
        if self.factor:
            parts.append(self._rescaled(pairs, self.factor))
        if self.cap is not None:
            change = f"Every original score above {num(self.cap)} is lowered to {num(self.cap)}."
            capped = {name: min(score, self.cap) for name, score in self.scores.items()}
            parts.append(self._coarsened("auc-capped", change, capped, pairs))
        if self.cutoff is not None:
            change = (
                "A colleague passes labels to the AUC function in place of scores: 1 where the "
                f"original score is at least {num(self.cutoff)}, and 0 elsewhere."
            )
            labels = {name: Decimal(score >= self.cutoff) for name, score in self.scores.items()}
            parts.append(self._coarsened("auc-labels", change, labels, pairs))
        conventions = (
            "For AUC, a higher score always points to the positive class, and a tied pair earns "
            "half credit."
        )
        return Problem(
            stem=cases_stem(setting, self.scale, self.scores, self.outcomes, conventions),
            parts=parts,
            review=[
                scored.score_line(
                    "On the original scores, a pair is won when its dot lies to the right of its "
                    "ring.",
                    {"Score": self.scores},
                    {},
                    self.outcomes,
                )
            ],
            check=f"Count from the other side. On the original scores the negative is ahead in "
            f"{counted(pairs.lost, 'pair')}, and won, tied and lost must make up all the pairs: "
            f"${pairs.won} + {pairs.tied} + {pairs.lost} = {sum(pairs)}$.",
        )

    def _pairs(self, scores: Scores) -> rankings.Pairs:
        return rankings.pairs(*rankings.by_class(scores, self.outcomes))

    def _pairing(self) -> str:
        high, low = map(len, rankings.by_class(self.scores, self.outcomes))
        return (
            f"With {counted(high, 'positive')} and {counted(low, 'negative')}, the number of "
            rf"pairs is ${high} \times {low} = {high * low}$."
        )

    def _comparing(self, scores: Scores) -> list[Block]:
        high, low = rankings.by_class(scores, self.outcomes)
        shown = low if sum([len(num(score)) + 3 for score in low]) <= GRID_WIDTH else []
        rows = [
            [
                score,
                *[
                    "won" if score > rival else "tied" if score == rival else "lost"
                    for rival in shown
                ],
                *rankings.pairs([score], low)[:2],
            ]
            for score in high
        ]
        pairs = rankings.pairs(high, low)
        return [
            f"Set each positive's score against each negative's{' (across the top)' * bool(shown)}."
            f" The positive wins {counted(pairs.won, 'pair')} and ties {pairs.tied or 'none'}.",
            table(["Positive", *shown, "Wins", "Ties"], rows, align="r" * (len(shown) + 3)),
        ]

    def _counting(self, pairs: rankings.Pairs) -> list[AnyPart]:
        return [
            ask.count(
                "pairs",
                "How many pairs of cases does AUC compare?",
                answer=sum(pairs),
                unit="pairs",
                within=(1, None),
                traps=[
                    ALL_PAIRS.gives(
                        comb(len(self.scores), 2),
                        f"That pairs each of the {len(self.scores)} cases with every other. Two "
                        "cases of one class have no right order.",
                    )
                ],
                hints=["A pair is one positive and one negative."],
                steps=[self._pairing()],
            ),
            ask.count(
                "won",
                "In how many of those pairs does the positive have the strictly higher score?",
                answer=pairs.won,
                unit="pairs",
                called=("won", "wins", "concordant"),
                within=(0, sum(pairs)),
                traps=[LOST_PAIRS.gives(pairs.lost, "In those pairs the negative is ahead.")],
                hints=["Take the positives one at a time, and count the negatives below each."],
                steps=self._comparing(self.scores),
            ),
        ]

    def _auc(self, pairs: rankings.Pairs) -> AnyPart:
        working = [] if self.guided else [self._pairing(), *self._comparing(self.scores)]
        return ask.number(
            "auc",
            "What is the AUC?",
            answer=pairs.auc,
            places=3,
            unit="",
            called=CALLED["auc"],
            within=(0, 1),
            traps=[
                *_slips(pairs),
                ALL_PAIRS.gives(
                    pairs.auc * sum(pairs) / comb(len(self.scores), 2),
                    f"That divides by all {comb(len(self.scores), 2)} pairs of cases. Only pairs "
                    "of a positive and a negative count.",
                ),
            ],
            carry=f"([won] + {pairs.tied}/2) / [pairs]" if self.guided else "",
            hints=[
                "Pair every positive with every negative.",
                "AUC is the share of pairs that the positive wins, with a tie as half a win.",
            ],
            steps=[*working, _share(pairs)],
        )

    def _gini(self, pairs: rankings.Pairs) -> AnyPart:
        gini = 2 * pairs.auc - 1
        return ask.number(
            "gini",
            "What is the Gini coefficient of the ranking, on the scale where chance gets 0 and a "
            "perfect ranking 1?",
            answer=gini,
            places=2,
            unit="",
            called=("Gini", "Gini coefficient"),
            routes=[2 * worked(pairs.auc) - 1],
            within=(-1, 1),
            traps=[
                HALF_GINI.gives(
                    gini / 2, "That is AUC less 0.5, on which a perfect ranking gets only 0.5."
                ),
            ],
            carry="2 * [auc] - 1",
            hints=["Chance has an AUC of 0.5 and a perfect ranking 1. Stretch that to 0 and 1."],
            steps=[
                rf"The coefficient is $2 \times \text{{AUC}} - 1 = 2 \times {_credit(pairs)} - 1 "
                f"{equals(gini, 2)}$."
            ],
        )

    def _rescaled(self, pairs: rankings.Pairs, factor: Decimal) -> AnyPart:
        size = "" if abs(factor) == 1 else num(abs(factor))
        if factor > 0:
            after, formula = pairs, f"{size}s {signed(self.shift) if self.shift else ''}".strip()
            effect = "keeps the order of every pair, so the counts stay as they were"
            scaled = fraction(factor) * pairs.auc
            trap = SCALED_AUC.gives(
                scaled if scaled <= 1 else None,
                f"That multiplies AUC by {num(factor)}. AUC counts pairs in the right order, and "
                "takes no notice of how far apart they are.",
            )
        else:
            after = rankings.Pairs(pairs.lost, pairs.tied, pairs.won)
            formula = f"{num(self.shift) if self.shift else ''} - {size}s".strip()
            effect = "reverses the order, so won and lost pairs trade places and ties stay"
            trap = KEPT_AUC.gives(
                pairs.auc, f"AUC stays when the order stays, but ${formula}$ falls as $s$ rises."
            )
        return ask.number(
            "auc-rescaled",
            f"Each score $s$ is replaced by ${formula}$. What is the AUC of the new scores?",
            answer=after.auc,
            places=3,
            unit="",
            called=CALLED["auc"],
            routes=[1 - worked(pairs.auc)] if factor < 0 else (),
            within=(0, 1),
            traps=[trap],
            carry="[auc]" if factor > 0 else "1 - [auc]",
            hints=["Take any two cases. Which has the higher score before, and which after?"],
            steps=[f"The change from $s$ to ${formula}$ {effect}.", _share(after)],
        )

    def _coarsened(self, name: str, change: str, new: Scores, before: rankings.Pairs) -> AnyPart:
        after = self._pairs(new)
        merged = counted(after.tied - before.tied, "more pair")
        return ask.number(
            name,
            f"{change} What is the AUC then?",
            answer=after.auc,
            places=3,
            unit="",
            called=CALLED["auc"],
            within=(0, 1),
            traps=[
                KEPT_AUC.gives(before.auc, f"No pair is reversed, but the change ties {merged}."),
                *_slips(after),
            ],
            hints=["Write down the new values. Which pairs have become ties?"],
            steps=[*self._comparing(new), _share(after)],
        )


def _credit(pairs: rankings.Pairs) -> str:
    return frac(pairs.auc * sum(pairs), sum(pairs))


def _share(pairs: rankings.Pairs) -> str:
    halves = frac(rf"{pairs.won} + 0.5 \times {pairs.tied}", sum(pairs)) + " = "
    return (
        f"AUC is the share of pairs won{', with ties as halves' * bool(pairs.tied)}: "
        f"${halves * bool(pairs.tied)}{_credit(pairs)} {equals(pairs.auc, 3)}$."
    )


def _slips(pairs: rankings.Pairs) -> list[Trap[Fraction]]:
    won, tied, lost = pairs
    halves = f"A tied pair earns half credit, and here {tied} {'are' if tied > 1 else 'is'} tied."
    ties = [
        TIE_WON.gives(Fraction(won + tied, sum(pairs)), halves),
        TIE_LOST.gives(Fraction(won, sum(pairs)), halves),
        TIE_DROPPED.gives(
            Fraction(won, won + lost) if won + lost else None,
            f"All {sum(pairs)} pairs stay in the denominator, tied or not.",
        ),
    ]
    return [
        *(ties if tied else []),
        LOST_PAIRS.gives(1 - pairs.auc, "That gives the credit where the negative is ahead."),
    ]
