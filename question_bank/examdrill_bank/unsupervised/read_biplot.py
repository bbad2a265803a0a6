from decimal import Decimal
from itertools import combinations
from random import Random
from typing import Literal

from examdrill.author import Level, Misconception, Page, Problem, Question, Unit, Worked
from examdrill.author import added, exact, fmt, given, mock_step, pick, plot, require
from examdrill.author import require_names, table, worked
from examdrill_bank.common.businesses.setting import draw_setting, setting_field
from examdrill_bank.common.scenarios.components import SETTINGS, SettingName
from examdrill_bank.common.statistics.rankings import ranking
from examdrill_bank.unsupervised._arrows import STRETCH, Pair, are_apart, draw_loadings, free_spots
from examdrill_bank.unsupervised._arrows import LEAST_GAP, misleading_spots
from examdrill_bank.unsupervised._arrows import is_recoverable, is_surely, relation_of, routes_agree
from examdrill_bank.unsupervised._component_meaning import explain_component
from examdrill_bank.unsupervised._unscaled import ask_widest, draw_scores, ruler, unscaled_biplot
from examdrill_bank.unsupervised._unscaled import unscaled_loadings

SUM_TO_ONE = Misconception("loadings-sum-to-one", "Making the loadings sum to 1")
NO_ROOT = Misconception("left-loading-squared", "Leaving a loading squared")
WRONG_SIGN = Misconception("loading-sign-unread", "Not reading a loading's sign from its arrow")
FLIP_IGNORED = Misconception(
    "scores-not-flipped", "Reversing a component's loadings but not its scores"
)
FLIP_SPREAD = Misconception(
    "flipped-other-component", "Reversing a component that was not reversed"
)
OTHER_AXIS = Misconception("read-other-axis", "Reading the other component's axis")
SCORE_AS_LOADING = Misconception("scores-as-loadings", "Confusing scores with loadings")
NEAREST_TIP = Misconception("nearest-to-arrow-tip", "Ranking cases by nearness to an arrow's tip")
BY_FIRST = Misconception("ranked-by-first-component", "Taking the PC1 score for a variable's value")
ANGLE_REVERSED = Misconception(
    "arrow-angle-reversed", "Reversing what an angle between arrows means"
)
RIGHT_ANGLE = Misconception("right-angle-misread", "Misreading a right angle between arrows")
ONE_COMPONENT = Misconception("rebuilt-from-one-component", "Using only one of the two components")

_RELATIONS = {
    "positive": "A clear positive correlation",
    "negative": "A clear negative correlation",
    "unrelated": "A weak correlation at most",
}


