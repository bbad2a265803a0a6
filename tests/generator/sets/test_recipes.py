import base64
import json
import os
import re
import struct
import tomllib
import zlib
from pathlib import Path

import pytest

from examdrill.bank.drawing import draw
from tests.support import AWKWARD, BANK, CORE, ROOT, run, saved, snapshot

CODE = draw(BANK.entry("count-outcomes"), "easy", "recipes").code


def png():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0)
    chunks = (header, b"IDAT" + zlib.compress(b"\0\0"), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def cook(text, *options, folder="set", ok=True):
    Path("quiz.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return run("make", "--recipe", "quiz.toml", "-f", "markdown", "-o", folder, *options, ok=ok)


def codes(folder):
    return [[p["code"] for p in sheet["problems"]] for sheet in saved(folder)["sheets"]]


def save(*arguments):
    run("make", *arguments, "-f", "markdown", "-o", "first", "--save-recipe", "saved.toml")
    return Path("saved.toml").read_text("utf-8")


def test_a_recipe_gives_its_texts_and_its_problems_in_order():
    Path("crest.png").write_bytes(png())
    cook(f"""
        title = '{AWKWARD}'
        course = "STAT 4\\u001b"
        instructions = '''
Show your work.
No *notes*.
'''
        logo = "crest.png"
        paper = "A4"
        problems = [
          {{ question = "tie-at-cutoff", level = "Hard", parts = ["a", "b"], marks = [3, 4] }},
          {{ code = "{CODE}", marks = 9 }},
          "Odds_Ratio",
        ]""")
    made = saved("set")
    assert (made["title"], made["paper"]) == (AWKWARD, "a4")
    assert made["course"].startswith("STAT 4") and "\x1b" not in made["course"]
    assert made["instructions"] == "Show your work.\nNo *notes*."
    assert base64.b64decode(made["logo"]) == png()
    first, second, third = made["sheets"][0]["problems"]
    assert (first["level"], [part["marks"] for part in first["parts"]]) == ("hard", [3, 4])
    assert (second["code"], [part["marks"] for part in second["parts"]]) == (CODE, [3, 6])
    assert (third["question"], third["level"]) == ("odds-ratio", "medium")

    Path("crest.png").unlink()
    Path("quiz.toml").unlink()
    run("render", "set/set.json", "-f", "markdown", "-o", "again")
    assert snapshot("again") == snapshot("set")


def test_options_take_the_place_of_the_recipes_own():
    recipe = 'title = "A"\npaper = "a4"\nseed = 5\nversions = 3\nproblems = ["count-outcomes"]'
    cook(recipe, "--title", "B", "--paper", "letter", "--versions", 2, "--level", "hard")
    made = saved("set")
    assert [made[key] for key in ("title", "paper", "seed")] == ["B", "letter", "5"]
    assert [sheet["problems"][0]["level"] for sheet in made["sheets"]] == ["hard", "hard"]


CLASSES = [(), ("--versions", 3), ("--roster", "class.csv")]


@pytest.fixture(params=CLASSES, ids=["one sheet", "versions", "roster"])
def sheets(request):
    """The options of the first command, and those that its recipe needs again."""
    Path("class.csv").write_text("Name\nLearner One\nLearner Two\n")
    return request.param, request.param if "--roster" in request.param else ()


def test_a_saved_recipe_makes_the_same_set(sheets):
    options = ("--title", AWKWARD + ' "x"', "--choices", "--paper", "a4", "--font-size", 12)
    cook(save(*CORE, CODE, "-n", 6, *options, *sheets[0]), *sheets[1])
    assert snapshot("set") == snapshot("first")


def test_changing_moving_or_deleting_a_line_leaves_the_other_problems(sheets):
    lines = save(*CORE, "-n", 6, "--seed", 2, *sheets[0]).splitlines()
    a, _, c, _, e, f = lines[-7:-1]
    cook("\n".join([*lines[:-7], f, a, '{ question = "odds-ratio" },', c, e, "]"]), *sheets[1])
    for before, after in zip(codes("first"), codes("set"), strict=True):
        assert after[:2] + after[3:] == [before[n] for n in (5, 0, 2, 4)]
        assert after[2].startswith("odds-ratio-medium-")


def test_another_variant_changes_one_problem_on_every_sheet():
    cook(save(*CORE, "-n", 4, "--seed", 2, "--versions", 3).replace("variant = 2", "variant = 20"))
    for before, after in zip(codes("first"), codes("set"), strict=True):
        assert [old == new for old, new in zip(before, after, strict=True)] == [1, 0, 1, 1]


def test_a_recipe_saved_from_a_recipe_keeps_its_logo_parts_and_marks():
    Path("crest.png").write_bytes(png())
    recipe = """logo = "crest.png"\ninstructions = "One\\nTwo"
        [[problems]]\nquestion = "tie-at-cutoff"\nparts = ["a", "b"]\nmarks = 5"""
    cook(recipe, "--save-recipe", "elsewhere/saved.toml")
    run("make", "--recipe", "elsewhere/saved.toml", "-f", "markdown", "-o", "again")
    assert snapshot("again") == snapshot("set")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("mine.toml", "already exists"),
        ("set/set.json", ".toml"),
        ("set/worksheets/r.toml", "among"),
    ],
)
def test_a_recipe_is_saved_over_nothing_and_not_with_the_worksheets(path, message):
    Path("mine.toml").write_text("mine")
    assert message in run("make", "-o", "set", "--save-recipe", path, ok=False).stderr
    assert snapshot(".") == {"mine.toml": b"mine"}


