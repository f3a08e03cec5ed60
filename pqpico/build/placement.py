"""--sram-functions: gives their sections the name by which the Pico SDK, and image.ld, know code for SRAM."""

import fnmatch
from collections.abc import Mapping, Sequence
from pathlib import Path

from pqpico import tools
from pqpico.build.objects import Section
from pqpico.build.recipe import Recipe
from pqpico.errors import InputError, suggestion
from pqpico.sources.toolchain import Toolchain


def move_to_sram(recipe: Recipe, objects: Mapping[Path, Sequence[Section]], toolchain: Toolchain) -> None:
    """A whole section moves: one function or table of C with GCC's clones of it, but often a whole assembly file."""
    if not recipe.settings.sram_functions:
        return
    homes: dict[str, list[Section]] = {}
    for section in (section for sections in objects.values() for section in sections if section.is_loaded):
        for symbol in section.symbols:
            for name in {symbol.name, symbol.name.partition(".")[0]} - {"", "$t", "$d"}:
                homes.setdefault(name, []).append(section)
    moved = set()
    for pattern in recipe.settings.sram_functions:
        if not (names := fnmatch.filter(homes, pattern)):
            raise InputError(
                f"--sram-functions: {recipe.implementation} has no function {pattern!r} in its own files; "
                f"the compiler may have inlined it. {suggestion(pattern, homes, list_all=False)}".strip()
            )
        moved |= {section for name in names for section in homes[name] if section.name.startswith((".text", ".rodata"))}
    for path, sections in objects.items():
        renames = []
        for section in (section for section in sections if section in moved):
            renames.append(f"--rename-section={section.name}=.time_critical{section.name}")
            section.name = f".time_critical{section.name}"
        if renames:
            tools.run(toolchain.binutil("objcopy"), *renames, path)
