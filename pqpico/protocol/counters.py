"""From the chip's raw counters to cycles and cache misses."""

from pqpico.errors import CheckError
from pqpico.protocol.messages import Readings

_SYSTICK_PERIOD = 2**24
_SATURATED = 2**32 - 1

# The idle reading includes the two cycles of a return, and so does a call.
_RETURN_CYCLES = 2

# The timer is read a few dozen cycles outside SysTick, and each of its readings is up to 1 us stale.
_MOST_DISAGREEMENT_US = 8


def cycles(readings: Readings, clock_mhz: int) -> int:
    """The cycles from the operation's first instruction through its return, however often SysTick has wrapped."""
    rough = readings.microseconds * clock_mhz
    wraps = round((rough - readings.ticks) / _SYSTICK_PERIOD)
    exact = readings.ticks + wraps * _SYSTICK_PERIOD
    if wraps < 0 or abs(exact - rough) > _MOST_DISAGREEMENT_US * clock_mhz:
        raise CheckError(
            f"SysTick and the timer disagree: {readings.microseconds:,} us at {clock_mhz} MHz is not "
            f"{readings.ticks:,} cycles modulo 2^24. "
            f"Either the clock is not {clock_mhz} MHz or a counter was disturbed."
        )
    return exact - readings.idle_ticks + _RETURN_CYCLES


def cache_counts(readings: Readings) -> tuple[int | None, int | None]:
    """Accesses and misses. A counter that has saturated, after a minute or two, is unknown."""
    if readings.xip_accesses == _SATURATED:
        return None, None
    return readings.xip_accesses, readings.xip_accesses - readings.xip_hits
