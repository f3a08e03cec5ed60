"""`fit`, on figures made up here, so that every answer can be worked out by hand."""

from dataclasses import replace

import pytest

from pqpico import units
from pqpico.analysis.judging import fit, needs
from pqpico.analysis.judging.fit import Device
from pqpico.analysis.statistics import costs
from pqpico.errors import InputError
from pqpico.images.settings import BuildSettings
from pqpico.runs.record import Campaign, Misfit
from tests.runs_made_up import calls, image, make_run, signatures
from tests.support import pqpico, pqpico_json

MS = 125_000
KEM = image("ml-kem-512:clean", parts={"keygen encaps decaps": "keccak:4000:16", "keygen": "a:500", "decaps": "b:700"})
DSA = image("ml-dsa-44:clean", parts={"sign verify": "keccak:4000:16", "sign": "c:9000:800", "verify": "d:1000"})
ECDSA = image("ecdsa-p256:mbedtls", parts={"verify": "e:20000"})
SHA = image("sha-256:mbedtls", parts={"hash": "f:1500"})
MCELIECE = image("mceliece348864:clean", parts={"encaps": "g:3000"})
VERIFY_RAM = 3000 + 200 + 16 + 1312 + 128 + 2420


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    small = {"stack_bytes": 3000, "heap_bytes": 200, "multiplies": 1000}
    too_big = {"scheme": "mceliece348864", "impl": "clean", "operation": "keygen", "image": MCELIECE.name}
    samples = [
        *calls(KEM, "keygen", [10 * MS] * 3, **small),
        *calls(KEM, "decaps", [20 * MS] * 3, **small | {"stack_bytes": 9000}),
        *signatures(DSA, 30, **small | {"stack_bytes": 50_000}),
        *calls(DSA, "verify", [40 * MS] * 3, msg_bytes=128, **small),
        *calls(DSA, "verify", [40 * MS + 100 * 100_000] * 3, msg_bytes=100_128, **small),
        *calls(ECDSA, "verify", [300 * MS] * 3, msg_bytes=32, **small),
        *calls(SHA, "hash", [5000], msg_bytes=0, **small),
        *calls(SHA, "hash", [55_000], msg_bytes=1000, **small),
        *calls(MCELIECE, "keygen", [None], status="does_not_fit"),
        *calls(MCELIECE, "encaps", [30 * MS], **small),
    ]
    misfit = Misfit(**too_big, settings=BuildSettings(), needed_bytes=512 * 1024, basis="stated")
    return make_run(
        tmp_path_factory.mktemp("fit") / "run", [KEM, DSA, ECDSA, SHA, MCELIECE], samples, does_not_fit=[misfit]
    )


@pytest.fixture(scope="module")
def ask(run):
    table = costs.of_run(run)

    def ask(*wanted, **limits):
        return fit.answers([needs.with_need(table, need) for need in wanted], Device(**limits), table)

    return ask


def test_a_verifier_is_charged_only_for_verify(ask):
    (answer,) = ask("ml-dsa-44:verify", ram_bytes=VERIFY_RAM, flash_bytes=6000, deadline_s=0.1)
    assert (answer.fits, answer.ram_bytes, answer.flash_bytes) == (True, VERIFY_RAM, 5000)
    assert answer.margins == {"ram_bytes": 0, "flash_bytes": 1000, "deadline_ms": 60}


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"ram_bytes": VERIFY_RAM - 1}, "RAM is 6.9 KiB, 1 B over"),
        ({"flash_bytes": 4500}, "flash is 4.9 KiB, 500 B over"),
        ({"deadline_s": 0.025}, "verify's p99 is 40.0 ms, 15.0 ms over"),
        ({"energy_j": 0.003}, "verify's energy is 3.17 mJ, 168 uJ over"),
        ({"frame_bytes": 222, "frames": 10}, "the longest message is 11 frames, 1 frame over"),
        ({"level": 3}, "ml-dsa-44 is of level 2, not 3"),
    ],
)
def test_a_refusal_says_which_limit_and_by_how_much(ask, limit, reason):
    assert [(answer.fits, answer.reasons) for answer in ask("ml-dsa-44:verify", **limit)] == [(False, [reason])]


def test_a_deadline_is_held_against_p99_and_not_the_mean(ask):
    (answer,) = ask("ml-dsa-44:sign", deadline_s=0.25)
    (step,) = answer.operations
    assert (answer.fits, step.mean_ms < 250 < step.p99_ms, 0.1 < step.miss_chance < 0.3) == (False, True, True)


def test_a_pair_shares_code_once_and_has_the_ram_of_its_peak(ask):
    best, *others = ask("sig:verify", "kem:keygen,decaps")
    assert (best.scheme, best.total_ms) == ("ml-dsa-44 + ml-kem-512", 70)
    assert (best.flash_bytes, best.ram_bytes) == (4000 + 1000 + 500 + 700, 9000 + 200 + 16 + 1632 + 768 + 32)
    assert [answer.fits for answer in others] == [True, False, False]


def test_what_is_too_big_for_the_chip_says_what_it_needs_and_a_key_in_flash_is_charged_there(ask):
    assert ask("mceliece*:keygen")[0].reasons == ["keygen does not fit the RP2040: it needs at least 512.0 KiB of SRAM"]
    (answer,) = ask("mceliece*:encaps")
    assert (answer.flash_bytes, answer.ram_bytes) == (3000 + 261_120, 3200 + 96 + 32)


