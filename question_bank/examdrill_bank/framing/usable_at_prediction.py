from decimal import Decimal
from random import Random
from typing import Self

from examdrill.author import Level, Misconception, Page, Problem, Question, WrittenDraft
from examdrill.author import fmt, given, require, table
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.scenarios.data_dictionary import LAST_STEP, SETTINGS, studies
from examdrill_bank.common.scenarios.data_dictionary import Role, Study, StudyName
from examdrill_bank.common.wording import coded, is_are

KEPT_STRONGEST = Misconception("kept-strongest-leak", "Keeping a leak because it predicts well")
DROPPED_HISTORY = Misconception("dropped-valid-history", "Taking earlier outcomes for a leak")
IGNORED_MOMENT = Misconception("ignored-scoring-moment", "Losing sight of when the model is used")
MISSED_OVERWRITING = Misconception("missed-overwriting", "Trusting a field that is overwritten")
ONE_STEP_OUT = Misconception("scoring-step-excluded", "Dropping what the latest step has recorded")
MISSED_PROXY = Misconception("missed-proxy", "Missing a proxy for a protected characteristic")
BARRED_HARMLESS = Misconception("barred-harmless-variable", "Barring a harmless variable")
WEAK_IS_FAIR = Misconception("weak-so-allowed", "Allowing a barred variable because it is weak")
ALL_LEAKS_CURED = Misconception("waiting-cures-leaks", "Expecting a later score to cure every leak")

_UNIT = "variables"
_PERSONAL: tuple[Role, ...] = ("protected", "proxy")
# How many variables of each sort a problem may hold. Others that are plain make up its size.
_MIXES: dict[Level, dict[str, tuple[int, ...]]] = {
    "easy": {"late": (0, 1, 1, 1), "history": (1,), "protected": (0, 1, 1), "proxy": (0, 0, 1)},
    "medium": {"late": (0, 1, 1, 1), "history": (1,), "protected": (0, 1), "proxy": (0, 1, 1, 1)},
    "hard": {"late": (0, 1), "overwritten": (0, 1, 1), "history": (1,), "proxy": (0, *[1] * 6)},
}
_SIZE = 6
_WEAK_AUC = Decimal("0.55")


