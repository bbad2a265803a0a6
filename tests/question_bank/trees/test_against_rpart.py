"""Trees and complexity tables, beside what R's rpart fits and prints."""

import re
import subprocess
from decimal import Decimal

from tests.support import drawn, keys, parts, posed, program


def run_r(*pieces):
    """The lines that each piece of code prints."""
    script = "library(rpart)\n" + "".join(f"{piece}\ncat('examdrill\\n')\n" for piece in pieces)
    command = [program("Rscript"), "-"]
    output = subprocess.run(
        command, input=script, capture_output=True, text=True, check=True
    ).stdout
    return [
        [line.rstrip() for line in text.splitlines()] for text in output.split("examdrill\n")[:-1]
    ]


def listing(problem):
    return next(block.text for block in problem.stem if hasattr(block, "text")).splitlines()


def refit(nodes):
    """R code that grows a tree, with the default pruning, on data with these leaves' counts.

    Each test has a column of its own, which costs more the deeper it is, so that the splits come
    in the tree's order.
    """
    tests = {int(node): text.split() for node, text in nodes.items() if " " in text}
    names = [f"{name}_{node}" for node, (name, _, _) in tests.items()]
    frames = []
    for leaf in set(map(int, nodes)) - set(tests):
        yes, size = map(int, nodes[str(leaf)].split("/"))
        values, node = dict.fromkeys(tests, "NA_real_"), leaf
        while node > 1:
            _, rule, threshold = tests[node // 2]
            is_below = (rule == "<") == (node % 2 == 0)
            values[node // 2] = Decimal(threshold) + (-1 if is_below else 1)
            node //= 2
        columns = ", ".join(map("{} = {}".format, names, values.values()))
        frames.append(f"data.frame(y = rep(c('Yes', 'No'), c({yes}, {size - yes})), {columns})")
    costs = ", ".join(f"1e{4 * node.bit_length()}" for node in tests)
    return f"print(rpart(y ~ ., rbind({', '.join(frames)}), cost = c({costs}), xval = 0))"


def test_rpart_keeps_every_drawn_split_and_prints_the_same_lines():
    hard = [problem for problem in drawn("tree-prediction") if problem.level == "hard"]
    printed = run_r(*(refit(problem.given["trees"][0]) for problem in hard))
    for problem, lines in zip(hard, printed, strict=True):
        assert listing(problem) == [re.sub(r"_\d+(?=[<>])", "", line) for line in lines]


def as_given(lines, leaf):
    """The nodes of a printed tree, as a user would copy them."""
    nodes = {}
    for line in lines[5:]:
        number, split, figures = re.match(r" *(\d+)\) (root|\S+?[<>][= ]\S+) (.*)", line).groups()
        if int(number) % 2 == 0:
            nodes[str(int(number) // 2)] = split
        if line.endswith("*"):
            nodes[number] = leaf(*figures.split())
    return nodes


def counts(size, loss, label, *_):
    return f"{int(size) - int(loss) if label == 'Yes' else loss}/{size}"


def test_the_kyphosis_tree_down_to_node_23():
    lines, [probability] = run_r(
        "levels(kyphosis$Kyphosis) <- c('No', 'Yes'); print(fit <- rpart(Kyphosis ~ ., kyphosis))",
        "cat(round(predict(fit, data.frame(Age = 111, Start = 9, Number = 3))[2], 2), '\\n')",
    )
    case = {"A": {"Age": 111, "Start": 9}}
    problem = posed("tree-prediction", trees=[as_given(lines, counts)], cases=case, explain=True)
    assert listing(problem) == lines
    assert keys(problem)["prediction-1"] == probability
    assert "`Start` is below 8.5" in parts(problem)["explain"].answer


def test_a_regression_tree_too_large_to_draw():
    lines, [names], [values], [predicted] = run_r(
        "print(fit <- rpart(medv ~ . - chas, MASS::Boston, cp = 0.001))",
        "cat(names(MASS::Boston), '\\n')",
        "cat(unlist(MASS::Boston[100, ]), '\\n')",
        "cat(predict(fit)[100], '\\n')",
    )
    tree = as_given(lines, lambda size, deviance, mean, *_: mean)
    case = dict(zip(names.split(), values.split(), strict=True))
    problem = posed("tree-prediction", trees=[tree], cases={"A": case})
    assert max(map(int, tree)) > 100
    assert abs(Decimal(problem.parts[0].key) - Decimal(predicted)) < Decimal("0.0001")
    starts = [line.removesuffix(" *") for line in listing(problem)[3:]]
    assert all(
        theirs.startswith(re.sub(r"([<>][= ]\S+) .*", r"\1", ours))
        for ours, theirs in zip(starts, lines[5:], strict=True)
    )


def test_a_drawn_table_is_laid_out_as_printcp_lays_it_out():
    def printcp(given):
        (wrong, size), rows = given["root"], given["rows"]
        cells = ", ".join(str(cell) for row in rows for cell in row)
        return (
            f"fit <- rpart(y ~ x, data.frame(x = 1, y = factor(1:{size} <= {wrong})))\n"
            f"fit$cptable <- matrix(c({cells}), ncol = 5, byrow = TRUE, dimnames = "
            f"list(1:{len(rows)}, c('CP', 'nsplit', 'rel error', 'xerror', 'xstd')))\n"
            "printcp(fit)"
        )

    problems = drawn("prune-tree")
    for problem, lines in zip(problems, run_r(*(printcp(e.given) for e in problems)), strict=True):
        assert lines[-len(listing(problem)) :] == listing(problem)


def test_a_long_table_prunes_as_r_prunes():
    lines, [leaves] = run_r(
        "set.seed(1); printcp(fit <- rpart(medv ~ ., MASS::Boston, cp = 0))",
        "cat(sum(prune(fit, cp = 0.001)$frame$var == '<leaf>'), '\\n')",
    )
    rows = [line.split()[1:] for line in lines if re.match(r"\d+ +\d", line)]
    assert len(rows) > 30
    assert keys(posed("prune-tree", rows=rows, cp="0.001"))["leaves-pruned"] == leaves
