"""Gives each section of a scheme a home in the image, so that it is charged and reset, or refuses it by name."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pqpico import tools
from pqpico.build.objects import Section
from pqpico.errors import InputError
from pqpico.images.elf import Elf
from pqpico.images.settings import BuildSettings
from pqpico.sources.toolchain import Toolchain


class Home(NamedTuple):
    output: str
    """Its section in image.ld."""
    prefixes: tuple[str, ...]
    """How the names start that image.ld puts there."""
    in_flash: bool
    in_ram: bool

    def is_in_ram(self, settings: BuildSettings) -> bool:
        return self.in_ram or (self is _TEXT and settings.code == "sram")


_TEXT = Home(".scheme_text", (".text", ".rodata"), in_flash=True, in_ram=False)
_DATA = Home(".scheme_data", (".data", ".time_critical"), in_flash=True, in_ram=True)
_BSS = Home(".scheme_bss", (".bss", "COMMON"), in_flash=False, in_ram=True)
_NOINIT = Home(".scheme_noinit", (".uninitialized_data",), in_flash=False, in_ram=True)
HOMES = (
    _TEXT,
    _DATA,
    _BSS,
    _NOINIT,
    Home(".scheme_flash", (".flashdata",), in_flash=True, in_ram=False),
    Home(".scheme_scratch_x", (".scratch_x",), in_flash=True, in_ram=True),
    Home(".scheme_scratch_y", (".scratch_y",), in_flash=True, in_ram=True),
)

_HARNESS_OUTPUTS = (".boot", ".stack", ".ram_vector_table", ".text", ".data", ".bss", ".frames", ".heap")

_OTHER_NAMES = {".noinit": _NOINIT, ".after_data": _DATA, ".ramfunc": _DATA}
"""Names that other linker scripts know, for what image.ld knows by a prefix."""

_DISCARDED = (".ARM.exidx", ".ARM.extab", ".eh_frame", ".fini_array")
"""Tables for C++ exceptions and for a program's end, which image.ld leaves out."""

_REFUSED = {
    r"\.(preinit_array|init_array|ctors|init)(\..*)?": (
        "Constructors are not run, since each call starts from the globals' first values. "
        "Do that work in the operation or in its prepare step."
    ),
    r"\.(boot2|vectors|reset|binary_info_header|ram_vector_table|mutex_array(\..*)?)": (
        "That is part of the start-up code, and the image has its own."
    ),
    r'(?s).*[\s=,"].*': "The linker's tools cannot take that name. Rename it.",
}

_USUAL_ALIGNMENT_BYTES = 64
"""image.ld leaves room for this much in every section."""


def home_of(name: str) -> Home:
    """Of a section that has been through `give_homes`, or that is a library's."""
    return next((home for home in HOMES if name.startswith(home.prefixes)), _TEXT)


def give_homes(path: Path, sections: Sequence[Section], owner: str, toolchain: Toolchain) -> None:
    """Renames the sections of an object file that image.ld would misplace or not know. `owner` starts a message."""
    used = {symbol.section for section in sections for symbol in section.references.values()}
    options = []
    for section in sections:
        lacks_flags = _lacks_flags(section, section in used)
        if not (section.is_loaded or lacks_flags) or section.name.startswith(_DISCARDED):
            continue
        if reason := _reason_to_refuse(section):
            raise InputError(f"{owner} has a section {section.name}. {reason}")
        home = _choose_home(section)
        name = section.name if section.name.startswith(home.prefixes) else f"{home.prefixes[0]}.{section.name}"
        if lacks_flags or name != section.name:
            options.append(f"--rename-section={section.name}={name}" + (",alloc,load,contents" if lacks_flags else ""))
            section.name, section.is_loaded = name, True
    if options:
        tools.run(toolchain.binutil("objcopy"), *dict.fromkeys(options), path)


def most_padding_bytes(sections: Sequence[Section], settings: BuildSettings) -> int:
    """What unusual alignments may waste in SRAM, before the homes of these sections."""
    alignments = {home: 0 for home in HOMES if home.is_in_ram(settings)}
    for section in sections:
        home = home_of(section.name)
        if section.is_loaded and home in alignments and section.alignment_bytes > _USUAL_ALIGNMENT_BYTES:
            alignments[home] = max(alignments[home], section.alignment_bytes)
    return sum(alignments.values())


def refuse_orphans(elf: Elf, owner: str) -> None:
    """The linker puts a section that its script does not name wherever it likes, and no one would be charged."""
    known = {*_HARNESS_OUTPUTS, *(home.output for home in HOMES)}
    if orphans := [name for name in elf.loaded_sections() if name not in known]:
        raise InputError(f"{owner} needs {', '.join(orphans)}, for which an image has no place. See docs/schemes.md.")


def _lacks_flags(section: Section, is_used: bool) -> bool:
    """Assembly that names a section and gives no flags gets one that is not loaded, though it is meant to be."""
    has_labels = any(symbol.name[:1] not in ("", "$") for symbol in section.symbols)
    is_for_tools = section.name.startswith((".debug", ".gnu.", ".group", ".note", ".stab"))
    return not section.is_loaded and not is_for_tools and (is_used or has_labels)


def _named_home(name: str) -> Home | None:
    """The home that the name asks for, whatever the section's flags."""
    named = {prefix: home for home in HOMES if home not in (_TEXT, _BSS) for prefix in home.prefixes} | _OTHER_NAMES
    return next((home for prefix, home in named.items() if f"{name}.".startswith(f"{prefix}.")), None)


def _choose_home(section: Section) -> Home:
    if home := _named_home(section.name):
        return home
    if not section.has_contents:
        return _BSS
    return _DATA if section.is_writable else _TEXT


def _reason_to_refuse(section: Section) -> str | None:
    if reason := next((reason for pattern, reason in _REFUSED.items() if re.fullmatch(pattern, section.name)), None):
        return reason
    if section.is_thread_local:
        return "An image has no threads, and so no thread-local storage."
    if _named_home(section.name) is _NOINIT and (any(section.data) or section.references):
        return "Nothing initialises it, so the values that it is given would be lost."
    if not section.is_loaded and not _named_home(section.name):
        return 'It has no flags, so it would not be loaded. Give it "a" for constants, "ax" for code or "aw" for data.'
    return None
