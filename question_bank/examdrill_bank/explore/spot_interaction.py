from examdrill.author import Misconception, Page, Problem, Worked
from examdrill.author import fmt
from examdrill_bank.explore._group_means import PAIRS, GroupMeans, Pair

CORRELATED = Misconception("correlation-as-interaction", "Taking correlation for interaction")
GAP = Misconception("gap-as-interaction", "Taking a gap between groups for an interaction")
SAME_WAY = Misconception("same-direction-no-interaction", "Comparing only the effects' directions")
NOISE = Misconception("noise-as-interaction", "Taking a slight difference for an interaction")
OVERLOOKED = Misconception("interaction-overlooked", "Missing that an effect changes")
WRONG_SCALE = Misconception("ignored-link-scale", "Judging an interaction on the wrong scale")
ANY_SCALE = Misconception("one-link-unchecked", "Checking for an interaction under one link only")
WRONG_CELLS = Misconception("wrong-cells", "Comparing the wrong groups")
BACKWARDS = Misconception("differences-reversed", "Subtracting two effects the wrong way round")

# Which links need an interaction term, by whether the identity does and whether the log does.
NEEDS = {
    (True, False): ("identity", "With the identity link, but not the log link."),
    (False, True): ("log", "With the log link, but not the identity link."),
    (True, True): ("both", "With both the identity link and the log link."),
    (False, False): ("neither", "With neither the identity nor the log link."),
}


