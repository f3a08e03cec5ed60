"""The protocol, as a list of what each side does. It is no standard, and is only for measuring."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pqpico.handshake.suite import Part, Suite, most_bytes

Side = Literal["client", "server"]
SIDES: tuple[Side, Side] = ("client", "server")

Inputs = Mapping[str, tuple[str | bytes, ...]]
"""Each field is buffers and constants, end to end."""

LONG_TERM_KEYS: dict[Side, tuple[str, ...]] = {"client": ("server_pk",), "server": ("server_pk", "server_sk")}
"""What each side holds from before the handshake until after it."""


@dataclass(frozen=True)
class Step:
    """One operation. Its fields are mapped to the names of the side's own buffers."""

    side: Side
    part: Part
    operation: str
    inputs: Inputs
    outputs: Mapping[str, str] = field(default_factory=dict)
    cuts: Mapping[str, slice] = field(default_factory=dict)
    """For an input that is only a part of its buffer."""

    @property
    def buffers(self) -> set[str]:
        read = {piece for pieces in self.inputs.values() for piece in pieces if isinstance(piece, str)}
        return read | set(self.outputs.values())


@dataclass(frozen=True)
class Flight:
    """Buffers sent end to end. Only the last may vary in length, so none needs a header."""

    sender: Side
    buffers: tuple[str, ...]

    @property
    def receiver(self) -> Side:
        return "server" if self.sender == "client" else "client"


Script = list[Step | Flight]


def label(suite: Suite) -> bytes:
    """It names the schemes, and never their implementations, which must interoperate."""
    parts: tuple[Part, ...] = ("kem", "sig", "aead")
    return " ".join(["pqpico handshake 1", *(suite[part].scheme.name for part in parts)]).encode() + b"\0"


def longest_hashed_bytes(suite: Suite) -> int:
    reply = "ct" if suite["kem"].scheme.kind == "kem" else "pk"
    shares = most_bytes(suite, "kem", "pk") + most_bytes(suite, "kem", reply)
    return max(
        len(label(suite)) + most_bytes(suite, "sig", "pk") + shares,
        most_bytes(suite, "hash", "digest") + most_bytes(suite, "sig", "sig"),
    )


def script(suite: Suite) -> Script:
    def hash_shares(side: Side) -> Step:
        return Step(side, "hash", "hash", {"msg": (label(suite), "server_pk", "share", "reply")}, {"digest": "signed"})

    def derive_keys(side: Side) -> Script:
        secrets: Inputs = {"ikm": ("secret",), "salt": ("transcript",), "info": (b"client's first message",)}
        return [
            Step(side, "hash", "hash", {"msg": ("signed", "signature")}, {"digest": "transcript"}),
            Step(side, "kdf", "derive", secrets, {"okm": "keys"}),
        ]

    if suite["kem"].scheme.kind == "kem":
        encapsulate = [Step("server", "kem", "encaps", {"pk": ("share",)}, {"ct": "reply", "ss": "secret"})]
        decapsulate = Step("client", "kem", "decaps", {"sk": ("ephemeral",), "ct": ("reply",)}, {"ss": "secret"})
    else:
        encapsulate = [
            Step("server", "kem", "keygen", {}, {"pk": "reply", "sk": "ephemeral"}),
            Step("server", "kem", "derive", {"sk": ("ephemeral",), "pk": ("share",)}, {"ss": "secret"}),
        ]
        decapsulate = Step("client", "kem", "derive", {"sk": ("ephemeral",), "pk": ("reply",)}, {"ss": "secret"})

    key_bytes, nonce_bytes = most_bytes(suite, "aead", "key"), most_bytes(suite, "aead", "nonce")
    keyed = {"key": ("keys",), "nonce": ("keys",), "ad": ()}
    cuts = {"key": slice(key_bytes), "nonce": slice(key_bytes, key_bytes + nonce_bytes)}
    return [
        Step("client", "kem", "keygen", {}, {"pk": "share", "sk": "ephemeral"}),
        Flight("client", ("share",)),
        *encapsulate,
        hash_shares("server"),
        Step("server", "sig", "sign", {"sk": ("server_sk",), "msg": ("signed",), "ctx": ()}, {"sig": "signature"}),
        Flight("server", ("reply", "signature")),
        *derive_keys("server"),
        hash_shares("client"),
        Step("client", "sig", "verify", {"pk": ("server_pk",), "msg": ("signed",), "ctx": (), "sig": ("signature",)}),
        decapsulate,
        *derive_keys("client"),
        Step("client", "aead", "encrypt", {**keyed, "msg": ("message",)}, {"ct": "record"}, cuts),
        Flight("client", ("record",)),
        Step("server", "aead", "decrypt", {**keyed, "ct": ("record",)}, {"msg": "message"}, cuts),
    ]
