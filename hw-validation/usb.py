"""What is on USB: running Picos, which are serial ports, and Picos in BOOTSEL, which are drives."""

import logging
import os
import re
import string
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import serial
from serial.tools import list_ports

from pqpico import tools
from pqpico.errors import MissingError
from pqpico.hw_validation.links import UDEV_ADVICE

log = logging.getLogger(__name__)

# github.com/raspberrypi/usb-pid. An RP2350 and the Debug Probe have other product IDs.
_VENDOR = 0x2E8A
_BOOTSEL = 0x0003
_SERIAL_PRODUCTS = (0x000A, 0x0005)  # the SDK's stdio, and MicroPython

_MAGIC_BAUD = 1200
_AUTOMOUNT_S = 4


@dataclass(frozen=True)
class Running:
    device: str
    serial: str

    def __str__(self) -> str:
        return f"{self.device} (serial number {self.serial})"


@dataclass(frozen=True)
class Bootloader:
    """Every chip has the same serial number in BOOTSEL, so one is known by where it is."""

    name: str
    """Its USB port path on Linux, and its drive elsewhere."""

    def __str__(self) -> str:
        return f"{self.name} (in BOOTSEL)"


class Usb:
    def __init__(self, root: Path = Path("/")) -> None:
        """`root` is where sys/ and proc/ are."""
        self._root = root
        self._devices = root / "sys/bus/usb/devices"

    def running(self) -> list[Running]:
        ports = (port for port in list_ports.comports() if port.vid == _VENDOR and port.pid in _SERIAL_PRODUCTS)
        return sorted((Running(port.device, (port.serial_number or "").upper()) for port in ports), key=str)

    def bootloaders(self) -> list[Bootloader]:
        if self._devices.is_dir():
            wanted = (f"{_VENDOR:04x}", f"{_BOOTSEL:04x}")
            found = (
                path
                for path in self._devices.iterdir()
                if (_read(path / "idVendor"), _read(path / "idProduct")) == wanted
            )
            return [Bootloader(path.name) for path in sorted(found)]
        drives = (
            [Path(f"{letter}:/") for letter in string.ascii_uppercase[2:]]
            if os.name == "nt"
            else self._root.glob("Volumes/*")
        )
        return [Bootloader(str(drive)) for drive in sorted(drives) if _is_pico_drive(drive)]

    def touch(self, device: str) -> None:
        """Opening the port at 1200 baud reboots most Pico firmware to BOOTSEL. It may vanish as it opens."""
        with suppress(Exception):  # OSError, or termios.error
            serial.Serial(device, _MAGIC_BAUD).close()

    def write(self, bootloader: Bootloader, uf2: Path) -> None:
        """Flashes through the drive if it is mounted. Otherwise it uses picotool, or failing that mounts the drive."""
        picotool = tools.which("picotool")
        drive = self._await_drive(bootloader, 0 if picotool else _AUTOMOUNT_S)
        if drive is None and picotool:
            try:
                return self._load_with_picotool(bootloader, uf2)
            except tools.ToolError as error:
                log.info("%s", error)
                drive = self._await_drive(bootloader, _AUTOMOUNT_S)
        if drive is None and (partition := self._partition(bootloader)):
            with suppress(tools.ToolError):
                tools.run("udisksctl", "mount", "--no-user-interaction", "--block-device", partition)
            drive = self._await_drive(bootloader, 0)
        if drive is None:
            raise MissingError(
                f"The board at {bootloader} cannot be flashed: its RPI-RP2 drive is not mounted, and picotool "
                f"{'could not reach it' if picotool else 'is not installed'}. Mount the drive, "
                f"or let picotool use USB.\n{UDEV_ADVICE}"
            )
        return _copy(uf2, drive)

    def _load_with_picotool(self, bootloader: Bootloader, uf2: Path) -> None:
        bus, address = (_read(self._devices / bootloader.name / name) for name in ("busnum", "devnum"))
        tools.run("picotool", "load", "--verify", "--execute", uf2, "--bus", bus, "--address", address)

    def _partition(self, bootloader: Bootloader) -> str | None:
        blocks = (self._devices / bootloader.name).glob("*/host*/target*/*/block/*/*/partition")
        return next((f"/dev/{path.parent.name}" for path in blocks), None)

    def _await_drive(self, bootloader: Bootloader, timeout_s: float) -> Path | None:
        if not self._devices.is_dir():
            return Path(bootloader.name)
        deadline = time.monotonic() + timeout_s
        while True:
            for device, folder, *_ in map(str.split, _read(self._root / "proc/mounts").splitlines()):
                drive = Path(re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), folder))
                if device.startswith("/dev/") and device == self._partition(bootloader) and _is_pico_drive(drive):
                    return drive
            if time.monotonic() >= deadline:
                return None
            time.sleep(0.2)


def _read(path: Path) -> str:
    """Reads a file of sysfs, which vanishes if its device is unplugged."""
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def _is_pico_drive(drive: Path) -> bool:
    return "Board-ID: RPI-RP2" in _read(drive / "INFO_UF2.TXT")


def _copy(uf2: Path, drive: Path) -> None:
    data = uf2.read_bytes()
    try:
        file = (drive / "pqpico.uf2").open("wb")
    except OSError as error:
        raise MissingError(f"The drive {drive} cannot be written: {error.strerror}.") from error
    # The chip reboots as the last block arrives, so the end may fail. The firmware's hash of itself is the test.
    with suppress(OSError), file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
