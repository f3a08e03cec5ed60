"""The library's SLH-DSA in Renode, against NIST's whole set of vectors, HashSLH-DSA's included.

test_m0plus_slh_dsa.py has an excerpt for CI. Signing with the `s` sets takes two hours in all, so only the first case
of each of their groups is signed, unless PQPICO_ALL_SLOW_SIGNATURES is set. Every signature is verified."""

import functools
import gzip
import json
import os

import pytest

from tests.firmware.m0plus import vectors
from tests.firmware.m0plus.library import room, sized
from tests.firmware.test_m0plus_forms import HASHES, digest
from tests.firmware.test_m0plus_slh_dsa import INVALID_SIGNATURE, OK, SETS, function, standard_name

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("slh-dsa acvp"), pytest.mark.parametrize("name", SETS)]


@functools.cache
def groups_of(kind):
    """Each group as its tests, with their answers. FIPS 205 keeps the internal functions from applications."""
    folder = vectors.SLH_DSA.locate().path
    prompts, results = (
        json.loads(gzip.decompress((folder / f"{kind}_{part}.json.gz").read_bytes()))["testGroups"]
        for part in ("prompt", "results")
    )
    answers = {test["tcId"]: test for group in results for test in group["tests"]}
    external = [group for group in prompts if group.get("signatureInterface") != "internal"]
    return [[group | test | answers[test["tcId"]] for test in group["tests"]] for group in external]


def acvp(name, kind, most_of_a_group=None):
    groups = [group for group in groups_of(kind) if group[0]["parameterSet"] == standard_name(name)]
    return [test for group in groups for test in group[:most_of_a_group]]


def field(test, name):
    return bytes.fromhex(test.get(name, ""))


def way_of(test):
    """The end of the function's name, and its arguments before the key."""
    message, context = field(test, "message"), sized(field(test, "context"))
    if test["preHash"] == "pure":
        return "", [*sized(message), *context]
    return "_hash", [1 + HASHES.index(test["hashAlg"]), *sized(digest(test["hashAlg"], message)), *context]


def verdict(library, name, test, pk):
    way, arguments = way_of(test)
    return function(library, name, f"verify{way}")(*sized(field(test, "signature")), *arguments, pk)


def test_it_makes_every_key(renode, name):
    tests = acvp(name, "keyGen")
    assert len(tests) == 10
    for test in tests:
        expected = [field(test, "pk"), field(test, "sk")]
        made = [room(len(key)) for key in expected]
        function(renode, name, "keygen")(*made, bytes.fromhex(test["skSeed"] + test["skPrf"] + test["pkSeed"]))
        assert made == expected, test["tcId"]


def test_it_gives_every_verdict(renode, name):
    tests, signed = acvp(name, "verify"), acvp(name, "sigGen")
    assert (len(tests), len(signed)) == (28, 38)
    for test in tests:
        expected = OK if test["testPassed"] else INVALID_SIGNATURE
        assert verdict(renode, name, test, field(test, "pk")) == expected, test["tcId"]
    for test in signed:
        sk = field(test, "sk")
        assert verdict(renode, name, test, sk[len(sk) // 2 :]) == OK, test["tcId"]


def test_it_makes_the_signatures(renode, name):
    is_whole = name.endswith("f") or os.environ.get("PQPICO_ALL_SLOW_SIGNATURES")
    tests = acvp(name, "sigGen", None if is_whole else 1)
    assert len(tests) == (38 if is_whole else 4)
    for test in tests:
        (way, arguments), expected = way_of(test), field(test, "signature")
        sig, addrnd = room(len(expected)), field(test, "additionalRandomness") or None
        status = function(renode, name, f"sign{way}")(sig, *arguments, field(test, "sk"), addrnd)
        assert (status, sig) == (OK, expected), test["tcId"]
