from decimal import Decimal
from importlib import import_module
from pkgutil import iter_modules

import pytest

from examdrill_bank.common import businesses
from examdrill_bank.common.businesses.targets import Event, Response
from examdrill_bank.common.businesses.variables import Variable


def catalogued(kind):
    return [
        pytest.param(value, id=f"{module.name}.{name}")
        for module in iter_modules(businesses.__path__)
        for name, value in vars(import_module(f"{businesses.__name__}.{module.name}")).items()
        if isinstance(value, kind)
    ]


@pytest.mark.parametrize("event", catalogued(Event))
def test_an_event_has_a_base_rate_and_a_model_better_than_chance(event):
    low, high = map(Decimal, event.typical)
    worst, best = map(Decimal, event.auc)
    assert 0 < low < high < 1
    assert Decimal("0.5") < worst < best < 1


@pytest.mark.parametrize("target", catalogued(Response))
def test_slopes_agree_with_the_direction_of_risk(target):
    assert 0 < Decimal(target.typical[0]) < Decimal(target.typical[1])
    for variable, ends in target.slopes.items():
        low, high = map(Decimal, ends)
        assert 0 < low < high if variable.rising else low < high < 0


def test_every_variable_has_a_name_that_r_accepts_and_room_to_vary():
    for (variable,), *_ in catalogued(Variable):
        assert variable.name.isidentifier()
        assert len(variable.values) >= 5, variable.name
