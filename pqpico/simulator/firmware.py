"""Anyone's RP2040 firmware: the files that make it up, and the names of its functions."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pqpico import limits
from pqpico.errors import InputError, suggestion
from pqpico.files import read_input
from pqpico.images import elf, uf2
from pqpico.images.elf import Elf
from pqpico.images.program import SRAM, Program
from pqpico.simulator.demangling import Demangled, demangle
from pqpico.simulator.machine import Event

_BOOT2_BYTES = 256

# The symbols with which the Pico SDK bounds each core's stack, and those of Rust's cortex-m-rt.
_STACK_BOUNDS = (("__StackBottom", "__StackTop"), ("__StackOneBottom", "__StackOneTop"), ("_stack_end", "_stack_start"))


@dataclass(frozen=True)
class Firmware:
    path: Path
    """The last of its files, which names it in messages."""
    program: Program
    elf: Elf | None
    """The last of its ELF files."""
    earlier_elves: tuple[Elf, ...] = ()
    image_count: int = 1

    @staticmethod
    def read(path: Path, *more: Path) -> "Firmware":
        """Puts the images of all the files into one chip."""
        paths, images, elves = (path, *more), list[tuple[str, Program]](), list[Elf]()
        for each in paths:
            data = read_input(each)
            if data.startswith(elf.MAGIC):
                elves.append(Elf(each))
                images.append((str(each), elves[-1].program()))
            elif data.startswith(uf2.MAGIC):
                images += uf2.images(data, each).items()
            else:
                raise InputError(f"{each} is {'empty' if not data else 'neither an ELF nor a UF2 file'}.")
            limits.IMAGES.check("The number of images", len(images))
        program = Program.joined(images)
        if program.entry is None and not _has_boot_stage_2(program.flash):
            raise InputError(
                f"{' with '.join(map(str, paths))} has no boot stage 2 with a right checksum at the start of flash, "
                "so an RP2040 would not start it. "
                "Link it with the Pico SDK for the RP2040, or for SRAM, or give its boot loader too."
            )
        return Firmware(paths[-1], program, elves[-1] if elves else None, tuple(elves[:-1]), len(images))

    @property
    def elves(self) -> tuple[Elf, ...]:
        return () if self.elf is None else (*self.earlier_elves, self.elf)

    @cached_property
    def demangled(self) -> dict[str, Demangled]:
        return demangle(symbol for file in self.elves for symbol in file.symbols)

    def addresses_of(self, symbols: Sequence[str]) -> dict[int, str]:
        """Static functions in several files may share a name, and all are measured."""
        if symbols and self.elf is None:
            raise InputError(f"{self.path} is a UF2, which has no symbols. Give --measure the ELF file.")
        found: dict[int, str] = {}
        for symbol in symbols:
            starts = self._starts_of(symbol) or self._starts_of_demangled(symbol)
            if self.image_count > 1 and any(start in SRAM for start in starts):
                raise InputError(
                    f"{symbol} runs in SRAM, where another of the images may have other code at the same address. "
                    "Measure a caller that runs in flash."
                )
            if other := next((found[start] for start in starts if found.get(start, symbol) != symbol), None):
                raise InputError(f"{other} and {symbol} are the same function. Measure it under one name.")
            found |= dict.fromkeys(starts, symbol)
        return found

    def stack_region(self, top: int) -> range | None:
        """The addresses that the linker gave to a stack that starts here. Of several images, the roomiest counts."""
        regions = (
            range(file.symbols[low], file.symbols[high])
            for file in self.elves
            for low, high in _STACK_BOUNDS
            if low in file.symbols and high in file.symbols
        )
        return max((region for region in regions if top - 1 in region), key=len, default=None)

    def place(self, event: Event) -> str:
        pc, stack = event["registers"][15], bytes.fromhex(event["stack"])
        files = sorted(self.elves, key=lambda file: file.function_at(pc) is None)
        names = (file.function_at(address) for file in files for address in file.call_chain(event["registers"], stack))
        name = next(filter(None, names), None)
        name = self.demangled[name].signature if name and name in self.demangled else name
        where = f"in {name} ({pc:#010x})" if name else f"at {pc:#010x}"
        return f"{where} on core 1" if event.get("core") else where

    def _starts_of(self, symbol: str) -> list[int]:
        starts = [function.start for file in self.elves for function in file.functions if function.name == symbol]
        return starts or [
            file.symbols[symbol] & ~1 for file in self.elves if symbol in file.symbols and symbol in file.code_labels
        ]

    def _starts_of_demangled(self, symbol: str) -> list[int]:
        """For a C++ or Rust name, with or without its parameters."""
        functions = [
            (function.start, self.demangled.get(function.name, Demangled(function.name, function.name)))
            for file in self.elves
            for function in file.functions
        ]
        matches = [(start, names) for start, names in functions if _squeezed(symbol) in map(_squeezed, names)]
        if not matches:
            hint = suggestion(symbol, (names.name for _, names in functions), list_all=False)
            hint = hint or "It may have been inlined or dropped, or the file stripped."
            raise InputError(f"{self.path} has no function {symbol!r}. {hint}")
        if len(signatures := sorted({names.signature for _, names in matches})) > 1:
            raise InputError(f"{self.path} has several functions {symbol!r}. Choose from: {'; '.join(signatures)}.")
        return [start for start, _ in matches]


def _squeezed(name: str) -> str:
    return name.replace(" ", "")


def _has_boot_stage_2(flash: bytes) -> bool:
    """The boot ROM's CRC-32 is zlib's with every bit order reversed and no final XOR (datasheet 2.8.1.3)."""
    mirrored = bytes(int(f"{byte:08b}"[::-1], 2) for byte in flash[: _BOOT2_BYTES - 4])
    crc = int(f"{zlib.crc32(mirrored) ^ 0xFFFFFFFF:032b}"[::-1], 2)
    return flash[_BOOT2_BYTES - 4 : _BOOT2_BYTES] == crc.to_bytes(4, "little")
