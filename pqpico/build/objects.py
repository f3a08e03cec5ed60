"""The sections, symbols and relocations of an object file, and the sections that a link kept.

pyelftools would take longer over an image's few thousand sections than the linker does. The layouts
are those of ELF32 in the System V ABI.
"""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

_SECTION_TABLE = struct.Struct("<32xI12xHH")
_SECTION = struct.Struct("<3I4x5I4x")
_SYMBOL = struct.Struct("<II4xBxH")
_RELOCATION = struct.Struct("<II")
_SYMTAB, _NOBITS, _REL = 2, 8, 9
_WRITE, _ALLOC, _EXECINSTR, _TLS = 1, 2, 4, 0x400
_STT_FUNC = 2


class Symbol(NamedTuple):
    name: str
    offset: int
    is_function: bool
    section: "Section | None"
    """None if another file defines it."""


@dataclass(eq=False)
class Section:
    name: str
    data: bytes = field(repr=False)
    is_loaded: bool
    is_code: bool
    symbols: list[Symbol] = field(default_factory=list, repr=False)
    references: dict[int, Symbol] = field(default_factory=dict, repr=False)
    """By offset."""
    is_writable: bool = False
    is_thread_local: bool = False
    has_contents: bool = True
    """False for one that, like .bss, has only a size."""
    alignment_bytes: int = 1


class Kept(NamedTuple):
    file: str
    """Without its folder or its archive."""
    section: str
    size_bytes: int
    archive: str


def is_bitcode(path: Path) -> bool:
    """For link-time optimisation clang writes LLVM's own format, which has no sections yet."""
    with path.open("rb") as file:
        return file.read(4) == b"BC\xc0\xde"


def read_sections(path: Path) -> list[Section]:
    file = path.read_bytes()
    start, count, names_index = _SECTION_TABLE.unpack_from(file)
    headers = list(_SECTION.iter_unpack(file[start : start + count * _SECTION.size]))
    contents = [b"" if kind == _NOBITS else file[offset : offset + size] for _, kind, _, offset, size, *_ in headers]
    sections = [
        Section(
            string_at(contents[names_index], name),
            data,
            is_loaded=bool(flags & _ALLOC),
            is_code=bool(flags & _EXECINSTR),
            is_writable=bool(flags & _WRITE),
            is_thread_local=bool(flags & _TLS),
            has_contents=kind != _NOBITS,
            alignment_bytes=alignment,
        )
        for (name, kind, flags, *_, alignment), data in zip(headers, contents, strict=True)
    ]
    symbols = []
    for (_, kind, *_, link, _, _), data in zip(headers, contents, strict=True):
        for name, value, info, index in _SYMBOL.iter_unpack(data) if kind == _SYMTAB else ():
            section, is_function = sections[index] if 0 < index < count else None, info & 15 == _STT_FUNC
            symbols.append(Symbol(string_at(contents[link], name), value & ~is_function, is_function, section))
            if section:
                section.symbols.append(symbols[-1])
    for (_, kind, *_, target, _), data in zip(headers, contents, strict=True):
        if kind == _REL and not sections[target].name.startswith(".debug"):
            sections[target].references = {place: symbols[info >> 8] for place, info in _RELOCATION.iter_unpack(data)}
    return sections


def string_at(data: bytes, offset: int) -> str:
    return data[offset : data.index(0, offset)].decode(errors="replace")


def kept_sections(link_map: Path) -> Iterator[Kept]:
    """From the map that GNU ld writes."""
    text = link_map.read_text(errors="replace").partition("Linker script and memory map")[2]
    for section, size, place in re.findall(r"^ ([^\s*]\S*)\s+0x\w+ +0x(\w+) (.*\.o\)?)$", text, re.MULTILINE):
        archive, _, file = Path(place).name.partition(".a(") if place.endswith(".o)") else ("", "", Path(place).name)
        if int(size, 16):
            yield Kept(file.removesuffix(")"), section, int(size, 16), archive)
