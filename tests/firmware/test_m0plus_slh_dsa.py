"""The library's SLH-DSA in all twelve sets, against NIST's vectors and PyCryptodome."""

import importlib
import itertools
import random

import pytest
from Crypto.PublicKey import SLHDSA
from Crypto.Signature import slhdsa

from pqpico import catalog
from pqpico.catalog import selection
from pqpico.errors import InputError
from pqpico.oracles.base import unhex, vector_tests
from pqpico.sources.pins.post_quantum import SLH_DSA_VECTORS
from tests.firmware.m0plus.library import room, sized

pytestmark = pytest.mark.xdist_group("m0plus library")

SETS = [f"{hash_name}_{bits}{form}" for hash_name in ("sha2", "shake") for bits in (128, 192, 256) for form in "sf"]
OK, INVALID_SIGNATURE, CONTEXT_TOO_LONG, WRONG_DIGEST = 0, -1, -2, -3
HASHES = ("SHA256", "SHA384", "SHA512", "SHA224", "SHA512/224", "SHA512/256")
HASHES += ("SHA3_224", "SHA3_256", "SHA3_384", "SHA3_512", "SHAKE128", "SHAKE256")


def standard_name(name):
    hash_name, size = name.split("_")
    return f"SLH-DSA-{hash_name.upper()}-{size}"


def acvp(name, kind):
    """The groups for the internal functions do not apply: FIPS 205 keeps those from applications."""
    pure = {} if kind == "keyGen" else {"signatureInterface": "external", "preHash": "pure"}
    file = f"PublicKey/SLHDSA/SLH-DSA-{kind}-FIPS205.json"
    return list(vector_tests(SLH_DSA_VECTORS, file, parameterSet=standard_name(name), **pure))


def function(library, name, operation):
    return getattr(library, f"slh_dsa_{name}_{operation}")


def each_set(on_host, in_renode):
    """Every set in both places. All but these take too long for CI."""
    usual = {"host": on_host, "renode": in_renode}
    cases = [
        pytest.param(place, name, marks=() if name in usual[place] else pytest.mark.long)
        for place, name in itertools.product(usual, SETS)
    ]
    return pytest.mark.parametrize(("library", "name"), cases, indirect=["library"])


def their_key(name):
    return SLHDSA.generate(
        param_set=SLHDSA.ParamSet[standard_name(name).replace("-", "_")], randfunc=random.Random(name).randbytes
    )


@each_set(on_host=[name for name in SETS if name.endswith("f")], in_renode=["sha2_128f"])
def test_it_makes_nists_keys(library, name):
    tests = acvp(name, "keyGen")
    assert len(tests) == 4
    for test in tests:
        expected = unhex(test, pk="pk", sk="sk")
        made = {field: room(len(value)) for field, value in expected.items()}
        function(library, name, "keygen")(
            *made.values(), bytes.fromhex(test["skSeed"] + test["skPrf"] + test["pkSeed"])
        )
        assert made == expected, test["tcId"]


@each_set(on_host=["sha2_128f", "sha2_192f", "sha2_256f", "shake_128f"], in_renode=[])
def test_it_makes_nists_signatures(library, name):
    tests = acvp(name, "sigGen")
    assert [test["deterministic"] for test in tests] == [True, False]
    for test in tests:
        message, context, sk, expected = (bytes.fromhex(test[key]) for key in ("message", "context", "sk", "signature"))
        addrnd = None if test["deterministic"] else bytes.fromhex(test["additionalRandomness"])
        status = function(library, name, "sign")(
            sig := room(len(expected)), *sized(message), *sized(context), sk, addrnd
        )
        assert (status, sig) == (OK, expected), test["tcId"]


@each_set(on_host=SETS, in_renode=["sha2_128s"])
def test_it_gives_nists_verdicts(library, name):
    """Among them are signatures of the wrong length, which a campaign cannot send."""
    tests = acvp(name, "sigVer")
    assert len(tests) == 7
    for test in tests:
        sig, message, context, pk = (bytes.fromhex(test[key]) for key in ("signature", "message", "context", "pk"))
        status = function(library, name, "verify")(*sized(sig), *sized(message), *sized(context), pk)
        assert status == (OK if test["testPassed"] else INVALID_SIGNATURE), test["tcId"]


