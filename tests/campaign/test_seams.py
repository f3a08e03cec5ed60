"""Schemes unlike the paper's: with no oracle, with operations of their own, or too big for the chip."""

import json
import shutil
import struct
from xml.etree import ElementTree

import pytest

from pqpico import catalog
from pqpico.build.builder import build
from pqpico.calls.plan import draw
from pqpico.hw_validation.board import Board
from pqpico.hw_validation.stand_ins import Rp2040js
from pqpico.images.settings import BuildSettings
from pqpico.protocol.messages import Request
from tests.support import TESTS, pqpico, pqpico_json, record_of, rows_of

pytestmark = pytest.mark.xdist_group("seams")

TOYS = TESTS / "toys"
CAMPAIGN = ("toy-kem-1", "toy-kernels-*", "--scheme-dir", TOYS, "--runs", 2)


def toy(selector):
    implementation = catalog.select_one(catalog.load([TOYS]), selector)
    return implementation.scheme.operations, build([implementation], BuildSettings())[0]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole run")
    assert "Expect about" in pqpico("sim", *CAMPAIGN, "--out", folder).stderr
    return folder


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    for index in (1, 2):
        pqpico("sim", *CAMPAIGN, "--shard", f"{index}/2", "--out", folder / str(index))
    return folder / "1", folder / "2"


def test_a_run_says_that_it_had_no_known_answers_and_what_judged_instead(whole):
    record = record_of(whole)
    assert [checks["oracle"] for checks in record["checks"].values()] == [
        "round trips on the chip",
        "a second sum, on the chip",
    ]
    assert any(warning.startswith("toy-kem-1 had no known answers") for warning in record["warnings"])
    assert [row["status"] for row in rows_of(whole) if row["scheme"] == "toy-kem-1"] == ["0"] * 6


def test_round_trips_catch_keys_that_differ_and_a_ciphertext_that_is_ignored(tmp_path):
    pqpico("sim", "toy-kem-[23]", "--scheme-dir", TOYS, "--runs", 1, "--out", tmp_path, expect=1)
    deaf, _ = record_of(tmp_path)["checks"].values()
    assert list(deaf["failures"]) == ["One Flipped Bit Is Rejected Or Changes The Secret"]
    assert [row["status"] for row in rows_of(tmp_path)] == ["0"] * 3 + ["wrong_answer"] * 3


def test_a_family_is_timed_at_its_own_lengths(whole):
    rows = [row for row in rows_of(whole) if row["operation"] == "sum" and row["status"] == "0"]
    assert [(row["msg_bytes"], row["run"]) for row in rows] == [("64", "1"), ("64", "2"), ("1024", "1"), ("1024", "2")]


def test_what_does_not_fit_is_a_result_with_the_memory_that_it_would_need(whole):
    unfit = [row for row in rows_of(whole) if row["status"] != "0"]
    assert [(row["scheme"], row["operation"], row["status"], row["cycles"]) for row in unfit] == [
        ("toy-kernels-1", "deep", "does_not_fit", ""),
        ("toy-kernels-300000", "deep", "does_not_fit", ""),
        ("toy-kernels-300000", "sum", "does_not_fit", ""),
    ]
    overflow, unlinked, _ = record_of(whole)["does_not_fit"]
    assert (overflow["basis"], unlinked["basis"], unlinked["image"]) == ("overflow", "linker", "")
    assert 400_000 <= overflow["stack_bytes"] < 400_100
    assert overflow["stack_bytes"] < overflow["needed_bytes"] < 460_000
    assert 300_000 < unlinked["needed_bytes"] < 360_000


def test_an_operation_is_not_blamed_for_the_size_of_the_one_that_checks_it(tmp_path):
    result = pqpico_json("sim", "toy-kem-4", "--scheme-dir", TOYS, "--runs", 1, "--out", tmp_path)
    assert [(row["operation"], row["status"]) for row in rows_of(tmp_path)] == [("decaps", "does_not_fit")]
    assert "what needs its decaps for a round trip was not timed" in result["warnings"][-1]


def test_call_gives_does_not_fit_too():
    answer = pqpico_json("call", "toy-kernels-300000", "deep", "--scheme-dir", TOYS)
    assert (answer["status"], answer["memory"], answer["cycles"]) == ("does_not_fit", "sram", None)


