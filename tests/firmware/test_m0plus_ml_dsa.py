"""The library's ML-DSA: seeded cases and rare paths on the host, and its answers and figures in Renode.

test_m0plus.py runs m0plus/twins_ml_dsa.c, which takes each routine to the limits of its range."""

import functools
import random
from contextlib import ExitStack

import pytest

from pqpico import catalog
from pqpico.oracles import oracle_for
from pqpico.protocol.messages import Request
from tests.firmware.m0plus import ml_dsa_cases as cases
from tests.firmware.m0plus.host import HostBuild, case_count
from tests.support import image_of, pqpico, pqpico_json, record_of

pytestmark = pytest.mark.xdist_group("m0plus ml-dsa")

SETS = tuple(cases.DSA)
FORMS = ("m0plus", "m0plus-small")
OPERATIONS = ("keygen", "sign", "verify")
CONTEXT_TOO_LONG, INVALID_SECRET_KEY = -2, -3
KIB = 1024


def implementation(selector):
    return catalog.select_one(catalog.load(), selector)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """Ours run under AddressSanitizer and UBSan. PQClean's is there as a fast oracle."""
    folder = tmp_path_factory.mktemp("host")
    with ExitStack() as stack:

        @functools.cache
        def host(scheme, name, rigged_from=None):
            return stack.enter_context(
                HostBuild(implementation(f"{scheme}:{name}"), folder, name != "clean", rigged_from)
            )

        yield host


def agree_with_clean(host, scheme, operation, values, **rig):
    expected = host(scheme, "clean", **rig).call(operation, values)
    for form in FORMS:
        assert host(scheme, form, **rig).call(operation, values) == expected, (form, operation, values["coins"].hex())
    return expected


@pytest.mark.parametrize("scheme", SETS)
def test_seeded_cases_agree_with_pqclean(host, scheme):
    for case in range(case_count(25)):
        draw = random.Random(f"{scheme} {case}")
        values = {"coins": draw.randbytes(32)}
        values |= agree_with_clean(host, scheme, "keygen", values)
        values |= {"msg": draw.randbytes(draw.randrange(400)), "ctx": draw.randbytes(case * 51 % 256)}
        values |= agree_with_clean(host, scheme, "sign", values | {"coins": draw.randbytes(32)})
        assert agree_with_clean(host, scheme, "verify", values) == {}

        field = draw.choice([name for name in ("pk", "msg", "ctx", "sig") if values[name]])
        damaged = bytearray(values[field])
        damaged[draw.randrange(len(damaged))] ^= 1 << draw.randrange(8)
        assert agree_with_clean(host, scheme, "verify", values | {field: bytes(damaged)}) is None


@pytest.mark.parametrize("scheme", SETS)
def test_every_acvp_vector_that_applies_passes(host, scheme):
    vectors = list(oracle_for(implementation(f"{scheme}:clean").scheme).published_in_full())
    assert len(vectors) == 100
    for form in FORMS:
        for vector in vectors:
            expected = vector.outputs if vector.accepted else None
            assert host(scheme, form).call(vector.operation, vector.inputs) == expected, (form, vector.name)


@pytest.mark.parametrize(("scheme", "rigged_from"), [("ml-dsa-44", 0), ("ml-dsa-65", 0), ("ml-dsa-44", 17)])
def test_the_samplers_outlast_long_runs_of_rejections(host, scheme, rigged_from):
    for seed in range(5):
        values = {"coins": bytes([seed]) * 32, "msg": b"", "ctx": b""}
        # No mask is accepted from a rigged SHAKE256.
        for operation in OPERATIONS if rigged_from else OPERATIONS[:1]:
            values |= agree_with_clean(host, scheme, operation, values, rigged_from=rigged_from)
        assert values["pk"] != host(scheme, "clean").call("keygen", values)["pk"]


@pytest.mark.parametrize("scheme", SETS)
def test_norms_at_the_bound_and_malformed_hints(host, scheme):
    for case in cases.verifications(scheme):
        for name in ("clean", *FORMS):
            assert (host(scheme, name).call("verify", case.inputs) == {}) == case.valid, (name, case.name)


@pytest.fixture(scope="module")
def hard_signatures():
    """Inputs for ML-DSA-44, and dilithium-py's signatures."""
    oracle, usual = oracle_for(implementation("ml-dsa-44:clean").scheme), cases.signing_inputs("ml-dsa-44")
    many_hints = usual | {"sk": cases.with_large_t0("ml-dsa-44", 850), "msg": b"0"}
    rejections = oracle.rejections("sign", many_hints)
    assert "h" in rejections
    assert len(rejections) > 64  # so kappa needs its second byte
    large_ct0 = usual | {"sk": cases.with_large_t0("ml-dsa-44", 256), "msg": b"15"}
    assert "h" in oracle.rejections("sign", large_ct0)  # and one row of t0 gives far too few hints for that
    return [(inputs, oracle.perform("sign", inputs)) for inputs in (many_hints, large_ct0)]