def hashed(hash_name, message):
    """PyCryptodome's object, the last arc of its OID, and the digest."""
    module, _, bits = hash_name.partition("/")

    def new():
        return importlib.import_module(f"Crypto.Hash.{module}").new(
            data=message, **({"truncate": bits} if bits else {})
        )

    digest = new().read(int(module[-3:]) // 4) if "SHAKE" in module else new().digest()
    return new(), int(new().oid.rpartition(".")[2]), digest


@pytest.mark.parametrize("library", ["host", pytest.param("renode", marks=pytest.mark.long)], indirect=True)
def test_hash_slh_dsa_agrees_with_pycryptodome_for_every_hash(library):
    key = their_key("sha2_128f")
    signer, pk = slhdsa.new(key, context=b"context", deterministic=True), key.pk
    for hash_name in HASHES:
        their_hash, arc, digest = hashed(hash_name, b"message")
        sig = signer.sign(their_hash)
        assert library.slh_dsa_sha2_128f_verify_hash(*sized(sig), arc, *sized(digest), b"context", 7, pk) == OK, (
            hash_name
        )
    sk = key.sk
    assert (
        library.slh_dsa_sha2_128f_sign_hash(ours := room(len(sig)), arc, *sized(digest), b"context", 7, sk, None) == OK
    )
    assert ours == sig
    assert library.slh_dsa_sha2_128f_verify(*sized(sig), *sized(digest), b"context", 7, pk) == INVALID_SIGNATURE


@pytest.mark.long
@pytest.mark.parametrize(("name", "block_bytes"), [("sha2_128f", 64), ("sha2_192f", 128)])
def test_a_message_may_end_anywhere_near_the_end_of_a_block(host, name, block_bytes):
    """Before the message, PRF_msg hashes n + 2 bytes of a block, and H_msg 3n + 2. The length takes an eighth."""
    key, n = their_key(name), int(name[5:8]) // 8
    signer, sk = slhdsa.new(key, deterministic=True), key.sk
    ends = (block_bytes * 7 // 8 - 1, block_bytes * 7 // 8, block_bytes - 1, block_bytes)
    for end, before in itertools.product(ends, (n + 2, 3 * n + 2)):
        expected = signer.sign(message := bytes(range(end - before)))
        assert function(host, name, "sign")(sig := room(len(expected)), *sized(message), None, 0, sk, None) == OK
        assert sig == expected, len(message)


def test_a_long_context_or_a_wrong_digest_is_refused_and_nothing_is_written(library):
    sig, sk, pk = room(7856), bytes(64), bytes(32)
    assert library.slh_dsa_sha2_128s_sign(sig, None, 0, bytes(256), 256, sk, None) == CONTEXT_TOO_LONG
    assert library.slh_dsa_sha2_128s_verify(sig, len(sig), None, 0, bytes(256), 256, pk) == CONTEXT_TOO_LONG
    cases = [
        (1, 32, 256, CONTEXT_TOO_LONG),
        *((*wrong, 0, WRONG_DIGEST) for wrong in ((0, 32), (13, 32), (1, 31), (3, 32))),
    ]
    for arc, digest_bytes, context_bytes, status in cases:
        rest = (arc, *sized(bytes(digest_bytes)), *sized(bytes(context_bytes)))
        assert library.slh_dsa_sha2_128s_sign_hash(sig, *rest, sk, None) == status
        assert library.slh_dsa_sha2_128s_verify_hash(sig, len(sig), *rest, pk) == status
    assert sig == room(7856)


@pytest.mark.quick
def test_its_released_name_still_selects_it():
    chosen = catalog.select(catalog.load(), ["slh-dsa-*:compact"])
    assert chosen == catalog.select(catalog.load(), ["slh-dsa-*:m0plus"])
    assert str(catalog.select_one(catalog.load(), "SLH_DSA_SHA2_128s:Compact")) == "slh-dsa-sha2-128s:m0plus"
    with pytest.raises(InputError, match="no implementation 'compact'"):
        catalog.select(catalog.load(), ["ml-dsa-44:compact"])
    # A run that was saved under that name is selected by it alone.
    pairs = [("slh-dsa-sha2-128s", "compact"), ("slh-dsa-sha2-128s", "m0plus")]
    assert selection.choose("slh-dsa-sha2-128s:compact", pairs) == pairs[:1]
