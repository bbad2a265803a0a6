"""Real R reads each story's two files, prints the listings, and works the keys out for itself."""

import re
from itertools import pairwise

import pytest

from examdrill.author import Table
from tests.question_bank.cases.papers import STORIES, drawn, is_printed, listings, printed_by_r
from tests.support import parts, program, value

SOLVER = """
options(echo = FALSE)
say <- function(name, x) cat("@", name, format(x, digits = 12), "\\n")
data$y <- data${target}
data$size <- {size}
test <- droplevels(data[!is_train, ])
train <- droplevels(data[is_train, ])
pooled <- function(rows, by) tapply(rows$y, by, sum) / tapply(rows$size, by, sum)
effect <- function(from, to) {{
  both <- train[c(1, 1), ]
  for (name in names(from)) both[[name]][] <- c(from[[name]], to[[name]])
  unname(exp(diff(predict(model, both))))
}}
score <- function(predicted) {{
  if (family(model)$family != "binomial") return(sqrt(mean((test$y - predicted)^2)))
  wilcox.test(predicted[test$y == 1], predicted[test$y == 0])$statistic / prod(table(test$y))
}}
say("cells", pooled(data, data[c("{second}", "{first}")]))
say("gaps", table(data${flag}))
say("share", 100 * summary(pca)$importance[2, 1])
set.seed(1)
z <- scale(train[rownames(pca$rotation)])
say("within", sapply(1:6, function(k) suppressWarnings(kmeans(z, k, 30, 5))$tot.withinss))
say("step", rownames(drop1(model))[which.min(drop1(model)$AIC)])
say("level", effect(list({grouping} = "{old}"), list({grouping} = "{new}")))
say("slope", effect(list({gappy} = 0), list({gappy} = {rise})))
say("joint", effect(list({first} = "Yes", {second} = "No"),
                    list({first} = "Yes", {second} = "Yes")))
say("leaves", sum(prune(fit, cp = {cp})$frame$var == "<leaf>"))
say("highest", rownames(fit$frame)[which.max(ifelse(fit$frame$var == "<leaf>", fit$frame$yval, 0))])
band <- cut(train${steady}, c(-Inf, {low} - 0.5, {high} + 0.5, Inf))
say("bands", c(pooled(train, band),
               tapply(fitted(model), band, sum) / tapply(train$size, band, sum)))
say("scores", c(score(predict(model, test, type = "response")),
                score(predict(fit, test) * test$size * {scale})))
"""


def tables(task):
    return [block.rows for block in task.stem if isinstance(block, Table)]


def number(cell):
    return float(re.sub(r"[\\$,%]", "", cell)) / (100 if "%" in cell else 1)


def solver(story):
    """What is asked is read from the paper, and only the columns' roles from the story."""
    case, study = drawn(story)
    s, (level, slope, *_) = case.story, study.tasks[8].parts
    odds = re.search(r"for (?P<new>\w+) against (?P<old>\w+)", level.prompt)
    low, high = tables(study.tasks[11])[0][1][0].split(" to ")
    roles = ("first", "second", "grouping", "gappy", "steady")
    return SOLVER.format(
        **{role: getattr(s, role).name for role in roles},
        **(odds or re.search(r"from (?P<old>\w+) to (?P<new>\w+)", level.prompt)).groupdict(),
        target=case.plan.target.name,
        size=f"data${s.exposure.name}" if s.exposure else 1,
        flag=s.flag,
        rise=re.search(r"rises by (\d+)", slope.prompt)[1],
        cp=re.search(r"cp = ([\d.]+)", study.tasks[9].parts[0].prompt)[1],
        scale=1000 if "/ 1000" in study.files["exhibits.R"] else 1,
        low=low,
        high=high,
    )


@pytest.fixture(scope="module")
def outputs():
    files = [drawn(story)[1].files for story in STORIES]
    folders = [
        own | {"exhibits.R": own["exhibits.R"] + solver(story)}
        for story, own in zip(STORIES, files, strict=True)
    ]
    return dict(zip(STORIES, printed_by_r(program("Rscript"), folders), strict=True))


def said(output, name):
    return re.search(f"^@ {name} (.*)", output, re.MULTILINE)[1].split()


def figures(output, name):
    return list(map(float, said(output, name)))


def is_rounded(cell, exactly):
    shown = re.sub(r"[\\$,%]", "", cell)
    return f"{exactly * (100 if '%' in cell else 1):.{len(shown.partition('.')[2])}f}" == shown


@pytest.mark.parametrize("story", STORIES)
def test_r_prints_every_listing(story, outputs):
    shown = listings(drawn(story)[1])
    assert len(shown) >= 6
    assert [listing for listing in shown if not is_printed(listing, outputs[story])] == []


@pytest.mark.parametrize("story", STORIES)
def test_the_tables_hold_what_r_finds_in_the_data(story, outputs):
    tasks, output = drawn(story)[1].tasks, outputs[story]
    [gaps], [cells], [bands, scores] = (tables(tasks[place]) for place in (2, 3, 11))
    assert [sum(map(number, row[1:])) for row in reversed(gaps)] == figures(output, "gaps")
    shown = {
        "cells": [row[3] for row in cells],
        "bands": [row[column] for column in (2, 3) for row in bands],
        "scores": [row[2] for row in scores[:2]],
    }
    for name, own in shown.items():
        pairs = list(zip(own, figures(output, name), strict=True))
        assert all(is_rounded(*pair) for pair in pairs), pairs


@pytest.mark.parametrize("story", STORIES)
def test_keys_agree_with_r(story, outputs):
    (case, study), output = drawn(story), outputs[story]
    tasks = [parts(task) for task in study.tasks]
    *_, without, within = (
        p / (1 - p) if case.plan.is_event else p for p in figures(output, "cells")
    )
    assert value(tasks[3]["ratio"]) == pytest.approx(within / without, rel=0.01)
    if "share" in tasks[5]:
        assert value(tasks[5]["share"]) == pytest.approx(*figures(output, "share"), abs=0.06)
    else:
        within = figures(output, "within")
        # Away from the elbow, different starts end at different local optima.
        assert list(map(float, case.reduction.within)) == pytest.approx(within, rel=0.1)
        gains = [a - b for a, b in pairwise(within)]
        bends = [a / b for a, b in pairwise(gains)]
        assert value(tasks[5]["elbow"]) == 2 + bends.index(max(bends))
    assert [tasks[7]["step"].answer] == said(output, "step")
    level, slope, joint = map(value, study.tasks[8].parts[:3])
    if not case.plan.is_event:
        level, slope = 1 + level / 100, 1 + slope / 100
    effects = [figures(output, name)[0] for name in ("level", "slope", "joint")]
    assert [level, slope, joint] == pytest.approx(effects, rel=1e-4)
    assert [tasks[9]["leaves-pruned"].key] == said(output, "leaves")
    assert f"node {said(output, 'highest')[0]} " in tasks[9]["describe"].checklist[0]
