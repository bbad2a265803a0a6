"""The tasks that validate and compare the models, and advise the client."""

from examdrill.author import Page, Problem
from examdrill.author import exact, fmt, table
from examdrill_bank.cases.case import Case
from examdrill_bank.cases.tasks import case_field, event, finished, measure, said
from examdrill_bank.cases.tasks.glms import level_effects
from examdrill_bank.common.businesses import general
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Amount, Event
from examdrill_bank.common.wording import capitalised
from examdrill_bank.glm._log_link import higher_or_lower
from examdrill_bank.validation._scoreboard import MODELS
from examdrill_bank.validation.recommend_model import RecommendModel


class _Choice(RecommendModel):
    case: Case = case_field()

    @property
    def context(self) -> Setting[tuple[Event, Amount]]:
        target = self.case.plan.target
        amount = target if isinstance(target, Amount) else general.TARGET
        return Setting(self.case.records, (event(self.case), amount))

    def write(self, page: Page) -> None:
        self._recommend(page, None)
        self._explain(page)


def compare(case: Case) -> Problem:
    page, plan, steady = Page(), case.plan, case.story.steady.name
    page.say(f"""The first table checks the GLM of Task 9 against the {measure(case)} in three
        groups of the training rows. The second compares that GLM with the tree of Task 10,
        unpruned, and with the {MODELS[plan.ensemble]} of Task 11. Each predicts
        `{plan.target.name}`. The {int((~case.data.train).sum()):,} test rows played no part in
        fitting or tuning them.""")
    rows = [
        (band.name, fmt.grouped(band.size), said(case, band.actual), said(case, band.predicted))
        for band in case.glm.bands
    ]
    header = [f"`{steady}`", case.records.cases.capitalize(), "Actual", "Predicted"]
    page.say(table(header, rows, align="lrrr"))
    question = _Choice(
        train=case.train_scores,
        test=case.test_scores,
        metric="AUC" if plan.is_event else "RMSE",
        goal=plan.goal,
        case=case,
    )
    scores = [
        (capitalised(MODELS[model]), fmt.grouped(question.train[model]), fmt.grouped(score))
        for model, score in question.test.items()
    ]
    page.say(table(["Model", f"Training {question.metric}", f"Test {question.metric}"], scores))
    _judge_bands(page, case)
    question.write(page)
    return finished(page, "Validate and compare the models", "pa.4", "recommend-model", 2, 2, 2)


def _judge_bands(page: Page, case: Case) -> None:
    name = case.story.steady.name
    low, middle, high = (
        f"{said(case, band.actual)} against {said(case, band.predicted)}" for band in case.glm.bands
    )
    part = page.written("validate")
    part.ask(f"""From the first table, assess whether the GLM captures the effect of `{name}`, and
        say what change to that term, if any, you would make.""")
    part.hint("Are the misses small and haphazard, or do they follow a pattern?")
    if case.plan.is_curved:
        part.model(f"""It does not. The actual figure is well above the prediction at both ends
            ({low}, and {high}) and below it in the middle ({middle}). The effect is U-shaped, and
            one slope cannot bend. I would add the square of `{name}`, and check the gain on
            held-out data.""")
        part.point("Finds that the GLM is too low at both ends and too high in the middle.")
        part.point("Proposes a term that can bend, such as a square, bins or a spline.")
        part.weak("The misses go both ways, so they cancel and the model is fine.")
        part.why(
            "A GLM's misses roughly cancel overall whatever it omits. The pattern is the evidence."
        )
    else:
        part.model(f"""It does. The actual and predicted figures are close at the low end ({low}),
            in the middle ({middle}) and at the high end ({high}). Nothing suggests a curve, so I
            would keep the one slope, which is also the easiest to explain.""")
        part.point("Finds, with figures, that actual and predicted are close in all three groups.")
        part.point("Keeps the term as it is, or would add a curve only if a test showed a gain.")
        part.weak("The predictions do not match exactly, so I would add a polynomial.")
        part.why(
            "No model matches exactly. Misses this small are chance, and a curve would fit noise."
        )


def advise(case: Case) -> Problem:
    page, s, records, client = Page(), case.story, case.records, case.story.client
    page.say(f"""Whichever model is put to use, {client.client} wants the report to rest on the GLM
        of Task 9, since its findings can be put into words. The reader has no statistical training,
        and has seen none of your work.""")
    rows, limit = f"{len(case.data.y):,} past {records.cases}", _limit(case)
    findings = _findings(case)
    part = page.written("summary")
    part.ask("""Write the report's executive summary. Cover the problem and the data, two findings
        with their sizes, what the business should do, and one limitation with a next step.""")
    part.work(14)
    part.hint("Start from the decision in the client's note, and end with it.")
    part.hint("Turn each coefficient into a comparison that the reader can picture.")
    part.model(f"""You asked for help in deciding {client.action}. We studied {rows}, after removing
        a few faulty records, and built a formula that estimates the {s.measure} from what is known
        {client.moment}. We then checked it on {records.cases} that it had not seen.""")
    part.model(f"Other things being equal, {findings[0]}. Also, {findings[1]}.")
    part.model(f"""I recommend that we {s.use}, first in a trial. We
        would judge it by {client.measures[0][0].lower()}{client.measures[0][1:]}.""")
    part.model(limit)
    part.point(f"States the decision ({client.action}) and the data, about {rows}.")
    part.point(f"Gives one finding with its direction and size, such as that {findings[0]}.")
    part.point(f"Gives a second, such as that {findings[1]}.")
    part.point(f"Recommends, in plain words, an action such as to {s.use}.")
    part.point("""Names a real limitation with a next step, such as a weakness found in an earlier
        task, or that the patterns need not be causes.""")
    part.weak(f"""We fitted a GLM with a {case.plan.link} link and compared it with tree-based
        models. Several coefficients were significant. More data would improve the model.""")
    part.why("It reports the work and not the findings, in jargon, and recommends nothing.")
    return finished(page, "Advise the client", "pa.1", "critique-assistant", 5)


def _findings(case: Case) -> tuple[str, str]:
    s, effects = case.story, level_effects(case)
    low, high = (end(effects, key=effects.__getitem__) for end in (min, max))
    subject = (
        f"the odds of {event(case).outcome} are" if case.plan.is_event else f"the {s.measure} is"
    )
    these, those = map(s.grouping.group.format, (high, low))
    ratio = fmt.num(exact.exp(effects[high] - effects[low]), 1)
    change = higher_or_lower(case.glm.estimates[s.gappy.name], 1)
    return (
        f"{subject} about {ratio} times as high for {these} as for {those}",
        f"{subject} {change} for each extra {s.gappy.variable.increment}",
    )


def _limit(case: Case) -> str:
    if case.plan.is_curved:
        return f"""One weakness is that the formula's estimates are too low where
            {case.story.steady.variable.subject} is very low or very high. We should correct that,
            and test it again, before it is used."""
    return """These are patterns in past data, which need not be causes and may shift. We should
        compare the estimates with actual results every quarter, and refit when they drift apart."""
