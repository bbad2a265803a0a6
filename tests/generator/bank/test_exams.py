import json
from collections import Counter

import pytest

from examdrill.bank.blueprint import Blueprint
from examdrill.bank.index import facts
from tests.generator.bank.exam_bank import EXAM, own_bank
from tests.support import BANK, make, run


def test_the_weights_are_the_middles_of_the_syllabuses_ranges():
    assert list(BANK.exam("PA").weights.values()) == [0.15, 0.25, 0.15, 0.3, 0.15]
    srm = BANK.exam("srm")
    assert list(srm.weights.values()) == [0.075, 0.45, 0.125, 0.225, 0.125]
    assert sum(area.in_mock for area in srm.areas) == 35
    assert all(area.weight[0] <= area.in_mock / 0.35 <= area.weight[1] for area in srm.areas)


@pytest.mark.parametrize("exam", BANK.exams.values(), ids=BANK.exams)
def test_every_outcome_is_served(exam):
    assert exam.area_of.keys() - {cell.outcome for cell in Blueprint.of(exam, BANK).cells} == set()


def test_every_question_serves_known_outcomes_and_only_ordered_targets_serve_none():
    known = {outcome for exam in BANK.exams.values() for outcome in exam.area_of}
    for entry in BANK.entries.values():
        assert set(facts(entry).serves) <= known
        assert bool(facts(entry).serves) == (entry.topic != "ordinal"), entry.id


def test_a_bank_can_bring_its_own_exam():
    bank = own_bank(ratio='("unit.1.1",)', trend='("unit.2.1", "pa.1.1")')
    (sheet,) = make("set", "--for", "unit", "-n", 8, "-f", "markdown", *bank)["sheets"]
    drawn = Counter((problem["question"], problem["area"]) for problem in sheet["problems"])
    assert drawn == {("ratio", "unit.1"): 6, ("trend", "unit.2"): 2}
    assert "Untaught\n  No question serves this." in run("list", "--for", "unit", *bank).stdout
    assert "trend" in [
        q["id"] for q in json.loads(run("list", "--for", "pa", "--json", *bank).stdout)
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[70, 80]", "[80, 70]", "the least and then the most"),
        ("[70, 80]", "[nan, 80]", "areas[0].weight"),
        ('"unit.1.1"', '"unit.2.9"', "must have the form 'unit.1.1'"),
        ("minutes", "minuets", "minuets"),
        ("written = false", "written = false\nleast_written = 30", "needs `written = true`"),
        ('"Unit 1"', "“Unit 1”", "straight quotes"),
        ("unit", "pa", "the id 'pa' is taken"),
    ],
)
def test_a_faulty_exam_is_skipped_with_its_reason(old, new, message):
    bank = own_bank(EXAM.replace(old, new))
    said = run("list", "--for", "unit", *bank, ok=False).stderr
    assert all(text in said for text in ("unit.toml", message, "There is no exam 'unit'"))
    assert "odds-ratio" in run("list", "--for", "pa", *bank).stdout


@pytest.mark.parametrize(
    ("serves", "message"),
    [('("unit.1.11",)', "no exam's outcome. Did you mean 'unit.1.1'"), ('"unit.1.1"', "a tuple")],
)
def test_check_finds_an_outcome_that_no_exam_has(serves, message):
    bank = own_bank(ratio=serves, sound='("unit.1.1", "srm.2.1")')
    said = run("check", "mine", "--draws", 25, *bank, ok=False).stdout
    assert message in said
    assert "1 with faults" in said
