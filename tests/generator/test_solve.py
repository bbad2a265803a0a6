import json
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest
from openpyxl import load_workbook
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


def test_the_model_limit():
    header = ",".join(f"model{letter}" for letter in "abcdefghi")
    assert "At most 8" in solve(f"y,{header}\n1{',0.9' * 9}\n0{',0.3' * 9}", ok=False).stderr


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
    assert len(list(Path("report").iterdir())) == 5
    assert "$p_1$ *&* &lt;b&gt;" in Path("report/solution.html").read_text("utf-8").replace(
        "&amp;", "&"
    )
    solve(text, "-o", "mine.pdf")
    assert "$p_1$ *&* <b>" in pdf_pages("mine.pdf")[0]
    assert "--force" in solve(text, "-o", "mine.pdf", ok=False).stderr


def results(text, *arguments):
    """The JSON without the models' names."""
    found = solved(text, *arguments)
    return {**found, "models": [{**model, "name": ""} for model in found["models"]]}


def written(header, row, cases=ROWS, cutoff="0.5"):
    """`row` has y and h, the outcome and the prediction, as 0 or 1, and Y and H as words; p and q,
    the probabilities of 1 and 0; c, the confidence in h; x, an input; and i, the row's number."""
    lines = [header]
    for i, (y, text) in enumerate(cases, 1):
        p = Decimal(text)
        h = int(p >= Decimal(cutoff))
        c, x, words = p if h else 1 - p, i * 37 % 100, ("No", "Yes")
        fields = {"y": y, "h": h, "p": p, "q": 1 - p, "c": c, "x": x, "i": i}
        fields |= {"Y": words[y], "H": words[h], "G": ("good", "bad")[y]}
        fields |= {"wy": f"{2 - y}:{words[y]}", "wh": f"{2 - h}:{words[h]}"}
        fields |= {"wrong": "+" * (y != h), "star": "*" * h, "unstar": "*" * (1 - h)}
        lines.append(row.format(**fields))
    return "\n".join(lines)


TOOLS = {
    "predict_proba": (",y,0,1", "{i},{y},{q},{p}"),
    "pandas": ("y_true,y_pred,prob_0,prob_1", "{y},{h},{q},{p}"),
    "numpy": ("y,proba", "{y},[{q} {p}]"),
    "PyCaret 3": ("age,target,prediction_label,prediction_score", "{x},{y},{h},{c}"),
    "PyCaret 2": ("age,target,Label,Score", "{x},{Y},{H},{c}"),
    "PyCaret raw": ("y,prediction_label,prediction_score_0,prediction_score_1", "{y},{h},{q},{p}"),
    "own prediction_score": ("y,prediction_label,prediction_score", "{y},{h},{p}"),
    "H2O": ("actual,predict,p0,p1", "{y},{h},{q},{p}"),
    "caret": ("pred,obs,No,Yes,rowIndex,cp,Resample", "{H},{Y},{q},{p},{i},0.01,Fold{h}"),
    "tidymodels": (".pred_class,.pred_No,.pred_Yes,.row,truth", "{H},{q},{p},{i},{Y}"),
    "mlr3": ("row_ids,truth,response,prob.Yes,prob.No", "{i},{Y},{H},{p},{q}"),
    "Spark": (
        "label,features,rawPrediction,probability,prediction",
        '{y}.0,"[{x},1.5]","[-{p},{p}]","[{q},{p}]",{h}.0',
    ),
    "Spark, flat": ("label,prediction,probability", "{y}.0,{h}.0,{p}"),
    "KNIME": ("sex,Churn,P (Churn=0),P (Churn=1),Prediction (Churn)", "{h},{y},{q},{p},{h}"),
    "KNIME, confidence": (
        "Churn,Prediction (Churn),Prediction (Churn) (Confidence)",
        "{y},{h},{c}",
    ),
    "RapidMiner": (
        "share;Lapsed;confidence(No);confidence(Yes);prediction(Lapsed)",
        "0.{x};{Y};{q};{p};{H}",
    ),
    "Weka": (
        "=== Predictions on test data ===\n\ninst#,actual,predicted,error,prediction",
        "{i},{wy},{wh},{wrong},{c}",
    ),
    "Weka, distribution": (
        "inst#,actual,predicted,error,distribution,",
        "{i},{wy},{wh},{wrong},{star}{p},{unstar}{q}",
    ),
    "SAS": ("BAD,P_BAD0,P_BAD1", "{y},{q},{p}"),
    "synonyms": ("y,neg_prob,pos_prob", "{y},{q},{p}"),
    "words for numbers": ("y,p0,p1", "{Y},{q},{p}"),
    "only .pred_0": ("truth,.pred_0", "{y},{q}"),
    "capitals": ("TRUTH,.PRED_0", "{y},{q}"),
    "only No": ("obs,No", "{Y},{q}"),
    "only P(y=0)": ("y,P(y=0)", "{y},{q}"),
    "only not": ("churn,prob_not_churn", "{y},{q}"),
    "only no": ("churn,p_no_churn", "{y},{q}"),
    "no in the outcome's name": ("no_show,prob_no_show", "{y},{p}"),
}


