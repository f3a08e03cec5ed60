"""A program as the chip's memories hold it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from pqpico.errors import InputError

FLASH = range(0x1000_0000, 0x1020_0000)
SRAM = range(0x2000_0000, 0x2004_2000)
PAGE_BYTES = 256
ERASED = b"\xff"


@dataclass(frozen=True)
class Program:
    flash: bytes
    sram: bytes
    entry: int | None
    """Where a program in SRAM starts. The boot ROM starts one in flash."""
    spans: tuple[range, ...] = field(default=(), compare=False)
    """The addresses that its file loads. Zeros lie between them."""

    @staticmethod
    def from_pieces(pieces: Iterable[tuple[int, bytes]], path: Path, entry: int | None = None) -> "Program":
        memories = {FLASH: bytearray(), SRAM: bytearray()}
        lowest, spans = SRAM.stop, []
        for address, data in pieces:
            span = next((span for span in memories if address in span and address + len(data) <= span.stop), None)
            if span is None:
                raise InputError(f"{path} loads {len(data):,} bytes at {address:#010x}, where a Pico has no memory.")
            memory, offset = memories[span], address - span.start
            memory.extend(bytes(max(0, offset - len(memory))))
            memory[offset : offset + len(data)] = data
            lowest = min(lowest, address)
            spans.append(range(address, address + len(data)))
        if not any(memories.values()):
            raise InputError(f"{path} has nothing to load.")
        # The boot ROM starts a UF2 for SRAM at its lowest address.
        start = lowest if entry is None else entry
        return Program(bytes(memories[FLASH]), bytes(memories[SRAM]), start if start in SRAM else None, _merged(spans))

    @staticmethod
    def joined(named: Sequence[tuple[str, "Program"]]) -> "Program":
        """Several images in one chip. Flash is erased, except in the pages that they load."""
        if len(starters := [name for name, image in named if image.entry is not None]) > 1:
            raise InputError(f"{starters[0]} and {starters[1]} both start in SRAM, and only one program can start.")
        loads = [(span, name, image) for name, image in named for span in image.spans]
        loads.sort(key=lambda load: load[0].start)
        for (first, one, _), (second, other, _) in pairwise(loads):
            if second.start < first.stop:
                raise InputError(
                    f"{one} and {other} overlap at {second.start:#010x}. Link them for different addresses."
                )
        flash, sram = bytearray(ERASED * len(FLASH)), bytearray(len(SRAM))
        for span in (span for span, _, _ in loads if span.start in FLASH):
            start, stop = span.start - span.start % PAGE_BYTES, span.stop + -span.stop % PAGE_BYTES
            flash[start - FLASH.start : stop - FLASH.start] = bytes(stop - start)
        for span, _, image in loads:
            base, memory, source = (FLASH, flash, image.flash) if span.start in FLASH else (SRAM, sram, image.sram)
            part = slice(span.start - base.start, span.stop - base.start)
            memory[part] = source[part]
        entry = next((image.entry for _, image in named if image.entry is not None), None)
        return Program(bytes(flash), bytes(sram), entry, _merged(span for span, _, _ in loads))


def _merged(spans: Iterable[range]) -> tuple[range, ...]:
    merged: list[range] = []
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, span.stop))
        else:
            merged.append(span)
    return tuple(merged)
