from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from random import Random
from typing import Any, Literal, Self

from examdrill.author import ChoiceDraft, Level, Misconception, Page, Problem, Question, Worked
from examdrill.author import fmt, given, require, table, worked
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Amount, Event
from examdrill_bank.common.mistakes import ANY_GAP, BEST_FIT_WINS, BY_TRAINING_ERROR
from examdrill_bank.common.mistakes import FLEXIBILITY_BACKWARDS
from examdrill_bank.common.pools import read_pool
from examdrill_bank.common.wording import capitalised
from examdrill_bank.validation._scoreboard import MODELS, READABLE, SETTINGS, SettingName
from examdrill_bank.validation._scoreboard import draw_scores


IGNORED_GOAL = Misconception("ignored-need-to-explain", "Ignoring the need to explain")
NEEDLESS_SIMPLICITY = Misconception("simplest-regardless", "Giving up accuracy for no reason")
ENSEMBLE_WINS = Misconception("ensemble-regardless", "Assuming that an ensemble must be best")
OUTSCORED = Misconception("outscored-model", "Passing over a model that tests better")
WORST_AS_OVERFIT = Misconception("worst-as-overfit", "Taking a poor test score for overfitting")
BY_KIND = Misconception("overfit-by-kind", "Judging overfitting by the kind of model")
MORE_FIT = Misconception("flexibility-as-cure", "Treating overfitting with more flexibility")
WRONG_BASE = Misconception("gain-on-wrong-base", "Measuring a gain from the wrong model")
MISSED_FLAW = Misconception("accepted-unfair-comparison", "Accepting an unfair comparison")
AIC_ANYWHERE = Misconception("aic-across-model-types", "Comparing unlike models by AIC")
FALSE_FLAWS = {
    "flexible": Misconception("false-flaw-flexibility", "Wrongly objecting that flexibility wins"),
    "undefined": Misconception("false-flaw-measure", "Wrongly objecting to the measure"),
    "data": Misconception("false-flaw-data", "Wrongly objecting that the data differ"),
}

VERDICTS = {
    "none": "Yes: it treats the two models alike",
    "flexible": "No: it favors the more flexible one",
    "undefined": "No: one of them has no such measure",
    "data": "No: they are scored on different rows",
}

PlanName = Literal[
    "aic-forest", "aic-boosted", "aic-glms", "same-folds", "deviance", "depths", "fewer-rows",
    "other-year",
]  # fmt: skip


