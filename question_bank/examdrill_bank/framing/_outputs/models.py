"""The errors of a GLM and a random forest, and whether the forest earns its keep."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from random import Random

from examdrill.author import Misconception, Page
from examdrill.author import fmt, require, table, worked
from examdrill_bank.common.businesses import health, home, life, motor, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount
from examdrill_bank.common.mistakes import BY_TRAINING_ERROR
from examdrill_bank.framing._outputs import Advice, Output, whole_percent

WRONG_BASE = Misconception("percent-of-new-figure", "Taking a change as a share of the new figure")

SETTINGS: dict[str, Setting[Amount]] = {
    "repairs": Setting(motor.CLAIMS, motor.REPAIR_COST),
    "storms": Setting(home.CLAIMS, home.STORM_DAMAGE),
    "drugs": Setting(health.EMPLOYERS, health.DRUG_COST),
    "injuries": Setting(workers.CLAIMS, workers.MEDICAL_COST),
    "brokers": Setting(life.BROKERS, life.COMMISSION),
}
_MODELS = {"mean": "The mean alone", "glm": "GLM", "forest": "Random forest"}


class Models(Output):
    names = (*(f"{model}_{data}" for model in _MODELS for data in ("train", "test")), "hurdle")

    def __init__(self, setting: str, figures: Mapping[str, Decimal]) -> None:
        super().__init__(figures)
        require(setting in SETTINGS, "setting", f"must be {fmt.listing(SETTINGS, last='or')}")
        require(min(figures.values()) > 0, "figures", "must be positive")
        self.context, self.figures = SETTINGS[setting], figures
        self.reader = self.context.reader
        self.train = {model: Fraction(figures[f"{model}_train"]) for model in _MODELS}
        self.test = {model: Fraction(figures[f"{model}_test"]) for model in _MODELS}
        self.gaps = {model: self.test[model] / self.train[model] - 1 for model in ("glm", "forest")}
        require(min(self.gaps.values()) >= 0, "figures", "may have no test RMSE below training's")
        for errors in (self.train, self.test):
            require(errors["glm"] < errors["mean"], "figures", "must have the GLM beat the mean")
        for pair in (self.train, self.test, self.gaps):
            require(pair["glm"] != pair["forest"], "figures", "must not have the two models tie")
        self.change = 100 * (worked(figures["forest_test"]) / figures["glm_test"] - 1)

    @classmethod
    def draw(cls, rng: Random) -> tuple[str, dict[str, Decimal]]:
        name = rng.choice(list(SETTINGS))
        mean = rng.uniform(*map(float, SETTINGS[name].target.typical)) * rng.uniform(0.5, 0.8)
        glm, hurdle = mean * rng.uniform(0.66, 0.85), rng.choice((5, 8, 10))
        glm_test = glm * rng.uniform(1.015, 1.04)
        short = rng.choice([-rng.uniform(3, 9), rng.uniform(1.5, hurdle - 3)])
        forest_test = glm_test * (1 - rng.choice([hurdle + rng.uniform(3, 8), short]) / 100)
        forest = min(forest_test, glm) / rng.uniform(1.15, 1.5)
        errors = (mean, mean * rng.uniform(0.99, 1.03), glm, glm_test, forest, forest_test)
        digits = 4 - len(str(int(mean)))
        values = [*(int(round(error, min(digits, 0))) for error in errors), hurdle]
        return name, dict(zip(cls.names, map(Decimal, values), strict=True))

    def show(self, page: Page) -> None:
        s = self.context
        page.say(f"""{s.owner} predicts the {s.target.words} for each {s.case} with a GLM. It will
            switch to a random forest, which is harder to explain, only if that cuts the RMSE on new
            {s.cases} by at least {self.figures["hurdle"]}%.""")
        rows = [
            (title, *(fmt.grouped(self.figures[f"{model}_{data}"]) for data in ("train", "test")))
            for model, title in _MODELS.items()
        ]
        page.say(table(["Prediction", "Training", "Test"], rows, caption="RMSE, in dollars."))

    def ask_figure(self, page: Page) -> None:
        part = page.number("figure", self.change, places=1, percent=True, change="signed")
        part.ask(f"""By what percentage should a switch from the GLM to the forest be expected to
            change the RMSE on new {self.context.cases}?""")
        part.called("change", "change in RMSE")
        part.hint("Decide which column speaks for cases that the models have not seen.")
        part.step(f"Compare the test errors: ${self.change:=1}$ percent.")
        part.trap(BY_TRAINING_ERROR, 100 * (self.train["forest"] / self.train["glm"] - 1))
        part.why("That is on the training data, which flatter the more flexible model.")
        part.trap(WRONG_BASE, 100 * (1 - self.test["glm"] / self.test["forest"]))
        part.why("The switch starts from the GLM, so divide by the GLM's error.")

    def facts(self) -> dict[str, str]:
        s, train, test = self.context, self.train, self.test
        facts = {name: fmt.money(self.figures[name]) for name in self.names}
        for low, high, sizes in (
            ("best_train", "worst_train", train),
            ("best_test", "worst_test", test),
            ("less_overfit", "more_overfit", self.gaps),
        ):
            order = ("GLM", "forest") if sizes["glm"] < sizes["forest"] else ("forest", "GLM")
            facts[low], facts[high] = order
        return facts | {
            "case": s.case,
            "cases": s.cases,
            "words": s.target.words,
            "gain": whole_percent(1 - test["glm"] / test["mean"]),
            "kept": whole_percent(test["glm"], test["mean"]),
            "explained": whole_percent(1 - (train["glm"] / train["mean"]) ** 2),
            "unsquared": whole_percent(1 - train["glm"] / train["mean"]),
            "forest_gap": whole_percent(self.gaps["forest"]),
            "glm_gap": whole_percent(self.gaps["glm"]),
        }

    def advice(self) -> Advice:
        change, hurdle = Fraction(self.change.value), self.figures["hurdle"]
        size = f"{fmt.num(abs(change), 0)}% {'smaller' if change < 0 else 'larger'}"
        return Advice(
            go=-change >= Fraction(hurdle),
            plain=(
                "Switch to the new model, which cuts errors as we required",
                "Keep the present model, as the new one is not good enough",
            ),
            jargon=(
                "Adopt the ensemble, since its holdout loss clears the hurdle",
                "Retain the GLM, given the ensemble's out-of-sample loss",
            ),
            idle="Each of the two models has its strengths and its weaknesses",
            finding=f"""On {self.context.cases} that neither model had seen, the new one's typical
                error was about {size} than the present one's. You asked for a cut of at least
                {hurdle}%.""",
            caveat="this is one test on past data, and later results may differ",
        )
