from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Literal, Self, get_args

from examdrill.author import Level, Misconception, Page, Problem, Question, Unit
from examdrill.author import exact, fmt, given, mock_step, pick, require, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.claims import judge_claim
from examdrill_bank.common.mistakes import BY_TRAINING_ERROR
from examdrill_bank.common.scenarios.ensembles import SETTINGS, SettingName
from examdrill_bank.common.scenarios.ensembles import draw_mean, draw_rmse, predicts, story_facts
from examdrill_bank.trees._boosting_errors import Point, Run, draw_curve, draw_runs, error_curves
from examdrill_bank.trees._misconceptions import NO_RATE, SHRUNK_ALL

RATE_REVERSED = Misconception(
    "rate-and-rounds-reversed", "Thinking that a lower rate needs fewer trees"
)
RATE_IGNORED = Misconception("rounds-ignore-rate", "Keeping the same rounds at another rate")
TRAINING_REVERSED = Misconception(
    "training-and-rate-reversed", "Going by training error, and reversing the rate's effect"
)
AS_FOREST = Misconception("boosting-as-forest", "Treating a boosted model as a forest")
FIT_REVERSED = Misconception("fit-reversed-in-rounds", "Swapping too few rounds and too many")
FLOORED = Misconception("floored-prediction", "Assuming that a prediction cannot be negative")
FINISHED = Misconception("extended-finished-runs", "Adding rounds after the error has turned")
EVERY_SLOW_RUN = Misconception(
    "extended-slow-runs", "Assuming that every slow run needs more rounds"
)

Claim = Literal["negative-bug", "negative-forest", "stumps", "as-forest", "in-turn", "fast-rate"]

ROUNDS = Unit("rounds", also=("trees", "iterations"))
_CLAIMS = Path(__file__).with_suffix(".toml")


