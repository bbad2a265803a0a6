"""The business problems. Each has a TOML file here, and its columns play the same roles in all."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from examdrill.author import Unit
from examdrill_bank.common.businesses import home, hospital, life, motor, workers
from examdrill_bank.common.businesses.records import Records
from examdrill_bank.common.businesses.targets import Amount, Count, Event
from examdrill_bank.common.businesses.variables import Factor, Variable
from examdrill_bank.common.scenarios.data_dictionary import Study
from examdrill_bank.framing._situations import Situation, situations

Target = Event | Count | Amount
Shape = Literal["right", "zeros", "symmetric"]

CATALOGUE: dict[str, tuple[Records, Target]] = {
    "lapse": (life.POLICIES, life.LAPSE.with_typical("0.18", "0.24")),
    "readmission": (hospital.PATIENTS, hospital.READMISSION.with_typical("0.18", "0.24")),
    "fleets": (motor.FLEETS, motor.CLAIM_COUNT),
    "safety": (workers.FIRMS, workers.INJURIES.with_typical("0.040", "0.065")),
    "repairs": (motor.REPAIRS, motor.REPAIR_COST),
    "storms": (home.CLAIMS, home.STORM_DAMAGE),
}
# Every story's model is used straight after this one of its four steps.
SCORING_STEP = 2


class Numeric(msgspec.Struct, frozen=True):
    """Whole numbers over a `span`. The dictionary allows any from `least`, up to any `most`."""

    name: str
    words: str
    span: tuple[int, int]
    unit: str = ""
    rising: bool = True
    least: int = 0
    most: int | None = None
    step: str = ""

    @property
    def variable(self) -> Variable:
        values = range(self.span[0], self.span[1] + 1)
        return Variable(self.name, self.words, values, Unit(self.unit), self.rising, self.step)


class Switch(msgspec.Struct, frozen=True):
    """A factor of No and Yes, each with a clause that says it. Yes is the riskier."""

    name: str
    yes: str
    no: str


class Grouping(msgspec.Struct, frozen=True):
    """A factor whose levels come in two `kinds`, each of three levels from the lowest risk."""

    name: str
    words: str
    group: str
    kinds: dict[str, tuple[str, str, str]]

    @property
    def factor(self) -> Factor:
        return Factor(self.name, (), self.group, words=self.words)


class Story(msgspec.Struct, frozen=True):
    """`situation` names the client's note among framing's, and `reworded` has any changes to it.

    `measure` is the target's mean in words, and `use` is what to do with a prediction. `event` has
    any changes to the wording of a yes-or-no target.

    `steady` may have a curved effect, and `twin` may nearly repeat it. `skewed` takes one of the
    `shapes`, and `gappy` has missing values. `first` and `second` may interact. The four `measures`
    are two pairs, which `topic` describes. The columns of `study` are on offer from another
    department, and some of them leak. Its AUCs only set how strong each one is.
    """

    situation: str
    rows: str
    meaning: str
    measure: str
    use: str
    topic: str
    shapes: tuple[Shape, ...]
    steady: Numeric
    twin: Numeric
    skewed: Numeric
    gappy: Numeric
    first: Switch
    second: Switch
    grouping: Grouping
    measures: tuple[Numeric, Numeric, Numeric, Numeric]
    study: Study
    exposure: Numeric | None = None
    reworded: dict[str, Any] = {}
    event: dict[str, Any] = {}

    @property
    def client(self) -> Situation:
        return msgspec.structs.replace(situations()[self.situation], **self.reworded)

    @property
    def numerics(self) -> tuple[Numeric, ...]:
        return self.steady, self.twin, self.skewed, self.gappy

    @property
    def switches(self) -> tuple[Switch, Switch]:
        return self.first, self.second

    @property
    def flag(self) -> str:
        """The column that is 1 where `gappy` is missing."""
        return f"{self.gappy.name}_gap"


@cache
def story_named(name: str) -> Story:
    return msgspec.toml.decode(Path(__file__).with_name(f"{name}.toml").read_bytes(), type=Story)
