"""SHA-256, SHAKE and HKDF: OpenSSL through Python and `cryptography`, and published vectors."""

import hashlib
import re
from collections.abc import Iterator

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from pqpico.catalog import Values
from pqpico.oracles.base import Oracle, Vector, unhex, vector_tests
from pqpico.sources.pins import OTHER_VECTORS

_SHA256_DIGESTS = {
    b"abc": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    b"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq": (
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"
    ),
    bytes.fromhex(""): "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    bytes.fromhex("bd"): "68325720aabd7c82f30f554b313d0570c95accbb7dc4b5aae11204c08ffe732b",
    bytes.fromhex("5fd4"): "7c4fbf484498d21b487b9d61de8914b2eadaf2698712936d47c3ada2558f6788",
    bytes.fromhex("b0bd69"): "4096804221093ddccfbf46831490ea63e9e99414858f8d75ff7f642c7ca61803",
    bytes.fromhex("c98c8e55"): "7abc22c0ae5af26ce93dbb94433a0e0b2e119d014f8e7f65bd56c61ccccd9504",
    bytes.fromhex("81a723d966"): "7516fb8bb11350df2bf386bc3c33bd0f52cb4c67c6e4745e0488e62c2aea2605",
}
"""NIST's two examples for FIPS 180-4, and then short messages from its CAVS."""


class Sha256(Oracle):
    key = "sha-256"
    name = "hashlib"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        return {"digest": hashlib.sha256(inputs["msg"]).digest()}

    def published(self) -> Iterator[Vector]:
        for msg, digest in _SHA256_DIGESTS.items():
            yield Vector(f"NIST, {len(msg)} bytes", "hash", {"msg": msg}, {"digest": bytes.fromhex(digest)})


class _Extendable(Oracle):
    """A function whose shorter outputs are prefixes of its longer ones."""

    @property
    def output_bytes(self) -> int:
        (operation,) = self.scheme.operations.values()
        return operation.outputs[0].min_bytes


class Shake(_Extendable):
    key = "shake"
    name = "hashlib"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        shake = {"shake128": hashlib.shake_128, "shake256": hashlib.shake_256}[self.scheme.name]
        return {"digest": shake(inputs["msg"]).digest(self.output_bytes)}

    def published(self) -> Iterator[Vector]:
        path = OTHER_VECTORS.locate().path / f"Hash/SHA3/ShortMsgKAT_{self.scheme.name.upper()}.txt"
        for bits, msg, digest in re.findall(r"Len = (\d+)\s+Msg = (\w+)\s+MD = (\w+)", path.read_text()):
            yield Vector(
                f"Keccak team, {bits} bits",
                "hash",
                {"msg": bytes.fromhex(msg)[: int(bits) // 8]},
                {"digest": bytes.fromhex(digest)[: self.output_bytes]},
            )


class Hkdf(_Extendable):
    key = "hkdf"
    name = "cryptography"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        return {"okm": HKDF(SHA256(), self.output_bytes, inputs["salt"], inputs["info"]).derive(inputs["ikm"])}

    def published(self) -> Iterator[Vector]:
        for test in vector_tests(OTHER_VECTORS, "Protocol/wycheproof/hkdf_sha256_test.json"):
            if test["result"] == "valid" and test["size"] >= self.output_bytes:
                inputs, okm = unhex(test, ikm="ikm", salt="salt", info="info"), bytes.fromhex(test["okm"])
                yield Vector(f"Wycheproof {test['tcId']}", "derive", inputs, {"okm": okm[: self.output_bytes]})
