"""Our SLH-DSA, built for the host, where even the `s` sets sign in a second or two."""

import ctypes
import math
import re
from ctypes import c_size_t

import pytest
from Crypto.PublicKey import _fips205 as fips205

from pqpico import catalog
from pqpico.build.recipe import Recipe
from pqpico.calls.plan import draw
from pqpico.images.settings import BuildSettings
from pqpico.oracles import oracle_for
from pqpico.oracles.host import shared_library

IMPLEMENTATIONS = {item.scheme.name: item for item in catalog.select(catalog.load(), ["slh-dsa-*:compact"])}


class Compact:
    def __init__(self, name):
        item = IMPLEMENTATIONS[name]
        recipe = Recipe.of(item, BuildSettings())
        files = [file for file in recipe.files if file.suffix == ".c" and file.name != "adapter.c"]
        self.library = shared_library(name, files, recipe.includes, item.manifest.defines)
        self.oracle = oracle_for(item.scheme)
        self.bytes = {field.name: field.max_bytes for step in item.scheme.operations.values() for field in step.outputs}

    def keygen(self, coins):
        pk, sk = (ctypes.create_string_buffer(self.bytes[name]) for name in ("pk", "sk"))
        self.library.slh_keygen(pk, sk, coins)
        return {"pk": pk.raw, "sk": sk.raw}

    def sign(self, sk, msg, ctx, coins):
        sig = ctypes.create_string_buffer(self.bytes["sig"])
        status = self.library.slh_sign(sig, msg, c_size_t(len(msg)), ctx, c_size_t(len(ctx)), sk, coins)
        return None if status else {"sig": sig.raw}

    def verify(self, pk, msg, ctx, sig):
        lengths = [c_size_t(len(value)) for value in (sig, msg, ctx)]
        return None if self.library.slh_verify(sig, lengths[0], msg, lengths[1], ctx, lengths[2], pk) else {}


@pytest.mark.parametrize("name", IMPLEMENTATIONS)
def test_it_gives_nists_answers(name):
    """Among them are signatures of the wrong length, which a campaign cannot send."""
    compact = Compact(name)
    vectors = list(compact.oracle.published())
    assert len(vectors) == 4 + 2 + 7
    for vector in vectors:
        inputs = vector.inputs
        if vector.operation == "sign" and inputs["coins"] in inputs["sk"]:
            inputs = inputs | {"coins": None}  # the deterministic variant
        assert getattr(compact, vector.operation)(**inputs) == (vector.outputs if vector.accepted else None), (
            vector.name
        )


@pytest.mark.parametrize("name", ["slh-dsa-sha2-128f", "slh-dsa-sha2-256s"])
def test_a_message_may_end_anywhere_in_a_block(name):
    """The randomizer and the digest are all that depend on the length, so they are checked without signing."""

    class Message(ctypes.Structure):
        _fields_ = (("prefix", ctypes.c_uint8 * 2), ("ctx", ctypes.c_char_p), ("msg", ctypes.c_char_p), ("n", c_size_t))

    compact = Compact(name)
    parameters = compact.oracle._parameters
    key, other, root = (draw(parameters.n, label) for label in range(3))
    theirs = fips205.Context(parameters, pk_seed=other)
    for length in range(260):
        ctx, msg = draw(length % 5, "ctx"), draw(length, "msg")
        message, pieces = ctypes.byref(Message((0, len(ctx)), ctx, msg, length)), (bytes([0, len(ctx)]), ctx, msg)
        randomizer, digest = ctypes.create_string_buffer(parameters.n), ctypes.create_string_buffer(parameters.m)
        compact.library.slh_hash_randomizer(key, other, message, randomizer)
        compact.library.slh_hash_message(key, other + root, message, digest)
        assert (randomizer.raw, digest.raw) == (theirs.PRF_msg(key, other, pieces), theirs.H_msg(key, root, pieces))


def test_a_context_of_256_bytes_is_refused_not_cut():
    compact = Compact("slh-dsa-sha2-128f")
    keys = compact.keygen(bytes(48))
    sig = compact.sign(keys["sk"], b"msg", b"", None)["sig"]
    assert compact.verify(keys["pk"], b"msg", b"", sig) == {}
    assert compact.verify(keys["pk"], b"msg", bytes(256), sig) is None
    assert compact.sign(keys["sk"], b"msg", bytes(256), None) is None


@pytest.mark.parametrize(("file", "bits", "rounds"), [("sha256.c", 32, 64), ("sha512.c", 64, 80)])
def test_sha2s_constants_are_the_roots_of_primes(file, bits, rounds):
    def fraction(prime, degree):
        root = 0
        for bit in reversed(range(bits + 5)):
            root |= ((root | 1 << bit) ** degree <= prime << degree * bits) << bit
        return f"{root % 2**bits:0{bits // 4}x}"

    primes = [n for n in range(2, 410) if all(n % d for d in range(2, math.isqrt(n) + 1))]
    expected = [fraction(prime, 2) for prime in primes[:8]] + [fraction(prime, 3) for prime in primes[:rounds]]
    source = (IMPLEMENTATIONS["slh-dsa-sha2-128f"].folder / file).read_text()
    assert "".join(re.findall(r"0x(\w+)", source)) == "".join(expected)
