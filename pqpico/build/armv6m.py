"""Refuses instructions that a Cortex-M0+ lacks, which `.cpu cortex-m4` or `.inst` lets through the assembler.

The encodings are in chapter A5 of the ARMv6-M Architecture Reference Manual.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pqpico import tools
from pqpico.build.objects import Section
from pqpico.sources.toolchain import Toolchain

REASON = "has Cortex-M4 instructions (Thumb-2, DSP or floating point), which a Cortex-M0+ (ARMv6-M) cannot run"
M4_TARGET = ("-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=softfp")

# As (mask, value).
_WIDE = (
    (0xF800D000, 0xF000D000),  # BL
    (0xFFF0FFF0, 0xF3808800),  # MSR to a status register or a stack pointer
    (0xFFF0FFFB, 0xF3808810),  # MSR to PRIMASK or CONTROL
    (0xFFFFF0F0, 0xF3EF8000),  # MRS likewise
    (0xFFFFF0FB, 0xF3EF8010),
    (0xFFFFFFE0, 0xF3BF8F40),  # DSB, DMB
    (0xFFFFFFF0, 0xF3BF8F60),  # ISB
    (0xFFF0F000, 0xF7F0A000),  # UDF
)
_NEVER_FALL_THROUGH = ((0xF800, 0xE000), (0xFF87, 0x4700), (0xFF00, 0xBD00), (0xFF87, 0x4687))  # B, BX, POP, MOV PC
_NOPS = (0xBF00, 0x46C0, 0xF3AF8000)


def first_foreign(path: Path, sections: Sequence[Section], toolchain: Toolchain) -> str | None:
    """The first such instruction in an object, with its function."""
    for section in sections:
        for offset in _foreign_offsets(section) if section.is_code else ():
            labels = [item for item in section.symbols if item.offset <= offset and item.name[:1] not in "$"]
            nearest = max(labels, key=lambda item: (item.is_function, item.offset), default=None)
            span = [f"--section={section.name}", f"--start-address={offset}", f"--stop-address={offset + 4}"]
            listing = tools.run(toolchain.binutil("objdump"), "-d", "-marmv7e-m", *span, path)
            lines = re.findall(r"^ *\w+:\t[\w ]+\t([^@;\n]+)", listing, re.MULTILINE)
            return f"`{' '.join(lines[0].split()) if lines else '?'}` in {nearest.name if nearest else section.name}"
    return None


def drop_attributes(path: Path, sections: Sequence[Section], toolchain: Toolchain) -> None:
    """If an object claims a larger core, the linker would too, and would write that core's veneers."""
    claims = [section.data for section in sections if section.name == ".ARM.attributes"]
    if any(b"\x06\x0b\x07M" not in data and b"\x06\x0c\x07M" not in data for data in claims):  # Tag_CPU_arch, profile
        tools.run(toolchain.binutil("objcopy"), "--remove-section=.ARM.attributes", path)


def _foreign_offsets(section: Section) -> Iterator[int]:
    """The assembler marks where Thumb code ($t), ARM code ($a) and data ($d) start."""
    marks = sorted((item.offset, item.name[:2]) for item in section.symbols if item.name[:1] == "$")
    reachable = True
    for (offset, kind), (end, _) in itertools.pairwise([*marks, (len(section.data), "")]):
        if kind == "$a" and offset < end:
            yield offset
        while kind == "$t" and offset < end - 1:
            code = int.from_bytes(section.data[offset : offset + 2], "little")
            if wide := code >= 0xE800:
                code = code << 16 | int.from_bytes(section.data[offset + 2 : offset + 4], "little")
            # For a Cortex-M4, .align pads with NOP.W. After a branch that does no harm.
            if reachable or code not in _NOPS:
                if (not _matches(code, _WIDE)) if wide else _is_foreign_narrow(code):
                    yield offset
                reachable = wide or not _matches(code, _NEVER_FALL_THROUGH)
            offset += 4 if wide else 2


def _is_foreign_narrow(code: int) -> bool:
    """CBZ and CBNZ, IT, or CPS with FAULTMASK."""
    return code & 0xF500 == 0xB100 or (code >> 8 == 0xBF and code & 15 != 0) or code & 0xFFED == 0xB661


def _matches(code: int, patterns: Sequence[tuple[int, int]]) -> bool:
    return any(code & mask == value for mask, value in patterns)
