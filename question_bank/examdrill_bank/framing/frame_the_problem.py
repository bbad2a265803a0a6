from random import Random
from typing import Literal, Self

from examdrill.author import Bullets, ChoiceDraft, Level, Misconception, Page, Problem, Question
from examdrill.author import fmt, given, mock_step, require
from examdrill_bank.common.wording import a, capitalised
from examdrill_bank.framing._kinds import ASKS, FORECAST_AS_ADVICE, LEARNING, LETTERS
from examdrill_bank.framing._kinds import ask_analytics, ask_learning, lone_projects
from examdrill_bank.framing._situations import BUSINESSES, Analytics, ConditionName, Options
from examdrill_bank.framing._situations import Situation, Sort, conditions, situations, wants

UNMEASURABLE = Misconception("unmeasurable-target", "Choosing something that cannot be measured")
ALREADY_KNOWN = Misconception("predictor-as-target", "Predicting what is already known")
BESIDE_THE_POINT = Misconception("target-off-the-decision", "Predicting what nobody will act on")
TOO_COARSE = Misconception("unit-too-coarse", "Taking a unit that is coarser than the decision")
TOO_FINE = Misconception("unit-too-fine", "Taking a unit that is finer than the decision")
BY_OUTCOME = Misconception("rows-chosen-by-outcome", "Keeping only the rows with one outcome")
EFFORT = Misconception("effort-as-success", "Measuring effort in place of results")
FIT = Misconception("fit-as-success", "Measuring the model's fit in place of results")
RUSHED = Misconception("modelled-too-soon", "Building a model before it can be of use")
_NEEDLESS: dict[ConditionName, Misconception] = {
    "outcome": Misconception("needless-more-data", "Asking for more data out of habit"),
    "timing": Misconception("needless-new-predictors", "Replacing predictors that come in time"),
    "action": Misconception("needless-agreement", "Reopening a use that is already agreed"),
    "permission": Misconception("needless-permission", "Seeking a permission already given"),
}


