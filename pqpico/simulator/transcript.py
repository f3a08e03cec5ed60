"""Joins what a program prints on UART0 and on USB into one readable text."""

import re
from collections import deque
from dataclasses import dataclass, field

_MOST_LINE_BYTES = 4096
_MOST_LINES_AHEAD = 256


@dataclass
class _Port:
    line: bytes = b""
    """The line that it is in the middle of."""
    ahead: deque[bytes] = field(default_factory=lambda: deque(maxlen=_MOST_LINES_AHEAD))
    """Its lines that have been shown, and that the other port has not repeated."""
    has_ended_a_line: bool = False


class Transcript:
    """A line that both ports send is shown once. While only one port sends, its bytes pass unchanged and at once."""

    def __init__(self) -> None:
        self._ports = {"uart": _Port(), "usb": _Port()}
        self._last_line = b""
        """What has been shown since the end of a line."""

    def add(self, port: str, data: bytes) -> bytes:
        """Takes the port's next bytes, and returns what to show now."""
        return b"".join(self._add_piece(port, piece) for piece in re.findall(rb"[^\n]*\n|[^\n]+", data))

    def finish(self) -> bytes:
        """Returns the unfinished lines that were held back."""
        lines = (port.line for name, port in self._ports.items() if self._repeated(name) is None)
        return b"".join(map(self._show, [line for line in lines if not self._last_line.startswith(line)]))

    def _add_piece(self, name: str, piece: bytes) -> bytes:
        port = self._ports[name]
        port.line += piece
        line, repeated = port.line, self._repeated(name)
        if not line.endswith(b"\n") and len(line) < _MOST_LINE_BYTES:
            return self._show(line) if repeated is None and line.startswith(self._last_line) else b""
        port.line, port.has_ended_a_line = b"", True
        if repeated is not None:
            for _ in range(repeated + 1):
                self._other(name).ahead.popleft()
            return b""
        port.ahead.append(line)
        shown, self._last_line = self._show(line), b""
        return shown

    def _repeated(self, name: str) -> int | None:
        """Which of the other port's lines this one's line has repeated so far, if any."""
        port = self._ports[name]

        # The host opens the USB port at any moment, so the start of its first line may be missing.
        repeats = bytes.__contains__ if name == "usb" and not port.has_ended_a_line else bytes.startswith
        return next((index for index, line in enumerate(self._other(name).ahead) if repeats(line, port.line)), None)

    def _show(self, line: bytes) -> bytes:
        """The rest of a line that has been begun, or else all of it, below the other port's unfinished one."""
        shown = line.removeprefix(self._last_line) if line.startswith(self._last_line) else b"\n" + line
        self._last_line = line
        return shown

    def _other(self, name: str) -> _Port:
        return self._ports["usb" if name == "uart" else "uart"]
