"""A business, and what it keeps records of."""

from typing import NamedTuple

from examdrill_bank.common.wording import a, capitalised


class Business(NamedTuple):
    kind: str

    @property
    def owner(self) -> str:
        """`A motor insurer`, to start a sentence."""
        return capitalised(a(self.kind))


class Records(NamedTuple):
    """One row of the data is a `case`. `reader` is the person to whom findings are explained."""

    business: Business
    case: str
    cases: str
    reader: str

    def read_by(self, reader: str) -> "Records":
        return self._replace(reader=reader)
