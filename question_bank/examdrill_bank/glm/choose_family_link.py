from functools import cache
from random import Random
from typing import Any, Literal

from examdrill.author import Level, Misconception, Page, Problem, Worked
from examdrill.author import fmt, given, mock_step, pick, require, worked
from examdrill_bank.common.mistakes import LEFT_ON_LINK_SCALE
from examdrill_bank.common.pools import read_pool
from examdrill_bank.common.wording import a, capitalised
from examdrill_bank.glm._targets import STORIES_OF, Distribution
from examdrill_bank.glm._targets import TargetSummary, draw_summary

GAMMA = Misconception("gamma-out-of-range", "Using a gamma for zeros, negatives or counts")
POISSON = Misconception("poisson-misapplied", "Using a Poisson for amounts or overdispersed counts")
LINK_AS_LOG = Misconception("log-link-as-logging", "Confusing a log link with logging the target")
ZEROS_KEPT = Misconception("zeros-assumed-usable", "Overlooking that a method cannot take zeros")

_CHOSEN: dict[Distribution, Misconception] = {
    "gamma": GAMMA,
    "Poisson": POISSON,
    "normal": Misconception("normal-by-default", "Using a normal for a bounded or skewed target"),
    "binomial": Misconception("binomial-misapplied", "Using a binomial without yes-or-no outcomes"),
    "negative binomial": Misconception("negbin-misapplied", "Using a negative binomial needlessly"),
    "Tweedie": Misconception(
        "tweedie-misapplied", "Using a Tweedie without a mass of zero amounts"
    ),
}
_LINKED = {
    link: Misconception(f"{link}-link-misread", f"Misreading what the {link} link does")
    for link in ("identity", "log", "logit", "inverse")
}
_FAULTED = {
    "none": Misconception("misfit-overlooked", "Overlooking that a distribution does not fit"),
    "zeros": Misconception("zeros-blamed", "Blaming zeros that are no obstacle"),
    "negatives": Misconception("negatives-blamed", "Blaming negatives that are no obstacle"),
    "whole": Misconception("whole-numbers-blamed", "Blaming whole numbers that are no obstacle"),
    "spread": Misconception("variance-blamed", "Blaming a variance that is no obstacle"),
    "symmetric": Misconception("symmetry-blamed", "Blaming a symmetry that is no obstacle"),
}
# The distributions that have each limitation.
_LIMITED = {
    "zeros": ("gamma",),
    "negatives": ("gamma", "Poisson", "negative binomial", "Tweedie", "binomial"),
    "whole": ("Poisson", "negative binomial", "binomial"),
    "spread": ("Poisson",),
    "symmetric": ("normal",),
}

Trial = Literal["logged", "gamma", "Tweedie", "Poisson"]


