"""Renode's own Cortex-M0, which counts no cycles: an independent core to compare our speed with."""

import re
import time
from dataclasses import dataclass

from pqpico.images.program import FLASH, SRAM
from pqpico.simulator import platform
from pqpico.simulator.console import Console
from pqpico.simulator.machine import Event

_PLATFORM = f"""\
rom: Memory.MappedMemory @ sysbus 0 {{ size: 0x4000 }}
flash: Memory.MappedMemory @ sysbus {FLASH.start:#x} {{ size: {len(FLASH):#x} }}
sram: Memory.MappedMemory @ sysbus {SRAM.start:#x} {{ size: {len(SRAM):#x} }}
nvic: IRQControllers.NVIC @ sysbus 0xe000e000 {{ IRQ -> cpu@0 }}
cpu: CPU.CortexM @ sysbus {{ cpuType: "cortex-m0"; nvic: nvic }}
divider: Python.PythonPeripheral @ sysbus 0xd0000060 {{ size: 0x20; initable: true; filename: "divider.py" }}
"""

# SIO's unsigned divider, in IronPython. ML-DSA takes a remainder now and then.
_DIVIDER = """\
if request.IsInit:
    operands = {0: 0, 4: 1}
elif request.IsWrite:
    operands[int(request.Offset)] = int(request.Value)
else:
    request.Value = {0x10: operands[0] // operands[4], 0x14: operands[0] % operands[4], 0x18: 1}[int(request.Offset)]
"""

_SLEEP_FOREVER = bytes.fromhex("30bf fde7")  # wfi; b .-2
_PARKING = FLASH.stop - len(_SLEEP_FOREVER)
_SP, _LR, _PC = 13, 14, 15


@dataclass(frozen=True)
class StockCall:
    seconds: float
    instructions: int
    status: int


class StockCore:
    """It has the memories and the divider only, so it runs a function from a state that our core has reached."""

    def __init__(self, console: Console, flash: bytes) -> None:
        self._console = console
        (console.folder / "stock.repl").write_text(_PLATFORM)
        (console.folder / "divider.py").write_text(_DIVIDER)
        (console.folder / "rom.bin").write_bytes(platform.boot_rom())
        (console.folder / "flash.bin").write_bytes(flash.ljust(_PARKING - FLASH.start, b"\xff") + _SLEEP_FOREVER)
        console.run(
            "Clear",
            'mach create "pico"',
            "machine LoadPlatformDescription @stock.repl",
            "sysbus LoadBinary @rom.bin 0",
            f"sysbus LoadBinary @flash.bin {FLASH.start:#x}",
            "cpu VectorTableOffset 0",
            "cpu PerformanceInMips 1000",
            'emulation SetGlobalQuantum "1"',
            "emulation SetGlobalAdvanceImmediately true",
        )

    def call(self, entry: Event) -> StockCall:
        """For a call of under a thousand million instructions."""
        registers = dict(enumerate(entry["registers"])) | {
            _LR: _PARKING | 1,
            _PC: entry["registers"][_PC] | 1,
        }
        (self._console.folder / "state.bin").write_bytes(bytes.fromhex(entry["stack"]))
        self._console.run(
            "cpu Reset",
            f"sysbus LoadBinary @state.bin {registers[_SP]:#x}",
            *(f"cpu SetRegister {number} {value:#x}" for number, value in registers.items()),
            f"cpu PC {registers[_PC]:#x}",  # or it would take its PC and SP from the vector table
        )
        before, started = self._number("cpu ExecutedInstructions"), time.perf_counter()
        self._console.run('emulation RunFor "1"')
        seconds = time.perf_counter() - started
        return StockCall(seconds, self._number("cpu ExecutedInstructions") - before, self._number("cpu GetRegister 0"))

    def _number(self, command: str) -> int:
        return int(re.findall(r"^0x[0-9A-Fa-f]+", self._console.run(command), re.MULTILINE)[0], 16)
