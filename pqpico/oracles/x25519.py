"""X25519, and its hybrid with ML-KEM-768: `cryptography`, kyber-py, and Wycheproof's and NIST's vectors."""

from collections.abc import Iterator

from cryptography.hazmat.primitives.asymmetric import x25519

from pqpico import catalog
from pqpico.catalog import Scheme, Values
from pqpico.oracles.base import Oracle, Vector, unhex, vector_tests
from pqpico.oracles.ml_kem import MlKem
from pqpico.sources.pins import OTHER_VECTORS

_BYTES = 32
_Q = 3329

_ALICE_SK = bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
_ALICE_PK = bytes.fromhex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a")
_BOB_SK = bytes.fromhex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb")
_BOB_PK = bytes.fromhex("de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f")
_THEIR_SECRET = bytes.fromhex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742")
"""RFC 7748, 6.1."""


class X25519(Oracle):
    key = "x25519"
    name = "cryptography"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        return _key_pair(inputs["coins"]) if operation == "keygen" else _derive(inputs["sk"], inputs["pk"])

    def published(self) -> Iterator[Vector]:
        for name, sk, pk in (("Alice", _ALICE_SK, _ALICE_PK), ("Bob", _BOB_SK, _BOB_PK)):
            yield Vector(f"RFC 7748, {name}", "keygen", {"coins": sk}, {"pk": pk, "sk": sk})
        for test in vector_tests(OTHER_VECTORS, "Protocol/wycheproof/x25519_test.json"):
            accepted = "ZeroSharedSecret" not in test["flags"]
            inputs, outputs = unhex(test, sk="private", pk="public"), unhex(test, ss="shared") if accepted else {}
            yield Vector(f"Wycheproof {test['tcId']}", "derive", inputs, outputs, accepted)


class X25519MlKem768(Oracle):
    """draft-ietf-tls-ecdhe-mlkem. Every field is ML-KEM's, and then 32 bytes of X25519's."""

    key = "x25519mlkem768"
    name = "kyber-py and cryptography"

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(scheme)
        self._ml_kem = MlKem(catalog.select_one(catalog.load(), "ml-kem-768").scheme)

    def perform(self, operation: str, inputs: Values) -> Values | None:
        lattice = {name: value[:-_BYTES] for name, value in inputs.items()}
        curve = {name: value[-_BYTES:] for name, value in inputs.items()}
        second: Values | None
        if operation == "keygen":
            second = _key_pair(curve["coins"])
        elif operation == "encaps":
            secret = _derive(curve["coins"], curve["pk"])
            second = secret and secret | {"ct": _key_pair(curve["coins"])["pk"]}
        else:
            second = _derive(curve["sk"], curve["ct"])
        try:
            first = self._ml_kem.perform(operation, lattice)
        except ValueError:  # kyber-py makes FIPS 203's checks of a key
            return None
        return first and second and _joined(first, second)

    def published(self) -> Iterator[Vector]:
        """The draft has no vectors, so each of these joins one of NIST's for ML-KEM to RFC 7748's for X25519."""
        curve = {
            "keygen": ({"coins": _ALICE_SK}, {"pk": _ALICE_PK, "sk": _ALICE_SK}),
            "encaps": ({"pk": _ALICE_PK, "coins": _BOB_SK}, {"ct": _BOB_PK, "ss": _THEIR_SECRET}),
            "decaps": ({"sk": _ALICE_SK, "ct": _BOB_PK}, {"ss": _THEIR_SECRET}),
        }
        valid = {}
        for vector in (item for item in self._ml_kem.published() if item.accepted):
            inputs, outputs = curve[vector.operation]
            valid[vector.operation] = joined = _joined(vector.inputs, inputs)
            yield Vector(f"{vector.name} and RFC 7748", vector.operation, joined, _joined(vector.outputs, outputs))

        # What the draft says must be refused.
        pk, ct = valid["encaps"]["pk"], valid["decaps"]["ct"]
        for name, operation, change in (
            ("an all-zero secret", "encaps", {"pk": pk[:-_BYTES] + bytes(_BYTES)}),
            ("an all-zero secret", "decaps", {"ct": ct[:-_BYTES] + bytes(_BYTES)}),
            ("a first coefficient of q", "encaps", {"pk": _Q.to_bytes(3, "little") + pk[3:]}),
            ("a second coefficient of q", "encaps", {"pk": (_Q << 12).to_bytes(3, "little") + pk[3:]}),
        ):
            yield Vector(name, operation, valid[operation] | change, accepted=False)


def _joined(first: Values, second: Values) -> Values:
    return {name: value + second[name] for name, value in first.items()}


def _key_pair(sk: bytes) -> Values:
    return {"pk": x25519.X25519PrivateKey.from_private_bytes(sk).public_key().public_bytes_raw(), "sk": sk}


def _derive(sk: bytes, pk: bytes) -> Values | None:
    secret, public = x25519.X25519PrivateKey.from_private_bytes(sk), x25519.X25519PublicKey.from_public_bytes(pk)
    try:
        return {"ss": secret.exchange(public)}
    except ValueError:  # the secret is all zero
        return None
