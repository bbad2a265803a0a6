import json
from pathlib import Path

import pytest

from tests.support import make, run, saved, snapshot, write_xlsx

CLASS = ["Ida Moss,11", "Raj Sen,12"]
LATE = [*CLASS, "Uma Tardy,13"]


def make_class(*options, students=CLASS, roster="class.csv", folder="quiz", ok=True):
    Path(roster).write_text("\n".join(["Name,ID", *students]))
    arguments = ("auc-pairs", "-n", 1, "--level", "easy", "-f", "html", "--roster", roster)
    return run("make", *arguments, "-o", folder, *options, ok=ok)


def answers(folder="quiz"):
    sheet = saved(folder)["sheets"][0]
    parts = [part for part in sheet["problems"][0]["parts"] if part["kind"] != "written"]
    return [["sheet", *(p["label"] for p in parts)], [sheet["id"], *(p["key"] for p in parts)]]


def write_csv(path, rows):
    Path(path).write_text("\n".join(",".join(f'"{cell}"' for cell in row) for row in rows), "utf-8")


def percent(saved_set, table):
    return json.loads(run("mark", saved_set, table, "--json").stdout)["rows"][0]["percent"]


def test_late_students_change_nobody_elses_sheet():
    make_class()
    write_csv("quiz/responses.csv", answers())
    before = snapshot("quiz")
    assert "seed was kept" in make_class("--force", students=LATE).stderr
    make_class("--force", students=["Abe Later,14", *LATE])
    after = snapshot("quiz")
    del before["set.json"]
    assert before.items() <= after.items()
    assert [name for name in sorted(after) if "/" not in name] == [
        "responses-2.csv", "responses.csv", "set.json",
    ]  # fmt: skip
    assert b"Abe Later" in after["responses-2.csv"]
    assert percent("quiz", "quiz/responses.csv") == 100


@pytest.mark.parametrize("options", [[], ["--choices"]])
def test_every_question_equals_itself_as_saved(options):
    arguments = ("make", "-n", 120, "-f", "markdown", "-o", "quiz", "--force", *options)
    run(*arguments, "--versions", 2)
    Path("quiz/responses.csv").write_text("typed")
    run(*arguments, "--versions", 3)
    assert len(saved("quiz")["sheets"]) == 3


def test_only_a_class_keeps_the_seed_of_a_class():
    make("quiz", "auc-pairs", "-n", 1, "-f", "html")
    make_class("--force")
    seed = saved("quiz")["seed"]
    run("make", "auc-pairs", "-n", 1, "-f", "html", "-o", "quiz", "--force")
    assert len({"7", seed, saved("quiz")["seed"]}) == 3


def graded():
    write_csv("elsewhere.csv", answers())
    run("mark", "quiz", "elsewhere.csv", "--grades", "quiz/upload.csv")


SIGNS = {
    "responses.csv": lambda: write_csv("quiz/responses.csv", answers()),
    "monday.xlsx": lambda: write_xlsx("quiz/monday.xlsx", answers()),
    "upload.csv": graded,
    "Grades.csv": lambda: write_csv("quiz/Grades.csv", [["ID", "Total"], ["11", "80"]]),
    "locked.xlsx": lambda: Path("quiz/locked.xlsx").write_bytes(b"\xd0\xcf\x11\xe0"),
}


@pytest.mark.parametrize("sign", SIGNS)
def test_a_set_that_has_been_sat_loses_no_sheet(sign):
    make_class()
    make_class(folder="other")
    SIGNS[sign]()
    before = snapshot("quiz")
    refusals = [
        make_class("--force", "--seed", "new", ok=False),
        make_class("--force", "--choices", ok=False),
        make_class("--force", students=CLASS[:1], ok=False),
        make_class("--force", students=["Eve Other,11", CLASS[1]], ok=False),
        run("make", "auc-pairs", "-o", "quiz", "--force", ok=False),
        run("render", "other", "-o", "quiz", "--force", ok=False),
    ]
    assert all(f"move {sign} out" in result.stderr for result in refusals)
    assert snapshot("quiz") == before


def test_rosters_and_notes_in_the_folder_are_no_sign():
    Path("quiz").mkdir()
    Path("quiz/notes.txt").write_text("Bring calculators.")
    make_class(roster="quiz/first.csv")
    make_class("--force", "--seed", "new", roster="quiz/Grades-download.csv")
    assert saved("quiz")["seed"] == "new"


@pytest.mark.parametrize(
    "replace",
    [
        lambda seed: make_class("--force", "--seed", seed),
        lambda seed: (
            make_class("--seed", seed, folder=seed) and run("render", seed, "-o", "quiz", "--force")
        ),
    ],
    ids=["make", "render"],
)
def test_answers_kept_elsewhere_can_still_be_marked(replace):
    make_class("--seed", "a")
    for seed, kept in [("b", "set-replaced.json"), ("c", "set-replaced-2.json")]:
        write_csv(f"{kept}.csv", answers())
        assert str(Path("quiz", kept)) in replace(seed).stderr
    for kept in ("set-replaced.json", "set-replaced-2.json"):
        assert percent(f"quiz/{kept}", f"{kept}.csv") == 100
    assert saved("quiz")["sheets"][0]["id"] in Path("quiz/responses.csv").read_text("utf-8")
    assert len(list(Path("quiz/worksheets").iterdir())) == 2


def test_a_replaced_set_can_be_put_back():
    make_class()
    before = snapshot("quiz")
    make_class("--force", "--seed", "oops")
    run("render", "quiz/set-replaced.json", "-f", "html", "--force")
    assert before.items() <= snapshot("quiz").items()


@pytest.mark.parametrize(
    ("content", "message"), [('{"format":2,"ti', "damaged"), ('{"format":99}', "newer examdrill")]
)
def test_a_set_that_cannot_be_read_is_not_replaced(content, message):
    make_class()
    make_class(folder="other")
    Path("quiz/set.json").write_text(content)
    before = snapshot("quiz")
    assert message in make_class("--force", ok=False).stderr
    assert message in run("render", "other", "-o", "quiz", "--force", ok=False).stderr
    assert snapshot("quiz") == before
