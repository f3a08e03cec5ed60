"""The command line: what it takes, and what it says when it cannot."""

import pytest
from kyber_py.ml_kem import ML_KEM_512

from pqpico import catalog, units
from pqpico.api.inputs import read_inputs
from pqpico.errors import InputError
from tests.support import image_of, pqpico, pqpico_json, timed_request


@pytest.mark.parametrize("selector", ["ml-kem-768", "MLKEM768", "ML_KEM_768", "ml-kem-768:Clean", "ml*7*8"])
def test_case_and_separators_do_not_matter(selector):
    assert str(catalog.select_one(catalog.load(), selector)) == "ml-kem-768:clean"


def test_list_gives_lengths_and_encodings():
    (item,) = pqpico_json("list", "ecdsa-p256:mbedtls")
    assert item["operations"]["sign"]["outputs"] == [
        {"name": "sig", "min_bytes": 8, "max_bytes": 72, "encoding": "DER"}
    ]
    assert "pk[800], coins[32 or more] -> ct[768], ss[32]" in pqpico("list").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sim ml-kem-786", "Did you mean ml-kem-768?"),
        ("sim ml-kem-768:claen", "Did you mean clean?"),
        ("sim ml-kem-768 --operation sign", "No chosen scheme has an operation 'sign'"),
        ("sim rsa-2048 --msg-bytes 1K", "takes 0 to 245 bytes, not --msg-bytes 1,024"),
        ("sim --clock 199", "The nearest is --clock"),
        ("sim --stack lots", "'lots' is not a size"),
        ("sim --stack 1M", "less than 256K"),
        ("sim --opt O9", "Choose from: O1, O2, O3, Os, Oz"),
        ("sim --multiplier 2", "either 1 or 32"),
        ("sim --timeout 2h", "is not a time"),
        ("sim --runs 0", "--runs"),
        ("sim --resume", "is not a run folder"),
        ("sim --scheme-dir nowhere", "nowhere is not a folder"),
        ("sim --scheme-dir .", "FAMILY/IMPL/manifest.toml"),
        ("call ml-kem-* keygen", "Name one of them"),
        ("call ml-kem-512 encap", "Did you mean encaps?"),
        ("call ml-kem-512 encaps", "needs pk (800 bytes)"),
        ("call ml-kem-512 encaps pk=00ff", "pk must be 800 bytes, not 2"),
        ("call ml-kem-512 keygen coins=00", "coins must be 64 or more bytes, not 1"),
        ("call ml-kem-512 keygen coin=00", "Did you mean coins?"),
        ("call ml-kem-512 keygen coins=0g", "is not hex"),
        ("call ml-kem-512 keygen coins=1,2,ab", "lists a byte with one digit"),
        ("call ml-kem-512 keygen coins=@absent", "absent cannot be read"),
        (f"call ecdsa-p256 sign sk={'01' * 32} msg={'01' * 32} ctx=01", "takes no ctx"),
        (
            f"call ml-dsa-44 sign sk={'01' * 2560} msg= ctx={'01' * 256}",
            "ctx must be 0 to 255 bytes, not 256",
        ),
        ("report absent", "absent is not a run folder"),
    ],
    ids=lambda value: value[:40],
)
def test_a_wrong_argument_exits_2_with_its_cause_and_leaves_nothing(tmp_path, arguments, message):
    assert message in pqpico(*arguments.split(), expect=2, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "size"), [("65536", 65536), ("64K", 65536), ("64 KiB", 65536), ("65,536", 65536), ("0.5k", 512)]
)
def test_sizes_are_read_as_people_type_them(text, size):
    assert units.parse_bytes(text) == size


KEY = bytes(range(200)) * 4


@pytest.mark.parametrize(
    "content",
    [
        KEY,
        KEY.hex().encode() + b"\n",
        KEY.hex(" ").upper().encode("utf-8-sig"),
        (KEY.hex() + "\r\n").encode("utf-16"),
        KEY.hex("\n", 30).encode(),
        ", ".join(map(hex, KEY)).encode(),
    ],
    ids=["raw", "hex", "spaced, with a byte-order mark", "from PowerShell", "from xxd -p", "a C array"],
)
def test_a_key_file_is_read_however_it_was_saved(tmp_path, content):
    scheme = catalog.select_one(catalog.load(), "ml-kem-512").scheme
    (tmp_path / "key").write_bytes(content)
    assert read_inputs(scheme, scheme.operations["encaps"], [("pk", f"@{tmp_path / 'key'}")], seed=0)["pk"] == KEY


def test_a_message_that_looks_like_hex_is_still_the_files_bytes(tmp_path):
    scheme = catalog.select_one(catalog.load(), "rsa-2048").scheme
    (tmp_path / "note").write_bytes(b"00" * 20)
    inputs = [("pk", "ff" * 256), ("msg", tmp_path / "note")]
    assert read_inputs(scheme, scheme.operations["encrypt"], inputs, seed=0)["msg"] == b"00" * 20
    with pytest.raises(InputError, match="given twice"):
        read_inputs(scheme, scheme.operations["encrypt"], [*inputs, ("msg", "00")], seed=0)


def test_call_gives_the_outputs_for_the_coins_given():
    result = pqpico_json("call", "ml-kem-512", "keygen", f"coins={bytes(range(64)).hex()}")
    pk, sk = ML_KEM_512.key_derive(bytes(range(64)))
    assert (result["status"], result["outputs"]) == (0, {"pk": pk.hex(), "sk": sk.hex()})
    assert result["cycles"] > result["instructions"] > result["stack_bytes"] > result["heap_bytes"] > 0


def test_a_rejected_signature_is_a_result():
    case, _ = timed_request(*image_of("ecdsa-p256"), "verify")
    inputs = case.inputs | {"msg": bytes(32)}
    result = pqpico_json("call", "ecdsa-p256", "verify", *(f"{name}={value.hex()}" for name, value in inputs.items()))
    assert result["status"] != 0
    assert result["cycles"] > 10**6


def test_doctor_says_what_is_missing_and_downloads_nothing(tmp_path):
    assert all(finding["ok"] for finding in pqpico_json("doctor"))
    assert "pqpico setup" in pqpico("doctor", expect=3, PQPICO_CACHE=tmp_path).stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("variable", ["PICO_TOOLCHAIN_PATH", "PICO_SDK_PATH", "RENODE_PATH"])
def test_a_wrong_path_to_a_users_own_tool_exits_3(tmp_path, variable):
    assert (
        f"{variable} is {tmp_path}" in pqpico("call", "ml-kem-512", "keygen", expect=3, **{variable: tmp_path}).stderr
    )
