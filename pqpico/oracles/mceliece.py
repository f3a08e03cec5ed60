"""Classic McEliece: encapsulation written from the round 4 specification, and a host build of PQClean for the rest."""

import hashlib
import io
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pqpico import cache
from pqpico.catalog import Values
from pqpico.errors import InputError
from pqpico.files import digest_of
from pqpico.oracles.pqclean import HostBuild
from pqpico.sources.pins import PQCLEAN


class _Code(NamedTuple):
    m: int
    """The field has 2^m elements."""
    n: int
    """The code's length."""
    t: int
    """The errors that it corrects."""

    @property
    def try_bytes(self) -> int:
        """One try at an error vector draws t positions, or twice as many where some will lie beyond n."""
        return 2 * self.t * (1 if self.n == 1 << self.m else 2)

    def error_positions(self, coins: bytes) -> list[int] | None:
        """One try of FixedWeight."""
        drawn = np.frombuffer(coins, "<u2") % (1 << self.m)
        positions: list[int] = drawn[drawn < self.n][: self.t].tolist()
        return positions if len(set(positions)) == self.t else None


_CODES = {
    "mceliece348864": _Code(12, 3488, 64),
    "mceliece460896": _Code(13, 4608, 96),
    "mceliece8192128": _Code(13, 8192, 128),
}

MOST_TRIES = 32
"""An image has room for this many tries' coins. Over a third succeed, so under one call in a million needs more."""


class McEliece(HostBuild):
    key = "mceliece"
    name = "pqpico's encaps in Python, and for keygen and decaps a host build of the same source"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        if operation == "keygen":
            return self._key_pair(inputs["coins"])
        return (
            self._encaps(inputs["pk"], inputs["coins"]) if operation == "encaps" else super().perform(operation, inputs)
        )

    def coins(self, operation: str, draw: Callable[[int], bytes]) -> bytes:
        """For encaps, the tries up to the first that succeeds."""
        if operation != "encaps":
            return super().coins(operation, draw)
        code = _CODES[self.scheme.name]
        tries = deque([draw(code.try_bytes)], maxlen=MOST_TRIES)
        while code.error_positions(tries[-1]) is None:
            tries.append(draw(code.try_bytes))
        return b"".join(tries)

    def _encaps(self, pk: bytes, coins: bytes) -> Values:
        code, stream = _CODES[self.scheme.name], io.BytesIO(coins)
        positions = None
        while positions is None:
            if len(one_try := stream.read(code.try_bytes)) < code.try_bytes:
                raise InputError(f"{self.scheme.name} encaps needs more than these {len(coins):,} bytes of coins.")
            positions = code.error_positions(one_try)

        rows, errors = code.m * code.t, np.zeros(code.n, np.uint8)
        errors[positions] = 1
        matrix = np.unpackbits(np.frombuffer(pk, np.uint8).reshape(rows, -1), axis=1, bitorder="little")
        syndrome = errors[:rows] ^ np.bitwise_xor.reduce(matrix[:, errors[rows:] == 1], axis=1)  # (I | T) e
        e, ct = (np.packbits(bits, bitorder="little").tobytes() for bits in (errors, syndrome))
        return {"ct": ct, "ss": hashlib.shake_256(b"\1" + e + ct).digest(32)}

    def _key_pair(self, coins: bytes) -> Values:
        """The key pair for these coins. It is kept in the cache, since making it takes seconds."""

        def generate(folder: Path) -> None:
            for name, key in (HostBuild.perform(self, "keygen", {"coins": coins}) or {}).items():
                (folder / name).write_bytes(key)

        digest = digest_of(PQCLEAN.locate().sha256, self.scheme.name, coins.hex())
        folder = cache.ensure(f"keys/{digest[:16]}", generate)
        return {name: (folder / name).read_bytes() for name in ("pk", "sk")}
