"""RSA with PKCS #1 v1.5 encryption and signatures, and Project Wycheproof's vectors.

`cryptography` validates keys and does signatures, but cannot do the rest: it takes no seed, and OpenSSL
hides bad padding behind a made-up message. So encryption is RFC 8017 section 7.2 on Python's integers.
"""

import hashlib
import itertools
import math
from collections.abc import Iterator

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.hashes import SHA256

from pqpico.catalog import Values
from pqpico.oracles.base import Oracle, Vector, unhex, vector_tests
from pqpico.sources.pins import OTHER_VECTORS

_EXPONENT = 65537
_BYTES = 256
_PRIME_BYTES = _BYTES // 2
_LEAST_PADDING_BYTES = 8
_SMALL_FACTORS = math.prod(range(3, 2000, 2))


class Rsa(Oracle):
    key = "rsa"
    name = "RFC 8017 in Python, and cryptography"
    unpredictable = frozenset({"keygen", "encrypt"})

    def perform(self, operation: str, inputs: Values) -> Values | None:
        if operation == "keygen":
            return _key_pair(inputs["coins"])
        if operation == "encrypt":
            padding = hashlib.shake_256(inputs["coins"]).digest(_BYTES - 3 - len(inputs["msg"])).replace(b"\0", b"\1")
            block = int.from_bytes(b"\0\2" + padding + b"\0" + inputs["msg"])
            return {"ct": pow(block, _EXPONENT, int.from_bytes(inputs["pk"])).to_bytes(_BYTES)}
        return _decrypt(*_split(inputs["sk"]), int.from_bytes(inputs["ct"]))

    def verify(self, operation: str, known: Values, outputs: Values) -> bool:
        if operation == "encrypt":
            return self.perform("decrypt", known | outputs) == {"msg": known["msg"]}
        try:
            key = _private_key(outputs["sk"], int.from_bytes(outputs["pk"]))
        except (ValueError, ZeroDivisionError):
            return False
        return key.key_size == 8 * _BYTES

    def published(self) -> Iterator[Vector]:
        for test in vector_tests(OTHER_VECTORS, "Cipher/wycheproof/rsa_pkcs1_2048_test.json"):
            p, q, e = (int(test["privateKey"][name], 16) for name in ("prime1", "prime2", "publicExponent"))
            valid = test["result"] == "valid"
            if e == _EXPONENT and max(p, q).bit_length() <= 8 * _PRIME_BYTES:
                inputs = unhex(test, ct="ct") | {"sk": _join(p, q)}
                yield Vector(
                    f"Wycheproof {test['tcId']}",
                    "decrypt",
                    inputs,
                    unhex(test, msg="msg") if valid else {},
                    valid,
                )


class RsaSignature(Oracle):
    key = "rsa-signature"
    name = "cryptography"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        if operation == "keygen":
            return _key_pair(inputs["coins"])
        if operation == "sign":
            key = _private_key(inputs["sk"], math.prod(_split(inputs["sk"])))
            return {"sig": key.sign(inputs["msg"], PKCS1v15(), SHA256())}
        try:
            public = rsa.RSAPublicNumbers(_EXPONENT, int.from_bytes(inputs["pk"])).public_key()
            public.verify(inputs["sig"], inputs["msg"], PKCS1v15(), SHA256())
        except (InvalidSignature, ValueError):
            return None
        return {}

    def published(self) -> Iterator[Vector]:
        for test in vector_tests(OTHER_VECTORS, "Signature/wycheproof/rsa_signature_2048_sha256_test.json"):
            n, e = (int(test["publicKey"][name], 16) for name in ("modulus", "publicExponent"))
            if e == _EXPONENT and test["result"] != "acceptable":
                inputs = unhex(test, msg="msg", sig="sig") | {"pk": n.to_bytes(_BYTES), "ctx": b""}
                yield Vector(f"Wycheproof {test['tcId']}", "verify", inputs, accepted=test["result"] == "valid")


def _key_pair(coins: bytes) -> Values:
    p, q = itertools.islice(_primes(coins), 2)
    return {"pk": (p * q).to_bytes(_BYTES), "sk": _join(p, q)}


def _private_key(sk: bytes, modulus: int) -> rsa.RSAPrivateKey:
    """Raises ValueError unless the key's p and q are prime, and their product is the modulus."""
    p, q = _split(sk)
    d, public = _private_exponent(p, q), rsa.RSAPublicNumbers(_EXPONENT, modulus)
    return rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public).private_key()


def _join(p: int, q: int) -> bytes:
    return p.to_bytes(_PRIME_BYTES) + q.to_bytes(_PRIME_BYTES)


def _split(sk: bytes) -> tuple[int, int]:
    return int.from_bytes(sk[:_PRIME_BYTES]), int.from_bytes(sk[_PRIME_BYTES:])


def _private_exponent(p: int, q: int) -> int:
    return pow(_EXPONENT, -1, math.lcm(p - 1, q - 1))


def _decrypt(p: int, q: int, ciphertext: int) -> Values | None:
    if ciphertext >= p * q:
        return None
    block = pow(ciphertext, _private_exponent(p, q), p * q).to_bytes(_BYTES)
    padding, separator, msg = block[2:].partition(b"\0")
    return {"msg": msg} if block[:2] == b"\0\2" and separator and len(padding) >= _LEAST_PADDING_BYTES else None


def _primes(seed: bytes) -> Iterator[int]:
    """For random numbers of this size, one Fermat test is wrong less than once in 10^40."""
    for counter in itertools.count():
        candidate = int.from_bytes(hashlib.shake_256(seed + counter.to_bytes(4)).digest(_PRIME_BYTES))
        candidate |= 3 << 8 * _PRIME_BYTES - 2 | 1
        if (
            math.gcd(candidate, _SMALL_FACTORS) == 1
            and candidate % _EXPONENT != 1
            and pow(2, candidate - 1, candidate) == 1
        ):
            yield candidate
