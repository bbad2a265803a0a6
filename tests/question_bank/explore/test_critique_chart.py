import numpy as np
import pytest

from examdrill.errors import GivenError
from examdrill.model.marker import mark
from examdrill.model.plots.model import Label, Line, Plot
from tests.support import drawn, keys, parts, posed, value


def flaws_seen(chart):
    names = [name for _, name in chart.x.ticks]
    has_line = any(isinstance(drawn_mark, Line) for drawn_mark in chart.marks)
    is_time = names[0].isdigit()
    seen = {
        "counts": chart.y.title.startswith("Number"),
        "cut": chart.y.low > 0,
        "lines": has_line and not is_time,
        "uneven": is_time and len(set(np.diff(list(map(int, names))))) > 1,
    }
    return [flaw for flaw, is_seen in seen.items() if is_seen] or ["sound"]


def test_keys_follow_from_what_is_drawn():
    for problem in drawn("critique-chart"):
        asked, sizes = parts(problem), np.array(list(problem.given["sizes"].values()))
        charts = [block for block in problem.stem if isinstance(block, Plot)]
        for name, chart in zip(("flaw", "trend-flaw"), charts, strict=False):
            assert flaws_seen(chart) == [asked[name].answer]
        labels = [m.text.replace(",", "") for m in charts[0].marks if isinstance(m, Label)]
        shown, names = np.array(labels, float), [name for _, name in charts[0].x.ticks]
        rates = 100 * shown / sizes if asked["flaw"].answer == "counts" else shown
        if asked["flaw"].answer == "counts":
            assert rates.argmax() != shown.argmax()
        if "rank" in asked:
            assert asked["rank"].key == " > ".join(names[at] for at in np.argsort(-rates))
        elif "ratio" in asked:
            assert value(asked["ratio"]) == pytest.approx(rates[0] / rates[-1])
        else:
            assert value(asked["overall"]) == pytest.approx(np.average(rates, weights=sizes))


def test_a_tax_rate_on_a_cut_axis():
    given = {"rates": {"Now": 35, "Later": 39.6}, "sizes": {"Now": 1000, "Later": 1000}}
    problem = posed("critique-chart", **given, flaw="cut")
    assert keys(problem)["ratio"] == "0.88"
    assert mark(problem, parts(problem)["flaw"], "truncated axis", {}).verdict == "right"
    assert mark(problem, parts(problem)["flaw"], "no flaw", {}).misconception == "missed-cut-axis"
    with pytest.raises(GivenError, match="'flaw'"):
        posed("critique-chart", **given, flaw="counts")
