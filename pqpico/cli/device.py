"""Options that describe the user's device."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from typer import Option

from pqpico import limits, units
from pqpico.analysis.statistics.energy import BATTERIES, Battery, Supply
from pqpico.api import arguments
from pqpico.errors import InputError

_Amount = TypeVar("_Amount", int, float)

Voltage = Annotated[str, Option(metavar="VOLTS", help="The supply, for estimates of energy.")]
Current = Annotated[str, Option(metavar="CURRENT", help="What the chip draws while it computes.")]


def supply(voltage: str, current: str, batteries: Sequence[str] = ()) -> Supply:
    """A battery is taken to be at the supply's voltage."""
    volts = positive("--voltage", voltage, units.parse_volts, limits.VOLTS)
    capacities = [positive("--battery", text, units.parse_milliamp_hours, limits.BATTERY_MAH) for text in batteries]
    own = tuple(Battery("Your battery", mah, volts) for mah in capacities)
    return Supply(volts, positive("--current", current, units.parse_amps, limits.AMPS), own or BATTERIES)


def positive(option: str, text: str, parse: Callable[[str], _Amount], limit: limits.Limit) -> _Amount:
    def more_than_nothing(text: str) -> _Amount:
        if (amount := parse(text)) <= 0:
            raise InputError(f"it is {text}, and must be more than nothing.")
        return amount

    return arguments.amount(option, text, more_than_nothing, limit)
