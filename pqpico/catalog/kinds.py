"""The kinds of scheme, and the operations of each. Adapters get their fields in this order."""

from typing import Literal, NamedTuple

Kind = Literal["kem", "signature", "encryption", "key_agreement", "aead", "hash", "kernel"]

MOST_FIELDS = 4
"""The most inputs that a call may have besides its coins, and also the most outputs."""


class Signature(NamedTuple):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]


_KEYGEN = Signature(("coins",), ("pk", "sk"))

OPERATIONS: dict[str, dict[str, Signature]] = {
    "kem": {
        "keygen": _KEYGEN,
        "encaps": Signature(("pk", "coins"), ("ct", "ss")),
        "decaps": Signature(("sk", "ct"), ("ss",)),
    },
    "signature": {
        "keygen": _KEYGEN,
        "sign": Signature(("sk", "msg", "ctx", "coins"), ("sig",)),
        "verify": Signature(("pk", "msg", "ctx", "sig"), ()),
    },
    "encryption": {
        "keygen": _KEYGEN,
        "encrypt": Signature(("pk", "msg", "coins"), ("ct",)),
        "decrypt": Signature(("sk", "ct", "coins"), ("msg",)),
    },
    "key_agreement": {
        "keygen": _KEYGEN,
        "derive": Signature(("sk", "pk", "coins"), ("ss",)),
        "key_agreement": Signature(("coins",), ("sk", "pk", "ss", "peer_ss")),
    },
    "aead": {
        "encrypt": Signature(("key", "nonce", "ad", "msg"), ("ct",)),
        "decrypt": Signature(("key", "nonce", "ad", "ct"), ("msg",)),
    },
    "hash": {"hash": Signature(("msg",), ("digest",))},
    "kernel": {},  # it has only the operations that its family declares
}

MAKES_INPUT_OF = {"decaps": "encaps", "verify": "sign", "decrypt": "encrypt"}
"""For each operation that consumes another's output, the operation that makes it."""

MADE_FIELDS = ("pk", "sk", "ct", "sig")
"""The inputs that must come from another operation. All other inputs may be any bytes."""
