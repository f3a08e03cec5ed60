"""Ascon-AEAD128, from NIST SP 800-232, and the Ascon team's known answers.

PyPI's `ascon` is the earlier Ascon v1.2, which gives other ciphertexts.
"""

import struct
from collections.abc import Iterator

from pqpico.catalog import Values
from pqpico.oracles.aead import both_ways
from pqpico.oracles.base import Oracle, Vector

_IV = 0x00001000808C0001
_RATE_BYTES = _TAG_BYTES = 16
_WORDS = struct.Struct("<2Q")
_ALL_ONES = 2**64 - 1
_ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))

_KNOWN_CIPHERTEXTS = {
    (0, 0): "4427d64b8e1e1451fc445960f0839bb0",
    (0, 1): "103ab79d913a0321287715a979bb8585",
    (0, 16): "b747d3235e971c20d00dcf87406938fd",
    (0, 17): "d990a242654d0741c7525e6f903653ed",
    (1, 0): "e79f58f1f541fc51b5d438f8e1dd03f147",
    (8, 8): "108640bd71345c6e37294fac4bddcad22ee5e7178d20132c",
    (15, 15): "b03e607317a251b08b30f744b71965e2cd4bee393f2de0d8cd8b8b4827e6e9",
    (16, 0): "e770d289d2a44aee7cd0a48ece5274e3ea721f9a8fc4e556f2745972f5a78411",
    (16, 16): "6a28215e4a6023fae42095318b187f99e0c479771a09b5d29afd05825b013d0d",
    (17, 31): "141b8b25e59e0d01b11422d94048c8045e24c2be3ee6dce07fb187a1922dcf08a7",
    (31, 17): "9813b7013089db863a742a4c13f1408e97cfedcaaa22a7da81042c2d4e301df46e8a30db901442d9259f26980be630",
    (32, 32): "4c086d27a3b51a2333cfc7f22172a9bcad88b8d4d77e50622d788345fa7bee4468915d3f9422289f2349d6a3b4160397",
}
"""Keyed by the lengths of msg and ad. From LWC_AEAD_KAT_128_128.txt (CC0), as the crate ascon-aead 0.6.0 has it.
Every input there is the bytes 0, 1, 2 and so on."""


class Ascon(Oracle):
    key = "ascon"
    name = "SP 800-232 in Python"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        if operation == "encrypt":
            return {"ct": b"".join(_crypt(inputs, inputs["msg"], decrypting=False))}
        msg, tag = _crypt(inputs, inputs["ct"][:-_TAG_BYTES], decrypting=True)
        return {"msg": msg} if tag == inputs["ct"][-_TAG_BYTES:] else None

    def published(self) -> Iterator[Vector]:
        for (msg_bytes, ad_bytes), ct in _KNOWN_CIPHERTEXTS.items():
            shared = {"key": bytes(range(16)), "nonce": bytes(range(16)), "ad": bytes(range(ad_bytes))}
            name = f"LWC KAT {33 * msg_bytes + ad_bytes + 1}"
            yield from both_ways(name, shared, bytes(range(msg_bytes)), bytes.fromhex(ct))


def _crypt(inputs: Values, text: bytes, decrypting: bool) -> tuple[bytes, bytes]:
    """Algorithms 3 and 4. Returns the ciphertext, or the plaintext when decrypting, and the tag."""
    key = _WORDS.unpack(inputs["key"])
    state = [_IV, *key, *_WORDS.unpack(inputs["nonce"])]

    def add(at: int, words: tuple[int, ...]) -> None:
        state[at] ^= words[0]
        state[at + 1] ^= words[1]

    def absorb(block: bytes) -> None:
        add(0, _WORDS.unpack((block + b"\1").ljust(_RATE_BYTES, b"\0")[:_RATE_BYTES]))

    _permute(state, 12)
    add(3, key)
    for block in _blocks(inputs["ad"]) if inputs["ad"] else ():
        absorb(block)
        _permute(state, 8)
    state[4] ^= 1 << 63

    other = bytearray()
    for block in _blocks(text):
        crypted = bytes(a ^ b for a, b in zip(block, _WORDS.pack(*state[:2]), strict=False))
        other += crypted
        absorb(crypted if decrypting else block)
        if len(block) == _RATE_BYTES:
            _permute(state, 8)

    add(2, key)
    _permute(state, 12)
    add(3, key)
    return bytes(other), _WORDS.pack(*state[3:])


def _blocks(data: bytes) -> Iterator[bytes]:
    """Splits the data into blocks. The last is never full, and may be empty."""
    return (data[start : start + _RATE_BYTES] for start in range(0, len(data) + 1, _RATE_BYTES))


def _permute(state: list[int], rounds: int) -> None:
    """Section 3, with the S-box in its algebraic normal form."""
    for index in range(12 - rounds, 12):
        state[2] ^= (15 - index) << 4 | index
        a, b, c, d, e = state
        substituted = (
            e & b ^ d ^ c & b ^ c ^ b & a ^ b ^ a,
            e ^ d & c ^ d & b ^ d ^ c & b ^ c ^ b ^ a,
            e & d ^ e ^ c ^ b ^ _ALL_ONES,
            e & a ^ e ^ d & a ^ d ^ c ^ b ^ a,
            e & b ^ e ^ d ^ b & a ^ b,
        )
        for place, (word, (first, second)) in enumerate(zip(substituted, _ROTATIONS, strict=True)):
            twice = word << 64 | word
            state[place] = (word ^ twice >> first ^ twice >> second) & _ALL_ONES
