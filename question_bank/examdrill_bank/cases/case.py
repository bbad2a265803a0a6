"""A data set that clearly shows all that its plan plants, and every figure printed from it."""

from random import Random

from examdrill.author import pick
from examdrill_bank.cases.exhibits import exploration, reduction, trees
from examdrill_bank.cases.exhibits.regression import Regression
from examdrill_bank.cases.fitting import Unclear
from examdrill_bank.cases.plan import Plan
from examdrill_bank.cases.preparation import Prepared
from examdrill_bank.cases.simulation import simulate


class Case:
    """Raises `Unclear`, and does the cheap work first so that a failure costs little."""

    def __init__(self, rng: Random, plan: Plan) -> None:
        self.plan, self.story, self.records = plan, plan.story, plan.records
        self.data = data = Prepared(plan, simulate(rng, plan))
        self.cells = exploration.cells(plan, data)
        self.gaps = exploration.gaps(plan, data)
        self.levels = exploration.levels(plan, data)
        self.correlations = exploration.correlations(plan, data)
        self.glm = Regression(plan, data)
        self.spread = exploration.spread(plan, data)
        self.audit = exploration.audit(plan, data)
        self.aucs = exploration.lone_aucs(plan, data)
        self.threshold = exploration.outcome(plan, data).threshold
        self.tree = trees.SingleTree(plan, data)
        self.summary, self.selection = self.glm.summary, self.glm.selection
        self.intercept = self.glm.intercept_at_medians(but=self.story.gappy.name)
        self.reduction: reduction.Clusters | reduction.Loadings = (
            reduction.clusters(rng, plan, data) if plan.clusters else reduction.loadings(plan, data)
        )
        self.ensemble: trees.Forest | trees.Boosting = (
            trees.Forest(rng, plan, data)
            if plan.ensemble == "forest"
            else trees.Boosting(plan, data)
        )
        predicted = {"glm": self.glm.predicted, "tree": self.tree.predicted}
        predicted[plan.ensemble] = self.ensemble.predicted
        self.train_scores, self.test_scores = trees.scores(plan, data, predicted)
        # What a task chooses for itself, such as which claim to judge.
        self.seed = rng.getrandbits(64)


def draw_case(rng: Random, plan: Plan) -> Case:
    """Only the data are drawn again, so that no lesson is rarer for being hard to show."""

    def attempt() -> Case | None:
        try:
            return Case(rng, plan)
        except Unclear:
            return None

    case = pick.draw_until(attempt, bool)
    assert case
    return case
