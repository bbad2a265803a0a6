import csv
import hashlib
import io
import re
import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from sklearn.metrics import roc_auc_score

from examdrill.author import Table
from examdrill.bank.checking.marks import marking_fault
from examdrill.bank.checking.sums import false_sum
from examdrill_bank.cases import draw
from examdrill_bank.cases.plan import draw_plan
from examdrill_bank.cases.stories import CATALOGUE
from tests.question_bank.cases.papers import STORIES, drawn
from tests.support import BANK, parts, value

PAPERS = [(story, seed) for story in STORIES for seed in range(2)]
WEIGHTS = {"pa.1": (10, 20), "pa.2": (20, 30), "pa.3": (10, 20), "pa.4": (25, 35), "pa.5": (10, 20)}


def rows_of(study):
    return list(csv.DictReader(io.StringIO(study.files["data.csv"])))


def table_of(blocks, place=0):
    rows = [block for block in blocks if isinstance(block, Table)][place].rows
    return {row[0].strip("`"): row[1:] for row in rows}


def is_allowed(cell, allowed):
    if ends := re.fullmatch(r"(\d+) (?:to (\d+)|or more)", allowed):
        return cell == "NA" or int(ends[1]) <= int(cell) <= float(ends[2] or "inf")
    return int(cell) > 0 if allowed == "Above 0" else cell in re.split(", | or ", allowed)


def sound_rows(study):
    dictionary = table_of(study.preamble)
    return [
        row
        for row in rows_of(study)
        if all(is_allowed(row[name], allowed) for name, (_, allowed) in dictionary.items())
    ]


def test_each_kind_of_target_is_in_two_businesses():
    pairs = {(target.family, records.business) for records, target in CATALOGUE.values()}
    assert Counter(family for family, _ in pairs) == {"binomial": 2, "poisson": 2, "Gamma": 2}


@pytest.mark.parametrize(("story", "seed"), PAPERS)
def test_a_paper_keeps_to_the_weights_and_is_sound(story, seed):
    _, study = drawn(story, seed)
    assert (len(study.tasks), sum(task.marks for task in study.tasks)) == (13, 70)
    for area, (low, high) in WEIGHTS.items():
        assert low <= sum(task.marks for task in study.tasks if task.area == area) / 0.7 <= high
    assert sum(p.marks for task in study.tasks for p in task.parts if p.kind == "written") > 45
    for task in study.tasks:
        assert task.area in {outcome[:4] for outcome in BANK.entry(task.question).question.serves}
        assert (marking_fault(task), false_sum(task)) == (None, None)


@pytest.mark.parametrize("story", STORIES)
def test_the_audits_key_is_what_the_dictionary_forbids_in_the_file(story):
    _, study = drawn(story)
    rows, dictionary = rows_of(study), table_of(study.preamble)
    faulty = {
        name
        for name, (_, allowed) in dictionary.items()
        if not all(is_allowed(row[name], allowed) for row in rows)
    }
    assert faulty == set(parts(study.tasks[1])["faulty"].answer) != set()
    assert f"leaves {len(sound_rows(study)):,} rows" in study.tasks[2].stem[0]
    assert rows[0].keys() == dictionary.keys() | table_of(study.tasks[0].stem).keys()


@pytest.mark.parametrize("story", STORIES)
def test_the_offered_columns_the_gaps_and_the_merged_level_follow_from_the_file(story):
    case, study = drawn(story)
    rows, s = sound_rows(study), case.story
    y = [int(row[case.plan.target.name]) for row in rows]
    sizes = [int(row[s.exposure.name]) if s.exposure else 1 for row in rows]
    limit = re.search(r"over \W*([\d,.]*\d)|$", study.tasks[0].stem[2])[1] or "0"
    events = [a / b > float(limit.replace(",", "")) for a, b in zip(y, sizes, strict=True)]
    for name, (*_, shown) in table_of(study.tasks[0].stem).items():
        assert f"{roc_auc_score(events, [int(row[name]) for row in rows]):.2f}" == shown

    gaps = [event for event, row in zip(events, rows, strict=True) if row[s.gappy.name] == "NA"]
    assert value(parts(study.tasks[2])["missing-rate"]) == pytest.approx(sum(gaps) / len(gaps))

    pair = re.search(r": (\w+) and (\w+)\.", study.tasks[4].stem[0]).groups()
    merged = [place for place, row in enumerate(rows) if row[s.grouping.name] in pair]
    mean = sum(y[place] for place in merged) / sum(sizes[place] for place in merged)
    pooled = value(parts(study.tasks[4])["pooled"]) / (100 if case.plan.is_event else 1)
    assert pooled == pytest.approx(mean, rel=0.005)


