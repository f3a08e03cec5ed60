"""Public keys of LMS and HSS, in the sets of RFC 8554, which are those that m0plus verifies. pyhsslms does the work."""

from dataclasses import dataclass

import pyhsslms

_HEIGHTS = {5: 5, 6: 10, 7: 15, 8: 20, 9: 25}
_WIDTHS = {1: 1, 2: 2, 3: 4, 4: 8}
"""Both by their type codes."""
_LMS_BYTES, _HSS_BYTES = 56, 60
_MOST_LEVELS = 8


@dataclass(frozen=True)
class LmsKey:
    """An LMS key, or an HSS key, which has a number of levels before one. Anything else raises ValueError."""

    pk: bytes

    def __post_init__(self) -> None:
        if len(self.pk) not in (_LMS_BYTES, _HSS_BYTES):
            raise ValueError(
                f"a public key of RFC 8554 has {_LMS_BYTES} bytes, or {_HSS_BYTES} for HSS, and not {len(self.pk):,}"
            )
        tree, one_time = self._types
        if tree not in _HEIGHTS or one_time not in _WIDTHS:
            raise ValueError(f"its types are {tree} and {one_time}, which are not a set of RFC 8554")
        if self._is_hss and not 1 <= (levels := int.from_bytes(self.pk[:4])) <= _MOST_LEVELS:
            raise ValueError(f"it has {levels} levels, and HSS has 1 to {_MOST_LEVELS}")

    @property
    def algorithm(self) -> str:
        tree, one_time = self._types
        return f"{'hss' if self._is_hss else 'lms'}-sha256-h{_HEIGHTS[tree]}-w{_WIDTHS[one_time]}"

    def verify(self, message: bytes, signature: bytes) -> None:
        """Raises ValueError for a bad signature, as PyCryptodome's verifiers do."""
        # pyhsslms passes over bytes after an HSS signature. The RFC and the device refuse them.
        if self._is_hss and pyhsslms.HssSignature.deserialize(signature).serialize() != signature:
            raise ValueError("The signature is too long.")
        kind = pyhsslms.HssPublicKey if self._is_hss else pyhsslms.LmsPublicKey
        if not kind.deserialize(self.pk).verify(message, signature):
            raise ValueError("The signature is not authentic.")

    @property
    def _is_hss(self) -> bool:
        return len(self.pk) == _HSS_BYTES

    @property
    def _types(self) -> tuple[int, int]:
        top = self.pk[-_LMS_BYTES:]
        return int.from_bytes(top[:4]), int.from_bytes(top[4:8])


def is_meant(data: bytes) -> bool:
    """Whether bare bytes start as a key of LMS or HSS does, with a small number in 32 bits."""
    return data.startswith(bytes(3))