class ChooseFamilyLink(TargetSummary):
    """Choose and justify a GLM's distribution and link, from a summary of its target."""

    title = "Choosing a distribution and a link"
    serves = ("pa.4.1", "srm.2.2", "srm.2.5")
    mock_steps = (
        mock_step("distribution", conceptual=True, serves="srm.2.2"),
        mock_step("fault", "medium", conceptual=True),
    )
    catches = (GAMMA, POISSON)

    link: Literal["identity", "log", "logit"] = given("The link that is needed.", default="log")
    proposal: Distribution | None = given(
        "Ask for the fault in this distribution. It must be the best, or unable to fit.",
        default=None,
    )
    trial: Trial | None = given(
        "With mean_log and a log link, ask what an intercept-only fit gives: by least squares on "
        "the 'logged' target, or by a GLM.",
        default=None,
    )

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "ChooseFamilyLink":
        weights = {
            "easy": (1, 1, 1, 0, 1, 0),
            "medium": (6, 6, 3, 3, 4, 4),
            "hard": (0, 0, 2, 2, 2, 3),
        }[level]
        [kind] = rng.choices(list(STORIES_OF), weights)
        story, is_hard = rng.choice(STORIES_OF[kind]), level == "hard"
        is_added = kind == "normal" or (kind == "gamma" and not is_hard and rng.random() < 0.2)
        trials: list[Trial] = (
            ["logged", "logged", "Poisson"]
            if kind in ("Poisson", "negative binomial")
            else ["logged", "logged", "gamma", "gamma", "Tweedie"]
        )
        trial, is_sound = rng.choice(trials), rng.random() < 0.25
        usual: list[Distribution] = ["normal", "gamma", "gamma", "Poisson", "Poisson", "Tweedie"]

        def question() -> ChooseFamilyLink:
            return cls(
                **draw_summary(rng, kind, story, logs=is_hard),
                link="logit" if kind == "binomial" else "identity" if is_added else "log",
                proposal=(kind if is_sound else rng.choice(usual)) if level == "medium" else None,
                trial=trial if is_hard else None,
                setting=story,
            )

        def is_clear(drawn: ChooseFamilyLink) -> bool:
            is_judged = drawn.proposal in (None, kind) or drawn.faults
            return drawn.best == kind and bool(is_judged) and (kind != "normal" or not drawn.zeros)

        return pick.draw_until(question, is_clear)

    @property
    def faults(self) -> list[str]:
        """The proposal's limitations that this target runs into."""
        is_wide = self.whole and self.best == "negative binomial"
        clashes = {
            "zeros": self.zeros > 0,
            "negatives": self.span[0] < 0,
            "whole": not self.whole,
            "spread": is_wide or not self.whole,
            "symmetric": self.span[0] >= 0,
        }
        return [f for f, limited in _LIMITED.items() if self.proposal in limited and clashes[f]]

    def validate(self) -> None:
        super().validate()
        require(
            (self.link == "logit") == (self.best == "binomial"), "link", "does not suit the target"
        )
        require(self.link != "log" or self.mean > 0, "link", "needs a positive mean")
        is_judged = self.proposal in (None, self.best) or self.faults
        require(is_judged, "proposal", "is not the best, but has no plain fault")
        if self.trial:
            require(
                self.span[0] >= 0 and self.link == "log",
                "trial",
                "needs a log link, and no negatives",
            )
            require(
                self.mean_log is not None and abs(self.mean_log) <= 20,
                "mean_log",
                "is needed, up to 20",
            )

    def pose(self) -> Problem:
        page, s, best = Page(), self.context, self.best or "normal"
        page.say(s.story)
        if best == "binomial":
            page.add("The target is 1 for yes and 0 for no.")
        elif self.setting == "general":
            page.add(f"The target is {'a count' if self.whole else 'continuous'}.")
        page.say(self.figures())
        page.say(f"The figures are for {self.rows:,} {s.cases} with similar predictors.")
        if self.counts:
            page.say(self.histogram())
        if self.proposal:
            self._fault(page, self.proposal)
        if self.trial:
            self._prediction(page, self.trial, self._usable(page, self.trial))
        else:
            self._link(page)
        self._distribution(page, best)
        if self.trial:
            self._explain_logging(page, best)
        else:
            self._explain_choice(page, best)
        page.check(f"""The distribution must be able to give every value in the data, from
            {fmt.grouped(self.span[0])} to {fmt.grouped(self.span[1])}.""")
        return page.problem()

    def _fault(self, page: Page, proposal: Distribution) -> None:
        key, *also = self.faults or ["none"]
        options = {name: text for name, text in _pool()["faults"].items() if name not in also}
        part = page.choice("fault", key, self.shuffled(options))
        part.ask(
            f"An assistant proposes a {proposal} distribution. What is its fault for this target?"
        )
        part.wording("none", "none", "nothing", "no fault")
        part.hint("List the values that it can give, and then look at its spread.")
        suits = f"A {proposal} suits {_pool()['distributions'][proposal]['suits']}."
        part.step(f"{suits} Here {self.evidence}.")
        part.trap(_FAULTED["none"], "none", f"{suits} But {self.evidence}.")
        for name in filter(options.__contains__, _LIMITED):
            is_true = proposal in _LIMITED[name]
            why = f"That is so, but it does no harm: {self.evidence}."
            part.trap(
                _FAULTED[name], name, why if is_true else f"That is not true of a {proposal}."
            )

    def _link(self, page: Page) -> None:
        links = _pool()["links"]
        part = page.choice("link", self.link, self.shuffled({n: n.capitalize() for n in links}))
        part.ask(f"""{capitalised(self.context.reader)} wants one more unit of a predictor
            {links[self.link]["wish"]}. Which link does that?""")
        part.hint("Effects add on the scale of the link. What does that do to the prediction?")
        part.step(f"The {self.link} link {links[self.link]['does']}.")
        for name, mistake in _LINKED.items():
            part.wording(name, f"{name} link")
            part.trap(mistake, name, f"The {name} link {links[name]['does']}.")

    def _usable(self, page: Page, trial: Trial) -> Worked:
        s, positive, drops = self.context, self.rows - self.zeros, trial in ("logged", "gamma")
        method = (
            r"least squares on $\ln y$" if trial == "logged" else f"a {trial} GLM with a log link"
        )
        part = page.count(
            "usable", positive if drops else self.rows, unit=s.unit_of(), within=(0, self.rows)
        )
        part.ask(f"As a trial, an assistant fits {method}. How many of these {s.cases} can it use?")
        part.hint("Does the method need the log of each value, or only of the mean?")
        reason = {
            "logged": "It needs the log of every value, and 0 has none.",
            "gamma": "A gamma distribution gives only values above 0.",
        }.get(trial, f"A {trial} can give 0, and the link takes the log of the mean alone.")
        part.step(f"{reason} There are {self.zeros:,} zeros among the {self.rows:,}.")
        part.trap(ZEROS_KEPT if drops else LINK_AS_LOG, self.rows if drops else positive, reason)
        return part.answer

    def _prediction(self, page: Page, trial: Trial, usable: Worked) -> None:
        s, mean, logged = self.context, worked(self.mean), worked(self.mean_log or 0)
        average, places = mean * self.rows / usable, 2 if self.whole or self.mean < 100 else 0
        key, unit = logged.exp() if trial == "logged" else average, getattr(s.target, "unit", "")
        part = page.number("prediction", key, places=places, unit=unit, within=(0, None))
        part.ask(f"""The trial fits only an intercept, to those {s.cases}. Undoing the log, with no
            correction, what does it predict for $y$?""")
        part.called("prediction", "mean", "y")
        part.hint("With only an intercept, a fit reproduces one mean. Of what?")
        if trial == "logged":
            part.step(rf"Least squares fits the mean of $\ln y$, so it gives ${key:={places}}$.")
            part.trap(
                LINK_AS_LOG, mean, "That is the mean of $y$, as a GLM with a log link would give."
            )
        else:
            part.step(f"A GLM fits the mean of $y$ over the rows that it uses: ${key:={places}}$.")
            part.trap(
                LINK_AS_LOG,
                logged.exp(),
                r"That comes from the mean of $\ln y$. A link logs the mean.",
            )
            part.trap(
                ZEROS_KEPT,
                mean,
                f"That mean includes the {self.zeros:,} zeros, which are left out.",
            )
        part.trap(
            LEFT_ON_LINK_SCALE,
            logged if trial == "logged" else average.ln(),
            "That is the intercept. Undo the log.",
        )

    def _distribution(self, page: Page, best: Distribution) -> None:
        entries = _pool()["distributions"]
        # Five of the six are offered, as on the exam.
        is_basic = not (self.trial or self.proposal)
        is_plain = best == "binomial" or (is_basic and best != "negative binomial")
        offered = [n for n in _CHOSEN if n != ("negative binomial" if is_plain else "binomial")]
        options = self.shuffled({name: entries[name]["option"] for name in offered})
        part = page.choice("distribution", best, options, marks=2 if is_basic else 1)
        part.ask("Which is the simplest distribution that suits this target in a GLM?")
        part.hint("Which values can the target take? Then look at its zeros, skew and variance.")
        part.step(f"Here {self.evidence}.")
        part.step(f"A {best} suits {entries[best]['suits']}.")
        for name in offered:
            part.wording(name, f"{name} distribution", *entries[name].get("words", ()))
            if name != best:
                part.trap(_CHOSEN[name], name)
                part.why(f"That suits {entries[name]['suits']}, but {self.evidence}.")

    def _explain_choice(self, page: Page, best: Distribution) -> None:
        entry, does = _pool()["distributions"][best], _pool()["links"][self.link]["does"]
        part = page.written("explain", marks=2)
        part.ask(
            f"Justify your distribution and your link to {self.context.reader}, using the figures."
        )
        part.hint("The distribution answers to the target's values, and the link to the effects.")
        part.model(f"""In our data {self.evidence}. I chose a {best} distribution because it suits
            {entry["suits"]}. I chose {a(self.link)} link because it {does}.""")
        part.point(f"Ties the {best} to the data: {entry['suits']}.")
        if best == "gamma":
            part.add("An inverse Gaussian earns this too.")
        part.point(f"Ties the {self.link} link to the kind of effect that is wanted.")
        part.weak(entry["weak"])
        part.why(f"{entry['flaw']} Nor does it tie the link to the effects.")

    def _explain_logging(self, page: Page, best: Distribution) -> None:
        suits, places = _pool()["distributions"][best]["suits"], 2 if self.mean < 100 else 0
        typical, mean = worked(self.mean_log or 0).exp(), worked(self.mean)
        used = mean * self.rows / (self.rows - self.zeros)
        part = page.written("explain", marks=2)
        part.ask("""The assistant says that a GLM with a log link is the same as least squares on
            the log of the target. Respond, using the figures, and say what you would
            fit.""")
        part.hint("One takes the log of a mean, and the other the mean of logs.")
        part.model(f"""They differ. A log link takes the log of the mean and leaves the data alone,
            so it estimates the mean, {mean}. Least squares averages the logs, and undoing that
            gives {typical:{places}}, which understates the mean of the values that it uses.""")
        if self.zeros:
            part.model(f"""That mean is {used:{places}}, since it must leave out the
                {fmt.counted(self.zeros, "zero")}: 0 has no log.""")
        part.model(f"I would fit a {best} GLM with a log link, which suits {suits}.")
        part.point("Says that the link transforms the mean, and not each value.")
        part.point("Gives a consequence: logging understates the mean, or loses any zeros.")
        part.point(f"Recommends a GLM that suits the data, such as the {best}.")
        part.weak("They are the same, since both use logs to remove the skew.")
        part.why(
            "A link does not change the data or their skew, and the two fits predict differently."
        )


@cache
def _pool() -> dict[str, Any]:
    return read_pool("glm/distributions.toml", dict[str, Any])
