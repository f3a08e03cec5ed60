"""Names for addresses: an ELF's functions and tables, and the boot ROM's routines."""

import bisect
import struct
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import count, pairwise
from typing import Literal, NamedTuple

from pqpico.images.elf import Elf
from pqpico.images.program import FLASH, SRAM
from pqpico.simulator.platform import boot_rom

Memory = Literal["flash", "sram", "rom"]

ROM = range(0x4000)

# Datasheet 2.8.3: the ROM lists its routines under two-letter codes, and its floating point in two tables.
_ROM_TABLES = 0x14
_ROM_ROUTINES = {
    b"P3": "popcount32",
    b"R3": "reverse32",
    b"L3": "clz32",
    b"T3": "ctz32",
    b"MS": "memset",
    b"S4": "memset4",
    b"MC": "memcpy",
    b"C4": "memcpy44",
    b"UB": "reset_to_usb_boot",
    b"DT": "debug_trampoline",
    b"WV": "wait_for_vector",
    b"IF": "connect_internal_flash",
    b"EX": "flash_exit_xip",
    b"RE": "flash_range_erase",
    b"RP": "flash_range_program",
    b"FC": "flash_flush_cache",
    b"CX": "flash_enter_cmd_xip",
}
_FLOAT_TABLE = (
    "{0}add {0}sub {0}mul {0}div - - {0}sqrt {1}2int {1}2fix {1}2uint {1}2ufix int2{1} fix2{1} uint2{1} ufix2{1} "
    "{0}cos {0}sin {0}tan - {0}exp {0}ln {0}cmp {0}atan2 int642{1} fix642{1} uint642{1} ufix642{1} "
    "{1}2int64 {1}2fix64 {1}2uint64 {1}2ufix64 {1}2{2}"
)
_FLOAT_TABLES = {b"SF": ("f", "float", "double"), b"SD": ("d", "double", "float")}


class Symbol(NamedTuple):
    start: int
    end: int
    name: str
    """Unique: static functions that share a name get their addresses after it."""

    @property
    def memory(self) -> Memory:
        return "rom" if self.start in ROM else "sram" if self.start in SRAM else "flash"

    @property
    def plain_name(self) -> str:
        return self.name.partition("@")[0]


UNNAMED = Symbol(FLASH.start, FLASH.start, "(no symbol)")


class Symbols:
    """Spans that do not overlap, numbered as renode/inspection/CodeMap.cs numbers them."""

    def __init__(self, elf: Elf, also: Collection[int] = (), shown: Mapping[str, str] | None = None) -> None:
        """`also` has addresses at which a local label counts as a function. `shown` has names to show for symbols."""
        self.elf, self.shown = elf, shown or {}
        self._sorted = [*_rom_symbols(), *_elf_symbols(elf, also, self.shown)]
        self.numbered = [UNNAMED, *self._sorted]

    def at(self, address: int) -> Symbol:
        index = bisect.bisect_right(self._sorted, address, key=lambda symbol: symbol.start) - 1
        return self._sorted[index] if index >= 0 and address < self._sorted[index].end else UNNAMED

    def code_named(self, pattern: str) -> list[int]:
        """The addresses of the functions and labels that a glob matches, under any of their names."""
        entries = (entry for entry in self.elf.entries if entry.kind != "object" and self._matches(entry.name, pattern))
        return sorted({entry.address & ~1 for entry in entries if entry.section_end is not None})

    def _matches(self, symbol: str, pattern: str) -> bool:
        shown = self.shown.get(symbol, symbol)
        return fnmatchcase(symbol, pattern) or shown == pattern or fnmatchcase(shown.partition("(")[0], pattern)


def _elf_symbols(elf: Elf, also: Collection[int], shown: Mapping[str, str]) -> Iterator[Symbol]:
    starts: dict[int, list[tuple[bool, bool, int, str, int]]] = {}
    for entry in elf.entries:
        start = entry.address & ~1
        is_label = entry.kind == "label"
        if (
            (start in FLASH or start in SRAM)
            and entry.section_end
            and (not is_label or entry.is_global or start in also)
        ):
            # Where an address has several names, prefer the one that the compiler calls it by.
            rank = (not is_label, "__aeabi_" in entry.name, entry.size, entry.name, entry.section_end)
            starts.setdefault(start, []).append(rank)

    spans: list[Symbol] = []
    sized_end = 0
    for start, candidates in sorted(starts.items()):
        typed, _, _, name, section_end = max(candidates)
        if start >= section_end or (not typed and start < sized_end and start not in also):
            continue  # a linker's marker, or a label within a function
        size = max(candidate[2] for candidate in candidates)
        sized_end = max(sized_end, start + size)
        if spans:
            spans[-1] = spans[-1]._replace(end=min(spans[-1].end, start))
        spans.append(Symbol(start, sized_end if size or sized_end > start else section_end, shown.get(name, name)))
    uses = Counter(span.name for span in spans)
    return (span._replace(name=f"{span.name}@{span.start:x}") if uses[span.name] > 1 else span for span in spans)


def _rom_symbols() -> Iterator[Symbol]:
    """The ROM has no symbols, so a routine is taken to reach as far as the next one's entry."""
    rom = boot_rom()

    def table(address: int) -> Iterator[tuple[bytes, int]]:
        for offset in count(address, 4):
            if not rom[offset]:
                return
            yield struct.unpack_from("<2sH", rom, offset)

    routines, data = (dict(table(address)) for address in struct.unpack_from("<2H", rom, _ROM_TABLES))
    names = {0: "start-up", data[b"FS"]: "float helpers", data[b"DS"]: "double helpers"}
    names[struct.unpack_from("<H", rom, _ROM_TABLES + 4)[0]] = "rom_table_lookup"
    names |= {routines[code]: name for code, name in _ROM_ROUTINES.items()}
    for code, words in _FLOAT_TABLES.items():
        for index, name in enumerate(_FLOAT_TABLE.format(*words).split()):
            if name != "-":
                names[struct.unpack_from("<I", rom, data[code] + 4 * index)[0]] = name
    starts = {address & ~1: name for address, name in names.items()}
    for start, end in pairwise([*sorted(starts), ROM.stop]):
        yield Symbol(start, end, f"{starts[start]} (boot ROM)")
