"""The classical and symmetric baselines: their oracles, and their firmware."""

import itertools

import pytest

from pqpico import catalog
from pqpico.calls import judging
from pqpico.calls.plan import Planner, draw
from pqpico.oracles import oracle_for
from pqpico.protocol.messages import Request
from pqpico.runs.record import Campaign
from tests.support import image_of

SCHEMES = {item.scheme.name: item.scheme for item in catalog.load()}
BASELINES = [
    "aes-256-gcm:mbedtls",
    "ascon-aead128:pycryptodome",
    "chacha20-poly1305:mbedtls",
    "ecdh-p256:p256-m",
    "ecdsa-p256:p256-m",
    "hkdf-sha256:mbedtls",
    "lms-sha256-h10-w8:mbedtls",
    "rsa-2048-sig:mbedtls",
    "sha-256:mbedtls",
    "shake128:clean",
    "shake256:clean",
    "x25519:everest",
    "x25519mlkem768:clean",
]


def load(simulator, selector):
    scheme, image = image_of(selector)
    simulator.load(image)
    return scheme, image


def call(simulator, scheme, operation, inputs):
    return simulator.call(Request.placed(scheme.operations[operation], inputs, False, 20_000_000))


@pytest.mark.parametrize("name", [item.partition(":")[0] for item in BASELINES if "p256" not in item])
def test_a_baselines_oracle_gives_the_published_answers(name):
    oracle = oracle_for(SCHEMES[name])
    vectors = list(oracle.published())
    assert {item.operation for item in vectors if item.accepted} == set(SCHEMES[name].operations)
    for item in vectors:
        assert oracle.perform(item.operation, item.inputs) == (item.outputs if item.accepted else None), item.name


@pytest.mark.parametrize("selector", BASELINES)
def test_the_chip_gives_a_known_answer_and_a_known_refusal_for_each_operation(simulator, selector):
    scheme, image = load(simulator, selector)
    oracle, campaign = oracle_for(scheme), Campaign(runs=1, cache="cold")
    vectors = {(item.operation, item.accepted): item for item in oracle.published() if fits(scheme, item)}
    assert vectors
    for item in vectors.values():
        result = call(simulator, scheme, item.operation, {"coins": bytes(32)} | item.inputs)
        assert (result.status == 0, result.outputs) == (item.accepted, item.outputs), item.name

    # No vector fixes the outputs of these, so the oracle judges them.
    for name in sorted(oracle.unpredictable):
        (case,) = Planner(scheme, campaign, seed=0).timed(scheme.operations[name])
        outcome = judging.Outcome(image.record, case, call(simulator, scheme, name, case.inputs))
        assert judging.wrong_answer(outcome, oracle) is None


def fits(scheme, vector):
    operation = scheme.operations[vector.operation]
    return all(operation.input(name).takes(len(value)) for name, value in vector.inputs.items())


def test_the_hybrid_refuses_what_tls_says_it_must(simulator):
    scheme, _ = load(simulator, "x25519mlkem768:clean")
    refusals = [item for item in oracle_for(scheme).published() if not item.accepted]
    assert len(refusals) == 4
    for item in refusals:
        assert call(simulator, scheme, item.operation, item.inputs).status != 0, item.name


@pytest.mark.parametrize("selector", ["rsa-2048-sig:mbedtls", "lms-sha256-h10-w8:mbedtls"])
def test_secure_boot_reads_the_whole_of_a_long_message(simulator, selector):
    scheme, _ = load(simulator, selector)
    oracle, msg = oracle_for(scheme), draw(70_000, "firmware")
    inputs = oracle.perform("keygen", {"coins": bytes(32)}) | {"msg": msg, "ctx": b"", "coins": bytes(32)}
    inputs |= oracle.perform("sign", inputs)
    assert call(simulator, scheme, "verify", inputs).status == 0
    assert call(simulator, scheme, "verify", inputs | {"msg": msg[:-1] + bytes([msg[-1] ^ 1])}).status != 0


@pytest.mark.parametrize(("name", "block_bytes"), [("sha-256", 64), ("shake128", 168), ("shake256", 136)])
def test_a_hashs_timed_lengths_are_whole_blocks_apart(name, block_bytes):
    steps = [longer - shorter for shorter, longer in itertools.pairwise(SCHEMES[name].msg_bytes)]
    assert steps
    assert not any(step % block_bytes for step in steps)
