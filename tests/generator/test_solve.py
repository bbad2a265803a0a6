import json
from pathlib import Path
from random import Random

import pytest
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from examdrill.solve import cases
from tests.support import ALL_FORMATS, pdf_pages, run, write_xlsx

ROWS = [(1, "0.82"), (0, "0.70"), (1, "0.61"), (0, "0.45"), (1, "0.30"), (0, "0.12")]


def solve(text, *arguments, ok=True):
    Path("scores.csv").write_text(text, "utf-8")
    return run("solve", "scores.csv", *arguments, ok=ok)


def solved(text, *arguments):
    return json.loads(solve(text, "--json", *arguments).stdout)


def table(header, row):
    return "\n".join([header, *(row(i, y, s) for i, (y, s) in enumerate(ROWS, 1))])


CLEAN = table("outcome,score", lambda i, y, s: f"{y},{s}")


@pytest.mark.parametrize("seed", range(10))
def test_results_match_scikit_learn(seed):
    rng = Random(seed)
    outcomes = [0, 1, *(rng.randint(0, 1) for _ in range(rng.choice([3, 3000])))]
    scores = [rng.randint(-20, 20) + 5 * outcome for outcome in outcomes]
    text = "y,margin\n" + "".join(f"{y},{s / 10}\n" for y, s in zip(outcomes, scores, strict=True))
    [model] = solved(text, "--cutoff", "0.3")["models"]
    tn, fp, fn, tp = confusion_matrix(outcomes, [score >= 3 for score in scores]).ravel()
    assert model["cutoffs"] == [{"cutoff": 0.3, "tp": tp, "fp": fp, "fn": fn, "tn": tn}]
    assert model["auc"] == pytest.approx(roc_auc_score(outcomes, scores), abs=1e-12)
    assert model["average_precision"] == pytest.approx(
        average_precision_score(outcomes, scores), abs=1e-12
    )


def test_scores_compare_exactly_as_written():
    text = "y,s\n1,0.50000000000000000001\n0,0.5\n0,0.500\n0,0.49999999999999999999\n"
    [model] = solved(text)["models"]
    assert (model["auc"], model["cutoffs"][0]["fp"]) == (1, 2)
    assert solved("y,s\n1,0.5\n0,5e-1\n")["models"][0]["auc"] == 0.5


@pytest.mark.parametrize(
    "text",
    [
        table(",outcome,score", lambda i, y, s: f"{i - 1},{y}.0,{s}"),
        table('"","outcome","score"', lambda i, y, s: f'"{i}",{"TRUE" if y else "FALSE"},{s}'),
        table('"outcome" "score"', lambda i, y, s: f'"{i}" {y} {s}'),
        table(
            "Scores 2026\n\nscore;lapsed",
            lambda i, y, s: f"{s.replace('.', ',')};{'Yes' if y else 'no'}",
        ),
        table("id,age,y_true,y_pred,score", lambda i, y, s: f"{i},{30 + i},{y},{i % 2},{s[2:]}%"),
    ],
    ids=["pandas", "write.csv", "write.table", "excel", "wide"],
)
def test_files_as_tools_write_them(text):
    assert solved(text) == solved(CLEAN)


def test_a_spreadsheet():
    write_xlsx("scores.xlsx", [["outcome", "score"], *([bool(y), float(s)] for y, s in ROWS)])
    assert json.loads(run("solve", "scores.xlsx", "--json").stdout) == solved(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,score\n1,0,0.5\n0,1,0.2\n", "--outcome"),
        ("lapsed,label,score\n1,1,0.9\n1,0,0.2\n0,0,0.1\n", "--outcome"),
        ("y,age,income\n1,30,2.5\n0,40,3.5\n", "--score"),
        ("y,prob_0,prob_1\n1,0.2,0.8\n0,0.6,0.4\n", "--score"),
        ("y,score\nlapsed,0.5\nkept,0.2\n", "--positive"),
        ("y,score\n1,0.5\n2,0.2\n", "--positive"),
        (CLEAN.replace("0.61", "NA"), "row 4"),
        (CLEAN.replace("0.61", "1_0"), "row 4"),
        (CLEAN.replace("1,0.61", ",0.61"), "row 4"),
        (CLEAN.replace("1,0.61", "7,0.61"), "row 4"),
        (CLEAN.replace("0.61", "0,61"), "Row 4"),
        ('y,score\n1,"1,250"\n0,900\n', "two ways"),
        ("1,0.5\n0,0.2\n", "header"),
    ],
)
def test_it_asks_or_names_the_row_and_never_guesses(text, message):
    assert message in solve(text, ok=False).stderr


def test_the_row_limit(monkeypatch):
    monkeypatch.setattr(cases, "MAX_ROWS", 5)
    assert "limit of 5 rows" in solve(CLEAN, ok=False).stderr


def test_with_one_class_auc_is_undefined():
    text = "outcome,score\n0,0.7\n0,0.2\n"
    assert "AUC is undefined" in solve(text).stdout
    assert solved(text)["models"][0]["auc"] is None


def test_the_worked_solution_for_two_models():
    text = "y,glm,gbm\n1,0.80,0.95\n1,0.60,0.85\n0,0.95,0.50\n0,0.40,0.40\n0,0.20,0.20\n"
    result = solve(text)
    assert all(picked in result.stderr for picked in ("'y'", "'glm', 'gbm'", "'1'", "0.5"))
    output = " ".join(result.stdout.split())
    for line in (
        "Flagging nobody has accuracy 3/5 = 0.6000",
        "(4 + 0.5 × 0)/(2 × 3) ≈ 0.6667",
        "s > 0.5 the counts would be TP 2, FP 0, FN 0 and TN 3",
        "The rankings differ",
        "The labels agree",
    ):
        assert line in output


def test_it_prints_to_every_format_and_names_stay_text():
    text = CLEAN.replace("score", "$p_1$ *&* <b>")
    solve(text, *ALL_FORMATS, "-o", "report")
    assert len(list(Path("report").iterdir())) == 4
    assert "$p_1$ *&* &lt;b&gt;" in Path("report/solution.html").read_text("utf-8").replace(
        "&amp;", "&"
    )
    solve(text, "-o", "mine.pdf")
    assert "$p_1$ *&* <b>" in pdf_pages("mine.pdf")[0]
    assert "--force" in solve(text, "-o", "mine.pdf", ok=False).stderr
