from functools import cache
from random import Random
from typing import Literal, Self

import msgspec

from examdrill.author import Level, Page
from examdrill.author import given, require
from examdrill_bank.common.businesses import general, hospital, lender, life
from examdrill_bank.common.businesses.setting import Setting, draw_setting, setting_field
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.pools import read_pool
from examdrill_bank.statements._statements import Statements

SettingName = Literal["general", "lapse", "readmission", "arrears"]
SETTINGS: dict[SettingName, Setting[Event]] = {
    "general": Setting(general.CASES, general.EVENT),
    "lapse": Setting(life.POLICIES, life.LAPSE),
    "readmission": Setting(hospital.DISCHARGES, hospital.READMISSION),
    "arrears": Setting(lender.LOANS, lender.ARREARS),
}


class Proposal(msgspec.Struct, forbid_unknown_fields=True):
    level: Level
    sound: bool
    settles: tuple[str, ...]
    says: str
    model: str
    points: tuple[str, ...]
    weak: str
    flaw: str


@cache
def proposals() -> dict[str, Proposal]:
    return read_pool("statements/proposals.toml", dict[str, Proposal])


class TreeStatements(Statements):
    """Judge three statements on trees and ensembles, and answer a colleague's proposal."""

    title = "Statements about trees"
    serves = ("srm.4.3", "srm.4.4", "pa.5.2", "pa.5.3")
    pool_name = "trees"

    proposal: str | None = given("The name of a written task in proposals.toml.", default=None)
    setting: SettingName = setting_field()

    @classmethod
    def draw(cls, rng: Random, level: Level) -> Self:
        name = rng.choice([name for name, task in proposals().items() if task.level == level])
        statements = cls.draw_statements(rng, level, proposals()[name].settles)
        return cls(**statements, proposal=name, setting=draw_setting(rng, SETTINGS))

    def validate(self) -> None:
        super().validate()
        if self.proposal:
            reason = f"must be one of {', '.join(proposals())}"
            require(self.proposal in proposals(), "proposal", reason)
            self.require_unsettled("proposal", proposals()[self.proposal].settles)

    def ask(self, page: Page) -> None:
        super().ask(page)
        if self.proposal:
            self._reply(page, proposals()[self.proposal])

    def _reply(self, page: Page, task: Proposal) -> None:
        s = SETTINGS[self.setting]
        words = {"cases": s.cases, "happen": s.target.happen, "outcome": s.target.outcome}
        part = page.written("reply", marks=2)
        part.ask(f"""{s.owner} predicts which {s.cases} {s.target.happen}. A colleague says:
            “{task.says.format_map(words)}” Do you agree? Explain in words that {s.reader} would
            follow. If you disagree, say what to do instead.""")
        part.work(5)
        part.hint("Give your verdict first. Then say what the method does that makes it so.")
        part.model(task.model.format_map(words))
        for point in task.points:
            part.point(point)
        part.weak(task.weak)
        part.why(task.flaw.format_map(words))