def test_merged_shards_are_the_single_run(whole, shards, tmp_path):
    assert all(0 < len(rows_of(shard)) < len(rows_of(whole)) for shard in shards)
    pqpico("merge", *reversed(shards), "--out", tmp_path)
    assert (tmp_path / "samples.csv").read_bytes() == (whole / "samples.csv").read_bytes()
    assert record_of(tmp_path) | {"created": ""} == record_of(whole) | {"created": ""}
    tests = [
        [(case.get("classname"), case.get("name")) for case in ElementTree.parse(path).iter("testcase")]
        for path in (tmp_path / "robot/junit.xml", whole / "robot/junit.xml")
    ]
    assert tests[0] == tests[1] != []


def test_merge_names_what_is_missing_or_wrong_and_writes_nothing(whole, shards, tmp_path):
    other = shutil.copytree(shards[1], tmp_path / "other")
    (other / "run.json").write_text(json.dumps(record_of(other) | {"seed": 1}))
    for runs, message in [
        (shards[:1], "Missing: shard 2/2"),
        ([*shards, shards[0]], "are both shard 1/2"),
        ([shards[0], other], "they differ in seed"),
        ([whole], "is not a shard"),
    ]:
        assert message in pqpico("merge", *runs, "--out", tmp_path / "merged", expect=2).stderr
    assert not (tmp_path / "merged").exists()


def test_a_sweep_shows_that_only_code_in_flash_stalls(tmp_path):
    options = ("--opt", "Os", "--lto", "off", "--operation", "sum", "--msg-bytes", 64, "--cache", "cold")
    printed = pqpico("sweep", "toy-kernels-1", "--scheme-dir", TOYS, *options, "--out", tmp_path).stdout
    assert [image["settings"]["code"] for image in record_of(tmp_path)["images"]] == ["flash", "sram"]
    flash, sram = rows_of(tmp_path)
    assert flash["input_sha256"] == sram["input_sha256"]
    assert int(sram["stall_cycles"]) == 0 < int(flash["stall_cycles"]) == int(flash["cycles"]) - int(sram["cycles"])
    assert printed.rindex("-Os --code sram") < printed.rindex("-Os  ")


def test_a_run_in_which_nothing_was_linked_names_the_build_and_cannot_be_replayed(tmp_path):
    printed = pqpico("sim", "toy-kernels-300000", "--scheme-dir", TOYS, "--opt", "Os", "--out", tmp_path).stdout
    assert "sum does not fit with -Os: it needs" in printed
    assert "nothing in it fits" in pqpico("hw", tmp_path, "--stand-in", "renode", expect=2).stderr


def test_the_generator_goes_on_from_the_coins_as_xoshiro128_plus_plus(simulator):
    def rotate(word, bits):
        return (word << bits | word % 2**32 >> 32 - bits) % 2**32

    coins, stream = bytes(range(32)), []
    s = [word ^ 0x9E3779B9 * (i + 1) % 2**32 for i, word in enumerate(struct.unpack("<4I", coins[:16]))]
    for _ in range(32):
        stream.append((rotate(s[0] + s[3], 7) + s[0]) % 256)
        s = [s[0] ^ s[3] ^ s[1], s[1] ^ s[2] ^ s[0], s[2] ^ s[0] ^ (s[1] << 9) % 2**32, rotate(s[3] ^ s[1], 11)]
    operations, image = toy("toy-kem-1")
    simulator.load(image)
    assert simulator.call(Request(operations["keygen"], {"coins": coins}, True, 10**6)).outputs["pk"] == coins + bytes(
        stream
    )


def test_inputs_in_flash_reach_the_simulator_and_a_board(simulator):
    operations, image = toy("toy-kernels-1")
    with Board(Rp2040js()) as board:
        for target, lengths in ((simulator, (1536 * 1024, 70_001)), (board, (70_001,))):
            target.load(image)
            for message in (draw(length, length) for length in lengths):
                call = target.call(Request.placed(operations["sum"], {"msg": message}, False, 10**7))
                assert call.outputs["total"] == struct.pack("<I", sum(message))
            target.verified_identity()
