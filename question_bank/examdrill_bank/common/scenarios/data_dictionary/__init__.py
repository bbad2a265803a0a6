"""A data dictionary that says when each variable is recorded. It is written in studies.toml."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

import msgspec

from examdrill_bank.common.businesses import health, home, hospital, lender, life, motor, workers
from examdrill_bank.common.businesses.setting import Setting
from examdrill_bank.common.businesses.targets import Event
from examdrill_bank.common.pools import read_pool

StudyName = Literal[
    "lapse", "fraud", "overrun", "contractor", "admission", "readmission", "arrears", "open"
]
SETTINGS: dict[StudyName, Setting[Event]] = {
    "lapse": Setting(life.POLICIES, life.LAPSE),
    "fraud": Setting(motor.CLAIMS, motor.FRAUD),
    "overrun": Setting(motor.REPAIRS, motor.OVERRUN),
    "contractor": Setting(home.CLAIMS, home.CONTRACTOR),
    "admission": Setting(health.MEMBERS, health.ADMISSION),
    "readmission": Setting(hospital.PATIENTS, hospital.READMISSION),
    "arrears": Setting(lender.LOANS, lender.ARREARS),
    "open": Setting(workers.CLAIMS, workers.STILL_OPEN),
}

# A case can be scored after any step but the last, in which its outcome becomes known.
LAST_STEP = 4
Role = Literal["plain", "history", "overwritten", "protected", "proxy"]


class Column(msgspec.Struct, frozen=True):
    """The value in the data is set at `step`. `auc` is what it usually reaches alone, in percent.

    A `history` column tells of earlier outcomes, and an `overwritten` one starts early but holds
    its latest value. A `protected` column or a `proxy` `reveals` a protected characteristic.
    """

    step: int
    auc: int
    meaning: str
    source: str
    role: Role = "plain"
    reveals: str = ""


class Study(msgspec.Struct):
    """`question` follows "predict whether". The `person` fills in the `form`, in the first step."""

    question: str
    person: str
    form: str
    steps: tuple[str, str, str, str]
    columns: dict[str, Column]

    def unknown_after(self, step: int, names: Iterable[str]) -> list[str]:
        """Those whose values in the data did not yet exist when that step ended."""
        return [name for name in names if self.columns[name].step > step]

    def in_role(self, names: Iterable[str], *roles: Role) -> list[str]:
        return [name for name in names if self.columns[name].role in roles]


class _Pool(msgspec.Struct):
    personal: dict[str, Column]
    studies: dict[StudyName, Study]


@cache
def studies() -> dict[StudyName, Study]:
    """Each study, with the personal details among its columns."""
    pool = read_pool("common/scenarios/data_dictionary/studies.toml", _Pool)
    for study in pool.studies.values():
        for name, column in pool.personal.items():
            meaning = column.meaning.format(person=study.person)
            source = column.source.format(form=study.form)
            study.columns[name] = msgspec.structs.replace(column, meaning=meaning, source=source)
    return pool.studies
