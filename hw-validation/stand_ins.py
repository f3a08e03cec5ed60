"""Emulators in the place of a board. Each offers a serial port, so the code for boards is what runs."""

import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

from pqpico import cache
from pqpico.hw_validation.rig import Rig
from pqpico.images.image import Image
from pqpico.images.program import Program
from pqpico.simulator import platform
from pqpico.simulator.machine import Machine
from pqpico.sources import node, pins
from pqpico.timing import TimingModel


class Rp2040js(Rig):
    """An independent emulator, over its USB CDC. It has no flash cache, NMI, MPU or watchdog reset."""

    slowness = 100.0
    patience_s = 15.0

    def __init__(self) -> None:
        self._command = [node.locate(), Path(__file__).with_name("rp2040js.mjs"), pins.RP2040JS.locate().path]
        self._running = ExitStack()
        self._port: str | None = None

    def flash(self, image: Image) -> None:
        import tty  # not on Windows, where a real board must still work

        self.close()
        folder = self._running.enter_context(cache.scratch())
        (folder / "rom").write_bytes(platform.boot_rom())
        (folder / "flash").write_bytes(image.flash())

        # It ends when nobody has the port's other side open, so it cannot outlive us.
        ours, theirs = os.openpty()
        self._running.callback(os.close, theirs)
        tty.setraw(theirs)
        command = [*self._command, folder / "rom", folder / "flash"]
        process = subprocess.Popen(command, stdin=ours, stdout=ours, stderr=subprocess.DEVNULL, process_group=0)
        os.close(ours)
        self._running.enter_context(process)
        self._running.callback(process.kill)
        self._port = os.ttyname(theirs)

    def port(self) -> str | None:
        return self._port

    def close(self) -> None:
        self._running.close()
        self._port = None


class Renode(Rig):
    """Our own model, over its UART."""

    slowness = 50.0
    patience_s = 15.0

    def __init__(self, model: TimingModel) -> None:
        self.machine = Machine()
        self._model = model

    def flash(self, image: Image) -> None:
        self.machine.boot_unattended(Program(image.flash(), b"", None), self._model)

    def port(self) -> str | None:
        return self.machine.uart_path

    def close(self) -> None:
        self.machine.close()
