"""ECDSA and ECDH on P-256: OpenSSL through `cryptography`, and Project Wycheproof's vectors."""

import hashlib
from collections.abc import Iterator

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from pqpico.catalog import Values
from pqpico.oracles.base import Oracle, Vector, unhex, vector_tests
from pqpico.sources.pins import OTHER_VECTORS

_CURVE = ec.SECP256R1()
_PREHASHED = utils.Prehashed(hashes.SHA256())
_SCALAR_BYTES = 32


class Ecdsa(Oracle):
    key = "ecdsa"
    name = "cryptography"
    unpredictable = frozenset({"keygen", "sign"})

    def perform(self, operation: str, inputs: Values) -> Values | None:
        if operation == "keygen":
            return _key_pair(inputs["coins"])
        if operation == "sign":
            return {"sig": _secret(inputs["sk"]).sign(inputs["msg"], ec.ECDSA(_PREHASHED, deterministic_signing=True))}
        try:
            _public(inputs["pk"]).verify(inputs["sig"], inputs["msg"], ec.ECDSA(_PREHASHED))
        except (InvalidSignature, ValueError):
            return None
        return {}

    def verify(self, operation: str, known: Values, outputs: Values) -> bool:
        if operation == "keygen":
            return _is_key_pair(outputs)
        return self.perform("verify", known | outputs) is not None

    def published(self) -> Iterator[Vector]:
        for test in vector_tests(OTHER_VECTORS, "Signature/wycheproof/ecdsa_secp256r1_sha256_test.json"):
            inputs = unhex(test, sig="sig") | unhex(test["publicKey"], pk="uncompressed")
            inputs |= {"msg": hashlib.sha256(bytes.fromhex(test["msg"])).digest(), "ctx": b""}
            # These test the strictness of the DER parser, not the signature scheme.
            if not {"BerEncodedSignature", "InvalidEncoding", "MissingZero"} & set(test["flags"]):
                yield Vector(f"Wycheproof {test['tcId']}", "verify", inputs, accepted=test["result"] == "valid")


class Ecdh(Oracle):
    key = "ecdh"
    name = "cryptography"
    unpredictable = frozenset({"keygen", "key_agreement"})

    def perform(self, operation: str, inputs: Values) -> Values | None:
        if operation == "keygen":
            return _key_pair(inputs["coins"])
        try:
            return {"ss": _secret(inputs["sk"]).exchange(ec.ECDH(), _public(inputs["pk"]))}
        except ValueError:
            return None

    def verify(self, operation: str, known: Values, outputs: Values) -> bool:
        if operation == "keygen":
            return _is_key_pair(outputs)
        return self.perform("derive", outputs) == {"ss": outputs["ss"]} == {"ss": outputs["peer_ss"]}

    def published(self) -> Iterator[Vector]:
        for test in vector_tests(OTHER_VECTORS, "Protocol/wycheproof/ecdh_secp256r1_ecpoint_test.json"):
            inputs = unhex(test, pk="public") | {"sk": int(test["private"], 16).to_bytes(_SCALAR_BYTES)}
            valid = test["result"] == "valid"
            if test["result"] != "acceptable":
                yield Vector(
                    f"Wycheproof {test['tcId']}",
                    "derive",
                    inputs,
                    unhex(test, ss="shared") if valid else {},
                    valid,
                )


def _secret(sk: bytes) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(int.from_bytes(sk), _CURVE)


def _public(pk: bytes) -> ec.EllipticCurvePublicKey:
    return ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, pk)


def _public_of(sk: bytes) -> bytes:
    return _secret(sk).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def _key_pair(coins: bytes) -> Values:
    sk = (1 + int.from_bytes(hashlib.sha512(coins).digest()) % (_CURVE.group_order - 1)).to_bytes(_SCALAR_BYTES)
    return {"pk": _public_of(sk), "sk": sk}


def _is_key_pair(keys: Values) -> bool:
    return 0 < int.from_bytes(keys["sk"]) < _CURVE.group_order and keys["pk"] == _public_of(keys["sk"])
