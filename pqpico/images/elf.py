"""Symbols, sections and call chains from an ELF file."""

import bisect
import io
import struct
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from elftools.common.exceptions import ELFError
from elftools.dwarf.callframe import FDE, RegisterRule
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import ARMAttributesSection, SymbolTableSection

from pqpico.errors import InputError
from pqpico.files import read_input
from pqpico.images.program import Program

MAGIC = b"\x7fELF"

_SP, _LR, _PC = 13, 14, 15
_MOST_FRAMES = 32

# By Tag_CPU_arch, in Arm's "Addenda to the ABI".
_LARGER_ARCHITECTURES = {
    8: "ARMv6T2",
    10: "ARMv7, such as a Cortex-M3",
    13: "ARMv7E-M, such as a Cortex-M4",
    14: "ARMv8-A",
    16: "ARMv8-M, such as a Cortex-M23",
    17: "ARMv8-M, such as the RP2350's Cortex-M33",
    21: "ARMv8.1-M",
}


class Function(NamedTuple):
    start: int
    size: int
    name: str


class Entry(NamedTuple):
    """A named symbol."""

    name: str
    address: int
    size: int
    kind: Literal["function", "object", "label"]
    is_global: bool
    section_end: int | None
    """None for a mere number, and for a label that is not among code."""