@pytest.mark.parametrize(("story", "seed"), PAPERS)
def test_the_model_to_use_is_the_best_on_test_that_meets_the_need(story, seed):
    case, study = drawn(story, seed)
    tested = table_of(study.tasks[11].stem, 1)
    scores = {name: float(row[1].replace(",", "")) for name, row in tested.items()}
    if any("auditors" in block for block in study.preamble if isinstance(block, str)):
        scores = {name: scores[name] for name in ("GLM", "Single tree")}
    best = (max if case.plan.is_event else min)(scores, key=scores.get)
    assert parts(study.tasks[11])["model"].answer in best.lower()


@pytest.mark.parametrize(
    ("task", "part", "advice"),
    [
        (1, "advise", "Leave "),
        (3, "justify", "take the log"),
        (3, "reply", "flag"),
        (4, "brief", "could go"),
        (4, "interaction", "needs the interaction"),
        (5, "explain", "would not merge"),
        (12, "validate", "U-shaped"),
        (12, "advice", "recommend the GLM"),
    ],
)
def test_the_right_advice_differs_between_papers(task, part, advice):
    answers = [parts(drawn(*paper)[1].tasks[task - 1])[part].answer for paper in PAPERS]
    assert 2 <= sum(advice in answer for answer in answers) <= len(PAPERS) - 2


def test_papers_differ_in_their_methods_and_in_the_advice_on_them():
    tasks = [drawn(*paper)[1].tasks for paper in PAPERS]
    assert {own[10].question for own in tasks} == {"variable-importance", "boosting-tuning"}
    answers = " ".join(p.answer for own in tasks for p in own[5].parts if p.kind == "written")
    assert all(advice in answers for advice in ("loses too much", "is reasonable", "worth trying"))


@pytest.mark.parametrize(("story", "seed"), PAPERS)
def test_the_page_says_what_pc1_means_before_a_tree_splits_on_it(story, seed):
    case, study = drawn(story, seed)
    if case.plan.clusters:
        assert re.search("A high `PC1` means above-average figures for", study.tasks[7].stem[0])
    else:
        assert "pca$rotation" in study.tasks[5].stem[1].text


@pytest.mark.parametrize(("story", "seed"), PAPERS)
def test_the_highest_leaf_is_said_to_hold_filled_gaps_when_its_path_lets_them_in(story, seed):
    case, study = drawn(story, seed)
    name, node, splits = case.story.gappy.name, case.tree.highest, []
    while node > 1:
        splits.append(case.tree.shown.rows[node].split)
        node //= 2
    cuts = [found for split in splits if (found := re.fullmatch(f"{name}(< |>=)(.+)", split))]
    passes = all((case.data.filling < float(cut[2])) == (cut[1] == "< ") for cut in cuts)
    is_flagged = any(split.startswith(case.story.flag) for split in splits)
    is_said = "gave them a typical value" in parts(study.tasks[9])["describe"].answer
    assert is_said == (bool(cuts) and passes and not is_flagged)


def test_no_planted_lesson_is_much_commoner_than_its_opposite():
    plans = [draw_plan(Random(seed)) for seed in range(600)]
    for lesson in ("name", "shape", "gaps", "has_twins", "interaction", "proposed", "is_curved"):
        [(_, most)] = Counter(getattr(plan, lesson) for plan in plans).most_common(1)
        assert most < 0.65 * len(plans), lesson


@pytest.mark.parametrize("story", STORIES)
def test_the_script_depends_on_no_lesson_but_the_choices_that_the_paper_states(story):
    def blind(case, study):
        script, plan = " ".join(study.files["exhibits.R"].split()), case.plan
        script = re.sub(r"round\(pca\S+ (\S+ )?\d\) ", "", script)
        script = re.sub(r"data\$(log|sqrt)_\S+ <- \S+ |\b(log|sqrt)_", "", script)
        return re.sub(f'"({plan.thin}|{plan.levels["twin"]})"', "", script)

    assert len({blind(*drawn(story, seed)) for seed in range(2)}) == 1


def test_one_seed_gives_the_same_files_on_any_machine():
    files = draw(Random(1)).files
    assert hashlib.sha256("".join(files.values()).encode()).hexdigest()[:12] == "efff1dca1dea"


def test_numpy_waits_until_a_case_is_drawn():
    code = "import sys, examdrill_bank.cases; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
