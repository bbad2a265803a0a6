"""Sheets that are drawn for an exam."""

import json
import subprocess
import sys
from collections import Counter
from functools import cache
from math import ceil, floor
from pathlib import Path

import pytest

from examdrill.bank.blueprint import Blueprint
from examdrill.bank.index import facts
from examdrill.bank.request import Request
from examdrill.export.variants import draw_variants, variant_counts
from examdrill.model.cutting import letters_cited, without_writing
from examdrill.model.parts import Written
from examdrill.model.problem import LEVELS
from tests.support import BANK, drawn, make, run, saved

EXAMS = list(BANK.exams)


@cache
def sheets(exam, count, level=None, what=(), how_many=40):
    request = Request(BANK, what, level, exam)
    return [request.sheet(count, str(seed)) for seed in range(how_many)]


def problems(*arguments):
    return make("set", *arguments, "-f", "markdown")["sheets"][0]["problems"]


@pytest.mark.parametrize("count", [3, 10, 35])
@pytest.mark.parametrize("exam", EXAMS)
def test_every_sheet_has_each_areas_share_to_within_a_problem(exam, count):
    for sheet in sheets(exam, count):
        areas = Counter(slot.area for slot in sheet)
        for area, weight in BANK.exam(exam).weights.items():
            assert floor(weight * count) <= areas[area] <= ceil(weight * count)
        assert all(any(o.startswith(s.area) for o in facts(s.entry).serves) for s in sheet)


@pytest.mark.parametrize("count", [10, 20])
@pytest.mark.parametrize("exam", EXAMS)
def test_no_question_comes_twice_on_a_short_sheet(exam, count):
    assert {len({slot.entry for slot in sheet}) for sheet in sheets(exam, count)} == {count}


@pytest.mark.parametrize("exam", EXAMS)
def test_an_areas_outcomes_have_equal_shares_and_the_minor_topics_a_minority(exam):
    blueprint = Blueprint.of(BANK.exam(exam), BANK)
    whole, minor = Counter(), Counter()
    for cell in blueprint.cells:
        whole[cell.outcome] += cell.share
        minor[cell.outcome] += cell.share * (cell.entry.topic in ("cutoffs", "metrics"))
    for area in blueprint.exam.areas:
        for outcome in area.outcomes:
            even = blueprint.exam.weights[area.id] / len(area.outcomes)
            assert whole[outcome] == pytest.approx(even)
            assert minor[outcome] < 0.26 * even


def test_an_outcome_with_one_question_is_drawn_as_often_as_one_with_thirty():
    drawn = Counter(facts(slot.entry).serves[0] for slot in sheets("pa", 400, how_many=1)[0])
    assert 0.6 < drawn["pa.4.2"] / drawn["pa.4.1"] < 1.6
    short = Counter(slot.entry.topic for sheet in sheets("pa", 10) for slot in sheet)
    assert 0 < short["cutoffs"] + short["metrics"] < 0.06 * short.total()


@pytest.mark.parametrize("count", [10, 60])
@pytest.mark.parametrize("level", [*LEVELS, None])
def test_written_parts_are_at_least_the_exams_share_of_every_sheet(level, count):
    for sheet in sheets("pa", count, level, how_many=15):
        means = [facts(slot.entry).levels[slot.level] for slot in sheet]
        assert sum(at.written_marks for at in means) >= 0.3 * sum(at.marks for at in means)


def test_counts_are_kept_and_a_question_named_alone_comes():
    for sheet in sheets("pa", 8, what=("trees:3", "count-outcomes", "glm"), how_many=10):
        topics = Counter(slot.entry.topic for slot in sheet)
        assert topics["trees"] == 3
        assert topics["cutoffs"] >= 1
        assert topics["cutoffs"] + topics["glm"] == 5


def test_versions_share_their_areas_and_only_an_exams_problems_have_one():
    first, second = make("set", "--for", "pa", "-n", 4, "--versions", 2, "-f", "html")["sheets"]
    assert [p["area"] for p in first["problems"]] == [p["area"] for p in second["problems"]]
    assert "area" not in make("plain", "odds-ratio:1", "-f", "html")["sheets"][0]["problems"][0]