class FrameTheProblem(Question):
    """Turn a client's note into a target, a unit and a measure, and choose the next step."""

    title = "A note from a client"
    serves = ("pa.1.1", "pa.1.2", "pa.1.4", "pa.1.6", "srm.1.1")
    mock_steps = (
        mock_step("learning", conceptual=True, stem=False, reword={"these other": "these"}),
    )
    catches = (FORECAST_AS_ADVICE, UNMEASURABLE, TOO_COARSE)

    situation: str = given("The client's note, such as 'lapse'. A wrong name lists the others.")
    task: Literal["target", "unit", "readiness"] = given(
        "Ask for the target, for the unit, or for the next step and the measure of success.",
        default="target",
    )
    requests: dict[str, Analytics] | None = given(
        f"From 2 to {len(LETTERS)} questions to classify, each with its kind.", default=None
    )
    wanted: Analytics = given("The kind of question to pick out.", default="predictive")
    projects: dict[str, Sort] | None = given(
        "Projects of different sorts: 'amount' and 'count' are regression, 'binary' and 'coded' "
        "classification, 'groups' and 'summary' unsupervised. Just one must be alone of its kind.",
        default=None,
    )
    obstacle: ConditionName | None = given("What is not in place, for 'readiness'.", default=None)
    wordings: tuple[bool, bool, bool, bool] = given(
        "Whether each finding has its second wording.", default=(False,) * 4, cosmetic=True
    )

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = rng.choice(list(situations()))
        pool = wants()[situations()[name].business]
        sorts = rng.sample(list(LEARNING), 5)
        projects = {rng.choice(pool.projects[sort]): sort for sort in sorts}
        if level == "hard":
            first, second, third, fourth = (rng.random() < 0.5 for _ in range(4))
            return cls(
                situation=name,
                task="readiness",
                projects=projects,
                obstacle=rng.choice([None, *conditions()]),
                wordings=(first, second, third, fourth),
            )
        depth, size = (2, 3) if level == "easy" else (4, 4)
        offered = [(text, kind) for kind in ASKS for text in pool.requests[kind][:depth]]
        return cls(
            situation=name,
            task="target" if level == "easy" else "unit",
            requests=dict(rng.sample(offered, size)),
            wanted=rng.choice(list(ASKS)),
            projects=None if level == "easy" else projects,
        )

    @property
    def story(self) -> Situation:
        return situations()[self.situation]

    def validate(self) -> None:
        names = fmt.listing(situations(), last="or")
        require(self.situation in situations(), "situation", f"must be {names}")
        if self.requests:
            fits = 2 <= len(self.requests) <= len(LETTERS)
            require(fits, "requests", f"needs from 2 to {len(LETTERS)} questions")
        if self.projects:
            distinct = len(set(self.projects.values())) == len(self.projects) > 1
            require(distinct, "projects", "needs two projects or more, each of a different sort")
            lone = lone_projects(self.projects)
            require(len(lone) == 1, "projects", "needs just one that is alone of its kind")

    def pose(self) -> Problem:
        page, s = Page(), self.story
        page.say(f"{capitalised(s.client)} at {a(BUSINESSES[s.business].kind)} writes to you:")
        page.say(f'*"{s.note}"*')
        if self.task == "target":
            self._target(page)
        elif self.task == "unit":
            self._unit(page)
        else:
            self._next_step(page)
            self._measure(page)
        if self.requests:
            ask_analytics(page, self.requests, self.wanted)
        if self.projects:
            ask_learning(page, self.projects, named=self.task != "readiness")
        {"target": self._use, "unit": self._restate, "readiness": self._reply}[self.task](page)
        page.check(f"""Work back from what must be decided: {s.action}. The target, the rows and
            the measure of success should all serve it.""")
        return page.problem()

    def _choice(self, page: Page, name: str, options: Options) -> ChoiceDraft:
        return page.choice(name, options[0], self.shuffled({text: text for text in options}))

    def _target(self, page: Page) -> None:
        s = self.story
        right, vague, known, aside = s.targets
        part = self._choice(page, "target", s.targets)
        part.ask("Which is the best target variable for the project in the note?")
        part.hint("A target can be measured, is unknown when the decision is made, and guides it.")
        part.step(f"The client must decide {s.action}, and must do so {s.moment}.")
        part.step(f"""What is unknown then, is recorded later and bears on that decision is
            {_lower(right)}.""")
        part.trap(UNMEASURABLE, vague, "No record holds that, so no model can be trained on it.")
        part.trap(ALREADY_KNOWN, known)
        part.why(f"That is already known {s.moment}. It could be a predictor.")
        part.trap(BESIDE_THE_POINT, aside)
        part.why(f"That can be predicted, but it is not what should decide {s.action}.")

    def _unit(self, page: Page) -> None:
        s = self.story
        right, coarse, fine, selected = s.units
        part = self._choice(page, "unit", s.units)
        part.ask("For the project in the note, what should one row of the training data be?")
        part.hint("Ask what the client makes one decision about.")
        part.step(f"The client must decide {s.action}, and needs a prediction for each decision.")
        part.step(f"So a row is {_lower(right)}, however it turned out.")
        part.trap(TOO_COARSE, coarse)
        part.why(f"That lumps many decisions together, so it cannot show {s.action}.")
        part.trap(TOO_FINE, fine)
        part.why("One decision covers many such rows, and its outcome belongs to none of them.")
        part.trap(BY_OUTCOME, selected)
        part.why("That picks rows by how they turned out. A model must see the other outcomes too.")

    def _measure(self, page: Page) -> None:
        s = self.story
        right, effort, fit, vague = s.measures
        part = self._choice(page, "measure", s.measures)
        part.ask("Once a model is in use, which would best show whether it has helped?")
        part.hint("Look for a result that the client cares about, and that can be counted.")
        part.step(f"The model helps only if it leads to better decisions on {s.action}.")
        part.step(f"The result to track is this: {_lower(right)}.")
        part.trap(UNMEASURABLE, vague, "That may matter, but nothing records it.")
        part.trap(EFFORT, effort, "That shows activity, which can rise with nothing gained.")
        part.trap(FIT, fit, "A close fit to the training data does not show any gain in use.")

    def _next_step(self, page: Page) -> None:
        findings = [
            self._filled((c.unmet if name == self.obstacle else c.met)[second])
            for (name, c), second in zip(conditions().items(), self.wordings, strict=True)
        ]
        page.say("You make inquiries, and learn the following.", Bullets(tuple(findings)))
        options: dict[str, str] = {name: c.step for name, c in conditions().items()}
        options["build"] = "Build a first model, and test it"
        part = page.choice("next-step", self.obstacle or "build", self.shuffled(options), marks=2)
        part.ask("What should be done next?")
        part.hint("Ask of each finding whether it would stop a model from being built or used.")
        part.step("""A model needs past outcomes to learn from, predictors that come in time,
            someone who will act on it, and the right to use the data.""")
        if self.obstacle:
            fault = self._filled(conditions()[self.obstacle].fault)
            part.step(f"Three of these are in place, but {fault}. That must be put right first.")
            part.trap(RUSHED, "build", f"It is too soon: {fault}.")
        else:
            part.step("All four are in place, so nothing is gained by waiting.")
        for name, condition in conditions().items():
            if name != self.obstacle:
                part.trap(_NEEDLESS[name], name, self._filled(condition.needless))

    def _use(self, page: Page) -> None:
        s = self.story
        part = page.written("explain", marks=2)
        part.ask(f"""Tell {s.client} when the model would have to make its predictions, what that
            means for the data that it can use, and which decision it would improve.""")
        part.hint("Take the moment and the decision from the note, and use the client's own terms.")
        part.model(f"""The model would make its predictions {s.moment}, so it can use only what we
            know by then. It would estimate {_lower(s.targets[0])}, and you would use that to decide
            {s.action}.""")
        part.point(f"Says that predictions are made {s.moment}, from only what is known by then.")
        part.point(f"Names the decision: {s.action}.")
        part.weak("The model will use our data to make timely predictions and improve decisions.")
        part.why(f"""It is generic, and could be said of any project. It names neither the moment
            nor the decision on {s.action}.""")

    def _restate(self, page: Page) -> None:
        s = self.story
        target, measure = _lower(s.targets[0]), _lower(s.measures[0])
        part = page.written("explain", marks=3)
        part.work(5)
        part.ask(f"""Restate the note as a prediction problem for {s.client}. Say what you would
            predict, when, and how the business would know that the project had helped.""")
        part.hint("Name something that the records hold, and that is unknown when the client acts.")
        part.model(f"""We will predict {target}. We will do so {s.moment}, from what is known by
            then, so that you can decide {s.action}. To see whether it has helped, we will track
            {measure}.""")
        part.point(f"Names a target that can be measured, such as {target}.")
        part.point(f"Says that the prediction is made {s.moment}.")
        part.point(f"Names a business result by which to judge it, such as {measure}.")
        part.weak(f"""We will use machine learning to predict {_lower(s.targets[1])}, and will make
            the model as accurate as possible.""")
        part.why("""No record holds that target, and the rest is generic: it gives no moment for the
            prediction, and accuracy is not a business result.""")

    def _reply(self, page: Page) -> None:
        s = self.story
        part = page.written("explain", marks=3)
        part.work(5)
        part.ask(f"""Tell {s.client} whether the work can start now and why, what you propose,
            and what risk that guards against.""")
        part.hint("Lead with your answer, and tie it to what your inquiries found.")
        if self.obstacle:
            c = conditions()[self.obstacle]
            fault = self._filled(c.fault)
            part.model(f"""We should not start yet, because {fault}. If we went ahead, {c.risk}. I
                propose that we {c.remedy}.""")
            part.point(f"Says that it should wait, because {fault}.")
            part.point(f"Proposes a remedy, such as to {c.remedy}.")
            part.point(f"Names the risk: for example, that {c.risk}.")
        else:
            part.model(f"""We can start now. We have good records of {s.outcome}, the information
                that we need is to hand {s.moment}, we may use it, and it is agreed that the results
                will be acted on. I propose to build a simple model and test it on data that it has
                not seen, so that we do not rely on one that only fits the past.""")
            part.point("Says that the work can start now.")
            part.point(
                f"Gives two findings or more as reasons, such as the records of {s.outcome}."
            )
            part.point("Proposes a test or a pilot, in case the model does not work on new cases.")
        part.weak("Data quality matters in any project, so we should get more data and explore it.")
        part.why("It is generic: it uses none of the findings, and gives no clear yes or no.")

    def _filled(self, text: str) -> str:
        s = self.story
        return text.format(outcome=s.outcome, moment=s.moment, action=s.action)


def _lower(option: str) -> str:
    return option[0].lower() + option[1:]
