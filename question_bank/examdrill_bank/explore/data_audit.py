from random import Random

from examdrill.author import Code, Misconception, Page, Problem
from examdrill.author import fmt, table, worked
from examdrill_bank.common.printouts.summary import frame_summary
from examdrill_bank.common.statistics.descriptive import Summary
from examdrill_bank.explore._audit import IN_ROLE, Audit, Finding, audits

MISSED = {
    "code": Misconception("missed-missing-code", "Taking a code such as 999 for a value"),
    "id": Misconception("id-as-predictor", "Using an identifier as a predictor"),
    "label": Misconception("label-as-number", "Treating numbered groups as a quantity"),
    "impossible": Misconception("missed-impossible-value", "Passing an impossible value"),
    "variant": Misconception("missed-second-spelling", "Passing a level that is spelled two ways"),
    "constant": Misconception("kept-constant", "Keeping a column that never varies"),
}
REAL_EXTREME = Misconception("deleted-real-extremes", "Treating true extreme values as faults")
GAPS_AS_FAULT = Misconception("gaps-as-wrong-values", "Counting marked gaps as wrong values")
NEEDLESS = {
    "blank": Misconception("blanked-true-values", "Blanking values that are not in error"),
    "merge": Misconception("merged-distinct-levels", "Merging levels that are not the same"),
    "factor": Misconception("needless-factor", "Making a factor of what names no groups"),
    "omit": Misconception("dropped-usable-column", "Dropping a column that can be used"),
}
WRONG_ROWS = Misconception("wrong-row-count", "Dividing by the wrong number of rows")
CODE_AS_ZERO = Misconception("code-as-zero", "Replacing a missing-value code with 0")
MEAN_KEPT = Misconception("codes-left-in-mean", "Leaving coded values in a mean")

_NEED_WORK = "must be corrected, converted or left out before the GLM is fitted"


