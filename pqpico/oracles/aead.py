"""AES-GCM and ChaCha20-Poly1305: OpenSSL through `cryptography`, and Project Wycheproof's vectors."""

from collections.abc import Iterator

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import aead

from pqpico.catalog import Values
from pqpico.oracles.base import Oracle, Vector, unhex, vector_tests
from pqpico.sources.pins import OTHER_VECTORS


def both_ways(name: str, shared: Values, msg: bytes, ct: bytes) -> Iterator[Vector]:
    """One known answer, as an encryption and as a decryption. `shared` is the key, nonce and ad."""
    yield Vector(name, "encrypt", shared | {"msg": msg}, {"ct": ct})
    yield Vector(name, "decrypt", shared | {"ct": ct}, {"msg": msg})


class _OpenSslAead(Oracle):
    name = "cryptography"
    cipher: type[aead.AESGCM | aead.ChaCha20Poly1305]
    vector_file: str

    def perform(self, operation: str, inputs: Values) -> Values | None:
        cipher = self.cipher(inputs["key"])
        if operation == "encrypt":
            return {"ct": cipher.encrypt(inputs["nonce"], inputs["msg"], inputs["ad"])}
        try:
            return {"msg": cipher.decrypt(inputs["nonce"], inputs["ct"], inputs["ad"])}
        except InvalidTag:
            return None

    def published(self) -> Iterator[Vector]:
        for test in vector_tests(OTHER_VECTORS, f"Cipher/wycheproof/{self.vector_file}", keySize=256, ivSize=96):
            name, shared = f"Wycheproof {test['tcId']}", unhex(test, key="key", nonce="iv", ad="aad")
            ct = bytes.fromhex(test["ct"] + test["tag"])
            if test["result"] == "valid":
                yield from both_ways(name, shared, bytes.fromhex(test["msg"]), ct)
            else:
                yield Vector(name, "decrypt", shared | {"ct": ct}, accepted=False)


class AesGcm(_OpenSslAead):
    key = "aes-gcm"
    cipher = aead.AESGCM
    vector_file = "aes_gcm_test.json"


class ChaCha20Poly1305(_OpenSslAead):
    key = "chacha20-poly1305"
    cipher = aead.ChaCha20Poly1305
    vector_file = "chacha20_poly1305_test.json"
