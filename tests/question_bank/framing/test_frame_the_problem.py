import re

import pytest

from examdrill.errors import GivenError
from examdrill.model.blocks import Bullets
from examdrill.model.marker import mark
from examdrill_bank.framing._situations import situations
from tests.support import drawn, keys, parts, posed


def analytics(request):
    """The kind of a request, by its grammar."""
    if re.search(r"should (?!we expect)|\bbest\b|will .*(the most|most cheaply|shortest)", request):
        return "prescriptive"
    is_future = re.search(r"\bwill\b|likely|should we expect", request)
    return "predictive" if is_future else "descriptive"


def learning(project):
    if not project.startswith(("Predict", "Estimate", "Use")):
        return "unsupervised"
    return "classification" if re.search("whether|code|numbered", project) else "regression"


def test_requests_and_projects_are_classified_as_their_wording_says():
    for problem in drawn("frame-the-problem", 100):
        asked = parts(problem)
        if "analytics" in asked:
            [listed] = [block.items for block in problem.stem if isinstance(block, Bullets)]
            wanted = [text[2] for text in listed if analytics(text) == problem.given["wanted"]]
            assert list(asked["analytics"].answer) == wanted
        if part := asked.get("learning"):
            kinds = list(map(learning, part.texts))
            kind = learning(part.lettered[part.key])
            assert (len(kinds), kinds.count(kind)) == (5, 1)
            assert kind in part.prompt


def test_the_next_step_answers_the_printed_findings():
    remedies = {
        "Nobody has kept|wiped": "Gather",
        "months after|only once": "Look",
        "ruled out|exactly as before": "Settle",
        "only for": "Seek",
    }
    for problem in drawn("frame-the-problem", 100)[200:]:
        [findings] = [" ".join(block.items) for block in problem.stem if isinstance(block, Bullets)]
        [verb] = [v for signs, v in remedies.items() if re.search(signs, findings)] or ["Build"]
        part = parts(problem)["next-step"]
        assert part.lettered[part.key].startswith(verb)


@pytest.mark.parametrize("kind", ["targets", "units", "measures"])
def test_the_right_option_is_not_usually_the_longest(kind):
    sizes = [list(map(len, getattr(situation, kind))) for situation in situations().values()]
    assert sum(right > max(wrong) for right, *wrong in sizes) <= 0.45 * len(sizes)


def test_a_users_own_requests():
    requests = {"What did we sell?": "descriptive", "What should we charge?": "prescriptive"}
    problem = posed("frame-the-problem", situation="lapse", requests=requests)
    assert keys(problem)["analytics"] == "none"
    assert mark(problem, parts(problem)["analytics"], "none of them", {}).verdict == "right"
    wrong = mark(problem, parts(problem)["analytics"], "q", {})
    assert wrong.misconception == "predictive-or-prescriptive"


def test_projects_with_no_lone_kind_are_refused():
    with pytest.raises(GivenError, match="'projects'"):
        posed("frame-the-problem", situation="lapse", projects={"A": "amount", "B": "count"})
