"""A bank of one's own with an exam of its own, for tests."""

from pathlib import Path

from tests.support import run

EXAM = """\
id = "unit"
title = "Unit 1"
minutes = 60
written = false

[[areas]]
id = "unit.1"
title = "Ratios"
weight = [70, 80]
outcomes = { "unit.1.1" = "Loss ratios" }

[[areas]]
id = "unit.2"
title = "Trends"
weight = [20, 30]
outcomes = { "unit.2.1" = "Trends", "unit.2.2" = "Untaught" }
"""


def own_bank(exam=EXAM, **serves):
    """The folder `own`, with a question for each keyword. Its value is the code of `serves`."""
    Path("own/exams").mkdir(parents=True)
    Path("own/exams/unit.toml").write_text(exam, encoding="utf-8-sig")
    for name, outcomes in serves.items():
        run("new", name, "--bank", "own")
        path = Path("own", f"{name}.py")
        source = path.read_text(encoding="utf-8")
        path.write_text(
            source.replace("    title =", f"    serves = {outcomes}\n    title ="), "utf-8"
        )
    return "--bank", "own"
