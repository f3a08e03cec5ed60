"""A serial port as a link to the firmware."""

import errno
import time
from contextlib import suppress

import serial

from pqpico.errors import CheckError, InputError, MissingError

BAUD = 921_600

_POLL_S = 0.05
_WRITE_TIMEOUT_S = 10

UDEV_ADVICE = (
    "On Linux, save this as /etc/udev/rules.d/70-pqpico.rules, run `sudo udevadm control --reload`, "
    "and plug the board in again:\n"
    '  SUBSYSTEMS=="usb", ATTRS{idVendor}=="2e8a", TAG+="uaccess", MODE="0660", GROUP="dialout", '
    'ENV{ID_MM_DEVICE_IGNORE}="1"\n'
    "Over SSH, also join the group: sudo usermod -aG dialout $USER"
)


class LinkLostError(CheckError):
    """The port has gone: the board was unplugged, or has rebooted."""


class NoPortError(MissingError):
    """There is no such port, at least not yet."""


class SerialLink:
    """It sets the port up once. With interrupts masked, the chip cannot answer the USB control
    requests that any later change of baud rate, DTR or time-out would send."""

    def __init__(self, url: str) -> None:
        self.url = url
        write_timeout = None if url.lower().startswith("rfc2217://") else _WRITE_TIMEOUT_S  # pyserial has none there
        try:
            # pyserial raises DTR on opening, without which the SDK drops its USB output.
            self._port = serial.serial_for_url(url, BAUD, timeout=_POLL_S, write_timeout=write_timeout, exclusive=True)
        except ValueError as error:
            raise InputError(f"--port {url} is neither a device nor a pyserial URL: {error}.") from error
        except OSError as error:
            raise _explain(url, error) from error
        except Exception as error:  # pyserial lets termios.error through if the port goes as it opens
            raise NoPortError(f"{url} went away as it was opened: {error}.") from error

    def send(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except serial.SerialTimeoutException:
            pass  # the chip is not reading; the session finds that it does not answer
        except OSError as error:
            raise LinkLostError(f"{self.url} has gone: {error}") from error

    def receive(self, timeout_s: float) -> bytes:
        deadline = time.monotonic() + timeout_s
        try:
            while not (data := self._port.read(max(1, self._port.in_waiting))) and time.monotonic() < deadline:
                pass
        except OSError as error:
            raise LinkLostError(f"{self.url} has gone: {error}") from error
        return data

    def close(self) -> None:
        with suppress(OSError):  # it may have gone already
            self._port.close()


def _explain(url: str, error: OSError) -> MissingError:
    # On Windows, a port that another program has open is "access denied".
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError(13" in str(error):
        return MissingError(
            f"{url} is in use by another program, such as a terminal or ModemManager. Close that, and try again."
        )
    if error.errno in (errno.EACCES, errno.EPERM):
        return MissingError(f"You have no permission to open {url}.\n{UDEV_ADVICE}")
    return NoPortError(f"{url} cannot be opened: {error.strerror or error}.")
