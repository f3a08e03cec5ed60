"""Reads and writes UF2 files (github.com/microsoft/uf2; RP2040 datasheet 2.8.4.2)."""

import struct
from pathlib import Path

from pqpico import limits
from pqpico.errors import InputError
from pqpico.images.program import ERASED, FLASH, PAGE_BYTES, Program

MAGIC = b"UF2\nWQ]\x9e"

_BLOCK = struct.Struct("<8s6I476sI")
_END_MAGIC = 0x0AB16F30
_NOT_MAIN_FLASH = 0x1
_SECTOR_BYTES = 4096
_HAS_FAMILY = 0x2000
_RP2040 = 0xE48BFF56
_RP2350 = range(0xE48BFF57, 0xE48BFF5C)


def parse(data: bytes, path: Path) -> Program:
    found = list(images(data, path).items())
    return found[0][1] if len(found) == 1 else Program.joined(found)


def images(data: bytes, path: Path) -> dict[str, Program]:
    """Each image of the file, by a name for messages. There are several if UF2 files have been concatenated."""
    if len(data) % _BLOCK.size:
        raise InputError(f"{path} is cut off: its {len(data):,} bytes are not a whole number of UF2 blocks.")
    found: list[tuple[int, dict[int, tuple[int, bytes]]]] = []  # each one's count of blocks, and those seen, by number
    families = set()
    for index, block in enumerate(_BLOCK.iter_unpack(data)):
        magic, flags, address, size, number, total, family, payload, end = block
        if magic != MAGIC or end != _END_MAGIC or size > len(payload):
            raise InputError(f"{path} is damaged: block {index} is not a UF2 block.")
        families.add(family)
        if flags & _HAS_FAMILY and family == _RP2040 and not flags & _NOT_MAIN_FLASH:
            if not found or found[-1][0] != total or len(found[-1][1]) >= total:
                found.append((total, {}))
                limits.IMAGES.check(f"The number of images in {path}", len(found))
            found[-1][1][number] = (address, payload[:size])
    if not found:
        chip = "the RP2350" if families & set(_RP2350) else "another chip"
        raise InputError(f"{path} is a UF2 for {chip}, not for the RP2040.")
    programs = {}
    for position, (total, pieces) in enumerate(found, 1):
        name = str(path) if len(found) == 1 else f"image {position} of {path}"
        if len(pieces) < total:
            raise InputError(f"{name} is cut off: it has {len(pieces)} of its {total} blocks.")
        programs[name] = Program.from_pieces(pieces.values(), path)
    return programs


def from_flash(flash: bytes) -> bytes:
    """A file that has the first sector, and each other that is not erased."""
    sectors = [
        at for at in range(0, len(flash), _SECTOR_BYTES) if not at or flash[at : at + _SECTOR_BYTES].strip(ERASED)
    ]
    pages = [at for sector in sectors for at in range(sector, sector + _SECTOR_BYTES, PAGE_BYTES)]
    head = (MAGIC, _HAS_FAMILY)
    return b"".join(
        _BLOCK.pack(
            *head, FLASH.start + at, PAGE_BYTES, number, len(pages), _RP2040, flash[at : at + PAGE_BYTES], _END_MAGIC
        )
        for number, at in enumerate(pages)
    )