class SpotInteraction(GroupMeans):
    """Tell from grouped means whether one factor's effect depends on another, and on what scale."""

    title = "Means by group"
    serves = ("pa.2.6", "pa.4.3")
    catches = (CORRELATED, WRONG_SCALE)

    def pose(self) -> Problem:
        s, page = self.context, Page()
        page.say(f"""{s.owner} finds the mean {s.target.words}, in dollars, of its {s.cases} in each
            group. Treat any discrepancy of under {fmt.money(self.noise)} as chance.""")
        if self.linked:
            page.add("The factors `{}` and `{}` are correlated.".format(*self.linked))
        page.say(self.display())
        if len(self.factors) == 3:
            self._difference(page, marks=1)
            self._explain(page, self._find_pair(page))
        elif self.link:
            self._predict(page, self.link)
            self._links(page)
            self._advise(page, self.link)
        else:
            self._difference(page, marks=2)
            self._verdict(page)
            self._explain(page, (0, 1) if self.interacts() else None)
        page.check("""An interaction is mutual: swap the roles of the two factors, and the
            difference of differences comes out the same.""")
        return page.problem()

    def _difference(self, page: Page, marks: int) -> None:
        q, (one, other) = self.square(), self.levels(0)
        part = page.number("difference", q.difference, unit="dollars", marks=marks)
        part.work(1)
        if len(self.factors) == 3:
            part.ask(f"Use only the {self.levels(2)[0]} column.")
        part.ask(f"""Take the change in the mean {self.move(1)} in the {other} group, and
            subtract the same change in the {one} group. What is the result?""")
        part.called("difference", "difference of differences", "interaction")
        part.hint("Work out the change within each group first.")
        part.step(f"The difference of differences is ${q.working}$.")
        part.trap(GAP, q.d - q.b, "That is a gap between two means. Compare the two changes.")
        part.trap(BACKWARDS, -q.difference, f"Subtract the {one} change from the {other} change.")
        part.trap(WRONG_CELLS, q.second, f"That is the change in the {other} group alone.")

    def _verdict(self, page: Page) -> None:
        q, (first, _), interacts = self.square(), self.factors, self.interacts()
        options = {
            "differs": "Yes: the two changes clearly differ.",
            "gap": f"Yes: `{first}` itself changes the mean.",
            "linked": "Yes: the two factors are correlated.",
            "alike": "No: the two changes are about equal.",
            "sign": "No: the two changes have the same sign.",
        }
        part = page.choice("verdict", "differs" if interacts else "alike", self.shuffled(options))
        part.ask("Does a linear model of these means need an interaction term, and why?")
        part.hint("With no interaction, a factor adds the same amount in every group.")
        why = f"""The changes are {q.first} and {q.second}, which differ by
            {"at least" if interacts else "less than"} {fmt.grouped(self.noise)}."""
        part.step(f"{why} So it {'needs one' if interacts else 'needs none'}.")
        part.trap(CORRELATED, "linked", "Correlation is about which rows occur, not about effects.")
        part.trap(GAP, "gap", f"The main effect of `{first}` allows for a gap between its groups.")
        part.trap(SAME_WAY, "sign", f"The sizes of the effects matter, not just their signs. {why}")
        part.trap(OVERLOOKED, "alike", why)
        part.trap(NOISE, "differs", why)

    def _find_pair(self, page: Page) -> Pair | None:
        key = next(filter(self.interacts, PAIRS), None)
        options = {str(pair): f"Between {self.named(pair)}." for pair in PAIRS}
        part = page.choice("pair", str(key), options | {"None": "Between no two of them."}, marks=2)
        part.ask("Where does a linear model of these means need an interaction term?")
        part.work(2)
        part.wording("None", "none", "nowhere", "no interaction", "no pair")
        part.hint("For each pair, hold the third factor fixed and compare two changes.")
        said = {}
        for pair in PAIRS:
            third, (one, other) = 3 - sum(pair), (self.square(pair, level) for level in (0, 1))
            said[pair] = f"""For {self.named(pair)}, the difference of differences is
                ${one.working}$ in the {self.levels(third)[0]} group, and {other.difference} in the
                {self.levels(third)[1]} group."""
            part.step(said[pair])
        part.step(f"""{"Only that for " + self.named(key) if key else "None of them"} reaches
            {fmt.grouped(self.noise)} in size.""")
        spare = [GAP, NOISE, WRONG_CELLS]
        for pair in (pair for pair in PAIRS if pair != key):
            part.wording(str(pair), " and ".join(list(self.factors)[place] for place in pair[::-1]))
            if {list(self.factors)[place] for place in pair} == set(self.linked or ()):
                part.trap(CORRELATED, str(pair), f"Correlation is not interaction. {said[pair]}")
            else:
                part.trap(spare.pop(0), str(pair), f"Their effects simply add. {said[pair]}")
        if key:
            part.wording(str(key), " and ".join(list(self.factors)[place] for place in key[::-1]))
            part.trap(OVERLOOKED, "None", said[key])
        return key

    def _explain(self, page: Page, found: Pair | None) -> None:
        s, pair = self.context, found or (0, 1)
        q, (one, other), names = self.square(pair), self.levels(pair[0]), list(self.factors)
        part = page.written("explain")
        part.ask(f"""Tell {s.reader}, with figures and no jargon, whether one fixed dollar amount
            for each factor would describe these means.""")
        part.hint("Give one factor's effect in each group of another.")
        going = "Going"
        if len(names) == 3:
            going = f"Among the {s.cases} marked {self.levels(3 - sum(pair))[0]}, going"
        part.model(f"""{going} {self.move(pair[1])} {_adds(q.first)} in the {one} group, and
            {_adds(q.second)} in the {other} group.""")
        if found:
            part.model(f"""So one amount for `{names[pair[1]]}` would be too high for one group and
                too low for the other. The combination needs a figure of its own.""")
            part.point(f"Shows with figures that {self.named(pair)} change each other's effect.")
            part.point(
                "Concludes, in plain words, that fixed amounts would be wrong for some groups."
            )
        else:
            part.model("""Those are nearly the same, as for any such comparison here. So one amount
                for each factor will do, and the amounts can simply be added.""")
            part.point("Shows with figures that a factor's effect is about the same in each group.")
            part.point("Concludes, in plain words, that fixed amounts can be added.")
        part.weak("No. The factors are correlated, so the model needs an interaction term.")
        part.why(
            "It gives jargon and no figures, and correlation says nothing of how effects combine."
        )

    def _predict(self, page: Page, link: str) -> None:
        q, cell = self.square(), " and ".join(self.levels(place)[1] for place in (0, 1))
        other = "identity" if link == "log" else "log"
        by_link = {"identity": q.added, "log": q.multiplied}
        part = page.number("implied", by_link[other], places=0, unit="dollars", marks=2)
        part.ask(f"""A GLM with the {other} link and no interaction is fitted to every group but
            the one with the levels {cell}. What mean does it predict for that group?""")
        part.called("mean", "prediction")
        part.hint("It fits three means exactly. How does this link combine two effects?")
        part.step(f"""With the {other} link, effects {"multiply" if other == "log" else "add"},
            so it predicts ${by_link[other]:=0}$.""")
        if other == "log":
            ratios = [(mean.ln() - q.a.ln()) for mean in (q.b, q.c)]
            part.route(q.c * (q.b / q.a), q.b * (q.c / q.a), q.a * (q.b / q.a) * (q.c / q.a))
            part.route((q.a.ln() + ratios[0] + ratios[1]).exp())
        part.trap(WRONG_SCALE, by_link[link], f"That is how the {link} link combines the effects.")
        part.trap(
            WRONG_CELLS, q.d, "That is the group's observed mean, which this model never saw."
        )

    def _links(self, page: Page) -> None:
        q, needs = self.square(), (self.interacts(), self.interacts(link="log"))
        key, options = NEEDS[needs][0], dict(NEEDS.values())
        part = page.choice("links", key, options, marks=2)
        part.ask("With which link would a GLM need an interaction term to fit all four means?")
        part.wording("identity", "identity", "identity link", "identity only", "only identity")
        part.wording("log", "log", "log link", "log only", "only log")
        part.wording("both", "both links")
        part.wording("neither", "neither link")
        part.hint("Under each link, see what three of the means imply for the fourth.")
        misses = {link: fmt.grouped(q.miss(link), 0) for link in ("identity", "log")}
        part.step(
            f"Adding effects gives ${q.added:=}$, which misses {q.d} by {misses['identity']}."
        )
        part.step(f"Multiplying them gives ${q.multiplied:=0}$, which misses by {misses['log']}.")
        part.step(f"A link needs the term if its miss is {fmt.grouped(self.noise)} or more.")
        why = f"""Without the term, the identity link misses the last mean by {misses["identity"]},
            and the log link misses it by {misses["log"]}."""
        part.trap(WRONG_SCALE, "log" if key == "identity" else "identity", why)
        part.trap(ANY_SCALE, "log" if key in ("both", "neither") else "both", why)
        part.trap(OVERLOOKED if any(needs) else NOISE, "neither" if any(needs) else "both", why)

    def _advise(self, page: Page, link: str) -> None:
        q, (one, other), needed = self.square(), self.levels(0), self.interacts(link=link)
        effects = [_adds(q.first), _adds(q.second)]
        if link == "log":
            effects = [f"multiplies the mean by {ratio:2}" for ratio in (q.b / q.a, q.d / q.c)]
        scale = "ratios" if link == "log" else "differences"
        part = page.written("advise", marks=3)
        part.work(5)
        premise = "Both factors affect the mean"
        if self.exhibit == "tree":
            premise = "The tree splits on one factor within the other"
        part.ask(f"""A colleague says: "{premise}, so our GLM with the {link} link must include
            their interaction." Assess the reasoning and the conclusion.""")
        part.hint("What would the exhibit look like if each factor had only a main effect?")
        part.model(f"""The reasoning fails, since two main effects alone would give that too. With
            the {link} link, what matters is whether the {scale} agree. Going {self.move(1)}
            {effects[0]} in the {one} group, and {effects[1]} in the {other} group.""")
        if needed:
            part.model("These clearly differ, so the conclusion is right: include the interaction.")
        else:
            part.model("These are nearly the same, so the main effects are enough: leave it out.")
        part.point("Says that the colleague's evidence would also arise from two main effects.")
        part.point(f"Compares {scale}, or predicts one mean from three, as suits the {link} link.")
        part.point(f"Concludes that the term is {'needed' if needed else 'not needed'}.")
        part.weak("I agree. The four means are all different, so there is clearly an interaction.")
        part.why(f"Two main effects also give four different means. It never compares the {scale}.")


def _adds(change: Worked) -> str:
    return f"{'takes off' if change.value < 0 else 'adds'} {fmt.money(abs(change).value)}"
