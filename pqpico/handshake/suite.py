"""The five implementations that a handshake is made of."""

from collections.abc import Sequence
from typing import Literal

from pqpico.catalog import Implementation, select_one
from pqpico.errors import InputError

Part = Literal["kem", "sig", "aead", "hash", "kdf"]
Suite = dict[Part, Implementation]

_KINDS: dict[Part, tuple[str, ...]] = {"kem": ("kem", "key_agreement"), "sig": ("signature",), "aead": ("aead",)}


def choose(catalog: Sequence[Implementation], kem: str, sig: str, aead: str) -> Suite:
    selectors: dict[Part, str] = {"kem": kem, "sig": sig, "aead": aead, "hash": "sha-256", "kdf": "hkdf-sha256"}
    suite = {part: select_one(catalog, selector) for part, selector in selectors.items()}
    for part, kinds in _KINDS.items():
        scheme = suite[part].scheme
        if scheme.kind not in kinds:
            fitting = dict.fromkeys(item.scheme.name for item in catalog if item.scheme.kind in kinds)
            raise InputError(
                f"{scheme.name} cannot be the {part.upper()}: its kind is {scheme.kind}. "
                f"Choose from: {', '.join(fitting)}."
            )
        if not scheme.oracle:
            raise InputError(
                f"{scheme.name} has no oracle, so the host cannot play the other side. "
                "Give its family.toml one, or use `pqpico sim` for its operations alone."
            )
    return suite


def most_bytes(suite: Suite, part: Part, field_name: str) -> int:
    """The greatest length of one of a scheme's fields."""
    operations = suite[part].scheme.all_operations.values()
    fields = (field for operation in operations for field in (*operation.inputs, *operation.outputs))
    return next(field.max_bytes or field.min_bytes for field in fields if field.name == field_name)
