"""The library's ML-DSA in pieces, on a digest and on mu, and its keys from seeds, against NIST's vectors.

CI takes a sample through Renode, and `make test-all` every vector. m0plus/chip_ml_dsa.c misuses a stream."""

import hashlib
import itertools

import pytest

from pqpico import catalog
from pqpico.oracles import oracle_for
from pqpico.oracles.base import unhex, vector_tests
from pqpico.sources.pins.lattice_vectors import FULL_ML_DSA_VECTORS
from tests.firmware.m0plus.library import in_renode, room, sized

pytestmark = pytest.mark.xdist_group("m0plus library")

OK, INVALID_SIGNATURE, CONTEXT_TOO_LONG, NOT_STARTED, WRONG_DIGEST = 0, -1, -2, -4, -5
FORMS = ("", "_small")
PIECE_BYTES = (1, 7, 136, 1000, 9000)
# In the order of their OIDs, from 2.16.840.1.101.3.4.2.1.
HASHES = ("SHA2-256", "SHA2-384", "SHA2-512", "SHA2-224", "SHA2-512/224", "SHA2-512/256")
HASHES += ("SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512", "SHAKE-128", "SHAKE-256")
MISPRINTED = 16
"""In our copy of sigGen, this case's message begins with 4E. Its signature is of the message that begins with 3E."""

RUNS = [
    *(pytest.param("host", level, 1, marks=() if level == 65 else pytest.mark.long) for level in (44, 65, 87)),
    ("renode", 44, 7),
    *(pytest.param("renode", level, 1, marks=pytest.mark.long) for level in (44, 65, 87)),
]
each_run = pytest.mark.parametrize(("library", "level", "step"), RUNS, indirect=["library"])


@pytest.fixture(scope="module")
def renode(simulator):
    return in_renode(simulator, "deep-library")


def acvp(kind, level):
    file = f"tests/ACVP_Vectors/ML-DSA-{kind}-FIPS204/internalProjection.json"
    tests = vector_tests(FULL_ML_DSA_VECTORS, file, parameterSet=f"ML-DSA-{level}")
    return [corrected(test) if (kind, test["tcId"]) == ("sigGen", MISPRINTED) else test for test in tests]


def corrected(test):
    assert test["message"].startswith("4E")
    return test | {"message": "3E" + test["message"][2:]}


def digest(name, message):
    hashed = hashlib.new(name.replace("SHA2-", "sha").replace("-", "_").replace("/", "_").lower(), message)
    return hashed.digest(int(name[-3:]) // 4) if name.startswith("SHAKE") else hashed.digest()


def mu_of(pk, formatted):
    """FIPS 204, algorithm 7, line 6."""
    return hashlib.shake_256(hashlib.shake_256(pk).digest(64) + formatted).digest(64)


def way_of(test):
    """The end of the name of the function for a test's group, and its arguments before the key and at the end."""
    given = {name: bytes.fromhex(test.get(name, "")) for name in ("pk", "message", "context", "mu")}
    if test["signatureInterface"] == "internal":
        return "mu", [given["mu"] or mu_of(given["pk"], given["message"])], []
    if test["preHash"] == "pure":
        return "in_pieces", [*sized(given["message"]), *sized(given["context"])], [PIECE_BYTES[test["tcId"] % 5]]
    name = test["hashAlg"]
    return "hash", [1 + HASHES.index(name), *sized(digest(name, given["message"])), *sized(given["context"])], []


@each_run
def test_it_makes_nists_signatures_in_every_group(library, level, step):
    tests = acvp("sigGen", level)
    assert len(tests) == 120
    for test, form in itertools.product(tests[::step], FORMS):
        (way, before, last), given = way_of(test), unhex({"rnd": ""} | test, sk="sk", sig="signature", rnd="rnd")
        sign, sig = getattr(library, f"ml_dsa_{level}_sign_{way}{form}"), room(len(given["sig"]))
        assert (sign(sig, *before, given["sk"], given["rnd"] or None, *last), sig) == (OK, given["sig"]), test["tcId"]


@each_run
def test_it_gives_nists_verdicts_in_every_group(library, level, step):
    tests = acvp("sigVer", level)
    assert len(tests) == 60
    for test, form in itertools.product(tests[:: (step + 1) // 2], FORMS):
        (way, before, last), given = way_of(test), unhex(test, pk="pk", sig="signature")
        status = getattr(library, f"ml_dsa_{level}_verify_{way}{form}")(
            *sized(given["sig"]), *before, given["pk"], *last
        )
        assert status == (OK if test["testPassed"] else INVALID_SIGNATURE), test["tcId"]


@each_run
def test_a_seed_gives_nists_secret_key(library, level, step):
    tests = acvp("keyGen", level)
    assert len(tests) == 25
    for test, form in itertools.product(tests[::step], FORMS):
        given = unhex(test, seed="seed", sk="sk")
        sk = room(len(given["sk"]))
        assert (getattr(library, f"ml_dsa_{level}_sk_from_seed{form}")(sk, given["seed"]), sk) == (OK, given["sk"])


@pytest.mark.parametrize("level", [512, 768, 1024])
def test_a_seed_gives_nists_decapsulation_key(library, level):
    published = oracle_for(catalog.select_one(catalog.load(), f"ml-kem-{level}").scheme).published()
    vectors = [vector for vector in published if vector.operation == "keygen"]
    assert vectors
    for vector in vectors:
        dk = room(len(vector.outputs["sk"]))
        getattr(library, f"ml_kem_{level}_dk_from_seed")(dk, vector.inputs["coins"])
        assert dk == vector.outputs["sk"], vector.name


def test_a_stream_gives_mu_for_another_device_to_sign(library):
    pk, message, mu = bytes(range(256)) * 5 + bytes(32), bytes(range(200)) * 3, room(64)
    for context, piece_bytes in zip((b"", b"boot", bytes(255), b"a", b"b"), PIECE_BYTES, strict=True):
        assert library.ml_dsa_44_mu_in_pieces(mu, *sized(message), *sized(context), pk, piece_bytes) == OK
        assert mu == mu_of(pk, bytes([0, len(context)]) + context + message)
    assert library.ml_dsa_44_mu_in_pieces(mu, *sized(message), *sized(bytes(256)), pk, 1) == NOT_STARTED


def test_a_wrong_digest_or_context_is_refused_and_leaves_no_signature(library):
    given = unhex(acvp("keyGen", 44)[0], pk="pk", sk="sk")
    wrong = [(0, 32, 0), (13, 64, 0), (255, 32, 0), (1, 31, 0), (1, 64, 0), (3, 32, 0), (1, 32, 256)]
    for number, digest_bytes, context_bytes in wrong:
        sig, arguments = room(2420), (number, *sized(bytes(digest_bytes)), *sized(bytes(context_bytes)))
        status = CONTEXT_TOO_LONG if context_bytes else WRONG_DIGEST
        assert (library.ml_dsa_44_sign_hash(sig, *arguments, given["sk"], None), set(sig)) == (status, {0})
        assert library.ml_dsa_44_verify_hash(*sized(bytes(sig)), *arguments, given["pk"]) == status
