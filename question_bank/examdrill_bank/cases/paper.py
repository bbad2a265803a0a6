"""A case's paper: its tasks in order, and the files from which R prints its listings."""

from examdrill.author import CaseStudy, Code
from examdrill_bank.cases import preparation
from examdrill_bank.cases.case import Case
from examdrill_bank.cases.exhibits.reduction import Loadings
from examdrill_bank.cases.script import script
from examdrill_bank.cases.simulation import as_csv
from examdrill_bank.cases.tasks import advice, exploring, features, framing, glms, trees

# Later tasks refer to earlier ones by number.
TASKS = (
    framing.frame,
    exploring.audit,
    exploring.single_columns,
    exploring.relations,
    features.merge,
    features.reduce,
    glms.set_up,
    glms.select,
    glms.interpret,
    trees.single_tree,
    trees.ensemble,
    advice.compare,
    advice.advise,
)


def paper(case: Case) -> CaseStudy:
    steps: list[Code | list[str]] = [
        case.audit.listing,
        preparation.cleaning(case.plan),
        case.spread.listing,
        preparation.filling(case.plan),
        case.correlations.listing,
        preparation.reducing(case.plan),
        *([case.reduction.listing] if isinstance(case.reduction, Loadings) else []),
        case.selection,
        case.summary,
        case.tree.listing,
    ]
    return CaseStudy(
        preamble=framing.preamble(case),
        tasks=[task(case) for task in TASKS],
        files={"data.csv": as_csv(case.data.raw), "exhibits.R": script(steps)},
    )
