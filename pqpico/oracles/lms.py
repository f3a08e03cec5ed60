"""LMS_SHA256_M32_H10 with LMOTS_SHA256_N32_W8, from RFC 8554, and other implementations' signatures.

A whole key takes nine million hashes. So a key made here has one real leaf, and random nodes beside
its path: it signs once, and a verifier's work is just what it would be with any other key.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pqpico.catalog import Values
from pqpico.oracles.base import Oracle, Vector
from pqpico.sources.pins.classical import LMS_VECTORS

_LMS_TYPE, _OTS_TYPE = (6).to_bytes(4), (4).to_bytes(4)
_HEIGHT = 10
_NODE_BYTES = 32
_CHAINS, _CHAIN_END = 34, 255
_ONE_TIME_KEY, _MESSAGE, _LEAF, _INTERIOR = b"\x80\x80", b"\x81\x81", b"\x82\x82", b"\x83\x83"

_VECTOR_FILES = ("suites/test_suite_lms.data", "KATs/sig_stfl/lms/LMS_SHA256_H10_W8.rsp")
"""The file of vectors in Mbed TLS, and the one in liboqs that serves in its absence."""


@dataclass(frozen=True)
class _Leaf:
    tree: bytes
    """The RFC's I."""
    index: int
    """The RFC's q."""

    def digits(self, randomizer: bytes, msg: bytes) -> bytes:
        """How far along each chain a signature is: the message's hash, and its checksum (4.4)."""
        digest = self._hash(self.index, _MESSAGE + randomizer + msg)
        return digest + sum(_CHAIN_END - digit for digit in digest).to_bytes(2)

    def advance(self, chain: int, node: bytes, start: int, end: int) -> bytes:
        for step in range(start, end):
            node = self._hash(self.index, chain.to_bytes(2) + step.to_bytes(1) + node)
        return node

    def public_key(self, nodes: Sequence[bytes], digits: bytes, path: Sequence[bytes]) -> bytes:
        """Computes the public key from chain nodes at these digits and an authentication path (algorithms 4b, 6a)."""
        ends = (self.advance(chain, nodes[chain], digits[chain], _CHAIN_END) for chain in range(_CHAINS))
        number = 2**_HEIGHT + self.index
        node = self._hash(number, _LEAF + self._hash(self.index, _ONE_TIME_KEY + b"".join(ends)))
        for sibling in path:
            node = self._hash(number // 2, _INTERIOR + (sibling + node if number % 2 else node + sibling))
            number //= 2
        return _LMS_TYPE + _OTS_TYPE + self.tree + node

    def _hash(self, number: int, data: bytes) -> bytes:
        return hashlib.sha256(self.tree + number.to_bytes(4) + data).digest()


class Lms(Oracle):
    key = "lms"
    name = "RFC 8554 in Python"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        if operation == "keygen":
            leaf, secrets, path = _expand(inputs["coins"])
            return {"pk": leaf.public_key(secrets, bytes(_CHAINS), path), "sk": inputs["coins"]}
        if operation == "sign":
            return {"sig": _sign(inputs["sk"], inputs["msg"], inputs["coins"])}
        return {} if _is_valid(inputs["pk"], inputs["msg"], inputs["sig"]) else None

    def published(self) -> Iterator[Vector]:
        """The RFC's own examples have other parameters, which Mbed TLS does not take."""
        folder = LMS_VECTORS.locate().path / "tests"
        text = "".join(file.read_text() for name in _VECTOR_FILES for file in folder.glob(name))
        tests = re.findall(r'^LMS ([^\n]+)\n(?:#[^\n]*\n)*lms_verify_test:"(\w*)":"(\w+)":"(\w+)":(\w+)', text, re.M)
        # liboqs has one signature, in HSS's form, which puts a count of levels before it and before the key.
        for msg, sig, pk in re.findall(r"msg = (\w+)\s+sm = \w{8}(\w+)\s+pk = \w{8}(\w+)", text):
            tests.append(("liboqs", msg, sig, pk, "0"))
        for name, msg, sig, pk, status in tests:
            inputs = {"pk": bytes.fromhex(pk), "msg": bytes.fromhex(msg), "ctx": b"", "sig": bytes.fromhex(sig)}
            yield Vector(name, "verify", inputs, accepted=status == "0")


def _expand(sk: bytes) -> tuple[_Leaf, list[bytes], list[bytes]]:
    """A secret key's one leaf, the starts of its chains, and its path."""
    first, *rest = _nodes(hashlib.shake_256(sk).digest(_NODE_BYTES * (1 + _CHAINS + _HEIGHT)))
    return _Leaf(first[:16], int.from_bytes(first[16:]) % 2**_HEIGHT), rest[:_CHAINS], rest[_CHAINS:]


def _sign(sk: bytes, msg: bytes, randomizer: bytes) -> bytes:
    leaf, secrets, path = _expand(sk)
    nodes = (leaf.advance(chain, secrets[chain], 0, digit) for chain, digit in enumerate(leaf.digits(randomizer, msg)))
    return b"".join([leaf.index.to_bytes(4), _OTS_TYPE, randomizer, *nodes, _LMS_TYPE, *path])


def _is_valid(pk: bytes, msg: bytes, sig: bytes) -> bool:
    type_at = 8 + _NODE_BYTES * (1 + _CHAINS)
    leaf = _Leaf(pk[8:24], int.from_bytes(sig[:4]))
    if len(sig) != type_at + 4 + _NODE_BYTES * _HEIGHT or leaf.index >= 2**_HEIGHT:
        return False
    randomizer, *nodes = _nodes(sig[8:type_at])
    candidate = leaf.public_key(nodes, leaf.digits(randomizer, msg), _nodes(sig[type_at + 4 :]))
    return (sig[4:8], sig[type_at : type_at + 4], pk) == (_OTS_TYPE, _LMS_TYPE, candidate)


def _nodes(data: bytes) -> list[bytes]:
    return [data[start : start + _NODE_BYTES] for start in range(0, len(data), _NODE_BYTES)]