class ReadBiplot(Question):
    """Read variables and cases from a biplot, and recover a missing loading."""

    title = "Reading a biplot"
    serves = ("pa.3.2", "srm.5.2")
    mock_steps = (
        mock_step("order", "medium", conceptual=True),
        mock_step("other-score", "medium", conceptual=True),
        mock_step("loading", "medium"),
        mock_step("value", "hard", omit=("second biplot", "original units")),
    )
    catches = (SUM_TO_ONE, SCORE_AS_LOADING)

    loadings: dict[str, Pair] = given(
        'All 3 to 8 standardized variables\' loadings on PC1 and PC2: {"x": [0.54, -0.42], ...}. '
        "Names have up to 12 characters."
    )
    scores: dict[str, Pair] = given('2 to 6 cases\' scores, from -20 to 20: {"A": [2, -1], ...}.')
    hidden: str = given(
        "The variable whose loadings are left out. Each must be 0.1 or more in size."
    )
    task: Literal["PC1", "PC2", "value"] = given(
        "Ask for its loading on one component, or for its value in the first case.", default="PC1"
    )
    pair: tuple[str, str] | None = given(
        "Two variables to relate, whose arrows are within 45 degrees of together, 45 of opposite, "
        "or 15 of a right angle.",
        default=None,
    )
    rank_by: str | None = given("A variable by which to rank the cases.", default=None)
    flipped: Literal["PC1", "PC2"] | None = given(
        "A component that another program reverses, to ask for the last case's PC1 score there.",
        default=None,
    )
    explain: Literal["PC1", "PC2"] | None = given(
        "A component to explain in writing.", default=None
    )
    unscaled: dict[str, Pair] | None = given(
        "The loadings without standardizing, for a second biplot. One on PC1 must be 0.9 or more "
        "in size.",
        default=None,
    )
    unscaled_scores: tuple[Pair, ...] = given(
        "With `unscaled`, 1 to 60 cases' scores in that biplot, up to 1,000,000 in size.",
        default=(),
    )
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> "ReadBiplot":
        name, relation = draw_setting(rng, SETTINGS), rng.choice(list(_RELATIONS))
        everything = SETTINGS[name].variables
        variables = pick.draw_until(
            lambda: [*rng.sample(everything[:3], 2), *everything[3:]],
            lambda chosen: (
                2 * sorted(v.deviation for v in chosen)[-2] <= max(v.deviation for v in chosen)
            ),
        )
        deviations = {variable.name: variable.deviation for variable in variables}
        names = list(deviations)

        def pairs(loadings: dict[str, Pair]) -> list[tuple[str, str]]:
            return [
                (a, b)
                for a, b in combinations(names, 2)
                if is_surely(relation, loadings[a], loadings[b])
            ]

        def clear(loadings: dict[str, Pair]) -> list[str]:
            return [name for name in names if is_recoverable(loadings, name)]

        def in_units(loadings: dict[str, Pair]) -> dict[str, Pair]:
            found = unscaled_loadings(list(loadings.values()), list(deviations.values()))
            return dict(zip(names, found, strict=True))

        def has_sure_value(loadings: dict[str, Pair]) -> bool:
            spots = [(Decimal(x), Decimal(y)) for x, y in free_spots(loadings) if x and y]
            return any(routes_agree(loadings, n, spot) for n in clear(loadings) for spot in spots)

        def is_legible(loadings: dict[str, Pair]) -> bool:
            is_clear = clear(loadings) and pairs(loadings) and are_apart(loadings)
            if level != "hard" or not is_clear:
                return bool(is_clear)
            return bool(ruler(in_units(loadings))) and has_sure_value(loadings)

        loadings = pick.draw_until(
            lambda: dict(zip(names, draw_loadings(rng), strict=True)), is_legible
        )
        unscaled = in_units(loadings) if level == "hard" else None
        cloud = draw_scores(rng, loadings, unscaled, deviations) if unscaled else ()
        free = free_spots(loadings)
        misleading = [] if level == "hard" else misleading_spots(loadings, free)
        components: list[Literal["PC1", "PC2"]] = ["PC1", "PC2"]

        def make() -> "ReadBiplot":
            spots, ranked = rng.sample(free, 3), rng.choice(names)
            if misleading and rng.random() < 0.7:
                ranked, high, low = rng.choice(misleading)
                spots = rng.sample([high, low, spots[0]], 3)
            return cls(
                loadings=loadings,
                scores={
                    case: (Decimal(x), Decimal(y))
                    for case, (x, y) in zip("ABC", spots, strict=True)
                },
                hidden=rng.choice(clear(loadings)),
                task="value" if level == "hard" else rng.choice(components),
                pair=None if level == "medium" else rng.choice(pairs(loadings)),
                rank_by=None if level == "hard" else ranked,
                flipped=rng.choice(components) if level == "medium" else None,
                explain=rng.choice(components),
                unscaled=unscaled,
                unscaled_scores=cloud,
                setting=name,
            )

        def teaches(q: ReadBiplot) -> bool:
            x, y = q.scores["C"]
            if q.flipped and not 0 < abs(x) != abs(y) > 0:
                return False
            if not q.rank_by:
                return all(q.scores["A"]) and routes_agree(loadings, q.hidden, q.scores["A"])
            values = q.along(q.rank_by).values()
            return all(abs(a - b) >= LEAST_GAP for a, b in combinations(values, 2))

        return pick.draw_until(make, teaches)

    def along(self, variable: str) -> dict[str, Decimal]:
        """Each case's standardized value, as far as two components give it."""
        a, b = self.loadings[variable]
        return {case: x * a + y * b for case, (x, y) in self.scores.items()}

    def shown(self, component: int) -> list[Decimal]:
        return [pair[component] for name, pair in self.loadings.items() if name != self.hidden]

    def recovered(self, component: int) -> Worked:
        size = (1 - added(worked(x) ** 2 for x in self.shown(component))).sqrt()
        return size if self.loadings[self.hidden][component] > 0 else -size

    def validate(self) -> None:
        loadings, scores = self.loadings, self.scores
        fits = 3 <= len(loadings) <= 8 and max(map(len, loadings)) <= 12
        require(fits, "loadings", "needs 3 to 8 variables, with names of up to 12 characters")
        _require_components("loadings", loadings)
        require_names("scores", scores)
        fits = 2 <= len(scores) <= 6 and all(abs(x) <= 20 for pair in scores.values() for x in pair)
        require(fits, "scores", "needs 2 to 6 cases, with scores from -20 to 20")
        require(self.hidden in loadings, "hidden", "must be a variable in 'loadings'")
        has_room = all(sum(x * x for x in self.shown(i)) < 1 for i in (0, 1))
        is_signed = min(map(abs, loadings[self.hidden])) >= Decimal("0.1")
        require(has_room and is_signed, "hidden", "needs loadings of 0.1 or more in size")
        if self.pair:
            require(len(loadings.keys() & self.pair) == 2, "pair", "must be two of the variables")
            is_clear = relation_of(*(loadings[name] for name in self.pair))
            require(
                is_clear, "pair", "has arrows at an angle that leaves their correlation unclear"
            )
        require(self.rank_by in (None, *loadings), "rank_by", "must be a variable in 'loadings'")
        if self.unscaled:
            is_matched = self.unscaled.keys() == loadings.keys()
            require(is_matched, "unscaled", "must name the variables in 'loadings'")
            _require_components("unscaled", self.unscaled)
            require(ruler(self.unscaled), "unscaled", "needs a PC1 loading of 0.9 or more in size")
            sizes = [abs(x) for pair in self.unscaled_scores for x in pair]
            fits = 0 < len(self.unscaled_scores) <= 60 and 1 <= 100 * max(sizes) <= 10**8
            reason = "needs 1 to 60 cases, whose largest score is from 0.01 to 1,000,000 in size"
            require(fits, "unscaled_scores", reason)

    def pose(self) -> Problem:
        s, page = SETTINGS[self.setting], Page()
        meanings = [
            f"`{v.name}`" + f" ({v.words})" * v.needs_gloss for v in map(s.variable, self.loadings)
        ]
        page.say(f"""{s.owner} finds the principal components of {len(meanings)} standardized
            measures of its {s.cases}: {fmt.listing(meanings)}. The table has the loadings of all
            but `{self.hidden}`.""")
        others = [f"`{name}`" for name in self.loadings if name != self.hidden]
        rows = [[f"PC{i + 1}", *map(fmt.num, self.shown(i))] for i in (0, 1)]
        page.say(table(["Loadings", *others], rows))
        page.say(f"""The first two components hold most of the variance. Points are the scores of
            {s.cases}, and arrows are loadings, enlarged.""")
        if self.unscaled:
            page.add("The second biplot is what it would have found without standardizing.")
            page.say(self._biplot(), unscaled_biplot(self.unscaled, self.unscaled_scores))
            options = self.shuffled({name: f"`{name}`" for name in self.loadings})
            ask_widest(page, self.loadings, self.unscaled, options)
        else:
            page.say(self._biplot())
        if self.pair:
            self._relate(page, *self.pair)
        if self.rank_by:
            self._rank(page, self.rank_by)
        if self.flipped:
            self._flip(page, self.flipped)
        if self.task == "value":
            self._rebuild(page)
        else:
            self._recover(page, self.task == "PC2")
        if self.explain:
            column = {name: pair[self.explain == "PC2"] for name, pair in self.loadings.items()}
            explain_component(page, s, self.explain, column, ruler(self.unscaled or {}))
        page.check(f"""The squares of a component's loadings sum to 1, so no loading is beyond 1 in
            size. Scores have no such limit: they belong to {s.cases}, and loadings to
            variables.""")
        return page.problem()

    def _biplot(self) -> plot.Plot:
        reach = max(4, *(int(abs(x)) + 1 for pair in self.scores.values() for x in pair))
        step = -(-reach // 4)
        x, y = (plot.axis(title, -4 * step, 4 * step, step) for title in ("PC1", "PC2"))
        times = step * STRETCH
        # Exact tips would give a missing loading away to a reader of the text alternative.
        arrows = {
            n: (exact.rounded(times * a, 1), exact.rounded(times * b, 1))
            for n, (a, b) in self.loadings.items()
        }
        # A case that is off the grid could not be read.
        cases = {
            f"{case} ({fmt.num(a)}, {fmt.num(b)})" if a % step or b % step else case: (a, b)
            for case, (a, b) in self.scores.items()
        }
        return plot.biplot("The standardized biplot.", x, y, arrows, cases)

    def _relate(self, page: Page, first: str, second: str) -> None:
        key = relation_of(self.loadings[first], self.loadings[second]) or ""
        part = page.choice("relation", key, self.shuffled(_RELATIONS))
        part.ask(f"What does the standardized biplot suggest about `{first}` and `{second}`?")
        part.wording("positive", "positive", "positively correlated")
        part.wording("negative", "negative", "negatively correlated")
        part.wording("unrelated", "uncorrelated", "no correlation", "weakly correlated")
        part.hint("Look at the angle between the two arrows.")
        why = {
            "positive": "The arrows point much the same way, so the two tend to be high together.",
            "negative": "The arrows point nearly opposite ways, so one tends to be high when the "
            "other is low.",
            "unrelated": "The arrows are near a right angle, so a move along one says little of "
            "the other.",
        }[key]
        part.step(why)
        opposite = "positive" if key == "negative" else "negative"
        part.trap(RIGHT_ANGLE, "negative" if key == "unrelated" else "unrelated", why)
        part.trap(ANGLE_REVERSED, "positive" if key == "unrelated" else opposite, why)

    def _rank(self, page: Page, variable: str) -> None:
        s, values, (a, b) = SETTINGS[self.setting], self.along(variable), self.loadings[variable]
        part = page.ranking("order", ranking(values), unit=s.cases)
        part.ask(f"Rank the {s.cases} by the value of `{variable}` that the biplot suggests.")
        part.hint("Extend the arrow both ways, and drop each ring onto that line at a right angle.")
        part.step(f"""The further a {s.case} lies in the arrow's direction, the higher its value.
            Each score times the arrow's loading, added over the two components, gives about
            {fmt.listing(f"${fmt.num(z, 1)}$ for {case}" for case, z in values.items())}.""")
        near = {
            case: -((x - STRETCH * a) ** 2) - (y - STRETCH * b) ** 2
            for case, (x, y) in self.scores.items()
        }
        part.trap(BY_FIRST, ranking({case: x for case, (x, _) in self.scores.items()}))
        part.why(f"That is their order on PC1. The arrow for `{variable}` points another way.")
        part.trap(
            NEAREST_TIP, ranking(near), "What counts is how far a ring lies along the arrow's line."
        )
        part.trap(WRONG_SIGN, ranking(values)[::-1], "An arrow points towards the high values.")

    def _flip(self, page: Page, flipped: str) -> None:
        s, (case, (x, y)) = SETTINGS[self.setting], list(self.scores.items())[-1]
        name = next(name for name in self.loadings if name != self.hidden)
        a, b = self.loadings[name]
        theirs, key = ((-a, b), -x) if flipped == "PC1" else ((a, -b), x)
        part = page.number("other-score", key, unit="")
        part.ask(f"""Another program runs the same analysis, and gives `{name}` loadings of
            ${fmt.num(theirs[0])}$ on PC1 and ${fmt.num(theirs[1])}$ on PC2. What PC1 score does it
            give {s.case} {case}?""")
        part.called("score", "PC1", "PC1 score")
        part.hint("Compare its loadings with the table's. What is a component free to do?")
        part.step(f"""It has reversed {flipped}, which is just as valid. All the loadings and scores
            on {flipped} change sign, and the other component is untouched.""")
        part.step(f"{case} has a PC1 score of ${fmt.num(x)}$ here, and so ${fmt.num(key)}$ there.")
        if flipped == "PC1":
            part.trap(
                FLIP_IGNORED,
                x,
                "A score is a sum of loadings times values, so it changes sign too.",
            )
        else:
            part.trap(FLIP_SPREAD, -x, "Only PC2 is reversed. Each component's sign is its own.")
        part.trap(
            SCORE_AS_LOADING,
            theirs[0],
            f"That is the loading of `{name}`, and not a score of {case}.",
        )
        part.trap(
            OTHER_AXIS, y if flipped == "PC1" else -y, "That is its PC2 score. PC1 runs across."
        )

    def _recovery(self, component: int) -> str:
        is_up = self.loadings[self.hidden][component] > 0
        way = (("left", "right"), ("down", "up"))[component][is_up]
        return f"""The squares of PC{component + 1}'s loadings sum to 1, and the arrow for
            `{self.hidden}` points {way}. So its loading is ${self.recovered(component):=3}$."""

    def _by_sum(self, component: int) -> Decimal:
        return 1 - sum(self.shown(component), Decimal(0))

    def _recover(self, page: Page, component: int) -> None:
        loading = self.recovered(component)
        part = page.number("loading", loading, places=2, unit="", within=(-1, 1), marks=2)
        part.ask(f"What is the loading of `{self.hidden}` on PC{component + 1}?")
        part.work(1)
        part.called("loading", self.hidden)
        part.hint("A component's loadings make a vector of length 1. The plot settles the sign.")
        part.step(self._recovery(component))
        part.trap(SUM_TO_ONE, self._by_sum(component), "It is the loadings' squares that sum to 1.")
        part.trap(
            WRONG_SIGN,
            -loading,
            f"The size is right. See which way the arrow points along PC{component + 1}.",
        )
        part.trap(
            NO_ROOT, loading * abs(loading), "That comes from the loading's square. Take the root."
        )
        part.trap(
            OTHER_AXIS, self.recovered(1 - component), f"That is its loading on PC{2 - component}."
        )

    def _rebuild(self, page: Page) -> None:
        s, (case, (x, y)) = SETTINGS[self.setting], next(iter(self.scores.items()))
        a, b = self.recovered(0), self.recovered(1)
        value = x * a.result(3) + y * b.result(3)
        part = page.number(
            "value", value, places=1, unit=Unit("", also=("standard deviations",)), marks=3
        )
        part.ask(f"""What standardized value of `{self.hidden}` do the first two components imply
            for {s.case} {case}?""")
        part.called("z", "value", "standardized value", self.hidden)
        part.hint("First recover the missing loadings. Each component's make a vector of length 1.")
        part.hint("Each component adds its score times the variable's loading.")
        part.step(self._recovery(0), self._recovery(1))
        part.step(f"Weight the loadings by the scores of {case}: ${value:=1}$.")
        part.trap(SUM_TO_ONE, x * self._by_sum(0) + y * self._by_sum(1))
        part.why("It is the squares of a component's loadings that sum to 1.")
        part.trap(
            WRONG_SIGN,
            x * abs(a) + y * abs(b),
            "Take each loading's sign from the way the arrow points.",
        )
        part.trap(ONE_COMPONENT, x * a, "That leaves out what PC2 adds.")
        part.trap(
            SCORE_AS_LOADING, x + y, "Multiply each score by the variable's loading before adding."
        )


def _require_components(field: str, loadings: dict[str, Pair]) -> None:
    products = [
        sum(pair[i] * pair[j] for pair in loadings.values()) - (i == j)
        for i, j in ((0, 0), (1, 1), (0, 1))
    ]
    reason = "needs columns whose squares sum to 1 and whose products sum to 0, to within 0.03"
    require(all(-3 <= 100 * gap <= 3 for gap in products), field, reason)
