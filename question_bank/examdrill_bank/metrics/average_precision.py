from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Self

from examdrill.author import Level, Misconception, NumberDraft, Page, Problem, Worked
from examdrill.author import added, exact, fmt, given, pick, plot, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.mistakes import SHARE_OF_ALL_CASES, SPLIT_TIE, TOP_AS_LISTED
from examdrill_bank.common.scenarios import scored_cases as scored
from examdrill_bank.common.scenarios.confusion_matrix import CALLED, WRONG_DENOMINATOR
from examdrill_bank.common.scenarios.population import is_within
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, ScaleName, SettingName
from examdrill_bank.common.statistics import rankings
from examdrill_bank.common.statistics.labels import Outcomes, Scores
from examdrill_bank.common.statistics.rankings import Stop
from examdrill_bank.metrics._checks import rounds_safely
from examdrill_bank.metrics._samples import note_rich_sample

EVERY_CUTOFF = Misconception("averaged-every-cutoff", "Averaging the precision at every cutoff")
TRAPEZOIDS = Misconception("precision-by-trapezoids", "Using trapezoids in place of the step sum")
KEPT_PRECISION = Misconception("negatives-cost-nothing", "Expecting more negatives to cost nothing")
DILUTED = Misconception("diluted-by-negatives", "Scaling by the share of positives")
CHANCE_IS_HALF = Misconception("chance-is-half", "Taking 0.5 as the baseline, as for AUC")
SAMPLE_SHARE = Misconception("share-in-sample", "Using the sample's share of positives")

# Past this many positives the sum does not fit on a line.
WRITTEN_TERMS = 6
NAMES = ("average precision", "AP")


