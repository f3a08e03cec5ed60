"""Links the harness, the SDK and a scheme into an image, and says what each takes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pqpico import resources, tools
from pqpico.build.compiling import TARGET, driver
from pqpico.build.recipe import Recipe
from pqpico.build.sdk import Sdk
from pqpico.build.sections import HOMES
from pqpico.catalog import Implementation
from pqpico.errors import InputError
from pqpico.images.elf import Elf
from pqpico.images.image import Sizes
from pqpico.images.program import FLASH
from pqpico.images.settings import MAIN_SRAM_BYTES, BuildSettings
from pqpico.sources.toolchain import Toolchain

SCRIPT = resources.FIRMWARE / "harness/image.ld"
ARCHIVE = "libscheme.a"
"""image.ld finds the scheme's sections by this name."""

_LEAST_STACK_BYTES = 1024
_SCRATCH_ROOM_BYTES = {"SCRATCH_X": 4096, "SCRATCH_Y": 2048}
"""As in image.ld. The harness's stack has the rest of Y."""


class DoesNotFitError(InputError):
    """`needed_bytes` is for the whole image, harness included, with the stack asked for, or else with 1 KiB."""

    def __init__(self, implementation: Implementation, memory: Literal["sram", "flash"], excess_bytes: int) -> None:
        self.implementation, self.memory = implementation, memory
        self.room_bytes = MAIN_SRAM_BYTES if memory == "sram" else len(FLASH)
        self.needed_bytes = self.room_bytes + excess_bytes
        advice = " A smaller --stack, a shorter message or --code flash may make room." if memory == "sram" else ""
        super().__init__(
            f"{implementation} does not fit in the chip's {memory.replace('sram', 'SRAM')} by {excess_bytes:,} bytes: "
            f"it needs {self.needed_bytes:,}.{advice}"
        )


def optimise_together(objects: Sequence[Path], settings: BuildSettings, toolchain: Toolchain) -> Path:
    """Link-time optimisation of the scheme alone, so that its code stays apart from the harness's."""
    folder = objects[0].parent
    options = [*TARGET, "-g", "-ffunction-sections", "-fdata-sections", *settings.compiler_options()]
    options += ["-r", "-nostdlib", *([] if toolchain.clang else ["-flinker-output=nolto-rel", "-flto-partition=one"])]
    options += [f"-ffile-prefix-map={folder}=build", "-Wl,--gc-sections,--undefined=pq_operations"]
    tools.run(*driver(toolchain), *options, "-o", "scheme.o", *(path.name for path in objects), cwd=folder)
    return folder / "scheme.o"


def archive(scheme: Sequence[Path], toolchain: Toolchain) -> None:
    tools.run(toolchain.binutil("ar"), "qcsD", scheme[0].parent / ARCHIVE, *scheme)


def link(
    recipe: Recipe,
    harness: Sequence[Path],
    scheme: Sequence[Path],
    sdk: Sdk,
    toolchain: Toolchain,
    alignment_bytes: int = 0,
    has_heap: bool = True,
) -> Path:
    """Leaves image.elf and image.map beside the objects and their `archive`.

    `alignment_bytes` is what the scheme's alignment may waste.
    """
    folder, settings = scheme[0].parent, recipe.settings

    def attempt(stack_bytes: int) -> None:
        values = {
            "CODE_REGION": "RAM" if settings.code == "sram" else "FLASH",
            "STACK_BYTES": stack_bytes,
            "ALIGNMENT_BYTES": alignment_bytes,
            "HEAP_BYTES": recipe.adapter_bytes + (recipe.heap_bytes if has_heap else 0),
            "REQUEST_BYTES": recipe.request_bytes,
            "RESULT_BYTES": recipe.result_bytes,
        }
        (folder / "image.ld").write_text(re.sub(r"@PQ_(\w+)@", lambda name: str(values[name[1]]), SCRIPT.read_text()))
        options = [*sdk.link_options, "-Wl,--script=image.ld,-Map=image.map", "-o", "image.elf"]
        try:
            tools.run(toolchain.gcc, *options, *harness, *sdk.objects, ARCHIVE, *recipe.libraries, cwd=folder, env=env)
        except tools.ToolError as error:
            excess = dict(re.findall(r"region `(\w+)' overflowed by (\d+) bytes", error.output))
            for bank, room_bytes in _SCRATCH_ROOM_BYTES.items():
                if bank in excess:
                    raise InputError(
                        f"{recipe.implementation} has {room_bytes + int(excess[bank]):,} bytes in .{bank.lower()} "
                        f"sections, and that bank has room for {room_bytes:,}. Move some to .data or .time_critical."
                    ) from error
            if "FLASH" in excess:
                raise DoesNotFitError(recipe.implementation, "flash", int(excess["FLASH"])) from error
            if "RAM" in excess:
                raise DoesNotFitError(recipe.implementation, "sram", int(excess["RAM"])) from error
            raise

    env = tools.build_environment() | {"LC_ALL": "C"}
    try:
        attempt(settings.stack_bytes or 0)
    except (tools.ToolError, DoesNotFitError):
        if settings.stack_bytes:
            raise
        # What is left for the stack may be less than nothing, and then the linker cannot say by how much.
        attempt(_LEAST_STACK_BYTES)
    return folder / "image.elf"


def sizes(elf: Elf, settings: BuildSettings) -> Sizes:
    def between(start: str, end: str) -> int:
        return elf.symbols[end] - elf.symbols[start]

    flash = sum(len(elf.section(home.output)) for home in HOMES if home.in_flash)
    static_ram = sum(len(elf.section(home.output)) for home in HOMES if home.is_in_ram(settings))
    return Sizes(
        flash_bytes=flash,
        static_ram_bytes=static_ram,
        harness_flash_bytes=between("__flash_binary_start", "__flash_binary_end") - flash,
        harness_ram_bytes=between("pq_stack_top", "pq_heap_bottom") - static_ram + between("pq_heap_top", "__StackTop"),
        stack_room_bytes=between("pq_stack_bottom", "pq_stack_top"),
        heap_room_bytes=between("pq_heap_bottom", "pq_heap_top"),
    )
