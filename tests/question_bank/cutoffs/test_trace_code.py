import subprocess
import sys
from pathlib import Path

import pytest

from examdrill.errors import UserError
from tests.support import drawn, parts, posed, program, value

# For each line of each script: a row of its variables, parted by "|", or else what it printed.
RUNNERS = {
    "Python": """
for script in open("scripts.txt").read().split("\\n\\n"):
    *assignments, last = script.splitlines()
    state = {}
    for line in assignments:
        exec(line, state)
        known = {k: v if isinstance(v, list) else [v] for k, v in state.items() if k[0] != "_"}
        print("|".join(" ".join(map(str, [k, *v])) for k, v in known.items()))
    exec(last, state)
    print()
""",
    "R": """
for (script in strsplit(paste(readLines("scripts.txt"), collapse = "\\n"), "\\n\\n")[[1]]) {
  lines <- parse(text = script)
  state <- new.env()
  for (line in head(lines, -1)) {
    eval(line, state)
    shown <- sapply(ls(state), function(k) paste(c(k, state[[k]]), collapse = " "))
    writeLines(paste(shown, collapse = "|"))
  }
  eval(lines[[length(lines)]], state)
  cat("\\n\\n")
}
""",
}
REFERENCE = ["0.20", "0.65", "0.80", "0.55"]


def run_for_real(language, problems):
    Path("scripts.txt").write_text("\n\n".join(problem.stem[-1].text for problem in problems))
    Path("runner").write_text(RUNNERS[language])
    interpreter = program("Rscript") if language == "R" else sys.executable
    output = subprocess.check_output([interpreter, "runner"], text=True)
    return [block.splitlines() for block in output.removesuffix("\n\n").split("\n\n")]


def values(words):
    return [word if word.isalpha() else float(word) for word in words]


def awkward(language):
    """Halved scores that land on the cutoff, where floats would be the first to disagree."""
    return [
        posed(
            "trace-code",
            language=language,
            scores=[f"{n / 5000:.4f}", f"{(2 * n + 1) / 10000:.4f}", 0, 1],
            cutoff=n / 10000,
            halved=True,
            comparison=comparison,
        )
        for n in range(1, 5000, 333)
        for comparison in (">=", ">")
    ]


@pytest.mark.parametrize("language", RUNNERS)
def test_keys_and_traces_match_a_real_run(language):
    problems = [e for e in drawn("trace-code", 60) if e.given["language"] == language]
    problems += awkward(language)
    for problem, (*rows, printed) in zip(problems, run_for_real(language, problems), strict=True):
        part, trace = parts(problem), problem.review[-1]
        for row, shown in zip(rows, trace.rows, strict=True):
            state = {name: values(rest) for name, *rest in map(str.split, row.split("|"))}
            cells = zip(trace.header[1:], shown[1:], strict=True)
            assert state == {h.strip("`"): values(c.strip("*").split()) for h, c in cells if c}
        labels = zip("ABCDE", state["label"], strict=False)
        assert part["labels"].answer == tuple(name for name, label in labels if label == "yes")
        assert [part["count"].answer] == state["n"]
        assert part["printed"].lettered[part["printed"].key] == f"`{printed}`"
        if "cutoff" in part:
            assert [value(part["cutoff"])] == state["cutoff"]


def test_lines_fit_the_page():
    for problem in drawn("trace-code", 60):
        assert max(map(len, problem.review[0].text.splitlines())) <= 72


@pytest.mark.parametrize(("cutoff", "line"), [(0.5, "yes:3"), (0.6, "yes:2"), (0.7, "yes:1")])
def test_reference_values(cutoff, line):
    assert parts(posed("trace-code", scores=REFERENCE, cutoff=cutoff))["printed"].answer == line


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({}, "cutoff"),
        ({"cutoff": "0.55000000000000001"}, "cutoff"),
        ({"index": 0}, "index"),
        ({"index": 4, "language": "Python"}, "index"),
        ({"cutoff": 0.5, "counted": "tp"}, "outcomes"),
    ],
)
def test_impossible_values_are_refused(given, field):
    with pytest.raises(UserError, match=f"field '{field}'"):
        posed("trace-code", scores=REFERENCE, **given)


def test_the_printed_options_tell_nothing_about_the_count():
    asked = [parts(posed("trace-code", scores=REFERENCE, cutoff=c)) for c in (0.1, 0.6, 0.9)]
    assert [part["count"].answer for part in asked] == [4, 2, 0]
    assert len({part["printed"].texts for part in asked}) == 1
