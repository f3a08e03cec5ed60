"""RSA with PKCS #1 v1.5 encryption, and Project Wycheproof's vectors.

`cryptography` validates keys, but cannot do the rest: it takes no seed, and OpenSSL hides bad
padding behind a made-up message. So the operations are RFC 8017 section 7.2 on Python's integers.
"""

import hashlib
import itertools
import math
from collections.abc import Iterator

from cryptography.hazmat.primitives.asymmetric import rsa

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
            p, q = itertools.islice(_primes(inputs["coins"]), 2)
            return {"pk": (p * q).to_bytes(_BYTES), "sk": _join(p, q)}
        if operation == "encrypt":
            padding = hashlib.shake_256(inputs["coins"]).digest(_BYTES - 3 - len(inputs["msg"])).replace(b"\0", b"\1")
            block = int.from_bytes(b"\0\2" + padding + b"\0" + inputs["msg"])
            return {"ct": pow(block, _EXPONENT, int.from_bytes(inputs["pk"])).to_bytes(_BYTES)}
        return _decrypt(*_split(inputs["sk"]), int.from_bytes(inputs["ct"]))

    def verify(self, operation: str, known: Values, outputs: Values) -> bool:
        if operation == "encrypt":
            return self.perform("decrypt", known | outputs) == {"msg": known["msg"]}
        p, q = _split(outputs["sk"])
        try:
            d = _private_exponent(p, q)
            public = rsa.RSAPublicNumbers(_EXPONENT, int.from_bytes(outputs["pk"]))
            key = rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public).private_key()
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
