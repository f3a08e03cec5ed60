"""Plays the script between two parties, which share nothing but the flights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from pqpico.calls.plan import draw, reader
from pqpico.catalog import Values
from pqpico.errors import CheckError, InputError
from pqpico.handshake.script import Flight, Side, Step, script
from pqpico.handshake.suite import Part, Suite
from pqpico.oracles import oracle_for

Channel = Callable[[int, bytes], bytes]
"""Given a flight's number, from 1, and what was sent: what arrives."""


class RefusedError(CheckError):
    def __init__(self, step: Step, reason: str) -> None:
        super().__init__(f"The {step.side} refused the handshake: {reason}")
        self.step = step


class Party(Protocol):
    def perform(self, step: Step, inputs: Values) -> Values | None:
        """None if the inputs are rejected."""


class Host:
    """Does every step with the oracles."""

    def __init__(self, suite: Suite) -> None:
        self.oracles = {part: oracle_for(implementation.scheme) for part, implementation in suite.items()}

    def perform(self, step: Step, inputs: Values) -> Values | None:
        return self.oracles[step.part].perform(step.operation, inputs)


@dataclass(frozen=True)
class Exchange:
    buffers: dict[Side, Values]
    """All that each side has held."""
    flights: list[tuple[Side, bytes]]
    """Each message that was sent, with its sender."""


class Handshake:
    """Every input follows from the seed and the schemes, whoever plays which side."""

    def __init__(self, suite: Suite, seed: int, msg_bytes: int) -> None:
        self.suite, self.script, self.host, self._seed = suite, script(suite), Host(suite), seed
        aead = suite["aead"].scheme
        if (field := aead.all_operations["encrypt"].message) and not field.takes(msg_bytes):
            raise InputError(f"{aead.name} takes a message of {field.length} bytes, not --msg-bytes {msg_bytes:,}.")
        self._message = draw(msg_bytes, seed, "handshake", "message")
        self._server_keys = self.host.oracles["sig"].perform("keygen", self._coins("server", "sig", "keygen")) or {}

    def play(self, parties: Mapping[Side, Party], channel: Channel = lambda _, sent: sent) -> Exchange:
        """Raises CheckError unless the server ends up with the client's message."""
        pk, sk = self._server_keys["pk"], self._server_keys["sk"]
        buffers: dict[Side, Values] = {
            "client": {"server_pk": pk, "message": self._message},
            "server": {"server_pk": pk, "server_sk": sk},
        }
        flights: list[tuple[Side, bytes]] = []
        for action in self.script:
            if isinstance(action, Flight):
                pieces = {name: buffers[action.sender][name] for name in action.buffers}
                flights.append((action.sender, sent := b"".join(pieces.values())))
                buffers[action.receiver] |= _split(channel(len(flights), sent), like=pieces)
            else:
                buffers[action.side] |= self._take(action, parties[action.side], buffers[action.side])
        if buffers["server"]["message"] != self._message:
            raise CheckError(f"With {self.suite['aead']}, the server read another message than the client's.")
        return Exchange(buffers, flights)

    def _take(self, step: Step, party: Party, held: Values) -> Values:
        inputs = self._coins(step.side, step.part, step.operation)
        for name, pieces in step.inputs.items():
            whole = b"".join(held[piece] if isinstance(piece, str) else piece for piece in pieces)
            inputs[name] = whole[step.cuts.get(name, slice(None))]
        scheme = self.suite[step.part].scheme
        try:
            scheme.check_inputs(scheme.all_operations[step.operation], inputs)
        except InputError as error:
            raise RefusedError(step, str(error)) from None
        if (outputs := party.perform(step, inputs)) is None:
            raise RefusedError(step, f"{scheme.name} {step.operation} rejected its inputs.")
        return {buffer: outputs[name] for name, buffer in step.outputs.items()}

    def _coins(self, side: Side, part: Part, operation: str) -> Values:
        scheme = self.suite[part].scheme
        if not scheme.all_operations[operation].input("coins"):
            return {}
        stream = reader(self._seed, "handshake", side, scheme.name, operation)
        return {"coins": self.host.oracles[part].coins(operation, stream)}


def _split(flight: bytes, like: Values) -> Values:
    """Cuts a flight into pieces of the same lengths as `like`. The last piece takes whatever is left."""
    *fixed, last = like
    pieces = {}
    for name in fixed:
        pieces[name], flight = flight[: len(like[name])], flight[len(like[name]) :]
    return pieces | {last: flight}
