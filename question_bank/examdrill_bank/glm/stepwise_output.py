from collections.abc import Mapping
from decimal import Decimal
from random import Random

from examdrill.author import ChoiceDraft, Level, Misconception, Page, Problem, Unit
from examdrill.author import fmt, given, mock_step, pick, require, worked
from examdrill_bank.common.businesses.setting import draw_setting
from examdrill_bank.common.mistakes import BEST_FIT_WINS, ONE_PER_TERM
from examdrill_bank.common.printouts.glm import step_listing, step_trace
from examdrill_bank.common.scenarios import model_terms as model
from examdrill_bank.common.scenarios.candidate_models import STAY
from examdrill_bank.glm._steps import StepTable, draw_rows, droppable, with_close_top
from examdrill_bank.glm._misconceptions import HIGHEST, MUST_MOVE, REWARDED

SEVERAL = Misconception("several-terms-at-once", "Making several changes in one step")
STOPPED = Misconception("stopped-too-soon", "Stopping although a change lowers the AIC")
MAIN_FIRST = Misconception("main-before-interaction", "Dropping a main effect of an interaction")
OLD_ROWS = Misconception("stale-step-rows", "Keeping the last round's list of terms")
LEAST_NEEDED = Misconception("least-for-most-needed", "Reading a row as the term's own score")
EVERY_SUBSET = Misconception("stepwise-as-best-subset", "Counting every subset of the terms")
ONE_A_ROUND = Misconception("one-model-a-round", "Counting one model for each round")
NO_START = Misconception("omitted-starting-model", "Leaving out the starting model")

_SEVERAL = "<several>"


