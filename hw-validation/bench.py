"""A real board: which one, how it is flashed, and where its port is after each reboot."""

import os
import re
import shlex
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from pqpico import tools
from pqpico.catalog.model import Frozen
from pqpico.errors import CheckError, InputError, MissingError
from pqpico.hw_validation.links import NoPortError, SerialLink
from pqpico.hw_validation.rig import Rig
from pqpico.hw_validation.usb import Bootloader, Running, Usb
from pqpico.images.image import Image
from pqpico.protocol.frames import Type
from pqpico.protocol.session import Session

_Found = TypeVar("_Found")

_REBOOT_PATIENCE_S = 0.3

NO_BOARD = """\
No Raspberry Pi Pico was found on USB.
Hold its BOOTSEL button down while you plug it in, with a cable that carries data, and try again.
For a UART adapter or a debug probe, see --port and --flash-command. With no board, try --stand-in renode."""


class Wiring(Frozen):
    """How the user's bench is connected."""

    port: str | None = None
    """A device or pyserial URL that is not the chip's own USB."""
    flash_command: str | None = None
    serial: str | None = None
    """The chip's USB serial number, once it is known."""
    is_surveyed: bool = False
    """Whether `serial` came from our own firmware. Other firmware may report another number for the same board."""
    bootloader: str | None = None
    """The board's USB port path or drive, if it was in BOOTSEL when it was chosen."""

    @property
    def is_identified_on_usb(self) -> bool:
        return self.port is None


def find_board(
    usb: Usb,
    port: str | None,
    flash_command: str | None,
    ask: Callable[[Sequence[object]], int] | None,
    serial: str | None = None,
) -> Wiring:
    """`ask` picks one of several. `serial` prefers the board that a run was begun on."""
    if flash_command is not None:
        command_words(flash_command, "", "")
    running = usb.running()
    if port is not None:
        own = [board for board in running if os.path.realpath(board.device) == os.path.realpath(port)]
        if own:
            return Wiring(flash_command=flash_command, serial=own[0].serial)
        if flash_command is None:  # else the port may appear only when the command has run
            SerialLink(port).close()
        return Wiring(port=port, flash_command=flash_command)

    boards: list[Running | Bootloader] = [*running, *usb.bootloaders()]
    boards = [board for board in boards if isinstance(board, Running) and board.serial == serial] or boards
    if not boards:
        if flash_command is None:
            raise MissingError(NO_BOARD)
        return Wiring(flash_command=flash_command)
    if len(boards) > 1 and ask is None:
        listed = "".join(f"\n  {board}" for board in boards)
        raise InputError(f"There are several boards:{listed}\nName one with --port, or unplug the others.")
    board = boards[ask(boards) if ask and len(boards) > 1 else 0]
    if isinstance(board, Running):
        return Wiring(flash_command=flash_command, serial=board.serial)
    return Wiring(flash_command=flash_command, bootloader=board.name)


def command_words(template: str, uf2: str, elf: str) -> list[str]:
    """The file names go in after splitting, so that no character in them is special."""
    try:
        words = (
            [word.strip('"') for word in shlex.split(template, posix=False)]
            if os.name == "nt"
            else shlex.split(template)
        )
    except ValueError as error:
        raise InputError(f"--flash-command cannot be split into words: {error}.") from error
    if "{uf2}" not in template and "{elf}" not in template:
        raise InputError("--flash-command needs {uf2} or {elf}, where the image's file goes.")
    files = {"{uf2}": uf2, "{elf}": elf}
    return [re.sub(r"\{(uf2|elf)\}", lambda mark: files[mark[0]], word) for word in words]


class Bench(Rig):
    def __init__(self, wiring: Wiring, usb: Usb | None = None) -> None:
        self.wiring = wiring
        self._usb = usb or Usb()
        self._others: set[str] = set()

    def flash(self, image: Image) -> None:
        self._others = {board.serial for board in self._usb.running()} - {self.wiring.serial}
        if self.wiring.flash_command is not None:
            if "{elf}" in self.wiring.flash_command and not image.elf.exists():
                raise InputError(
                    f"{image.record} has inputs in flash, which only a UF2 holds: give {{uf2}} for {{elf}}."
                )
            tools.run(*command_words(self.wiring.flash_command, str(image.uf2.resolve()), str(image.elf.resolve())))
        else:
            self._usb.write(self._enter_bootloader(), image.uf2)

    def port(self) -> str | None:
        """The chip may come back under another name, so it is found again by its serial number."""
        if self.wiring.port is not None:
            return self.wiring.port
        running = self._usb.running()
        new = [board.serial for board in running if board.serial not in self._others]
        if new and self.wiring.serial not in new and not self.wiring.is_surveyed:
            self.wiring = self.wiring.model_copy(update={"serial": new[0], "bootloader": None})
        return next((board.device for board in running if board.serial == self.wiring.serial), None)

    def close(self) -> None:
        """The board is left running its last image."""

    def _enter_bootloader(self) -> Bootloader:
        waiting = self._usb.bootloaders()
        if self.wiring.bootloader is not None and (chosen := Bootloader(self.wiring.bootloader)) in waiting:
            return chosen

        def arrival() -> Bootloader | None:
            return next((board for board in self._usb.bootloaders() if board not in waiting), None)

        port = self.port()
        if port is not None and not _ask_for_bootsel(port):
            if self.wiring.is_identified_on_usb:
                self._usb.touch(port)  # it is running someone else's firmware
            elif len(waiting) == 1:
                return waiting[0]  # the UART is silent because the chip is in BOOTSEL
        if found := _poll(arrival, self.return_s):
            return found
        raise MissingError(
            "The board did not reboot to BOOTSEL. If a run was interrupted, it may still be in a long call; "
            "otherwise its firmware cannot be asked to, or its USB is not connected.\n"
            "Plug it in again with BOOTSEL held, or give --flash-command."
        )


def _ask_for_bootsel(port: str) -> bool:
    """Asks our firmware to reboot into BOOTSEL. Returns False if it is not running there."""
    try:
        link = SerialLink(port)
    except NoPortError:
        return False
    with suppress(CheckError):
        try:
            Session(link, _REBOOT_PATIENCE_S).exchange(Type.REBOOT_TO_BOOTSEL, Type.ACCEPTED)
            return True
        finally:
            link.close()
    return False


def _poll(look: Callable[[], _Found | None], timeout_s: float) -> _Found | None:
    deadline = time.monotonic() + timeout_s
    while (found := look()) is None and time.monotonic() < deadline:
        time.sleep(0.2)
    return found
