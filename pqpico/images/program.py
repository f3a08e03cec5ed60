"""A program as the chip's memories hold it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pqpico.errors import InputError

FLASH = range(0x1000_0000, 0x1020_0000)
SRAM = range(0x2000_0000, 0x2004_2000)


@dataclass(frozen=True)
class Program:
    flash: bytes
    sram: bytes
    entry: int | None
    """Where a program in SRAM starts. The boot ROM starts one in flash."""

    @staticmethod
    def from_pieces(pieces: Iterable[tuple[int, bytes]], path: Path, entry: int | None = None) -> "Program":
        memories = {FLASH: bytearray(), SRAM: bytearray()}
        lowest = SRAM.stop
        for address, data in pieces:
            span = next((span for span in memories if address in span and address + len(data) <= span.stop), None)
            if span is None:
                raise InputError(f"{path} loads {len(data):,} bytes at {address:#010x}, where a Pico has no memory.")
            memory, offset = memories[span], address - span.start
            memory.extend(bytes(max(0, offset - len(memory))))
            memory[offset : offset + len(data)] = data
            lowest = min(lowest, address)
        if not any(memories.values()):
            raise InputError(f"{path} has nothing to load.")
        # The boot ROM starts a UF2 for SRAM at its lowest address.
        start = lowest if entry is None else entry
        return Program(bytes(memories[FLASH]), bytes(memories[SRAM]), start if start in SRAM else None)