class DataAudit(Audit):
    """Check R's summary of a data set against its dictionary, and treat what is wrong."""

    title = "A first look at a data set"
    serves = ("pa.2.5",)
    catches = (*MISSED.values(), REAL_EXTREME)

    def pose(self) -> Problem:
        s, page = self.story, Page()
        page.say(f"""{s["owner"]} has a row for each of {self.rows:,} {s["cases"]}, and will use
            these columns in a GLM to predict {s["target"]}.""")
        header, rows = ["Column", "Meaning"], [[f"`{n}`", m] for n, m in self.meanings.items()]
        if self.task == "values":
            header.append("Allowed")
            rows = [[*row, self._allowed(n)] for row, n in zip(rows, self.meanings, strict=True)]
        columns = {n: Summary(*f) for n, f in self.numeric.items()} | (self.factors or {})
        printed = frame_summary({name: columns[name] for name in self.meanings}, self.missing)
        page.say(table(header, rows), Code(f"> summary(data)\n{printed}"))
        findings = list(self.findings.values())
        if self.task == "values":
            self._faulty(page, findings, "columns hold values that are not allowed")
            self._share_missing(page)
            self._report(page, findings)
        elif self.task == "columns":
            self._faulty(page, findings, f"columns {_NEED_WORK}")
            self._treat(page, self.findings[self.focus])
            self._answer_assistant(page)
        else:
            others = [finding for finding in findings if finding.name != self.focus]
            self._clean_mean(page)
            self._faulty(page, others, f"of the other columns {_NEED_WORK}")
            self._report(page, others)
        page.check("""Each fault shows in a minimum, a maximum, a list of levels or a column's
            meaning. A value that is merely large is not one.""")
        return page.problem()

    def _allowed(self, name: str) -> str:
        if name not in self.numeric:
            levels = (self.factors or {})[name]
            return ", ".join(level for level in levels if level not in (self.variants or {}))
        ends = list(map(fmt.grouped, (self.allowed or {}).get(name, ())))
        return " to ".join(ends) + " or more" * (len(ends) == 1) or "Any number"

    def _faulty(self, page: Page, findings: list[Finding], which: str) -> None:
        key = [finding.name for finding in findings if finding.is_fault]
        part = page.cases("faulty", key, [f.name for f in findings], unit="columns", marks=2)
        part.ask(f"Which {which}?")
        if any(self.gaps(finding.name) for finding in findings):
            part.add("Ignore any `NA`.")
        part.hint("Hold each column's minimum, maximum or levels against what it means.")
        part.step(*(finding.says("sign") for finding in findings))
        part.work(0)
        for finding in findings:
            if finding.is_fault:
                without = [name for name in key if name != finding.name]
                part.trap(MISSED[finding.kind], without, finding.says("sign"))
        for finding in findings:
            if finding.kind == "extreme":
                part.trap(REAL_EXTREME, [*key, finding.name], finding.says("sign"))
            elif self.gaps(finding.name):
                part.trap(GAPS_AS_FAULT, {*key, finding.name}, "An `NA` is a gap, rightly marked.")

    def _share_missing(self, page: Page) -> None:
        gaps = self.gaps(self.focus)
        share = worked(gaps) / self.rows
        part = page.share("missing", share, places=3)
        part.ask(f"In what proportion of the rows is `{self.focus}` marked as missing?")
        part.called("share", "proportion")
        part.hint("R lists a column's missing values under its other figures.")
        part.step(f"`NA's` counts {gaps:,} of the rows, and ${share:=3}$.")
        part.trap(WRONG_ROWS, worked(gaps) / (self.rows + gaps))
        part.why(f"The {self.rows:,} rows already include the {gaps:,} with no value.")

    def _treat(self, page: Page, finding: Finding) -> None:
        key, options = finding.says("treatment"), audits()["treatments"]
        # Deleting a row with a wrong value can be defended, so it is not offered against that.
        offered = {n: text for n, text in options.items() if n != "delete" or key != "blank"}
        if len(offered) > 5:
            del offered["merge" if finding.name in self.numeric else "factor"]
        part = page.choice("treatment", key, self.shuffled(offered))
        part.ask(f"What is the best way to treat `{finding.name}`?")
        part.hint("Choose the smallest change that leaves a usable predictor, if any can.")
        why = finding.says("sign")
        if finding.is_fault:
            why += f" {finding.says('harm')}"
            part.trap(MISSED[finding.kind], "keep", why)
        part.step(why)
        part.add(f"So {finding.says('cure') if finding.is_fault else 'nothing needs correcting'}.")
        for name, mistake in {"delete": REAL_EXTREME, **NEEDLESS}.items():
            if name in offered:
                part.trap(mistake, name, f"That does not fit what is shown. {finding.says('sign')}")

    def _clean_mean(self, page: Page) -> None:
        name, mean, coded = self.focus, self.figures(self.focus).mean, self.coded
        code, recorded = int(self.findings[name].value), self.rows - self.gaps(name)
        total = worked(recorded) * mean - worked(coded) * code
        clean = total.result() / (recorded - coded)
        unit = self.story.get("numeric", {}).get(name, {}).get("unit", "")
        part = page.number(
            "mean", clean, places=1, unit=unit.strip("%"), percent=unit == "%", marks=2
        )
        part.ask(f"""In {fmt.counted(coded, "row")}, `{name}` holds {code} as a code for unknown.
            What will its mean be once those are set to `NA`?""")
        part.called("mean", "average", name)
        part.hint("Turn the printed mean back into a total. Which rows did R average?")
        part.step(f"R leaves out any `NA`, so the printed mean is of {recorded:,} rows.")
        part.step(f"Without the codes, their total is ${total:=}$.")
        part.step(f"That is from {recorded - coded:,} rows, so the mean is ${clean:=1}$.")
        part.trap(CODE_AS_ZERO, total / recorded)
        part.why(f"The {coded:,} rows leave the count as well as the total.")
        part.trap(WRONG_ROWS, (worked(self.rows) * mean - coded * code) / (self.rows - coded))
        part.why(f"The printed mean already leaves out {self.gaps(name):,} rows that are `NA`.")
        part.trap(MEAN_KEPT, mean, f"That mean still counts each {code} as a value.")

    def _report(self, page: Page, findings: list[Finding]) -> None:
        faults, with_harm = [f for f in findings if f.is_fault], self.task == "mean"
        part = page.written("report", marks=2 + with_harm)
        part.work(4 + with_harm)
        which, harm = ("other ", ", its harm to the GLM") if with_harm else ("", "")
        part.ask(f"""Write a note for a colleague on any faults in the {which}columns, `NA` aside.
            For each, give the evidence{harm} and your remedy.""")
        part.hint("Quote the figure or the level that shows each fault.")
        for fault in faults:
            cure, harm = fault.says("cure"), fault.says("harm")
            part.model(f"{fault.says('sign')} {harm} I would {cure}.")
            part.point(f"Finds that {fault.says('sign')}")
            if with_harm:
                part.add(f"Explains the harm: {harm[0].lower()}{harm[1:]}")
            part.point(f"Offers a sound remedy for `{fault.name}`, such as to {cure}.")
        if not faults:
            part.model(
                "The summary shows no value at odds with its column, so I would change none."
            )
            part.point("Says that the ranges and levels fit the dictionary, and changes nothing.")
        for finding in (finding for finding in findings if finding.kind == "extreme"):
            part.model(f"{finding.says('sign')} I would keep it.")
        part.weak(
            "I would clean the data by removing all the outliers and any rows that look wrong."
        )
        part.why("It names no column and no evidence, and would throw out true values.")

    def _answer_assistant(self, page: Page) -> None:
        measured = [f for f in self.findings.values() if f.name in self.numeric]
        candidates = [f for f in measured if f.kind not in IN_ROLE] or measured
        finding = min(candidates, key=lambda f: (f.name == self.focus, not f.is_fault, f.kind))
        name, f = finding.name, self.figures(finding.name)
        is_low = finding.value == fmt.trimmed(f.low)
        if finding.kind == "sound":
            # Either end, or being asked about the smallest would give a fault away.
            is_low = Random(repr(self)).random() < 0.3
        end = fmt.grouped(f.low if is_low else f.high)
        part = page.written("reply")
        part.work(3)
        part.ask(f"""Your assistant would delete every row that holds the
            {"smallest" if is_low else "largest"} value of `{name}`, calling it an outlier. Say how
            far you agree, and why.""")
        part.hint("Can that value be true? And what else is lost when a row is deleted?")
        is_sound = finding.kind == "sound"
        part.model(f"A value of {end} is quite possible." if is_sound else finding.says("sign"))
        if finding.is_fault:
            part.model(f"""{finding.says("harm")} But the rest of each row is still of use, so
                rather than delete rows I would {finding.says("cure")}.""")
            part.point(f"Says that {finding.says('sign')}")
            part.point(f"Would {finding.says('cure')}, or deletes after checking that few rows go.")
            part.weak("Outliers are a real part of the data, so the rows must stay as they are.")
            part.why("It never asks what the value means. This is not a true extreme.")
        else:
            part.model("""I would keep those rows. The model must predict for such cases too, and
                deleting true values would hide how the target behaves there.""")
            part.point(f"Says that {end} is a possible value, and keeps the rows.")
            part.point(
                "Says what deleting true values would cost, or checks their influence first."
            )
            part.weak(f"I agree, since {end} is a long way from the mean.")
            part.why("Being far from the mean does not make a value wrong.")
