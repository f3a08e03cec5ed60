"""What a campaign chooses to run, and the family.toml that it chooses from. Nothing here needs the simulator."""

import codecs

import pytest
from dilithium_py.ml_dsa import ML_DSA_44

from pqpico import catalog
from pqpico.calls import scope
from pqpico.calls.plan import Planner
from pqpico.campaign import estimating
from pqpico.campaign.messages import read_messages
from pqpico.catalog.families import read_family
from pqpico.errors import InputError
from pqpico.runs import cases as inputs
from pqpico.runs.folder import Run
from pqpico.runs.record import Campaign
from tests.support import TESTS

CATALOG = catalog.load()
FULL = Campaign(name="full")
KERNEL = (
    'kind = "kernel"\n{}\n[operations]\nmix = {{ {} }}\n[schemes.k]\nbytes = {{ a = 4 }}\ntypical_ms = {{ mix = 1 }}'
)


def scheme(name):
    return catalog.select(CATALOG, [name])[0].scheme


def test_paper_is_the_papers_implementations_and_full_is_everything():
    assert set(map(str, scope.implementations(CATALOG, (), Campaign(name="paper")))) == {
        *(f"ml-kem-{size}:clean" for size in (512, 768, 1024)),
        *(f"ml-dsa-{size}:clean" for size in (44, 65, 87)),
        *(f"{name}:mbedtls" for name in ("rsa-2048", "ecdsa-p256", "ecdh-p256")),
    }
    assert scope.implementations(CATALOG, (), FULL) == CATALOG


def test_full_keeps_the_papers_runs_for_its_fast_operations():
    signature = scheme("ml-dsa-87")
    assert [scope.runs(signature, operation, FULL) for operation in signature.operations.values()] == [30, 100, 30]


@pytest.mark.parametrize(
    ("name", "group"), [("sphincs-sha2-128s-simple", "nistkat"), ("slh-dsa-sha2-128s", "published")]
)
def test_a_small_set_signs_once_and_that_is_its_known_answer(name, group):
    (case,) = Planner(scheme(name), Campaign(name="full", operations=("sign",)), seed=0).cases()
    assert (case.group, case.run) == (group, 1)


def test_a_key_in_flash_serves_every_call_and_is_stored_once(tmp_path):
    cases = Planner(scheme("mceliece348864"), Campaign(operations=("encaps",), runs=2), seed=0).cases()
    assert {case.in_flash for case in cases} == {("pk",)}
    inputs.write(tmp_path / "k.jsonl", cases)
    (blob,) = tmp_path.glob("k/*")
    assert (blob.stat().st_size, inputs.read(tmp_path / "k.jsonl")) == (261_120, cases)
    blob.write_bytes(b"cut short")
    with pytest.raises(InputError, match=f"{blob.name} is damaged"):
        inputs.read(tmp_path / "k.jsonl")


def test_the_inputs_are_those_of_the_released_run():
    run = Run.open(TESTS / "runs/format-1")
    for name in run.record.schemes:
        planned = Planner(scheme(name), run.record.campaign, run.record.seed).cases()
        assert [case.input_sha256 for case in planned if case.run] == [
            sample.input_sha256 for sample in run.samples() if sample.scheme == name
        ]


def test_shards_have_each_implementation_once_and_take_equally_long():
    shards = [estimating.shard_of(CATALOG, FULL, index, 3)[1] for index in (1, 2, 3)]
    assert sorted(str(item) for shard in shards for item in shard) == sorted(map(str, CATALOG))
    times_s = [sum(estimating.expected_s(item.scheme, FULL) for item in shard) for shard in shards]
    assert max(times_s) < 1.05 * min(times_s)


def test_listed_messages_are_signed_deterministically_with_the_key_of_the_zero_seed():
    signature, campaign = scheme("ml-dsa-44"), Campaign(messages=("first", "zwölf"))
    _, sk = ML_DSA_44.key_derive(bytes(32))
    assert [case.expected["sig"] for case in Planner(signature, campaign, 7).timed(signature.operations["sign"])] == [
        ML_DSA_44.sign(sk, message.encode(), deterministic=True) for message in campaign.messages
    ]


@pytest.mark.parametrize(
    "content",
    [b'[\n  "one",\n  "tw\\u00f6"\n]', codecs.BOM_UTF8 + "one\r\n\r\ntwö\r\n".encode(), "one\ntwö".encode("utf-16")],
    ids=["json", "windows", "utf-16"],
)
def test_a_list_of_messages_reads_the_same_however_it_is_saved(tmp_path, content):
    (tmp_path / "list").write_bytes(content)
    assert read_messages(tmp_path / "list") == ("one", "twö")


@pytest.mark.parametrize(
    ("text", "message"), [("[]", "no messages"), ('["a",', "damaged at line 1"), ("[1]", "list of strings")]
)
def test_a_bad_list_of_messages_is_explained(tmp_path, text, message):
    (tmp_path / "list.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_messages(tmp_path / "list.json")


@pytest.mark.parametrize(
    ("selector", "campaign", "message"),
    [
        ("ml-kem-512", Campaign(messages=("a",)), "is for signatures"),
        ("ecdsa-p256", Campaign(messages=("a",)), "message 1 has 1"),
        ("ml-dsa-44", Campaign(msg_bytes=2 * 1024**2), "Flash has room for a message of 1,572,864"),
    ],
)
def test_a_campaign_that_does_not_suit_a_scheme_is_refused(selector, campaign, message):
    with pytest.raises(InputError, match=message):
        scope.implementations(CATALOG, [selector], campaign)


@pytest.mark.parametrize(
    ("top", "fields", "message"),
    [
        ('offers = ["mox"]', "", "Did you mean mix"),
        ("", 'inputs = ["b"]', "needs bytes, coins or typical_ms for 'b'"),
        ("", 'inputs = ["a", "a"]', "each named once"),
        ("", 'outputs = ["msg"]', "needs bytes for the output 'msg'"),
    ],
)
def test_a_bad_family_is_explained(tmp_path, top, fields, message):
    (tmp_path / "family.toml").write_text(KERNEL.format(top, fields))
    with pytest.raises(InputError, match=message):
        list(read_family(tmp_path / "family.toml"))
