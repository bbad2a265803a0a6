"""Each control's effect, beside what rpart does to data that give the printed tree."""

import re

import pytest

from examdrill.errors import UserError
from tests.question_bank.four_places import assert_reads
from tests.question_bank.trees.test_against_rpart import listing, run_r
from tests.support import drawn, keys, posed

# Each split has a column of its own, which costs more the deeper it is, so that the splits come in
# the tree's order.
SETUP = """
leaf <- function(n, deviance, mean, ...) data.frame(
    y = mean + as.vector(scale(1:n)) * sqrt(deviance / (n - 1)), ...)
grow <- function(..., minsplit = 20, minbucket = 7) rpart(
    y ~ ., data, cost = costs, xval = 0, maxsurrogate = 0, maxcompete = 0,
    minsplit = minsplit, minbucket = minbucket, ...)
leaves <- function(fit) sum(fit$frame$var == '<leaf>')
splits <- function(fit) rownames(fit$frame)[fit$frame$var != '<leaf>']
say <- function(name, value) cat(name, '=', paste(value, collapse = ', '), '\\n', sep = '')
"""


def experiment(given):
    """R code that prints the tree, and then each part's answer."""
    nodes = {int(node): text.rsplit(" ", 3) for node, text in given["nodes"].items()}
    splits = [node for node in sorted(nodes) if 2 * node in nodes]
    tests = {n: re.fullmatch(r"(\w+)(< |>=)(.+)", nodes[2 * n][0]).groups() for n in splits}
    frames = {}
    for leaf in nodes.keys() - splits:
        values, node = dict.fromkeys(splits, "NA_real_"), leaf
        while node > 1:
            _, rule, cut = tests[node // 2]
            values[node // 2] = f"{cut} {'-' if (rule == '< ') == (node % 2 == 0) else '+'} 1"
            node //= 2
        columns = ", ".join(f"{tests[n][0]}_{n} = {values[n]}" for n in splits)
        frames[leaf] = f"leaf({', '.join(nodes[leaf][1:])}, {columns})"
    code = [
        f"data <- rbind({', '.join(frames.values())})",
        f"costs <- c({', '.join(f'1e{4 * node.bit_length()}' for node in splits)})",
        "print(fit <- grow(), digits = 4)",
        "say('barred', sort(as.integer(setdiff(splits(fit), splits(grow(minbucket = "
        "{minbucket}))))))",
    ]
    if "leaf" in given:
        again = "grow(maxdepth = {maxdepth}, minsplit = {minsplit})"
        code += [f"say('prediction', signif(predict({again}, {frames[given['leaf']]})[1], 4))"]
    elif "maxdepth" in given:
        code += ["say('leaves-by-depth', leaves(grow(maxdepth = {maxdepth})))"]
        code += ["say('leaves-by-size', leaves(grow(minsplit = {minsplit})))"]
    if "split" in given:
        code += ["say('gain', fit$frame['{split}', 'complexity'])"]
    if "cp" in given:
        code += ["say('leaves-pruned', leaves(prune(fit, cp = {cp})))"]
    return "\n".join(code).format_map(given)


def test_rpart_prints_each_tree_and_agrees_with_every_key():
    problems = drawn("tree-controls", 10)
    _, *outputs = run_r(SETUP, *(experiment(problem.given) for problem in problems))
    for problem, lines in zip(problems, outputs, strict=True):
        ours, shown = keys(problem), listing(problem)
        assert [re.sub(r"_\d+(?=[<>])", "", line) for line in lines[: len(shown)]] == shown
        theirs = dict(line.split("=") for line in lines[len(shown) :])
        assert theirs.keys() == ours.keys() - {"judge-claim"}
        assert theirs.pop("barred") == ours["barred"]
        for name, answer in theirs.items():
            slack = 0.001 if name == "gain" else 0
            assert float(answer) == pytest.approx(float(ours[name]), abs=slack), problem.code


def test_a_weak_split_is_sometimes_saved_and_sometimes_not():
    hard = [problem for problem in drawn("tree-controls", 10) if problem.level == "hard"]
    endings = {str(problem.parts[2].steps[-2]).split()[-1] for problem in hard}
    assert endings == {"stay.", "go."}


def test_the_boston_tree():
    controls = "maxdepth = 2", "minsplit = 100, minbucket = 7"
    lines, [answers] = run_r(
        "print(fit <- rpart(medv ~ ., MASS::Boston))",
        f"for (t in list(update(fit, {controls[0]}), update(fit, {controls[1]}), "
        "prune(fit, cp = 0.03))) cat(sum(t$frame$var == '<leaf>'), ''); cat('\\n')",
    )
    nodes = dict(line.strip(" *").split(") ") for line in lines[5:])
    problem = posed("tree-controls", nodes=nodes, maxdepth=2, minsplit=100, cp="0.03")
    assert listing(problem) == lines
    assert list(keys(problem).values()) == answers.split()


NODES = {
    "1": "root 100 1000 5",
    "2": "x< 4 60 500 4.9",
    "3": "x>=4 40 495 5.15",
    "6": "z< 1 10 50 2",
    "7": "z>=1 30 300 6.2",
}


def test_regrowing_is_refused_where_it_would_expose_a_weak_split():
    with pytest.raises(UserError, match="grown_cp"):
        posed("tree-controls", nodes=NODES, maxdepth=1)


def test_typed_answers():
    problem = posed("tree-controls", nodes=NODES, minbucket=15, cp="0.05")
    assert_reads(problem, "barred", ["3", "node 3", "only 3"], ["6", "none", "1, 3"])
    assert_reads(problem, "leaves-pruned", ["3", "three leaves"], ["1", "2 splits"])
