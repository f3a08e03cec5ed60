"""The judges themselves: each agrees with the published vectors, and can say no."""

import pytest

from pqpico import catalog
from pqpico.calls.plan import Planner
from pqpico.oracles import nistkat, oracle_for
from pqpico.runs.record import Campaign

SCHEMES = {item.scheme.name: item.scheme for item in catalog.load()}


@pytest.mark.parametrize("name", ["ml-kem-512", "ml-dsa-44", "ecdsa-p256", "ecdh-p256", "rsa-2048"])
def test_an_oracle_gives_the_published_answers(name):
    oracle = oracle_for(SCHEMES[name])
    fields = {
        (operation.name, field.name): field
        for operation in SCHEMES[name].operations.values()
        for field in operation.inputs
    }
    vectors = [
        item
        for item in oracle.published()
        if all(fields[item.operation, key].takes(len(value)) for key, value in item.inputs.items())
    ]
    assert len(vectors) >= 30
    for vector in vectors:
        assert oracle.perform(vector.operation, vector.inputs) == (vector.outputs if vector.accepted else None), (
            vector.name
        )


@pytest.mark.parametrize(
    ("name", "operation"),
    [(name, item) for name, scheme in SCHEMES.items() for item in sorted(oracle_for(scheme).unpredictable)],
)
def test_where_there_are_many_right_answers_a_wrong_one_is_still_caught(name, operation):
    scheme, oracle = SCHEMES[name], oracle_for(SCHEMES[name])
    (case,) = Planner(scheme, Campaign(runs=1), seed=0).timed(scheme.operations[operation])
    known = case.key_pair | case.inputs
    if operation == "key_agreement":
        right = {
            "sk": oracle.perform("keygen", known)["sk"],
            "pk": oracle.perform("keygen", {"coins": b"peer"})["pk"],
        }
        right |= dict.fromkeys(("ss", "peer_ss"), oracle.perform("derive", right)["ss"])
    else:
        right = oracle.perform(operation, known)
    assert oracle.verify(operation, known, right)
    for field, value in right.items():
        assert not oracle.verify(operation, known, right | {field: value[:-1] + bytes([value[-1] ^ 2])})


def test_the_nist_digest_covers_every_output():
    scheme, oracle, values = SCHEMES["ml-kem-512"], oracle_for(SCHEMES["ml-kem-512"]), {}
    for operation, inputs in nistkat.free_inputs(scheme).items():
        values |= oracle.perform(operation, values | inputs)
    assert nistkat.digest(scheme, values) == scheme.nistkat_sha256
    for name, value in values.items():
        assert nistkat.digest(scheme, values | {name: value[::-1]}) != scheme.nistkat_sha256


def test_inputs_follow_from_the_seed_and_the_run_alone():
    scheme = SCHEMES["ml-kem-512"]

    def digests(seed, runs):
        return [
            case.input_sha256 for case in Planner(scheme, Campaign(runs=runs), seed).timed(scheme.operations["decaps"])
        ]

    assert digests(0, 3)[:2] == digests(0, 2)
    assert len({*digests(0, 3), *digests(1, 3)}) == 6


def test_quick_leaves_out_none_of_nists_vectors():
    for name in ("ml-kem-1024", "ml-dsa-87"):
        cases = Planner(SCHEMES[name], Campaign(runs=1), seed=0).cases()
        assert sum(case.group == "published" for case in cases) == len(list(oracle_for(SCHEMES[name]).published()))
