import re

import pytest

from examdrill.errors import GivenError
from examdrill.model.blocks import Table
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed

# The step of each printed source, by its words alone. Any other is of the first step.
SOURCES = {
    4: "overwritten|no history|Accounts|Mailing|Claims system|bill|^Billing|Closing survey"
    "|(Emergency|Ambulance|Collections) log",
    3: "First year's|Adjuster's|Strip-down|Photo upload|check-up|Discharge note|Loan contract",
    2: "Underwriters|on issue|Phone report|Garage's|Health survey|First day's|Bureau's|Doctor's",
}
BARRED = re.compile("sex|ethnic|religion|Mrs|maiden|language|born|surname|worship|faith")


def step_of(source):
    if source.startswith("Step"):
        return int(source[-1])
    if source == "First year's billing":
        return 3
    return next((step for step, words in SOURCES.items() if re.search(words, source)), 1)


def test_keys_follow_from_the_printed_dictionary():
    for problem in drawn("usable-at-prediction", 60):
        [dictionary] = [block for block in problem.stem if isinstance(block, Table)]
        steps = {name.strip("`"): step_of(source) for name, _, source, _ in dictionary.rows}
        asked, now = parts(problem), problem.given["step"]
        assert set(asked["leaks"].answer) == {name for name in steps if steps[name] > now}
        barred = {row[0].strip("`") for row in dictionary.rows if BARRED.search(row[1])}
        assert set(asked["barred"].answer) == barred
        if then := problem.given.get("other_step"):
            moved = {name for name, step in steps.items() if (step > now) != (step > then)}
            assert set(asked["moved"].answer) == moved
        focus = problem.given["focus"]
        assert asked["advise"].answer.startswith("Leave") == (steps[focus] > now or focus in barred)


@pytest.mark.parametrize(("step", "leaks"), [(1, "stay, later_cost"), (3, "later_cost")])
def test_length_of_stay_leaks_at_admission_and_not_at_discharge(step, leaks):
    aucs = {"past_stays": 0.65, "stay": 0.61, "later_cost": 0.94, "language": 0.53}
    problem = posed("usable-at-prediction", study="readmission", aucs=aucs, step=step)
    assert (keys(problem)["leaks"], keys(problem)["barred"]) == (leaks, "language")
    part = parts(problem)["leaks"]
    assert mark(problem, part, leaks.upper().replace(",", " and"), {}).verdict == "right"
    assert mark(problem, part, leaks.replace("_", " "), {}).verdict == "right"
    assert mark(problem, part, f"{leaks}, past stays", {}).verdict == "wrong"
    assert mark(problem, part, f"{leaks}, past_stays", {}).misconception == "dropped-valid-history"


def test_an_unknown_variable_is_refused_with_the_known_ones():
    with pytest.raises(GivenError, match=r"'aucs'.*past_stays"):
        posed("usable-at-prediction", study="readmission", aucs={"x": 0.6, "age": 0.6}, step=1)