def test_a_firmware_image_costs_its_hash_and_no_ram(ask):
    lattice, classical = ask("sig:verify", msg_bytes=200_128)
    assert (lattice.p99_ms, lattice.ram_bytes) == (40 + 200_000 * 100 / MS, VERIFY_RAM - 128)
    assert "projected" in lattice.operations[0].p99_basis
    assert (classical.p99_ms, classical.flash_bytes) == (round(300 + (5000 + 50 * 200_128) / MS, 3), 21_500)


def test_a_length_that_cannot_be_projected_is_not_guessed(run):
    table = [replace(cost, operations=cost.sizes_of("verify")[:1]) for cost in needs.only(costs.of_run(run), ["*dsa*"])]
    answers = fit.answers([needs.with_need(table, "sig:verify")], Device(msg_bytes=5000), table)
    assert [(answer.fits, "not timed on 5,000 bytes" in answer.reasons[0]) for answer in answers] == [(False, True)] * 2


def test_the_luck_of_a_few_signatures_is_taken_for_neither_a_tail_nor_a_slope(tmp_path):
    short, long = (calls(DSA, "sign", [MS + size] * 2, msg_bytes=size) for size in (128, 100_000))
    table = costs.of_run(make_run(tmp_path / "run", [DSA], short + long))
    for limits, reason in (({"deadline_s": 1}, "too few to compute its tail"), ({"msg_bytes": 5000}, "for a slope")):
        (answer,) = fit.answers([needs.with_need(table, "sig:sign")], Device(**limits), table)
        assert (answer.fits, answer.p99_ms, reason in answer.reasons[0]) == (False, None, True)


def test_runs_under_other_conditions_get_rows_of_their_own(tmp_path):
    conditions = ({}, {"campaign": Campaign(cache="cold")}, {"clock_mhz": 48})
    runs = (
        make_run(tmp_path / str(number), [KEM], calls(KEM, "keygen", [9]), **facts)
        for number, facts in enumerate(conditions)
    )
    table = costs.joined(cost for run in runs for cost in costs.of_run(run))
    assert [cost.build for cost in table] == ["at 125 MHz", "at 125 MHz --cache cold", "at 48 MHz"]


def test_another_clock_and_multiplier_are_a_projection(ask):
    (answer,) = ask("ml-kem-512:keygen", clock_mhz=50, multiplier=32)
    assert (answer.p99_ms, answer.source) == ((10 * MS + 31 * 1000) / 50_000, "projection")


def test_runs_of_one_build_are_joined_but_never_across_a_change_of_code(tmp_path):
    changed = KEM.model_copy(update={"sha256": "1" * 64})
    first, second, third = (
        costs.of_run(make_run(tmp_path / name, [built], calls(built, name, [9])))
        for name, built in (("keygen", KEM), ("encaps", KEM), ("decaps", changed))
    )
    for table, built, operations in ((first + second, KEM, ["keygen", "encaps"]), (first + third, changed, ["decaps"])):
        (cost,) = costs.joined(table)
        assert (cost.image, [item.figures.operation for item in cost.operations]) == (built, operations)


def test_what_failed_its_checks_or_was_not_measured_never_fits(tmp_path):
    table = costs.of_run(make_run(tmp_path / "run", [KEM], calls(KEM, "keygen", [9]), failing=[KEM]))
    (answer,) = fit.answers([needs.with_operations(table, ["keygen", "encaps"])], Device(), table)
    assert answer.reasons == ["encaps was not measured", "ml-kem-512:clean failed its checks"]


@pytest.mark.parametrize(
    ("need", "message"),
    [("sig:verfy", "Did you mean verify"), ("sigs:verify", "name a kind"), ("aead:encrypt", "no figures for a scheme")],
)
def test_a_wrong_need_is_explained(ask, need, message):
    with pytest.raises(InputError, match=message):
        ask(need)


@pytest.mark.parametrize(
    ("parse", "texts", "amount"),
    [
        (units.parse_bytes, ["16K", "16 KiB", "16kB", "16384 bytes", "16,384", "0x4000", "0,015625 M"], 16384),
        (units.parse_seconds, ["100ms", "0.1s", "0,1 s", ".1", "100_000us", "100000\u00b5s"], 0.1),
        (units.parse_joules, ["5mJ", "0.005 J", "5000 \u03bcJ"], 0.005),
        (units.parse_amps, ["24", "24 mA", "0.024A"], 0.024),
        (units.parse_megahertz, ["48", "48 MHz", "48000kHz"], 48),
    ],
)
def test_units_are_read_as_people_type_them(parse, texts, amount):
    assert [parse(text) for text in texts] == pytest.approx([amount] * len(texts))


def test_the_command_lists_both_sides_and_exits_by_whether_anything_fits(run):
    asked = ["fit", run.path, "--ram", "16 KiB", "--flash", "64K", "--operation", "verify"]
    text = pqpico(*asked, "--deadline", "0.1s").stdout
    assert "40.0 ms (+60.0 ms)" in text
    assert "verify's p99 is 300 ms, 200 ms over" in text
    assert [row["fits"] for row in pqpico_json(*asked, "--deadline", "1ms", expect=1)] == [False, False]
    assert "--deadline: 'soon' is not a time" in pqpico(*asked, "--deadline", "soon", expect=2).stderr
