"""Energy is an estimate: time multiplied by a constant power. Nothing here has met a power meter."""

from typing import NamedTuple


class Battery(NamedTuple):
    name: str
    mah: float
    volts: float

    @property
    def joules(self) -> float:
        return self.mah * 3.6 * self.volts


BATTERIES = (
    Battery("CR2032", 225, 3.0),
    Battery("2 AA", 2500, 3.0),
    Battery("18650", 3000, 3.6),
)
"""Nominal figures, of which a real load gets less."""


class Supply(NamedTuple):
    """The defaults are the paper's."""

    volts: float = 3.3
    amps: float = 0.024
    batteries: tuple[Battery, ...] = BATTERIES

    def joules(self, seconds: float) -> float:
        return self.volts * self.amps * seconds

    def __str__(self) -> str:
        return f"{self.volts:g} V and {self.amps * 1000:g} mA"