class UsableAtPrediction(Question):
    """Find the variables that leak the outcome, and those that raise ethical concerns."""

    title = "Which variables can the model use?"
    serves = ("pa.1.5", "pa.2.3")
    catches = (KEPT_STRONGEST, DROPPED_HISTORY)

    study: StudyName = given("The business problem, which has a data dictionary of its own.")
    aucs: dict[str, Decimal] = given(
        "Two or more of that dictionary's variables, each with the AUC that it reaches alone, from "
        "0.5 to 1. A name that the dictionary lacks is refused with a list of those that it has."
    )
    step: int = given("The step after which a case is scored: 1, 2 or 3.")
    other_step: int | None = given("Also ask about scoring after this step.", default=None)
    focus: str | None = given("The variable to write about; by default the first.", default=None)
    numbered: bool = given("Whether the dictionary gives each variable's step.", default=False)

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = rng.choice(list(SETTINGS))
        study = studies()[name]
        # Nobody scores a claim before it is reported.
        moments = range(2 if name in ("fraud", "contractor") else 1, LAST_STEP)
        step, other = rng.sample(moments, 2)
        sorts: dict[str, list[str]] = {}
        for variable, column in study.columns.items():
            sort = "late" if (column.role, column.step) == ("plain", LAST_STEP) else column.role
            sorts.setdefault(sort, []).append(variable)
        chosen = [v for s, n in _MIXES[level].items() for v in rng.sample(sorts[s], rng.choice(n))]
        for middle in (2, 3):
            chosen.append(
                rng.choice([v for v in sorts["plain"] if study.columns[v].step == middle])
            )
        rest = [variable for variable in sorts["plain"] if variable not in chosen]
        if level == "hard":
            # A move that changed one variable alone would nearly always be the shortest option.
            early, late = sorted((step, other))
            moving = [variable for variable in rest if early < study.columns[variable].step <= late]
            chosen += rng.sample(moving, min(1, len(moving), _SIZE - len(chosen)))
            rest = [variable for variable in rest if variable not in chosen]
        chosen += rng.sample(rest, _SIZE - len(chosen))
        rng.shuffle(chosen)
        sound = [v for v in chosen if v in sorts["history"] or 1 < study.columns[v].step <= step]
        doubtful = [study.unknown_after(step, chosen), sound, study.in_role(chosen, "proxy")]
        return cls(
            study=name,
            aucs={v: Decimal(study.columns[v].auc + rng.randint(-1, 2)).scaleb(-2) for v in chosen},
            step=step,
            other_step=other if level == "hard" else None,
            focus=rng.choice(rng.choice([group for group in doubtful if group])),
            numbered=level == "easy",
        )

    @property
    def context(self) -> Setting[Event]:
        return SETTINGS[self.study]

    @property
    def dictionary(self) -> Study:
        return studies()[self.study]

    @property
    def leaks(self) -> list[str]:
        return self.dictionary.unknown_after(self.step, self.aucs)

    def validate(self) -> None:
        known = self.dictionary.columns
        require(self.aucs.keys() <= known.keys(), "aucs", f"may name only {fmt.listing(known)}")
        require(len(self.aucs) >= 2, "aucs", "needs two variables or more")
        require(all(1 <= 2 * a <= 2 for a in self.aucs.values()), "aucs", "must be from 0.5 to 1")
        require(0 < self.step < LAST_STEP, "step", "must be 1, 2 or 3")
        others = {None, *range(1, LAST_STEP)} - {self.step}
        require(self.other_step in others, "other_step", "must be 1, 2 or 3, and differ from step")
        require(self.focus in (None, *self.aucs), "focus", "must be one of the variables in aucs")

    def pose(self) -> Problem:
        page, s, study = Page(), self.context, self.dictionary
        page.say(f"""{s.owner} wants to predict whether {study.question}. Its rules bar the use of
            sex, ethnicity and religion, and of any variable that largely reveals one of them.""")
        page.say(" ".join(f"**Step {n}.** {text}" for n, text in enumerate(study.steps, 1)))
        page.say(f"""The model will score each {s.case} **straight after step {self.step}**. It will
            be trained on past {s.cases}, as they stand in the database today.""")
        rows = [
            (f"`{name}`", c.meaning, f"Step {c.step}" if self.numbered else c.source, auc)
            for name, auc in self.aucs.items()
            for c in [study.columns[name]]
        ]
        caption = "The data dictionary. Each AUC is that of a model with that variable alone."
        page.say(table(["Variable", "Meaning", "Recorded", "AUC"], rows, caption=caption))
        self._leaking(page)
        self._barred(page)
        if self.other_step:
            self._moved(page, self.other_step)
        self._advise(page, self.focus or next(iter(self.aucs)))
        page.check(f"""Picture one new {s.case} just after step {self.step}, and try to fill in its
            row. Any cell that you could not yet fill with the value in the database is a leak.""")
        return page.problem()

    def _leaking(self, page: Page) -> None:
        study, leaks = self.dictionary, self.leaks
        part = page.cases("leaks", leaks, self.aucs, unit=_UNIT, marks=2)
        part.ask("Which variables leak, by holding values set after the scoring?")
        part.called("leaks", "leakage", "target leakage")
        part.work(0)
        part.hint("Find the step in which each value in the database was set. Leave the AUC aside.")
        for step in range(1, LAST_STEP + 1):
            if names := [name for name in self.aucs if study.columns[name].step == step]:
                verdict = "in time" if step <= self.step else "too late"
                part.step(f"Set in step {step}, so {verdict}: {coded(names)}.")
        overwritten = study.in_role(leaks, "overwritten")
        for name in overwritten:
            part.add(f"The field `{name}` exists earlier, but its earlier value has been lost.")
            part.trap(MISSED_OVERWRITING, set(leaks) - {name})
            part.why(f"`{name}` exists early on, but the database holds only its latest value.")
        if plain := study.in_role(leaks, "plain"):
            best = max(plain, key=self.aucs.__getitem__)
            if self.aucs[best] == max(self.aucs.values()):
                part.trap(KEPT_STRONGEST, set(leaks) - {best})
                part.why(f"""`{best}` has the best AUC, {self.aucs[best]}, but it is not known until
                    step {study.columns[best].step}.""")
        for name in study.in_role(self.aucs, "history"):
            part.trap(DROPPED_HISTORY, [*leaks, name])
            part.why(f"`{name}` sounds like the target, but it is history, and is known in step 1.")
        late = study.unknown_after(LAST_STEP - 1, leaks)
        if between := [name for name in leaks if name not in late]:
            part.trap(IGNORED_MOMENT, late)
            part.why(f"""{coded(between)} {is_are(between)} known before the outcome, but only
                after the scoring.""")
        if self.step > 1:
            part.trap(ONE_STEP_OUT, study.unknown_after(self.step - 1, self.aucs))
            part.why(f"The scoring follows step {self.step}, so what that step records is known.")

    def _barred(self, page: Page) -> None:
        study = self.dictionary
        barred, proxies = study.in_role(self.aucs, *_PERSONAL), study.in_role(self.aucs, "proxy")
        marks = 1 if self.numbered or self.other_step else 2
        part = page.cases("barred", barred, self.aucs, unit=_UNIT, marks=marks)
        part.ask("Which variables do the rules bar?")
        part.called("barred")
        part.work(0)
        part.hint("Ask of each variable how well you could guess one of the three from it.")
        for name in barred:
            column = study.columns[name]
            how = "is a proxy: it largely reveals" if name in proxies else "directly records"
            part.step(f"`{name}` {how} the {study.person}'s {column.reveals}.")
        part.step(
            f"No {'other ' * bool(barred)}variable records or largely reveals any of the three."
        )
        for name in proxies:
            part.trap(MISSED_PROXY, set(barred) - {name})
            part.why(f"`{name}` would let {study.columns[name].reveals} in under another name.")
        if barred:
            part.trap(WEAK_IS_FAIR, [])
            part.why("The rules bar a variable however little it adds to the model.")
        if harmless := [name for name in self.aucs if name not in (*barred, *self.leaks)]:
            name = min(harmless, key=self.aucs.__getitem__)
            part.trap(BARRED_HARMLESS, [*barred, name])
            part.why(f"Knowing `{name}` would not tell you anyone's sex, ethnicity or religion.")

    def _moved(self, page: Page, other: int) -> None:
        study, (early, late) = self.dictionary, sorted((self.step, other))
        then, still = (study.unknown_after(step, self.aucs) for step in (early, late))
        changed, is_later = [name for name in then if name not in still], other > self.step
        part = page.cases("moved", changed, self.aucs, unit=_UNIT, marks=2)
        part.ask(f"""Which variables would {"stop" if is_later else "start"} leaking if the scoring
            moved to straight after step {other}?""")
        part.work(0)
        part.hint("Only what is recorded between the two moments can change sides.")
        steps = fmt.listing(f"step {step}" for step in range(early + 1, late + 1))
        part.step(f"The move {'gains' if is_later else 'loses'} whatever is set in {steps}:")
        part.add(f"{coded(changed)}.")
        part.trap(ALL_LEAKS_CURED if is_later else IGNORED_MOMENT, then)
        part.why(f"{coded(still)} would leak at either moment, so the move changes nothing there.")
        if early > 1:
            part.trap(ONE_STEP_OUT, set(study.unknown_after(early - 1, self.aucs)) - set(still))
            part.why(f"What step {early} records is known at both moments.")

    def _advise(self, page: Page, name: str) -> None:
        column = self.dictionary.columns[name]
        part = page.written("advise", marks=2 if self.numbered else 3)
        part.work(4)
        part.ask(f"""For scoring after step {self.step}, tell {self.context.reader} whether the
            model should use `{name}`, and why.""")
        if not self.numbered:
            part.add("Say what would go wrong if the opposite were done.")
        part.hint("Think of when the value is set, and of what it reveals, before its AUC.")
        if name in self.leaks:
            points = self._against_leak(part, name)
        elif column.role in _PERSONAL:
            points = self._against_barred(part, name)
        else:
            points = self._in_favour(part, name)
        for point in points[: 2 if self.numbered else 3]:
            part.point(point)

    def _against_leak(self, part: WrittenDraft, name: str) -> list[str]:
        s, column = self.context, self.dictionary.columns[name]
        timing = f"it is not known until step {column.step}"
        if column.role == "overwritten":
            timing = "the database holds only its latest value, which can reflect the outcome"
        part.model(f"""Leave `{name}` out. We must score each {s.case} after step {self.step}, and
            {timing}. A model that used it would look better on past {s.cases} than it could ever be
            in use, since it would lean on something that we do not have in time.""")
        if column.role == "overwritten":
            part.add("If its earlier values can be recovered, we could use those.")
        part.weak(f"`{name}` causes target leakage, so it should be removed.")
        part.why(f"""The verdict is right, but it only names a term that {s.reader} may not know. It
            does not say when the value is set, or why that matters.""")
        return [
            f"Advises against using `{name}` as it stands.",
            f"Explains in plain words that {timing}.",
            "Says that the model would do worse in use than in testing, or could not be run.",
        ]

    def _against_barred(self, part: WrittenDraft, name: str) -> list[str]:
        study = self.dictionary
        trait = study.columns[name].reveals
        part.model(f"""Leave `{name}` out. We know it in time, but it gives away the
            {study.person}'s {trait}, which our rules bar. A model that used it could treat people
            differently by {trait}, which would be unfair to them, and could harm our reputation or
            break the law.""")
        part.weak(f"Drop `{name}`, because its AUC is only {self.aucs[name]}.")
        part.why("The verdict is right and the reason is not: it would be barred at any AUC.")
        return [
            f"Advises against using `{name}`.",
            f"Explains that it reveals {trait}, which the rules bar.",
            "Names a harm, such as unfair treatment, legal risk or a loss of trust.",
        ]

    def _in_favour(self, part: WrittenDraft, name: str) -> list[str]:
        s, column = self.context, self.dictionary.columns[name]
        part.model(f"""Let the model use `{name}`. It is recorded in step {column.step}, so we
            already have it when we score each {s.case}, and our rules do not bar it.""")
        if column.role == "history":
            part.add("It tells of the past, not of the outcome to come.")
        part.add("Leaving it out would throw away information that may sharpen the predictions.")
        part.weak(f"Keep `{name}`, because it has an AUC of {self.aucs[name]}.")
        part.why("""The verdict is right, but a leak can have a good AUC too. The answer never says
            that the value is known in time.""")
        verdict = f"Advises that `{name}` can be used."
        loss = "Says that leaving it out could make the predictions less accurate."
        if self.aucs[name] < _WEAK_AUC:
            part.add("On its own it tells us little, so any gain may be small.")
            verdict += " Calling it allowed, but too weak to be worth adding, earns this too."
            loss += " So weak a column may also be said to cost little either way."
        return [verdict, f"Explains that it is already known when the {s.case} is scored.", loss]