class StepwiseOutput(StepTable):
    """Read the next step from R's output, count the models, and see what binarizing changes."""

    title = "Reading stepwise selection"
    serves = ("pa.4.1", "srm.2.5")
    mock_steps = (
        mock_step("step", "medium", conceptual=True),
        mock_step("models", "medium", stem=False, reword={"Another": "A"}),
        mock_step("whole-step", "hard"),
    )
    catches = (HIGHEST,)

    search: tuple[int, int] | None = given(
        "Count the models in a forward search: [predictors, up to 30; how many it adds].",
        default=None,
    )

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "StepwiseOutput":
        name = draw_setting(rng, model.STUDIES, lambda s: s.target.family == "binomial")
        study = model.STUDIES[name]
        deviance = -2 * model.draw_log_likelihood(rng, study, "binomial", rng.randint(3500, 6000))
        numerics, levels = rng.sample(model.numerics(study), 3), model.draw_levels(rng, study, 2)
        sizes = dict.fromkeys(numerics, 1) | {f: count - 1 for f, count in levels.items()}
        terms, factor, search = rng.sample(list(sizes), 5), rng.choice(study.factors), None
        baseline, *others = sorted(factor.levels)
        dummies = [factor.name + other for other in others]
        if level == "medium":
            x, f = numerics[0], next(iter(levels))
            terms.remove(rng.choice([term for term in terms if term not in (x, f)]))
            terms.append(crossed := ":".join(sorted((x, f), key=terms.index)))
            sizes[crossed], pool = sizes[f], rng.randint(7, 14)
            search = pool, rng.randint(2, 5)
        elif level == "hard":
            terms = [*numerics, *dummies]
            sizes = dict.fromkeys(terms, 1)
        aic = deviance + 2 + 2 * sum(sizes[term] for term in terms)
        movable = [*droppable(terms), *(term for term in sizes if term not in terms)]
        wanted = rng.choice([*movable, terms[-1], terms[-1] if level == "medium" else STAY])
        # Often a factor is to win by its size, although another term leaves less deviance.
        winner, large = None, [term for term in terms if sizes[term] > 1]
        if level == "easy" and large and rng.random() < 0.4:
            winner = wanted = rng.choice(large)
        elif level == "hard" and wanted != STAY and rng.random() < 0.45:
            winner = factor.name
        is_top_close = level == "easy" and rng.random() < 0.65

        def question() -> StepwiseOutput:
            rows = draw_rows(rng, {t: sizes[t] for t in movable}, terms, (deviance, aic), wanted)
            if is_top_close:
                rows = with_close_top(rng, rows, wanted)
            rises = [rows[d][1] - deviance for d in dummies if level == "hard"] or [Decimal(0)]
            whole = deviance + max(rises) + Decimal(rng.randint(2, 9 + int(10 * min(rises)))) / 10
            return cls(
                terms=tuple(terms),
                deviance=deviance,
                aic=aic,
                rows=rows,
                trace=level == "medium",
                search=search,
                factor=(factor.name, baseline, whole) if level == "hard" else None,
                setting=name,
            )

        def is_clear(drawn: StepwiseOutput) -> bool:
            if winner and not _best(drawn.whole_scores) == winner != _best(drawn.deviances):
                return False
            lists = [sorted(scores.values()) for scores in (drawn.scores, drawn.whole_scores)]
            is_apart = len(set(lists[0])) == len(lists[0])
            return is_apart and all(5 * (b - a) >= 2 for a, b, *_ in lists)

        return pick.draw_until(question, is_clear)

    def validate(self) -> None:
        super().validate()
        if self.search:
            pool, kept = self.search
            require(0 < kept < pool <= 30, "search", "must add some but not all of 30 or fewer")

    def pose(self) -> Problem:
        page, formula = Page(), model.formula(self.study, self.terms)
        method = model.REGRESSIONS[model.family_of(self.setting)]
        page.say(model.introduction(self.study, method))
        current = {STAY: (0, self.deviance, self.aic)}
        if self.trace:
            page.add("R's `stepAIC`, which may add or drop a term, starts as follows.")
            rows = {f"{'-' if t in self.terms else '+'} {t}": row for t, row in self.rows.items()}
            page.say(step_trace(formula, {**current, **rows}))
        else:
            if self.factor:
                page.add(f"""The factor `{self.factor[0]}` has been binarized, with {self.factor[1]}
                    as its baseline. With none of its indicators, the deviance would be
                    {fmt.grouped(self.factor[2])}.""")
            page.add("Backward selection by AIC starts from this output of `drop1`.")
            page.say(step_listing(formula, {**current, **self.rows}, forward=False))
        marks = 1 if self.trace or self.factor else 2
        self._step(page, "step", self.scores, marks).ask("What does the first step do?")
        if self.factor:
            self._whole_factor(page, self.factor[0], self.factor[2])
        elif self.trace:
            self._next_round(page)
        else:
            self._most_needed(page)
        if self.search:
            self._count(page, *self.search)
        if self.factor:
            self._explain_binarizing(page, *self.factor[:2])
        elif crossed := [term for term in self.terms if ":" in term]:
            self._explain_hierarchy(page, crossed[0])
        elif not self.trace:
            self._explain_step(page)
        page.check(f"""No step may raise the AIC, so after this one it must be at most
            {fmt.grouped(self.aic)}.""")
        return page.problem()

    def _move(self, term: str) -> str:
        if term == STAY:
            return "Make no change"
        return f"{'Add' if term in self.rows and term not in self.terms else 'Drop'} `{term}`"

    def _step(
        self, page: Page, name: str, scores: Mapping[str, Decimal], marks: int = 1
    ) -> ChoiceDraft:
        ranked, current = sorted(scores, key=scores.__getitem__), fmt.grouped(self.aic)
        best, options = ranked[0], {term: self._move(term) for term in scores}
        if name == "step":
            options[_SEVERAL] = "Change several terms"
        part = page.choice(name, best, self.shuffled(options), marks=marks)
        part.wording(STAY, "none", "nothing", "stop", "no change", "keep the model")
        for term in filter(STAY.__ne__, scores):
            part.wording(term, term)
        part.hint(f"Each AIC is that of the model after one change. `{STAY}` is the current model.")
        part.step(f"""The current AIC is {current}. The lowest on offer is
            {fmt.grouped(scores[best])}: {options[best][0].lower()}{options[best][1:]}.""")
        part.trap(HIGHEST, ranked[-1])
        part.why(
            f"That leaves the highest AIC, {fmt.grouped(scores[ranked[-1]])}. Lower is better."
        )
        if name == "step":
            part.trap(
                SEVERAL, _SEVERAL, "A step makes at most one change. Then R refits every row."
            )
        part.trap(STOPPED, STAY, f"One change would bring the AIC below {current}.")
        if best == STAY:
            part.trap(
                MUST_MOVE, ranked[1], f"That is the best change, but its AIC is over {current}."
            )
        # With the factor binarized, its rows are no larger than the others.
        if name != "step" or not self.factor:
            part.trap(BEST_FIT_WINS, _best(self.deviances))
            part.why("That leaves the least deviance, but AIC also counts size.")
        return part

    def _most_needed(self, page: Page) -> None:
        *_, most = ranked = sorted(self.rows, key=self.scores.__getitem__)
        part = page.choice("most-needed", most, {term: f"`{term}`" for term in self.rows})
        part.ask("By AIC, which term would the model miss the most?")
        part.hint("A row shows the model without that term.")
        part.step(f"Dropping `{most}` leaves the highest AIC, {fmt.grouped(self.scores[most])}.")
        part.trap(
            LEAST_NEEDED, ranked[0], "The model without that term has the lowest AIC of these."
        )
        part.trap(BEST_FIT_WINS, max(self.rows, key=lambda term: self.rows[term][1]))
        part.why(
            "Its loss raises the deviance the most, but AIC also credits the coefficients saved."
        )

    def _next_round(self, page: Page) -> None:
        best = _best(self.scores)
        after = [
            t for t in dict.fromkeys([*self.terms, *self.rows]) if (t in self.terms) != (t == best)
        ]
        names = list(dict.fromkeys([*self.terms, *self.rows]))
        part = page.cases("next-round", droppable(after), names, unit="terms")
        part.ask("Once that step is taken, which terms is `stepAIC` allowed to consider dropping?")
        part.hint("Write down the new model. Does it have an interaction?")
        part.step(f"The model is then `{model.formula(self.study, after)}`.")
        part.step(
            "Any of its terms can go, except a main effect of an interaction that is still in."
        )
        part.trap(MAIN_FIRST, after, "A main effect must stay for as long as its interaction does.")
        part.trap(OLD_ROWS, [term for term in droppable(self.terms) if term != best])
        part.why(f"The step changes `{best}`, which opens up more terms than the first round had.")

    def _count(self, page: Page, pool: int, kept: int) -> None:
        rounds = [pool - done for done in range(kept + 1)]
        total = 1 + sum(rounds)
        part = page.count("models", total, unit=Unit("models", also=("fits",)), within=(1, None))
        part.ask(f"""Another search runs forward selection by AIC from the intercept alone, over
            {pool} numeric predictors. It adds {kept} of them, and stops when the next round finds
            no gain. How many different models does it fit, counting the one it starts from?""")
        part.hint("In each round, how many predictors are still outside the model?")
        part.step(f"Each round tries every predictor that is left. There are {kept + 1} rounds.")
        part.step(f"With the start, that is $1 + {' + '.join(map(str, rounds))} = {total}$.")
        part.trap(STOPPED, total - rounds[-1], f"It takes a last round, of {rounds[-1]}, to stop.")
        part.trap(NO_START, total - 1, "The model with only an intercept is fitted too.")
        part.trap(EVERY_SUBSET, 2**pool, f"Only best subset selection fits all $2^{{{pool}}}$.")
        part.trap(
            ONE_A_ROUND, kept + 1, "Each round fits a model for every predictor that is left."
        )

    def _whole_factor(self, page: Page, name: str, deviance: Decimal) -> None:
        size, grown = len(self.dummies), worked(self.aic) + (worked(deviance) - self.deviance)
        aic = grown - worked(2) * size
        part = page.number("whole-aic", aic, unit="")
        part.ask(f"What is the AIC of the model with no `{name}` indicators?")
        part.called("AIC")
        part.hint("Start from the current AIC. How do the deviance and the penalty each change?")
        part.step(f"The deviance rises, and {size} coefficients save 2 each: ${aic:=}$.")
        part.trap(ONE_PER_TERM, grown - 2, f"`{name}` has {size} coefficients, and each saves 2.")
        part.trap(REWARDED, grown + 2 * size, "Fewer coefficients mean a smaller penalty.")
        scores = {t: worked(aic) for t, aic in self.whole_scores.items()} | {name: part.answer}
        choice = self._step(page, "whole-step", self.whole_scores)
        choice.ask(f"Had `{name}` been left as one factor, what would the first step have done?")
        choice.step(f"The factor has one row, with AIC {aic}, and the other rows are unchanged.")
        choice.follows({term: -score for term, score in scores.items()})

    def _explain_step(self, page: Page) -> None:
        s, best = self.study, _best(self.scores)
        part = page.written("explain", marks=2)
        part.ask(f"""Explain to {s.reader}, in plain words, how this method chooses predictors,
            what it does at this step, and what happens next.""")
        part.hint("What does AIC balance? Is one table enough to settle the final model?")
        part.model("""We score each model by how well it fits our data, with a charge for its size,
            and try leaving out each predictor in turn.""")
        if best == STAY:
            outcome, following = "keeps every predictor", "the search stops with this model"
            part.model(f"""Every removal makes the score worse than its present
                {fmt.grouped(self.aic)}, so the method {outcome}, and {following}.""")
        else:
            outcome, following = f"drops {model.plainly(s, best)}", "we refit and repeat"
            part.model(f"""The method {outcome}, since that improves the score the most, from
                {fmt.grouped(self.aic)} down to {fmt.grouped(self.scores[best])}. Next {following},
                until no removal helps.""")
        part.point("Says that it weighs fit against size, trying one removal at a time.")
        part.point(f"Says that it {outcome}, and that next {following}.")
        part.weak(f"The lowest AIC is {fmt.grouped(self.scores[best])}, so that row is chosen.")
        part.why(
            f"It is jargon to {s.reader}, and says neither what AIC weighs nor what comes next."
        )

    def _explain_hierarchy(self, page: Page, crossed: str) -> None:
        main, other = crossed.split(":")
        origin = "0" if other in model.numerics(self.study) else "at its baseline"
        part = page.written("explain", marks=2)
        part.ask(f"""An assistant notes that `{main}` is not significant, and wants to drop
            it straight after this step. Say why it has no row above, and what you advise.""")
        part.hint(f"What does the main effect of `{main}` describe while `{crossed}` is in?")
        part.model(f"""`{main}` has no row because `{crossed}` is in the model. Its own test
            then covers its effect only where `{other}` is {origin}, and so does not show that it
            is useless.""")
        if _best(self.scores) == crossed and sum(main in t.split(":") for t in self.terms) == 2:
            advice = f"refitting without `{crossed}`, and then judging `{main}` afresh"
            part.model(
                f"This step drops the interaction, so I advise {advice} by the next round's AIC."
            )
        else:
            advice = f"keeping `{main}` for as long as it is in an interaction"
            part.model(f"This step does not free it, so I advise {advice}.")
        part.point("Says that a main effect is not dropped while its interaction is in the model.")
        part.point(f"Advises {advice}.")
        part.weak(f"Drop `{main}`: it is not significant, which is why R left it out of the table.")
        part.why(f"R left it out because of `{crossed}`, which also changes what its test means.")

    def _explain_binarizing(self, page: Page, name: str, baseline: str) -> None:
        best, weakest = _best(self.scores), min(self.dummies, key=self.scores.__getitem__)
        level, is_worth = weakest.removeprefix(name), self.scores[weakest] < self.aic
        finding = (
            f"AIC {'favors' if is_worth else 'does not favor'} merging {level} with {baseline}"
        )
        part = page.written("explain", marks=2)
        part.ask(f"""Tell a colleague what binarizing `{name}` lets the selection do, whether the
            table shows a use for that, and one drawback.""")
        part.hint("If a level loses its indicator, which prediction do its cases get?")
        part.model(f"""A factor is kept or dropped whole. Once it is binarized, one level's
            indicator can go, which merges that level with the baseline, {baseline}. Here {finding}:
            dropping `{weakest}` takes it from {fmt.grouped(self.aic)} to
            {fmt.grouped(self.scores[weakest])}.""")
        if is_worth and best != weakest:
            part.model("Another term goes first, though.")
        part.model("""A drawback is that levels can merge only with the baseline, so the result
            depends on which level that is, and may make little business sense.""")
        part.point("Says that single levels can be dropped, which merges them with the baseline.")
        part.point(f"Says that {finding}{'' if is_worth else ', or any other level'}.")
        part.point(
            "Gives a drawback, such as depending on the baseline, or more models to compare."
        )
        part.weak(f"Binarizing lets us remove the {level} {self.study.cases} from the model.")
        part.why(f"No rows are removed: without its indicator, {level} is treated like {baseline}.")


def _best(scores: Mapping[str, Decimal]) -> str:
    return min(scores, key=scores.__getitem__)