class Elf:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = read_input(path)
        try:
            self.file = ELFFile(io.BytesIO(self.data))
            tables = [table for table in self.file.iter_sections() if isinstance(table, SymbolTableSection)]
            if self.file["e_shoff"] + self.file["e_shnum"] * self.file["e_shentsize"] > len(self.data):
                raise ELFError("the section table is missing")
            symbols = [
                symbol for table in tables for symbol in table.iter_symbols() if symbol["st_shndx"] != "SHN_UNDEF"
            ]
        except (ELFError, OverflowError, ValueError) as error:
            raise InputError(f"{path} is cut off or damaged, and cannot be read as an ELF file.") from error
        self._table = symbols
        self.symbols: dict[str, int] = {symbol.name: symbol["st_value"] for symbol in symbols}
        self.functions = sorted(
            Function(symbol["st_value"] & ~1, symbol["st_size"], symbol.name)
            for symbol in symbols
            if symbol["st_info"]["type"] == "STT_FUNC"
        )

    @cached_property
    def code_labels(self) -> set[str]:
        """Symbols in executable sections. Assembly often gives its functions no type."""
        executable = [
            self.section(section.name)
            for section in self.file.iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
        ]
        return {name for name, address in self.symbols.items() if any(address in span for span in executable)}

    @cached_property
    def entries(self) -> list[Entry]:
        """Each symbol, even where several share a name. Arm's $t and $d, which mark code and data, are left out."""
        kinds: dict[str, Literal["function", "object"]] = {"STT_FUNC": "function", "STT_OBJECT": "object"}
        sections = dict(enumerate(section.header for section in self.file.iter_sections()))
        entries = []
        for symbol in self._table:
            kind, section = kinds.get(symbol["st_info"]["type"]), sections.get(symbol["st_shndx"])
            if symbol.name[:1] not in ("", "$") and symbol["st_info"]["type"] not in ("STT_FILE", "STT_SECTION"):
                placed = section and (kind or section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR)
                end = section["sh_addr"] + section["sh_size"] if section and placed else None
                is_global = symbol["st_info"]["bind"] != "STB_LOCAL"
                entries.append(
                    Entry(symbol.name, symbol["st_value"], symbol["st_size"], kind or "label", is_global, end)
                )
        return entries

    def words_of(self, name: str) -> tuple[int, ...]:
        """The contents of a constant."""
        symbol = next(symbol for symbol in self._table if symbol.name == name)
        section = self.file.get_section(symbol["st_shndx"])
        return struct.unpack_from(
            f"<{symbol['st_size'] // 4}I", section.data(), symbol["st_value"] - section["sh_addr"]
        )

    def program(self) -> Program:
        """What a debugger would load."""
        if self.file["e_machine"] != "EM_ARM" or not self.file.little_endian:
            raise InputError(f"{self.path} is for {self.file.get_machine_arch()}, not for the RP2040.")
        if self.file["e_type"] != "ET_EXEC":
            raise InputError(f"{self.path} is an object file or a library, not a linked program.")
        if (architecture := self._architecture()) in _LARGER_ARCHITECTURES:
            raise InputError(f"{self.path} is for {_LARGER_ARCHITECTURES[architecture]}, not for the RP2040's ARMv6-M.")

        # By section, because a segment may take in the file's own headers, below the start of memory.
        pieces = []
        for segment in self.file.iter_segments("PT_LOAD"):
            for section in self.file.iter_sections():
                offset = section["sh_offset"] - segment["p_offset"]
                if (
                    section["sh_type"] != "SHT_NOBITS"
                    and section["sh_size"]
                    and 0 <= offset < segment["p_filesz"]
                    and section["sh_flags"] & SH_FLAGS.SHF_ALLOC
                ):
                    pieces.append((segment["p_paddr"] + offset, section.data()))
        return Program.from_pieces(pieces, self.path, self.file["e_entry"])

    def _architecture(self) -> int | None:
        attributes = self.file.get_section_by_name(".ARM.attributes")
        if not isinstance(attributes, ARMAttributesSection):
            return None
        groups = (group for subsection in attributes.iter_subsections() for group in subsection.iter_subsubsections())
        return next((int(item.value) for group in groups for item in group.iter_attributes("TAG_CPU_ARCH")), None)

    def section(self, name: str) -> range:
        section = self.file.get_section_by_name(name)
        return range(0) if section is None else range(section["sh_addr"], section["sh_addr"] + section["sh_size"])

    def loaded_sections(self) -> list[str]:
        """The names of those that take memory on the chip."""
        sections = self.file.iter_sections()
        return [item.name for item in sections if item["sh_flags"] & SH_FLAGS.SHF_ALLOC and item["sh_size"]]

    def function_at(self, address: int) -> str | None:
        index = bisect.bisect_right(self.functions, address, key=lambda function: function.start) - 1
        if index < 0:
            return None
        function = self.functions[index]
        # Assembly functions often declare no size.
        return function.name if address < function.start + (function.size or 256) else None

    def call_chain(self, registers: Sequence[int], stack: bytes) -> Iterator[int]:
        """An address in each active function, innermost first. `stack` is the memory from SP upward."""
        values = dict(enumerate(registers))
        address = values[_PC]
        for depth in range(_MOST_FRAMES):
            yield address
            rules = self._unwinding_rules(address)
            if rules is not None:
                frame = values[rules["cfa"].reg] + rules["cfa"].offset
                for register, rule in rules.items():
                    if isinstance(rule, RegisterRule) and rule.type == RegisterRule.OFFSET:
                        offset = frame + rule.arg - registers[_SP]
                        if not 0 <= offset <= len(stack) - 4:
                            return
                        values[register] = int.from_bytes(stack[offset : offset + 4], "little")
                values[_SP] = frame
            elif depth > 0:
                return  # only an innermost function, such as one in ROM, can be taken for a leaf
            address = (values[_LR] & ~1) - 2

    def _unwinding_rules(self, address: int) -> dict[Any, Any] | None:
        for entry in self._frame_descriptions:
            start = entry["initial_location"]
            if start and start <= address < start + entry["address_range"]:
                rows: list[dict[Any, Any]] = [row for row in entry.get_decoded().table if row["pc"] <= address]
                return rows[-1] if rows else None
        return None

    @cached_property
    def _frame_descriptions(self) -> list[FDE]:
        dwarf = self.file.get_dwarf_info()
        return [entry for entry in dwarf.CFI_entries() if isinstance(entry, FDE)] if dwarf.has_CFI() else []
