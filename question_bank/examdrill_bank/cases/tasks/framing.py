"""The business problem, its data dictionary, and the task that frames it."""

from examdrill.author import Block, Bullets, Heading, Page, Problem
from examdrill.author import fmt, table
from examdrill_bank.cases.case import Case
from examdrill_bank.cases.stories import SCORING_STEP, Numeric
from examdrill_bank.cases.tasks import case_field, chooser, event, finished
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.scenarios.data_dictionary import Study
from examdrill_bank.common.wording import a, capitalised
from examdrill_bank.framing._situations import Situation
from examdrill_bank.framing.frame_the_problem import FrameTheProblem
from examdrill_bank.framing.usable_at_prediction import UsableAtPrediction

NEEDS = {
    "accuracy": "Nobody will need the reasons for any one prediction: only its accuracy matters.",
    "explain": "The auditors must be able to work out each prediction by hand, from one page.",
}


def preamble(case: Case) -> list[Block]:
    s, records, client = case.story, case.records, case.story.client
    rows = len(case.data.raw["set"])
    return [
        Heading("The business problem"),
        f"You are an actuary at {a(records.business.kind)}. {capitalised(client.client)} sends you "
        "this note:",
        f'*"{client.note}"*',
        f"{NEEDS[case.plan.goal]} The rules of the business bar the use of sex, ethnicity and "
        "religion, and none of the data reveals them.",
        f"Your assistant has gathered {rows:,} rows of data. {s.rows}",
        Heading("Data dictionary"),
        table(["Column", "Meaning", "Allowed values"], _dictionary(case), align="lll"),
    ]


def _dictionary(case: Case) -> list[tuple[str, str, str]]:
    s, plan = case.story, case.plan

    def numeric(column: Numeric, lead: str = "") -> tuple[str, str, str]:
        meaning = lead + column.variable.meaning.removeprefix("the ")
        return (
            column.name,
            meaning,
            f"{column.least} {f'to {column.most}' if column.most else 'or more'}",
        )

    allowed = "0 or 1" if plan.is_event else "Above 0" if plan.is_amount else "0 or more"
    rows = [
        (plan.target.name, s.meaning, allowed),
        *map(numeric, [s.exposure] if s.exposure else []),
        *map(numeric, s.numerics),
        (s.grouping.name, s.grouping.words, ", ".join(case.levels)),
        *((switch.name, f"Yes if {switch.yes}", "No, Yes") for switch in s.switches),
        *map(numeric, s.measures),
        ("set", "whether the row is for training or testing, drawn at random", "train, test"),
    ]
    return [(f"`{name}`", capitalised(meaning), values) for name, meaning, values in rows]


class _Note(FrameTheProblem):
    case: Case = case_field()

    @property
    def story(self) -> Situation:
        return self.case.story.client

    def write(self, page: Page) -> None:
        self._restate(page)


class _Offer(UsableAtPrediction):
    case: Case = case_field()

    @property
    def context(self) -> Setting[Event]:
        return Setting(self.case.records, event(self.case))

    @property
    def dictionary(self) -> Study:
        return self.case.story.study

    def write(self, page: Page, focus: str) -> None:
        self._leaking(page)
        self._advise(page, focus)


def frame(case: Case) -> Problem:
    page, study, cases = Page(), case.story.study, case.records.cases
    page.say(f"""The model will be used straight after step {SCORING_STEP} below, when every
        predictor in the data dictionary is known.""")
    page.say(Bullets(tuple(f"**Step {n}.** {text}" for n, text in enumerate(study.steps, 1))))
    page.say(f"""Another department offers {len(case.aucs)} more columns, as they stand in its
        database today. Each AUC is that of the column alone, in telling which {cases}
        {event(case).happen}.""")
    columns = [(name, study.columns[name], auc) for name, auc in case.aucs.items()]
    rows = [(f"`{name}`", c.meaning, c.source, fmt.num(auc)) for name, c, auc in columns]
    page.say(table(["Variable", "Meaning", "Recorded", "AUC"], rows))
    offer = _Offer(study="lapse", aucs=case.aucs, step=SCORING_STEP, case=case)
    offer.write(page, chooser(case, "frame").choice(list(case.aucs)))
    _Note(situation=case.story.situation, case=case).write(page)
    return finished(page, "Frame the problem", "pa.1", "usable-at-prediction", 2, 3, 3)
