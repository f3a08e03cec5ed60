"""SPHINCS+ 3.1, the "simple" sets: PyCryptodome's SLH-DSA, with the two changes of FIPS 205 undone.

SPHINCS+ signs the message with no prefix and no context, and reads the FORS indices from the
digest with the least significant bit first.
"""

from collections.abc import Iterator

from Crypto.PublicKey import _fips205 as fips205

from pqpico.oracles.base import Vector
from pqpico.oracles.slh_dsa import SlhDsa


class Sphincs(SlhDsa):
    key = "sphincs"
    name = "pycryptodome's SLH-DSA, with SPHINCS+'s message format and FORS indices"

    def published(self) -> Iterator[Vector]:
        """PQClean publishes a digest, which is the scheme's nistkat_sha256, and no vectors."""
        return iter(())

    def _sign(self, sk: bytes, msg: bytes, ctx: bytes, randomness: bytes) -> bytes:
        n = self._parameters.n
        hashes = fips205.Context(self._parameters, pk_seed=sk[2 * n : 3 * n], sk_seed=sk[:n])
        randomizer = hashes.PRF_msg(sk[n : 2 * n], randomness, (msg,))
        digest, address, tree, leaf = self._fors_key(hashes, randomizer, sk[3 * n :], msg)
        fors = fips205.fors_sign(hashes, digest, address)
        return (
            randomizer
            + fors
            + fips205.ht_sign(hashes, fips205.fors_pkFromSig(hashes, fors, digest, address), tree, leaf)
        )

    def _verify(self, pk: bytes, msg: bytes, ctx: bytes, sig: bytes) -> bool:
        n, k, a = self._parameters.n, self._parameters.k, self._parameters.a
        hashes, fors_end = fips205.Context(self._parameters, pk_seed=pk[:n]), (1 + k * (1 + a)) * n
        digest, address, tree, leaf = self._fors_key(hashes, sig[:n], pk[n:], msg)
        fors_pk = fips205.fors_pkFromSig(hashes, sig[n:fors_end], digest, address)
        return fips205.ht_verify(hashes, fors_pk, sig[fors_end:], tree, leaf, pk[n:])

    def _fors_key(
        self, hashes: fips205.Context, randomizer: bytes, root: bytes, msg: bytes
    ) -> tuple[bytes, fips205.ADRS, int, int]:
        """The digest, reordered so that FIPS 205 reads SPHINCS+'s indices from it, and where the FORS key is."""
        k, a = self._parameters.k, self._parameters.a
        digest, tree, leaf = fips205.split_digest(self._parameters, hashes.H_msg(randomizer, root, (msg,)))
        indices = (int.from_bytes(digest, "little") >> a * i & (1 << a) - 1 for i in range(k))
        bits = "".join(f"{index:0{a}b}" for index in indices).ljust(8 * len(digest), "0")

        address = fips205.ADRS()
        address.set_tree_address(tree)
        address.set_type_and_clear(fips205.ADRS.FORS_TREE)
        address.set_key_pair_address(leaf)
        return int(bits, 2).to_bytes(len(digest)), address, tree, leaf
