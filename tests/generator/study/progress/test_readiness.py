import json

import pytest

from examdrill.study.progress.database import default_path
from examdrill.study.progress.report import report
from examdrill.study.progress.schedule import reviewed
from examdrill.study.progress.store import Store
from tests.generator.bank.exam_bank import own_bank
from tests.generator.study.progress.history import START, fill, record
from tests.support import BANK, run


def reported(records, exam="pa"):
    with Store(None) as store:
        store.append(records)
        return report(store.records(), store.cards(), BANK, START.date(), for_exam=exam)


def mastery(*problems):
    """After problems of one part, each a level and a verdict."""
    records = [record(f"p{n}", verdict=v, level=level) for n, (level, v) in enumerate(problems)]
    return reported(records).topics[0].questions[0].mastery


def mastered(*questions):
    return [record(f"{q}/{n}", question=q, level="hard") for q in questions for n in range(8)]


def essay(credit, **changes):
    fields = {"part": "why", "parts": 2, "marks": 2} | changes
    verdict = "right" if credit == 1 else "partial"
    return [record(verdict="unmarked", **fields), record(verdict=verdict, credit=credit, **fields)]


def test_easy_problems_are_not_mastery_but_take_none_away():
    assert mastery(("easy", "right")) == pytest.approx(0.3)
    assert mastery(*[("easy", "right")] * 20) <= 0.5
    climb = [(level, "right") for level in ("easy", "medium", "hard")]
    assert mastery(*climb) == mastery(*climb, ("easy", "right")) == pytest.approx(0.84)
    assert mastery(*climb, ("hard", "wrong")) == pytest.approx(0.336)


def test_a_topic_counts_its_untried_questions_as_nothing():
    (cutoffs, metrics, *_) = reported(mastered("rescale-cutoff")).topics
    assert cutoffs.mastery == pytest.approx(1 / len(BANK.in_topic("cutoffs")), abs=0.001)
    assert metrics.mastery is None


def test_readiness_is_weighted_by_the_syllabus():
    # It is the only question of one of the four outcomes of an area that weighs 30%.
    exam = reported(mastered("offset-or-weight")).exam
    assert [area.mastery for area in exam.areas] == pytest.approx([0, 0, 0, 0.25, 0], abs=0.001)
    assert exam.readiness == pytest.approx(0.075, abs=0.001)
    assert exam.focus == "pa.2"


def test_the_first_three_topics_are_a_corner_and_the_whole_bank_is_everything():
    corner = [e.id for topic in ("cutoffs", "metrics", "ordinal") for e in BANK.in_topic(topic)]
    assert reported(mastered(*corner)).exam.readiness < 0.03
    assert 0.99 < reported(mastered(*BANK.entries), "srm").exam.readiness <= 1


def test_an_outcome_that_nothing_serves_counts_as_nothing():
    bank = own_bank(ratio='("unit.1.1",)', trend='("unit.2.1",)')
    with Store(default_path()) as store:
        store.append(mastered("ratio", "trend"))
    exam = json.loads(run("progress", "--for", "unit", "--json", *bank).stdout)["exam"]
    assert exam["readiness"] == pytest.approx(0.75 + 0.25 / 2, abs=0.001)


def test_self_marking_is_shown_apart_and_moves_no_mastery():
    modest, proud = (reported([record(parts=2), *essay(credit)]) for credit in (0.25, 1))
    assert modest.exam.readiness == proud.exam.readiness > 0
    assert modest.topics[0].mastery == proud.topics[0].mastery
    assert (modest.exam.areas[3].writing.share, proud.writing.share) == (0.25, 1)
    assert reported(essay(1)).exam.readiness == 0


@pytest.mark.parametrize(("credit", "level"), [(0.25, "easy"), (0.5, "medium"), (1, "medium")])
def test_half_of_the_written_points_is_enough_to_go_up(credit, level):
    card = reviewed(None, [record(parts=2), *essay(credit)])
    assert (card.level, card.is_weak) == (level, False)


def test_no_history_is_no_readiness():
    exam = json.loads(run("progress", "--for", "srm", "--json").stdout)["exam"]
    assert (exam["id"], exam["readiness"]) == ("srm", 0)
    assert sum(area["weight"] for area in exam["areas"]) == pytest.approx(1)
    assert "Readiness for Exam SRM: 0%" in run("progress", "--for", "srm").stdout


def test_the_page_names_mistakes_claims_no_pass_and_fits_80_columns():
    fill(default_path().parent, 200)
    with Store(default_path()) as store:
        store.append(essay(0.5, problem="essay", day=9))
    shown = run("progress", "--for", "pa").stdout
    assert max(map(len, shown.splitlines())) <= 80
    said = " ".join(shown.split())
    for text in ("not a chance of passing", "Writing", "slip: ", "examdrill quiz --for pa"):
        assert text in said
