"""Drives the simulated chip's registers by their names in RP2040.svd, with no firmware."""

import contextlib
import json
import shutil
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pqpico.simulator import platform
from pqpico.simulator.console import Console
from pqpico.sources import renode
from tests.renode import svd
from tests.support import TESTS

XOR, SET, CLEAR = 0x1000, 0x2000, 0x3000
CRYSTAL_MHZ = 12
SPI, UART, I2C, PWM, SIO, PIO0, PIO1, CLOCK, USB = range(1, 10)  # a pin's functions


class StoppedError(Exception):
    """The model refused, and would have stopped the simulation."""


class FaultError(Exception):
    """The access would have raised a HardFault."""


class Chip:
    """An access takes only its wait states. Other time passes in `wait`. The host is joined to UART0."""

    def __init__(self, link: socket.socket) -> None:
        self._link = link.makefile("rw")

    def ask(self, *words: object) -> Any:
        """Gives a command of tests/renode/drivers/BusDriver.cs."""
        print(*words, file=self._link, flush=True)
        reply = json.loads(self._link.readline())
        if "error" in reply:
            kind = {"SimulationStopped": StoppedError, "Fault": FaultError}.get(reply["error"], RuntimeError)
            raise kind(reply["message"])
        return reply["value"]

    def reset(self) -> None:
        """As at power-on, but with every block let out of reset."""
        self.ask("unwire")
        self.ask("reset")
        self.write("RESETS RESET", 0)

    def start(self) -> None:
        """Resets, then runs every clock from the crystal, with a tick each microsecond."""
        self.reset()
        self.set("XOSC CTRL", ENABLE=0xFAB)
        self.set("CLOCKS CLK_REF_CTRL", SRC=2)
        self.set("CLOCKS CLK_PERI_CTRL", ENABLE=1)
        self.set("WATCHDOG TICK", CYCLES=CRYSTAL_MHZ)

    def read(self, name: str) -> int:
        """A register, as in `UART0 UARTFR`, or a field, as in `UART0 UARTFR.BUSY`."""
        register_name, _, field_name = name.partition(".")
        register = svd.find(register_name)
        value = self.ask("read", register.address)
        return (value & (field := register.fields[field_name]).mask) // field.lowest if field_name else value

    def write(self, name: str, value: int, alias: int = 0) -> None:
        self.ask("write", svd.find(name).address + alias, value % 2**32)

    def set(self, name: str, **fields: int) -> None:
        """Changes some fields of a register, by a read and a write."""
        value = self.read(name)
        for field_name, number in fields.items():
            field = svd.find(name).fields[field_name]
            value = value & ~field.mask | number * field.lowest
        self.write(name, value)

    def wait(self, cycles: int = 0, us: int = 0) -> None:
        """Microseconds are right after `start`."""
        self.ask("wait", cycles + us * CRYSTAL_MHZ)

    def sample(self, rows: int, *names: str, every: int = 1) -> list[list[int]]:
        """Lets some cycles pass and then reads the registers, in no time, again and again."""
        return self.ask("sample", rows, every, *(svd.find(name).address for name in names))

    def waveform(self, pin: int, samples: int, every: int = 1) -> str:
        """The level of a pad in each of the next cycles."""
        return "".join(
            str(status >> 17 & 1) for (status,) in self.sample(samples, f"IO_BANK0 GPIO{pin}_STATUS", every=every)
        )

    def select(self, function: int, *pins: int) -> None:
        for pin in pins:
            self.write(f"IO_BANK0 GPIO{pin}_CTRL", function)

    def wire(self, first: int, second: int) -> None:
        self.ask("wire", first, second)

    def cycles_until_pending(self, irq: int, most: int) -> int | None:
        """No register of a peripheral is read meanwhile, so only an alarm can raise the interrupt."""
        self.write("PPB NVIC_ICPR", 1 << irq)
        for cycles in range(most + 1):
            if self.read("PPB NVIC_ISPR") >> irq & 1:
                return cycles
            self.wait(cycles=1)
        return None

    def is_pending(self, irq: int) -> bool:
        """Whether the interrupt's line is high, which keeps it pending although that is cleared."""
        self.wait(cycles=2)
        self.write("PPB NVIC_ICPR", 1 << irq)
        return bool(self.read("PPB NVIC_ISPR") >> irq & 1)

    def type(self, data: bytes) -> None:
        self.ask("type", *data)

    @property
    def heard(self) -> bytes:
        return bytes.fromhex(self.ask("heard"))

    @property
    def cycles(self) -> int:
        return self.ask("cycles")


@contextlib.contextmanager
def opened(folder: Path) -> Iterator[Chip]:
    """Builds the platform again in a folder, with the driver in its library."""
    tool = renode.locate()
    prepared = platform.prepare(tool)
    shutil.copytree(prepared, folder, dirs_exist_ok=True)
    platform.compile_csharp(
        tool, [*platform.sources(), TESTS / "renode/drivers/BusDriver.cs"], folder / platform.LIBRARY
    )
    (folder / "load.py").write_text((prepared / "load.py").read_text().replace(str(prepared), str(folder)))
    ours, theirs = socket.socketpair()
    with ours, theirs, contextlib.closing(Console(tool, inherited=[theirs.fileno()])) as console:
        ours.settimeout(60)
        (console.folder / "platform").symlink_to(folder)
        console.run(f"include @platform/{platform.SCRIPT}", f"cpu ServeTests {theirs.fileno()}")
        yield Chip(ours)