@pytest.mark.parametrize("size", [len(ROWS), 300])
@pytest.mark.parametrize("tool", TOOLS)
def test_each_tools_file_gives_the_positive_classs_results(tool, size):
    rng = Random(size)
    drawn = (rng.randint(1, 99) for _ in range(size - len(ROWS)))
    rows = [*ROWS, *((int(rng.randint(0, 100) < p), f"0.{p:02}") for p in drawn)]
    text, (outcomes, scores) = written(*TOOLS[tool], rows), zip(*rows, strict=True)
    found = results(text)
    assert found == results(written("outcome,score", "{y},{p}", rows))
    assert found["models"][0]["auc"] == pytest.approx(
        roc_auc_score(outcomes, [*map(float, scores)])
    )


@pytest.mark.parametrize(
    ("header", "row", "flags"),
    [
        ("y,.pred_bad,.pred_good", "{G},{p},{q}", "--positive bad"),
        ("y,.pred_bad,.pred_good", "{G},{p},{q}", "--positive bad --score .pred_good"),
        ("y,good_score", "{G},{q}", "--positive bad"),
        ("y,.pred_0,.pred_1", "{y},{q},{p}", "--score .pred_0"),
        ("y,0,1", "{y},{q},{p}", "--score 0"),
        ("y,logit_0,logit_1", "{y},-{p},{p}", ""),
        ("y,score", "{y},{q}", "--points-to 0"),
        ("y,prob_0", "{y},{p}", "--points-to 1"),
        ("y,said,score", "{y},{h},{c}", "--confidence-in said"),
        ("y,pred,score", "{y},{h},{q}", "--points-to no"),
        ("y,p", '{G},"[{p},{q}]"', "--positive bad --score p --points-to good"),
    ],
)
def test_flags_keep_to_the_positive_class(header, row, flags):
    assert results(written(header, row), *flags.split()) == results(CLEAN)


@pytest.mark.parametrize("tool", ["H2O", "PyCaret 3", "Spark", "only .pred_0"])
def test_the_other_class_as_positive(tool):
    expected = results(written("y,score", "{y},{q}"), "--positive", "0")
    assert expected["models"][0]["auc"] == pytest.approx(2 / 3)
    assert results(written(*TOOLS[tool]), "--positive", "0") == expected
    assert results(written("y,p1", "{y},{p}"), "--positive", "0") == expected


@pytest.mark.parametrize("cutoff", ["0.25", "0.65", "0.8"])
def test_confidence_under_any_cutoff(cutoff):
    rows = [*ROWS, (0, "0.02"), (1, "0.97")]
    found = results(written(*TOOLS["PyCaret 3"], rows, cutoff))
    assert found == results(written("y,score", "{y},{p}", rows))


def test_two_models_with_a_column_for_each_class():
    text = written("y,glm_p0,glm_p1,gbm_p0,gbm_p1", "{y},{q},{p},0.{h}5,0.{h}5")
    text = text.replace("0.15,0.15", "0.15,0.85").replace("0.05,0.05", "0.95,0.05")
    assert [model["name"] for model in solved(text)["models"]] == ["glm_p1", "gbm_p1"]


def test_a_sorted_file_whose_first_rows_have_one_class():
    rows = [(0, "0.2"), (0, "0.7")] * 1100 + [(1, "0.6")] * 3
    text = written("obs,bad,good", "{G},{p},{q}", rows)
    assert results(text, "--positive", "bad") == results(written("y,s", "{y},{p}", rows))
    assert "--outcome" in solve(written("lapsed,urban,s", "{y},{h},{p}", rows), ok=False).stderr


def test_one_minus_a_score_is_exact_and_the_solution_says_so():
    text = "y,prob_0\n1,0.9\n1,1e-40\n0,2e-40\n0,0.95\n"
    [model] = solved(text, "--cutoff", "0.1")["models"]
    assert (model["auc"], model["cutoffs"][0]["tp"]) == (0.75, 2)
    result = solve(text)
    assert all("1 minus it" in " ".join(out.split()) for out in (result.stdout, result.stderr))