def test_a_file_from_notepad_reads_the_same():
    recipe = 'seed = 1\ninstructions = """\nOne\nTwo"""\nproblems = ["count-outcomes"]\n'
    cook(recipe)
    cook(recipe.replace("\n", "\r\n").encode("utf-8-sig"), folder="windows")
    assert snapshot("windows") == snapshot("set")


def second(line):
    return f'problems = ["count-outcomes", {{ {line} }}]'


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ('title = "A"\ncourse = B\n', "line 2"),
        ("title = “A”\n", "line 1.*straight quotes"),
        ('logo = "C:\\logo.png"\n', "single quotes"),
        ('title = "é"'.encode("cp1252"), "UTF-8"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (" " * 1_000_001, "at most 1,000,000 bytes"),
        ('titel = "A"', "no key 'titel' here. Did you mean 'title'"),
        ('[[problem]]\nquestion = "odds-ratio"', "Did you mean 'problems'"),
        ('[[problems]]\nquestion = "odds-ratio"\ntitle = "A"', "put it above the problems"),
        ("", "'problems' must list"),
        ("problems = [3]", "problem 1: Write it as"),
        ('course = 101\nproblems = ["odds-ratio"]', "'course' must be text"),
        ('font_size = 99\nproblems = ["odds-ratio"]', "'font_size' must be a number from 8"),
        (f'title = "{"x" * 301}"\nproblems = ["odds-ratio"]', "'title' has at most 300"),
        (f'problems = ["{CODE}", "{CODE}"]', "problem 2: .* earlier problem"),
        (second('question = "odds-ration"'), "problem 2: .*Did you mean 'odds-ratio'"),
        (second('question = "glm"'), "problem 2: 'glm' is a topic"),
        (second('level = "hard"'), "problem 2: It needs a 'question' or a 'code'"),
        (second('question = "odds-ratio", levle = "hard"'), "problem 2: .*Did you mean 'level'"),
        (second('question = "odds-ratio", level = "tough"'), "problem 2: 'level' must"),
        (second('question = "odds-ratio", variant = 0'), "problem 2: 'variant' must"),
        (second(f'code = "{CODE[:-1]}"'), "problem 2: The code .* is mistyped"),
        (second(f'code = "{CODE}", level = "hard"'), "problem 2: .*'level' cannot change"),
        (second(f'code = "{CODE}", parts = ["b", "a"]'), "problem 2: 'parts' must"),
        (second(f'code = "{CODE}", parts = []'), "problem 2: 'parts' must"),
        (second(f'code = "{CODE}", parts = ["z"]'), r"problem 2 .*no part \(z\)"),
        (second(f'code = "{CODE}", parts = ["b"]'), r"problem 2 .*\(b\) builds on \(a\)"),
        (second(f'code = "{CODE}", marks = 2.5'), "problem 2: 'marks' must"),
        (second(f'code = "{CODE}", marks = true'), "problem 2: 'marks' must"),
        (second(f'code = "{CODE}", marks = 1'), "problem 2 .*from 2 to 100"),
        (second(f'code = "{CODE}", marks = [1, 2, 3]'), "problem 2 .*2 numbers"),
    ],
    ids=lambda value: ascii(value)[-40:],
)
def test_a_typo_is_refused_by_its_line_or_key(recipe, message):
    assert re.search(message, cook(recipe, ok=False).stderr)
    assert not Path("set").exists()


def test_a_choice_still_needs_the_part_that_it_follows_from():
    refused = cook(second(f'code = "{CODE}", parts = ["b"]'), "--choices", ok=False)
    assert "builds on (a)" in refused.stderr


def test_the_teacher_is_told_to_read_a_problem_that_skips_a_part():
    recipe = 'problems = [{ question = "rescale-cutoff", level = "easy", parts = ["%s"] }]'
    assert "Read problem 1" in cook(recipe % "c").stderr
    assert not cook(recipe % "a", folder="other").stderr


@pytest.mark.parametrize(
    ("logo", "message"),
    [
        ("notes.png", "not a PNG or JPEG"),
        ("large.png", "over the limit"),
        ("missing.png", "cannot be read"),
        (".", "not an ordinary file"),
        (os.devnull, "not an ordinary file"),
    ],
)
def test_a_logo_is_a_picture(logo, message):
    Path("notes.png").write_text("<svg>private</svg>")
    Path("large.png").write_bytes(png() + bytes(1_000_000))
    refused = cook(f"logo = '{logo}'\nproblems = ['odds-ratio']", ok=False).stderr
    assert message in refused and "private" not in refused


def test_a_set_file_whose_logo_is_no_picture_is_refused():
    cook("problems = ['odds-ratio']")
    edited = saved("set") | {"logo": base64.b64encode(b"<svg/>").decode()}
    Path("set/set.json").write_text(json.dumps(edited))
    assert "the logo is not a PNG or JPEG" in run("render", "set", ok=False).stderr


def test_the_manuals_recipe_works():
    text = re.search(r"```toml\n(.*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"), re.S)[1]
    Path(tomllib.loads(text)["logo"]).write_bytes(png())
    assert not cook(text).stderr
    assert len(codes("set")[0]) == len(tomllib.loads(text)["problems"])
