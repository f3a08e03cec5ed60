"""Our ML-KEM: against the oracle on this computer and on the simulated chip, and its figures."""

import hashlib
import itertools
import random

import pytest

from pqpico import catalog, resources, tools
from pqpico.oracles import oracle_for
from pqpico.protocol.messages import Request
from tests.firmware.m0plus.host import SANITIZERS, HostBuild, case_count
from tests.support import TESTS, image_of, pqpico_json

pytestmark = pytest.mark.xdist_group("m0plus-ml-kem")

Q = 3329
SCHEMES = ["ml-kem-512", "ml-kem-768", "ml-kem-1024"]


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def with_coefficient(encoded, index, value):
    number = int.from_bytes(encoded, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(encoded), "little")


def needs_four_blocks(rho, k):
    """Whether an entry of the matrix does: about one in 120."""
    for index in itertools.product(range(k), repeat=2):
        stream = int.from_bytes(hashlib.shake_128(rho + bytes(index)).digest(3 * 168), "little")
        if sum(stream >> 12 * place & 0xFFF < Q for place in range(336)) < 256:
            return True
    return False


def agreeing(call, scheme):
    """Makes a call, and checks it against the oracle."""
    oracle = oracle_for(scheme)

    def agree(operation, **inputs):
        outputs = call(operation, inputs)
        assert outputs == oracle.perform(operation, inputs), {name: value.hex() for name, value in inputs.items()}
        return outputs

    return agree


@pytest.fixture(scope="module", params=SCHEMES)
def host(request, tmp_path_factory):
    implementation = catalog.select_one(catalog.load([]), f"{request.param}:m0plus")
    with HostBuild(implementation, tmp_path_factory.mktemp("host")) as built:
        yield implementation.scheme, built.call


@pytest.fixture(params=["host", "chip"])
def either(request, host):
    """The scheme, and a function that calls the portable C or the assembly."""
    if request.param == "host":
        return host
    scheme, image = image_of(f"{host[0].name}:m0plus")
    simulator = request.getfixturevalue("simulator")
    simulator.load(image)

    def call(operation, inputs):
        result = simulator.call(Request(scheme.operations[operation], inputs, False, 10**6))
        return None if result.status else result.outputs

    return scheme, call


def test_seeded_cases_agree_with_the_oracle_under_sanitizers(host):
    scheme, call = host
    agree, chance = agreeing(call, scheme), random.Random(scheme.name)
    for _ in range(case_count(20)):
        keys = agree("keygen", coins=chance.randbytes(64))
        sent = agree("encaps", pk=keys["pk"], coins=chance.randbytes(32))
        assert call("decaps", {"sk": keys["sk"], "ct": sent["ct"]}) == {"ss": sent["ss"]}
        agree("decaps", sk=keys["sk"], ct=flipped(sent["ct"], chance.randrange(8 * len(sent["ct"]))))


def test_rare_paths(either):
    scheme, call = either
    agree, k = agreeing(call, scheme), int(scheme.name.rpartition("-")[2]) // 256
    seeds = (number.to_bytes(32, "little") for number in itertools.count())
    d = next(d for d in seeds if needs_four_blocks(hashlib.sha3_512(d + bytes([k])).digest()[:32], k))
    z = bytes(range(32))
    pk, sk = agree("keygen", coins=d + z).values()
    ct, ss = agree("encaps", pk=pk, coins=z).values()
    assert agree("decaps", sk=sk, ct=ct) == {"ss": ss}

    # The modulus check, at both ends of the key and in both places of a pair.
    for index in (0, 1, 256 * k - 2, 256 * k - 1):
        agree("encaps", pk=with_coefficient(pk, index, Q - 1), coins=z)
        for value in (Q, 0xE00, 0xFFF):
            assert call("encaps", {"pk": with_coefficient(pk, index, value), "coins": z}) is None

    # Implicit rejection, for the least change to each polynomial, and for the extreme ciphertexts.
    u_bits = 256 * (11 if k == 4 else 10)
    forged = [flipped(ct, bit) for bit in (*range(0, (k + 1) * u_bits, u_bits), 8 * len(ct) - 1)]
    for other in (*forged, bytes(len(ct)), b"\xff" * len(ct)):
        assert call("decaps", {"sk": sk, "ct": other}) == {"ss": hashlib.shake_256(z + other).digest(32)}

    # No check covers the coefficients in dk, which ByteDecode reduces. Adding q must change nothing.
    s = int.from_bytes(sk, "little")
    s += sum(Q << 12 * index for index in range(256 * k) if (s >> 12 * index & 0xFFF) + Q <= 0xFFF)
    assert call("decaps", {"sk": s.to_bytes(len(sk), "little"), "ct": ct}) == {"ss": ss}


def test_the_arithmetic_matches_its_definitions_over_its_whole_ranges(tmp_path):
    library = resources.FIRMWARE / "m0plus"
    sources = [library / "ml_kem" / f"{name}_portable.c" for name in ("ntt", "multiply", "encode")]
    sources += [library / "ml_kem" / "zetas.c", TESTS / "firmware/m0plus" / "field_on_host.c"]
    tools.run("cc", "-O1", *SANITIZERS, f"-I{library}", *sources, "-o", tmp_path / "field")
    tools.run(tmp_path / "field", env={"ASAN_OPTIONS": "detect_leaks=0"})


def test_the_key_checks_pass_nists_keys_and_refuse_damaged_ones(tmp_path):
    pqpico_json("sim", "check-ml-kem-512", "--runs", 1, "--out", tmp_path / "run")


def test_the_figures_hold_beside_clean(tmp_path):
    """The run also takes every ACVP vector through the assembly."""
    selectors = [f"{scheme}:{impl}" for scheme in SCHEMES for impl in ("clean", "m0plus")]
    pqpico_json("sim", *selectors, "--runs", 1, "--jobs", 1, "--out", tmp_path / "run")
    metrics = (f"--metric={name}" for name in ("cycles", "stack", "heap", "static", "flash"))
    # It exits with 1 if any figure is worse than clean's.
    rows = pqpico_json("compare", tmp_path / "run", "--baseline-impl", "clean", *metrics)["rows"]
    for scheme in SCHEMES:

        def figures(metric, side="new", scheme=scheme):
            return [row[side] for row in rows if (row["scheme"], row["metric"]) == (scheme, metric)]

        assert len(figures("cycles")) == 3
        assert sum(figures("cycles", "old")) / sum(figures("cycles")) >= 2.3
        assert max(figures("stack")) <= 3 * 1024
        assert max(figures("flash")) <= 10 * 1024
        assert max(figures("heap") + figures("static")) == 0


@pytest.mark.parametrize(("scheme", "opt"), list(zip(SCHEMES, ("O2", "O3", "Os"), strict=True)))
def test_no_branch_or_address_depends_on_a_secret(scheme, opt):
    report = pqpico_json("ct", f"{scheme}:m0plus", "--opt", opt, "--runs", 1, "--secrets", 0)
    assert [check["findings"] for check in report["checks"]] == [[], [], []]
    assert all(check["secret_instructions"] > 100_000 for check in report["checks"])