class RecommendModel(Question):
    """Choose among a GLM, a tree and two ensembles for a stated goal, and spot overfitting."""

    title = "Recommending a model"
    serves = ("pa.4.1", "pa.5.1", "pa.5.2", "pa.5.3")
    catches = (BY_TRAINING_ERROR, IGNORED_GOAL, WORST_AS_OVERFIT)

    train: dict[str, Decimal] = given(
        "The training metric of 'glm' or 'tree' or both, and of 'forest' or 'boosted' or both."
    )
    test: dict[str, Decimal] = given("The same models' test metrics, no two equal.")
    metric: Literal["AUC", "RMSE"] = given("What the figures are.")
    goal: Literal["accuracy", "explain"] = given("What matters most.", default="accuracy")
    worth: Decimal | None = given(
        "In place of a goal, the gain in percent for which an explanation would be given up.",
        default=None,
    )
    plan: PlanName | None = given("Ask whether this further comparison is fair.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = draw_setting(rng, SETTINGS)
        explains = level == "medium" and rng.random() < 0.6
        is_auc = level != "hard" and rng.random() < 0.5
        # A need to explain matters only where it rules out the most accurate model.
        train, test = draw_scores(rng, name, is_auc=is_auc, ensemble_leads=level != "easy")
        gain = int(100 - 100 * min(test.values()) // min(test[model] for model in READABLE))
        wanted = rng.choice((gain // 2, gain + rng.randint(3, 5)))
        return cls(
            train=train,
            test=test,
            metric="AUC" if is_auc else "RMSE",
            goal="explain" if explains else "accuracy",
            worth=Decimal(wanted) if level == "hard" else None,
            plan=rng.choice(list(_pool()["plans"])) if level == "medium" else None,
            setting=name,
        )

    @property
    def context(self) -> Setting[tuple[Event, Amount]]:
        return SETTINGS[self.setting]

    def validate(self) -> None:
        kinds = {model in READABLE for model in self.train}
        fit = self.train.keys() <= MODELS.keys() and len(kinds) == 2
        require(fit, "train", "needs 'glm' or 'tree', and 'forest' or 'boosted', and no others")
        require(self.test.keys() == self.train.keys(), "test", "needs the same models as train")
        for field, scores in (("train", self.train), ("test", self.test)):
            require(min(scores.values()) > 0, field, "must be positive")
            require(self.metric != "AUC" or max(scores.values()) <= 1, field, "has an AUC above 1")
        require(len(set(self.test.values())) == len(self.test), "test", "has two equal figures")
        *_, next_widest, widest = sorted(map(self._gap, self.train))
        require(
            widest > max(Decimal(0), next_widest),
            "train",
            "must show one model overfitting the most",
        )
        if self.worth is not None:
            require(
                0 < self.worth != self._gain.value, "worth", "must be positive, and not the gain"
            )

    def pose(self) -> Problem:
        page, s = Page(), self.context
        event, amount = s.target
        task = f"whether a {s.case} {event.happens}"
        if self.metric == "RMSE":
            task = f"each {s.case}'s {amount.words}{amount.in_unit}"
        page.say(f"{s.owner} predicts {task}. The test set is large, and played no part in tuning.")
        if self.worth:
            page.add(f"""The business wants a model whose calculation staff can follow by hand. It
                will give that up only for an {self.metric} that is at least {fmt.num(self.worth)}%
                better on new {s.cases}.""")
        else:
            page.add(Random(repr(self)).choice(_pool()["goals"][self.goal]))
        rows = [
            [capitalised(MODELS[m]), fmt.grouped(self.train[m]), fmt.grouped(self.test[m])]
            for m in self.train
        ]
        page.say(table(["Model", f"Training {self.metric}", f"Test {self.metric}"], rows))
        gain = self._ask_gain(page) if self.worth else None
        if self.worth:
            self._remedy(page)
        else:
            self._overfit(page)
        if self.plan:
            self._judge(page, _pool()["plans"][self.plan])
        self._recommend(page, gain)
        self._explain(page)
        better = "Higher" if self.metric == "AUC" else "Lower"
        page.check(f"{better} is better, and only the test column speaks for new {s.cases}.")
        return page.problem()

    def _overfit(self, page: Page) -> None:
        widest, part = self._widest, self._choose(page, "overfit", self._widest)
        part.ask("Which model overfits the most?")
        part.hint("An overfitted model does much better on the rows that it learned from.")
        part.step(self._gaps_step)
        others = [model for model in self.train if model != widest]
        others.sort(key=lambda model: self._merit(self.test[model]))
        for mistake, model in zip((WORST_AS_OVERFIT, ANY_GAP, BY_KIND), others, strict=False):
            part.trap(
                mistake,
                model,
                f"""Its gap from training is only
                {fmt.grouped(self._gap(model))}, against {fmt.grouped(self._gap(widest))}.""",
            )

    def _remedy(self, page: Page) -> None:
        widest = self._widest
        other = Random(repr(self)).choice([model for model in self.train if model != widest])
        options = {
            f"{way}-{model}": text
            for model in (widest, other)
            for way, text in zip(("curb", "free"), _pool()["remedies"][model], strict=True)
        }
        part = page.choice("remedy", f"curb-{widest}", self.shuffled(options))
        part.ask("Which change would do the most to reduce the worst overfitting in the table?")
        part.hint("Find the model first. Does it need more flexibility or less?")
        part.step(self._gaps_step, "It needs less flexibility.")
        part.trap(
            FLEXIBILITY_BACKWARDS, f"free-{widest}", "That fits the training rows even closer."
        )
        only = f"That model's gap from training is only {fmt.grouped(self._gap(other))}."
        part.trap(BY_KIND, f"curb-{other}", only)
        part.trap(MORE_FIT, f"free-{other}", f"{only} More flexibility would widen it.")

    def _ask_gain(self, page: Page) -> Worked:
        plain, opaque = self._rivals
        is_auc = self.metric == "AUC"
        part = page.number(
            "gain", self._gain, places=1, percent=True, change="signed" if is_auc else "fall"
        )
        part.ask(f"""By what percentage does the {self.metric} on new {self.context.cases}
            {"rise" if is_auc else "fall"} on moving from the best model that staff can follow to
            the best that they cannot?""")
        part.called("gain", "improvement", "improves")
        part.hint("Which models can be written down as one formula or one set of rules?")
        part.step(f"""Staff can follow a GLM or a single tree, but not hundreds of trees. The best
            of each sort on the test set are the {MODELS[plain]} and the {MODELS[opaque]}.""")
        part.step(f"In percent, the gain is ${self._gain:=1}$.")
        part.trap(BY_TRAINING_ERROR, self._gain_in(self.train), "That uses the training figures.")
        part.trap(WRONG_BASE, self._gain * self.test[plain] / self.test[opaque])
        part.why(f"Divide by the {MODELS[plain]}'s figure, {fmt.grouped(self.test[plain])}.")
        return part.answer

    def _judge(self, page: Page, plan: dict[str, str]) -> None:
        part = page.choice("fair", plan["flaw"], VERDICTS)
        text = plan["text"].format(cases=self.context.cases)
        part.ask(f"An assistant also plans to {text}. Is that a fair comparison?")
        part.hide_names()
        part.hint("What does the measure need from each model, and on which rows is it taken?")
        part.step(plan["reason"])
        missed = {"undefined": AIC_ANYWHERE, "flexible": BY_TRAINING_ERROR}
        part.trap(missed.get(plan["flaw"], MISSED_FLAW), "none", plan["reason"])
        for flaw, mistake in FALSE_FLAWS.items():
            part.trap(mistake, flaw, plan["reason"])

    def _recommend(self, page: Page, gain: Worked | None) -> None:
        key, fitted = self._choice, max(self.train, key=lambda m: self._merit(self.train[m]))
        part = self._choose(page, "model", key, marks=2)
        part.ask("Which of these models should the business use?")
        part.hint("Which models meet the business's need? Which column speaks for new cases?")
        part.step(
            self._need, f"Of the candidates, the {MODELS[key]} has the best test {self.metric}."
        )
        scores = {model: fmt.grouped(score) for model, score in self.test.items()}
        part.trap(BY_TRAINING_ERROR, fitted if self._is_allowed(fitted) else None)
        part.why(f"It leads in training, but tests at {scores[fitted]}, against {scores[key]}.")
        rest = [model for model in self.test if model not in (key, fitted)]
        unlike = next((m for m in rest if (m in READABLE) != (key in READABLE)), None)
        for model in sorted(self.test, key=lambda m: -self._merit(self.test[m])):
            if not self._is_allowed(model):
                mistake = IGNORED_GOAL if model in self._rivals else BEST_FIT_WINS
                part.trap(mistake, model, self._need)
            elif model in rest:
                habit = NEEDLESS_SIMPLICITY if model in READABLE else ENSEMBLE_WINS
                part.trap(habit if model == unlike else OUTSCORED, model)
                part.why(f"It tests at {scores[model]}, against {scores[key]}. {self._need}")
        if gain is not None and self.worth:
            plain, opaque = self._rivals
            enough = gain.at_least(self.worth)
            part.follows(dict.fromkeys(self.test, worked(0)) | {opaque: enough, plain: 1 - enough})

    def _explain(self, page: Page) -> None:
        s, key, (plain, opaque) = self.context, self._choice, self._rivals
        rival = plain if key == opaque else opaque
        said = fmt.money if self.metric == "RMSE" and s.target[1].unit.is_money else fmt.grouped
        score = "typical miss" if self.metric == "RMSE" else "ranking score (1 is perfect)"
        part = page.written("advice", marks=3 if self.plan or self.worth else 2)
        part.work(5 if self.plan or self.worth else 3)
        part.ask(f"""Justify your recommendation to {s.reader}, who has no statistical training. Use
            the evidence and the business's need.""")
        part.hint("Say how it did on cases that it had not seen, and against which alternative.")
        part.model(f"""I recommend the {MODELS[key]}. On {s.cases} that it had never seen, its
            {score} was {said(self.test[key])}, against {said(self.test[rival])} for the
            {MODELS[rival]}.""")
        part.point(
            f"Supports the {MODELS[key]} with its test result beside a rival's, in plain words."
        )
        if self.worth:
            enough = "enough" if key == opaque else "too little"
            part.model(f"""The {MODELS[opaque]} gains {self._gain:1}%, which is {enough} to give up
                following the calculation, since you asked for {fmt.num(self.worth)}%.""")
            part.point(
                f"Weighs the gain against the {fmt.num(self.worth)}% asked for: it is {enough}."
            )
        elif self.goal == "explain":
            is_behind = self._best(self._rivals) == opaque
            part.model("That is not as good, but every" if is_behind else "Also, every")
            part.model(f"""prediction must be explained, and only a formula or one set of rules
                allows that. The {MODELS[opaque]} blends many trees.""")
            part.point("Says that the need to explain each prediction rules out the ensembles.")
        else:
            part.model("No other did better, and accuracy is all that this use calls for.")
            part.point("Says that accuracy on new cases is what this use calls for.")
        if self.plan or self.worth:
            part.ask("Name one drawback of your choice.")
            drawback = "we cannot easily say why it makes any one prediction"
            if key in READABLE:
                drawback = "so simple a model can miss some real patterns"
            part.model(f"The drawback is that {drawback}.")
            part.point(f"Names a real drawback, such as that {drawback}.")
        part.weak(
            f"The {MODELS[key]} has a good {self.metric} and generalizes well, so it is best."
        )
        part.why("It is jargon, quotes no figures, and never mentions what the business needs.")

    def _choose(self, page: Page, name: str, key: str, marks: int = 1) -> ChoiceDraft:
        part = page.choice(name, key, {m: f"The {MODELS[m]}" for m in self.train}, marks=marks)
        part.wording("tree", "tree", "decision tree")
        part.wording("forest", "forest", "RF")
        part.wording("boosted", "boosting", "boosted trees", "GBM")
        return part

    def _merit(self, score: Decimal) -> Decimal:
        return score if self.metric == "AUC" else -score

    def _gap(self, model: str) -> Decimal:
        return self._merit(self.train[model] - self.test[model])

    def _best(self, models: Iterable[str]) -> str:
        return max(models, key=lambda model: self._merit(self.test[model]))

    def _gain_in(self, scores: dict[str, Decimal]) -> Worked:
        sorts = ([scores[m] for m in scores if (m in READABLE) == sort] for sort in (True, False))
        plain, opaque = (worked(max(figures, key=self._merit)) for figures in sorts)
        return 100 * ((opaque - plain if self.metric == "AUC" else plain - opaque) / plain)

    def _is_allowed(self, model: str) -> bool:
        if self.worth:
            return model in READABLE or self._gain.value > self.worth
        return model in READABLE or self.goal == "accuracy"

    @property
    def _widest(self) -> str:
        return max(self.train, key=self._gap)

    @property
    def _rivals(self) -> tuple[str, str]:
        """The best model that can be followed by hand, and the best that cannot."""
        opaque = self._best(model for model in self.test if model not in READABLE)
        return self._best(model for model in self.test if model in READABLE), opaque

    @property
    def _gain(self) -> Worked:
        return self._gain_in(self.test)

    @property
    def _choice(self) -> str:
        return self._best(filter(self._is_allowed, self.test))

    @property
    def _gaps_step(self) -> str:
        gaps = fmt.listing(f"{fmt.grouped(self._gap(m))} for the {MODELS[m]}" for m in self.train)
        return f"""From training to test, the {self.metric} worsens by {gaps}. The
            {MODELS[self._widest]} has the widest gap."""

    @property
    def _need(self) -> str:
        is_open = self._is_allowed(self._rivals[1])
        left = "every model is a candidate" if is_open else "the ensembles are ruled out"
        if self.worth:
            side = "above" if is_open else "below"
            return f"The gain of {self._gain:1}% is {side} {fmt.num(self.worth)}%, so {left}."
        return f"{'No' if is_open else 'Each'} prediction has to be explained, so {left}."


@cache
def _pool() -> dict[str, Any]:
    return read_pool("validation/recommendations.toml", dict[str, Any])
