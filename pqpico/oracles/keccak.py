"""Keccak-f[1600], as FIPS 202 section 3.2 states it."""

import struct
from collections.abc import Iterator

from pqpico.catalog import Values
from pqpico.oracles.base import Oracle, Vector

_LANES = struct.Struct("<25Q")
_ROUNDS = 24

# The Keccak team's KeccakF-1600-IntermediateValues.txt: the first example's result.
_FROM_ZEROS = """
    F1258F7940E1DDE7 84D5CCF933C0478A D598261EA65AA9EE BD1547306F80494D 8B284E056253D057
    FF97A42D7F8E6FD4 90FEE5A0A44647C4 8C5BDA0CD6192E76 AD30A6F71B19059C 30935AB7D08FFC64
    EB5AA93F2317D635 A9A6E6260D712103 81A57C16DBCF555F 43B831CD0347C826 01F22F1A11A5569F
    05E5635A21D9AE61 64BEFEF28CC970F2 613670957BC46611 B87C5A554FD00ECB 8C3EE88A1CCF32C8
    940C7922AE3A2614 1841F924A2C509E4 16F53526E70465C2 75F644E97F30A13B EAF1FF7B5CECA249
"""


class Keccak(Oracle):
    key = "keccak-f1600"
    name = "FIPS 202's step mappings in Python"

    def perform(self, operation: str, inputs: Values) -> Values:
        lanes, register = list(_LANES.unpack(inputs["state"])), 1
        for _ in range(_ROUNDS):
            lanes = _chi(_rho_and_pi(_theta(lanes)))
            for bit in range(7):  # iota
                lanes[0] ^= (register & 1) << 2**bit - 1
                register = register << 1 ^ 0x171 * (register >> 7)
        return {"state": _LANES.pack(*lanes)}

    def published(self) -> Iterator[Vector]:
        result = _LANES.pack(*(int(lane, 16) for lane in _FROM_ZEROS.split()))
        yield Vector("the Keccak team's all-zero state", "permute", {"state": bytes(_LANES.size)}, {"state": result})


def _rotated(lane: int, bits: int) -> int:
    return (lane << bits % 64 | lane >> 64 - bits % 64) % 2**64


def _theta(lanes: list[int]) -> list[int]:
    parity = [lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20] for x in range(5)]
    return [lane ^ parity[(index - 1) % 5] ^ _rotated(parity[(index + 1) % 5], 1) for index, lane in enumerate(lanes)]


def _rho_and_pi(lanes: list[int]) -> list[int]:
    moved, x, y = lanes.copy(), 1, 0
    for step in range(len(lanes) - 1):
        lane = _rotated(lanes[x + 5 * y], (step + 1) * (step + 2) // 2)
        x, y = y, (2 * x + 3 * y) % 5
        moved[x + 5 * y] = lane
    return moved


def _chi(lanes: list[int]) -> list[int]:
    rows = (lanes[start : start + 5] for start in range(0, len(lanes), 5))
    return [row[x] ^ ~row[(x + 1) % 5] & row[(x + 2) % 5] for row in rows for x in range(5)]
