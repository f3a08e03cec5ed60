"""Describes the unaligned accesses of a call, as the core reports them when it is told to let them pass."""

from collections.abc import Sequence
from pathlib import Path

from pqpico import tools
from pqpico.images.elf import Elf
from pqpico.images.program import FLASH, SRAM
from pqpico.simulator.machine import Event
from pqpico.sources import toolchain

_PERIPHERAL_REGIONS = (0x4, 0x5, 0xD, 0xE)

CAUSE = "an unaligned access"
WILD = "There is no memory at that address, so the pointer is wrong. Look for a buffer that overflowed into it."


def is_wild(cause: str) -> bool:
    """Whether the address in a trap's cause would be wrong on any core."""
    address = int(cause.rpartition(" at ")[2], 16)
    return address not in FLASH and address not in SRAM and address >> 28 not in _PERIPHERAL_REGIONS


def described(events: Sequence[Event], elf: Elf, is_complete: bool) -> str:
    """One line for each line of source, in the order in which the call first reached them."""
    addresses = [event["pc"] for event in events]
    lines = tools.run(toolchain.locate().binutil("addr2line"), "-e", elf.path, *map(hex, addresses)).splitlines()
    places: dict[str, dict[str, None]] = {}
    for event, address, line in zip(events, addresses, lines, strict=True):
        source = Path(line.partition(" (discriminator")[0]).name
        where = f"{elf.function_at(address)}, {f'{address:#010x}' if '?' in source else source}"
        places.setdefault(where, {})[event["cause"]] = None
    count = f"{len(places)} place{'s' if len(places) > 1 else ''}"
    return "\n".join(
        [
            f"A Cortex-M4 allows unaligned accesses, and a Cortex-M0+ does not. This call makes them in {count}"
            f"{'' if is_complete else ', before it fails in another way'}:",
            *(f"  {where}: {' and '.join(kinds)}" for where, kinds in places.items()),
            "Copy such words with memcpy, or align their buffers.",
        ]
    )