class BoostingTuning(Question):
    """Choose a boosted model's rounds, learning rate and depth from its validation errors."""

    title = "Tuning a boosted model"
    serves = ("pa.5.3", "srm.4.3")
    mock_steps = (mock_step("extend", "hard", conceptual=True),)
    catches = (BY_TRAINING_ERROR, AS_FOREST)

    rate: Decimal = given("The learning rate of `curve`, and of the model in `leaves`.")
    curve: tuple[tuple[int, Decimal, Decimal], ...] = given(
        "3 to 10 rows of the rounds so far, the training RMSE and the validation RMSE.", default=()
    )
    used: int | None = given("Ask how the model fits after this many rounds.", default=None)
    new_rate: Decimal | None = given("Ask for the best rounds at this rate.", default=None)
    runs: tuple[tuple[Decimal, int, int, Decimal, Decimal], ...] = given(
        "In place of `curve`, 2 to 12 rows of a rate, a depth, the best round, and the training "
        "and validation RMSE there.",
        default=(),
    )
    limit: int = given("The number of rounds at which each of `runs` ended.", default=1000)
    leaves: tuple[Decimal, int, Decimal] | None = given(
        "To ask for a prediction: the starting value, the number of trees, and the total of one "
        "case's leaves before shrinking.",
        default=None,
    )
    claim: Claim | None = given("A colleague's claim to judge in writing.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name, rate = draw_setting(rng, SETTINGS), rng.choice(pick.decimals("0.02 0.04 0.05 0.1"))
        mean = draw_mean(rng, SETTINGS[name])
        least, best = float(draw_rmse(rng, mean)), rng.randint(2, 4)
        step = rng.choice([100, 200] if rate < Decimal("0.05") else [40, 60, 100])
        factor = rng.choice(pick.decimals("0.2 0.25 0.5 2 4"))
        reach = rng.uniform(*rng.choice([(-1.15, -1.07), (-0.7, -0.2), (0.2, 0.9)]))
        total, trees = round(reach * mean / float(rate)), rng.choice([200, 250, 400, 500])
        # A negative prediction on the page would settle a claim about one.
        is_negative = level != "easy" and reach < -1
        claims = [c for c in get_args(Claim) if not (is_negative and c.startswith("negative"))]
        return cls(
            rate=rate,
            curve=() if level == "hard" else draw_curve(rng, least, step, best),
            used=step * rng.choice([1, 1, best, best + 3, 8]) if level == "easy" else None,
            new_rate=None if level == "hard" else Decimal(fmt.trimmed(rate * factor)),
            runs=draw_runs(rng, least) if level == "hard" else (),
            leaves=None if level == "easy" else (Decimal(mean), trees, Decimal(total)),
            claim=rng.choice(claims),
            setting=name,
        )

    @property
    def points(self) -> list[Point]:
        return [Point(*row) for row in self.curve]

    @property
    def best(self) -> Point:
        return min(self.points, key=lambda point: point.validation)

    @property
    def lettered(self) -> dict[str, Run]:
        return {letter: Run(*row) for letter, row in zip("ABCDEFGHIJKL", self.runs, strict=False)}

    def validate(self) -> None:
        require(0 < self.rate <= 1, "rate", "must be above 0, and at most 1")
        require(
            bool(self.curve) != bool(self.runs), "curve", "is needed, or else 'runs', but not both"
        )
        rounds, runs = [point.rounds for point in self.points], self.lettered.values()
        field, rows = ("curve", self.curve) if self.curve else ("runs", self.runs)
        errors = [row[-1] for row in rows]
        is_clear = min(min(row[-2:]) for row in rows) >= 0 and errors.count(min(errors)) == 1
        require(is_clear, field, "needs errors of 0 or more, and one least validation error")
        if self.curve:
            fits = 3 <= len(rounds) <= 10 and rounds == sorted(set(rounds)) and rounds[0] > 0
            require(fits, "curve", "needs 3 to 10 rows, whose rounds rise from 1 or more")
            require(
                self.best.rounds < rounds[-1], "curve", "must go past its least validation error"
            )
        else:
            fit = all(0 < r.rate <= 1 and r.depth > 0 and 0 < r.rounds <= self.limit for r in runs)
            require(2 <= len(self.runs) <= 12, "runs", "needs 2 to 12 rows")
            require(fit, "runs", "needs rates up to 1, depths from 1, and rounds within 'limit'")
        require(self.used in (None, *rounds), "used", "must be one of the rounds in 'curve'")
        if self.new_rate is not None:
            is_apart = 0 < self.new_rate <= 1 and not self.rate < 2 * self.new_rate < 4 * self.rate
            require(
                is_apart, "new_rate", "must be up to 1, and at least twice 'rate' or at most half"
            )
            fits = bool(self.curve) and self.best.rounds * self.rate >= self.new_rate
            require(fits, "new_rate", "needs 'curve', and must leave at least one round")
        require(not self.leaves or self.leaves[1] > 0, "leaves", "needs at least one tree")

    def pose(self) -> Problem:
        s, page = SETTINGS[self.setting], Page()
        page.say(predicts(s, "boosted regression trees"))
        if self.curve:
            page.add(f"Each round adds one tree, at a learning rate of {fmt.num(self.rate)}.")
            page.say(error_curves(self.points))
            self._stop(page)
        else:
            page.add(f"""Each run below was given {self.limit:,} rounds, and is shown at the round
                with its least validation error. The errors are RMSEs.""")
            header = ["Run", "Rate", "Depth", "Round", "Training", "Validation"]
            rows = [
                (letter, run.rate, run.depth, f"{run.rounds:,}", run.training, run.validation)
                for letter, run in self.lettered.items()
            ]
            page.say(table(header, rows))
            self._choose_depth(page)
            self._extend(page)
        if self.used:
            self._diagnose(page, self.used)
        if self.leaves:
            self._predict(page, *self.leaves)
        if self.new_rate:
            self._change_rate(page, self.new_rate)
        if self.claim:
            judge_claim(page, _CLAIMS, self.claim, **story_facts(s), **self._facts())
        page.check("""Every round lowers the training error, so that error would always ask for
            more. Only data that the trees have not seen can say when to stop.""")
        return page.problem()

    def _facts(self) -> dict[str, str]:
        """The figures that a model answer may quote."""
        facts, runs = {"rate": fmt.num(self.rate)}, self.lettered
        if self.leaves and (start := self.leaves[0]) > 0:
            to_zero = exact.rounded(-exact.fraction(start) / exact.fraction(self.rate), 0)
            facts |= {"start": fmt.grouped(start), "to_zero": f"${fmt.grouped(to_zero)}$"}
        best: Point | Run
        if self.curve:
            best, end = self.best, self.points[-1]
            facts |= {"last": f"{end.rounds:,}", "final": fmt.num(end.validation)}
        else:
            best = min(runs.values(), key=lambda run: run.validation)
            facts["last"] = f"{self.limit:,}"
            if best.rate < 1:
                facts["best_rate"] = fmt.num(best.rate)
            if turned := [letter for letter, run in runs.items() if run.rounds < self.limit]:
                slow = runs[letter := min(turned, key=lambda letter: runs[letter].rate)]
                facts |= {"slow": letter, "slow_rate": fmt.num(slow.rate)}
                facts["slow_rounds"] = f"{slow.rounds:,}"
        return facts | {"rounds": f"{best.rounds:,}", "least": fmt.num(best.validation)}

    def _stop(self, page: Page) -> None:
        best, closest = self.best, min(self.points, key=lambda point: point.training)
        part = page.count("rounds", best.rounds, unit=ROUNDS, within=(1, None))
        part.ask("Which of the marked numbers of rounds is best?")
        part.called("nrounds", "B")
        part.hint("Which curve shows how the model does on data that it was not fitted to?")
        part.step(
            f"The validation error is least, at {fmt.num(best.validation)}, after {best.rounds:,} "
            "rounds."
        )
        part.trap(BY_TRAINING_ERROR, closest.rounds)
        part.why(f"""The training error is least there, but the validation error has risen to
            {fmt.num(closest.validation)}.""")

    def _diagnose(self, page: Page, used: int) -> None:
        best = self.best.rounds
        key = "under" if used < best else "over" if used > best else "neither"
        options = {
            "under": "It underfits.",
            "over": "It overfits.",
            "neither": "It is about right.",
        }
        part = page.choice("fit", key, options)
        part.ask(f"The model now in use was stopped after {used:,} rounds. How does it fit?")
        part.wording("under", "underfit", "underfitting", "underfitted", "too few rounds")
        part.wording("over", "overfit", "overfitting", "overfitted", "too many rounds")
        part.wording("neither", "neither", "well")
        part.hint("Would the validation error be lower with more rounds, or with fewer?")
        why = {
            "under": "More rounds lower the validation error, so the model has signal left to "
            "learn.",
            "over": "Fewer rounds give a lower validation error, so the last trees fitted noise.",
            "neither": "The validation error is higher with fewer rounds, and also with more.",
        }[key]
        part.step(why)
        if key == "over":
            part.trap(
                AS_FOREST, "neither", f"Extra trees are harmless in a forest, but not here. {why}"
            )
            part.trap(BY_TRAINING_ERROR, "under", f"The training error never stops falling. {why}")
        elif key == "under":
            part.trap(FIT_REVERSED, "over", why)
            part.trap(
                BY_TRAINING_ERROR,
                "neither",
                f"A small gap between the curves is not the aim. {why}",
            )
        else:
            part.trap(BY_TRAINING_ERROR, "under", f"The training error never stops falling. {why}")
            part.trap(FIT_REVERSED, "over", f"A gap between the curves is normal. {why}")

    def _change_rate(self, page: Page, new_rate: Decimal) -> None:
        best, last = self.best.rounds, self.points[-1].rounds
        ratio = exact.fraction(self.rate) / exact.fraction(new_rate)
        rounds = worked(best) * self.rate / new_rate
        key = round(rounds.value)

        def offered(count: Fraction) -> str | None:
            """The rule is a rough one, so a near miss is no mistake."""
            return None if count < 1 or 4 * key < 6 * count < 9 * key else f"{round(count):,}"

        slips = list(map(offered, [best / ratio, Fraction(best), last * ratio, last / ratio]))
        options = self.shuffled({text: text for text in [f"{key:,}", *slips] if text})
        part = page.choice("new-rate", f"{key:,}", options, marks=1 if self.leaves else 2)
        part.ask(f"""The model in the plot is refitted at a learning rate of {fmt.num(new_rate)}.
            About how many rounds will then be best?""")
        for name in options:
            for said in dict.fromkeys([name, name.replace(",", "")]):
                part.wording(name, f"about {said}", f"{said} rounds", f"about {said} rounds")
        part.hint("The rate scales every tree's step. The model has about as far to go as before.")
        part.work(1)
        part.step(f"""The rate times the best number of rounds stays roughly the same, so expect
            about ${rounds:=0}$ rounds. Validation would settle the exact number.""")
        part.trap(RATE_REVERSED, slips[0], "Smaller steps need more trees, and larger steps fewer.")
        part.trap(RATE_IGNORED, slips[1], "That was best when each step had another size.")
        part.trap(BY_TRAINING_ERROR, slips[2])
        part.why(f"That rescales {last:,} rounds, where only the training error is least.")
        part.trap(TRAINING_REVERSED, slips[3])
        part.why(f"Start from {best:,} rounds, and remember that smaller steps need more trees.")

    def _choose_depth(self, page: Page) -> None:
        runs = self.lettered
        best = min(runs, key=lambda letter: runs[letter].validation)
        closest = min(runs, key=lambda letter: runs[letter].training)
        part = page.count(
            "depth", runs[best].depth, unit=Unit("levels", also=("splits",)), within=(1, None)
        )
        part.ask("One of these runs must be used as it stands. What depth should its trees have?")
        part.called("depth", "max_depth", "max depth")
        part.hint("Which column shows how a run does on data that it was not fitted to?")
        part.step(f"""Run {best} has the least validation error, {fmt.num(runs[best].validation)},
            and its trees have depth {runs[best].depth}.""")
        part.trap(BY_TRAINING_ERROR, runs[closest].depth)
        part.why(f"""Run {closest} fits the training data best, but its validation error is
            {fmt.num(runs[closest].validation)}.""")

    def _extend(self, page: Page) -> None:
        runs = self.lettered
        cut_short = [letter for letter, run in runs.items() if run.rounds == self.limit]
        slowest = min(run.rate for run in runs.values())
        part = page.cases("extend", cut_short, runs, unit="runs")
        part.ask(
            "Which runs, if any, give reason to expect a lower validation error from more rounds?"
        )
        part.hint("Work out, for each run, whether its validation error had turned up by the end.")
        part.step(f"""A run whose best round is its last, {self.limit:,}, was still improving when
            it ended.""")
        part.add(f"That holds for {fmt.listing(cut_short, empty='no run')}.")
        part.step("Where the best round came earlier, the later rounds only fitted noise.")
        part.trap(
            AS_FOREST, list(runs), "More trees do not always help, as a boosted model can overfit."
        )
        part.trap(FINISHED, [letter for letter in runs if letter not in cut_short])
        part.why(
            f"Those were given {self.limit:,} rounds too, and the later ones made them no better."
        )
        part.trap(EVERY_SLOW_RUN, [letter for letter, run in runs.items() if run.rate == slowest])
        part.why(f"The rate alone does not settle it. Look for a best round of {self.limit:,}.")

    def _predict(self, page: Page, start: Decimal, trees: int, total: Decimal) -> None:
        s = SETTINGS[self.setting]
        prediction = start + worked(self.rate) * total
        part = page.number("prediction", prediction, unit=s.target.unit, marks=2)
        part.ask(f"""Another model boosts {trees:,} trees from a start of {fmt.grouped(start)}, at a
            rate of {fmt.num(self.rate)} with squared-error loss. One {s.case}'s leaves total
            ${fmt.grouped(total)}$ before shrinking. What is its prediction{s.target.in_unit}?""")
        part.called(*s.target.called)
        part.work(1)
        part.hint("Each tree corrects the prediction so far, by a fraction of its leaf's value.")
        part.step(f"Shrink the trees and add them to the start: ${prediction:=}$.")
        if prediction.value < 0:
            part.add("Nothing in that sum keeps it above zero, even if every training value is.")
        part.trap(AS_FOREST, start + worked(total) / trees)
        part.why(
            f"That averages the {trees:,} trees. Boosting shrinks them by the rate and adds them."
        )
        part.trap(
            FLOORED, max(prediction.value, 0), "The model has no floor, unless someone adds one."
        )
        part.trap(NO_RATE, start + total, f"Each leaf is first multiplied by {fmt.num(self.rate)}.")
        part.trap(SHRUNK_ALL, self.rate * (start + total), "The starting value is not shrunk.")