def test_an_exam_with_no_writing_gets_none_and_the_code_still_shows_the_problem():
    (problem,) = problems("prune-tree:1", "--for", "srm", "--level", "hard")
    assert "written" not in {part["kind"] for part in problem["parts"]}
    (whole,) = make("whole", problem["code"], "-f", "markdown")["sheets"][0]["problems"]
    assert [p["key"] for p in whole["parts"] if p["kind"] != "written"] == [
        p["key"] for p in problem["parts"]
    ]
    assert len(whole["parts"]) > len(problem["parts"])


@pytest.mark.parametrize("entry", Blueprint.of(BANK.exam("srm"), BANK).entries, ids=lambda e: e.id)
def test_nothing_that_is_kept_speaks_of_a_written_part(entry):
    for problem in drawn(entry.id, 3):
        written = {letter for letter, part in problem.lettered if isinstance(part, Written)}
        kept = [part for part in problem.parts if not isinstance(part, Written)]
        assert not letters_cited([problem.stem, kept]) & written
        assert without_writing(problem).marks == sum(part.marks for part in kept)


@pytest.mark.parametrize("more", [(), ("--versions", 2)])
def test_a_saved_recipe_keeps_the_areas_and_leaves_the_writing_out(more):
    problems("--for", "srm", "-n", 3, "--level", "hard", "--save-recipe", "quiz.toml", *more)
    run("make", "--recipe", "quiz.toml", "-f", "markdown", "-o", "again")
    assert saved("again")["sheets"] == saved("set")["sheets"]
    Path("quiz.toml").write_text('problems = [{ question = "linkage", area = "srm.9" }]')
    assert "'area' must be" in run("make", "--recipe", "quiz.toml", ok=False).stderr


def test_minutes_are_filled_for_an_exam():
    said = run("make", "--for", "srm", "--minutes", 40, "--seed", 1, "-f", "markdown", "-o", "set")
    assert 34 <= int(said.stdout.split()[-2]) <= 40


def test_an_export_shares_its_variants_by_the_weights():
    request = Request(BANK, [], "hard", "srm")
    counts = variant_counts(request, 20)
    assert sum(counts.values()) == 20 * len(counts)
    areas = Counter()
    for entry, count in counts.items():
        areas[request.blueprint.area_of(entry)] += count / sum(counts.values())
    assert areas == pytest.approx(BANK.exam("srm").weights, abs=0.02)
    (variant,) = draw_variants(request, {BANK.entry("prune-tree"): 1}, "s", print)
    assert "srm.4" in variant.tags
    assert not any(isinstance(part, Written) for part in variant.problem.parts)


def test_list_keeps_to_the_syllabus():
    listed = json.loads(run("list", "--for", "srm", "--json").stdout)
    assert all(any(o.startswith("srm.") for o in row["outcomes"]) for row in listed)
    assert "pa.5 Trees (10 to 20%)" in run("list", "trees", "--for", "pa").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("make --for srn", "Did you mean 'srm'"),
        ("make --for fm", "The exams are: pa, srm"),
        ("make glm ordinal:2 --for pa", "Nothing in 'ordinal' is on the syllabus of Exam PA"),
        ("list cutoffs --for srm", "Nothing in 'cutoffs'"),
        ("export anki roc-curve --for srm -o a.apkg", "Nothing in 'roc-curve'"),
    ],
)
def test_mistakes_are_explained(arguments, message):
    assert message in run(*arguments.split(), ok=False).stderr


def test_choosing_imports_no_question():
    script = (
        "import sys; from examdrill.bank.discovery import Bank; "
        "from examdrill.bank.request import Request; "
        "Request(Bank(), [], None, 'pa').sheet(20, 's'); "
        "print([m for m in sys.modules if m.startswith('examdrill_bank') and m.count('.') > 1])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
