"""The keywords that describe the user's device."""

import functools
from collections.abc import Callable, Iterable
from typing import TypeVar

from pqpico import limits, units
from pqpico.analysis.statistics.energy import BATTERIES, Battery, Supply
from pqpico.api import arguments
from pqpico.errors import InputError

Amount = float | str
"""A text with a unit, or a number, which means what the same number does on the command line."""
Amounts = Amount | Iterable[Amount] | None

_Number = TypeVar("_Number", int, float)


def supply(voltage: Amount, current: Amount, battery: Amounts = None) -> Supply:
    """A battery is taken to be at the supply's voltage."""
    volts = positive("--voltage", voltage, units.parse_volts, limits.VOLTS)
    capacities = [
        positive("--battery", item, units.parse_milliamp_hours, limits.BATTERY_MAH)
        for item in arguments.several(battery)
    ]
    # As a text, since a bare current is in mA and its limit is in A.
    amps = positive("--current", str(current), units.parse_amps, limits.AMPS)
    return Supply(volts, amps, tuple(Battery("Your battery", mah, volts) for mah in capacities) or BATTERIES)


def positive(option: str, value: object, parse: Callable[[str], _Number], limit: limits.Limit) -> _Number:
    @functools.wraps(parse)
    def more_than_nothing(text: str) -> _Number:
        if (amount := parse(text)) <= 0:
            raise InputError(f"it is {text}, and must be more than nothing.")
        return amount

    return arguments.amount(option, "0" if value == 0 else value, more_than_nothing, limit)


def optional(option: str, value: object, parse: Callable[[str], _Number], limit: limits.Limit) -> _Number | None:
    return None if value is None else positive(option, value, parse, limit)