class AveragePrecision(scored.RankedCases):
    """Compute precision at k and average precision, and see what more negatives do to them."""

    title = "Precision down a ranking"
    catches = (EVERY_CUTOFF,)
    serves = ("pa.4.1", "pa.5.1")

    k: int | None = given(
        "Also ask for the precision among this many top cases, which must not split a tie.",
        default=None,
    )
    added: Decimal | None = given("Ask again with one more negative, of this score.", default=None)
    weight: int | None = given(
        "Ask again with each negative counted this often, from 2 to 1000.", default=None
    )
    scale: ScaleName = scored.scale_field()
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        scale, positives = scored.draw_scale(rng, level), rng.randint(3, 4)
        tie = level == "medium" or (level == "hard" and rng.random() < 0.3)
        weight = rng.choice([6, 8, 10, 12, 15, 20, 25]) if level == "hard" else None

        def sample() -> tuple[Scores, Outcomes, Decimal | None]:
            negatives = rng.randint(3, 8 - positives)
            scores, outcomes = scored.draw_cases(rng, positives, negatives, scale, tie=tie)
            beside = rng.choice([min(scores.values()), *scores.values()])
            extra = beside - 2 * scored.SCALES[scale].step
            return scores, outcomes, extra if level == "medium" else None

        def is_fair(drawn: tuple[Scores, Outcomes, Decimal | None]) -> bool:
            scores, outcomes, extra = drawn
            # A negative below every positive would leave an answer to copy.
            if extra is not None and extra < min(rankings.by_class(scores, outcomes)[0]):
                return False
            trial = cls(scores=scores, outcomes=outcomes, added=extra, weight=weight)
            sweeps = [trial._sweep(), trial._sweep_with_added(), trial._weighted_sweep()]
            return all(rounds_safely(rankings.average_precision(s), 3) for s in sweeps if s)

        scores, outcomes, extra = pick.draw_until(sample, is_fair)
        # With k equal to the positives, precision and recall would agree.
        ks = [k for k in range(2, len(scores)) if k != positives and rankings.top(scores, k)]
        # The full data must have a believable share of positives.
        rate = Fraction(positives, positives + (weight or 1) * (len(scores) - positives))
        return cls(
            scores=scores,
            outcomes=outcomes,
            k=None if level == "hard" else rng.choice(ks),
            added=extra,
            weight=weight,
            scale=scale,
            setting=draw_setting(
                rng, SETTINGS, lambda s: not weight or is_within(rate, s.target.typical)
            ),
        )

    def validate(self) -> None:
        super().validate()
        if self.k is not None:
            require(1 <= self.k <= len(self.scores), "k", f"must be from 1 to {len(self.scores)}")
            require(rankings.top(self.scores, self.k), "k", "splits a tie among the scores")
        require(self.weight is None or 2 <= self.weight <= 1000, "weight", "must be from 2 to 1000")

    def pose(self) -> Problem:
        s, stops = SETTINGS[self.setting], self._sweep()
        page = Page()
        conventions = """Average precision is the step sum, with no interpolation: the precision at
            each cutoff is weighted by the recall gained there. Tied cases are flagged together."""
        page.say(*scored.cases_stem(s, self.scale, self.scores, self.outcomes, conventions))
        if not self.weight:
            note_rich_sample(page, self.setting, self.outcomes)
        if self.k:
            self._at_k(page, self.k)
        average = self._average(page, stops)
        if self.added is not None:
            change = f"""One more {s.case} joins the table: a negative, with a score of
                {fmt.num(self.added)}."""
            self._again(page, "added", change, average, self._sweep_with_added())
        if self.weight:
            change = f"""The table is a sample that kept every positive but only 1 negative in
                {self.weight}. For the full data, count each of its negatives {self.weight} times,
                at the same score."""
            if self.added is not None:
                change += f" Leave out the added {s.case}."
            self._again(page, "weighted", change, average, self._weighted_sweep())
            self._baseline(page, stops[-1], self.weight)
        self._review(page, stops)
        return page.problem()

    def _at_k(self, page: Page, k: int) -> None:
        best, positives = rankings.top(self.scores, k) or [], sum(self.outcomes.values())
        found = [name for name in best if self.outcomes[name]]
        precision = worked(len(found)) / k
        part = page.share("precision-at-k", precision, places=2)
        part.ask(f"What is the precision among the top {k} by score?")
        part.called(*CALLED["precision"], f"precision at {k}", f"precision@{k}", f"P@{k}")
        part.hint(f"Sort by score, take the first {k}, and look up their outcomes.")
        part.step(f"The top {k} by score: {fmt.listing(best)}.")
        part.add(f"Positive among them: {fmt.listing(found)}.")
        part.step(f"The precision is ${precision:=2}$.")
        part.trap(WRONG_DENOMINATOR, Fraction(len(found), positives))
        part.why(f"""That is sensitivity, or recall: the share of the
            {fmt.counted(positives, "positive")} that the top {k} reach. Precision is a share of the
            cases taken.""")
        part.trap(TOP_AS_LISTED, exact.mean([self.outcomes[n] for n in list(self.scores)[:k]]))
        part.why("The table is not in order of score.")

    def _average(self, page: Page, stops: list[Stop]) -> Worked:
        positives, cases, average = stops[-1].tp, len(self.scores), _mean_precision(stops)
        has_tie = len(stops) < cases
        signs = "+ for a positive and = for a tie" if has_tie else "+ for a positive"
        marked = {name: f"{name}+" if y else name for name, y in self.outcomes.items()}
        order = [" = ".join([marked[n] for n in tied]) for tied in rankings.ranking(self.scores)]
        part = page.share("average-precision", average, places=3, marks=2)
        part.work(3)
        part.ask("What is the average precision?")
        part.called(*NAMES)
        part.hint("Sort by score. Recall rises only at a positive, and each adds the same amount.")
        part.hint("Take each positive's score as the cutoff, and average those precisions.")
        part.step(f"From the highest score down, with {signs}: {', '.join(order)}.")
        part.step(f"""Each positive adds ${fmt.frac(1, positives)}$ to recall, so the step sum is a
            mean over the positives. Take each one's score as the cutoff.""")
        _work_out(part, stops)
        if has_tie:
            part.trap(SPLIT_TIE, rankings.average_precision(self._sweep_positives_first(stops)))
            part.why("""That takes tied cases one at a time, positives first. No cutoff can part
                them, so they enter together.""")
        _trap_every_cutoff(part, stops)
        curve = [(Fraction(stop.tp, positives), rankings.precision(stop)) for stop in stops]
        part.trap(TRAPEZOIDS, rankings.trapezoids([(Fraction(0), Fraction(1)), *curve]))
        part.why("""That is the area by trapezoids, which some sources use. The step sum, asked for
            here, takes only the precision at the end of each gain in recall.""")
        part.trap(SHARE_OF_ALL_CASES, average * positives / cases)
        part.why(f"That divides by all {cases} cases, but the sum has one term for each positive.")
        return part.answer

    def _again(self, page: Page, name: str, change: str, was: Worked, stops: list[Stop]) -> None:
        average, before, after = _mean_precision(stops), len(self.scores), sum(stops[-1][1:])
        stays = average.value == was.value
        part = page.share(f"average-precision-{name}", was if stays else average, places=3)
        part.work(2)
        part.ask(f"{change} What is the average precision then?")
        part.called(*NAMES)
        part.hint("At each positive's score, what happens to TP, and what to FP?")
        if stays:
            part.step("""Every extra negative scores below all the positives, so no precision in the
                sum moves.""")
        else:
            part.step("""An extra negative adds to FP at every cutoff that flags it. TP stays as it
                was.""")
        _work_out(part, stops)
        part.trap(KEPT_PRECISION, was)
        part.why("A negative lowers the precision at each positive that does not outscore it.")
        part.trap(DILUTED, was * before / after)
        part.why(f"""That multiplies by {before}/{after}. An extra negative matters only at the
            cutoffs that flag it.""")
        _trap_every_cutoff(part, stops)

    def _baseline(self, page: Page, everyone: Stop, weight: int) -> None:
        share = everyone.tp / (everyone.tp + weight * worked(everyone.fp))
        part = page.share("baseline", share, places=3)
        part.ask("""On the full data, what is the average precision of a model that gives every case
            the same score?""")
        part.called(*NAMES, "baseline")
        part.hint("With a single score, the only cutoff that finds a positive flags every case.")
        part.step("All the recall is gained at once, by flagging every case.")
        part.step(f"The precision there is the share of positives: ${share:=3}$.")
        part.trap(CHANCE_IS_HALF, Fraction(1, 2))
        part.why("That is its AUC. Precision depends on how rare positives are.")
        part.trap(SAMPLE_SHARE, rankings.precision(everyone))
        part.why(f"That is for the sample. The full data have {weight} times the negatives.")

    def _review(self, page: Page, stops: list[Stop]) -> None:
        precisions = list(map(rankings.precision, rankings.finds(stops)))
        width = Fraction(1, len(precisions))
        corners = [(width * (i + end), p) for i, p in enumerate(precisions) for end in (0, 1)]
        caption = "For the table as given, average precision is the area under these steps."
        x, y = plot.axis("Recall", 0, 1, "0.25"), plot.axis("Precision", 0, 1, "0.25")
        page.review(plot.chart(caption, x, y, [plot.line(corners), plot.dots(corners[1::2])]))
        page.check(f"""A mean lies between its extremes. For the table as given, the lowest
            precision at a positive is {fmt.num(min(precisions), 3)}, the highest is
            {fmt.num(max(precisions), 3)} and the average precision is
            {fmt.num(exact.mean(precisions), 3)}.""")

    def _sweep(self) -> list[Stop]:
        return rankings.sweep(self.scores, self.outcomes)

    def _sweep_with_added(self) -> list[Stop]:
        if self.added is None:
            return []
        # No given case can have the empty name.
        return rankings.sweep({**self.scores, "": self.added}, {**self.outcomes, "": 0})

    def _weighted_sweep(self) -> list[Stop]:
        return [s._replace(fp=s.fp * self.weight) for s in self._sweep()] if self.weight else []

    def _sweep_positives_first(self, stops: list[Stop]) -> list[Stop]:
        """As if each tie were split in the model's favour."""
        _, negatives = rankings.by_class(self.scores, self.outcomes)
        return [
            Stop(stop.cutoff, place, sum([score > stop.cutoff for score in negatives]))
            for place, stop in enumerate(rankings.finds(stops), 1)
        ]


def _mean_precision(stops: Sequence[Stop]) -> Worked:
    found = rankings.finds(stops)
    return added([worked(stop.tp) / (stop.tp + stop.fp) for stop in found]) / len(found)


def _work_out(part: NumberDraft, stops: Sequence[Stop]) -> None:
    found, average = rankings.finds(stops), _mean_precision(stops)
    rows = [(*stop, f"{stop.tp}/{stop.tp + stop.fp}") for stop in found]
    part.step(table(["Cutoff", "TP", "FP", "Precision"], rows))
    written = average if len(found) <= WRITTEN_TERMS else average.shown(r"\text{mean}")
    part.step(f"Average the precisions: ${written:=3}$.")
    recalls = {stop: Fraction(n, len(found)) for stop, n in Counter(found).items()}
    by_steps = added([worked(rankings.precision(s)) * gained for s, gained in recalls.items()])
    part.route(by_steps)


def _trap_every_cutoff(part: NumberDraft, stops: Sequence[Stop]) -> None:
    part.trap(EVERY_CUTOFF, exact.mean(map(rankings.precision, stops)))
    part.why(f"""That averages over all {len(stops)} cutoffs. One that adds no positive gains no
        recall, so it has no weight.""")