@pytest.mark.parametrize("form", FORMS)
def test_the_rare_paths_give_the_same_answers_in_renode(host, simulator, hard_signatures, form):
    scheme, image = image_of(f"ml-dsa-44:{form}")
    simulator.load(image)

    def call(operation, inputs):
        return simulator.call(Request.placed(scheme.operations[operation], inputs, False, 30_000_000))

    for inputs, expected in hard_signatures:
        assert call("sign", inputs).outputs == host(scheme.name, form).call("sign", inputs) == expected
    for case in cases.verifications(scheme.name):
        assert (call("verify", case.inputs).status == 0) == case.valid, case.name


def assert_refused(build, inputs, status):
    found, outputs = build.call_for_status("sign", inputs)
    assert (found, set(outputs["sig"])) == (status, {0})


@pytest.mark.parametrize("scheme", SETS)
@pytest.mark.parametrize("form", FORMS)
def test_inputs_that_the_standard_rules_out_are_refused(host, scheme, form):
    build, inputs, eta = host(scheme, form), cases.signing_inputs(scheme), cases.DSA[scheme].eta
    for index in range(-8, 8):
        for field in range(2 * eta + 1, 4 * eta):
            assert_refused(build, inputs | {"sk": cases.with_secret_field(scheme, index, field)}, INVALID_SECRET_KEY)
    assert build.call("sign", inputs | {"sk": cases.with_secret_field(scheme, -1, 2 * eta)})
    assert_refused(build, inputs | {"ctx": bytes(256)}, CONTEXT_TOO_LONG)

    signed = inputs | build.call("sign", inputs)
    assert build.call("verify", signed) == {}
    assert build.call_for_status("verify", signed | {"ctx": bytes(256)})[0] == CONTEXT_TOO_LONG
    for sig in (b"", signed["sig"][:-1], signed["sig"] + b"\0"):
        assert build.call("verify", signed | {"sig": sig}) is None


def test_signing_gives_up_on_a_key_that_cannot_sign_and_leaves_no_mask_behind(host):
    inputs = cases.signing_inputs("ml-dsa-44") | {"sk": cases.with_large_t0("ml-dsa-44", 1024)}
    assert_refused(host("ml-dsa-44", "m0plus"), inputs, INVALID_SECRET_KEY)


def test_the_library_keeps_its_figures(tmp_path):
    """The run also holds each image to NIST's vectors and to dilithium-py."""
    selectors = [f"ml-dsa-*:{name}" for name in ("clean", *FORMS)]
    pqpico("sim", *selectors, "--runs", 4, "--jobs", 1, "--out", tmp_path / "run")
    assert len(record_of(tmp_path / "run")["images"]) == 9
    metrics = [word for name in ("cycles", "stack", "heap", "flash") for word in ("--metric", name)]
    rows = pqpico_json("compare", tmp_path / "run", "--baseline-impl", "clean", *metrics)["rows"]
    figures = {(row["scheme"], row["impl"], row["operation"], row["metric"]): row for row in rows}

    for scheme, signing_kib in zip(SETS, (6, 7.5, 9), strict=True):
        for operation, gain, stack_kib in zip(OPERATIONS, (1.9, 2.8, 2.0), (5, signing_kib, 3.5), strict=True):
            assert figures[scheme, "m0plus", operation, "cycles"]["ratio"] >= gain
            assert figures[scheme, "m0plus-small", operation, "cycles"]["ratio"] >= 1 / 1.1
            assert figures[scheme, "m0plus-small", operation, "stack"]["new"] <= stack_kib * KIB
    assert [row["new"] for row in rows if row["metric"] == "heap"] == [0] * 18
    assert [row["new"] <= 20 * KIB for row in rows if row["metric"] == "flash"] == [True] * 6


@pytest.mark.parametrize(("selector", "opt"), [("ml-dsa-44:m0plus", "O3"), ("ml-dsa-65:m0plus-small", "Os")])
def test_no_branch_or_address_depends_on_a_secret(selector, opt):
    result = pqpico("ct", selector, "--opt", opt, "--runs", 1, "--secrets", 0)
    assert "keygen: no finding" in result.stdout
    assert "sign: no finding" in result.stdout
