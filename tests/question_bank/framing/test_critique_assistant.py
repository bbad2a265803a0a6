import re
from collections import Counter

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import accuracy_score, precision_score, recall_score

from examdrill.errors import GivenError
from examdrill.model.blocks import Bullets, Code
from examdrill.model.marker import mark
from tests.support import drawn, keys, parts, posed, value

# Words that only the true version of each claim of principle has.
PRINCIPLES = {
    "cutoff": "A lower cutoff",
    "rarer": "smaller share",
    "bound": "no limit",
    "tuning": "flatter",
    "cause": "does not prove",
    "scale": "as a percentage",
    "units": "depends on its units",
}


def of_flags(f, _):
    """What each true claim must say, the figure that is asked for, and whether to go ahead."""
    cells = {"y_true": [1, 0, 1, 0], "y_pred": [1, 1, 0, 0]}
    cells["sample_weight"] = [f["tp"], f["fp"], f["fn"], f["tn"]]
    accuracy, idle = (
        accuracy_score(**cells),
        np.average([0, 1, 0, 1], weights=cells["sample_weight"]),
    )
    net = f["tp"] * (f["saving"] - f["cost"]) - f["fp"] * f["cost"]
    truths = {
        "caught": f["tp"],
        "missed": f["fn"],
        "cleared": f["tn"],
        "sensitivity": 100 * recall_score(**cells),
        "false-alarms": 100 * (1 - precision_score(**cells)),
        "accuracy": 100 * accuracy,
        "baseline": "higher" if accuracy > idle else "lower",
    }
    return truths, net, net > 0


def of_models(f, _):
    def best(data):
        return "GLM" if f[f"glm_{data}"] < f[f"forest_{data}"] else "forest"

    gaps = {
        name: f[f"{name.lower()}_test"] / f[f"{name.lower()}_train"] for name in ("GLM", "forest")
    }
    change = 100 * (f["forest_test"] / f["glm_test"] - 1)
    assert abs(change + f["hurdle"]) > 2.5
    truths = {
        "training": f"The {best('train')} fits",
        "testing": f"the {best('test')} does",
        "expected": f["forest_test"],
        "gain": 100 - 100 * f["glm_test"] / f["mean_test"],
        "explained": 100 - 100 * f["glm_train"] ** 2 / f["mean_train"] ** 2,
        "gap": 100 * gaps["forest"] - 100,
        "overfit": f"overfitting in the {max(gaps, key=gaps.get)}",
    }
    return truths, change, change <= -f["hurdle"]


def of_glm(f, problem):
    levels = re.search(r"levels (\w+), (\w+) and (\w+)", problem.stem[0]).groups()
    [listing] = [block.text for block in problem.stem if isinstance(block, Code)]
    rows = dict(re.findall(r"[a-z]([A-Z]\w+) +(\S+)", listing))
    effects = {level: float(rows.get(level, 0)) for level in levels}
    z = abs(f["near"] / f["near_error"])
    assert not 0.01 < 2 * norm.sf(z) < 0.15
    truths = {
        "direction": "rises as" if f["slope"] > 0 else "falls as",
        "baseline": f"with {min(effects, key=lambda level: abs(effects[level]))}.",
        "extreme": f"{max(effects, key=effects.get)} has",
        "percent": f"about {abs(100 * np.expm1(f['far'])):.0f}%",
        "slope": f"about {np.exp(f['slope']) ** 10:.2f}",
        "interval": norm.interval(0.95, f["far"], f["far_error"]),
    }
    return truths, z, 2 * norm.sf(z) < 0.05


def holds(truth, text):
    if isinstance(truth, str):
        return truth in text
    numbers = [float(n.replace(",", "")) for n in re.findall(r"-?\d[\d,]*(?:\.\d+)?", text)]
    if isinstance(truth, tuple):
        return numbers[-2:] == pytest.approx(truth, abs=0.0051)
    return numbers[0] == pytest.approx(truth, abs=0.501)


def test_each_printed_statement_and_the_advice_are_checked_afresh():
    planted = Counter()
    for problem in drawn("critique-assistant", 25):
        given, asked = problem.given, parts(problem)
        solve = {"flags": of_flags, "models": of_models, "glm": of_glm}[given["output"]]
        truths, figure, go = solve({n: float(x) for n, x in given["figures"].items()}, problem)
        [memo] = [block.items for block in problem.stem if isinstance(block, Bullets)]
        said = zip(given["claims"], memo, strict=True)
        wrong = [text[2] for name, text in said if not holds((PRINCIPLES | truths)[name], text)]
        assert list(asked["errors"].answer) == wrong
        planted[len(wrong)] += 1
        if "figure" in asked:
            assert value(asked["figure"]) == pytest.approx(figure)
        opening = asked.get("opening")
        advice = opening.lettered[opening.key] if opening else asked["rewrite"].answer
        assert advice.startswith(("Act", "Switch", "Budget")) == go
    assert set(planted) == {0, 1, 2}


DEFAULTS = {"tp": 81, "fp": 23, "fn": 252, "tn": 9644, "cost": 120, "saving": 100}


def test_a_memo_on_the_default_data_of_islr():
    claims = {"sensitivity": False, "baseline": True, "missed": True}
    given = {"output": "flags", "setting": "arrears", "figures": DEFAULTS}
    problem = posed("critique-assistant", claims=claims, **given)
    assert (keys(problem)["errors"], keys(problem)["figure"]) == ("P", "-4380")
    assert "about 78%" in problem.stem[-1].items[0]
    assert mark(problem, parts(problem)["errors"], "statement P", {}).verdict == "right"
    assert mark(problem, parts(problem)["figure"], "-$4,380", {}).verdict == "right"
    with pytest.raises(GivenError, match="'claims'"):
        posed("critique-assistant", claims=claims | {"accuracy": False}, **given)
