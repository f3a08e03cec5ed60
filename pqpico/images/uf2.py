"""Reads UF2 files (github.com/microsoft/uf2; RP2040 datasheet 2.8.4.2)."""

import struct
from pathlib import Path

from pqpico.errors import InputError
from pqpico.images.program import Program

MAGIC = b"UF2\nWQ]\x9e"

_BLOCK = struct.Struct("<8s6I476sI")
_END_MAGIC = 0x0AB16F30
_NOT_MAIN_FLASH = 0x1
_HAS_FAMILY = 0x2000
_RP2040 = 0xE48BFF56
_RP2350 = range(0xE48BFF57, 0xE48BFF5C)


def parse(data: bytes, path: Path) -> Program:
    if len(data) % _BLOCK.size:
        raise InputError(f"{path} is cut off: its {len(data):,} bytes are not a whole number of UF2 blocks.")
    pieces: dict[int, tuple[int, bytes]] = {}
    families = set()
    expected = 0
    for index, block in enumerate(_BLOCK.iter_unpack(data)):
        magic, flags, address, size, number, total, family, payload, end = block
        if magic != MAGIC or end != _END_MAGIC or size > len(payload):
            raise InputError(f"{path} is damaged: block {index} is not a UF2 block.")
        families.add(family)
        if flags & _HAS_FAMILY and family == _RP2040 and not flags & _NOT_MAIN_FLASH:
            pieces[number], expected = (address, payload[:size]), total
    if not pieces:
        chip = "the RP2350" if families & set(_RP2350) else "another chip"
        raise InputError(f"{path} is a UF2 for {chip}, not for the RP2040.")
    if len(pieces) < expected:
        raise InputError(f"{path} is cut off: it has {len(pieces)} of its {expected} blocks.")
    return Program.from_pieces(pieces.values(), path)