@pytest.mark.parametrize(
    ("header", "row", "flags", "message"),
    [
        ("id,prediction,probability", "{i},{h},{p}", "", "--outcome"),
        ("smoker,y_pred,probability", "{y},{h},{p}", "", "--outcome"),
        ("id,churn,probability", "{i},{h},{p}", "", "--outcome"),
        ("label,score", "{H},{c}", "", "--outcome"),
        ("y,age,y_pred", "{y},{x},{h}", "", "--score"),
        ("y,p0,p1", "{G},{q},{p}", "--positive bad", "--score"),
        ("y,prob_1,prob_2", "{y},{q},{p}", "", "--score"),
        ("y,glm_0", "{y},{q}", "", "--points-to"),
        ("y,prob_no_show", "{y},{p}", "", "--points-to"),
        ("y,prob_0,prob_1", "{y},{p},0.{x}", "", "--points-to"),
        ("y,pred,prob", "{y},{h},{q}", "", "--points-to"),
        ("y,pred,prob", "{y},{h},{p}", "--positive 0", "--points-to"),
        ("y,prob", '{Y},"[{q},{p}]"', "", "--points-to"),
        ("y,score", "{y},{p}", "--points-to maybe", "no outcome is 'maybe'"),
        ("y,prob_0", "{y},{x}", "", "--positive"),
        ("y,confidence", "{y},{c}", "", "--confidence-in"),
        ("y,pred,confidence", "{y},{h},0.{x}", "", "--confidence-in"),
        ("y,pred,glm,gbm", "{y},{h},{p},{c}", "", "--confidence-in"),
        ("y,label,score", "{y},LABEL_{h},{c}", "", "row 2 ('LABEL_1')"),
        ("y,h,glm,gbm", "{y},{h},{p},{c}", "--confidence-in h", "once for each"),
    ],
)
def test_a_file_with_two_readings_stops(header, row, flags, message):
    assert message in solve(written(header, row), *flags.split(), ok=False).stderr


@pytest.mark.parametrize(
    ("header", "row", "flags", "auc", "note"),
    [
        ("y,score", "{y},{q}", "", 1 / 3, "below 0.5"),
        ("y,glm_0", "{y},{p}", "--score glm_0", 2 / 3, "may be the score for '0'"),
        ("y,p0,p1", "{G},{q},{p}", "--positive bad --score p1", 2 / 3, "score for 'good'"),
        ("churn,score", "{h},{p}", "--outcome churn", 1, ""),
        ("y,y_pred", "{y},{h}", "", 2 / 3, "holds predicted labels"),
        ("model,y,score", "m{h},{y},{p}", "", 2 / 3, "taken together"),
    ],
)
def test_a_doubtful_score_stands_with_a_note(header, row, flags, auc, note):
    result = solve(written(header, row), "--json", *flags.split())
    assert json.loads(result.stdout)["models"][0]["auc"] == pytest.approx(auc)
    assert note in result.stderr


def column(*scores):
    return "y;score\n" + "".join(f"{i % 2};{score}\n" for i, score in enumerate(scores, 1))


@pytest.mark.parametrize(
    ("scores", "flags", "plain"),
    [
        (("1.250", "980,5", "1.100", "700,25"), "", (1250, 980.5, 1100, 700.25)),
        (("1,250", "980.5", "1,100.5", "700"), "", (1250, 980.5, 1100.5, 700)),
        (("1.250,5", "2", "1.100", "1.000.000"), "", (1250.5, 2, 1100, 1000000)),
        (("1\u202f250,5", "980", "1 100", "−7,5"), "", (1250.5, 980, 1100, -7.5)),
        (("1'250.5", "980", "1'100", "7.5"), "", (1250.5, 980, 1100, 7.5)),
        (("1,250", "0,5", "2", "1,5E-3"), "", (1.25, 0.5, 2, 0.0015)),
        (("1.125", "2", "3.375", "1.001"), "", ("1.1250", 2, 3.375, 1.001)),
        (("90,5 %", "0", "1e1%", "30%"), "", (0.905, 0, 0.1, 0.3)),
        (("1.250", "980"), "--decimal comma", (1250, 980)),
        (("1.250", "980"), "--decimal point", (1.25, 980)),
        (("1,250", "980"), "--decimal point", (1250, 980)),
    ],
)
def test_a_column_has_one_notation(scores, flags, plain):
    cutoffs = [f"--cutoff={number}" for number in plain]
    assert solved(column(*scores), *cutoffs, *flags.split()) == solved(column(*plain), *cutoffs)


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (("90%", "20", "60%"), "none in row 3 ('20')"),
        (("90%", "0.2", "60%"), "none in row 3 ('0.2')"),
        (("0.5", "0,25"), "decimal comma in row 3"),
        (("1.250", "980"), "--decimal point or --decimal comma"),
        (("1.250", "1,100"), "two ways"),
        (("1.000", "0,85"), "two ways in row 2"),
        (("1.250", "1100,5"), "two ways in row 2"),
        (("0.5", "1e-99999999999999999999"), "row 3"),
    ],
)
def test_a_column_in_two_notations_stops(scores, message):
    assert message in solve(column(*scores), ok=False).stderr


def test_a_spreadsheet_with_some_cells_shown_as_percentages():
    write_xlsx("scores.xlsx", [["outcome", "score"], *([y, float(s)] for y, s in ROWS)])
    book = load_workbook("scores.xlsx")
    book.active["B2"].number_format = book.active["B5"].number_format = "0%"
    book.active["B3"] = "70%"
    book.save("scores.xlsx")
    assert json.loads(run("solve", "scores.xlsx", "--json").stdout) == solved(CLEAN)


def test_a_named_code_page():
    Path("scores.csv").write_text(CLEAN.replace("score", "skóre_č"), "cp1250")
    result = run("solve", "scores.csv", "--json", "--encoding", "cp1250")
    assert json.loads(result.stdout)["models"][0]["name"] == "skóre_č"
