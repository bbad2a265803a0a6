"""The assistant's work on the data: here in numpy, and as the R that does the same."""

import numpy as np

from examdrill_bank.cases.fitting import Array, Frame, insist, rows_of
from examdrill_bank.cases.fitting.components import components
from examdrill_bank.cases.plan import Plan


class Prepared:
    """`clean` is `raw` without its faulty rows, and `ready` has the features as well."""

    def __init__(self, plan: Plan, raw: Frame) -> None:
        s = plan.story
        is_allowed = [np.isin(raw[switch.name], ("No", "Yes")) for switch in s.switches]
        for c in s.numerics:
            is_allowed.append(~((raw[c.name] < c.least) | (raw[c.name] > (c.most or np.inf))))
        self.raw, self.clean = raw, rows_of(raw, np.all(is_allowed, axis=0))
        self.y, self.train = self.clean[plan.target.name], self.clean["set"] == "train"
        self.exposure = self.clean[s.exposure.name] if s.exposure else np.ones(len(self.y))
        self.rate = self.y / self.exposure
        self.gaps = np.isnan(gappy := self.clean[s.gappy.name])
        known = np.sort(gappy[self.train & ~self.gaps])
        self.filling = round((known[len(known) // 2] + known[(len(known) - 1) // 2]) / 2)
        self.pca = components(np.array([self.clean[m.name] for m in s.measures]), self.train)
        insist(np.abs(100 * self.pca.first % 1 - 0.5).min() > 1e-8, "a score is near a boundary")

        (function, reshaped), skewed = plan.reshaped, self.clean[s.skewed.name]
        group = self.clean[s.grouping.name]
        self.ready: dict[str, Array] = self.clean | {
            plan.rate: self.rate,
            reshaped: getattr(np, function)(skewed) if function else skewed,
            s.flag: 1.0 * self.gaps,
            s.gappy.name: np.where(self.gaps, self.filling, gappy),
            s.grouping.name: np.where(group == plan.thin, plan.levels["twin"], group),
            "PC1": np.rint(100 * self.pca.first) / 100,
        }

    def mean(self, rows: Array) -> float:
        """The target's, for each unit of any exposure."""
        return float(self.y[rows].sum() / self.exposure[rows].sum())


def cleaning(plan: Plan) -> list[str]:
    """Every column is held to the dictionary, so that the script points to none of them."""
    s = plan.story
    tests = [f'{switch.name} %in% c("No", "Yes")' for switch in s.switches]
    tests += [f"between({c.name}, {c.least}, {c.most or 'Inf'})" for c in s.numerics]
    return [
        "between <- function(x, low, high) is.na(x) | (x >= low & x <= high)",
        f"data <- droplevels(subset(data, {' & '.join(tests)}))",
        'is_train <- data$set == "train"',
    ]


def filling(plan: Plan) -> list[str]:
    s, (function, reshaped) = plan.story, plan.reshaped
    gappy, flag = f"data${s.gappy.name}", f"data${s.flag}"
    commands = [f"data${reshaped} <- {function}(data${s.skewed.name})"] if function else []
    if s.exposure:
        commands.append(f"data${plan.rate} <- data${plan.target.name} / data${s.exposure.name}")
    return [
        *commands,
        f"{flag} <- as.numeric(is.na({gappy}))",
        f"filling <- round(median({gappy}[is_train], na.rm = TRUE))",
        f"{gappy}[{flag} == 1] <- filling",
    ]


def reducing(plan: Plan) -> list[str]:
    s, group = plan.story, f"data${plan.story.grouping.name}"
    measures = ", ".join(f'"{measure.name}"' for measure in s.measures)
    return [
        f'{group}[{group} == "{plan.thin}"] <- "{plan.levels["twin"]}"',
        f"pca <- prcomp(data[is_train, c({measures})], scale. = TRUE)",
        "# A component's sign is arbitrary, and would differ between machines.",
        'pca$rotation <- sweep(pca$rotation, 2, sign(pca$rotation[1, ]), "*")',
        "data$PC1 <- round(predict(pca, data)[, 1], 2)",
        "train <- droplevels(data[is_train, ])",
    ]
