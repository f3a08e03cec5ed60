"""One Renode process and its monitor."""

import os
import re
import select
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from pqpico.errors import MissingError
from pqpico.sources.renode import Renode

_PATIENCE_S = 180
# Renode logs from another thread, so a line of its log can land in the middle of a word of a reply.
_LOG_LINE = re.compile(r"\d\d:\d\d:\d\d\.\d+ \[[A-Z]+\] .*\n")
_PROMPT = re.compile(r"^\(\w+\) ", re.MULTILINE)
_FAILED = re.compile(
    r"^(There was an error|No such command|Could not|Bad parameters|Error E|Errors during|Fatal error)",
    re.MULTILINE,
)

# .NET optimises a method after 30 calls, one method at a time. Renode's start-up queues thousands, and the core
# would run unoptimised for seconds behind them. With these, only what is called 0x4000 times is, and at once.
_TIERING = {"DOTNET_TC_CallCountThreshold": "4000", "DOTNET_TC_CallCountingDelayMs": "0"}

# The folder's path comes through the environment, so the monitor never has to parse it.
_ENTER_FOLDER = "python \"from System import Environment as e; e.CurrentDirectory = e.GetEnvironmentVariable('HOME')\""


class RenodeError(MissingError):
    """Renode would not do as it was asked, or has gone."""


class Console:
    """Renode ends when its standard input closes, so it cannot outlive us, even if we are killed."""

    def __init__(self, renode: Renode, inherited: Sequence[int] = ()) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="pqpico-renode-"))
        """Renode's working folder. Files here are named without a path, which might have spaces."""
        self._text = ""
        self._count = 0
        self._is_closing = False
        private = {name: str(self.folder) for name in ("TMPDIR", "XDG_CONFIG_HOME", "HOME")}
        try:
            # Without --console, --disable-gui would open the monitor on a TCP port.
            self._process = subprocess.Popen(
                [renode.program, "--console", "--disable-gui", "--plain"],
                cwd="/",  # it splits the name of the folder that it starts in at each semicolon
                env=_TIERING | renode.environment | private,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                pass_fds=inherited,
                process_group=0,  # Ctrl-C is ours to handle
            )
        except OSError as error:
            shutil.rmtree(self.folder)
            raise RenodeError(f"{renode.program} cannot be run: {error.strerror}.") from error
        self._first_commands = [_ENTER_FOLDER]

    def memory_bytes(self) -> int | None:
        """Renode's resident memory, where the system tells."""
        status = Path(f"/proc/{self._process.pid}/status")
        kib = re.search(r"VmRSS:\s*(\d+)", status.read_text()) if status.exists() else None
        return kib and 1024 * int(kib[1])

    def fileno(self) -> int:
        assert self._process.stdout is not None
        return self._process.stdout.fileno()

    def run(self, *commands: str, discarding: Sequence[int] = ()) -> str:
        """Returns what the commands printed. Renode would carry on past an error, so each reply is checked.

        Whatever comes on the descriptors in `discarding`, until the commands have finished, is thrown away.
        """
        assert self._process.stdin is not None
        self._text, self._count = "", self._count + 1
        script = "\n".join([*self._first_commands, *commands, f"python \"print 'done-%d' % {self._count}\"", ""])
        self._first_commands = []
        with suppress(BrokenPipeError):  # reading then gives its last words
            self._process.stdin.write(script.encode())
        deadline = time.monotonic() + _PATIENCE_S
        while True:
            replies = _LOG_LINE.sub("", self._text)
            done = re.search(rf"^\s*done-{self._count}\s*$", replies, re.MULTILINE)
            wait_s = 0 if done else max(0, deadline - time.monotonic())
            ready, _, _ = select.select([self.fileno(), *discarding], [], [], wait_s)
            if not ready and not done:
                raise RenodeError(f"Renode did not answer in {_PATIENCE_S} s:\n{self._tail()}")
            if not ready:
                break
            for descriptor in ready:
                self.drain() if descriptor == self.fileno() else os.read(descriptor, 65536)
        if failure := _FAILED.search(replies):
            raise RenodeError(f"Renode reported an error:\n{_PROMPT.split(replies[failure.start() :])[0]}")
        return replies

    def drain(self) -> None:
        """Reads what Renode has printed. It would block if nobody did."""
        data = os.read(self.fileno(), 65536)
        if not data:
            raise RenodeError(f"Renode ended unexpectedly:\n{self._tail()}")
        self._text = (self._text + data.decode(errors="replace").replace("\r", ""))[-100_000:]

    def close(self) -> None:
        # A signal's handler may get here during another call, whose wait for the process would block its own for ever.
        is_first, self._is_closing = not self._is_closing, True
        with self._process if is_first else nullcontext(), suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _tail(self) -> str:
        return "\n".join([line for line in self._text.splitlines() if line.strip()][-25:])
