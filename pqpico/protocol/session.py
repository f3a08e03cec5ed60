"""A conversation with the firmware over any link: numbered requests, sent again until they get through."""

import time
from collections import deque
from typing import Protocol

from pqpico.errors import CheckError
from pqpico.protocol.frames import VERSION, Frame, Parser, Type
from pqpico.protocol.messages import FaultCause, Greeting, Refusal

_ATTEMPTS = 6

# Zeros that push a parser which has lost bytes past the end of its frame.
_FLUSH_SPARE_BYTES = 32


class Link(Protocol):
    def send(self, data: bytes) -> None: ...

    def receive(self, timeout_s: float) -> bytes:
        """Whatever has arrived, after waiting at most this long for something to."""


class SilenceError(CheckError):
    """The firmware does not answer."""


class RefusedError(CheckError):
    """The firmware understood the frame, and will not do what it asks."""


class RebootedError(CheckError):
    """The firmware rebooted itself during a call. Its greeting says why."""

    def __init__(self, greeting: Greeting) -> None:
        super().__init__(f"the firmware rebooted: {FaultCause(greeting.fault_cause).name.lower()}")
        self.greeting = greeting


class Session:
    def __init__(self, link: Link, patience_s: float, first_sequence: int = 1) -> None:
        """`patience_s` is how long the firmware may take to acknowledge a frame."""
        self.sequence = first_sequence - 1
        self._link = link
        self._patience_s = patience_s
        self._parser = Parser()
        self._frames: deque[Frame] = deque()

    def exchange(self, kind: Type, reply: Type, payload: bytes = b"", working_s: float = 0) -> bytes:
        """Returns the reply's payload. `working_s` is how long an accepted call may run."""
        self.sequence += 1
        request = Frame(kind, self.sequence, payload).encode()
        for attempt in range(_ATTEMPTS):
            flush = bytes(len(request) + _FLUSH_SPARE_BYTES) if attempt > 0 else b""
            self._link.send(flush + request)
            if (answer := self._await(reply, working_s)) is not None:
                return answer
        raise SilenceError(f"the firmware gave no sound answer to {kind.name.lower()} in {_ATTEMPTS} tries")

    def await_boot(self, timeout_s: float) -> Greeting | None:
        """The greeting that the firmware sends unasked, on the UART only, when it has booted."""
        deadline = time.monotonic() + timeout_s
        while frame := self._next_frame(deadline):
            if frame.type == Type.GREETING:
                return Greeting.decode(frame.payload)
        return None

    def _await(self, reply: Type, working_s: float) -> bytes | None:
        """None means that the request should be sent again."""
        deadline = time.monotonic() + self._patience_s
        while frame := self._next_frame(deadline):
            if frame.type == Type.GREETING and frame.sequence == 0:
                greeting = Greeting.decode(frame.payload)
                if greeting.reports_fault_in(self.sequence):
                    raise RebootedError(greeting)
                return None
            if frame.sequence != self.sequence:
                continue
            if frame.type == reply:
                return frame.payload
            if frame.type == Type.ACCEPTED:
                deadline = time.monotonic() + working_s + self._patience_s
            elif frame.type == Type.REFUSED:
                refusal = Refusal(int.from_bytes(frame.payload, "little"))
                if refusal == Refusal.DAMAGED_FRAME:
                    return None
                raise RefusedError(f"the firmware refused the request: {refusal.name.lower().replace('_', ' ')}")
        return None

    def _next_frame(self, deadline: float) -> Frame | None:
        """None at the deadline, or as soon as a frame has been damaged and no good one is waiting."""
        damaged = self._parser.damaged
        while not self._frames:
            left_s = deadline - time.monotonic()
            if left_s <= 0 or self._parser.damaged > damaged:
                return None
            mid_frame = self._parser.is_mid_frame
            data = self._link.receive(min(left_s, self._patience_s) if mid_frame else left_s)
            if mid_frame and not data:
                self._frames.extend(self._parser.abandon_frame())
                deadline = 0
            self._frames.extend(self._parser.feed(data))
        frame = self._frames.popleft()
        if frame.version != VERSION:
            raise RefusedError(f"the firmware speaks version {frame.version} of the protocol, and this is {VERSION}")
        return frame
