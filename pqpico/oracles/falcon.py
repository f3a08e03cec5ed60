"""Falcon: a verifier written from the specification (version 1.2), and a host build of PQClean for the rest.

The specification leaves open how keygen and signing turn coins into samples, so only the same source
gives the same bytes.
"""

import hashlib
from collections.abc import Callable

import numpy as np

from pqpico.catalog import Values
from pqpico.oracles.pqclean import HostBuild

_Q = 12289
_SALT_BYTES = 40
_SEED_BYTES = 48
_PADDED_BYTES = {512: 666, 1024: 1280}
_MOST_SQUARED_NORM = {512: 34_034_726, 1024: 70_265_242}


class Falcon(HostBuild):
    key = "falcon"
    name = "pqpico's verifier in Python, and for keygen and sign a host build of the same source"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        if operation == "verify":
            return {} if _verify(inputs["pk"], inputs["msg"], inputs["sig"]) else None
        return super().perform(operation, inputs)

    def coins(self, operation: str, draw: Callable[[int], bytes]) -> bytes:
        return draw(_SALT_BYTES) + draw(_SEED_BYTES) if operation == "sign" else super().coins(operation, draw)

    def signed_message(self, msg: bytes, sig: bytes) -> bytes:
        """NIST's signed message: the message goes after the salt, and the header's high digit is 2 instead of 3."""
        salt, rest = sig[1 : 1 + _SALT_BYTES], bytes([sig[0] ^ 0x10]) + sig[1 + _SALT_BYTES :]
        return len(rest).to_bytes(2) + salt + msg + rest


def _verify(pk: bytes, msg: bytes, sig: bytes) -> bool:
    n = (len(pk) - 1) * 8 // 14
    log_n, key_bits = n.bit_length() - 1, _bits(pk[1:])
    h = [int(key_bits[at : at + 14], 2) for at in range(0, 14 * n, 14)]
    s2 = _decompress(_bits(sig[1 + _SALT_BYTES :]), n, padded=len(sig) == _PADDED_BYTES[n])
    if s2 is None or pk[0] != log_n or sig[0] != 0x30 + log_n or max(h) >= _Q:
        return False
    product = np.append(np.convolve(s2, h), 0)
    s1 = _hash_to_point(sig[1 : 1 + _SALT_BYTES] + msg, n) - (product[:n] - product[n:])  # modulo x^n + 1
    s1 = (s1 + _Q // 2) % _Q - _Q // 2
    return int(s1 @ s1) + sum(value**2 for value in s2) <= _MOST_SQUARED_NORM[n]


def _bits(data: bytes) -> str:
    return "".join(f"{byte:08b}" for byte in data)


def _decompress(bits: str, n: int, padded: bool) -> list[int] | None:
    """Each coefficient is a sign, seven low bits, and the rest in unary. Only one encoding of each is valid."""
    values, at = [], 0
    for _ in range(n):
        if (end := bits.find("1", at + 8)) < 0:
            return None
        size, negative = int(bits[at + 1 : at + 8], 2) + 128 * (end - at - 8), bits[at] == "1"
        if size > 2047 or (negative and size == 0):
            return None
        values.append(-size if negative else size)
        at = end + 1
    return values if "1" not in bits[at:] and (padded or len(bits) - at < 8) else None


def _hash_to_point(data: bytes, n: int) -> np.ndarray:
    # 15 of 16 draws are kept, so twice n are enough.
    draws = np.frombuffer(hashlib.shake_256(data).digest(4 * n), ">u2").astype(np.int64)
    point: np.ndarray = draws[draws < 5 * _Q][:n] % _Q
    return point
